//! Keys that say where something is: shapes, images and rules.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{choice, table};

/// An area on the map. Points are `[x, z]` in metres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "shape", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Shape {
    /// A disc.
    #[non_exhaustive]
    Circle {
        /// The centre, as `[x, z]` in metres.
        center: [f64; 2],
        /// The radius, in metres.
        #[schemars(range(min = 0.0, max = 1e6))]
        radius: f32,
    },
    /// The inside of a closed outline.
    #[non_exhaustive]
    Polygon {
        /// The corners in order, each `[x, z]` in metres.
        #[schemars(length(min = 3))]
        points: Vec<[f64; 2]>,
    },
    /// A line with a width and round ends.
    #[non_exhaustive]
    Path {
        /// The points in order, each `[x, z]` in metres.
        #[schemars(length(min = 2))]
        points: Vec<[f64; 2]>,
        /// The width, in metres.
        #[schemars(range(min = 0.0, max = 1e6))]
        width: f32,
    },
    /// The shapes of something that the scene's `settlement` lays out. With no settlement it covers
    /// nothing.
    #[non_exhaustive]
    Layout {
        /// Which of them.
        part: LayoutPart,
        /// Each field, boundary or other thing draws a number from 0 to 1, and is taken if that lies
        /// in this range. So `[0, 0.3]` and `[0.3, 0.5]` are 30% and another 20% of them.
        #[serde(default = "pick_all")]
        #[schemars(inner(range(min = 0.0, max = 1.0)))]
        pick: [f32; 2],
        /// How far each edge is moved outwards, in metres.
        #[serde(default)]
        #[schemars(range(min = -10.0, max = 50.0))]
        margin: f32,
    },
}

choice! {
    /// Something that a settlement lays out.
    LayoutPart {
        /// Paths as wide as the roads.
        Roads,
        /// The two narrow paths that wheels take along each road.
        Ruts,
        /// The ground under each building, and from there to its road.
        Yards,
        /// A circle of ground round each building.
        Gardens,
        /// The fields, less a strip along their boundaries.
        Fields,
        /// Land that is too steep, wet or narrow for a field.
        Waste,
        /// All the land beyond the last fields.
        Beyond,
        /// Paths between fields and beside roads, which stop at gateways.
        Boundaries,
        /// A path across each gateway.
        Gates,
    }
}

fn pick_all() -> [f32; 2] {
    [0.0, 1.0]
}

impl Shape {
    /// A [`Self::Circle`].
    pub fn circle(center_m: [f64; 2], radius_m: f32) -> Self {
        Self::Circle {
            center: center_m,
            radius: radius_m,
        }
    }

    /// A [`Self::Polygon`].
    pub fn polygon(points_m: Vec<[f64; 2]>) -> Self {
        Self::Polygon { points: points_m }
    }

    /// A [`Self::Path`].
    pub fn path(points_m: Vec<[f64; 2]>, width_m: f32) -> Self {
        Self::Path {
            points: points_m,
            width: width_m,
        }
    }
}

choice! {
    /// What is taken from each pixel of an image.
    ImageChannel {
        /// The mean of red, green and blue. A transparent pixel has no effect.
        Grey,
        /// Red alone, whatever the alpha.
        Red,
        /// Green alone, whatever the alpha.
        Green,
        /// Blue alone, whatever the alpha.
        Blue,
        /// Alpha alone.
        Alpha,
    }
}

table! {
    /// An image laid on the map, with its top row to the north. It has no effect beyond its edges.
    MapImage {
        /// A PNG, JPEG, TIFF, TGA, WebP or EXR, relative to the scene file.
        file: PathBuf = PathBuf::new(),
        /// The channel to read, such as one weight of a splat map.
        channel: ImageChannel = ImageChannel::Grey,
        /// Where the image's centre lies, as `[x, z]` in metres.
        center: [f64; 2] = [0.0, 0.0],
        /// The ground that the image covers, in metres along X and Z. By default that of the height
        /// file, or else one metre a pixel.
        #[schemars(inner(range(min = 0.01, max = 1e7)))]
        size: Option<[f64; 2]> = None,
    }
}

