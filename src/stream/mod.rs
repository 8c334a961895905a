//! Baked worlds: writing them, and reading them from a folder or over HTTP. Nothing here touches
//! Vulkan.
//!
//! ```no_run
//! use sward::scene::Scene;
//! use sward::stream::{Bake, Baked, StreamOptions};
//! use sward::world::World;
//!
//! let world = World::open(Scene::open("meadow")?)?;
//! Bake::default().write(&world, "site/meadow", &|_| ())?;
//!
//! let baked = Baked::open("https://example.com/meadow", &StreamOptions::default())?;
//! let streamed = World::with_source(baked.scene, baked.source)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod area;
mod assets;
mod bake;
mod baked;
#[cfg(feature = "http")]
mod cache;
mod chunk_file;
mod counters;
mod entropy;
mod error;
mod first_version;
mod folder;
mod format;
#[cfg(feature = "http")]
mod http;
mod manifest;
mod mesh;
mod open;
mod packed_scene;
mod plane;
mod read;
#[cfg(feature = "http")]
mod remote;
mod secrets;
#[cfg(test)]
mod tests;
#[cfg(feature = "http")]
mod turns;

pub use bake::{Bake, BakeReport};
pub use baked::{Baked, StreamOptions};
pub use error::Error;
pub use manifest::MANIFEST;
pub use secrets::without_secrets;
