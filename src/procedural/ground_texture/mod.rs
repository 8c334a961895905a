//! The textures of one layer of a ground material, generated or made from a photograph.

mod canvas;
mod debris;
mod earth;
mod encode;
mod field;
mod recipes;

use glam::Vec3;

/// Pixels along the side of a generated texture, and the fewest that a user's is given.
pub(crate) const TEXTURE_SIDE: usize = 512;

/// One layer's textures.
pub(crate) struct LayerImage {
    /// Colour, and height in alpha with a mean of one half.
    pub albedo: Map,
    /// The unit normal's X (along +u) and Y (along +v, down the image), each as `0.5 + 0.5 * n`;
    /// then occlusion, where 1 is open. Alpha is unused.
    pub normal: Map,
    /// The mean colour, linear.
    pub mean: Vec3,
    /// How far an alpha of 1 stands above the mean, as a share of the side. 0 if the shape is unknown.
    pub relief: f32,
}

/// A square texture with its whole mip chain, the largest level first. Texels are RGBA8 with sRGB's
/// curve, even normals, so that one array and one sampler serve for both kinds of map.
pub(crate) struct Map {
    /// A power of two.
    pub side: usize,
    pub bytes: Vec<u8>,
}

impl LayerImage {
    pub fn maps(&self) -> [&Map; 2] {
        [&self.albedo, &self.normal]
    }
}

/// The size of a [`Map`] with this side.
pub(crate) const fn map_bytes(side: usize) -> usize {
    4 * (4 * side * side / 3)
}
