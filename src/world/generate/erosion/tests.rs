use std::cell::RefCell;

use super::*;
use crate::world::generate::natural::NaturalLand;
use crate::world::{ChunkKey, HEIGHTS_SIDE, World};

/// Mountains, on a square small enough to erode in a moment.
const MOUNTAINS: &str = "terrain.noise = [{ kind = 'ridged', size = 1500, height = 420 }]\n";
const ERODED: &str = "terrain.erosion = { extent = 2048, spacing = 16 }\n";

fn scene(text: &str) -> Scene {
    Scene::parse(&format!("{MOUNTAINS}{text}"), "").unwrap()
}

fn land(text: &str) -> NaturalLand {
    NaturalLand::new(&scene(text), None, None, &|_| {}).unwrap()
}

fn source() -> (Raster<f32>, Settings) {
    let scene = scene(ERODED);
    let keys = scene.terrain.erosion.as_ref().unwrap();
    let span = square(keys, None).unwrap();
    let values = land("").heights(span);
    (Raster { span, values }, Settings::new(&scene, keys, span))
}

/// The share of the nodes from which steepest descent leads to the border, or to where `is_lake`.
pub fn draining_share(heights_m: &Raster<f32>, is_lake: impl Fn(usize) -> bool) -> f32 {
    let (side, count) = (heights_m.span.side, heights_m.values.len());
    let drains = |&first: &usize| {
        let mut node = first;
        while heights_m.span.inset_m(heights_m.span.node_m(node)) > 0.0 && !is_lake(node) {
            let around = [node - side, node, node + side].map(|it| [it - 1, it, it + 1]);
            let lower = |a: &usize, b: &usize| heights_m[*a].total_cmp(&heights_m[*b]);
            let lowest = around.into_iter().flatten().min_by(lower).unwrap();
            if heights_m[lowest] >= heights_m[node] {
                return false;
            }
            node = lowest;
        }
        true
    };
    (0..count).filter(drains).count() as f32 / count as f32
}

#[test]
fn eroded_land_drains_where_noise_does_not() {
    let (source_m, settings) = source();
    let mut values = simulate(&source_m, &settings, &|_| {});
    values.truncate(source_m.values.len());
    let span = source_m.span;
    assert!(draining_share(&source_m, |_| false) < 0.9);
    assert!(draining_share(&Raster { span, values }, |_| false) >= 0.99);
    // So does the ground that chunks are made of, with its seam.
    let values = land(ERODED).heights(span);
    assert!(draining_share(&Raster { span, values }, |_| false) >= 0.99);
}

#[test]
fn any_number_of_threads_gives_the_same_land_and_progress_only_grows() {
    let (source_m, settings) = source();
    let [one, five] = [1, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.unwrap().install(|| {
            let shares = RefCell::new(Vec::new());
            let values = simulate(&source_m, &settings, &|it| shares.borrow_mut().push(it));
            let shares = shares.into_inner();
            assert!(shares.len() > 10 && shares.is_sorted() && shares[shares.len() - 1] <= 1.0);
            values
        })
    });
    assert!(one == five);
}

