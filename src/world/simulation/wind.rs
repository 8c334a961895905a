//! The wind field: two layers of gradient noise that scroll downwind. `lib/wind.glsl` evaluates
//! the same field from the numbers kept here.

use glam::{DVec2, Vec2};

use crate::math::camera::heading;
use crate::math::hash::gradient_noise;
use crate::scene::Wind;

/// The noise repeats after this many gusts, so that scrolling never runs out of precision.
pub const PERIOD: i32 = 256;

/// One layer of noise, in units of `Wind::gust_size` and `Wind::speed`.
struct Layer {
    /// Features to a gust's length, along and across the wind.
    frequency: DVec2,
    /// How fast it scrolls. The layers slide over each other, so gusts change as they travel.
    speed: f64,
    /// Its share of the change in velocity, along and across the wind.
    strength: Vec2,
}

/// Gusts are broad fronts across the wind; the finer layer is eddies stretched along it.
const LAYERS: [Layer; 2] = [
    Layer {
        frequency: DVec2::new(1.0, 0.42),
        speed: 0.85,
        strength: Vec2::new(1.05, -0.15),
    },
    Layer {
        frequency: DVec2::new(3.3, 3.9),
        speed: 1.1,
        strength: Vec2::new(0.42, 0.4),
    },
];

/// Time in which the field covers most of the way to new settings.
const EASE_S: f32 = 0.6;

/// The wind at one instant.
#[derive(Clone, Copy, Debug)]
pub struct WindField {
    seed: u32,
    bearing_deg: f32,
    speed_m_s: f32,
    gustiness: f32,
    gust_size_m: f32,
    /// The point about which the pattern turns and scales when the settings change.
    anchor_m: DVec2,
    /// Each layer's noise coordinates at the anchor.
    phases: [DVec2; 2],
    /// How far the waves that run through plants lag behind the clock at the anchor.
    wave_delay_s: f64,
}

/// One layer as an affine map from the ground to noise, and from noise to velocity.
#[derive(Clone, Copy, Debug)]
pub struct WindLayer {
    /// Noise coordinates at the origin that the layer was asked for.
    pub phase: DVec2,
    /// Change of the two noise coordinates with a metre along X and Z.
    pub rows: [DVec2; 2],
    /// Velocity added where the noise is 1, in metres a second.
    pub gain_m_s: Vec2,
    /// The features that pass a point in a second.
    pub rate_hz: f32,
}

impl WindField {
    /// The field after blowing with unchanging settings since time 0.
    pub fn steady(wind: &Wind, seed: u32, time_s: f64) -> Self {
        let mut field = Self {
            seed,
            bearing_deg: wind.direction,
            speed_m_s: wind.speed,
            gustiness: wind.gustiness,
            gust_size_m: wind.gust_size,
            anchor_m: DVec2::ZERO,
            phases: [DVec2::new(0.37, 0.61), DVec2::new(91.3, 57.7)],
            wave_delay_s: 0.0,
        };
        field.scroll(time_s);
        field
    }

    /// Moves on by `dt_s`, easing towards `wind`. The pattern turns about `eye_m`, since about a
    /// distant origin the least turn would send it racing past.
    pub fn advance(&mut self, wind: &Wind, eye_m: DVec2, dt_s: f64) {
        self.phases = self.layers(eye_m).map(|layer| layer.phase);
        self.wave_delay_s = self.wave_delay_s(eye_m);
        self.anchor_m = eye_m;
        let ease = 1.0 - (-dt_s.abs() as f32 / EASE_S).exp();
        let turn_deg = (wind.direction - self.bearing_deg + 180.0).rem_euclid(360.0) - 180.0;
        self.bearing_deg += turn_deg * ease;
        self.speed_m_s += (wind.speed - self.speed_m_s) * ease;
        self.gustiness += (wind.gustiness - self.gustiness) * ease;
        self.gust_size_m += (wind.gust_size - self.gust_size_m) * ease;
        self.scroll(dt_s);
    }

    fn scroll(&mut self, dt_s: f64) {
        let gusts = f64::from(self.speed_m_s) * dt_s / f64::from(self.gust_size_m);
        for (phase, layer) in self.phases.iter_mut().zip(&LAYERS) {
            phase.x -= gusts * layer.speed * layer.frequency.x;
        }
    }

