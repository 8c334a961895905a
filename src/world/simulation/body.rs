//! Spheres and capsules that move through the grass.

use std::f32::consts::TAU;

use glam::{DVec2, DVec3, Mat3, Quat, Vec2, Vec3};

use crate::math::hash::mix;
use crate::math::rng::Rng;
use crate::scene::{Color, Mover};

/// A capsule, or a sphere if its ends meet.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// The centres of its two ends, in world metres.
    pub ends: [DVec3; 2],
    /// Its radius in metres.
    pub radius_m: f32,
    /// Whether it pushes grass aside.
    pub tramples: bool,
    /// With a colour it is drawn and casts a shadow.
    pub color: Option<Color>,
}

impl Body {
    /// An unseen capsule that tramples.
    pub fn capsule(a: DVec3, b: DVec3, radius_m: f32) -> Self {
        Self {
            ends: [a, b],
            radius_m,
            tramples: true,
            color: None,
        }
    }

    /// An unseen sphere that tramples.
    pub fn sphere(center: DVec3, radius_m: f32) -> Self {
        Self::capsule(center, center, radius_m)
    }

    /// A walking figure that stands at `feet`. `walked_m` swings its limbs. The first body is the
    /// unseen one that tramples, and the rest are drawn.
    pub fn figure(
        feet: DVec3,
        bearing_deg: f32,
        height_m: f32,
        walked_m: f64,
        color: Color,
    ) -> Vec<Self> {
        Self::figure_parts(feet, bearing_deg, height_m, walked_m, color).into()
    }

    /// As [`Self::figure`], with no allocation.
    fn figure_parts(
        feet: DVec3,
        bearing_deg: f32,
        height_m: f32,
        walked_m: f64,
        color: Color,
    ) -> [Self; 12] {
        const SKIN: Color = Color::hex(0xc8987a);
        const TROUSERS: Color = Color::hex(0x34302c);
        /// The distance of two steps, in body heights.
        const STRIDE: f64 = 0.85;

        // Joints are given in body heights: right, up and back.
        let turn = Quat::from_rotation_y(-bearing_deg.to_radians());
        let part = |a: Vec3, b: Vec3, radius: f32, color: Color| Self {
            ends: [a, b].map(|joint| feet + (turn * joint * height_m).as_dvec3()),
            radius_m: radius * height_m,
            tramples: false,
            color: Some(color),
        };
        let hang = |from: Vec3, length: f32, swing: f32| {
            from - Vec3::new(0.0, swing.cos(), swing.sin()) * length
        };
        let phase = (walked_m / (STRIDE * f64::from(height_m))).fract() as f32 * TAU;
        let [left, right] = [-1.0f32, 1.0].map(|side| {
            let swing = 0.42 * side * phase.sin();
            let hip = Vec3::new(0.048 * side, 0.5, 0.0);
            let knee = hang(hip, 0.235, swing);
            let ankle = hang(knee, 0.235, swing - 0.7 * (side * phase.cos()).max(0.0));
            let shoulder = Vec3::new(0.108 * side, 0.79, 0.0);
            let elbow = hang(shoulder, 0.16, -0.8 * swing) + Vec3::X * 0.015 * side;
            [
                part(hip, knee, 0.046, TROUSERS),
                part(knee, ankle, 0.035, TROUSERS),
                part(shoulder, elbow, 0.031, color),
                part(elbow, hang(elbow, 0.16, 0.35 - 0.8 * swing), 0.025, color),
            ]
        });
        let at = |right: f32, up: f32| Vec3::new(right, up, 0.0);
        let girth_m = 0.2 * height_m;
        [
            Self::sphere(feet + DVec3::Y * f64::from(girth_m), girth_m),
            part(at(0.0, 0.915), at(0.0, 0.94), 0.055, SKIN),
            part(at(0.0, 0.56), at(0.0, 0.76), 0.084, color),
            part(at(-0.075, 0.79), at(0.075, 0.79), 0.05, color),
            left[0],
            left[1],
            left[2],
            left[3],
            right[0],
            right[1],
            right[2],
            right[3],
        ]
    }
}

