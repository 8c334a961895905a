//! The statistics of a run, as medians over its frames.

use std::path::Path;
use std::time::{Duration, Instant};

use indexmap::IndexMap;
use serde_json::{Value, json};
use sward::host::Gpu;
use sward::render::Stats;

use crate::Result;

/// The value that `share` of the samples lie below.
fn percentile(samples: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut samples: Vec<f64> = samples.into_iter().collect();
    samples.sort_by(f64::total_cmp);
    let index = (share * samples.len() as f64) as usize;
    samples
        .get(index)
        .or(samples.last())
        .copied()
        .unwrap_or(0.0)
}

fn median(samples: impl IntoIterator<Item = f64>) -> f64 {
    percentile(samples, 0.5)
}

/// To four places, which for milliseconds is finer than any GPU's timing is steady.
fn rounded(value: f64) -> f64 {
    (value * 1e4).round() / 1e4
}

#[derive(Default)]
pub struct Report {
    pub frames: Vec<Stats>,
    cpu_ms: Vec<f64>,
    /// When each frame was submitted.
    submitted: Vec<Instant>,
    /// Frames before this one are not counted.
    first_frame: u64,
    /// The wall time of all the frames, with the GPU drained.
    pub wall: Duration,
    /// The median frame with the grass off, if that was run too.
    pub bare_frame_ms: Option<f64>,
    /// When streaming live: from the first request to ground with no holes, and to none pending.
    pub whole: Option<Duration>,
    pub full: Option<Duration>,
}

impl Report {
    pub fn from_frame(first_frame: u64) -> Self {
        Self {
            first_frame,
            ..Self::default()
        }
    }

    /// Notes a frame that has just been submitted, and whichever has since finished.
    pub fn add(&mut self, cpu_time: Duration, stats: &Stats) {
        self.cpu_ms.push(cpu_time.as_secs_f64() * 1e3);
        self.submitted.push(Instant::now());
        self.add_finished(stats);
    }

    pub fn add_finished(&mut self, stats: &Stats) {
        if stats.frame >= Some(self.first_frame)
            && self
                .frames
                .last()
                .is_none_or(|last| last.frame != stats.frame)
        {
            self.frames.push(stats.clone());
        }
    }

    pub fn frame_ms(&self) -> f64 {
        median(self.frames.iter().map(Stats::gpu_ms))
    }

    pub fn to_json(&self, gpu: &Gpu) -> Value {
        let count =
            |of: fn(&Stats) -> u32| median(self.frames.iter().map(|stats| of(stats).into())) as u64;
        // A median would hide a loss.
        let worst = |of: fn(&Stats) -> u32| self.frames.iter().map(of).max().unwrap_or(0);
        let mut passes: IndexMap<&str, Vec<f64>> = IndexMap::new();
        for frame in &self.frames {
            // Some run twice in a frame.
            let mut sums: IndexMap<&str, f64> = IndexMap::new();
            for pass in frame.passes() {
                // Scripts know some passes by an earlier name.
                let alias = (pass.name != pass.label).then_some(pass.name);
                for name in std::iter::once(pass.label).chain(alias) {
                    *sums.entry(name).or_default() += pass.end_ms - pass.begin_ms;
                }
            }
            sums.into_iter()
                .for_each(|(name, ms)| passes.entry(name).or_default().push(ms));
        }
        // The first few find the queue empty, and do not wait.
        let steps_ms = || {
            self.submitted
                .windows(2)
                .skip(3)
                .map(|it| (it[1] - it[0]).as_secs_f64() * 1e3)
        };
        let passes: IndexMap<&str, f64> = passes
            .into_iter()
            .map(|(name, times)| (name, rounded(median(times))))
            .collect();
        let grass_ms = match self.bare_frame_ms {
            Some(bare_ms) => (self.frame_ms() - bare_ms).max(0.0),
            None => median(self.frames.iter().map(Stats::grass_passes_ms)),
        };
        let (hardware, compute) = (
            count(|stats| stats.blades.hardware),
            count(|stats| stats.blades.compute),
        );
        let last = self.frames.last().cloned().unwrap_or_default();
        json!({
            "device": gpu.adapter().name,
            "device_ids": gpu.adapter().ids,
            "version": env!("CARGO_PKG_VERSION"),
            "system": format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            "drawn_size": last.drawn_size.to_array(),
            "handover_px": last.handover_px,
            "async_compute": gpu.is_async(),
            "validation_messages": gpu.validation_messages(),
            "memory_mib": rounded(last.memory_bytes as f64 / f64::from(1 << 20)),
            "blades": {
                "considered": count(|stats| stats.blades.considered),
                "drawn": hardware + compute,
                "hardware": hardware,
                "compute": compute,
                "occluded": count(|stats| stats.blades.occluded),
                "dropped": worst(|stats| stats.blades.dropped),
                "density_share": rounded(last.density_share.into()),
            },
            "instances": {
                "drawn": count(|stats| stats.instances.drawn),
                "dropped": worst(|stats| stats.instances.dropped),
            },
            "cpu_ms": rounded(median(self.cpu_ms.iter().copied())),
            "wall_ms": rounded(self.wall.as_secs_f64() * 1e3 / self.cpu_ms.len().max(1) as f64),
            "wall_step_ms": {
                "median": rounded(median(steps_ms())),
                "p99": rounded(percentile(steps_ms(), 0.99)),
            },
            "gpu_ms": {
                "frame": rounded(self.frame_ms()),
                "frame_p99": rounded(percentile(self.frames.iter().map(Stats::gpu_ms), 0.99)),
                "grass": rounded(grass_ms),
                "overlap": rounded(median(self.frames.iter().map(|stats| stats.overlap_ms))),
            },
            "passes": passes,
            "stream": {
                "requests": last.traffic.requests,
                "bytes": last.traffic.bytes,
                "chunks": last.traffic.chunks,
                "pending": last.pending_chunks,
                "whole_s": self.whole.map(|time| rounded(time.as_secs_f64())),
                "full_s": self.full.map(|time| rounded(time.as_secs_f64())),
            },
        })
    }

    /// Writes the JSON to `path`, if there is one.
    pub fn write(&self, gpu: &Gpu, path: Option<&Path>) -> Result {
        match path {
            Some(path) => Ok(sward::file::write(
                path,
                format!("{:#}\n", self.to_json(gpu)),
            )?),
            None => Ok(()),
        }
    }
}
