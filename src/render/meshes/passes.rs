//! The meshes' passes, with their barriers.
//!
//! ```text
//! compute    emitters
//! graphics   send -> scatter, trees -> cull -> shadow maps -> sky occlusion, clip blades
//!                                          \-> picture: the compute rasteriser, or two draws
//! ```

use std::mem::offset_of;
use std::ops::Range;

use ash::vk;

use super::Meshes;
use super::store::{Geometry, Scratch};
use crate::gpu::Access::*;
use crate::gpu::shaders::{
    self, BATCH_EMITTERS, GROUP_SIDE, MeshWork, QUEUE_BLOCKS, QUEUE_IMPOSTORS, QUEUE_INSTANCES,
    QUEUE_LARGE_IMPOSTORS, QUEUE_MESHLETS, TREE_TILE_SIDE, VIEW_OVERHEAD, VIEWS,
};
use crate::gpu::{Buffer, Commands, DrawDesc, Inputs, Kernel, Pipeline, Result, Variants};
use crate::render::frame::Common;
use crate::render::grass::{Grass, Ground};
use crate::render::plants::Plants;
use crate::render::visibility::Visibility;
use crate::scene::Scene;

/// What the compute rasteriser draws into. The value is the offset of its queues.
#[derive(Clone, Copy)]
enum Target {
    Picture = 0,
    Maps = 1,
}

pub(super) struct Pipelines {
    emitters: Kernel,
    plant_emitters: Kernel,
    scatter: Kernel,
    trees: Kernel,
    cull: Kernel,
    /// These two have one for each [`Target`].
    raster: [Kernel; 2],
    impostors: [Kernel; 2],
    sky_occlusion: Kernel,
    clip_blades: Kernel,
    draw: Variants,
    draw_impostors: Variants,
}

impl Pipelines {
    pub fn new() -> Self {
        Self {
            emitters: Kernel::new(&shaders::MESHES_EMITTERS_COMP),
            plant_emitters: Kernel::new(&shaders::MESHES_PLANT_EMITTERS_COMP),
            scatter: Kernel::new(&shaders::MESHES_SCATTER_COMP),
            trees: Kernel::new(&shaders::MESHES_TREES_COMP),
            cull: Kernel::new(&shaders::MESHES_CULL_COMP),
            raster: [&shaders::MESHES_RASTER_COMP, &shaders::MESHES_MAPS_COMP].map(Kernel::new),
            impostors: [
                &shaders::MESHES_IMPOSTORS_COMP,
                &shaders::MESHES_IMPOSTOR_MAPS_COMP,
            ]
            .map(Kernel::new),
            sky_occlusion: Kernel::new(&shaders::MESHES_SKY_OCCLUSION_COMP),
            clip_blades: Kernel::new(&shaders::MESHES_CLIP_BLADES_COMP),
            draw: Variants::default(),
            draw_impostors: Variants::default(),
        }
    }
}

fn queue_offset(queue: u32) -> usize {
    queue as usize * size_of::<glam::UVec4>()
}

impl Meshes {
    /// Adds the blades and plants that are rooted on rock and meshes to those of the tile passes.
    pub fn grow_grass(
        &self,
        commands: &mut Commands,
        ground: Ground,
        grass: &Grass,
        plants: &Plants,
    ) -> Result<()> {
        let batch_count = self.emitter_batches.in_view.len() as u32;
        if batch_count == 0 {
            return Ok(());
        }
        let kernels = [
            (&self.pipelines.emitters, grass.has_blades()),
            (&self.pipelines.plant_emitters, plants.any()),
        ];
        commands.barrier(&[(grass.blades(), ComputeWrite, ComputeWrite)]);
        commands.pass(c"grass_emitters", |commands| {
            for (kernel, _) in kernels.iter().filter(|(_, is_there)| *is_there) {
                plants.barrier(commands, grass);
                commands.bind_kernel(kernel, &[], &[self, &ground, grass, plants])?;
                commands.dispatch([BATCH_EMITTERS, batch_count, 1]);
            }
            Ok(())
        })
    }

    /// Makes the pipelines of what the scene has, but may not yet have in view.
    pub fn prepare(
        &self,
        commands: &mut Commands,
        scene: &Scene,
        grass: &Grass,
        plants: &Plants,
    ) -> Result<()> {
        let has_sods =
            !scene.volumes.is_empty() || scene.meshes.iter().any(|it| it.grass.is_some());
        let kernels = [
            (&self.pipelines.trees, !scene.trees.is_empty()),
            (self.lines.kernel(), !scene.lines.is_empty()),
            (&self.pipelines.emitters, has_sods && grass.has_blades()),
            (&self.pipelines.plant_emitters, has_sods && plants.any()),
        ];
        kernels
            .iter()
            .filter(|it| it.1)
            .try_for_each(|it| commands.prepare(it.0, &[]))
    }

