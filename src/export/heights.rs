//! Heights as GeoTIFF, PNG, `.r16` and EXR.

use std::io;
use std::path::{Path, PathBuf};

use glam::UVec2;
use tiff::encoder::{Compression, DeflateLevel, TiffEncoder, colortype::Gray32Float};

use super::georef::Georef;
use super::samples::{gather, write_exr, write_png};
use super::{Error, Grid, extension_of};
use crate::file::{self, WriteError};
use crate::world::World;

pub fn write(
    world: &World,
    grid: &Grid,
    path: &Path,
    progress: &(dyn Fn(f32) + Sync),
) -> Result<Vec<PathBuf>, Error> {
    let heights_m = gather(grid, 1, progress, |point_m, height_m| {
        world
            .ground(point_m.x, point_m.y)
            .map(|it| height_m[0] = it)
    })?;
    let (
        georef,
        UVec2 {
            x: width,
            y: height,
        },
    ) = (Georef::of(world, grid), grid.size);
    let (mut sidecars, auxiliary) = (Vec::new(), path.with_added_extension("aux.xml"));
    let scale = match extension_of(path).as_str() {
        "exr" => write_exr(path, grid.size, &heights_m).map(|()| Some([1.0, 0.0]))?,
        "png" => {
            let (bytes, scale) = quantised(&heights_m, u16::to_be_bytes);
            write_png(
                path,
                grid.size,
                (png::ColorType::Grayscale, png::BitDepth::Sixteen),
                &bytes,
            )?;
            Some(scale)
        }
        "r16" => {
            let (bytes, scale) = quantised(&heights_m, u16::to_le_bytes);
            file::write(path, bytes)?;
            // Unreal takes the size from the first, and GDAL from the second.
            let Georef { corner, cell, .. } = georef;
            let (x, y) = (corner.x + 0.5 * cell.x, corner.y - 0.5 * cell.y);
            sidecars.push((
                path.with_extension("json"),
                format!("{{ \"width\": {width}, \"height\": {height}, \"bbp\": 16 }}\n"),
            ));
            sidecars.push((
                path.with_extension("hdr"),
                format!("NCOLS {width}\nNROWS {height}\nNBITS 16\nPIXELTYPE UNSIGNEDINT\nBYTEORDER I\nULXMAP {x}\nULYMAP {y}\nXDIM {}\nYDIM {}\n", cell.x, cell.y),
            ));
            Some(scale)
        }
        // A sidecar outranks the tags, so one that is there already is replaced.
        _ => write_tiff(path, grid.size, &heights_m, &georef)
            .map(|()| (georef.outgrows_tags() || auxiliary.exists()).then_some([1.0, 0.0]))?,
    };
    sidecars.extend(scale.map(|scale| (auxiliary, georef.sidecar(scale))));
    sidecars
        .iter()
        .try_for_each(|(path, text)| file::write(path, text))?;
    Ok([path.into()]
        .into_iter()
        .chain(sidecars.into_iter().map(|it| it.0))
        .collect())
}

/// Sixteen bits from the lowest height to the highest, with the metres of a step and of 0.
fn quantised(heights_m: &[f32], bytes: fn(u16) -> [u8; 2]) -> (Vec<u8>, [f64; 2]) {
    let [low_m, high_m] = [f32::min, f32::max]
        .map(|pick| f64::from(heights_m.iter().copied().reduce(pick).unwrap_or_default()));
    let span_m = (high_m - low_m).max(1.0);
    let step_m = span_m / f64::from(u16::MAX);
    log::info!(
        "black is {low_m:.3} m and white is {:.3} m; in Unreal, give it a Z scale of {:.4}",
        low_m + span_m,
        span_m / 5.12
    );
    if step_m > 0.02 {
        log::warn!(
            "16 bits hold these heights only to {:.1} cm; a .tif or an .exr keeps them whole",
            50.0 * step_m
        );
    }
    let steps = heights_m
        .iter()
        .map(|&it| ((f64::from(it) - low_m) / step_m).round() as u16);
    (steps.flat_map(bytes).collect(), [step_m, low_m])
}

fn write_tiff(
    path: &Path,
    size: UVec2,
    heights_m: &[f32],
    georef: &Georef,
) -> Result<(), WriteError> {
    file::write_with(path, |file| {
        let mut encode = || {
            let mut encoder = TiffEncoder::new(&mut *file)?
                .with_compression(Compression::Deflate(DeflateLevel::Fast));
            let mut image = encoder.new_image::<Gray32Float>(size.x, size.y)?;
            georef.write_tags(image.encoder())?;
            image.write_data(heights_m)
        };
        encode().map_err(io::Error::other)
    })
}
