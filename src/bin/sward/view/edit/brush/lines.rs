//! The tools that write lines of points into the scene: strokes of the comb and the mower, paths and streams.

use sward::glam::DVec2;
use sward::scene::{Event, EventKind, River, Scene, Shape, TerrainEdit};

use super::{Brush, Dab, Tool, distance_m, rounded};
use crate::Result;

/// The time of the brush's events, by which it knows them. What was cut has fallen by 0.
const PAINTED_S: f64 = -30.0;
/// The name of the material that covers paths.
const PATH: &str = "path";

fn points_of(shape: &mut Shape) -> Option<&mut Vec<[f64; 2]>> {
    match shape {
        Shape::Path { points, .. } => Some(points),
        _ => None,
    }
}

impl Brush {
    fn width_m(&self) -> f32 {
        (200.0 * self.radius_m).round() / 100.0
    }

    /// A stroke is one event, which grows by a point in every half radius.
    pub(super) fn mark(&self, scene: &mut Scene, dab: Dab) {
        let kind = if self.tool == Tool::Mow {
            EventKind::Cut
        } else {
            EventKind::Flatten
        };
        let is_mine = |event: &Event| event.kind == kind && event.time == PAINTED_S;
        let (step_m, point) = (f64::from(self.radius_m) / 2.0, rounded(dab.ends_m[1]));
        if self.erases {
            let is_rubbed =
                |point: &[f64; 2]| distance_m(dab.ends_m, (*point).into()) < self.radius_m.into();
            for event in scene.events.iter_mut().filter(|it| is_mine(it)) {
                event.inside = Vec::from_iter(event.inside.iter().flat_map(|shape| match shape {
                    Shape::Path { points, width, .. } => {
                        let runs = points.split(is_rubbed).filter(|run| run.len() > 1);
                        runs.map(|run| Shape::path(run.into(), *width)).collect()
                    }
                    other => vec![other.clone()],
                }));
            }
            scene
                .events
                .retain(|it| !is_mine(it) || !it.inside.is_empty());
        } else if dab.is_first {
            let event = scene.events.push_mut(Event::new(
                kind,
                PAINTED_S,
                Shape::path(vec![rounded(dab.ends_m[0]), point], self.width_m()),
            ));
            match kind {
                EventKind::Cut => event.height = self.stubble_m,
                _ => event.strength = self.strength,
            }
        } else if let Some(points) = scene
            .events
            .last_mut()
            .filter(|it| is_mine(it))
            .and_then(|it| points_of(it.inside.last_mut()?))
        {
            let last_m = DVec2::from(points[points.len() - 1]);
            let steps = (last_m.distance(point.into()) / step_m) as u32;
            points.extend((1..=steps).map(|step| {
                rounded(last_m.lerp(point.into(), f64::from(step) / f64::from(steps)))
            }));
            if points.len() > 2 && points[0] == points[1] {
                points.remove(0);
            }
        }
    }

    pub(super) fn add_point(&mut self, scene: &mut Scene, point_m: DVec2) -> Result {
        if self.erases {
            self.erase_line(scene, point_m);
            return Ok(());
        }
        let point = rounded(point_m);
        let Some(start) = self.line_start_m().filter(|it| *it != point) else {
            self.line_start = Some((self.tool, point));
            return Ok(());
        };
        let is_drawn = |points: &&mut Vec<[f64; 2]>| points[0] == start;
        let mut drawn = match self.tool {
            Tool::Stream => Vec::from_iter(
                scene
                    .water
                    .rivers
                    .iter_mut()
                    .map(|it| &mut it.points)
                    .filter(is_drawn),
            ),
            _ => Vec::from_iter(
                path_lists(scene)
                    .flatten()
                    .filter_map(points_of)
                    .filter(is_drawn),
            ),
        };
        if drawn.is_empty() {
            return self.start_line(scene, vec![start, point]);
        }
        drawn.iter_mut().for_each(|points| points.push(point));
        Ok(())
    }

    fn start_line(&self, scene: &mut Scene, points: Vec<[f64; 2]>) -> Result {
        if self.tool == Tool::Stream {
            let river = scene.water.rivers.push_mut(River::default());
            (river.points, river.width) = (points, [self.width_m().max(0.5); 2]);
            return Ok(());
        }
        if !scene.materials.contains_key(PATH) {
            scene.set(&format!(
                "materials.{PATH}={{ base = 'gravel', lies.shape_fade = 0.5 }}"
            ))?;
        }
        let shape = Shape::path(points, self.width_m());
        let bed = scene.terrain.edits.push_mut(TerrainEdit::default());
        (bed.inside, bed.fade, bed.flatten) =
            (vec![shape.clone()], self.width_m().max(1.0), self.strength);
        scene.materials[PATH].lies.inside.push(shape.clone());
        scene.exclude.push(shape);
        Ok(())
    }

    fn erase_line(&self, scene: &mut Scene, point_m: DVec2) {
        let is_hit = |points: &[[f64; 2]]| {
            points
                .windows(2)
                .any(|it| distance_m([it[0].into(), it[1].into()], point_m) < self.radius_m.into())
        };
        if self.tool == Tool::Stream {
            return scene.water.rivers.retain(|it| !is_hit(&it.points));
        }
        let paths = scene
            .materials
            .get(PATH)
            .into_iter()
            .flat_map(|it| &it.lies.inside);
        let hit = Vec::from_iter(
            paths
                .filter(|it| matches!(it, Shape::Path { points, .. } if is_hit(points)))
                .cloned(),
        );
        scene
            .terrain
            .edits
            .retain(|edit| !matches!(&edit.inside[..], [only] if hit.contains(only)));
        path_lists(scene).for_each(|shapes| shapes.retain(|it| !hit.contains(it)));
        // A rule with no shapes holds everywhere.
        if !hit.is_empty() && scene.materials[PATH].lies.inside.is_empty() {
            scene.materials.remove(PATH);
        }
    }
}

/// Each list that a path is in: it has a level bed and a material, and nothing grows on it.
fn path_lists(scene: &mut Scene) -> impl Iterator<Item = &mut Vec<Shape>> {
    let beds = scene.terrain.edits.iter_mut().map(|it| &mut it.inside);
    beds.chain(scene.materials.get_mut(PATH).map(|it| &mut it.lies.inside))
        .chain([&mut scene.exclude])
}
