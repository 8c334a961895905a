//! Chooses where hamlets and farms go: on level, open ground, and well apart.

use glam::DVec2;

use super::country::{Country, gradient_of};
use crate::math::rng::Rng;

/// A site is judged by the ground within this distance.
const SITE_REACH_M: f64 = 32.0;
/// Sites keep inside this share of the radius, so that they have fields on every side.
const INNER_SHARE: f64 = 0.9;
/// Sites are at least this share as far apart as they would be on a square grid.
const SEPARATION: f64 = 0.62;
/// Two sites nearer than this would be one hamlet.
const LEAST_APART_M: f64 = 120.0;
/// What a site's score can lose by chance, and the first hamlet's by lying at the rim. A slope at
/// the limit costs 1.
const CHANCE: f32 = 0.5;
const FIRST_REMOTENESS: f32 = 6.0;

/// The nodes of the grid at which to build.
pub struct Sites {
    pub hamlets: Vec<usize>,
    pub farms: Vec<usize>,
}

/// `is_reachable` says which nodes roads can join.
pub fn choose(country: &Country, is_reachable: &[bool], rng: &mut Rng) -> Sites {
    let keys = country.keys;
    let steps = (SITE_REACH_M / country.step_m()).ceil() as i32;
    let steepest = gradient_of(keys.building_slope);
    let mut candidates = Vec::new();
    // Every third node is choice enough.
    for index in (0..country.nodes.len()).step_by(3) {
        if !is_reachable[index] || country.remoteness(country.point_m(index)) > INNER_SHARE {
            continue;
        }
        let mut near = country.around(index, steps).map(|it| country.nodes[it]);
        let sum = near.try_fold(0.0, |sum, it| {
            (it.is_open && !it.is_waterside).then_some(sum + it.gradient)
        });
        let slope = sum.map(|sum| sum / (2 * steps + 1).pow(2) as f32 / steepest);
        if let Some(slope) = slope.filter(|&slope| slope < 1.0) {
            candidates.push((index, slope + rng.between(0.0, CHANCE)));
        }
    }
    candidates.sort_by(|a, b| a.1.total_cmp(&b.1));
    let central = |&(index, score): &(usize, f32)| {
        score + FIRST_REMOTENESS * country.remoteness(country.point_m(index)) as f32
    };
    let first = (candidates.iter()).min_by(|a, b| central(a).total_cmp(&central(b)));

    let mut taken: Vec<DVec2> = Vec::new();
    let mut take = |count: u32| {
        let share_m2 = std::f64::consts::PI * f64::from(keys.radius).powi(2)
            / (taken.len() as f64 + f64::from(count));
        let apart_m = (SEPARATION * share_m2.sqrt()).max(LEAST_APART_M);
        let mut is_taken = |index: &usize| {
            let point_m = country.point_m(*index);
            let is_free = taken.iter().all(|it| it.distance(point_m) >= apart_m);
            taken.extend(is_free.then_some(point_m));
            is_free
        };
        let best_first = first.into_iter().chain(&candidates).map(|it| it.0);
        Vec::from_iter(best_first.filter(&mut is_taken).take(count as usize))
    };
    Sites {
        hamlets: take(keys.hamlets),
        farms: take(keys.farms),
    }
}
