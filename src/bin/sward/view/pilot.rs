//! Moves the camera: flying free, or following a figure that walks.

use std::f64::consts::TAU;

use sward::Camera;
use sward::glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};
use sward::render::Renderer;
use sward::scene::Color;
use sward::world::{Body, World};

/// The least height of the eye above the ground.
const CLEARANCE_M: f64 = 0.15;
/// The eye stays well within what the renderer accepts.
const REACH_M: DVec3 = DVec3::splat(5e7);
const FLYING_SPEEDS_M_PER_S: [f32; 2] = [0.1, 5000.0];
/// What the hurry key multiplies flying speed by.
const HURRY: f32 = 4.0;
/// Crouching, walking and running.
const GAITS_M_PER_S: [f32; 3] = [0.9, 1.8, 5.0];
/// Crouching and standing.
const STATURES_M: [f32; 2] = [1.0, 1.75];
/// How quickly the walker takes up a new speed or stance, as a rate a second.
const EASING_PER_S: f32 = 10.0;
/// How far behind the walker's head the eye is.
const FOLLOW_M: f64 = 3.5;
/// A figure is hidden when this much of it is covered.
const HIDDEN_COVER: f32 = 0.6;
/// The grass that hides the walker stands this far from it, outside what it pushes aside itself.
const SCREEN_M: f64 = 1.0;
const COAT: Color = Color::hex(0xa8402c);

/// What the keys and the mouse ask for in one frame.
#[derive(Default)]
pub struct Steering {
    /// Right, up and forward, each from -1 to 1.
    pub travel: Vec3,
    /// Rightwards and upwards.
    pub turn_deg: Vec2,
    /// Multiplies the flying speed by 2 to this power.
    pub throttle: f32,
    pub hurries: bool,
}

impl Steering {
    pub fn moves(&self) -> bool {
        self.travel != Vec3::ZERO || self.turn_deg != Vec2::ZERO
    }
}

pub struct Walker {
    feet: DVec3,
    velocity: Vec2,
    bearing_deg: f32,
    walked_m: f64,
    height_m: f32,
    /// How much of it the grass hides, from 0 to 1.
    pub cover: f32,
}

impl Walker {
    fn new(feet: DVec3, bearing_deg: f32) -> Self {
        Self {
            feet,
            velocity: Vec2::ZERO,
            bearing_deg,
            walked_m: 0.0,
            height_m: STATURES_M[1],
            cover: 0.0,
        }
    }

    pub fn is_hidden(&self) -> bool {
        self.cover >= HIDDEN_COVER
    }

    /// The figure. It crouches by folding down to its present height.
    pub fn bodies(&self) -> Vec<Body> {
        let mut bodies = Body::figure(
            self.feet,
            self.bearing_deg,
            STATURES_M[1],
            self.walked_m,
            COAT,
        )
        .to_vec();
        let fold = f64::from(self.height_m / STATURES_M[1]);
        for end in bodies
            .iter_mut()
            .filter(|body| !body.tramples)
            .flat_map(|body| &mut body.ends)
        {
            end.y = self.feet.y + (end.y - self.feet.y) * fold;
        }
        bodies
    }

    /// Where to ask the GPU whether the grass round the figure still stands.
    pub fn probes(&self) -> [DVec2; 8] {
        std::array::from_fn(|index| {
            self.feet.xz() + DVec2::from_angle(TAU * index as f64 / 8.0) * SCREEN_M
        })
    }

    /// Walks along X and Z, given as `way`, which is a unit vector or zero.
    fn step(&mut self, way: Vec2, steering: &Steering, dt_s: f32) {
        let crouches = steering.travel.y < 0.0;
        let gait = if crouches {
            0
        } else {
            1 + usize::from(steering.hurries)
        };
        let easing = 1.0 - (-EASING_PER_S * dt_s).exp();
        self.velocity = self.velocity.lerp(way * GAITS_M_PER_S[gait], easing);
        self.height_m += (STATURES_M[usize::from(!crouches)] - self.height_m) * easing;
        let stride_m = (self.velocity * dt_s).as_dvec2();
        self.feet += DVec3::new(stride_m.x, 0.0, stride_m.y);
        self.walked_m += stride_m.length();
        if way != Vec2::ZERO && self.velocity != Vec2::ZERO {
            self.bearing_deg = self.velocity.x.atan2(-self.velocity.y).to_degrees();
        }
    }

    /// `standing` is the share of its height that the grass keeps at each of the probes.
    fn find_cover(&mut self, world: &World, standing: &[f32]) {
        let Some(point) = world.try_query(self.feet.x, self.feet.z, 0.0) else {
            return;
        };
        // The world's cover is that of a crouching figure. Standing takes grass as tall as it is.
        let upright = (self.height_m - STATURES_M[0]) / (STATURES_M[1] - STATURES_M[0]);
        let reach = (point.grass_height_m / STATURES_M[1]).min(1.0).powi(2);
        let flattened = standing
            .iter()
            .map(|share| (1.0 - share) / standing.len() as f32)
            .sum::<f32>();
        self.cover = point.cover * (1.0 + (reach - 1.0) * upright) * (1.0 - flattened);
    }
}

pub struct Pilot {
    eye: DVec3,
    bearing_deg: f32,
    pitch_deg: f32,
    fov_deg: f32,
    pub speed_m_per_s: f32,
    pub walker: Option<Walker>,
}

