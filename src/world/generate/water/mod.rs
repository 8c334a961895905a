//! Lakes and rivers: where they lie, and the beds and banks that hold them.
//!
//! The ground is shaped to the water, and not the water to the ground. Inside a shore it is cut below the
//! surface, and outside it is raised above, so no water hangs in the air whatever detail the land has.

mod course;
mod lakes;
mod rivers;
mod streams;
#[cfg(test)]
mod tests;

use glam::{DVec2, FloatExt};

use self::lakes::Lakes;
use self::rivers::{Current, Rivers};
use super::drainage::routing::Routing;
use super::grid::Span;
use super::natural::NaturalLand;
use super::perlin::reseed;
use crate::math::smoothstep;
use crate::scene::{Drainage, Lake, River, Scene};
use crate::world::Error;
use crate::world::water::WaterSample;

/// The distance to a shore is known this far from it.
pub const SHORE_REACH_M: f32 = 20.0;
/// A point this near to water is on its shore.
const ON_SHORE_M: f32 = 4.0;
/// Level ground stands this far above the water beside it.
const FREEBOARD_M: f32 = 0.45;

/// The keys that decide where lakes and rivers lie.
pub fn water_keys(scene: &Scene) -> (&[Lake], &[River], &Option<Drainage>) {
    (
        &scene.water.lakes,
        &scene.water.rivers,
        &scene.water.drainage,
    )
}

/// The nearest lake or river, seen from one node.
#[derive(Clone, Copy)]
struct Shore {
    /// Negative in the water.
    distance_m: f32,
    level_m: f32,
    /// How deep the bed is cut here.
    depth_m: f32,
    /// The width of the bank.
    bank_m: f32,
    /// How much of its bed and banks the lattice can show, from 0 to 1.
    visibility: f32,
}

impl Shore {
    const NONE: Self = Self {
        distance_m: f32::INFINITY,
        level_m: 0.0,
        depth_m: 0.0,
        bank_m: 1.0,
        visibility: 0.0,
    };

    /// What becomes of ground at `height_m`.
    #[inline]
    fn shape(&self, height_m: f32) -> f32 {
        /// A bank is half as high as it will be at this distance from the water.
        const HALF_BANK_M: f32 = 0.7;
        let natural = smoothstep(0.0, self.bank_m, self.distance_m.abs());
        let shaped_m = if self.distance_m < 0.0 {
            let bed_m = self.level_m - self.depth_m;
            bed_m.lerp(bed_m.min(height_m), natural)
        } else if natural < 1.0 {
            let rise_m = FREEBOARD_M * self.distance_m / (self.distance_m + HALF_BANK_M);
            (self.level_m + rise_m).lerp(height_m, natural)
        } else {
            return height_m;
        };
        height_m.lerp(shaped_m, self.visibility)
    }
}

/// The water near one node.
#[derive(Clone, Copy)]
pub struct Near {
    lake: Shore,
    river: Shore,
    current: Current,
}

impl Near {
    /// The distance to the edge of a lake or river, negative in it. Beyond [`SHORE_REACH_M`] it is
    /// only known to be beyond.
    #[inline]
    pub fn shore_m(&self) -> f32 {
        self.lake.distance_m.min(self.river.distance_m)
    }

    /// Whether there is surely no water within `clear_m`.
    #[inline]
    pub fn is_clear(&self, clear_m: f32) -> bool {
        /// Bays stretch the distances from a lake by up to this much.
        const STRETCH: f32 = 2.0;
        self.river.distance_m > clear_m && self.lake.distance_m > STRETCH * clear_m
    }

    /// The share of a cell of `step_m` round the node that lies between two distances from the edge, with
    /// a border of `fade_m` at each. A river narrower than the cell has its far bank in it too.
    #[inline]
    pub fn share_between(&self, [least_m, most_m]: [f32; 2], fade_m: f32, step_m: f32) -> f32 {
        let before = |distance_m: f32, end_m: f32| {
            (0.5 + (end_m - distance_m) / fade_m.max(step_m)).clamp(0.0, 1.0)
        };
        let within = |end_m: f32| {
            let far_bank_m = -end_m - 2.0 * self.current.half_width_m;
            let river =
                before(self.river.distance_m, end_m) - before(self.river.distance_m, far_bank_m);
            before(self.lake.distance_m, end_m).max(river)
        };
        (within(most_m) - within(least_m)).max(0.0)
    }

