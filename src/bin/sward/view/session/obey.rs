//! What each command does.

use std::path::Path;

use sward::render::Overlays;

use super::Session;
use super::dialogs::Prompt;
use super::opening::Departure;
use super::panel::Tab;
use crate::Result;
use crate::draw_args::STEP_S;
use crate::view::commands::Command;
use crate::view::edit::{Tool, free_path};

fn on_off(is_on: bool) -> &'static str {
    if is_on { "on" } else { "off" }
}

impl Session {
    /// Carries out `command`. If that fails the user is told, and the viewer goes on.
    pub fn obey(&mut self, command: Command) {
        log::debug!("{command:?}");
        let result = self.try_obey(command);
        self.notices.check(result);
    }

    fn try_obey(&mut self, command: Command) -> Result {
        match command {
            Command::Panel => self.panel.is_shown = Some(self.panel.is_shown != Some(true)),
            Command::Help => self.panel.open(Tab::Keys),
            Command::Find => self.panel.find(),
            Command::Walk => {
                (self.flight, self.timeline.follows) = (None, false);
                self.pilot.toggle_walking();
            }
            Command::Pause => {
                self.is_paused = !self.is_paused;
                self.notices.say(format!(
                    "pause is {}, at --time {:.3}",
                    on_off(self.is_paused),
                    self.time_s
                ));
            }
            Command::Step => (self.is_paused, self.time_s) = (true, self.time_s + STEP_S),
            Command::Overlay(overlay) => {
                self.overlays.set(overlay, !self.overlays.contains(overlay))
            }
            Command::NoOverlays => self.overlays = Overlays::default(),
            Command::Freeze => self.is_frozen = !self.is_frozen,
            Command::Brush if self.panel.is_brushing() => self.panel.open(Tab::Scene),
            Command::Brush => self.panel.open(Tab::Brush),
            Command::ScaleBrush(factor) => self.brush.scale(factor),
            Command::NextTool(steps) => {
                let index = Tool::ALL
                    .iter()
                    .position(|&it| it == self.brush.tool)
                    .unwrap_or(0);
                self.brush.tool = Tool::ALL
                    [(index + Tool::ALL.len()).wrapping_add_signed(steps) % Tool::ALL.len()];
                self.notices.hint(format!("{:?}", self.brush.tool));
            }
            Command::Erase => {
                self.brush.erases = !self.brush.erases;
                self.notices
                    .hint(format!("erasing is {}", on_off(self.brush.erases)));
            }
            Command::EndLine => self.brush.end_line(),
            Command::KeyView => self.key_view()?,
            Command::PlayShot => self.play_shot(),
            Command::Play(kind) => self.play(kind)?,
            Command::ClearMarks => self.screen.renderer().world().clear_marks(),
            Command::Undo => self.document.undo(),
            Command::Redo => self.document.redo(),
            Command::Save => self.save(&self.document.save_path())?,
            Command::SaveAs(file) => self.save(&file)?,
            Command::Ask(purpose) => {
                self.prompt = Some(Prompt {
                    purpose,
                    text: String::new(),
                })
            }
            Command::CopyCamera => {
                let [x, height_m, z, bearing_deg, pitch_deg] =
                    self.pilot.pose(self.screen.renderer());
                let flag =
                    format!("--camera {x:.2},{height_m:.2},{z:.2},{bearing_deg:.1},{pitch_deg:.1}");
                self.hud.context.copy_text(flag.clone());
                self.notices.say(format!("copied {flag}"));
            }
            Command::Screenshot => {
                self.screenshot = Some(free_path(Path::new("screenshot"), ".png"))
            }
            Command::Capture => self.capture.request(self.frames)?,
            Command::Fullscreen => self.toggles_fullscreen = true,
            Command::Vsync => {
                self.screen.vsync = !self.screen.vsync;
                self.notices
                    .say(format!("vsync is {}", on_off(self.screen.vsync)));
            }
            Command::Back if self.question.is_some() => self.question = None,
            Command::Back if self.opening.is_pending() => {
                self.opening.abandon();
                self.notices.say("stopped opening".into());
            }
            Command::Back if self.panel.is_brushing() => self.panel.open(Tab::Scene),
            Command::Back | Command::Quit => self.depart(Departure::Quit)?,
            Command::Open(spec) => self.open(spec)?,
        }
        Ok(())
    }

    fn save(&mut self, file: &Path) -> Result {
        self.document.save(file)?;
        self.notices
            .say(format!("saved {}", self.document.save_path().display()));
        self.leave()
    }
}
