//! Holds the rivers that have been laid out, and finds the nearest to each node of a span.

use glam::DVec2;

use super::{SHORE_REACH_M, Shore};
use crate::math::smoothstep;
use crate::world::Error;
use crate::world::generate::grid::Span;
use crate::world::generate::index::RectIndex;
use crate::world::generate::work;
use crate::world::shape::{Rect, Segment};

/// They take 24 MB, and come to 3,000 km of the narrowest streams.
const MAX_STATIONS: f64 = 1e6;
/// Rivers are indexed in reaches of this many stretches.
const REACH_STRETCHES: usize = 16;
/// A river that is less than this share of a cell wide is left out.
const LEAST_WIDTH_CELLS: f32 = 1.0 / 40.0;
/// Nodes within this many cells of a river's water know its current: a cell's diagonal, and a little.
const CURRENT_CELLS: f32 = 1.5;

/// A point on a river's centre line.
#[derive(Clone, Copy, Debug)]
pub struct Station {
    pub point_m: DVec2,
    pub level_m: f32,
    pub half_width_m: f32,
    pub bank_m: f32,
    /// The fall of its surface to the metre.
    pub gradient: f32,
}

impl Station {
    /// How far from the centre line it has any effect.
    fn reach_m(&self) -> f64 {
        (self.half_width_m + self.bank_m.max(SHORE_REACH_M)).into()
    }
}

/// The nearest river as a [`WaterSample`](crate::world::water::WaterSample) has it.
#[derive(Clone, Copy, Default)]
pub struct Current {
    pub offset_m: f32,
    pub half_width_m: f32,
    pub gradient: f32,
}

#[derive(Default)]
pub struct Rivers {
    /// Each from source to mouth.
    pub courses: Vec<Vec<Station>>,
    stations: usize,
    /// By the place of the river, and that of the reach's first station.
    reaches: RectIndex<(usize, usize)>,
}

/// What the stretches round one node come to.
#[derive(Clone, Copy)]
struct Gathered {
    /// To the nearest water's edge, and that stretch's current.
    distance_m: f32,
    current: Current,
    is_beyond_end: bool,
    /// The nearest stretch alone would leave a step on the inside of every bend, so near ones blend.
    weight: f64,
    level_m: f64,
    bank_m: f64,
}

impl Rivers {
    /// Fails if a river of so many stations would pass the limit.
    pub fn make_room(&self, stations: f64) -> Result<(), Error> {
        if self.stations as f64 + stations > MAX_STATIONS {
            return Err(Error::Invalid(format!(
                "the rivers would have over {MAX_STATIONS} points, at one for every 3 m or more; \
                 shorten water.rivers, or raise water.drainage.catchment"
            )));
        }
        Ok(())
    }

    pub fn add(&mut self, stations: Vec<Station>) {
        for first in (0..stations.len() - 1).step_by(REACH_STRETCHES) {
            let reach = reach(&stations, first);
            let bounds = Rect::around(reach.iter().map(|it| it.point_m));
            let reach_m = reach.iter().map(Station::reach_m).fold(0.0, f64::max);
            self.reaches
                .insert(bounds.grown(reach_m), (self.courses.len(), first));
        }
        self.stations += stations.len();
        self.courses.push(stations);
    }

    /// The nearest station to a point, if its water is within `within_m`.
    pub fn nearest(&self, point_m: DVec2, within_m: f64) -> Option<&Station> {
        let near = self
            .reaches
            .touching(Rect::around([point_m]).grown(within_m));
        let stations = near
            .into_iter()
            .flat_map(|(river, first)| reach(&self.courses[river], first));
        let away_m = |it: &Station| it.point_m.distance(point_m) - f64::from(it.half_width_m);
        let nearest = stations.min_by(|a, b| away_m(a).total_cmp(&away_m(b)))?;
        (away_m(nearest) <= within_m).then_some(nearest)
    }

