//! What the user can ask for, by key or from the panel.

use std::path::PathBuf;

use egui::{Key, Modifiers};
use sward::render::Overlay;
use sward::scene::EventKind;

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
    NextTool(isize),
    Erase,
    EndLine,
    KeyView,
    PlayShot,
    Play(EventKind),
    ClearMarks,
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
            Self::Step
                | Self::ScaleBrush(_)
                | Self::Play(EventKind::Cut | EventKind::Flatten)
                | Self::Undo
                | Self::Redo
        )
    }
}

/// What a path is asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Open,
    SaveAs,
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
        (NONE, N, Command::NextTool(1), "The brush's next tool"),
        (
            Modifiers::SHIFT,
            N,
            Command::NextTool(-1),
            "The tool before",
        ),
        (NONE, Z, Command::Erase, "Erase or paint"),
        (NONE, Enter, Command::EndLine, "End a path or a stream"),
        (NONE, I, Command::KeyView, "Set a keyframe from the view"),
        (NONE, O, Command::PlayShot, "Play the keyframes"),
        (
            NONE,
            X,
            Command::Play(EventKind::Cut),
            "Cut, at the pointer",
        ),
        (NONE, R, Command::Play(EventKind::Burn), "Light a fire"),
        (NONE, T, Command::Play(EventKind::Flatten), "Flatten"),
        (NONE, K, Command::Play(EventKind::Blast), "Set off a blast"),
        (
            NONE,
            L,
            Command::Play(EventKind::Downwash),
            "Blow a downwash",
        ),
        (NONE, Delete, Command::ClearMarks, "Take back those marks"),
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
