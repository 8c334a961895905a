//! A widget for every scene key, made from the keys' own description.

use std::ops::RangeInclusive;

use egui::{CollapsingHeader, ComboBox, DragValue, ScrollArea, Slider, TextEdit, Ui};
use serde_json::{Map, Value};
use sward::scene::keys::{self, Key, Kind, Table};
use sward::scene::{Color, Scene, Sun, builtin_names};

use crate::Result;

const LABEL_WIDTH: f32 = 104.0;
/// A range that spans more than this many times its default gets a logarithmic slider.
const LINEAR_SPAN: f64 = 12.0;
/// A range wider than this is a place or an altitude, which is dragged rather than slid.
const WIDEST_SLIDER: f64 = 1e6;

/// Shows the keys whose dotted names contain `filter`, and returns the scene if one was changed.
pub fn edit(ui: &mut Ui, scene: &Scene, filter: &str) -> Result<Option<Scene>> {
    let mut value = serde_json::to_value(scene)?;
    let mut fields = Fields {
        filter: filter.trim().to_lowercase(),
        is_changed: false,
        assignment: None,
        unused: match scene.sun.hour {
            Some(_) => &["sun.elevation", "sun.azimuth"],
            None => &[],
        },
    };
    fields.body(ui, "", keys::scene(), &mut value);
    if let Some(assignment) = fields.assignment {
        let mut scene = scene.clone();
        scene.set(&assignment)?;
        return Ok(Some(scene));
    }
    if !fields.is_changed {
        return Ok(None);
    }
    let mut edited: Scene = serde_json::from_value(value)?;
    keep_solar_keys_together(&scene.sun, &mut edited.sun);
    Ok(Some(edited))
}

/// Setting one of the three sets them all, to a summer afternoon, and unsetting one unsets them all.
fn keep_solar_keys_together(before: &Sun, sun: &mut Sun) {
    let are_set = [
        sun.latitude.is_some(),
        sun.date.is_some(),
        sun.hour.is_some(),
    ];
    if are_set.contains(&true) && are_set.contains(&false) {
        (sun.latitude, sun.date, sun.hour) = match before.hour {
            Some(_) => (None, None, None),
            None => (Some(48.0), Some([6, 21]), Some(17.0)),
        };
    }
}

struct Fields {
    filter: String,
    is_changed: bool,
    /// A change that needs the built-ins, in the form of `--set`.
    assignment: Option<String>,
    /// Keys that others override. They are greyed out.
    unused: &'static [&'static str],
}

impl Fields {
    fn matches(&self, path: &str, kind: &Kind, value: &Value) -> bool {
        let below = |step: &str, part| {
            (kind.child(value, step))
                .is_some_and(|kind| self.matches(&join(path, step), kind, part))
        };
        path.to_lowercase().contains(&self.filter)
            || match value {
                Value::Object(parts) => parts.iter().any(|(name, part)| below(name, part)),
                Value::Array(parts) if is_group(kind) => (0..)
                    .zip(parts)
                    .any(|(index, part)| below(&index.to_string(), part)),
                _ => false,
            }
    }

    /// The contents of a table, a list or a set of named tables.
    fn body(&mut self, ui: &mut Ui, path: &str, kind: &Kind, value: &mut Value) {
        if let Kind::Tagged(tag, tables) = kind
            && row(ui, tag, "", |ui| choice(ui, tables, &mut value[tag]))
        {
            let chosen = kind.table(value).map_or_else(Map::new, Table::example);
            *value = Value::from_iter([(tag.clone(), value[tag].take())].into_iter().chain(chosen));
            self.is_changed = true;
        }
        match (kind, kind.table(value), value) {
            (_, Some(table), value) => {
                for key in table
                    .keys
                    .iter()
                    .filter(|key| !["version", "base"].contains(&key.name.as_str()))
                {
                    self.key(ui, &join(path, &key.name), key, &mut value[&key.name]);
                }
            }
            (Kind::Named(kind), _, Value::Object(entries)) => {
                let can_remove = entries.len() > 1;
                entries.retain(|name, entry| self.entry(ui, path, name, kind, entry, can_remove));
                if self.filter.is_empty() {
                    self.add_button(ui, path, kind, entries);
                }
            }
            (Kind::List(kind, lengths), _, Value::Array(entries)) => {
                let (can_remove, mut index) = (entries.len() > *lengths.start(), 0..);
                entries.retain_mut(|entry| {
                    let name = index.next().unwrap_or_default().to_string();
                    self.entry(ui, path, &name, kind, entry, can_remove)
                });
                if self.filter.is_empty()
                    && entries.len() < *lengths.end()
                    && ui.button("Add").clicked()
                {
                    entries.push(entries.last().cloned().unwrap_or_else(|| kind.example()));
                    self.is_changed = true;
                }
            }
            _ => {}
        }
    }

