//! Plants of many parts: roots are placed tile by tile, and expanded into organs for both rasterisers.
//!
//! `docs/plants.md` describes the method.

mod cascades;
mod export;
mod leaf_grid;
mod passes;
mod room;
mod specimens;
mod tiles;

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{UVec2, Vec4};

pub use self::export::PlantExport;
use self::leaf_grid::LeafGrid;
use self::passes::Pipelines;
use self::room::Room;
use self::specimens::Specimens;
use self::tiles::Tiles;
use super::frame::{Plan, Ring, Table, Uniform};
use super::grass::{Grass, per_height_m};
use crate::gpu::shaders::{
    self, Arguments, Binding, PLANT_CASCADES, PackedPlant, PlantFrame, PlantSpecies,
};
use crate::gpu::{Bindings, Buffer, Commands, Descriptor, Device, Result};
use crate::math::mean;
use crate::scene::Scene;

/// A plant loses organs until it has about this many, and from there on roots thin instead.
const FEWEST_ORGANS: usize = 8;
/// Enough for a frame that does not fit to lose all the detail that it may, and then density.
const MAX_TRIES: usize = 8;

/// What the compute queue makes for the graphics queue.
struct Slot {
    plants: Buffer,
    instances: Buffer,
    arguments: Buffer,
    maps: Buffer,
}

pub struct Plants {
    uniform: Uniform<PlantFrame>,
    species: Vec<PlantSpecies>,
    specimens: Specimens,
    tiles: Tiles,
    room: Room,
    species_table: Table,
    tile_table: Table,
    ring: Ring<Slot>,
    /// Only the compute queue touches them.
    jobs: Buffer,
    leaf_grid: LeafGrid,
    pipelines: Pipelines,
}

