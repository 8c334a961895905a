//! Keeps the emitters of rock and meshes on the GPU, and picks those in view. Only the compute queue
//! touches them.

use std::mem::offset_of;
use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, Vec2, Vec4, Vec4Swizzles};
use range_alloc::RangeAllocator;

use super::placed::Placed;
use super::rock_pages::RockPages;
use crate::gpu::Access::{ComputeRead, TransferWrite};
use crate::gpu::shaders::{self, BATCH_EMITTERS, EmitterBatch, Frame, GrassFrame};
use crate::gpu::{Buffer, Commands, Device, Result};
use crate::world::emitters::{self, PackedEmitter, PackedEmitters};
use crate::world::paging::{PackedRock, Page};

const _: () = assert!(
    emitters::BATCH_EMITTERS == BATCH_EMITTERS as usize
        && size_of::<PackedEmitter>() == size_of::<shaders::EmitterTriangle>()
        && offset_of!(PackedEmitter, seed) == offset_of!(shaders::EmitterTriangle, seed)
        && offset_of!(PackedEmitter, shares) == offset_of!(shaders::EmitterTriangle, shares)
        && offset_of!(PackedEmitter, species) == offset_of!(shaders::EmitterTriangle, species)
);

/// Room for the emitters of the rock within reach of grass.
const ROCK_EMITTERS: usize = 1 << 18;
/// The most batches in view, which is the most rows that a dispatch must allow.
const MAX_EMITTER_BATCHES: usize = 65_535;
/// A distance that is never reached, and one that is always passed.
const WHOLE_BAND_M: Vec2 = Vec2::new(1e-6, 1e9);

/// The emitters of one mesh or chunk.
#[derive(Default)]
struct Plot {
    origin_m: DVec3,
    emitters: Range<u32>,
    /// Round each run of [`BATCH_EMITTERS`].
    spheres: Vec<Vec4>,
}

pub struct EmitterBatches {
    pub emitters: Buffer,
    pub table: Buffer,
    pub in_view: Vec<EmitterBatch>,
    room: RangeAllocator<u32>,
    /// Empty until the first frame.
    placed: Vec<Plot>,
    /// By the index of their page.
    rock: Vec<(usize, Arc<PackedRock>, Plot)>,
}

impl EmitterBatches {
    pub fn new(device: &Arc<Device>, placed: &[Placed], has_volumes: bool) -> Result<Self> {
        let wanted = placed.iter().map(|mesh| mesh.emitters.len()).sum::<usize>()
            + if has_volumes { ROCK_EMITTERS } else { 0 };
        let capacity = wanted.min(
            device.limits.max_storage_buffer_range as usize / size_of::<shaders::EmitterTriangle>()
                - 1,
        );
        Ok(Self {
            emitters: Buffer::new(
                device,
                "emitters",
                capacity * size_of::<shaders::EmitterTriangle>(),
            )?,
            table: Buffer::new(
                device,
                "emitter batches",
                capacity.min(MAX_EMITTER_BATCHES) * size_of::<EmitterBatch>(),
            )?,
            in_view: Vec::new(),
            room: RangeAllocator::new(0..capacity as u32),
            placed: Vec::new(),
            rock: Vec::new(),
        })
    }

    /// Uploads the emitters that are new and drops those that have gone.
    pub fn stock(
        &mut self,
        commands: &mut Commands,
        placed: &[Placed],
        rock: &RockPages,
        grass_distance_m: f32,
    ) -> Result<()> {
        for mesh in &placed[self.placed.len()..] {
            let packed = PackedEmitters::of(&mesh.emitters, mesh.origin_m, mesh.full_share);
            let plot = self.plant(commands, &packed, mesh.origin_m)?;
            self.placed.push(plot);
        }
        let has_gone = |(index, packed, _): &mut (usize, Arc<PackedRock>, Plot)| {
            rock.get(*index)
                .is_none_or(|held| !Arc::ptr_eq(&held.rock, packed))
        };
        for (.., plot) in self.rock.extract_if(.., has_gone) {
            if !plot.emitters.is_empty() {
                self.room.free_range(plot.emitters);
            }
        }
        for (index, held) in rock.iter() {
            if held.start_m() < grass_distance_m && self.rock.iter().all(|known| known.0 != index) {
                let plot = self.plant(commands, &held.rock.emitters, held.origin_m())?;
                self.rock.push((index, held.rock.clone(), plot));
            }
        }
        Ok(())
    }

