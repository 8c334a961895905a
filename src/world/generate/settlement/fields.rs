//! Divides the land into fields. Roads cut it first. Each piece is then cut again and again, square
//! to its own edges, so that boundaries meet roads and each other in T-junctions as real ones do.

use std::f64::consts::PI;

use glam::DVec2;

use super::country::{Claims, Country, gradient_of};
use super::parcel::{Corner, Parcel, Side, cross};
use super::roads::Road;
use crate::math::hash::gradient_noise;
use crate::math::rng::Rng;
use crate::world::shape::Segment;

/// A cut starts and ends this far beyond the edges that it must cross.
const OVERSHOOT_M: f64 = 0.5;
/// A road's cut is aimed from this far before its end, and passes a dead end by as much.
const LEAD_M: f64 = 2.0;
/// Turns that aim off the very corner at which a road may end, where a crossing would be in doubt.
const NUDGE_RAD: f64 = 0.003;
/// The cuts that are tried for each one made. With more, fields come out too square and alike.
const TRIALS: usize = 9;
/// How far from square a cut may start.
const SKEW_RAD: f32 = 0.1;
/// A boundary bows by up to this share of its length, and no further than this, with a bend every so often.
const BOW: f32 = 0.045;
const MAX_BOW_M: f32 = 30.0;
const BEND_STEP_M: f64 = 55.0;
/// What a cut's score gains, beside the 2 of two square halves, for arriving along an edge and
/// for leaving all on one side.
const SLANT_COST: f64 = 2.5;
const IMBALANCE_COST: f64 = 1.2;
/// Least and greatest area at which a parcel is left whole, in typical fields.
const WHOLE_FIELDS: [f32; 2] = [0.7, 2.4];
/// Fields are larger in some districts than in others: districts this many fields wide, by up to this factor in area.
const DISTRICT_FIELDS: f64 = 6.0;
const DISTRICT_FACTOR: f64 = 2.0;
/// A parcel that is partly unfit is cut until it is smaller than this many typical fields.
const SCRAP_FIELDS: f64 = 0.2;
/// A field may have this share of steep ground. A parcel with less than this share fit is given up.
const TOLERATED: f64 = 0.12;
/// Twice the area over the perimeter, for the narrowest field: about its width, if it is long.
const NARROWEST_M: f64 = 14.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Use {
    Field,
    Waste,
    /// Beside a building or an avoided shape.
    Paddock,
    /// Outside the radius.
    Unsettled,
}

/// The parcels that together cover the grid. `gardens` is the ground round buildings.
pub fn divide(
    country: &Country,
    roads: &[Road],
    gardens: &Claims,
    rng: &mut Rng,
) -> Vec<(Parcel, Use)> {
    let mut uncut = vec![Parcel::of_area(country.area())];
    let mut cuts = 0..;
    for road in roads {
        let line = road_cut(road, &uncut, Side::Own(cuts.next().unwrap_or(0)));
        uncut = uncut.into_iter().flat_map(|it| it.cut(&line)).collect();
    }

    let (size_m, seed) = (f64::from(country.keys.field_size), rng.0);
    let mut parcels = Vec::new();
    while let Some(parcel) = uncut.pop() {
        let (bounds, fields) = (parcel.bounds(), parcel.area_m2() / (size_m * size_m));
        let district = gradient_noise(bounds.center() / (DISTRICT_FIELDS * size_m), 1 << 16, seed);
        let whole = f64::from(rng.between(WHOLE_FIELDS[0], WHOLE_FIELDS[1]))
            * DISTRICT_FACTOR.powf(district.into());
        let nearest_m = DVec2::from(country.keys.center).clamp(bounds.min, bounds.max);
        let (usage, is_settled) = if country.remoteness(nearest_m) > 1.0 {
            (Use::Unsettled, true)
        } else if fields > whole {
            (Use::Unsettled, false)
        } else if country.remoteness(bounds.center()) > 1.0 {
            (Use::Unsettled, true)
        } else {
            let (usage, fit_share) = appraise(&parcel, country, gardens);
            let is_hopeless = fit_share < TOLERATED || fields < SCRAP_FIELDS;
            (usage, usage == Use::Field || is_hopeless)
        };
        let side = Side::Own(cuts.next().unwrap_or(0));
        match (!is_settled).then(|| halve(&parcel, side, rng)).flatten() {
            Some(halves) => uncut.extend(halves),
            None => parcels.push((parcel, usage)),
        }
    }
    parcels
}

