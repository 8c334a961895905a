//! Lakes and rivers, as a chunk holds them.

use bytemuck::{Pod, Zeroable};
use half::f16;

/// The water at one sample: the four numbers of [`WaterSample::new`], as half floats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct WaterSample([u16; 4]);

impl WaterSample {
    /// `values` are, in this order:
    ///
    /// - The depth in metres. Beside water it goes on below zero, so that the shore lies between samples,
    ///   and far from any it is minus the spacing.
    /// - The distance to the right of a river's centre line, in metres. It passes through zero there, so
    ///   a river narrower than a cell still has a place, and the water flows along its contours.
    /// - Half of that river's width, in metres, or zero away from rivers.
    /// - The square root of its gradient.
    pub fn new(values: [f32; 4], spacing_m: f32) -> Self {
        let steps = Self::steps(spacing_m);
        Self::from_counts(
            std::array::from_fn(|it| (values[it] / steps[it]).round() as i32),
            spacing_m,
        )
    }

    pub fn dry(spacing_m: f32) -> Self {
        Self::new([-spacing_m, 0.0, 0.0, 0.0], spacing_m)
    }

    /// Each value is a whole number of these, so a baked world holds it exactly.
    fn steps(spacing_m: f32) -> [f32; 4] {
        let depth_m = (spacing_m * spacing_m / 512.0).min(0.25);
        [depth_m, spacing_m / 32.0, spacing_m / 128.0, 1.0 / 64.0]
    }

    /// From a number of steps of each value.
    pub fn from_counts(counts: [i32; 4], spacing_m: f32) -> Self {
        let (steps, most) = (Self::steps(spacing_m), f16::MAX.to_f32());
        let value = |it: usize| (counts[it] as f32 * steps[it]).clamp(-most, most);
        Self(std::array::from_fn(|it| f16::from_f32(value(it)).to_bits()))
    }

    pub fn counts(self, spacing_m: f32) -> [i32; 4] {
        let steps = Self::steps(spacing_m);
        std::array::from_fn(|it| (f16::from_bits(self.0[it]).to_f32() / steps[it]) as i32)
    }

    pub fn depth_m(self) -> f32 {
        f16::from_bits(self.0[0]).to_f32()
    }
}
