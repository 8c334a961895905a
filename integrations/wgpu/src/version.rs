//! All that differs between the versions of wgpu.

use crate::wgpu::hal::{self, api::Vulkan};
use crate::wgpu::{
    CommandBuffer, Device, Queue, SubmissionIndex, Texture, TextureDescriptor, TextureUses,
};

#[cfg(feature = "wgpu-29")]
pub const DEPTH_ATTACHMENT: TextureUses = TextureUses::DEPTH_STENCIL_WRITE;
#[cfg(not(feature = "wgpu-29"))]
pub const DEPTH_ATTACHMENT: TextureUses =
    TextureUses::DEPTH_WRITE.union(TextureUses::STENCIL_WRITE);

pub fn hal_descriptor<'a>(
    desc: &TextureDescriptor<'a>,
    usage: TextureUses,
) -> hal::TextureDescriptor<'a> {
    hal::TextureDescriptor {
        label: None,
        size: desc.size,
        mip_level_count: desc.mip_level_count,
        sample_count: desc.sample_count,
        dimension: desc.dimension,
        format: desc.format,
        usage,
        memory_flags: hal::MemoryFlags::empty(),
        #[cfg(not(feature = "wgpu-29"))]
        texture_binding_view_dimension: None,
        view_formats: Vec::new(),
    }
}

/// A texture whose layout is not yet defined, and which wgpu will not clear.
///
/// # Safety
/// As for [`Device::create_texture_from_hal`].
pub unsafe fn texture_from_hal(
    device: &Device,
    texture: hal::vulkan::Texture,
    desc: &TextureDescriptor,
) -> Texture {
    // SAFETY: the caller's promise.
    unsafe {
        device.create_texture_from_hal::<Vulkan>(
            texture,
            desc,
            #[cfg(not(feature = "wgpu-29"))]
            TextureUses::UNINITIALIZED,
            #[cfg(not(feature = "wgpu-29"))]
            true,
        )
    }
}

/// `None` if the device refused them.
pub fn submit(queue: &Queue, buffers: [CommandBuffer; 2]) -> Option<SubmissionIndex> {
    #[cfg(feature = "wgpu-29")]
    return Some(queue.submit(buffers));
    #[cfg(not(feature = "wgpu-29"))]
    queue.submit(buffers)
}
