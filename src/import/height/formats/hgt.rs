//! SRTM's `.hgt`: a square degree of big-endian metres, placed only by the file's name.

use glam::DVec2;

use super::geo::MapUnit;
use super::georef::Transform;
use super::samples::Layout;
use super::{Input, Problem, Raster, Result};
use crate::scene::{ByteOrder, SampleType, Terrain};

const VOID: f64 = -32768.0;
/// Where a renamed tile is taken to lie.
const ASSUMED_LATITUDE: f64 = 45.0;

pub fn read(mut input: Input, keys: &Terrain) -> Result<Raster> {
    let (width, height) = size(input.bytes).ok_or_else(|| {
        Problem::Truncated(format!(
            "it has {} bytes, and an SRTM tile has 2884802 (1201 x 1201) or 25934402 (3601 x 3601)",
            input.bytes
        ))
    })?;
    let mut raster = Raster::new("SRTM .hgt", width, height)?;
    let layout = Layout {
        sample_type: SampleType::I16,
        byte_order: keys.byte_order.unwrap_or(ByteOrder::Big),
    };
    layout.read(&mut input.reader, &mut raster)?;
    raster.georef.void = Some(VOID);
    raster.mark_voids(keys);

    let name = input.path.file_name().unwrap_or_default().to_string_lossy();
    raster.georef.system = Some(super::System::wgs_84());
    let south_west = south_west(&name).unwrap_or_else(|| {
        raster.assume(format!(
            "The name gives no place, as N42E001 would, so the tile is taken to lie at latitude {ASSUMED_LATITUDE}."
        ));
        DVec2::new(0.0, ASSUMED_LATITUDE - 0.5)
    });
    let cell_degrees = 1.0 / DVec2::new((width - 1) as f64, (height - 1) as f64);
    let transform = Transform::north_up(south_west + DVec2::Y, cell_degrees);
    raster.georef.transform = Some(transform.shifted_to_corner());
    raster.georef.crs.map_unit = Some(MapUnit::DEGREE);
    raster.in_metres = true;
    Ok(raster)
}

/// Columns and rows. Rows lie a whole number of arc-seconds apart, or a whole number to one.
/// Tiles at high latitudes have half as many columns.
fn size(bytes: u64) -> Option<(u64, u64)> {
    let cells = (1..=36_000).filter(|cells| 3600 % cells == 0 || cells % 3600 == 0);
    cells
        .flat_map(|cells| [(cells + 1, cells + 1), (cells / 2 + 1, cells + 1)])
        .filter(|&(width, height)| width == height || height > 1200)
        .find(|(width, height)| width * height * 2 == bytes)
}

/// Finds the likes of `N42E001`, which names the south-west corner, anywhere in a file's name.
fn south_west(name: &str) -> Option<DVec2> {
    let name = name.to_ascii_uppercase();
    let degrees = |text: &str, digits: usize, [positive, negative]: [char; 2]| {
        let sign = if text.starts_with(negative) {
            -1.0
        } else {
            1.0
        };
        let number = text.strip_prefix([positive, negative])?.get(..digits)?;
        Some(sign * f64::from(number.parse::<u8>().ok()?))
    };
    name.match_indices(['N', 'S']).find_map(|(start, _)| {
        let latitude =
            degrees(&name[start..], 2, ['N', 'S']).filter(|it| (-90.0..90.0).contains(it))?;
        let rest = Some(&name[start + 3..]).filter(|rest| rest.starts_with(['E', 'W', '_']))?;
        let longitude = degrees(rest.trim_start_matches('_'), 3, ['E', 'W']);
        Some(DVec2::new(longitude.unwrap_or(0.0), latitude))
    })
}
