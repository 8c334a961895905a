//! The finished plan of a settlement: sites, then roads, plots, fields and boundaries.

use glam::DVec2;

use super::boundaries::{self, VERGE_M};
use super::country::{Claims, Country};
use super::fields::{self, Use};
use super::parcel::{Parcel, Side};
use super::plots::{self, Plot};
use super::roads::Network;
use super::sites;
use crate::math::hash::mix;
use crate::math::rng::Rng;
use crate::scene::{LayoutPart, Shape};
use crate::world::polyline::Polyline;
use crate::world::shape::{Rect, Segment};

/// The strip along a field's boundary that is not sown.
const HEADLAND_M: f64 = 1.5;
/// Each node under a path's bounds pays for all its segments, so a long road is several paths.
const SEGMENTS_A_PATH: usize = 12;
/// The land beyond the fields reaches this far, which is past any horizon.
const BEYOND_M: f64 = 1e6;
/// Bends smaller than this are dropped from a boundary, which keeps a baked world's manifest small.
const BOUNDARY_TOLERANCE_M: f64 = 0.5;
/// The width of the paths of boundaries and gates.
const BOUNDARY_WIDTH_M: f32 = 2.0;
const RUT_WIDTH_M: f32 = 0.3;

/// All that a settlement has laid out. It is a function of the keys, the seed and the land alone.
#[derive(Debug, Default, PartialEq)]
pub struct Layout {
    pub(super) plots: Vec<Plot>,
    /// Each with the number from 0 to 1 by which a scene picks it.
    features: Vec<(LayoutPart, f32, Shape)>,
}

impl Layout {
    pub(super) fn new(country: &Country, seed: u32) -> Self {
        let keys = country.keys;
        // Each step has its own stream, so that the keys of a later one move nothing of an earlier.
        let rng = |step: u32| Rng(mix(mix(seed ^ mix(keys.seed)).wrapping_add(step)));
        let network = Network::new(country, rng(0).0);
        let mainland = network.mainland();
        let sites = sites::choose(country, &mainland, &mut rng(1));
        let roads = network.join(&sites, &mainland, &mut rng(2));

        let [mut paved, mut built, mut gardens]: [Claims; 3] = Default::default();
        let half_road_m = 0.5 * f64::from(keys.road_width);
        for segment in roads.iter().flat_map(|road| road.line.segments()) {
            paved.add(segment, half_road_m);
        }
        let mut layout = Self {
            plots: plots::place(country, &sites, &roads, &paved, &mut rng(3)),
            features: Vec::new(),
        };
        let numbers = &mut rng(4);
        for road in &roads {
            let number = numbers.between(0.0, 1.0);
            layout.add_paths(
                LayoutPart::Roads,
                number,
                road.line.points(),
                keys.road_width,
            );
            for side in [-1.0, 1.0] {
                layout.add_paths(
                    LayoutPart::Ruts,
                    number,
                    &rut(&road.line, side),
                    RUT_WIDTH_M,
                );
            }
        }
        for plot in layout.plots.clone() {
            let (number, center_m) = (numbers.between(0.0, 1.0), plot.center_m);
            let garden = Shape::circle(rounded(center_m), plot.garden_radius_m() as f32);
            layout.add(LayoutPart::Yards, number, polygon(plot.yard()));
            layout.add(LayoutPart::Gardens, number, garden);
            built.add(
                Segment(center_m, plot.point_m(0.0, plot.to_road_m)),
                plot.radius_m(),
            );
            gardens.add(Segment(center_m, center_m), plot.garden_radius_m());
        }

        let numbers = &mut rng(5);
        for parcel in fields::divide(country, &roads, &gardens, &mut rng(6)) {
            layout.add_parcel(&parcel, country, [&paved, &built], numbers);
        }
        layout.add_frame(country, numbers);
        layout
    }

