//! The land of a height file: smooth between its samples, rough below them, endless beyond them.

use std::path::Path;

use glam::{DVec2, UVec2, Vec2};
use xxhash_rust::xxh64::Xxh64;

use super::formats::HeightFileError;
use super::formats::{Footprint, System};
use super::plane::Plane;
use super::scale::Scale;
use super::{Inspection, terraces, voids};
use crate::math::hash::{gradient_noise, mix};
use crate::math::smoothstep;
use crate::scene::Terrain;

/// The share of the time to open a file that reading it takes.
const READING_SHARE: f32 = 0.7;
/// Noise repeats after this many features, which is further than anyone travels.
const NOISE_PERIOD: i32 = 1 << 24;
/// Height of a bump of detail over its width, on level ground and added by a slope of 45 degrees.
const LEVEL_BUMPINESS: f32 = 0.008;
const SLOPE_BUMPINESS: f32 = 0.05;
/// Ground with less slope than this is a lake or a floor, and stays smooth.
const SMOOTH_SLOPE: f32 = 0.01;
/// Detail goes no finer than this, whatever spacing is asked for.
const FINEST_SPACING_M: f64 = 1e-3;
/// Turns each octave by an angle that never lines its lattice up with another's, and halves it.
const NEXT_OCTAVE: DVec2 = DVec2::new(1.6, 1.2);
/// Beyond the edge, as shares of the shorter side: the distance over which a slope levels out,
/// the distance over which the mirror image starts to bend, and how far it is bent.
const LEVELLING: f64 = 0.1;
const BEND_RAMP: f64 = 0.7;
const BEND: f64 = 0.17;

/// An opened height file. Its centre lies at X = Z = 0.
pub struct HeightFile {
    /// The file's samples, then each halving of them.
    pyramid: Vec<Plane>,
    scale: Scale,
    extent_m: DVec2,
    detail: f32,
    place: Option<(Footprint, Option<System>)>,
    seed: u32,
}

impl HeightFile {
    /// Reads and mends the file, and logs what was assumed. `progress` is told the share done.
    pub fn open(
        path: &Path,
        terrain: &Terrain,
        seed: u32,
        progress: &(dyn Fn(f32) + Sync),
    ) -> Result<Self, HeightFileError> {
        let file = Inspection::read(path, terrain, &|share| progress(share * READING_SHARE))?;
        let (extent_m, scale) = (file.extent_m(), file.scale);
        let mut plane = file.plane;
        if file.nodata_count > 0 {
            voids::fill(&mut plane);
        }
        if let Some(step) = scale.terrace_step {
            terraces::smooth(&mut plane, step);
        }
        progress((1.0 + READING_SHARE) / 2.0);
        let pyramid = std::iter::successors(Some(plane), |plane| {
            plane.can_halve().then(|| plane.halved())
        })
        .collect();
        progress(1.0);
        for assumption in &file.assumptions {
            log::info!("{assumption}");
        }
        Ok(Self {
            pyramid,
            scale,
            extent_m,
            detail: terrain.detail,
            place: file.place,
            seed: mix(seed),
        })
    }

    /// The ground that the file covers, along X and Z.
    pub fn extent_m(&self) -> DVec2 {
        self.extent_m
    }

    /// If it lies on a map: where the world's origin is on that, the map's units to a metre, and its system.
    pub(crate) fn placement(&self) -> Option<(DVec2, DVec2, Option<System>)> {
        let (
            Footprint {
                north_west, cell, ..
            },
            system,
        ) = self.place.clone()?;
        let center = north_west + cell * self.samples().as_dvec2() * DVec2::new(0.5, -0.5);
        Some((center, cell / self.scale.cell_m, system))
    }

    /// The number of columns and rows.
    pub(crate) fn samples(&self) -> UVec2 {
        UVec2::new(self.pyramid[0].width as u32, self.pyramid[0].height as u32)
    }

    /// Adds the land to `hash`. The file's bytes would not do: tiles and sidecars go into it too.
    pub(crate) fn hash(&self, hash: &mut Xxh64) {
        hash.update(format!("{} {:?}", self.samples(), self.scale).as_bytes());
        hash.update(bytemuck::cast_slice(&self.pyramid[0].values));
    }

