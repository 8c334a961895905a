//! The debug overlays, and what their colours mean.

use std::str::FromStr;

use crate::gpu::shaders::{self, *};
use crate::render::Error;
use crate::scene::{Color, Scene};

macro_rules! overlays {
    ($($variant:ident $name:literal $bit:ident $about:literal,)*) => {
        /// A debug view painted over the picture.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Overlay { $(#[doc = $about] $variant,)* }

        impl Overlay {
            /// Every overlay.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// Its name on the command line.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// What it shows.
            pub fn about(self) -> &'static str {
                match self { $(Self::$variant => $about,)* }
            }

            fn bit(self) -> u32 {
                match self { $(Self::$variant => shaders::$bit,)* }
            }
        }
    };
}

overlays! {
    Tiles "tiles" OVERLAY_TILES "The tiles in which blades are placed",
    Lod "lod" OVERLAY_LOD "Blades from 15 vertices to 7, and the terrain's levels",
    Raster "raster" OVERLAY_RASTER "Which blades the hardware draws, and which the compute rasteriser",
    Clumps "clumps" OVERLAY_CLUMPS "The height, facing and colour that each clump shares",
    Species "species" OVERLAY_SPECIES "A colour for each species",
    Wind "wind" OVERLAY_WIND "Wind speed",
    Trample "trample" OVERLAY_TRAMPLE "The trample field round the eye",
    Cover "cover" OVERLAY_COVER "The height of the grass that can hide a figure",
    Normals "normals" OVERLAY_NORMALS "Shading normals",
    Depth "depth" OVERLAY_DEPTH "Distance from the eye",
    Motion "motion" OVERLAY_MOTION "Motion vectors",
    Shadows "shadows" OVERLAY_SHADOWS "What is sunlit, and what casts each shadow",
    Overdraw "overdraw" OVERLAY_OVERDRAW "How many blades cover each pixel, hidden ones included",
    Materials "materials" OVERLAY_MATERIALS "A colour for each ground material",
    Wireframe "wireframe" OVERLAY_WIREFRAME "The edges of the terrain's triangles and the blades' segments",
    Streaming "streaming" OVERLAY_STREAMING "The chunks of ground: loaded, fading in or awaited",
    Ring "ring" OVERLAY_RING "How full each ring slot is, and both queues on a timeline",
    Stats "stats" OVERLAY_STATS "GPU time, blade counts and memory",
}

/// What an overlay's colours mean.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Legend {
    /// Colours, each with its meaning.
    Swatches(Vec<(Color, String)>),
    /// Evenly spaced colours that blend, and the meanings of the two ends.
    Ramp(Vec<Color>, [String; 2]),
}

const PALETTE: [u32; 8] = [DYE_0, DYE_1, DYE_2, DYE_3, DYE_4, DYE_5, DYE_6, DYE_7];

/// Each further eight are blends of two dyes, as in `overlay.comp`.
fn entry_dye(index: usize) -> u32 {
    let [own, other] = [index, index + index / 8].map(|it| PALETTE[it % 8].to_le_bytes());
    u32::from_le_bytes(std::array::from_fn(|byte| own[byte].midpoint(other[byte])))
}

fn swatches(entries: impl IntoIterator<Item = (u32, impl ToString)>) -> Legend {
    Legend::Swatches(
        entries
            .into_iter()
            .map(|(rgb, label)| (Color::hex(rgb), label.to_string()))
            .collect(),
    )
}

fn heat(low: &str, high: impl ToString) -> Legend {
    Legend::Ramp(
        [HEAT_LOW, HEAT_MIDDLE, HEAT_HIGH].map(Color::hex).into(),
        [low.into(), high.to_string()],
    )
}