    /// What a chunk keeps of it, over ground at `height_m`.
    pub fn sample(&self, height_m: f32, spacing_m: f32) -> WaterSample {
        /// Whatever its height, ground counts as drier by at least this much for each metre inland.
        const DRYING: f32 = 0.15;
        /// A current dies away over this distance into a lake.
        const SLACKENING_M: f32 = 12.0;
        let in_lake = self.lake.distance_m < self.river.distance_m.max(0.0);
        let shore = if in_lake { self.lake } else { self.river };
        let mut depth_m = shore.level_m - height_m;
        if shore.distance_m > 0.0 || shore.visibility < 1.0 {
            depth_m = depth_m.min(-DRYING * shore.distance_m.abs());
        }
        let Current {
            offset_m,
            half_width_m,
            gradient,
        } = self.current;
        let pace = gradient.sqrt() * smoothstep(-SLACKENING_M, 0.0, self.lake.distance_m);
        let depth_m = depth_m.max(-spacing_m);
        match pace > 0.0 {
            true => WaterSample::new([depth_m, offset_m, half_width_m, pace], spacing_m),
            false => WaterSample::new([depth_m, 0.0, 0.0, 0.0], spacing_m),
        }
    }
}

/// The land with its edits, before it has any water.
pub trait DryLand {
    /// At the nodes of `span`, in metres.
    fn heights(&self, span: Span) -> Vec<f32>;
    /// At one point, between nodes about `spacing_m` apart.
    fn height(&self, point_m: DVec2, spacing_m: f64) -> f32;
    /// Applies the edits to the natural heights at the nodes of `span`.
    fn edit(&self, span: Span, heights_m: &mut [f32]);
}

/// All lakes and rivers of a scene.
pub struct Waters {
    lakes: Lakes,
    rivers: Rivers,
    sea_m: f32,
}

impl Waters {
    pub fn new(scene: &Scene, natural: &NaturalLand, land: &dyn DryLand) -> Result<Self, Error> {
        let (keys, seed) = (&scene.water, reseed(scene.seed, 3100));
        let mut waters = Self {
            lakes: Lakes::dig(&keys.lakes, land, seed),
            rivers: Rivers::default(),
            sea_m: keys.level.unwrap_or(f32::MIN),
        };
        // The courses of streams are those of the natural land, so that no edit moves one.
        let found = keys.drainage.as_ref().and_then(|keys| {
            let heights_m = natural.square_m()?;
            let routing = Routing::new(&heights_m, waters.sea_m);
            waters.lakes.find(&heights_m, &routing, keys);
            Some((keys, heights_m, routing))
        });
        for (index, river) in (0..).zip(&keys.rivers) {
            let ground_m = |point_m| land.height(point_m, 4.0);
            waters.add_river(course::Plan::drawn(river, reseed(seed, index)), &ground_m)?;
        }
        if let Some((keys, mut heights_m, routing)) = found {
            land.edit(heights_m.span, &mut heights_m.values);
            for plan in streams::trace(heights_m.span, &routing, keys, seed) {
                waters.add_river(plan, &|point_m| heights_m.sample(point_m))?;
            }
        }
        Ok(waters)
    }

    fn add_river(
        &mut self,
        plan: course::Plan,
        ground_m: &dyn Fn(DVec2) -> f32,
    ) -> Result<(), Error> {
        self.rivers.make_room(plan.most_stations())?;
        let still_m = |point_m: DVec2, ground_m: f32| {
            let sea_m = (ground_m < self.sea_m + FREEBOARD_M).then_some(self.sea_m);
            self.lakes.level_m(point_m).or(sea_m)
        };
        let stations = plan.lay_out(&self.rivers, ground_m, &still_m);
        self.rivers.add(stations);
        Ok(())
    }

    /// The level of the lake or river that a point lies in or on the shore of.
    pub fn level_m(&self, point_m: DVec2) -> Option<f32> {
        let river = || self.rivers.nearest(point_m, ON_SHORE_M.into());
        (self.lakes.level_m(point_m)).or_else(|| Some(river()?.level_m))
    }

    /// The water near each node of `span`, unless there is none near any.
    pub fn near(&self, span: Span) -> Option<Vec<Near>> {
        let (lakes, rivers) = (self.lakes.shores(span), self.rivers.shores(span));
        let near = |node: usize| {
            let (river, current) =
                (rivers.as_ref()).map_or((Shore::NONE, Current::default()), |it| it[node]);
            let lake = lakes.as_ref().map_or(Shore::NONE, |it| it[node]);
            Near {
                lake,
                river,
                current,
            }
        };
        (lakes.is_some() || rivers.is_some())
            .then(|| (0..span.side * span.side).map(near).collect())
    }

    /// Shapes the beds and banks at the nodes of `span`.
    pub fn carve(&self, span: Span, heights_m: &mut [f32]) {
        /// A river's banks start over this distance from a lake, or this height above the sea.
        const MOUTH_M: [f32; 2] = [3.0, FREEBOARD_M];
        for (height_m, near) in heights_m
            .iter_mut()
            .zip(self.near(span).into_iter().flatten())
        {
            *height_m = near.lake.shape(*height_m);
            let carved_m = near.river.shape(*height_m);
            let ashore = smoothstep(0.0, MOUTH_M[0], near.lake.distance_m)
                * smoothstep(0.0, MOUTH_M[1], near.river.level_m - self.sea_m);
            *height_m = height_m.min(carved_m).lerp(carved_m, ashore);
        }
    }
}
