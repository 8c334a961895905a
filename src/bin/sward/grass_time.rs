//! The part of a frame's GPU time that goes to the grass passes.

use std::ops::Range;

use sward::render::{PassTime, Renderer};

/// For the latest finished frame, in milliseconds. Like the frame's total, it leaves out the time
/// for which a compute pass ran alongside the frame before, since that frame has counted it.
pub fn grass_ms(renderer: &Renderer) -> f64 {
    let span = |pass: &PassTime| pass.begin_ms..pass.end_ms;
    let is_grass = |pass: &&PassTime| pass.name.starts_with("grass_");
    let (stats, before) = (renderer.stats(), renderer.previous_stats());
    let counted = (before.graphics_passes.iter().map(span))
        .reduce(|all, next| all.start..all.end.max(next.end))
        .unwrap_or_default();
    let compute = stats.compute_passes.iter().filter(is_grass);
    let graphics = stats.graphics_passes.iter().filter(is_grass);
    (compute.map(|pass| length_outside(span(pass), &counted)))
        .chain(graphics.map(|pass| pass.end_ms - pass.begin_ms))
        // The `sum` of nothing is -0, which prints with its sign.
        .fold(0.0, |sum, ms| sum + ms)
}

fn length_outside(span: Range<f64>, other: &Range<f64>) -> f64 {
    let shared = span.end.min(other.end) - span.start.max(other.start);
    span.end - span.start - shared.max(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_shared_with_the_frame_before_is_left_out() {
        let spans = [0.0..1.0, 1.0..3.0, 3.0..4.0, 1.0..7.0, 6.0..8.0];
        let lengths = spans.map(|span| length_outside(span, &(2.0..5.0)));
        assert_eq!(lengths, [1.0, 1.0, 0.0, 3.0, 2.0]);
    }
}
