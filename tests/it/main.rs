//! Integration tests. They are modules of one binary, because linking is slow.

mod common;
mod display;
mod drawing;
mod embedding;
mod engine_docs;
mod goldens;
mod height_files;
mod model_files;
#[cfg(target_os = "linux")]
mod modest_driver;
mod network;
mod overlays;
#[cfg(target_os = "linux")]
mod presenting;
mod query;
mod renderdoc;
mod scene;
mod scene_docs;
mod scene_versions;
mod shots;
mod streaming;
mod tutorial;
mod users_files;
mod viewer;
