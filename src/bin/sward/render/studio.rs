//! Draws the frames that `render` asks for, in real time or as stills, and counts them.

use std::path::Path;
use std::time::{Duration, Instant};

use sward::host::{Film, Gpu, Offscreen, Picture, Still};
use sward::render::{Overlays, View};
use sward::scene::Scene;
use sward::world::World;

use super::Args;
use super::output::Format;
use crate::Result;
use crate::capture::Capture;
use crate::director::{Director, Floor};
use crate::draw_args::{STEP_S, close};
use crate::hud::Hud;
use crate::report::Report;

pub struct Studio<'a> {
    args: &'a Args,
    pub director: Director,
    world: World,
    still: Still,
    /// The last still, if it took more than frames of its own size.
    film: Option<Film>,
    hud: Hud,
    offscreen: Offscreen,
    gpu: Gpu,
    capture: Capture,
    report: Report,
    drawn: u32,
    opened: Instant,
    started: Instant,
}

impl<'a> Studio<'a> {
    pub fn open(args: &'a Args, format: Format) -> Result<Self> {
        let (draw, mut still) = (&args.draw, args.still(format));
        let shaders = draw.compile_shaders()?;
        let opened = Instant::now();
        let (world, preload, gpu) = draw.open()?;
        still.samples = args
            .samples
            .unwrap_or(if gpu.adapter().is_software { 4 } else { 32 });
        let mut framed = draw.clone();
        framed.size = Some(still.frame_size());
        if still.is_linear && draw.overlays() != Overlays::default() {
            log::warn!("an EXR holds the light alone; write a PNG to see the overlays");
        }
        Ok(Self {
            args,
            director: Director::new(&world, draw)?,
            world,
            still,
            film: None,
            hud: Hud::new(),
            offscreen: framed.offscreen(&gpu, preload, shaders)?,
            gpu,
            capture: Capture::new(draw.capture_frame)?,
            report: Report::default(),
            drawn: 0,
            opened,
            started: Instant::now(),
        })
    }

    pub fn scene(&self) -> &Scene {
        self.world.scene()
    }

    pub fn set_scene(&mut self, scene: Scene) -> Result {
        self.world = self.world.with_scene(scene)?;
        self.director = Director::new(&self.world, &self.args.draw)?;
        Ok(self.offscreen.renderer_mut().set_world(&self.world)?)
    }

    fn needs_film(&self) -> bool {
        let still = &self.still;
        still.is_transparent || !still.passes.is_empty() || still.frame_size() != still.size
    }

    /// Whether a run of frames is drawn as the viewer would, each from the last, and not as stills.
    pub fn plays(&self) -> bool {
        let is_tiled = self.args.tile.is_some() && self.still.frame_size() != self.still.size;
        self.args.samples.is_none()
            && !self.still.is_transparent
            && self.still.passes.is_empty()
            && !is_tiled
    }

    fn view(&mut self, index: u32, floor: Floor) -> Result<View<'static>> {
        let elapsed_s = f64::from(index) * self.args.step_s();
        self.director.view(
            &self.args.draw,
            self.offscreen.renderer_mut(),
            elapsed_s,
            floor,
        )
    }

    fn draw(&mut self, view: &View) -> Result {
        self.capture
            .around(self.drawn, || self.offscreen.draw(view))?;
        self.drawn += 1;
        self.report
            .add(self.offscreen.cpu_time(), self.offscreen.renderer().stats());
        Ok(())
    }

    /// Draws the next real-time frame.
    pub fn play(&mut self, index: u32) -> Result {
        if index == 0 {
            self.offscreen.renderer_mut().resize(self.still.size)?;
        }
        // Frames from a server show what the viewer would: they keep to real time and wait for nothing.
        let patience = self.world.source().patience();
        if patience.is_zero() {
            let view = self.view(index, Floor::Exact)?;
            return self.draw(&view);
        }
        if index == 0 {
            self.draw_until_whole(patience)?;
        }
        let view = self.view(index, Floor::Shown)?;
        self.draw(&view)?;
        if self.offscreen.renderer().stats().pending_chunks == 0 {
            self.report.full.get_or_insert(self.opened.elapsed());
        }
        let due = Duration::from_secs_f64(f64::from(index + 1) * self.args.step_s());
        std::thread::sleep(due.saturating_sub(self.started.elapsed()));
        Ok(())
    }

    /// Draws until the coarsest ground is in. After `patience` it waits for the ground, or its error.
    fn draw_until_whole(&mut self, patience: Duration) -> Result {
        let mut view = self.view(0, Floor::Shown)?;
        while !self.offscreen.renderer().is_whole() {
            view.wait_for_ground = self.started.elapsed() > patience;
            self.offscreen.draw(&view)?;
            std::thread::sleep(Duration::from_secs_f64(STEP_S));
        }
        self.offscreen.finish()?;
        self.report = Report::from_frame(
            self.offscreen
                .renderer()
                .stats()
                .frame
                .map_or(0, |last| last + 1),
        );
        (self.report.whole, self.started) = (Some(self.opened.elapsed()), Instant::now());
        Ok(())
    }

    /// Draws a frame as a still, which owes nothing to the others.
    pub fn expose(&mut self, index: u32, progress: &dyn Fn(f32)) -> Result {
        let mut view = self.view(index, Floor::Exact)?;
        if self.needs_film() {
            self.film = Some(self.offscreen.still(&view, &self.still, progress)?);
            self.report
                .add(self.offscreen.cpu_time(), self.offscreen.renderer().stats());
            return Ok(());
        }
        (0..self.still.samples).try_for_each(|sample| {
            view.is_cut = sample == 0;
            self.draw(&view)
        })
    }

    /// The last frame, with the legends of its overlays and any `label`.
    pub fn picture(&mut self, label: Option<&str>) -> Result<Picture> {
        let overlays = self.args.draw.overlays();
        if overlays != Overlays::default() || label.is_some() {
            self.offscreen.finish()?;
            let painting = self.hud.still(overlays, label, self.offscreen.renderer());
            self.offscreen.paint(&painting)?;
        }
        Ok(self.offscreen.picture()?)
    }

    pub fn save(&mut self, path: &Path) -> Result {
        match self.film.take() {
            Some(film) => Ok(film.save(path)?),
            None if self.still.is_linear => Ok(self.offscreen.radiance()?.save(path)?),
            None => Ok(self.picture(None)?.save(path)?),
        }
    }

    pub fn stop_clock(&mut self) -> Result {
        self.offscreen.finish()?;
        self.report.wall = self.started.elapsed();
        self.report.add_finished(self.offscreen.renderer().stats());
        Ok(())
    }

    pub fn close(self) -> Result {
        self.report
            .write(&self.gpu, self.args.draw.stats.as_deref())?;
        drop(self.offscreen);
        self.capture.finish()?;
        close(self.gpu)
    }
}
