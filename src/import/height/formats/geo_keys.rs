//! The tags that make a TIFF a GeoTIFF: cell size, units, and the scale of the values.

use glam::DVec2;
use tiff::tags::Tag;

use super::crs::{Crs, coded_map_unit, is_length, names_mercator};
use super::geo::{MapUnit, Mercator};
use super::georef::{Georef, Transform};
use super::units::{Coded, coded_unit_m, named_unit_m};
use super::{GeoKeys, Raster, Result, System};
use crate::import::tiff_file::Tiff;

const GDAL_METADATA: Tag = Tag::Unknown(42112);

const MODEL_KEY: u16 = 1024;
const MODEL_PROJECTED: u16 = 1;
const MODEL_GEOGRAPHIC: u16 = 2;
const RASTER_TYPE_KEY: u16 = 1025;
const PIXEL_IS_POINT: u16 = 2;
const ANGULAR_UNIT_KEY: u16 = 2054;
const PROJECTED_CRS_KEY: u16 = 3072;
const METHOD_KEY: u16 = 3075;
const METHOD_MERCATOR: u16 = 7;
const LINEAR_UNIT_KEY: u16 = 3076;
const LINEAR_UNIT_SIZE_KEY: u16 = 3077;
const STANDARD_PARALLEL_KEY: u16 = 3078;
const FALSE_NORTHING_KEY: u16 = 3083;
const SCALE_AT_ORIGIN_KEY: u16 = 3092;
const VERTICAL_CRS_KEY: u16 = 4096;
const VERTICAL_UNIT_KEY: u16 = 4099;
/// The value of a key that has no EPSG code.
const USER_DEFINED: u16 = 32767;

/// The tags as stored. One that is absent is empty.
pub struct GeoTags {
    pixel_scale: Vec<f64>,
    tie_points: Vec<f64>,
    matrix: Vec<f64>,
    keys: Vec<u16>,
    /// The values of those keys that are not whole numbers.
    doubles: Vec<f64>,
    /// The names of the coordinate systems, which give the units when the keys do not.
    citations: String,
    /// GDAL's XML.
    metadata: String,
    void: String,
}

impl GeoTags {
    pub fn read(tiff: &mut Tiff) -> Result<Self> {
        Ok(Self {
            pixel_scale: tiff.doubles(Tag::ModelPixelScaleTag)?,
            tie_points: tiff.doubles(Tag::ModelTiepointTag)?,
            matrix: tiff.doubles(Tag::ModelTransformationTag)?,
            keys: tiff.shorts(Tag::GeoKeyDirectoryTag)?,
            // The heights can do without these two.
            doubles: tiff.doubles(Tag::GeoDoubleParamsTag).unwrap_or_default(),
            citations: tiff.text(Tag::GeoAsciiParamsTag).unwrap_or_default(),
            metadata: tiff.text(GDAL_METADATA)?,
            void: tiff.text(Tag::GdalNodata)?,
        })
    }

    /// What the tags say. The raster is told what had to be assumed.
    pub fn georef(&self, raster: &mut Raster) -> Georef {
        let number = |role| self.item(role)?.trim().parse::<f64>().ok();
        let (scale, offset) = match (number("scale"), number("offset")) {
            (None, None) => self.z_scale(raster).unzip(),
            given => given,
        };
        // ArcGIS puts its well-known text among the names.
        let described = self.citations.split_once("ESRI PE String =");
        let described = described.map_or(Crs::default(), |(_, text)| Crs::parse(text));
        Georef {
            transform: self
                .transform()
                .map(|transform| match self.key(RASTER_TYPE_KEY) {
                    Some(PIXEL_IS_POINT) => transform.shifted_to_corner(),
                    _ => transform,
                }),
            crs: Crs {
                map_unit: self.map_unit(described.map_unit, raster),
                height_unit_m: self.height_unit_m(described.height_unit_m, raster),
            },
            system: (self.keys.len() > 4).then(|| {
                let entries = self.keys.as_chunks().0[1..].to_vec();
                System::Keys(GeoKeys {
                    entries,
                    doubles: self.doubles.clone(),
                    citations: self.citations.clone(),
                })
            }),
            void: self.void.trim().parse().ok(),
            scale,
            offset,
            unit: self.item("unittype").map(|name| name.trim().into()),
            is_picture: false,
        }
    }

    /// The colour that GDAL takes to mean "missing".
    pub fn void_color(&self) -> Option<[u8; 3]> {
        let values = self
            .metadata
            .split_once("\"NODATA_VALUES\">")?
            .1
            .split('<')
            .next()?;
        let values: Vec<u8> = values
            .split_whitespace()
            .map_while(|it| it.parse().ok())
            .collect();
        values.first_chunk().copied()
    }

    fn transform(&self) -> Option<Transform> {
        if let [dx, dy, ..] = self.pixel_scale[..] {
            let origin = match self.tie_points[..] {
                [column, row, _, x, y, ..] => DVec2::new(x - column * dx, y + row * dy),
                _ => DVec2::ZERO,
            };
            return Some(Transform::north_up(origin, DVec2::new(dx, dy)));
        }
        let matrix = self.matrix.first_chunk::<8>()?;
        let column = |index: usize| DVec2::new(matrix[index], matrix[index + 4]);
        Some(Transform {
            origin: column(3),
            across: column(0),
            down: column(1),
        })
    }

