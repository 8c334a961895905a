//! What the user can ask for, by key or from the panel, and what each request does.

use std::path::{Path, PathBuf};

use egui::{Key, Modifiers};
use sward::render::{Overlay, Overlays};

use super::dialogs::{Prompt, Purpose};
use super::edit::free_path;
use super::opening::Departure;
use super::panel::Tab;
use super::session::Session;
use crate::Result;
use crate::draw_args::STEP_S;

/// What one press changes the brush's radius by.
const RADIUS_STEP: f32 = 1.25;

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Panel,
    Help,
    Find,
    Walk,
    Pause,
    Step,
    Overlay(Overlay),
    NoOverlays,
    Freeze,
    Brush,
    ScaleBrush(f32),
    Undo,
    Redo,
    Save,
    SaveAs(PathBuf),
    /// Asks for a path.
    Ask(Purpose),
    CopyCamera,
    Screenshot,
    Capture,
    Fullscreen,
    Vsync,
    /// Leaves whatever is open: the question, a scene being read, the brush, then the viewer.
    Back,
    Open(PathBuf),
    Quit,
}

impl Command {
    /// Whether holding its key repeats it.
    pub fn repeats(&self) -> bool {
        matches!(
            self,
            Self::Step | Self::ScaleBrush(_) | Self::Undo | Self::Redo
        )
    }
}

pub struct Shortcut {
    modifiers: Modifiers,
    key: Key,
    pub command: Command,
    pub help: &'static str,
}

impl Shortcut {
    pub fn matches(&self, letter: Key, place: Key, modifiers: Modifiers) -> bool {
        // Shift, or the layout, makes other symbols of the digits.
        let key = if matches!(self.command, Command::Overlay(_)) {
            place
        } else {
            letter
        };
        key == self.key && modifiers.matches_exact(self.modifiers)
    }

    pub fn label(&self) -> String {
        egui::KeyboardShortcut::new(self.modifiers, self.key)
            .format(&egui::ModifierNames::NAMES, cfg!(target_os = "macos"))
    }
}

/// How to move, for the help.
pub const MOVEMENT: [(&str, &str); 5] = [
    ("W A S D", "Move"),
    ("E, Q", "Rise and sink; on foot, Q crouches"),
    ("Shift", "Hurry"),
    ("Drag", "Look; with the brush, the right button"),
    ("Wheel", "Flying speed"),
];

pub fn shortcuts() -> impl Iterator<Item = Shortcut> {
    use Key::*;
    const NONE: Modifiers = Modifiers::NONE;
    const CTRL: Modifiers = Modifiers::COMMAND;
    let fixed = [
        (NONE, F1, Command::Panel, "Show or hide the panel"),
        (NONE, H, Command::Help, "These keys"),
        (CTRL, F, Command::Find, "Find a scene key"),
        (NONE, G, Command::Walk, "Walk or fly"),
        (NONE, P, Command::Pause, "Pause time"),
        (NONE, Period, Command::Step, "Step time by 1/60 s"),
        (NONE, Backspace, Command::NoOverlays, "Clear the overlays"),
        (NONE, F, Command::Freeze, "Freeze culling"),
        (NONE, B, Command::Brush, "Take up or put down the brush"),
        (
            NONE,
            OpenBracket,
            Command::ScaleBrush(1.0 / RADIUS_STEP),
            "Smaller brush",
        ),
        (
            NONE,
            CloseBracket,
            Command::ScaleBrush(RADIUS_STEP),
            "Larger brush",
        ),
        (CTRL, Z, Command::Undo, "Undo"),
        (CTRL | Modifiers::SHIFT, Z, Command::Redo, "Redo"),
        (CTRL, O, Command::Ask(Purpose::Open), "Open"),
        (CTRL, S, Command::Save, "Save"),
        (
            CTRL | Modifiers::SHIFT,
            S,
            Command::Ask(Purpose::SaveAs),
            "Save as",
        ),
        (NONE, C, Command::CopyCamera, "Copy the camera as a flag"),
        (NONE, F2, Command::Screenshot, "Screenshot"),
        (NONE, F9, Command::Capture, "Capture a frame in RenderDoc"),
        (NONE, F11, Command::Fullscreen, "Fullscreen"),
        (NONE, V, Command::Vsync, "Vsync on or off"),
        (NONE, Escape, Command::Back, "Put down the brush, or quit"),
        (CTRL, Q, Command::Quit, "Quit"),
    ];
    let digits = [Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9, Num0];
    let overlay_keys = [NONE, Modifiers::SHIFT]
        .into_iter()
        .flat_map(move |modifiers| digits.map(|key| (modifiers, key)));
    let overlays = overlay_keys
        .zip(Overlay::ALL)
        .map(|((modifiers, key), &it)| (modifiers, key, Command::Overlay(it), it.about()));
    fixed
        .into_iter()
        .chain(overlays)
        .map(|(modifiers, key, command, help)| Shortcut {
            modifiers,
            key,
            command,
            help,
        })
}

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
                self.flight = None;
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
                let flag = self.pilot.flag(self.screen.renderer());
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
