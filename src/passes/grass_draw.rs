//! Wide blades and tufts: indexed, instanced, indirect draws with no vertex stream.

use std::sync::Arc;

use ash::vk;

use crate::gpu::shaders::{
    self, Arguments, BIN_FAR_HARDWARE, BIN_NEAR_HARDWARE, CARD_QUADS, Frame, NEAR_SEGMENTS,
};
use crate::gpu::{Bindings, Buffer, Commands, Device, DrawDesc, Pipeline, Result, Variants};

pub struct GrassDraw {
    /// A far blade uses the first five of a near blade's triangles.
    strip_indices: Buffer,
    card_indices: Buffer,
    pipelines: Variants,
}

/// Two triangles between the vertex pairs that start at `first` and `first + 2`. Both begin in the
/// lower pair, whose id they take.
fn quad(first: u32) -> [u32; 6] {
    [0, 1, 2, 1, 3, 2].map(|corner| first + corner)
}

impl GrassDraw {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let strip: Vec<u32> = (0..NEAR_SEGMENTS)
            .flat_map(|segment| quad(2 * segment))
            .collect();
        let cards: Vec<u32> = (0..CARD_QUADS).flat_map(|index| quad(4 * index)).collect();
        Ok(Self {
            strip_indices: Buffer::of_indices(device, "blade indices", &strip)?,
            card_indices: Buffer::of_indices(device, "card indices", &cards)?,
            pipelines: Variants::default(),
        })
    }

    pub fn indices(&self, frame: &Frame) -> &Buffer {
        match frame.grass_kind {
            shaders::KIND_CARD => &self.card_indices,
            _ => &self.strip_indices,
        }
    }

    /// Draws the near bin first, so that it hides what it can of the far one.
    pub fn record(
        &mut self,
        commands: &mut Commands,
        bindings: &dyn Bindings,
        frame: &Frame,
        arguments: &Buffer,
        has_heads: bool,
    ) -> Result<()> {
        let (vertex, fragment) = match frame.grass_kind {
            shaders::KIND_CARD => (
                &shaders::GRASS_DRAW_CARDS_VERT,
                &shaders::GRASS_DRAW_CARDS_FRAG,
            ),
            _ => (&shaders::GRASS_DRAW_VERT, &shaders::GRASS_DRAW_FRAG),
        };
        commands.pass(c"grass_draw", |commands| {
            commands.bind_indices(self.indices(frame));
            for bin in [BIN_NEAR_HARDWARE, BIN_FAR_HARDWARE] {
                let cuts_heads = u32::from(has_heads && bin == BIN_NEAR_HARDWARE);
                let desc = DrawDesc {
                    vertex,
                    fragment: Some(fragment),
                    constants: &[bin, cuts_heads],
                    cull: vk::CullModeFlags::NONE,
                };
                let make = || Pipeline::draw(commands.device(), &desc);
                let key = [frame.grass_kind, bin, cuts_heads];
                commands.bind(self.pipelines.get(&key, make)?, bindings)?;
                commands.draw_indexed_indirect(arguments, bin as usize * size_of::<Arguments>());
            }
            Ok(())
        })
    }
}
