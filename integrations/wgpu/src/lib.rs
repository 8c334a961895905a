//! Sward's grass on a wgpu device, with no `unsafe` for you to write.
//!
//! 1. [`request_device`] opens a device that has what Sward needs.
//! 2. [`Grass::new`] takes it, and a [`World`](sward::world::World).
//! 3. Each frame, submit your opaque surfaces, and give their textures to [`Grass::draw`].
//!
//! `examples/crate/grass.rs` is all of that, and `docs/engines.md` is the guide.

mod device;
mod grass;
mod inputs;
mod outputs;
mod version;

pub use device::{add_requirements, request_device};
pub use grass::Grass;
pub use inputs::{Inputs, Shadow, ShadowMap};
pub use outputs::{GBuffer, Outputs};
pub use sward;
#[cfg(all(feature = "wgpu-31", not(feature = "wgpu-29")))]
pub use wgpu;
#[cfg(feature = "wgpu-29")]
pub use wgpu_29 as wgpu;

/// Why a device could not be opened, or a frame drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The adapter or the device is of another backend.
    #[error(
        "Sward draws with Vulkan, and this is wgpu's {0} backend; make the instance with `Backends::VULKAN`"
    )]
    NotVulkan(wgpu::Backend),
    /// The GPU cannot run Sward, or the device that was asked for.
    #[error("the GPU lacks {0}; update its driver, or choose another")]
    Unsuitable(String),
    /// The device was opened without Sward's features.
    #[error("the device was not opened for Sward; open it with `sward_wgpu::request_device`")]
    OtherDevice,
    /// A texture cannot be used as it was given.
    #[error("the {name} texture cannot be used; {remedy}")]
    #[non_exhaustive]
    Texture {
        /// What it was given as.
        name: &'static str,
        /// What it must be.
        remedy: &'static str,
    },
    /// The device failed, in this call or an earlier one.
    #[error("the device failed ({0}); open it again")]
    Device(String),
    /// Sward's own error.
    #[error(transparent)]
    Render(#[from] sward::render::Error),
}

impl Error {
    fn device(cause: impl ToString) -> Self {
        Self::Device(cause.to_string())
    }
}
