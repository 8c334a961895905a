//! The species, distances, tiles and room for blades of a frame.

use std::f32::consts::PI;

use glam::{Vec2, Vec3Swizzles};

use super::budget::{Bounds, Budget, Demand};
use super::species::{self, TILE_AREA_M2};
use super::{Grass, stand, tiles};
use crate::gpu::Device;
use crate::gpu::shaders::{self, GrassFrame, KIND_BLADE, KIND_CARD, KIND_TERRAIN, PackedBlade};
use crate::render::frame::{Plan, Recorded};
use crate::render::options::View;
use crate::render::visibility::is_hybrid;
use crate::scene::{GrassMode, Scene};

/// In a picture whose focal length is shorter than this, distant blades are specks that the far field
/// stands in for as well. They end sooner, but no nearer than this, nor than this many times their full-density distance.
const WHOLE_REACH_FOCAL_PX: f32 = 400.0;
const LEAST_REACH_M: f32 = 45.0;
const LEAST_REACH: f32 = 1.5;

impl Grass {
    /// Returns whether the grass differs from the last frame's. `cut_share` of it has clippings too.
    pub fn plan(
        &mut self,
        device: &Device,
        plan: &Plan,
        scene: &Scene,
        view: &View,
        cut_share: f32,
    ) -> bool {
        let (grass, preset) = (&scene.grass, &plan.preset);
        self.species.clear();
        for (species, flora) in scene.species.values().zip(self.community.iter()) {
            let blades = species::describe(species, grass, plan);
            let described = flora.map_or(blades, |flora| {
                stand::describe(blades, species, &flora.summary, grass.density, plan)
            });
            self.species.push(species::with_canopy_terms(
                described,
                self.species.len(),
                plan.frame.seed,
            ));
        }
        let full_density_m = grass.full_density_distance * preset.full_density;
        let mut distance_m = grass.distance * preset.distance;
        if grass.mode == GrassMode::Blades && self.species.iter().all(|it| it.is_plant == 0) {
            let coarseness = (plan.frame.focal_px / WHOLE_REACH_FOCAL_PX).powi(2);
            distance_m = distance_m.min(
                LEAST_REACH_M
                    .max(LEAST_REACH * full_density_m)
                    .max(distance_m * coarseness),
            );
        }
        let origin = plan.lens.origin.xz().as_dvec2();
        self.probes.clear();
        (self.probes).extend(view.probes.iter().map(|&probe| (probe - origin).as_vec2()));

        let mut frame = GrassFrame {
            kind: match grass.mode {
                GrassMode::Blades if !self.species.is_empty() => KIND_BLADE,
                GrassMode::Cards if !self.species.is_empty() => KIND_CARD,
                _ => KIND_TERRAIN,
            },
            has_blades: (grass.mode != GrassMode::Off
                && self.species.iter().any(|it| it.is_plant == 0))
            .into(),
            species_count: self.species.len() as u32,
            probe_count: self.probes.len() as u32,
            full_density_m,
            distance_m,
            handover_px: match device.tuning.handover_px() {
                _ if !is_hybrid(device, view) => 0.0,
                Some(tuned_px) if scene.render.wants_tuning() => tuned_px,
                _ => scene.render.handover_width,
            },
            curve_px: preset.curve_px,
            tallest_canopy_m: self
                .species
                .iter()
                .map(species::longest_m)
                .fold(0.0, f32::max),
            wetness: grass.wetness,
            dew: grass.dew,
            card_height_m: scene.cards.height.into(),
            card_width_m: scene.cards.width,
            cards_per_tile: scene.cards.density * grass.density * TILE_AREA_M2,
            ..bytemuck::Zeroable::zeroed()
        };
        (self.tiles).select(plan, &frame, &self.species, scene);
        self.make_room(plan, scene, view, &frame);
        self.fit(device, plan, cut_share);
        let Budget {
            near,
            far,
            density_share,
        } = self.budget;
        (frame.near_capacity, frame.far_capacity) = (near, far);
        frame.cards_per_tile *= density_share;
        for species in &mut self.species {
            species.strips_per_tile *= density_share;
        }
        self.tiles.thin(density_share, self.unstored_for.is_none());
        frame.stored_groups = self.tiles.stored_groups;

        frame.tile_count = self.tiles.tiles.len() as u32;
        frame.shape_count = self.tiles.shapes.len() as u32;
        self.uniform.set(frame)
    }

    /// Of the blades within `stored_m`.
    fn bounds(
        &self,
        plan: &Plan,
        view: &View,
        frame: &GrassFrame,
        stored_m: impl Fn(&Demand) -> f32,
    ) -> Bounds {
        std::array::from_fn(|index| {
            let demand = (self.species.get(index)).and_then(|it| demand(it, plan, view, frame));
            demand.map_or(Vec2::ZERO, |it| {
                Demand {
                    last_m: it.last_m.min(stored_m(&it)),
                    ..it
                }
                .bound()
            })
        })
    }

