//! Keys for what moves: wind and bodies.

use super::check::Mistake;
use super::{Color, FIRST_VERSION, Scene, table};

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
        /// The share of the wind that is lost deep in the lee of a ridge or a wood. By default it is
        /// 0.7, or 0 in a scene of version 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        shelter: Option<f32> = None,
        /// Seeds that drift in it, over each 100 square metres.
        #[schemars(range(min = 0.0, max = 300.0))]
        seeds: f32 = 0.0,
        /// The same for petals.
        #[schemars(range(min = 0.0, max = 300.0))]
        petals: f32 = 0.0,
        /// Their colour.
        petal_color: Color = Color::hex(0xf0c4cc),
        /// The same for fallen leaves.
        #[schemars(range(min = 0.0, max = 300.0))]
        leaves: f32 = 0.0,
        /// Their colour.
        leaf_color: Color = Color::hex(0xb8742c),
    }
}

impl Scene {
    pub(super) fn check_movers(&self) -> Result<(), Mistake> {
        const MOST: u64 = 65536;
        match self.movers.iter().map(|it| u64::from(it.count)).sum() {
            ..=MOST => Ok(()),
            count => Err(Mistake::new(format!(
                "has {count} in all, and the limit is {MOST}; lower a count"
            ))
            .under("movers")),
        }
    }

    /// `wind.shelter`, or its default.
    pub(crate) fn shelter(&self) -> f32 {
        let usual = if self.version == FIRST_VERSION {
            0.0
        } else {
            0.7
        };
        self.wind.shelter.unwrap_or(usual)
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
        /// How many follow the path together. Each but the first has its own place, pace and height.
        #[schemars(range(min = 1, max = 65536))]
        count: u32 = 1,
        /// The ground that they are spread over, in metres along X and Z.
        #[schemars(inner(range(min = 0.0, max = 10000.0)), extend("unordered" = true))]
        crowd: [f32; 2] = [10.0, 10.0],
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
        /// Makes it a cart with wheels this many metres apart, which leave two lasting tracks.
        #[schemars(range(min = 0.4, max = 10.0))]
        wheels: Option<f32> = None,
        /// Whether its trail is a mark, which shows from afar and lies until `marks.flatten_recovery`.
        lasting: bool = false,
        /// Whether it is drawn at all.
        visible: bool = true,
        /// Its colour.
        color: Color = Color::hex(0xa8402c),
    }
}
