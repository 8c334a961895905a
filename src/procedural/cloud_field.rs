//! Lays out a tiling field of cumulus, as a coarse signed distance to their surfaces.
//!
//! A cloud is a heap of spheres, each a thermal that has risen past the level where its vapour
//! condenses. `sky/cumulus.glsl` cuts the heaps off at that level and adds their billows.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use half::f16;
use half::slice::HalfFloatSliceExt;
use rayon::prelude::*;

use crate::math::hash;

/// The least and greatest radius of a cloud's base, in metres.
const RADIUS_M: [f32; 2] = [190.0, 1700.0];
/// The number of clouds larger than a radius falls by this power of it.
const SIZE_EXPONENT: f32 = 1.15;
/// In a full sky, clouds are this many times as wide.
const FULL_SKY_WIDENING: f32 = 1.8;
/// The share of the ground that a full sky covers.
const FULLEST: f32 = 0.97;
/// Clouds hide more of the sky than of the ground, since their sides show. A thin cover of the
/// sky covers this much less of the ground.
const GROUND_PER_SKY: f32 = 0.42;
/// The share of its circle that a heap's base fills.
const FILLED: f32 = 0.7;
/// Distances are exact up to this, and no farther. More lets a ray skip faster, and costs time here.
const REACH_M: f32 = 800.0;

/// The size of a field's volume. Its voxels are cubes.
#[derive(Clone, Copy)]
pub struct Grid {
    /// Voxels across: a power of two.
    pub side: u32,
    pub levels: u32,
    pub period_m: f32,
}

impl Grid {
    fn voxel_m(self) -> f32 {
        self.period_m / self.side as f32
    }
}

pub struct Field {
    /// Half floats, level after level: metres inside the nearest heap, and negative outside.
    pub texels: Vec<u8>,
    /// The height of the highest heap.
    pub top_m: f32,
}

struct Thermal {
    center_m: Vec3,
    radius_m: f32,
}

/// A stream of numbers from 0 to 1.
struct Rng(u32);

impl Rng {
    fn next(&mut self) -> f32 {
        self.0 = hash::mix(self.0.wrapping_add(1));
        hash::unit2(self.0).x
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.next()
    }
}

/// Adds the thermals of one cloud. They are largest and rise highest near its middle.
fn heap(center_m: Vec2, radius_m: f32, ceiling_m: f32, rng: &mut Rng, all: &mut Vec<Thermal>) {
    /// A cloud has one column of thermals for each so many metres of its radius, and three more.
    const COLUMN_M: f32 = 85.0;
    /// Its height over its radius: from cumulus humilis to congestus.
    const TALLNESS: [f32; 2] = [0.45, 1.25];
    /// Its length over the width that it would have if it were round.
    const MAX_STRETCH: f32 = 1.7;
    /// Wind shear moves a thermal sideways by this much for each metre that it rises.
    const LEAN: Vec2 = Vec2::new(0.22, 0.08);
    let height_m = (radius_m * rng.between(TALLNESS[0], TALLNESS[1])).min(ceiling_m);
    let (axis, stretch) = (
        Vec2::from_angle(TAU * rng.next()),
        rng.between(1.0, MAX_STRETCH),
    );
    let columns = 3 + (radius_m / COLUMN_M) as u32;
    for column in 0..columns {
        let out = (column as f32 / columns as f32).sqrt();
        let mut size_m = radius_m.powf(0.8) * rng.between(1.0, 1.95) * (1.15 - 0.45 * out);
        let offset = Vec2::from_angle(TAU * rng.next()) * Vec2::new(stretch, 1.0 / stretch);
        let foot_m = center_m + axis.rotate(offset) * (0.9 * radius_m * out);
        let top_m = height_m * (1.0 - 0.7 * out * out) * rng.between(0.55, 1.0);
        // The lowest is widest at about the base, or below it if the column is short.
        let mut level_m = (top_m - size_m).clamp(-0.3 * size_m, 0.05 * size_m);
        loop {
            let wander = Vec2::new(rng.next(), rng.next()) - 0.5;
            let at_m = foot_m + (LEAN + 0.5 * wander) * level_m;
            all.push(Thermal {
                center_m: Vec3::new(at_m.x, level_m, at_m.y),
                radius_m: size_m,
            });
            level_m += 0.75 * size_m;
            size_m *= rng.between(0.8, 1.0);
            if level_m + size_m > top_m || size_m < COLUMN_M {
                break;
            }
        }
    }
}

