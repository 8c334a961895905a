//! From radiance to the picture: anti-aliasing, bloom and the tone map.

use crate::gpu::shaders::{self, Binding, Frame};
use crate::gpu::{Bindings, Commands, Image, Kernel, Result};

pub struct Post {
    temporal: Kernel,
    bloom: Kernel,
    tone_map: Kernel,
}

impl Post {
    pub fn new() -> Self {
        Self {
            temporal: Kernel::new(&shaders::POST_TEMPORAL_COMP),
            bloom: Kernel::new(&shaders::POST_BLOOM_COMP),
            tone_map: Kernel::new(&shaders::POST_TONE_MAP_COMP),
        }
    }

    pub fn record_temporal(
        &mut self,
        commands: &mut Commands,
        bindings: &dyn Bindings,
        frame: &Frame,
    ) -> Result<()> {
        commands.pass_over(
            c"temporal",
            &mut self.temporal,
            &[],
            bindings,
            frame.size_px,
        )
    }

    /// Makes one level of the bloom, `glow`, from the picture or the level before it.
    pub fn record_bloom(
        &mut self,
        commands: &mut Commands,
        bindings: &dyn Bindings,
        level: usize,
        glow: &Image,
    ) -> Result<()> {
        const CHAIN: [Binding; 4] = [
            Binding::Resolved,
            Binding::BloomNear,
            Binding::BloomMiddle,
            Binding::BloomFar,
        ];
        let step = |binding: Binding| match binding {
            Binding::BloomSource => bindings.get(CHAIN[level]),
            Binding::BloomTarget => bindings.get(CHAIN[level + 1]),
            other => bindings.get(other),
        };
        commands.dispatch_over(&mut self.bloom, &[], &step, glow.desc.size)
    }

    pub fn record_tone_map(
        &mut self,
        commands: &mut Commands,
        bindings: &dyn Bindings,
        frame: &Frame,
    ) -> Result<()> {
        commands.pass_over(
            c"tone_map",
            &mut self.tone_map,
            &[],
            bindings,
            frame.size_px,
        )
    }
}
