//! What each frame holds on to until the GPU has finished it.

use std::sync::Arc;

use crate::gpu::shaders::{Counters, MeshWork, Tally};
use crate::gpu::{Buffer, Device, Recorder, Result, Shared};

pub struct InFlight {
    pub compute: Recorder,
    pub graphics: Recorder,
    pub counters: Buffer,
    pub tally: Buffer,
    pub mesh_work: Buffer,
    /// `None` if the frame drew no meshes, and so left `mesh_work` alone.
    pub impostor_capacity: Option<u32>,
    /// At each probe, the share of its height that marks leave to the grass.
    pub unmarked: Vec<f32>,
    /// Set while its results are yet to be collected.
    pub recorded: Option<Recorded>,
}

/// What is needed to make sense of a frame's counters.
pub struct Recorded {
    pub number: u64,
    pub capacity: u32,
    pub density_share: f32,
    /// The same two, of the plants.
    pub organ_capacity: u32,
    pub plant_density_share: f32,
    pub has_grass: bool,
    pub drawn_size: glam::UVec2,
    pub handover_px: f32,
}

impl InFlight {
    pub fn new(device: &Arc<Device>, index: usize, shared: &Arc<Shared>) -> Result<Self> {
        let name = format!("frame {index}: counters read-back");
        Ok(Self {
            compute: Recorder::new(device, &format!("frame {index} compute"), shared.clone())?,
            graphics: Recorder::new(device, &format!("frame {index} graphics"), shared.clone())?,
            counters: Buffer::mapped(device, &name, size_of::<Counters>())?,
            tally: Buffer::mapped(
                device,
                &format!("frame {index}: tally read-back"),
                size_of::<Tally>(),
            )?,
            mesh_work: Buffer::mapped(
                device,
                &format!("frame {index}: mesh queues read-back"),
                size_of::<MeshWork>(),
            )?,
            impostor_capacity: None,
            unmarked: Vec::new(),
            recorded: None,
        })
    }
}
