//! The geometry of circles, polygons and paths on the map.
//!
//! Each is a set of line segments with a radius; a polygon also has an inside.

use std::cell::Cell;

use glam::DVec2;

use super::ChunkKey;
use crate::scene::Shape;

/// An axis-aligned area of the map, in metres along X and Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rect {
    pub min: DVec2,
    pub max: DVec2,
}

impl Rect {
    /// No point at all.
    pub const EMPTY: Self = Self {
        min: DVec2::INFINITY,
        max: DVec2::NEG_INFINITY,
    };
    /// The whole map.
    pub const EVERYWHERE: Self = Self {
        min: DVec2::NEG_INFINITY,
        max: DVec2::INFINITY,
    };

    /// The least rectangle that holds `points`.
    pub fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        let points = points.into_iter().map(|point| Self {
            min: point,
            max: point,
        });
        points.fold(Self::EMPTY, Self::union)
    }

    /// The least rectangle that holds both.
    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    /// This rectangle with a margin all round.
    pub fn grown(self, margin_m: f64) -> Self {
        Self {
            min: self.min - margin_m,
            max: self.max + margin_m,
        }
    }

    /// Whether the two share any point.
    pub fn touches(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub fn center(self) -> DVec2 {
        (self.min + self.max) * 0.5
    }
}

impl ChunkKey {
    /// Whether a change in an area may show in the chunk.
    pub(crate) fn feels(self, change: Rect) -> bool {
        /// How far beyond a chunk, in cells, a pixel or a height can count towards its samples.
        const FILTER_CELLS: f64 = 2.0;
        let area = Rect::around([self.corner_m(), self.corner_m() + self.size_m()]);
        area.grown(FILTER_CELLS * self.spacing_m()).touches(change)
    }
}

/// A straight line between two points, which may be the same point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment(pub DVec2, pub DVec2);

impl Segment {
    /// How far along the segment, from 0 to 1, it comes nearest to `point`, and the squared
    /// distance there.
    pub fn nearest(self, point: DVec2) -> (f64, f64) {
        let (along, offset) = (self.1 - self.0, point - self.0);
        let share = (offset.dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0);
        (share, (offset - along * share).length_squared())
    }

    pub fn bounds(self) -> Rect {
        Rect::around([self.0, self.1])
    }

    /// Whether a ray that leaves `point` eastwards crosses it.
    pub fn crosses_east_of(self, point: DVec2) -> bool {
        let Self(a, b) = self;
        (a.y > point.y) != (b.y > point.y)
            && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y)
    }
}

impl Shape {
    /// The segments of a polygon's outline or a path's centre line; for a circle, its centre.
    pub(crate) fn segments(&self) -> impl Iterator<Item = Segment> + '_ {
        let (points, count) = match self {
            Self::Circle { center, .. } => (std::slice::from_ref(center), 1),
            Self::Polygon { points } => (&points[..], points.len()),
            Self::Path { points, .. } => (&points[..], points.len().saturating_sub(1)),
            Self::Layout { .. } => (&[][..], 0),
        };
        (0..count).map(|i| Segment(points[i].into(), points[(i + 1) % points.len()].into()))
    }

    /// How far the shape reaches beyond its segments.
    pub(crate) fn radius_m(&self) -> f64 {
        match self {
            Self::Circle { radius, .. } => f64::from(*radius),
            Self::Polygon { .. } | Self::Layout { .. } => 0.0,
            Self::Path { width, .. } => f64::from(*width) * 0.5,
        }
    }

    /// Metres from `point` to the shape's edge, negative inside.
    pub(crate) fn signed_distance(&self, point: DVec2) -> f64 {
        let closed = matches!(self, Self::Polygon { .. });
        signed_distance(self.segments(), closed, point) - self.radius_m()
    }

    /// The width across the shape in metres, and its area where that is less than a long strip's.
    pub(crate) fn thickness_and_area(&self) -> (f64, f64) {
        let radius_m = self.radius_m();
        match self {
            Self::Circle { .. } => (2.0 * radius_m, std::f64::consts::PI * radius_m * radius_m),
            Self::Path { .. } => (2.0 * radius_m, f64::INFINITY),
            Self::Polygon { .. } | Self::Layout { .. } => {
                let twice_area: f64 = self.segments().map(|s| s.0.perp_dot(s.1)).sum();
                let perimeter: f64 = self.segments().map(|s| s.0.distance(s.1)).sum();
                let area = twice_area.abs() * 0.5;
                (4.0 * area / perimeter.max(1e-9), area)
            }
        }
    }

    /// The least rectangle that holds the shape.
    pub(crate) fn bounds(&self) -> Rect {
        Rect::around(self.segments().flat_map(|Segment(a, b)| [a, b])).grown(self.radius_m())
    }
}

fn signed_distance(segments: impl Iterator<Item = Segment>, closed: bool, point: DVec2) -> f64 {
    let (mut least, mut inside) = (f64::INFINITY, false);
    for segment in segments {
        least = least.min(segment.nearest(point).1);
        inside ^= closed && segment.crosses_east_of(point);
    }
    if inside { -least.sqrt() } else { least.sqrt() }
}