#[test]
fn the_square_meets_the_land_outside_and_its_levels_agree() {
    let (before, after) = (land(""), land(ERODED));
    let at = |land: &NaturalLand, x: f64, step_m: f64| {
        land.heights(Span::of_cell(DVec2::new(x, 256.0), step_m))[0]
    };
    assert_eq!(at(&before, 1024.0, 1.0), at(&after, 1024.0, 1.0));
    let changes_m: Vec<_> = (0..1030)
        .map(f64::from)
        .map(|x| at(&after, x, 1.0) - at(&before, x, 1.0))
        .collect();
    assert!(changes_m.iter().any(|it| it.abs() > 20.0));
    let steps_m = changes_m.windows(2).map(|it| (it[1] - it[0]).abs());
    let greatest_m = steps_m.fold(0.0, f32::max);
    assert!(greatest_m < 3.0, "{greatest_m}");
    for step_m in [1.0, 2.0, 4.0, 8.0, 16.0, 32.0] {
        for x in (0..16).map(|it| f64::from(it) * 64.0) {
            let apart_m = (at(&after, x, step_m) - at(&after, x, 2.0 * step_m)).abs();
            assert!(f64::from(apart_m) < step_m, "{apart_m} m at {x}, {step_m}");
        }
    }
    let world = World::open(scene(ERODED)).unwrap();
    let [west, east] =
        [15, 16].map(|x| world.load(ChunkKey { level: 0, x, z: 2 }).unwrap().unwrap());
    let rows = west
        .heights
        .chunks(HEIGHTS_SIDE)
        .zip(east.heights.chunks(HEIGHTS_SIDE));
    rows.for_each(|(west, east)| assert_eq!(west[HEIGHTS_SIDE - 3..], east[..3]));
}

#[test]
fn too_many_cells_are_refused() {
    let error =
        World::open(scene("terrain.erosion = { extent = 50000, spacing = 4 }")).unwrap_err();
    assert!(
        error.to_string().contains("a spacing of at least 32"),
        "{error}"
    );
}

#[test]
fn the_cache_refuses_damage_and_keeps_its_bound() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache {
        folder: folder.path().into(),
        max_bytes: 50,
    };
    let files = || {
        std::fs::read_dir(&folder)
            .unwrap()
            .map(|it| it.unwrap().path())
    };
    cache.store(7, &[1.0, 2.0, 3.0]);
    assert_eq!(cache.load(7, 3), Some(vec![1.0, 2.0, 3.0]));
    assert_eq!((cache.load(8, 3), cache.load(7, 4)), (None, None));
    let path = files().next().unwrap();
    let mut bytes = std::fs::read(&path).unwrap();
    bytes[12] ^= 1;
    std::fs::write(&path, bytes).unwrap();
    assert_eq!(cache.load(7, 3), None);
    (0..5).for_each(|key| cache.store(key, &[0.0; 3]));
    assert_eq!(files().count(), 2);
}

#[test]
fn rules_find_the_valleys_of_eroded_endless_and_imported_land() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("hills.r32");
    std::fs::write(&path, bytemuck::cast_slice(&source().0.values)).unwrap();
    let file = format!("terrain = {{ file = {path:?}, spacing = 16 }}\n");
    for land in [format!("{MOUNTAINS}{ERODED}"), MOUNTAINS.into(), file] {
        let chunk = |rules: &str| {
            let world = World::open(Scene::parse(&format!("{land}{rules}"), "").unwrap()).unwrap();
            world
                .load(ChunkKey {
                    level: 4,
                    x: 0,
                    z: 0,
                })
                .unwrap()
                .unwrap()
        };
        let plain = chunk("");
        for rule in [
            "flow = [0.45, 1]",
            "wetness = [0.45, 1]",
            "curvature = [-1, -0.6]",
            "deposit = [1, 99]",
        ] {
            let chunk = chunk(&format!(
                "materials = {{ turf = {{}}, mud.lies = {{ {rule} }} }}"
            ));
            assert_eq!(chunk.heights, plain.heights);
            let nodes = (4..60).flat_map(|z| (4..60).map(move |x| (x, z)));
            let chosen: Vec<_> = nodes
                .filter(|&(x, z)| chunk.sample(x, z).materials[1] > 127)
                .collect();
            let is_low = |&&(x, z): &&(i32, i32)| {
                let around =
                    [(3, 0), (-3, 0), (0, 3), (0, -3)].map(|it| chunk.height(x + it.0, z + it.1));
                4.0 * chunk.height(x, z) < around.iter().sum()
            };
            let (count, low) = (chosen.len(), chosen.iter().filter(is_low).count());
            assert!(
                (30..1500).contains(&count) && low * 4 > count * 3,
                "{low} of {count}: {rule} on {land}"
            );
        }
    }
}