impl Pilot {
    pub fn new(camera: &Camera) -> Self {
        // The right-hand side stays level, so it gives the bearing even when looking straight down.
        let right = camera.orientation * Vec3::X;
        Self {
            eye: camera.position,
            bearing_deg: right.z.atan2(right.x).to_degrees(),
            pitch_deg: camera.forward().y.clamp(-1.0, 1.0).asin().to_degrees(),
            fov_deg: camera.fov_deg,
            speed_m_per_s: 6.0,
            walker: None,
        }
    }

    /// Flies on from another place.
    pub fn jump(&mut self, camera: &Camera) {
        *self = Self {
            speed_m_per_s: self.speed_m_per_s,
            ..Self::new(camera)
        };
    }

    pub fn camera(&self) -> Camera {
        let mut camera = Camera::new(self.eye, self.bearing_deg, self.pitch_deg);
        camera.fov_deg = self.fov_deg;
        camera
    }

    pub fn set_fov(&mut self, fov_deg: f32) {
        self.fov_deg = fov_deg;
    }

    /// The numbers of the `--camera` flag that brings back this view. While a download is awaited, it goes by the coarser
    /// ground that is drawn.
    pub fn pose(&self, renderer: &Renderer) -> [f64; 5] {
        let DVec3 { x, y, z } = self.eye;
        let point = renderer.world().try_query(x, z, 0.0);
        let ground_m = point.map_or_else(|| renderer.shown_ground(x, z), |it| it.ground_m);
        let height_m = (y - f64::from(ground_m)).max(0.0);
        [
            x,
            height_m,
            z,
            self.bearing_deg.rem_euclid(360.0).into(),
            self.pitch_deg.into(),
        ]
    }

    /// Sets a figure down in front of the eye, or lets go of it.
    pub fn toggle_walking(&mut self) {
        self.walker = self.walker.is_none().then(|| {
            self.pitch_deg = self.pitch_deg.clamp(-45.0, -18.0);
            Walker::new(
                self.eye + self.camera().forward().as_dvec3() * FOLLOW_M,
                self.bearing_deg,
            )
        });
    }

    /// Keeps to the ground as it is drawn, since asking the world might wait for a download.
    pub fn steer(&mut self, renderer: &Renderer, steering: &Steering, dt_s: f32) {
        let ground_m = |point: DVec3| f64::from(renderer.shown_ground(point.x, point.z));
        let is_loaded = renderer.is_whole() && renderer.stats().pending_chunks == 0;
        let [slowest, fastest] = FLYING_SPEEDS_M_PER_S;
        self.speed_m_per_s =
            (self.speed_m_per_s * steering.throttle.exp2()).clamp(slowest, fastest);
        self.bearing_deg = (self.bearing_deg + steering.turn_deg.x) % 360.0;
        self.pitch_deg = (self.pitch_deg + steering.turn_deg.y).clamp(-90.0, 90.0);

        let camera = self.camera();
        let across = Vec3::new(steering.travel.x, 0.0, -steering.travel.z);
        match &mut self.walker {
            Some(walker) if renderer.is_whole() => {
                let level = Camera::new(self.eye, self.bearing_deg, 0.0).orientation;
                walker.step((level * across).xz().normalize_or_zero(), steering, dt_s);
                walker.feet.y = ground_m(walker.feet);
                if is_loaded {
                    walker.find_cover(renderer.world(), &renderer.stats().standing);
                }
                self.eye = walker.feet + DVec3::Y * f64::from(walker.height_m)
                    - camera.forward().as_dvec3() * FOLLOW_M;
            }
            Some(_) => {}
            None => {
                let way =
                    (camera.orientation * across + Vec3::Y * steering.travel.y).normalize_or_zero();
                let speed = self.speed_m_per_s * if steering.hurries { HURRY } else { 1.0 };
                self.eye = (self.eye + (way * speed * dt_s).as_dvec3()).clamp(-REACH_M, REACH_M);
            }
        }
        // Ground that is still coarse would lift a resting eye from where it was put.
        if is_loaded && renderer.stats().frame.is_some()
            || renderer.is_whole() && steering.travel != Vec3::ZERO
        {
            self.eye.y = self.eye.y.max(ground_m(self.eye) + CLEARANCE_M);
        }
    }
}

#[cfg(test)]
mod tests {
    use sward::scene::Scene;

    use super::*;

    #[test]
    fn the_walker_hides_by_crouching_in_tall_grass_that_still_stands() {
        let text = "terrain.noise = []\nspecies.meadow.height = 1.1";
        let world = World::open(Scene::parse(text, "").unwrap()).unwrap();
        let mut walker = Walker::new(DVec3::ZERO, 0.0);
        let mut hides = |travel, standing| {
            walker.step(
                Vec2::X,
                &Steering {
                    travel,
                    ..Steering::default()
                },
                1.0,
            );
            walker.find_cover(&world, &[standing; 8]);
            walker.is_hidden()
        };
        assert!(!hides(Vec3::ZERO, 1.0));
        assert!(hides(Vec3::NEG_Y, 1.0));
        assert!(!hides(Vec3::NEG_Y, 0.2));
        assert!(walker.feet.abs_diff_eq(DVec3::X * 3.6, 0.01) && walker.bearing_deg == 90.0);
    }
}
