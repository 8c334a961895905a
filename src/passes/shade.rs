//! From visibility to radiance, once for each pixel.

use crate::gpu::shaders::{self, Frame};
use crate::gpu::{Bindings, Commands, Kernel, Result};

pub struct Shade {
    resolve: Kernel,
    shade: Kernel,
}

impl Shade {
    pub fn new() -> Self {
        Self {
            resolve: Kernel::new(&shaders::LIGHT_RESOLVE_COMP),
            shade: Kernel::new(&shaders::LIGHT_SHADE_COMP),
        }
    }

    pub fn record_resolve(
        &mut self,
        commands: &mut Commands,
        bindings: &dyn Bindings,
        frame: &Frame,
    ) -> Result<()> {
        commands.pass_over(c"resolve", &mut self.resolve, &[], bindings, frame.size_px)
    }

    pub fn record(
        &mut self,
        commands: &mut Commands,
        bindings: &dyn Bindings,
        frame: &Frame,
        has_meshes: bool,
    ) -> Result<()> {
        commands.pass_over(
            c"shade",
            &mut self.shade,
            &[has_meshes.into()],
            bindings,
            frame.size_px,
        )
    }
}
