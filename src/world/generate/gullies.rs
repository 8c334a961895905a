//! Branching gullies below the spacing of a height file or a simulation. They need no neighbours.
//!
//! Each octave is a wave across the slope, whose flanks steer the next, as in Rune Skovbo Johansen's
//! erosion filter.

use glam::{DVec2, IVec2, Vec2, Vec4};

use super::grid::Span;
use super::perlin::reseed;
use super::raster::Raster;
use crate::math::hash::{hash_cell, split};
use crate::math::smoothstep;

/// The distance between the largest gullies, in cells of the heights that they are added to.
const SIZE_CELLS: f32 = 2.7;
/// Each octave is this much smaller than the last. It is not 2, so that lattices never line up.
const LACUNARITY: f32 = 2.13;
const OCTAVES: u32 = 4;
/// Level 0 cannot show gullies that lie closer together.
const FINEST_M: f32 = 5.0;
/// From the mean to the bottom of a gully on a cliff, as a share of the distance between gullies.
const DEPTH: f32 = 0.085;
/// Each branch cuts this much less steeply than its parent.
const BRANCH_STRENGTH: f32 = 0.8;
/// Turf heals the gullies of gentler ground than the first gradient, and none from the second on.
const GRADIENT: [f32; 2] = [0.2, 1.0];

pub struct Gullies {
    /// The step of the lattice whose slope they follow.
    cell_m: f64,
    /// The size, depth and seed of each octave, largest first.
    octaves: Vec<(f32, f32, u32)>,
}

impl Gullies {
    /// For heights that lie `spacing_m` apart.
    pub fn new(spacing_m: f64, strength: f32, seed: u32) -> Self {
        let (mut size_m, mut depth) = (SIZE_CELLS * spacing_m as f32, DEPTH * strength);
        let mut octaves = Vec::new();
        for index in 0..OCTAVES {
            if size_m >= FINEST_M && depth > 0.0 {
                octaves.push((size_m, depth * size_m, reseed(seed, index)));
            }
            (size_m, depth) = (size_m / LACUNARITY, depth * BRANCH_STRENGTH);
        }
        let cell_m = (spacing_m.ceil() as u64).next_power_of_two() as f64;
        Self { cell_m, octaves }
    }

    /// What they add at the nodes of `span`, unless it is too coarse to show any. `heights_m` gives the
    /// land without them.
    pub fn over(&self, span: Span, heights_m: impl Fn(Span) -> Vec<f32>) -> Option<Vec<f32>> {
        let step_m = span.step_m as f32;
        let visibility = |size_m| smoothstep(2.5 * step_m, 4.5 * step_m, size_m);
        let visible = self.octaves.partition_point(|it| visibility(it.0) > 0.0);
        if visible == 0 {
            return None;
        }
        let gradients = span.refined_from(self.cell_m, &|coarse| {
            let span = coarse.grown();
            let heights_m = Raster {
                span,
                values: heights_m(span),
            };
            coarse.map(|x, z| heights_m.gradient(x as i64 + 1, z as i64 + 1))
        });
        Some(span.map(|x, z| {
            let (mut gradient, mut sum_m) = (gradients[z * span.side + x], 0.0);
            let strength = smoothstep(GRADIENT[0], GRADIENT[1], gradient.length());
            if strength == 0.0 {
                return 0.0;
            }
            for &(size_m, depth_m, seed) in &self.octaves[..visible] {
                let across = gradient.perp().normalize_or_zero();
                let (wave, rise) = wave(span.point_m(x, z) / f64::from(size_m), across, seed);
                sum_m += wave * depth_m * strength * visibility(size_m);
                gradient += across * (rise * depth_m * strength / size_m);
            }
            sum_m
        }))
    }
}

/// A triangle wave from -1 to 1 with a turn for each unit along `across`, and its slope, rounded off.
/// Each corner of the unit cell has a wave of its own, and the four are blended.
#[inline(always)]
fn wave(point: DVec2, across: Vec2, seed: u32) -> (f32, f32) {
    let ((x, east), (z, south)) = (split(point.x), split(point.y));
    let start =
        |dx, dz| (hash_cell(IVec2::new(x, z).wrapping_add(IVec2::new(dx, dz)), seed) >> 8) as f32;
    let starts = Vec4::new(start(0, 0), start(1, 0), start(0, 1), start(1, 1)) / (1 << 24) as f32;
    let within = Vec2::new(east, south);
    let turns =
        starts + within.dot(across) - Vec4::new(0.0, across.x, across.y, across.x + across.y);
    let phases = turns - turns.floor() - 0.5;
    let far = within * within * (3.0 - 2.0 * within);
    let near = 1.0 - far;
    let weights = Vec4::new(
        near.x * near.y,
        far.x * near.y,
        near.x * far.y,
        far.x * far.y,
    );
    let rises = phases * (0.5 - phases.abs()) * 64.0;
    ((phases.abs() * 4.0 - 1.0).dot(weights), rises.dot(weights))
}
