//! The compute queue's passes: the canopy field, the tile pass, and the pass that counts blades up.

use super::Grass;
use crate::gpu::Access::ComputeWrite;
use crate::gpu::shaders::{self, Binding, KIND_CARD};
use crate::gpu::{Bindings, Commands, Descriptor, Inputs, Kernel, Result};
use crate::render::frame::{Common, Plan};
use crate::render::interaction::Interaction;
use crate::render::terrain::Terrain;

/// What anything that grows reads.
#[derive(Clone, Copy)]
pub struct Ground<'a> {
    pub common: &'a Common,
    pub terrain: &'a Terrain,
    pub interaction: &'a Interaction,
}

impl Bindings for Ground<'_> {
    fn get(&self, binding: Binding) -> Option<Descriptor> {
        let all: Inputs = &[self.common, self.terrain, self.interaction];
        Bindings::get(&all, binding)
    }
}

pub(super) struct Placers {
    canopy: Kernel,
    blades: Kernel,
    cards: Kernel,
    finalize: Kernel,
}

impl Placers {
    pub fn new() -> Self {
        Self {
            canopy: Kernel::new(&shaders::GRASS_CANOPY_COMP),
            blades: Kernel::new(&shaders::GRASS_PLACE_COMP),
            cards: Kernel::new(&shaders::GRASS_PLACE_CARDS_COMP),
            finalize: Kernel::new(&shaders::GRASS_FINALIZE_COMP),
        }
    }
}

impl Grass {
    /// Places, culls and poses the blades that are rooted in the ground.
    pub fn place(&self, commands: &mut Commands, plan: &Plan, ground: Ground) -> Result<()> {
        let (placers, inputs): (_, Inputs) = (&self.placers, &[self, &ground]);
        if !self.has_blades() {
            return Ok(());
        }
        if plan.preset.has_fine_detail {
            commands.pass_over(
                c"grass_canopy",
                &placers.canopy,
                &[0, self.has_plants().into()],
                inputs,
                self.ring.canopy.size(),
            )?;
        }
        let kernel = match self.uniform.kind {
            KIND_CARD => &placers.cards,
            _ => &placers.blades,
        };
        commands.pass(c"grass_place", |commands| {
            let groups = self.tiles.stored_groups;
            commands.bind_kernel(kernel, &[], inputs)?;
            commands.dispatch_rows(groups);
            Ok(())
        })
    }

    /// Turns the bins' counts into indirect arguments, once every blade has been emitted.
    pub fn finalize(&self, commands: &mut Commands, ground: Ground) -> Result<()> {
        commands.barrier(&[(self.counters(), ComputeWrite, ComputeWrite)]);
        commands.pass(c"grass_finalize", |commands| {
            commands.bind_kernel(&self.placers.finalize, &[], &[self, &ground])?;
            commands.dispatch([1, 1, 1]);
            Ok(())
        })
    }
}
