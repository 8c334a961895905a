//! Writes a world's ground as images for other tools. It needs no GPU; [`Export`](crate::host::Export) has what does.

mod georef;
pub(crate) mod gltf;
mod heights;
mod samples;
#[cfg(test)]
mod tests;
mod weights;

use std::path::{Path, PathBuf};

use glam::{DVec2, UVec2};

use crate::file::WriteError;
use crate::world::{self, World};

/// Why nothing was exported.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The area, the spacing or the file's name cannot be used. No work was done.
    #[error("{0}")]
    Invalid(String),
    /// The ground could not be loaded.
    #[error(transparent)]
    World(#[from] world::Error),
    /// A file could not be written.
    #[error(transparent)]
    Write(#[from] WriteError),
}

/// Samples of the ground in rows from north to south, with some on every edge of their area.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    north_west_m: DVec2,
    spacing_m: f64,
    size: UVec2,
}

impl Grid {
    const MAX_SIDE: f64 = 16_385.0;
    const MAX_SAMPLES: f64 = 8193.0 * 8193.0;
    /// Every sample is of the finest ground, so the work follows the area, however few they are.
    const MAX_SIDE_M: f64 = 32_768.0;

    /// The grid from the north-west to the south-east corner. If the spacing does not divide the area, the last
    /// samples lie just beyond it.
    ///
    /// # Errors
    /// When it is empty, is over 32,768 m or 16,385 samples across, or has over 8,193 squared.
    pub fn new([north_west_m, south_east_m]: [DVec2; 2], spacing_m: f64) -> Result<Self, Error> {
        let extent_m = south_east_m - north_west_m;
        let size = (extent_m / spacing_m - 1e-6).ceil().max(DVec2::ONE) + 1.0;
        let problem = if !extent_m.cmpgt(DVec2::ZERO).all() {
            "the area is empty; give its lesser X and Z first".into()
        } else if !(0.01..=Self::MAX_SIDE_M).contains(&spacing_m) {
            format!(
                "the spacing is not valid; give from 0.01 to {} m",
                Self::MAX_SIDE_M
            )
        } else if extent_m.max_element() > Self::MAX_SIDE_M {
            format!(
                "the area is over {} m across; export it in smaller parts",
                Self::MAX_SIDE_M
            )
        } else if size.max_element() > Self::MAX_SIDE || size.element_product() > Self::MAX_SAMPLES
        {
            format!(
                "that is {} x {} samples, and the limit is {} a side and 8193 squared in all; widen the spacing or export it in parts",
                size.x,
                size.y,
                Self::MAX_SIDE
            )
        } else {
            return Ok(Self {
                north_west_m,
                spacing_m,
                size: size.as_uvec2(),
            });
        };
        Err(Error::Invalid(problem))
    }

    fn point_m(&self, sample: UVec2) -> DVec2 {
        self.north_west_m + sample.as_dvec2() * self.spacing_m
    }
}

/// What a raster holds. `docs/export.md` describes the files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Raster {
    /// The height of the ground: `.tif`, `.png`, `.r16` or `.exr`.
    Heights,
    /// The share of its full density that each species has: `.png`, or `.exr` for Terrain3D.
    Species,
    /// The share of the ground that has grass: `.png`.
    Density,
    /// The weight of each material: `.png`, or `.exr` for Terrain3D.
    Materials,
}

/// In lower case.
pub(crate) fn extension_of(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

/// The complaint about a file whose name ends in none of `extensions`.
pub(crate) fn wrong_extension(path: &Path, extensions: &[&str]) -> Option<String> {
    (!extensions.contains(&extension_of(path).as_str())).then(|| {
        format!(
            "cannot write that to {}; end its name in .{}",
            path.display(),
            extensions.join(" or .")
        )
    })
}

impl Raster {
    /// Refuses a file of a kind that cannot hold it.
    ///
    /// # Errors
    /// When the name has no such extension.
    pub fn check(self, path: &Path) -> Result<(), Error> {
        let extensions: &[&str] = match self {
            Self::Heights => &["tif", "tiff", "png", "r16", "exr"],
            Self::Species | Self::Materials => &["png", "exr"],
            Self::Density => &["png"],
        };
        wrong_extension(path, extensions).map_or(Ok(()), |it| Err(Error::Invalid(it)))
    }

    /// Writes `path` and any files that go with it, and returns them all. `progress` is told the share done.
    ///
    /// # Errors
    /// As for [`Self::check`], and when the ground cannot be loaded or a file written.
    pub fn write(
        self,
        world: &World,
        grid: &Grid,
        path: &Path,
        progress: &(dyn Fn(f32) + Sync),
    ) -> Result<Vec<PathBuf>, Error> {
        self.check(path)?;
        match self {
            Self::Heights => heights::write(world, grid, path, progress),
            _ => weights::write(self, world, grid, path, progress),
        }
    }
}
