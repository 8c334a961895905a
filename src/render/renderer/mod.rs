//! The renderer's public face: it owns everything, and records a frame at a time.

mod export;
mod results;
mod start;

use std::any::Any;
use std::sync::Arc;

use ash::vk;
use glam::{DVec2, UVec2};

use super::frame::{InFlight, Plan, Scaler};
use super::schedule::Features;
use super::{Embedding, Error, Outputs, ShadowTarget, Stats, View};
use crate::gpu::{self, Device, DeviceHandles, Image, Retired, Shared};
use crate::world::World;

/// Draws a [`World`].
///
/// One that a [`host`](crate::host) made waits for the GPU when it is dropped. For one on your own
/// device, see [`Renderer::new`].
pub struct Renderer {
    /// Held for the host that made it, if one did. First, since dropping it waits for the GPU.
    pub(crate) tether: Option<Arc<dyn Any + Send + Sync>>,
    device: Arc<Device>,
    shared: Arc<Shared>,
    world: World,
    plan: Plan,
    scaler: Scaler,
    features: Features,
    in_flight: Vec<InFlight>,
    /// What was replaced between frames. The next frame takes it over.
    retired: Retired,
    stats: Stats,
    previous_stats: Stats,
}

impl Renderer {
    /// A renderer on somebody else's device, which must keep at most `frames_in_flight` frames
    /// unfinished, counting the one being recorded.
    ///
    /// # Safety
    /// - The handles are valid and describe the device truly.
    /// - The renderer is dropped after the GPU has finished every frame that it recorded, and before
    ///   any of the handles is destroyed. Dropping it does not wait. That holds wherever it has
    ///   been moved, and during a panic too.
    #[allow(unsafe_code)]
    pub unsafe fn new(
        handles: DeviceHandles,
        frames_in_flight: usize,
        world: &World,
        size: UVec2,
    ) -> Result<Self, Error> {
        // SAFETY: the caller's promise.
        let device = unsafe { Device::new(handles, Box::new(())) }?;
        Self::start(world)(device, frames_in_flight, size)
    }

    /// The world that it draws.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Draws another world, or the same one with other settings, from the next frame on. On an
    /// error the old one stays.
    pub fn set_world(&mut self, world: &World) -> Result<(), Error> {
        self.features.set_world(Some(&self.world), world)?;
        self.plan.set_world(world, self.world.scene());
        self.world = world.clone();
        Ok(())
    }

    /// The size of the picture, in pixels.
    pub fn size(&self) -> UVec2 {
        self.picture().size()
    }

    /// Changes the size of the picture from the next frame on.
    pub fn resize(&mut self, size: UVec2) -> Result<(), Error> {
        if size != self.size() {
            (self.features).resize(&self.device, size, &mut self.retired)?;
        }
        Ok(())
    }

    /// The height of the ground that is drawn now at a point. Unlike [`World::ground`] it never
    /// waits, and so is coarse where the ground is still loading.
    pub fn shown_ground(&self, x: f64, z: f64) -> f32 {
        self.plan.ground.ground(x, z)
    }

    /// As [`Self::shown_ground`], but the height of the water where the sea, a lake or a river covers it.
    pub fn shown_surface(&self, x: f64, z: f64) -> f32 {
        let sea_m = self.world.scene().water.level;
        self.plan
            .ground
            .surface(x, z)
            .max(sea_m.unwrap_or(f32::MIN))
    }

    /// Whether enough ground has loaded for a picture with no holes.
    pub fn is_whole(&self) -> bool {
        self.plan.ground.is_whole()
    }

    /// Measurements of the latest finished frame.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// Measurements of the frame before that, which used the ring's other slot.
    pub fn previous_stats(&self) -> &Stats {
        &self.previous_stats
    }

