//! The images that can be painted, and the scene keys that name them.

use image::Rgba;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use sward::scene::{MapImage, Scene, TerrainEdit};

use super::pixel::grey;

/// The height that white stands for in the two images of the ground. A step is then 2 mm.
const SCULPT_RANGE_M: f32 = 128.0;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    Species,
    Density,
    Height,
    /// The mask of a terrain edit that raises the ground.
    Raise,
    /// The mask of one that lowers it.
    Lower,
    /// The `paint` of the rule of a named entry.
    Material(String),
    Scatter(String),
    Trees(String),
}

impl Layer {
    /// All that `scene` has a key for.
    pub fn all(scene: &Scene) -> Vec<Self> {
        let fixed = [
            Self::Species,
            Self::Density,
            Self::Height,
            Self::Raise,
            Self::Lower,
        ];
        let materials = scene.materials.keys().cloned().map(Self::Material);
        let scatter = scene.scatter.keys().cloned().map(Self::Scatter);
        let trees = scene.trees.keys().cloned().map(Self::Trees);
        fixed
            .into_iter()
            .chain(materials)
            .chain(scatter)
            .chain(trees)
            .collect()
    }

    /// What its file's name ends in.
    pub fn suffix(&self) -> String {
        const UNSAFE: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-');
        let (kind, name) = match self {
            Self::Species => ("species", ""),
            Self::Density => ("density", ""),
            Self::Height => ("height", ""),
            Self::Raise => ("raise", ""),
            Self::Lower => ("lower", ""),
            Self::Material(name) => ("material-", name.as_str()),
            Self::Scatter(name) => ("scatter-", name.as_str()),
            Self::Trees(name) => ("trees-", name.as_str()),
        };
        format!(".{kind}{}.png", utf8_percent_encode(name, UNSAFE))
    }

    /// The pixel that has no effect.
    pub fn blank(&self) -> Rgba<u16> {
        match self {
            Self::Species => Rgba([0; 4]),
            Self::Density => grey(1.0),
            Self::Raise | Self::Lower => grey(0.0),
            _ => grey(0.5),
        }
    }

    fn edit_index(&self, scene: &Scene) -> Option<usize> {
        let is_mine = |mask: &MapImage| mask.file.to_string_lossy().ends_with(&self.suffix());
        (scene.terrain.edits.iter()).position(|edit| edit.mask.as_ref().is_some_and(is_mine))
    }

    /// The image that `scene` has for this layer.
    pub fn image<'a>(&self, scene: &'a Scene) -> Option<&'a MapImage> {
        match self {
            Self::Species => &scene.grass.species_map,
            Self::Density => &scene.grass.density_map,
            Self::Height => &scene.grass.height_map,
            Self::Raise | Self::Lower => &scene.terrain.edits[self.edit_index(scene)?].mask,
            Self::Material(name) => &scene.materials.get(name)?.lies.paint,
            Self::Scatter(name) => &scene.scatter.get(name)?.lies.paint,
            Self::Trees(name) => &scene.trees.get(name)?.grows.paint,
        }
        .as_ref()
    }

    /// How far white moves the ground, upwards.
    pub fn range_m(&self, scene: &Scene) -> f32 {
        match self.edit_index(scene) {
            Some(index) => scene.terrain.edits[index].raise,
            None if *self == Self::Lower => -SCULPT_RANGE_M,
            None => SCULPT_RANGE_M,
        }
    }

    /// Makes `scene`, which has this layer, use `image` for it.
    pub fn attach(&self, scene: &mut Scene, image: MapImage) {
        let key = match (self, self.edit_index(scene)) {
            (Self::Species, _) => &mut scene.grass.species_map,
            (Self::Density, _) => &mut scene.grass.density_map,
            (Self::Height, _) => &mut scene.grass.height_map,
            (Self::Material(name), _) => &mut scene.materials[name.as_str()].lies.paint,
            (Self::Scatter(name), _) => &mut scene.scatter[name.as_str()].lies.paint,
            (Self::Trees(name), _) => &mut scene.trees[name.as_str()].grows.paint,
            (_, Some(index)) => &mut scene.terrain.edits[index].mask,
            (_, None) => {
                let mut edit = TerrainEdit::default();
                (edit.flatten, edit.raise) = (0.0, self.range_m(scene));
                &mut scene.terrain.edits.push_mut(edit).mask
            }
        };
        *key = Some(image);
    }
}
