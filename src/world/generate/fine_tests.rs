//! Ground finer than a metre.

use glam::DVec2;

use crate::scene::Scene;
use crate::world::{ChunkKey, LEVELS, World};

/// It runs aslant through the corner of four chunks.
const RUT: &str = "
    [[terrain.edits]]
    inside = [{ shape = 'path', points = [[-30, -9], [30, 9]], width = 0.45 }]
    fade = 0.1
    flatten = 0
    raise = -0.2";
const ALONG: DVec2 = DVec2::new(30.0, 9.0);

fn world(version: u32, keys: &str) -> World {
    World::open(Scene::parse(&format!("version = {version}\n{keys}"), "").unwrap()).unwrap()
}

fn ground(world: &World, at: DVec2) -> f32 {
    world.ground(at.x, at.y).unwrap()
}

#[test]
fn a_rut_keeps_its_depth_and_leaves_the_land_beside_it_alone() {
    let (plain, rutted) = (world(2, ""), world(2, RUT));
    let across = ALONG.perp().normalize();
    for middle in (-40..40).map(|step| ALONG * f64::from(step) / 41.0) {
        let sunk_m = |aside_m: f64| {
            let at = middle + across * aside_m;
            ground(&plain, at) - ground(&rutted, at)
        };
        assert!(
            (sunk_m(0.0) - 0.2).abs() < 0.02,
            "{} at {middle}",
            sunk_m(0.0)
        );
        for aside_m in (6..60).map(|step| f64::from(step) * 0.1) {
            assert!(sunk_m(aside_m).abs().max(sunk_m(-aside_m).abs()) < 0.02);
        }
        assert_eq!(sunk_m(6.0), 0.0);
        let side = middle + across * 0.27;
        let [was, is] = [&plain, &rutted].map(|it| it.query(side.x, side.y, 0.0).unwrap());
        assert!(is.normal.angle_between(was.normal) > 0.4 && is.material == was.material);
    }
}

#[test]
fn only_detail_has_fine_chunks_and_version_1_has_none_unless_it_asks() {
    let broad = RUT.replace("0.1", "4");
    let asking = format!("terrain.resolution = 0.3\n{RUT}");
    for (version, keys, levels) in [(2, RUT, 3), (2, &broad, 0), (1, RUT, 0), (1, &asking, 1)] {
        assert_eq!(
            world(version, keys).fine_levels(),
            levels,
            "{version}: {keys}"
        );
    }
    let rutted = world(2, RUT);
    let listed = |x: i32| {
        let base = ChunkKey { level: 0, x, z: 0 };
        rutted.load(base).unwrap().unwrap().fine.keys(base)
    };
    assert!(listed(1).is_empty() && (5..20).contains(&listed(0).len()));
    // What is not listed would have had no presence.
    for key in (0..64).map(|at| ChunkKey {
        level: LEVELS as u8 + 2,
        x: at % 8,
        z: at / 8,
    }) {
        assert_eq!(
            rutted.load(key).unwrap().is_some(),
            listed(0).contains(&key)
        );
    }
}

#[test]
fn a_narrow_path_and_a_fine_mask_keep_their_edges() {
    let folder = tempfile::tempdir().unwrap();
    // Stripes 25 cm wide.
    let stripes = image::GrayImage::from_fn(64, 64, |x, _| [255 * (x / 2 % 2) as u8].into());
    stripes.save(folder.path().join("stripes.png")).unwrap();
    let text = "version = 2
        terrain = { noise = [], modulation = 0 }
        materials.turf = {}
        materials.sand.lies.mask = { file = 'stripes.png', center = [104, 4], size = [8, 8] }
        [materials.soil]
        grass = 0
        lies = { slope = [0, 90], shape_fade = 0, inside = [{ shape = 'path', points = [[0.5, -9], [0.5, 9]], width = 0.4 }] }";
    let world = World::open(Scene::parse(text, folder.path().join("a.toml")).unwrap()).unwrap();
    let query = |x: f64| world.query(x, 3.3, 0.0).unwrap();
    assert_eq!(
        (query(0.5).material.as_str(), query(0.5).species),
        ("soil", None)
    );
    assert_eq!([query(0.2).material, query(0.8).material], ["turf", "turf"]);
    assert_eq!(query(0.9).grass_height_m, query(0.1).grass_height_m);
    for stripe in 0..32 {
        let material = query(100.125 + 0.25 * f64::from(stripe)).material;
        assert_eq!(material, ["turf", "sand"][stripe as usize % 2]);
    }
}

#[test]
fn lidar_keeps_its_furrows() {
    let folder = tempfile::tempdir().unwrap();
    // A sample every 25 cm, and a furrow every metre.
    let row: Vec<_> = (0..65)
        .map(|x| ["5.1", "5.05", "5.0", "5.05"][x % 4])
        .collect();
    let header = "ncols 65\nnrows 65\nxllcorner 0\nyllcorner 0\ncellsize 0.25\n";
    let grid = header.to_owned() + &(row.join(" ") + "\n").repeat(65);
    std::fs::write(folder.path().join("field.asc"), grid).unwrap();
    let relief_m = |version: u32| {
        let text = format!("version = {version}\nterrain = {{ file = 'field.asc', detail = 0 }}");
        let scene = Scene::parse(&text, folder.path().join("a.toml")).unwrap();
        let world = World::open(scene).unwrap();
        world.ground(2.0, 1.0).unwrap() - world.ground(2.5, 1.0).unwrap()
    };
    assert!((relief_m(2) - 0.1).abs() < 0.005, "{}", relief_m(2));
    assert!(relief_m(1).abs() < 0.005);
}
