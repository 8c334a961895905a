//! A folder of tiles, laid out by their places on a map or else by names such as `hills_x1_y0`.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use glam::{DVec2, UVec2};

use super::georef::Footprint;
use super::mosaic::{self, Tile, TileReader, Window};
use super::signature::{height_files, is_listed};
use super::{Problem, Raster, Result, read_tile};
use crate::scene::Terrain;

/// Rasters that GDAL reads and Sward does not.
const FOREIGN: [&str; 9] = ["adf", "dem", "dt0", "dt1", "dt2", "grd", "img", "jp2", "nc"];

/// The names of a folder's files, in order.
fn names_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.path().is_file() {
            names.push(PathBuf::from(entry.file_name()));
        }
    }
    names.sort();
    Ok(names)
}

/// Whether a folder holds tiles, be they of a kind that must first be converted.
pub fn holds_rasters(folder: &Path) -> bool {
    let is_foreign = |name: &PathBuf| is_listed(name, &FOREIGN);
    names_in(folder)
        .is_ok_and(|names| !height_files(&names).is_empty() || names.iter().any(is_foreign))
}

pub fn read(folder: &Path, keys: &Terrain, progress: &dyn Fn(f32)) -> Result<Raster> {
    let names = names_in(folder)?;
    let names = height_files(&names);
    match names[..] {
        [] => {
            return Err(Problem::Unsupported(
                "the folder holds no tiles that can be read; join them with `gdalbuildvrt all.vrt FILES`, \
                 and convert that with `gdal_translate all.vrt heights.tif`"
                    .into(),
            ));
        }
        [only] => return super::read(&folder.join(only), keys, progress),
        _ => {}
    }
    let (mut reader, mut rasters) = (TileReader::new(names.len(), progress)?, Vec::new());
    for name in &names {
        let read = |progress: &dyn Fn(f32)| {
            read_tile(&folder.join(name), keys, progress)?.interpreted(keys)
        };
        rasters.push(reader.read(name, read)?);
    }
    let footprints: Option<Vec<_>> = rasters.iter().map(|raster| raster.footprint).collect();
    let places: Option<Vec<_>> = names.iter().map(|name| numbered_place(name)).collect();
    match (footprints, places) {
        (Some(footprints), _) => on_map(rasters, &footprints),
        (None, Some(places)) => by_number(rasters, &places),
        (None, None) => {
            let unplaced = names
                .iter()
                .zip(&rasters)
                .filter(|(_, raster)| raster.footprint.is_none());
            let odd = unplaced.min_by_key(|(name, _)| numbered_place(name).is_some());
            Err(Problem::Unsupported(format!(
                "{} has no place among the folder's other tiles; name one file, or keep to tiles that are \
                 all north up on one map or all named as in hills_x1_y0",
                odd.map_or(folder, |(name, _)| name).display()
            )))
        }
    }
}

/// At the spacing of the finest tile.
fn on_map(rasters: Vec<Raster>, footprints: &[Footprint]) -> Result<Raster> {
    let unit = footprints[0].unit;
    let system = rasters[0].system.clone();
    if footprints
        .iter()
        .any(|footprint| !footprint.unit.is_like(unit))
    {
        return Err(Problem::Unsupported(
            "its tiles are in different coordinate systems; join them with `gdalwarp FILES heights.tif`".into(),
        ));
    }
    // With Y turned to run south, as rows do.
    let corner = |footprint: &Footprint| footprint.north_west * DVec2::new(1.0, -1.0);
    let first = footprints
        .iter()
        .map(corner)
        .fold(DVec2::INFINITY, DVec2::min);
    let cell = footprints
        .iter()
        .map(|it| it.cell)
        .fold(DVec2::INFINITY, DVec2::min);
    let tile = |(raster, footprint): (Raster, &Footprint)| Tile {
        from: Window::whole(&raster),
        to: Window {
            corner: (corner(footprint) - first) / cell,
            size: raster.size() * footprint.cell / cell,
        },
        raster,
    };
    let mut raster = assemble(rasters.into_iter().zip(footprints).map(tile).collect())?;
    raster.cell_size_m =
        Some(unit.cell_size_m(cell, -first.y - cell.y * raster.height as f64 / 2.0)?);
    let north_west = first * DVec2::new(1.0, -1.0);
    (raster.footprint, raster.system) = (
        Some(Footprint {
            north_west,
            cell,
            unit,
        }),
        system,
    );
    Ok(raster)
}

