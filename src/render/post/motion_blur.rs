//! Motion blur, from the motion vectors.

use std::sync::Arc;

use ash::vk::Format;
use glam::UVec2;

use crate::gpu::shaders::{self, Binding, GROUP_SIDE, STREAK_TILE_ROWS};
use crate::gpu::{
    Bindings, Commands, Descriptor, Device, Image, ImageDesc, Inputs, Kernel, Result, Sampling,
};
use crate::render::frame::OnDemand;

/// The side of a tile, which is also as far as a streak may reach either way.
pub fn tile_px(size: UVec2) -> u32 {
    size.y.div_ceil(STREAK_TILE_ROWS).max(GROUP_SIDE)
}

struct Targets {
    /// Half of each pixel's streak, and its depth.
    streaks: Image,
    /// The longest in each tile.
    tiles: Image,
    output: Image,
}

impl Targets {
    fn new(device: &Arc<Device>, size: UVec2) -> Result<Self> {
        let hdr = ImageDesc::storage(Format::R16G16B16A16_SFLOAT, size);
        let tiles = size.map(|side| side.div_ceil(tile_px(size)));
        let tiles = ImageDesc::storage(Format::R16G16_SFLOAT, tiles);
        Ok(Self {
            streaks: Image::new(device, "streaks", hdr)?,
            tiles: Image::new(device, "streak tiles", tiles)?,
            output: Image::new(device, "streaked", hdr.sampled(Sampling::Clamped))?,
        })
    }
}

impl Bindings for Targets {
    fn get(&self, binding: Binding) -> Option<Descriptor> {
        Some(match binding {
            Binding::Streaks => self.streaks.descriptor(),
            Binding::StreakTiles => self.tiles.descriptor(),
            Binding::Streaked => self.output.descriptor(),
            _ => return None,
        })
    }
}

pub struct MotionBlur {
    targets: OnDemand<Targets>,
    measure: Kernel,
    tile_max: Kernel,
    gather: Kernel,
}

impl MotionBlur {
    pub fn new() -> Self {
        Self {
            targets: OnDemand::none(),
            measure: Kernel::new(&shaders::POST_STREAK_MEASURE_COMP),
            tile_max: Kernel::new(&shaders::POST_STREAK_TILES_COMP),
            gather: Kernel::new(&shaders::POST_STREAK_GATHER_COMP),
        }
    }

    /// Turns it on for a picture of `size`, or off.
    pub fn fit(&mut self, commands: &mut Commands, size: Option<UVec2>) -> Result<()> {
        self.targets.fit(commands, size, Targets::new)
    }

    pub fn output(&self) -> Option<&Image> {
        Some(&self.targets.get()?.output)
    }

    pub fn record(&self, commands: &mut Commands, sharp: &Image, inputs: Inputs) -> Result<()> {
        let Some(own) = self.targets.get() else {
            return Ok(());
        };
        let inputs: Inputs = &[own, &(Binding::Sharp, sharp.descriptor()), &inputs];
        commands.pass(c"motion_blur", |commands| {
            commands.fill(&self.measure, &[], inputs, &[&own.streaks])?;
            commands.writing(&[&own.tiles], |commands| {
                commands.dispatch_over(&self.tile_max, &[], inputs, own.tiles.size() * GROUP_SIDE)
            })?;
            commands.fill(&self.gather, &[], inputs, &[&own.output])
        })
    }
}
