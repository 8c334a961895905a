//! Grows specimens of a species from its parts.
//!
//! A *specimen* is one whole plant, as a list of *organs*: leaves, stems and beads, each along one
//! cubic Bezier. The GPU gives every root one of a species' specimens, turned, scaled and bent.

mod grow;
mod sleeve;
mod summary;
pub(crate) mod surface;
#[cfg(test)]
mod tests;

use glam::Vec3;

pub(crate) use self::sleeve::MERGE_BAND;
pub(crate) use self::summary::{Summary, THROUGH_SOLID};
use self::surface::Surface;
use crate::scene::{Form, Part, Species};

/// Specimens of each species. Turned and scaled, so many show no repeat.
pub(crate) const SPECIMENS: usize = 32;
/// An organ is drawn at least this many times as long as the least width.
pub(crate) const LEAST_ASPECT: f32 = 1.5;
/// Fine organs are drawn down to this share of the least width.
pub(crate) const FINE_SHARE: f32 = 0.45;
/// An organ fades while its rank is within this share of the share that is kept.
pub(crate) const FADE_BAND: f32 = 0.15;

/// One leaf, stem or bead, or one side of a kink. Lengths are metres from the root, with Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Organ {
    /// Its place among its species' parts.
    pub part: usize,
    pub base: Vec3,
    /// The legs of the control polygon.
    pub legs: [Vec3; 3],
    /// Unit, across it before it twists.
    pub side: Vec3,
    /// At either end, in radians.
    pub twist: [f32; 2],
    /// The stretch of the whole outline that it shows, from 0 at the base to 1 at the tip.
    pub span: [f32; 2],
    /// These two are of the whole outline.
    pub length_m: f32,
    pub width_m: f32,
    /// In radians.
    pub fold: f32,
    /// Whether it ends in a tear, and not in a tip or a kink.
    pub is_torn: bool,
    /// From 0 when young, through a browning tip, to 1 when dead.
    pub age: f32,
    /// From 0 to 1. Distance drops the highest first.
    pub rank: f32,
    /// The least width that can be drawn at which it has faded away.
    pub vanish_m: f32,
    /// The least width at which it has half given way to its sleeve, or a sleeve half taken over. It is
    /// 0 if it does not merge.
    pub merge_m: f32,
    /// Whether it stands for all the organs of its part on one stem.
    pub is_sleeve: bool,
}

impl Organ {
    pub fn point(&self, t: f32) -> Vec3 {
        let ([a, b, c], s) = (self.legs, 1.0 - t);
        self.base + a * (1.0 - s * s * s) + b * (t * t * (3.0 - 2.0 * t)) + c * (t * t * t)
    }

    /// A third of the curve's derivative.
    fn leg_at(&self, t: f32) -> Vec3 {
        let ([a, b, c], s) = (self.legs, 1.0 - t);
        a * (s * s) + b * (2.0 * s * t) + c * (t * t)
    }

    pub fn tangent(&self, t: f32) -> Vec3 {
        self.leg_at(t).normalize_or(Vec3::Y)
    }

    pub fn taper(&self, part: &Part) -> f32 {
        if self.is_sleeve {
            sleeve::TAPER
        } else {
            part.taper
        }
    }

    /// The share of its bounding rectangle that it fills. `surface` is its part's.
    pub fn fill(&self, surface: &Surface) -> f32 {
        match self.is_sleeve {
            true => Surface::plain_fill(Form::Stem, sleeve::TAPER),
            false => surface.fill,
        }
    }
}

/// All that is known of a species of plant before it has a place.
pub(crate) struct Flora {
    /// In each, the organs that last farthest come first.
    pub specimens: Vec<Vec<Organ>>,
    /// One for each part.
    pub surfaces: Vec<Surface>,
    pub summary: Summary,
}

impl Flora {
    /// `surfaces` has one for each part of the species.
    pub fn grow(species: &Species, surfaces: Vec<Surface>) -> Self {
        let mut specimens = grow::specimens(species);
        for organs in &mut specimens {
            for organ in organs.iter_mut() {
                organ.vanish_m = vanish_m(organ, &surfaces[organ.part]);
            }
            organs.sort_by(|a, b| b.vanish_m.total_cmp(&a.vanish_m));
        }
        Self {
            summary: Summary::of(species, &specimens, &surfaces),
            specimens,
            surfaces,
        }
    }
}

/// Solves `organ_share` in `plants/detail.glsl` for the width at which the organ's fade ends.
fn vanish_m(organ: &Organ, surface: &Surface) -> f32 {
    let by_width_m = organ.width_m * organ.fill(surface) * (1.0 + FADE_BAND) / organ.rank;
    let finer = if surface.is_fine && !organ.is_sleeve {
        FINE_SHARE
    } else {
        1.0
    };
    let thinned_m = by_width_m.min((by_width_m * organ.length_m / LEAST_ASPECT).sqrt()) / finer;
    match organ.merge_m > 0.0 && !organ.is_sleeve {
        true => thinned_m.min(organ.merge_m * MERGE_BAND),
        false => thinned_m,
    }
}