    /// Uploads what only the graphics queue touches.
    pub fn send(&mut self, commands: &mut Commands) -> Result<()> {
        commands.initialize(&self.scratch.sky_occlusion);
        if let Some(geometry) = self.geometry.as_deref().filter(|_| self.any()) {
            commands.pass(c"mesh_upload", |commands| upload(commands, self, geometry))?;
        }
        self.lines.send(commands, &self.scenery.lines)?;
        self.pending.clear();
        Ok(())
    }

    /// Queues the meshlets for the picture, makes the shadows, and cuts short the blades that would
    /// come up through a model.
    pub fn cull_and_cast_shadows(
        &self,
        commands: &mut Commands,
        ground: Ground,
        grass: &Grass,
        plants: &Plants,
    ) -> Result<()> {
        /// Enough to fill any GPU; lanes loop over the rest of their bin.
        const CLIP_GROUPS: u32 = 2048;
        if !self.any() {
            return Ok(());
        }
        let Scratch {
            work,
            maps,
            sky_occlusion,
            ..
        } = &self.scratch;
        let (pipelines, inputs): (_, Inputs) = (&self.pipelines, &[self, &ground, grass, plants]);
        self.scatter_and_cull(commands, inputs)?;
        commands.pass(c"mesh_shadows", |commands| {
            self.raster_into(commands, inputs, Target::Maps, maps, 0..self.forms())
        })?;
        commands.barrier(&[
            (maps, ComputeWrite, ComputeRead),
            (sky_occlusion, ComputeRead, ComputeWrite),
            (work, ComputeWrite, Anything),
        ]);
        if self.draws(VIEW_OVERHEAD) {
            commands.pass_over(
                c"mesh_sky_occlusion",
                &pipelines.sky_occlusion,
                &[],
                inputs,
                sky_occlusion.size(),
            )?;
        }
        commands.barrier(&[(sky_occlusion, ComputeWrite, ComputeRead)]);
        if self.clips_blades {
            commands.pass(c"grass_clip_blades", |commands| {
                commands.bind_kernel(&pipelines.clip_blades, &[], inputs)?;
                commands.dispatch([CLIP_GROUPS, shaders::BLADE_BINS + 1, 1]);
                Ok(())
            })?;
            commands.barrier(&[
                (grass.blades(), ComputeWrite, Anything),
                (plants.plants(), ComputeWrite, Anything),
            ]);
        }
        Ok(())
    }

    fn scatter_and_cull(&self, commands: &mut Commands, inputs: Inputs) -> Result<()> {
        let Scratch {
            work,
            instances,
            jobs,
            blocks,
            impostors,
            ..
        } = &self.scratch;
        commands.barrier(&[(impostors, Anything, ComputeWrite)]);
        // They only append to the same queues, so they run side by side, and fill each other's waits.
        commands.pass(c"scatter", |commands| {
            // One dispatch for all kinds, as large as the largest.
            let kinds = self.kinds();
            if let Some(groups) = kinds
                .iter()
                .map(|kind| kind.side.div_ceil(GROUP_SIDE))
                .max()
            {
                commands.bind_kernel(&self.pipelines.scatter, &[], inputs)?;
                commands.dispatch([groups, groups, kinds.len() as u32]);
            }
            if !self.tree_tiles.is_empty() {
                let groups = TREE_TILE_SIDE as u32 / GROUP_SIDE;
                commands.bind_kernel(&self.pipelines.trees, &[], inputs)?;
                commands.dispatch([groups, groups, self.tree_tiles.len() as u32]);
            }
            self.lines.place(commands, inputs)
        })?;
        commands.barrier(&[
            (work, ComputeWrite, IndirectRead),
            (work, ComputeWrite, ComputeWrite),
            (instances, ComputeWrite, ComputeWrite),
            (impostors, ComputeWrite, ComputeWrite),
            (jobs, Anything, ComputeWrite),
        ]);
        commands.pass(c"mesh_cull", |commands| {
            commands.bind_kernel(&self.pipelines.cull, &[], inputs)?;
            commands.dispatch_indirect(work, queue_offset(QUEUE_INSTANCES));
            Ok(())
        })?;
        commands.barrier(&[
            (work, ComputeWrite, Anything),
            (instances, ComputeWrite, Anything),
            (jobs, ComputeWrite, Anything),
            (impostors, ComputeWrite, Anything),
            (blocks, ComputeWrite, ComputeWrite),
        ]);
        Ok(())
    }

