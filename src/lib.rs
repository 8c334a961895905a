//! Sward grows millions of wind-blown grass blades on the GPU, over procedural, imported or
//! streamed terrain. It is built on Vulkan 1.3 through [`ash`], and can record into another
//! engine's command buffers.
//!
//! # A picture, with no engine
//!
//! ```no_run
//! use sward::{glam::UVec2, host::render_still, scene::Scene, world::World};
//!
//! let mut scene = Scene::open("meadow")?; // a built-in name, a scene file or a height file
//! scene.wind.speed = 8.0;
//! let world = World::open(scene)?;
//! render_still(&world, world.start_camera()?, UVec2::new(1280, 720), 16)?.save("meadow.png")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Grass in your engine
//!
//! 1. [`render::Requirements`] says what to enable on your device.
//! 2. [`world::World::with_heights`] grows a scene on your ground.
//! 3. [`render::Renderer::new`] takes the device and the world.
//! 4. Each frame, [`render::Renderer::record`] takes a [`render::View`] (camera, time, sun and
//!    movers) and a [`render::Embedding`] (your depth, jitter and light, and what to leave out). It
//!    returns [`render::Outputs`]: colour or a G-buffer, with depth and motion.
//!
//! `examples/embed.rs` does that in about fifty lines, and `docs/embedding.md` is the checklist.
//!
//! # Modules
//!
//! Each uses only those above it.
//!
//! | Module | Job | GPU |
//! |---|---|---|
//! | [`scene`] | All that an artist can set, and its TOML file | no |
//! | `model` (private) | Triangle models with levels of detail, as plain data | no |
//! | `import` (private) | Reads height files, images and glTF; its public types are in [`world`] | no |
//! | `procedural` (private) | Generates plants, rocks and textures, and builds mip chains | no |
//! | [`world`] | A scene joined to its ground; queries of height, cover and wind | no |
//! | [`stream`] | Bakes a world, and reads one from a folder or a URL | no |
//! | [`export`] | Writes the ground as images for other tools | no |
//! | [`render`] | Records frames; never submits or waits for the GPU | yours |
//! | [`host`] | Opens a device, submits, reads back and presents | its own |
//!
//! Lengths are metres. X is east, Y is up and Z is south. Bearings are degrees clockwise from north.
//!
//! # Features
//!
//! With `default-features = false` there is no window, UI, command-line or HTTP dependency.
//!
//! | Feature | Adds |
//! |---|---|
//! | `cli` (default) | The `sward` binary, with `window` and `http` |
//! | `window` | Presenting to a window, in [`host`] |
//! | `http` | Worlds from a URL, in [`stream`] |
//! | `shader-source` | The GLSL inside the SPIR-V, for a shader debugger |
//! | `shader-reload` | Links shaderc, so that [`render::Shaders`] needs no `glslc` program |

pub mod export;
pub mod file;
mod gpu;
pub mod host;
mod import;
mod math;
mod model;
mod procedural;
pub mod render;
pub mod scene;
#[cfg(test)]
mod shader_agreement;
pub mod stream;
pub mod world;

pub use math::camera::Camera;
pub use {ash, glam, gpu_allocator};
