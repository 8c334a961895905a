//! Chooses the squares in which each species' roots are tried, and estimates what they will grow.

use glam::{IVec2, Vec3, Vec3Swizzles, Vec4};

use crate::gpu::shaders::{
    CLUMP_PERIOD_M, FADE_BAND, LONGEST_SHADOW_M, MAX_SITE_STATURE, PATCH_CELLS, PLACE_GROUP,
    PLANT_CASCADE_STEP, PLANT_CASCADES, PLANT_REACH, PlantFrame, PlantSpecies, PlantTile, Species,
};
use crate::procedural::plants::Summary;
use crate::render::frame::Plan;
use crate::render::grass::Grass;
use crate::render::terrain::{Cover, Node};
use crate::world::chunk::UNIT_GAIN;
use crate::world::paging::PatchBounds;

/// A species' squares are halved until they hold at most this many roots, or are 2 m across.
const MAX_ROOTS: f32 = 32768.0;
/// The share of their organs that are near falls off once plants are under this many pixels high.
const NEAR_PX: f32 = 70.0;
/// Shadow texels are coarser than pixels, so fewer organs cast than are seen.
const CASTING_SHARE: f32 = 0.6;

#[derive(Default)]
pub struct Tiles {
    pub tiles: Vec<PlantTile>,
    pub groups: u32,
    /// A little more than the plants, near organs, far organs and casters that they will grow.
    pub demand: Vec4,
}

/// The side of a species' squares.
pub fn side_m(plant: &PlantSpecies) -> i32 {
    let mut side_m = PATCH_CELLS;
    while side_m > 2 && plant.roots_per_m2 * (side_m * side_m) as f32 > MAX_ROOTS {
        side_m /= 2;
    }
    side_m
}

/// How far its clump or its row can draw a root from where it was tried.
pub fn longest_step_m(species: &Species) -> f32 {
    /// A point lies within this many clump sizes of its clump's centre.
    const CLUMP_RADIUS: f32 = 1.5;
    let clump_m = CLUMP_PERIOD_M as f32 / species.clumps_per_period as f32;
    (CLUMP_RADIUS * clump_m * species.clump_pull).max(species.row_periods_m.x)
}

/// One species, as the walk needs it.
struct Kind<'a> {
    index: usize,
    species: &'a Species,
    plant: &'a PlantSpecies,
    summary: &'a Summary,
}

impl Kind<'_> {
    fn last_m(&self, grass: &Grass) -> f32 {
        (PLANT_REACH * self.species.thinning_m).min(grass.frame().distance_m)
    }

    /// How far from where its root was tried any part of a plant, or its shadow, can be.
    fn margin_m(&self, stature: f32, frame: &PlantFrame) -> f32 {
        let Self { species, plant, .. } = self;
        let richest = if species.uneven > 0.0 {
            MAX_SITE_STATURE
        } else {
            1.0
        };
        plant.radius_m * plant.per_height_m * species.height_m.y * (stature * richest).max(1.0)
            + longest_step_m(species)
            + if frame.map_side > 0 {
                LONGEST_SHADOW_M
            } else {
                0.0
            }
    }

    /// No less than `shown_share` in `plants/sow.glsl`.
    fn shown_share(&self, distance_m: f32) -> f32 {
        let roots = self.plant.sparse_m / distance_m;
        let drawn = (self.species.thinning_m / distance_m).powi(2);
        roots.min(drawn).min(roots * drawn)
    }

    /// What `roots_per_m2` grow in the part of a local box that is in view, or nearly.
    fn demand(
        &self,
        [min, max]: [Vec3; 2],
        roots_per_m2: f32,
        plan: &Plan,
        frame: &PlantFrame,
    ) -> Vec4 {
        /// A box is split while it is nearer than this many of its sides, and over a metre across.
        const SPLIT_SIDES: f32 = 1.5;
        let (lens, side_m) = (&plan.lens, max.x - min.x);
        let scale = 0.5 * self.species.height_m.element_sum() * self.plant.per_height_m;
        let height_m = self.summary.height_m * scale;
        let shadow =
            -plan.frame.sun * (height_m / plan.frame.sun.y.max(0.01)).min(LONGEST_SHADOW_M);
        let margin_m = self.plant.radius_m * scale;
        if !(lens.frustum).touches_box(
            min.min(min + shadow) - margin_m,
            max.max(max + shadow) + margin_m,
        ) {
            return Vec4::ZERO;
        }
        let nearest_m = lens.eye.clamp(min, max).distance(lens.eye);
        if side_m > 1.0 && nearest_m < SPLIT_SIDES * side_m {
            let half = Vec3::new(0.5 * side_m, 0.0, 0.5 * side_m);
            let corners = [Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::ONE].map(|corner| corner * half);
            return (corners.iter())
                .map(|&step| {
                    self.demand([min + step, max - half + step], roots_per_m2, plan, frame)
                })
                .sum();
        }
        let distance_m = nearest_m + 0.25 * side_m;
        let organs = (self.summary)
            .organs_at(distance_m.min(self.plant.sparse_m) * frame.least_per_m / scale);
        let near_share = (height_m * plan.frame.focal_px / (distance_m * NEAR_PX))
            .powi(2)
            .min(1.0);
        let shadows_m = frame.first_cascade_m * PLANT_CASCADE_STEP.powi(PLANT_CASCADES as i32 - 1);
        let casts = frame.map_side > 0 && nearest_m < shadows_m + margin_m;
        Vec4::new(
            1.0,
            organs * near_share,
            organs,
            if casts { CASTING_SHARE * organs } else { 0.0 },
        ) * (roots_per_m2 * side_m * side_m * self.shown_share(distance_m).min(1.0))
    }
}

