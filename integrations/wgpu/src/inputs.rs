//! The host's textures, checked and turned into Vulkan's views.

use sward::ash::vk;
use sward::glam::{DMat4, DVec3, UVec2};
use sward::render::{Embedding, InputImage, ShadowTarget, SunShadow};

use crate::Error;
use crate::version::DEPTH_ATTACHMENT;
use crate::wgpu::hal::api::Vulkan;
use crate::wgpu::{
    Texture, TextureAspect, TextureDimension, TextureFormat, TextureSampleType, TextureUsages,
    TextureUses, TextureView, TextureViewDescriptor, TextureViewDimension,
};

/// What the host has drawn. Each texture has one sample and `TEXTURE_BINDING` usage.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Inputs<'a> {
    /// For [`Embedding::depth`].
    pub depth: Option<&'a Texture>,
    /// For [`Embedding::color`].
    pub color: Option<&'a Texture>,
    /// For [`Embedding::sun_shadow`].
    pub shadow: Option<Shadow<'a>>,
}

/// The shadows that the host's objects cast from the sun.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Shadow<'a> {
    /// A texture of the picture's size, whose red is the share of the sun that gets to each pixel.
    Mask(&'a Texture),
    /// One to four layers of a shadow map.
    Cascades(ShadowMap<'a>),
}

/// Neighbouring layers of a depth texture.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ShadowMap<'a> {
    /// The texture.
    pub texture: &'a Texture,
    /// The layer of the finest cascade.
    pub first_layer: u32,
    /// For each cascade, the orthographic matrix that it is drawn with: from world metres to wgpu's clip space.
    pub clip_from_world: &'a [DMat4],
}

/// A view that Sward's commands use, and the state that its texture must be in by then.
pub struct Used {
    pub texture: Texture,
    pub state: TextureUses,
    /// wgpu destroys it when this is dropped.
    _view: TextureView,
    raw: vk::ImageView,
}

fn refuse<T>(name: &'static str, remedy: &'static str) -> Result<T, Error> {
    Err(Error::Texture { name, remedy })
}

impl Used {
    fn new(
        name: &'static str,
        texture: &Texture,
        state: TextureUses,
        view: &TextureViewDescriptor,
    ) -> Result<Self, Error> {
        let usage = match state {
            TextureUses::RESOURCE => TextureUsages::TEXTURE_BINDING,
            _ => TextureUsages::RENDER_ATTACHMENT,
        };
        let last_layer = view
            .base_array_layer
            .saturating_add(view.array_layer_count.unwrap_or(1));
        let kind = texture.format().sample_type(Some(view.aspect), None);
        if texture.sample_count() != 1 || texture.dimension() != TextureDimension::D2 {
            return refuse(
                name,
                "give a 2D texture with one sample, and turn multisampling off",
            );
        } else if !texture.usage().contains(usage) {
            return refuse(
                name,
                "give it `TEXTURE_BINDING` usage, or `RENDER_ATTACHMENT` if Sward draws into it",
            );
        } else if !matches!(
            kind,
            Some(TextureSampleType::Depth | TextureSampleType::Float { .. })
        ) {
            return refuse(name, "give it a format that reads as floats");
        } else if last_layer > texture.depth_or_array_layers() || view.array_layer_count == Some(0)
        {
            return refuse(
                name,
                "give a matrix for each cascade, and no more than it has layers",
            );
        }
        let view = texture.create_view(&TextureViewDescriptor {
            mip_level_count: Some(1),
            usage: Some(usage),
            ..view.clone()
        });
        // SAFETY: the handle is not destroyed, and is used only while `view` lives.
        match unsafe { view.as_hal::<Vulkan>().map(|it| it.raw_handle()) } {
            Some(raw) => Ok(Self {
                texture: texture.clone(),
                state,
                _view: view,
                raw,
            }),
            None => refuse(
                name,
                "give one of the same device, that has not been destroyed",
            ),
        }
    }

