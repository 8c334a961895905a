//! From radiance to the picture: anti-aliasing, depth of field, motion blur, bloom, local exposure and the tone map.

mod depth_of_field;
mod motion_blur;
mod temporal;
mod white_balance;

use std::sync::Arc;

use ash::vk::{Format, ImageUsageFlags};
use bytemuck::Zeroable;
use glam::{Mat4, UVec2, Vec3Swizzles};

use self::depth_of_field::DepthOfField;
use self::motion_blur::MotionBlur;
use self::temporal::Temporal;
use super::frame::{Common, Plan, Uniform};
use super::options::{Stage, View};
use super::shading::Shading;
use super::visibility::Visibility;
use crate::gpu::Access::{ComputeRead, ComputeWrite};
use crate::gpu::shaders::{
    self, BLOOM_STEPS, BLOOM_STRIDE, Binding, Defocus, HISTORY_MOVING, PostFrame,
};
use crate::gpu::{
    Bindings, Commands, Descriptor, Device, Image, ImageDesc, Inputs, Kernel, Result, Retired,
    Sampling,
};
use crate::math::smoothstep;
use crate::scene::{Scene, ToneMap};

/// All that has the size of the output.
pub struct Targets(temporal::Targets, Finishing);

impl Targets {
    pub fn new(device: &Arc<Device>, size: UVec2) -> Result<Self> {
        let temporal = temporal::Targets::new(device, size)?;
        Ok(Self(temporal, Finishing::new(device, size)?))
    }
}

/// For a picture of a size. It is sized from its last mip, so that each halves exactly.
fn bloom_desc(size: UVec2) -> ImageDesc {
    let last_mip = (BLOOM_STEPS - 1) * BLOOM_STRIDE;
    let last_size = size.map(|side| side.div_ceil(1 << (last_mip + BLOOM_STRIDE)));
    let desc = ImageDesc::storage(Format::R16G16B16A16_SFLOAT, last_size << last_mip);
    desc.sampled(Sampling::Clamped).with_mips(last_mip + 1)
}

/// The zones of the light meter.
const ZONES: UVec2 = UVec2::new(12, 8);
/// The luminance under which a zone opens up.
const METER_KEY: f32 = 0.17;

struct Finishing {
    bloom: Image,
    metered: Image,
    /// sRGB-encoded bytes.
    picture: Image,
}

impl Finishing {
    fn new(device: &Arc<Device>, size: UVec2) -> Result<Self> {
        let picture = ImageDesc::storage(Format::R8G8B8A8_UNORM, size)
            .also(ImageUsageFlags::COLOR_ATTACHMENT);
        let metered = ImageDesc::storage(Format::R16G16B16A16_SFLOAT, ZONES);
        Ok(Self {
            bloom: Image::new(device, "bloom", bloom_desc(size))?,
            metered: Image::new(device, "metered", metered.sampled(Sampling::Clamped))?,
            picture: Image::new(device, "picture", picture)?,
        })
    }
}

pub struct Post {
    uniform: Uniform<PostFrame>,
    targets: Finishing,
    temporal: Temporal,
    depth_of_field: DepthOfField,
    motion_blur: MotionBlur,
    has_shutter: bool,
    bloom: Kernel,
    meter: Kernel,
    tone_map: Kernel,
    tone_map_constants: [u32; 2],
}

impl Post {
    pub fn new(device: &Arc<Device>, Targets(temporal, targets): Targets) -> Result<Self> {
        Ok(Self {
            uniform: Uniform::new(device, "post frame")?,
            targets,
            temporal: Temporal::new(temporal),
            depth_of_field: DepthOfField::new(),
            motion_blur: MotionBlur::new(),
            has_shutter: false,
            bloom: Kernel::new(&shaders::POST_BLOOM_COMP),
            meter: Kernel::new(&shaders::POST_METER_COMP),
            tone_map: Kernel::new(&shaders::POST_TONE_MAP_COMP),
            tone_map_constants: [0; 2],
        })
    }

