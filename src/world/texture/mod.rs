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
use super::Error;
use super::map::FileStamp;
use crate::scene::{BuiltInTexture, MAX_LAYERS, MAX_MATERIALS, MaterialLayer, Scene};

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
    Generated(BuiltInTexture),
    File(FileStamp),
}

/// Makes, in parallel, those of the scene's textures that this process has not made already.
pub(crate) fn material_textures(scene: &Scene) -> Result<MaterialTextures, Error> {
    let mut distinct = IndexSet::new();
    let mut place = |layer| distinct.insert_full(Inputs::of(layer)).0 as u32;
    let materials = scene.materials.values();
    let index = materials
        .map(|material| material.layers.iter().map(&mut place).collect())
        .collect();
    let distinct = Vec::from_iter(distinct);
    let images = distinct
        .par_iter()
        .map(Inputs::image)
        .collect::<Result<_, _>>()?;
    Ok(MaterialTextures { images, index })
}

impl Inputs {
    fn of(layer: &MaterialLayer) -> Self {
        Self {
            color: match &layer.diffuse {
                Some(path) => ColorInput::File(FileStamp::of(path)),
                None => ColorInput::Generated(layer.texture),
            },
            normal: layer.normal.as_deref().map(FileStamp::of),
        }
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
            ColorInput::Generated(texture) => Texels::painted(recipes::paint(*texture)),
            ColorInput::File(file) => Texels::photographed(file.path())?,
        };
        if let Some(file) = &self.normal {
            texels.read_normals(file.path())?;
        }
        Ok(texels.encode())
    }
}
