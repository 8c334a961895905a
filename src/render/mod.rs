//! Records frames into command buffers. It never submits or waits for the GPU.

mod embed;
mod error;
mod export;
mod frame;
mod grass;
mod interaction;
mod lamps;
mod meshes;
mod mist;
mod options;
mod overlay;
mod particles;
mod plants;
mod post;
mod renderer;
mod schedule;
mod shading;
mod sky;
mod terrain;
mod visibility;
mod water;

pub use embed::{GBuffer, OutputImage, Outputs};
pub use error::Error;
pub(crate) use export::{LightExport, PixelExport};
pub use frame::{BladeCounts, InstanceCounts, Stats, halton_jitter_px};
pub(crate) use meshes::{CopyExport, Library, Standing};
pub use options::{
    DepthRange, Embedding, InputImage, Lamp, Legend, Light, Overlay, Overlays, Raster,
    ShadowTarget, Stage, SunShadow, View,
};
pub(crate) use options::{Matte, Tile};
pub(crate) use plants::PlantExport;
pub use renderer::Renderer;

pub use crate::gpu::{Additions, DeviceHandles, Error as GpuError, PassTime, Requirements};
pub use crate::gpu::{ShaderError, Shaders};
