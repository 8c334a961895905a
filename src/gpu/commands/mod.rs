//! Recording into a command buffer.

mod fill;
mod kernel;
mod transfer;

use std::ffi::CStr;
use std::sync::Arc;

use ash::vk;
use bytemuck::Pod;
use glam::UVec2;

use super::access::Barriers;
use super::descriptor::DescriptorPool;
use super::profiler::Profiler;
use super::upload::Staging;
use super::{
    Access, Buffer, Device, Image, Inputs, PassTime, Pipeline, Resource, Result, Retired, shaders,
};

pub use kernel::{Kernel, Kernels, Variants};

/// All that one command buffer needs until it has run. It serves one frame in flight.
pub struct Recorder {
    device: Arc<Device>,
    descriptors: DescriptorPool,
    profiler: Profiler,
    staging: Staging,
    barriers: Barriers,
    retired: Retired,
}

impl Recorder {
    pub fn new(device: &Arc<Device>, name: &str) -> Result<Self> {
        Ok(Self {
            device: device.clone(),
            descriptors: DescriptorPool::new(device, &format!("{name}: descriptors"))?,
            profiler: Profiler::new(device, &format!("{name}: timestamps"))?,
            staging: Staging::new(device, &format!("{name}: uploads"))?,
            barriers: Barriers::default(),
            retired: Retired::default(),
        })
    }

    /// # Safety
    /// `raw` must be recording, outside any render pass, and what this recorder last recorded must
    /// have finished.
    pub unsafe fn begin(&mut self, raw: vk::CommandBuffer) -> Result<Commands<'_>> {
        self.descriptors.make_room()?;
        self.staging.reset();
        self.retired.free();
        // SAFETY: the caller's promise.
        unsafe { self.profiler.reset(raw) };
        Ok(Commands {
            raw,
            recorder: self,
        })
    }

    /// Appends the passes of the last recording, which must have finished, and frees what it retired.
    pub fn collect(&mut self, passes: &mut Vec<PassTime>) -> Result<()> {
        self.retired.free();
        self.profiler.read(passes)
    }
}

/// A command buffer that is recording. Each `unsafe` block below rests on that, and on the borrowed
/// resources being alive.
pub struct Commands<'a> {
    raw: vk::CommandBuffer,
    recorder: &'a mut Recorder,
}

