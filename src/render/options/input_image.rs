//! An image that an engine lends.

use ash::vk;

/// One of the engine's images: two-dimensional, single-sampled, with `SAMPLED` usage, and at least
/// as large as the picture, which is read from its top left corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InputImage {
    /// A view of it that reads as floats. Of a depth-stencil image, the depth aspect alone.
    pub view: vk::ImageView,
    /// The layout that it is in, which must allow sampling. It is left in that layout.
    pub layout: vk::ImageLayout,
}

impl InputImage {
    /// An image that will be in `layout` when the graphics commands run.
    pub fn new(view: vk::ImageView, layout: vk::ImageLayout) -> Self {
        Self { view, layout }
    }
}
