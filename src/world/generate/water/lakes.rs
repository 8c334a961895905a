//! Lakes: those that are dug inside shapes, and those that fill the hollows of the drainage.

use glam::{DVec2, IVec2};

use super::{DryLand, FREEBOARD_M, ON_SHORE_M, SHORE_REACH_M, Shore};
use crate::scene::{Drainage, Lake, Shape};
use crate::world::generate::drainage::hollows::hollows;
use crate::world::generate::drainage::routing::Routing;
use crate::world::generate::grid::Span;
use crate::world::generate::index::RectIndex;
use crate::world::generate::perlin::{Octave, reseed};
use crate::world::generate::raster::{Pyramid, Raster};
use crate::world::shape::{Outline, Rect};

/// The gradient of a lake's bed at its shore.
const SHELF_GRADIENT: f32 = 0.22;

#[derive(Default)]
pub struct Lakes {
    dug: Vec<Dug>,
    /// The ground that each of those reaches.
    reaches: RectIndex<usize>,
    found: Option<Found>,
}

struct Dug {
    keys: Lake,
    level_m: f32,
    /// Each with how far it moves the shore, in metres.
    bays: [(Octave, f32); 3],
}

struct Found {
    /// To the nearest shore, negative in the water.
    distances_m: Pyramid<f32>,
    /// Those of the nearest lake.
    levels_m: Raster<f32>,
}

impl Lakes {
    pub fn dig(keys: &[Lake], land: &dyn DryLand, seed: u32) -> Self {
        let mut lakes = Self::default();
        for (index, keys) in (0..).zip(keys).filter(|it| !it.1.inside.is_empty()) {
            let lake = Dug::new(keys, land, reseed(seed, index));
            lakes
                .reaches
                .insert(lake.bounds().grown(lake.reach_m()), lakes.dug.len());
            lakes.dug.push(lake);
        }
        lakes
    }

    /// Adds a lake in each hollow that is large enough.
    pub fn find(&mut self, heights_m: &Raster<f32>, routing: &Routing, keys: &Drainage) {
        let lakes = hollows(heights_m, &routing.brims_m(heights_m), keys.lake_area * 1e4);
        if lakes.is_empty() {
            return;
        }
        let span = heights_m.span;
        let (mut is_wet, mut levels_m) = (Raster::filled(span, false), Raster::filled(span, 0.0));
        for lake in lakes {
            for node in lake.nodes {
                (is_wet[node], levels_m[node]) = (true, lake.level_m);
            }
        }
        let (to_water, to_land) = (nearest(&is_wet, true), nearest(&is_wet, false));
        let distances_m = Raster::from_fn(span, |node| {
            let other = if is_wet[node] {
                to_land[node]
            } else {
                to_water[node]
            };
            let apart_m = span.node_m(node).distance(span.node_m(other)) - 0.5 * span.step_m;
            (if is_wet[node] { -apart_m } else { apart_m }) as f32
        });
        self.found = Some(Found {
            // Unfiltered, the shore would climb the lattice in steps.
            distances_m: Pyramid::new(distances_m.smoothed()),
            levels_m: Raster::from_fn(span, |node| levels_m[to_water[node]]),
        });
    }

    /// The level of the lake that a point lies in or on the shore of.
    pub fn level_m(&self, point_m: DVec2) -> Option<f32> {
        let near = self.reaches.touching(Rect::around([point_m])).into_iter();
        let dug = near.map(|index| &self.dug[index]).map(|lake| {
            let distances_m = lake
                .keys
                .inside
                .iter()
                .map(|it| it.signed_distance(point_m));
            let distance_m = distances_m.fold(f64::MAX, f64::min) as f32;
            (distance_m + lake.stray_m(point_m), lake.level_m)
        });
        let found = (self.found.iter()).map(|it| {
            (
                it.distances_m.finest().sample(point_m) + it.outside_m(point_m),
                it.level_m(point_m),
            )
        });
        let nearest = dug.chain(found).min_by(|a, b| a.0.total_cmp(&b.0))?;
        (nearest.0 < ON_SHORE_M).then_some(nearest.1)
    }

    /// The nearest lake to each node of `span`, unless none is near any.
    pub fn shores(&self, span: Span) -> Option<Vec<Shore>> {
        let mut shores = self.found.as_ref().and_then(|it| it.shores(span));
        for index in self.reaches.touching(span.area().grown(span.step_m)) {
            let shores = shores.get_or_insert_with(|| vec![Shore::NONE; span.side * span.side]);
            self.dug[index].add_shores(span, shores);
        }
        shores
    }
}

/// A lake's bed shelves from the shore towards `depth_m`.
fn shore(distance_m: f32, level_m: f32, depth_m: f32, bank_m: f32) -> Shore {
    let shelf_m = SHELF_GRADIENT * (-distance_m).max(0.0);
    Shore {
        distance_m,
        level_m,
        depth_m: depth_m * shelf_m / (depth_m + shelf_m),
        bank_m,
        visibility: 1.0,
    }
}

