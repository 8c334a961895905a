//! Crowns that are made of lobes: masses of foliage, each on its own limb, with gaps between them.
//! Lobes are spread over the crown's envelope, shoots over the lit side of each lobe, and the wood
//! then finds its way to them all.

use std::f32::consts::{PI, TAU};

use glam::Vec3;

use super::cards::Spray;
use super::skeleton::{Course, Skeleton};
use super::{Form, bearing};
use crate::math::rng::Rng;

/// Each lobe takes the roomiest of this many places (Mitchell's best-candidate sampling). Few leave
/// an uneven crown.
const CANDIDATES: usize = 5;
/// The share of lobes that lie inside the envelope, and show through the gaps of the others.
const INNER_SHARE: f32 = 0.16;
/// One shoot in this many has outgrown its lobe, which frays the outline.
const LONG_SHOOTS: usize = 7;

/// How a species builds its crown.
pub(super) struct Habit {
    /// How far up the crown the stems run before they are lost among limbs, from 0 to 1.
    pub leader: f32,
    /// The angle between a stem and its limbs.
    pub fork_deg: f32,
    /// See [`Course`].
    pub crook: f32,
    pub arch: f32,
    /// The top of the crown: 0.5 is a dome, and 1 nearly a cone.
    pub point: f32,
    /// The mean radius of a lobe, and its height over its width.
    pub lobe_m: f32,
    pub lobe_aspect: f32,
    /// The lobes' outlines together, as a share of the envelope's area.
    pub fill: f32,
    /// Shoots on a lobe of the mean size, and sprays on a shoot.
    pub shoots: f32,
    pub sprays: usize,
    /// How far sprays turn up, or down if negative, against 1 for their shoot's own direction.
    pub rise: f32,
    /// The most sprays that hang in a string from the end of a shoot.
    pub hanging: f32,
    /// Broken stubs on the trunk below the crown.
    pub stubs: usize,
}

#[derive(Clone, Copy)]
struct Lobe {
    center_m: Vec3,
    radii_m: Vec3,
    /// The unit direction in which it has most light.
    outwards: Vec3,
}

pub(super) fn grow(
    habit: &Habit,
    form: &Form,
    spray_m: f32,
    rng: &mut Rng,
) -> (Skeleton, Vec<Spray>) {
    let course = Course {
        step_m: habit.lobe_m.max(0.04 * form.height_m) * 0.5,
        crook: habit.crook,
        arch: habit.arch,
    };
    let mut skeleton = stems(habit, form, course, rng);
    let lowest_fork_m = form.height_m * (0.7 * form.skirt + 0.09);
    let mut forks: Vec<usize> = (0..skeleton.nodes.len())
        .filter(|&node| skeleton.nodes[node].position_m.y >= lowest_fork_m)
        .collect();
    add_stubs(&mut skeleton, habit, form, course, rng);

    // The farthest lobes make the main limbs, and nearer ones branch from those.
    let mut lobes = lobes(habit, form, spray_m, rng);
    let remoteness_m = |lobe: &Lobe| {
        let stems = forks.iter().map(|&node| skeleton.nodes[node].position_m);
        (stems.map(|at_m| at_m.distance(lobe.center_m))).fold(f32::MAX, f32::min)
    };
    lobes.sort_by_cached_key(|lobe| std::cmp::Reverse(remoteness_m(lobe).to_bits()));
    // Those that have died are neighbours high on one side.
    let blight_m = form.axis_m(0.85 * form.height_m) + Vec3::X * 0.4 * form.width_m;
    let mut dead: Vec<usize> = (0..lobes.len()).collect();
    dead.sort_by_key(|&lobe| lobes[lobe].center_m.distance(blight_m).to_bits());
    dead.truncate(form.dead);

    let mut sprays = Vec::new();
    for (index, lobe) in lobes.iter().enumerate() {
        let heart_m = lobe.center_m - lobe.outwards * lobe.radii_m * 0.3;
        let fork = skeleton.best_fork(forks.iter().copied(), heart_m);
        let first = skeleton.nodes.len();
        let heart = skeleton.reach(fork, heart_m, course, rng);
        if dead.contains(&index) {
            add_antlers(&mut skeleton, first, lobe, course, rng);
            continue;
        }
        forks.extend(first..=heart);
        let tint = Vec3::new(rng.between(0.87, 1.0), 1.0, rng.between(0.8, 1.0));
        let tint = tint * rng.between(0.8, 1.0);
        for tip_m in shoot_tips(habit, lobe, &lobes, rng) {
            let fork = skeleton.best_fork(first..skeleton.nodes.len(), tip_m);
            let tip = skeleton.reach(fork, tip_m, course, rng);
            let shoot = Shoot {
                tip,
                outwards: (tip_m - heart_m).normalize_or(Vec3::Y),
                spray_m,
                tint: tint * rng.between(0.85, 1.0),
            };
            shoot.add_sprays(&mut sprays, &skeleton, habit, rng);
        }
    }
    (skeleton, sprays)
}

