//! The woods: their kinds, the rings in which they thin, and the tiles that a frame visits.

use std::f32::consts::TAU;

use bytemuck::Zeroable;
use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles};

use super::library::{Library, Source};
use super::placed::{copy_kind, foot_m};
use crate::gpu::shaders::{
    self, CopyKind, MESH_RANGE, MeshFrame, SCATTER_STEPS_PER_M, TREE_SHADOW_REACH_M,
    TREE_TILE_SIDE, TreeKind, TreeTile, VIEW_PICTURE, VIEWS,
};
use crate::render::frame::Plan;
use crate::scene::Scene;
use crate::world::LEVELS;
use crate::world::chunk::FINEST_TREE_LEVEL;
use crate::world::paging::PATCH_CELLS;

/// Woods end where the ground does.
const REACH_M: f32 = (MESH_RANGE - PATCH_CELLS as f32) * (1 << (LEVELS - 1)) as f32;
/// The first ring has this many candidates in view for each pixel. Through a lens of 60 degrees they
/// are then a pixel apart where it ends.
const CANDIDATES_A_PIXEL: f32 = 0.35;
/// A picture with more pixels than this gets no more trees.
const MAX_PIXELS: f32 = 2560.0 * 1440.0;
/// However small the picture, woods do not thin within this many cells, where trees may be meshes.
const LEAST_RING_CELLS: f32 = 64.0;
/// The tiles of one dispatch. Every Vulkan device can take this many.
const MAX_TILES: usize = 65_535;

const _: () = assert!(shaders::FINEST_TREE_LEVEL as usize == FINEST_TREE_LEVEL);

/// The scene's kinds of tree.
#[derive(Default)]
pub struct Woods {
    kinds: Vec<TreeKind>,
    /// Of the grid of candidates, which is that of the densest kind.
    spacing_steps: u32,
    /// How far from its foot any part of a tree can lie, until it is widened.
    span_m: f32,
}

