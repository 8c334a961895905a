//! Cumulus: its volumes, its shadows, and a picture of it that is marched a part at a time.

use std::sync::Arc;

use ash::vk::Format;
use bytemuck::Zeroable;
use glam::{DVec2, DVec3, UVec2, Vec3, Vec3Swizzles};

use super::cloud_layer;
use crate::gpu::Access::{self, ComputeRead, ComputeWrite};
use crate::gpu::shaders::{
    self, Binding, CLOUD_FIELD_LEVELS, CLOUD_FIELD_SIDE, CLOUD_NOISE_SIDE, CLOUD_PERIOD_M,
    CLOUD_REFRESH_FRAMES, CloudLayer, CloudRefresh, GROUP_SIDE, SHEET_PERIOD_M, SkyFrame,
};
use crate::gpu::{
    Bindings, Commands, Descriptor, Device, Image, ImageDesc, Inputs, Kernel, Result, Sampling,
};
use crate::procedural::{cloud_field, cloud_texture};
use crate::render::frame::{Plan, Texture, Uniform};
use crate::scene::Scene;

const GRID: cloud_field::Grid = cloud_field::Grid {
    side: CLOUD_FIELD_SIDE,
    levels: CLOUD_FIELD_LEVELS,
    period_m: CLOUD_PERIOD_M,
};

/// The sizes of the [`Targets`]. Those that are not needed have one texel.
#[derive(Clone, Copy, PartialEq)]
struct Sizes {
    picture: UVec2,
    panorama: u32,
    shadows: u32,
}

impl Sizes {
    const NONE: Self = Self {
        picture: UVec2::ONE,
        panorama: 1,
        shadows: 1,
    };

    fn of(plan: &Plan, has_water: bool) -> Self {
        /// The least and greatest side of the shadow map: 128 m and 32 m to a texel.
        const SHADOW_SIDES: [u32; 2] = [256, 1024];
        let size = plan.sizes.room.as_vec2() * plan.preset.cloud_scale;
        let picture = size.ceil().as_uvec2();
        let side = picture.min_element();
        Self {
            picture,
            panorama: if has_water { side } else { 1 },
            shadows: (2 * side)
                .next_power_of_two()
                .clamp(SHADOW_SIDES[0], SHADOW_SIDES[1]),
        }
    }
}

struct Targets {
    sizes: Sizes,
    /// Radiance and transmittance. A frame writes one, and reads the other as its history.
    pictures: [Image; 2],
    /// Likewise, the distances to the clouds' front and middle.
    distances: [Image; 2],
    /// The whole sky, for water to mirror.
    panorama: Image,
    shadows: Image,
}

impl Targets {
    fn new(device: &Arc<Device>, sizes: Sizes) -> Result<Self> {
        let image = |name: &str, format: Format, size: UVec2, sampling: Sampling| {
            Image::new(
                device,
                name,
                ImageDesc::storage(format, size).sampled(sampling),
            )
        };
        let color = |name, size| image(name, Format::R16G16B16A16_SFLOAT, size, Sampling::Clamped);
        let pair = |name, size, sampling| image(name, Format::R16G16_SFLOAT, size, sampling);
        Ok(Self {
            sizes,
            pictures: [
                color("cloud picture 0", sizes.picture)?,
                color("cloud picture 1", sizes.picture)?,
            ],
            distances: [
                pair("cloud distances 0", sizes.picture, Sampling::Clamped)?,
                pair("cloud distances 1", sizes.picture, Sampling::Clamped)?,
            ],
            panorama: color("cloud panorama", UVec2::splat(sizes.panorama))?,
            shadows: pair(
                "cloud shadows",
                UVec2::splat(sizes.shadows),
                Sampling::Repeating,
            )?,
        })
    }
}

/// What a frame's clouds were drawn for.
#[derive(Clone, Copy)]
struct Drawn {
    /// Without the sun, which may creep.
    weather: SkyFrame,
    sizes: Sizes,
    steps: u32,
    key_light: Vec3,
    is_night: bool,
    eye_m: DVec3,
    focal_px: f32,
}

