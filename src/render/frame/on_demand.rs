//! Targets that exist only while their feature is on.

use std::sync::Arc;

use glam::UVec2;

use crate::gpu::{Commands, Device, Result};

pub struct OnDemand<T>(Option<(UVec2, T)>);

impl<T: Send + 'static> OnDemand<T> {
    pub fn none() -> Self {
        Self(None)
    }

    /// Makes the targets for a picture of `size`, unless they are made. `None` frees them.
    pub fn fit(
        &mut self,
        commands: &mut Commands,
        size: Option<UVec2>,
        make: impl FnOnce(&Arc<Device>, UVec2) -> Result<T>,
    ) -> Result<()> {
        if size != self.0.as_ref().map(|(size, _)| *size) {
            let made = size.map(|size| make(commands.device(), size)).transpose()?;
            commands.retired().replace(&mut self.0, size.zip(made));
        }
        Ok(())
    }

    pub fn get(&self) -> Option<&T> {
        self.0.as_ref().map(|(_, targets)| targets)
    }
}
