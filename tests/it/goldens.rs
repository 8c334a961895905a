//! Small pictures of every built-in scene, held against those in `tests/goldens`.
//!
//! They were drawn by lavapipe. `SWARD_UPDATE_GOLDENS=1 scripts/test goldens` draws them again: open
//! each one that changes before you commit it.

use std::path::Path;

use sward::scene::builtin_names;

use crate::common::{Run, difference, read_json, sward};

const ARGUMENTS: &str =
    "--size 192x108 --samples 2 --time 3 --quality medium --validate --stats stats.json";
/// The mean difference, in 255. It leaves room for rounding that moves a few edges by a pixel.
const MEAN_TOLERANCE: f64 = 0.5;
/// The same for the worst tile, so that a small thing that goes missing is noticed too.
const TILE_TOLERANCE: f64 = 4.0;
const TILE_SIDE: u32 = 12;

fn worst_tile(a: &image::RgbImage, b: &image::RgbImage) -> f64 {
    let corners = (0..a.height() / TILE_SIDE)
        .flat_map(|y| (0..a.width() / TILE_SIDE).map(move |x| (x * TILE_SIDE, y * TILE_SIDE)));
    let differences = corners.map(|(x, y)| {
        let [a, b] = [a, b].map(|it| image::imageops::crop_imm(it, x, y, TILE_SIDE, TILE_SIDE));
        difference(&a.to_image(), &b.to_image())
    });
    differences.fold(0.0, f64::max)
}

#[test]
fn every_built_in_scene_draws_all_its_grass_and_looks_as_it_did() {
    let goldens = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/goldens");
    let drawn = Path::new(env!("CARGO_TARGET_TMPDIR")).join("goldens");
    std::fs::create_dir_all(&drawn).unwrap();
    let mut faults = Vec::new();
    for name in builtin_names("scenes") {
        let file = format!("{name}.png");
        sward(&drawn, &format!("render {name} {ARGUMENTS} -o {file}")).succeeds();
        let stats = read_json(drawn.join("stats.json"));
        assert!(
            stats["blades"]["drawn"].as_u64() > Some(100),
            "{name}: {stats:#}"
        );
        for count in [
            "/blades/dropped",
            "/instances/dropped",
            "/validation_messages",
        ] {
            assert_eq!(stats.pointer(count).unwrap(), 0, "{name}: {count}");
        }
        if std::env::var_os("SWARD_UPDATE_GOLDENS").is_some() {
            std::fs::copy(drawn.join(&file), goldens.join(&file)).unwrap();
        }
        let [now, golden] = [&drawn, &goldens].map(|folder| {
            let path = folder.join(&file);
            (image::open(&path).unwrap_or_else(|error| panic!("{path:?}: {error}"))).into_rgb8()
        });
        let (mean, tile) = (difference(&now, &golden), worst_tile(&now, &golden));
        eprintln!("{name}: mean {mean:.3}, worst tile {tile:.3}");
        if mean > MEAN_TOLERANCE || tile > TILE_TOLERANCE {
            faults.push(format!("{name} (mean {mean:.2}, worst tile {tile:.2})"));
        }
    }
    assert!(
        faults.is_empty(),
        "these differ from their goldens: {faults:?}; the new pictures are in {drawn:?}"
    );
}
