//! Takes the sky out of a still.

use crate::gpu::Access::ComputeWrite;
use crate::gpu::{Commands, Kernel, Result, shaders};
use crate::render::frame::Plan;
use crate::render::options::Matte;
use crate::render::shading::{Shading, Surfaces};

pub struct Matting(Kernel);

impl Matting {
    pub fn new() -> Self {
        Self(Kernel::new(&shaders::EXPORT_MATTE_COMP))
    }

    pub fn record(
        &self,
        commands: &mut Commands,
        plan: &Plan,
        surfaces: Surfaces,
        shading: &Shading,
    ) -> Result<()> {
        let Some(matte) = plan.still.matte else {
            return Ok(());
        };
        shading.barrier(commands, ComputeWrite, ComputeWrite);
        commands.pass_over(
            c"matte",
            &self.0,
            &[(matte == Matte::Alpha).into()],
            &[&surfaces, shading],
            plan.frame.size_px,
        )
    }
}
