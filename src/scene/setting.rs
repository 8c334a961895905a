//! Keys for what moves: wind and bodies.

use super::{Color, table};

table! {
    /// One field of wind for all that sways.
    Wind {
        /// Mean speed, in metres a second.
        #[schemars(range(min = 0.0, max = 40.0))]
        speed: f32 = 4.0,
        /// The bearing that it blows towards, in degrees clockwise from north.
        #[schemars(range(min = -360.0, max = 360.0))]
        direction: f32 = 70.0,
        /// How far gusts and lulls depart from the mean speed, from 0 to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        gustiness: f32 = 0.7,
        /// Length of a gust along the wind, in metres.
        #[schemars(range(min = 1.0, max = 500.0))]
        gust_size: f32 = 9.0,
    }
}

table! {
    /// How grass recovers from being pushed aside.
    Trample {
        /// How long a trail lies flat, in seconds.
        #[schemars(range(min = 0.0, max = 600.0))]
        hold: f32 = 6.0,
        /// How long it then takes to spring back, in seconds.
        #[schemars(range(min = 0.1, max = 600.0))]
        recovery: f32 = 6.0,
    }
}

table! {
    /// A body that follows a path over the ground and pushes grass aside.
    Mover {
        /// The points that it passes, each `[x, z]` in metres. It is at the first at time 0.
        #[schemars(length(min = 1))]
        path: Vec<[f64; 2]> = vec![[0.0, 0.0]],
        /// Metres a second.
        #[schemars(range(min = 0.0, max = 100.0))]
        speed: f32 = 1.4,
        /// Whether it goes on from the last point to the first, or stops.
        repeat: bool = false,
        /// Radius, in metres.
        #[schemars(range(min = 0.05, max = 10.0))]
        radius: f32 = 0.4,
        /// Height, in metres. Up to twice the radius it is a sphere; above that, an upright capsule.
        #[schemars(range(min = 0.0, max = 20.0))]
        height: f32 = 0.0,
        /// Whether it is drawn as a walking figure of that height.
        figure: bool = false,
        /// Whether it is drawn at all.
        visible: bool = true,
        /// Its colour.
        color: Color = Color::hex(0xa8402c),
    }
}
