//! The atmosphere's tables, the clouds, and the light that comes of them.

mod cloud_layer;
mod clouds;

use std::sync::Arc;

use ash::vk::Format;
use bytemuck::Zeroable;
use glam::{UVec2, Vec3};

use self::clouds::Clouds;
use super::frame::{Common, Plan, Uniform};
use super::options::View;
use super::terrain::Terrain;
use crate::gpu::Access::{ComputeRead, ComputeWrite};
use crate::gpu::shaders::{self, Binding, SkyFrame};
use crate::gpu::{
    Bindings, Buffer, Commands, Descriptor, Device, Image, ImageDesc, Kernel, Result, Sampling,
    Shader,
};
use crate::scene::{self, Scene};

/// The sky is made again after a climb of this much.
const CLIMB_STEP_M: i32 = 20;

/// A look-up table and the shader that fills it.
struct Lut {
    image: Image,
    kernel: Kernel,
}

/// What the tables were made for.
#[derive(Clone, Copy)]
struct Made {
    /// Without the place of its clouds.
    weather: SkyFrame,
    key_light: Vec3,
    has_engine_light: bool,
    altitude_m: i32,
    /// That the clouds, which shade the air, are measured from.
    land_m: Option<f32>,
}

pub struct Sky {
    uniform: Uniform<SkyFrame>,
    clouds: Clouds,
    transmittance: Lut,
    multiple_scattering: Lut,
    view: Lut,
    light: Buffer,
    meter: Kernel,
    relight: Kernel,
    made: Option<Made>,
    /// Whether this frame must make the tables that depend on the air alone.
    is_air_stale: bool,
    /// Whether it must make the sky as seen from the eye, and its light.
    is_view_stale: bool,
}

impl Sky {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let lut = |name: &str, size: [u32; 2], shader: &'static Shader| {
            let desc = ImageDesc::storage(Format::R16G16B16A16_SFLOAT, size.into());
            let kernel = Kernel::new(shader);
            Image::new(device, name, desc.sampled(Sampling::Clamped))
                .map(|image| Lut { image, kernel })
        };
        Ok(Self {
            uniform: Uniform::new(device, "sky frame")?,
            clouds: Clouds::new(device)?,
            transmittance: lut("transmittance", [256, 48], &shaders::SKY_TRANSMITTANCE_COMP)?,
            multiple_scattering: lut(
                "multiple scattering",
                [48, 16],
                &shaders::SKY_MULTIPLE_SCATTERING_COMP,
            )?,
            view: lut("sky view", [160, 64], &shaders::SKY_VIEW_COMP)?,
            light: Buffer::new(device, "light", size_of::<shaders::Light>())?,
            meter: Kernel::new(&shaders::SKY_LIGHT_COMP),
            relight: Kernel::new(&shaders::SKY_RELIGHT_COMP),
            made: None,
            is_air_stale: false,
            is_view_stale: false,
        })
    }

    /// Returns whether the weather differs from the last frame's.
    pub fn plan(&mut self, plan: &Plan, scene: &Scene, view: &View, terrain: &Terrain) -> bool {
        let (embedding, origin) = (&plan.embedding, plan.frame.origin);
        let sun = view.sun.as_ref().unwrap_or(&scene.sun).direction();
        let weather = SkyFrame {
            engine_sun_irradiance: embedding.light.map_or(Vec3::ZERO, |it| it.sun_irradiance),
            engine_sky_irradiance: embedding.light.map_or(Vec3::ZERO, |it| it.sky_irradiance),
            haze: scene.sky.haze,
            exposure: scene.render.exposure.exp2(),
            sun,
            nightfall: match embedding.light {
                Some(_) => 0.0,
                None => scene::Sky::nightfall(sun),
            },
            moon_phase: scene.sky.moon_phase,
            cirrus: scene.sky.cirrus,
            overcast: scene.sky.overcast,
            cloud_cover: if embedding.has_sky() {
                scene.sky.clouds
            } else {
                0.0
            },
            cloud_height_m: scene.sky.cloud_height,
            is_drawn: embedding.has_sky().into(),
            ..Zeroable::zeroed()
        };
        let layer = self
            .clouds
            .plan(plan, scene, &weather, terrain.draws_water());
        let wanted = Made {
            weather,
            key_light: plan.frame.sun,
            has_engine_light: embedding.light.is_some(),
            altitude_m: origin.y,
            land_m: self.clouds.land_m(),
        };
        let made = self.made.filter(|_| !plan.has_new_shaders);
        let holds = made.is_some_and(|made| {
            (made.weather, made.key_light, made.has_engine_light)
                == (weather, wanted.key_light, wanted.has_engine_light)
                && made.land_m == wanted.land_m
                && (made.altitude_m - origin.y).abs() <= CLIMB_STEP_M
        });
        let is_lit = embedding.stage.is_lit();
        self.is_air_stale = is_lit && made.is_none_or(|made| made.weather.haze != weather.haze);
        self.is_view_stale = is_lit && !holds;
        self.made = if self.is_view_stale {
            Some(wanted)
        } else {
            made
        };

        self.uniform.set(SkyFrame { layer, ..weather })
    }

    /// Whether a cloud can lie between the eye and the land.
    pub fn may_hide_land(&self) -> bool {
        self.clouds.may_hide_land()
    }

    pub fn upload(&mut self, commands: &mut Commands, plan: &Plan) -> Result<()> {
        self.clouds.upload(commands, plan)?;
        self.uniform.upload(commands, plan)
    }

    /// Makes the tables that are stale, each from the one before, and then the clouds.
    pub fn record(&self, commands: &mut Commands, plan: &Plan, common: &Common) -> Result<()> {
        let inputs: crate::gpu::Inputs = &[self, common];
        for (name, Lut { image, kernel }, is_stale) in [
            (c"sky_transmittance", &self.transmittance, self.is_air_stale),
            (
                c"sky_scattering",
                &self.multiple_scattering,
                self.is_air_stale,
            ),
            (c"sky_view", &self.view, self.is_view_stale),
        ] {
            commands.initialize(image);
            if is_stale {
                commands.barrier(&[(image, ComputeRead, ComputeWrite)]);
                commands.pass_over(name, kernel, &[], inputs, image.size())?;
                commands.barrier(&[(image, ComputeWrite, ComputeRead)]);
            }
        }
        if self.is_view_stale {
            commands.barrier(&[(&self.light, ComputeRead, ComputeWrite)]);
            commands.pass_over(c"sky_light", &self.meter, &[], inputs, UVec2::ONE)?;
            if plan.embedding.light.is_some() {
                commands.barrier(&[(&self.light, ComputeWrite, ComputeWrite)]);
                commands.pass_over(c"relight", &self.relight, &[], inputs, UVec2::ONE)?;
            }
            commands.barrier(&[(&self.light, ComputeWrite, ComputeRead)]);
        }
        self.clouds.record(commands, inputs)
    }
}

impl Bindings for Sky {
    fn get(&self, binding: Binding) -> Option<Descriptor> {
        Some(match binding {
            Binding::SkyFrame => self.uniform.descriptor(),
            Binding::Transmittance => self.transmittance.image.descriptor(),
            Binding::MultipleScattering => self.multiple_scattering.image.descriptor(),
            Binding::SkyView => self.view.image.descriptor(),
            Binding::Light => self.light.descriptor(),
            _ => return self.clouds.get(binding),
        })
    }
}
