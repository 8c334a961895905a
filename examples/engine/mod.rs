//! The least engine that can draw a ground and a cube: plain `ash`, with nothing of Sward's.
#![allow(unsafe_code)]

mod device;
mod level;
mod memory;
mod pipeline;

use std::sync::Arc;

use ash::vk::{self, AccessFlags2 as Access, ImageLayout, PipelineStageFlags2 as Stage};
use glam::UVec2;

pub use device::{Device, Instance};
pub use level::{
    Eye, FAR_M, NEAR_M, SKY_IRRADIANCE, SUN_IRRADIANCE, TO_SUN, cube_center, ground_height,
};
use memory::{Buffer, Target};
use pipeline::{Constants, Pipeline};

/// Any error ends the example.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The frame being recorded, and one more on the GPU.
pub const FRAMES_IN_FLIGHT: usize = 2;
/// The layout in which [`Engine::draw`] leaves its targets.
pub const READ_LAYOUT: ImageLayout = ImageLayout::READ_ONLY_OPTIMAL;

/// Draws the level, a frame at a time.
pub struct Engine {
    /// Linear HDR colour.
    pub color: Target,
    /// Depth.
    pub depth: Target,
    size: UVec2,
    pipeline: Pipeline,
    vertices: Buffer,
    vertex_count: u32,
    pool: vk::CommandPool,
    /// The next to be used comes first.
    frames: Vec<(vk::CommandBuffer, vk::Fence)>,
    device: Arc<Device>,
}

fn extent(size: UVec2) -> vk::Extent2D {
    vk::Extent2D::default().width(size.x).height(size.y)
}

