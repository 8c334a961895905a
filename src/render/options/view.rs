//! What the caller says about each frame.

use glam::{DVec2, Vec2};

use super::{Lamp, Overlays, Still};
use crate::Camera;
use crate::render::Error;
use crate::scene::{MAX_LAMPS, Sun};
use crate::world::{Body, Moment, WindSource};

/// Which rasterisers draw the grass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Raster {
    /// Thin blades go through the compute rasteriser, where the device has 64-bit atomics.
    #[default]
    Hybrid,
    /// Every blade goes through the indexed draws.
    Hardware,
}

/// One frame's camera, time and movers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct View<'a> {
    /// The eye.
    pub camera: Camera,
    /// The scene's time in seconds. Up to 1,000 frames in which nothing changes are averaged into a
    /// smoother picture. A step backwards, or of more than a second, starts afresh.
    pub time_s: f64,
    /// The sun, if not the scene's.
    pub sun: Option<Sun>,
    /// Bodies besides the scene's movers. Keep each at the same index from frame to frame.
    pub bodies: &'a [Body],
    /// Up to 1,024 lights besides the scene's.
    pub lamps: &'a [Lamp],
    /// Local wind besides that of events, of which the nearest 16 in view are felt. Keep each at the
    /// same index from frame to frame. Queries know nothing of them.
    pub winds: &'a [WindSource],
    /// Up to 64 points, as X and Z, at which to measure trampling and marks: see [`Stats::standing`](crate::render::Stats::standing).
    pub probes: &'a [DVec2],
    /// Which rasterisers draw the grass.
    pub raster: Raster,
    /// Debug overlays.
    pub overlays: Overlays,
    /// Leaves culling and detail where they were, so that the camera can go and look at them.
    pub freeze_culling: bool,
    /// Draws what lies outside the view too. The picture is the same, and slower.
    pub skip_culling: bool,
    /// Blocks until the ground round the camera has loaded in full detail, so that frames are the
    /// same on every run. Otherwise the ground is coarser until it arrives, and meanwhile the eye
    /// is held above it.
    pub wait_for_ground: bool,
    /// Starts afresh, as after a jump in time: nothing carries over from earlier frames.
    pub is_cut: bool,
    /// Turns occlusion culling off.
    pub skip_occlusion: bool,
    pub(crate) still: Still,
}

impl View<'_> {
    /// A view with no bodies and no debugging.
    pub fn new(camera: Camera, time_s: f64) -> Self {
        Self {
            camera,
            time_s,
            sun: None,
            bodies: &[],
            lamps: &[],
            winds: &[],
            probes: &[],
            raster: Raster::default(),
            overlays: Overlays::default(),
            freeze_culling: false,
            skip_culling: false,
            wait_for_ground: false,
            is_cut: false,
            skip_occlusion: false,
            still: Still::default(),
        }
    }

    /// The view of a moment of a [`Shot`](crate::world::Shot). If it starts afresh, it has the wind that the shot has
    /// blown up to then, and the motion of its camera.
    pub fn of(moment: &Moment) -> Self {
        let mut view = Self::new(moment.camera, moment.time_s);
        view.still.lead_in = Some((moment.air, moment.earlier_camera));
        view
    }

    pub(in crate::render) fn check(&self) -> Result<(), Error> {
        /// Whole metres, times the texels of a metre, must fit 32 bits.
        const REACH_M: f64 = 1e8;
        let camera = &self.camera;
        let problem = if !(camera
            .position
            .abs()
            .cmplt(glam::DVec3::splat(REACH_M))
            .all()
            && camera.orientation.is_normalized())
        {
            "the camera is not valid; keep it within 100,000 km of the origin, with a unit orientation"
        } else if !(1.0..=170.0).contains(&camera.fov_deg) {
            "the camera's field of view is not valid; choose 1 to 170 degrees"
        } else if !(camera.shift.abs().cmple(Vec2::splat(100.0)).all()
            && camera.aspect.is_none_or(|it| (0.01..=100.0).contains(&it)))
        {
            "the camera's view is not valid; give a shift of at most 100, and an aspect from 0.01 to 100"
        } else if camera
            .orthographic_m
            .is_some_and(|it| !(0.1..=4000.0).contains(&it))
        {
            "the orthographic view is not valid; give a height from 0.1 to 4,000 metres"
        } else if self.lamps.len() > MAX_LAMPS || !self.lamps.iter().all(Lamp::is_valid) {
            "the lamps are not valid; give at most 1,024, with finite places, no intensity or range below 0, and angles up to 360 degrees"
        } else if !self.time_s.is_finite() {
            "the time is not finite; give it in seconds"
        } else if self.sun.as_ref().is_some_and(|sun| !sun.is_valid()) {
            "the sun's direction is not valid; give finite angles in degrees, or a latitude, a real date and an hour together"
        } else if self.probes.len() > crate::gpu::shaders::MAX_PROBES as usize {
            "there are too many probes; give at most 64 a frame"
        } else {
            return Ok(());
        };
        Err(Error::Invalid(problem.into()))
    }
}
