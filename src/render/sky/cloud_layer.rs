//! Where the layer of clouds lies over the land.

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use crate::gpu::shaders::{CLOUD_PERIOD_M, GROUND_LEVELS, PATCH_CELLS};
use crate::math::hash;
use crate::render::frame::Plan;
use crate::scene::Scene;
use crate::world::ChunkKey;

/// Clouds ride a wind this many times as fast as the grass feels.
const CLOUD_SPEED: f64 = 2.5;
/// The coarsest level of the ground, which is the first to load and the last to be dropped.
const TOP: usize = GROUND_LEVELS as usize - 1;

/// The altitude that the clouds' height is measured from: that of the coarsest ground where the
/// scene starts. While that is not loaded it stays as it was, or is taken from under the eye.
pub fn land_altitude_m(plan: &Plan, scene: &Scene, earlier_m: Option<f32>) -> Option<f32> {
    let coarse_height_m = |point_m: DVec2| {
        let key = ChunkKey::containing(TOP, point_m);
        let page = plan.ground.pages().iter().rfind(|page| page.key == key)?;
        Some(page.chunk.as_ref()?.surface_height(key.cells_to(point_m)))
    };
    coarse_height_m(scene.camera.position.map_or(DVec2::ZERO, DVec2::from))
        .or(earlier_m)
        .or_else(|| coarse_height_m(plan.frame.origin.xz().as_dvec2()))
}

/// The origin of local space in cloud space, which is not yet wrapped to the field's period.
pub fn origin_m(plan: &Plan, scene: &Scene, land_m: f32) -> DVec3 {
    let start_m = hash::unit2(hash::mix(scene.seed)) * CLOUD_PERIOD_M;
    let shift_m =
        start_m.as_dvec2() - DVec2::from(scene.sky.cloud_offset) - plan.drift_m * CLOUD_SPEED;
    let base_m = f64::from(land_m + scene.sky.cloud_height);
    plan.frame.origin.as_dvec3() + DVec3::new(shift_m.x, -base_m, shift_m.y)
}

/// The greatest local height of the eye and of the land in view.
pub fn highest_m(plan: &Plan) -> f32 {
    /// The land in view lies within so many of the coarsest patches of the eye.
    const REACH: i32 = 5;
    /// Peaks and trees stand about this far above the coarsest ground.
    const PEAKS_M: f32 = 150.0;
    let origin = plan.frame.origin;
    let home = origin.xz().div_euclid(IVec2::splat(PATCH_CELLS << TOP));
    let patches = (-REACH..=REACH).flat_map(|z| (-REACH..=REACH).map(move |x| IVec2::new(x, z)));
    patches
        .map(|step| plan.ground.bounds(TOP, home + step).high_m + PEAKS_M - origin.y as f32)
        .fold(plan.frame.eye.y, f32::max)
}
