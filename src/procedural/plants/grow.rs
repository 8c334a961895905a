//! Lays out a plant's organs: each part along and round the part that bears it.

use std::f32::consts::{PI, TAU};

use glam::{FloatExt, Quat, Vec3};

use super::{Organ, SPECIMENS, sleeve};
use crate::math::hash::{mix, unit2};
use crate::scene::{Form, Part, Species};

/// The fraction of the golden ratio. Its multiples spread evenly however many are taken, so a
/// part's organs thin evenly round a flower and from specimen to specimen.
const GOLDEN: f64 = 0.618_033_988_749_895;
/// What would go into the ground lies on it, at a height in this range.
const LYING_M: [f32; 2] = [0.003, 0.02];
/// Where along an organ a kink lies, and how sharply it turns, in radians.
const KINK_AT: [f32; 2] = [0.3, 0.7];
const KINK_ANGLE: [f32; 2] = [0.7, 2.1];
/// The share of its outline that a torn organ keeps.
const TORN_KEEPS: [f32; 2] = [0.55, 0.85];
/// The oldest that a living organ is.
const OLDEST_LIVING: f32 = 0.6;
/// Dead leaves have shrunk to this share of their width, and lean and twist this much more.
const DEAD_WIDTH: f32 = 0.7;
const DEAD_TILT: f32 = 0.55;
const DEAD_TWIST: f32 = 2.5;

struct Rng(u32);

impl Rng {
    fn unit(&mut self) -> f32 {
        self.0 = mix(self.0.wrapping_add(0x9e37_79b9));
        unit2(self.0).x
    }

    fn signed(&mut self) -> f32 {
        2.0 * self.unit() - 1.0
    }

    fn within(&mut self, [least, most]: [f32; 2]) -> f32 {
        least.lerp(most, self.unit())
    }

    fn angle(&mut self, degrees: [f32; 2]) -> f32 {
        self.within(degrees).to_radians()
    }
}

/// Where an organ starts, and which way it sets out.
#[derive(Clone, Copy)]
struct Socket {
    base: Vec3,
    heading: Vec3,
    /// Unit and square to the heading. Turning about it tilts the organ further.
    side: Vec3,
}

/// How an organ's heading has turned by its tip, in radians.
#[derive(Clone, Copy)]
struct Turns {
    bend: f32,
    droop: f32,
    /// Half way, and at the tip.
    wander: [f32; 2],
}

/// What the organs on one bearer share, as far as they are `alike`. Each is a draw from 0 to 1.
#[derive(Clone, Copy)]
struct Kin {
    size: f32,
    tilt: f32,
    bend: f32,
    droop: f32,
}

impl Kin {
    fn new(seed: u32) -> Self {
        let mut rng = Rng(seed);
        let [size, tilt, bend, droop] = std::array::from_fn(|_| rng.unit());
        Self {
            size,
            tilt,
            bend,
            droop,
        }
    }
}

struct Grower<'a> {
    species: &'a Species,
    rng: Rng,
    /// How many organs of each part all specimens so far have.
    counts: Vec<u32>,
    organs: Vec<Organ>,
}

pub fn specimens(species: &Species) -> Vec<Vec<Organ>> {
    let mut grower = Grower {
        species,
        rng: Rng(1),
        counts: vec![0; species.parts.len()],
        organs: Vec::new(),
    };
    let grow = |index: usize| {
        grower.rng = Rng(mix(index as u32));
        grower.bear(None, &[]);
        std::mem::take(&mut grower.organs)
    };
    (0..SPECIMENS).map(grow).collect()
}