    /// Distant blades go unstored once they have outnumbered the pixels, each of which may then need a record.
    fn choose_storage(&mut self, bounds: Bounds, plan: &Plan, frame: &GrassFrame) {
        /// Fewer than this cost little to store.
        const FEW: f32 = 500_000.0;
        let candidates: f32 = self
            .tiles
            .tiles
            .iter()
            .map(|it| (it.candidates + shaders::PLACE_GROUP) as f32)
            .sum();
        let has_ids =
            candidates * (shaders::UNSTORED_IDS as f32) < (1 << shaders::ID_KIND_SHIFT) as f32;
        let are_many =
            self.tiles.in_view.distant > FEW.max(plan.sizes.room.element_product() as f32);
        let is_possible = frame.kind == KIND_BLADE && frame.handover_px > 0.0 && has_ids;
        self.unstored_for =
            (is_possible && (are_many || self.unstored_for == Some(bounds))).then_some(bounds);
    }

    fn make_room(&mut self, plan: &Plan, scene: &Scene, view: &View, frame: &GrassFrame) {
        /// The share of their bound that stored far blades come to, since it counts the near ones too.
        const FAR_SHARE: f32 = 0.5;
        let bounds = self.bounds(plan, view, frame, |_| f32::MAX);
        self.choose_storage(bounds, plan, frame);
        // No tile tells how much grows on rock and meshes.
        let on_meshes = scene.meshes.iter().filter_map(|mesh| mesh.grass.as_ref());
        let unseen = (on_meshes.chain(scene.volumes.iter().map(|volume| &volume.grass)))
            .map(|grass| bounds[grass.species_index(scene)])
            .fold(Vec2::ZERO, Vec2::max);
        // Tufts are as dense whatever their species.
        let unseen = if frame.kind == KIND_CARD {
            bounds[0]
        } else {
            unseen
        };
        if self.unstored_for.is_none() {
            return self.room.fit(bounds, &self.tiles.in_view, unseen);
        }
        let stored = self.bounds(plan, view, frame, |it| {
            it.near_m.max(tiles::clipped_m(scene)) + shaders::TILE_M as f32
        });
        let most = stored.into_iter().fold(Vec2::ZERO, Vec2::max);
        let recalled = Vec2::Y * (FAR_SHARE * most.y + plan.sizes.room.element_product() as f32);
        self.tiles.in_view.blades.y -= self.tiles.in_view.distant;
        self.room
            .fit(stored, &self.tiles.in_view, unseen + recalled);
    }

    fn fit(&mut self, device: &Device, plan: &Plan, cut_share: f32) {
        let max_blades = (plan.preset.max_blades)
            .min(device.limits.max_storage_buffer_range / size_of::<PackedBlade>() as u32);
        let budget = self
            .room
            .budget(self.headroom * (1.0 + cut_share), max_blades);
        let was_whole = self.budget == Budget::default() || self.budget.density_share == 1.0;
        if budget.density_share < 1.0 && was_whole {
            log::warn!(
                "the grass is thinned evenly to {:.1}% of its density, since a frame holds at most {max_blades} \
                 blades at this quality on this GPU; lower grass.density or grass.full_density_distance",
                100.0 * budget.density_share
            );
        }
        self.budget = budget;
    }

    /// What the frame's counters will have to be read with.
    pub fn recorded(&self, plan: &Plan, organ_capacity: u32, plant_density_share: f32) -> Recorded {
        Recorded {
            number: plan.number,
            capacity: self.budget.capacity(),
            density_share: self.budget.density_share,
            organ_capacity,
            plant_density_share,
            has_grass: self.any(),
            drawn_size: plan.frame.size_px,
            handover_px: self.uniform.handover_px,
        }
    }

    /// Makes more room, unless that has been done since the frame that dropped blades.
    pub fn note_dropped(&mut self, recorded: &Recorded) {
        const GROWTH: f32 = 1.3;
        if (recorded.capacity, recorded.density_share)
            == (self.budget.capacity(), self.budget.density_share)
        {
            self.headroom *= GROWTH;
        }
    }
}

/// The blades or the tufts of a species, if any are drawn.
fn demand(
    species: &shaders::Species,
    plan: &Plan,
    view: &View,
    frame: &GrassFrame,
) -> Option<Demand> {
    let focal_px = plan.frame.focal_px;
    let blades = Demand {
        per_m2: species.strips_per_tile / TILE_AREA_M2,
        full_m: frame.full_density_m,
        last_m: frame.distance_m,
        near_m: species::near_m(species, plan),
        margin_m: tiles::reach_m(species, 1.0),
        half_angle: match view.skip_culling || view.camera.orthographic_m.is_some() {
            true => PI,
            // Rounded, so that it does not change as the camera turns.
            false => {
                ((0.5 * plan.frame.size_px.x as f32 * plan.frame.ray_right.length()).atan() * 128.0)
                    .ceil()
                    / 128.0
            }
        },
    };
    match frame.kind {
        KIND_BLADE => Some(blades),
        KIND_CARD => Some(Demand {
            per_m2: frame.cards_per_tile / TILE_AREA_M2,
            full_m: frame.distance_m,
            near_m: frame.card_width_m * (1.0 + focal_px / shaders::NEAR_CARD_PX)
                + frame.card_height_m.y,
            ..blades
        }),
        _ => None,
    }
}
