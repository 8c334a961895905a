//! The scene file: everything that an artist can set.
//!
//! Each key is a field here. Its doc comment gives the unit and its `schemars` attribute the range.
//! A pair of `f32` is `[least, most]` unless it is marked `unordered`, and a `PathBuf` is relative
//! to the scene file. Checks, comments, the manual and the panel all follow from that, by [`keys`].
//!
//! The types implement `schemars::JsonSchema` only to that end. It is no part of the stable API.

mod assets;
mod builtin;
mod camera;
mod check;
mod color;
mod community;
mod error;
mod event;
mod grass;
mod height_file;
mod json_schema;
mod keyframe;
pub mod keys;
mod lamp;
mod layers;
mod line;
mod load;
mod material;
mod mist;
mod model;
mod named;
mod parts;
mod place;
mod plant;
mod save;
mod set;
mod setting;
mod settlement;
mod sky;
mod source;
mod suggest;
mod sun;
mod template;
mod terrain;
mod text;
mod tree;
mod volume;
mod water;

pub use assets::builtin_names;
pub use camera::{Quality, Render, ToneMap, Viewpoint};
pub use color::Color;
pub use error::Error;
pub use event::{Event, EventKind, Marks};
pub use grass::{Cards, Clump, Grass, GrassMode, Head, HeadKind, Species};
pub use height_file::{ByteOrder, Encoding, RowOrder, SampleType};
pub(crate) use keyframe::Track;
pub use keyframe::{Ease, Keyframe};
pub use lamp::Lamp;
pub use line::{Line, LineFit};
pub use material::{Border, BuiltInTexture, Material, MaterialLayer};
pub use mist::Mist;
pub(crate) use model::MAX_SCATTER;
pub use model::{BuiltInModel, Mesh, MeshGrass, Scatter};
pub use named::Named;
pub use place::{ImageChannel, LayoutPart, MapImage, Rule, Shape};
pub use plant::{Form, Outline, Part, Rows, Stand, Veins};
pub use setting::{Mover, Trample, Wind};
pub use settlement::{Building, BuildingRole, Settlement};
pub use sky::Sky;
pub(crate) use suggest::suggest;
pub use sun::Sun;
pub use terrain::{Erosion, NoiseKind, NoiseLayer, Terrain, TerrainEdit};
pub(crate) use text::{decode as decode_text, with_plain_lines};
pub use tree::Tree;
pub use volume::{Relief, Solid, Strata, Volume, VolumeMode};
pub use water::{Drainage, Lake, River, Water};

/// The newest version of the scene format.
const VERSION: u32 = 2;
/// The version of a scene that states none.
const FIRST_VERSION: u32 = 1;
/// The most species that one scene can hold.
pub const MAX_SCENE_SPECIES: usize = 32;
/// The species that a [`GroundSample`](crate::world::GroundSample) has weights for: the first eight
/// of a scene's [`MAX_SCENE_SPECIES`].
pub const MAX_SPECIES: usize = 8;
/// The most materials that one scene can hold.
pub const MAX_SCENE_MATERIALS: usize = 16;
/// The materials that a [`GroundSample`](crate::world::GroundSample) has weights for: the first eight
/// of a scene's [`MAX_SCENE_MATERIALS`].
pub const MAX_MATERIALS: usize = 8;
/// The most lamps that one scene, or one view, can hold.
pub(crate) const MAX_LAMPS: usize = 1024;
/// The most kinds of tree that one scene can hold.
pub(crate) const MAX_TREES: usize = 8;
/// The most layers that one material can hold.
pub(crate) const MAX_LAYERS: usize = 4;

/// Declares a table of the scene file: a struct whose keys are all optional, with their defaults.
macro_rules! table {
    ($(#[$meta:meta])* $name:ident { $($(#[$key_meta:meta])* $key:ident: $type:ty = $default:expr,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            $(
                $(#[$key_meta])*
                #[schemars(transform = crate::scene::keys::mark_path::<$type>)]
                pub $key: $type,
            )*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: $default,)* }
            }
        }
    };
}

/// Declares a key that takes one of a few lower-case words.
macro_rules! choice {
    ($(#[$meta:meta])* $name:ident { $($(#[$word_meta:meta])* $word:ident,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum $name { $($(#[$word_meta])* $word,)* }
    };
}
use {choice, table};

table! {
    /// A landscape with its grass, weather and starting view.
    Scene {
        /// The version of the scene format. In version 2 the built-in species are plants of parts,
        /// and in version 1 single blades.
        version: u32 = FIRST_VERSION,
        /// Chooses one of all possible landscapes and sets of blades.
        seed: u32 = 1,
        /// Where the view starts, and the camera that takes it.
        camera: Viewpoint = Viewpoint::default(),
        /// Other views, by name, for `--camera NAME` and for keyframes.
        cameras: Named<Viewpoint> = Named::default(),
        /// How the camera, the sun, the wind and other numbers change with time.
        keyframes: Vec<Keyframe> = Vec::new(),
        /// The shape of the ground.
        terrain: Terrain = Terrain::default(),
        /// What the ground is made of, by name. Later materials cover earlier ones.
        materials: Named<Material> = builtin::default_materials(false, false),
        /// Layers that add rock to the ground or cut it away, in order.
        volumes: Vec<Volume> = Vec::new(),
        /// Models that are placed one by one.
        meshes: Vec<Mesh> = Vec::new(),
        /// Models that are strewn by rule, by name.
        scatter: Named<Scatter> = Named::default(),
        /// The kinds of tree in the woods, by name. Later kinds crowd out earlier ones.
        trees: Named<Tree> = Named::default(),
        /// Models that stand in lines: hedges, walls and fences.
        lines: Vec<Line> = Vec::new(),
        /// Hamlets, farms, roads and fields that are laid out to suit the land.
        settlement: Option<Settlement> = None,
        /// The sea, lakes and rivers.
        water: Water = Water::default(),
        /// Settings for all species together.
        grass: Grass = Grass::default(),
        /// The kinds of grass, by name. Later species crowd out earlier ones.
        species: Named<Species> = Named::from_iter([("meadow".into(), Species::default())]),
        /// Places where no grass grows.
        exclude: Vec<Shape> = Vec::new(),
        /// The tufts that `grass.mode = "cards"` draws.
        cards: Cards = Cards::default(),
        /// The wind.
        wind: Wind = Wind::default(),
        /// How grass recovers from being pushed aside.
        trample: Trample = Trample::default(),
        /// Scripted bodies that push grass aside.
        movers: Vec<Mover> = Vec::new(),
        /// Cuts, fires, flattened grass, blasts and downwash, each at its time.
        events: Vec<Event> = Vec::new(),
        /// How long the marks of events and wheels last.
        marks: Marks = Marks::default(),
        /// The sun.
        sun: Sun = Sun::default(),
        /// Up to 1,024 point and spot lights.
        lights: Vec<Lamp> = Vec::new(),
        /// Air and clouds.
        sky: Sky = Sky::default(),
        /// Haze in valleys, and mist on the ground.
        mist: Mist = Mist::default(),
        /// How the picture is made.
        render: Render = Render::default(),
    }
}
