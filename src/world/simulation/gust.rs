//! Local wind: the blasts and downwash of events, and a host's own sources.
//! `interaction/local_wind.glsl` leans plants by the same profiles.

use glam::{DVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::math::smoothstep;
use crate::scene::{Event, EventKind, Shape};

// These are the shaders' constants of the same names, and a test holds them equal.
pub const OUTFLOW_REACH: f32 = 2.0;
pub const BLAST_REACH: f32 = 8.0;

/// A downwash takes this long to rise and to die away, and a blast's ring is felt for this long.
const EASE_S: f32 = 1.0;
const RINGING_S: f32 = 4.0;

/// Wind that blows in one place, for [`View::winds`](crate::render::View::winds).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WindSource {
    /// Its middle, as X and Z in world metres.
    pub center_m: DVec2,
    /// Its radius, in metres.
    pub radius_m: f32,
    /// The wind along X and Z within it, in metres a second.
    pub velocity_m_s: Vec2,
    /// The wind away from its middle, which is felt to twice the radius. Below 0 it sucks.
    pub outflow_m_s: f32,
    /// If it is a blast, the seconds since: the outflow is then a ring that travels at that speed.
    pub(crate) blast_age_s: Option<f32>,
}

impl WindSource {
    /// A disc of wind that blows one way, as behind a fan or a passing car.
    pub fn jet(center_m: DVec2, radius_m: f32, velocity_m_s: Vec2) -> Self {
        Self {
            center_m,
            radius_m,
            velocity_m_s,
            outflow_m_s: 0.0,
            blast_age_s: None,
        }
    }

    /// The fluttering disc under a rotor.
    pub fn downwash(center_m: DVec2, radius_m: f32, outflow_m_s: f32) -> Self {
        Self {
            outflow_m_s,
            ..Self::jet(center_m, radius_m, Vec2::ZERO)
        }
    }

    /// How far from its middle it is felt.
    pub(crate) fn reach_m(&self) -> f32 {
        self.radius_m * self.blast_age_s.map_or(OUTFLOW_REACH, |_| BLAST_REACH)
    }

    pub(crate) fn is_valid(&self) -> bool {
        let sizes = self
            .velocity_m_s
            .extend(self.outflow_m_s)
            .extend(self.radius_m);
        self.center_m.is_finite() && sizes.is_finite() && self.radius_m > 0.0
    }

    pub(crate) fn velocity_at(&self, point_m: DVec2) -> Vec2 {
        /// A blast's ring passes in about this long.
        const PULSE_S: f32 = 0.25;
        let offset_m = (point_m - self.center_m).as_vec2();
        let out = offset_m.length() / self.radius_m;
        let outflow = match self.blast_age_s {
            Some(age_s) => {
                let since_s = age_s - offset_m.length() / self.outflow_m_s;
                let pulse = f32::from(since_s >= 0.0) * (-since_s.abs() / PULSE_S).exp();
                pulse * (1.0 - smoothstep(0.0, BLAST_REACH, out)).powi(2)
            }
            None => smoothstep(0.0, 0.35, out) * (1.0 - smoothstep(0.6, OUTFLOW_REACH, out)),
        };
        self.velocity_m_s * (1.0 - smoothstep(0.5, 1.0, out))
            + offset_m.normalize_or_zero() * (self.outflow_m_s * outflow)
    }
}

/// The wind of one shape of an event.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Gust {
    center_m: [f64; 2],
    radius_m: f32,
    speed_m_s: f32,
    start_s: f64,
    /// `None` for a blast.
    duration_s: Option<f32>,
}

impl Gust {
    pub fn of(event: &Event, shape: &Shape) -> Option<Self> {
        let duration_s = match event.kind {
            EventKind::Blast => None,
            EventKind::Downwash => Some(event.duration),
            _ => return None,
        };
        let bounds = shape.bounds();
        let gust = Self {
            center_m: bounds.center().into(),
            radius_m: 0.5 * (bounds.max - bounds.min).max_element() as f32,
            speed_m_s: event.speed,
            start_s: event.time,
            duration_s,
        };
        gust.is_sound().then_some(gust)
    }

    pub fn is_sound(&self) -> bool {
        self.speed_m_s > 0.0 && self.end_s().is_finite() && self.at(self.start_s).is_valid()
    }

    pub fn end_s(&self) -> f64 {
        let blast_s = BLAST_REACH * self.radius_m / self.speed_m_s + RINGING_S;
        self.start_s + f64::from(self.duration_s.map_or(blast_s, |it| it + EASE_S))
    }

    pub fn at(&self, time_s: f64) -> WindSource {
        let age_s = (time_s - self.start_s) as f32;
        let strength = self.duration_s.map_or(1.0, |duration_s| {
            smoothstep(0.0, EASE_S, age_s) * (1.0 - smoothstep(0.0, EASE_S, age_s - duration_s))
        });
        WindSource {
            blast_age_s: self.duration_s.is_none().then_some(age_s),
            ..WindSource::downwash(
                self.center_m.into(),
                self.radius_m,
                self.speed_m_s * strength,
            )
        }
    }
}
