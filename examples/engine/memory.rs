//! The engine's buffers and images.

use std::sync::Arc;

use ash::vk;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};

use super::{Device, Result};

struct Memory {
    device: Arc<Device>,
    allocation: Allocation,
}

impl Memory {
    fn new(
        device: &Arc<Device>,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
    ) -> Result<Self> {
        let desc = AllocationCreateDesc {
            name: "engine",
            requirements,
            location,
            linear: location != MemoryLocation::GpuOnly,
            allocation_scheme: AllocationScheme::GpuAllocatorManaged,
        };
        let allocator = device.allocator();
        let allocation = allocator
            .lock()
            .expect("no thread panicked")
            .allocate(&desc)?;
        Ok(Self {
            device: device.clone(),
            allocation,
        })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if let Ok(mut allocator) = self.device.allocator().lock() {
            allocator
                .free(std::mem::take(&mut self.allocation))
                .expect("it came from this allocator");
        }
    }
}

/// A buffer that the CPU can read and write.
pub struct Buffer {
    pub raw: vk::Buffer,
    memory: Memory,
}

impl Buffer {
    pub fn new(device: &Arc<Device>, bytes: usize, usage: vk::BufferUsageFlags) -> Result<Self> {
        let info = vk::BufferCreateInfo::default()
            .size(bytes as u64)
            .usage(usage);
        // SAFETY: the buffer is new, and its memory meets its requirements.
        unsafe {
            let raw = device.raw.create_buffer(&info, None)?;
            let needs = device.raw.get_buffer_memory_requirements(raw);
            let memory = Memory::new(device, needs, MemoryLocation::GpuToCpu)?;
            let place = &memory.allocation;
            device
                .raw
                .bind_buffer_memory(raw, place.memory(), place.offset())?;
            Ok(Self { raw, memory })
        }
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        self.memory
            .allocation
            .mapped_slice_mut()
            .expect("it is mapped")
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: the engine waits for the GPU first.
        unsafe { self.memory.device.raw.destroy_buffer(self.raw, None) }
    }
}

/// An image that is drawn to, and then read.
pub struct Target {
    /// The image.
    pub image: vk::Image,
    /// A view of all of it.
    pub view: vk::ImageView,
    /// Its one level and layer.
    pub range: vk::ImageSubresourceRange,
    memory: Memory,
}

impl Target {
    pub(super) fn new(
        device: &Arc<Device>,
        format: vk::Format,
        extent: vk::Extent2D,
    ) -> Result<Self> {
        let (aspect, usage) = match format {
            vk::Format::D32_SFLOAT => (
                vk::ImageAspectFlags::DEPTH,
                vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT,
            ),
            _ => (
                vk::ImageAspectFlags::COLOR,
                vk::ImageUsageFlags::COLOR_ATTACHMENT,
            ),
        };
        let range = vk::ImageSubresourceRange::default()
            .aspect_mask(aspect)
            .level_count(1)
            .layer_count(1);
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(extent.into())
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage | vk::ImageUsageFlags::SAMPLED);
        // SAFETY: the image is new, and its memory meets its requirements.
        unsafe {
            let image = device.raw.create_image(&info, None)?;
            let needs = device.raw.get_image_memory_requirements(image);
            let memory = Memory::new(device, needs, MemoryLocation::GpuOnly)?;
            let place = &memory.allocation;
            device
                .raw
                .bind_image_memory(image, place.memory(), place.offset())?;
            let info = vk::ImageViewCreateInfo::default()
                .image(image)
                .view_type(vk::ImageViewType::TYPE_2D)
                .format(format)
                .subresource_range(range);
            let view = device.raw.create_image_view(&info, None)?;
            Ok(Self {
                image,
                view,
                range,
                memory,
            })
        }
    }
}

impl Drop for Target {
    fn drop(&mut self) {
        // SAFETY: the engine waits for the GPU first.
        unsafe {
            self.memory.device.raw.destroy_image_view(self.view, None);
            self.memory.device.raw.destroy_image(self.image, None);
        }
    }
}
