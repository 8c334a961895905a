//! What the wind carries: seeds, petals and leaves, and the dust and chaff of blasts and downwash.

use std::f32::consts::TAU;

use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles};

use super::swarm::{Mote, Swarm};
use crate::gpu::shaders::{PARTICLE_FLAKE, PARTICLE_SMOKE};
use crate::math::hash::hash_cell;
use crate::math::rng::Rng;
use crate::math::smoothstep;
use crate::scene::Wind;
use crate::world::WindSource;

/// Flakes live in squares of this side that move with the air, out to this distance.
const CELL_M: f64 = 8.0;
const REACH_M: f32 = 32.0;

/// A kind of flake.
struct Flake {
    per_100_m2: f32,
    color: Vec3,
    /// Half its length and its width.
    size_m: Vec2,
    opacity: f32,
    /// Its share of the wind's speed, the height from which it falls, and how fast.
    carried: f64,
    top_m: f32,
    fall_m_s: f32,
}

pub fn add(swarm: &mut Swarm, wind: &Wind, sources: &[[WindSource; 2]]) {
    let seed = Flake {
        per_100_m2: wind.seeds,
        color: Vec3::splat(0.9),
        size_m: Vec2::new(0.009, 0.008),
        opacity: 0.6,
        carried: 0.8,
        top_m: 3.5,
        fall_m_s: 0.2,
    };
    let petal = Flake {
        per_100_m2: wind.petals,
        color: wind.petal_color.linear(),
        size_m: Vec2::new(0.014, 0.01),
        opacity: 1.0,
        carried: 0.7,
        top_m: 4.5,
        fall_m_s: 0.5,
    };
    let leaf = Flake {
        per_100_m2: wind.leaves,
        color: wind.leaf_color.linear(),
        size_m: Vec2::new(0.04, 0.022),
        opacity: 1.0,
        carried: 0.6,
        top_m: 7.0,
        fall_m_s: 0.9,
    };
    for (salt, flake) in (5..)
        .zip([seed, petal, leaf])
        .filter(|it| it.1.per_100_m2 > 0.0)
    {
        add_flakes(swarm, &flake, salt, sources);
    }
    for [source, _] in sources.iter().filter(|it| it[0].outflow_m_s > 0.0) {
        add_dust(swarm, source);
    }
}

/// A flake that spins about a tilted axis, and so shows its face and its edge by turns.
fn tumbling(rng: &mut Rng, size_m: Vec2, color: Vec3, time_s: f64) -> Mote {
    let [spin, roll] =
        [(); 2].map(|()| TAU * (time_s * f64::from(rng.between(0.4, 1.6))).fract() as f32);
    let (first, second) = rng.direction().any_orthonormal_pair();
    let (size_m, face) = (size_m * rng.between(0.7, 1.2), roll.cos().abs());
    Mote {
        kind: PARTICLE_FLAKE,
        radius_m: size_m.y * (0.25 + 0.75 * face),
        axis_m: Some((first * spin.cos() + second * spin.sin()) * size_m.x),
        color: (color * rng.between(0.7, 1.1) * (0.65 + 0.6 * face)).min(Vec3::ONE),
        ..Mote::default()
    }
}

