//! Clears the hardware's depth only where it was drawn. A weak rasteriser is slow at a whole clear too, and with the
//! terrain taken from it, it is left little to draw.

use std::sync::Arc;

use ash::vk::{CompareOp, CullModeFlags};
use glam::UVec2;

use super::coarse_tiles;
use crate::gpu::Access::{ComputeWrite, DrawRead, TransferWrite};
use crate::gpu::shaders::{self, Binding};
use crate::gpu::{Buffer, Commands, Descriptor, Device, DrawDesc, Pipeline, Result, Variants};
use crate::render::frame::Common;

pub struct Wipe {
    /// Whether anything was drawn in each coarse tile.
    tiles: Buffer,
    /// The size of the last frame, if it marked them.
    marked_size: Option<UVec2>,
    has_marks: bool,
    pipelines: Variants,
}

impl Wipe {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            tiles: Buffer::new(device, "drawn tiles", 0)?,
            marked_size: None,
            has_marks: false,
            pipelines: Variants::default(),
        })
    }

    /// `size` is the frame's, if that is to mark its tiles.
    pub fn open(
        &mut self,
        commands: &mut Commands,
        size: Option<UVec2>,
        is_depth_new: bool,
    ) -> Result<()> {
        let last = std::mem::replace(&mut self.marked_size, size);
        self.has_marks = last.is_some() && last == size && !is_depth_new;
        let bytes = size.map_or(0, |it| {
            coarse_tiles(it).element_product() as usize * size_of::<u32>()
        });
        if bytes > self.tiles.size() as usize {
            commands.renew(&mut self.tiles, bytes)?;
        }
        commands.barrier(&[(&self.tiles, ComputeWrite, DrawRead)]);
        Ok(())
    }

    /// Whether [`Self::draw`] will leave the whole depth clear.
    pub fn suffices(&self) -> bool {
        self.has_marks
    }

    /// Before the frame's other draws.
    pub fn draw(&self, commands: &mut Commands, common: &Common) -> Result<()> {
        let Some(size) = self.marked_size else {
            return Ok(());
        };
        let desc = DrawDesc {
            vertex: &shaders::VISIBILITY_WIPE_VERT,
            fragment: None,
            constants: &[],
            cull: CullModeFlags::NONE,
        };
        let pipeline = self.pipelines.get(commands, &[], |device| {
            Pipeline::draw_where(device, &desc, CompareOp::ALWAYS)
        })?;
        if self.has_marks {
            commands.bind(
                &pipeline,
                &[common, &(Binding::DrawnTiles, self.descriptor())],
            )?;
            commands.draw(6 * coarse_tiles(size).element_product());
        }
        Ok(())
    }

    /// Before the resolve marks this frame's tiles.
    pub fn forget(&self, commands: &mut Commands) {
        if self.marked_size.is_some() {
            commands.barrier(&[(&self.tiles, DrawRead, TransferWrite)]);
            commands.zero(&self.tiles);
            commands.barrier(&[(&self.tiles, TransferWrite, ComputeWrite)]);
        }
    }

    pub fn descriptor(&self) -> Descriptor {
        self.tiles.descriptor()
    }
}
