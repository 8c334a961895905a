//! From radiance to the picture: anti-aliasing, depth of field, motion blur, bloom, local exposure and the tone map.

mod depth_of_field;
mod glare;
mod motion_blur;
mod temporal;
mod white_balance;

use std::sync::Arc;

use ash::vk::{Format, ImageUsageFlags};
use bytemuck::Zeroable;
use glam::{Mat4, UVec2, Vec3Swizzles};

use self::depth_of_field::DepthOfField;
use self::glare::Glare;
use self::motion_blur::MotionBlur;
use self::temporal::Temporal;
use super::frame::{Common, Plan, Uniform};
use super::options::{Stage, View};
use super::shading::Shading;
use super::visibility::Visibility;
use crate::gpu::Access::{ComputeRead, ComputeWrite};
use crate::gpu::shaders::{self, Binding, Defocus, HISTORY_MOVING, PostFrame};
use crate::gpu::{
    Bindings, Commands, Descriptor, Device, Image, ImageDesc, Inputs, Kernel, Result, Retired,
};
use crate::math::smoothstep;
use crate::scene::{Scene, ToneMap};

/// The luminance under which a zone of the picture opens up.
const METER_KEY: f32 = 0.17;

/// All that has the size of the output.
pub struct Targets {
    temporal: temporal::Targets,
    glare: glare::Targets,
    picture: Image,
}

impl Targets {
    pub fn new(device: &Arc<Device>, size: UVec2) -> Result<Self> {
        let picture = ImageDesc::storage(Format::R8G8B8A8_UNORM, size)
            .also(ImageUsageFlags::COLOR_ATTACHMENT);
        Ok(Self {
            temporal: temporal::Targets::new(device, size)?,
            glare: glare::Targets::new(device, size)?,
            picture: Image::new(device, "picture", picture)?,
        })
    }
}

pub struct Post {
    uniform: Uniform<PostFrame>,
    /// sRGB-encoded bytes.
    picture: Image,
    temporal: Temporal,
    depth_of_field: DepthOfField,
    motion_blur: MotionBlur,
    has_shutter: bool,
    glare: Glare,
    tone_map: Kernel,
    tone_map_constants: [u32; 2],
}

impl Post {
    pub fn new(device: &Arc<Device>, targets: Targets) -> Result<Self> {
        Ok(Self {
            uniform: Uniform::new(device, "post frame")?,
            picture: targets.picture,
            temporal: Temporal::new(targets.temporal),
            depth_of_field: DepthOfField::new(),
            motion_blur: MotionBlur::new(),
            has_shutter: false,
            glare: Glare::new(targets.glare),
            tone_map: Kernel::new(&shaders::POST_TONE_MAP_COMP),
            tone_map_constants: [0; 2],
        })
    }

    pub fn resize(&mut self, targets: Targets, retired: &mut Retired) {
        retired.replace(&mut self.picture, targets.picture);
        retired.replace(&mut self.glare.targets, targets.glare);
        self.temporal.resize(targets.temporal, retired);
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
        &self.picture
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
        self.glare.fit(commands, self.uniform.whole_px)?;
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
        self.glare.open(commands);
        commands.initialize(&self.picture);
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
        let picture = &self.picture;
        self.glare
            .record(commands, &self.uniform, self.exposed(), &[self, common])?;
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
            Binding::Picture => self.picture.descriptor(),
            _ => {
                return self
                    .glare
                    .get(binding)
                    .or_else(|| self.temporal.get(binding));
            }
        })
    }
}