impl Dug {
    fn new(keys: &Lake, land: &dyn DryLand, seed: u32) -> Self {
        /// The size of bays as a share of the lake's breadth, and their depth as a share of their size.
        const BAY_SIZES: [f32; 3] = [0.7, 0.27, 0.1];
        const BAY_DEPTH: f32 = 0.4;
        /// The ground is surveyed at up to this many nodes along the lake.
        const SURVEY_NODES: f64 = 96.0;

        let breadth_m =
            |it: &Shape| Some(Outline::clip(it, it.bounds(), 0.0)?.thickness_m() as f32);
        let breadth_m = keys.inside.iter().filter_map(breadth_m).fold(1.0, f32::max);
        let bay = |share: f32| {
            let octave = Octave::new(share * breadth_m, reseed(seed, share.to_bits()));
            (octave, keys.ragged * BAY_DEPTH * octave.size_m)
        };
        let mut lake = Self {
            keys: keys.clone(),
            level_m: keys.level.unwrap_or_default(),
            bays: BAY_SIZES.map(bay),
        };
        if keys.level.is_none() {
            let bounds = lake.bounds().grown(lake.most_stray_m());
            let extent_m = (bounds.max - bounds.min).max_element();
            let step_m = ((extent_m / SURVEY_NODES).ceil() as u64).next_power_of_two() as f64;
            let span = Span::about(bounds.center(), extent_m + 2.0 * step_m, step_m, 1);
            let mut shores = vec![Shore::NONE; span.side * span.side];
            lake.add_shores(span, &mut shores);
            let nodes = shores.iter().zip(land.heights(span));
            let rim_m = nodes
                .filter(|it| f64::from(it.0.distance_m.abs()) <= step_m)
                .map(|it| it.1);
            let lowest_m = rim_m.reduce(f32::min);
            lake.level_m =
                lowest_m.unwrap_or_else(|| land.height(bounds.center(), 1.0)) - FREEBOARD_M;
        }
        lake
    }

    fn bounds(&self) -> Rect {
        self.keys
            .inside
            .iter()
            .map(Shape::bounds)
            .fold(Rect::EMPTY, Rect::union)
    }

    fn stray_m(&self, point_m: DVec2) -> f32 {
        self.bays
            .iter()
            .map(|(octave, depth_m)| octave.at(point_m) * depth_m)
            .sum()
    }

    fn most_stray_m(&self) -> f64 {
        self.bays.iter().map(|it| f64::from(it.1)).sum()
    }

    /// How far outside its shapes it has any effect.
    fn reach_m(&self) -> f64 {
        f64::from(self.keys.fade.max(SHORE_REACH_M)) + self.most_stray_m()
    }

    /// Puts it in `shores` wherever it is nearer than what is there.
    fn add_shores(&self, span: Span, shores: &mut [Shore]) {
        let reach_m = self.reach_m() + span.step_m;
        for shape in &self.keys.inside {
            let [first, end] = span.nodes_in(shape.bounds().grown(reach_m));
            for (x, z) in (first.y..end.y)
                .flat_map(|z| (first.x..end.x).map(move |x| (x as usize, z as usize)))
            {
                let (point_m, nearest) = (span.point_m(x, z), &mut shores[z * span.side + x]);
                let plain_m = shape.signed_distance(point_m);
                if plain_m < reach_m {
                    let distance_m = plain_m as f32 + self.stray_m(point_m);
                    if distance_m < nearest.distance_m {
                        *nearest = shore(distance_m, self.level_m, self.keys.depth, self.keys.fade);
                    }
                }
            }
        }
    }
}

impl Found {
    fn level_m(&self, point_m: DVec2) -> f32 {
        let node = self.levels_m.nearest(point_m).as_i64vec2();
        self.levels_m.at(node.x, node.y)
    }

    /// How far a point is from the square. The distances of its border go on for ever.
    fn outside_m(&self, point_m: DVec2) -> f32 {
        (-self.levels_m.span.inset_m(point_m)).max(0.0)
    }

    fn shores(&self, span: Span) -> Option<Vec<Shore>> {
        /// The shore is known to within half a cell, and its bank is this many wide.
        const BANK_CELLS: f32 = 1.25;
        /// Where the hollow is shallower than this, it is dug out.
        const DEPTH_M: f32 = 2.5;
        let bank_m = (BANK_CELLS * self.levels_m.span.step_m as f32).max(0.5 * SHORE_REACH_M);
        let reach_m = bank_m.max(SHORE_REACH_M) + span.step_m as f32;
        let distances_m = self.distances_m.over(span);
        let shore = |(node, &distance_m): (usize, &f32)| {
            let point_m = span.node_m(node);
            match distance_m < reach_m {
                true => shore(
                    distance_m + self.outside_m(point_m),
                    self.level_m(point_m),
                    DEPTH_M,
                    bank_m,
                ),
                false => Shore::NONE,
            }
        };
        (distances_m.iter().any(|&it| it < reach_m))
            .then(|| distances_m.iter().enumerate().map(shore).collect())
    }
}

/// For each node, the nearest that has the value `wanted`, by Danielsson's two sweeps (1980).
fn nearest(values: &Raster<bool>, wanted: bool) -> Vec<usize> {
    /// Further than any node, and near enough to be squared.
    const NOWHERE: IVec2 = IVec2::splat(-10_000);
    let side = values.span.side as i32;
    let place = |node: usize| IVec2::new(node as i32 % side, node as i32 / side);
    let mut found = Raster::from_fn(values.span, |node| {
        if values[node] == wanted {
            place(node)
        } else {
            NOWHERE
        }
    });
    let count = found.values.len();
    for way in [-1, 1] {
        for turn in 0..count {
            let node = if way < 0 { turn } else { count - 1 - turn };
            let own = place(node);
            let (mut best, mut least) = (found[node], found[node].distance_squared(own));
            if least > 0 {
                for (x, z) in [(way, 0), (way, way), (0, way), (-way, way)] {
                    let other = found.at((own.x + x).into(), (own.y + z).into());
                    if other.distance_squared(own) < least {
                        (best, least) = (other, other.distance_squared(own));
                    }
                }
                found[node] = best;
            }
        }
    }
    found
        .values
        .iter()
        .map(|it| (it.y * side + it.x).max(0) as usize)
        .collect()
}
