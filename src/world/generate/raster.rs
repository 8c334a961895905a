//! Values that are stored for one square of the map, and read back on any lattice.

use std::ops::{Index, IndexMut};

use glam::{DVec2, IVec2, Vec2};

use super::grid::{Blend, Span};
use crate::math::hash::split;

/// A value for each node of a span, in rows from north to south.
#[derive(Clone, Debug, PartialEq)]
pub struct Raster<T> {
    pub span: Span,
    pub values: Vec<T>,
}

impl<T: Copy> Raster<T> {
    pub fn filled(span: Span, value: T) -> Self {
        let values = vec![value; span.side * span.side];
        Self { span, values }
    }

    /// `value` is given the index of each node.
    pub fn from_fn(span: Span, value: impl FnMut(usize) -> T) -> Self {
        let values = (0..span.side * span.side).map(value).collect();
        Self { span, values }
    }

    /// The value in a column and row. Those of the border go on for ever.
    #[inline(always)]
    pub fn at(&self, x: i64, z: i64) -> T {
        let last = self.span.side as i64 - 1;
        self.values[(z.max(0).min(last) * (last + 1) + x.max(0).min(last)) as usize]
    }

    /// The column and row of the node that is nearest to a point.
    pub fn nearest(&self, point_m: DVec2) -> IVec2 {
        let cells = (point_m - self.span.point_m(0, 0)) / self.span.step_m;
        cells.round().as_ivec2()
    }

    /// The values at the nodes of a span with the same step.
    pub fn window(&self, span: Span) -> Vec<T> {
        let first = self.nearest(span.point_m(0, 0)).as_i64vec2();
        span.map(|x, z| self.at(first.x + x as i64, first.y + z as i64))
    }
}

impl<T: Blend> Raster<T> {
    /// The values at the nodes of `span`, which has twice the step, through a tent filter.
    pub fn halved(&self, span: Span) -> Self {
        let first = self.nearest(span.point_m(0, 0)).as_i64vec2();
        let values = span.map(|x, z| self.tent(first.x + 2 * x as i64, first.y + 2 * z as i64));
        Self { span, values }
    }

    /// The values through a tent filter.
    pub fn smoothed(&self) -> Self {
        let values = self.span.map(|x, z| self.tent(x as i64, z as i64));
        Self { values, ..*self }
    }

    #[inline(always)]
    fn tent(&self, x: i64, z: i64) -> T {
        let row = |z| (self.at(x - 1, z) + self.at(x + 1, z)) * 0.25 + self.at(x, z) * 0.5;
        (row(z - 1) + row(z + 1)) * 0.25 + row(z) * 0.5
    }

    /// The Catmull-Rom interpolation at a point.
    pub fn sample(&self, point_m: DVec2) -> T {
        self.cubic(((point_m - self.span.point_m(0, 0)) / self.span.step_m).as_vec2())
    }

    /// The Catmull-Rom interpolation at a place that is given in cells from the first node.
    #[inline]
    pub fn cubic(&self, cells: Vec2) -> T {
        let ((x, far_x), (z, far_z)) = (split(cells.x.into()), split(cells.y.into()));
        let (x, z) = (i64::from(x), i64::from(z));
        let row = |z| {
            let at = |step| self.at(x + step, z);
            catmull_rom([at(-1), at(0), at(1), at(2)], far_x)
        };
        catmull_rom([row(z - 1), row(z), row(z + 1), row(z + 2)], far_z)
    }

    /// Interpolates to the nodes of a span whose step is no greater.
    pub fn refined(&self, span: Span) -> Vec<T> {
        span.refined_from(self.span.step_m, &|span| self.window(span))
    }
}

impl Raster<f32> {
    /// The rise to the metre along X and Z, in a column and row.
    #[inline(always)]
    pub fn gradient(&self, x: i64, z: i64) -> Vec2 {
        let east = self.at(x + 1, z) - self.at(x - 1, z);
        Vec2::new(east, self.at(x, z + 1) - self.at(x, z - 1)) * (0.5 / self.span.step_m as f32)
    }

    /// The length of the gradient at each node.
    pub fn steepness(&self) -> Self {
        let span = self.span;
        let values = span.map(|x, z| self.gradient(x as i64, z as i64).length());
        Self { span, values }
    }
}

/// The curve through four values, `t` of the way from the second to the third.
#[inline(always)]
fn catmull_rom<T: Blend>([a, b, c, d]: [T; 4], t: f32) -> T {
    let s = 1.0 - t;
    (a * s + d * t) * (-0.5 * s * t)
        + b * (s * (1.0 + t - 1.5 * t * t))
        + c * (t * (1.0 + s - 1.5 * s * s))
}

impl<T> Index<usize> for Raster<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, node: usize) -> &T {
        &self.values[node]
    }
}

impl<T> IndexMut<usize> for Raster<T> {
    #[inline(always)]
    fn index_mut(&mut self, node: usize) -> &mut T {
        &mut self.values[node]
    }
}

/// A raster with its mipmaps.
pub struct Pyramid<T>(Vec<Raster<T>>);

impl<T: Blend> Pyramid<T> {
    /// No chunk has a wider step.
    const COARSEST_M: f64 = 512.0;

    pub fn new(finest: Raster<T>) -> Self {
        let next = |it: &Raster<T>| {
            (it.span.step_m < Self::COARSEST_M).then(|| it.halved(it.span.coarser()))
        };
        Self(std::iter::successors(Some(finest), next).collect())
    }

    pub fn finest(&self) -> &Raster<T> {
        &self.0[0]
    }

    /// The values at the nodes of `span`, without what is too fine for its step.
    pub fn over(&self, span: Span) -> Vec<T> {
        match self.0.iter().find(|it| it.span.step_m >= span.step_m) {
            Some(level) => level.refined(span),
            None => {
                let coarsest = &self.0[self.0.len() - 1];
                span.map(|x, z| {
                    let node = coarsest.nearest(span.point_m(x, z)).as_i64vec2();
                    coarsest.at(node.x, node.y)
                })
            }
        }
    }
}
