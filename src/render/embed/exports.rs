//! The images that pass between an engine and the renderer.

use std::sync::OnceLock;

use ash::vk::{self, Format};
use glam::UVec2;

use super::{Embedding, GBuffer, InputImage, OutputImage, Outputs, Stage};
use crate::gpu::shaders::Binding;
use crate::gpu::{Commands, Descriptor, Image, ImageDesc, Result};
use crate::render::bindings::Resources;

/// The images that only an engine needs, each made when it is first asked for.
#[derive(Default)]
pub struct Exports {
    depth: OnceLock<Image>,
    gbuffer: OnceLock<[Image; 4]>,
}

impl Exports {
    /// Makes what this frame lacks, on the graphics queue.
    pub fn prepare(
        &self,
        commands: &mut Commands,
        embedding: &Embedding,
        size: UVec2,
    ) -> Result<()> {
        let mut image = |name: &str, format: Format| {
            Image::new(commands.device(), name, ImageDesc::storage(format, size))
                .inspect(|image| commands.initialize(image))
        };
        if self.depth.get().is_none() {
            let depth = image("exported depth", Format::R32_SFLOAT)?;
            self.depth.get_or_init(|| depth);
        }
        if self.gbuffer.get().is_none() && embedding.stage == Stage::GBuffer {
            let gbuffer = [
                image("G-buffer albedo", Format::R16G16B16A16_SFLOAT)?,
                image("G-buffer normal", Format::R16G16B16A16_SFLOAT)?,
                image("G-buffer translucency", Format::R16G16B16A16_SFLOAT)?,
                image("G-buffer occlusion", Format::R16G16_SFLOAT)?,
            ];
            self.gbuffer.get_or_init(|| gbuffer);
        }
        Ok(())
    }
}

/// The engine's images and ours, for one frame.
pub struct Exchange<'a> {
    pub embedding: &'a Embedding,
    /// Its exports have been prepared for `embedding`.
    pub all: &'a Resources<'a>,
}

impl Exchange<'_> {
    fn depth(&self) -> &Image {
        self.all
            .targets
            .exports
            .depth
            .get()
            .expect("it was prepared")
    }

    pub fn outputs(&self) -> Outputs {
        let (stage, targets) = (self.embedding.stage, self.all.targets);
        let gbuffer = self
            .all
            .targets
            .exports
            .gbuffer
            .get()
            .filter(|_| stage == Stage::GBuffer);
        Outputs {
            depth: OutputImage::of(self.depth()),
            motion: OutputImage::of(&targets.motion),
            gbuffer: gbuffer.map(|images| {
                let [albedo, normal, translucency, occlusion] =
                    images.each_ref().map(OutputImage::of);
                GBuffer {
                    albedo,
                    normal,
                    translucency,
                    occlusion,
                }
            }),
            color: match stage {
                Stage::GBuffer => None,
                Stage::Lit => Some(OutputImage::of(&targets.radiance)),
                Stage::Antialiased | Stage::Picture => Some(OutputImage::of(self.all.resolved())),
            },
            picture: (stage == Stage::Picture).then(|| OutputImage::of(&targets.picture)),
        }
    }
}

impl crate::gpu::Bindings for Exchange<'_> {
    fn get(&self, binding: Binding) -> Descriptor {
        let sampler = &self.all.kept.nearest;
        let input = |image: Option<InputImage>| match image {
            Some(image) => Descriptor::Borrowed(vk::DescriptorImageInfo {
                sampler: sampler.raw(),
                image_view: image.view,
                image_layout: image.layout,
            }),
            // The shader does not read it then, but something must be bound.
            None => self.all.textures.noise.descriptor(sampler),
        };
        let gbuffer = |index: usize| {
            self.all
                .targets
                .exports
                .gbuffer
                .get()
                .expect("it was prepared")[index]
                .descriptor(sampler)
        };
        match binding {
            Binding::EngineDepth => input(self.embedding.depth),
            Binding::EngineColor => input(self.embedding.color),
            Binding::ExportedDepth => self.depth().descriptor(sampler),
            Binding::GbufferAlbedo => gbuffer(0),
            Binding::GbufferNormal => gbuffer(1),
            Binding::GbufferTranslucency => gbuffer(2),
            Binding::GbufferOcclusion => gbuffer(3),
            other => self.all.get(other),
        }
    }
}
