//! The height of the ground: the natural land, then edits, then the beds of lakes and rivers.

use std::sync::Arc;

use glam::{DVec2, FloatExt};

use super::details::Details;
use super::grid::{Patch, Span};
use super::index::RectIndex;
use super::map::{Channel, Map, MapReader};
use super::natural::NaturalLand;
use super::water::{DryLand, Waters};
use crate::math::smoothstep;
use crate::scene::{Scene, Shape, TerrainEdit};
use crate::world::shape::{Outline, Rect, Segment};
use crate::world::{Error, HeightSource};

/// A levelled path follows the land's height at points at least this far apart.
const STATION_SPACING_M: f64 = 12.0;
/// Bounds the work for a path that crosses a continent.
const MAX_STATIONS_A_SEGMENT: f64 = 2048.0;

/// Everything that decides the ground's height.
pub struct Land {
    pub natural: NaturalLand,
    pub waters: Option<Waters>,
    edits: Vec<Edit>,
    /// The ground that each edit's shapes reach, by the places of the edit and the shape. An edit with
    /// no shapes has one entry.
    reaches: RectIndex<(usize, usize)>,
}

/// A [`TerrainEdit`] with the heights that it levels to.
struct Edit {
    keys: TerrainEdit,
    mask: Option<Map>,
    /// For each shape, its centre or its centre line.
    grades: Vec<Vec<Grade>>,
    /// The height to level to where there are no shapes.
    level_m: f32,
}

/// A straight stretch of levelled ground.
#[derive(Clone, Copy)]
struct Grade {
    line: Segment,
    heights_m: [f32; 2],
}

impl Land {
    pub fn new(
        scene: &Scene,
        base: Option<Arc<dyn HeightSource>>,
        maps: &mut MapReader,
        progress: &dyn Fn(f32),
    ) -> Result<Self, Error> {
        let terrain = &scene.terrain;
        let mut land = Self {
            natural: NaturalLand::new(scene, base, maps.height_file, progress)?,
            waters: None,
            edits: Vec::new(),
            reaches: RectIndex::default(),
        };
        for keys in &terrain.edits {
            land.add_edit(keys, maps)?;
        }
        if scene.water.has_bodies() {
            land.waters = Some(Waters::new(scene, &land.natural, &land)?);
        }
        Ok(land)
    }

    /// Applies one more edit, after all the others.
    pub fn add_edit(&mut self, keys: &TerrainEdit, maps: &mut MapReader) -> Result<(), Error> {
        let mask = maps.open_optional(&keys.mask, Channel::Mask)?;
        let center = mask.as_ref().map_or(DVec2::ZERO, Map::center_m);
        let edit = Edit {
            keys: keys.clone(),
            mask,
            grades: keys
                .inside
                .iter()
                .map(|shape| match keys.flatten {
                    0.0 => Vec::new(),
                    _ => self.survey(shape, keys.level),
                })
                .collect(),
            level_m: keys.level.unwrap_or_else(|| self.height(center, 1.0)),
        };
        for (shape, reach) in edit.reaches().into_iter().enumerate() {
            self.reaches.insert(reach, (self.edits.len(), shape));
        }
        self.edits.push(edit);
        Ok(())
    }

    /// Adds the places where edits change within a metre.
    pub fn add_details(&self, details: &mut Details) {
        for Edit { keys, mask, .. } in &self.edits {
            for shape in &keys.inside {
                details.add_edge(shape, keys.fade, keys.fade.into());
            }
            mask.iter().for_each(|mask| details.add_map(mask));
        }
    }

    /// The level of the highest water at a point: the sea's, or that of a lake or river that the point
    /// lies in or on the shore of. Ground above it is dry.
    pub fn water_level_m(&self, point_m: DVec2) -> Option<f32> {
        let body_m = self.waters.as_ref().and_then(|it| it.level_m(point_m));
        body_m
            .into_iter()
            .chain(self.natural.sea_m)
            .reduce(f32::max)
    }

    /// The heights to which the ground in `shape` is levelled.
    fn survey(&self, shape: &Shape, level_m: Option<f32>) -> Vec<Grade> {
        if matches!(shape, Shape::Layout { .. }) {
            // The settlement adds an edit for what this stands for.
            return Vec::new();
        }
        // Each stretch starts where the last ended, and a height is dear.
        let mut last = (DVec2::NAN, 0.0);
        let mut grade = |line: Segment, spacing_m| Grade {
            line,
            heights_m: [line.0, line.1].map(|end| {
                if end != last.0 {
                    last = (end, level_m.unwrap_or_else(|| self.height(end, spacing_m)));
                }
                last.1
            }),
        };
        if level_m.is_some() || !matches!(shape, Shape::Path { .. }) {
            let center = shape.bounds().center();
            return vec![grade(Segment(center, center), 1.0)];
        }
        let step_m = STATION_SPACING_M.max(2.0 * shape.radius_m());
        let stretches = shape.segments().flat_map(|Segment(from, to)| {
            let count = (from.distance(to) / step_m)
                .ceil()
                .clamp(1.0, MAX_STATIONS_A_SEGMENT);
            let station = move |i: u32| from.lerp(to, f64::from(i) / count);
            (0..count as u32).map(move |i| Segment(station(i), station(i + 1)))
        });
        stretches.map(|line| grade(line, step_m * 0.5)).collect()
    }

    /// The height at one point, between nodes about `spacing_m` apart.
    pub fn height(&self, point: DVec2, spacing_m: f64) -> f32 {
        let span = Span::of_cell(point, (1u64 << (spacing_m as u64).max(1).ilog2()) as f64);
        let within = ((point - span.point_m(0, 0)) / span.step_m).as_vec2();
        let heights = self.heights(span);
        let row = |first: usize| heights[first].lerp(heights[first + 1], within.x);
        row(0).lerp(row(2), within.y)
    }