    /// The seed of both layers' noise.
    pub fn seed(&self) -> u32 {
        self.seed
    }

    /// The mean velocity along X and Z.
    pub fn mean_m_s(&self) -> Vec2 {
        heading(self.bearing_deg) * self.speed_m_s
    }

    /// The seconds that a wave takes over a metre along X and Z. It travels with the gusts.
    pub fn wave_slowness_s_per_m(&self) -> Vec2 {
        const SLOWEST_M_S: f32 = 1.0;
        heading(self.bearing_deg) / (self.speed_m_s * LAYERS[0].speed as f32).max(SLOWEST_M_S)
    }

    /// How far waves lag behind the clock at a point.
    pub fn wave_delay_s(&self, point_m: DVec2) -> f64 {
        self.wave_delay_s
            + self
                .wave_slowness_s_per_m()
                .as_dvec2()
                .dot(point_m - self.anchor_m)
    }

    /// The layers, for points given relative to `origin_m`.
    pub fn layers(&self, origin_m: DVec2) -> [WindLayer; 2] {
        let along = heading(self.bearing_deg);
        std::array::from_fn(|index| {
            let layer = &LAYERS[index];
            let scale = layer.frequency / f64::from(self.gust_size_m);
            let rows = [
                along.as_dvec2() * scale.x,
                along.perp().as_dvec2() * scale.y,
            ];
            let moved = DVec2::from(rows.map(|row| row.dot(origin_m - self.anchor_m)));
            WindLayer {
                phase: (self.phases[index] + moved).rem_euclid(DVec2::splat(PERIOD.into())),
                rows,
                gain_m_s: self.mean_m_s().rotate(layer.strength) * self.gustiness,
                rate_hz: self.speed_m_s * (layer.speed * scale.x) as f32,
            }
        })
    }

    /// The velocity along X and Z at a point.
    pub fn velocity_m_s(&self, point_m: DVec2) -> Vec2 {
        self.layers(point_m)
            .iter()
            .fold(self.mean_m_s(), |sum, layer| {
                sum + layer.gain_m_s * gradient_noise(layer.phase, PERIOD, self.seed)
            })
    }
}

/// The velocity of a steady wind along X and Z, in metres a second.
pub fn velocity(wind: &Wind, seed: u32, point_m: DVec2, time_s: f64) -> Vec2 {
    WindField::steady(wind, seed, time_s).velocity_m_s(point_m)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FAR: DVec2 = DVec2::new(100_000.0, -100_000.0);
    const TEN_HOURS_S: f64 = 36_000.0;

    fn largest_step(target: &Wind) -> f32 {
        let mut field = WindField::steady(&Wind::default(), 1, TEN_HOURS_S);
        let point = FAR + 5.0;
        (0..300)
            .map(|_| {
                let before = field.velocity_m_s(point);
                field.advance(target, FAR, 1.0 / 60.0);
                field.velocity_m_s(point).distance(before)
            })
            .fold(0.0, f32::max)
    }

    #[test]
    fn stays_smooth_after_ten_hours_and_through_a_turn() {
        let steady = largest_step(&Wind::default());
        assert!(steady > 0.0 && steady < 0.25, "{steady}");
        let turning = largest_step(&Wind {
            direction: 160.0,
            ..Wind::default()
        });
        assert!(turning < 0.6, "{turning}");
    }

    #[test]
    fn advancing_agrees_with_the_steady_field() {
        let wind = Wind::default();
        let mut field = WindField::steady(&wind, 1, 0.0);
        for step in 0..600 {
            field.advance(&wind, FAR + f64::from(step), 1.0 / 60.0);
        }
        assert!(
            field
                .velocity_m_s(FAR)
                .abs_diff_eq(velocity(&wind, 1, FAR, 10.0), 1e-3)
        );
    }

    #[test]
    fn averages_to_the_set_speed_and_direction() {
        let wind = Wind {
            speed: 5.0,
            direction: 90.0,
            ..Wind::default()
        };
        let points = (0..10_000).map(|i| DVec2::new((i % 100).into(), (i / 100).into()) * 7.3);
        let mean = points
            .map(|point| velocity(&wind, 1, point, 0.0))
            .sum::<Vec2>()
            / 10_000.0;
        assert!(mean.abs_diff_eq(Vec2::new(5.0, 0.0), 0.15), "{mean}");
    }
}
