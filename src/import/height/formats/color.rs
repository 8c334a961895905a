//! Heights in a colour image: grey saved as colour, or the encodings of web terrain tiles.

use std::ops::RangeInclusive;
use std::path::Path;

use glam::DVec2;

use super::geo::{self, MapUnit};
use super::georef::Transform;
use super::{Problem, Raster, Result};
use crate::scene::{Encoding, Terrain};

/// Red from the deepest sea to the highest peak.
const TERRARIUM_RED: RangeInclusive<u8> = 85..=162;
const MAPBOX_RED: RangeInclusive<u8> = 0..=2;
/// Editors leave the channels of a grey image this far apart.
const GREY_TOLERANCE: u8 = 3;
/// The share of pixels that must agree with a guess.
const AGREEMENT: f32 = 0.98;
/// About how many pixels the guess looks at.
const PROBES: usize = 1 << 16;

/// Packs 8-bit RGB or RGBA into a float, which holds 24 bits exactly. A clear pixel is missing.
pub fn pack(pixel: &[u8]) -> f32 {
    match *pixel {
        [red, green, blue] | [red, green, blue, 1..=255] => {
            u32::from_be_bytes([0, red, green, blue]) as f32
        }
        _ => f32::NAN,
    }
}

/// Turns packed colours into heights. `void` is the colour that means "missing", unless that is the
/// file's nodata value in all three bands.
pub fn decode(
    raster: &mut Raster,
    void: Option<[u8; 3]>,
    keys: &Terrain,
    path: &Path,
) -> Result<()> {
    let nodata = raster
        .georef
        .void
        .take()
        .filter(|void| (0.0..=255.0).contains(void));
    if let Some(void) = void
        .or(nodata.map(|void| [void as u8; 3]))
        .map(|color| pack(&color))
    {
        (raster.values.iter_mut().filter(|value| **value == void))
            .for_each(|value| *value = f32::NAN);
    }
    let encoding = keys.encoding.or_else(|| guess(&raster.values)).ok_or_else(|| {
        Problem::Unsupported(
            "it is a colour picture, with neither grey heights nor a known encoding of them; use the height \
             map itself, or set terrain.encoding to \"grey\", \"terrarium\" or \"mapbox\""
                .into(),
        )
    })?;
    let values = raster.values.iter_mut().filter(|value| !value.is_nan());
    let name = match encoding {
        Encoding::Grey => {
            values.for_each(|value| *value = (*value as u32 >> 16) as f32);
            "grey"
        }
        Encoding::Terrarium => {
            values.for_each(|value| *value = *value / 256.0 - 32768.0);
            "Terrarium"
        }
        Encoding::Mapbox => {
            // Black stands for no data.
            values.for_each(|value| {
                *value = if *value == 0.0 {
                    f32::NAN
                } else {
                    (*value - 100_000.0) / 10.0
                }
            });
            "Mapbox"
        }
    };
    raster.format += &format!(" holding {name}");
    if keys.encoding.is_none() {
        raster.assume(format!(
            "The colours are read as {name} heights; terrain.encoding says otherwise."
        ));
    }
    raster.mark_voids(keys);
    raster.in_metres = encoding != Encoding::Grey;
    let is_tile =
        raster.in_metres && raster.width == raster.height && raster.georef.transform.is_none();
    if let Some(numbers @ [zoom, x, y]) = tile_numbers(path).filter(|_| is_tile) {
        // Tiles of 260 and 516 pixels have a border.
        let (pixels, (corner, width)) = (1 << raster.width.ilog2(), geo::web_tile(numbers));
        let cell = width / pixels as f64;
        let border = DVec2::new(-cell, cell) * (raster.width - pixels) as f64 / 2.0;
        raster.georef.transform = Some(Transform::north_up(corner + border, DVec2::splat(cell)));
        raster.georef.crs.map_unit = Some(MapUnit::WEB_MERCATOR);
        raster.georef.system = Some(super::System::web_mercator());
        raster.assume(format!(
            "The path is taken to name the map tile {zoom}/{x}/{y}, which gives the spacing."
        ));
    }
    Ok(())
}

fn guess(packed: &[f32]) -> Option<Encoding> {
    let probes = packed
        .iter()
        .step_by((packed.len() / PROBES) | 1)
        .filter(|value| !value.is_nan());
    let pixels: Vec<[u8; 4]> = probes.map(|&value| (value as u32).to_be_bytes()).collect();
    let mostly = |test: &dyn Fn(u8, u8, u8) -> bool| {
        let agreeing = pixels
            .iter()
            .filter(|&&[_, red, green, blue]| test(red, green, blue));
        agreeing.count() as f32 >= AGREEMENT * pixels.len() as f32
    };
    let is_grey =
        |red: u8, green, blue| red.abs_diff(green).max(red.abs_diff(blue)) <= GREY_TOLERANCE;
    // Terrarium's sea level is (128, 0, 0).
    let is_red_alone = |red, green, blue| (green, blue) == (0, 0) && red != 128;
    if mostly(&is_grey) || mostly(&is_red_alone) {
        Some(Encoding::Grey)
    } else if mostly(&|red, _, _| MAPBOX_RED.contains(&red)) {
        Some(Encoding::Mapbox)
    } else {
        mostly(&|red, _, _| TERRARIUM_RED.contains(&red)).then_some(Encoding::Terrarium)
    }
}

/// Zoom, column and row from a path that ends like `11/385/803.png` or `11_385_803@2x.png`.
fn tile_numbers(path: &Path) -> Option<[u32; 3]> {
    let path = path.with_extension("");
    let path = path.to_string_lossy();
    let mut parts = path.trim_end_matches("@2x").rsplit(['/', '\\', '_', '-']);
    let mut number = || parts.next()?.parse::<u32>().ok();
    let (y, x, zoom) = (number()?, number()?, number()?);
    (zoom <= 22 && x.max(y) < 1 << zoom).then_some([zoom, x, y])
}
