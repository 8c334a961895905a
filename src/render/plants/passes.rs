//! The plants' passes, with their barriers.
//!
//! ```text
//! compute    place -> expand -> finalize -> skylight, shadow maps
//! graphics   wide organs: indexed draws; thin organs: compute rasteriser
//! ```

use std::sync::Arc;

use ash::vk;

use super::{Plants, Slot};
use crate::gpu::Access::{ComputeRead, ComputeWrite, IndirectRead, TransferWrite};
use crate::gpu::shaders::{
    self, Arguments, BIN_FAR_HARDWARE, BIN_NEAR_HARDWARE, JOB_ORGANS, ORGAN_COLUMNS,
    ORGAN_FAR_SEGMENTS, ORGAN_SEGMENTS, PLACE_GROUP,
};
use crate::gpu::{
    Buffer, Commands, Device, DrawDesc, Inputs, Kernel, Pipeline, Result, Shader, Variants,
};
use crate::render::frame::Common;
use crate::render::grass::{Grass, Ground};
use crate::render::visibility::Visibility;

pub(super) struct Pipelines {
    place: Kernel,
    expand: Kernel,
    finalize: Kernel,
    shadows: Kernel,
    raster: Kernel,
    sift: Kernel,
    grade: Kernel,
    draws: Variants,
    near_indices: Buffer,
    small_indices: Buffer,
    far_indices: Buffer,
}

/// The two triangles of each cell, as `raster_cell` has them. Both begin in the lower row, whose id
/// they take.
fn grid(segments: u32, columns: u32) -> Vec<u32> {
    let row = columns + 1;
    let corners = (0..segments * columns).map(|cell| cell / columns * row + cell % columns);
    corners
        .flat_map(|first| [0, 1, row, 1, row + 1, row].map(|step| first + step))
        .collect()
}

fn arguments_of(index: u32) -> usize {
    index as usize * size_of::<Arguments>()
}

impl Pipelines {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            place: Kernel::new(&shaders::PLANTS_PLACE_COMP),
            expand: Kernel::new(&shaders::PLANTS_EXPAND_COMP),
            finalize: Kernel::new(&shaders::PLANTS_FINALIZE_COMP),
            shadows: Kernel::new(&shaders::PLANTS_SHADOWS_COMP),
            raster: Kernel::new(&shaders::PLANTS_RASTER_COMP),
            sift: Kernel::new(&shaders::PLANTS_SIFT_COMP),
            grade: Kernel::new(&shaders::PLANTS_GRADE_COMP),
            draws: Variants::default(),
            near_indices: Buffer::of_indices(
                device,
                "near organ indices",
                &grid(ORGAN_SEGMENTS, ORGAN_COLUMNS),
            )?,
            small_indices: Buffer::of_indices(
                device,
                "small organ indices",
                &grid(shaders::SMALL_ORGAN_SEGMENTS, shaders::SMALL_ORGAN_COLUMNS),
            )?,
            far_indices: Buffer::of_indices(
                device,
                "far organ indices",
                &grid(ORGAN_FAR_SEGMENTS, 1),
            )?,
        })
    }
}

impl Plants {
    /// Places, culls and poses the plants that are rooted in the ground.
    pub fn place(&self, commands: &mut Commands, ground: Ground, grass: &Grass) -> Result<()> {
        commands.barrier(&[
            (grass.counters(), ComputeWrite, ComputeWrite),
            (&self.jobs, ComputeRead, ComputeWrite),
        ]);
        commands.pass(c"grass_place_plants", |commands| {
            commands.bind_kernel(&self.pipelines.place, &[], &[self, grass, &ground])?;
            commands.dispatch_rows(self.tiles.groups);
            Ok(())
        })
    }

    /// Orders one pass that sows plants before the next pass.
    pub fn barrier(&self, commands: &mut Commands, grass: &Grass) {
        let buffers = [grass.counters(), &self.jobs, &self.ring.plants];
        commands.barrier(&buffers.map(|buffer| (buffer as _, ComputeWrite, ComputeWrite)));
    }

    /// Sorts their organs into bins, once every plant has been sown.
    pub fn expand(&self, commands: &mut Commands, common: &Common, grass: &Grass) -> Result<()> {
        /// Enough to fill any GPU; lanes loop over the rest of the jobs.
        const MAX_GROUPS: u32 = 8192;
        let inputs: Inputs = &[self, grass, common];
        self.barrier(commands, grass);
        commands.pass(c"grass_expand_plants", |commands| {
            commands.bind_kernel(&self.pipelines.expand, &[], inputs)?;
            commands.dispatch([
                (self.uniform.job_capacity / (PLACE_GROUP / JOB_ORGANS)).min(MAX_GROUPS),
                1,
                1,
            ]);
            commands.barrier(&[(grass.counters(), ComputeWrite, ComputeWrite)]);
            commands.bind_kernel(&self.pipelines.finalize, &[], inputs)?;
            commands.dispatch([1, 1, 1]);
            Ok(())
        })?;
        // Blades have a pass for their canopy too, and no two passes may share a name.
        let name = match grass.has_blades() {
            true => c"grass_canopy_plants",
            false => c"grass_canopy",
        };
        self.leaf_grid.light(commands, name, inputs)
    }

