//! The terrain's patches through a compute rasteriser.

use std::sync::Arc;

use crate::gpu::Access::{ComputeRead, ComputeWrite, TransferWrite};
use crate::gpu::shaders::{self, Binding, GROUND_BLOCK_CAPACITY, GROUP_SIDE, PATCH_CELLS};
use crate::gpu::{Buffer, Commands, Device, Inputs, Kernel, Result};
use crate::render::frame::{Plan, Ring};

/// The size of the queue's count, and of each of its entries.
const ENTRY_BYTES: usize = size_of::<[u32; 2]>();

pub struct Rasteriser {
    kernel: Kernel,
    /// Either queue may draw a frame's terrain, so each ring slot has its own.
    blocks: Ring<Buffer>,
}

impl Rasteriser {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let bytes = (1 + GROUND_BLOCK_CAPACITY as usize) * ENTRY_BYTES;
        Ok(Self {
            kernel: Kernel::new(&shaders::TERRAIN_RASTER_COMP),
            blocks: Ring::new(|slot| Buffer::new(device, &format!("{slot} ground blocks"), bytes))?,
        })
    }

    pub fn turn_to(&mut self, plan: &Plan) {
        self.blocks.turn_to(plan);
    }

    pub fn record(
        &self,
        commands: &mut Commands,
        patch_count: u32,
        inputs: Inputs,
        rastered: &Buffer,
    ) -> Result<()> {
        /// Enough to fill any GPU; teams loop over the rest of the blocks.
        const BLOCK_GROUPS: u32 = 4096;
        let blocks = &*self.blocks;
        let target = (Binding::Rastered, rastered.descriptor());
        let queue = (Binding::GroundBlocks, blocks.descriptor());
        let inputs: Inputs = &[&inputs, &target, &queue];
        commands.barrier(&[(blocks, ComputeRead, TransferWrite)]);
        commands.zero_range(blocks, 0, ENTRY_BYTES as u64);
        commands.barrier(&[(blocks, TransferWrite, ComputeWrite)]);
        let side = PATCH_CELLS as u32 / GROUP_SIDE;
        for (draws_blocks, groups) in (0..).zip([[side, side, patch_count], [BLOCK_GROUPS, 1, 1]]) {
            commands.bind_kernel(&self.kernel, &[draws_blocks], inputs)?;
            commands.dispatch(groups);
            commands.barrier(&[blocks, rastered].map(|it| (it as _, ComputeWrite, ComputeWrite)));
        }
        Ok(())
    }
}
