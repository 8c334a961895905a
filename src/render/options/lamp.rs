//! The caller's point and spot lights.

use glam::{DVec3, Vec3};

/// A point or a spot light, for [`View::lamps`](super::View::lamps). It lights leaves from both sides,
/// and grass dims it, but nothing casts a shadow from it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lamp {
    /// Its place in the world, in metres.
    pub position: DVec3,
    /// The linear RGB irradiance that it gives at 1 m: in the units of
    /// [`Embedding::light`](super::Embedding::light) if there is one, and otherwise in lux.
    pub intensity: Vec3,
    /// The distance at which it has faded to nothing, in metres.
    pub range_m: f32,
    /// The way that a spot shines.
    pub direction: Vec3,
    /// The whole angles within which it is at full strength, and beyond which it is dark.
    pub cone_deg: [f32; 2],
}

impl Lamp {
    /// One that shines every way.
    pub fn point(position: DVec3, intensity: Vec3, range_m: f32) -> Self {
        Self {
            position,
            intensity,
            range_m,
            direction: Vec3::ZERO,
            cone_deg: [360.0; 2],
        }
    }

    /// The same lamp, as a spot.
    pub fn spot(self, direction: Vec3, cone_deg: [f32; 2]) -> Self {
        Self {
            direction,
            cone_deg,
            ..self
        }
    }

    pub(super) fn is_valid(&self) -> bool {
        let sizes = self.intensity.extend(self.range_m);
        self.position.is_finite()
            && self.direction.is_finite()
            && sizes.is_finite()
            && sizes.min_element() >= 0.0
            && self.cone_deg.iter().all(|it| (0.0..=360.0).contains(it))
    }
}
