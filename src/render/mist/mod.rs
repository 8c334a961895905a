//! Valley haze and ground mist: marched at a reduced size, and laid over the shaded picture.

use std::sync::Arc;

use ash::vk::Format;
use bytemuck::Zeroable;
use glam::{DVec2, UVec2, Vec3Swizzles};

use super::frame::{OnDemand, Plan, Uniform};
use super::shading::{Shading, Surfaces};
use crate::gpu::Access::ComputeWrite;
use crate::gpu::shaders::{self, Binding, MistFrame, MistPattern};
use crate::gpu::{
    Bindings, Commands, Descriptor, Device, Image, ImageDesc, Inputs, Kernel, Result,
};
use crate::math::hash;
use crate::scene::Scene;

/// The march has at most this many rows of rays, so that its cost stops growing with the picture.
const MAX_ROWS: u32 = 270;
/// The features across the noise texture.
const BANKS_PER_REPEAT: f64 = 8.0;

/// Pixels to the side of one of the march's texels.
fn texel_px(size: UVec2) -> u32 {
    size.y.div_ceil(MAX_ROWS).max(2)
}

/// Banks `size_m` wide, which drift at `speed` times the wind's.
fn pattern(plan: &Plan, size_m: f64, speed: f64) -> MistPattern {
    let period_m = BANKS_PER_REPEAT * size_m;
    let moved_m = plan.lens.origin.xz().as_dvec2() - plan.drift_m * speed;
    let offset = hash::unit2(plan.frame.seed).as_dvec2() + moved_m / period_m;
    MistPattern {
        offset: offset.rem_euclid(DVec2::ONE).as_vec2(),
        repeats_per_m: period_m.recip() as f32,
        ..Zeroable::zeroed()
    }
}

struct Targets {
    /// The colour and the mean extinction along each ray.
    marched: Image,
    distances: Image,
    smoothed: Image,
}

impl Targets {
    fn new(device: &Arc<Device>, size: UVec2) -> Result<Self> {
        let size = size.map(|side| side.div_ceil(texel_px(size)));
        let image = |name, format| Image::new(device, name, ImageDesc::storage(format, size));
        Ok(Self {
            marched: image("mist marched", Format::R16G16B16A16_SFLOAT)?,
            distances: image("mist distances", Format::R32_SFLOAT)?,
            smoothed: image("mist smoothed", Format::R16G16B16A16_SFLOAT)?,
        })
    }
}

pub struct Mist {
    uniform: Uniform<MistFrame>,
    targets: OnDemand<Targets>,
    march: Kernel,
    smooth: Kernel,
    composite: Kernel,
}

impl Mist {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            uniform: Uniform::new(device, "mist frame")?,
            targets: OnDemand::none(),
            march: Kernel::new(&shaders::MIST_MARCH_COMP),
            smooth: Kernel::new(&shaders::MIST_SMOOTH_COMP),
            composite: Kernel::new(&shaders::MIST_COMPOSITE_COMP),
        })
    }

    /// Returns whether the mist differs from the last frame's.
    pub fn plan(&mut self, plan: &Plan, scene: &Scene) -> bool {
        /// Banks lag behind the wind, which is slow near the ground. The broad ones lag more, so the
        /// pattern changes as it drifts; their size is no whole multiple, so that it never repeats.
        const BANK_SPEED: f64 = 0.5;
        const BROAD_SPEED: f64 = 0.3;
        const BROAD_SIZE: f64 = 5.37;
        let mist = &scene.mist;
        if mist.valley + mist.ground == 0.0 || !plan.embedding.has_sky() {
            return self.uniform.set(MistFrame::zeroed());
        }
        let size_m = f64::from(mist.patch_size);
        self.uniform.set(MistFrame {
            banks: pattern(plan, size_m, BANK_SPEED),
            broad_banks: pattern(plan, BROAD_SIZE * size_m, BROAD_SPEED),
            albedo: mist.color.linear(),
            patchiness: mist.patchiness,
            valley_per_m: 1e-3 * mist.valley,
            level_m: mist.level - plan.lens.origin.y as f32,
            fade_m: mist.fade,
            ground_per_m: 1e-3 * mist.ground,
            height_m: mist.height,
            steps: plan.preset.mist_steps,
            texel_px: texel_px(plan.sizes.room) as i32,
            ..Zeroable::zeroed()
        })
    }

    pub fn upload(&mut self, commands: &mut Commands, plan: &Plan) -> Result<()> {
        let size = (self.uniform.steps > 0).then_some(plan.sizes.room);
        self.targets.fit(commands, size, Targets::new)?;
        size.map_or(Ok(()), |_| self.uniform.upload(commands, plan))
    }

    pub fn record(
        &self,
        commands: &mut Commands,
        surfaces: Surfaces,
        shading: &Shading,
    ) -> Result<()> {
        let Some(own) = self.targets.get() else {
            return Ok(());
        };
        let inputs: Inputs = &[self, &surfaces, shading];
        let has_meshes = [surfaces.meshes.any().into()];
        commands.pass(c"mist", |commands| {
            let marched = [&own.marched, &own.distances];
            commands.fill(&self.march, &has_meshes, inputs, &marched)?;
            commands.fill(&self.smooth, &[], inputs, &[&own.smoothed])?;
            shading.barrier(commands, ComputeWrite, ComputeWrite);
            commands.dispatch_over(&self.composite, &[], inputs, shading.radiance().size())
        })
    }
}

impl Bindings for Mist {
    fn get(&self, binding: Binding) -> Option<Descriptor> {
        Some(match binding {
            Binding::MistFrame => self.uniform.descriptor(),
            Binding::MistMarched => self.targets.get()?.marched.descriptor(),
            Binding::MistDistances => self.targets.get()?.distances.descriptor(),
            Binding::MistSmoothed => self.targets.get()?.smoothed.descriptor(),
            _ => return None,
        })
    }
}
