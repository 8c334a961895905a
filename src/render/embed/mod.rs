//! Joins the frame to that of an engine which embeds the renderer.

mod cast;
mod outputs;

use std::sync::Arc;

use ash::vk::{self, Format};
use bytemuck::Zeroable;
use glam::{DMat4, UVec2};

pub use self::cast::Caster;
pub use self::outputs::{GBuffer, OutputImage, Outputs};
use super::frame::{Plan, Uniform};
use super::options::{Embedding, InputImage, Stage, SunShadow};
use super::post::Post;
use super::shading::{Shading, Surfaces};
use crate::gpu::Access::{ComputeRead, ComputeWrite};
use crate::gpu::shaders::{self, Binding, Engine};
use crate::gpu::{
    Bindings, Commands, Descriptor, Device, Image, ImageDesc, Inputs, Kernel, Result, Sampler,
    Sampling,
};

/// The images that only an engine needs, each made when it is first asked for.
#[derive(Default)]
struct Exports {
    size: UVec2,
    depth: Option<Image>,
    gbuffer: Option<[Image; 4]>,
}

pub struct Embed {
    uniform: Uniform<Engine>,
    embedding: Embedding,
    exports: Exports,
    sampler: Sampler,
    /// Bound in the place of an image that the engine lacks, which the shaders then do not read.
    blank: Image,
    claim: Kernel,
    occlude: Kernel,
    shadow_mask: Kernel,
    shadow_cascades: Kernel,
    export_depth: Kernel,
    gbuffer: Kernel,
    far_field_composite: Kernel,
}

