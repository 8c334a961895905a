//! What an engine says about its own frame.

use ash::vk;
use glam::{Vec2, Vec3};

use super::{InputImage, SunShadow};
use crate::Camera;
use crate::render::Error;

/// Where the frame stops. The passes after that point are not recorded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Unlit surfaces, for the engine's own lighting. There is no sky, haze or water.
    GBuffer,
    /// Linear HDR colour, one sample a pixel, with coverage in alpha.
    Lit,
    /// Linear HDR colour after temporal anti-aliasing.
    Antialiased,
    /// The finished picture: bloom, the tone map and overlays too.
    #[default]
    Picture,
}

impl Stage {
    pub(in crate::render) fn is_lit(self) -> bool {
        self != Self::GBuffer
    }

    pub(in crate::render) fn is_antialiased(self) -> bool {
        matches!(self, Self::Antialiased | Self::Picture)
    }
}

/// How a projection turns distance along the line of sight into depth. With an orthographic camera that
/// is linear, the near plane may be at or behind the eye, and an infinite far plane is taken as
/// [`Camera::ORTHOGRAPHIC_RANGE_M`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DepthRange {
    near_m: f32,
    far_m: f32,
    is_reversed: bool,
}

impl DepthRange {
    /// 0 at the near plane and 1 at the far plane, which may be at [`f32::INFINITY`].
    pub fn standard(near_m: f32, far_m: f32) -> Self {
        Self {
            near_m,
            far_m,
            is_reversed: false,
        }
    }

    /// 1 at the near plane and 0 at the far plane, which may be at [`f32::INFINITY`].
    pub fn reversed(near_m: f32, far_m: f32) -> Self {
        Self {
            near_m,
            far_m,
            is_reversed: true,
        }
    }

    /// The depth where nothing was drawn.
    pub(in crate::render) fn far_depth(self) -> f32 {
        f32::from(!self.is_reversed)
    }

    /// The scale and offset that turn the distance from an eye `advance_m` ahead into an orthographic depth.
    pub(in crate::render) fn linear_scale_and_offset(self, advance_m: f32) -> (f32, f32) {
        let far_m = if self.far_m.is_finite() {
            self.far_m
        } else {
            Camera::ORTHOGRAPHIC_RANGE_M
        };
        let per_m = (2.0 * self.far_depth() - 1.0) / (far_m - self.near_m);
        (per_m, self.far_depth() + per_m * (advance_m - far_m))
    }

    /// The scale and offset that turn the renderer's own depth into a perspective one.
    pub(in crate::render) fn scale_and_offset(self) -> (f32, f32) {
        let near_share = f64::from(self.near_m) / f64::from(self.far_m);
        let scale = f64::from(self.near_m) / f64::from(Camera::NEAR_M) / (1.0 - near_share);
        let offset = -near_share / (1.0 - near_share);
        match self.is_reversed {
            true => (scale as f32, offset as f32),
            false => (-scale as f32, (1.0 - offset) as f32),
        }
    }
}

impl Default for DepthRange {
    /// The renderer's own: reversed, from [`Camera::NEAR_M`] to infinity.
    fn default() -> Self {
        Self::reversed(Camera::NEAR_M, f32::INFINITY)
    }
}

/// The engine's daylight, in the units of its colour buffer: if that is pre-exposed, so is this. A
/// white matt surface under an irradiance of π has the value 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// Linear RGB irradiance from the sun, on a surface that faces it.
    pub sun_irradiance: Vec3,
    /// Linear RGB irradiance from the sky, on level ground.
    pub sky_irradiance: Vec3,
}

impl Light {
    /// Light from sun and sky. The sun's direction is [`View::sun`](crate::render::View::sun).
    pub fn new(sun_irradiance: Vec3, sky_irradiance: Vec3) -> Self {
        Self {
            sun_irradiance,
            sky_irradiance,
        }
    }
}

/// How a frame joins the engine's. Any field may change between two frames. By default the renderer
/// draws everything, as it does on its own.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Embedding {
    /// Where the frame stops, and so what [`Outputs`](crate::render::Outputs) holds.
    pub stage: Stage,
    /// Whether to draw the ground and its water. Without them, give the engine's ground as
    /// [`Self::depth`]: distant grass is shaded onto it.
    pub terrain: bool,
    /// Whether to draw the sky, its haze and the shadows of its clouds.
    pub sky: bool,
    /// The convention of [`Self::depth`], and of the depth that is handed back.
    pub depth_range: DepthRange,
    /// The engine's depth buffer, cleared to the far plane. Its surfaces hide the grass behind them.
    pub depth: Option<InputImage>,
    /// The engine's linear colour. With it, the colour that is handed back is the whole picture.
    pub color: Option<InputImage>,
    /// Where the engine's sample lies from each pixel's centre, in pixels right and down, at most 1.
    /// Without it there is no jitter, unless the renderer anti-aliases and has no engine's image to
    /// match.
    pub jitter_px: Option<Vec2>,
    /// The light to shade with. Without it the scene's sky gives the light, exposed so that 0.18 is
    /// a middle grey.
    pub light: Option<Light>,
    /// The shadows that the engine's objects cast from the sun.
    pub sun_shadow: Option<SunShadow>,
}

impl Default for Embedding {
    fn default() -> Self {
        Self {
            stage: Stage::default(),
            terrain: true,
            sky: true,
            depth_range: DepthRange::default(),
            depth: None,
            color: None,
            jitter_px: None,
            light: None,
            sun_shadow: None,
        }
    }
}

impl Embedding {
    pub(in crate::render) fn check(&self, camera: &Camera) -> Result<(), Error> {
        let DepthRange { near_m, far_m, .. } = self.depth_range;
        let is_light = |irradiance: Vec3| irradiance.is_finite() && irradiance.min_element() >= 0.0;
        let problem = if !((near_m > 0.0 || camera.orthographic_m.is_some() && near_m.is_finite())
            && far_m > near_m)
        {
            "the depth range is not valid; give a near plane above 0 and a far plane beyond it, also when depth is reversed"
        } else if self
            .jitter_px
            .is_some_and(|jitter| !jitter.abs().cmple(Vec2::ONE).all())
        {
            "the jitter is not valid; give it in pixels, from -1 to 1"
        } else if self.light.is_some_and(|light| {
            !(is_light(light.sun_irradiance) && is_light(light.sky_irradiance))
        }) {
            "the light is not valid; give irradiances that are finite and not negative"
        } else if self.sun_shadow.is_some_and(|shadow| !shadow.is_valid()) {
            "the shadow cascades are not valid; give one to four, each with an orthographic matrix"
        } else if [
            self.depth,
            self.color,
            self.sun_shadow.map(|shadow| shadow.image),
        ]
        .iter()
        .flatten()
        .any(|image| image.view == vk::ImageView::null())
        {
            "an input image has a null view; give `None` for an image that the engine lacks"
        } else {
            return Ok(());
        };
        Err(Error::Invalid(problem.into()))
    }

    pub(in crate::render) fn has_sky(&self) -> bool {
        self.sky && self.stage.is_lit()
    }

    /// Whether the engine draws part of the picture, which may change unseen.
    pub(in crate::render) fn has_inputs(&self) -> bool {
        self.depth.is_some() || self.color.is_some() || self.sun_shadow.is_some()
    }

    /// The jitter, unless it is the renderer's to choose.
    pub(in crate::render) fn fixed_jitter_px(&self) -> Option<Vec2> {
        let is_free = self.stage.is_antialiased() && !self.has_inputs();
        self.jitter_px.or((!is_free).then_some(Vec2::ZERO))
    }
}
