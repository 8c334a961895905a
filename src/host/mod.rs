//! A Vulkan device of Sward's own, for programs that have none: it submits what `render` records.
#![allow(unsafe_code)]

mod adapter;
mod export;
mod frames;
mod gpu;
mod guard;
mod instance;
mod loader;
mod offscreen;
#[cfg(feature = "window")]
mod onscreen;
mod paint;
mod picture;
mod pipeline_cache;
#[cfg(feature = "window")]
mod pre_rotation;
mod preload;
mod promoted;
mod still;
#[cfg(feature = "window")]
mod surface;
#[cfg(feature = "window")]
mod swapchain;
#[cfg(test)]
mod tests;
mod tune;

pub use adapter::{Adapter, adapters};
pub use export::{Export, ExportError};
pub use gpu::{Gpu, GpuOptions};
pub use offscreen::{Offscreen, render_still};
#[cfg(feature = "window")]
pub use onscreen::Onscreen;
pub use paint::{Atlas, Corner, Painting};
pub use picture::{Picture, Radiance};
pub use preload::Preload;
pub use still::{Film, Pass, Still};
#[cfg(feature = "window")]
pub use surface::Surface;
