//! Water, laid over the shaded picture. It needs no geometry: a ray meets the plane of the sea, or that of
//! the lake or river over the point where it ends.

use std::sync::Arc;

use super::frame::{Plan, Uniform};
use super::post::Post;
use super::shading::{Shading, Surfaces};
use crate::gpu::Access::ComputeWrite;
use crate::gpu::shaders::{self, Binding, WaterFrame};
use crate::gpu::{Commands, Device, Inputs, Kernel, Result};
use crate::scene::Scene;

pub struct Water {
    uniform: Uniform<WaterFrame>,
    shade: Kernel,
}

impl Water {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            uniform: Uniform::new(device, "water frame")?,
            shade: Kernel::new(&shaders::WATER_SHADE_COMP),
        })
    }

    /// Returns whether the water differs from the last frame's.
    pub fn plan(&mut self, scene: &Scene, time_s: f64) -> bool {
        // With no river the clock stands still, which lets frames be seen to be alike.
        let flows = !scene.water.rivers.is_empty() || scene.water.drainage.is_some();
        let cycle = (time_s / f64::from(shaders::CURRENT_CYCLE_S)).rem_euclid(1.0);
        self.uniform.set(WaterFrame {
            color: scene.water.color.linear(),
            clarity_m: scene.water.clarity,
            cycle: if flows { cycle as f32 } else { 0.0 },
            ..bytemuck::Zeroable::zeroed()
        })
    }

    pub fn upload(&mut self, commands: &mut Commands, plan: &Plan) -> Result<()> {
        self.uniform.upload(commands, plan)
    }

    pub fn prepare(&self, commands: &mut Commands) -> Result<()> {
        commands.prepare(&self.shade, &[])
    }

    /// The land that it mirrors is taken from the history of `post`.
    pub fn record(
        &self,
        commands: &mut Commands,
        surfaces: Surfaces,
        shading: &Shading,
        post: &Post,
    ) -> Result<()> {
        if !surfaces.ground.terrain.draws_water() {
            return Ok(());
        }
        let own = (Binding::WaterFrame, self.uniform.descriptor());
        let inputs: Inputs = &[&own, &surfaces, shading, post];
        shading.barrier(commands, ComputeWrite, ComputeWrite);
        commands.pass_over(
            c"water",
            &self.shade,
            &[],
            inputs,
            shading.radiance().size(),
        )
    }
}