impl Engine {
    /// An engine whose pictures have this size.
    pub fn new(device: &Arc<Device>, size: UVec2) -> Result<Self> {
        let level = level::vertices();
        let bytes: &[u8] = bytemuck::cast_slice(&level);
        let mut vertices = Buffer::new(device, bytes.len(), vk::BufferUsageFlags::VERTEX_BUFFER)?;
        vertices.bytes()[..bytes.len()].copy_from_slice(bytes);

        let pool = vk::CommandPoolCreateInfo::default()
            .queue_family_index(device.family)
            .flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER);
        let buffers =
            vk::CommandBufferAllocateInfo::default().command_buffer_count(FRAMES_IN_FLIGHT as u32);
        let signalled = vk::FenceCreateInfo::default().flags(vk::FenceCreateFlags::SIGNALED);
        let mut frames = Vec::new();
        // SAFETY: each object is new.
        let pool = unsafe {
            let pool = device.raw.create_command_pool(&pool, None)?;
            for commands in device
                .raw
                .allocate_command_buffers(&buffers.command_pool(pool))?
            {
                frames.push((commands, device.raw.create_fence(&signalled, None)?));
            }
            pool
        };
        Ok(Self {
            color: Target::new(device, pipeline::COLOR_FORMAT, extent(size))?,
            depth: Target::new(device, pipeline::DEPTH_FORMAT, extent(size))?,
            size,
            pipeline: Pipeline::new(device)?,
            vertices,
            vertex_count: level.len() as u32,
            pool,
            frames,
            device: device.clone(),
        })
    }

    /// Waits for the oldest frame in flight, and begins its command buffer again.
    pub fn begin_frame(&mut self) -> Result<vk::CommandBuffer> {
        let (device, (commands, fence)) = (&self.device.raw, self.frames[0]);
        // SAFETY: the fence says that the buffer has run.
        unsafe {
            device.wait_for_fences(&[fence], true, u64::MAX)?;
            device.reset_command_buffer(commands, Default::default())?;
            device.begin_command_buffer(commands, &Default::default())?;
        }
        Ok(commands)
    }

    /// Draws the ground and the cube into the two targets.
    pub fn draw(&self, commands: vk::CommandBuffer, eye: &Eye) {
        let (far, nearer) = match eye.is_reversed {
            true => (0.0, vk::CompareOp::GREATER),
            false => (1.0, vk::CompareOp::LESS),
        };
        let attachment = |target: &Target| {
            vk::RenderingAttachmentInfo::default()
                .image_view(target.view)
                .image_layout(ImageLayout::ATTACHMENT_OPTIMAL)
                .load_op(vk::AttachmentLoadOp::CLEAR)
                .store_op(vk::AttachmentStoreOp::STORE)
        };
        let colors = [attachment(&self.color)];
        let depth = attachment(&self.depth).clear_value(vk::ClearValue {
            depth_stencil: vk::ClearDepthStencilValue::default().depth(far),
        });
        let area = vk::Rect2D::from(extent(self.size));
        let info = vk::RenderingInfo::default()
            .render_area(area)
            .layer_count(1)
            .color_attachments(&colors)
            .depth_attachment(&depth);
        let viewport = vk::Viewport::default()
            .width(self.size.x as f32)
            .height(self.size.y as f32)
            .max_depth(1.0);
        let clip = eye.clip_from_world(self.size);
        let [to_sun, sun, sky] =
            [TO_SUN, SUN_IRRADIANCE, SKY_IRRADIANCE].map(|vector| vector.extend(0.0));
        let constants: Constants = [
            clip.x_axis,
            clip.y_axis,
            clip.z_axis,
            clip.w_axis,
            to_sun,
            sun,
            sky,
        ];

        let device = &self.device.raw;
        let targets = [&self.color, &self.depth];
        for Target { image, range, .. } in targets {
            let layouts = [ImageLayout::UNDEFINED, ImageLayout::ATTACHMENT_OPTIMAL];
            self.change_layout(commands, *image, *range, layouts);
        }
        // SAFETY: the buffer is recording, and all that it is given lives as long as the engine.
        unsafe {
            device.cmd_begin_rendering(commands, &info);
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, self.pipeline.raw);
            device.cmd_set_viewport(commands, 0, &[viewport]);
            device.cmd_set_scissor(commands, 0, &[area]);
            device.cmd_set_depth_compare_op(commands, nearer);
            device.cmd_push_constants(
                commands,
                self.pipeline.layout,
                vk::ShaderStageFlags::VERTEX,
                0,
                bytemuck::bytes_of(&constants),
            );
            device.cmd_bind_vertex_buffers(commands, 0, &[self.vertices.raw], &[0]);
            device.cmd_draw(commands, self.vertex_count, 1, 0, 0);
            device.cmd_end_rendering(commands);
        }
        for Target { image, range, .. } in targets {
            let layouts = [ImageLayout::ATTACHMENT_OPTIMAL, READ_LAYOUT];
            self.change_layout(commands, *image, *range, layouts);
        }
    }

    /// Moves an image from one layout to another, between full barriers.
    pub fn change_layout(
        &self,
        commands: vk::CommandBuffer,
        image: vk::Image,
        range: vk::ImageSubresourceRange,
        [from, to]: [ImageLayout; 2],
    ) {
        let barriers = [vk::ImageMemoryBarrier2::default()
            .src_stage_mask(Stage::ALL_COMMANDS)
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_stage_mask(Stage::ALL_COMMANDS)
            .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE)
            .old_layout(from)
            .new_layout(to)
            .image(image)
            .subresource_range(range)];
        let info = vk::DependencyInfo::default().image_memory_barriers(&barriers);
        // SAFETY: the buffer is recording.
        unsafe { self.device.raw.cmd_pipeline_barrier2(commands, &info) }
    }

    /// Ends and submits the buffer that [`Self::begin_frame`] gave.
    pub fn submit(&mut self, commands: vk::CommandBuffer) -> Result<()> {
        let (device, fence, buffers) = (&self.device.raw, self.frames[0].1, [commands]);
        let info = vk::SubmitInfo::default().command_buffers(&buffers);
        // SAFETY: the buffer is recording, and its fence was waited for.
        unsafe {
            device.end_command_buffer(commands)?;
            device.reset_fences(&[fence])?;
            device.queue_submit(self.device.queue, &[info], fence)?;
        }
        self.frames.rotate_left(1);
        Ok(())
    }

    /// Waits for every frame, and copies a colour image of the engine's size to the CPU. It must be
    /// in the general layout, with texels of type `T`.
    pub fn read<T: bytemuck::Pod>(&mut self, image: vk::Image) -> Result<Vec<T>> {
        let bytes = self.size.element_product() as usize * size_of::<T>();
        let mut buffer = Buffer::new(&self.device, bytes, vk::BufferUsageFlags::TRANSFER_DST)?;
        let layers = vk::ImageSubresourceLayers::default()
            .aspect_mask(vk::ImageAspectFlags::COLOR)
            .layer_count(1);
        let region = vk::BufferImageCopy::default()
            .image_subresource(layers)
            .image_extent(extent(self.size).into());
        let to_host = [vk::MemoryBarrier2::default()
            .src_stage_mask(Stage::COPY)
            .src_access_mask(Access::TRANSFER_WRITE)
            .dst_stage_mask(Stage::HOST)
            .dst_access_mask(Access::HOST_READ)];
        let to_host = vk::DependencyInfo::default().memory_barriers(&to_host);
        let commands = self.begin_frame()?;
        let [resting, copied] = [ImageLayout::GENERAL, ImageLayout::TRANSFER_SRC_OPTIMAL];
        self.change_layout(commands, image, self.color.range, [resting, copied]);
        // SAFETY: the buffer is recording, and the target has room for the image.
        unsafe {
            self.device.raw.cmd_copy_image_to_buffer(
                commands,
                image,
                copied,
                buffer.raw,
                &[region],
            );
            self.change_layout(commands, image, self.color.range, [copied, resting]);
            self.device.raw.cmd_pipeline_barrier2(commands, &to_host);
            self.submit(commands)?;
            self.device.raw.device_wait_idle()?;
        }
        Ok(bytemuck::pod_collect_to_vec(&buffer.bytes()[..bytes]))
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let device = &self.device.raw;
        // SAFETY: nothing is running once the device is idle, or lost.
        unsafe {
            let _ = device.device_wait_idle();
            self.frames
                .iter()
                .for_each(|&(_, fence)| device.destroy_fence(fence, None));
            device.destroy_command_pool(self.pool, None);
        }
    }
}
