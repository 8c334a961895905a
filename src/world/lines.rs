//! Where on the map the copies of a [`Line`] stand. The GPU finds their heights.

use std::f64::consts::TAU;

use glam::DVec2;

use super::generate::Shapes;
use super::polyline::Polyline;
use super::shape::{Rect, Segment};
use crate::math::hash::{gradient_noise, hash_cell, mix};
use crate::math::mean;
use crate::math::rng::Rng;
use crate::scene::{Line, LineFit, Shape};

/// A joined piece ends at a bend sharper than this, and cuts across a gentler one.
const CORNER_RAD: f64 = 0.35;
/// A piece shrinks to fit a short stretch, but below this share of its size it overhangs instead.
const LEAST_FIT: f64 = 0.75;
/// A hedge is taller and lower by turns over about this length.
const SWELL_M: f64 = 35.0;
/// The share of the range of sizes that follows that swell. The rest is each copy's own.
const SWELL_SHARE: f32 = 0.6;
/// How far along the line a loose copy may stray, as a share of the spacing.
const STRAY: f32 = 0.35;

/// One copy of a model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Station {
    pub point_m: DVec2,
    /// From there along the line: for a joined piece, to its joint with the next.
    pub reach_m: DVec2,
    pub scale: f32,
}

/// The lines that a [`Line`] follows, divided for a model of some length.
pub(crate) struct Course<'a> {
    keys: &'a Line,
    runs: Vec<Polyline>,
    spacing_m: f64,
}

impl<'a> Course<'a> {
    /// `length_m` is the model's size along X.
    pub fn new(keys: &'a Line, length_m: f32) -> Self {
        let (fit, scale) = (keys.fit(), mean(keys.scale));
        let spacing_m = match (fit, keys.spacing) {
            (LineFit::Joined, spacing_m) => spacing_m.unwrap_or(length_m) * scale,
            (_, Some(spacing_m)) => spacing_m,
            (LineFit::Loose, None) => 0.5 * length_m * scale,
            (LineFit::Abreast, None) => 2.0 * length_m * scale,
        };
        let mut runs: Vec<_> = keys.along.iter().filter_map(outline).collect();
        if fit == LineFit::Joined {
            runs = (runs.iter().flat_map(|it| it.split_at_corners(CORNER_RAD))).collect();
        }
        Self {
            keys,
            runs,
            spacing_m: spacing_m.into(),
        }
    }

    /// The number of copies before any is left out for a gap.
    pub fn count(&self) -> f64 {
        self.runs.iter().map(|run| self.count_on(run)).sum()
    }

    fn count_on(&self, run: &Polyline) -> f64 {
        (run.length_m() / self.spacing_m).round().max(1.0)
    }

    /// The copies. Those on one shape depend on no other shape.
    pub fn stations(&self, seed: u32) -> Vec<Station> {
        let avoided = Shapes::new(&self.keys.avoid);
        let is_clear = |it: &Station| {
            (avoided.touching(Rect::around([it.point_m])))
                .all(|(_, shape)| shape.signed_distance(it.point_m) > 0.0)
        };
        let mut stations = Vec::new();
        for run in &self.runs {
            let middle = run.at(0.5 * run.length_m()).as_ivec2();
            let seed = hash_cell(middle, mix(seed ^ (self.spacing_m as f32).to_bits()));
            let count = self.count_on(run);
            let step_m = run.length_m() / count;
            let places = (0..count as u32).map(|index| (f64::from(index) + 0.5) * step_m);
            let covered = places.filter(|along_m| {
                let stretch = (along_m / f64::from(self.keys.gap)) as u32;
                Rng(mix(!seed).wrapping_add(stretch)).between(0.0, 1.0) < self.keys.cover
            });
            let placed = covered.map(|along_m| self.station(run, along_m, step_m, seed));
            stations.extend(placed.filter(is_clear));
        }
        stations
    }

