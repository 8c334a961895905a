//! The atmosphere's tables. Each is made from the one before.

use crate::gpu::{Bindings, Commands, Image, Kernel, Result, shaders};

pub struct Sky {
    transmittance: Kernel,
    multiple_scattering: Kernel,
    view: Kernel,
    light: Kernel,
}

impl Sky {
    pub fn new() -> Self {
        Self {
            transmittance: Kernel::new(&shaders::LIGHT_TRANSMITTANCE_COMP),
            multiple_scattering: Kernel::new(&shaders::LIGHT_MULTIPLE_SCATTERING_COMP),
            view: Kernel::new(&shaders::LIGHT_SKY_VIEW_COMP),
            light: Kernel::new(&shaders::LIGHT_SKY_LIGHT_COMP),
        }
    }

    pub fn record_transmittance(
        &mut self,
        commands: &mut Commands,
        bindings: &dyn Bindings,
        table: &Image,
    ) -> Result<()> {
        commands.pass_over(
            c"sky_transmittance",
            &mut self.transmittance,
            &[],
            bindings,
            table.desc.size,
        )
    }

    pub fn record_multiple_scattering(
        &mut self,
        commands: &mut Commands,
        bindings: &dyn Bindings,
        table: &Image,
    ) -> Result<()> {
        commands.pass_over(
            c"sky_scattering",
            &mut self.multiple_scattering,
            &[],
            bindings,
            table.desc.size,
        )
    }

    pub fn record_view(
        &mut self,
        commands: &mut Commands,
        bindings: &dyn Bindings,
        table: &Image,
    ) -> Result<()> {
        commands.pass_over(c"sky_view", &mut self.view, &[], bindings, table.desc.size)
    }

    pub fn record_light(&mut self, commands: &mut Commands, bindings: &dyn Bindings) -> Result<()> {
        commands.pass_over(
            c"sky_light",
            &mut self.light,
            &[],
            bindings,
            glam::UVec2::ONE,
        )
    }
}
