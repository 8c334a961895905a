//! A species of plants, as the canopy and the far field see it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::gpu::shaders::{self, CLUMP_PERIOD_M};
use crate::math::camera::heading;
use crate::math::mean;
use crate::procedural::plants::Summary;
use crate::render::frame::Plan;
use crate::scene::Species;

/// Past this leaf area a canopy of plants is as dark inside as it will get.
const DENSEST_LEAF_AREA: f32 = 6.0;
/// The height that counts for itself in thinning, and the power to which others count.
const KNEE_M: f32 = 0.22;
const HEIGHT_POWER: f32 = 0.7;
/// The number of plants goes with the focal length times the picture's width. This is that of a 4K
/// picture at 60 degrees, past which they reach no farther.
const MAX_FOCAL_AREA_PX: f32 = 7.2e6;
/// However small the picture, the far field stays this many of their heights away.
const LEAST_THINNING: f32 = 10.0;
/// Plants that are fewer than this to a square metre stand out singly, and cost little, so they
/// reach this many times as far.
const SINGLE_PER_M2: f32 = 0.5;
const SINGLE_REACH: f32 = 2.5;
/// The features across the noise texture.
const NOISE_FEATURES: f32 = 8.0;

/// What a specimen is scaled by to make a plant 1 m high.
pub fn per_height_m(species: &Species) -> f32 {
    1.0 / species.parts_height.unwrap_or(mean(species.height))
}

/// `blades` is the species as it would be with no parts, and `density` the scene's multiplier.
pub fn describe(
    blades: shaders::Species,
    species: &Species,
    summary: &Summary,
    density: f32,
    plan: &Plan,
) -> shaders::Species {
    let (stand, rows) = (&species.stand, &species.rows);
    let scale = mean(species.height) * per_height_m(species);
    let area_per_m2 = species.density * density * scale * scale;
    let [root_color, color, tip_color] = summary.foliage_colors;
    let period_m = CLUMP_PERIOD_M as f32;
    let across = heading(rows.bearing).perp();
    let origin_m = across.as_dvec2().dot(plan.lens.origin.xz().as_dvec2());
    // Stripes come in pairs.
    let phase_m = |period_m: f32| {
        if period_m > 0.0 {
            origin_m.rem_euclid(2.0 * f64::from(period_m)) as f32
        } else {
            0.0
        }
    };
    // Tall plants hide each other the more, so distance is held against less than their height.
    let telling_m = KNEE_M * (summary.height_m * scale / KNEE_M).powf(HEIGHT_POWER);
    let focal_px = (plan.frame.focal_px).min(MAX_FOCAL_AREA_PX / plan.whole_px().x as f32);
    let reach = match species.density * stand.patch_cover < SINGLE_PER_M2 {
        true => SINGLE_REACH,
        false => 1.0,
    };
    // Heads face every way, so each shows half its area.
    let head_area = 0.5 * area_per_m2 * summary.head_m2;
    let row_periods_m = Vec3::new(rows.spacing, rows.tramlines, rows.stripes);
    shaders::Species {
        is_plant: 1,
        strips_per_tile: 0.0,
        root_color,
        color,
        tip_color,
        clump_color: color * blades.clump_color / blades.color.max(Vec3::splat(1e-3)),
        dead: summary.dead_share.min(0.5),
        translucency: summary.translucency,
        width_m: Vec2::splat(summary.width_m * scale),
        tilt: Vec2::splat(summary.lean),
        bend: Vec2::ZERO,
        leaf_area: (area_per_m2 * (summary.foliage_m2 + summary.head_m2)).min(DENSEST_LEAF_AREA),
        reach: summary.top_m * per_height_m(species),
        head_share: 0.0,
        stalk_length: 1.0,
        head_area,
        head_color: summary.head_color,
        head_core_color: summary.head_color,
        head_build: Vec2::new(summary.head_translucency, summary.head_fineness) * head_area,

        patches_per_m: (period_m / (NOISE_FEATURES * stand.patch_size))
            .round()
            .max(1.0)
            / period_m,
        patch_cover: stand.patch_cover,
        // The logistic curve stands in for the normal one.
        patch_edge: ((1.0 - stand.patch_cover).max(1e-6) / (stand.patch_cover + 1e-6)).ln() / 1.7,
        uneven: stand.uneven,
        matted: stand.matted,
        worn: stand.worn,
        thinning_m: reach * telling_m * (focal_px / plan.preset.thinning_px).max(LEAST_THINNING),
        follows_contours: rows.contours.into(),
        across,
        row_periods_m,
        row_phases_m: row_periods_m.map(phase_m),
        ..blades
    }
}