/// The trunk, and the stems that it forks into.
fn stems(habit: &Habit, form: &Form, course: Course, rng: &mut Rng) -> Skeleton {
    // It starts below ground, for the sake of slopes.
    let mut skeleton = Skeleton::new(Vec3::Y * -0.035 * form.height_m);
    let course = Course {
        crook: 0.3 * course.crook,
        arch: 0.0,
        ..course
    };
    let top_m = form.height_m * (form.skirt + (1.0 - form.skirt) * habit.leader);
    let foot = skeleton.push(0, Vec3::ZERO, rng);
    let bole_m = form.axis_m(form.height_m * form.skirt * 0.6 + form.radius_m);
    let crotch = skeleton.reach(foot, bole_m * Vec3::new(0.5, 1.0, 0.5), course, rng);
    let turn = rng.spread(0.5);
    for stem in 0..form.stems {
        let mut end_m = form.axis_m(top_m * (1.0 - 0.07 * stem as f32));
        if form.stems > 1 {
            end_m += bearing(turn + TAU * stem as f32 / form.stems as f32) * 0.19 * form.width_m;
        }
        let arch = -0.25;
        skeleton.reach(crotch, end_m, Course { arch, ..course }, rng);
    }
    skeleton.make_stem(1, habit.fork_deg.to_radians().cos());
    skeleton
}

/// What is left of the limbs that the crown has shaded out.
fn add_stubs(skeleton: &mut Skeleton, habit: &Habit, form: &Form, course: Course, rng: &mut Rng) {
    let stems = skeleton.nodes.len();
    for _ in 0..habit.stubs {
        let y_m = form.height_m * form.skirt * rng.between(0.45, 1.1);
        let off_m = |&node: &usize| (skeleton.nodes[node].position_m.y - y_m).abs().to_bits();
        let fork = (0..stems).min_by_key(off_m).unwrap_or(0);
        let length_m = form.radius_m * (2.0 + 8.0 * rng.between(0.0, 1.0).powi(2));
        let span_m = (bearing(rng.spread(PI)) + Vec3::Y * rng.between(-0.4, 0.2)) * length_m;
        let first = skeleton.nodes.len();
        let end = skeleton.reach(fork, skeleton.nodes[fork].position_m + span_m, course, rng);
        skeleton.nodes[end].shed_m = 2.0;
        for node in &mut skeleton.nodes[first..] {
            node.is_dead = true;
        }
    }
}

/// Ends the limb whose nodes start at `first` in a few bare prongs.
fn add_antlers(skeleton: &mut Skeleton, first: usize, lobe: &Lobe, course: Course, rng: &mut Rng) {
    for _ in 0..7 {
        let tip_m = lobe.center_m + (lobe.outwards + rng.direction()) * lobe.radii_m;
        let fork = skeleton.best_fork(first..skeleton.nodes.len(), tip_m);
        let tip = skeleton.reach(fork, tip_m, course, rng);
        skeleton.nodes[tip].shed_m = 2.0;
    }
    for node in &mut skeleton.nodes[first..] {
        node.is_dead = true;
    }
}

