//! Keys that describe grass.

use std::path::PathBuf;

use super::{Color, MapImage, Named, Part, Rows, Rule, Stand, choice, table};
use crate::math::{mean, smoothstep};

choice! {
    /// How grass is drawn.
    GrassMode {
        /// Individual blades.
        Blades,
        /// Tufts of three crossed cut-out quads.
        Cards,
        /// No grass, and no canopy on the terrain.
        Off,
    }
}

table! {
    /// Settings for all species together.
    Grass {
        /// How grass is drawn.
        mode: GrassMode = GrassMode::Blades,
        /// Multiplies the density of every species.
        #[schemars(range(min = 0.0, max = 1000.0))]
        density: f32 = 1.0,
        /// Distance of the last blade, in metres. Beyond it the terrain is shaded as a canopy.
        #[schemars(range(min = 1.0, max = 1000.0))]
        distance: f32 = 300.0,
        /// Distance out to which every blade is drawn, in metres. Beyond it density falls with the
        /// square of distance.
        #[schemars(range(min = 1.0, max = 1000.0))]
        full_density_distance: f32 = 30.0,
        /// How wet the grass and its ground are, from 0 to 1. Wet leaves are darker and glossier.
        #[schemars(range(min = 0.0, max = 1.0))]
        wetness: f32 = 0.0,
        /// Dew on the leaves, from 0 to 1. It glints, and silvers the field towards the sun.
        #[schemars(range(min = 0.0, max = 1.0))]
        dew: f32 = 0.0,
        /// An image that multiplies density: black is bare, white is full.
        density_map: Option<MapImage> = None,
        /// An image that multiplies height: black is 0, mid-grey is 1, white is 2.
        height_map: Option<MapImage> = None,
        /// An image whose colours choose the species, by each species' `map_color`. Where it is
        /// transparent or black, the rules decide.
        species_map: Option<MapImage> = None,
    }
}

table! {
    /// A kind of grass or plant. Each root grows one blade, or else a plant of `parts`, and draws its
    /// own value from every `[least, most]` pair.
    Species {
        /// The built-in species to start from. A species named after a built-in one starts from it.
        base: Option<String> = None,
        /// Blades, or plants, a square metre.
        #[schemars(range(min = 0.0, max = 20000.0))]
        density: f32 = 380.0,
        /// Length of a blade, or height of a plant, in metres. A species under 0.25 m with no head
        /// draws two blades from each strip of vertices.
        #[schemars(inner(range(min = 0.005, max = 5.0)))]
        height: [f32; 2] = [0.3, 0.85],
        /// Width of a blade at its widest, in metres.
        #[schemars(inner(range(min = 0.0005, max = 0.2)))]
        width: [f32; 2] = [0.007, 0.014],
        /// Lean of a blade at its root, in degrees from upright.
        #[schemars(inner(range(min = 0.0, max = 90.0)))]
        tilt: [f32; 2] = [2.0, 22.0],
        /// How much further a blade has curled over by its tip, in degrees.
        #[schemars(inner(range(min = 0.0, max = 170.0)))]
        bend: [f32; 2] = [20.0, 105.0],
        /// How far a blade curves to its left or right, in degrees.
        #[schemars(inner(range(min = 0.0, max = 90.0)))]
        side_curve: [f32; 2] = [0.0, 35.0],
        /// How early a blade narrows: 0 is a strap with a blunt point, 1 a triangle.
        #[schemars(range(min = 0.0, max = 1.0))]
        taper: f32 = 0.55,
        /// Resistance to wind, from 0 (limp) to 1 (rigid).
        #[schemars(range(min = 0.0, max = 1.0))]
        stiffness: f32 = 0.35,
        /// How many times a second it swings after a gust. By default a short or a stiff species
        /// swings faster.
        #[schemars(range(min = 0.1, max = 8.0))]
        frequency: Option<f32> = None,
        /// How well it carries a fire, from 0 to 1. Under 0.15 it carries none. By default it goes by
        /// `color`: 1 for straw, and about 0.3 for green.
        #[schemars(range(min = 0.0, max = 1.0))]
        dryness: Option<f32> = None,
        /// Colour at the root.
        root_color: Color = Color::hex(0x3a4f22),
        /// Colour half way up.
        color: Color = Color::hex(0x4f6c2b),
        /// Colour at the tip.
        tip_color: Color = Color::hex(0x738a3d),
        /// Colour of the tips of the tallest, oldest blades, and of dead blades.
        aged_color: Color = Color::hex(0xa39862),
        /// The colour that some clumps drift towards, in place of `color`.
        clump_color: Color = Color::hex(0x69752f),
        /// Share of blades that are dead straw, from 0 to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        dead: f32 = 0.04,
        /// Brightness across a blade, as four multipliers from midrib to edge.
        #[schemars(inner(range(min = 0.0, max = 2.0)))]
        vein: [f32; 4] = [1.25, 0.88, 1.0, 1.05],
        /// Smoothness across a blade, as four values from midrib to edge: 0 is matt, 1 a mirror.
        #[schemars(inner(range(min = 0.0, max = 1.0)))]
        gloss: [f32; 4] = [0.5, 0.6, 0.6, 0.55],
        /// How much light passes through a blade, from 0 to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        translucency: f32 = 0.6,
        /// Whether a figure can hide in it.
        cover: bool = true,
        /// How blades gather.
        clump: Clump = Clump::default(),
        /// The seed head or flower.
        head: Head = Head::default(),
        /// The leaves, stems and beads of a plant, by name. With any, they take the place of `width`,
        /// `tilt`, `bend`, `side_curve`, `taper`, `dead`, `vein` and `head`.
        parts: Named<Part> = Named::default(),
        /// The height of plant that the sizes of `parts` are given for, in metres. Each plant is scaled
        /// from it to its own `height`. By default it is the mean of `height`.
        #[schemars(range(min = 0.005, max = 5.0))]
        parts_height: Option<f32> = None,
        /// How its plants vary from place to place.
        stand: Stand = Stand::default(),
        /// The lines that machines leave in its plants.
        rows: Rows = Rows::default(),
        /// An earlier species that its plants grow among: only where that one does, and without
        /// crowding it out.
        among: Option<String> = None,
        /// Where it grows.
        grows: Rule = Rule::default(),
        /// The colour that stands for it in `grass.species_map`.
        map_color: Option<Color> = None,
    }
}

