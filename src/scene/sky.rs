//! Keys for the air, its clouds and the moon.

use glam::Vec3;

use super::table;
use crate::math::camera::direction;

table! {
    /// Air and clouds.
    Sky {
        /// Dust and moisture in the air, as a multiple of a clear day's.
        #[schemars(range(min = 0.0, max = 30.0))]
        haze: f32 = 1.0,
        /// Share of the sky under cloud, from 0 to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        clouds: f32 = 0.35,
        /// Height of the clouds above the land, in metres.
        #[schemars(range(min = 200.0, max = 10000.0))]
        cloud_height: f32 = 1500.0,
        /// Moves the clouds and their shadows, as `[x, z]` in metres.
        #[schemars(inner(range(min = -1e5, max = 1e5)))]
        cloud_offset: [f64; 2] = [0.0, 0.0],
        /// How much of the sky has high, fibrous cloud, from 0 to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        cirrus: f32 = 0.0,
        /// A sheet of cloud over the whole sky, from 0 for none to 1 for one that hides the sun.
        #[schemars(range(min = 0.0, max = 1.0))]
        overcast: f32 = 0.0,
        /// Degrees of the moon above the horizon. It shines only at night.
        #[schemars(range(min = -90.0, max = 90.0))]
        moon_elevation: f32 = 32.0,
        /// The moon's bearing, in degrees clockwise from north.
        #[schemars(range(min = -360.0, max = 360.0))]
        moon_azimuth: f32 = 130.0,
        /// The lit share of the moon's disc, from 0 for new to 1 for full.
        #[schemars(range(min = 0.0, max = 1.0))]
        moon_phase: f32 = 1.0,
    }
}

impl Sky {
    /// The sines of the sun's elevation between which the moon comes out: -5 and -8 degrees. By the
    /// first, the sun has left even the highest cloud.
    const DUSK_RISE: [f32; 2] = [-0.087, -0.139];

    /// How far the moon has come out, from 0 to 1, with the sun in a direction.
    pub(crate) fn nightfall(sun: Vec3) -> f32 {
        let [first, last] = Self::DUSK_RISE;
        ((sun.y - first) / (last - first)).clamp(0.0, 1.0)
    }

    /// The direction of the light that casts shadows: the sun's, or at night the moon's.
    pub(crate) fn key_light(&self, sun: Vec3) -> Vec3 {
        match Self::nightfall(sun) > 0.0 {
            true => direction(self.moon_azimuth, self.moon_elevation),
            false => sun,
        }
    }
}
