//! Anti-aliasing, and the history that it keeps.

use std::sync::Arc;

use ash::vk::Format;
use glam::UVec2;

use crate::gpu::Access::{ComputeRead, ComputeWrite};
use crate::gpu::shaders::{self, Binding, HISTORY_MOVING, HISTORY_NONE, HISTORY_STILL};
use crate::gpu::{
    Bindings, Commands, Descriptor, Device, Image, ImageDesc, Inputs, Kernel, Result, Retired,
    Sampling,
};
use crate::render::frame::Plan;

pub struct Targets {
    /// Anti-aliased radiance. Each frame writes one, and reads the other as its history.
    resolved: [Image; 2],
    /// The mean of a still, in 32 bits. It is made for the first one.
    accumulated: Option<Image>,
}

impl Targets {
    pub fn new(device: &Arc<Device>, size: UVec2) -> Result<Self> {
        let hdr = ImageDesc::storage(Format::R16G16B16A16_SFLOAT, size).sampled(Sampling::Clamped);
        Ok(Self {
            resolved: [
                Image::new(device, "resolved 0", hdr)?,
                Image::new(device, "resolved 1", hdr)?,
            ],
            accumulated: None,
        })
    }
}

pub struct Temporal {
    targets: Targets,
    /// Which of `resolved` this frame writes.
    current: usize,
    /// Whether the last frame left an anti-aliased picture in these targets.
    has_history: bool,
    /// How many frames on end, up to this one, have shown just what the one before did.
    still_frames: u32,
    is_upscaling: bool,
    reproject: Kernel,
    accumulate: Kernel,
}

impl Temporal {
    pub fn new(targets: Targets) -> Self {
        Self {
            targets,
            current: 0,
            has_history: false,
            still_frames: 0,
            is_upscaling: false,
            reproject: Kernel::new(&shaders::POST_TEMPORAL_COMP),
            accumulate: Kernel::new(&shaders::POST_ACCUMULATE_COMP),
        }
    }

    pub fn resize(&mut self, targets: Targets, retired: &mut Retired) {
        retired.replace(&mut self.targets, targets);
        self.has_history = false;
    }

    pub fn has_history(&self) -> bool {
        self.has_history
    }

    pub fn resolved(&self) -> &Image {
        &self.targets.resolved[self.current]
    }

    /// Returns what the history is good for, as a `HISTORY_` constant. `has_changed` says whether
    /// anything that is drawn differs from the last frame.
    pub fn plan(&mut self, plan: &Plan, has_changed: bool) -> u32 {
        (self.current, self.is_upscaling) = (plan.slot(), plan.sizes.is_scaled);
        let is_antialiased = plan.embedding.stage.is_antialiased();
        let had_history = std::mem::replace(&mut self.has_history, is_antialiased);
        let history = if !(had_history && is_antialiased) || plan.afresh || plan.has_new_shaders {
            HISTORY_NONE
        } else if has_changed {
            HISTORY_MOVING
        } else {
            HISTORY_STILL
        };
        self.still_frames = match history {
            HISTORY_STILL => self.still_frames.saturating_add(1),
            _ => 0,
        };
        history
    }

    /// Makes room for a still, if this frame is part of one.
    pub fn allocate(&mut self, device: &Arc<Device>) -> Result<()> {
        if self.still_frames > 0 && self.targets.accumulated.is_none() {
            let desc = ImageDesc::storage(Format::R32G32B32A32_SFLOAT, self.resolved().size());
            self.targets.accumulated = Some(Image::new(device, "accumulated", desc)?);
        }
        Ok(())
    }

    /// Readies new targets, before any pass reads the history.
    pub fn open(&self, commands: &mut Commands) {
        for image in self
            .targets
            .resolved
            .iter()
            .chain(&self.targets.accumulated)
        {
            commands.initialize(image);
        }
    }

    pub fn record(&self, commands: &mut Commands, inputs: Inputs) -> Result<()> {
        let resolved = self.resolved();
        commands.barrier(&[(resolved, ComputeRead, ComputeWrite)]);
        let kernel = match &self.targets.accumulated {
            Some(accumulated) if self.still_frames > 0 => {
                commands.barrier(&[(accumulated, ComputeWrite, ComputeWrite)]);
                &self.accumulate
            }
            _ => &self.reproject,
        };
        let constants = &[self.is_upscaling, self.still_frames == 1].map(u32::from);
        commands.pass_over(c"temporal", kernel, constants, inputs, resolved.size())?;
        commands.barrier(&[(resolved, ComputeWrite, ComputeRead)]);
        Ok(())
    }
}

impl Bindings for Temporal {
    fn get(&self, binding: Binding) -> Option<Descriptor> {
        Some(match binding {
            Binding::History => self.targets.resolved[1 - self.current].descriptor(),
            Binding::Resolved => self.resolved().descriptor(),
            Binding::Accumulated => self.targets.accumulated.as_ref()?.descriptor(),
            _ => return None,
        })
    }
}
