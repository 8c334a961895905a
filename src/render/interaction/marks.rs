//! Chooses which tiles of marks to draw into which levels round the eye.

use std::sync::Arc;

use glam::{IVec2, Vec3};

use super::in_view::{distances_m, each_tile, range_m};
use super::records::Records;
use crate::gpu::shaders::{
    FIELD_SIDE, FIELD_TEXELS_PER_M, InteractionFrame, MARK_BLEND_START, MARK_FIRE_LEVEL,
    MARK_LEVELS, MARK_TILE_LEVEL, MarkJob, NO_RECORD,
};
use crate::gpu::{Device, Result};
use crate::render::frame::Plan;
use crate::scene;
use crate::world::simulation::marks::Tiles;
use crate::world::simulation::marks::state::settling_s;
use crate::world::simulation::marks::tile::{NEVER_S, TILE_M, Tile};

/// Plants this far out of view may still show, or cast a shadow into it.
const MARGIN_M: f32 = 8.0;

pub struct Marks {
    pub jobs: Vec<MarkJob>,
    pub records: Records,
    /// Roughly the share of the plants in view that are cut, and so are drawn twice. It rises in steps
    /// and never falls, so that the room which follows it settles.
    pub cut_share: f32,
}

impl Marks {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            jobs: Vec::new(),
            records: Records::new(device)?,
            cut_share: 0.0,
        })
    }

    pub fn plan(
        &mut self,
        plan: &Plan,
        tiles: &Tiles,
        keys: &scene::Marks,
        frame: &mut InteractionFrame,
    ) {
        self.jobs.clear();
        let Some(latest_s) = tiles.latest_s else {
            return;
        };
        // Once all is at rest the clock stops, so that frames can be seen to be alike.
        let time_s = plan.time_s.min(latest_s + settling_s(keys));
        let mut cut_share = 0.0;
        self.records.fill(time_s, |records| {
            self.jobs.clear();
            cut_share = 0.0;
            let mut last = [usize::MAX; MARK_LEVELS as usize];
            each_tile(tiles, plan, MARGIN_M, &mut |place, tile| {
                for level in levels_of(plan, place) {
                    let job = (place, level, tile);
                    add_job(
                        &mut self.jobs,
                        &mut last[level as usize],
                        records,
                        tiles,
                        job,
                    );
                }
                cut_share += share_of_plants(plan, place, tile);
            });
        });
        self.cut_share = self.cut_share.max((4.0 * cut_share.min(1.0)).ceil() / 4.0);
        if self.jobs.is_empty() {
            return;
        }
        let rates = [keys.cut_regrowth, keys.burn_regrowth, keys.flatten_recovery];
        frame.regrowth_hz = Vec3::from(rates.map(|it| it.map_or(0.0, f32::recip)));
        frame.mark_levels = self.jobs.iter().fold(0, |bits, job| bits | 1 << job.level);
        frame.mark_job_count = self.jobs.len() as u32;
        frame.mark_time_s = self.records.clock_s(time_s);
        if time_s == plan.time_s {
            frame.step_s = plan.step_s;
        }
    }
}

/// Those in which a tile may be read.
fn levels_of(plan: &Plan, place: IVec2) -> impl Iterator<Item = i32> + use<> {
    let [nearest_m, farthest_m] = distances_m(plan, place, 0);
    (0..MARK_LEVELS).filter(move |&level| {
        let filter_m = 1.5 * (1 << level) as f32 / FIELD_TEXELS_PER_M as f32;
        nearest_m - filter_m < range_m(level)
            && (level == 0 || farthest_m + filter_m > MARK_BLEND_START * range_m(level - 1))
    })
}

/// `last` is the index of the level's last job. Where a texel holds several tiles, the first stands for all.
fn add_job(
    jobs: &mut Vec<MarkJob>,
    last: &mut usize,
    records: &mut Records,
    tiles: &Tiles,
    (place, level, tile): (IVec2, i32, &Arc<Tile>),
) {
    const PERIOD: i32 = FIELD_SIDE << (MARK_LEVELS - 1 - MARK_TILE_LEVEL);
    let (wrapped, shift) = (place & (PERIOD - 1), (level - MARK_TILE_LEVEL).max(0));
    let share = 0.25f32.powi(shift);
    if let Some(job) = jobs
        .get_mut(*last)
        .filter(|it| it.tile >> shift == wrapped >> shift)
    {
        job.share += share;
        return;
    }
    let Some(record) = records.get(place, tile) else {
        return;
    };
    let mut fires = [NO_RECORD; 9];
    if level < MARK_FIRE_LEVEL && record.fires != NO_RECORD {
        for (index, fires) in (0..).zip(&mut fires) {
            let there = place + IVec2::new(index % 3, index / 3) - 1;
            let record = tiles.get(there).and_then(|tile| records.get(there, tile));
            *fires = record.map_or(NO_RECORD, |it| it.fires);
        }
    }
    fires[4] = record.fires;
    *last = jobs.len();
    jobs.push(MarkJob {
        tile: wrapped,
        level,
        share,
        palette: record.palette,
        indices: record.indices,
        fires,
        fading_s: records.clock_s(tile.fading_s),
    });
}

/// Plants thin with the square of distance, and the view holds about this much of that measure.
fn share_of_plants(plan: &Plan, place: IVec2, tile: &Tile) -> f32 {
    const WHOLE_VIEW: f32 = 4.0;
    const DENSE_M: f32 = 8.0;
    let is_cut = tile.palette.iter().any(|it| it.cut_s != NEVER_S);
    let distance_m = distances_m(plan, place, 0)[0].max(DENSE_M);
    f32::from(is_cut) * (TILE_M as f32 / distance_m).powi(2) / WHOLE_VIEW
}