/// Appends a two-wheeled cart, whose left and right wheels touch the ground at `treads`.
fn add_cart(treads: [DVec3; 2], rolled_m: f64, load: Color, bodies: &mut Vec<Body>) {
    const WOOD: Color = Color::hex(0x5c4630);
    const SPOKES: u32 = 12;
    /// Sizes are in gauges.
    const WHEEL: f32 = 0.45;
    let right = (treads[1] - treads[0]).as_vec3();
    let back = right.cross(Vec3::Y).normalize_or_zero() * right.length();
    let axes = Mat3::from_cols(right, back.cross(right) / right.length(), back);
    let middle = treads[0].midpoint(treads[1]);
    let mut part = |a: Vec3, b: Vec3, radius: f32, color: Color| {
        bodies.push(Body {
            ends: [a, b].map(|end| middle + (axes * (end + WHEEL * Vec3::Y)).as_dvec3()),
            radius_m: radius * right.length(),
            tramples: false,
            color: Some(color),
        });
    };
    let turned = (rolled_m / f64::from(TAU * WHEEL * right.length())).fract() as f32;
    for side in [-0.5, 0.5] {
        let rim = |spoke: u32| {
            let (sine, cosine) = (TAU * (spoke as f32 / SPOKES as f32 + turned)).sin_cos();
            Vec3::new(side, WHEEL * cosine, -WHEEL * sine)
        };
        for spoke in 0..SPOKES {
            part(rim(spoke), rim(spoke + 1), 0.024, WOOD);
            part(Vec3::X * side, rim(spoke), 0.011, WOOD);
        }
        for (up, front) in [(0.08, -1.7), (0.22, -0.7), (0.36, -0.7)] {
            let rail = |back: f32| Vec3::new(0.8 * side, up, back);
            part(rail(front), rail(0.7), 0.025, WOOD);
        }
        for back in [-0.65, 0.0, 0.65] {
            let post = |up: f32| Vec3::new(0.8 * side, up, back);
            part(post(0.05), post(0.45), 0.02, WOOD);
        }
    }
    part(Vec3::NEG_X * 0.54, Vec3::X * 0.54, 0.04, WOOD);
    for (up, back) in [
        (0.24, -0.45),
        (0.24, -0.15),
        (0.24, 0.15),
        (0.24, 0.45),
        (0.48, -0.3),
        (0.48, 0.02),
    ] {
        part(
            Vec3::new(-0.22, up, back),
            Vec3::new(0.22, up, back),
            0.15,
            load,
        );
    }
}

/// Where a scripted mover is.
pub struct Progress {
    pub point_m: DVec2,
    pub bearing_deg: f32,
    pub walked_m: f64,
}

impl Mover {
    const USUAL_HEIGHT_M: f32 = 1.75;

    /// Each of its crowd, alone.
    pub(crate) fn members(&self) -> impl Iterator<Item = Self> {
        /// The steps of the R2 sequence, which spreads any number of points evenly.
        const STEP: DVec2 = DVec2::new(0.754_877_666_2, 0.569_840_291);
        let apart = 0.4 / (self.count as f32).sqrt();
        (0..self.count).map(move |index| {
            let mut member = Self {
                count: 1,
                ..self.clone()
            };
            if index > 0 {
                let mut rng = Rng(mix(index));
                let even = ((0.5 + STEP * f64::from(index)).fract() - 0.5).as_vec2();
                let place_m = (even + Vec2::new(rng.spread(apart), rng.spread(apart)))
                    * Vec2::from(self.crowd);
                for point in &mut member.path {
                    *point = (DVec2::from(*point) + place_m.as_dvec2()).into();
                }
                member.speed *= 1.0 + rng.spread(0.08);
                member.height = self.own_height_m() * (1.0 + rng.spread(0.06));
            }
            member
        })
    }

    fn own_height_m(&self) -> f32 {
        match self.figure && self.height == 0.0 {
            true => Self::USUAL_HEIGHT_M,
            false => self.height,
        }
    }