    /// The height in metres at each node of `span`, without what is too fine for its step.
    pub fn heights(&self, span: Span) -> Vec<f32> {
        let mut heights_m = self.natural.heights(span);
        self.edit(span, &mut heights_m);
        if let Some(waters) = &self.waters {
            waters.carve(span, &mut heights_m);
        }
        heights_m
    }
}

impl DryLand for Land {
    fn heights(&self, span: Span) -> Vec<f32> {
        Land::heights(self, span)
    }

    fn height(&self, point_m: DVec2, spacing_m: f64) -> f32 {
        Land::height(self, point_m, spacing_m)
    }

    fn edit(&self, span: Span, heights_m: &mut [f32]) {
        // A bank, and a mask's edge, are at least a step wide.
        let near = self.reaches.touching(span.area().grown(span.step_m));
        for entries in near.chunk_by(|a, b| a.0 == b.0) {
            let shapes = entries.iter().map(|entry| entry.1);
            self.edits[entries[0].0].apply(shapes, span, heights_m);
        }
    }
}

impl Edit {
    /// The ground under each shape and its bank or, with no shapes, under the whole edit.
    fn reaches(&self) -> Vec<Rect> {
        if self.keys.inside.is_empty() {
            return vec![self.mask.as_ref().map_or(Rect::EVERYWHERE, Map::bounds)];
        }
        let shapes = self.keys.inside.iter();
        shapes
            .map(|shape| shape.bounds().grown(self.keys.fade.into()))
            .collect()
    }

    /// Changes the heights at the nodes of `span`. Of its shapes, only those with these places reach any.
    fn apply(&self, shapes: impl Iterator<Item = usize>, span: Span, heights_m: &mut [f32]) {
        let Self { keys, mask, .. } = self;
        let mut change = |point: DVec2, strength: f32, level_m: f32| {
            let node = span.node_at(point).as_usizevec2();
            let height_m = &mut heights_m[node.y * span.side + node.x];
            let strength = strength
                * mask
                    .as_ref()
                    .map_or(1.0, |it| it.sample(point, span.step_m));
            *height_m += strength * (keys.flatten * (level_m - *height_m) + keys.raise);
        };
        if keys.inside.is_empty() {
            let reach = self.reaches()[0].grown(span.step_m);
            let mut nodes = Patch::under(span, [reach].into_iter());
            return nodes.update(reach, |point, &mut ()| change(point, 1.0, self.level_m));
        }
        let bank_m = f64::from(keys.fade).max(span.step_m);
        let shapes = shapes.filter_map(|place| LocalShape::clip(self, place, span.area(), bank_m));
        let shapes: Vec<_> = shapes.collect();
        let mut nodes =
            Patch::<(f32, WeightedMean)>::under(span, shapes.iter().map(|it| it.outline.bounds()));
        for shape in &shapes {
            let breadth_m = shape.outline.thickness_m() + f64::from(keys.fade);
            nodes.update(shape.outline.bounds(), |point, (strength, level)| {
                let outside_m = shape.outline.signed_distance(point);
                let own = smoothstep(1.0, 0.0, (outside_m / bank_m) as f32);
                if own > 0.0 {
                    // Inside one shape, the bank of the next has next to no say.
                    level.add(shape.level_m(point), f64::from(own / (1.0001 - own)));
                    *strength = strength.max(own * (breadth_m / span.step_m).min(1.0) as f32);
                }
            });
        }
        nodes.update(Rect::EVERYWHERE, |point, (strength, level)| {
            change(point, *strength, level.mean())
        });
    }
}

/// One of an edit's shapes, without the parts that cannot reach one area.
struct LocalShape {
    outline: Outline,
    grades: Vec<Grade>,
    /// How far from a path's centre line its grades count; `None` for a shape with one level.
    reach_m: Option<f64>,
}

impl LocalShape {
    fn clip(edit: &Edit, place: usize, area: Rect, bank_m: f64) -> Option<Self> {
        let (shape, grades) = (&edit.keys.inside[place], &edit.grades[place]);
        let reach_m = (grades.len() > 1).then(|| (shape.radius_m() + bank_m) * 1.1);
        let counts = |grade: &&Grade| {
            reach_m.is_none_or(|reach_m| grade.line.bounds().grown(reach_m).touches(area))
        };
        Some(Self {
            outline: Outline::clip(shape, area, bank_m)?,
            grades: grades.iter().filter(counts).copied().collect(),
            reach_m,
        })
    }

    /// The nearest grade alone would leave a step on the inside of every bend, so near ones blend.
    fn level_m(&self, point: DVec2) -> f32 {
        let mut level = WeightedMean::default();
        for grade in &self.grades {
            let (along, distance_m2) = grade.line.nearest(point);
            let weight = self.reach_m.map_or(1.0, |reach_m| {
                let share =
                    (1.0 - distance_m2 / (reach_m * reach_m)).max(0.0) / (distance_m2 + 1.0);
                share * share
            });
            let [from_m, to_m] = grade.heights_m;
            level.add(from_m + (to_m - from_m) * along as f32, weight);
        }
        level.mean()
    }
}

#[derive(Clone, Copy, Default)]
struct WeightedMean {
    sum: f64,
    weight: f64,
}

impl WeightedMean {
    fn add(&mut self, value: f32, weight: f64) {
        self.sum += f64::from(value) * weight;
        self.weight += weight;
    }

    fn mean(&self) -> f32 {
        (self.sum / self.weight.max(f64::MIN_POSITIVE)) as f32
    }
}
