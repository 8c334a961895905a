//! Turns moving bodies into stamps for the trample field, and into capsules to draw.

use bytemuck::Zeroable;
use glam::{DVec2, DVec3, Vec2, Vec3Swizzles};

use crate::gpu::shaders::{self, FIELD_SIDE, FIELD_TEXELS_PER_M, Stamp};
use crate::math::smoothstep;
use crate::scene::{Mover, Scene};
use crate::world::Body;
use crate::world::paging::Residency;

/// A body that moves farther than this in a frame has jumped, and leaves no trail between.
const LONGEST_STEP_M: f64 = 10.0;
/// Scripted movers' past is replayed in steps of this length, or longer if there would be too many.
const REPLAY_STEP_S: f64 = 0.1;
const MAX_REPLAY_STEPS: f64 = 400.0;

#[derive(Default)]
pub struct Trails {
    pub stamps: Vec<Stamp>,
    pub drawn: Vec<shaders::Body>,
    /// Whether the field must be wiped, because what it holds has not been kept up to date.
    pub starts_anew: bool,
    /// The scene's, with each of a crowd alone.
    movers: Vec<Mover>,
    bodies: Vec<Body>,
    previous: Vec<Body>,
    /// When the last trail will have sprung back.
    gone_at_s: Option<f64>,
}

/// The instant to stamp.
pub struct Moment<'a> {
    pub scene: &'a Scene,
    pub ground: &'a Residency,
    pub origin: DVec3,
    pub time_s: f64,
    /// Zero on a fresh start.
    pub step_s: f32,
    pub grass_height_m: f32,
}

impl Trails {
    pub fn any_left(&self) -> bool {
        self.gone_at_s.is_some()
    }

    pub fn have_bodies_moved(&self) -> bool {
        self.bodies != self.previous
    }

    /// `afresh` forgets all trails, and lays those that the scripted movers would have left.
    pub fn update(&mut self, moment: &Moment, extra: &[Body], afresh: bool) {
        let ground = |point: DVec2| moment.ground.ground(point.x, point.y);
        let lasting_s = f64::from(moment.scene.trample.hold + moment.scene.trample.recovery);
        self.stamps.clear();
        self.drawn.clear();
        std::mem::swap(&mut self.bodies, &mut self.previous);
        self.bodies.clear();
        if afresh {
            self.movers.clear();
            (self.movers).extend(moment.scene.movers.iter().flat_map(Mover::members));
        }
        for mover in &self.movers {
            mover.add_bodies(moment.time_s, ground, &mut self.bodies);
        }
        self.bodies.extend(
            extra
                .iter()
                .filter(|body| body.ends.iter().all(|end| end.is_finite()) && body.radius_m > 0.0),
        );
        if afresh {
            self.previous.clear();
            self.gone_at_s = None;
            self.replay(moment, lasting_s.min(moment.time_s));
        }

        for index in 0..self.bodies.len() {
            let body = self.bodies[index];
            let before = self
                .previous
                .get(index)
                .filter(|before| before.ends[0].distance(body.ends[0]) < LONGEST_STEP_M);
            let before = before.map_or(body.ends, |before| before.ends);
            if let Some(color) = body.color {
                let [a, b, previous_a, previous_b] =
                    [body.ends[0], body.ends[1], before[0], before[1]]
                        .map(|end| (end - moment.origin).as_vec3());
                let (radius_m, albedo) = (body.radius_m, color.linear());
                self.drawn.push(shaders::Body {
                    a,
                    b,
                    previous_a,
                    previous_b,
                    radius_m,
                    albedo,
                    ..Zeroable::zeroed()
                });
            }
            if body.tramples {
                // A body presses less as its underside rises towards the top of the grass.
                let [a, b] = body.ends.map(DVec3::xz);
                let under_a_m = ground(a);
                let under_b_m = if a == b { under_a_m } else { ground(b) };
                let lowest_m = (body.ends[0].y as f32 - under_a_m)
                    .min(body.ends[1].y as f32 - under_b_m)
                    - body.radius_m;
                let strength =
                    1.0 - smoothstep(0.2, 1.0, lowest_m / moment.grass_height_m.max(0.1));
                self.stamp(
                    moment,
                    [before[0].xz(), a],
                    [moment.step_s, 0.0],
                    body.radius_m,
                    strength,
                );
                if a != b {
                    self.stamp(
                        moment,
                        [before[1].xz(), b],
                        [moment.step_s, 0.0],
                        body.radius_m,
                        strength,
                    );
                    self.stamp(moment, [a, b], [0.0; 2], body.radius_m, strength);
                }
            }
        }
        self.starts_anew = !self.stamps.is_empty() && self.gone_at_s.is_none();
        if !self.stamps.is_empty() {
            self.gone_at_s = Some(moment.time_s + lasting_s);
        }
        self.gone_at_s = self
            .gone_at_s
            .filter(|&gone_at_s| moment.time_s <= gone_at_s);
    }

    fn replay(&mut self, moment: &Moment, span_s: f64) {
        let steps = (span_s / REPLAY_STEP_S).ceil().min(MAX_REPLAY_STEPS) as u32;
        let movers = std::mem::take(&mut self.movers);
        for mover in movers.iter().filter(|it| it.wheels.is_none()) {
            for step in (0..steps).rev() {
                let ages_s =
                    [step + 1, step].map(|step| span_s * f64::from(step) / f64::from(steps));
                let ends = ages_s.map(|age_s| mover.progress(moment.time_s - age_s).point_m);
                self.stamp(
                    moment,
                    ends,
                    ages_s.map(|age_s| age_s as f32),
                    mover.radius,
                    1.0,
                );
            }
        }
        self.movers = movers;
    }

    fn stamp(
        &mut self,
        moment: &Moment,
        ends: [DVec2; 2],
        ages_s: [f32; 2],
        radius_m: f32,
        strength: f32,
    ) {
        let [from, to] = ends.map(|end| (end - moment.origin.xz()).as_vec2());
        let reach_m = 0.5 * (FIELD_SIDE / FIELD_TEXELS_PER_M) as f32 + radius_m + from.distance(to);
        if strength > 0.0 && to.abs().max_element() < reach_m {
            self.stamps.push(Stamp {
                from,
                to,
                age_s: Vec2::from(ages_s),
                radius_m,
                strength,
            });
        }
    }
}
