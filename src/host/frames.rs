//! Submits frames to the two queues, with one timeline semaphore for each.
//!
//! ```text
//! compute    | N   |      | N+1 |          | N+2 |        compute N waits for graphics N-2,
//! graphics         | N              | N+1            |    and graphics N for compute N
//! ```

use std::time::{Duration, Instant};

use ash::vk;

use super::guard::Guard;
use super::{Gpu, Preload};
use crate::gpu::{self, Commands, Owned, Recorder};
use crate::render::{Error, Renderer, View};

/// With three, the CPU records a frame while one is being placed and another drawn.
pub const FRAMES_IN_FLIGHT: usize = 3;

/// A command buffer with a pool of its own, which is the cheapest way to reset one.
struct CommandBuffer {
    pool: Owned<vk::CommandPool>,
    raw: vk::CommandBuffer,
}

impl CommandBuffer {
    fn new(gpu: &Gpu, name: &str, family: u32) -> gpu::Result<Self> {
        let device = &gpu.device;
        let info = vk::CommandPoolCreateInfo::default()
            .queue_family_index(family)
            .flags(vk::CommandPoolCreateFlags::TRANSIENT);
        // SAFETY: the pool is new, and frees its buffer.
        unsafe {
            let pool = Owned::new(device, name, device.raw.create_command_pool(&info, None)?);
            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(pool.raw())
                .command_buffer_count(1);
            let raw = device.raw.allocate_command_buffers(&info)?[0];
            device.set_name(raw, name);
            Ok(Self { pool, raw })
        }
    }

    /// # Safety
    /// Its last submission must have finished.
    unsafe fn begin(&self) -> gpu::Result<vk::CommandBuffer> {
        let device = &self.pool.device().raw;
        let info = vk::CommandBufferBeginInfo::default()
            .flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the caller's promise.
        unsafe {
            device.reset_command_pool(self.pool.raw(), Default::default())?;
            device.begin_command_buffer(self.raw, &info)?;
        }
        Ok(self.raw)
    }
}

struct Frame {
    compute: CommandBuffer,
    graphics: CommandBuffer,
    /// For what the host records after the renderer.
    recorder: Recorder,
}

/// Binary semaphores round a frame's graphics work, for a swapchain.
#[derive(Default)]
pub struct Presentation {
    pub wait: Option<vk::SemaphoreSubmitInfo<'static>>,
    pub signal: Option<vk::SemaphoreSubmitInfo<'static>>,
}

/// A renderer with the means to run it.
pub struct Frames {
    pub gpu: Gpu,
    /// Safe code can swap this for another, so `guard` is asked before it is used on the GPU.
    pub renderer: Renderer,
    guard: Guard,
    /// How long the last frame took to record and submit, not counting waits for the GPU.
    pub cpu_time: Duration,
    frames: Vec<Frame>,
    /// For what runs between frames, such as a read-back.
    between: (CommandBuffer, Recorder),
    compute_done: Owned<vk::Semaphore>,
    graphics_done: Owned<vk::Semaphore>,
    /// Each timeline reaches N + 1 when its queue has finished frame N.
    submitted: u64,
}

fn reached(timeline: &Owned<vk::Semaphore>, value: u64) -> vk::SemaphoreSubmitInfo<'static> {
    vk::SemaphoreSubmitInfo::default()
        .semaphore(timeline.raw())
        .value(value)
        .stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
}

