//! Broad drifts in colour and in the height of grass, which keep a wide view from looking tiled.

use glam::Vec4;

use super::grid::Span;
use super::land::Land;
use super::perlin::{Octave, fractal, reseed};

/// Sizes and strengths of the drifts from lush to dry.
const DRYNESS: [(f32, f32); 4] = [(520.0, 0.7), (170.0, 0.6), (58.0, 0.35), (21.0, 0.2)];
/// Sizes and strengths of the drifts from dark to light.
const BRIGHTNESS: [(f32, f32); 3] = [(310.0, 0.5), (84.0, 0.4), (27.0, 0.3)];
/// Crests and hollows are judged over this distance.
const CREST_STEP_M: f64 = 64.0;
/// The curvature, per metre, of a crest that is half as dry as any can be.
const CREST_CURVATURE: f32 = 0.0025;
/// What the driest ground adds to red, green, blue and stature at full strength. The lushest takes
/// as much away.
const DRY_SHIFT: Vec4 = Vec4::new(0.85, 0.24, 0.2, -0.36);
/// The same for the lightest ground.
const LIGHT_SHIFT: Vec4 = Vec4::new(0.36, 0.36, 0.28, -0.2);

/// The noise behind `terrain.modulation`.
pub struct Modulation {
    strength: f32,
    dryness: [(Octave, f32); 4],
    brightness: [(Octave, f32); 3],
}

impl Modulation {
    pub fn new(strength: f32, seed: u32) -> Self {
        let octave = |(size_m, weight): (f32, f32)| {
            (Octave::new(size_m, reseed(seed, size_m.to_bits())), weight)
        };
        Self {
            strength,
            dryness: DRYNESS.map(octave),
            brightness: BRIGHTNESS.map(octave),
        }
    }

    /// Factors for red, green, blue and stature at each node of `span`, given the heights of those
    /// nodes and one more all round.
    pub fn over(&self, span: Span, heights_m: &[f32], land: &Land) -> Vec<Vec4> {
        if self.strength == 0.0 {
            return vec![Vec4::ONE; span.side * span.side];
        }
        let crests = if span.step_m < CREST_STEP_M {
            span.refined_from(CREST_STEP_M, &|it| crests(it, &land.heights(it.grown())))
        } else {
            crests(span, heights_m)
        };
        let (dryness, brightness) = (
            fractal(&self.dryness, span),
            fractal(&self.brightness, span),
        );
        let factors = |i: usize| {
            let dryness = dryness[i] + crests[i];
            let dryness = dryness / (1.0 + dryness * dryness).sqrt();
            1.0 + (DRY_SHIFT * dryness + LIGHT_SHIFT * brightness[i]) * self.strength
        };
        (0..crests.len()).map(factors).collect()
    }
}

/// From -1 in hollows, where water gathers, to 1 on crests.
fn crests(span: Span, heights_m: &[f32]) -> Vec<f32> {
    let row = span.side + 2;
    span.map(|x, z| {
        let i = (z + 1) * row + x + 1;
        let around_m =
            heights_m[i - 1] + heights_m[i + 1] + heights_m[i - row] + heights_m[i + row];
        let curvature = (4.0 * heights_m[i] - around_m) / (span.step_m * span.step_m) as f32;
        curvature / (curvature.abs() + CREST_CURVATURE)
    })
}
