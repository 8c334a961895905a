//! Sward's images as wgpu's textures, with no copy.

use sward::ash::vk;
use sward::glam::UVec2;
use sward::render::{self, OutputImage};

use crate::version::{hal_descriptor, texture_from_hal};
use crate::wgpu::hal::{api::Vulkan, vulkan::TextureMemory};
use crate::wgpu::{
    Device, Extent3d, Texture, TextureDescriptor, TextureDimension, TextureFormat, TextureUsages,
    TextureUses,
};

/// The state that leaves a texture in the `GENERAL` layout, where Sward keeps its images.
pub const RESTING: TextureUses = TextureUses::STORAGE_READ_ONLY;

/// The textures of one frame, as [`render::Outputs`] describes them. They can be bound and copied from until the
/// next [`Grass::draw`](crate::Grass::draw), which destroys any that it does not return again.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outputs {
    /// `R32Float`.
    pub depth: Texture,
    /// `Rg16Float`.
    pub motion: Texture,
    /// At `Stage::GBuffer` alone.
    pub gbuffer: Option<GBuffer>,
    /// `Rgba16Float`, from `Stage::Lit` on.
    pub color: Option<Texture>,
    /// `Rgba8Unorm` that holds sRGB-encoded values, at `Stage::Picture` alone.
    pub picture: Option<Texture>,
}

/// As [`render::GBuffer`] describes it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GBuffer {
    /// `Rgba16Float`.
    pub albedo: Texture,
    /// `Rgba16Float`.
    pub normal: Texture,
    /// `Rgba16Float`.
    pub translucency: Texture,
    /// `Rg16Float`.
    pub occlusion: Texture,
}

/// The textures that the host may hold. Dropping this destroys them, so that none outlives its image.
#[derive(Default)]
pub struct Lent(Vec<(vk::Image, Texture)>);

impl Lent {
    /// Lends a frame's images, taking over the textures that `earlier` has for any of them.
    ///
    /// # Safety
    /// The images are of this device and size, and outlive every use of the textures before this is dropped.
    pub unsafe fn new(
        device: &Device,
        size: UVec2,
        images: render::Outputs,
        earlier: &mut Self,
    ) -> (Self, Outputs) {
        let mut lent = Self::default();
        let mut lend = |image: OutputImage| {
            let texture = match earlier.0.iter().position(|it| it.0 == image.image) {
                Some(index) => earlier.0.swap_remove(index).1,
                // SAFETY: the caller's promise.
                None => unsafe { wrap(device, size, image) },
            };
            lent.0.push((image.image, texture.clone()));
            texture
        };
        let outputs = Outputs {
            depth: lend(images.depth),
            motion: lend(images.motion),
            gbuffer: images.gbuffer.map(|it| GBuffer {
                albedo: lend(it.albedo),
                normal: lend(it.normal),
                translucency: lend(it.translucency),
                occlusion: lend(it.occlusion),
            }),
            color: images.color.map(&mut lend),
            picture: images.picture.map(&mut lend),
        };
        (lent, outputs)
    }

    pub fn textures(&self) -> impl Iterator<Item = &Texture> {
        self.0.iter().map(|it| &it.1)
    }
}

impl Drop for Lent {
    fn drop(&mut self) {
        self.textures().for_each(Texture::destroy);
    }
}

/// # Safety
/// As for [`Lent::new`].
unsafe fn wrap(device: &Device, size: UVec2, image: OutputImage) -> Texture {
    let desc = TextureDescriptor {
        label: Some("Sward's output"),
        size: Extent3d {
            width: size.x,
            height: size.y,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format: match image.format {
            vk::Format::R32_SFLOAT => TextureFormat::R32Float,
            vk::Format::R16G16_SFLOAT => TextureFormat::Rg16Float,
            vk::Format::R16G16B16A16_SFLOAT => TextureFormat::Rgba16Float,
            vk::Format::R8G8B8A8_UNORM => TextureFormat::Rgba8Unorm,
            other => unreachable!("Sward has no output in {other:?}"),
        },
        usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC,
        #[cfg(not(feature = "wgpu-29"))]
        texture_binding_view_dimension: None,
        view_formats: &[],
    };
    let raw_desc = hal_descriptor(
        &desc,
        TextureUses::RESOURCE | TextureUses::COPY_SRC | RESTING,
    );
    // SAFETY: the descriptions are the image's, and with a callback wgpu does not destroy it.
    unsafe {
        let raw = device
            .as_hal::<Vulkan>()
            .expect("a renderer's device is Vulkan's");
        let texture = raw.texture_from_raw(
            image.image,
            &raw_desc,
            Some(Box::new(|| ())),
            TextureMemory::External,
        );
        texture_from_hal(device, texture, &desc)
    }
}
