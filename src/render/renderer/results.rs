//! Turns a finished frame's counters and timestamps into statistics.

use super::Renderer;
use crate::gpu::{
    self,
    shaders::{Counters, MeshWork, Tally},
};
use crate::render::{BladeCounts, InstanceCounts};

impl Renderer {
    /// Takes the results of a frame that has finished, and frees what it kept alive.
    pub(super) fn collect(&mut self, index: usize) -> gpu::Result<()> {
        let (frame, stats) = (&mut self.in_flight[index], &mut self.stats);
        let Some(recorded) = frame.recorded.take() else {
            return Ok(());
        };
        std::mem::swap(stats, &mut self.previous_stats);
        stats.pending_chunks = self.previous_stats.pending_chunks;
        stats.traffic = self.previous_stats.traffic;
        let counters: Counters =
            bytemuck::pod_read_unaligned(&frame.counters.bytes()[..size_of::<Counters>()]);
        stats.frame = Some(recorded.number);
        let tally = bytemuck::pod_read_unaligned(&frame.tally.bytes()[..size_of::<Tally>()]);
        stats.blades = BladeCounts::of(&counters, &tally, recorded.handover_px);
        (stats.drawn_size, stats.handover_px) = (recorded.drawn_size, recorded.handover_px);
        stats.instances = (frame.impostor_capacity).map_or_else(Default::default, |capacity| {
            let work = &frame.mesh_work.bytes()[..size_of::<MeshWork>()];
            InstanceCounts::of(&bytemuck::pod_read_unaligned(work), capacity)
        });
        stats.capacity = recorded.capacity + recorded.organ_capacity;
        stats.density_share = recorded.density_share.min(recorded.plant_density_share);
        stats.standing.clear();
        stats
            .standing
            .extend((counters.standing.iter().zip(&frame.unmarked)).map(
                |(untrodden, unmarked)| {
                    if recorded.has_grass {
                        untrodden * unmarked
                    } else {
                        1.0
                    }
                },
            ));
        stats.compute_passes.clear();
        stats.graphics_passes.clear();
        frame.compute.collect(&mut stats.compute_passes)?;
        frame.graphics.collect(&mut stats.graphics_passes)?;
        stats.memory_bytes = self.device.allocated_bytes();
        stats.find_overlap(&self.previous_stats);
        self.scaler.note(&self.world.scene().render, stats.gpu_ms());
        if stats.blades.dropped > 0 {
            self.features.grass.note_dropped(&recorded);
            if recorded.organ_capacity == self.features.plants.capacity() {
                self.features.plants.note_dropped();
            }
        }
        Ok(())
    }

    /// Takes the results of every frame. The GPU must have finished them all.
    pub(crate) fn collect_all(&mut self) -> gpu::Result<()> {
        let count = self.in_flight.len();
        (0..count).try_for_each(|age| self.collect((self.plan.number as usize + age) % count))
    }
}
