//! Writing folders.

use std::fs;

use serde_json::json;

use super::{BAKED, bake_strip, baked, files_in, folder_of, world};
use crate::import::gltf;
use crate::scene::Scene;
use crate::stream::{Bake, Baked, Error, MANIFEST, StreamOptions, assets};
use crate::world::World;

#[test]
fn shards_in_other_folders_add_up_to_one_run() {
    for first in [0, 1] {
        let (mut merged, mut chunks) = (super::Files::new(), 0);
        for shard in first..first + 3 {
            let [inputs, output] = [(); 2].map(|()| tempfile::tempdir().unwrap());
            let bake = Bake {
                shard,
                shards: 3,
                ..Bake::default()
            };
            chunks += bake_strip(&bake, &world(inputs.path(), 1), output.path())
                .unwrap()
                .chunks;
            merged.extend(files_in(output.path()));
        }
        assert!(merged == *BAKED);
        assert_eq!(chunks, 42);
    }
}

#[test]
fn a_stopped_bake_is_resumed_and_mended() {
    let mut left = BAKED.clone();
    let chunks: Vec<String> = left
        .keys()
        .filter(|path| path.ends_with(".chunk"))
        .cloned()
        .collect();
    left.remove(MANIFEST);
    left.remove(&chunks[0]);
    left.insert(chunks[0].replace(".chunk", ".part"), b"SWCH half".into());
    left.get_mut(&chunks[1]).unwrap().truncate(100);
    let (inputs, output) = (tempfile::tempdir().unwrap(), folder_of(&left));
    let message = Baked::open(&output, &StreamOptions::default())
        .err()
        .unwrap()
        .to_string();
    assert!(message.contains("run `sward bake` again"), "{message}");

    let report = bake_strip(&Bake::default(), &world(inputs.path(), 1), output.path()).unwrap();
    assert_eq!(report.chunks - report.kept, 2);
    assert!(files_in(output.path()) == *BAKED);
}

#[test]
fn another_world_replaces_a_bake_but_never_a_strangers_files() {
    let (inputs, output) = (tempfile::tempdir().unwrap(), folder_of(&BAKED));
    let other = world(inputs.path(), 2);
    fs::write(output.path().join("index.html"), "mine").unwrap();
    assert_eq!(
        bake_strip(&Bake::default(), &other, output.path())
            .unwrap()
            .kept,
        0
    );
    let mut expected = baked(2);
    expected.insert("index.html".into(), b"mine".into());
    assert!(files_in(output.path()) == expected);

    let before = files_in(inputs.path());
    assert!(matches!(
        bake_strip(&Bake::default(), &other, inputs.path()),
        Err(Error::ForeignFolder { .. })
    ));
    assert!(files_in(inputs.path()) == before);
}

#[test]
fn a_mask_repainted_far_from_the_start_makes_another_world() {
    let [inputs, output] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let world = world(inputs.path(), 1);
    // The world has read the old image, so only the file's hash can tell.
    image::GrayImage::new(8, 8)
        .save(inputs.path().join("mask.png"))
        .unwrap();
    bake_strip(&Bake::default(), &world, output.path()).unwrap();
    assert!(
        files_in(output.path())
            .keys()
            .all(|path| !path.contains('/') || !BAKED.contains_key(path))
    );
}

#[test]
fn only_the_files_that_drawing_needs_travel() {
    let folder = folder_of(&BAKED);
    let scene = Baked::open(folder.path().join(MANIFEST), &StreamOptions::default())
        .unwrap()
        .scene;
    let [texture] = &scene.files()[..] else {
        panic!("{:?}", scene.files())
    };
    assert!(texture.starts_with(&folder));
    assert_eq!(image::open(texture).unwrap().into_luma8()[(0, 0)].0, [90]);
}

#[test]
fn a_model_takes_its_side_files_along() {
    let model = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 0, 1]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": "../data/a%20b.bin"}]
    })
    .to_string()
    .into_bytes();
    let length = (model.len() as u32).to_le_bytes();
    let glb = [
        b"glTF\x02\0\0\0",
        &(model.len() as u32 + 20).to_le_bytes()[..],
        &length,
        b"JSON",
        &model,
    ]
    .concat();
    for bytes in [model, glb] {
        let corners =
            bytemuck::cast_slice(&[0f32, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0]).to_vec();
        assert!(gltf::names_other_files(&bytes));
        let inputs =
            folder_of(&[("models/a".into(), bytes), ("data/a b.bin".into(), corners)].into());
        let scene = Scene::parse(
            "meshes = [{ file = 'models/a' }]",
            inputs.path().join("scene.toml"),
        );
        let (_, packed) = assets::pack(&scene.unwrap()).unwrap();
        let (asset, bytes) = &packed[0];
        asset.check(bytes, "").unwrap();
        let elsewhere = folder_of(&[(asset.name(), bytes.clone())].into());
        gltf::load(&elsewhere.path().join(asset.name())).unwrap();
    }
}

#[test]
fn an_asset_that_cannot_be_drawn_leaves_the_earlier_world_whole() {
    let (inputs, output) = (tempfile::tempdir().unwrap(), folder_of(&BAKED));
    let good = world(inputs.path(), 2);
    let png = fs::read(inputs.path().join("turf.png")).unwrap();
    fs::write(inputs.path().join("cut.png"), &png[..png.len() - 20]).unwrap();
    fs::write(
        inputs.path().join("empty.gltf"),
        r#"{"asset": {"version": "2.0"}}"#,
    )
    .unwrap();
    for (key, name) in [
        ("materials.turf.layers=[{ diffuse = 'FILE' }]", "cut.png"),
        ("materials.turf.layers=[{ normal = 'FILE' }]", "cut.png"),
        ("cards.texture=FILE", "empty.gltf"),
        ("meshes=[{ file = 'FILE' }]", "turf.png"),
        ("scatter.boulders.file=FILE", "empty.gltf"),
    ] {
        let mut scene = good.scene().clone();
        scene
            .set(&key.replace("FILE", &inputs.path().join(name).to_string_lossy()))
            .unwrap();
        let error = bake_strip(
            &Bake::default(),
            &good.with_scene(scene).unwrap(),
            output.path(),
        )
        .unwrap_err();
        assert!(error.to_string().contains(name), "{error}");
        assert!(files_in(output.path()) == *BAKED);
    }
}