    pub fn resize(&mut self, Targets(temporal, targets): Targets, retired: &mut Retired) {
        retired.replace(&mut self.targets, targets);
        self.temporal.resize(temporal, retired);
    }

    pub fn has_history(&self) -> bool {
        self.temporal.has_history()
    }

    pub fn resolved(&self) -> &Image {
        self.temporal.resolved()
    }

    fn defocused(&self) -> &Image {
        self.depth_of_field.output().unwrap_or(self.resolved())
    }

    /// The radiance that reaches the sensor, through the lens and the shutter.
    pub fn exposed(&self) -> &Image {
        self.motion_blur.output().unwrap_or(self.defocused())
    }

    pub fn picture(&self) -> &Image {
        &self.targets.picture
    }

    /// Returns what the history is good for, as a `HISTORY_` constant. `has_changed` says whether
    /// anything that is drawn differs from the last frame.
    pub fn plan(&mut self, plan: &Plan, scene: &Scene, view: &View, has_changed: bool) -> u32 {
        let sun = view.sun.as_ref().unwrap_or(&scene.sun);
        let adaptation = white_balance::adaptation(scene.camera.white_balance, scene.camera.tint);
        let is_agx = scene.render.tone_map == ToneMap::Agx;
        self.tone_map_constants = [is_agx.into(), adaptation.is_some().into()];
        let is_picture = plan.embedding.stage == Stage::Picture;
        let defocus = depth_of_field::describe(&scene.camera, plan).filter(|_| is_picture);
        self.has_shutter = is_picture && scene.camera.shutter > 0.0;
        self.uniform.set(PostFrame {
            defocus: defocus.unwrap_or(Defocus::zeroed()),
            white_balance: Mat4::from_mat3(adaptation.unwrap_or_default()),
            size_px: self.picture().size(),
            whole_px: plan.whole_picture_px(),
            gain: gain_under_trees(plan),
            meter_key: METER_KEY * scene.render.exposure.exp2(),
            // Dusk and night stay dark.
            local_stops: scene.render.local_exposure * smoothstep(0.0, 0.15, sun.direction().y),
            bloom: if plan.preset.has_fine_detail {
                scene.render.bloom
            } else {
                0.0
            },
            ..Zeroable::zeroed()
        });
        self.temporal.plan(plan, has_changed)
    }

    /// Follows [`Plan::place_samples`].
    pub fn plan_shutter(&mut self, plan: &mut Plan, scene: &Scene) {
        if !self.has_shutter && !plan.still.is_centred {
            return;
        }
        let shutter_steps = match plan.step_s {
            step_s if step_s > f32::EPSILON => scene.camera.shutter / step_s,
            // The view changes while time stands still, and anti-aliasing needs the true vectors.
            _ if plan.frame.history == HISTORY_MOVING => 0.0,
            _ => scene.camera.shutter / plan.look_back(scene),
        };
        self.uniform.set(PostFrame {
            shutter_steps,
            streak_tile_px: motion_blur::tile_px(self.uniform.size_px),
            ..*self.uniform
        });
    }

    pub fn upload(&mut self, commands: &mut Commands, plan: &Plan) -> Result<()> {
        self.temporal.allocate(commands.device())?;
        let bloom = bloom_desc(self.uniform.whole_px);
        if bloom.size != self.targets.bloom.size() {
            let bloom = Image::new(commands.device(), "bloom", bloom)?;
            commands.retired().replace(&mut self.targets.bloom, bloom);
        }
        let size = self.uniform.size_px;
        let has_lens = self.uniform.defocus.far_radius_px > 0.0;
        self.depth_of_field
            .fit(commands, has_lens.then_some(size))?;
        self.motion_blur
            .fit(commands, self.has_shutter.then_some(size))?;
        self.uniform.upload(commands, plan)
    }

