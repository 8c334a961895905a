//! Integer hashes and gradient noise that give the same values as `lib/hash.glsl`.

use glam::{DVec2, DVec3, IVec2, Vec2};

/// Chris Wellons's `lowbias32` mixer.
#[inline]
pub fn mix(mut x: u32) -> u32 {
    x = (x ^ (x >> 16)).wrapping_mul(0x7feb_352d);
    x = (x ^ (x >> 15)).wrapping_mul(0x846c_a68b);
    x ^ (x >> 16)
}

/// Hashes a lattice point. The two odd multipliers keep rows and columns from colliding.
#[inline]
pub fn hash_cell(cell: IVec2, seed: u32) -> u32 {
    let x = (cell.x as u32).wrapping_mul(0x9e37_79b1);
    let y = (cell.y as u32).wrapping_mul(0x85eb_ca77);
    mix(x.wrapping_add(y.rotate_left(13)) ^ seed)
}

/// The two halves of a hash as numbers in `[0, 1)`.
#[inline]
pub fn unit2(hash: u32) -> Vec2 {
    Vec2::new((hash & 0xffff) as f32, (hash >> 16) as f32) / 65536.0
}

/// Gradient noise in about `[-1, 1]` with one feature to a unit. It repeats every `period` units,
/// which must be a power of two.
pub fn gradient_noise(point: DVec2, period: i32, seed: u32) -> f32 {
    let floor = point.floor();
    let cell = floor.as_i64vec2().as_ivec2();
    let within = (point - floor).as_vec2();
    let corner = |x: i32, y: i32| {
        let offset = IVec2::new(x, y);
        let hash = hash_cell(cell.wrapping_add(offset) & (period - 1), seed);
        (unit2(hash) * 4.0 - 2.0).dot(within - offset.as_vec2())
    };
    let fade = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
    let lerp = |a: f32, b: f32, t: f32| a + (b - a) * t;
    lerp(
        lerp(corner(0, 0), corner(1, 0), fade.x),
        lerp(corner(0, 1), corner(1, 1), fade.x),
        fade.y,
    )
}

/// The whole part of `x`, wrapped, and the rest. It spares the library call that `floor` is on
/// baseline x86-64.
#[inline]
pub fn split(x: f64) -> (i32, f32) {
    let whole = x as i64 - i64::from(x < (x as i64) as f64);
    (whole as i32, (x - whole as f64) as f32)
}

/// Value noise in `[-1, 1]` with one feature to a unit.
pub fn value_noise_3d(point: DVec3, seed: u32) -> f32 {
    const STRIDES: [u32; 3] = [0x9e37_79b1, 0x85eb_ca77, 0xc2b2_ae3d];
    let axis = |along: f64, stride: u32| {
        let (cell, within) = split(along);
        (
            (cell as u32).wrapping_mul(stride),
            within * within * (3.0 - 2.0 * within),
        )
    };
    let ((x, fade_x), (y, fade_y), (z, fade_z)) = (
        axis(point.x, STRIDES[0]),
        axis(point.y, STRIDES[1]),
        axis(point.z, STRIDES[2]),
    );
    let lerp = |a: f32, b: f32, t: f32| a + (b - a) * t;
    let corner = |at: u32| (at ^ (at >> 15)).wrapping_mul(at | 1) as i32 as f32;
    let row = |at: u32| lerp(corner(at), corner(at.wrapping_add(STRIDES[0])), fade_x);
    let layer = |at: u32| lerp(row(at), row(at.wrapping_add(STRIDES[1])), fade_y);
    let first = x.wrapping_add(y).wrapping_add(z).wrapping_add(seed);
    lerp(layer(first), layer(first.wrapping_add(STRIDES[2])), fade_z) / i32::MAX as f32
}
