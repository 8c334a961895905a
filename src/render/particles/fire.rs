//! The flames, sparks and smoke of each cell that has lately caught fire.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::swarm::{Mote, Swarm};
use crate::gpu::shaders::{PARTICLE_FLAME, PARTICLE_SMOKE, PARTICLE_SPARK};
use crate::math::hash::{gradient_noise, hash_cell};
use crate::math::rng::Rng;
use crate::math::smoothstep;
use crate::render::interaction::in_view::{distances_m, each_tile};
use crate::world::simulation::marks::Tiles;
use crate::world::simulation::marks::tile::{CELLS, join, square_center_m};

const FLAME_S: f32 = 3.2;
const SPARK_S: f32 = 2.5;
/// A cell that smokes gives off a puff at each of these ages, which lasts this long.
const PUFFS_S: [f32; 3] = [0.4, 1.8, 4.0];
const PUFF_S: f32 = 10.0;
/// The share of cells that smoke.
const SMOKING: f32 = 0.18;
/// Past this distance flames thin with its square, and the rest widen.
const THINNING_M: f32 = 70.0;

const FLARE_CELLS: f64 = 5.0;

/// A burning cell.
struct Hearth {
    foot: Vec3,
    age_s: f32,
    /// About 1. A front flares in some stretches and gutters in others.
    vigour: f32,
    wind_m_s: Vec3,
    rng: Rng,
}

pub fn add(swarm: &mut Swarm, tiles: &Tiles) {
    let plan = swarm.plan;
    let lasting_s = PUFFS_S[2] + PUFF_S;
    let is_recent = |time_s: f64| plan.time_s - time_s < lasting_s.into();
    if !tiles.latest_fire_s.is_some_and(is_recent) {
        return;
    }
    let mean_m_s = plan.frame.wind.mean_m_s;
    let margin_m = (mean_m_s.length() * PUFF_S).max(25.0);
    each_tile(tiles, plan, margin_m, &mut |place, tile| {
        if !is_recent(tile.latest_fire_s) {
            return;
        }
        let distance_m = distances_m(plan, place, 0)[0].max(THINNING_M);
        let share = (THINNING_M / distance_m).powi(2).max(1.0 / 64.0);
        for (index, &lit_s) in tile.lit_s.iter().enumerate() {
            let (cell, age_s): (IVec2, _) =
                (join(place, index, CELLS), (plan.time_s - lit_s) as f32);
            let mut rng = Rng(hash_cell(cell, 3));
            let ranks = [share, SMOKING * share.sqrt()].map(|share| rng.between(0.0, 1.0) / share);
            let [burns, smokes] = [(ranks[0], FLAME_S + SPARK_S), (ranks[1], lasting_s)]
                .map(|(rank, end_s)| rank < 1.0 && (0.0..end_s).contains(&age_s));
            if !burns && !smokes {
                continue;
            }
            let aside_m = Vec2::new(rng.spread(0.25), rng.spread(0.25)).as_dvec2();
            let mut hearth = Hearth {
                foot: swarm.on_ground(square_center_m(cell, CELLS) + aside_m),
                // A shape is lit all at once, and should not flare in step.
                age_s: age_s - rng.between(0.0, 0.5),
                wind_m_s: Vec3::new(mean_m_s.x, 0.0, mean_m_s.y),
                vigour: 0.95 + 0.7 * gradient_noise(cell.as_dvec2() / FLARE_CELLS, 1 << 16, 3),
                rng,
            };
            let mut for_smoke = Hearth {
                rng: Rng(hash_cell(cell, 4)),
                ..hearth
            };
            if burns {
                hearth.add_flame(swarm, share.powf(-0.5));
                hearth.add_spark(swarm);
            }
            if smokes {
                for_smoke.add_smoke(swarm, share.powf(-0.125));
            }
        }
    });
}

impl Hearth {
    fn mote(&mut self, kind: u32, age_s: f32) -> Mote {
        Mote {
            kind,
            age_s,
            fuel: Some(self.foot.xz()),
            seed: self.rng.between(0.0, 1.0),
            ..Mote::default()
        }
    }