fn add_flakes(swarm: &mut Swarm, flake: &Flake, salt: u32, sources: &[[WindSource; 2]]) {
    /// A gust carries a flake ahead of the mean wind by as far as it blows in this time.
    const GUST_S: f32 = 0.25;
    let plan = swarm.plan;
    let eye_m = plan.lens.origin.xz().as_dvec2() + plan.lens.eye.xz().as_dvec2();
    let drift_m = plan.drift_m * flake.carried;
    let reach = (f64::from(REACH_M) / CELL_M).ceil() as i32;
    let own = ((eye_m - drift_m) / CELL_M).floor();
    let side = 2 * reach + 1;
    for step in (0..side * side).map(|index| IVec2::new(index % side, index / side) - reach) {
        let cell = own + step.as_dvec2();
        let corner = (cell * CELL_M + drift_m - plan.lens.origin.xz().as_dvec2()).as_vec2();
        if !plan
            .lens
            .frustum
            .touches_column(corner - 3.0, corner + CELL_M as f32 + 3.0)
        {
            continue;
        }
        let mut rng = Rng(hash_cell(cell.as_i64vec2().as_ivec2(), salt));
        let count = flake.per_100_m2 * (CELL_M * CELL_M / 100.0) as f32 + rng.between(0.0, 1.0);
        for _ in 0..count as u32 {
            let [x, z, start] = [(); 3].map(|()| f64::from(rng.between(0.0, 1.0)));
            let point_m = (cell + DVec2::new(x, z)) * CELL_M + drift_m;
            let falls_hz = flake.fall_m_s * rng.between(0.6, 1.3) / flake.top_m;
            let fallen = (start + plan.time_s * f64::from(falls_hz)).rem_euclid(1.0) as f32;
            let (wander_m, swings) = (0.3 * rng.direction(), rng.between(2.0, 5.0));
            let distance_m = point_m.distance(eye_m) as f32;
            let mote = Mote {
                opacity: flake.opacity
                    * smoothstep(0.0, 0.1, fallen)
                    * (1.0 - smoothstep(0.7, 1.0, distance_m / REACH_M)),
                ..tumbling(&mut rng, flake.size_m, flake.color, plan.time_s)
            };
            let path = |later_s: f32| {
                let which = usize::from(later_s < 0.0);
                let mean_m_s = plan.winds[which].mean_m_s();
                let point_m = point_m + mean_m_s.as_dvec2() * (flake.carried * f64::from(later_s));
                let local_m_s: Vec2 = sources
                    .iter()
                    .map(|it| it[which].velocity_at(point_m))
                    .sum();
                let gust_m_s = plan.winds[which].velocity_m_s(point_m) - mean_m_s + 0.5 * local_m_s;
                let fallen = fallen + later_s * falls_hz;
                swarm.on_ground(point_m + (gust_m_s * GUST_S).as_dvec2())
                    + Vec3::Y * (flake.top_m * (1.0 - fallen))
                    + wander_m * (TAU * swings * fallen).sin()
            };
            let [now, before] = [0.0, -plan.step_s].map(path);
            swarm.add(mote, |age_s| if age_s < 0.0 { before } else { now });
        }
    }
}

/// A blast throws all of its dust at once, and a downwash goes on throwing it.
fn add_dust(swarm: &mut Swarm, source: &WindSource) {
    const DUST: Vec3 = Vec3::new(0.3, 0.255, 0.19);
    const CHAFF: Vec3 = Vec3::new(0.4, 0.34, 0.14);
    const PUFFS: u32 = 40;
    const FLAKES: u32 = 400;
    const LIFE_S: f32 = 3.5;
    /// The outflow at which there is all of it, and the time in which drag stops it.
    const FULL_M_S: f32 = 20.0;
    const DRAG_S: f32 = 0.45;
    let (plan, radius_m) = (swarm.plan, source.radius_m);
    let (middle, mean_m_s) = (swarm.on_ground(source.center_m), plan.frame.wind.mean_m_s);
    let strength = (source.outflow_m_s / FULL_M_S).min(1.0);
    for index in 0..PUFFS + FLAKES {
        let mut rng = Rng(hash_cell(IVec2::splat(index as i32), 9));
        let looped_s =
            (plan.time_s + f64::from(rng.between(0.0, LIFE_S))).rem_euclid(LIFE_S.into());
        let age_s = source.blast_age_s.unwrap_or(looped_s as f32);
        let (life, way) = (age_s / LIFE_S, Vec2::from_angle(rng.between(0.0, TAU)));
        let (start, throw, rise) = (
            rng.between(0.2, 0.8),
            rng.between(0.4, 1.6),
            rng.between(0.0, 1.0).powi(2),
        );
        let fade = strength * smoothstep(0.0, 0.04, life) * (1.0 - life).max(0.0);
        let is_blast = source.blast_age_s.is_some();
        let drag_s = if is_blast { DRAG_S } else { 4.0 * DRAG_S };
        let mote = match index < PUFFS {
            true => Mote {
                kind: PARTICLE_SMOKE,
                radius_m: radius_m * (0.45 + 0.8 * life.max(0.0).sqrt()),
                color: DUST,
                opacity: fade * fade * if is_blast { 0.4 } else { 0.06 },
                seed: rng.between(0.0, 1.0),
                ..Mote::default()
            },
            false => Mote {
                opacity: (4.0 * fade).min(1.0),
                ..tumbling(&mut rng, Vec2::new(0.07, 0.008), CHAFF, plan.time_s)
            },
        };
        let fall_m_s2 = if index < PUFFS { 0.0 } else { 0.7 };
        swarm.add(Mote { age_s, ..mote }, |age_s| {
            let thrown = 1.0 - (-age_s / drag_s).exp();
            let level_m = way * radius_m * (start + throw * thrown) + mean_m_s * (0.5 * age_s);
            let height_m = 0.5 + (0.1 + rise) * radius_m * thrown - 0.5 * fall_m_s2 * age_s * age_s;
            middle + Vec3::new(level_m.x, height_m, level_m.y)
        });
    }
}