/// Terrain tools differ on whether Y counts north or south, and on whether neighbours repeat their
/// edge. The edges themselves tell.
fn by_number(rasters: Vec<Raster>, places: &[UVec2]) -> Result<Raster> {
    let at: HashMap<UVec2, &Raster> = places.iter().copied().zip(&rasters).collect();
    let (size, cell_size_m) = (rasters[0].size(), rasters[0].cell_size_m);
    if at.len() < rasters.len() || rasters.iter().any(|raster| raster.size() != size) {
        return Err(Problem::Unsupported(
            "its tiles differ in size, or two have the same numbers; keep the height tiles of one export in a folder"
                .into(),
        ));
    }
    let (width, height) = (rasters[0].width, rasters[0].height);
    // The summed gap between each tile's line of samples from `own` and the next tile's from `other`.
    let mismatch = |next: UVec2, own: usize, other: usize| {
        let (stride, count) = if next == UVec2::X {
            (width, height)
        } else {
            (1, width)
        };
        let pairs = places
            .iter()
            .filter_map(|place| Some((at[place], *at.get(&(place + next))?)));
        let gaps = pairs.flat_map(|(a, b)| {
            (0..count)
                .map(move |i| (a.values[own + i * stride] - b.values[other + i * stride]).abs())
        });
        gaps.filter(|gap| !gap.is_nan()).map(f64::from).sum::<f64>()
    };
    let last_row = (height - 1) * width;
    let (southwards, northwards) = (
        mismatch(UVec2::Y, last_row, 0),
        mismatch(UVec2::Y, 0, last_row),
    );
    let counts_north = northwards < southwards;
    let repeats_edges = mismatch(UVec2::X, width - 1, 0) + southwards.min(northwards) == 0.0;

    let step = size - f64::from(u8::from(repeats_edges));
    let least = places.iter().copied().fold(UVec2::MAX, UVec2::min);
    let most = places.iter().copied().fold(UVec2::ZERO, UVec2::max);
    let tile = |(raster, place): (Raster, &UVec2)| {
        let row = if counts_north {
            most.y - place.y
        } else {
            place.y - least.y
        };
        Tile {
            from: Window::whole(&raster),
            to: Window {
                corner: UVec2::new(place.x - least.x, row).as_dvec2() * step,
                size,
            },
            raster,
        }
    };
    let mut raster = assemble(rasters.into_iter().zip(places).map(tile).collect())?;
    raster.cell_size_m = cell_size_m;
    raster.assume(format!(
        "The tiles are laid out by their names, with y counting {}, which makes their edges meet best.",
        if counts_north { "north" } else { "south" }
    ));
    Ok(raster)
}

fn assemble(tiles: Vec<Tile>) -> Result<Raster> {
    let size = tiles
        .iter()
        .map(|tile| tile.to.corner + tile.to.size)
        .fold(DVec2::ZERO, DVec2::max);
    mosaic::assemble("Folder", size, tiles)
}

/// The numbers in a name such as `hills_x1_y0.r16` or `Y0_X1.png`.
fn numbered_place(name: &Path) -> Option<UVec2> {
    let name = name.to_string_lossy().to_lowercase();
    let number = |axis: char| {
        let mut words = name.rsplit(['_', '-', '.', ' ']);
        words.find_map(|word| word.strip_prefix(axis)?.parse::<u16>().ok().map(u32::from))
    };
    Some(UVec2::new(number('x')?, number('y')?))
}