/// A road as a cut from edge to edge.
fn road_cut(road: &Road, parcels: &[Parcel], boundary: Side) -> Vec<Corner> {
    let (line, side) = (&road.line, Side::Road);
    let lead_m = LEAD_M.min(line.length_m() / 3.0);
    let inner = line.between(lead_m, line.length_m() - lead_m);
    let mut laid = Vec::from_iter(inner.segments());
    // The points that carry the cut on from one end, each with the side of the edge that reaches it.
    let mut beyond = |from_m: DVec2, end_m: DVec2, joins: bool| {
        let ahead = DVec2::from_angle(NUDGE_RAD).rotate((end_m - from_m).normalize_or(DVec2::X));
        let reach = |from_m: DVec2, ray: DVec2| {
            let hits = parcels.iter().filter_map(|it| it.hit(from_m, ray));
            let distance_m = hits.map(|hit| hit.0).reduce(f64::min).unwrap_or(0.0);
            Segment(from_m, from_m + ray * (distance_m + OVERSHOOT_M))
        };
        if joins {
            return vec![(side, reach(from_m, ahead).1)];
        }
        // From just past a dead end a boundary leads to the nearer side, or else straight on. A cut
        // that crossed itself would leave parcels that overlap.
        let turn_m = end_m + ahead * LEAD_M;
        let mut ways = [-ahead.perp(), ahead.perp(), ahead].map(|ray| reach(turn_m, ray));
        ways[..2].sort_by(|a, b| a.0.distance(a.1).total_cmp(&b.0.distance(b.1)));
        let way = (ways.into_iter()).find(|&way| !laid.iter().any(|&it| cross(way, it)));
        laid.extend(way);
        let way = way.map(|way| (boundary, way.1));
        [(side, turn_m)].into_iter().chain(way).collect()
    };
    let before = beyond(inner.at(0.0), line.at(0.0), road.joins[0]);
    let after = beyond(inner.at(f64::MAX), line.at(f64::MAX), road.joins[1]);
    let mut corners =
        Vec::from_iter((before.into_iter().rev()).map(|(side, point_m)| Corner { point_m, side }));
    corners.extend((inner.points().iter()).map(|&point_m| Corner { point_m, side }));
    for (side, point_m) in after {
        let last = corners.len() - 1;
        corners[last].side = side;
        corners.push(Corner { point_m, side });
    }
    corners
}

/// The best of a few cuts: one that leaves compact halves of like size, and meets both edges squarely.
fn halve(parcel: &Parcel, side: Side, rng: &mut Rng) -> Option<[Parcel; 2]> {
    let (outline, area_m2) = (parcel.outline(), parcel.area_m2());
    let trial = |_| {
        let along_m = f64::from(rng.between(0.0, 1.0)) * outline.length_m();
        let inward = outline.direction(along_m, 0.1 * area_m2.sqrt()).perp();
        let ray = DVec2::from_angle(rng.spread(SKEW_RAD).into()).rotate(inward);
        let start_m = outline.at(along_m);
        let (length_m, sine) = parcel.hit(start_m + ray * OVERSHOOT_M, ray)?;
        let ends_m = [-OVERSHOOT_M, length_m + 2.0 * OVERSHOOT_M].map(|it| start_m + ray * it);
        let (halves, _) = parcel.cut_once(&bowed(ends_m, side, rng), -1.0)?;
        let areas_m2 = halves.each_ref().map(Parcel::area_m2);
        let sprawl = |half: usize| halves[half].perimeter_m() / (4.0 * areas_m2[half].sqrt());
        let imbalance = (areas_m2[0] - areas_m2[1]).abs() / area_m2;
        let score =
            sprawl(0) + sprawl(1) + SLANT_COST * (1.0 - sine) + IMBALANCE_COST * imbalance.powi(2);
        // A cut that shaves off next to nothing would never end the division.
        (imbalance < 0.9).then_some((score, halves))
    };
    // A large parcel must not be left whole for want of luck.
    let trials = (0..20 * TRIALS).filter_map(trial).take(TRIALS);
    Some(trials.min_by(|a, b| a.0.total_cmp(&b.0))?.1)
}

/// A line between two points, in a slight bow and a slighter S.
fn bowed([from, to]: [DVec2; 2], side: Side, rng: &mut Rng) -> Vec<Corner> {
    let (ahead, length_m) = (to - from).normalize_and_length();
    let most_m = (BOW * length_m as f32).min(MAX_BOW_M);
    let [bow_m, s_m] = [most_m, 0.5 * most_m].map(|it| f64::from(rng.spread(it)));
    let steps = (length_m / BEND_STEP_M).ceil();
    let corner = |step: u32| {
        let share = f64::from(step) / steps;
        let aside_m = bow_m * (PI * share).sin() + s_m * (2.0 * PI * share).sin();
        let point_m = from.lerp(to, share) + ahead.perp() * aside_m;
        Corner { point_m, side }
    };
    (0..=steps as u32).map(corner).collect()
}

/// What a parcel can be used for as it is, and the share of it that is fit for a field.
fn appraise(parcel: &Parcel, country: &Country, gardens: &Claims) -> (Use, f64) {
    let inside = (country
        .nodes_in(parcel.bounds())
        .map(|it| country.point_m(it)))
    .filter(|&point_m| parcel.contains(point_m));
    let outline = parcel.outline();
    let edge = (outline.stations(country.step_m())).map(|along_m| outline.at(along_m));
    let steepest = gradient_of(country.keys.field_slope);
    let has_gardens = gardens.touch(parcel.bounds());
    let [mut all, mut taken, mut wet, mut steep] = [0.0; 4];
    for point_m in inside.chain(edge) {
        let node = country.nodes[country.nearest(point_m)];
        all += 1.0;
        if node.is_avoided || has_gardens && gardens.reach(point_m, 0.0) {
            taken += 1.0;
        } else if node.is_wet || !country.is_dry(point_m) {
            wet += 1.0;
        } else if node.gradient > steepest {
            steep += 1.0;
        }
    }
    let is_narrow = 2.0 * parcel.area_m2() < NARROWEST_M * outline.length_m();
    let usage = if taken > 0.0 {
        Use::Paddock
    } else if wet > 0.0 || steep > TOLERATED * all || is_narrow {
        Use::Waste
    } else {
        Use::Field
    };
    (
        usage,
        if is_narrow {
            0.0
        } else {
            1.0 - (taken + wet + steep) / all
        },
    )
}