    /// Adds a built-in to named tables, or an entry of defaults where they have no built-ins.
    fn add_button(
        &mut self,
        ui: &mut Ui,
        path: &str,
        kind: &Kind,
        entries: &mut Map<String, Value>,
    ) {
        if builtin_names(path).next().is_some() {
            ui.menu_button("Add…", |ui| {
                ScrollArea::vertical().show(ui, |ui| {
                    for name in builtin_names(path).filter(|name| !entries.contains_key(*name)) {
                        if ui.button(name).clicked() {
                            self.assignment = Some(format!("{path}.{name}.base={name}"));
                        }
                    }
                })
            });
        } else if ui.button("Add").clicked() {
            let mut names = (1..).map(|number| format!("new_{number}"));
            let name = names.find(|name| !entries.contains_key(name));
            entries.extend(name.map(|name| (name, kind.example())));
            self.is_changed = true;
        }
    }

    /// One entry of a list or of named tables. Returns whether to keep it.
    fn entry(
        &mut self,
        ui: &mut Ui,
        parent: &str,
        name: &str,
        kind: &Kind,
        value: &mut Value,
        can_remove: bool,
    ) -> bool {
        let mut is_kept = true;
        let can_remove = can_remove && self.filter.is_empty();
        self.part(
            ui,
            &join(parent, name),
            (name, ""),
            (kind, &Value::Null),
            value,
            |ui| {
                is_kept = !(can_remove && ui.small_button("Remove").clicked());
            },
        );
        self.is_changed |= !is_kept;
        is_kept
    }

    fn key(&mut self, ui: &mut Ui, path: &str, key: &Key, value: &mut Value) {
        if value.is_null() {
            if self.matches(path, &key.kind, value)
                && row(ui, &key.name, &key.doc, |ui| {
                    ui.small_button("Set").clicked()
                })
            {
                (*value, self.is_changed) = (key.kind.example(), true);
            }
            return;
        }
        let mut is_unset = false;
        self.part(
            ui,
            path,
            (&key.name, &key.doc),
            (&key.kind, &key.default),
            value,
            |ui| {
                is_unset =
                    key.is_optional() && ui.small_button("×").on_hover_text("Unset").clicked();
            },
        );
        if is_unset {
            (*value, self.is_changed) = (Value::Null, true);
        }
    }

    /// A row, or a section that folds. `button` adds what removes it.
    fn part(
        &mut self,
        ui: &mut Ui,
        path: &str,
        (name, doc): (&str, &str),
        (kind, default): (&Kind, &Value),
        value: &mut Value,
        button: impl FnOnce(&mut Ui),
    ) {
        if !self.matches(path, kind, value) {
            return;
        }
        if is_group(kind) {
            // Sections that a filter opens are other sections, so that the user's stay as they were.
            let is_filtered = !self.filter.is_empty();
            let header = CollapsingHeader::new(name)
                .id_salt((path, is_filtered))
                .default_open(is_filtered);
            let response = header.show(ui, |ui| {
                self.body(ui, path, kind, value);
                button(ui);
            });
            if !doc.is_empty() {
                response.header_response.on_hover_text(doc);
            }
        } else {
            self.is_changed |= row(ui, name, doc, |ui| {
                if self.unused.contains(&path) {
                    ui.disable();
                }
                button(ui);
                widget(ui, kind, default, value)
            });
        }
    }
}

fn join(path: &str, step: &str) -> String {
    match path {
        "" => step.into(),
        _ => format!("{path}.{step}"),
    }
}

fn is_group(kind: &Kind) -> bool {
    match kind {
        Kind::Table(_) | Kind::Tagged(..) | Kind::Named(_) => true,
        Kind::List(item, lengths) => lengths.start() != lengths.end() || is_group(item),
        _ => false,
    }
}

/// A label, which shows `doc` under the pointer, and the widgets of `add`.
pub fn row<R>(ui: &mut Ui, name: &str, doc: &str, add: impl FnOnce(&mut Ui) -> R) -> R {
    let contents = |ui: &mut Ui| {
        let layout = egui::Layout::left_to_right(egui::Align::Center);
        ui.allocate_ui_with_layout(
            egui::vec2(LABEL_WIDTH, ui.spacing().interact_size.y),
            layout,
            |ui| {
                ui.set_min_width(LABEL_WIDTH);
                let label = ui.add(egui::Label::new(name).truncate());
                if !doc.is_empty() {
                    label.on_hover_text(doc);
                }
            },
        );
        add(ui)
    };
    ui.push_id(name, |ui| ui.horizontal(contents).inner).inner
}