impl Grower<'_> {
    /// Grows all that the part `name` bears on one of its organs, which is in `pieces`.
    fn bear(&mut self, name: Option<&String>, pieces: &[Organ]) {
        let (stage, species) = (self.rng.unit(), self.species);
        let kin = Kin::new(stage.to_bits());
        let is_dead = pieces.first().is_some_and(|it| it.age == 1.0);
        for (index, (own_name, part)) in species.parts.iter().enumerate() {
            if part.on.as_ref() != name || !(part.stage[0]..part.stage[1]).contains(&stage) {
                continue;
            }
            let count = (self.rng.within(part.count) + self.rng.unit()) as u32;
            let step = part.turn.map_or(TAU / count.max(1) as f32, f32::to_radians);
            let first_bearing = self.rng.unit() * TAU;
            let first_borne = self.organs.len();
            for place in 0..count {
                let along = (place as f32 + self.rng.unit()) / count as f32;
                let bearing = first_bearing
                    + place as f32 * step
                    + self.rng.signed() * part.jitter.to_radians();
                let is_dead = is_dead || self.rng.unit() < part.dead;
                let socket = self.socket(part, pieces, (along, kin), bearing, is_dead);
                let first = self.organs.len();
                self.grow(index, socket, (along, kin), is_dead);
                let own = self.organs[first..].to_vec();
                self.bear(Some(own_name), &own);
            }
            if let [bearer] = pieces {
                let sleeve = sleeve::merge(bearer, part, &mut self.organs[first_borne..]);
                self.organs.extend(sleeve);
            }
        }
    }

    /// A value from 0 to 1 for an organ's length or tilt.
    fn grade(&mut self, part: &Part, along: f32) -> f32 {
        /// The share of a graded value that is still left to chance.
        const CHANCE: f32 = 0.25;
        (1.0 - along).lerp(self.rng.unit(), if part.graded { CHANCE } else { 1.0 })
    }

    fn socket(
        &mut self,
        part: &Part,
        bearer: &[Organ],
        (along, kin): (f32, Kin),
        bearing: f32,
        is_dead: bool,
    ) -> Socket {
        let (base, axis, across) = match bearer.last() {
            None => (Vec3::ZERO, Vec3::Y, Vec3::X),
            Some(last) => {
                let at = part.at[0].lerp(part.at[1], along) * last.span[1];
                let piece = bearer.iter().find(|it| at <= it.span[1]).unwrap_or(last);
                let t = f32::inverse_lerp(piece.span[0], piece.span[1], at);
                (piece.point(t), piece.tangent(t), piece.side)
            }
        };
        let outward = Quat::from_axis_angle(axis, bearing) * square_to(across, axis);
        let mut grade = self.grade(part, along).lerp(kin.tilt, part.alike);
        let mut offset = outward;
        if bearer.is_empty() {
            // A tuft's shoots fill a disc. The outer ones lean out the most, though not straight out.
            let radius = self.rng.unit().sqrt();
            grade = grade.lerp(radius * radius, 0.4);
            offset = Quat::from_rotation_y(self.rng.signed() * 0.5 * PI) * outward * radius;
        }
        // Even in the cosine, so that headings are spread evenly over the sphere.
        let [least, most] = part.tilt.map(|degrees| degrees.to_radians().cos());
        let mut tilt = least.lerp(most, grade).clamp(-1.0, 1.0).acos();
        if is_dead && part.form == Form::Leaf && tilt < 0.5 * PI {
            tilt = tilt.lerp(0.5 * PI, DEAD_TILT * self.rng.unit());
        }
        let side = axis.cross(outward);
        Socket {
            base: base + offset * part.spread,
            heading: Quat::from_axis_angle(side, tilt) * axis,
            side,
        }
    }

    /// Adds one organ, or two if it is kinked.
    fn grow(&mut self, index: usize, socket: Socket, (along, kin): (f32, Kin), is_dead: bool) {
        let part = &self.species.parts[index];
        let size = self.grade(part, along).lerp(kin.size, part.alike);
        self.counts[index] += 1;
        let rng = &mut self.rng;
        let (is_limp, is_torn) = (is_dead && part.form == Form::Leaf, rng.unit() < part.torn);
        let keeps = if is_torn { rng.within(TORN_KEEPS) } else { 1.0 };
        let roll = rng.signed() * part.jitter.to_radians();
        let twist = rng.angle(part.twist)
            + if is_limp {
                DEAD_TWIST * rng.unit()
            } else {
                0.0
            };
        let twist = twist.copysign(rng.signed());
        // The longer ones are wider, and hang lower.
        let with_size = |rng: &mut Rng, [least, most]: [f32; 2], shared: f32| {
            least.lerp(most, size.lerp(rng.unit(), 0.6).lerp(shared, part.alike))
        };
        let bend = rng.unit().lerp(kin.bend, part.alike);
        let turns = Turns {
            bend: part.bend[0].lerp(part.bend[1], bend).to_radians(),
            droop: with_size(rng, part.droop, kin.droop).to_radians(),
            wander: [0.5 * rng.signed(), rng.signed()].map(|it| it * part.wander.to_radians()),
        };
        let whole = Organ {
            part: index,
            base: socket.base,
            legs: [Vec3::ZERO; 3],
            side: socket.side,
            twist: [roll, roll + twist],
            span: [0.0, keeps],
            length_m: part.length[0].lerp(part.length[1], size) / keeps,
            width_m: with_size(rng, part.width, kin.size) * if is_limp { DEAD_WIDTH } else { 1.0 },
            fold: rng.angle(part.fold),
            is_torn,
            age: if is_dead {
                1.0
            } else {
                OLDEST_LIVING * rng.unit()
            },
            rank: ((f64::from(self.counts[index]) + 0.37 * index as f64) * GOLDEN)
                .fract()
                .max(1e-6) as f32,
            vanish_m: 0.0,
            merge_m: 0.0,
            is_sleeve: false,
        };
        let floor_m = rng.within(LYING_M);
        if rng.unit() >= part.kinked * if is_limp { 2.0 } else { 1.0 } {
            return self.organs.push(piece(whole, socket, turns, floor_m));
        }

        let at = rng.within(KINK_AT);
        let (span, twist) = (keeps * at, roll + twist * at);
        let lower = Organ {
            span: [0.0, span],
            twist: [roll, twist],
            is_torn: false,
            ..whole
        };
        let upper = Organ {
            span: [span, keeps],
            twist: [twist, whole.twist[1]],
            ..whole
        };
        let turns = Turns {
            bend: 0.4 * turns.bend,
            droop: 0.4 * turns.droop,
            ..turns
        };
        let lower = piece(lower, socket, turns, floor_m);
        // A leaf creases across itself, so both pieces share an edge.
        let tangent = lower.tangent(1.0);
        let side = square_to(lower.side, tangent);
        let crease = Quat::from_axis_angle(tangent, twist) * side;
        let hinge = Quat::from_axis_angle(crease, rng.within(KINK_ANGLE).copysign(twist.cos()));
        let socket = Socket {
            base: lower.point(1.0),
            heading: hinge * tangent,
            side: hinge * side,
        };
        self.organs
            .extend([lower, piece(upper, socket, turns, floor_m)]);
    }
}

