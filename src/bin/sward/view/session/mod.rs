//! All that an open viewer knows, and its frame: take input, apply changes, draw.

mod brush_tab;
mod dialogs;
mod obey;
mod opening;
mod panel;
mod play;
mod shot;
mod status;
mod stroke;

use std::path::PathBuf;
use std::time::Instant;

use egui::{PointerButton, Sense, Ui};
use sward::Camera;
use sward::glam::{UVec2, Vec2};
use sward::host::{Gpu, Onscreen, Painting, Preload, Surface};
use sward::render::{Overlays, View};
use sward::world::World;

use self::brush_tab::Portraits;
use self::dialogs::Prompt;
use self::opening::{Departure, Opened};
use self::panel::Panel;
use self::shot::Timeline;
use self::status::Notices;
use self::stroke::Stroke;
use super::Args;
use super::edit::{Brush, Document};
use super::input::Keys;
use super::job::Job;
use super::pilot::{Pilot, Steering};
use super::shaders::ShaderWatcher;
use crate::Result;
use crate::capture::Capture;
use crate::draw_args::DrawArgs;
use crate::flight::Flight;
use crate::hud::Hud;
use crate::report::Report;

/// After a stall, time moves on by no more than this. A longer step would discard the trails.
const LONGEST_STEP_S: f32 = 0.5;
/// Scrolling by this many points doubles the flying speed.
const SCROLL_PER_DOUBLING: f32 = 160.0;
/// How far a point of the pointer's travel turns the view, as a share of the field of view.
const TURN_PER_POINT: f32 = 0.0025;

pub struct Session {
    pub screen: Onscreen,
    gpu: Gpu,
    pub args: DrawArgs,
    pub document: Document,
    /// Whether the ground is baked, and so cannot be painted.
    pub is_baked: bool,
    pub hud: Hud,
    pub panel: Panel,
    pub notices: Notices,
    pub opening: Job<Opened>,
    /// Waits to hear what should become of unsaved edits.
    pub question: Option<Departure>,
    pub prompt: Option<Prompt>,
    keys: Keys,
    /// Whether a text field or a menu had the keys when the last pass ended.
    pub is_typing: bool,
    steering: Steering,
    pub pilot: Pilot,
    /// Whether the scene's starting view has changed since it was last looked for.
    is_start_stale: bool,
    /// The ground under that view may have to be downloaded.
    finding_start: Job<Camera>,
    /// The path of `--fly` and the time along it, until the user takes over.
    pub flight: Option<(Flight, f64)>,
    pub brush: Brush,
    timeline: Timeline,
    portraits: Portraits,
    pub stroke: Option<Stroke>,
    pub overlays: Overlays,
    pub is_frozen: bool,
    pub time_s: f64,
    pub is_paused: bool,
    pub capture: Capture,
    /// Where to save the next frame.
    pub screenshot: Option<PathBuf>,
    /// Whether the world is yet to be drawn for the first time.
    is_world_new: bool,
    pub toggles_fullscreen: bool,
    pub has_quit: bool,
    /// How many have been drawn.
    pub frames: u32,
    last_frame: Instant,
    report: Report,
    shaders: Option<ShaderWatcher>,
}

impl Session {
    /// `preload` is that of `world`.
    pub fn new(
        args: Args,
        gpu: Gpu,
        surface: Surface,
        mut world: World,
        preload: Preload,
    ) -> Result<Self> {
        let Args {
            mut draw,
            walk,
            paused,
            fullscreen,
            no_vsync,
        } = args;
        let mut screen = Onscreen::preloaded(&gpu, surface, preload)?;
        screen.vsync = !no_vsync;
        let mut notices = Notices::default();
        notices.hint("F1 shows the panel, and H the keys".into());
        let names_quality = draw
            .scene_args()
            .set
            .iter()
            .any(|it| it.contains("quality"));
        if gpu.adapter().is_software && !names_quality {
            notices.say(format!(
                "{} draws in software, so the quality is low; --quality overrides that",
                gpu.adapter().name
            ));
            draw.quality = Some("low".into());
            let mut scene = world.scene().clone();
            scene.set("render.quality=low")?;
            world = world.with_scene(scene)?;
            screen.renderer_mut().set_world(&world)?;
        }
        let Opened {
            args: draw,
            world,
            camera,
            document,
            is_baked,
        } = Opened::new(draw, world)?;
        let mut timeline = Timeline::default();
        timeline.set_world(&world)?;
        timeline.follows = !walk && draw.fly == 0.0 && draw.camera.is_none();
        let mut pilot = Pilot::new(&camera);
        if walk {
            pilot.toggle_walking();
        }
        Ok(Self {
            screen,
            document,
            is_baked,
            hud: Hud::new(),
            panel: Panel::default(),
            notices,
            opening: Job::default(),
            question: None,
            prompt: None,
            keys: Keys::default(),
            is_typing: false,
            steering: Steering::default(),
            pilot,
            is_start_stale: false,
            finding_start: Job::default(),
            flight: (draw.fly != 0.0)
                .then(|| Flight::new(&world, draw.fly))
                .transpose()?
                .map(|it| (it, 0.0)),
            brush: Brush::default(),
            timeline,
            portraits: Portraits::default(),
            stroke: None,
            overlays: draw.overlays(),
            is_frozen: false,
            time_s: draw.time,
            is_paused: paused,
            capture: Capture::new(draw.capture_frame)?,
            screenshot: None,
            is_world_new: true,
            toggles_fullscreen: fullscreen,
            has_quit: false,
            frames: 0,
            last_frame: Instant::now(),
            report: Report::default(),
            shaders: ShaderWatcher::new(draw.shaders.clone()),
            gpu,
            args: draw,
        })
    }

