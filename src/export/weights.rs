//! The weights of species and materials, as the layers that terrain tools take.

use std::path::{Path, PathBuf};

use png::{BitDepth, ColorType};

use super::samples::{gather, write_exr, write_png};
use super::{Error, Grid, Raster, extension_of};
use crate::world::World;

/// In a file's name, this stands for the name of each layer.
const NAME: &str = "%s";

pub fn write(
    what: Raster,
    world: &World,
    grid: &Grid,
    path: &Path,
    progress: &(dyn Fn(f32) + Sync),
) -> Result<Vec<PathBuf>, Error> {
    let scene = world.scene();
    let names: Vec<&str> = match what {
        Raster::Materials => scene.materials.keys().map(String::as_str).collect(),
        Raster::Species => scene.species.keys().map(String::as_str).collect(),
        _ => vec!["density"],
    };
    let weights = gather(grid, names.len(), progress, |point_m, weights| match what {
        Raster::Materials => world.material_weights(point_m, weights),
        Raster::Species => world.species_weights(point_m, weights),
        _ => world.grass_share(point_m).map(|it| weights[0] = it),
    })?;
    let samples = weights.chunks(names.len());
    if extension_of(path) == "exr" {
        write_exr(path, grid.size, &Vec::from_iter(samples.map(control)))?;
        log::info!("the textures count from 0: {}", names.join(", "));
        return Ok(vec![path.into()]);
    }
    let pattern = path.to_str().filter(|it| it.contains(NAME));
    let channels = if pattern.is_some() { 1 } else { 4 };
    let write = |(index, names): (usize, &[&str])| {
        let file: PathBuf = match (pattern, index) {
            (Some(pattern), _) => pattern
                .replace(NAME, &names[0].replace(['/', '\\', ':'], "_"))
                .into(),
            (None, 0) => path.into(),
            (None, _) => path.with_extension(format!("{}.png", index + 1)),
        };
        let color = match names.len() {
            1 if channels == 1 || what == Raster::Density => ColorType::Grayscale,
            4 => ColorType::Rgba,
            _ => ColorType::Rgb,
        };
        let pixels = samples.clone().flat_map(|all| {
            all[index * channels..]
                .iter()
                .copied()
                .chain([0; 2])
                .take(color.samples())
        });
        write_png(
            &file,
            grid.size,
            (color, BitDepth::Eight),
            &Vec::from_iter(pixels),
        )?;
        log::info!("{} holds {}", file.display(), names.join(", "));
        Ok(file)
    };
    names.chunks(channels).enumerate().map(write).collect()
}

/// A texel of Terrain3D's control map: from the top bit down, five bits each for the two strongest layers and eight
/// for the second's share, stored as if they were a float.
fn control(weights: &[u8]) -> f32 {
    let strongest = |but: Option<usize>| {
        (0..weights.len())
            .filter(|&it| Some(it) != but)
            .rev()
            .max_by_key(|&it| weights[it])
    };
    let base = strongest(None).unwrap_or(0);
    let overlay = strongest(Some(base))
        .filter(|&it| weights[it] > 0)
        .unwrap_or(base);
    let [first, second] = [base, overlay].map(|it| u32::from(weights[it]));
    let blend = if overlay == base {
        0
    } else {
        255 * second / (first + second)
    };
    f32::from_bits((base as u32) << 27 | (overlay as u32) << 22 | blend << 14)
}