    /// The level of the pyramid, with a fraction, whose samples are `spacing_m` apart.
    fn level(&self, spacing_m: f64) -> f32 {
        let finest_m = self.scale.cell_m.min_element();
        ((spacing_m / finest_m) as f32)
            .log2()
            .clamp(0.0, (self.pyramid.len() - 1) as f32)
    }

    /// Height and gradient at a point of the file.
    fn sample(&self, point_m: DVec2, level: usize) -> (f32, Vec2) {
        let cell_m = self.scale.cell_m * (1u64 << level) as f64;
        let (value, rise) = self.pyramid[level].bicubic((point_m + self.extent_m / 2.0) / cell_m);
        (
            self.scale.base_m + value * self.scale.metres_per_unit,
            rise * self.scale.metres_per_unit / cell_m.as_vec2(),
        )
    }

    /// The land beyond the edge is the file's mirror image, so it has the same character, bent more
    /// and more by noise so that no two copies look alike.
    fn beyond(&self, point_m: DVec2, edge_m: DVec2, level: usize) -> (f32, Vec2) {
        let (side_m, distance_m) = (self.extent_m.min_element(), point_m.distance(edge_m));
        let noise = |size: f64, seed: u32| {
            let along = |axis: u32| {
                gradient_noise(
                    point_m / (side_m * size),
                    NOISE_PERIOD,
                    self.seed ^ (seed + axis),
                )
            };
            Vec2::new(along(0), along(1)).as_dvec2() * size
        };
        let ramp = smoothstep(0.0, BEND_RAMP as f32, (distance_m / side_m) as f32);
        let bent_m =
            point_m + (noise(1.3, 100) + 0.5 * noise(0.29, 200)) * side_m * BEND * f64::from(ramp);
        let folded_m = (bent_m + self.extent_m / 2.0).rem_euclid(2.0 * self.extent_m);
        let mirrored_m = self.extent_m / 2.0 - (folded_m - self.extent_m).abs();
        let (mut height_m, gradient) = self.sample(mirrored_m, level);

        // A mirror reverses the slope, which would draw a straight crease along the edge. Twice the
        // drop from the edge carries the slope on. It is blurred with distance, or it would streak.
        let carry = (1.0 - distance_m / (side_m * LEVELLING)).max(0.0).powi(2) as f32;
        if carry > 0.0 {
            let blur = self.level(distance_m).max(level as f32);
            let drop_m = |level: f32| {
                self.sample(edge_m, level as usize).0 - self.sample(mirrored_m, level as usize).0
            };
            height_m += 2.0
                * carry
                * (drop_m(blur.floor()) * (1.0 - blur.fract())
                    + drop_m(blur.ceil()) * blur.fract());
        }
        (height_m, gradient)
    }

    /// Bumps from the size of a cell down to what samples `spacing_m` apart can show.
    fn detail_m(&self, point_m: DVec2, slope: f32, spacing_m: f32) -> f32 {
        let bumpiness = LEVEL_BUMPINESS * smoothstep(0.0, SMOOTH_SLOPE, slope)
            + SLOPE_BUMPINESS * slope.min(1.0);
        let mut size_m = self.scale.cell_m.min_element() as f32;
        let (mut point, mut seed, mut sum_m) = (point_m / f64::from(size_m), self.seed, 0.0);
        while size_m > spacing_m {
            // The first octave overlaps what the file holds, so it starts at half its cell.
            (point, size_m, seed) = (
                NEXT_OCTAVE.rotate(point),
                size_m / 2.0,
                seed.wrapping_add(1),
            );
            let shown = smoothstep(spacing_m, 2.0 * spacing_m, size_m);
            if shown > 0.0 {
                sum_m += shown * size_m * gradient_noise(point, NOISE_PERIOD, seed);
            }
        }
        sum_m * bumpiness * self.detail
    }

    /// The height at world `x` and `z`, without features too fine for samples `spacing_m` apart.
    pub(crate) fn height_m(&self, x: f64, z: f64, spacing_m: f64) -> f32 {
        let (point_m, spacing_m) = (DVec2::new(x, z), spacing_m.max(FINEST_SPACING_M));
        let level = self.level(spacing_m).round() as usize;
        let edge_m = point_m.clamp(-self.extent_m / 2.0, self.extent_m / 2.0);
        let (height_m, gradient) = if point_m == edge_m {
            self.sample(point_m, level)
        } else {
            self.beyond(point_m, edge_m, level)
        };
        height_m + self.detail_m(point_m, gradient.length(), spacing_m as f32)
    }
}
