//! Where a grid lies on the Earth, in the words of GeoTIFF and of GDAL's sidecars.

use std::io::{Seek, Write};

use glam::DVec2;
use tiff::encoder::{DirectoryEncoder, TiffKind};
use tiff::tags::Tag;

use super::Grid;
use crate::import::height::{GeoKeys, System};
use crate::world::World;

pub struct Georef {
    /// The outer corner of the first cell, as easting and northing.
    pub corner: DVec2,
    pub cell: DVec2,
    system: Option<System>,
}

impl Georef {
    /// On the map of the world's height file. With none, the map is X and -Z in metres.
    pub fn of(world: &World, grid: &Grid) -> Self {
        let placement = world.height_file().and_then(|it| it.placement());
        let (center, per_m, system) = placement.unwrap_or((DVec2::ZERO, DVec2::ONE, None));
        Self {
            corner: center
                + (grid.north_west_m - 0.5 * grid.spacing_m) * per_m * DVec2::new(1.0, -1.0),
            cell: per_m * grid.spacing_m,
            system,
        }
    }

    /// Whether a GeoTIFF needs [`Self::sidecar`] too.
    pub fn outgrows_tags(&self) -> bool {
        matches!(self.system, Some(System::Text(_)))
    }

    pub fn write_tags<W: Write + Seek, K: TiffKind>(
        &self,
        directory: &mut DirectoryEncoder<W, K>,
    ) -> tiff::TiffResult<()> {
        let GeoKeys {
            entries,
            doubles,
            citations,
        } = GeoKeys::for_metre_heights(self.system.as_ref());
        directory.write_tag(
            Tag::ModelPixelScaleTag,
            &[self.cell.x, self.cell.y, 0.0][..],
        )?;
        directory.write_tag(
            Tag::ModelTiepointTag,
            &[0.0, 0.0, 0.0, self.corner.x, self.corner.y, 0.0][..],
        )?;
        directory.write_tag(
            Tag::GeoKeyDirectoryTag,
            &[&[1, 1, 0, entries.len() as u16], entries.as_flattened()].concat()[..],
        )?;
        if !doubles.is_empty() {
            directory.write_tag(Tag::GeoDoubleParamsTag, &doubles[..])?;
        }
        if !citations.is_empty() {
            // Keys point into it by bytes.
            let ascii = String::from_iter(citations.bytes().map(|it| {
                if (1..128).contains(&it) {
                    char::from(it)
                } else {
                    '?'
                }
            }));
            directory.write_tag(Tag::GeoAsciiParamsTag, &ascii[..])?;
        }
        Ok(())
    }

    /// The `.aux.xml` of a raster whose heights are `offset_m` plus `scale_m` times its values.
    pub fn sidecar(&self, [scale_m, offset_m]: [f64; 2]) -> String {
        let Self {
            corner,
            cell,
            system,
        } = self;
        let system = match system {
            Some(system) => system.text().unwrap_or_default(),
            None => r#"LOCAL_CS["Sward",UNIT["metre",1]]"#.into(),
        };
        let system = system.replace('&', "&amp;").replace('<', "&lt;");
        format!(
            "<PAMDataset>\n  <SRS>{system}</SRS>\n  <GeoTransform>{}, {}, 0, {}, 0, {}</GeoTransform>\n  \
             <PAMRasterBand band=\"1\">\n    <Scale>{scale_m}</Scale>\n    <Offset>{offset_m}</Offset>\n    \
             <UnitType>m</UnitType>\n  </PAMRasterBand>\n</PAMDataset>\n",
            corner.x, cell.x, corner.y, -cell.y
        )
    }
}
