//! Merges the many small organs along a stem into one rod, for when they are too small to tell apart.
//!
//! Thinning alone would turn an ear or a plume into a cloud of dots. Its *sleeve* keeps its shape, and
//! is one organ in place of dozens.

use super::{Organ, Surface};
use crate::math::mean;
use crate::scene::{Form, Part};

/// Organs have half merged when the least width that can be drawn is this share of their length.
const MERGING_SHARE: f32 = 0.45;
/// Hairs would be dashes by then, and so have half merged when it is this many times their width.
const MERGING_WIDTHS: f32 = 4.5;
/// They merge between that width divided by this and multiplied by it.
pub(crate) const MERGE_BAND: f32 = 1.4;
/// Only so many organs merge, and only if they stand along this many of their own lengths.
const FEWEST: usize = 10;
const SHORTEST_STRETCH: f32 = 4.0;
pub(crate) const TAPER: f32 = 0.35;

/// The sleeve of `borne`, which are all the organs of `part` on `bearer`, if they make a rod. They are
/// marked to give way to it.
pub fn merge(bearer: &Organ, part: &Part, borne: &mut [Organ]) -> Option<Organ> {
    let [from, to] = part.at;
    let stretch_m = bearer.length_m * bearer.span[1] * (to - from);
    let length_m = borne.iter().map(|it| it.length_m).sum::<f32>() / borne.len() as f32;
    let first = *borne.first()?;
    let is_rod = borne.len() >= FEWEST && stretch_m >= SHORTEST_STRETCH * length_m;
    if !is_rod || part.form == Form::Leaf || borne.iter().any(|it| it.part != first.part) {
        return None;
    }
    let merge_m = (MERGING_SHARE * length_m).min(MERGING_WIDTHS * mean(part.width));
    let mut area_m2 = 0.0;
    for organ in borne {
        organ.merge_m = merge_m;
        area_m2 += organ.width_m * organ.length_m * Surface::plain_fill(part.form, part.taper);
    }
    // They hide each other at random within the rod that their tips mark out.
    let tilt = mean(part.tilt).to_radians();
    let envelope_m = 2.0 * (part.spread + length_m * tilt.sin()) + first.width_m;
    let covered_m = -envelope_m * (-area_m2 / (stretch_m * envelope_m)).exp_m1();

    let [start, end] = [from, to].map(|t| bearer.point(t));
    let [a, c] = [from, to].map(|t| bearer.leg_at(t) * (to - from));
    Some(Organ {
        base: start,
        legs: [a, end - start - a - c, c],
        span: [0.0, 1.0],
        length_m: stretch_m,
        width_m: covered_m / Surface::plain_fill(Form::Stem, TAPER),
        rank: bearer.rank,
        merge_m,
        is_sleeve: true,
        ..first
    })
}
