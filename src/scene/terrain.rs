//! Keys that describe the shape of the ground.

use std::path::PathBuf;

use super::{ByteOrder, Encoding, MapImage, RowOrder, SampleType, Shape, choice, table};

table! {
    /// The shape of the ground: a height file or a level plain, plus noise, then erosion and edits.
    Terrain {
        /// A height file, relative to the scene file.
        file: Option<PathBuf> = None,
        /// Distance between the file's samples, in metres. By default the file's own, or a guess.
        #[schemars(range(min = 0.001, max = 100000.0))]
        spacing: Option<f64> = None,
        /// The ground that the file covers, in metres along X and Z. It takes the place of `spacing`.
        #[schemars(inner(range(min = 1.0, max = 50000000.0)))]
        extent: Option<[f64; 2]> = None,
        /// Heights of the file's lowest and highest samples, in metres.
        #[schemars(inner(range(min = -12000.0, max = 30000.0)))]
        height_range: Option<[f32; 2]> = None,
        /// Metres for each unit of the file's values. `height_range` takes its place.
        #[schemars(range(min = -30000.0, max = 30000.0))]
        height_scale: Option<f32> = None,
        /// Strength of the bumps added below the file's spacing; 0 adds none.
        #[schemars(range(min = 0.0, max = 4.0))]
        detail: f32 = 1.0,
        /// Depth of the branching gullies added to steep slopes below the file's spacing; 0 adds none.
        #[schemars(range(min = 0.0, max = 3.0))]
        gullies: f32 = 0.0,
        /// A stored value that marks a missing sample, beside any that the file declares.
        nodata: Option<f64> = None,
        /// Columns and rows of a headerless file. By default it is taken to be square.
        #[schemars(inner(range(min = 2, max = 131072)))]
        #[schemars(extend("unordered" = true))]
        size: Option<[u32; 2]> = None,
        /// The type of a headerless file's samples. By default guessed.
        sample_type: Option<SampleType> = None,
        /// The byte order of a headerless file. By default guessed.
        byte_order: Option<ByteOrder> = None,
        /// The order of the file's rows. By default that of its format, or else north first.
        row_order: Option<RowOrder> = None,
        /// How a colour image holds heights. By default guessed.
        encoding: Option<Encoding> = None,
        /// Added to every height, in metres.
        #[schemars(range(min = -12000.0, max = 12000.0))]
        altitude: f32 = 0.0,
        /// Layers of noise, added together. By default rolling hills, or none on a height file.
        /// An empty list is flat.
        noise: Option<Vec<NoiseLayer>> = None,
        /// Simulated erosion of one square of the land. By default there is none.
        erosion: Option<Erosion> = None,
        /// Places that are levelled, raised or lowered, in order.
        edits: Vec<TerrainEdit> = Vec::new(),
        /// The least distance between the ground's samples, in metres, rounded up to a power of two.
        /// They are under a metre apart only where the scene has such detail. By default 0.125, or 1 in
        /// a scene of version 1.
        #[schemars(range(min = 0.125, max = 1.0))]
        resolution: Option<f32> = None,
        /// Strength of the large-scale variation in the colour of ground and grass, from 0 to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        modulation: f32 = 0.5,
        /// An image that multiplies the ground's colour by twice its own: mid-grey changes nothing.
        modulation_map: Option<MapImage> = None,
    }
}

impl Terrain {
    /// How many times `resolution` lets a metre be halved, if it is given.
    pub(crate) fn halvings(&self) -> Option<usize> {
        (self.resolution).map(|spacing_m| (1.0 / spacing_m).log2() as usize)
    }
}

choice! {
    /// The character of a layer of noise.
    NoiseKind {
        /// Rounded hills.
        Fractal,
        /// Sharp crests.
        Ridged,
    }
}

table! {
    /// A layer of noise in the ground's height.
    NoiseLayer {
        /// Its character.
        kind: NoiseKind = NoiseKind::Fractal,
        /// Size of its largest features, in metres.
        #[schemars(range(min = 1.0, max = 200000.0))]
        size: f32 = 500.0,
        /// Height from its valleys to its tops, in metres.
        #[schemars(range(min = 0.0, max = 12000.0))]
        height: f32 = 50.0,
        /// Strength of each finer octave relative to the last, from 0 to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        roughness: f32 = 0.42,
        /// How far its features are bent sideways, from 0 to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        warp: f32 = 0.3,
        /// How strongly its slopes are cut by gullies, from 0 to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        erosion: f32 = 0.3,
        /// Share of the land on which it rises, in ranges with plains between, from 0 to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        cover: f32 = 1.0,
        /// It rises only beyond this distance from the world's centre, in metres.
        #[schemars(range(min = 0.0, max = 1e6))]
        clearing: f32 = 0.0,
    }
}

table! {
    /// A simulation of rivers and rockfall, which gives connected valleys, fans and scree.
    Erosion {
        /// The centre of the square, as `[x, z]` in metres.
        center: [f64; 2] = [0.0, 0.0],
        /// The side of the square, in metres. By default that of the height file, or else 12288.
        #[schemars(range(min = 64.0, max = 1000000.0))]
        extent: Option<f32> = None,
        /// The size of a cell in metres, rounded down to a power of two. A side may have 2048 cells,
        /// and by default has at most 1024.
        #[schemars(range(min = 1.0, max = 512.0))]
        spacing: Option<f32> = None,
        /// How deeply streams cut.
        #[schemars(range(min = 0.05, max = 4.0))]
        strength: f32 = 1.0,
        /// The steepest that scree and soft rock can stand, in degrees. Hard rock stands steeper.
        #[schemars(range(min = 15.0, max = 60.0))]
        talus: f32 = 35.0,
        /// How much is laid down as scree, fans and valley floors.
        #[schemars(range(min = 0.0, max = 4.0))]
        deposit: f32 = 1.0,
        /// Depth of the branching gullies added to steep slopes below the spacing; 0 adds none.
        #[schemars(range(min = 0.0, max = 3.0))]
        gullies: f32 = 1.0,
    }
}

table! {
    /// A change to the ground's height, inside shapes or by a mask.
    TerrainEdit {
        /// The shapes that it covers.
        inside: Vec<Shape> = Vec::new(),
        /// A grey image of its strength.
        mask: Option<MapImage> = None,
        /// Width of the bank that blends it into the land around, in metres.
        #[schemars(range(min = 0.0, max = 20000.0))]
        fade: f32 = 8.0,
        /// How much the ground is levelled, from 0 to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        flatten: f32 = 1.0,
        /// The height to level to, in metres. By default that of the land at the shape's centre, or
        /// along a path's centre line.
        level: Option<f32> = None,
        /// Added to the height afterwards, in metres.
        #[schemars(range(min = -12000.0, max = 12000.0))]
        raise: f32 = 0.0,
    }
}