impl Drawn {
    /// Whether the picture of the `last` frame is near enough to be brought up to date in parts.
    fn follows(&self, last: &Self) -> bool {
        /// The most that may change in a frame.
        const TURN_RAD: f32 = 0.002;
        const TRAVEL_M: f64 = 100.0;
        const ZOOM: f32 = 0.05;
        (self.weather, self.sizes, self.steps, self.is_night)
            == (last.weather, last.sizes, last.steps, last.is_night)
            && self.key_light.distance(last.key_light) < TURN_RAD
            && self.eye_m.distance(last.eye_m) < TRAVEL_M
            && (self.focal_px / last.focal_px - 1.0).abs() < ZOOM
    }
}

pub struct Clouds {
    noise: Texture,
    field: Texture,
    /// The cover that the field was made for, and the height of its highest heap.
    made: Option<(f32, f32)>,
    targets: Targets,
    /// Which of the pictures is the newer.
    current: usize,
    land_m: Option<f32>,
    /// `None` if this frame has no clouds.
    drawn: Option<Drawn>,
    refresh: Uniform<CloudRefresh>,
    /// If not, this frame's picture is the last one's.
    is_picture_stale: bool,
    /// Frames to go until every texel has been marched since the last change.
    stale_frames: u32,
    are_shadows_stale: bool,
    may_hide_land: bool,
    march: Kernel,
    cast_shadows: Kernel,
}

