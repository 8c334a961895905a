//! Pipelines that are made when they are first used, so that a scene never waits for the shaders of
//! features that it lacks.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use super::Commands;
use crate::gpu::{Device, Pipeline, Pool, Result, Shader};

/// The pipelines of one pass, each with the numbers that it was made for.
#[derive(Default)]
pub struct Variants {
    made: RefCell<Vec<(Vec<u32>, Arc<Pipeline>)>>,
    /// The [`Device::shader_revision`] that they were made at.
    revision: Cell<u64>,
}

impl Variants {
    pub fn get(
        &self,
        commands: &mut Commands,
        key: &[u32],
        make: impl FnOnce(&Arc<Device>) -> Result<Pipeline>,
    ) -> Result<Arc<Pipeline>> {
        self.get_shared(commands, key, |device| make(device).map(Arc::new))
    }

    fn get_shared(
        &self,
        commands: &mut Commands,
        key: &[u32],
        make: impl FnOnce(&Arc<Device>) -> Result<Arc<Pipeline>>,
    ) -> Result<Arc<Pipeline>> {
        let made = &mut *self.made.borrow_mut();
        let revision = commands.device().shader_revision();
        if self.revision.replace(revision) != revision {
            commands.retired().replace(made, Vec::new());
        }
        if let Some((_, pipeline)) = made.iter().find(|(made_for, _)| made_for == key) {
            return Ok(pipeline.clone());
        }
        let pipeline = make(commands.device())?;
        made.push((key.to_vec(), pipeline.clone()));
        Ok(pipeline)
    }
}

/// A shader's name, its constants, and the revision of the device's shaders.
type KernelKey = (&'static str, Vec<u32>, u64);

/// The compute pipelines that are in use on a device, so that its renderers share them.
#[derive(Default)]
pub struct Kernels {
    in_use: Pool<KernelKey, Pipeline>,
    /// With this, each is also kept here, and outlives its renderers.
    #[cfg(test)]
    pub kept: std::sync::Mutex<Option<Vec<Arc<Pipeline>>>>,
}

impl Kernels {
    fn get(
        &self,
        key: KernelKey,
        make: impl FnOnce() -> Result<Pipeline>,
    ) -> Result<Arc<Pipeline>> {
        self.in_use.get(key, || {
            let pipeline = Arc::new(make()?);
            #[cfg(test)]
            self.kept
                .lock()
                .unwrap()
                .iter_mut()
                .for_each(|it| it.push(pipeline.clone()));
            Ok(pipeline)
        })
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
    pub fn get(&self, commands: &mut Commands, constants: &[u32]) -> Result<Arc<Pipeline>> {
        self.variants.get_shared(commands, constants, |device| {
            let key = (
                self.shader.name,
                constants.to_vec(),
                device.shader_revision(),
            );
            device
                .kernels
                .get(key, || Pipeline::compute(device, self.shader, constants))
        })
    }
}
