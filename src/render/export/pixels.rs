//! Reads out the depth, normal, albedo, motion and id of the last frame's pixels.

use std::sync::Arc;

use glam::UVec2;

use crate::gpu::Access::{Anything, ComputeWrite, HostRead};
use crate::gpu::shaders::{self, Binding, ExportedPixel, GROUP_SIDE};
use crate::gpu::{Buffer, Commands, Device, Everything, Kernel, Result};
use crate::render::shading::{Shading, Surfaces};

pub struct PixelExport {
    kernel: Kernel,
    band: Buffer,
    width: u32,
}

impl PixelExport {
    /// The rows of a band. It is a multiple of `GROUP_SIDE`.
    pub const ROWS: u32 = 128;

    pub fn new(device: &Arc<Device>, size: UVec2) -> Result<Self> {
        let bytes = (size.x * Self::ROWS) as usize * size_of::<ExportedPixel>();
        Ok(Self {
            kernel: Kernel::new(&shaders::EXPORT_PASSES_COMP),
            band: Buffer::mapped(device, "exported pixels", bytes)?,
            width: size.x,
        })
    }

    pub fn record(
        &self,
        commands: &mut Commands,
        (surfaces, shading): (Surfaces, &Shading),
        first_row: u32,
    ) -> Result<()> {
        let pipeline = self.kernel.get(commands, &surfaces.constants())?;
        commands.barrier(&[(&Everything, Anything, ComputeWrite)]);
        commands.bind(
            &pipeline,
            &[
                &(Binding::ExportedPixels, self.band.descriptor()),
                &surfaces,
                shading,
            ],
        )?;
        commands.push(&pipeline, &first_row);
        commands.dispatch([self.width.div_ceil(GROUP_SIDE), Self::ROWS / GROUP_SIDE, 1]);
        commands.barrier(&[(&self.band, ComputeWrite, HostRead)]);
        Ok(())
    }

    /// A pixel of the band, once the commands have run.
    pub fn get(&self, pixel: UVec2) -> ExportedPixel {
        let index = (pixel.y % Self::ROWS * self.width + pixel.x) as usize;
        bytemuck::pod_read_unaligned(
            &self.band.bytes()[index * size_of::<ExportedPixel>()..][..size_of::<ExportedPixel>()],
        )
    }
}
