//! Finds where a scene has detail that samples a metre apart would lose.

use glam::DVec2;

use super::grid::{Patch, Span};
use super::index::RectIndex;
use super::map::Map;
use crate::scene::Shape;
use crate::world::ChunkKey;
use crate::world::fine::FineChunks;
use crate::world::quadtree::{LEVELS, spacing_m};
use crate::world::shape::{Outline, Rect};

/// A level smears a detail over this many of its cells, all of which the next finer one must replace.
const SMEAR_CELLS: f64 = 2.5;
/// Pixels that are all but as wide as a level's cells gain nothing from a finer one.
const LEAST_GAIN: f64 = 1.05;

/// The places that need fine ground.
pub struct Details {
    /// The fine levels that the scene allows.
    allowed: usize,
    /// Each with the fine levels that it needs.
    places: Vec<(Place, usize)>,
    index: RectIndex<usize>,
    /// Rock reshapes the ground of level 0, which must therefore stand there.
    rock: Vec<Rect>,
    rock_index: RectIndex<usize>,
}

enum Place {
    /// The ground within so many metres of a shape's edge.
    Edge(Shape, f64),
    Area(Rect),
}

impl Details {
    pub fn new(allowed: usize, rock: Vec<Rect>) -> Self {
        let mut rock_index = RectIndex::default();
        for (place, footprint) in rock.iter().enumerate() {
            rock_index.insert(*footprint, place);
        }
        Self {
            allowed,
            places: Vec::new(),
            index: RectIndex::default(),
            rock,
            rock_index,
        }
    }

    /// Adds the edge of a shape, which has a border of `fade_m`, if its narrowest feature is under a metre.
    pub fn add_edge(&mut self, shape: &Shape, fade_m: f32, narrowest_m: f64) {
        if narrowest_m < spacing_m(0) {
            let bounds = shape.bounds().grown(fade_m.into());
            let place = Place::Edge(shape.clone(), fade_m.into());
            // A feature takes two cells to show.
            self.add(place, bounds, narrowest_m / 2.0);
        }
    }

    pub fn add_map(&mut self, map: &Map) {
        self.add_area(map.bounds(), map.pixel_m());
    }

    /// Adds ground that has a value every `step_m`.
    pub fn add_area(&mut self, area: Rect, step_m: f64) {
        self.add(Place::Area(area), area, step_m);
    }

    fn add(&mut self, place: Place, bounds: Rect, step_m: f64) {
        let gains = |&depth: &usize| parent_spacing_m(depth) > LEAST_GAIN * step_m;
        if let Some(depth) = (1..=self.allowed).rfind(gains) {
            self.index
                .insert(bounds.grown(reach_m(1)), self.places.len());
            self.places.push((place, depth));
        }
    }

    /// How many fine levels any place needs.
    pub fn levels(&self) -> usize {
        self.places.iter().map(|it| it.1).max().unwrap_or(0)
    }

    /// The places near `area` that need the level `depth` below level 0.
    fn near(&self, area: Rect, depth: usize) -> impl Iterator<Item = &Place> {
        let places = self.index.touching(area).into_iter();
        places.filter_map(move |place| {
            let (place, needed) = &self.places[place];
            (depth <= *needed).then_some(place)
        })
    }

    /// Whether a fine chunk may have any presence.
    pub fn reach(&self, key: ChunkKey) -> bool {
        let (area, depth) = (Span::of_chunk(key).area(), key.depth());
        let corner_m = area.min.distance(area.center());
        self.near(area, depth).any(|place| match place {
            Place::Area(rect) => rect.grown(reach_m(depth)).touches(area),
            Place::Edge(shape, fade_m) => {
                shape.signed_distance(area.center()).abs() < corner_m + fade_m + reach_m(depth)
            }
        })
    }

    /// The fine chunks within a chunk of level 0.
    pub fn within(&self, base: ChunkKey) -> FineChunks {
        match self.places.is_empty() {
            true => FineChunks::default(),
            false => FineChunks::found(base, &|key| self.reach(key)),
        }
    }

    /// At each sample of a fine chunk, its share in the ground, of 255.
    pub fn presence(&self, key: ChunkKey) -> Vec<u8> {
        let (span, depth) = (Span::of_chunk(key), key.depth());
        let (reach_m, blend_m) = (reach_m(depth), parent_spacing_m(depth));
        let share = |beyond_m: f64| ((reach_m - beyond_m) / blend_m).clamp(0.0, 1.0);
        let mut nodes = Patch::<f64>::under(span, [Rect::EVERYWHERE].into_iter());
        for place in self.near(span.area(), depth) {
            match place {
                Place::Area(rect) => nodes.update(rect.grown(reach_m), |point_m, node| {
                    *node = node.max(share(outside_m(*rect, point_m)));
                }),
                Place::Edge(shape, fade_m) => {
                    let Some(outline) = Outline::clip(shape, span.area(), fade_m + reach_m) else {
                        continue;
                    };
                    nodes.update(outline.bounds(), |point_m, node| {
                        *node = node.max(share(outline.signed_distance(point_m).abs() - fade_m));
                    });
                }
            }
        }
        // The ground that rock has reshaped reaches a cell of level 0 beyond it.
        let clear_m = 2.0 * spacing_m(0);
        for place in self.rock_index.touching(span.area().grown(clear_m)) {
            let footprint = self.rock[place];
            nodes.update(footprint.grown(clear_m), |point_m, node| {
                *node *= (2.0 * outside_m(footprint, point_m) / clear_m - 1.0).clamp(0.0, 1.0);
            });
        }
        span.map(|x, z| (255.0 * nodes.get([x as i32, z as i32].into())).round() as u8)
    }
}

fn parent_spacing_m(depth: usize) -> f64 {
    2.0 * spacing_m(LEVELS + depth - 1)
}

/// How far beyond a detail a level has any presence. It fades out over its parent's last cell.
fn reach_m(depth: usize) -> f64 {
    (SMEAR_CELLS + 1.0) * parent_spacing_m(depth)
}

/// How far a point lies outside a rectangle, along X or Z.
fn outside_m(rect: Rect, point_m: DVec2) -> f64 {
    (rect.min - point_m).max(point_m - rect.max).max_element()
}