    /// On either queue.
    pub fn cast_shadows(
        &self,
        commands: &mut Commands,
        common: &Common,
        grass: &Grass,
    ) -> Result<()> {
        if self.uniform.map_side == 0 {
            return Ok(());
        }
        let Slot {
            plants,
            instances,
            arguments,
            maps,
        } = &*self.ring;
        commands.pass(c"grass_shadows", |commands| {
            commands.barrier(&[
                (maps, ComputeRead, TransferWrite),
                (arguments, ComputeWrite, IndirectRead),
                (plants, ComputeWrite, ComputeRead),
                (instances, ComputeWrite, ComputeRead),
                (grass.counters(), ComputeWrite, ComputeRead),
            ]);
            commands.zero(maps);
            commands.barrier(&[(maps, TransferWrite, ComputeWrite)]);
            for bin in [shaders::BIN_LARGE_CASTERS, shaders::BIN_SMALL_CASTERS] {
                commands.bind_kernel(&self.pipelines.shadows, &[bin], &[self, grass, common])?;
                commands.dispatch_indirect(arguments, arguments_of(bin));
            }
            Ok(())
        })?;
        commands.barrier(&[(maps, ComputeWrite, ComputeRead)]);
        Ok(())
    }

    pub fn sift(&self, commands: &mut Commands, inputs: Inputs, is_listing: bool) -> Result<()> {
        commands.bind_kernel(
            &self.pipelines.sift,
            &[BIN_FAR_HARDWARE, is_listing.into()],
            inputs,
        )?;
        commands.dispatch_indirect(&self.ring.arguments, arguments_of(shaders::ORGAN_BINS + 1));
        if is_listing {
            commands.bind_kernel(&self.pipelines.grade, &[], inputs)?;
            commands.dispatch_indirect(&self.ring.arguments, arguments_of(shaders::ORGAN_BINS));
        }
        Ok(())
    }

    pub fn draw(
        &self,
        commands: &mut Commands,
        common: &Common,
        grass: &Grass,
        sifting: (&Visibility, bool),
    ) -> Result<()> {
        commands.pass(c"grass_draw_plants", |commands| {
            self.draw_with(
                commands,
                common,
                grass,
                sifting,
                |commands, vertex, bin, list| {
                    let constants = &[bin, list];
                    let desc = DrawDesc {
                        vertex,
                        fragment: Some(&shaders::PLANTS_DRAW_FRAG),
                        constants,
                        cull: vk::CullModeFlags::NONE,
                    };
                    (self.pipelines.draws)
                        .get(commands, constants, |device| Pipeline::draw(device, &desc))
                },
            )
        })
    }

    /// As [`Grass::draw_with`], with a pipeline for each bin and list of sifted organs.
    pub fn draw_with(
        &self,
        commands: &mut Commands,
        common: &Common,
        grass: &Grass,
        (visibility, is_sifted): (&Visibility, bool),
        pipeline: impl Fn(&mut Commands, &'static Shader, u32, u32) -> Result<Arc<Pipeline>>,
    ) -> Result<()> {
        let Pipelines {
            near_indices,
            small_indices,
            far_indices,
            ..
        } = &self.pipelines;
        let draws: &[_] = match is_sifted {
            true => &[
                (
                    BIN_NEAR_HARDWARE,
                    shaders::SIFTED_LARGE_ORGANS,
                    near_indices,
                ),
                (
                    BIN_NEAR_HARDWARE,
                    shaders::SIFTED_SMALL_ORGANS,
                    small_indices,
                ),
                (BIN_FAR_HARDWARE, shaders::SIFTED_FAR_ORGANS, far_indices),
            ],
            false => &[
                (BIN_NEAR_HARDWARE, shaders::NOT_SIFTED, near_indices),
                (BIN_FAR_HARDWARE, shaders::NOT_SIFTED, far_indices),
            ],
        };
        for &(bin, list, indices) in draws {
            let pipeline = pipeline(commands, &shaders::PLANTS_DRAW_VERT, bin, list)?;
            commands.bind(&pipeline, &[self, grass, common, visibility])?;
            commands.bind_indices(indices);
            match is_sifted {
                true => commands.draw_indexed_indirect(
                    visibility.tally(),
                    list as usize * size_of::<shaders::Draw>(),
                ),
                false => commands.draw_indexed_indirect(&self.ring.arguments, arguments_of(bin)),
            }
        }
        Ok(())
    }

    pub fn raster(&self, commands: &mut Commands, grass: &Grass, inputs: Inputs) -> Result<()> {
        if grass.frame().handover_px == 0.0 || !self.any() {
            return Ok(());
        }
        commands.pass(c"grass_raster_plants", |commands| {
            for bin in [shaders::BIN_NEAR_COMPUTE, shaders::BIN_FAR_COMPUTE] {
                commands.bind_kernel(&self.pipelines.raster, &[bin], inputs)?;
                commands.dispatch_indirect(&self.ring.arguments, arguments_of(bin));
            }
            Ok(())
        })
    }
}
