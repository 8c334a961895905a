//! The textures of a scene's materials, generated or read from the user's images.

mod canvas;
mod encode;
mod field;
mod recipes;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex, PoisonError};

use glam::Vec3;
use indexmap::IndexSet;
use rayon::prelude::*;

use self::encode::Texels;
use self::recipes::RECIPES;
use super::Error;
use super::map::FileStamp;
use crate::scene::{MAX_LAYERS, MAX_MATERIALS, MaterialLayer, Scene};

/// Pixels along the side of every texture.
pub(crate) const TEXTURE_SIDE: usize = 512;

/// The images of all layers of all materials.
pub(crate) struct MaterialTextures {
    /// No two are alike. An image that was asked for recently is the same allocation again.
    pub images: Vec<Arc<LayerImage>>,
    /// For each material and each of its layers, an index into `images`.
    pub index: Vec<Vec<u32>>,
}

/// One layer's textures. Each holds its whole mip chain as RGBA8, the largest level first.
pub(crate) struct LayerImage {
    /// sRGB colour, and height in alpha with a mean of one half.
    pub albedo: Vec<u8>,
    /// The unit normal's X (along +u) and Y (along +v, down the image), each as `0.5 + 0.5 * n`;
    /// then occlusion, where 1 is open. Alpha is unused.
    pub normal: Vec<u8>,
    /// The mean colour, linear.
    pub mean: Vec3,
}

/// All that a [`LayerImage`] depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Inputs {
    color: ColorInput,
    normal: Option<FileStamp>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum ColorInput {
    /// An index into [`RECIPES`].
    Generated(usize),
    File(FileStamp),
}

/// Makes, in parallel, those of the scene's textures that this process has not made already.
pub(crate) fn material_textures(scene: &Scene) -> Result<MaterialTextures, Error> {
    let mut distinct = IndexSet::new();
    let mut index = Vec::new();
    for (name, material) in scene.materials.iter() {
        let place = |layer| Ok(distinct.insert_full(Inputs::of(name, layer)?).0 as u32);
        index.push(
            material
                .layers
                .iter()
                .map(place)
                .collect::<Result<_, Error>>()?,
        );
    }
    let distinct = Vec::from_iter(distinct);
    let images = distinct
        .par_iter()
        .map(Inputs::image)
        .collect::<Result<_, _>>()?;
    Ok(MaterialTextures { images, index })
}

impl Inputs {
    fn of(material: &str, layer: &MaterialLayer) -> Result<Self, Error> {
        let recipe = RECIPES.iter().position(|recipe| recipe.0 == layer.texture);
        let color = match (&layer.diffuse, recipe) {
            (Some(path), _) => ColorInput::File(FileStamp::of(path)),
            (None, Some(recipe)) => ColorInput::Generated(recipe),
            (None, None) => {
                return Err(Error::Invalid(format!(
                    "material \"{material}\" asks for the texture \"{}\"; choose one of {}, or name an image with `diffuse`",
                    layer.texture,
                    RECIPES.map(|recipe| recipe.0).join(", ")
                )));
            }
        };
        Ok(Self {
            color,
            normal: layer.normal.as_deref().map(FileStamp::of),
        })
    }

    fn image(&self) -> Result<Arc<LayerImage>, Error> {
        /// The most recently used first, and as many as one scene can need.
        static MADE: Mutex<Vec<(Inputs, Arc<LayerImage>)>> = Mutex::new(Vec::new());
        let lock = || MADE.lock().unwrap_or_else(PoisonError::into_inner);
        let recall = |made: &mut Vec<(Inputs, Arc<LayerImage>)>| {
            let found = made.iter().position(|entry| entry.0 == *self)?;
            made[..=found].rotate_right(1);
            Some(made[0].1.clone())
        };
        if let Some(image) = recall(&mut lock()) {
            return Ok(image);
        }
        let image = Arc::new(self.make()?);
        let mut made = lock();
        Ok(recall(&mut made).unwrap_or_else(|| {
            made.truncate(MAX_MATERIALS * MAX_LAYERS - 1);
            made.insert(0, (self.clone(), image.clone()));
            image
        }))
    }

    fn make(&self) -> Result<LayerImage, Error> {
        let mut texels = match &self.color {
            ColorInput::Generated(recipe) => Texels::painted(RECIPES[*recipe].1()),
            ColorInput::File(file) => Texels::photographed(file.path())?,
        };
        if let Some(file) = &self.normal {
            texels.read_normals(file.path())?;
        }
        Ok(texels.encode())
    }
}
