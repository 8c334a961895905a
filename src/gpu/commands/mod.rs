//! Recording into a command buffer.

mod draw;
mod fill;
mod kernel;
mod transfer;

use std::any::Any;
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
    Access, Buffer, Device, Inputs, PassTime, Pipeline, Pool, Resource, Result, Retired, shaders,
};

pub use kernel::{Kernel, Kernels, Variants};

/// What the views of one world upload once between them, by a hash of what it was made from. Their frames are
/// submitted in the order in which they were recorded.
pub type Shared = Pool<u64, dyn Any + Send + Sync>;

/// All that one command buffer needs until it has run. It serves one frame in flight.
pub struct Recorder {
    device: Arc<Device>,
    descriptors: DescriptorPool,
    profiler: Profiler,
    staging: Staging,
    barriers: Barriers,
    retired: Retired,
    shared: Arc<Shared>,
}

impl Recorder {
    pub fn new(device: &Arc<Device>, name: &str, shared: Arc<Shared>) -> Result<Self> {
        Ok(Self {
            shared,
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

    /// Goes on with the last recording, in that or a later buffer of the same submission.
    ///
    /// # Safety
    /// `raw` must be recording, outside any render pass.
    pub unsafe fn resume(&mut self, raw: vk::CommandBuffer) -> Commands<'_> {
        self.profiler.interrupt();
        Commands {
            raw,
            recorder: self,
        }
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

    /// What another view has made for `key`, or else what `make` does.
    pub fn shared<T: Any + Send + Sync>(
        &mut self,
        key: u64,
        make: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Arc<T>> {
        let found = (self.recorder.shared.clone()).get(key, || Ok(Arc::new(make(self)?)))?;
        Ok(found
            .downcast()
            .expect("a key stands for one kind of thing"))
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
        let timed = unsafe { self.recorder.profiler.begin(self.raw, name) };
        body(self)?;
        if let Some(pass) = timed {
            // SAFETY: `begin` gave this pass.
            unsafe { self.recorder.profiler.end(self.raw, pass) };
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

    /// Makes a pipeline that a later frame may need, so that it does not stall for it.
    pub fn prepare(&mut self, kernel: &Kernel, constants: &[u32]) -> Result<()> {
        kernel.get(self, constants).map(drop)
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

    /// Dispatches any number of groups, in rows short enough for every device.
    pub fn dispatch_rows(&mut self, groups: u32) {
        let row = shaders::DISPATCH_ROW;
        self.dispatch([groups.min(row), groups.div_ceil(row), 1]);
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
}
