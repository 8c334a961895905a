//! Pipelines that are made when they are first used, so that a scene never waits for the shaders of
//! features that it lacks.

use std::sync::Arc;

use super::{Device, Pipeline, Result, Shader};

/// The pipelines of one pass, each with the numbers that it was made for.
#[derive(Default)]
pub struct Variants(Vec<(Vec<u32>, Pipeline)>);

impl Variants {
    pub fn get(
        &mut self,
        key: &[u32],
        make: impl FnOnce() -> Result<Pipeline>,
    ) -> Result<&Pipeline> {
        match self.0.iter().position(|(made_for, _)| made_for == key) {
            Some(index) => Ok(&self.0[index].1),
            None => Ok(&self.0.push_mut((key.to_vec(), make()?)).1),
        }
    }
}

/// A compute shader and its pipelines.
pub struct Kernel {
    shader: &'static Shader,
    variants: Variants,
}

impl Kernel {
    pub fn new(shader: &'static Shader) -> Self {
        Self {
            shader,
            variants: Variants::default(),
        }
    }

    /// The pipeline for these values of specialisation constants 0, 1, and so on.
    pub fn get(&mut self, device: &Arc<Device>, constants: &[u32]) -> Result<&Pipeline> {
        self.variants.get(constants, || {
            Pipeline::compute(device, self.shader, constants)
        })
    }
}
