//! The ground: its clipmap, its mesh, its materials and the shadows of its hills.

mod clipmap;
mod cover;
mod hill_shadows;
mod map_layers;
mod materials;
mod patches;
mod raster;

use std::sync::Arc;

use ash::vk;

use self::clipmap::Clipmap;
pub use self::cover::Cover;
use self::hill_shadows::HillShadows;
use self::map_layers::MapLayers;
use self::materials::MaterialTextures;
pub use self::materials::Materials;
pub use self::patches::Node;
use self::raster::Rasteriser;
use super::frame::{Common, Plan, Table, Uniform};
use crate::gpu::shaders::{self, Binding, Patch, TerrainFrame};
use crate::gpu::{
    Bindings, Buffer, Commands, Descriptor, Device, DrawDesc, Pipeline, Result, Variants,
};
use crate::scene::Scene;
use crate::world::quadtree::exponent;

pub struct Terrain {
    uniform: Uniform<TerrainFrame>,
    clipmap: Clipmap,
    map_layers: MapLayers,
    /// The newest among the pages of fine ground.
    fine_revision: Option<u64>,
    hill_shadows: HillShadows,
    materials: MaterialTextures,
    patches: Vec<Patch>,
    patch_table: Table,
    patch_indices: Buffer,
    pipelines: Variants,
    rasteriser: Rasteriser,
}

impl Terrain {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            uniform: Uniform::new(device, "terrain frame")?,
            clipmap: Clipmap::new()?,
            map_layers: MapLayers::default(),
            fine_revision: None,
            hill_shadows: HillShadows::new(device)?,
            materials: MaterialTextures::new(device)?,
            patches: Vec::new(),
            patch_table: Table::new(device, "patches")?,
            patch_indices: Buffer::of_indices(device, "patch indices", &patches::indices())?,
            pipelines: Variants::default(),
            rasteriser: Rasteriser::new(device)?,
        })
    }

    pub fn set_materials(&mut self, materials: Materials) {
        self.materials.set(materials);
    }

    /// Returns whether the ground differs from the last frame's.
    pub fn plan(&mut self, plan: &Plan, scene: &Scene) -> bool {
        /// A level that no ground lies under.
        const NO_WATER_M: f32 = -1e9;
        let embedding = &plan.embedding;
        match embedding.terrain {
            true => patches::select(&plan.lens, &plan.ground, &mut self.patches),
            false => self.patches.clear(),
        }
        let level_m = scene.water.level;
        let has_water = level_m.is_some() || scene.water.has_bodies();
        self.map_layers = MapLayers::of(scene, plan.ground.level_count());
        let is_new = self.uniform.set(TerrainFrame {
            material_count: scene.materials.len() as u32,
            water_level_m: level_m.map_or(NO_WATER_M, |level| level - plan.frame.origin.y as f32),
            draws_water: (has_water && embedding.terrain && embedding.stage.is_lit()).into(),
            species_map: self.map_layers.first_of_species(),
            tree_map: self.map_layers.first_of_trees(),
            has_water_bodies: scene.water.has_bodies().into(),
            maps_per_level: self.map_layers.count(),
            finest_level: exponent(plan.ground.finest_level()),
        });
        let fine_pages = &plan.ground.all_pages()[plan.ground.pages().len()..];
        let revision = fine_pages.iter().map(|page| page.revision).max();
        let is_refined = std::mem::replace(&mut self.fine_revision, revision) != revision;
        self.hill_shadows.plan(plan) | is_new | is_refined
    }

    pub fn has_large_maps(&self) -> bool {
        self.materials.has_large_maps()
    }

    pub fn draws_water(&self) -> bool {
        self.uniform.draws_water != 0
    }

    pub fn upload(&mut self, commands: &mut Commands, plan: &Plan) -> Result<()> {
        self.uniform.upload(commands, plan)?;
        self.materials.upload(commands, plan)?;
        self.rasteriser.turn_to(plan);
        self.patch_table.upload(commands, plan, &self.patches)
    }

    /// Brings the ring slot's ground up to date.
    pub fn write_pages(
        &mut self,
        commands: &mut Commands,
        plan: &Plan,
        common: &Common,
    ) -> Result<()> {
        let uniform = (Binding::TerrainFrame, self.uniform.descriptor());
        self.clipmap
            .write(commands, plan, self.map_layers, &[common, &uniform])
    }

    pub fn cast_shadows(&self, commands: &mut Commands, common: &Common) -> Result<()> {
        self.hill_shadows.record(commands, &[self, common])
    }

    /// One instanced draw of a grid, for all patches of all levels. It must come before the other
    /// draws: it writes no id, and counts on the cleared one.
    pub fn draw(&self, commands: &mut Commands, common: &Common) -> Result<()> {
        let desc = DrawDesc {
            vertex: &shaders::TERRAIN_DRAW_VERT,
            fragment: None,
            constants: &[],
            cull: vk::CullModeFlags::BACK,
        };
        commands.pass(c"terrain", |commands| {
            let pipeline =
                (self.pipelines).get(commands, &[], |device| Pipeline::draw(device, &desc))?;
            commands.bind(&pipeline, &[self, common])?;
            commands.bind_indices(&self.patch_indices);
            commands.draw_indexed(patches::INDEX_COUNT, self.patches.len() as u32);
            Ok(())
        })
    }

    /// In place of [`Self::draw`]. It must come before the other compute rasterisers, for the same reason.
    pub fn raster(
        &self,
        commands: &mut Commands,
        common: &Common,
        rastered: &Buffer,
    ) -> Result<()> {
        commands.pass(c"terrain", |commands| {
            (self.rasteriser).record(
                commands,
                self.patches.len() as u32,
                &[self, common],
                rastered,
            )
        })
    }
}

impl Bindings for Terrain {
    fn get(&self, binding: Binding) -> Option<Descriptor> {
        match binding {
            Binding::TerrainFrame => Some(self.uniform.descriptor()),
            Binding::Patches => Some(self.patch_table.descriptor()),
            Binding::HillShadows => Some(self.hill_shadows.descriptor()),
            _ => (self.clipmap.get(binding)).or_else(|| self.materials.get(binding)),
        }
    }
}
