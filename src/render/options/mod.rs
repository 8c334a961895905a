//! What the caller chooses about a frame.

mod embedding;
mod input_image;
mod lamp;
mod overlays;
mod quality;
mod shadow;
mod still;
mod view;

pub use embedding::{DepthRange, Embedding, Light, Stage};
pub use input_image::InputImage;
pub use lamp::Lamp;
pub use overlays::{Legend, Overlay, Overlays};
pub use quality::{Preset, preset};
pub use shadow::{ShadowTarget, SunShadow};
pub use still::{Matte, Still, Tile};
pub use view::{Raster, View};