    /// The nearest river to each node of `span`, unless none is near any.
    pub(super) fn shores(&self, span: Span) -> Option<Vec<(Shore, Current)>> {
        let step_m = span.step_m as f32;
        let mut nodes = Vec::new();
        for (river, first) in self
            .reaches
            .touching(span.area().grown(f64::from(CURRENT_CELLS * step_m)))
        {
            let course = &self.courses[river];
            let reach = reach(course, first);
            let last = reach.len() - 1;
            if 2.0 * reach[last].half_width_m < LEAST_WIDTH_CELLS * step_m {
                continue;
            }
            nodes.resize(span.side * span.side, Gathered::NONE);
            // Stretches much shorter than a cell would only be more work.
            let stride = (0.5 * span.step_m / reach[0].point_m.distance(reach[1].point_m)) as usize;
            let stride = stride.clamp(1, REACH_STRETCHES);
            for from in (0..last).step_by(stride) {
                let to = (from + stride).min(last);
                let ends = [first + from == 0, first + to == course.len() - 1];
                gather(&mut nodes, span, [&reach[from], &reach[to]], ends);
            }
        }
        (!nodes.is_empty()).then(|| nodes.iter().map(|it| it.finish(step_m)).collect())
    }
}

fn reach(stations: &[Station], first: usize) -> &[Station] {
    &stations[first..stations.len().min(first + REACH_STRETCHES + 1)]
}

/// Adds one stretch to the nodes near it. `ends` says which of its two is an end of the river.
fn gather(nodes: &mut [Gathered], span: Span, [from, to]: [&Station; 2], ends: [bool; 2]) {
    let line = Segment(from.point_m, to.point_m);
    let reach_m = from.reach_m().min(to.reach_m()) + f64::from(CURRENT_CELLS) * span.step_m;
    let [first, end] = span.nodes_in(line.bounds().grown(reach_m));
    for z in first.y as usize..end.y as usize {
        for x in first.x as usize..end.x as usize {
            work::count(1);
            let (point_m, node) = (span.point_m(x, z), &mut nodes[z * span.side + x]);
            let (along, away_m2) = line.nearest(point_m);
            if away_m2 >= reach_m * reach_m {
                continue;
            }
            let between = |from: f32, to: f32| from + (to - from) * along as f32;
            let (away_m, half_width_m) = (
                away_m2.sqrt() as f32,
                between(from.half_width_m, to.half_width_m),
            );
            let share = (1.0 - away_m2 / (reach_m * reach_m)) / (away_m2 + 1.0);
            let weight = share * share * share;
            node.weight += weight;
            node.level_m += weight * f64::from(between(from.level_m, to.level_m));
            node.bank_m += weight * f64::from(between(from.bank_m, to.bank_m));
            if away_m - half_width_m < node.distance_m {
                node.distance_m = away_m - half_width_m;
                node.is_beyond_end = (ends[0] && along == 0.0) || (ends[1] && along == 1.0);
                node.current = Current {
                    offset_m: away_m.copysign((line.1 - line.0).perp_dot(point_m - line.0) as f32),
                    half_width_m,
                    gradient: between(from.gradient, to.gradient),
                };
            }
        }
    }
}

impl Gathered {
    const NONE: Self = Self {
        distance_m: f32::INFINITY,
        current: Current {
            offset_m: 0.0,
            half_width_m: 0.0,
            gradient: 0.0,
        },
        is_beyond_end: false,
        weight: 0.0,
        level_m: 0.0,
        bank_m: 0.0,
    };

    fn finish(&self, step_m: f32) -> (Shore, Current) {
        /// A river is this deep for each root of a metre of half its width.
        const DEPTH_M: f32 = 0.38;
        if self.weight == 0.0 {
            return (Shore::NONE, Current::default());
        }
        let Current {
            offset_m,
            half_width_m,
            ..
        } = self.current;
        let (across, bank_m) = (offset_m / half_width_m, (self.bank_m / self.weight) as f32);
        let shore = Shore {
            distance_m: self.distance_m,
            level_m: (self.level_m / self.weight) as f32,
            depth_m: DEPTH_M * half_width_m.sqrt() * (1.0 - across * across).max(0.0),
            bank_m,
            visibility: smoothstep(0.5 * step_m, step_m, half_width_m + 0.25 * bank_m),
        };
        let has_current = self.distance_m < CURRENT_CELLS * step_m && !self.is_beyond_end;
        (
            shore,
            if has_current {
                self.current
            } else {
                Current::default()
            },
        )
    }
}
