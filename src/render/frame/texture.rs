//! Textures that are made on the CPU.

use std::sync::Arc;

use xxhash_rust::xxh64::Xxh64;

use crate::gpu::{Commands, Descriptor, Image, ImageDesc, Result};

/// A texture that the next frame uploads, on the compute queue. It is replaced rather than changed, and
/// views that have the same one share it.
pub struct Texture {
    name: &'static str,
    /// Each layer holds its mips back to back.
    pending: Option<(ImageDesc, Vec<Vec<u8>>)>,
    image: Option<Arc<Image>>,
}

impl Texture {
    pub fn new(name: &'static str, desc: ImageDesc, layers: Vec<Vec<u8>>) -> Self {
        Self {
            pending: Some((desc, layers)),
            ..Self::empty(name)
        }
    }

    /// One that must be [`set`](Self::set) before a shader takes it.
    pub fn empty(name: &'static str) -> Self {
        Self {
            name,
            pending: None,
            image: None,
        }
    }

    pub fn set(&mut self, desc: ImageDesc, layers: Vec<Vec<u8>>) {
        self.pending = Some((desc, layers));
    }

    pub fn upload(&mut self, commands: &mut Commands) -> Result<()> {
        if let Some((desc, layers)) = self.pending.take() {
            let mut hash = Xxh64::new(0);
            hash.update(self.name.as_bytes());
            hash.update(bytemuck::bytes_of(&desc.size));
            layers.iter().for_each(|layer| hash.update(layer));
            let image = commands.shared(hash.digest(), |commands| {
                let image = Image::new(commands.device(), self.name, desc)?;
                let layers: Vec<&[u8]> = layers.iter().map(Vec::as_slice).collect();
                commands.upload_texture(&image, &layers)?;
                Ok(image)
            })?;
            commands.retired().replace(&mut self.image, Some(image));
        }
        Ok(())
    }

    pub fn descriptor(&self) -> Option<Descriptor> {
        self.image.as_deref().map(Image::descriptor)
    }
}
