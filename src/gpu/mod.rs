//! Thin, self-freeing wrappers over Vulkan.
//!
//! Their methods are safe to call under one rule, which `render` and `host` keep: an object is
//! dropped or rewritten only after every frame that used it has finished on the GPU.
#![allow(unsafe_code)]

mod access;
mod additions;
mod blend;
mod buffer;
mod clock;
mod commands;
mod descriptor;
mod device;
mod error;
mod image;
mod limits;
mod old_lavapipe;
mod owned;
mod pipeline;
mod pool;
mod profiler;
mod reload;
mod requirements;
mod retired;
pub mod shaders;
mod tuning;
mod upload;

pub use access::{Access, Everything, Resource};
pub use additions::Additions;
pub use buffer::Buffer;
pub use commands::{Commands, Kernel, Recorder, Shared, Variants};
pub use descriptor::{Bindings, Descriptor, Inputs};
pub use device::{Device, DeviceHandles};
pub use error::Error;
pub use image::{Image, ImageDesc, Sampler, Sampling};
pub use owned::Owned;
pub use pipeline::{DrawDesc, Pipeline};
pub use pool::Pool;
pub use profiler::PassTime;
#[cfg(test)]
pub use reload::tests::Folder as ShaderFolder;
pub use reload::{ShaderError, Shaders};
pub use requirements::Requirements;
pub use retired::Retired;
pub use shaders::Shader;

pub type Result<T> = std::result::Result<T, Error>;