/// The part of a shape that matters within one chunk.
pub(super) struct Outline {
    segments: Vec<Segment>,
    bounds: Rect,
    closed: bool,
    radius_m: f64,
    /// As [`Shape::thickness_and_area`].
    thickness_m: f64,
    area_m2: f64,
    border_m: f64,
    /// The last point that was measured, and its signed distance.
    last: Cell<(DVec2, f64)>,
}

impl Outline {
    /// What [`Self::coverage`] needs of `shape` for points in `area` and borders up to `border_m`
    /// wide, or `None` if it would always give 0. Leaving out the rest changes no value.
    pub fn clip(shape: &Shape, area: Rect, border_m: f64) -> Option<Self> {
        let bounds = shape.bounds().grown(border_m);
        if !bounds.touches(area) {
            return None;
        }
        let closed = matches!(shape, Shape::Polygon { .. });
        let radius_m = shape.radius_m();
        let mut near = area.grown(radius_m + border_m);
        if closed {
            // Every edge that a ray to the east can cross decides what is inside.
            near.max.x = f64::INFINITY;
        }
        let segments = shape.segments().filter(|s| s.bounds().touches(near));
        let segments: Vec<_> = segments.collect();
        let (thickness_m, area_m2) = shape.thickness_and_area();
        (!segments.is_empty()).then_some(Self {
            segments,
            bounds,
            closed,
            radius_m,
            thickness_m,
            area_m2,
            border_m,
            last: Cell::default(),
        })
    }

    /// Metres from `point` to the edge, negative inside. Beyond the border given to
    /// [`Self::clip`] it is only known to be beyond.
    pub fn signed_distance(&self, point: DVec2) -> f64 {
        if !self.bounds.touches(Rect::around([point])) {
            return f64::INFINITY;
        }
        // The distance changes no faster than the point moves, so one measure far from the edge
        // answers for the next many nodes. A strip's inside is left out: its far edge counts too.
        let (last, last_m) = self.last.get();
        let least_m = last_m.abs() - (point - last).abs().element_sum();
        if least_m > self.border_m && (self.closed || last_m > 0.0) {
            return least_m.copysign(last_m);
        }
        let distance_m =
            signed_distance(self.segments.iter().copied(), self.closed, point) - self.radius_m;
        self.last.set((point, distance_m));
        distance_m
    }

    /// Holds the shape and its border.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// The share that the shape covers of a square `footprint_m` wide, whose centre has this signed
    /// distance. The edge is blurred over `border_m`, which must be at least the footprint.
    pub fn coverage(&self, distance_m: f64, footprint_m: f64, border_m: f64) -> f32 {
        let within = |edge_m: f64, width_m: f64| (0.5 - edge_m / width_m).clamp(0.0, 1.0);
        let near_side = within(distance_m, border_m);
        let covered = if self.closed {
            near_side * (self.thickness_m / footprint_m).min(1.0)
        } else {
            // A strip narrower than the footprint ends again within it.
            near_side - within(distance_m + self.thickness_m, footprint_m)
        };
        covered.min(self.area_m2 / (footprint_m * footprint_m)) as f32
    }

    /// The width across the shape.
    pub fn thickness_m(&self) -> f64 {
        self.thickness_m
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn notched_square() -> Shape {
        let points = vec![[0., 0.], [90., 0.], [90., 90.], [45., 30.], [0., 90.]];
        Shape::Polygon { points }
    }

    #[test]
    fn distances_are_negative_inside() {
        let circle = Shape::Circle {
            center: [-5.0, 2.0],
            radius: 3.0,
        };
        let path = Shape::Path {
            points: vec![[0.0, 0.0], [10.0, 0.0]],
            width: 2.0,
        };
        assert_eq!(circle.signed_distance(DVec2::new(-5.0, 3.0)), -2.0);
        assert_eq!(path.signed_distance(DVec2::new(5.0, 0.0)), -1.0);
        assert_eq!(path.signed_distance(DVec2::new(14.0, 0.0)), 3.0);
        assert_eq!(path.bounds().max, DVec2::new(11.0, 1.0));
        assert_eq!(notched_square().signed_distance(DVec2::new(45., 4.)), -4.0);
        assert!(notched_square().signed_distance(DVec2::new(45.0, 60.0)) > 0.0);
    }

    #[test]
    fn clipping_changes_no_coverage() {
        let shape = notched_square();
        let whole = Outline::clip(&shape, shape.bounds().grown(50.0), 4.0).unwrap();
        for i in 0..3600 {
            let point = DVec2::new(f64::from(i % 60), f64::from(i / 60)) * 2.0 - 15.0;
            let clipped = Outline::clip(&shape, Rect::around([point]), 4.0);
            let coverage = |it: &Outline| it.coverage(it.signed_distance(point), 1.0, 4.0);
            assert_eq!(
                clipped.as_ref().map_or(0.0, coverage),
                coverage(&whole),
                "at {point}"
            );
        }
    }
}