impl Frames {
    pub fn new(gpu: &Gpu, preload: Preload, size: glam::UVec2) -> Result<Self, Error> {
        let device = &gpu.device;
        let frame = |name: &str| -> gpu::Result<Frame> {
            Ok(Frame {
                compute: CommandBuffer::new(gpu, &format!("{name} compute"), device.families[1])?,
                graphics: CommandBuffer::new(gpu, &format!("{name} graphics"), device.families[0])?,
                recorder: Recorder::new(device, &format!("{name} host"), Default::default())?,
            })
        };
        let timeline = |name: &str| -> gpu::Result<Owned<vk::Semaphore>> {
            let mut kind =
                vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE);
            let info = vk::SemaphoreCreateInfo::default().push_next(&mut kind);
            // SAFETY: the semaphore is new.
            Ok(unsafe { Owned::new(device, name, device.raw.create_semaphore(&info, None)?) })
        };
        let mut renderer = preload.0(device.clone(), FRAMES_IN_FLIGHT, size)?;
        gpu.tune_once(renderer.world().scene());
        Ok(Self {
            gpu: gpu.clone(),
            guard: Guard::new(gpu, &mut renderer),
            renderer,
            cpu_time: Duration::ZERO,
            frames: (0..FRAMES_IN_FLIGHT)
                .map(|index| frame(&format!("frame {index}")))
                .collect::<gpu::Result<_>>()?,
            between: (
                CommandBuffer::new(gpu, "read-back", device.families[0])?,
                Recorder::new(device, "read-back", Default::default())?,
            ),
            compute_done: timeline("compute timeline")?,
            graphics_done: timeline("graphics timeline")?,
            submitted: 0,
        })
    }

    /// Fails if the renderer is another's, or an earlier failure has left its state unknown.
    pub fn check(&self) -> Result<(), Error> {
        self.guard.check(&self.renderer)
    }

    /// Does `work`, unless [`Self::check`] fails. If that is cut short, nothing more is done.
    fn guarded(&mut self, work: impl FnOnce(&mut Self) -> Result<(), Error>) -> Result<(), Error> {
        self.check()?;
        self.guard.begin();
        let result = work(self);
        self.guard.end(&result);
        result
    }

    /// Blocks until there is room for another frame in flight, and returns its index among them.
    pub fn wait_for_room(&self) -> gpu::Result<usize> {
        let (semaphores, values) = (
            [self.graphics_done.raw()],
            [(self.submitted + 1).saturating_sub(FRAMES_IN_FLIGHT as u64)],
        );
        let info = vk::SemaphoreWaitInfo::default()
            .semaphores(&semaphores)
            .values(&values);
        // SAFETY: that value has been submitted.
        unsafe { self.gpu.device.raw.wait_semaphores(&info, u64::MAX) }?;
        Ok(self.submitted as usize % FRAMES_IN_FLIGHT)
    }

    /// Draws a frame. `after` may record more on the graphics queue, such as a copy to a swapchain.
    pub fn draw(
        &mut self,
        view: &View,
        presentation: Presentation,
        after: impl FnOnce(&mut Commands, &Renderer) -> gpu::Result<()>,
    ) -> Result<(), Error> {
        self.guarded(|this| {
            let index = this.wait_for_room()?;
            let started = Instant::now();
            let frame = &mut this.frames[index];
            // SAFETY: this frame's last use has finished, and `submit` orders the queues as `record` asks.
            let buffers = unsafe {
                let [compute, graphics] = [frame.compute.begin()?, frame.graphics.begin()?];
                this.renderer.record_frame(view, None, compute, graphics)?;
                after(&mut frame.recorder.begin(graphics)?, &this.renderer)?;
                [compute, graphics]
            };
            this.submit(buffers, presentation)?;
            this.cpu_time = started.elapsed();
            Ok(())
        })
    }

    fn submit(
        &mut self,
        [compute, graphics]: [vk::CommandBuffer; 2],
        presentation: Presentation,
    ) -> gpu::Result<()> {
        let (device, queues, number) = (&self.gpu.device.raw, self.gpu.queues(), self.submitted);
        // On one queue, the renderer's barriers do what these two semaphores would.
        let slot_free = queues
            .compute
            .map(|_| reached(&self.graphics_done, number.saturating_sub(1)));
        let slot_full = queues
            .compute
            .map(|_| reached(&self.compute_done, number + 1));
        let drawn = Some(reached(&self.graphics_done, number + 1));
        // Each list is its semaphores that are there, with no allocation.
        let [(waits, wait_count), (signals, signal_count)] =
            [[slot_full, presentation.wait], [drawn, presentation.signal]].map(
                |[first, second]| {
                    let count = usize::from(first.is_some()) + usize::from(second.is_some());
                    (
                        [
                            first.or(second).unwrap_or_default(),
                            second.unwrap_or_default(),
                        ],
                        count,
                    )
                },
            );
        let buffers =
            [compute, graphics].map(|it| vk::CommandBufferSubmitInfo::default().command_buffer(it));
        let both = [
            vk::SubmitInfo2::default()
                .wait_semaphore_infos(slot_free.as_slice())
                .command_buffer_infos(&buffers[..1])
                .signal_semaphore_infos(slot_full.as_slice()),
            vk::SubmitInfo2::default()
                .wait_semaphore_infos(&waits[..wait_count])
                .command_buffer_infos(&buffers[1..])
                .signal_semaphore_infos(&signals[..signal_count]),
        ];
        // SAFETY: each buffer is recording and belongs to its queue's family, and the queues are locked.
        unsafe {
            device.end_command_buffer(compute)?;
            device.end_command_buffer(graphics)?;
            if let Some(queue) = queues.compute {
                device.queue_submit2(queue, &both[..1], vk::Fence::null())?;
            }
            // One queue gets one call. Where all memory is mapped, RenderDoc would take what the GPU wrote between
            // two for the program's own writes.
            let rest = &both[usize::from(queues.compute.is_some())..];
            device.queue_submit2(queues.graphics, rest, vk::Fence::null())?;
        }
        self.submitted += 1;
        Ok(())
    }

    /// Unsignals the semaphore that a frame would have waited for, had it been submitted.
    #[cfg(feature = "window")]
    pub fn abandon(&mut self, presentation: Presentation) {
        let info = vk::SubmitInfo2::default().wait_semaphore_infos(presentation.wait.as_slice());
        let (device, queues) = (&self.gpu.device.raw, self.gpu.queues());
        // SAFETY: the semaphore is to be signalled, nothing else waits for it, and the queue is locked.
        let submitted =
            unsafe { device.queue_submit2(queues.graphics, &[info], vk::Fence::null()) };
        if let Err(error) = submitted {
            self.guard.fail(&gpu::Error::from(error));
        }
    }

    /// Waits for every frame, and collects their statistics.
    pub fn finish(&mut self) -> Result<(), Error> {
        self.guarded(|this| {
            this.gpu.wait_idle()?;
            Ok(this.renderer.collect_all()?)
        })
    }

    /// Runs commands on the graphics queue after every frame, and waits for them.
    pub fn run_now(
        &mut self,
        record: impl FnOnce(&mut Commands, &Renderer) -> gpu::Result<()>,
    ) -> Result<(), Error> {
        self.finish()?;
        self.guarded(|this| Ok(this.run_on_idle_device(record)?))
    }

    fn run_on_idle_device(
        &mut self,
        record: impl FnOnce(&mut Commands, &Renderer) -> gpu::Result<()>,
    ) -> gpu::Result<()> {
        let device = &self.gpu.device.raw;
        let (buffer, recorder) = &mut self.between;
        // SAFETY: the device is idle, and the queue is locked for the submission.
        unsafe {
            let raw = buffer.begin()?;
            record(&mut recorder.begin(raw)?, &self.renderer)?;
            device.end_command_buffer(raw)?;
            device.queue_submit(
                self.gpu.queues().graphics,
                &[vk::SubmitInfo::default().command_buffers(&[raw])],
                vk::Fence::null(),
            )?;
        }
        self.gpu.wait_idle()
    }
}

impl Drop for Frames {
    fn drop(&mut self) {
        // On a lost device this fails, and then nothing is running either.
        let _ = self.gpu.wait_idle();
    }
}