    fn add_flame(&mut self, swarm: &mut Swarm, widening: f32) {
        const BRIGHTNESS: f32 = 2.2;
        /// The wind lays a flame over to half a right angle at this speed.
        const LAYING_M_S: f32 = 9.0;
        let life = self.age_s / (FLAME_S * self.rng.between(0.65, 0.85));
        let strength = smoothstep(0.0, 0.22, life) * (1.0 - smoothstep(0.4, 1.0, life));
        let length_m = (1.1 + 1.3 * self.rng.between(0.0, 1.0).powi(3)) * self.vigour;
        let axis_m = (Vec3::Y + self.wind_m_s / LAYING_M_S).normalize() * (0.5 * length_m);
        let flame = Mote {
            radius_m: self.rng.between(0.3, 0.48) * widening,
            axis_m: Some(axis_m),
            color: Vec3::splat(BRIGHTNESS),
            opacity: strength * self.vigour.min(1.0),
            ..self.mote(PARTICLE_FLAME, self.age_s)
        };
        swarm.add(flame, |_| self.foot + axis_m);
    }

    fn add_spark(&mut self, swarm: &mut Swarm) {
        const GLOW: Vec3 = Vec3::new(14.0, 3.6, 0.4);
        let age_s = self.age_s - self.rng.between(0.5, 2.5);
        let life = age_s / self.rng.between(0.6, SPARK_S);
        if !(0.0..1.0).contains(&life) {
            return;
        }
        let velocity_m_s =
            0.7 * self.wind_m_s + 0.8 * self.rng.direction() + Vec3::Y * self.rng.between(1.2, 3.0);
        let (whirl, whirl_hz) = (0.25 * self.rng.direction(), self.rng.between(4.0, 9.0));
        let spark = Mote {
            radius_m: 0.006,
            axis_m: Some(velocity_m_s / 150.0),
            color: GLOW * (1.0 - 0.8 * life),
            opacity: 1.0 - life * life,
            ..self.mote(PARTICLE_SPARK, age_s)
        };
        let start = self.foot + 0.6 * Vec3::Y;
        swarm.add(spark, |age_s| {
            start + (velocity_m_s + whirl * (whirl_hz * age_s).sin()) * age_s
        });
    }

    fn add_smoke(&mut self, swarm: &mut Swarm, widening: f32) {
        /// Flames give sooty smoke, and embers a paler and thinner one that rises less.
        const COLORS: [Vec3; 3] = [
            Vec3::new(0.3, 0.26, 0.22),
            Vec3::new(0.5, 0.46, 0.41),
            Vec3::new(0.66, 0.66, 0.68),
        ];
        const OPACITIES: [f32; 3] = [0.6, 0.5, 0.28];
        const RISES_M_S: [f32; 3] = [2.6, 2.0, 0.7];
        for (index, start_s) in PUFFS_S.into_iter().enumerate() {
            let (age_s, size) = (self.age_s - start_s, self.rng.between(0.7, 1.3));
            let life = age_s / PUFF_S;
            let rise_m_s = RISES_M_S[index] * self.rng.between(0.6, 1.3) * Vec3::Y
                + 0.5 * self.rng.direction();
            let puff = Mote {
                radius_m: (1.2 + 0.65 * age_s) * size * widening,
                color: COLORS[index].lerp(COLORS[2], 0.5 * life),
                opacity: OPACITIES[index] * smoothstep(0.0, 0.07, life) * (1.0 - life).powi(2),
                ..self.mote(PARTICLE_SMOKE, age_s)
            };
            if (0.0..1.0).contains(&life) {
                // It slows as it cools, and gathers the wind's speed as it climbs.
                let climbed = |age_s: f32| age_s / (1.0 + 0.07 * age_s);
                let carried = |age_s: f32| 0.8 * age_s * (age_s + 1.0) / (age_s + 2.5);
                swarm.add(puff, |age_s| {
                    self.foot
                        + 0.9 * Vec3::Y
                        + rise_m_s * climbed(age_s)
                        + self.wind_m_s * carried(age_s)
                });
            }
        }
    }
}
