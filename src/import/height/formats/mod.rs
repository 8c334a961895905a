//! Readers of height files, one format a file. They give the stored values and what the file says of
//! them, which `georef` then applies.

mod archive;
mod asc;
mod color;
mod crs;
mod ehdr;
mod exr;
mod folder;
mod geo;
mod geo_keys;
mod georef;
mod hgt;
mod input;
mod mosaic;
mod png;
mod problem;
mod raw;
mod samples;
mod sidecars;
mod signature;
mod system;
mod ter;
#[cfg(test)]
mod tests;
mod tiff;
mod units;
mod vrt;
mod wkt;
mod words;
mod xml;
mod xyz;

use std::fs::File;
use std::path::Path;

use glam::DVec2;

use crate::scene::{RowOrder, Terrain};
pub use folder::holds_rasters;
pub use georef::Footprint;
use georef::Georef;
use input::Input;
use problem::HeightFileProblem as Problem;
pub use problem::{HeightFileError, HeightFileProblem};
use signature::Format;
pub use system::{GeoKeys, System};

type Result<T> = std::result::Result<T, Problem>;

/// The most samples in a file: 20,000 squared, which is 1.6 GB of floats.
const MAX_SAMPLES: u64 = 400_000_000;
/// The most samples along a side, which bounds the buffers that hold a row.
const MAX_SIDE: u64 = 131_072;
/// Values that stand for a missing sample in files that do not say so.
const USUAL_VOIDS: [f32; 4] = [-9999.0, -32767.0, -32768.0, -99999.0];
/// No height is this far from 0. Tools write missing samples as about the largest float.
const HUGE: f32 = 1e20;

/// What a height file holds.
#[derive(Debug)]
pub struct Raster {
    /// The format, in words.
    pub format: String,
    pub width: usize,
    pub height: usize,
    /// Rows from north to south. A missing sample is NaN.
    pub values: Vec<f32>,
    /// Distance between samples along X and Z, where the file gives it.
    pub cell_size_m: Option<DVec2>,
    /// Whether the format says that the values are metres.
    pub in_metres: bool,
    /// Each guess that was made, as a sentence.
    pub assumptions: Vec<String>,
    /// The format's own order of rows, which `read` applies unless the scene gives another.
    row_order: RowOrder,
    /// What the file says of the stored values, until that is applied.
    georef: Georef,
    /// Where it lies among other tiles.
    pub footprint: Option<Footprint>,
    /// The coordinate system of that map.
    pub system: Option<System>,
}

impl Raster {
    /// A raster of zeros, whose memory is not touched until it is written. The size is checked first.
    fn new(format: impl Into<String>, width: u64, height: u64) -> Result<Self> {
        check_size(width, height)?;
        Ok(Self {
            format: format.into(),
            width: width as usize,
            height: height as usize,
            values: vec![0.0; (width * height) as usize],
            cell_size_m: None,
            in_metres: false,
            assumptions: Vec::new(),
            row_order: RowOrder::NorthFirst,
            georef: Georef::default(),
            footprint: None,
            system: None,
        })
    }

    fn size(&self) -> DVec2 {
        DVec2::new(self.width as f64, self.height as f64)
    }

    fn assume(&mut self, sentence: impl Into<String>) {
        self.assumptions.push(sentence.into());
    }

    /// Turns the stored values that mean "missing" into NaN: the file's, the scene's, the usual ones.
    fn mark_voids(&mut self, keys: &Terrain) {
        let named =
            [self.georef.void, keys.nodata].map(|void| void.map_or(f32::NAN, |void| void as f32));
        let suspect = |value: f32| {
            (value <= USUAL_VOIDS[0]) | (value > HUGE) | (value == named[0]) | (value == named[1])
        };
        let mut undeclared = None;
        for row in self.values.chunks_mut(self.width) {
            // Most rows have no void, and this test has no branch.
            if !row.iter().fold(false, |any, &value| any | suspect(value)) {
                continue;
            }
            for value in row {
                if named.contains(value) {
                    *value = f32::NAN;
                } else if USUAL_VOIDS.contains(value) || value.abs() > HUGE {
                    undeclared = Some(std::mem::replace(value, f32::NAN));
                }
            }
        }
        if let Some(value) = undeclared {
            self.assume(format!(
                "Samples of {value:?} are taken to be missing, though the file does not say so."
            ));
        }
    }

