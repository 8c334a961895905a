//! The graphics queue's passes. Wide blades take indexed, instanced, indirect draws with no vertex
//! stream, and thin ones the compute rasteriser.

use std::sync::Arc;

use ash::vk;

use super::{Grass, Ground};
use crate::gpu::Access::{Anything, ComputeRead, ComputeWrite};
use crate::gpu::shaders::{
    self, Arguments, BIN_FAR_COMPUTE, BIN_FAR_HARDWARE, BIN_NEAR_HARDWARE, CARD_QUADS, KIND_CARD,
    NEAR_SEGMENTS,
};
use crate::gpu::{
    Buffer, Commands, Device, DrawDesc, Inputs, Kernel, Pipeline, Result, Shader, Variants,
};
use crate::render::frame::{Common, Plan};
use crate::render::visibility::Visibility;

pub(super) struct Rasterisers {
    /// A far blade uses the first five of a near blade's triangles.
    strip_indices: Buffer,
    card_indices: Buffer,
    draws: Variants,
    blades: Kernel,
    cards: Kernel,
    sift: Kernel,
    unstored: Kernel,
    recall: Kernel,
}

/// Two triangles between the vertex pairs that start at `first` and `first + 2`. Both begin in the
/// lower pair, whose id they take.
fn quad(first: u32) -> [u32; 6] {
    [0, 1, 2, 1, 3, 2].map(|corner| first + corner)
}

fn arguments_of(bin: u32) -> usize {
    bin as usize * size_of::<Arguments>()
}

impl Rasterisers {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let strip: Vec<u32> = (0..NEAR_SEGMENTS)
            .flat_map(|segment| quad(2 * segment))
            .collect();
        let cards: Vec<u32> = (0..CARD_QUADS).flat_map(|index| quad(4 * index)).collect();
        Ok(Self {
            strip_indices: Buffer::of_indices(device, "blade indices", &strip)?,
            card_indices: Buffer::of_indices(device, "card indices", &cards)?,
            draws: Variants::default(),
            blades: Kernel::new(&shaders::GRASS_RASTER_COMP),
            cards: Kernel::new(&shaders::GRASS_RASTER_CARDS_COMP),
            sift: Kernel::new(&shaders::GRASS_SIFT_COMP),
            unstored: Kernel::new(&shaders::GRASS_UNSTORED_COMP),
            recall: Kernel::new(&shaders::GRASS_RECALL_COMP),
        })
    }
}

impl Grass {
    /// Whether the far blades and organs are sifted on their way to the draws.
    pub fn is_sifted(&self, plan: &Plan) -> bool {
        plan.frame.has_occlusion != 0
            && self.uniform.handover_px == 0.0
            && self.uniform.kind == shaders::KIND_BLADE
    }

    pub fn sift(&self, commands: &mut Commands, inputs: Inputs, is_listing: bool) -> Result<()> {
        commands.bind_kernel(&self.rasterisers.sift, &[0, is_listing.into()], inputs)?;
        commands.dispatch_indirect(&self.ring.arguments, arguments_of(shaders::SIFT_ARGUMENTS));
        Ok(())
    }

    pub fn draw(
        &self,
        commands: &mut Commands,
        common: &Common,
        visibility: &Visibility,
        is_sifted: bool,
    ) -> Result<()> {
        let has_heads = self.species.iter().any(|species| species.head_share > 0.0);
        let fragment = match self.uniform.kind {
            KIND_CARD => &shaders::GRASS_DRAW_CARDS_FRAG,
            _ => &shaders::GRASS_DRAW_FRAG,
        };
        commands.pass(c"grass_draw", |commands| {
            self.draw_with(
                commands,
                common,
                (visibility, is_sifted),
                |commands, vertex, bin| {
                    let cuts_heads = u32::from(has_heads && bin == BIN_NEAR_HARDWARE);
                    let takes_list = u32::from(is_sifted && bin == BIN_FAR_HARDWARE);
                    let desc = DrawDesc {
                        vertex,
                        fragment: Some(fragment),
                        constants: &[bin, cuts_heads, takes_list],
                        cull: vk::CullModeFlags::NONE,
                    };
                    let key = [self.uniform.kind, bin, cuts_heads, takes_list];
                    (self.rasterisers.draws)
                        .get(commands, &key, |device| Pipeline::draw(device, &desc))
                },
            )
        })
    }

    /// Draws each hardware bin with the pipeline that is made for its vertex shader. The near bin
    /// comes first, so that it hides what it can of the far one.
    pub fn draw_with(
        &self,
        commands: &mut Commands,
        common: &Common,
        (visibility, is_sifted): (&Visibility, bool),
        pipeline: impl Fn(&mut Commands, &'static Shader, u32) -> Result<Arc<Pipeline>>,
    ) -> Result<()> {
        let (vertex, indices) = match self.uniform.kind {
            KIND_CARD => (
                &shaders::GRASS_DRAW_CARDS_VERT,
                &self.rasterisers.card_indices,
            ),
            _ => (&shaders::GRASS_DRAW_VERT, &self.rasterisers.strip_indices),
        };
        commands.bind_indices(indices);
        for bin in [BIN_NEAR_HARDWARE, BIN_FAR_HARDWARE] {
            let pipeline = pipeline(commands, vertex, bin)?;
            commands.bind(&pipeline, &[self, common, visibility])?;
            match is_sifted && bin == BIN_FAR_HARDWARE {
                true => commands.draw_indexed_indirect(visibility.tally(), 0),
                false => commands.draw_indexed_indirect(&self.ring.arguments, arguments_of(bin)),
            }
        }
        Ok(())
    }

    /// The two bins need no barrier between them, since they only take atomic maxima.
    pub fn raster(&self, commands: &mut Commands, inputs: Inputs) -> Result<()> {
        if self.uniform.handover_px == 0.0 || !self.has_blades() {
            return Ok(());
        }
        let kernel = match self.uniform.kind {
            KIND_CARD => &self.rasterisers.cards,
            _ => &self.rasterisers.blades,
        };
        commands.pass(c"grass_raster", |commands| {
            for bin in [shaders::BIN_NEAR_COMPUTE, BIN_FAR_COMPUTE] {
                commands.bind_kernel(kernel, &[bin], inputs)?;
                commands.dispatch_indirect(&self.ring.arguments, arguments_of(bin));
            }
            Ok(())
        })
    }

    /// Places and draws the blades that have no records, after all else, and gives records to those that are seen.
    pub fn raster_unstored(
        &self,
        commands: &mut Commands,
        plan: &Plan,
        ground: Ground,
        visibility: &Visibility,
    ) -> Result<()> {
        let (groups, inputs): (_, Inputs) = (
            self.tiles.groups - self.tiles.stored_groups,
            &[self, &ground, visibility],
        );
        if groups == 0 {
            return Ok(());
        }
        commands.pass(c"grass_unstored", |commands| {
            for draws_clippings in 0..=u32::from(ground.interaction.cut_share() > 0.0) {
                commands.bind_kernel(&self.rasterisers.unstored, &[draws_clippings], inputs)?;
                commands.dispatch_rows(groups);
                commands.barrier(
                    &[visibility.rastered(), visibility.tally()]
                        .map(|it| (it as _, ComputeWrite, ComputeWrite)),
                );
            }
            commands.barrier(&[(self.blades(), Anything, ComputeWrite)]);
            commands.dispatch_over(&self.rasterisers.recall, &[], inputs, plan.frame.size_px)
        })?;
        commands.barrier(&[(self.blades(), ComputeWrite, ComputeRead)]);
        Ok(())
    }
}