    /// Draws the picture's meshlets and impostors through the hardware, unless the compute rasteriser is in use.
    pub fn draw(&self, commands: &mut Commands, common: &Common) -> Result<()> {
        if !self.any() || self.is_hybrid {
            return Ok(());
        }
        let draws = [
            (
                &self.pipelines.draw,
                [&shaders::MESHES_DRAW_VERT, &shaders::MESHES_DRAW_FRAG],
                offset_of!(MeshWork, draw),
            ),
            (
                &self.pipelines.draw_impostors,
                [
                    &shaders::MESHES_DRAW_IMPOSTORS_VERT,
                    &shaders::MESHES_DRAW_IMPOSTORS_FRAG,
                ],
                offset_of!(MeshWork, impostor_draw),
            ),
        ];
        commands.pass(c"mesh_draw", |commands| {
            for (pipelines, [vertex, fragment], arguments) in draws.into_iter().take(self.forms()) {
                let desc = DrawDesc {
                    vertex,
                    fragment: Some(fragment),
                    constants: &[],
                    cull: vk::CullModeFlags::NONE,
                };
                let pipeline =
                    pipelines.get(commands, &[], |device| Pipeline::draw(device, &desc))?;
                commands.bind(&pipeline, &[self, common])?;
                commands.draw_indirect(&self.scratch.work, arguments);
            }
            Ok(())
        })
    }

    /// How many forms a model can take: meshlets, and perhaps an impostor.
    fn forms(&self) -> usize {
        1 + usize::from(self.scenery.library.has_impostors())
    }

    /// Copies the queues' counts to `readback`.
    pub fn read_back(&self, commands: &mut Commands, readback: &Buffer) {
        if self.any() {
            commands.barrier(&[(&self.scratch.work, ComputeWrite, TransferRead)]);
            commands.copy(&self.scratch.work, readback);
            commands.barrier(&[(readback, TransferWrite, HostRead)]);
        }
    }

    /// Draws them through the compute rasteriser, if it is in use.
    pub fn raster(
        &self,
        commands: &mut Commands,
        common: &Common,
        visibility: &Visibility,
    ) -> Result<()> {
        if !self.any() || !self.is_hybrid {
            return Ok(());
        }
        let inputs: Inputs = &[self, common, visibility];
        for form in 0..self.forms() {
            commands.pass(c"mesh_raster", |commands| {
                self.raster_into(
                    commands,
                    inputs,
                    Target::Picture,
                    visibility.rastered(),
                    form..form + 1,
                )
            })?;
            if form == 0 {
                // Rock and near trees hide far ones, and grass.
                visibility.find_occluders(commands, common)?;
            }
        }
        Ok(())
    }

    /// Draws the queued meshlets as form 0, and the impostors as form 1. Each leaves what is large to a second dispatch.
    fn raster_into(
        &self,
        commands: &mut Commands,
        inputs: Inputs,
        target: Target,
        pixels: &Buffer,
        forms: Range<usize>,
    ) -> Result<()> {
        let Scratch {
            work,
            blocks,
            large_impostors,
            ..
        } = &self.scratch;
        let kernels = [&self.pipelines.raster, &self.pipelines.impostors];
        let stages = [
            [QUEUE_MESHLETS, QUEUE_IMPOSTORS],
            [QUEUE_BLOCKS, QUEUE_LARGE_IMPOSTORS],
        ];
        for (draws_large, queues) in (0..).zip(stages) {
            commands.barrier(&[
                (work, ComputeWrite, Anything),
                (blocks, ComputeWrite, ComputeWrite),
                (large_impostors, ComputeWrite, ComputeWrite),
                (pixels, ComputeWrite, ComputeWrite),
            ]);
            for form in forms.clone() {
                commands.bind_kernel(&kernels[form][target as usize], &[draws_large], inputs)?;
                commands.dispatch_indirect(work, queue_offset(queues[form] + target as u32));
            }
        }
        Ok(())
    }
}

fn upload(commands: &mut Commands, meshes: &Meshes, geometry: &Geometry) -> Result<()> {
    let Geometry {
        meshlets,
        vertices,
        variants,
        mesh_materials,
        ..
    } = geometry;
    let Scratch {
        frame,
        work,
        sites,
        instances,
        maps,
        ..
    } = &meshes.scratch;
    let written = [
        meshlets,
        vertices,
        variants,
        mesh_materials,
        frame,
        work,
        sites,
        instances,
        maps,
    ];
    commands.barrier(&written.map(|buffer| (buffer as _, Anything, TransferWrite)));
    if let Some(tables) = &meshes.pending.tables {
        commands.upload(variants, &tables.variants)?;
        commands.upload(mesh_materials, &tables.mesh_materials)?;
    }
    for (first, run) in &meshes.pending.meshlets {
        commands.upload_at(meshlets, *first as usize, &run.headers)?;
        commands.upload_at(vertices, *first as usize, &run.vertices)?;
    }
    for (index, page) in &meshes.pending.sites {
        commands.upload_at(sites, *index, std::slice::from_ref(page))?;
    }
    commands.upload(frame, &[meshes.frame])?;
    commands.upload(work, &[meshes.first_work()])?;
    commands.upload(instances, &meshes.instances)?;
    let map_bytes = maps.size() / u64::from(VIEWS - 1);
    for view in (1..VIEWS).filter(|&view| meshes.draws(view)) {
        commands.zero_range(maps, u64::from(view - 1) * map_bytes, map_bytes);
    }
    commands.barrier(&written.map(|buffer| (buffer as _, TransferWrite, Anything)));
    Ok(())
}