#[test]
fn the_earlier_world_stays_until_every_shard_of_the_next_is_written() {
    let (inputs, output) = (tempfile::tempdir().unwrap(), folder_of(&BAKED));
    let (other, whole) = (world(inputs.path(), 2), baked(2));
    let bake = |shard| {
        bake_strip(
            &Bake {
                shard,
                shards: 2,
                ..Bake::default()
            },
            &other,
            output.path(),
        )
    };
    let keeps_earlier = || {
        let files = files_in(output.path());
        BAKED
            .iter()
            .all(|(path, bytes)| files.get(path) == Some(bytes))
    };
    bake(0).unwrap();
    assert!(keeps_earlier());

    // A folder in the way stands for any failure to write.
    let mut chunks = whole.keys().map(|path| output.path().join(path));
    let blocked = chunks.find(|path| !path.exists()).unwrap();
    fs::create_dir_all(&blocked).unwrap();
    bake(1).unwrap_err();
    assert!(keeps_earlier());

    fs::remove_dir(blocked).unwrap();
    bake(1).unwrap();
    assert!(files_in(output.path()) == whole);
}

#[test]
fn a_changed_tile_far_from_the_start_makes_another_world() {
    let folder = tempfile::tempdir().unwrap();
    let id = |far: u32| {
        for (tile, last) in [(0, 5), (1, far)] {
            let text = format!(
                "ncols 2 nrows 2 xllcorner {} yllcorner 0 cellsize 1e5 5 5 5 {last}",
                tile * 200_000
            );
            fs::write(folder.path().join(format!("{tile}.asc")), text).unwrap();
        }
        let mut scene = Scene::open(&folder).unwrap();
        scene.camera.position = Some([-140_000.0, 0.0]);
        let world = crate::world::World::open(scene).unwrap();
        let top = crate::stream::area::Area {
            level: 9,
            x: [0, 0],
            z: [0, 0],
        };
        crate::stream::bake::describe(&world, |_| vec![top])
            .unwrap()
            .0
            .id
    };
    assert!(id(6) == id(6) && id(6) != id(7));
    assert!(!Baked::is_named_by(&folder));
}

#[test]
fn a_texture_keeps_its_format() {
    let folder = tempfile::tempdir().unwrap();
    for extension in ["tga", "webp"] {
        let path = folder.path().join("card").with_extension(extension);
        image::RgbaImage::new(4, 4).save(&path).unwrap();
        let mut scene = Scene::default();
        scene.cards.texture = Some(path);
        let (asset, bytes) = assets::pack(&scene).unwrap().1.remove(0);
        let elsewhere = folder_of(&[(asset.name(), bytes)].into());
        crate::import::read_image(&elsewhere.path().join(asset.name())).unwrap();
    }
}

#[test]
fn meshes_on_the_finest_ground_need_no_chunk_to_stand_on() {
    let inputs = tempfile::tempdir().unwrap();
    let world = world(inputs.path(), 1);
    let mut scene = world.scene().clone();
    // On the rock, at a height of its own, and outside the strip.
    let meshes = "meshes=[{ position = [30, 2, 30] }, { position = [9, 2, 9], above_ground = false }, \
                  { position = [9, 2, 900] }]";
    scene.set(meshes).unwrap();
    let (world, folder) = (
        world.with_scene(scene).unwrap(),
        tempfile::tempdir().unwrap(),
    );
    let one_chunk = Bake {
        shards: 42,
        ..Bake::default()
    };
    bake_strip(&one_chunk, &world, folder.path()).unwrap();
    let baked = Baked::open(&folder, &StreamOptions::default()).unwrap();
    let (on_rock, others) = baked.scene.meshes.split_first().unwrap();
    let top_m = world.top(30.0, 30.0).unwrap();
    assert!(top_m > world.ground(30.0, 30.0).unwrap());
    assert!(!on_rock.above_ground && (on_rock.position[1] - 2.0 - f64::from(top_m)).abs() < 1e-9);
    assert_eq!(others, &world.scene().meshes[1..]);
}

#[test]
fn a_settlement_opens_as_it_was_laid_out() {
    let text = r#"
        terrain.noise = []
        camera.position = [0, 0]
        settlement = { radius = 200, hamlets = 1, farms = 0, field_size = 80 }
        lines = [{ along = [{ shape = "layout", part = "boundaries" }] }]
    "#;
    let world = World::open(Scene::parse(text, "scene.toml").unwrap()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let one_chunk = Bake {
        shards: 42,
        ..Bake::default()
    };
    bake_strip(&one_chunk, &world, folder.path()).unwrap();
    let baked = Baked::open(&folder, &StreamOptions::default()).unwrap();
    let opened = World::with_source(baked.scene, baked.source).unwrap();
    let [made, read] = [&world, &opened].map(World::drawn_scene);
    assert!(made.lines.len() == 4 && made.lines.iter().all(|it| !it.along.is_empty()));
    assert!((&made.lines, &made.exclude) == (&read.lines, &read.exclude));
}