    fn rescale(&mut self, scale: f64, offset: f64) -> Result<()> {
        if !(scale.abs() < 1e9 && offset.abs() < 1e9) {
            return Err(Problem::Damaged(format!(
                "it scales its values by {scale:?} and adds {offset:?}"
            )));
        }
        if (scale, offset) != (1.0, 0.0) {
            for value in &mut self.values {
                *value = (f64::from(*value) * scale + offset) as f32;
            }
        }
        Ok(())
    }

    /// North up, and in metres if the file gives a unit.
    fn interpreted(mut self, keys: &Terrain) -> Result<Self> {
        std::mem::take(&mut self.georef).apply(&mut self)?;
        self.turn_north_up(keys.row_order);
        Ok(self)
    }

    fn turn_north_up(&mut self, given: Option<RowOrder>) {
        let own = std::mem::replace(&mut self.row_order, RowOrder::NorthFirst);
        if given.unwrap_or(own) == RowOrder::NorthFirst {
            return;
        }
        let mut rows = self.values.chunks_exact_mut(self.width);
        while let (Some(first), Some(last)) = (rows.next(), rows.next_back()) {
            first.swap_with_slice(last);
        }
    }
}

fn check_size(width: u64, height: u64) -> Result<()> {
    if width.max(height) > MAX_SIDE || width * height > MAX_SAMPLES {
        return Err(Problem::TooLarge { width, height });
    }
    if width.min(height) < 2 {
        return Err(Problem::Unsupported(format!(
            "it has {width} x {height} samples, and land needs at least 2 x 2; export a larger area"
        )));
    }
    Ok(())
}

/// The remedy for a raster that is not read.
fn convert_hint(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().display();
    format!("convert it with `gdal_translate \"{name}\" heights.tif`")
}

/// Reads a height file, or a folder of tiles, as the scene's `keys` say. `progress` is told the share
/// read so far.
pub fn read(path: &Path, keys: &Terrain, progress: &dyn Fn(f32)) -> Result<Raster> {
    if path.is_dir() {
        return folder::read(path, keys, progress);
    }
    read_stored(path, keys, progress, &|input| {
        vrt::read(input, keys, progress)
    })?
    .interpreted(keys)
}

/// Reads one of many files, with its values as they are stored.
fn read_tile(path: &Path, keys: &Terrain, progress: &dyn Fn(f32)) -> Result<Raster> {
    if !path.metadata()?.is_file() {
        return Err(Problem::Unsupported(format!(
            "it is not a file; {}",
            convert_hint(path)
        )));
    }
    // A VRT that could name a VRT could name itself.
    let refuse = |_: Input| {
        Err(Problem::Unsupported(format!(
            "it is a VRT too; {}",
            convert_hint(path)
        )))
    };
    read_stored(path, keys, progress, &refuse)
}

fn read_stored(
    path: &Path,
    keys: &Terrain,
    progress: &dyn Fn(f32),
    read_vrt: &dyn Fn(Input) -> Result<Raster>,
) -> Result<Raster> {
    let mut input = Input::new(File::open(path)?, path.into(), progress)?;
    let (mut format, mut misnamed) = signature::identify(&mut input)?;
    // Holds the unpacked files until they have been read.
    let mut unpacked = None;
    if let Format::Zip | Format::Gzip = format {
        let folder = unpacked.insert(tempfile::tempdir()?).path();
        input = archive::unpack(input, format, folder, progress)?;
        (format, misnamed) = signature::identify(&mut input)?;
    }
    let mut raster = match format {
        Format::Asc => asc::read(input, keys),
        Format::Ehdr => ehdr::read(input, keys),
        Format::Exr => exr::read(input, keys),
        Format::Hgt => hgt::read(input, keys),
        Format::Png => png::read(input, keys),
        Format::Raw => raw::read(input, keys),
        Format::Ter => ter::read(input),
        Format::Tiff => tiff::read(input, keys),
        Format::Vrt => read_vrt(input),
        Format::Xyz => xyz::read(input, keys),
        Format::Zip | Format::Gzip => Err(Problem::Unsupported(
            "it is an archive inside an archive; unpack it first".into(),
        )),
    }?;
    raster.assumptions.splice(0..0, misnamed);
    Ok(raster)
}