    fn station(&self, run: &Polyline, along_m: f64, step_m: f64, seed: u32) -> Station {
        let keys = self.keys;
        let [from, to] = [-0.5, 0.5].map(|side| run.at(along_m + side * step_m));
        let ahead = (to - from).normalize_or(DVec2::X);
        let mut rng = Rng(seed ^ mix((along_m as f32).to_bits()));
        let sized = |share: f32| keys.scale[0] + (keys.scale[1] - keys.scale[0]) * share;
        match keys.fit() {
            LineFit::Joined => {
                let fit = (from.distance(to) / self.spacing_m).max(LEAST_FIT);
                Station {
                    point_m: from.midpoint(to),
                    reach_m: ahead * (0.5 * fit * self.spacing_m),
                    scale: mean(keys.scale) * fit as f32,
                }
            }
            LineFit::Abreast => Station {
                point_m: run.at(along_m),
                reach_m: ahead,
                scale: sized(rng.between(0.0, 1.0)),
            },
            LineFit::Loose => {
                let along_m = along_m + f64::from(rng.spread(STRAY)) * step_m;
                let swell = gradient_noise(DVec2::new(along_m / SWELL_M, 0.5), 1 << 16, seed);
                let share = SWELL_SHARE * (0.5 + swell).clamp(0.0, 1.0);
                Station {
                    point_m: run.at(along_m) + ahead.perp() * f64::from(rng.spread(keys.jitter)),
                    reach_m: ahead,
                    scale: sized(share + rng.between(0.0, 1.0 - SWELL_SHARE)),
                }
            }
        }
    }
}

/// A path's centre line, or the outline of another shape, if it has any length.
fn outline(shape: &Shape) -> Option<Polyline> {
    /// Keeps a circle of 1 km radius within 8 cm, and none of its bends a corner.
    const CIRCLE_SIDES: u32 = 256;
    let points: Vec<_> = match shape {
        Shape::Circle { center, radius } => (0..=CIRCLE_SIDES)
            .map(|side| DVec2::from_angle(TAU * f64::from(side) / f64::from(CIRCLE_SIDES)))
            .map(|out| DVec2::from(*center) + out * f64::from(*radius))
            .collect(),
        _ => (shape.segments().flat_map(|Segment(from, to)| [from, to])).collect(),
    };
    let line = (!points.is_empty()).then(|| Polyline::new(points));
    line.filter(|line| line.length_m() > 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::BuiltInModel;

    fn square() -> Shape {
        Shape::polygon(vec![[0., 0.], [400., 0.], [400., 400.], [0., 400.]])
    }

    #[test]
    fn joined_pieces_meet_all_round_an_outline() {
        for shape in [square(), Shape::circle([5.0, -9.0], 30.0)] {
            let keys = Line {
                model: BuiltInModel::Wall,
                along: vec![shape.clone()],
                ..Line::default()
            };
            let pieces = Course::new(&keys, 3.0).stations(1);
            assert!(pieces.len() > 60);
            for (piece, next) in pieces.iter().zip(pieces.iter().cycle().skip(1)) {
                let joint = piece.point_m + piece.reach_m;
                assert!(joint.distance(next.point_m - next.reach_m) < 1e-6);
                assert!(shape.signed_distance(joint).abs() < 0.01);
                assert!((f64::from(piece.scale) * 1.5 - piece.reach_m.length()).abs() < 1e-5);
            }
        }
    }

    #[test]
    fn a_hedge_keeps_to_its_line_with_its_share_of_gaps() {
        let gateway = Shape::circle([200.0, 0.0], 20.0);
        let keys = Line {
            along: vec![square()],
            avoid: vec![gateway.clone()],
            spacing: Some(1.0),
            cover: 0.7,
            scale: [1.0, 2.0],
            ..Line::default()
        };
        let shrubs = Course::new(&keys, 2.0).stations(1);
        assert!((shrubs.len() as f32 / 1560.0 - 0.7).abs() < 0.1);
        for shrub in shrubs {
            assert!(square().signed_distance(shrub.point_m).abs() <= 0.401);
            assert!(gateway.signed_distance(shrub.point_m) > 0.0);
            assert!((1.0..=2.0).contains(&shrub.scale));
        }
    }
}
