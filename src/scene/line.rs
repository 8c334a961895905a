//! Keys that stand copies of a model along lines: hedges, walls and fences.

use std::path::PathBuf;

use super::{BuiltInModel, Color, Shape, choice, table};

choice! {
    /// How the copies of a model stand on their line.
    LineFit {
        /// Each turned at random and a little out of place, like the shrubs of a hedge.
        Loose,
        /// End to end along the model's X axis, and tilted with the ground, like lengths of wall.
        Joined,
        /// Upright and evenly spaced, with the model's +Z facing to the right of the line.
        Abreast,
    }
}

table! {
    /// Copies of one model along paths, and round the outlines of polygons and circles.
    Line {
        /// The generated model to use, where `file` is not set.
        model: BuiltInModel = BuiltInModel::Shrub,
        /// A glTF 2.0 file (`.gltf` or `.glb`), relative to the scene file.
        file: Option<PathBuf> = None,
        /// The shapes to follow. A path's width plays no part.
        along: Vec<Shape> = Vec::new(),
        /// Shapes in which no copy stands.
        avoid: Vec<Shape> = Vec::new(),
        /// How the copies stand. By default `joined` for a wall, a fence or a gate, `abreast` for a
        /// building, and `loose` for all else.
        fit: Option<LineFit> = None,
        /// Distance from one copy to the next, in metres before scaling if they are joined. By
        /// default joined copies just meet, those abreast are two lengths apart, and loose ones half.
        #[schemars(range(min = 0.1, max = 1000.0))]
        spacing: Option<f32> = None,
        /// Share of the line that has copies, from 0 to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        cover: f32 = 1.0,
        /// Length of the shortest gap that `cover` leaves, in metres.
        #[schemars(range(min = 0.1, max = 10000.0))]
        gap: f32 = 8.0,
        /// How far a loose copy may stand to either side of the line, in metres.
        #[schemars(range(min = 0.0, max = 100.0))]
        jitter: f32 = 0.4,
        /// Least and greatest multiple of the model's size. Joined copies all take the mean.
        #[schemars(inner(range(min = 0.0001, max = 10000.0)))]
        scale: [f32; 2] = [1.0, 1.0],
        /// How deep the model's origin is buried, in metres before scaling.
        #[schemars(range(min = -100.0, max = 100.0))]
        sink: f32 = 0.0,
        /// Multiplies its colour.
        tint: Color = Color::hex(0xffffff),
        /// How much it bends in the wind: 0 is rigid and 1 like a tree. By default 1 for generated
        /// plants and 0 for all else.
        #[schemars(range(min = 0.0, max = 10.0))]
        sway: Option<f32> = None,
    }
}

impl BuiltInModel {
    /// For a length of wall or fence, the metres from one joint to the other.
    pub(crate) const fn piece_m(self) -> Option<f32> {
        match self {
            Self::Wall | Self::Fence => Some(3.0),
            Self::Gate => Some(3.6),
            _ => None,
        }
    }

    /// For a building, the frontage and the depth that all its variants keep within.
    pub(crate) const fn footprint_m(self) -> Option<[f32; 2]> {
        match self {
            Self::House => Some([15.0, 9.0]),
            Self::Barn => Some([21.0, 11.0]),
            Self::Church => Some([29.0, 12.0]),
            _ => None,
        }
    }

    /// Whether people build it.
    pub(crate) fn is_built(self) -> bool {
        self.piece_m().is_some() || self.footprint_m().is_some()
    }
}

impl Line {
    /// Its `fit`, or the one that suits its model.
    pub(crate) fn fit(&self) -> LineFit {
        self.fit.unwrap_or(match self.model {
            _ if self.file.is_some() => LineFit::Loose,
            model if model.piece_m().is_some() => LineFit::Joined,
            model if model.footprint_m().is_some() => LineFit::Abreast,
            _ => LineFit::Loose,
        })
    }
}