impl Embed {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            uniform: Uniform::new(device, "engine")?,
            embedding: Embedding::default(),
            exports: Exports::default(),
            sampler: Sampler::new(device, "engine's images", Sampling::Nearest)?,
            blank: Image::new(
                device,
                "blank",
                ImageDesc::storage(Format::R32_SFLOAT, UVec2::ONE),
            )?,
            claim: Kernel::new(&shaders::EMBED_CLAIM_COMP),
            occlude: Kernel::new(&shaders::EMBED_OCCLUDE_COMP),
            shadow_mask: Kernel::new(&shaders::EMBED_SHADOW_MASK_COMP),
            shadow_cascades: Kernel::new(&shaders::EMBED_SHADOW_CASCADES_COMP),
            export_depth: Kernel::new(&shaders::EMBED_EXPORT_DEPTH_COMP),
            gbuffer: Kernel::new(&shaders::EMBED_GBUFFER_COMP),
            far_field_composite: Kernel::new(&shaders::EMBED_FAR_FIELD_COMPOSITE_COMP),
        })
    }

    pub fn upload(&mut self, commands: &mut Commands, plan: &Plan) -> Result<()> {
        self.embedding = plan.embedding;
        let range = self.embedding.depth_range;
        let (depth_scale, depth_offset) = match plan.frame.orthographic_m > 0.0 {
            true => range.linear_scale_and_offset(plan.eye_advance_m),
            false => range.scale_and_offset(),
        };
        let mut engine = Engine {
            has_depth: self.embedding.depth.is_some().into(),
            has_color: self.embedding.color.is_some().into(),
            depth_scale,
            depth_offset,
            far_depth: range.far_depth(),
            ..Zeroable::zeroed()
        };
        let world_from_local = DMat4::from_translation(plan.lens.origin.as_dvec3());
        let matrices = self
            .embedding
            .sun_shadow
            .iter()
            .flat_map(SunShadow::matrices);
        for (cascade, clip_from_world) in engine.cascades.iter_mut().zip(matrices) {
            cascade.rows =
                [0, 1, 2].map(|row| (*clip_from_world * world_from_local).row(row).as_vec4());
            engine.cascade_count += 1;
        }
        self.uniform.set(engine);
        self.uniform.upload(commands, plan)
    }

    /// Makes the images that this frame lacks, on the graphics queue.
    pub fn open(&mut self, commands: &mut Commands, size: UVec2) -> Result<()> {
        commands.initialize(&self.blank);
        if size != self.exports.size {
            (commands.retired()).replace(
                &mut self.exports,
                Exports {
                    size,
                    ..Exports::default()
                },
            );
        }
        let mut image = |name: &str, format: Format| {
            Image::new(commands.device(), name, ImageDesc::storage(format, size))
                .inspect(|image| commands.initialize(image))
        };
        if self.exports.depth.is_none() {
            self.exports.depth = Some(image("exported depth", Format::R32_SFLOAT)?);
        }
        if self.exports.gbuffer.is_none() && self.embedding.stage == Stage::GBuffer {
            self.exports.gbuffer = Some([
                image("G-buffer albedo", Format::R16G16B16A16_SFLOAT)?,
                image("G-buffer normal", Format::R16G16B16A16_SFLOAT)?,
                image("G-buffer translucency", Format::R16G16B16A16_SFLOAT)?,
                image("G-buffer occlusion", Format::R16G16_SFLOAT)?,
            ]);
        }
        Ok(())
    }

    /// Lets the engine's depth hide things, before the compute rasteriser starts.
    pub fn occlude(&self, commands: &mut Commands, plan: &Plan, surfaces: Surfaces) -> Result<()> {
        if self.embedding.depth.is_none()
            || plan.frame.has_occlusion == 0
            || plan.frame.orthographic_m > 0.0
        {
            return Ok(());
        }
        commands.pass_over(
            c"engine_occluders",
            &self.occlude,
            &[],
            &[self, &surfaces],
            plan.frame.size_px,
        )?;
        commands.barrier(&[(surfaces.visibility.rastered(), ComputeWrite, ComputeWrite)]);
        Ok(())
    }

    fn engine_has_pixels(&self) -> bool {
        self.embedding.depth.is_some() || !self.embedding.has_sky()
    }

    /// Takes in the engine's depth and shadows, and hands back all that needs no shading.
    pub fn exchange_depth(
        &self,
        commands: &mut Commands,
        surfaces: Surfaces,
        shading: &Shading,
    ) -> Result<()> {
        let (ids, depth) = (surfaces.visibility.ids(), surfaces.visibility.depth());
        let (inputs, size): (Inputs, _) = (&[self, &surfaces, shading], ids.size());
        if self.engine_has_pixels() {
            commands.barrier(&[
                (ids, ComputeWrite, ComputeWrite),
                (depth, ComputeWrite, ComputeWrite),
            ]);
            commands.pass_over(c"claim", &self.claim, &[], inputs, size)?;
            commands.barrier(&[
                (ids, ComputeWrite, ComputeRead),
                (depth, ComputeWrite, ComputeRead),
            ]);
        }
        commands.pass_over(c"export_depth", &self.export_depth, &[], inputs, size)?;
        if let Some(shadow) = self
            .embedding
            .sun_shadow
            .filter(|_| self.embedding.stage.is_lit())
        {
            let kernel = match shadow.matrices() {
                [] => &self.shadow_mask,
                _ => &self.shadow_cascades,
            };
            commands.pass_over(c"engine_shadow", kernel, &[], inputs, size)?;
            shading.barrier(commands, ComputeWrite, ComputeWrite);
        }
        if self.embedding.stage == Stage::GBuffer {
            commands.pass_over(
                c"gbuffer",
                &self.gbuffer,
                &surfaces.constants(),
                inputs,
                size,
            )?;
        }
        Ok(())
    }

    /// Fills the pixels that shading left to the engine.
    pub fn composite(
        &self,
        commands: &mut Commands,
        surfaces: Surfaces,
        shading: &Shading,
    ) -> Result<()> {
        if !self.engine_has_pixels() {
            return Ok(());
        }
        let (kernel, inputs): (_, Inputs) =
            (&self.far_field_composite, &[self, &surfaces, shading]);
        shading.barrier(commands, ComputeWrite, ComputeWrite);
        commands.pass_over(
            c"far_field_composite",
            kernel,
            &surfaces.constants(),
            inputs,
            self.exports.size,
        )
    }

    /// `None` before [`Self::open`].
    pub fn outputs(&self, shading: &Shading, post: &Post) -> Option<Outputs> {
        let stage = self.embedding.stage;
        let gbuffer = (self.exports.gbuffer.as_ref()).filter(|_| stage == Stage::GBuffer);
        Some(Outputs {
            depth: OutputImage::of(self.exports.depth.as_ref()?),
            motion: OutputImage::of(shading.motion()),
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
                Stage::Lit => Some(OutputImage::of(shading.radiance())),
                Stage::Antialiased | Stage::Picture => Some(OutputImage::of(post.resolved())),
            },
            picture: (stage == Stage::Picture).then(|| OutputImage::of(post.picture())),
        })
    }
}

impl Bindings for Embed {
    fn get(&self, binding: Binding) -> Option<Descriptor> {
        let input = |image: Option<InputImage>| match image {
            Some(image) => Descriptor::Borrowed(vk::DescriptorImageInfo {
                sampler: self.sampler.raw(),
                image_view: image.view,
                image_layout: image.layout,
            }),
            None => self.blank.descriptor(),
        };
        let gbuffer = self.exports.gbuffer.as_ref();
        Some(match binding {
            Binding::Engine => self.uniform.descriptor(),
            Binding::EngineDepth => input(self.embedding.depth),
            Binding::EngineColor => input(self.embedding.color),
            Binding::EngineShadow => input(self.embedding.sun_shadow.map(|it| it.image)),
            Binding::ExportedDepth => self.exports.depth.as_ref()?.descriptor(),
            Binding::GbufferAlbedo => gbuffer?[0].descriptor(),
            Binding::GbufferNormal => gbuffer?[1].descriptor(),
            Binding::GbufferTranslucency => gbuffer?[2].descriptor(),
            Binding::GbufferOcclusion => gbuffer?[3].descriptor(),
            _ => return None,
        })
    }
}