impl Overlay {
    /// What its colours mean in `scene`. [`Ring`](Self::Ring) and [`Stats`](Self::Stats) have none:
    /// they are charts, which the program draws from the renderer's [`Stats`](crate::render::Stats).
    pub fn legend(self, scene: &Scene) -> Option<Legend> {
        let channels =
            |labels: [&str; 3]| swatches([0xff0000, 0x00ff00, 0x0000ff].into_iter().zip(labels));
        Some(match self {
            Self::Tiles => swatches((0..4).map(|index| match index {
                3 => (PALETTE[index], format!("{TILE_M} m squares")),
                _ => (PALETTE[index], String::new()),
            })),
            Self::Lod => {
                let blades = [(DYE_0, "15 vertices".into()), (DYE_1, "7".into())];
                let cells = (0..6).map(|level| match level {
                    0 => (PALETTE[2], "1 m cells".into()),
                    _ => (PALETTE[level + 2], (1 << level).to_string()),
                });
                swatches(blades.into_iter().chain(cells))
            }
            Self::Raster => swatches([(DYE_0, "hardware"), (DYE_1, "compute")]),
            Self::Clumps => channels(["height", "facing", "colour"]),
            Self::Species => swatches((0..).map(entry_dye).zip(scene.species.keys())),
            Self::Materials => swatches((0..).map(entry_dye).zip(scene.materials.keys())),
            Self::Wind => heat("0", format!("{:.1} m/s", 2.0 * scene.wind.speed)),
            Self::Trample => heat("upright", "flat"),
            Self::Cover => heat("0", "1 m"),
            Self::Overdraw => heat("1", format!("{MAX_OVERDRAW} blades, logarithmic")),
            Self::Normals => channels(["east", "up", "south"]),
            Self::Depth => Legend::Ramp(
                vec![Color::hex(0xffffff), Color::hex(0)],
                ["0".into(), "16 km, logarithmic".into()],
            ),
            Self::Motion => swatches([
                (0x808080, "still"),
                (0xff8080, "+4 px in x"),
                (0x80ff80, "+4 px in y"),
            ]),
            Self::Shadows => swatches([
                (0xffffff, "sunlit"),
                (SHADE_OF_GRASS, "shade of grass"),
                (SHADE_OF_OTHERS, "other shade"),
            ]),
            Self::Wireframe => swatches([(0xffffff, "edges")]),
            Self::Streaming => swatches([
                (DYE_2, "loaded"),
                (DYE_3, "fading in"),
                (DYE_5, "coarser stand-in"),
            ]),
            Self::Ring | Self::Stats => return None,
        })
    }
}

impl FromStr for Overlay {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL
            .iter()
            .find(|overlay| overlay.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| {
            let names = Self::ALL.iter().map(|overlay| overlay.name());
            let hint = crate::scene::suggest(name, names);
            Error::Invalid(format!("there is no overlay `{name}`; {hint}"))
        })
    }
}

/// A set of overlays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Overlays(u32);

impl Overlays {
    /// Those that replace the picture, and so cannot be combined. The rest dye it.
    const REPLACING: u32 =
        OVERLAY_NORMALS | OVERLAY_DEPTH | OVERLAY_MOTION | OVERLAY_SHADOWS | OVERLAY_OVERDRAW;

    /// Whether `overlay` is on.
    pub fn contains(self, overlay: Overlay) -> bool {
        self.0 & overlay.bit() != 0
    }

    /// Switches `overlay` on or off. One that replaces the picture switches off any other that does.
    pub fn set(&mut self, overlay: Overlay, on: bool) {
        if on && overlay.bit() & Self::REPLACING != 0 {
            self.0 &= !Self::REPLACING;
        }
        self.0 = if on {
            self.0 | overlay.bit()
        } else {
            self.0 & !overlay.bit()
        };
    }

    /// Those that are on.
    pub fn iter(self) -> impl Iterator<Item = Overlay> {
        Overlay::ALL
            .iter()
            .copied()
            .filter(move |&overlay| self.contains(overlay))
    }

    /// The bits of those that the overlay pass paints.
    pub(in crate::render) fn painted(self) -> u32 {
        self.0 & !(OVERLAY_RING | OVERLAY_STATS)
    }
}

impl FromIterator<Overlay> for Overlays {
    fn from_iter<I: IntoIterator<Item = Overlay>>(overlays: I) -> Self {
        let mut set = Self::default();
        overlays
            .into_iter()
            .for_each(|overlay| set.set(overlay, true));
        set
    }
}
