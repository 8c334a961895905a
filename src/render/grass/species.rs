//! From the scene's species to the table that the shaders read.

use bytemuck::Zeroable;
use glam::{FloatExt, Vec2};

use crate::gpu::shaders::{
    self, CLUMP_PERIOD_M, HEAD_MEAN_CORE, MEAN_CLUMP_RIM, TALL_DRAW, TILE_M,
};
use crate::math::{hash, mean};
use crate::render::frame::Plan;
use crate::scene::{Grass, HeadKind, Species};

pub const TILE_AREA_M2: f32 = (TILE_M * TILE_M) as f32;

/// Real grass also holds sheaths, thatch and seedlings that are not drawn, and they shade it too.
const UNDRAWN_LEAVES: f32 = 1.7;
/// Past this leaf area a canopy is as dark inside as it will get.
const DENSEST_LEAF_AREA: f32 = 4.0;

fn radians(degrees: [f32; 2]) -> Vec2 {
    degrees.map(f32::to_radians).into()
}

/// How freely a species rings. A limp leaf is damped by the air almost at once.
fn ringing(stiffness: f32) -> f32 {
    (0.2 + 1.3 * stiffness * stiffness).min(1.0)
}

pub fn describe(species: &Species, grass: &Grass, plan: &Plan) -> shaders::Species {
    let (head, preset) = (&species.head, &plan.preset);
    let (head_kind, head_fill) = match head.kind {
        HeadKind::None => (shaders::HEAD_NONE, 0.0),
        HeadKind::Ear => (shaders::HEAD_EAR, 0.5),
        HeadKind::Plume => (shaders::HEAD_PLUME, 0.5),
        HeadKind::Flower => (shaders::HEAD_FLOWER, 0.45),
    };
    let head_share = if head.kind == HeadKind::None {
        0.0
    } else {
        head.share
    };
    let blades_per_m2 = species.density * grass.density;
    let (height_m, width_m) = (mean(species.height), mean(species.width));
    let leaf_m2 = height_m * width_m * (0.85 - 0.3 * species.taper) * (1.0 - 0.5 * head_share);
    let upright_lean = (mean(species.tilt) + 0.33 * mean(species.bend)).to_radians();
    shaders::Species {
        strips_per_tile: blades_per_m2 * preset.density * TILE_AREA_M2
            / if species.folds() { 2.0 } else { 1.0 },
        folds: species.folds().into(),
        height_m: species.height.into(),
        width_m: Vec2::from(species.width) / preset.density.sqrt(),
        tilt: radians(species.tilt),
        bend: radians(species.bend),
        side_curve: radians(species.side_curve),
        taper: species.taper,
        compliance: 1.4 * (1.0 - species.stiffness),
        spring: Vec2::new(species.frequency_hz(), ringing(species.stiffness)),
        gives_cover: species.cover.into(),

        root_color: species.root_color.linear(),
        color: species.color.linear(),
        tip_color: species.tip_color.linear(),
        aged_color: species.aged_color.linear(),
        clump_color: species.clump_color.linear(),
        dead: species.dead,
        vein: species.vein.into(),
        gloss: species.gloss.into(),
        translucency: species.translucency,

        clumps_per_period: (CLUMP_PERIOD_M as f32 / species.clump.size).round() as i32,
        clump_height: species.clump.height,
        clump_facing: species.clump.facing,
        clump_tint: species.clump.color,
        clump_pull: species.clump.pull,
        clump_splay: species.clump.splay,

        head_kind,
        head_share,
        head_color: head.color.linear(),
        head_core_color: head.core_color.linear(),
        stalk_length: if head_share > 0.0 { head.stalk } else { 1.0 },
        stalk_nod: head.nod.to_radians(),
        head_length: (head.length / (height_m * head.stalk)).min(0.8),
        head_width: head.width / width_m,

        leaf_area: (blades_per_m2 * leaf_m2 * UNDRAWN_LEAVES).min(DENSEST_LEAF_AREA),
        head_area: blades_per_m2 * head_share * head.length * head.width * head_fill,
        reach: upright_lean.cos().max(0.3),
        ..Zeroable::zeroed()
    }
}

/// Adds what every pixel's canopy would otherwise work out again for the species at `index`.
pub fn with_canopy_terms(it: shaders::Species, index: usize, seed: u32) -> shaders::Species {
    let age = TALL_DRAW.lerp(0.5, it.clump_height) * (1.0 - it.clump_pull * MEAN_CLUMP_RIM.powi(2));
    shaders::Species {
        mean_top_m: it.height_m.x.lerp(it.height_m.y, age) * it.reach,
        // Plants that grow among others all have the same weight in the ground's maps.
        claim: match it.is_plant {
            0 => 1.0,
            _ => (it.leaf_area * it.patch_cover / 8.0).min(1.0),
        },
        heads: it
            .head_color
            .lerp(it.head_core_color, HEAD_MEAN_CORE)
            .extend(1.0)
            * it.head_area,
        low_color: it.color.lerp(it.aged_color, 2.0 * it.dead),
        high_color: it.tip_color.lerp(it.aged_color, 0.5 * it.dead),
        patch_offset: hash::unit2(hash::mix(seed.wrapping_add(index as u32))),
        ..it
    }
}

/// The longest that any blade or stalk of a species can be, at a stature of 1.
pub fn longest_m(species: &shaders::Species) -> f32 {
    species.height_m.y * species.stalk_length.max(1.0)
}

/// The farthest at which one of its blades has all its vertices, at a stature of 1.
pub fn near_m(species: &shaders::Species, plan: &Plan) -> f32 {
    longest_m(species) * plan.frame.focal_px / plan.preset.curve_px
}
