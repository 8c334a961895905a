//! Values on a square lattice, built up from coarse to fine.
//!
//! Noise is dear and interpolation cheap. So each octave is evaluated on a lattice just fine enough
//! to hold it, which is then subdivided for the next: a dozen octaves cost about as much as three.
//! Lattices are fixed to the world, so a node has the same value in every grid that holds it.

use std::ops::{Add, Mul};

use glam::{DVec2, I64Vec2, IVec2};

use crate::world::ChunkKey;
use crate::world::chunk::SAMPLES_SIDE;
use crate::world::shape::Rect;

/// A square of nodes on the lattice of one step, which is a power of two.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    /// The north-west node, in steps from the world's centre.
    first: I64Vec2,
    pub side: usize,
    pub step_m: f64,
}

impl Span {
    /// The samples of a chunk.
    pub fn of_chunk(key: ChunkKey) -> Self {
        Self {
            side: SAMPLES_SIDE,
            ..Self::of_cell(key.corner_m(), key.spacing_m())
        }
    }

    /// The corners of the cell that holds a point.
    pub fn of_cell(point_m: DVec2, step_m: f64) -> Self {
        Self {
            first: (point_m / step_m).floor().as_i64vec2(),
            side: 2,
            step_m,
        }
    }

    /// A square of at least `extent_m` about a point. Its corners lie on the lattice of `cells` steps.
    pub fn about(center_m: DVec2, extent_m: f64, step_m: f64, cells: usize) -> Self {
        let block_m = step_m * cells as f64;
        let blocks = (extent_m / block_m).ceil();
        Self {
            first: (center_m / block_m - 0.5 * blocks).round().as_i64vec2() * cells as i64,
            side: blocks as usize * cells + 1,
            step_m,
        }
    }

    /// With one more node all round.
    pub fn grown(self) -> Self {
        self.grown_by(1)
    }

    pub fn grown_by(self, nodes: usize) -> Self {
        Self {
            first: self.first - nodes as i64,
            side: self.side + 2 * nodes,
            ..self
        }
    }

    /// The nodes of twice the step from which these are interpolated.
    pub fn coarser(self) -> Self {
        Self {
            first: (self.first >> 1i32) - 1i64,
            side: self.side / 2 + 4,
            step_m: 2.0 * self.step_m,
        }
    }

    /// The nodes in even rows and columns, of a span whose corners are among them.
    pub fn every_other(self) -> Self {
        Self {
            first: self.first >> 1i32,
            side: self.side / 2 + 1,
            step_m: 2.0 * self.step_m,
        }
    }

    #[inline]
    pub fn point_m(&self, x: usize, z: usize) -> DVec2 {
        (self.first + I64Vec2::new(x as i64, z as i64)).as_dvec2() * self.step_m
    }

    /// The place of the node with this index.
    #[inline]
    pub fn node_m(&self, index: usize) -> DVec2 {
        self.point_m(index % self.side, index / self.side)
    }

    /// How far a point lies inside the square; negative outside.
    #[inline]
    pub fn inset_m(&self, point_m: DVec2) -> f32 {
        let Rect { min, max } = self.area();
        (point_m - min).min(max - point_m).min_element() as f32
    }

    #[inline]
    pub fn area(&self) -> Rect {
        Rect {
            min: self.point_m(0, 0),
            max: self.point_m(self.side - 1, self.side - 1),
        }
    }

    /// The column and row of the node at a point.
    #[inline]
    pub fn node_at(&self, point_m: DVec2) -> IVec2 {
        ((point_m / self.step_m).as_i64vec2() - self.first).as_ivec2()
    }

    /// The first node in `rect`, and the one past the last. There are none unless that is greater.
    pub fn nodes_in(&self, rect: Rect) -> [IVec2; 2] {
        let ends = [
            (rect.min / self.step_m).ceil(),
            (rect.max / self.step_m).floor() + 1.0,
        ];
        let side = DVec2::splat(self.side as f64);
        ends.map(|end| {
            (end - self.first.as_dvec2())
                .clamp(DVec2::ZERO, side)
                .as_ivec2()
        })
    }

    /// A value for every node, in rows from north to south.
    #[inline]
    pub fn map<T>(&self, mut value: impl FnMut(usize, usize) -> T) -> Vec<T> {
        let mut values = Vec::with_capacity(self.side * self.side);
        for z in 0..self.side {
            for x in 0..self.side {
                values.push(value(x, z));
            }
        }
        values
    }

