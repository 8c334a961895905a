//! Grids of numbers that tile, and the noises that fill them.

use glam::{IVec2, Vec2};
use noise::Vector2;
use noise::core::perlin::perlin_2d;
use noise::permutationtable::NoiseHasher;

use super::TEXTURE_SIDE;
use crate::math::hash::{hash_cell, mix, unit2};

/// A square grid that wraps round. Its side is a power of two.
#[derive(Clone)]
pub struct Field {
    side: usize,
    pub values: Vec<f32>,
}

/// A lattice that repeats.
struct Tiling {
    cells: IVec2,
    seed: u32,
}

impl NoiseHasher for Tiling {
    #[inline(always)]
    fn hash(&self, cell: &[isize]) -> usize {
        let cell = IVec2::new(cell[0] as i32, cell[1] as i32);
        hash_cell(cell & (self.cells - 1), self.seed) as usize
    }
}

impl Field {
    pub fn from_fn(side: usize, value: impl Fn(i32, i32) -> f32) -> Self {
        let (mask, shift) = (side - 1, side.ilog2());
        let values = (0..side * side).map(|i| value((i & mask) as i32, (i >> shift) as i32));
        Self {
            side,
            values: values.collect(),
        }
    }

    /// Fractal noise of a texture's size, with mean 0 and deviation 1. Its first octave has `cells`
    /// along each axis, both powers of two, and each finer one is `gain` times as strong.
    ///
    /// An octave is added while the grid is just fine enough to hold it, and the grid then doubles,
    /// so all of them together cost little more than the last.
    pub fn fractal(seed: u32, cells: [i32; 2], gain: f32) -> Self {
        let mut tiling = Tiling {
            cells: cells.into(),
            seed,
        };
        let mut field = Self::from_fn(4 * tiling.cells.max_element() as usize, |_, _| 0.0);
        let mut strength = 1.0;
        loop {
            tiling.seed = mix(tiling.seed.wrapping_add(1));
            let scale = tiling.cells.as_vec2() / field.side as f32;
            let shift = unit2(tiling.seed) * 64.0;
            field = Self::from_fn(field.side, |x, y| {
                let point = (Vec2::new(x as f32, y as f32) * scale).as_dvec2() + shift.as_dvec2();
                field.at(x, y)
                    + strength * perlin_2d(Vector2::new(point.x, point.y), &tiling) as f32
            });
            if field.side >= TEXTURE_SIDE {
                return field.standardized();
            }
            field = field.doubled();
            tiling.cells *= 2;
            strength *= gain;
        }
    }

    #[inline]
    pub fn at(&self, x: i32, y: i32) -> f32 {
        let mask = self.side - 1;
        self.values[(y as usize & mask) * self.side + (x as usize & mask)]
    }

    pub fn mean(&self) -> f32 {
        (self.values.iter().map(|&v| f64::from(v)).sum::<f64>() / self.values.len() as f64) as f32
    }

    /// The same field, shifted and scaled to mean 0 and deviation 1.
    fn standardized(mut self) -> Self {
        let (count, mean) = (self.values.len() as f64, f64::from(self.mean()));
        let squares = self.values.iter().map(|&v| (f64::from(v) - mean).powi(2));
        let scale = 1.0 / (squares.sum::<f64>() / count).sqrt().max(1e-4) as f32;
        for value in &mut self.values {
            *value = (*value - mean as f32) * scale;
        }
        self
    }

    /// The field blurred over about `2^octaves` pixels.
    pub fn blurred(&self, octaves: u32) -> Self {
        if octaves == 0 {
            return self.clone();
        }
        let half = Self::from_fn(self.side / 2, |x, y| {
            let row = |y| self.at(2 * x, y) + self.at(2 * x + 1, y);
            (row(2 * y) + row(2 * y + 1)) * 0.25
        });
        half.blurred(octaves - 1).doubled()
    }

    fn doubled(&self) -> Self {
        Self::from_fn(self.side * 2, |x, y| {
            let other = |along: i32| along / 2 + along % 2 * 2 - 1;
            let row = |y| 0.75 * self.at(x / 2, y) + 0.25 * self.at(other(x), y);
            0.75 * row(y / 2) + 0.25 * row(other(y))
        })
    }
}

/// White noise from -1 to 1 at a pixel.
#[inline]
pub fn grain(x: i32, y: i32, seed: u32) -> f32 {
    let pair = unit2(hash_cell(IVec2::new(x, y), seed));
    pair.x + pair.y - 1.0
}

/// Scattered points that tile, one to each cell of a grid, and the regions nearest to each.
pub struct Cells {
    counts: IVec2,
    /// The grid with a border all round: each point's place and hash.
    points: Vec<(Vec2, u32)>,
}

/// The region that holds a pixel.
pub struct Cell {
    pub hash: u32,
    /// From the region's point to the pixel, in cells.
    pub offset: Vec2,
    /// About how far it is to the next region, in cells.
    pub edge: f32,
}

impl Cells {
    pub fn new(seed: u32, counts: [i32; 2]) -> Self {
        let counts = IVec2::from(counts);
        let cells = (-1..=counts.y).flat_map(|y| (-1..=counts.x).map(move |x| IVec2::new(x, y)));
        let point = |cell: IVec2| {
            let hash = hash_cell(cell.rem_euclid(counts), seed);
            (cell.as_vec2() + unit2(hash), mix(hash))
        };
        Self {
            counts,
            points: cells.map(point).collect(),
        }
    }

    #[inline]
    pub fn at(&self, pixel: Vec2) -> Cell {
        // Whole turns of the texture are dropped in integers, which is exact and needs no `floor`.
        const STEPS: i32 = 256 * TEXTURE_SIDE as i32;
        let steps = (pixel * 256.0).as_ivec2() & (STEPS - 1);
        let position = steps.as_vec2() / STEPS as f32 * self.counts.as_vec2();
        let (home, row) = (position.as_uvec2(), self.counts.x as usize + 2);
        let (mut nearest, mut least, mut next) = (0, f32::MAX, f32::MAX);
        for i in 0..9 {
            let index = (home.y as usize + i / 3) * row + home.x as usize + i % 3;
            let distance = position.distance_squared(self.points[index].0);
            next = next.min(distance.max(least));
            if distance < least {
                (nearest, least) = (index, distance);
            }
        }
        let (point, hash) = self.points[nearest];
        Cell {
            hash,
            offset: position - point,
            edge: next.sqrt() - least.sqrt(),
        }
    }
}
