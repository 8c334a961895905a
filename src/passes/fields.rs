//! The two maps of the grass near the eye: how it is trampled, and how high its canopy stands.

use glam::UVec2;

use crate::gpu::{Bindings, Commands, Kernel, Result, shaders};

const SIZE: UVec2 = UVec2::splat(shaders::FIELD_SIDE as u32);

pub struct Fields {
    trample: Kernel,
    canopy: Kernel,
}

impl Fields {
    pub fn new() -> Self {
        Self {
            trample: Kernel::new(&shaders::GRASS_TRAMPLE_COMP),
            canopy: Kernel::new(&shaders::GRASS_CANOPY_COMP),
        }
    }

    pub fn record_trample(
        &mut self,
        commands: &mut Commands,
        bindings: &dyn Bindings,
    ) -> Result<()> {
        commands.pass_over(c"grass_trample", &mut self.trample, &[], bindings, SIZE)
    }

    pub fn record_canopy(
        &mut self,
        commands: &mut Commands,
        bindings: &dyn Bindings,
    ) -> Result<()> {
        commands.pass_over(c"grass_canopy", &mut self.canopy, &[], bindings, SIZE)
    }
}
