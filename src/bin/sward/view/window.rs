//! The window and its events.

use std::sync::Arc;
use std::time::{Duration, Instant};

use sward::glam::UVec2;
use sward::host::{Gpu, Preload};
use sward::render::GpuError;
use sward::world::World;
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Window, WindowId};

use super::Args;
use super::commands::Command;
use super::input::split_input;
use super::session::Session;
use crate::Result;
use crate::hud::{ATLAS_SIDE, LEAST_WIDTH};

/// How often a window that cannot be seen looks for changed files.
const IDLE_STEP: Duration = Duration::from_millis(100);
const TITLE_EVERY: Duration = Duration::from_millis(500);
const SIZE: LogicalSize<u32> = LogicalSize::new(1280, 720);
/// A software device takes about a second for a million pixels.
const SOFTWARE_SIZE: PhysicalSize<u32> = PhysicalSize::new(800, 450);

pub struct App {
    /// Taken when the window opens.
    start: Option<(Args, World, Preload)>,
    open: Option<Open>,
    outcome: Result,
}

struct Open {
    session: Session,
    input: egui_winit::State,
    window: Arc<Window>,
    is_occluded: bool,
    is_drawing: bool,
    title: String,
    /// When the title's frame time was last measured, and the frames drawn until then.
    titled: (Instant, u32),
    frame_time: String,
}

impl App {
    pub fn new(args: Args, world: World, preload: Preload) -> Self {
        Self {
            start: Some((args, world, preload)),
            open: None,
            outcome: Ok(()),
        }
    }

    /// The viewer's result, given that of the event loop.
    pub fn finish(self, ended: Result) -> Result {
        ended.and(self.outcome)
    }

    fn check(&mut self, event_loop: &ActiveEventLoop, result: Result) {
        if result.is_err() && self.outcome.is_ok() {
            self.outcome = result;
        }
        if self.outcome.is_err()
            || self
                .open
                .as_ref()
                .is_some_and(|open| open.session.is_done())
        {
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some((args, world, preload)) = self.start.take() {
            let result =
                Open::new(event_loop, args, world, preload).map(|open| self.open = Some(open));
            self.check(event_loop, result);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some(open) = self.open.as_mut().filter(|_| !event_loop.exiting()) {
            let result = super::lost_window::guard(|| open.handle(event));
            self.check(event_loop, result);
        }
    }

    fn about_to_wait(&mut self, _: &ActiveEventLoop) {
        if let Some(open) = &self.open {
            if !open.is_drawing {
                std::thread::sleep(IDLE_STEP);
            }
            open.window.request_redraw();
        }
    }

    /// The surface must go while the connection to the display is still there.
    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(open) = self.open.take() {
            let result = open.session.close();
            self.check(event_loop, result);
        }
    }
}

impl Open {
    fn new(
        event_loop: &ActiveEventLoop,
        args: Args,
        world: World,
        preload: Preload,
    ) -> Result<Self> {
        let size: Size = args
            .draw
            .size
            .map_or(SIZE.into(), |size| PhysicalSize::new(size.x, size.y).into());
        let attributes = Window::default_attributes()
            .with_title("Sward")
            .with_inner_size(size)
            .with_visible(false);
        let window = event_loop.create_window(attributes);
        let window =
            Arc::new(window.map_err(|error| {
                format!("cannot open a window ({error}); try a smaller --size")
            })?);
        let (gpu, surface) = Gpu::for_window(&args.draw.gpu_options(), window.clone())?;
        if gpu.adapter().is_software && args.draw.size.is_none() {
            let _ = window.request_inner_size(SOFTWARE_SIZE);
        }
        let mut session = Session::new(args, gpu, surface, world, preload)?;
        let notified = window.clone();
        (session.screen).before_present(move || notified.pre_present_notify());
        window.set_visible(true);
        let (context, scale) = (session.hud.context.clone(), window.scale_factor() as f32);
        Ok(Self {
            input: egui_winit::State::new(
                context,
                egui::ViewportId::ROOT,
                &window,
                Some(scale),
                None,
                Some(ATLAS_SIDE),
            ),
            session,
            window,
            is_occluded: false,
            is_drawing: true,
            title: String::new(),
            titled: (Instant::now(), 0),
            frame_time: String::new(),
        })
    }

    fn handle(&mut self, event: WindowEvent) -> Result {
        match event {
            WindowEvent::RedrawRequested => return self.frame(),
            WindowEvent::Destroyed => return Err(GpuError::SurfaceLost.into()),
            WindowEvent::CloseRequested => self.session.obey(Command::Quit),
            WindowEvent::DroppedFile(path) => self.session.obey(Command::Open(path)),
            WindowEvent::Occluded(is_occluded) => self.is_occluded = is_occluded,
            event => drop(self.input.on_window_event(&self.window, &event)),
        }
        Ok(())
    }

    fn frame(&mut self) -> Result {
        let context = self.session.hud.context.clone();
        let (mut shapes, mut scale) = (Vec::new(), 1.0);
        let mut input = self.input.take_egui_input(&self.window);
        if let Some(rect) = &mut input.screen_rect {
            rect.max = rect.max.max(egui::pos2(LEAST_WIDTH, LEAST_WIDTH));
        }
        for input in split_input(input) {
            let output = context.run_ui(input, |ui| self.session.interact(ui));
            self.session.hud.update_atlas(output.textures_delta);
            self.input
                .handle_platform_output(&self.window, output.platform_output);
            (shapes, scale) = (output.shapes, output.pixels_per_point);
        }
        if std::mem::take(&mut self.session.toggles_fullscreen) {
            self.window.set_fullscreen(
                self.window
                    .fullscreen()
                    .is_none()
                    .then_some(Fullscreen::Borderless(None)),
            );
        }
        let PhysicalSize { width, height } = self.window.inner_size();
        let size = if self.is_occluded {
            UVec2::ZERO
        } else {
            UVec2::new(width, height)
        };
        let painting = self.session.hud.painting(shapes, scale);
        self.is_drawing = self.session.draw(size, &painting)?;
        self.retitle();
        Ok(())
    }

    fn retitle(&mut self) {
        let (since, frames) = (self.titled.0.elapsed(), self.session.frames - self.titled.1);
        if since > TITLE_EVERY && frames > 0 {
            let stats = self.session.screen.renderer().stats();
            let (wall_ms, gpu_ms) = (
                since.as_secs_f64() * 1e3 / f64::from(frames),
                stats.gpu_ms(),
            );
            self.frame_time = format!(
                " - {wall_ms:.1} ms a frame, {gpu_ms:.1} on the GPU, {} blades",
                stats.blades.drawn()
            );
            self.titled = (Instant::now(), self.session.frames);
        }
        let document = &self.session.document;
        let mark = if document.is_unsaved() { "*" } else { "" };
        let title = format!("Sward - {}{mark}{}", document.name(), self.frame_time);
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
    }
}
