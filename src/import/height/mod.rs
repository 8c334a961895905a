//! Reads a height file, mends it and makes endless land of it.

mod formats;
mod inspection;
mod plane;
mod scale;
mod surface;
mod terraces;
mod voids;

pub(crate) use formats::{GeoKeys, System, holds_rasters};
pub use formats::{HeightFileError, HeightFileProblem};
pub use inspection::Inspection;
pub use surface::HeightFile;
