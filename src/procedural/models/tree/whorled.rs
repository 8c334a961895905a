//! Spruces: a whorl of boughs for each year's growth of one straight stem. A bough sags and turns up
//! at its end, with a fan of sprays to either side and a curtain of them below.

use std::f32::consts::TAU;

use glam::Vec3;

use super::cards::Spray;
use super::skeleton::Skeleton;
use super::{Form, bearing};
use crate::math::rng::Rng;
use crate::math::smoothstep;

/// The mean distance between whorls, as a share of the height.
const WHORL_SPACING: f32 = 0.023;
/// The distance between the sprays along a bough, as a share of their length.
const SPRAY_SPACING: f32 = 0.31;
/// A bough has shed its needles farther than this from its end.
const GREEN_M: f32 = 2.6;
const BOUGH_NODES: usize = 5;

pub(super) fn grow(form: &Form, spray_m: f32, rng: &mut Rng) -> (Skeleton, Vec<Spray>) {
    // It starts below ground, for the sake of slopes.
    let mut skeleton = Skeleton::new(Vec3::Y * -0.5);
    let mut stem = skeleton.push(0, Vec3::ZERO, rng);
    let mut up = 0.05;
    while up < 1.0 {
        let y_m = up * (form.height_m - 0.7 * spray_m);
        stem = skeleton.push(stem, form.axis_m(y_m) + rng.direction() * 0.02, rng);
        // A conifer's stem keeps the wood of all the boughs that it has ever had.
        skeleton.nodes[stem].shed_m = 40.0 * (1.0 - up);
        up += WHORL_SPACING * rng.between(0.7, 1.3) * (1.15 - 0.45 * up);
    }
    skeleton.make_stem(1, 0.0);

    let mut sprays = Vec::new();
    let mut angle = 0.0;
    for whorl in 2..=stem {
        let up = skeleton.nodes[whorl].position_m.y / form.height_m;
        let crown = (up - form.skirt) / (1.0 - form.skirt);
        let count = if crown < 0.0 { 2 } else { 5 + whorl % 2 };
        let vigour = rng.between(0.85, 1.1);
        for _ in 0..count {
            angle += TAU / count as f32 + rng.spread(0.5);
            let outline = (1.0 - crown.max(0.0)).powf(0.9)
                * (0.65 + 0.35 * smoothstep(0.0, form.widest, crown))
                // The side that it leans to has had the light.
                * (1.0 + 4.0 * form.lean * angle.cos());
            let length_m = 0.5 * form.width_m * outline * vigour * rng.between(0.66, 1.1);
            let is_dead = crown < 0.0 || rng.between(0.0, 1.0) < 0.06 * form.dead as f32;
            let bough = Bough {
                whorl,
                angle,
                length_m: length_m * if crown < 0.0 { 0.6 } else { 1.0 },
                crown: crown.max(0.0),
            };
            let tip = bough.add_wood(&mut skeleton, is_dead, rng);
            if !is_dead {
                bough.add_sprays(&mut sprays, &skeleton, tip, spray_m, rng);
            }
        }
        angle += 0.6;
    }
    let top = skeleton.nodes[stem];
    for turn in [0.0, 1.6] {
        let leader = Spray::new(top.position_m, Vec3::Y, bearing(turn), spray_m, rng);
        sprays.push(leader.narrowed(0.4).on(top.swing(), Vec3::ONE));
    }
    (skeleton, sprays)
}

struct Bough {
    whorl: usize,
    angle: f32,
    length_m: f32,
    /// 0 at the lowest living whorl and 1 at the top.
    crown: f32,
}

impl Bough {
    /// Returns its last node.
    fn add_wood(&self, skeleton: &mut Skeleton, is_dead: bool, rng: &mut Rng) -> usize {
        // Low boughs sag under their weight and high ones climb.
        let rise = -0.5 + 1.15 * self.crown.powf(1.6) + rng.spread(0.16);
        let veer = rng.spread(0.3);
        let mut last = self.whorl;
        for node in 0..BOUGH_NODES {
            let out = (node as f32 + 0.5) / BOUGH_NODES as f32;
            let slope = rise + 0.1 - 1.0 * out + 1.6 * out * out;
            let way = (bearing(self.angle + veer * out) + Vec3::Y * slope).normalize();
            let at_m = skeleton.nodes[last].position_m + way * self.length_m / BOUGH_NODES as f32;
            last = skeleton.push(last, at_m.with_y(at_m.y.max(0.3)), rng);
            skeleton.nodes[last].is_dead = is_dead;
        }
        last
    }

    fn add_sprays(
        &self,
        all: &mut Vec<Spray>,
        skeleton: &Skeleton,
        tip: usize,
        spray_m: f32,
        rng: &mut Rng,
    ) {
        let spray_m = spray_m * (0.55 + 0.45 * smoothstep(0.0, 1.6, self.length_m));
        let shade = rng.between(0.78, 1.0);
        let mut back_m = (0.35 * spray_m).min(self.length_m);
        let (base_m, node) = skeleton.behind(tip, back_m);
        let end = Spray::new(base_m, node.heading, Vec3::Y, spray_m, rng);
        all.push(end.narrowed(0.7).on(node.swing(), Vec3::splat(shade)));
        while back_m < (0.9 * self.length_m).min(GREEN_M) {
            let (base_m, node) = skeleton.behind(tip, back_m);
            let age = back_m / GREEN_M;
            // Young needles are lighter and yellower.
            let tint = Vec3::ONE.lerp(Vec3::new(0.72, 0.76, 0.85), age) * shade;
            let length_m = spray_m * (0.7 + 0.5 * smoothstep(0.0, 0.5, age));
            let aside = node.heading.cross(Vec3::Y).normalize_or(Vec3::X);
            for side in [aside, -aside] {
                let direction = node.heading * 0.8 + side - Vec3::Y * (0.25 + 0.8 * age);
                let direction = direction + rng.direction() * 0.3;
                let facing = Vec3::Y + side * 0.6 + rng.direction() * 0.4;
                let spray = Spray::new(base_m, direction, facing, length_m, rng);
                all.push(spray.narrowed(0.8).on(node.swing(), tint));
            }
            if rng.between(0.0, 1.0) > self.crown * self.crown {
                let direction = rng.direction() * 0.25 - Vec3::Y;
                let length_m = length_m * rng.between(0.7, 1.3);
                let spray = Spray::new(base_m, direction, rng.direction(), length_m, rng);
                all.push(spray.narrowed(0.6).on(node.swing(), tint * 0.9));
            }
            back_m += spray_m * SPRAY_SPACING * rng.between(0.7, 1.3);
        }
    }
}
