//! Images and samplers.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ash::vk::{self, ImageUsageFlags as Usage};
use glam::UVec2;
use gpu_allocator::MemoryLocation;

use super::device::Memory;
use super::{Descriptor, Device, Owned, Result};

/// How shaders that sample an image read it.
#[derive(Clone, Copy)]
pub enum Sampling {
    Nearest,
    /// Filtered, with its edges drawn out.
    Clamped,
    /// Filtered, and tiling.
    Repeating,
}

/// The shape and purpose of an image.
#[derive(Clone, Copy)]
pub struct ImageDesc {
    pub format: vk::Format,
    pub size: UVec2,
    /// `Some` makes it an array.
    pub layers: Option<u32>,
    /// `Some` makes it a volume of so many slices.
    pub slices: Option<u32>,
    pub mips: u32,
    sampling: Sampling,
    usage: Usage,
    both_queues: bool,
}

impl ImageDesc {
    /// Written by compute shaders, on the graphics queue alone.
    pub fn storage(format: vk::Format, size: UVec2) -> Self {
        let usage = Usage::STORAGE | Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        Self {
            format,
            size,
            layers: None,
            slices: None,
            mips: 1,
            sampling: Sampling::Nearest,
            usage,
            both_queues: false,
        }
    }

    /// Drawn to, then sampled.
    pub fn attachment(format: vk::Format, size: UVec2) -> Self {
        let target = match format {
            vk::Format::D32_SFLOAT => Usage::DEPTH_STENCIL_ATTACHMENT,
            _ => Usage::COLOR_ATTACHMENT,
        };
        Self {
            usage: target | Usage::SAMPLED,
            ..Self::storage(format, size)
        }
    }

    /// Uploaded with all its mips, then sampled on either queue.
    pub fn texture(format: vk::Format, size: UVec2) -> Self {
        Self {
            mips: size.max_element().ilog2() + 1,
            sampling: Sampling::Repeating,
            usage: Usage::SAMPLED | Usage::TRANSFER_DST,
            ..Self::storage(format, size).on_both_queues()
        }
    }

    pub fn also(self, usage: Usage) -> Self {
        Self {
            usage: self.usage | usage,
            ..self
        }
    }

    pub fn sampled(self, sampling: Sampling) -> Self {
        Self { sampling, ..self }
    }

    pub fn with_mips(self, mips: u32) -> Self {
        Self { mips, ..self }
    }

    pub fn on_both_queues(self) -> Self {
        Self {
            both_queues: true,
            ..self
        }
    }

    pub fn array(self, layers: u32) -> Self {
        Self {
            layers: Some(layers),
            ..self
        }
    }

    /// A volume has one mip.
    pub fn volume(self, slices: u32) -> Self {
        Self {
            slices: Some(slices),
            ..self.with_mips(1)
        }
    }

    fn types(&self) -> (vk::ImageType, vk::ImageViewType) {
        match (self.slices, self.layers) {
            (Some(_), _) => (vk::ImageType::TYPE_3D, vk::ImageViewType::TYPE_3D),
            (None, Some(_)) => (vk::ImageType::TYPE_2D, vk::ImageViewType::TYPE_2D_ARRAY),
            (None, None) => (vk::ImageType::TYPE_2D, vk::ImageViewType::TYPE_2D),
        }
    }

    fn whole(&self) -> vk::ImageSubresourceRange {
        let aspect = match self.format {
            vk::Format::D32_SFLOAT => vk::ImageAspectFlags::DEPTH,
            _ => vk::ImageAspectFlags::COLOR,
        };
        vk::ImageSubresourceRange::default()
            .aspect_mask(aspect)
            .level_count(self.mips)
            .layer_count(self.layers.unwrap_or(1))
    }
}

/// An image, with its views and the sampler that it is read through.
pub struct Image {
    view: Owned<vk::ImageView>,
    /// One for each mip, if shaders write it and it has several.
    mip_views: Vec<Owned<vk::ImageView>>,
    sampler: Sampler,
    is_new: AtomicBool,
    handle: Owned<vk::Image>,
    _memory: Memory,
    desc: ImageDesc,
    #[cfg(test)]
    name: String,
}

