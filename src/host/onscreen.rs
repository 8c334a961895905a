//! Drawing to a window.

use std::time::Duration;

use glam::UVec2;

use super::frames::{FRAMES_IN_FLIGHT, Frames};
use super::paint::Painter;
use super::swapchain::{Swapchain, Wish};
use super::{Gpu, Painting, Picture, Preload, Surface};
use crate::render::{Error, Renderer, View};
use crate::world::World;

/// Draws frames and presents them.
///
/// [`Error::Invalid`] and [`Error::World`] leave it usable. Once recording or submitting has
/// failed in any other way, it gives only errors: drop it and make a new one.
pub struct Onscreen {
    /// First, since dropping it waits for the GPU.
    frames: Frames,
    painters: [Painter; FRAMES_IN_FLIGHT],
    swapchain: Swapchain,
    before_present: Option<Box<dyn FnMut()>>,
    /// Whether frames wait for the display. It is on at first, and stays on where it must.
    pub vsync: bool,
}

impl Onscreen {
    /// Prepares to draw `world`, given both halves of one call to [`Gpu::for_window`].
    ///
    /// # Panics
    /// If they come from different calls.
    pub fn new(gpu: &Gpu, surface: Surface, world: &World) -> Result<Self, Error> {
        Self::preloaded(gpu, surface, Preload::start(world))
    }

    /// As [`Self::new`], for a world that has had a head start.
    ///
    /// # Panics
    /// As for [`Self::new`].
    pub fn preloaded(gpu: &Gpu, surface: Surface, preload: Preload) -> Result<Self, Error> {
        assert!(
            surface.functions.instance() == gpu.instance.raw.handle(),
            "the surface is not this GPU's"
        );
        Ok(Self {
            frames: Frames::new(gpu, preload, UVec2::ONE)?,
            painters: Default::default(),
            swapchain: Swapchain::new(gpu, surface)?,
            before_present: None,
            vsync: true,
        })
    }

    /// The renderer, for its statistics.
    pub fn renderer(&self) -> &Renderer {
        &self.frames.renderer
    }

    /// The renderer, to change its world or its shaders. Its size follows the window. While another
    /// renderer is in its place, drawing and reading back are errors.
    pub fn renderer_mut(&mut self) -> &mut Renderer {
        &mut self.frames.renderer
    }

    /// Has `notify` called just before each picture that waits for the display is presented.
    ///
    /// With winit, call `Window::pre_present_notify` in it. On Wayland a hidden window is then not
    /// asked to redraw; otherwise presenting to it blocks until it is shown again.
    pub fn before_present(&mut self, notify: impl FnMut() + 'static) {
        self.before_present = Some(Box::new(notify));
    }

    /// Draws a frame with `painting` over it, for a window that is now `window_size` pixels large.
    /// Returns false, having drawn nothing, while the window has no pixels or takes no picture.
    pub fn draw(
        &mut self,
        window_size: UVec2,
        view: &View,
        painting: &Painting,
    ) -> Result<bool, Error> {
        self.frames.check()?;
        let wish = Wish {
            size: window_size,
            vsync: self.vsync,
        };
        if window_size.min_element() == 0 {
            return Ok(false);
        }
        if !self.swapchain.fits(wish) {
            self.frames.finish()?;
            self.swapchain.remake(wish)?;
            if !self.swapchain.fits(wish) {
                return Ok(false);
            }
        }
        self.frames.renderer.resize(self.swapchain.picture_size)?;
        let index = self.frames.wait_for_room()?;
        let Some(target) = self.swapchain.acquire(index)? else {
            return Ok(false);
        };
        let drawn = self
            .frames
            .draw(view, target.presentation(), |commands, renderer| {
                self.painters[index].record(commands, painting, renderer.picture())?;
                commands.pass(c"present", |commands| {
                    self.swapchain
                        .record_copy(commands, renderer.picture(), target)
                })
            });
        if let Err(error) = drawn {
            self.frames.abandon(target.presentation());
            self.swapchain.discard();
            return Err(error);
        }
        if let Some(notify) = self.before_present.as_mut().filter(|_| self.vsync) {
            notify();
        }
        self.swapchain.present(target)?;
        Ok(true)
    }

    /// How long the last frame took to record and submit, not counting waits for the GPU.
    pub fn cpu_time(&self) -> Duration {
        self.frames.cpu_time
    }

    /// Waits for every frame, so that the statistics are the last one's.
    pub fn finish(&mut self) -> Result<(), Error> {
        self.frames.finish()
    }

    /// The last frame as it was shown, painting and all.
    pub fn picture(&mut self) -> Result<Picture, Error> {
        self.frames.picture()
    }
}
