//! Aims the plants' shadow maps, whose texels are about as large as the pixels that they serve, and
//! their leaf grids.

use bytemuck::Zeroable;
use glam::Vec3;

use crate::gpu::shaders::{PLANT_CASCADE_STEP, PlantFrame};
use crate::render::frame::{Map, Plan};

/// The distance out to which the first map serves.
const FIRST_M: f32 = 2.2;
const SIDES: [u32; 2] = [256, 3072];
/// The side of a leaf grid's cell, in texels of the shadow map.
const CELL_TEXELS: u32 = 8;
/// Past the last cascade and the longest shadow.
const DEPTH_BIAS_M: f32 = 256.0;

/// A frame with only its cascades filled in.
pub fn aim(plan: &Plan) -> PlantFrame {
    let frame = &plan.frame;
    let mut aimed = PlantFrame {
        first_cascade_m: FIRST_M,
        ..PlantFrame::zeroed()
    };
    if plan.preset.plant_shadow_scale == 0.0 {
        return aimed;
    }
    let wanted =
        plan.preset.plant_shadow_scale * (plan.whole_px().as_vec2().element_product().sqrt());
    let side = (wanted as u32)
        .next_multiple_of(64)
        .clamp(SIDES[0], SIDES[1]);
    aimed.map_side = if frame.sun.y < -0.05 { 0 } else { side };
    aimed.grid_side = side / CELL_TEXELS;

    // The least sphere round the part of the view within a distance of 1.
    let (forward, half_angle) = plan.cone();
    let (sine, cosine) = half_angle.sin_cos();
    let (ahead, radius) = if sine > cosine {
        (cosine, sine)
    } else {
        (0.5 / cosine, 0.5 / cosine)
    };
    let origin_m = frame.origin.as_dvec3();
    for (index, (cascade, grid)) in (0..).zip(aimed.cascades.iter_mut().zip(&mut aimed.leaf_grids))
    {
        let distance_m = FIRST_M * PLANT_CASCADE_STEP.powi(index);
        let map = Map {
            center_m: origin_m + (frame.lod_eye + forward * (ahead * distance_m)).as_dvec3(),
            light: frame.sun,
            reach_m: radius * distance_m,
            side,
            depth_bias_m: DEPTH_BIAS_M,
        };
        *cascade = map.view(origin_m);
        let from_above = Map {
            light: Vec3::Y,
            side: aimed.grid_side,
            ..map
        };
        *grid = from_above.view(origin_m);
    }
    aimed
}
