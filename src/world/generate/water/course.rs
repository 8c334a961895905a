//! Lays out one river: a smooth, winding line of stations, with a surface that never rises along it.
//!
//! Stations lie about a width apart, so what is counted in stations here goes with the river's size, as
//! the bends of real rivers do.

use glam::{DVec2, DVec3, FloatExt, Vec3Swizzles};

use super::FREEBOARD_M;
use super::rivers::{Rivers, Station};
use crate::math::hash::gradient_noise;
use crate::math::smoothstep;
use crate::scene::River;

/// Stations lie this share of the width apart, and at least so many metres.
const SPACING_WIDTHS: f64 = 0.8;
const LEAST_SPACING_M: f64 = 3.0;

/// The rough course of a river.
pub struct Plan {
    /// X, Z and the width, from source to mouth.
    points_m: Vec<DVec3>,
    least_spacing_m: f64,
    meander: f32,
    /// How far from its last point to look for the river that it joins, if it is known to join one.
    joins_within_m: Option<f64>,
    seed: u32,
}

impl Plan {
    pub fn drawn(keys: &River, seed: u32) -> Self {
        let points_m = keys.points.iter().map(|&it| DVec2::from(it));
        let steps_m = points_m
            .clone()
            .zip(points_m.clone().skip(1))
            .map(|(a, b)| a.distance(b));
        let (length_m, mut gone_m) = (steps_m.clone().sum::<f64>().max(1e-9), 0.0);
        let with_width = |(point_m, step_m): (DVec2, f64)| {
            gone_m += step_m;
            point_m.extend(
                keys.width[0]
                    .lerp(keys.width[1], (gone_m / length_m) as f32)
                    .into(),
            )
        };
        Self {
            points_m: points_m
                .zip([0.0].into_iter().chain(steps_m))
                .map(with_width)
                .collect(),
            least_spacing_m: LEAST_SPACING_M,
            meander: keys.meander,
            joins_within_m: None,
            seed,
        }
    }

    /// From the nodes of a lattice with cells of `cell_m`, each with a width.
    pub fn found(
        points: Vec<(DVec2, f32)>,
        cell_m: f64,
        meander: f32,
        joins: bool,
        seed: u32,
    ) -> Self {
        /// A coarse lattice covers much land, and its streams get no more stations than this to a cell.
        const STATIONS_A_CELL: f64 = 5.0;
        /// The river that it joins has wound away from their node by less than this.
        const STRAY_M: f64 = 150.0;
        let mut points_m: Vec<_> = points
            .into_iter()
            .map(|(at, width)| at.extend(width.into()))
            .collect();
        smooth(&mut points_m, 2);
        Self {
            points_m,
            least_spacing_m: LEAST_SPACING_M.max(cell_m / STATIONS_A_CELL),
            meander,
            joins_within_m: joins.then_some(STRAY_M + 2.0 * cell_m),
            seed,
        }
    }

    fn spacing_m(&self, width_m: f64) -> f64 {
        (SPACING_WIDTHS * width_m).max(self.least_spacing_m)
    }

    /// The most stations that it can come to.
    pub fn most_stations(&self) -> f64 {
        let stations = |pair: &[DVec3]| {
            pair[0].xy().distance(pair[1].xy()) / self.spacing_m(pair[0].z.min(pair[1].z))
        };
        self.points_m.windows(2).map(stations).sum::<f64>() + 2.0
    }