    fn plant(
        &mut self,
        commands: &mut Commands,
        PackedEmitters { emitters, spheres }: &PackedEmitters,
        origin_m: DVec3,
    ) -> Result<Plot> {
        // The allocator refuses empty ranges.
        if emitters.is_empty() {
            return Ok(Plot::default());
        }
        let Ok(range) = self.room.allocate_range(emitters.len() as u32) else {
            log::warn!(
                "some grass on rock or meshes is left out, for lack of room; lower grass.distance, or decimate the meshes"
            );
            return Ok(Plot::default());
        };
        commands.barrier(&[(&self.emitters, ComputeRead, TransferWrite)]);
        commands.upload_at(&self.emitters, range.start as usize, emitters)?;
        commands.barrier(&[(&self.emitters, TransferWrite, ComputeRead)]);
        Ok(Plot {
            origin_m,
            emitters: range,
            spheres: spheres.clone(),
        })
    }

    /// Lists and uploads the batches that can show a blade.
    pub fn select(
        &mut self,
        commands: &mut Commands,
        frame: &Frame,
        grass: &GrassFrame,
        rock: &RockPages,
        pages: &[Page],
    ) -> Result<()> {
        self.in_view.clear();
        // Room for them all, so that no turn or step of the camera allocates.
        let plots = self.placed.iter().chain(self.rock.iter().map(|it| &it.2));
        self.in_view
            .reserve(plots.map(|plot| plot.spheres.len()).sum());
        let mut add = |plot: &Plot, band_m: Vec2, lod_fade: f32| {
            let origin = (plot.origin_m - frame.origin.as_dvec3()).as_vec3();
            for (first_emitter, sphere) in plot
                .emitters
                .clone()
                .step_by(BATCH_EMITTERS as usize)
                .zip(&plot.spheres)
            {
                let (center, radius_m) = (
                    sphere.xyz() + origin,
                    sphere.w + 2.0 * grass.tallest_canopy_m,
                );
                let is_near = center.distance(frame.lod_eye) - radius_m < grass.distance_m;
                if is_near
                    && frame
                        .cull_planes
                        .iter()
                        .all(|plane| plane.dot(center.extend(1.0)) > -radius_m)
                {
                    let emitter_count = (plot.emitters.end - first_emitter).min(BATCH_EMITTERS);
                    self.in_view.push(EmitterBatch {
                        origin,
                        first_emitter,
                        band_m,
                        emitter_count,
                        lod_fade,
                    });
                }
            }
        };
        self.placed
            .iter()
            .for_each(|plot| add(plot, WHOLE_BAND_M, 1.0));
        for (index, _, plot) in &self.rock {
            let standing = rock.standing(&pages[*index]);
            let start_m = if pages[*index].key.level == 0 {
                WHOLE_BAND_M.x
            } else {
                standing.end_m / 2.0
            };
            add(plot, Vec2::new(start_m, standing.end_m), standing.arrival);
        }
        self.in_view.truncate(MAX_EMITTER_BATCHES);
        if !self.in_view.is_empty() {
            commands.barrier(&[(&self.table, ComputeRead, TransferWrite)]);
            commands.upload(&self.table, &self.in_view)?;
            commands.barrier(&[(&self.table, TransferWrite, ComputeRead)]);
        }
        Ok(())
    }
}