    /// Adds its ground, and the boundaries that it keeps. `claims` are of the roads and the plots.
    fn add_parcel(
        &mut self,
        parcel: &(Parcel, Use),
        country: &Country,
        claims: [&Claims; 2],
        numbers: &mut Rng,
    ) {
        let part = match parcel.1 {
            Use::Field => Some(LayoutPart::Fields),
            Use::Waste => Some(LayoutPart::Waste),
            Use::Unsettled => Some(LayoutPart::Beyond),
            Use::Paddock => None,
        };
        let sown = parcel.0.inset(|side| match side {
            Side::Road => 0.5 * f64::from(country.keys.road_width) + VERGE_M + HEADLAND_M,
            _ if parcel.1 == Use::Field => HEADLAND_M,
            _ => 0.0,
        });
        // A road that could not be carried on to an edge has cut nothing, and runs through its parcel.
        let is_crossed =
            |sown: &Parcel| claims[0].ends_in(sown.bounds()).any(|it| sown.contains(it));
        let sown =
            sown.filter(|sown| parcel.1 != Use::Field || sown.is_simple() && !is_crossed(sown));
        if let Some((part, sown)) = part.zip(sown) {
            self.add(part, numbers.between(0.0, 1.0), polygon(sown.points()));
        }
        for boundary in boundaries::round(parcel, country, claims, numbers) {
            let number = numbers.between(0.0, 1.0);
            let pieces = boundary
                .pieces
                .iter()
                .map(|it| (LayoutPart::Boundaries, it));
            for (part, line) in pieces.chain(boundary.gate.iter().map(|it| (LayoutPart::Gates, it)))
            {
                self.add(
                    part,
                    number,
                    path(
                        line.simplified(BOUNDARY_TOLERANCE_M).points(),
                        BOUNDARY_WIDTH_M,
                    ),
                );
            }
        }
    }

    /// Adds the land beyond the grid, in four pieces.
    fn add_frame(&mut self, country: &Country, numbers: &mut Rng) {
        let [inner, outer] = [0.0, BEYOND_M].map(|it| country.area().grown(it));
        let frame = [
            (outer.min, outer.max.with_y(inner.min.y)),
            (outer.min.with_y(inner.max.y), outer.max),
            (inner.min.with_x(outer.min.x), inner.max.with_x(inner.min.x)),
            (inner.min.with_x(inner.max.x), inner.max.with_x(outer.max.x)),
        ];
        for (min, max) in frame {
            let piece = polygon(Parcel::of_area(Rect { min, max }).points());
            self.add(LayoutPart::Beyond, numbers.between(0.0, 1.0), piece);
        }
    }

    fn add(&mut self, part: LayoutPart, number: f32, shape: Shape) {
        self.features.push((part, number, shape));
    }

    fn add_paths(&mut self, part: LayoutPart, number: f32, points: &[DVec2], width_m: f32) {
        for first in (0..points.len() - 1).step_by(SEGMENTS_A_PATH) {
            let points = &points[first..points.len().min(first + SEGMENTS_A_PATH + 1)];
            self.add(part, number, path(points, width_m));
        }
    }

    /// The shapes of a part whose numbers lie in a range, each grown by a margin.
    pub(super) fn shapes(
        &self,
        part: LayoutPart,
        [from, to]: [f32; 2],
        margin_m: f32,
    ) -> Vec<Shape> {
        let picked = (self.features.iter()).filter(|it| it.0 == part && (from..to).contains(&it.1));
        picked.filter_map(|it| grown(&it.2, margin_m)).collect()
    }
}

/// The line of the wheels on one side of a road, -1 or 1. No driver keeps quite to the middle.
fn rut(road: &Polyline, side: f64) -> Vec<DVec2> {
    const HALF_TRACK_M: f64 = 0.78;
    const STEP_M: f64 = 4.0;
    const WANDER_M: f64 = 0.09;
    let point_m = |along_m: f64| {
        let wander_m = WANDER_M * ((along_m / 3.1).sin() + (along_m / 7.7).sin());
        road.at(along_m) + road.direction(along_m, STEP_M).perp() * (side * HALF_TRACK_M + wander_m)
    };
    road.stations(STEP_M).map(point_m).collect()
}

/// `None` for a polygon that shrinks to nothing.
fn grown(shape: &Shape, margin_m: f32) -> Option<Shape> {
    Some(match shape {
        Shape::Circle { center, radius } => Shape::circle(*center, (radius + margin_m).max(0.0)),
        Shape::Path { points, width } => {
            Shape::path(points.clone(), (width + 2.0 * margin_m).max(0.0))
        }
        Shape::Polygon { points } if margin_m != 0.0 => {
            let parcel = Parcel::new(points.iter().map(|&point| point.into()));
            polygon(parcel.inset(|_| f64::from(-margin_m))?.points())
        }
        _ => shape.clone(),
    })
}

/// To the centimetre, so that a baked world's manifest holds it exactly and in few digits.
fn rounded(point_m: DVec2) -> [f64; 2] {
    ((point_m * 100.0).round() / 100.0).into()
}

pub(super) fn path(points_m: &[DVec2], width_m: f32) -> Shape {
    Shape::path(points_m.iter().copied().map(rounded).collect(), width_m)
}

pub(super) fn polygon(points_m: impl IntoIterator<Item = DVec2>) -> Shape {
    Shape::polygon(points_m.into_iter().map(rounded).collect())
}
