//! Keys that place the sun.

use super::table;
use crate::math::camera::direction;

table! {
    /// The sun.
    Sun {
        /// Degrees above the horizon.
        #[schemars(range(min = -90.0, max = 90.0))]
        elevation: f32 = 24.0,
        /// Its bearing, in degrees clockwise from north.
        #[schemars(range(min = -360.0, max = 360.0))]
        azimuth: f32 = 300.0,
    }
}

impl Sun {
    /// The sun that lies in a direction, which need not have unit length. X is east, Y up and Z south.
    pub fn towards(direction: glam::Vec3) -> Self {
        Self {
            elevation: direction
                .y
                .atan2(direction.x.hypot(direction.z))
                .to_degrees(),
            azimuth: direction.x.atan2(-direction.z).to_degrees(),
        }
    }

    /// The unit vector towards it.
    pub(crate) fn direction(&self) -> glam::Vec3 {
        direction(self.azimuth, self.elevation)
    }
}
