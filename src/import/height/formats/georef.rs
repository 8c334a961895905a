//! What a file says of where its samples lie and what its values mean, and how that is applied.

use glam::DVec2;

use super::crs::Crs;
use super::geo::MapUnit;
use super::units::named_unit_m;
use super::{Problem, Raster, Result, System};
use crate::scene::RowOrder;

/// From columns and rows to the map.
#[derive(Clone, Copy, Debug)]
pub struct Transform {
    /// The outer corner of the first cell.
    pub origin: DVec2,
    /// The step to the next column.
    pub across: DVec2,
    /// The step to the next row.
    pub down: DVec2,
}

impl Transform {
    pub fn north_up(north_west: DVec2, cell: DVec2) -> Self {
        Self {
            origin: north_west,
            across: DVec2::new(cell.x, 0.0),
            down: DVec2::new(0.0, -cell.y),
        }
    }

    /// From GDAL's six numbers, parted by commas.
    pub fn parse(text: &str) -> Option<Self> {
        let numbers = text.split(',').map(|number| number.trim().parse().ok());
        let [x, across_x, down_x, y, across_y, down_y] = numbers.collect::<Option<Vec<f64>>>()?[..]
        else {
            return None;
        };
        Some(Self {
            origin: DVec2::new(x, y),
            across: DVec2::new(across_x, across_y),
            down: DVec2::new(down_x, down_y),
        })
    }

    /// For an origin that was given as the centre of the first cell.
    pub fn shifted_to_corner(self) -> Self {
        Self {
            origin: self.origin - (self.across + self.down) / 2.0,
            ..self
        }
    }
}

/// Where a raster that has been turned north up lies on its map.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    /// The outer corner of the first cell.
    pub north_west: DVec2,
    pub cell: DVec2,
    pub unit: MapUnit,
}

#[derive(Clone, Debug, Default)]
pub struct Georef {
    pub transform: Option<Transform>,
    pub crs: Crs,
    pub system: Option<System>,
    /// The stored value that means "missing".
    pub void: Option<f64>,
    /// A height is `value * scale + offset`.
    pub scale: Option<f64>,
    pub offset: Option<f64>,
    /// The name of the heights' unit.
    pub unit: Option<String>,
    /// Whether the values may be shades with no unit, even if the file has a place on a map.
    pub is_picture: bool,
}

impl Georef {
    /// With what it lacks taken from `other`.
    pub fn or(self, other: Self) -> Self {
        Self {
            transform: self.transform.or(other.transform),
            crs: self.crs.or(other.crs),
            system: self.system.or(other.system),
            void: self.void.or(other.void),
            scale: self.scale.or(other.scale),
            offset: self.offset.or(other.offset),
            unit: self.unit.or(other.unit),
            is_picture: self.is_picture || other.is_picture,
        }
    }

    /// Gives the raster its cell size and the order of its rows, lays its columns from west to east,
    /// and turns its values into metres.
    pub fn apply(&self, raster: &mut Raster) -> Result<()> {
        let map_unit = self
            .transform
            .map(|it| self.place(it, raster))
            .transpose()?;
        raster.system = self.system.clone();
        if raster.in_metres {
            return Ok(());
        }
        let named_m = self
            .unit
            .as_deref()
            .filter(|name| !name.is_empty())
            .and_then(|name| {
                named_unit_m(name).or_else(|| {
                    let taken_m = self.crs.height_unit_m.unwrap_or(1.0);
                    raster.assume(format!(
                    "The unit of height {name:?} is not known, and is taken to be {taken_m:.4} m; \
                     terrain.height_scale says otherwise."
                ));
                    Some(taken_m)
                })
            });
        let given_m = named_m.or(self.crs.height_unit_m);
        let is_scaled = self.scale.is_some() || self.offset.is_some();
        let unit_m = match map_unit {
            _ if self.is_picture && !is_scaled && named_m.is_none() => None,
            Some(unit) => Some(given_m.unwrap_or_else(|| heights_in_map_unit(unit, raster))),
            None => given_m.or(is_scaled.then_some(1.0)),
        };
        let Some(unit_m) = unit_m else {
            return Ok(());
        };
        raster.in_metres = true;
        let scale = self.scale.unwrap_or(1.0) * unit_m;
        let offset = self.offset.unwrap_or(0.0) * unit_m;
        raster.rescale(scale, offset)
    }

    fn place(&self, transform: Transform, raster: &mut Raster) -> Result<MapUnit> {
        let Transform {
            origin,
            across,
            down,
        } = transform;
        let cell = DVec2::new(across.length(), down.length());
        let far = origin + across * raster.width as f64 + down * raster.height as f64;
        if !far.is_finite() {
            return Err(Problem::Damaged(format!(
                "it lies from {origin} to {far} on its map"
            )));
        }
        // A grid with no place on a map has a corner at zero: the first, or the one below it.
        let is_unplaced = (origin + down * raster.height as f64).length() < cell.min_element();
        let anchor = if is_unplaced { DVec2::ZERO } else { origin };
        let unit = self
            .crs
            .map_unit
            .unwrap_or_else(|| guess_unit(cell, anchor, raster));
        raster.cell_size_m = Some(unit.cell_size_m(cell, origin.midpoint(far).y)?);
        if down.y > 0.0 {
            raster.row_order = RowOrder::SouthFirst;
        }
        if across.x < 0.0 {
            raster
                .values
                .chunks_mut(raster.width)
                .for_each(<[f32]>::reverse);
        }
        if across.y == 0.0 && down.x == 0.0 {
            let north_west = DVec2::new(origin.x.min(far.x), origin.y.max(far.y));
            raster.footprint = Some(Footprint {
                north_west,
                cell,
                unit,
            });
        } else {
            raster.assume("The grid is turned on its map; its rows are laid from west to east.");
        }
        Ok(unit)
    }
}

fn guess_unit(cell: DVec2, origin: DVec2, raster: &mut Raster) -> MapUnit {
    if MapUnit::looks_like_degrees(cell, origin) {
        raster.assume("Neither the file nor a .prj gives a known map unit, and the cells are so small that they are taken as degrees; terrain.spacing says otherwise.");
        MapUnit::DEGREE
    } else {
        raster.assume("Neither the file nor a .prj gives a known map unit, so it is taken to be the metre; terrain.spacing says otherwise.");
        MapUnit::Length(1.0)
    }
}

/// The unit of heights that have none of their own. Nobody gives them in kilometres or chains.
fn heights_in_map_unit(unit: MapUnit, raster: &mut Raster) -> f64 {
    match unit {
        MapUnit::Length(unit_m) if unit_m < 1.0 => {
            raster.assume(format!(
                "Heights are taken to be in the map's unit of {unit_m:.4} m; if they are metres, \
                 set terrain.height_scale = {:.4}.",
                1.0 / unit_m
            ));
            unit_m
        }
        _ => 1.0,
    }
}
