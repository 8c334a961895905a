//! Keeps on the GPU the tiles of marks that have been in view. A tile is sent again only if it changes.

use std::collections::HashMap;
use std::sync::Arc;

use glam::IVec2;

use crate::gpu::Access::{ComputeRead, TransferWrite};
use crate::gpu::shaders::NO_RECORD;
use crate::gpu::{Buffer, Commands, Descriptor, Device, Result};
use crate::world::simulation::marks::tile::Tile;

/// Where the parts of a tile lie, in words.
#[derive(Clone, Copy)]
pub struct Record {
    pub palette: u32,
    pub indices: u32,
    pub fires: u32,
}

/// Records are only ever added. When the buffer is full it is emptied, and what is in view is sent again.
pub struct Records {
    /// Only the compute queue touches it.
    buffer: Buffer,
    /// Holding a tile makes the world copy it to change it, so its address tells whether it has.
    held: HashMap<IVec2, (Arc<Tile>, Record)>,
    sent: usize,
    unsent: Vec<u32>,
    capacity: usize,
    max_capacity: usize,
    /// Times are kept as 32-bit floats from this one.
    epoch_s: f64,
}

impl Records {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            buffer: Buffer::new(device, "mark records", 0)?,
            held: HashMap::new(),
            sent: 0,
            unsent: Vec::new(),
            capacity: 0,
            max_capacity: device.limits.max_storage_buffer_range as usize / size_of::<u32>(),
            epoch_s: 0.0,
        })
    }

    /// A time on the records' clock.
    pub fn clock_s(&self, time_s: f64) -> f32 {
        (time_s - self.epoch_s) as f32
    }

    /// Runs `choose`, which asks for the frame's records, and runs it again if they did not fit.
    pub fn fill(&mut self, time_s: f64, mut choose: impl FnMut(&mut Self)) {
        /// Within this time of the epoch, a float tells a sixteenth of a millisecond.
        const EPOCH_S: f32 = 1000.0;
        const LEAST_WORDS: usize = 1 << 18;
        if self.clock_s(time_s).abs() < EPOCH_S {
            choose(self);
            if self.sent + self.unsent.len() <= self.capacity {
                return;
            }
        }
        self.held.clear();
        self.unsent.clear();
        (self.sent, self.epoch_s) = (0, time_s);
        choose(self);
        self.capacity = (2 * self.unsent.len())
            .max(LEAST_WORDS)
            .next_power_of_two()
            .min(self.max_capacity);
    }

    /// `None` if the tiles in view take more than a buffer can hold.
    pub fn get(&mut self, place: IVec2, tile: &Arc<Tile>) -> Option<Record> {
        if let Some((_, record)) = self.held.get(&place).filter(|it| Arc::ptr_eq(&it.0, tile)) {
            return Some(*record);
        }
        if self.sent == 0 && self.unsent.len() + tile.bytes() > self.max_capacity {
            return None;
        }
        let epoch_s = self.epoch_s;
        let time = |time_s: f64| ((time_s - epoch_s) as f32).to_bits();
        let record = Record {
            palette: self.append(tile.palette.iter().flat_map(|it| {
                let bytes = u32::from_le_bytes([it.angle, it.flat_from, it.flat_to, 0]);
                [time(it.cut_s), it.cut_m.to_bits(), time(it.flat_s), bytes]
            })),
            indices: self.append(
                (tile.indices.chunks(2)).map(|it| u32::from(it[0]) | u32::from(it[1]) << 16),
            ),
            fires: self.append(tile.lit_s.iter().copied().map(time)),
        };
        self.held.insert(place, (tile.clone(), record));
        Some(record)
    }

    fn append(&mut self, words: impl Iterator<Item = u32>) -> u32 {
        let before = self.unsent.len();
        self.unsent.extend(words);
        match self.unsent.len() > before {
            true => (self.sent + before) as u32,
            false => NO_RECORD,
        }
    }

    pub fn upload(&mut self, commands: &mut Commands) -> Result<()> {
        if self.unsent.is_empty() {
            return Ok(());
        }
        if self.sent == 0 {
            commands.fit(&mut self.buffer, self.capacity * size_of::<u32>())?;
        }
        commands.barrier(&[(&self.buffer, ComputeRead, TransferWrite)]);
        commands.upload_at(&self.buffer, self.sent, &self.unsent)?;
        self.sent += self.unsent.len();
        self.unsent.clear();
        Ok(())
    }

    pub fn descriptor(&self) -> Descriptor {
        self.buffer.descriptor()
    }
}