    pub fn device_name(&self) -> &str {
        &self.gpu.adapter().name
    }

    pub fn is_done(&self) -> bool {
        self.has_quit || self.args.frames.is_some_and(|frames| self.frames >= frames)
    }

    /// Shows another scene in place of the document.
    pub fn show(&mut self, opened: Opened) -> Result {
        self.screen.renderer_mut().set_world(&opened.world)?;
        self.timeline.set_world(&opened.world)?;
        self.timeline.follows = true;
        (self.args, self.document, self.is_baked) = (opened.args, opened.document, opened.is_baked);
        (self.flight, self.is_frozen, self.is_start_stale) = (None, false, false);
        self.finding_start.abandon();
        self.pilot.jump(&opened.camera);
        self.is_world_new = true;
        self.notices.say(format!("opened {}", self.document.name()));
        Ok(())
    }

    /// Takes the keys back from any text field.
    pub fn stop_typing(&self) {
        self.hud.context.memory_mut(|it| it.stop_text_input());
    }

    /// One pass of the UI. A frame has one for each key and click since the last.
    pub fn interact(&mut self, ui: &mut Ui) {
        for command in ui.input(|input| self.keys.read(input, self.is_typing)) {
            self.obey(command);
        }
        if self.screenshot.is_none() {
            self.show_panel(ui);
            self.show_prompt(ui);
            self.show_question(ui);
        }
        let room = ui.available_rect_before_wrap();
        let response = ui.interact(room, ui.id().with("picture"), Sense::DRAG);
        let is_brushing = self.panel.is_brushing() && !self.is_baked;
        if response.dragged() && !(is_brushing && response.dragged_by(PointerButton::Primary)) {
            let turn = response.drag_delta() * TURN_PER_POINT * self.pilot.camera().fov_deg;
            self.steering.turn_deg += Vec2::new(turn.x, -turn.y);
        }
        if response.hovered() {
            self.steering.throttle +=
                ui.input(|input| input.smooth_scroll_delta.y) / SCROLL_PER_DOUBLING;
        }
        if is_brushing {
            let result = self.use_brush(ui, &response);
            self.notices.check(result);
        } else {
            self.stroke = None;
        }
        self.hud.show(room, self.overlays, self.screen.renderer());
        if self.screenshot.is_none() {
            self.show_status(ui, room);
        }
        self.is_typing = self.prompt.is_some()
            || ui.ctx().text_edit_focused()
            || egui::Popup::is_any_open(ui.ctx());
        if !ui.input(|input| input.pointer.any_down()) {
            self.document.end_gesture();
        }
    }

    /// Hands the renderer the document's scene, if that has changed. On an error the last good one stays.
    pub fn apply_changes(&mut self) -> Result {
        let Some(scene) = self.document.take_change()? else {
            return Ok(());
        };
        let old = self.screen.renderer().world().clone();
        let world = old.with_scene(scene)?;
        self.screen.renderer_mut().set_world(&world)?;
        self.notices.clear_error();
        let [old_start, start] = [&old.scene().camera, &world.scene().camera]
            .map(|it| (it.position, it.height, it.bearing, it.pitch));
        self.pilot.set_fov(world.scene().camera.fov);
        self.is_start_stale |=
            start != old_start || old.scene().terrain.file != world.scene().terrain.file;
        self.timeline.set_world(&world)
    }

