//! Fire spreads from cell to cell in the order of the times at which it gets there, as in
//! Finney, "Fire Growth Using Minimum Travel Time Methods" (2002). So where it is at an instant
//! does not depend on the steps in which that was reached.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use glam::{DVec2, IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::paint::each_part;
use super::state::burn_left;
use super::tile::{CELL_COUNT, CELLS, TILE_M, join, split, square_center_m};
use super::tiles::Tiles;
use crate::math::hash::{gradient_noise, hash_cell, unit2};
use crate::scene::{Event, Marks, Shape};
use crate::world::Error;
use crate::world::quadtree::REACH_M;

const CELL_M: f64 = TILE_M / CELLS as f64;
/// Shorter grass, or damper, does not carry a fire.
const LEAST_FUEL_M: f32 = 0.15;
const LEAST_DRYNESS: f32 = 0.15;

/// What there is to burn at a point, before any mark.
#[derive(Default)]
pub struct Fuel {
    pub height_m: f32,
    pub dryness: f32,
    pub wind_m_s: Vec2,
}

/// Gives the fuel at a point and a time, or `None` if that is yet to be downloaded.
pub type Land<'a> = &'a dyn Fn(DVec2, f64) -> Result<Option<Fuel>, Error>;

/// The fire's arrival at a cell, unless another gets there first.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Arrival {
    time_s: f64,
    cell: [i32; 2],
    /// How much farther it may run.
    reach_m: f32,
}

impl Ord for Arrival {
    /// The earliest is the greatest.
    fn cmp(&self, other: &Self) -> Ordering {
        (other.time_s.total_cmp(&self.time_s))
            .then(other.cell.cmp(&self.cell))
            .then(self.reach_m.total_cmp(&other.reach_m))
    }
}

impl PartialOrd for Arrival {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Arrival {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Arrival {}

/// The fronts of all fires.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Front(BinaryHeap<Arrival>);

/// Whether a cell has never burnt, or has mostly grown back.
fn can_burn(tiles: &Tiles, cell: IVec2, time_s: f64, keys: &Marks) -> bool {
    let (tile, index) = split(cell, CELLS);
    (tiles.get(tile)).is_none_or(|tile| burn_left((time_s - tile.lit_s(index)) as f32, keys) < 0.25)
}

impl Front {
    pub fn is_sound(&self) -> bool {
        self.0.iter().all(|it| {
            let point_m = square_center_m(it.cell.into(), CELLS);
            it.time_s.is_finite()
                && it.reach_m <= 1e3
                && point_m.abs().max_element() < 2.0 * REACH_M
        })
    }

    /// Lights all of a shape at once, whatever grows there, and starts a front round it.
    pub fn light(&mut self, tiles: &mut Tiles, shape: &Shape, event: &Event, keys: &Marks) {
        /// So that the smallest shape lights a cell.
        const MARGIN_M: f64 = 0.71 * CELL_M;
        const CATCHING_S: f64 = 0.6;
        each_part(shape, MARGIN_M + CELL_M, |part| {
            let mut lit = Vec::new();
            for index in 0..CELL_COUNT {
                let cell = join(part.tile, index, CELLS);
                let distance_m = part.distance_m(square_center_m(cell, CELLS));
                if distance_m <= MARGIN_M {
                    lit.extend(can_burn(tiles, cell, event.time, keys).then_some(index));
                } else if distance_m <= MARGIN_M + CELL_M && event.spread > 0.0 {
                    self.0.push(Arrival {
                        time_s: event.time + CATCHING_S * f64::from(unevenness(cell)),
                        cell: cell.into(),
                        reach_m: event.spread - distance_m as f32,
                    });
                }
            }
            if !lit.is_empty() {
                tiles.edit(part.tile, event.time, keys, |tile| {
                    lit.iter().for_each(|&index| tile.light(index, event.time));
                });
            }
        });
    }

    /// Returns false if it had to stop short, for want of the land. It can go on later.
    pub fn spread(
        &mut self,
        tiles: &mut Tiles,
        until_s: f64,
        keys: &Marks,
        land: Land,
    ) -> Result<bool, Error> {
        while let Some(&arrival) = self.0.peek().filter(|it| it.time_s <= until_s) {
            let (cell, time_s) = (IVec2::from(arrival.cell), arrival.time_s);
            let point_m = square_center_m(cell, CELLS);
            let fuel = match can_burn(tiles, cell, time_s, keys) {
                true => land(point_m, time_s)?,
                false => Some(Fuel::default()),
            };
            let Some(fuel) = fuel else {
                return Ok(false);
            };
            self.0.pop();
            if fuel.dryness < LEAST_DRYNESS
                || tiles.at(point_m, time_s, keys).length_m(fuel.height_m) < LEAST_FUEL_M
            {
                continue;
            }
            let (tile, index) = split(cell, CELLS);
            tiles.edit(tile, time_s, keys, |tile| tile.light(index, time_s));
            let steps = (0..9).map(|index| IVec2::new(index % 3, index / 3) - 1);
            for step in steps.filter(|&step| can_burn(tiles, cell + step, time_s, keys)) {
                let step_m = step.as_vec2() * CELL_M as f32;
                let (head_m_s, speed_m_s) = speeds_m_s(&fuel, step_m.normalize());
                let travel_s = step_m.length() / speed_m_s * unevenness(cell + step);
                let reach_m = arrival.reach_m - (travel_s * head_m_s).max(step_m.length());
                self.0.extend((reach_m > 0.0).then_some(Arrival {
                    time_s: time_s + f64::from(travel_s),
                    cell: (cell + step).into(),
                    reach_m,
                }));
            }
        }
        Ok(true)
    }
}

/// The speed of a fire's head, and that along `way`. Its front is an ellipse with the start at one
/// focus, and in cured grass its head runs at about a fifth of the wind's speed (Cruz, Alexander
/// and Kilinc, "Wildfire Rates of Spread in Grasslands under Critical Burning Conditions", 2022).
fn speeds_m_s(fuel: &Fuel, way: Vec2) -> (f32, f32) {
    const CALM_M_S: f32 = 0.12;
    const WIND_SHARE: f32 = 0.2;
    /// The ellipse's eccentricity in a gale, and the wind at which it has half of that.
    const LONGEST: f32 = 0.9;
    const HALF_M_S: f32 = 2.0;
    let wind_m_s = fuel.wind_m_s.length();
    let head_m_s = fuel.dryness * (CALM_M_S + WIND_SHARE * wind_m_s);
    let eccentricity = LONGEST * fuel.wind_m_s / (wind_m_s + HALF_M_S);
    let share = (1.0 - eccentricity.length()) / (1.0 - eccentricity.dot(way));
    (head_m_s, head_m_s * share)
}

/// Multiplies the time that a cell takes to catch, so that a front runs ahead in tongues.
fn unevenness(cell: IVec2) -> f32 {
    const TONGUE_CELLS: f64 = 7.0;
    let tongues = gradient_noise(cell.as_dvec2() / TONGUE_CELLS, 1 << 16, 1);
    (0.9 * tongues + unit2(hash_cell(cell, 2)).x - 0.4).exp2()
}