    /// The scale and offset in the Z of the placement. As in GDAL, they count only with a vertical
    /// coordinate system, since some writers put the cell size there.
    fn z_scale(&self, raster: &mut Raster) -> Option<(f64, f64)> {
        let scale = *self.pixel_scale.get(2).filter(|&&scale| scale != 0.0)?;
        let offset = match self.tie_points[..] {
            [_, _, value, _, _, z, ..] => z - value * scale,
            _ => 0.0,
        };
        if self
            .key(VERTICAL_CRS_KEY)
            .or(self.key(VERTICAL_UNIT_KEY))
            .is_some()
        {
            return Some((scale, offset));
        }
        if (scale, offset) != (1.0, 0.0) {
            raster.assume(format!(
                "The file has no vertical coordinate system, so its Z scale of {scale} and offset of \
                 {offset} are ignored; terrain.height_scale and terrain.altitude can apply them."
            ));
        }
        None
    }

    fn map_unit(&self, described: Option<MapUnit>, raster: &mut Raster) -> Option<MapUnit> {
        if self.key(MODEL_KEY) == Some(MODEL_GEOGRAPHIC) {
            return Some(MapUnit::Angle(match self.key(ANGULAR_UNIT_KEY) {
                Some(9101) => 1f64.to_degrees(),
                Some(9103) => 1.0 / 60.0,
                Some(9104) => 1.0 / 3600.0,
                Some(9105) => 0.9,
                _ => 1.0,
            }));
        }
        let size_m = self.double(LINEAR_UNIT_SIZE_KEY).filter(is_length);
        let keyed_m = match self.key(LINEAR_UNIT_KEY) {
            Some(USER_DEFINED) if size_m.is_some() => size_m,
            code => code.and_then(|code| known_unit_m(code, "map", raster)),
        };
        let code = self
            .key(PROJECTED_CRS_KEY)
            .filter(|&code| code != USER_DEFINED);
        let name = self.citations.split(" + ").next().unwrap_or_default();
        let name = name.split("ESRI PE String").next().unwrap_or_default();
        let known = code
            .and_then(|code| coded_map_unit(code.into()))
            .or(described);
        let is_mercator = match self.key(METHOD_KEY) {
            Some(method) => method == METHOD_MERCATOR,
            None => (code.is_none() || name.contains("Pseudo")) && names_mercator(name),
        };
        match known {
            Some(MapUnit::Mercator(_)) => known,
            _ if is_mercator => Some(Mercator::unit(
                keyed_m.unwrap_or(1.0),
                self.double(STANDARD_PARALLEL_KEY),
                self.double(SCALE_AT_ORIGIN_KEY),
                self.double(FALSE_NORTHING_KEY),
            )),
            _ => {
                let is_projected = code.is_some() || self.key(MODEL_KEY) == Some(MODEL_PROJECTED);
                let named_m = cited_unit_m(name).or(is_projected.then_some(1.0));
                (keyed_m.map(MapUnit::Length).or(known)).or(named_m.map(MapUnit::Length))
            }
        }
    }

    fn height_unit_m(&self, described_m: Option<f64>, raster: &mut Raster) -> Option<f64> {
        let code = self
            .key(VERTICAL_CRS_KEY)
            .filter(|code| ![0, USER_DEFINED].contains(code));
        let name = self
            .citations
            .split_once(" + ")
            .and_then(|(_, rest)| rest.split('|').next());
        (self
            .key(VERTICAL_UNIT_KEY)
            .and_then(|code| known_unit_m(code, "heights", raster)))
        .or(code.and_then(|code| coded_unit_m(Coded::Height, code.into())))
        .or(described_m)
        .or(name.and_then(cited_unit_m))
        .or((code.is_some() || name.is_some()).then_some(1.0))
    }

    /// Where the value of a key lies: in the entry itself for tag 0, or else at that index of the tag.
    fn entry(&self, id: u16, tag: u16) -> Option<u16> {
        let mut entries = self.keys.as_chunks::<4>().0.iter().skip(1);
        entries
            .find(|entry| entry[..2] == [id, tag])
            .map(|entry| entry[3])
    }

    fn key(&self, id: u16) -> Option<u16> {
        self.entry(id, 0)
    }

    fn double(&self, id: u16) -> Option<f64> {
        let index = self.entry(id, Tag::GeoDoubleParamsTag.to_u16())?;
        self.doubles.get(usize::from(index)).copied()
    }

    /// The text of the first band's `<Item sample="0" role="...">`. It is searched for, since a parser
    /// would give up at a stray byte in any other item.
    fn item(&self, role: &str) -> Option<&str> {
        let role = format!("role=\"{role}\"");
        self.metadata.split("<Item").find_map(|item| {
            let (attributes, rest) = item.split_once('>')?;
            let wanted = attributes.contains(&role) && attributes.contains("sample=\"0\"");
            rest.split('<').next().filter(|_| wanted)
        })
    }
}

fn known_unit_m(code: u16, of: &str, raster: &mut Raster) -> Option<f64> {
    let unit_m = coded_unit_m(Coded::Unit, code.into());
    if unit_m.is_none() && code != 0 {
        raster.assume(format!(
            "The unit {code} of the {of} is not known, so it is taken to be that of the coordinate \
             system, or else the metre."
        ));
    }
    unit_m
}

/// The feet or metres in the name of a system, where `MM` or `KM` would be something else.
fn cited_unit_m(name: &str) -> Option<f64> {
    named_unit_m(name).filter(|unit_m| (0.3..=1.0).contains(unit_m))
}
