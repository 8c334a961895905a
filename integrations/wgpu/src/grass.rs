//! A renderer that submits its own frames, which is what makes it safe.

use std::collections::VecDeque;

use sward::ash::vk;
use sward::glam::UVec2;
use sward::render::{self, Embedding, Renderer, View};
use sward::world::World;

use crate::inputs::Used;
use crate::outputs::{Lent, RESTING};
use crate::wgpu::hal::api::Vulkan;
use crate::wgpu::{CommandEncoder, Device, PollType, Queue, SubmissionIndex, TextureTransition};
use crate::{Error, Inputs, Outputs, ShadowMap};

const FRAMES_IN_FLIGHT: usize = 3;

/// Draws one view of a [`World`]. Dropping it waits for the GPU.
pub struct Grass {
    /// The last submission of each unfinished frame, the oldest first, with what it uses.
    in_flight: VecDeque<(SubmissionIndex, Vec<Used>)>,
    lent: Lent,
    /// Why nothing more can be drawn.
    failure: Option<String>,
    renderer: Renderer,
    /// After the renderer, which they must outlive.
    queue: Queue,
    device: Device,
}

impl Grass {
    /// `device` and `queue` are those that [`request_device`](crate::request_device) gave.
    pub fn new(device: &Device, queue: &Queue, world: &World, size: UVec2) -> Result<Self, Error> {
        let handles = crate::device::handles(device)?;
        // SAFETY: the handles are the device's, which this keeps, and it waits for the GPU when it is dropped.
        let renderer = unsafe { Renderer::new(handles, FRAMES_IN_FLIGHT, world, size) }?;
        Ok(Self::of(renderer, device, queue))
    }

    /// Another view of the same world, as [`Renderer::new_view`] describes.
    pub fn new_view(&self, size: UVec2) -> Result<Self, Error> {
        // SAFETY: as in `new`. Each frame is submitted as soon as it is recorded.
        let renderer = unsafe { self.renderer.new_view(size) }?;
        Ok(Self::of(renderer, &self.device, &self.queue))
    }

    fn of(renderer: Renderer, device: &Device, queue: &Queue) -> Self {
        Self {
            in_flight: VecDeque::new(),
            lent: Lent::default(),
            failure: None,
            renderer,
            queue: queue.clone(),
            device: device.clone(),
        }
    }

    /// For its world, size and statistics.
    pub fn renderer(&self) -> &Renderer {
        &self.renderer
    }

    /// As [`Renderer::set_world`].
    pub fn set_world(&mut self, world: &World) -> Result<(), Error> {
        Ok(self.renderer.set_world(world)?)
    }

    /// As [`Renderer::resize`].
    pub fn resize(&mut self, size: UVec2) -> Result<(), Error> {
        Ok(self.renderer.resize(size)?)
    }

    /// Records a frame and submits it, so submit what draws `inputs` first. They take the place of the images in
    /// `embedding`. It waits while three earlier frames are unfinished.
    pub fn draw(
        &mut self,
        view: &View,
        embedding: &Embedding,
        inputs: Inputs,
    ) -> Result<Outputs, Error> {
        let (mut embedding, size) = (*embedding, self.renderer.size());
        let used = inputs.enter(&mut embedding, size)?;
        if self
            .lent
            .textures()
            .any(|own| used.iter().any(|it| it.texture == *own))
        {
            return Err(Error::Texture {
                name: "input",
                remedy: "it is one of Sward's outputs, so copy it first",
            });
        }
        if self.in_flight.len() == FRAMES_IN_FLIGHT {
            let submission_index = Some(self.in_flight[0].0.clone());
            self.device
                .poll(PollType::Wait {
                    submission_index,
                    timeout: None,
                })
                .map_err(Error::device)?;
            self.in_flight.pop_front();
        }
        // SAFETY: the oldest frame has finished, and this one is submitted below with its inputs in their layouts.
        let (encoder, images) =
            self.record(|renderer, raw| unsafe { renderer.record(view, &embedding, raw, raw) })?;
        // SAFETY: Sward keeps an image until the frame after its last use has finished, and that frame drops its texture.
        let (lent, outputs) = unsafe { Lent::new(&self.device, size, images, &mut self.lent) };
        let index = self.submit(&lent, &used, encoder)?;
        self.in_flight.push_back((index, used));
        self.lent = lent;
        Ok(outputs)
    }

    /// Draws the trees, rock and meshes of the last frame into the host's shadow map of the sun, beside what has
    /// been submitted to it, and with `canopy` the grass too. The map must have been cleared.
    pub fn cast_shadows(&mut self, map: ShadowMap, canopy: bool) -> Result<(), Error> {
        let (mut used, mut targets) = map.targets()?;
        let (encoder, ()) = self.record(|renderer, raw| {
            targets.iter_mut().try_for_each(|target| {
                target.canopy = canopy;
                // SAFETY: it is submitted below, after the last frame and as a part of it.
                unsafe { renderer.record_shadow(target, raw) }
            })
        })?;
        let index = self.submit(&Lent::default(), &used, encoder)?;
        if let Some(frame) = self.in_flight.back_mut() {
            frame.0 = index;
            frame.1.append(&mut used);
        }
        Ok(())
    }

    /// wgpu lets an encoder take either its own commands or raw ones, so Sward's have one to themselves.
    fn record<T>(
        &mut self,
        record: impl FnOnce(&mut Renderer, vk::CommandBuffer) -> Result<T, render::Error>,
    ) -> Result<(CommandEncoder, T), Error> {
        if let Some(failure) = &self.failure {
            return Err(Error::device(failure));
        }
        let mut encoder = self.device.create_command_encoder(&Default::default());
        // SAFETY: the command buffer is only recorded into.
        let recorded = unsafe {
            encoder.as_hal_mut::<Vulkan, _, _>(|it| {
                it.map(|it| record(&mut self.renderer, it.raw_handle()))
            })
        };
        let recorded = recorded.ok_or_else(|| Error::device("it gives no command buffer"))?;
        if let Err(render::Error::Gpu(cause)) = &recorded {
            self.failure = Some(cause.to_string());
        }
        Ok((encoder, recorded?))
    }

    fn submit(
        &mut self,
        lent: &Lent,
        used: &[Used],
        raw: CommandEncoder,
    ) -> Result<SubmissionIndex, Error> {
        let own = lent
            .textures()
            .chain(self.lent.textures())
            .map(|it| (it, RESTING));
        let states = own.chain(used.iter().map(|it| (&it.texture, it.state)));
        let mut before = self.device.create_command_encoder(&Default::default());
        before.transition_resources(
            [].into_iter(),
            states.map(|(texture, state)| TextureTransition {
                texture,
                selector: None,
                state,
            }),
        );
        let index = crate::version::submit(&self.queue, [before.finish(), raw.finish()]);
        index.ok_or_else(|| Error::device(self.failure.insert("it refused a frame".into())))
    }
}

impl Drop for Grass {
    fn drop(&mut self) {
        self.lent = Lent::default();
        // If this fails the device is lost, and nothing is running.
        let _ = self.device.poll(PollType::wait_indefinitely());
    }
}
