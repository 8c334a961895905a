//! The textures of one layer of a ground material, generated or made from a photograph.

mod canvas;
mod debris;
mod encode;
mod field;
mod recipes;

use glam::Vec3;

pub(crate) use self::encode::Texels;

/// Pixels along the side of every texture.
pub(crate) const TEXTURE_SIDE: usize = 512;

/// One layer's textures. Each holds its whole mip chain as RGBA8, the largest level first.
pub(crate) struct LayerImage {
    /// sRGB colour, and height in alpha with a mean of one half.
    pub albedo: Vec<u8>,
    /// The unit normal's X (along +u) and Y (along +v, down the image), each as `0.5 + 0.5 * n`;
    /// then occlusion, where 1 is open. Alpha is unused.
    pub normal: Vec<u8>,
    /// The mean colour, linear.
    pub mean: Vec3,
}
