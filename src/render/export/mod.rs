//! Passes that only files for other tools need. Plants and meshes have their own beside them.

mod light;
mod matte;
mod pixels;

pub use light::LightExport;
pub use matte::Matting;
pub use pixels::PixelExport;