    fn legs(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        let count = self.path.len();
        (0..count - usize::from(!self.repeat))
            .map(move |index| {
                (
                    DVec2::from(self.path[index]),
                    DVec2::from(self.path[(index + 1) % count]),
                )
            })
            .filter(|(from, to)| from != to)
    }

    /// Of its path, or of one lap.
    pub(crate) fn length_m(&self) -> f64 {
        self.legs().map(|(from, to)| from.distance(to)).sum()
    }

    /// The unit vector along which a cart points. It turns through a corner over a few metres.
    pub(crate) fn way(&self, time_s: f64) -> DVec2 {
        const HALF_TURN_M: f64 = 2.0;
        let speed_m_s = f64::from(self.speed).max(1e-9);
        let time_s = self.progress(time_s).walked_m / speed_m_s;
        let [behind, ahead] =
            [-1.0, 1.0].map(|side| self.progress(time_s + side * HALF_TURN_M / speed_m_s));
        (ahead.point_m - behind.point_m).normalize_or(DVec2::NEG_Y)
    }

    pub(crate) fn progress(&self, time_s: f64) -> Progress {
        let length_m = self.length_m();
        let mut walked_m = time_s.max(0.0) * f64::from(self.speed);
        if !self.repeat {
            walked_m = walked_m.min(length_m);
        }
        let mut left_m = if self.repeat {
            walked_m % length_m
        } else {
            walked_m
        };
        let mut progress = Progress {
            point_m: self.path[0].into(),
            bearing_deg: 0.0,
            walked_m,
        };
        for (from, to) in self.legs() {
            progress.point_m = from.move_towards(to, left_m);
            progress.bearing_deg = (to.x - from.x).atan2(from.y - to.y).to_degrees() as f32;
            left_m -= from.distance(to);
            if left_m <= 0.0 {
                break;
            }
        }
        progress
    }

    /// Appends its bodies at a time, standing on `ground`.
    pub(crate) fn add_bodies(
        &self,
        time_s: f64,
        ground: impl Fn(DVec2) -> f32,
        bodies: &mut Vec<Body>,
    ) {
        let Progress {
            point_m,
            bearing_deg,
            walked_m,
        } = self.progress(time_s);
        if let Some(gauge_m) = self.wheels {
            let right_m = self.way(time_s).perp() * f64::from(0.5 * gauge_m);
            let treads = [point_m - right_m, point_m + right_m]
                .map(|it| DVec3::new(it.x, ground(it).into(), it.y));
            if self.visible {
                add_cart(treads, walked_m, self.color, bodies);
            }
            return;
        }
        let feet = DVec3::new(point_m.x, ground(point_m).into(), point_m.y);
        let above = |height_m: f32| feet + DVec3::Y * f64::from(height_m);
        let mut body = Body::capsule(
            above(self.radius),
            above((self.height - self.radius).max(self.radius)),
            self.radius,
        );
        body.color = (self.visible && !self.figure).then_some(self.color);
        bodies.push(body);
        if self.visible && self.figure {
            let height_m = self.own_height_m();
            bodies.extend(
                &Body::figure_parts(feet, bearing_deg, height_m, walked_m, self.color)[1..],
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mover_stops_at_the_end_or_goes_round() {
        let path = vec![[0.0, 0.0], [3.0, 0.0], [3.0, 4.0]];
        let mut mover = Mover {
            path,
            speed: 1.0,
            ..Mover::default()
        };
        assert_eq!(mover.progress(2.0).point_m, DVec2::new(2.0, 0.0));
        assert_eq!(mover.progress(2.0).bearing_deg, 90.0);
        assert_eq!(mover.progress(14.0).point_m, DVec2::new(3.0, 4.0));
        mover.repeat = true;
        assert_eq!(mover.progress(14.0).point_m, DVec2::new(2.0, 0.0));
        mover.path.truncate(1);
        assert_eq!(mover.progress(14.0).point_m, DVec2::ZERO);
    }
}