    /// `still_m` is given a point and its ground, and returns the level of any lake or sea there.
    pub fn lay_out(
        mut self,
        earlier: &Rivers,
        ground_m: &dyn Fn(DVec2) -> f32,
        still_m: &dyn Fn(DVec2, f32) -> Option<f32>,
    ) -> Vec<Station> {
        /// It ends where it first meets an earlier river, within this many stations of its own end.
        const LAST_STATIONS: usize = 60;
        let end = self.points_m[self.points_m.len() - 1];
        if let Some(parent) = self
            .joins_within_m
            .and_then(|it| earlier.nearest(end.xy(), it))
        {
            self.points_m.push(parent.point_m.extend(end.z));
        }
        let mut points_m = self.resampled();
        smooth(&mut points_m, 6);
        self.wind(&mut points_m, ground_m);
        let meets = |index: usize| {
            let other = earlier.nearest(points_m[index].xy(), 0.0)?;
            Some((index, other.level_m))
        };
        let mouth =
            (points_m.len().saturating_sub(LAST_STATIONS).max(1)..points_m.len()).find_map(meets);
        points_m.truncate(mouth.map_or(usize::MAX, |it| it.0 + 1));

        let grounds_m: Vec<_> = points_m.iter().map(|it| ground_m(it.xy())).collect();
        let still = points_m.iter().zip(&grounds_m);
        let mut fixed_m: Vec<_> = still
            .map(|(point_m, &ground_m)| still_m(point_m.xy(), ground_m))
            .collect();
        if let Some((index, level_m)) = mouth {
            fixed_m[index] = Some(level_m);
        }
        let levels_m = levels_m(&grounds_m, &fixed_m);
        (0..points_m.len())
            .map(|index| self.station(index, &points_m, &levels_m, grounds_m[index]))
            .collect()
    }

    /// Points along it at the spacing of stations. There are at least two.
    fn resampled(&self) -> Vec<DVec3> {
        let (mut points_m, mut ahead_m) = (Vec::new(), 0.0);
        for pair in self.points_m.windows(2) {
            let length_m = pair[0].xy().distance(pair[1].xy());
            while ahead_m < length_m {
                let point_m = pair[0].lerp(pair[1], ahead_m / length_m);
                points_m.push(point_m);
                ahead_m += self.spacing_m(point_m.z);
            }
            ahead_m -= length_m;
        }
        if points_m.is_empty() {
            points_m.push(self.points_m[0]);
        }
        points_m.push(self.points_m[self.points_m.len() - 1]);
        points_m
    }

    /// Swings the points from side to side, as far as the valley's floor has room.
    fn wind(&self, points_m: &mut [DVec3], ground_m: &dyn Fn(DVec2) -> f32) {
        /// In stations: the length of a bend, its greatest reach, and the length over which bends start.
        const BEND: f64 = 7.5;
        const REACH: f32 = 6.5;
        const EASING: f32 = 10.0;
        /// A bend that would take it this far up or down the valley's side is half as wide.
        const HALF_CLIMB_M: f32 = 1.2;
        /// It runs straight down ground steeper than this.
        const STRAIGHT_GRADIENT: f32 = 0.2;

        if self.meander == 0.0 {
            return;
        }
        let last = points_m.len() - 1;
        let grounds_m: Vec<_> = points_m.iter().map(|it| ground_m(it.xy())).collect();
        let swing = |index: usize| {
            let (before, after) = (index.saturating_sub(4), (index + 4).min(last));
            let chord_m = (points_m[after] - points_m[before]).xy();
            let gradient =
                (grounds_m[before] - grounds_m[after]) / chord_m.length().max(1.0) as f32;
            let reach = REACH
                * self.meander
                * self.noise(index as f64 / BEND, 0.37)
                * smoothstep(0.0, EASING, index.min(last - index) as f32)
                * smoothstep(STRAIGHT_GRADIENT, 0.0, gradient).max(0.2);
            let swing_m = chord_m.perp() * (f64::from(reach) / (after - before) as f64);
            let climb =
                (ground_m(points_m[index].xy() + swing_m) - grounds_m[index]) / HALF_CLIMB_M;
            (swing_m / f64::from(1.0 + climb.abs())).extend(0.0)
        };
        let mut swings_m: Vec<_> = (0..=last).map(swing).collect();
        smooth(&mut swings_m, 3);
        points_m
            .iter_mut()
            .zip(swings_m)
            .for_each(|(point_m, swing_m)| *point_m += swing_m);
    }