impl Commands<'_> {
    pub fn device(&self) -> &Arc<Device> {
        &self.recorder.device
    }

    pub fn raw(&self) -> vk::CommandBuffer {
        self.raw
    }

    fn vulkan(&self) -> &ash::Device {
        &self.recorder.device.raw
    }

    /// What is put here is freed once this frame, and so every earlier one, has finished.
    pub fn retired(&mut self) -> &mut Retired {
        &mut self.recorder.retired
    }

    /// Retires a buffer for a new one in device memory.
    pub fn renew(&mut self, buffer: &mut Buffer, bytes: usize) -> Result<()> {
        let new = buffer.resized(self.device(), bytes)?;
        self.retired().replace(buffer, new);
        Ok(())
    }

    /// Renews a buffer if it is too small for `bytes`, or twice too large.
    pub fn fit(&mut self, buffer: &mut Buffer, bytes: usize) -> Result<()> {
        match (bytes..=2 * bytes.max(8)).contains(&(buffer.size() as usize)) {
            true => Ok(()),
            false => self.renew(buffer, bytes),
        }
    }

    /// Records `body` under a debug label and between two timestamps.
    pub fn pass(
        &mut self,
        name: &'static CStr,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if let Some(debug) = &self.device().debug {
            // SAFETY: see the struct.
            unsafe {
                debug.cmd_begin_debug_utils_label(
                    self.raw,
                    &vk::DebugUtilsLabelEXT::default().label_name(name),
                )
            };
        }
        // SAFETY: the profiler was reset in this buffer.
        let end = unsafe { self.recorder.profiler.begin(self.raw, name) };
        body(self)?;
        if let Some(query) = end {
            // SAFETY: `begin` gave this query.
            unsafe { self.recorder.profiler.stamp(self.raw, query) };
        }
        if let Some(debug) = &self.device().debug {
            // SAFETY: the label was opened above.
            unsafe { debug.cmd_end_debug_utils_label(self.raw) };
        }
        Ok(())
    }

    /// One barrier for a list of `(resource, from, to)`.
    pub fn barrier(&mut self, changes: &[(&dyn Resource, Access, Access)]) {
        let info = self.recorder.barriers.describe(changes);
        // SAFETY: see the struct.
        unsafe {
            self.recorder
                .device
                .raw
                .cmd_pipeline_barrier2(self.raw, &info)
        }
    }

    /// Binds a pipeline and the resources that it uses.
    pub fn bind(&mut self, pipeline: &Pipeline, inputs: Inputs) -> Result<()> {
        let set = self.recorder.descriptors.set_for(pipeline, inputs)?;
        let point = match pipeline.stages {
            vk::ShaderStageFlags::COMPUTE => vk::PipelineBindPoint::COMPUTE,
            _ => vk::PipelineBindPoint::GRAPHICS,
        };
        // SAFETY: the set has the pipeline's own layout.
        unsafe {
            self.vulkan()
                .cmd_bind_pipeline(self.raw, point, pipeline.handle.raw);
            self.vulkan().cmd_bind_descriptor_sets(
                self.raw,
                point,
                pipeline.layout.raw,
                0,
                &[set],
                &[],
            );
        }
        Ok(())
    }

    /// Binds a compute shader, with these values of specialisation constants 0, 1, and so on.
    pub fn bind_kernel(
        &mut self,
        kernel: &Kernel,
        constants: &[u32],
        inputs: Inputs,
    ) -> Result<()> {
        let pipeline = kernel.get(self, constants)?;
        self.bind(&pipeline, inputs)
    }

    pub fn push<T: Pod>(&mut self, pipeline: &Pipeline, constants: &T) {
        const {
            assert!(
                size_of::<T>().is_multiple_of(4) && size_of::<T>() <= Pipeline::PUSH_BYTES as usize
            )
        };
        let bytes = bytemuck::bytes_of(constants);
        // SAFETY: every layout has a push range for all of its stages, and the bytes fit it.
        unsafe {
            self.vulkan().cmd_push_constants(
                self.raw,
                pipeline.layout.raw,
                pipeline.stages,
                0,
                bytes,
            )
        }
    }

    pub fn dispatch(&mut self, [x, y, z]: [u32; 3]) {
        // SAFETY: see the struct.
        unsafe { self.vulkan().cmd_dispatch(self.raw, x, y, z) }
    }

    /// A pass that is one [`Self::dispatch_over`].
    pub fn pass_over(
        &mut self,
        name: &'static CStr,
        kernel: &Kernel,
        constants: &[u32],
        inputs: Inputs,
        size: UVec2,
    ) -> Result<()> {
        self.pass(name, |commands| {
            commands.dispatch_over(kernel, constants, inputs, size)
        })
    }

    /// Binds and runs a shader that takes a lane for each pixel of `size`.
    pub fn dispatch_over(
        &mut self,
        kernel: &Kernel,
        constants: &[u32],
        inputs: Inputs,
        size: UVec2,
    ) -> Result<()> {
        self.bind_kernel(kernel, constants, inputs)?;
        self.dispatch([
            size.x.div_ceil(shaders::GROUP_SIDE),
            size.y.div_ceil(shaders::GROUP_SIDE),
            1,
        ]);
        Ok(())
    }

    pub fn dispatch_indirect(&mut self, arguments: &Buffer, offset: usize) {
        // SAFETY: see the struct.
        unsafe {
            self.vulkan()
                .cmd_dispatch_indirect(self.raw, arguments.raw(), offset as u64)
        }
    }

    /// Clears the depth to zero, and records `body`'s draws into the two targets.
    pub fn render(
        &mut self,
        ids: &Image,
        depth: &Image,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.render_into(ids, Some(depth), vk::AttachmentLoadOp::LOAD, body)
    }

    /// Records `body`'s draws into one target with no depth, which is kept or cleared to zero.
    pub fn render_over(
        &mut self,
        target: &Image,
        load: vk::AttachmentLoadOp,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.render_into(target, None, load, body)
    }

    fn render_into(
        &mut self,
        color: &Image,
        depth: Option<&Image>,
        load: vk::AttachmentLoadOp,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        // A target with no view is no target.
        let [color_target, depth_target] = [Some(color), depth].map(|image| {
            vk::RenderingAttachmentInfo::default()
                .image_view(image.map(Image::view).unwrap_or_default())
                .image_layout(vk::ImageLayout::ATTACHMENT_OPTIMAL)
                .load_op(vk::AttachmentLoadOp::CLEAR)
                .store_op(vk::AttachmentStoreOp::STORE)
        });
        let color_target = [color_target.load_op(load)];
        let UVec2 {
            x: width,
            y: height,
        } = color.size();
        let area = vk::Rect2D::from(vk::Extent2D { width, height });
        let viewport = vk::Viewport::default()
            .width(width as f32)
            .height(height as f32)
            .max_depth(1.0);
        let info = vk::RenderingInfo::default()
            .render_area(area)
            .layer_count(1)
            .color_attachments(&color_target)
            .depth_attachment(&depth_target);
        // SAFETY: see the struct.
        unsafe {
            self.vulkan().cmd_begin_rendering(self.raw, &info);
            self.vulkan().cmd_set_viewport(self.raw, 0, &[viewport]);
            self.vulkan().cmd_set_scissor(self.raw, 0, &[area]);
        }
        let result = body(self);
        // SAFETY: rendering was begun above.
        unsafe { self.vulkan().cmd_end_rendering(self.raw) };
        result
    }

    /// Binds 32-bit indices.
    pub fn bind_indices(&mut self, indices: &Buffer) {
        // SAFETY: see the struct.
        unsafe {
            self.vulkan()
                .cmd_bind_index_buffer(self.raw, indices.raw(), 0, vk::IndexType::UINT32)
        }
    }

    /// Binds indices that serve this command buffer alone.
    pub fn stage_indices(&mut self, indices: &[u32]) -> Result<()> {
        let bytes: &[u8] = bytemuck::cast_slice(indices);
        let staged = self
            .recorder
            .staging
            .write(bytes.len(), |room| room.copy_from_slice(bytes))?;
        // SAFETY: see the struct.
        unsafe {
            self.vulkan().cmd_bind_index_buffer(
                self.raw,
                staged.buffer,
                staged.offset,
                vk::IndexType::UINT32,
            )
        };
        Ok(())
    }

    pub fn draw_indexed(&mut self, index_count: u32, instance_count: u32) {
        // SAFETY: see the struct.
        unsafe {
            self.vulkan()
                .cmd_draw_indexed(self.raw, index_count, instance_count, 0, 0, 0)
        }
    }

    pub fn draw_indexed_indirect(&mut self, arguments: &Buffer, offset: usize) {
        // SAFETY: see the struct.
        unsafe {
            self.vulkan()
                .cmd_draw_indexed_indirect(self.raw, arguments.raw(), offset as u64, 1, 0)
        }
    }

    pub fn draw_indirect(&mut self, arguments: &Buffer, offset: usize) {
        // SAFETY: see the struct.
        unsafe {
            self.vulkan()
                .cmd_draw_indirect(self.raw, arguments.raw(), offset as u64, 1, 0)
        }
    }
}