fn square_to(vector: Vec3, axis: Vec3) -> Vec3 {
    (vector.reject_from_normalized(axis).try_normalize())
        .unwrap_or_else(|| axis.any_orthonormal_vector())
}

/// Gives an organ the curve that sets out from `socket`, no lower than `floor_m`.
fn piece(organ: Organ, socket: Socket, turns: Turns, floor_m: f32) -> Organ {
    /// The share of its turning that an organ has done half way: it is stiffest at its base.
    const MIDWAY: f32 = 0.38;
    let face = socket.heading.cross(socket.side);
    let heading = |share: f32, wander: f32| {
        let turned = Quat::from_axis_angle(socket.side, turns.bend * share)
            * Quat::from_axis_angle(face, wander)
            * socket.heading;
        // Its own lean says which way it falls, and it stops at hanging or at upright.
        let fall = Vec3::Y.cross(turned).normalize_or(socket.side);
        let lean = turned.y.clamp(-1.0, 1.0).acos();
        Quat::from_axis_angle(fall, (turns.droop * share).clamp(-lean, PI - lean)) * turned
    };
    let legs = [
        socket.heading,
        heading(MIDWAY, turns.wander[0]),
        heading(1.0, turns.wander[1]),
    ];
    let laid = |leg_m: f32| {
        let mut height_m = socket.base.y;
        let legs = legs.map(|leg| {
            let rise_m = (leg.y * leg_m).max(floor_m - height_m).min(leg_m);
            height_m += rise_m;
            let level = leg.with_y(0.0).normalize_or(socket.side.cross(Vec3::Y));
            level * (leg_m * leg_m - rise_m * rise_m).max(0.0).sqrt() + Vec3::Y * rise_m
        });
        Organ {
            base: socket.base,
            side: socket.side,
            legs,
            ..organ
        }
    };
    // A curve is shorter than its control polygon, so it is measured and laid again.
    let length_m = organ.length_m * (organ.span[1] - organ.span[0]);
    let first = laid(length_m / 3.0);
    let arc_m: f32 = [0.1, 0.3, 0.5, 0.7, 0.9]
        .iter()
        .map(|&t| 0.6 * first.leg_at(t).length())
        .sum();
    laid(length_m / 3.0 * length_m / arc_m)
}
