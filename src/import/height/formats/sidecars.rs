//! The small files that lie beside a raster and say more about it.

use glam::DVec2;

use super::crs::Crs;
use super::georef::{Georef, Transform};
use super::{Input, Raster, System, xml};

/// The endings of all sidecars that are read, here or by a format.
pub const EXTENSIONS: [&str; 16] = [
    "xml", "prj", "hdr", "json", "msk", "wld", "tfw", "tifw", "tiffw", "pgw", "pngw", "erw",
    "exrw", "blw", "bilw", "ftw",
];

/// Gives the raster the file's `own` georeference, as the files beside it correct and complete it.
pub fn join(input: &Input, own: Georef, raster: &mut Raster) {
    let mut unread = |name: &str, cause: &str| {
        raster.assume(format!(
            "The {name} beside the file is ignored, since {cause}."
        ));
    };
    let auxiliary = input.sidecar("aux.xml").and_then(|text| {
        let read = xml::with_root(&text, xml::georef);
        read.map_err(|cause| unread(".aux.xml", &format!("it is not sound XML ({cause})")))
            .ok()
    });
    let world = world_file(input).and_then(|text| {
        parse_world_file(&text).or_else(|| {
            unread("world file", "it is not six numbers");
            None
        })
    });
    let projection = input.sidecar("prj").unwrap_or_default();
    let last_resort = Georef {
        transform: world,
        crs: Crs::parse(&projection),
        system: System::from_text(&projection),
        ..Georef::default()
    };
    // As in GDAL, which writes there what it may not change in the file.
    raster.georef = auxiliary.unwrap_or_default().or(own).or(last_resort);
}

/// That of a `.tif` is a `.tfw`, a `.tifw` or a `.wld`.
fn world_file(input: &Input) -> Option<String> {
    let extension = input.extension();
    let mut letters = extension.chars();
    let short = letters
        .next()
        .into_iter()
        .chain(letters.last())
        .chain(['w'])
        .collect();
    let names: [String; 3] = [short, extension + "w", "wld".into()];
    names.iter().find_map(|name| input.sidecar(name))
}

fn parse_world_file(text: &str) -> Option<Transform> {
    let numbers = text
        .split_whitespace()
        .take(6)
        .map(|it| it.replace(',', ".").parse().ok());
    let numbers = numbers.collect::<Option<Vec<f64>>>()?;
    let [across, down, origin] = <[_; 3]>::try_from(numbers.as_chunks::<2>().0)
        .ok()?
        .map(DVec2::from);
    Some(
        Transform {
            origin,
            across,
            down,
        }
        .shifted_to_corner(),
    )
}