impl Plants {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let ring = Ring::new(|slot| {
            let buffer =
                |name: &str, bytes: usize| Buffer::new(device, &format!("{slot} {name}"), bytes);
            Ok(Slot {
                plants: buffer("plants", 0)?,
                instances: buffer("organ instances", 0)?,
                maps: buffer("plants' shadow maps", 0)?,
                arguments: buffer(
                    "organs' indirect arguments",
                    (shaders::ORGAN_BINS as usize + 2) * size_of::<Arguments>(),
                )?,
            })
        })?;
        Ok(Self {
            uniform: Uniform::new(device, "plant frame")?,
            species: Vec::new(),
            specimens: Specimens::new(device)?,
            tiles: Tiles::default(),
            room: Room::default(),
            species_table: Table::new(device, "plant species")?,
            tile_table: Table::new(device, "plant tiles")?,
            ring,
            jobs: Buffer::new(device, "organ jobs", 0)?,
            leaf_grid: LeafGrid::new(device)?,
            pipelines: Pipelines::new(device)?,
        })
    }

    /// Whether the scene has any.
    pub fn any(&self) -> bool {
        self.specimens.any()
    }

    pub fn plants(&self) -> &Buffer {
        &self.ring.plants
    }

    /// Forgets how much room the last scene took.
    pub fn note_new_scene(&mut self) {
        self.room.forget();
    }

    /// Makes more room after organs were dropped.
    pub fn note_dropped(&mut self) {
        self.room.grow();
    }

    /// How many organs a ring slot holds.
    pub fn capacity(&self) -> u32 {
        self.uniform.near_capacity + self.uniform.far_capacity
    }

    /// The share of the scene's density that is grown.
    pub fn density_share(&self) -> f32 {
        self.room.density_share()
    }

    /// Returns whether the plants differ from the last frame's. `cut_share` of them have clippings too.
    pub fn plan(
        &mut self,
        device: &Device,
        plan: &Plan,
        scene: &Scene,
        grass: &Grass,
        cut_share: f32,
    ) -> bool {
        /// What a clipping adds to a plant's demand. In the air it takes two records, and none of it is buried.
        const CLIPPING: Vec4 = Vec4::new(2.0, 0.6, 0.6, 0.6);
        self.specimens.follow(grass.community(), scene);
        if !self.any() {
            return self.uniform.set(PlantFrame::zeroed());
        }
        let mut frame = cascades::aim(plan);
        // Another try follows only if the last did not fit.
        for _ in 0..MAX_TRIES {
            frame.least_per_m =
                plan.preset.least_width_px * self.room.coarseness() / plan.frame.focal_px;
            self.describe(scene, grass, frame.least_per_m);
            self.tiles.select(plan, grass, &self.species, &frame);
            if self.room.fit(
                device,
                plan,
                self.tiles.demand * (1.0 + cut_share * CLIPPING),
            ) {
                break;
            }
        }
        self.room.describe(&mut frame);
        frame.tile_count = self.tiles.tiles.len() as u32;
        self.uniform.set(frame)
    }

    fn describe(&mut self, scene: &Scene, grass: &Grass, least_per_m: f32) {
        let density = scene.grass.density * self.room.density_share();
        self.species.clear();
        for (index, (species, flora)) in scene
            .species
            .values()
            .zip(grass.community().iter())
            .enumerate()
        {
            self.species
                .push(flora.map_or(PlantSpecies::zeroed(), |flora| {
                    let scale = mean(species.height) * per_height_m(species);
                    PlantSpecies {
                        first_organs: self.specimens.first_organs(index),
                        roots_per_m2: species.density * density,
                        per_height_m: per_height_m(species),
                        height_m: flora.summary.height_m,
                        radius_m: flora.summary.radius_m,
                        sparse_m: flora.summary.least_m_at(FEWEST_ORGANS) * scale / least_per_m,
                    }
                }));
        }
    }

    /// Uploads the tables, and makes room for the plants.
    pub fn upload(&mut self, commands: &mut Commands, plan: &Plan) -> Result<()> {
        self.ring.turn_to(plan);
        let frame = *self.uniform;
        let texels = (PLANT_CASCADES * frame.map_side.pow(2)) as usize;
        let slot = &mut *self.ring;
        commands.fit(
            &mut slot.plants,
            frame.plant_capacity as usize * size_of::<PackedPlant>(),
        )?;
        commands.fit(
            &mut slot.instances,
            (frame.near_capacity + frame.far_capacity + frame.caster_capacity) as usize
                * size_of::<UVec2>(),
        )?;
        commands.fit(
            &mut self.jobs,
            frame.job_capacity as usize * size_of::<UVec2>(),
        )?;
        commands.fit(&mut slot.maps, texels * size_of::<f32>())?;
        self.leaf_grid.open(commands, plan, frame.grid_side)?;
        self.specimens.upload(commands)?;
        self.uniform.upload(commands, plan)?;
        if self.any() {
            self.species_table.upload(commands, plan, &self.species)?;
            self.tile_table.upload(commands, plan, &self.tiles.tiles)?;
        }
        Ok(())
    }
}

impl Bindings for Plants {
    fn get(&self, binding: Binding) -> Option<Descriptor> {
        Some(match binding {
            Binding::PlantFrame => self.uniform.descriptor(),
            Binding::PlantSpecies => self.species_table.descriptor(),
            Binding::PlantTiles => self.tile_table.descriptor(),
            Binding::Plants => self.ring.plants.descriptor(),
            Binding::OrganInstances => self.ring.instances.descriptor(),
            Binding::OrganArguments => self.ring.arguments.descriptor(),
            Binding::OrganJobs => self.jobs.descriptor(),
            Binding::PlantMaps => self.ring.maps.descriptor(),
            _ => return (self.leaf_grid.get(binding)).or_else(|| self.specimens.get(binding)),
        })
    }
}

const _: () = {
    use crate::procedural::plants::{
        FADE_BAND, FINE_SHARE, LEAST_ASPECT, MERGE_BAND, SPECIMENS, THROUGH_SOLID,
    };
    assert!(THROUGH_SOLID == shaders::THROUGH_SOLID);
    assert!(SPECIMENS == shaders::SPECIMENS as usize);
    assert!(MERGE_BAND == shaders::MERGE_BAND && FINE_SHARE == shaders::FINE_SHARE);
    assert!(FADE_BAND == shaders::FADE_BAND && LEAST_ASPECT == shaders::LEAST_ASPECT);
};
