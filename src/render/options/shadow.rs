//! The sun's shadows, from an engine and into it.

use ash::vk;
use glam::{DMat4, UVec2, Vec4};

use super::InputImage;
use crate::gpu::shaders::MAX_ENGINE_CASCADES;

const MOST: usize = MAX_ENGINE_CASCADES as usize;

/// The shadows of the engine's objects, for [`Embedding::sun_shadow`](super::Embedding::sun_shadow).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SunShadow {
    pub(in crate::render) image: InputImage,
    matrices: [DMat4; MOST],
    /// `None` for a mask.
    count: Option<usize>,
}

impl SunShadow {
    /// An image of the picture's size, whose red is the share of the sun that gets to each pixel.
    pub fn mask(image: InputImage) -> Self {
        Self {
            image,
            matrices: [DMat4::IDENTITY; MOST],
            count: None,
        }
    }

    /// A 2D array view with a layer of depth for each of one to four cascades, the finest first. Each
    /// has an orthographic matrix from world metres to Vulkan's clip space, in which row 0 is at Y = -1.
    /// Depth may run either way.
    pub fn cascades(layers: InputImage, clip_from_world: &[DMat4]) -> Self {
        let mut shadow = Self::mask(layers);
        shadow.count = Some(clip_from_world.len());
        (shadow.matrices.iter_mut().zip(clip_from_world)).for_each(|(own, given)| *own = *given);
        shadow
    }

    /// Empty for a mask.
    pub(in crate::render) fn matrices(&self) -> &[DMat4] {
        &self.matrices[..self.count.unwrap_or(0)]
    }

    pub(super) fn is_valid(&self) -> bool {
        self.count.is_none_or(|count| (1..=MOST).contains(&count))
            && self.matrices.iter().all(is_orthographic)
    }
}

/// One of the engine's shadow maps of the sun, for [`Renderer::record_shadow`](crate::render::Renderer::record_shadow).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShadowTarget {
    /// A 2D view of one layer, with `DEPTH_STENCIL_ATTACHMENT` usage and one sample.
    pub view: vk::ImageView,
    /// Its format, which has depth.
    pub format: vk::Format,
    /// The layout that it is in, and is left in. By default `DEPTH_STENCIL_ATTACHMENT_OPTIMAL`.
    pub layout: vk::ImageLayout,
    /// Its size in texels.
    pub size: UVec2,
    /// As for [`SunShadow::cascades`].
    pub clip_from_world: DMat4,
    /// Whether the grass casts too, as a layer that lets through its share of the sun. By default
    /// only trees, rock and meshes do.
    pub canopy: bool,
}

impl ShadowTarget {
    /// A map with the default layout, and no canopy.
    pub fn new(
        view: vk::ImageView,
        format: vk::Format,
        size: UVec2,
        clip_from_world: DMat4,
    ) -> Self {
        Self {
            view,
            format,
            layout: vk::ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
            size,
            clip_from_world,
            canopy: false,
        }
    }

    pub(in crate::render) fn is_valid(&self) -> bool {
        self.view != vk::ImageView::null()
            && (vk::Format::D16_UNORM..=vk::Format::D32_SFLOAT_S8_UINT).contains(&self.format)
            && self.format != vk::Format::S8_UINT
            && self.size.min_element() > 0
            && is_orthographic(&self.clip_from_world)
    }
}

/// A product of floats may leave a little in the last row.
fn is_orthographic(matrix: &DMat4) -> bool {
    matrix.row(3).as_vec4().abs_diff_eq(Vec4::W, 1e-4) && matrix.inverse().is_finite()
}