/// Returns whether `value` was changed.
fn widget(ui: &mut Ui, kind: &Kind, default: &Value, value: &mut Value) -> bool {
    match (kind, value) {
        (Kind::Bool, Value::Bool(flag)) => ui.checkbox(flag, "").changed(),
        (Kind::Whole(range), value) => {
            let mut whole = value.as_i64().unwrap_or_default();
            let is_changed = ui
                .add(DragValue::new(&mut whole).range(range.clone()).speed(0.1))
                .changed();
            *value = whole.into();
            is_changed
        }
        (Kind::Number(range), value) => {
            slider(ui, range, default.as_f64().unwrap_or_default(), value)
        }
        (Kind::Spread(range), Value::Array(pair)) => {
            let [least, most] = [0, 1].map(|index| pair[index].as_f64().unwrap_or_default());
            drag(ui, *range.start()..=most, &mut pair[0])
                | drag(ui, least..=*range.end(), &mut pair[1])
        }
        (Kind::List(item, _), Value::Array(values)) => {
            values.iter_mut().fold(false, |is_changed, value| {
                is_changed
                    | match &**item {
                        Kind::Number(range) => drag(ui, range.clone(), value),
                        item => widget(ui, item, &Value::Null, value),
                    }
            })
        }
        (Kind::Color, Value::String(text)) => {
            let Color(mut rgb) = text.clone().try_into().unwrap_or(Color::hex(0));
            let is_changed = ui.color_edit_button_srgb(&mut rgb).changed();
            *text = Color(rgb).into();
            ui.weak(text.as_str());
            is_changed
        }
        (Kind::Choice(words), value) => choice(ui, words, value),
        (_, Value::String(text)) => text_field(ui, text),
        _ => false,
    }
}

fn slider(ui: &mut Ui, range: &RangeInclusive<f64>, default: f64, value: &mut Value) -> bool {
    let (least, most) = (*range.start(), *range.end());
    if most - least > WIDEST_SLIDER || least < -360.0 {
        return drag(ui, range.clone(), value);
    }
    let mut number = value.as_f64().unwrap_or_default();
    let is_logarithmic =
        least >= 0.0 && most > 1.0 && default > 0.0 && most > LINEAR_SPAN * default;
    let slider = Slider::new(&mut number, range.clone())
        .logarithmic(is_logarithmic)
        .smallest_positive(default / 20.0)
        .clamping(egui::SliderClamping::Edits)
        .custom_formatter(|number, _| (number as f32).to_string());
    let is_changed = ui.add(slider).changed();
    if is_changed {
        *value = number.into();
    }
    is_changed
}

fn drag(ui: &mut Ui, range: RangeInclusive<f64>, value: &mut Value) -> bool {
    let mut number = value.as_f64().unwrap_or_default();
    // A point of the pointer's travel is about a hundredth of the value.
    let speed =
        (number.abs() * 0.01).clamp(((range.end() - range.start()) * 1e-3).clamp(1e-4, 0.1), 1.0);
    let widget = DragValue::new(&mut number)
        .range(range)
        .clamp_existing_to_range(false)
        .speed(speed)
        .max_decimals(4);
    let is_changed = ui.add(widget).changed();
    if is_changed {
        *value = number.into();
    }
    is_changed
}

fn choice(ui: &mut Ui, words: &[Table], value: &mut Value) -> bool {
    let old = value.clone();
    ComboBox::from_id_salt("choice")
        .selected_text(old.as_str().unwrap_or_default())
        .show_ui(ui, |ui| {
            for word in words {
                ui.selectable_value(value, word.name.as_str().into(), &word.name)
                    .on_hover_text(&word.doc);
            }
        });
    *value != old
}

/// Changes `text` only when the typing is done, since half a file's name names nothing.
fn text_field(ui: &mut Ui, text: &mut String) -> bool {
    let id = ui.id().with("draft");
    let mut draft = ui
        .data_mut(|data| data.remove_temp(id))
        .unwrap_or_else(|| text.clone());
    let response = ui.add(TextEdit::singleline(&mut draft).desired_width(f32::INFINITY));
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, draft));
        return false;
    }
    response.lost_focus() && std::mem::replace(text, draft) != *text
}
