//! The panel at the side of the window.

use egui::{Button, ComboBox, Grid, ScrollArea, TextEdit, Ui};
use sward::scene::builtin_names;

use super::Session;
use crate::hud::charts;
use crate::view::commands::{Command, MOVEMENT, Purpose, shortcuts};
use crate::view::fields::{self, row};

const WIDTH: f32 = 350.0;
/// The panel starts hidden in a window narrower than this.
const ROOMY_WIDTH: f32 = 1000.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tab {
    #[default]
    Scene,
    Brush,
    Shot,
    Overlays,
    Stats,
    Keys,
}

#[derive(Default)]
pub struct Panel {
    /// `None` until the window's size has decided it.
    pub is_shown: Option<bool>,
    tab: Tab,
    filter: String,
    focuses_filter: bool,
}

impl Panel {
    pub fn open(&mut self, tab: Tab) {
        (self.is_shown, self.tab) = (Some(true), tab);
    }

    pub fn find(&mut self) {
        self.open(Tab::Scene);
        self.filter.clear();
        self.focuses_filter = true;
    }

    /// The brush is in hand while its tab is chosen, even if the panel is hidden.
    pub fn is_brushing(&self) -> bool {
        self.tab == Tab::Brush
    }
}

impl Session {
    pub fn show_panel(&mut self, ui: &mut Ui) {
        if !*self
            .panel
            .is_shown
            .get_or_insert(ui.available_width() >= ROOMY_WIDTH)
        {
            return;
        }
        egui::Panel::left("panel")
            .default_size(WIDTH)
            .show(ui, |ui| {
                ui.add_space(4.0);
                ui.horizontal(|ui| self.file_bar(ui));
                ui.horizontal(|ui| {
                    for tab in [
                        Tab::Scene,
                        Tab::Brush,
                        Tab::Shot,
                        Tab::Overlays,
                        Tab::Stats,
                        Tab::Keys,
                    ] {
                        ui.selectable_value(&mut self.panel.tab, tab, format!("{tab:?}"));
                    }
                });
                ui.separator();
                if self.panel.tab == Tab::Scene {
                    let filter = TextEdit::singleline(&mut self.panel.filter)
                        .hint_text("Find a key, as in wind.speed");
                    let response = ui.add(filter.desired_width(f32::INFINITY));
                    if std::mem::take(&mut self.panel.focuses_filter) {
                        response.request_focus();
                    }
                }
                ScrollArea::both()
                    .id_salt(self.panel.tab as u8)
                    .auto_shrink(false)
                    .show(ui, |ui| match self.panel.tab {
                        Tab::Scene => self.scene_tab(ui),
                        Tab::Brush => self.brush_tab(ui),
                        Tab::Shot => self.shot_tab(ui),
                        Tab::Overlays => self.overlays_tab(ui),
                        Tab::Stats => self.stats_tab(ui),
                        Tab::Keys => keys_tab(ui),
                    });
            });
    }

    pub fn button(&mut self, ui: &mut Ui, is_enabled: bool, label: &str, command: Command) {
        if ui.add_enabled(is_enabled, Button::new(label)).clicked() {
            self.obey(command);
        }
    }

    /// A box that `command` ticks and unticks.
    fn switch(&mut self, ui: &mut Ui, mut is_on: bool, label: &str, command: Command) {
        let shortcut = shortcuts().find(|it| it.command == command);
        let checkbox = row(
            ui,
            label,
            shortcut.as_ref().map_or("", |it| it.help),
            |ui| {
                ui.checkbox(
                    &mut is_on,
                    shortcut.as_ref().map(|it| it.label()).unwrap_or_default(),
                )
            },
        );
        if checkbox.changed() {
            self.obey(command);
        }
    }

    fn file_bar(&mut self, ui: &mut Ui) {
        let picker = ComboBox::from_id_salt("scenes")
            .width(130.0)
            .truncate()
            .height(400.0)
            .selected_text(self.document.name());
        ui.allocate_ui(egui::vec2(150.0, 18.0), |ui| {
            picker.show_ui(ui, |ui| {
                self.button(ui, true, "Open…", Command::Ask(Purpose::Open));
                self.button(ui, true, "Save as…", Command::Ask(Purpose::SaveAs));
                ui.separator();
                for name in builtin_names("scenes") {
                    if ui.selectable_label(false, name).clicked() {
                        self.obey(Command::Open(name.into()));
                    }
                }
            })
        });
        self.button(ui, self.document.is_unsaved(), "Save", Command::Save);
        self.button(ui, self.document.can_undo(), "Undo", Command::Undo);
        self.button(ui, self.document.can_redo(), "Redo", Command::Redo);
    }

    fn scene_tab(&mut self, ui: &mut Ui) {
        let edited = fields::edit(ui, self.document.scene(), &self.panel.filter);
        let result =
            edited.and_then(|scene| scene.map_or(Ok(()), |scene| self.document.set_scene(scene)));
        self.notices.check(result);
    }

    fn overlays_tab(&mut self, ui: &mut Ui) {
        self.switch(ui, self.is_frozen, "freeze culling", Command::Freeze);
        ui.separator();
        for &overlay in sward::render::Overlay::ALL {
            self.switch(
                ui,
                self.overlays.contains(overlay),
                overlay.name(),
                Command::Overlay(overlay),
            );
        }
    }

    fn stats_tab(&mut self, ui: &mut Ui) {
        ui.label(self.device_name());
        charts::graph(ui, &self.hud.history);
        ui.separator();
        charts::counts(ui, self.screen.renderer());
        ui.separator();
        self.switch(ui, self.screen.vsync, "vsync", Command::Vsync);
        self.switch(ui, self.is_paused, "paused", Command::Pause);
        self.switch(ui, self.pilot.walker.is_some(), "on foot", Command::Walk);
    }
}

fn keys_tab(ui: &mut Ui) {
    let commands = shortcuts()
        .filter(|it| !matches!(it.command, Command::Overlay(_)))
        .map(|it| (it.label(), it.help));
    let fixed = MOVEMENT
        .into_iter()
        .chain([("1 to 0, Shift too", "Overlays, as on their tab")]);
    Grid::new("keys").striped(true).show(ui, |ui| {
        for (keys, help) in fixed
            .map(|(keys, help)| (keys.into(), help))
            .chain(commands)
        {
            ui.strong(keys);
            ui.label(help);
            ui.end_row();
        }
    });
}