impl Clouds {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            noise: Texture::empty("cloud noise"),
            field: Texture::empty("cloud field"),
            made: None,
            targets: Targets::new(device, Sizes::NONE)?,
            current: 0,
            land_m: None,
            drawn: None,
            refresh: Uniform::new(device, "cloud refresh")?,
            is_picture_stale: false,
            stale_frames: 0,
            are_shadows_stale: false,
            may_hide_land: false,
            march: Kernel::new(&shaders::SKY_CLOUD_PICTURE_COMP),
            cast_shadows: Kernel::new(&shaders::SKY_CLOUD_SHADOWS_COMP),
        })
    }

    /// Decides what this frame must draw, and returns where the clouds are.
    pub fn plan(
        &mut self,
        plan: &Plan,
        scene: &Scene,
        weather: &SkyFrame,
        has_water: bool,
    ) -> CloudLayer {
        self.land_m = cloud_layer::land_altitude_m(plan, scene, self.land_m);
        let origin_m = cloud_layer::origin_m(plan, scene, self.land_m.unwrap_or(0.0));
        let [wrapped_m, sheet_origin_m] = [CLOUD_PERIOD_M, SHEET_PERIOD_M]
            .map(|period_m| origin_m.xz().rem_euclid(DVec2::splat(period_m.into())));
        let mut layer = CloudLayer {
            origin_m: DVec3::new(wrapped_m.x, origin_m.y, wrapped_m.y).as_vec3(),
            sheet_origin_m: sheet_origin_m.as_vec2(),
            steps: plan.preset.cloud_steps,
            ..Zeroable::zeroed()
        };
        let last = self.drawn.take().filter(|_| !plan.has_new_shaders);
        (self.is_picture_stale, self.are_shadows_stale) = (false, false);
        self.may_hide_land = false;
        if weather.cloud_cover > 0.0 {
            layer.top_m = self.make_volumes(weather.cloud_cover);
            let drawn = Drawn {
                weather: SkyFrame {
                    sun: Vec3::ZERO,
                    nightfall: 0.0,
                    engine_sun_irradiance: Vec3::ZERO,
                    engine_sky_irradiance: Vec3::ZERO,
                    ..*weather
                },
                sizes: Sizes::of(plan, has_water),
                steps: layer.steps,
                key_light: plan.frame.sun,
                is_night: weather.nightfall > 0.0,
                eye_m: origin_m + plan.frame.eye.as_dvec3(),
                focal_px: plan.frame.focal_px,
            };
            self.are_shadows_stale = last.is_none_or(|last| {
                (last.weather, last.sizes, last.key_light)
                    != (drawn.weather, drawn.sizes, drawn.key_light)
            });
            self.plan_refresh(plan, drawn, last);
            self.may_hide_land = cloud_layer::highest_m(plan) + layer.origin_m.y > 0.0;
            self.drawn = Some(drawn);
        }
        layer
    }

    /// Makes those that are missing or stale, and returns the height of the highest heap.
    fn make_volumes(&mut self, cover: f32) -> f32 {
        let volume = |side: u32, slices: u32| {
            ImageDesc::texture(Format::R16_SFLOAT, UVec2::splat(side)).volume(slices)
        };
        match self.made {
            Some((made_for, top_m)) if made_for == cover => return top_m,
            Some(_) => {}
            None => self.noise.set(
                volume(CLOUD_NOISE_SIDE, CLOUD_NOISE_SIDE),
                vec![cloud_texture::generate(CLOUD_NOISE_SIDE)],
            ),
        }
        let field = cloud_field::generate(GRID, cover);
        (self.field).set(volume(GRID.side, GRID.levels), vec![field.texels]);
        self.made = Some((cover, field.top_m));
        field.top_m
    }

    fn plan_refresh(&mut self, plan: &Plan, drawn: Drawn, last: Option<Drawn>) {
        let mut refresh = CloudRefresh::zeroed();
        match last.filter(|last| !plan.afresh && drawn.follows(last)) {
            None => (refresh.is_whole, self.stale_frames) = (1, 0),
            Some(last) => {
                if plan.has_changed || drawn.eye_m != last.eye_m {
                    self.stale_frames = CLOUD_REFRESH_FRAMES + 1;
                }
                if self.stale_frames == 0 {
                    return;
                }
                self.stale_frames -= 1;
                refresh.turn = self.refresh.turn.wrapping_add(1);
                refresh.travel_m = (drawn.eye_m - last.eye_m).as_vec3();
            }
        }
        self.refresh.set(refresh);
        (self.is_picture_stale, self.current) = (true, 1 - self.current);
    }

    /// The altitude that their height is measured from, once it is known.
    pub fn land_m(&self) -> Option<f32> {
        self.land_m
    }

    pub fn may_hide_land(&self) -> bool {
        self.may_hide_land
    }

    pub fn upload(&mut self, commands: &mut Commands, plan: &Plan) -> Result<()> {
        let sizes = self.drawn.map_or(Sizes::NONE, |drawn| drawn.sizes);
        if sizes != self.targets.sizes {
            let targets = Targets::new(commands.device(), sizes)?;
            commands.retired().replace(&mut self.targets, targets);
        }
        self.refresh.upload(commands, plan)?;
        self.noise.upload(commands)?;
        self.field.upload(commands)
    }

    /// `inputs` must hold the sky's tables and light, and these clouds.
    pub fn record(&self, commands: &mut Commands, inputs: Inputs) -> Result<()> {
        let Targets {
            pictures,
            distances,
            panorama,
            shadows,
            ..
        } = &self.targets;
        for image in pictures.iter().chain(distances).chain([panorama, shadows]) {
            commands.initialize(image);
        }
        if self.are_shadows_stale {
            commands.barrier(&[(shadows, ComputeRead, ComputeWrite)]);
            let kernel = &self.cast_shadows;
            commands.pass_over(c"cloud_shadows", kernel, &[], inputs, shadows.size())?;
            commands.barrier(&[(shadows, ComputeWrite, ComputeRead)]);
        }
        if !self.is_picture_stale {
            return Ok(());
        }
        let written = [&pictures[self.current], &distances[self.current], panorama];
        let barrier = |commands: &mut Commands, from: Access, to: Access| {
            commands.barrier(&written.map(|image| (image as _, from, to)));
        };
        barrier(commands, ComputeRead, ComputeWrite);
        commands.pass(c"clouds", |commands| {
            commands.bind_kernel(&self.march, &[], inputs)?;
            // The panorama is no larger than the picture, and is the second layer of groups.
            let groups = written[0].size().map(|side| side.div_ceil(GROUP_SIDE));
            let layers = 1 + u32::from(panorama.size() != UVec2::ONE);
            commands.dispatch([groups.x, groups.y, layers]);
            Ok(())
        })?;
        barrier(commands, ComputeWrite, ComputeRead);
        Ok(())
    }
}

impl Bindings for Clouds {
    fn get(&self, binding: Binding) -> Option<Descriptor> {
        let (targets, earlier) = (&self.targets, 1 - self.current);
        Some(match binding {
            Binding::CloudRefresh => self.refresh.descriptor(),
            Binding::CloudNoise => self.noise.descriptor()?,
            Binding::CloudField => self.field.descriptor()?,
            Binding::CloudPicture => targets.pictures[self.current].descriptor(),
            Binding::CloudDistances => targets.distances[self.current].descriptor(),
            Binding::EarlierCloudPicture => targets.pictures[earlier].descriptor(),
            Binding::EarlierCloudDistances => targets.distances[earlier].descriptor(),
            Binding::CloudPanorama => targets.panorama.descriptor(),
            Binding::CloudShadows => targets.shadows.descriptor(),
            _ => return None,
        })
    }
}
