//! Geometry and noise with no knowledge of scenes or Vulkan.

pub mod camera;
pub mod frustum;
pub mod hash;
pub mod mottle;
pub mod rng;

/// The middle of a `[least, most]` pair.
pub fn mean([least, most]: [f32; 2]) -> f32 {
    0.5 * (least + most)
}

/// The Hermite ramp from 0 at `low` to 1 at `high`, as in GLSL.
#[inline]
pub fn smoothstep(low: f32, high: f32, x: f32) -> f32 {
    let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