    /// From about -1 to 1, with a feature to each unit of `along`. Each `lane` is another noise.
    fn noise(&self, along: f64, lane: f64) -> f32 {
        gradient_noise(DVec2::new(along, lane), 1 << 20, self.seed)
    }

    fn station(
        &self,
        index: usize,
        points_m: &[DVec3],
        levels_m: &[f32],
        ground_m: f32,
    ) -> Station {
        /// Pools and narrows change the width by this share, over so many stations.
        const POOLS: f32 = 0.3;
        const POOL_STATIONS: f64 = 3.3;
        /// The width of a bank: the least, what each metre of width or of cutting adds, and the most.
        const BANK_M: f32 = 4.0;
        const BANK_GROWTH: [f32; 2] = [0.6, 2.0];
        const MAX_BANK_M: f32 = 80.0;
        /// Even a level reach is seen to move.
        const LEAST_GRADIENT: f32 = 0.002;

        let (before, after) = (index.saturating_sub(1), (index + 1).min(points_m.len() - 1));
        let run_m = points_m[before]
            .xy()
            .distance(points_m[after].xy())
            .max(1.0) as f32;
        let pool = self
            .noise(index as f64 / POOL_STATIONS, 5.41)
            .clamp(-1.0, 1.0);
        let width_m = points_m[index].z as f32 * (1.0 + POOLS * pool);
        let cutting_m = (ground_m - FREEBOARD_M - levels_m[index]).abs();
        Station {
            point_m: points_m[index].xy(),
            level_m: levels_m[index],
            half_width_m: 0.5 * width_m,
            bank_m: (BANK_M + BANK_GROWTH[0] * width_m + BANK_GROWTH[1] * cutting_m)
                .min(MAX_BANK_M),
            gradient: ((levels_m[before] - levels_m[after]) / run_m).max(LEAST_GRADIENT),
        }
    }
}

/// The surface at each station: just under the ground, meeting the levels in `fixed_m`, and never rising.
fn levels_m(grounds_m: &[f32], fixed_m: &[Option<f32>]) -> Vec<f32> {
    /// Above lower water, a river is drawn down by this share of what the next station was.
    const DRAWDOWN: f32 = 0.85;
    /// Below higher water, it falls to its own level by this share at each station.
    const OUTFALL: f32 = 0.2;

    let mut wanted_m: Vec<_> = grounds_m.iter().map(|it| it - FREEBOARD_M).collect();
    let mut floors_m = vec![f32::MIN; wanted_m.len()];
    let (mut floor_m, mut step_m) = (f32::MIN, 0.0);
    for index in (0..wanted_m.len()).rev() {
        step_m *= DRAWDOWN;
        if let Some(fixed_m) = fixed_m[index] {
            (floor_m, step_m) = (floor_m.max(fixed_m), (wanted_m[index] - fixed_m).max(0.0));
        }
        wanted_m[index] = fixed_m[index].unwrap_or(wanted_m[index] - step_m);
        floors_m[index] = floor_m;
    }
    let (mut level_m, mut eased) = (f32::MAX, 1.0f32);
    let level = |index: usize| {
        eased = if fixed_m[index].is_some() {
            0.0
        } else {
            (eased + OUTFALL).min(1.0)
        };
        let next_m = match eased > 0.0 && eased < 1.0 {
            true => level_m.lerp(wanted_m[index], eased),
            false => wanted_m[index],
        };
        level_m = level_m.min(next_m).max(floors_m[index]);
        level_m
    };
    (0..grounds_m.len()).map(level).collect()
}

/// Rounds off corners, and leaves the two ends where they are.
fn smooth(points: &mut [DVec3], passes: usize) {
    for _ in 0..passes {
        let mut before = points[0];
        for index in 1..points.len() - 1 {
            let own = points[index];
            points[index] = 0.5 * own + 0.25 * (before + points[index + 1]);
            before = own;
        }
    }
}
