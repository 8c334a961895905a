//! Keys that describe a plant part by part, and how its roots are laid out.

use std::path::PathBuf;

use super::{Color, choice, table};

choice! {
    /// The geometry of a part.
    Form {
        /// A thin sheet along a curved midrib: a leaf, a petal or a husk.
        Leaf,
        /// A round rod: a stem, a branch, an awn or a hair.
        Stem,
        /// An ellipsoid: a grain, a bud, or the disc of a flower.
        Bead,
    }
}

choice! {
    /// The outline of a leaf.
    Outline {
        /// Parallel sides that draw to a point, as in grasses.
        Strap,
        /// Widest near the middle, and pointed at both ends.
        Lance,
        /// An ellipse.
        Oval,
        /// Widest near the base.
        Egg,
        /// Widest near the tip, and narrowing to a stalk.
        Spoon,
        /// A wedge with a round end, as in many petals.
        Fan,
    }
}

choice! {
    /// The pattern on a part's surface.
    Veins {
        /// None.
        None,
        /// Ribs that run from base to tip.
        Parallel,
        /// A midrib with side veins.
        Pinnate,
        /// A mosaic of florets or seeds.
        Florets,
    }
}

table! {
    /// One kind of leaf, stem or bead of a plant. Each draws its own value from every
    /// `[least, most]` pair.
    Part {
        /// Its geometry.
        form: Form = Form::Leaf,
        /// The earlier part that bears it. Without one it grows from the root.
        on: Option<String> = None,
        /// How many the root, or each part that bears it, has. 0.2 means one in five.
        #[schemars(inner(range(min = 0.0, max = 1000.0)))]
        count: [f32; 2] = [1.0, 1.0],
        /// The stages of life at which it is borne, from 0 to 1. Each part that bears others draws
        /// its stage, so a bud, petals and a seed head can take turns on one kind of stem.
        #[schemars(inner(range(min = 0.0, max = 1.0)))]
        stage: [f32; 2] = [0.0, 1.0],
        /// The stretch of the part that bears it along which it is spaced out: 0 is the base, 1 the tip.
        #[schemars(inner(range(min = 0.0, max = 1.0)))]
        at: [f32; 2] = [1.0, 1.0],
        /// How far from the root, or from the axis of the part that bears it, it starts, in metres.
        #[schemars(range(min = 0.0, max = 2.0))]
        spread: f32 = 0.0,
        /// The angle round the axis from one to the next, in degrees: 180 gives two ranks, and 137.5
        /// a spiral. Without it they share the circle evenly.
        #[schemars(range(min = 0.0, max = 360.0))]
        turn: Option<f32> = None,
        /// How far each strays from its bearing, and rolls about its own axis, in degrees.
        #[schemars(range(min = 0.0, max = 180.0))]
        jitter: f32 = 25.0,
        /// Whether length and tilt fall from their most to their least along the part that bears it.
        graded: bool = false,
        /// How alike in size, tilt and curve those on one bearer are, from 0 to 1. Near 1, a flower's
        /// petals make one cup, and it is the flowers that differ.
        #[schemars(range(min = 0.0, max = 1.0))]
        alike: f32 = 0.0,
        /// Its length, in metres.
        #[schemars(inner(range(min = 0.0005, max = 5.0)))]
        length: [f32; 2] = [0.1, 0.3],
        /// Its greatest width, in metres.
        #[schemars(inner(range(min = 0.00005, max = 1.0)))]
        width: [f32; 2] = [0.003, 0.005],
        /// The share of its length over which a strap or a stem draws to a point, from 0 to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        taper: f32 = 0.4,
        /// Its angle at the base, in degrees from upright or from the part that bears it.
        #[schemars(inner(range(min = 0.0, max = 180.0)))]
        tilt: [f32; 2] = [0.0, 30.0],
        /// How much further it has curled outwards by its tip, in degrees. Below 0 it cups inwards.
        #[schemars(inner(range(min = -200.0, max = 200.0)))]
        bend: [f32; 2] = [0.0, 0.0],
        /// How far it has sunk towards the ground by its tip, in degrees. Below 0 it turns to the sky.
        #[schemars(inner(range(min = -180.0, max = 180.0)))]
        droop: [f32; 2] = [0.0, 0.0],
        /// The most that it snakes to either side, in degrees.
        #[schemars(range(min = 0.0, max = 180.0))]
        wander: f32 = 0.0,
        /// How far a leaf turns about its midrib from base to tip, in degrees.
        #[schemars(inner(range(min = 0.0, max = 720.0)))]
        twist: [f32; 2] = [0.0, 0.0],
        /// How far a leaf's halves are raised from its midrib, in degrees. Below 0 they hang.
        #[schemars(inner(range(min = -70.0, max = 70.0)))]
        fold: [f32; 2] = [0.0, 0.0],
        /// How wavy a leaf's edges are, from 0 to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        ruffle: f32 = 0.0,
        /// The share that are kinked, and hang from part way along.
        #[schemars(range(min = 0.0, max = 1.0))]
        kinked: f32 = 0.0,
        /// The share whose tips are torn, grazed or mown off.
        #[schemars(range(min = 0.0, max = 1.0))]
        torn: f32 = 0.0,
        /// The share that are dead, and have the species' `aged_color`.
        #[schemars(range(min = 0.0, max = 1.0))]
        dead: f32 = 0.0,
        /// The outline of a leaf.
        outline: Outline = Outline::Strap,
        /// The teeth or lobes on each edge of a leaf.
        #[schemars(range(min = 0, max = 40))]
        teeth: u32 = 0,
        /// How deeply they are cut, from 0 to 1, where 1 reaches the midrib.
        #[schemars(range(min = 0.0, max = 1.0))]
        tooth_depth: f32 = 0.2,
        /// The pattern on its surface.
        veins: Veins = Veins::None,
        /// An image with alpha that gives a leaf its outline and its colours. The base is at the bottom.
        image: Option<PathBuf> = None,
        /// Its colour. Without one it is foliage, in the species' three colours.
        color: Option<Color> = None,
        /// The colour at its base, if that differs.
        base_color: Option<Color> = None,
        /// The colour at its tip, if that differs.
        tip_color: Option<Color> = None,
        /// How much light passes through it, from 0 to 1, if not the species' `translucency`.
        #[schemars(range(min = 0.0, max = 1.0))]
        translucency: Option<f32> = None,
        /// Its smoothness, from 0 to 1, if not the mean of the species' `gloss`.
        #[schemars(range(min = 0.0, max = 1.0))]
        gloss: Option<f32> = None,
    }
}

