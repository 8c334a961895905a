//! Generated plants, rocks and textures. Nothing here reads a file or touches Vulkan.

pub(crate) mod card_texture;
pub(crate) mod cloud_field;
pub(crate) mod cloud_texture;
pub(crate) mod ground_texture;
pub(crate) mod mips;
pub(crate) mod models;
pub(crate) mod noise_texture;
pub(crate) mod plants;
