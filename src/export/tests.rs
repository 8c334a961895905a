use std::fs;

use super::*;
use crate::scene::Scene;

const AREA: [DVec2; 2] = [DVec2::new(100.0, -60.0), DVec2::new(230.0, 20.0)];

fn world(text: &str) -> World {
    World::open(Scene::parse(text, "").unwrap()).unwrap()
}

fn write(what: Raster, world: &World, spacing_m: f64, path: &Path) -> Vec<PathBuf> {
    what.write(world, &Grid::new(AREA, spacing_m).unwrap(), path, &|_| ())
        .unwrap()
}

#[test]
fn heights_open_again_as_the_same_ground_in_every_format() {
    let (world, folder) = (
        world("terrain.noise = [{ size = 90, height = 30 }]\nterrain.altitude = 800"),
        tempfile::tempdir().unwrap(),
    );
    for (name, spacing_m) in [
        ("a.tif", 1.0),
        ("b.png", 1.0),
        ("c.r16", 1.0),
        ("d.exr", 1.0),
        ("e.TIFF", 5.0),
    ] {
        let path = folder.path().join(name);
        write(Raster::Heights, &world, spacing_m, &path);
        let mut scene = Scene::open(&path).unwrap();
        // Below a coarse spacing Sward invents detail, unless told not to.
        scene.terrain.detail *= f32::from(spacing_m == 1.0);
        let again = World::open(scene).unwrap();
        assert!(
            again
                .extent_m()
                .unwrap()
                .abs_diff_eq(AREA[1] - AREA[0], 1e-6),
            "{name}"
        );
        for offset_m in [
            DVec2::new(-65.0, -40.0),
            DVec2::new(20.0, -5.0),
            DVec2::new(65.0, 40.0),
        ] {
            let point_m = AREA[0].midpoint(AREA[1]) + offset_m;
            let error_m = again.ground(offset_m.x, offset_m.y).unwrap()
                - world.ground(point_m.x, point_m.y).unwrap();
            assert!(error_m.abs() < 0.005, "{name}: {error_m}");
        }
    }
}

#[test]
fn heights_lie_on_the_earth_where_their_source_did() {
    let folder = tempfile::tempdir().unwrap();
    let grid = "ncols 3\nnrows 3\nxllcorner 500000\nyllcorner 4000000\ncellsize 200\n1 2 3\n4 5.5 6\n7 8 9";
    let tile =
        Vec::from_iter((0..1201 * 1201).flat_map(|it: i32| ((it % 1201) as i16).to_be_bytes()));
    for (name, bytes) in [
        ("a.asc", grid.as_bytes()),
        ("a.prj", b"EPSG:32631"),
        ("N42E001.hgt", &tile),
    ] {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let open = |name: &str| World::open(Scene::open(folder.path().join(name)).unwrap()).unwrap();
    for (source, center, tolerance, system) in [
        (
            "a.asc",
            DVec2::new(500_465.0, 4_000_320.0),
            1e-6,
            "EPSG:32631",
        ),
        (
            "N42E001.hgt",
            DVec2::new(1.502_007, 42.500_18),
            1e-5,
            "EPSG:4326",
        ),
    ] {
        for name in ["out.tif", "out.png"] {
            let _ = fs::remove_file(folder.path().join("out.tif.aux.xml"));
            write(
                Raster::Heights,
                &open(source),
                10.0,
                &folder.path().join(name),
            );
            let (found, _, named) = open(name).height_file().unwrap().placement().unwrap();
            assert!(
                found.abs_diff_eq(center, tolerance),
                "{source} as {name}: {found}"
            );
            assert_eq!(named.unwrap().text().unwrap(), system);
        }
    }
}

#[test]
fn weights_are_packed_in_fours_named_one_by_one_or_made_a_control_map() {
    let world = world(
        "terrain.noise = []
        exclude = [{ shape = 'circle', center = [230, 20], radius = 5 }]
        materials = { turf = {}, a.lies.share = 0, b.lies.share = 0, c.lies.share = 0.25, d = { grass = 0, lies.inside = [{ shape = 'circle', center = [100, -60], radius = 9 }] } }",
    );
    let folder = tempfile::tempdir().unwrap();
    let written = |what, name: &str| {
        Vec::from_iter(
            write(what, &world, 10.0, &folder.path().join(name))
                .iter()
                .map(|it| image::open(it).unwrap()),
        )
    };
    let fours = written(Raster::Materials, "splat.png");
    assert_eq!(
        (fours.len(), fours[0].width(), fours[0].height()),
        (2, 14, 9)
    );
    assert_eq!(fours[0].to_rgba8()[(5, 5)].0, [191, 0, 0, 64]);
    assert_eq!(
        [(0, 0), (5, 5)].map(|at| fours[1].to_rgb8()[at].0),
        [[255, 0, 0], [0; 3]]
    );
    let named = written(Raster::Materials, "layer_%s.png");
    assert!(named.len() == 5 && folder.path().join("layer_turf.png").exists());
    assert_eq!(named[3].as_luma8().unwrap()[(5, 5)].0, [64]);
    for what in [Raster::Density, Raster::Species] {
        let grass = written(what, "%s.png").remove(0).into_luma8();
        assert_eq!(
            [(0, 0), (5, 5), (13, 8)].map(|at| grass[at].0[0]),
            [0, 255, 0]
        );
    }

    let path = folder.path().join("control.exr");
    write(Raster::Materials, &world, 10.0, &path);
    let image = exr::prelude::read_first_flat_layer_from_file(path).unwrap();
    let bits = Vec::from_iter(
        image.layer_data.channel_data.list[2]
            .sample_data
            .values_as_f32()
            .map(f32::to_bits),
    );
    assert_eq!(
        [bits[0], bits[5 * 14 + 5]],
        [4 << 27 | 4 << 22, 3 << 22 | 64 << 14]
    );
}

#[test]
fn what_is_too_large_or_misnamed_is_refused() {
    for (corner_m, spacing_m, words) in [
        (-1.0, 1.0, "empty"),
        (f64::NAN, 1.0, "empty"),
        (9.0, 0.0, "spacing"),
        (9000.0, 1.0, "9001 x 9001"),
        (1e6, 1e3, "across"),
    ] {
        let error = Grid::new([DVec2::ZERO, DVec2::splat(corner_m)], spacing_m).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
    assert!(
        Raster::Density
            .check(Path::new("a.tif"))
            .unwrap_err()
            .to_string()
            .contains(".png")
    );
}