table! {
    /// How the plants of a species vary from place to place.
    Stand {
        /// The size of the patches in which it grows, in metres.
        #[schemars(range(min = 0.1, max = 100.0))]
        patch_size: f32 = 1.0,
        /// The share of the ground that those patches cover, from 0 to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        patch_cover: f32 = 1.0,
        /// How much its height follows the soil's rich and poor spots, from 0 to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        uneven: f32 = 0.5,
        /// How far it is laid over in matted places, from 0 to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        matted: f32 = 0.5,
        /// How short and sparse it is in worn places, from 0 to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        worn: f32 = 0.5,
    }
}

table! {
    /// The lines that a drill, a tractor or a mower leaves in a species of plants.
    Rows {
        /// Their bearing, in degrees clockwise from north.
        #[schemars(range(min = 0.0, max = 360.0))]
        bearing: f32 = 0.0,
        /// Whether they follow the contours instead, wherever the ground slopes.
        contours: bool = false,
        /// The distance between rows of plants, in metres. 0 sows no rows.
        #[schemars(range(min = 0.0, max = 10.0))]
        spacing: f32 = 0.0,
        /// The distance from one pair of bare wheel tracks to the next, in metres. 0 leaves none.
        #[schemars(range(min = 0.0, max = 100.0))]
        tramlines: f32 = 0.0,
        /// The width of mowing stripes, which lean opposite ways, in metres. 0 leaves none.
        #[schemars(range(min = 0.0, max = 100.0))]
        stripes: f32 = 0.0,
    }
}
