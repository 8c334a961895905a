//! Samples the sky, the sun, the haze and the ground's colour, with the frame's own shader code.

use std::sync::Arc;

use glam::{UVec2, Vec3, Vec4};

use crate::gpu::Access::{Anything, ComputeWrite, HostRead};
use crate::gpu::shaders::{self, Binding, EXPORTED_SKY_ROWS, ExportedLight, GROUP_SIDE};
use crate::gpu::{Bindings, Buffer, Commands, Descriptor, Device, Everything, Kernel, Result};
use crate::render::shading::Surfaces;

pub struct LightExport {
    kernel: Kernel,
    light: Buffer,
    panorama: Buffer,
}

impl LightExport {
    /// The panorama's width and height.
    pub const SIZE: UVec2 = UVec2::new(2 * EXPORTED_SKY_ROWS, EXPORTED_SKY_ROWS);
    const BYTES: usize = (Self::SIZE.x * Self::SIZE.y) as usize * size_of::<Vec4>();

    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            kernel: Kernel::new(&shaders::EXPORT_LIGHT_COMP),
            light: Buffer::mapped(device, "exported light", size_of::<ExportedLight>())?,
            panorama: Buffer::mapped(device, "exported panorama", Self::BYTES)?,
        })
    }

    /// The haze is that along `line_of_sight`.
    pub fn record(
        &self,
        commands: &mut Commands,
        frame: Surfaces,
        line_of_sight: Vec3,
    ) -> Result<()> {
        let pipeline = self.kernel.get(commands, &[])?;
        commands.barrier(&[(&Everything, Anything, ComputeWrite)]);
        commands.bind(&pipeline, &[self, &frame])?;
        commands.push(&pipeline, &line_of_sight);
        commands.dispatch((Self::SIZE / GROUP_SIDE).extend(1).to_array());
        commands.barrier(&[(&Everything, ComputeWrite, HostRead)]);
        Ok(())
    }

    /// The light and the panorama's texels, once the commands have run.
    pub fn read(&self) -> (ExportedLight, Vec<Vec4>) {
        (
            bytemuck::pod_read_unaligned(&self.light.bytes()[..size_of::<ExportedLight>()]),
            bytemuck::pod_collect_to_vec(&self.panorama.bytes()[..Self::BYTES]),
        )
    }
}

impl Bindings for LightExport {
    fn get(&self, binding: Binding) -> Option<Descriptor> {
        match binding {
            Binding::ExportedLight => Some(self.light.descriptor()),
            Binding::ExportedPanorama => Some(self.panorama.descriptor()),
            _ => None,
        }
    }
}