table! {
    /// Where something belongs. Each condition gives a weight from 0 to 1, and the weights multiply.
    Rule {
        /// The weight where every condition holds, from 0 to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        share: f32 = 1.0,
        /// Lowest and highest ground, in metres.
        altitude: Option<[f32; 2]> = None,
        /// Width of the border at either end of `altitude`, in metres.
        #[schemars(range(min = 0.0, max = 5000.0))]
        altitude_fade: f32 = 10.0,
        /// Least and greatest slope, in degrees.
        #[schemars(inner(range(min = 0.0, max = 180.0)))]
        slope: Option<[f32; 2]> = None,
        /// Width of the border at either end of `slope`, in degrees.
        #[schemars(range(min = 0.0, max = 90.0))]
        slope_fade: f32 = 6.0,
        /// Bearings that the slope may face, clockwise from the first to the second, in degrees.
        #[schemars(inner(range(min = 0.0, max = 360.0)), extend("unordered" = true))]
        aspect: Option<[f32; 2]> = None,
        /// Least and greatest share of the ground that `trees` claim: 0 in the open, and 1 in a closed
        /// wood. In the rule of a tree or a volume it is always 0.
        #[schemars(inner(range(min = 0.0, max = 1.0)))]
        shade: Option<[f32; 2]> = None,
        /// Least and most water that passes: 0 on a crest, 0.4 below a hectare of land, 0.8 below a
        /// square kilometre.
        #[schemars(inner(range(min = 0.0, max = 1.0)))]
        flow: Option<[f32; 2]> = None,
        /// Width of the border at either end of `flow`.
        #[schemars(range(min = 0.0, max = 1.0))]
        flow_fade: f32 = 0.1,
        /// Least and greatest wetness: 0 on a steep crest, 0.3 on a hillside, 0.7 on a valley's floor.
        #[schemars(inner(range(min = 0.0, max = 1.0)))]
        wetness: Option<[f32; 2]> = None,
        /// Width of the border at either end of `wetness`.
        #[schemars(range(min = 0.0, max = 1.0))]
        wetness_fade: f32 = 0.1,
        /// Least and greatest curvature, from -1 in hollows to 1 on crests.
        #[schemars(inner(range(min = -1.0, max = 1.0)))]
        curvature: Option<[f32; 2]> = None,
        /// Width of the border at either end of `curvature`.
        #[schemars(range(min = 0.0, max = 2.0))]
        curvature_fade: f32 = 0.2,
        /// Least and greatest depth of scree and alluvium, in metres.
        #[schemars(inner(range(min = 0.0, max = 1000.0)))]
        deposit: Option<[f32; 2]> = None,
        /// Width of the border at either end of `deposit`, in metres.
        #[schemars(range(min = 0.0, max = 100.0))]
        deposit_fade: f32 = 1.0,
        /// Least and greatest distance from the edge of any water, in metres. Under water it is 0.
        #[schemars(inner(range(min = 0.0, max = 16.0)))]
        shore: Option<[f32; 2]> = None,
        /// Width of the border at either end of `shore`, in metres.
        #[schemars(range(min = 0.0, max = 8.0))]
        shore_fade: f32 = 1.0,
        /// Share of the land that patches of noise cover, from 0 to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        noise_cover: f32 = 1.0,
        /// Size of those patches, in metres.
        #[schemars(range(min = 0.1, max = 100000.0))]
        noise_size: f32 = 40.0,
        /// Softness of their borders, from 0 to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        noise_fade: f32 = 0.3,
        /// A grey image of the weight. The weight is 0 beyond its edges.
        mask: Option<MapImage> = None,
        /// A grey image that overrides all the other conditions: white gives a weight of 1 and black of 0, and
        /// mid-grey leaves it to them. A material that is painted so covers later ones too.
        paint: Option<MapImage> = None,
        /// Shapes to stay inside.
        inside: Vec<Shape> = Vec::new(),
        /// Shapes to stay out of.
        outside: Vec<Shape> = Vec::new(),
        /// Width of the border round both kinds of shape, in metres.
        #[schemars(range(min = 0.0, max = 5000.0))]
        shape_fade: f32 = 1.0,
    }
}

impl Rule {
    /// Whether it has a condition on how water moves over the land.
    #[inline]
    pub(crate) fn reads_hydrology(&self) -> bool {
        self.flow
            .or(self.wetness)
            .or(self.curvature)
            .or(self.deposit)
            .is_some()
    }
}
