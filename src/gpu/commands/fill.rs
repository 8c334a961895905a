//! Dispatches that write whole images, with the barriers round them.

use super::{Commands, Kernel};
use crate::gpu::Access::{ComputeRead, ComputeWrite};
use crate::gpu::{Image, Inputs, Result};

impl Commands<'_> {
    /// Records `body`, whose shaders write `targets`. Before and after, those rest as a `ComputeRead`.
    pub fn writing(
        &mut self,
        targets: &[&Image],
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        for &target in targets {
            self.initialize(target);
            self.barrier(&[(target, ComputeRead, ComputeWrite)]);
        }
        body(self)?;
        for &target in targets {
            self.barrier(&[(target, ComputeWrite, ComputeRead)]);
        }
        Ok(())
    }

    /// Runs a shader that is [`writing`](Self::writing) `targets`, with a lane for each texel of the first.
    pub fn fill(
        &mut self,
        kernel: &Kernel,
        constants: &[u32],
        inputs: Inputs,
        targets: &[&Image],
    ) -> Result<()> {
        self.writing(targets, |commands| {
            commands.dispatch_over(kernel, constants, inputs, targets[0].size())
        })
    }
}
