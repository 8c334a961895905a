//! Keys for the sea, lakes and rivers.

use super::{Color, Shape, table};

table! {
    /// A level of water that fills all ground below it, and lakes and rivers at levels of their own.
    Water {
        /// Height of the surface, in metres. By default there is no water.
        #[schemars(range(min = -12000.0, max = 12000.0))]
        level: Option<f32> = None,
        /// Colour of deep water.
        color: Color = Color::hex(0x123c44),
        /// Depth at which the bed has mostly faded, in metres.
        #[schemars(range(min = 0.05, max = 100.0))]
        clarity: f32 = 2.5,
        /// Lakes and ponds that are dug into the land.
        #[schemars(length(max = 4096))]
        lakes: Vec<Lake> = Vec::new(),
        /// Streams and rivers that follow paths. One that runs into an earlier one ends there.
        #[schemars(length(max = 4096))]
        rivers: Vec<River> = Vec::new(),
        /// Streams and lakes where the land's drainage has them. By default there are none.
        drainage: Option<Drainage> = None,
    }
}

table! {
    /// A lake or pond, with a bed and banks that are shaped to hold it.
    Lake {
        /// The shapes that it covers.
        inside: Vec<Shape> = Vec::new(),
        /// Height of the surface, in metres. By default just below the lowest ground on its shore.
        #[schemars(range(min = -12000.0, max = 30000.0))]
        level: Option<f32> = None,
        /// Its depth far from the shore, in metres, unless the land there is lower still.
        #[schemars(range(min = 0.1, max = 100.0))]
        depth: f32 = 3.0,
        /// Width of the bank that blends it into the land around, in metres.
        #[schemars(range(min = 2.0, max = 2000.0))]
        fade: f32 = 12.0,
        /// How far its shore strays from the shapes, in bays and headlands, from 0 to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        ragged: f32 = 0.5,
    }
}

table! {
    /// A stream or river. Where the land rises along its course, it cuts through.
    River {
        /// Its course from source to mouth, each point `[x, z]` in metres.
        #[schemars(length(min = 2))]
        points: Vec<[f64; 2]> = vec![[0.0, 0.0], [100.0, 0.0]],
        /// Its width at the source and at the mouth, in metres.
        #[schemars(inner(range(min = 1.5, max = 200.0)), extend("unordered" = true))]
        width: [f32; 2] = [3.0, 5.0],
        /// How much it winds where the ground is flat.
        #[schemars(range(min = 0.0, max = 2.0))]
        meander: f32 = 0.5,
    }
}

table! {
    /// Streams and lakes that are found on the eroded square, on the height file, or else within 6 km
    /// of the world's centre.
    Drainage {
        /// The land that must drain through a point for a stream to start, in square kilometres.
        #[schemars(range(min = 0.01, max = 1e6))]
        catchment: f32 = 0.6,
        /// The width of a stream that drains a square kilometre, in metres. Four times the land makes
        /// it twice as wide.
        #[schemars(range(min = 0.1, max = 50.0))]
        width: f32 = 3.0,
        /// How much streams wind where the ground is flat.
        #[schemars(range(min = 0.0, max = 2.0))]
        meander: f32 = 1.0,
        /// The least hollow that holds a lake, in hectares.
        #[schemars(range(min = 0.01, max = 1e6))]
        lake_area: f32 = 5.0,
    }
}

impl Water {
    /// Whether there is any water beside that of `level`.
    pub(crate) fn has_bodies(&self) -> bool {
        !self.lakes.is_empty() || !self.rivers.is_empty() || self.drainage.is_some()
    }
}
