//! The land as the CPU knows it. Nothing here touches Vulkan.

pub(crate) mod chunk;
pub(crate) mod community;
pub(crate) mod emitters;
mod error;
pub(crate) mod features;
pub(crate) mod fine;
mod generate;
mod handle;
pub(crate) mod lines;
mod map_pixels;
pub(crate) mod paging;
mod polyline;
mod portrait;
pub(crate) mod quadtree;
pub(crate) mod query;
pub(crate) mod retry;
pub(crate) mod shape;
mod shot;
pub(crate) mod simulation;
mod source;
#[cfg(test)]
mod tests;
pub(crate) mod textures;
pub(crate) mod water;

pub use chunk::{Chunk, GroundSample, HEIGHTS_SIDE, SAMPLES_SIDE};
pub use error::Error;
pub(crate) use features::Features;
pub use handle::World;
pub use map_pixels::MapPixels;
pub use portrait::{Stroke, portrait};
pub use quadtree::{CHUNK_CELLS, ChunkKey, LEVELS};
pub use query::Point;
pub(crate) use shot::Air;
pub use shot::{Moment, Shot};
pub use simulation::body::Body;
pub use simulation::gust::WindSource;
pub use source::{ChunkSource, HeightSource, Traffic};

pub use crate::import::gltf::ModelError;
pub use crate::import::height::{HeightFile, HeightFileError, HeightFileProblem, Inspection};
