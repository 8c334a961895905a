//! The grids of leaf area, and the skylight that gets down through them.

use std::ffi::CStr;
use std::sync::Arc;

use ash::vk::Format;
use glam::UVec2;

use crate::gpu::Access::{ComputeRead, ComputeWrite, TransferWrite};
use crate::gpu::shaders::{self, Binding, GROUP_SIDE, LEAF_GRID_LAYERS, PLANT_CASCADES};
use crate::gpu::{
    Bindings, Buffer, Commands, Descriptor, Device, Image, ImageDesc, Inputs, Kernel, Result,
    Sampling,
};
use crate::render::frame::{Plan, Ring};

const LAYERS: u32 = PLANT_CASCADES * LEAF_GRID_LAYERS;

pub struct LeafGrid {
    /// In cells, or 0 where there are no grids.
    side: u32,
    /// Only the compute queue touches them.
    areas: Buffer,
    skylight: Ring<Image>,
    kernel: Kernel,
}

fn skylight_image(device: &Arc<Device>, side: u32) -> Result<Image> {
    let desc = ImageDesc::storage(Format::R8G8_UNORM, UVec2::splat(side.max(1)))
        .array(LAYERS)
        .sampled(Sampling::Clamped)
        .on_both_queues();
    Image::new(device, "ring slot: plants' skylight", desc)
}

impl LeafGrid {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            side: 0,
            areas: Buffer::new(device, "leaf areas", 0)?,
            skylight: Ring::new(|_| skylight_image(device, 0))?,
            kernel: Kernel::new(&shaders::PLANTS_SKYLIGHT_COMP),
        })
    }

    /// Gives the grids their side, and empties them with a `TransferWrite`.
    pub fn open(&mut self, commands: &mut Commands, plan: &Plan, side: u32) -> Result<()> {
        self.side = side;
        self.skylight.turn_to(plan);
        if self.skylight.size().x != side.max(1) {
            let image = skylight_image(commands.device(), side)?;
            commands.retired().replace(&mut *self.skylight, image);
        }
        commands.initialize(&self.skylight);
        let cells = (LAYERS * side * side) as usize;
        commands.fit(&mut self.areas, cells * size_of::<u32>())?;
        if side > 0 {
            commands.barrier(&[(&self.areas, ComputeRead, TransferWrite)]);
            commands.zero(&self.areas);
        }
        Ok(())
    }

    /// Finds the skylight, once every organ has been added.
    pub fn light(
        &self,
        commands: &mut Commands,
        name: &'static CStr,
        inputs: Inputs,
    ) -> Result<()> {
        if self.side == 0 {
            return Ok(());
        }
        commands.barrier(&[(&self.areas, ComputeWrite, ComputeRead)]);
        commands.pass(name, |commands| {
            let groups = self.side.div_ceil(GROUP_SIDE);
            commands.bind_kernel(&self.kernel, &[], inputs)?;
            commands.dispatch([groups, groups, PLANT_CASCADES]);
            Ok(())
        })
    }
}

impl Bindings for LeafGrid {
    fn get(&self, binding: Binding) -> Option<Descriptor> {
        match binding {
            Binding::LeafAreas => Some(self.areas.descriptor()),
            Binding::PlantSkylight => Some(self.skylight.descriptor()),
            _ => None,
        }
    }
}