    /// Draws with other shaders from the next frame on. [`Shaders::compile`](gpu::Shaders::compile)
    /// has checked that they fit. Renderers on one [`Gpu`](crate::host::Gpu) share their shaders, so
    /// give each the same.
    pub fn set_shaders(&mut self, shaders: gpu::Shaders) -> Result<(), Error> {
        self.device.set_shaders(shaders);
        self.plan.has_new_shaders = true;
        Ok(())
    }

    /// Records frame N: placing the grass into `compute`, and drawing it into `graphics`.
    ///
    /// The graphics commands begin and end with a full memory barrier, so the caller needs none of
    /// its own for the images that go in or come out, except to change their layouts. They leave
    /// pipelines, descriptor sets, push constants, the index buffer, viewport and scissor changed.
    ///
    /// It blocks while it makes a pipeline, a texture or a mesh for the first time, and with
    /// [`View::wait_for_ground`] until the ground has loaded or its timed retries have run out.
    ///
    /// # Safety
    /// - Both command buffers are recording, outside any render pass, for the queue families that
    ///   were given. With one family they may be the same buffer.
    /// - Frame N - `frames_in_flight` has finished on the GPU.
    /// - Both are submitted, `compute` first, and frames in order. On two queues, semaphores make
    ///   graphics N wait for compute N, and compute N wait for graphics N - 2, at all stages.
    /// - The images in `embedding` are as [`InputImage`](super::InputImage) describes, belong to the
    ///   graphics family, and live until frame N has finished.
    /// - After an error other than [`Error::Invalid`] or [`Error::World`], which record nothing, neither
    ///   buffer is submitted and the renderer is only dropped.
    #[allow(unsafe_code)]
    pub unsafe fn record(
        &mut self,
        view: &View,
        embedding: &Embedding,
        compute: vk::CommandBuffer,
        graphics: vk::CommandBuffer,
    ) -> Result<Outputs, Error> {
        embedding.check(&view.camera)?;
        // SAFETY: the caller's promises.
        let outputs = unsafe { self.record_frame(view, Some(embedding), compute, graphics) }?;
        Ok(outputs.expect("an embedded frame has outputs"))
    }

    /// Draws the trees, rock and meshes of the frame that was last recorded into one of the engine's shadow
    /// maps of the sun, beside what is there. It begins and ends with a full memory barrier, and leaves state
    /// changed as [`Self::record`] does.
    ///
    /// # Safety
    /// - `graphics` is recording, outside any render pass. It follows that frame's graphics commands, and the
    ///   semaphore or fence that says the frame has finished waits for it too.
    /// - The target is as [`ShadowTarget`] describes, and lives until then.
    #[allow(unsafe_code)]
    pub unsafe fn record_shadow(
        &mut self,
        target: &ShadowTarget,
        graphics: vk::CommandBuffer,
    ) -> Result<(), Error> {
        let invalid = |problem: &str| Err(Error::Invalid(problem.into()));
        let Some(last) = self.plan.number.checked_sub(1) else {
            return invalid("there is no frame to take shadows from; record one first");
        };
        if !target.is_valid()
            || target.size.max_element() > self.device.limits.max_framebuffer_width
        {
            return invalid(
                "the shadow map is not valid; give a view with a depth format, its size, and an orthographic matrix",
            );
        }
        let index = (last % self.in_flight.len() as u64) as usize;
        // SAFETY: the caller's promise.
        let commands = &mut unsafe { self.in_flight[index].graphics.resume(graphics) };
        Ok(
            (self.features.caster).record(
                commands,
                &self.plan,
                self.features.surfaces(),
                target,
            )?,
        )
    }

