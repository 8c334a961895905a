//! Keys for mist.

use super::{Color, table};

table! {
    /// Haze that lies in valleys, and mist that follows the ground. A density of 3 hides what is a
    /// kilometre away, and 30 what is 100 m away.
    Mist {
        /// The density of the haze below `level`, as extinction for each kilometre.
        #[schemars(range(min = 0.0, max = 100.0))]
        valley: f32 = 0.0,
        /// The altitude up to which the haze fills the valleys, in metres.
        #[schemars(range(min = -12000.0, max = 12000.0))]
        level: f32 = 0.0,
        /// Above `level`, the haze thins to 37% in each this many metres.
        #[schemars(range(min = 1.0, max = 2000.0))]
        fade: f32 = 30.0,
        /// The density of the mist on the ground, as extinction for each kilometre.
        #[schemars(range(min = 0.0, max = 200.0))]
        ground: f32 = 0.0,
        /// Above the ground, the mist thins to 37% in each this many metres.
        #[schemars(range(min = 0.5, max = 200.0))]
        height: f32 = 4.0,
        /// How far both gather into banks with clear air between, from 0 to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        patchiness: f32 = 0.7,
        /// The width of a bank of ground mist, in metres.
        #[schemars(range(min = 5.0, max = 2000.0))]
        patch_size: f32 = 60.0,
        /// The share of the light that it scatters rather than absorbs: white for water, darker for smoke or dust.
        color: Color = Color::hex(0xffffff),
    }
}
