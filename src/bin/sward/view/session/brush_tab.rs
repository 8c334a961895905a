//! The brush's tab of the panel, with its pictures of species.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use egui::{Align2, Color32, FontId, Sense, Slider, Ui, vec2};
use sward::scene::{Scene, Species, builtin_names};
use sward::world::{Stroke, portrait};

use super::Session;
use crate::view::edit::{RADII_M, Tool, model_names};
use crate::view::fields::row;

const PORTRAIT_POINTS: f32 = 74.0;

/// By name, each with the species that it shows, or `None` for a built-in that the scene lacks.
#[derive(Default)]
pub struct Portraits(HashMap<String, (Option<Species>, Vec<Stroke>)>);

impl Portraits {
    /// Draws one that is missing or out of date, so that no frame waits for many.
    fn refresh(&mut self, scene: &Scene, names: &[String]) {
        let is_stale = |name: &&String| {
            self.0
                .get(*name)
                .is_none_or(|it| it.0.as_ref() != scene.species.get(name))
        };
        if let Some(name) = names.iter().find(is_stale) {
            let own = scene.species.get(name).cloned();
            let built_in = || {
                Scene::parse(
                    &format!("version = {}\n[species.{name}]", scene.version),
                    "",
                )
                .ok()?
                .species
                .get(name)
                .cloned()
            };
            let strokes = own
                .clone()
                .or_else(built_in)
                .and_then(|it| portrait(&it).ok());
            self.0
                .insert(name.clone(), (own, strokes.unwrap_or_default()));
        }
    }

    fn pick(&mut self, ui: &mut Ui, scene: &Scene, chosen: &mut Option<String>) {
        let names = with_built_ins(scene.species.keys(), builtin_names("species"));
        self.refresh(scene, &names);
        ui.horizontal_wrapped(|ui| {
            for name in names {
                let (rect, response) = ui.allocate_exact_size(
                    vec2(PORTRAIT_POINTS, PORTRAIT_POINTS + 14.0),
                    Sense::CLICK,
                );
                let (painter, is_chosen) = (ui.painter_at(rect), chosen.as_ref() == Some(&name));
                painter.rect_filled(
                    rect,
                    3,
                    if is_chosen {
                        ui.visuals().selection.bg_fill
                    } else {
                        Color32::from_gray(14)
                    },
                );
                for stroke in self.0.get(&name).into_iter().flat_map(|it| &it.1) {
                    let ([red, green, blue], width) =
                        (stroke.color.0, (stroke.width * PORTRAIT_POINTS).max(0.6));
                    let ends = stroke
                        .ends
                        .map(|end| rect.min + vec2(end.x, 1.0 - end.y) * PORTRAIT_POINTS);
                    painter.line_segment(ends, (width, Color32::from_rgb(red, green, blue)));
                }
                painter.text(
                    rect.center_bottom(),
                    Align2::CENTER_BOTTOM,
                    &name,
                    FontId::proportional(11.0),
                    ui.visuals().text_color(),
                );
                if response.clicked() {
                    *chosen = Some(name);
                }
            }
        });
    }
}

fn with_built_ins<'a>(
    own: impl Iterator<Item = &'a String>,
    built_in: impl Iterator<Item = &'static str>,
) -> Vec<String> {
    let names: indexmap::IndexSet<String> =
        own.cloned().chain(built_in.map(String::from)).collect();
    names.into_iter().collect()
}

fn choose(ui: &mut Ui, names: Vec<String>, chosen: &mut Option<String>) {
    ui.horizontal_wrapped(|ui| {
        for name in names {
            ui.selectable_value(chosen, Some(name.clone()), name);
        }
    });
}

fn slider(ui: &mut Ui, name: &str, doc: &str, value: &mut f32, range: RangeInclusive<f32>) {
    let is_length = *range.start() > 0.0;
    row(ui, name, doc, |ui| {
        ui.add(
            Slider::new(value, range)
                .logarithmic(is_length)
                .max_decimals(2),
        )
    });
}

impl Session {
    pub fn brush_tab(&mut self, ui: &mut Ui) {
        if self.is_baked {
            ui.label("A baked world cannot be painted. Open the scene that it was baked from.");
            return;
        }
        ui.set_max_width(ui.clip_rect().width() - 12.0);
        let (brush, scene) = (&mut self.brush, self.document.scene());
        ui.horizontal_wrapped(|ui| {
            for tool in Tool::ALL {
                ui.selectable_value(&mut brush.tool, tool, format!("{tool:?}"));
            }
        });
        ui.weak(brush.tool.help());
        ui.separator();
        row(ui, "erase", "Takes away what the tool makes", |ui| {
            ui.checkbox(&mut brush.erases, "Z")
        });
        slider(ui, "radius", "In metres", &mut brush.radius_m, RADII_M);
        if brush.tool.is_gradual() || matches!(brush.tool, Tool::Comb | Tool::Path) {
            slider(ui, "strength", "", &mut brush.strength, 0.0..=1.0);
        }
        if brush.tool.is_gradual() {
            slider(
                ui,
                "falloff",
                "0 is a hard edge, and 1 fades from the centre",
                &mut brush.falloff,
                0.0..=1.0,
            );
        }
        match brush.tool {
            Tool::Species => self.portraits.pick(ui, scene, &mut brush.species),
            Tool::Density => slider(
                ui,
                "density",
                "0 is bare, and 1 is the scene's",
                &mut brush.density,
                0.0..=1.0,
            ),
            Tool::Height => slider(
                ui,
                "height",
                "1 is the species' own",
                &mut brush.height,
                0.0..=2.0,
            ),
            Tool::Mow => slider(ui, "stubble", "In metres", &mut brush.stubble_m, 0.02..=1.0),
            Tool::Material => choose(
                ui,
                with_built_ins(scene.materials.keys(), builtin_names("materials")),
                &mut brush.material,
            ),
            Tool::Scatter => choose(
                ui,
                with_built_ins(
                    scene.trees.keys().chain(scene.scatter.keys()),
                    model_names(),
                ),
                &mut brush.scatter,
            ),
            Tool::Place => {
                row(
                    ui,
                    "model",
                    "A built-in, or the path of a glTF file",
                    |ui| ui.text_edit_singleline(&mut brush.model),
                );
                ui.horizontal_wrapped(|ui| {
                    model_names().for_each(|name| {
                        drop(ui.selectable_value(&mut brush.model, name.into(), name))
                    })
                });
            }
            _ => {}
        }
        ui.separator();
        ui.weak("The left button paints and the right one looks.\nSaving writes the images beside the scene.");
    }
}