    /// Takes the eye to the scene's starting view, after that has changed.
    fn follow_start(&mut self) -> Result {
        let world = self.screen.renderer().world().clone();
        if let Some(camera) = self.finding_start.take()? {
            self.pilot.jump(&camera);
            self.pilot.set_fov(world.scene().camera.fov);
        }
        if !self.finding_start.is_pending() && std::mem::take(&mut self.is_start_stale) {
            self.finding_start
                .start(move || Ok(world.start_camera()?))?;
        }
        Ok(())
    }

    fn follow_files(&mut self) -> Result {
        if let Some(shaders) = &mut self.shaders
            && shaders.reload(self.screen.renderer_mut())?
        {
            self.notices.say("reloaded the shaders".into());
        }
        let is_reloaded = self.document.reload()?;
        self.apply_changes()?;
        if is_reloaded {
            self.notices
                .say(format!("reloaded {}", self.document.name()));
        }
        if self.document.is_at_rest() {
            self.document.back_up()?;
        }
        Ok(())
    }

    fn advance(&mut self, dt_s: f32) -> Result {
        let scene_dt_s = if self.is_paused { 0.0 } else { f64::from(dt_s) };
        self.time_s += scene_dt_s;
        let renderer = self.screen.renderer();
        let steering = Steering {
            travel: self.keys.travel(),
            hurries: self.keys.hurries,
            ..std::mem::take(&mut self.steering)
        };
        self.flight.take_if(|_| steering.moves());
        self.timeline.follows &= !steering.moves();
        // Until it has been drawn, the renderer still has the last world's ground.
        if self.is_world_new {
            return Ok(());
        }
        if let Some((flight, elapsed_s)) = &mut self.flight {
            *elapsed_s += scene_dt_s;
            let surface = |x, z| Ok(renderer.shown_surface(x, z));
            self.pilot.jump(&flight.camera(*elapsed_s, surface)?);
            return Ok(());
        }
        self.pilot.steer(renderer, &steering, dt_s);
        if steering.throttle != 0.0 {
            self.notices
                .hint(format!("{:.1} m/s", self.pilot.speed_m_per_s));
        }
        Ok(())
    }

    /// Moves everything on and draws a frame. Returns false if the window cannot show one.
    pub fn draw(&mut self, size: UVec2, painting: &Painting) -> Result<bool> {
        let step = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        for follow in [Self::finish_opening, Self::follow_files, Self::follow_start] {
            let result = follow(self);
            self.notices.check(result);
        }
        self.advance(if self.frames == 0 {
            0.0
        } else {
            step.as_secs_f32().min(LONGEST_STEP_S)
        })?;

        let view = self.keyed_view();
        let view = self
            .notices
            .check(view)
            .unwrap_or_else(|| View::new(self.pilot.camera(), self.time_s));
        let walker = self.pilot.walker.as_ref();
        let (bodies, probes) = (walker.map(|it| it.bodies()), walker.map(|it| it.probes()));
        let mut view = self.args.adjusted(view);
        view.bodies = bodies.as_deref().unwrap_or_default();
        view.probes = probes.as_ref().map_or(&[], |it| it);
        // Ground from this machine is worth the short wait; a download is shown as it comes.
        view.wait_for_ground = self.is_world_new && !self.is_baked;
        (view.overlays, view.freeze_culling) = (self.overlays, self.is_frozen);
        if !self
            .capture
            .around(self.frames, || self.screen.draw(size, &view, painting))?
        {
            return Ok(false);
        }
        (self.frames, self.is_world_new) = (self.frames + 1, false);
        self.hud.note(self.screen.renderer());
        if self.args.stats.is_some() {
            self.report
                .add(self.screen.cpu_time(), self.screen.renderer().stats());
            self.report.wall += step;
        }
        if let Some(file) = self.screenshot.take() {
            let saved = self.screen.picture()?.save(&file);
            if self.notices.check(saved.map_err(Into::into)).is_some() {
                self.notices.say(format!("wrote {}", file.display()));
            }
        }
        Ok(true)
    }

    /// Ends the session. Unless the user chose to quit, unsaved edits are left in a recovery file.
    pub fn close(self) -> Result {
        let Self {
            mut screen,
            gpu,
            document,
            mut report,
            args,
            capture,
            has_quit,
            ..
        } = self;
        if !has_quit && let Some(file) = document.abandon()? {
            log::warn!(
                "the unsaved edits are in {}; open that to get them back",
                file.display()
            );
        }
        screen.finish()?;
        report.add_finished(screen.renderer().stats());
        report.write(&gpu, args.stats.as_deref())?;
        drop(screen);
        capture.finish()?;
        crate::draw_args::close(gpu)
    }
}
