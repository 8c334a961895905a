//! The land as a settlement sees it: a coarse grid of heights, and where nothing may go.

use glam::{DVec2, FloatExt, IVec2, Vec2};

use crate::scene::{Settlement, Shape};
use crate::world::generate::grid::Span;
use crate::world::generate::index::RectIndex;
use crate::world::generate::land::Land;
use crate::world::shape::{Rect, Segment};

/// The grid has at most this many steps from its middle to a side, which bounds the search for roads.
const MAX_STEPS_OUT: f64 = 200.0;
/// A road needs no finer bends than these steps give.
const FINEST_STEP_M: f64 = 8.0;
/// Ground is dry from this far above the sea.
const FREEBOARD_M: f32 = 0.5;
/// The ground between the grid's nodes is taken to lie within this share of a step of their heights.
const HIDDEN_RELIEF: f32 = 0.05;
/// Water can be forded where dry ground is this near.
const FORD_REACH_M: f64 = 12.0;

pub struct Country<'a> {
    pub keys: &'a Settlement,
    land: &'a Land,
    sea_m: Option<f32>,
    avoided: Vec<(Rect, &'a Shape)>,
    span: Span,
    pub nodes: Vec<Node>,
}

#[derive(Clone, Copy)]
pub struct Node {
    pub height_m: f32,
    /// Rise to the metre, straight up the slope.
    pub gradient: f32,
    pub is_wet: bool,
    pub is_avoided: bool,
    /// Whether it or a neighbour is wet.
    pub is_waterside: bool,
    /// Whether a road may pass: neither it nor a neighbour is avoided, or too wet to ford.
    pub is_open: bool,
}

impl<'a> Country<'a> {
    pub fn new(keys: &'a Settlement, land: &'a Land, sea_m: Option<f32>) -> Self {
        // Fields at the rim reach beyond the radius.
        let reach_m = f64::from(keys.radius + 2.0 * keys.field_size);
        let step_m = (reach_m / MAX_STEPS_OUT).max(FINEST_STEP_M).ceil() as u64;
        let step_m = step_m.next_power_of_two() as f64;
        let span = Span::of_cell(keys.center.into(), step_m).grown_by((reach_m / step_m) as usize);
        let mut country = Self {
            keys,
            land,
            sea_m,
            avoided: keys.avoid.iter().map(|it| (it.bounds(), it)).collect(),
            span,
            nodes: Vec::new(),
        };
        let (heights_m, row) = (land.heights(span.grown()), span.side + 2);
        country.nodes = span.map(|x, z| {
            let (at, point_m) = ((z + 1) * row + x + 1, span.point_m(x, z));
            let rise_m = |stride: usize| heights_m[at + stride] - heights_m[at - stride];
            Node {
                height_m: heights_m[at],
                gradient: Vec2::new(rise_m(1), rise_m(row)).length() / (2.0 * step_m as f32),
                is_wet: heights_m[at] < country.dry_above_m(point_m),
                is_waterside: false,
                is_avoided: country.is_avoided(point_m, 0.5 * step_m),
                is_open: true,
            }
        });
        for index in 0..country.nodes.len() {
            let node = country.nodes[index];
            if node.is_wet || node.is_avoided {
                let is_barred = node.is_avoided || !country.is_fordable(country.point_m(index));
                for near in Vec::from_iter(country.around(index, 1)) {
                    country.nodes[near].is_waterside |= node.is_wet;
                    country.nodes[near].is_open &= !is_barred;
                }
            }
        }
        country
    }

    /// The height above which ground at a point is dry. All that a settlement knows of water comes
    /// from here.
    pub fn dry_above_m(&self, point_m: DVec2) -> f32 {
        match self.land.water_level_m(point_m) {
            None => f32::MIN,
            Some(level_m) if Some(level_m) == self.sea_m => level_m + FREEBOARD_M,
            // The very bank of a lake or river is no place to build or sow.
            Some(_) => f32::MAX,
        }
    }

    /// Whether a wet point lies in a stream with dry ground on both sides.
    fn is_fordable(&self, point_m: DVec2) -> bool {
        let is_dry = |at_m: DVec2| self.rough_height_m(at_m) > self.dry_above_m(at_m);
        let across = [DVec2::X, DVec2::Y, DVec2::ONE, DVec2::ONE.perp()];
        self.dry_above_m(point_m) == f32::MAX
            && (across.map(|it| it.normalize() * FORD_REACH_M).into_iter())
                .any(|it| is_dry(point_m + it) && is_dry(point_m - it))
    }

