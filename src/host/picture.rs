//! Pictures on the CPU, and their files.

use std::io::{self, Cursor, Write};
use std::path::Path;

use glam::{UVec2, Vec3};

use crate::file::{WriteError, write_with};

/// A tone-mapped picture.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Picture {
    /// Width and height.
    pub size: UVec2,
    /// sRGB pixels, row by row from the top.
    pub pixels: Vec<[u8; 3]>,
}

impl Picture {
    /// Writes a PNG. A file already there is replaced only once the new one is whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), WriteError> {
        save_png(
            path.as_ref(),
            self.size,
            png::ColorType::Rgb,
            self.pixels.as_flattened(),
        )
    }

    /// A black picture.
    pub fn black(size: UVec2) -> Self {
        Self {
            size,
            pixels: vec![[0; 3]; size.x as usize * size.y as usize],
        }
    }
}

pub(super) fn save_png(
    path: &Path,
    size: UVec2,
    color: png::ColorType,
    bytes: &[u8],
) -> Result<(), WriteError> {
    write_with(path, |file| {
        let mut encoder = png::Encoder::new(file, size.x, size.y);
        encoder.set_color(color);
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(bytes)?;
        Ok(writer.finish()?)
    })
}

/// A picture in linear light, exposed so that 0.18 is a middle grey.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Radiance {
    /// Width and height.
    pub size: UVec2,
    /// Pixels with the sRGB primaries, row by row from the top.
    pub pixels: Vec<[f32; 3]>,
}

impl Radiance {
    /// Writes an OpenEXR file. A file already there is replaced only once the new one is whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), WriteError> {
        self.save_with(path.as_ref(), &[])
    }

    /// As [`Self::save`], with named vectors in the header.
    pub(super) fn save_with(
        &self,
        path: &Path,
        attributes: &[(&str, Vec3)],
    ) -> Result<(), WriteError> {
        use exr::prelude::{AttributeValue, Image, SpecificChannels, Vec2, WritableImage};
        let (width, height) = (self.size.x as usize, self.size.y as usize);
        let channels =
            SpecificChannels::rgb(|Vec2(x, y)| <(f32, f32, f32)>::from(self.pixels[y * width + x]));
        let mut image = Image::from_channels((width, height), channels);
        for &(name, value) in attributes {
            let value = AttributeValue::FloatVec3(value.into());
            image.attributes.other.insert(name.into(), value);
        }
        write_with(path, |file| {
            let mut bytes = Cursor::new(Vec::new());
            image
                .write()
                .to_buffered(&mut bytes)
                .map_err(io::Error::other)?;
            file.write_all(bytes.get_ref())
        })
    }
}