/// More cover keeps the clouds of less, and adds to them.
fn thermals(grid: Grid, cover: f32) -> Vec<Thermal> {
    /// Clouds gather in so many groups across the field: a power of two.
    const GROUPS: i32 = 4;
    /// The top levels are left free for billows.
    const FREE_LEVELS: u32 = 2;
    let ceiling_m = (grid.levels - FREE_LEVELS) as f32 * grid.voxel_m();
    let ground_cover = cover * (GROUND_PER_SKY + (FULLEST - GROUND_PER_SKY) * cover * cover);
    // Discs that fall at random leave exp(-their area) of the ground open.
    let mut area_m2 = -(1.0 - ground_cover).ln() * grid.period_m.powi(2);
    let widening = 1.0 + (FULL_SKY_WIDENING - 1.0) * cover.powi(3);
    let (mut all, mut index) = (Vec::new(), 0);
    while area_m2 > 0.0 {
        index += 1;
        let mut rng = Rng(hash::mix(index));
        let place = Vec2::new(rng.next(), rng.next());
        let crowding = hash::gradient_noise((place * GROUPS as f32).as_dvec2(), GROUPS, 5);
        if rng.next() > 0.35 + 1.3 * crowding + 0.8 * cover * cover {
            continue;
        }
        // The inverse of a truncated power law's distribution.
        let [least, most] = RADIUS_M.map(|radius_m| radius_m.powf(-SIZE_EXPONENT));
        let radius_m = widening * rng.between(least, most).powf(-1.0 / SIZE_EXPONENT);
        heap(
            place * grid.period_m,
            radius_m,
            ceiling_m,
            &mut rng,
            &mut all,
        );
        area_m2 -= FILLED * PI * radius_m * radius_m;
    }
    all
}

/// The distances on one level of the volume.
fn level(grid: Grid, thermals: &[Thermal], height_m: f32, reach_m: f32) -> Vec<f32> {
    let (side, voxel_m) = (grid.side as i32, grid.voxel_m());
    let mut inside_m = vec![-reach_m; (side * side) as usize];
    for &Thermal { center_m, radius_m } in thermals {
        let rise_m2 = (height_m - center_m.y).powi(2);
        let span_m2 = (radius_m + reach_m).powi(2) - rise_m2;
        if span_m2 <= 0.0 {
            continue;
        }
        let around = |middle_m: f32| {
            let [first, last] = [-1.0, 1.0].map(|way| (middle_m + way * span_m2.sqrt()) / voxel_m);
            first.round() as i32..last.round() as i32
        };
        let gap_m = |index: i32, middle_m: f32| (index as f32 + 0.5) * voxel_m - middle_m;
        let across = around(center_m.x);
        for z in around(center_m.z) {
            let row = &mut inside_m[((z & (side - 1)) * side) as usize..][..side as usize];
            let rest_m2 = rise_m2 + gap_m(z, center_m.z).powi(2);
            for x in across.clone() {
                let texel = &mut row[(x & (side - 1)) as usize];
                *texel = texel.max(radius_m - (rest_m2 + gap_m(x, center_m.x).powi(2)).sqrt());
            }
        }
    }
    inside_m
}

/// `cover` is the share of the sky under cloud.
pub fn generate(grid: Grid, cover: f32) -> Field {
    let thermals = thermals(grid, cover);
    // A crowded sky has no long gaps to skip.
    let reach_m = REACH_M * (1.0 - 0.5 * cover);
    let mut texels = vec![f16::ZERO; (grid.side.pow(2) * grid.levels) as usize];
    let levels = texels.par_chunks_mut(grid.side.pow(2) as usize);
    levels.enumerate().for_each(|(index, texels)| {
        let height_m = (index as f32 + 0.5) * grid.voxel_m();
        texels.convert_from_f32_slice(&level(grid, &thermals, height_m, reach_m));
    });
    let tops_m = thermals.iter().map(|it| it.center_m.y + it.radius_m);
    Field {
        texels: bytemuck::cast_slice(texels.reinterpret_cast()).to_vec(),
        top_m: tops_m.fold(0.0, f32::max),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GRID: Grid = Grid {
        side: 128,
        levels: 8,
        period_m: 32768.0,
    };

    fn lowest_level(cover: f32) -> Vec<f32> {
        level(GRID, &thermals(GRID, cover), 0.0, REACH_M)
    }

    #[test]
    fn the_ground_under_cloud_grows_with_the_cover() {
        let shares = [0.1, 0.35, 0.7, 1.0].map(|cover| {
            let inside_m = lowest_level(cover);
            inside_m.iter().filter(|it| **it > 0.0).count() as f32 / inside_m.len() as f32
        });
        assert!(
            shares.is_sorted_by(|less, more| 1.5 * less < *more),
            "{shares:?}"
        );
        assert!(shares[0] > 0.02 && shares[3] > 0.9, "{shares:?}");
    }

    /// If it did, a ray that skips by it could pass through a cloud.
    #[test]
    fn the_field_never_changes_faster_than_distance_even_where_it_wraps() {
        let (inside_m, side) = (lowest_level(0.35), GRID.side as usize);
        for (x, z) in (0..side * side).map(|index| (index % side, index / side)) {
            for next in [z * side + (x + 1) % side, (z + 1) % side * side + x] {
                let change_m = (inside_m[next] - inside_m[z * side + x]).abs();
                assert!(change_m < 1.001 * GRID.voxel_m(), "{change_m} at {x}, {z}");
            }
        }
    }
}
