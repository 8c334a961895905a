//! Draws the shapes of cuts and flattenings into tiles.

use std::f64::consts::{SQRT_2, TAU};

use glam::{DVec2, IVec2};

use super::state::FLIGHT_S;
use super::tile::{TEXELS, TILE_M, Texel, join, square_at, square_center_m};
use super::tiles::Tiles;
use crate::math::camera::heading;
use crate::scene::{Event, Marks, Shape};
use crate::world::quadtree::REACH_M;
use crate::world::shape::{Outline, Rect};

/// The part of a shape in one tile.
pub struct Part {
    pub tile: IVec2,
    area: Rect,
    /// `None` if the tile lies deep inside.
    outline: Option<Outline>,
}

impl Part {
    /// Metres from a point of the tile to the shape's edge, negative inside.
    pub fn distance_m(&self, point_m: DVec2) -> f64 {
        (self.outline.as_ref()).map_or(f64::NEG_INFINITY, |it| it.signed_distance(point_m))
    }
}

/// Visits each tile that comes within `border_m` of a shape.
pub fn each_part(shape: &Shape, border_m: f64, mut visit: impl FnMut(Part)) {
    let bounds = shape.bounds().grown(border_m);
    if !bounds.touches(Rect::around([DVec2::ZERO]).grown(REACH_M)) {
        return;
    }
    let within = |it: DVec2| square_at(it.clamp(DVec2::splat(-REACH_M), DVec2::splat(REACH_M)), 1);
    let mut stack = vec![(within(bounds.min), within(bounds.max) + 1)];
    while let Some((first, end)) = stack.pop() {
        let area = Rect::around([first, end].map(|it| it.as_dvec2() * TILE_M));
        let reach_m = 0.5 * area.min.distance(area.max) + border_m;
        let (distance_m, size) = (shape.signed_distance(area.center()), end - first);
        if distance_m > reach_m {
            continue;
        }
        if size != IVec2::ONE {
            let axis = if size.x > size.y { IVec2::X } else { IVec2::Y };
            let half = axis * (size / 2);
            stack.extend([(first, end - half), (first + axis * size - half, end)]);
            continue;
        }
        let outline = Outline::clip(shape, area, border_m);
        if outline.is_some() {
            visit(Part {
                tile: first,
                area,
                outline: outline.filter(|_| distance_m > -reach_m),
            });
        }
    }
}

/// Changes the texels of a shape. `brush` gives what `change` needs to know of each one's place.
fn paint<B: Fn(DVec2) -> u8>(
    tiles: &mut Tiles,
    (shape, time_s, keys): (&Shape, f64, &Marks),
    brush: impl Fn(Rect) -> B,
    change: impl Fn(Texel, u8) -> Texel,
) {
    /// So that the thinnest path marks an unbroken line.
    const LEAST_RADIUS_M: f64 = 0.5 * SQRT_2 * TILE_M / TEXELS as f64;
    let margin_m = match shape {
        Shape::Polygon { .. } => 0.0,
        _ => (LEAST_RADIUS_M - shape.radius_m()).max(0.0),
    };
    each_part(shape, LEAST_RADIUS_M, |part| {
        let brush = brush(part.area);
        let value = |index| {
            let point_m = square_center_m(join(part.tile, index, TEXELS), TEXELS);
            (part.distance_m(point_m) <= margin_m).then(|| brush(point_m))
        };
        if (0..(TEXELS * TEXELS) as usize).any(|index| value(index).is_some()) {
            tiles.edit(part.tile, time_s, keys, |tile| tile.paint(value, &change));
        }
    });
}

pub fn cut(tiles: &mut Tiles, shape: &Shape, event: &Event, keys: &Marks) {
    /// Grass that is growing back is taken to be on its way to this height.
    const USUAL_M: f32 = 1.0;
    let change = |old: Texel, _| {
        let missing = old.cut_at(event.time.max(old.cut_s.min(event.time + 1.0)), keys);
        let standing_m = old.cut_m + (1.0 - missing) * USUAL_M;
        if missing > 0.0 && standing_m <= event.height {
            return old;
        }
        // The tops of stubble are on the ground already, and must not fly again.
        let earlier_s = if missing > 0.5 { FLIGHT_S } else { 0.0 };
        Texel {
            cut_s: event.time - f64::from(earlier_s),
            cut_m: event.height,
            ..old
        }
    };
    paint(tiles, (shape, event.time, keys), |_| |_| 0, change);
}

pub fn flatten(tiles: &mut Tiles, shape: &Shape, event: &Event, keys: &Marks) {
    /// Finer steps of angle would not show, and would fill the palettes.
    const ANGLES: f64 = 64.0;
    let center_m = shape.bounds().center();
    let fixed = event.bearing.map(|it| heading(it).as_dvec2());
    let brush = |area: Rect| {
        let near = area.grown(shape.radius_m() + TILE_M);
        let legs = (shape.segments())
            .filter(|it| matches!(shape, Shape::Path { .. }) && it.bounds().touches(near));
        let legs: Vec<_> = legs.collect();
        move |point_m: DVec2| {
            let apart = legs
                .iter()
                .map(|leg| (leg.nearest(point_m).1, leg.1 - leg.0));
            let along = apart.min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1);
            let way = fixed.or(along).unwrap_or(point_m - center_m);
            ((way.to_angle() / TAU * ANGLES).round() * 256.0 / ANGLES) as i32 as u8
        }
    };
    let change = |old: Texel, angle| Texel {
        flat_s: event.time,
        angle,
        flat_from: (255.0 * old.flat_at(event.time, keys)) as u8,
        flat_to: (255.0 * event.strength) as u8,
        ..old
    };
    paint(tiles, (shape, event.time, keys), brush, change);
}