    /// Whether features of `size_m`, bound for samples `spacing_m` apart, can be evaluated on the
    /// coarser lattice. They get eight nodes each where nodes are few, and three to save the finest.
    pub fn is_finer_than_needed(&self, size_m: f32, spacing_m: f64) -> bool {
        let nodes = if self.step_m == spacing_m { 3.0 } else { 8.0 };
        f64::from(size_m) >= nodes * 2.0 * self.step_m
    }

    /// The `values` of these nodes or, if they are closer than `step_m`, those of that lattice interpolated.
    pub fn refined_from<T: Blend>(self, step_m: f64, values: &dyn Fn(Self) -> Vec<T>) -> Vec<T> {
        match self.step_m < step_m {
            true => self.refine(&self.coarser().refined_from(step_m, values)),
            false => values(self),
        }
    }

    /// Interpolates the values of [`Self::coarser`] to these nodes, by four-point subdivision.
    pub fn refine<T: Blend>(&self, coarse: &[T]) -> Vec<T> {
        let coarse_side = self.coarser().side;
        let [skip_x, skip_z] = (self.first & 1).to_array().map(|odd| odd as usize);
        let mut rows = Vec::with_capacity(coarse_side * self.side);
        for row in coarse.chunks(coarse_side) {
            for x in skip_x..skip_x + self.side {
                rows.push(subdivide(row, x / 2, 1, x % 2 == 1));
            }
        }
        self.map(|x, z| {
            let z = z + skip_z;
            subdivide(&rows, z / 2 * self.side + x, self.side, z % 2 == 1)
        })
    }
}

/// Values at some of a span's nodes. The others have the default.
pub struct Patch<T> {
    span: Span,
    first: IVec2,
    size: IVec2,
    values: Vec<T>,
}

impl<T: Copy + Default> Patch<T> {
    /// The least that holds the nodes in `rects`.
    pub fn under(span: Span, rects: impl Iterator<Item = Rect>) -> Self {
        let [first, end] = span.nodes_in(rects.fold(Rect::EMPTY, Rect::union));
        let size = (end - first).max(IVec2::ZERO);
        let values = vec![T::default(); size.element_product() as usize];
        Self {
            span,
            first,
            size,
            values,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    #[inline]
    pub fn get(&self, node: IVec2) -> T {
        let at = node - self.first;
        if at.min_element() < 0 || at.cmpge(self.size).any() {
            return T::default();
        }
        self.values[(at.y * self.size.x + at.x) as usize]
    }

    /// Calls `change` with the place and the value of each of its nodes in `rect`.
    pub fn update(&mut self, rect: Rect, mut change: impl FnMut(DVec2, &mut T)) {
        let [first, end] = self
            .span
            .nodes_in(rect)
            .map(|it| it.clamp(self.first, self.first + self.size));
        for (x, z) in (first.y..end.y).flat_map(|z| (first.x..end.x).map(move |x| (x, z))) {
            super::work::count(1);
            let index = (z - self.first.y) * self.size.x + x - self.first.x;
            change(
                self.span.point_m(x as usize, z as usize),
                &mut self.values[index as usize],
            );
        }
    }
}

/// A value that can be interpolated.
pub trait Blend: Copy + Add<Output = Self> + Mul<f32, Output = Self> {}

impl<T: Copy + Add<Output = T> + Mul<f32, Output = T>> Blend for T {}

/// The second of four values `stride` apart, or their cubic half way to the third.
#[inline(always)]
fn subdivide<T: Blend>(values: &[T], first: usize, stride: usize, halfway: bool) -> T {
    let second = values[first + stride];
    if !halfway {
        return second;
    }
    let outer = values[first] + values[first + 3 * stride];
    (second + values[first + 2 * stride]) * (9.0 / 16.0) + outer * (-1.0 / 16.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn subdivision_keeps_a_quadratic_in_every_quadrant() {
        let bowl = |span: Span| span.map(|x, z| span.point_m(x, z).length_squared() as f32);
        for corner in [[0.0, 0.0], [-7.0, 4.0], [3.0, -2.0], [-5.0, -9.0]] {
            for side in 2..8 {
                let span = Span {
                    side,
                    ..Span::of_cell(corner.into(), 1.0)
                };
                assert_eq!(span.refine(&bowl(span.coarser())), bowl(span));
            }
        }
    }
}
