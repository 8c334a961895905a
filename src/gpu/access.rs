//! The ways in which a resource is used, each as a stage, an access mask and an image layout.

use ash::vk::{self, AccessFlags2 as Mask, ImageLayout as Layout, PipelineStageFlags2 as Stage};

use super::{Buffer, Image};

/// One use of a resource. Images stay in the general layout except as attachments and in
/// transfers, so a shader may sample or store to them without a transition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Never used yet: the contents are undefined.
    Nothing,
    ComputeRead,
    /// Written, and perhaps read, by a compute shader.
    ComputeWrite,
    /// Read by a draw's indices or shaders.
    DrawRead,
    IndirectRead,
    TransferRead,
    TransferWrite,
    ColorTarget,
    DepthTarget,
    HostRead,
    /// Any use at all, for handing a resource to or from code that is not ours to know.
    Anything,
}

impl Access {
    pub fn scope(self) -> (Stage, Mask, Layout) {
        let shader_read = Mask::SHADER_READ | Mask::UNIFORM_READ;
        match self {
            Self::Nothing => (Stage::NONE, Mask::NONE, Layout::UNDEFINED),
            Self::ComputeRead => (Stage::COMPUTE_SHADER, shader_read, Layout::GENERAL),
            Self::ComputeWrite => (
                Stage::COMPUTE_SHADER,
                shader_read | Mask::SHADER_WRITE,
                Layout::GENERAL,
            ),
            Self::DrawRead => (
                Stage::INDEX_INPUT | Stage::VERTEX_SHADER | Stage::FRAGMENT_SHADER,
                Mask::INDEX_READ | shader_read,
                Layout::GENERAL,
            ),
            Self::IndirectRead => (
                Stage::DRAW_INDIRECT,
                Mask::INDIRECT_COMMAND_READ,
                Layout::GENERAL,
            ),
            Self::TransferRead => (
                Stage::ALL_TRANSFER,
                Mask::TRANSFER_READ,
                Layout::TRANSFER_SRC_OPTIMAL,
            ),
            Self::TransferWrite => (
                Stage::ALL_TRANSFER,
                Mask::TRANSFER_WRITE,
                Layout::TRANSFER_DST_OPTIMAL,
            ),
            Self::ColorTarget => (
                Stage::COLOR_ATTACHMENT_OUTPUT,
                Mask::COLOR_ATTACHMENT_READ | Mask::COLOR_ATTACHMENT_WRITE,
                Layout::ATTACHMENT_OPTIMAL,
            ),
            Self::DepthTarget => (
                Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS,
                Mask::DEPTH_STENCIL_ATTACHMENT_READ | Mask::DEPTH_STENCIL_ATTACHMENT_WRITE,
                Layout::ATTACHMENT_OPTIMAL,
            ),
            Self::Anything => (
                Stage::ALL_COMMANDS,
                Mask::MEMORY_READ | Mask::MEMORY_WRITE,
                Layout::GENERAL,
            ),
            Self::HostRead => (Stage::HOST, Mask::HOST_READ, Layout::GENERAL),
        }
    }
}

/// Something that a barrier can guard.
pub trait Resource {
    fn as_buffer(&self) -> Option<&Buffer> {
        None
    }

    fn as_image(&self) -> Option<&Image> {
        None
    }
}

impl Resource for Buffer {
    fn as_buffer(&self) -> Option<&Buffer> {
        Some(self)
    }
}

impl Resource for Image {
    fn as_image(&self) -> Option<&Image> {
        Some(self)
    }
}

/// All buffers and all images in the general layout at once.
pub struct Everything;

impl Resource for Everything {}

/// Describes one barrier for a list of `(resource, from, to)`. The lists are kept to spare allocation.
#[derive(Default)]
pub(super) struct Barriers {
    global: Vec<vk::MemoryBarrier2<'static>>,
    buffers: Vec<vk::BufferMemoryBarrier2<'static>>,
    images: Vec<vk::ImageMemoryBarrier2<'static>>,
}

impl Barriers {
    pub fn describe(
        &mut self,
        changes: &[(&dyn Resource, Access, Access)],
    ) -> vk::DependencyInfo<'_> {
        self.global.clear();
        self.buffers.clear();
        self.images.clear();
        for &(resource, from, to) in changes {
            let (from_stage, from_mask, from_layout) = from.scope();
            let (to_stage, to_mask, to_layout) = to.scope();
            if resource.as_buffer().is_none() && resource.as_image().is_none() {
                self.global.push(
                    vk::MemoryBarrier2::default()
                        .src_stage_mask(from_stage)
                        .src_access_mask(from_mask)
                        .dst_stage_mask(to_stage)
                        .dst_access_mask(to_mask),
                );
            }
            if let Some(buffer) = resource.as_buffer() {
                self.buffers.push(
                    vk::BufferMemoryBarrier2::default()
                        .src_stage_mask(from_stage)
                        .src_access_mask(from_mask)
                        .dst_stage_mask(to_stage)
                        .dst_access_mask(to_mask)
                        .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
                        .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
                        .buffer(buffer.raw())
                        .size(vk::WHOLE_SIZE),
                );
            }
            if let Some(image) = resource.as_image() {
                #[cfg(test)]
                if image.is_unguarded() && from_layout == to_layout && from == Access::ComputeWrite
                {
                    continue;
                }
                self.images.push(
                    vk::ImageMemoryBarrier2::default()
                        .src_stage_mask(from_stage)
                        .src_access_mask(from_mask)
                        .dst_stage_mask(to_stage)
                        .dst_access_mask(to_mask)
                        .old_layout(from_layout)
                        .new_layout(to_layout)
                        .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
                        .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
                        .image(image.raw())
                        .subresource_range(image.whole()),
                );
            }
        }
        vk::DependencyInfo::default()
            .memory_barriers(&self.global)
            .buffer_memory_barriers(&self.buffers)
            .image_memory_barriers(&self.images)
    }
}
