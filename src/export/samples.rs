//! Samples the ground over a grid, and writes planes of samples as images.

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use glam::{DVec2, UVec2};
use rayon::prelude::*;

use super::Grid;
use crate::file::{WriteError, write_with};
use crate::world::{CHUNK_CELLS, Error};

/// `channels` values for each sample, which `read` fills. It goes square by square, since a world keeps few chunks.
pub fn gather<T: Copy + Default + Send>(
    grid: &Grid,
    channels: usize,
    progress: &(dyn Fn(f32) + Sync),
    read: impl Fn(DVec2, &mut [T]) -> Result<(), Error> + Sync,
) -> Result<Vec<T>, Error> {
    let side = (2.0 * CHUNK_CELLS as f64 / grid.spacing_m).clamp(1.0, 256.0) as u32;
    let (row, done) = (grid.size.x as usize * channels, AtomicU32::new(0));
    let mut values = vec![T::default(); row * grid.size.y as usize];
    let bands = values.par_chunks_mut(row * side as usize).enumerate();
    bands.try_for_each(|(band, values)| {
        for first in (0..grid.size.x).step_by(side as usize) {
            for (z, values) in (band as u32 * side..).zip(values.chunks_mut(row)) {
                let samples = (0..)
                    .zip(values.chunks_mut(channels))
                    .skip(first as usize)
                    .take(side as usize);
                for (x, values) in samples {
                    read(grid.point_m(UVec2::new(x, z)), values)?;
                }
            }
        }
        progress((done.fetch_add(1, Relaxed) + 1) as f32 / grid.size.y.div_ceil(side) as f32);
        Ok::<_, Error>(())
    })?;
    Ok(values)
}

/// With no colour profile, since these are data.
pub fn write_png(
    path: &Path,
    size: UVec2,
    (color, depth): (png::ColorType, png::BitDepth),
    bytes: &[u8],
) -> Result<(), WriteError> {
    write_with(path, |file| {
        let mut encoder = png::Encoder::new(file, size.x, size.y);
        encoder.set_color(color);
        encoder.set_depth(depth);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(bytes)?;
        Ok(writer.finish()?)
    })
}

/// As R, G and B alike, which every reader takes.
pub fn write_exr(path: &Path, size: UVec2, values: &[f32]) -> Result<(), WriteError> {
    use exr::prelude::{Encoding, Image, SpecificChannels, Vec2, WritableImage};
    let channels = SpecificChannels::rgb(|Vec2(x, y): Vec2<usize>| {
        <(f32, f32, f32)>::from([values[y * size.x as usize + x]; 3])
    });
    let image = Image::from_encoded_channels(
        (size.x as usize, size.y as usize),
        Encoding::SMALL_LOSSLESS,
        channels,
    );
    write_with(path, |file| {
        image.write().to_buffered(file).map_err(io::Error::other)
    })
}
