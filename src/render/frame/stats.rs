//! What a finished frame reports.

use std::ops::Range;

use crate::gpu::PassTime;
use crate::gpu::shaders::{self, Counters, MeshWork, Tally};

/// Blades, tufts, or the leaves, stems and beads of plants, as counted on the GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct BladeCounts {
    /// Candidates that a lane evaluated: roots, and the organs of plants.
    pub considered: u32,
    /// Sent to the indexed draws.
    pub hardware: u32,
    /// Sent to the compute rasteriser.
    pub compute: u32,
    /// Kept from a rasteriser by occlusion culling.
    pub occluded: u32,
    /// Lost to a full buffer.
    pub dropped: u32,
}

impl BladeCounts {
    pub(in crate::render) fn of(counters: &Counters, tally: &Tally, handover_px: f32) -> Self {
        let bin = |bin: u32| counters.bins[bin as usize] + counters.organ_bins[bin as usize];
        let hardware = bin(shaders::BIN_NEAR_HARDWARE) + bin(shaders::BIN_FAR_HARDWARE);
        let compute =
            bin(shaders::BIN_NEAR_COMPUTE) + bin(shaders::BIN_FAR_COMPUTE) + tally.unstored;
        // The draws' blades are culled only when they have them all.
        let (from_hardware, from_compute) = if handover_px == 0.0 {
            (tally.occluded, 0)
        } else {
            (0, tally.occluded)
        };
        Self {
            considered: (counters.considered + tally.unstored_candidates)
                .saturating_add(counters.organ_jobs.saturating_mul(shaders::JOB_ORGANS)),
            hardware: hardware - from_hardware,
            compute: compute - from_compute,
            occluded: tally.occluded,
            dropped: counters.dropped + tally.dropped,
        }
    }

    /// Those that passed culling and went to a rasteriser.
    pub fn drawn(&self) -> u32 {
        self.hardware + self.compute
    }
}

/// Trees, scattered copies and placed meshes, as counted on the GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct InstanceCounts {
    /// Those in the picture, as meshes or as impostors, whether or not something hides them.
    pub drawn: u32,
    /// Lost to a full buffer, from the picture or from a shadow map.
    pub dropped: u32,
}

impl InstanceCounts {
    pub(in crate::render) fn of(work: &MeshWork, impostor_capacity: u32) -> Self {
        let impostors = work.queues[shaders::QUEUE_IMPOSTORS as usize].w;
        Self {
            drawn: work.meshed + impostors.min(impostor_capacity),
            dropped: work.dropped,
        }
    }
}

/// Measurements of the latest frame that the GPU has finished. They trail the frame being recorded
/// by the number of frames in flight, which is why reading them never stalls.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stats {
    /// Which frame, counting from 0; `None` until one has finished. It used ring slot `frame % 2`.
    pub frame: Option<u64>,
    /// Its blades.
    pub blades: BladeCounts,
    /// Its trees and other copies of models.
    pub instances: InstanceCounts,
    /// The blades that its ring slot had room for.
    pub capacity: u32,
    /// The share of the scene's density that was grown: under 1 only if more would not fit.
    pub density_share: f32,
    /// The pixels that it drew, which are fewer than the picture's if that was upscaled.
    pub drawn_size: glam::UVec2,
    /// The width in pixels under which its blades went to the compute rasteriser.
    pub handover_px: f32,
    /// Its passes on the compute queue, in order.
    pub compute_passes: Vec<PassTime>,
    /// Its passes on the graphics queue, in order.
    pub graphics_passes: Vec<PassTime>,
    /// How long its compute passes ran alongside the graphics passes of the frame before, in milliseconds.
    pub overlap_ms: f64,
    /// For each of its [`View::probes`](crate::render::View::probes), the share of its height that the
    /// grass there keeps: 1 upright, near 0 trampled flat, cut or burnt.
    pub standing: Vec<f32>,
    /// GPU memory held now, in bytes.
    pub memory_bytes: u64,
    /// Chunks of ground that are wanted now and have not arrived.
    pub pending_chunks: usize,
    /// What the ground's source has fetched so far.
    pub traffic: crate::world::Traffic,
    /// When the frame before was being drawn.
    drawing_before_ms: Range<f64>,
}

/// From the start of the first pass to the end of the last.
fn span(passes: &[PassTime]) -> Range<f64> {
    passes.first().map_or(0.0, |pass| pass.begin_ms)
        ..passes.iter().map(|pass| pass.end_ms).fold(0.0, f64::max)
}

/// How long two spans run together.
fn shared(a: &Range<f64>, b: &Range<f64>) -> f64 {
    (a.end.min(b.end) - a.start.max(b.start)).max(0.0)
}

fn length_outside(span: Range<f64>, other: &Range<f64>) -> f64 {
    span.end - span.start - shared(&span, other)
}

impl Stats {
    /// The passes of both queues.
    pub fn passes(&self) -> impl Iterator<Item = &PassTime> {
        self.compute_passes.iter().chain(&self.graphics_passes)
    }

    /// The GPU time that the frame took on both queues, in milliseconds: from its first pass to its
    /// last on each, less [`overlap_ms`](Self::overlap_ms), which the frame before has counted.
    pub fn gpu_ms(&self) -> f64 {
        let [compute, graphics] =
            [&self.compute_passes, &self.graphics_passes].map(|passes| span(passes));
        (compute.end - compute.start) + (graphics.end - graphics.start) - self.overlap_ms
    }

    /// Works out `overlap_ms`, given the frame before.
    pub(in crate::render) fn find_overlap(&mut self, before: &Self) {
        self.drawing_before_ms = span(&before.graphics_passes);
        self.overlap_ms = shared(&span(&self.compute_passes), &self.drawing_before_ms);
    }

    /// The part of [`gpu_ms`](Self::gpu_ms) that goes to the passes that exist only for grass, and so
    /// without what they ran alongside the frame before. Shading it is not among them.
    pub fn grass_passes_ms(&self) -> f64 {
        let is_grass = |pass: &&PassTime| pass.name.starts_with("grass_");
        let compute = (self.compute_passes.iter().filter(is_grass))
            .map(|pass| length_outside(pass.begin_ms..pass.end_ms, &self.drawing_before_ms));
        let graphics =
            (self.graphics_passes.iter().filter(is_grass)).map(|pass| pass.end_ms - pass.begin_ms);
        // The `sum` of nothing is -0, which prints with its sign.
        compute.chain(graphics).fold(0.0, |sum, ms| sum + ms)
    }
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
