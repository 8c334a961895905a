//! Turns a layout into plain keys of the scene: shapes, lines and edits.

use serde_json::{Value, json};

use super::layout::{Layout, path, polygon};
use super::plots::ROAD_BANK_M;
use crate::scene::{LayoutPart, Line, LineFit, Scene, Shape, TerrainEdit};
use crate::world::Error;

const ALL: [f32; 2] = [0.0, 1.0];
/// The width of the bank round a plot.
const PLOT_BANK_M: f32 = 5.0;
/// Lanes are worn a little into the land.
const ROAD_SUNK_M: f32 = 0.1;

impl Layout {
    /// The edits that level the plots and the roads, and then the parts of the scene's own edits that
    /// name the layout.
    pub(super) fn edits(&self, scene: &Scene) -> Vec<TerrainEdit> {
        let mut edits = vec![
            TerrainEdit {
                inside: self.plots.iter().map(|plot| polygon(plot.pad())).collect(),
                fade: PLOT_BANK_M,
                ..TerrainEdit::default()
            },
            TerrainEdit {
                inside: self.shapes(LayoutPart::Roads, ALL, 0.0),
                fade: ROAD_BANK_M as f32,
                raise: -ROAD_SUNK_M,
                ..TerrainEdit::default()
            },
        ];
        edits.extend(scene.terrain.edits.iter().map(|edit| {
            TerrainEdit {
                inside: Vec::from_iter(
                    edit.inside
                        .iter()
                        .filter_map(|it| self.named_by(it))
                        .flatten(),
                ),
                ..edit.clone()
            }
        }));
        // An edit with no shapes would cover the world.
        edits.retain(|edit| !edit.inside.is_empty());
        edits
    }

    /// What a shape stands for, if it names the layout.
    fn named_by(&self, shape: &Shape) -> Option<Vec<Shape>> {
        match *shape {
            Shape::Layout { part, pick, margin } => Some(self.shapes(part, pick, margin)),
            _ => None,
        }
    }

    fn plain(&self, shapes: &[Shape]) -> Vec<Shape> {
        let plain = |shape: &Shape| self.named_by(shape).unwrap_or_else(|| vec![shape.clone()]);
        shapes.iter().flat_map(plain).collect()
    }

    fn exclusions(&self, scene: &Scene) -> Vec<Shape> {
        let bare = [LayoutPart::Roads, LayoutPart::Yards].map(|part| self.shapes(part, ALL, 0.0));
        [self.plain(&scene.exclude), bare.concat()].concat()
    }

    /// The scene with all that a renderer needs of the layout, beside the chunks, in plain `exclude`
    /// shapes and lines. Buildings become lines too.
    pub fn drawn(&self, scene: &Scene) -> Scene {
        let mut drawn = scene.clone();
        drawn.exclude = self.exclusions(scene);
        for line in &mut drawn.lines {
            (line.along, line.avoid) = (self.plain(&line.along), self.plain(&line.avoid));
        }
        for event in &mut drawn.events {
            event.inside = self.plain(&event.inside);
        }
        let buildings = drawn
            .settlement
            .as_mut()
            .map(|it| std::mem::take(&mut it.buildings));
        for (index, building) in buildings.into_iter().flatten().enumerate() {
            let plots = self.plots.iter().filter(|plot| plot.building == index);
            let fronts =
                plots.map(|it| path(&[-1.0, 1.0].map(|x| it.point_m(x * it.half_m.x, 0.0)), 0.0));
            drawn.lines.push(Line {
                model: building.model,
                file: building.file.clone(),
                along: fronts.collect(),
                fit: Some(LineFit::Abreast),
                spacing: Some(building.size_m()[0]),
                scale: [building.scale; 2],
                ..Line::default()
            });
        }
        drawn
    }

    /// The scene that chunks are made from, with plain shapes wherever a rule names the layout.
    pub(super) fn ruled(&self, scene: &Scene) -> Result<Scene, Error> {
        let mut value = json!(Scene {
            lines: Vec::new(),
            ..scene.clone()
        });
        self.replace_within(&mut value);
        let ruled = serde_json::from_value(value).map_err(|cause| {
            Error::Invalid(format!("the settlement cannot be laid out: {cause}"))
        })?;
        Ok(Scene {
            exclude: self.exclusions(scene),
            ..ruled
        })
    }

    /// Works on plain values, so that it finds the shapes under every key.
    fn replace_within(&self, value: &mut Value) {
        match value {
            Value::Array(list) if list.iter().any(|it| it["shape"] == "layout") => {
                let shapes = serde_json::from_value::<Vec<Shape>>(value.clone());
                // An empty list would mean everywhere, while a name that is left covers nothing.
                if let Some(plain) = shapes
                    .ok()
                    .map(|it| self.plain(&it))
                    .filter(|it| !it.is_empty())
                {
                    *value = json!(plain);
                }
            }
            Value::Array(list) => list.iter_mut().for_each(|it| self.replace_within(it)),
            Value::Object(table) => table.values_mut().for_each(|it| self.replace_within(it)),
            _ => {}
        }
    }
}
