//! What each pixel takes from far round it: bloom, and local exposure.

use std::sync::Arc;

use ash::vk::Format;
use glam::UVec2;

use crate::gpu::Access::{ComputeRead, ComputeWrite};
use crate::gpu::shaders::{self, BLOOM_STEPS, BLOOM_STRIDE, Binding, PostFrame};
use crate::gpu::{
    Bindings, Commands, Descriptor, Device, Image, ImageDesc, Inputs, Kernel, Result, Sampling,
};

/// The zones of the light meter.
const ZONES: UVec2 = UVec2::new(12, 8);
const LAST_MIP: u32 = (BLOOM_STEPS - 1) * BLOOM_STRIDE;

/// For a picture of a size. It follows from the last mip, so that each halves exactly.
fn bloom_size(size: UVec2) -> UVec2 {
    size.map(|side| side.div_ceil(1 << (LAST_MIP + BLOOM_STRIDE))) << LAST_MIP
}

pub struct Targets {
    bloom: Image,
    metered: Image,
    glare: Image,
}

impl Targets {
    pub fn new(device: &Arc<Device>, size: UVec2) -> Result<Self> {
        let desc =
            |size| ImageDesc::storage(Format::R16G16B16A16_SFLOAT, size).sampled(Sampling::Clamped);
        Ok(Self {
            bloom: Image::new(
                device,
                "bloom",
                desc(bloom_size(size)).with_mips(LAST_MIP + 1),
            )?,
            metered: Image::new(device, "metered", desc(ZONES))?,
            glare: Image::new(device, "glare", desc(bloom_size(size)))?,
        })
    }
}

pub struct Glare {
    pub targets: Targets,
    shrink: Kernel,
    meter: Kernel,
    sum: Kernel,
}

impl Glare {
    pub fn new(targets: Targets) -> Self {
        Self {
            targets,
            shrink: Kernel::new(&shaders::POST_BLOOM_COMP),
            meter: Kernel::new(&shaders::POST_METER_COMP),
            sum: Kernel::new(&shaders::POST_GLARE_COMP),
        }
    }

    /// The targets are the whole picture's, of which a frame may be a tile.
    pub fn fit(&mut self, commands: &mut Commands, whole_px: UVec2) -> Result<()> {
        if bloom_size(whole_px) != self.targets.bloom.size() {
            let targets = Targets::new(commands.device(), whole_px)?;
            commands.retired().replace(&mut self.targets, targets);
        }
        Ok(())
    }

    pub fn open(&self, commands: &mut Commands) {
        let Targets {
            bloom,
            metered,
            glare,
        } = &self.targets;
        [bloom, metered, glare]
            .iter()
            .for_each(|image| commands.initialize(image));
    }

    pub fn record(
        &self,
        commands: &mut Commands,
        frame: &PostFrame,
        exposed: &Image,
        inputs: Inputs,
    ) -> Result<()> {
        let Targets {
            bloom,
            metered,
            glare,
        } = &self.targets;
        if frame.bloom == 0.0 && frame.local_stops == 0.0 {
            return Ok(());
        }
        commands.pass(c"bloom", |commands| {
            commands.barrier(
                &[bloom, metered, glare].map(|image| (image as _, ComputeRead, ComputeWrite)),
            );
            let mut source = exposed.descriptor();
            for mip in (0..BLOOM_STEPS).map(|step| step * BLOOM_STRIDE) {
                let target = bloom.mip_descriptor(mip);
                let inputs: Inputs = &[
                    &(Binding::BloomSource, source),
                    &(Binding::BloomTarget, target),
                    &inputs,
                ];
                let reads_tile = mip == 0 && frame.whole_px != frame.size_px;
                commands.dispatch_over(
                    &self.shrink,
                    &[reads_tile.into()],
                    inputs,
                    bloom.size() >> mip,
                )?;
                commands.barrier(&[(bloom, ComputeWrite, ComputeWrite)]);
                source = target;
            }
            if frame.local_stops > 0.0 {
                commands.dispatch_over(&self.meter, &[], inputs, ZONES)?;
            }
            commands.barrier(&[(metered, ComputeWrite, ComputeRead)]);
            commands.dispatch_over(&self.sum, &[], inputs, glare.size())?;
            commands.barrier(&[(glare, ComputeWrite, ComputeRead)]);
            Ok(())
        })
    }
}

impl Bindings for Glare {
    fn get(&self, binding: Binding) -> Option<Descriptor> {
        Some(match binding {
            Binding::Bloom => self.targets.bloom.descriptor(),
            Binding::Metered => self.targets.metered.descriptor(),
            Binding::Glare => self.targets.glare.descriptor(),
            _ => return None,
        })
    }
}
