//! Drawing without a window.

use std::time::Duration;

use glam::UVec2;

use super::frames::{Frames, Presentation};
use super::paint::Painter;
use super::{Gpu, GpuOptions, Painting, Picture, Preload, Radiance};
use crate::Camera;
use crate::gpu::{Access, Buffer, Image};
use crate::render::{Error, Renderer, View};
use crate::world::World;

/// Draws frames into an image that can be read back.
///
/// [`Error::Invalid`] and [`Error::World`] leave it as it was. Once recording or submitting has
/// failed in any other way, it gives only errors: drop it and make a new one.
pub struct Offscreen {
    pub(super) frames: Frames,
    painter: Painter,
}

impl Offscreen {
    /// Prepares to draw `world` at a size in pixels.
    pub fn new(gpu: &Gpu, world: &World, size: UVec2) -> Result<Self, Error> {
        Self::preloaded(gpu, Preload::start(world), size)
    }

    /// As [`Self::new`], for a world that has had a head start.
    pub fn preloaded(gpu: &Gpu, preload: Preload, size: UVec2) -> Result<Self, Error> {
        Ok(Self {
            frames: Frames::new(gpu, preload, size)?,
            painter: Painter::default(),
        })
    }

    /// The renderer, for its statistics.
    pub fn renderer(&self) -> &Renderer {
        &self.frames.renderer
    }

    /// The renderer, to change its world, its size or its shaders. While another renderer is in
    /// its place, drawing and reading back are errors.
    pub fn renderer_mut(&mut self) -> &mut Renderer {
        &mut self.frames.renderer
    }

    /// Submits a frame. It waits only if the GPU is several frames behind.
    pub fn draw(&mut self, view: &View) -> Result<(), Error> {
        self.frames
            .draw(view, Presentation::default(), |_, _| Ok(()))
    }

    /// How long the last frame took to record and submit, not counting waits for the GPU.
    pub fn cpu_time(&self) -> Duration {
        self.frames.cpu_time
    }

    /// Waits for every frame, so that the statistics are the last one's.
    pub fn finish(&mut self) -> Result<(), Error> {
        self.frames.finish()
    }

    /// Lays `painting` over the last frame's picture.
    pub fn paint(&mut self, painting: &Painting) -> Result<(), Error> {
        self.frames.check_drawn()?;
        self.frames.run_now(|commands, renderer| {
            self.painter.record(commands, painting, renderer.picture())
        })
    }

    /// The last frame, tone-mapped.
    pub fn picture(&mut self) -> Result<Picture, Error> {
        self.frames.picture()
    }

    /// The last frame in linear light, before bloom, white balance and the tone map.
    pub fn radiance(&mut self) -> Result<Radiance, Error> {
        self.frames.check_drawn()?;
        let halves: Vec<[u16; 4]> = self.frames.read(Renderer::radiance)?;
        let linear = |[red, green, blue, _]: [u16; 4]| {
            [red, green, blue].map(|bits| half::f16::from_bits(bits).to_f32())
        };
        Ok(Radiance {
            size: self.renderer().size(),
            pixels: halves.into_iter().map(linear).collect(),
        })
    }
}

impl Frames {
    fn check_drawn(&self) -> Result<(), Error> {
        self.check()?;
        self.renderer
            .has_picture()
            .then_some(())
            .ok_or(Error::Invalid(
                "nothing has been drawn at this size yet; draw a frame first".into(),
            ))
    }

    pub(super) fn picture(&mut self) -> Result<Picture, Error> {
        self.check_drawn()?;
        let pixels: Vec<[u8; 4]> = self.read(Renderer::picture)?;
        let pixels = pixels
            .into_iter()
            .map(|[red, green, blue, _]| [red, green, blue])
            .collect();
        Ok(Picture {
            size: self.renderer.size(),
            pixels,
        })
    }

    /// Copies one of the renderer's images, whose texels are `T`, to the CPU.
    pub(super) fn read<T: bytemuck::Pod>(
        &mut self,
        image: impl Fn(&Renderer) -> &Image,
    ) -> Result<Vec<T>, Error> {
        let bytes = image(&self.renderer).size().element_product() as usize * size_of::<T>();
        let target = Buffer::mapped(&self.gpu.device, "picture read-back", bytes)?;
        self.run_now(|commands, renderer| {
            commands.barrier(&[(image(renderer), Access::Anything, Access::TransferRead)]);
            commands.copy_pixels(image(renderer), &target);
            commands.barrier(&[
                (image(renderer), Access::TransferRead, Access::ComputeRead),
                (&target, Access::TransferWrite, Access::HostRead),
            ]);
            Ok(())
        })?;
        Ok(bytemuck::pod_collect_to_vec(&target.bytes()[..bytes]))
    }
}

/// Draws one instant on the best GPU, as the average of `samples` jittered samples.
///
/// ```no_run
/// use sward::{glam::UVec2, scene::Scene, world::World};
///
/// let world = World::open(Scene::open("meadow")?)?;
/// let picture = sward::host::render_still(&world, world.start_camera()?, UVec2::new(1280, 720), 16)?;
/// picture.save("meadow.png")?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn render_still(
    world: &World,
    camera: Camera,
    size: UVec2,
    samples: u32,
) -> Result<Picture, Error> {
    let mut offscreen = Offscreen::new(&Gpu::new(&GpuOptions::default())?, world, size)?;
    let view = View {
        wait_for_ground: true,
        ..View::new(camera, 0.0)
    };
    for _ in 0..samples.max(1) {
        offscreen.draw(&view)?;
    }
    offscreen.picture()
}
