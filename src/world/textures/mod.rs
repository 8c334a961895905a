//! The textures of a scene's materials and cards, generated or read from the user's images.

mod cache;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use image::DynamicImage;
use indexmap::IndexSet;
use rayon::prelude::*;

use self::cache::Cache;
use super::Error;
use crate::import::{FileStamp, ImageError, read_color_image, read_image};
use crate::procedural::card_texture;
use crate::procedural::ground_texture::{LayerImage, map_bytes};
use crate::scene::{BuiltInTexture, MaterialLayer, Scene};

/// Pixels along the side of the largest of a user's textures.
const MAX_SIDE: usize = 2048;
/// The most that a scene's own images take, with their mips: 36 at the largest side, or 144 at half.
const MAX_IMAGES_BYTES: usize = 768 << 20;
/// What the process keeps of textures that no scene uses any more.
const MAX_CACHED_BYTES: usize = 96 << 20;
/// Reading a large image takes several times its size, so only about this many threads do it.
const READERS: usize = 4;

/// The images of all layers of all materials.
pub(crate) struct MaterialTextures {
    /// No two are alike. An image that was asked for recently is the same allocation again.
    pub images: Vec<Arc<LayerImage>>,
    /// For each material and each of its layers, an index into `images`.
    pub index: Vec<Vec<u32>>,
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
    let files: usize = distinct.iter().map(Inputs::file_count).sum();
    let images = distinct
        .par_iter()
        .with_min_len((files / (2 * READERS)).max(1))
        .map(|inputs| inputs.image(max_side(files)))
        .collect::<Result<_, _>>()?;
    Ok(MaterialTextures { images, index })
}

/// The greatest side at which so many images are sure to fit, whatever their own sizes.
fn max_side(files: usize) -> usize {
    let mut side = MAX_SIDE;
    while files * map_bytes(side) > MAX_IMAGES_BYTES {
        side /= 2;
    }
    side
}

/// The user's picture for cards, as [`card_texture::from_image`] gives it.
pub(crate) fn read_card_texture(path: &Path) -> Result<Vec<u8>, Error> {
    let image = read_color_image(path).map_err(|ImageError { path, cause }| {
        Error::Invalid(format!(
            "cannot read cards.texture {}: {cause}",
            path.display()
        ))
    })?;
    Ok(card_texture::from_image(&image))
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

    fn file_count(&self) -> usize {
        usize::from(matches!(self.color, ColorInput::File(_))) + usize::from(self.normal.is_some())
    }

    fn image(&self, max_side: usize) -> Result<Arc<LayerImage>, Error> {
        static MADE: Mutex<Cache<(Inputs, Option<usize>)>> =
            Mutex::new(Cache::new(MAX_CACHED_BYTES));
        let made = || MADE.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (self.clone(), (self.file_count() > 0).then_some(max_side));
        if let Some(image) = made().get(&key) {
            return Ok(image);
        }
        let image = self.make(max_side)?;
        Ok(made().insert(key, image))
    }

    fn make(&self, max_side: usize) -> Result<LayerImage, Error> {
        let noted = |file: &FileStamp, image: DynamicImage| {
            if max_side < MAX_SIDE && image.width().max(image.height()) as usize > max_side {
                log::warn!(
                    "{} is reduced to {max_side} pixels a side; to keep {MAX_SIDE}, give the \
                     materials at most {} images",
                    file.path().display(),
                    MAX_IMAGES_BYTES / map_bytes(MAX_SIDE)
                );
            }
            image
        };
        let mut image = match &self.color {
            ColorInput::Generated(texture) => LayerImage::generated(*texture),
            ColorInput::File(file) => {
                LayerImage::photographed(noted(file, read_color_image(file.path())?), max_side)
            }
        };
        if let Some(file) = &self.normal {
            image.set_normals(noted(file, read_image(file.path())?), max_side);
        }
        Ok(image)
    }
}
