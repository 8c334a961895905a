//! Keys for the view, and for how its picture is made.

use super::{choice, table};

table! {
    /// Where the view starts, and the camera that takes it.
    Viewpoint {
        /// The place, as `[x, z]` in metres. By default a grassy spot with a view, near the centre.
        #[schemars(inner(range(min = -1e7, max = 1e7)))]
        position: Option<[f64; 2]> = None,
        /// Height of the eye above the ground, in metres.
        #[schemars(range(min = 0.0, max = 50000.0))]
        height: f32 = 1.7,
        /// Degrees clockwise from north. By default north, or the way to the view from a chosen spot.
        #[schemars(range(min = -360.0, max = 360.0))]
        bearing: Option<f32> = None,
        /// Degrees above the horizon.
        #[schemars(range(min = -90.0, max = 90.0))]
        pitch: f32 = -6.0,
        /// Vertical field of view, in degrees.
        #[schemars(range(min = 5.0, max = 120.0))]
        fov: f32 = 60.0,
        /// The distance that is sharp, in metres along the view. Without it there is no depth of field.
        #[schemars(range(min = 0.1, max = 10000.0))]
        focus: Option<f32> = None,
        /// The focal length over the aperture's diameter. Less blurs more of what is out of `focus`.
        #[schemars(range(min = 0.7, max = 64.0))]
        f_number: f32 = 2.8,
        /// How long the shutter is open, in seconds. At 0 there is no motion blur.
        #[schemars(range(min = 0.0, max = 0.25))]
        shutter: f32 = 0.0,
        /// The colour temperature of the light that looks white, in kelvin. More makes the picture warmer.
        #[schemars(range(min = 2500.0, max = 15000.0))]
        white_balance: f32 = 6500.0,
        /// Shifts the white balance towards green, at -1, or magenta, at 1.
        #[schemars(range(min = -1.0, max = 1.0))]
        tint: f32 = 0.0,
    }
}

choice! {
    /// A trade of detail for speed.
    Quality {
        /// Thin, near grass and plain shadows, for software devices.
        Low,
        /// For integrated graphics.
        Medium,
        /// The scene as written.
        High,
        /// Full density to a greater distance, and finer shadows.
        Ultra,
    }
}

choice! {
    /// The curve from radiance to the picture.
    ToneMap {
        /// The contrast and colour of a camera's own pictures.
        Filmic,
        /// Neutral and softer, with more room for highlights.
        Agx,
    }
}

table! {
    /// How the picture is made.
    Render {
        /// A trade of detail for speed.
        quality: Quality = Quality::High,
        /// Added to the automatic exposure, in stops.
        #[schemars(range(min = -10.0, max = 10.0))]
        exposure: f32 = 0.0,
        /// The most stops that broad, dark parts of a daylit picture open up by, as in a phone's camera.
        #[schemars(range(min = 0.0, max = 4.0))]
        local_exposure: f32 = 0.0,
        /// The curve from radiance to the picture.
        tone_map: ToneMap = ToneMap::Filmic,
        /// Share of light that spreads into a glow, from 0 to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        bloom: f32 = 0.04,
        /// Blades narrower than this many pixels go to the compute rasteriser, and wider ones to
        /// the indexed draws. From 16, the terrain goes to the first too.
        #[schemars(range(min = 0.0, max = 64.0))]
        handover_width: f32 = 16.0,
        /// Whether a `handover_width` that is left at 16 gives way to the one that was fastest on this GPU.
        tune_handover: bool = true,
        /// The share of the picture's width and height that is drawn. Anti-aliasing upscales it.
        #[schemars(range(min = 0.25, max = 1.0))]
        scale: f32 = 1.0,
        /// The milliseconds of GPU time to keep a frame within, by drawing at as little as half of `scale`.
        #[schemars(range(min = 0.5, max = 1000.0))]
        frame_time: Option<f32> = None,
    }
}

impl Render {
    pub(crate) fn wants_tuning(&self) -> bool {
        self.tune_handover && self.handover_width == Self::default().handover_width
    }
}