impl Species {
    /// Below this length a blade shows no need of all its vertices.
    const FOLD_BELOW_M: f32 = 0.25;

    /// `frequency`, or its default. As a pendulum's, that falls with the root of the length.
    pub(crate) fn frequency_hz(&self) -> f32 {
        /// Keeps a lawn from buzzing.
        const ADDED_M: f32 = 0.1;
        let one_metre_hz = 0.8 + 1.8 * self.stiffness * self.stiffness;
        (self.frequency).unwrap_or(one_metre_hz / (mean(self.height) + ADDED_M).sqrt())
    }

    /// `dryness`, or its default.
    pub(crate) fn own_dryness(&self) -> f32 {
        let color = self.color.linear();
        let yellowness = smoothstep(0.6, 1.1, color.x / color.y.max(1e-3));
        self.dryness.unwrap_or(0.3 + 0.7 * yellowness)
    }

    /// Whether one strip of vertices is folded into two blades.
    pub(crate) fn folds(&self) -> bool {
        self.height[1] < Self::FOLD_BELOW_M && self.head.kind == HeadKind::None
    }
}

table! {
    /// Blades gather round the nearest of a set of scattered points, and share traits.
    Clump {
        /// Distance between clumps, in metres.
        #[schemars(range(min = 0.05, max = 50.0))]
        size: f32 = 0.7,
        /// How much a clump shares one height, from 0 to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        height: f32 = 0.55,
        /// How much a clump faces one way, from 0 to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        facing: f32 = 0.3,
        /// How much a clump shares one colour, from 0 to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        color: f32 = 0.6,
        /// How far roots are drawn towards the clump's centre, from 0 to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        pull: f32 = 0.15,
        /// How much blades lean out from the clump's centre, from 0 to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        splay: f32 = 0.35,
    }
}

choice! {
    /// What a stalk carries.
    HeadKind {
        /// Nothing: the species is all leaves.
        None,
        /// An ear of grains with bristles.
        Ear,
        /// A feathery plume.
        Plume,
        /// Petals round a centre.
        Flower,
    }
}

table! {
    /// Some of a species' blades are thin stalks that end in a seed head or a flower.
    Head {
        /// What a stalk carries.
        kind: HeadKind = HeadKind::None,
        /// Share of blades that are stalks, from 0 to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        share: f32 = 0.05,
        /// Length of a stalk, as a multiple of a blade's.
        #[schemars(range(min = 0.2, max = 3.0))]
        stalk: f32 = 1.25,
        /// How far a stalk nods over, in degrees.
        #[schemars(range(min = 0.0, max = 170.0))]
        nod: f32 = 30.0,
        /// Length of the head, in metres.
        #[schemars(range(min = 0.005, max = 1.5))]
        length: f32 = 0.1,
        /// Width of the head, in metres.
        #[schemars(range(min = 0.002, max = 0.5))]
        width: f32 = 0.02,
        /// Colour of the head.
        color: Color = Color::hex(0xb8a872),
        /// Colour of a flower's centre, or of a seed head's core.
        core_color: Color = Color::hex(0x8a7c48),
    }
}

table! {
    /// The classic cheap grass: tufts of three crossed cut-out quads.
    Cards {
        /// Tufts a square metre.
        #[schemars(range(min = 0.0, max = 100.0))]
        density: f32 = 4.0,
        /// Width of a quad, in metres.
        #[schemars(range(min = 0.05, max = 5.0))]
        width: f32 = 1.0,
        /// Height of a tuft, in metres, from the lowest patches to the tallest.
        #[schemars(inner(range(min = 0.02, max = 5.0)))]
        height: [f32; 2] = [0.4, 0.9],
        /// A PNG with alpha, roots at the bottom. Without one, blades are drawn in the species' colours.
        texture: Option<PathBuf> = None,
    }
}
