//! GPU timestamps round each pass.

use std::ffi::CStr;
use std::sync::Arc;

use ash::vk;

use super::{Device, Owned, Result};

/// When a pass ran, on the GPU's own clock.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PassTime {
    /// The pass's name, which no release changes.
    pub name: &'static str,
    /// What a capture and the manual call it. It differs from `name` for a few passes.
    pub label: &'static str,
    /// When it began, in milliseconds.
    pub begin_ms: f64,
    /// When it ended, in milliseconds.
    pub end_ms: f64,
}

fn released_name(label: &'static str) -> &'static str {
    match label {
        "grass_place_plants" => "grass_place",
        "grass_draw_plants" => "grass_draw",
        "grass_raster_plants" => "grass_raster",
        "grass_emitters" => "grass_sods",
        "grass_clip_blades" => "grass_weed",
        "mesh_sky_occlusion" => "mesh_shelter",
        "far_field_composite" => "veil",
        same => same,
    }
}

/// The timestamps of one command buffer.
pub(super) struct Profiler {
    pool: Owned<vk::QueryPool>,
    /// Each pass, with the queries of its start and its end.
    spans: Vec<(&'static CStr, [u32; 2])>,
    stamp_count: u32,
    /// Whether the last stamp ended a pass. It then starts the next one too, since each costs the GPU a microsecond or so.
    has_just_ended: bool,
}

impl Profiler {
    const MAX_PASSES: usize = 48;

    pub fn new(device: &Arc<Device>, name: &str) -> Result<Self> {
        let info = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::TIMESTAMP)
            .query_count(2 * Self::MAX_PASSES as u32);
        // SAFETY: the pool is new.
        let pool = unsafe { Owned::new(device, name, device.raw.create_query_pool(&info, None)?) };
        Ok(Self {
            pool,
            spans: Vec::with_capacity(Self::MAX_PASSES),
            stamp_count: 0,
            has_just_ended: false,
        })
    }

    /// # Safety
    /// `commands` must be recording, outside any render pass, and the last recording must have
    /// finished.
    pub unsafe fn reset(&mut self, commands: vk::CommandBuffer) {
        self.spans.clear();
        (self.stamp_count, self.has_just_ended) = (0, false);
        // SAFETY: the caller's promise.
        unsafe {
            self.pool.device.raw.cmd_reset_query_pool(
                commands,
                self.pool.raw,
                0,
                2 * Self::MAX_PASSES as u32,
            )
        }
    }

    /// Notes that work which belongs to no pass may have been recorded since the last.
    pub fn interrupt(&mut self) {
        self.has_just_ended = false;
    }

    /// Starts a pass, and returns its index.
    ///
    /// # Safety
    /// `commands` must be the buffer that was last given to [`Self::reset`], and still recording.
    pub unsafe fn begin(
        &mut self,
        commands: vk::CommandBuffer,
        name: &'static CStr,
    ) -> Option<usize> {
        (self.pool.device.clock.is_some() && self.spans.len() < Self::MAX_PASSES).then(|| {
            if !std::mem::take(&mut self.has_just_ended) {
                // SAFETY: the caller's promise.
                unsafe { self.stamp(commands) };
            }
            self.spans.push((name, [self.stamp_count - 1; 2]));
            self.spans.len() - 1
        })
    }

    /// # Safety
    /// As for [`Self::begin`], which must have given `pass`. Each pass is ended once.
    pub unsafe fn end(&mut self, commands: vk::CommandBuffer, pass: usize) {
        (self.spans[pass].1[1], self.has_just_ended) = (self.stamp_count, true);
        // SAFETY: the caller's promise.
        unsafe { self.stamp(commands) };
    }

    /// # Safety
    /// As for [`Self::begin`].
    unsafe fn stamp(&mut self, commands: vk::CommandBuffer) {
        let query = self.stamp_count;
        self.stamp_count += 1;
        let stage = vk::PipelineStageFlags2::ALL_COMMANDS;
        // SAFETY: the caller's promise.
        unsafe {
            self.pool
                .device
                .raw
                .cmd_write_timestamp2(commands, stage, self.pool.raw, query)
        }
    }

    /// Appends the passes of the last recording, which must have finished.
    pub fn read(&self, passes: &mut Vec<PassTime>) -> Result<()> {
        let device = &self.pool.device;
        let Some(clock) = device.clock.as_ref().filter(|_| !self.spans.is_empty()) else {
            return Ok(());
        };
        let mut ticks = [0u64; 2 * Self::MAX_PASSES];
        let ticks = &mut ticks[..self.stamp_count as usize];
        // SAFETY: these queries were written, and `ticks` has room for them.
        match unsafe {
            device.raw.get_query_pool_results(
                self.pool.raw,
                0,
                ticks,
                vk::QueryResultFlags::TYPE_64,
            )
        } {
            Err(vk::Result::NOT_READY) => return Ok(()),
            other => other?,
        }
        let ms =
            |stamp| clock.ticks(stamp) as f64 * f64::from(device.limits.timestamp_period) * 1e-6;
        // Room for the busiest frame, so that it does not allocate when it comes.
        passes.reserve(Self::MAX_PASSES);
        passes.extend(self.spans.iter().map(|&(label, queries)| {
            let label = label.to_str().unwrap_or_default();
            let [begin_ms, end_ms] = queries.map(|query| ms(ticks[query as usize]));
            PassTime {
                name: released_name(label),
                label,
                begin_ms,
                end_ms,
            }
        }));
        Ok(())
    }
}
