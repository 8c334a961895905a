//! Lays out a settlement on the land, and hands it on as plain edits, shapes and lines.
//! `docs/settlements.md` describes it.

mod boundaries;
mod country;
mod expand;
mod fields;
mod layout;
mod parcel;
mod plots;
mod roads;
mod sites;
#[cfg(test)]
mod tests;

use self::country::Country;
pub use self::layout::Layout;
use super::land::Land;
use super::map::MapReader;
use crate::scene::Scene;
use crate::world::Error;

/// If the scene has a settlement, levels its plots and roads in `land`, and gives its layout with the
/// scene to make chunks from.
pub fn settle(
    scene: &Scene,
    land: &mut Land,
    maps: &mut MapReader,
) -> Result<Option<(Layout, Scene)>, Error> {
    let Some(keys) = &scene.settlement else {
        return Ok(None);
    };
    let layout = Layout::new(&Country::new(keys, land, scene.water.level), scene.seed);
    if layout.plots.is_empty() && keys.hamlets + keys.farms > 0 && !keys.buildings.is_empty() {
        log::warn!(
            "the settlement has no ground that is level and dry enough to build on; move its \
             `center`, or raise its `radius`, `building_slope` or `road_slope`"
        );
    }
    for edit in layout.edits(scene) {
        land.add_edit(&edit, maps)?;
    }
    let ruled = layout.ruled(scene)?;
    Ok(Some((layout, ruled)))
}