    /// Readies new targets, before any pass reads the history.
    pub fn open(&self, commands: &mut Commands) {
        self.temporal.open(commands);
        commands.initialize(&self.targets.bloom);
        commands.initialize(&self.targets.metered);
        commands.initialize(&self.targets.picture);
    }

    pub fn antialias(
        &self,
        commands: &mut Commands,
        common: &Common,
        visibility: &Visibility,
        shading: &Shading,
    ) -> Result<()> {
        (self.temporal).record(commands, &[self, common, visibility, shading])
    }

    /// Blurs what is out of focus, and then what moves.
    pub fn expose(
        &self,
        commands: &mut Commands,
        common: &Common,
        visibility: &Visibility,
        shading: &Shading,
    ) -> Result<()> {
        let inputs: Inputs = &[self, common, visibility, shading];
        self.depth_of_field
            .record(commands, self.resolved(), inputs)?;
        self.motion_blur.record(commands, self.defocused(), inputs)
    }

    /// Leaves the picture as a `ComputeWrite`.
    pub fn finish(&self, commands: &mut Commands, common: &Common) -> Result<()> {
        let Finishing {
            bloom,
            metered,
            picture,
        } = &self.targets;
        let is_metered = self.uniform.local_stops > 0.0;
        if self.uniform.bloom > 0.0 || is_metered {
            commands.pass(c"bloom", |commands| {
                commands.barrier(&[(bloom, ComputeRead, ComputeWrite)]);
                let mut source = self.exposed().descriptor();
                for mip in (0..BLOOM_STEPS).map(|step| step * BLOOM_STRIDE) {
                    let target = bloom.mip_descriptor(mip);
                    let inputs: Inputs = &[
                        &(Binding::BloomSource, source),
                        &(Binding::BloomTarget, target),
                        self,
                        common,
                    ];
                    let reads_tile = mip == 0 && self.uniform.whole_px != self.uniform.size_px;
                    commands.dispatch_over(
                        &self.bloom,
                        &[reads_tile.into()],
                        inputs,
                        bloom.size() >> mip,
                    )?;
                    commands.barrier(&[(bloom, ComputeWrite, ComputeWrite)]);
                    source = target;
                }
                if is_metered {
                    commands.barrier(&[(metered, ComputeRead, ComputeWrite)]);
                    commands.dispatch_over(&self.meter, &[], &[self, common], ZONES)?;
                    commands.barrier(&[(metered, ComputeWrite, ComputeRead)]);
                }
                Ok(())
            })?;
        }
        commands.barrier(&[(picture, ComputeRead, ComputeWrite)]);
        commands.pass_over(
            c"tone_map",
            &self.tone_map,
            &self.tone_map_constants,
            &[self, common],
            picture.size(),
        )
    }
}

/// A light meter under a closed wood reads several stops lower, and the camera makes up for some of
/// them. It goes by the eye's place alone, so exposure never pumps as the view turns.
fn gain_under_trees(plan: &Plan) -> f32 {
    const STOPS: f32 = 2.0;
    /// It opens up between these heights above the ground: from over the tree tops to under the crowns.
    const HEIGHTS_M: [f32; 2] = [26.0, 3.0];
    let eye_m = plan.lens.origin.as_dvec3() + plan.lens.eye.as_dvec3();
    let shade = plan.ground.shade(eye_m.xz());
    (STOPS * shade * shade * smoothstep(HEIGHTS_M[0], HEIGHTS_M[1], plan.lens.eye_height_m)).exp2()
}

impl Bindings for Post {
    fn get(&self, binding: Binding) -> Option<Descriptor> {
        Some(match binding {
            Binding::PostFrame => self.uniform.descriptor(),
            Binding::Exposed => self.exposed().descriptor(),
            Binding::Bloom => self.targets.bloom.descriptor(),
            Binding::Metered => self.targets.metered.descriptor(),
            Binding::Picture => self.targets.picture.descriptor(),
            _ => return self.temporal.get(binding),
        })
    }
}