    /// With no embedding it records nothing that only an engine needs.
    ///
    /// # Safety
    /// As for [`Self::record`].
    #[allow(unsafe_code)]
    pub(crate) unsafe fn record_frame(
        &mut self,
        view: &View,
        embedding: Option<&Embedding>,
        compute: vk::CommandBuffer,
        graphics: vk::CommandBuffer,
    ) -> Result<Option<Outputs>, Error> {
        view.check()?;
        let index = (self.plan.number % self.in_flight.len() as u64) as usize;
        self.collect(index)?;
        let (scene, size) = (self.world.drawn_scene(), self.size());
        let (plan, features) = (&mut self.plan, &mut self.features);
        let alone = Embedding {
            jitter_px: view.still.is_centred.then(Default::default),
            ..Embedding::default()
        };
        // An engine's images have the picture's size, and so do a still's passes.
        let may_scale = embedding.is_none() && !view.still.is_full_size;
        let sizes = self.scaler.sizes(size, may_scale.then_some(&scene.render));
        plan.update(scene, view, embedding.copied().unwrap_or(alone), sizes)?;
        features.resize_frame(&self.device, sizes.room, &mut self.retired)?;
        features.plan(&self.device, plan, &self.world, view)?;

        let frame = &mut self.in_flight[index];
        // SAFETY: the caller's promises are the recorder's.
        let commands = &mut unsafe { frame.compute.begin(compute) }?;
        commands.retired().take_over(&mut self.retired);
        features.compute(commands, plan, &frame.counters)?;
        // SAFETY: as above.
        let commands = &mut unsafe { frame.graphics.begin(graphics) }?;
        features.graphics(
            commands,
            plan,
            embedding.is_some(),
            [&frame.tally, &frame.mesh_work],
        )?;
        features.prepare(commands, scene)?;
        frame.impostor_capacity = features.meshes.impostor_capacity();

        frame.unmarked.clear();
        let unmarked = |&probe: &DVec2| self.world.unmarked_share(probe, view.time_s);
        frame.unmarked.extend(view.probes.iter().map(unmarked));
        frame.recorded = Some(features.grass.recorded(
            plan,
            features.plants.capacity(),
            features.plants.density_share(),
        ));
        plan.finish();
        self.stats.pending_chunks = plan.ground.pending();
        self.stats.traffic = plan.ground.traffic();
        Ok(embedding.and_then(|_| features.embed.outputs(&features.shading, &features.post)))
    }

    pub(crate) fn has_picture(&self) -> bool {
        self.features.post.has_history()
    }

    /// The last frame's picture, as sRGB-encoded bytes.
    pub(crate) fn picture(&self) -> &Image {
        self.features.post.picture()
    }

    /// The last frame's anti-aliased radiance, through the lens and shutter, as half floats.
    pub(crate) fn radiance(&self) -> &Image {
        self.features.post.exposed()
    }

    /// The last frame's uniforms and resources.
    #[cfg(test)]
    pub(crate) fn last_frame(&self) -> (&gpu::shaders::Frame, impl gpu::Bindings) {
        (&self.plan.frame, self.features.surfaces())
    }

    #[cfg(test)]
    pub(crate) fn note_frame_time(&mut self, gpu_ms: f64) {
        self.scaler.note(&self.world.scene().render, gpu_ms);
    }

    #[cfg(test)]
    pub(crate) fn last_grass(&self) -> &gpu::shaders::GrassFrame {
        self.features.grass.frame()
    }

    /// The last frame's bodies and marks, and their bins.
    #[cfg(test)]
    pub(crate) fn last_interaction(&self) -> (&gpu::shaders::InteractionFrame, &[u32]) {
        self.features.interaction.last_frame()
    }

    /// The last frame's depths, ids and motion vectors.
    #[cfg(test)]
    pub(crate) fn visibility(&self) -> [&Image; 3] {
        let Features {
            visibility,
            shading,
            ..
        } = &self.features;
        [visibility.depth(), visibility.ids(), shading.motion()]
    }

    /// The last frame's mesh queues, and its instances.
    #[cfg(test)]
    pub(crate) fn last_instances(&self) -> [&crate::gpu::Buffer; 2] {
        self.features.meshes.instances()
    }
}
