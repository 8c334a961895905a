//! A height file as it is stored, for people who want to know what was made of it.

use std::path::Path;

use glam::DVec2;

use super::formats::{self, Footprint, HeightFileError, HeightFileProblem, System};
use super::plane::Plane;
use super::scale::{Scale, Statistics};
use crate::scene::Terrain;

/// What a height file holds, before voids are filled, and what was assumed about it.
///
/// Values are metres where the format has a unit, and otherwise the stored numbers.
#[derive(Debug)]
#[non_exhaustive]
pub struct Inspection {
    /// The format, in words.
    pub format: String,
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
    /// Distance between samples along X and Z, if the file gives it.
    pub cell_size_m: Option<DVec2>,
    /// The lowest value.
    pub min: f32,
    /// The highest value.
    pub max: f32,
    /// The mean value.
    pub mean: f64,
    /// The number of missing samples.
    pub nodata_count: usize,
    /// Each guess that was made, as a sentence.
    pub assumptions: Vec<String>,
    pub(super) plane: Plane,
    pub(super) scale: Scale,
    pub(super) place: Option<(Footprint, Option<System>)>,
}

impl Inspection {
    /// Reads the file at `path` as the keys of `terrain` say, telling `progress` the share done.
    pub fn read(
        path: &Path,
        terrain: &Terrain,
        progress: &(dyn Fn(f32) + Sync),
    ) -> Result<Self, HeightFileError> {
        let error = |problem| HeightFileError {
            path: path.into(),
            problem,
        };
        terrain
            .validate()
            .map_err(|mistake| error(HeightFileProblem::Key(mistake)))?;
        let mut raster = formats::read(path, terrain, progress).map_err(error)?;
        let statistics = Statistics::of(&raster).map_err(error)?;
        Ok(Self {
            scale: Scale::choose(&mut raster, &statistics, terrain),
            place: raster.footprint.map(|it| (it, raster.system)),
            format: raster.format,
            width: raster.width,
            height: raster.height,
            cell_size_m: raster.cell_size_m,
            min: statistics.min,
            max: statistics.max,
            mean: statistics.mean,
            nodata_count: statistics.voids,
            assumptions: raster.assumptions,
            plane: Plane {
                width: raster.width,
                height: raster.height,
                values: raster.values,
            },
        })
    }

    /// The value in a column and row, counted from the north-west. `None` if missing or outside.
    pub fn sample(&self, column: usize, row: usize) -> Option<f32> {
        let value = (column < self.width && row < self.height).then(|| self.plane.row(row)[column]);
        value.filter(|value| !value.is_nan())
    }

    /// The ground that the file will cover, in metres along X and Z.
    pub fn extent_m(&self) -> DVec2 {
        DVec2::new((self.width - 1) as f64, (self.height - 1) as f64) * self.scale.cell_m
    }

    /// The heights that the lowest and highest values will have, in metres.
    pub fn height_range_m(&self) -> [f32; 2] {
        [self.min, self.max].map(|value| self.scale.base_m + value * self.scale.metres_per_unit)
    }
}