    fn sampled(
        name: &'static str,
        texture: &Texture,
        layers: Option<(u32, u32)>,
    ) -> Result<(Self, InputImage), Error> {
        let is_depth = texture.format().has_depth_aspect();
        let view = TextureViewDescriptor {
            dimension: Some(
                layers.map_or(TextureViewDimension::D2, |_| TextureViewDimension::D2Array),
            ),
            aspect: if is_depth {
                TextureAspect::DepthOnly
            } else {
                TextureAspect::All
            },
            base_array_layer: layers.map_or(0, |it| it.0),
            array_layer_count: Some(layers.map_or(1, |it| it.1)),
            ..TextureViewDescriptor::default()
        };
        let used = Self::new(name, texture, TextureUses::RESOURCE, &view)?;
        let layout = match is_depth {
            true => vk::ImageLayout::DEPTH_STENCIL_READ_ONLY_OPTIMAL,
            false => vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL,
        };
        let image = InputImage::new(used.raw, layout);
        Ok((used, image))
    }
}

impl<'a> Inputs<'a> {
    /// Any may be left out.
    pub fn new(
        depth: Option<&'a Texture>,
        color: Option<&'a Texture>,
        shadow: Option<Shadow<'a>>,
    ) -> Self {
        Self {
            depth,
            color,
            shadow,
        }
    }

    /// Puts them into `embedding`, in place of any images that it has.
    pub(crate) fn enter(self, embedding: &mut Embedding, size: UVec2) -> Result<Vec<Used>, Error> {
        let mut all = Vec::new();
        let mut enter = |name, texture: &Texture, layers: Option<_>| {
            if layers.is_none() && (texture.width() < size.x || texture.height() < size.y) {
                return refuse(
                    name,
                    "make it at least as large as the picture, or resize the grass",
                );
            }
            let (used, image) = Used::sampled(name, texture, layers)?;
            all.push(used);
            Ok(image)
        };
        embedding.depth = self.depth.map(|it| enter("depth", it, None)).transpose()?;
        embedding.color = self.color.map(|it| enter("colour", it, None)).transpose()?;
        embedding.sun_shadow = match self.shadow {
            Some(Shadow::Mask(mask)) => Some(SunShadow::mask(enter("shadow", mask, None)?)),
            Some(Shadow::Cascades(map)) => {
                let layers = enter(
                    "shadow",
                    map.texture,
                    Some((map.first_layer, map.clip_from_world.len() as u32)),
                )?;
                Some(SunShadow::cascades(layers, &Vec::from_iter(map.flipped())))
            }
            None => None,
        };
        Ok(all)
    }
}

impl<'a> ShadowMap<'a> {
    /// As many layers as there are matrices.
    pub fn new(texture: &'a Texture, first_layer: u32, clip_from_world: &'a [DMat4]) -> Self {
        Self {
            texture,
            first_layer,
            clip_from_world,
        }
    }

    /// Row 0 is at Y = 1 in wgpu's clip space, and at -1 in Vulkan's.
    fn flipped(&self) -> impl Iterator<Item = DMat4> {
        let flip = DMat4::from_scale(DVec3::new(1.0, -1.0, 1.0));
        self.clip_from_world.iter().map(move |it| flip * *it)
    }

    pub(crate) fn targets(&self) -> Result<(Vec<Used>, Vec<ShadowTarget>), Error> {
        let format = match self.texture.format() {
            TextureFormat::Depth16Unorm => vk::Format::D16_UNORM,
            TextureFormat::Depth32Float => vk::Format::D32_SFLOAT,
            _ => return refuse("shadow", "make it `Depth16Unorm` or `Depth32Float`"),
        };
        let size = UVec2::new(self.texture.width(), self.texture.height());
        let target = |(layer, clip_from_world): (u32, _)| {
            let view = TextureViewDescriptor {
                dimension: Some(TextureViewDimension::D2),
                base_array_layer: self.first_layer.saturating_add(layer),
                array_layer_count: Some(1),
                ..TextureViewDescriptor::default()
            };
            let used = Used::new("shadow", self.texture, DEPTH_ATTACHMENT, &view)?;
            let target = ShadowTarget::new(used.raw, format, size, clip_from_world);
            Ok((used, target))
        };
        (0..).zip(self.flipped()).map(target).collect()
    }
}
