//! Puts particles on the picture.

use bytemuck::Zeroable;
use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

use crate::gpu::shaders::{PARTICLE_FLAKE, PARTICLE_SPARK, Particle};
use crate::math::smoothstep;
use crate::render::frame::{Plan, project};

/// One particle, in local space.
#[derive(Clone, Copy, Default)]
pub struct Mote {
    /// One of the `PARTICLE_` constants.
    pub kind: u32,
    pub radius_m: f32,
    /// From its centre to its tip, if it is longer than it is wide.
    pub axis_m: Option<Vec3>,
    pub color: Vec3,
    pub opacity: f32,
    /// Where the grass grows that it needs, if it is part of a fire.
    pub fuel: Option<Vec2>,
    pub age_s: f32,
    pub seed: f32,
}

/// The particles of a frame.
pub struct Swarm<'a> {
    pub plan: &'a Plan,
    particles: &'a mut Vec<Particle>,
}

/// Half the box round a particle, with room for the jitter.
pub fn reach_px(particle: &Particle) -> Vec2 {
    let across = particle.axis_px.normalize_or_zero().perp() * particle.half_width_px;
    (particle.axis_px * particle.axis_px + across * across).map(f32::sqrt) + 1.0
}

impl<'a> Swarm<'a> {
    pub fn new(plan: &'a Plan, particles: &'a mut Vec<Particle>) -> Self {
        Self { plan, particles }
    }

    /// The local point of the ground at a point of the world.
    pub fn on_ground(&self, point_m: DVec2) -> Vec3 {
        let height_m = self.plan.ground.ground(point_m.x, point_m.y);
        let point_m = glam::DVec3::new(point_m.x, height_m.into(), point_m.y);
        (point_m - self.plan.lens.origin.as_dvec3()).as_vec3()
    }

    /// `path` gives its centre at an age.
    pub fn add(&mut self, mote: Mote, path: impl Fn(f32) -> Vec3) {
        /// A smaller one is drawn at this size, and fainter.
        const LEAST_PX: f32 = 0.9;
        const FAINTEST: f32 = 0.004;
        let frame = &self.plan.frame;
        let position = path(mote.age_s);
        let (center_px, w) = project(frame, &frame.clip_from_local, position);
        let depth_m = frame.forward.dot(position - frame.eye) + frame.setback_m;
        // What is about to pass the eye fades, before it can fill the picture.
        let mut opacity = mote.opacity * smoothstep(0.5, 2.0, (depth_m - 0.2) / mote.radius_m);
        if opacity < FAINTEST {
            return;
        }
        let radius_px = mote.radius_m * frame.focal_px / w;
        let (previous_px, _) = project(
            frame,
            &frame.previous_clip_from_local,
            path(mote.age_s - self.plan.step_s),
        );
        let tip_px =
            (mote.axis_m).map(|it| project(frame, &frame.clip_from_local, position + it).0);
        let axis_px = tip_px.map_or(Vec2::ZERO, |it| it - center_px);
        let sizes_px = Vec2::new(radius_px, axis_px.length().max(radius_px));
        let drawn_px = sizes_px.max(Vec2::splat(LEAST_PX));
        if matches!(mote.kind, PARTICLE_SPARK | PARTICLE_FLAKE) {
            opacity *= (sizes_px / drawn_px).element_product();
        }
        let particle = Particle {
            center_px,
            axis_px: axis_px.normalize_or(Vec2::NEG_Y) * drawn_px.y,
            motion_px: (previous_px - center_px).clamp_length_max(3e4),
            half_width_px: drawn_px.x,
            depth_m,
            color: mote.color,
            opacity,
            position,
            radius_m: mote.radius_m,
            source: mote.fuel.unwrap_or(position.xz()),
            age_s: mote.age_s,
            seed: mote.seed,
            kind: mote.kind,
            needs_fuel: mote.fuel.is_some().into(),
            stature: 1.0,
            ..Zeroable::zeroed()
        };
        let half_px = 0.5 * frame.size_px.as_vec2();
        let is_in_view = ((center_px - half_px)
            .abs()
            .cmplt(half_px + reach_px(&particle)))
        .all();
        self.particles
            .extend((is_in_view && opacity >= FAINTEST).then_some(particle));
    }
}
