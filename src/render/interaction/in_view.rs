//! Finds the tiles of marks that a frame can see, without looking at the rest.

use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3Swizzles};

use crate::gpu::shaders::{FIRST_MARK_RANGE_M, MARK_LEVELS};
use crate::render::frame::Plan;
use crate::world::paging::PATCH_CELLS;
use crate::world::simulation::marks::Tiles;
use crate::world::simulation::marks::tile::{TILE_M, Tile};

/// The distance out to which a level serves.
pub fn range_m(level: i32) -> f32 {
    FIRST_MARK_RANGE_M * 2f32.powi(level)
}

/// The least and the greatest distance of a square of tiles, as `marks_at` measures it.
pub fn distances_m(plan: &Plan, square: IVec2, shift: u32) -> [f32; 2] {
    let half_m = 0.5 * ((TILE_M as i32) << shift) as f32;
    let corner_m = (square << shift) * TILE_M as i32 - plan.lens.origin.xz();
    let apart_m = (corner_m.as_vec2() + half_m - plan.lens.eye.xz()).abs();
    [(apart_m - half_m).max(Vec2::ZERO), apart_m + half_m]
        .map(|it| it.extend(0.5 * plan.lens.eye_height_m).length())
}

/// Visits the tiles within `margin_m` of the view. Those in any square of the quadtree come together.
pub fn each_tile(
    tiles: &Tiles,
    plan: &Plan,
    margin_m: f32,
    visit: &mut impl FnMut(IVec2, &Arc<Tile>),
) {
    /// Squares of 4 km, so that the eye's own and its neighbours hold all that is in range.
    const TOP: u32 = 10;
    let own = plan
        .lens
        .origin
        .xz()
        .div_euclid(IVec2::splat(TILE_M as i32))
        >> TOP;
    for step in (0..9).map(|index| IVec2::new(index % 3, index / 3) - 1) {
        descend(tiles, plan, margin_m, (own + step, TOP), visit);
    }
}

fn descend(
    tiles: &Tiles,
    plan: &Plan,
    margin_m: f32,
    (square, shift): (IVec2, u32),
    visit: &mut impl FnMut(IVec2, &Arc<Tile>),
) {
    if distances_m(plan, square, shift)[0] > range_m(MARK_LEVELS - 1)
        || !tiles.any_in(square, shift)
    {
        return;
    }
    let side_m = (TILE_M as i32) << shift;
    // Smaller squares than a patch are not worth a test.
    if side_m >= PATCH_CELLS as i32 {
        let bounds = plan
            .ground
            .bounds((side_m as usize / PATCH_CELLS).ilog2() as usize, square);
        let [min, max] =
            (plan.lens).local_box(square * side_m, side_m, bounds.low_m, bounds.high_m);
        if !plan
            .lens
            .frustum
            .touches_box(min - margin_m, max + margin_m)
        {
            return;
        }
    }
    match shift.checked_sub(1) {
        Some(finer) => (0..4).for_each(|child| {
            let child = 2 * square + IVec2::new(child & 1, child >> 1);
            descend(tiles, plan, margin_m, (child, finer), visit);
        }),
        None => tiles
            .get(square)
            .into_iter()
            .for_each(|tile| visit(square, tile)),
    }
}