    /// It takes the true height only where the grid leaves doubt.
    pub fn is_dry(&self, point_m: DVec2) -> bool {
        let dry_m = self.dry_above_m(point_m);
        if dry_m == f32::MIN {
            return true;
        }
        match self.rough_height_m(point_m) - dry_m {
            above_m if above_m.abs() > HIDDEN_RELIEF * self.step_m() as f32 => above_m > 0.0,
            _ => self.height_m(point_m) >= dry_m,
        }
    }

    /// Whether a point is within `margin_m` of a shape that the scene keeps the settlement out of.
    pub fn is_avoided(&self, point_m: DVec2, margin_m: f64) -> bool {
        let near = Rect::around([point_m]).grown(margin_m);
        (self.avoided.iter()).any(|(bounds, shape)| {
            bounds.touches(near) && shape.signed_distance(point_m) < margin_m
        })
    }

    /// The true height, which is dear.
    pub fn height_m(&self, point_m: DVec2) -> f32 {
        self.land.height(point_m, 1.0)
    }

    fn rough_height_m(&self, point_m: DVec2) -> f32 {
        let first = self.nearest(point_m - 0.5 * self.step_m());
        let within = ((point_m - self.point_m(first)) / self.step_m()).as_vec2();
        let height_m =
            |x, z| self.nodes[self.step(first, IVec2::new(x, z)).unwrap_or(first)].height_m;
        let row = |z| height_m(0, z).lerp(height_m(1, z), within.x);
        row(0).lerp(row(1), within.y)
    }

    pub fn step_m(&self) -> f64 {
        self.span.step_m
    }

    pub fn area(&self) -> Rect {
        self.span.area()
    }

    /// The distance from the settlement's centre, as a share of its radius.
    pub fn remoteness(&self, point_m: DVec2) -> f64 {
        point_m.distance(self.keys.center.into()) / f64::from(self.keys.radius)
    }

    pub fn point_m(&self, index: usize) -> DVec2 {
        (self.span).point_m(index % self.span.side, index / self.span.side)
    }

    pub fn nearest(&self, point_m: DVec2) -> usize {
        let last = DVec2::splat((self.span.side - 1) as f64);
        let node = ((point_m - self.span.point_m(0, 0)) / self.step_m()).clamp(DVec2::ZERO, last);
        let node = (node + 0.5).as_usizevec2();
        node.y * self.span.side + node.x
    }

    /// The node some columns and rows from another, if the grid has it.
    #[inline]
    pub fn step(&self, index: usize, by: IVec2) -> Option<usize> {
        let (side, index) = (self.span.side as i32, index as i32);
        let node = IVec2::new(index % side, index / side) + by;
        (node.min_element() >= 0 && node.max_element() < side)
            .then_some((node.y * side + node.x) as usize)
    }

    /// The square of nodes within some steps of one, itself included.
    pub fn around(&self, index: usize, steps: i32) -> impl Iterator<Item = usize> {
        let square = (-steps..=steps).flat_map(move |z| (-steps..=steps).map(move |x| (x, z)));
        square.filter_map(move |by| self.step(index, by.into()))
    }

    pub fn nodes_in(&self, area: Rect) -> impl Iterator<Item = usize> {
        let ([first, end], side) = (self.span.nodes_in(area), self.span.side as i32);
        (first.y..end.y).flat_map(move |z| (first.x..end.x).map(move |x| (z * side + x) as usize))
    }
}

/// Ground that is spoken for, as segments with a radius.
#[derive(Default)]
pub struct Claims {
    claims: Vec<(Segment, f64)>,
    index: RectIndex<usize>,
}

impl Claims {
    pub fn add(&mut self, line: Segment, radius_m: f64) {
        (self.index).insert(line.bounds().grown(radius_m), self.claims.len());
        self.claims.push((line, radius_m));
    }

    /// Whether any may reach into an area.
    pub fn touch(&self, area: Rect) -> bool {
        !self.index.touching(area).is_empty()
    }

    /// The ends of those that may reach into an area.
    pub fn ends_in(&self, area: Rect) -> impl Iterator<Item = DVec2> {
        let near = self.index.touching(area).into_iter();
        near.flat_map(|place| [self.claims[place].0.0, self.claims[place].0.1])
    }

    /// Whether any comes within `margin_m` of a point.
    pub fn reach(&self, point_m: DVec2, margin_m: f64) -> bool {
        let near = self.index.touching(Rect::around([point_m]).grown(margin_m));
        (near.into_iter().map(|place| self.claims[place]))
            .any(|(line, radius_m)| line.nearest(point_m).1 < (radius_m + margin_m).powi(2))
    }
}

/// The rise to the metre of a slope.
pub fn gradient_of(slope_deg: f32) -> f32 {
    slope_deg.to_radians().tan()
}