impl Image {
    pub fn new(device: &Arc<Device>, name: &str, desc: ImageDesc) -> Result<Self> {
        let (image_type, view_type) = desc.types();
        let mut info = vk::ImageCreateInfo::default()
            .image_type(image_type)
            .format(desc.format)
            .extent(extent(desc.size).depth(desc.slices.unwrap_or(1)))
            .mip_levels(desc.mips)
            .array_layers(desc.layers.unwrap_or(1))
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(desc.usage);
        if desc.both_queues {
            let (sharing, families) = device.sharing();
            info = info.sharing_mode(sharing).queue_family_indices(families);
        }
        // SAFETY: the image is new, and is bound to memory that meets its requirements before its
        // view is made.
        unsafe {
            let handle = Owned::new(device, name, device.raw.create_image(&info, None)?);
            let requirements = device.raw.get_image_memory_requirements(handle.raw);
            let memory = Memory::new(device, name, requirements, MemoryLocation::GpuOnly, false)?;
            device.raw.bind_image_memory(
                handle.raw,
                memory.allocation.memory(),
                memory.allocation.offset(),
            )?;
            let view_info = vk::ImageViewCreateInfo::default()
                .image(handle.raw)
                .view_type(view_type)
                .format(desc.format);
            let view_of = |range: vk::ImageSubresourceRange| -> Result<_> {
                let info = view_info.subresource_range(range);
                Ok(Owned::new(
                    device,
                    name,
                    device.raw.create_image_view(&info, None)?,
                ))
            };
            let has_mip_views = desc.mips > 1 && desc.usage.contains(Usage::STORAGE);
            Ok(Self {
                view: view_of(desc.whole())?,
                mip_views: (0..desc.mips)
                    .filter(|_| has_mip_views)
                    .map(|mip| view_of(desc.whole().base_mip_level(mip).level_count(1)))
                    .collect::<Result<_>>()?,
                sampler: Sampler::new(device, name, desc.sampling)?,
                is_new: true.into(),
                handle,
                _memory: memory,
                desc,
                #[cfg(test)]
                name: name.to_owned(),
            })
        }
    }

    pub fn raw(&self) -> vk::Image {
        self.handle.raw
    }

    pub fn view(&self) -> vk::ImageView {
        self.view.raw
    }

    pub(super) fn whole(&self) -> vk::ImageSubresourceRange {
        self.desc.whole()
    }

    pub fn desc(&self) -> &ImageDesc {
        &self.desc
    }

    /// Of its first mip, in texels.
    pub fn size(&self) -> UVec2 {
        self.desc.size
    }

    /// True the first time that it is asked, when the contents are undefined.
    pub fn take_is_new(&self) -> bool {
        self.is_new.swap(false, Ordering::Relaxed)
    }

    /// Binds it as a storage image or as a texture: whichever the shader declares.
    pub fn descriptor(&self) -> Descriptor {
        self.descriptor_of(&self.view)
    }

    /// Binds one mip of a storage image that has several.
    pub fn mip_descriptor(&self, mip: u32) -> Descriptor {
        self.descriptor_of(&self.mip_views[mip as usize])
    }

    fn descriptor_of(&self, view: &Owned<vk::ImageView>) -> Descriptor {
        Descriptor::Image(vk::DescriptorImageInfo {
            sampler: self.sampler.raw(),
            image_view: view.raw,
            image_layout: vk::ImageLayout::GENERAL,
        })
    }

    #[cfg(test)]
    pub(super) fn is_unguarded(&self) -> bool {
        self.handle.device.unguarded.get() == Some(&self.name.as_str())
    }
}

pub(super) fn extent(size: UVec2) -> vk::Extent3D {
    vk::Extent3D {
        width: size.x,
        height: size.y,
        depth: 1,
    }
}

pub struct Sampler(Owned<vk::Sampler>);

impl Sampler {
    pub fn new(device: &Arc<Device>, name: &str, sampling: Sampling) -> Result<Self> {
        let (filter, address) = match sampling {
            Sampling::Nearest => (vk::Filter::NEAREST, vk::SamplerAddressMode::CLAMP_TO_EDGE),
            Sampling::Clamped => (vk::Filter::LINEAR, vk::SamplerAddressMode::CLAMP_TO_EDGE),
            Sampling::Repeating => (vk::Filter::LINEAR, vk::SamplerAddressMode::REPEAT),
        };
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(filter)
            .min_filter(filter)
            .mipmap_mode(match filter {
                vk::Filter::LINEAR => vk::SamplerMipmapMode::LINEAR,
                _ => vk::SamplerMipmapMode::NEAREST,
            })
            .address_mode_u(address)
            .address_mode_v(address)
            .address_mode_w(address)
            .max_lod(vk::LOD_CLAMP_NONE);
        // SAFETY: the sampler is new.
        Ok(Self(unsafe {
            Owned::new(device, name, device.raw.create_sampler(&info, None)?)
        }))
    }

    pub fn raw(&self) -> vk::Sampler {
        self.0.raw
    }
}