impl Woods {
    pub fn new(scene: &Scene, library: &Library) -> Self {
        let spacing_m = (scene.trees.values().map(|kind| kind.spacing)).fold(f32::MAX, f32::min);
        let mut woods = Self {
            spacing_steps: (spacing_m * SCATTER_STEPS_PER_M).round() as u32,
            ..Self::default()
        };
        for keys in scene.trees.values() {
            let source = Source::new(keys.model, &keys.file);
            let copies = CopyKind {
                sink_m: keys.sink,
                sway: keys.sway,
                ..copy_kind(&source, keys.scale, keys.tint, library)
            };
            woods.kinds.push(TreeKind {
                copies,
                share: (spacing_m / keys.spacing).powi(2),
                foot_m: foot_m(&source, keys.sink, library) * keys.scale[1],
                ..TreeKind::zeroed()
            });
            let span_m = (library.span_m(&source) + keys.sink.abs()) * keys.scale[1];
            woods.span_m = woods.span_m.max(span_m);
        }
        woods
    }

    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }

    fn spacing_m(&self) -> f32 {
        self.spacing_steps as f32 / SCATTER_STEPS_PER_M
    }

    /// The candidates that the first ring has in view. It does not depend on the lens.
    fn ring_budget(plan: &Plan) -> f32 {
        let pixels = plan.whole_px().as_vec2().element_product();
        CANDIDATES_A_PIXEL * (pixels / plan.preset.mesh_error_px.powi(2)).min(MAX_PIXELS)
    }

    /// The most trees that the picture and the shadow maps can have, in a wood with no end or gap.
    pub fn most_trees(&self, plan: &Plan) -> [usize; 2] {
        /// A picture that looks down or is rolled spans a wider angle of the ground than a level one.
        const TILT_ROOM: f32 = 1.25;
        /// The nearer maps have some of the widest one's trees again.
        const MAP_ROOM: f32 = 1.5;
        if self.is_empty() {
            return [0; 2];
        }
        // Thinning leaves a ring 0.6 of the first one's candidates. The widest lens has the most rings.
        let budget = Self::ring_budget(plan).max(0.25 * TAU * LEAST_RING_CELLS.powi(2));
        let rings = (REACH_M / self.spacing_m() / (4.0 * budget / TAU).sqrt()).log2();
        let shadowing = 0.5 * TAU * (TREE_SHADOW_REACH_M / self.spacing_m()).powi(2);
        [
            TILT_ROOM * budget * (1.0 + 0.6 * rings.max(0.0)),
            MAP_ROOM * shadowing,
        ]
        .map(|it| it as usize)
    }

    pub fn describe(&self, plan: &Plan) -> shaders::Woods {
        let size_px = plan.whole_px().as_vec2();
        let across_rad = 2.0 * (0.5 * size_px.max_element() / plan.frame.focal_px).atan();
        let ring_cells = (2.0 * Self::ring_budget(plan) / across_rad).sqrt();
        let heights_m = self.kinds.iter().map(|kind| kind.copies.mean_height_m);
        let (origin_m, spacing_m) = (
            plan.lens.origin.xz().as_dvec2(),
            f64::from(self.spacing_m()),
        );
        let eye_cell = (origin_m / spacing_m).floor();
        let mut woods = shaders::Woods {
            eye_cell: eye_cell.as_ivec2(),
            eye_corner: (eye_cell * spacing_m - origin_m).as_vec2(),
            foot_m: self.kinds.iter().map(|it| it.foot_m).fold(0.0, f32::max),
            kind_count: self.kinds.len() as u32,
            spacing_steps: self.spacing_steps,
            first_ring_m: ring_cells.max(LEAST_RING_CELLS) * self.spacing_m(),
            top_m: heights_m.fold(0.0, f32::max),
            ..shaders::Woods::zeroed()
        };
        woods.kinds[..self.kinds.len()].copy_from_slice(&self.kinds);
        woods
    }

    /// Finds the tiles that have trees and show in one of the frame's views.
    pub fn select(&self, plan: &Plan, frame: &MeshFrame, tiles: &mut Vec<TreeTile>) {
        tiles.clear();
        if self.is_empty() {
            return;
        }
        let lens = &plan.lens;
        let origin_m = lens.origin.xz().as_dvec2();
        let eye_m = origin_m + lens.eye.xz().as_dvec2();
        let mut inner_m = 0.0;
        for ring in 0.. {
            let outer_m = (frame.woods.first_ring_m * 2f32.powi(ring)).min(REACH_M);
            let size_m = f64::from(self.spacing_m()) * f64::from(TREE_TILE_SIDE << ring);
            let [first, last] =
                [-outer_m, outer_m].map(|it| ((eye_m + f64::from(it)) / size_m).floor().as_ivec2());
            // A tree at the end of a ring is twice as wide as at its start.
            let margin_m = self.span_m * 2f32.powi(ring + 1);
            for index in
                (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| IVec2::new(x, z)))
            {
                let corner_m = index.as_dvec2() * size_m;
                let min = (corner_m - origin_m).as_vec2();
                let max = min + size_m as f32;
                let (before, after) = (min - lens.eye.xz(), lens.eye.xz() - max);
                let [near_m, far_m] = [before.max(after).max(Vec2::ZERO), before.min(after)]
                    .map(|gap| gap.extend(lens.eye_height_m).length());
                let casts = near_m < TREE_SHADOW_REACH_M;
                if near_m >= outer_m
                    || far_m < inner_m
                    || !(casts || lens.frustum.touches_column(min - margin_m, max + margin_m))
                {
                    continue;
                }
                let Some([low_m, high_m]) =
                    wooded_heights_m(plan, corner_m, size_m, near_m.max(inner_m))
                else {
                    continue;
                };
                let base_m = lens.origin.y as f32;
                let min = (min - margin_m).extend(low_m - base_m - self.span_m).xzy();
                let max = (max + margin_m).extend(high_m - base_m + self.span_m).xzy();
                let shows = |view: &u32| match *view {
                    VIEW_PICTURE => lens.frustum.touches_box(min, max),
                    view => {
                        casts
                            && frame.drawn_views >> view & 1 == 1
                            && is_on_map(frame, view, [min, max])
                    }
                };
                let views = (0..VIEWS)
                    .filter(shows)
                    .fold(0, |views, view| views | 1 << view);
                if views != 0 && tiles.len() < MAX_TILES {
                    tiles.push(TreeTile {
                        first_cell: index * TREE_TILE_SIDE,
                        corner: (corner_m - origin_m).as_vec2(),
                        ring,
                        views,
                    });
                }
            }
            if outer_m == REACH_M {
                return;
            }
            inner_m = outer_m;
        }
    }
}

/// The least and greatest height of the patches under a square that have trees, if any have, in the
/// levels that the GPU reads at `distance_m`.
fn wooded_heights_m(
    plan: &Plan,
    corner_m: DVec2,
    size_m: f64,
    distance_m: f32,
) -> Option<[f32; 2]> {
    let level = ((distance_m / MESH_RANGE) as u32).max(1).ilog2() as usize;
    let finest = level.clamp(FINEST_TREE_LEVEL, LEVELS - 1);
    let (mut low_m, mut high_m) = (f32::MAX, f32::MIN);
    for level in finest..LEVELS.min(finest + 2) {
        let [first, last] = [corner_m, corner_m + size_m]
            .map(|it| (it / (PATCH_CELLS << level) as f64).floor().as_ivec2());
        for z in first.y..last.y + 1 {
            for x in first.x..last.x + 1 {
                let patch = plan.ground.bounds(level, IVec2::new(x, z));
                if patch.has_trees {
                    (low_m, high_m) = (low_m.min(patch.low_m), high_m.max(patch.high_m));
                }
            }
        }
    }
    (low_m <= high_m).then_some([low_m, high_m])
}

fn is_on_map(frame: &MeshFrame, view: u32, [min, max]: [Vec3; 2]) -> bool {
    let half_side = 0.5 * frame.map_side as f32;
    frame.maps[view as usize].rows[..2].iter().all(|row| {
        let off_center = row.dot(min.midpoint(max).extend(1.0)) - half_side;
        off_center.abs() < half_side + row.truncate().abs().dot(0.5 * (max - min))
    })
}