impl Tiles {
    pub fn select(
        &mut self,
        plan: &Plan,
        grass: &Grass,
        plants: &[PlantSpecies],
        frame: &PlantFrame,
    ) {
        const TALLEST_STATURE: f32 = u8::MAX as f32 / UNIT_GAIN;
        /// Squares of one species in a view, with some to spare, so that a turn seldom allocates.
        const TYPICAL: usize = 2048;
        self.tiles.clear();
        self.tiles.reserve(TYPICAL * plants.len());
        (self.groups, self.demand) = (0, Vec4::ZERO);
        let kinds = (grass
            .species()
            .iter()
            .zip(plants)
            .zip(grass.community().iter())
            .enumerate())
        .filter_map(|(index, ((species, plant), flora))| {
            Some(Kind {
                index,
                species,
                plant,
                summary: &flora?.summary,
            })
        });
        let most =
            |of: &dyn Fn(&Kind) -> f32| kinds.clone().map(|kind| of(&kind)).fold(0.0, f32::max);
        let cover = Cover {
            plan,
            distance_m: most(&|kind| kind.last_m(grass)),
            margin_m: most(&|kind| kind.margin_m(TALLEST_STATURE, frame)),
        };
        cover.visit(&mut |node, bounds| {
            for kind in kinds.clone() {
                if bounds.species[kind.index] > 0
                    && node.is_within(&plan.lens, kind.last_m(grass), 0.0)
                {
                    self.add(node, bounds, &kind, plan, grass, frame);
                }
            }
        });
    }

    fn add(
        &mut self,
        node: Node,
        bounds: &PatchBounds,
        kind: &Kind,
        plan: &Plan,
        grass: &Grass,
        frame: &PlantFrame,
    ) {
        let lens = &plan.lens;
        let side_m = side_m(kind.plant);
        let roots = kind.plant.roots_per_m2
            * (side_m * side_m) as f32
            * f32::from(bounds.species[kind.index])
            / 255.0;
        let margin_m = kind.margin_m(f32::from(bounds.stature) / UNIT_GAIN, frame);
        let across = node.size_m() / side_m;
        for place in 0..across * across {
            let corner_m =
                node.index * node.size_m() + IVec2::new(place % across, place / across) * side_m;
            let [min, max] = lens.local_box(corner_m, side_m, bounds.low_m, bounds.high_m);
            let nearest_m = lens.eye.clamp(min, max).distance(lens.eye).max(0.01);
            let share = (kind.shown_share(nearest_m) * (1.0 + FADE_BAND)).min(1.0);
            let candidates = (roots * share).ceil() as u32;
            let (wide_min, wide_max) = (min - margin_m, max + margin_m);
            if candidates == 0
                || nearest_m > kind.last_m(grass)
                || !lens.frustum.touches_box(wide_min, wide_max)
            {
                continue;
            }
            self.tiles.push(PlantTile {
                corner_m,
                first_group: self.groups,
                candidates,
                shapes: grass.shapes_near(wide_min.xz(), wide_max.xz()),
                species: kind.index as u32,
                side_m,
                ..bytemuck::Zeroable::zeroed()
            });
            self.groups += candidates.div_ceil(PLACE_GROUP);
            // Patches cover more of some squares than of others.
            let roots_per_m2 = roots / (side_m * side_m) as f32 * kind.species.patch_cover.sqrt();
            self.demand += kind.demand([min, max], roots_per_m2, plan, frame);
        }
    }
}
