//! Keys for point and spot lights.

use super::{Color, table};

table! {
    /// A point or a spot light. Grass dims it, but nothing casts a shadow from it.
    Lamp {
        /// Its place, as `[x, height above the ground, z]` in metres.
        position: [f64; 3] = [0.0, 1.0, 0.0],
        /// Its colour.
        color: Color = Color::hex(0xffb46b),
        /// Its brightness, in candelas: 1 for a candle, 10 for a lantern, 20,000 for a headlamp.
        #[schemars(range(min = 0.0, max = 1e7))]
        intensity: f32 = 10.0,
        /// The distance at which it has faded to nothing, in metres.
        #[schemars(range(min = 0.1, max = 1000.0))]
        range: f32 = 25.0,
        /// Makes it a spot, with a beam this wide, in degrees.
        #[schemars(range(min = 1.0, max = 180.0))]
        cone: Option<f32> = None,
        /// The way that a spot shines, in degrees clockwise from north.
        #[schemars(range(min = -360.0, max = 360.0))]
        bearing: f32 = 0.0,
        /// And in degrees above the horizon.
        #[schemars(range(min = -90.0, max = 90.0))]
        pitch: f32 = -90.0,
        /// The radius of the glow that is drawn where it is, in metres. At 0 there is none.
        #[schemars(range(min = 0.0, max = 5.0))]
        glow: f32 = 0.04,
    }
}
