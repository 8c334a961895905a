//! Sequences, passes, tiles and copies, as `render` and `export` write them.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use crate::common::{PLAIN, Run, difference, sward};

const KEYFRAMES: &str = "
[[keyframes]]
set = ['camera.position=0,0', 'sun.elevation=30', 'wind.speed=2']
[[keyframes]]
time = 0.5
set = ['camera.position=2,-1', 'sun.elevation=10', 'wind.speed=9']";

fn folder_with(scene: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("my.toml"), scene).unwrap();
    folder
}

fn channels(path: &Path) -> HashMap<String, Vec<f32>> {
    let list = exr::prelude::read_first_flat_layer_from_file(path)
        .unwrap()
        .layer_data
        .channel_data
        .list;
    list.iter()
        .map(|it| {
            (
                it.name.to_string(),
                it.sample_data.values_as_f32().collect(),
            )
        })
        .collect()
}

#[test]
fn a_sequence_that_is_stopped_and_resumed_matches_one_that_was_not() {
    let folder = folder_with(&format!("{PLAIN}{KEYFRAMES}"));
    let frames = |name: &str| {
        Vec::from_iter(
            (0..).map_while(|it| fs::read(folder.path().join(format!("{name}/{it:04}.png"))).ok()),
        )
    };
    for (kind, flags) in [("live", ""), ("still", "--samples 2 --shutter 180")] {
        let render = |name: &str, more: &str| {
            sward(
                &folder,
                &format!(
                    "render my.toml --size 48x27 --fps 12 {flags} -o {kind}{name}/%04d.png {more}"
                ),
            )
        };
        render("", "").succeeds();
        let whole = frames(kind);
        assert!(whole.len() == 6 && whole[0] != whole[5]);

        // A folder in a frame's place stops the run there.
        let obstacle = folder.path().join(format!("{kind}-parts/0003.png"));
        fs::create_dir_all(&obstacle).unwrap();
        render("-parts", "").fails(1);
        fs::remove_dir(obstacle).unwrap();
        assert!(
            render("-parts", "--resume --seed 2")
                .fails(1)
                .contains("leave out --resume")
        );
        let age = || {
            folder
                .path()
                .join(format!("{kind}-parts/0002.png"))
                .metadata()
                .unwrap()
                .modified()
                .unwrap()
        };
        let before = age();
        render("-parts", "--resume").succeeds();
        assert!(
            frames(&format!("{kind}-parts")) == whole && age() == before,
            "{kind}"
        );
        assert_eq!(
            fs::read_dir(folder.path().join(format!("{kind}-parts")))
                .unwrap()
                .count(),
            6
        );
    }
}

#[test]
fn a_video_with_no_ffmpeg_is_refused_before_any_frame() {
    let folder = folder_with(PLAIN);
    let message = sward(&folder, "render my.toml --frames 2 -o a.mp4")
        .env("FFMPEG", "gone")
        .fails(1);
    assert!(
        message.contains("install it") && fs::read_dir(&folder).unwrap().count() == 1,
        "{message}"
    );
}

#[test]
fn passes_describe_level_ground_under_a_transparent_sky() {
    let folder = folder_with(&format!("{PLAIN}{KEYFRAMES}"));
    let flags = "--size 64x36 --samples 2 --time 1 --fps 30 --frames 2 --fly 3 --camera 0,5,0,0,-15 --validate";
    sward(&folder, &format!("render my.toml {flags} --grass off --transparent --aov depth,normal,albedo,motion,id -o a.exr")).succeeds();
    let layers = channels(&folder.path().join("a.exr"));
    let at = |name: &str, row: usize| layers[name][row * 64 + 20];
    let (sin, cos) = 15f32.to_radians().sin_cos();
    let focal_px = 18.0 / 30f32.to_radians().tan();
    for row in 12..36 {
        let below = (row as f32 + 0.5 - 18.0) / focal_px;
        let depth_m = 5.0 / (sin + below * cos);
        assert!(
            (at("Z", row) - depth_m).abs() < 0.01,
            "row {row}: {} for {depth_m}",
            at("Z", row)
        );
        assert!(
            at("normal.Y", row) > 0.7
                && at("albedo.G", row) > 0.01
                && at("id", row) == 1.0
                && at("A", row) > 0.99
        );
        // A frame ago the eye was 10 cm further back.
        let earlier_px = focal_px * (below * depth_m - 0.1 * sin) / (depth_m + 0.1 * cos);
        assert!(
            (at("motion.Y", row) - (earlier_px - below * focal_px)).abs() < 0.02,
            "row {row}: {}",
            at("motion.Y", row)
        );
    }
    assert_eq!(
        ["A", "G", "id", "Z"].map(|it| at(it, 2)),
        [0.0, 0.0, 0.0, 1e10]
    );
}

#[test]
fn a_tiled_still_matches_an_untiled_one() {
    let folder = folder_with(
        "version = 2\ncamera = { position = [0, 0], pitch = -8 }\ngrass.density = 0.1\nscatter.oaks = { model = 'oak', spacing = 40 }",
    );
    let [whole, tiled] = ["", "--tile 96"].map(|tile| {
        sward(
            &folder,
            &format!(
                "render my.toml --size 160x112 --samples 2 --quality low --validate -o a.png {tile}"
            ),
        )
        .succeeds();
        image::open(folder.path().join("a.png"))
            .unwrap()
            .into_rgb8()
    });
    assert!(
        difference(&whole, &tiled) < 0.5,
        "{}",
        difference(&whole, &tiled)
    );
}

#[test]
fn exported_copies_stand_on_the_ground_where_they_were_painted() {
    let folder = folder_with(
        "terrain = { noise = [], altitude = 7 }
        meshes = [{ model = 'gate', position = [300, 0, 4], rotation = [90, 0, 0] }]
        scatter.ferns = { model = 'fern', spacing = 2, distance = 60, lies = { share = 0, paint = { file = 'paint.png', center = [100, 0], size = [20, 20] } } }",
    );
    image::GrayImage::from_pixel(20, 20, [255].into())
        .save(folder.path().join("paint.png"))
        .unwrap();
    for name in ["a.csv", "a.glb"] {
        sward(
            &folder,
            &format!("export my.toml --what instances --area -50,-50,350,50 --validate -o {name}"),
        )
        .succeeds();
    }
    let table = fs::read_to_string(folder.path().join("a.csv")).unwrap();
    let rows =
        |model: &str| {
            let rows = table.lines().filter_map(|line| line.strip_prefix(model));
            Vec::from_iter(rows.map(|row| {
                Vec::from_iter(row.split(',').skip(2).map(|it| it.parse::<f64>().unwrap()))
            }))
        };
    assert!((75..125).contains(&rows("fern").len()), "{table}");
    assert!(
        rows("fern").iter().all(|it| (it[0] - 100.0).abs() < 11.0
            && (it[1] - 7.0).abs() < 0.1
            && it[2].abs() < 11.0)
    );
    assert!(
        matches!(&rows("gate")[..], [it] if it[..3] == [300.0, 7.0, 4.0] && (it[4] * it[6] + 0.5).abs() < 1e-3),
        "{table}"
    );

    let glb =
        gltf::Gltf::from_slice_without_validation(&fs::read(folder.path().join("a.glb")).unwrap())
            .unwrap();
    assert!(
        glb.extensions_used()
            .any(|it| it == "EXT_mesh_gpu_instancing")
            && glb.images().count() > 0
    );
}
