//! Keys for the air and its clouds.

use super::table;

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
    }
}