fn lobes(habit: &Habit, form: &Form, spray_m: f32, rng: &mut Rng) -> Vec<Lobe> {
    let shape = Vec3::new(1.0, habit.lobe_aspect, 1.0);
    // Lobes and their sprays stand out from the envelope of their centres.
    let margin_m = shape * habit.lobe_m * 0.8 + 0.4 * spray_m;
    let bottom_m = form.height_m * form.skirt + 0.5 * margin_m.y;
    let depth_m = form.height_m - margin_m.y - bottom_m;
    let radius_m = 0.5 * form.width_m - margin_m.x;
    let area_m2 = PI * form.width_m * form.height_m * (1.0 - form.skirt);
    let lobe_m2 = PI * habit.lobe_m.powi(2) * habit.lobe_aspect.sqrt();
    // Some sides and heights have had more room than others.
    let bulges = [rng.spread(PI), rng.spread(PI)];

    let lobe_at = |up: f32, depth: f32, rng: &mut Rng| {
        let angle = rng.spread(PI);
        let (profile, tilt) = if up > form.widest {
            let over = (up - form.widest) / (1.0 - form.widest);
            ((1.0 - over * over).powf(habit.point), over)
        } else {
            let under = 1.0 - up / form.widest;
            ((1.0 - 0.6 * under * under).sqrt(), -0.3 * under)
        };
        let bulge = 0.14 * (2.0 * angle + 3.0 * up + bulges[0]).sin()
            + 0.12 * (3.0 * angle - 7.0 * up + bulges[1]).sin();
        let out_m = radius_m * profile * depth * (1.0 + bulge + rng.spread(0.12));
        let size = rng.between(0.55, 1.35) * (0.7 + 0.3 * profile);
        Lobe {
            center_m: form.axis_m(bottom_m + depth_m * up) + bearing(angle) * out_m,
            radii_m: shape * habit.lobe_m * size,
            outwards: (bearing(angle) * profile + Vec3::Y * (0.55 + tilt)).normalize(),
        }
    };
    let mut lobes = vec![lobe_at(1.0, 1.0, rng)];
    while (lobes.len() as f32) < habit.fill * area_m2 / lobe_m2 {
        let is_inner = rng.between(0.0, 1.0) < INNER_SHARE;
        let room = |new: &Lobe| {
            let gap = |old: &Lobe| {
                ((new.center_m - old.center_m) / (new.radii_m + old.radii_m)).length_squared()
            };
            lobes.iter().map(gap).fold(f32::MAX, f32::min).to_bits()
        };
        let candidates = (0..CANDIDATES).map(|_| match is_inner {
            true => lobe_at(rng.between(0.2, 0.75), rng.between(0.2, 0.6), rng),
            false => lobe_at(rng.between(0.0, 1.0), 1.0, rng),
        });
        let roomiest = candidates.max_by_key(room);
        lobes.extend(roomiest);
    }
    lobes
}

/// Points over the lit side of a lobe, but for those that another lobe shades.
fn shoot_tips(habit: &Habit, lobe: &Lobe, lobes: &[Lobe], rng: &mut Rng) -> Vec<Vec3> {
    let count = habit.shoots * (lobe.radii_m.x / habit.lobe_m).powi(2);
    let tip_m = |shoot: usize| {
        let way = (rng.direction() + lobe.outwards * 0.55).normalize_or(Vec3::Y);
        let reach = match shoot % LONG_SHOOTS {
            0 => rng.between(1.05, 1.45),
            _ => rng.between(0.6, 1.0),
        };
        lobe.center_m + way * lobe.radii_m * reach
    };
    let is_lit = |tip_m: &Vec3| {
        let depth = |other: &Lobe| ((tip_m - other.center_m) / other.radii_m).length();
        tip_m.y > 0.0 && lobes.iter().all(|other| depth(other) > 0.58)
    };
    (0..count.ceil() as usize)
        .map(tip_m)
        .filter(is_lit)
        .collect()
}

/// The leafy end of a twig.
struct Shoot {
    tip: usize,
    /// The unit direction out of its lobe.
    outwards: Vec3,
    spray_m: f32,
    tint: Vec3,
}

impl Shoot {
    fn add_sprays(&self, all: &mut Vec<Spray>, skeleton: &Skeleton, habit: &Habit, rng: &mut Rng) {
        for spray in 0..habit.sprays {
            let back = spray as f32 / habit.sprays as f32;
            let (base_m, node) = skeleton.behind(self.tip, back * self.spray_m * 0.9);
            let direction = node.heading * (1.0 - 0.6 * back)
                + rng.direction() * (0.5 + back)
                + Vec3::Y * habit.rise;
            // Leaves turn to the light.
            let facing = Vec3::Y * 0.5 + self.outwards * 0.7 + rng.direction() * 0.8;
            let length_m = self.spray_m * rng.between(0.75, 1.2);
            let spray = Spray::new(base_m, direction, facing, length_m, rng);
            all.push(spray.on(node.swing(), self.tint));
        }
        let tip = &skeleton.nodes[self.tip];
        let (mut base_m, mut swing) = (tip.position_m, tip.swing());
        let mut drift = self.outwards.with_y(0.0) * 0.5;
        for _ in 0..(habit.hanging * rng.between(0.0, 1.0).powf(1.5)).round() as usize {
            let direction = (drift + rng.direction() * 0.15 - Vec3::Y).normalize();
            let spray = Spray::new(base_m, direction, rng.direction(), self.spray_m, rng);
            swing.reach = (swing.reach + 0.2).min(1.0);
            all.push(spray.narrowed(0.7).on(swing, self.tint));
            base_m += direction * self.spray_m * 0.6;
            drift *= 0.4;
        }
    }
}
