//! The brush: its tools and settings, and the ground that a dab covers.

mod images;
mod lines;
mod models;

use sward::glam::DVec2;
use sward::world::World;

pub use self::models::model_names;
use super::Document;
use crate::Result;

pub const RADII_M: std::ops::RangeInclusive<f32> = 0.125..=64.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Species,
    Density,
    Height,
    Comb,
    Mow,
    Material,
    Scatter,
    Raise,
    Lower,
    Smooth,
    Level,
    Path,
    Stream,
    Place,
    Move,
    Turn,
}

impl Tool {
    pub const ALL: [Self; 16] = {
        use Tool::*;
        [
            Species, Density, Height, Comb, Mow, Material, Scatter, Raise, Lower, Smooth, Level,
            Path, Stream, Place, Move, Turn,
        ]
    };

    /// Whether it works on an image bit by bit, and so has a strength and a falloff.
    pub fn is_gradual(self) -> bool {
        use Tool::*;
        matches!(
            self,
            Density | Height | Material | Scatter | Raise | Lower | Smooth | Level
        )
    }

    pub fn help(self) -> &'static str {
        match self {
            Self::Species => "Paints one species. Erasing hands the ground back to the rules.",
            Self::Density => "Thins the grass. Erasing brings it back.",
            Self::Height => "Makes the grass taller or shorter. Erasing brings its height back.",
            Self::Comb => "Lays the grass over, the way of the stroke.",
            Self::Mow => "Cuts the grass to one height.",
            Self::Material => "Paints a material. Erasing takes it away, wherever it came from.",
            Self::Scatter => {
                "Strews trees or models. Erasing takes them away, wherever they came from."
            }
            Self::Raise | Self::Lower | Self::Smooth => {
                "Shapes the ground. Erasing gives it its own shape again."
            }
            Self::Level => "Brings the ground to its height where the stroke began.",
            Self::Path => "Each click adds a point to a path, and Enter ends it.",
            Self::Stream => "Each click adds a point, from the source down, and Enter ends it.",
            Self::Place => "A click stands a model on the ground, and a drag turns it.",
            Self::Move => "Drags the placed model that is nearest.",
            Self::Turn => "Turns the placed model that is nearest to face the pointer.",
        }
    }
}

pub struct Brush {
    pub tool: Tool,
    pub erases: bool,
    pub radius_m: f32,
    /// From 0 to 1.
    pub strength: f32,
    /// The share of the radius over which the strength falls to nothing.
    pub falloff: f32,
    /// What the tools of these names paint.
    pub species: Option<String>,
    pub density: f32,
    /// A multiple of the species' own, from 0 to 2.
    pub height: f32,
    pub material: Option<String>,
    /// A kind of tree or of scatter, or a built-in model.
    pub scatter: Option<String>,
    pub stubble_m: f32,
    /// A built-in model or a glTF file.
    pub model: String,
    /// The ground's height where the stroke began.
    level_m: f32,
    /// The first point of the path or stream that is being drawn.
    line_start: Option<(Tool, [f64; 2])>,
    /// The index of the mesh that the stroke took hold of.
    held: Option<usize>,
}

impl Default for Brush {
    fn default() -> Self {
        Self {
            tool: Tool::Density,
            erases: false,
            radius_m: 3.0,
            strength: 0.5,
            falloff: 1.0,
            species: None,
            density: 0.0,
            height: 0.4,
            material: None,
            scatter: None,
            stubble_m: 0.08,
            model: "boulder".into(),
            level_m: 0.0,
            line_start: None,
            held: None,
        }
    }
}

/// A part of a stroke.
#[derive(Clone, Copy)]
pub struct Dab {
    pub ends_m: [DVec2; 2],
    /// How long it took.
    pub dt_s: f32,
    pub is_first: bool,
}

/// How far `point_m` lies from the line between `ends_m`.
fn distance_m([from, to]: [DVec2; 2], point_m: DVec2) -> f64 {
    let along = (point_m - from).dot(to - from) / from.distance_squared(to).max(1e-9);
    point_m.distance(from.lerp(to, along.clamp(0.0, 1.0)))
}

/// To the centimetre, which is all that a scene file needs.
fn rounded(point_m: DVec2) -> [f64; 2] {
    ((point_m * 100.0).round() / 100.0).into()
}

impl Brush {
    pub fn scale(&mut self, factor: f32) {
        self.radius_m = (self.radius_m * factor).clamp(*RADII_M.start(), *RADII_M.end());
    }

    /// Where the path or stream that is being drawn starts.
    pub fn line_start_m(&self) -> Option<[f64; 2]> {
        self.line_start
            .filter(|it| it.0 == self.tool)
            .map(|it| it.1)
    }

    pub fn end_line(&mut self) {
        self.line_start = None;
    }

    /// `world` must show all the dabs before this one.
    pub fn dab(&mut self, document: &mut Document, world: &World, dab: Dab) -> Result {
        match self.tool {
            Tool::Comb | Tool::Mow => document.edit(|scene| self.mark(scene, dab)),
            Tool::Path | Tool::Stream if dab.is_first => {
                document.edit(|scene| self.add_point(scene, dab.ends_m[1]))?
            }
            Tool::Path | Tool::Stream => Ok(()),
            Tool::Place | Tool::Move | Tool::Turn => document.edit(|scene| self.handle(scene, dab)),
            _ => self.paint(document, world, dab),
        }
    }
}
