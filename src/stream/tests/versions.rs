//! Which version of the format a world is written in, and what version 2 adds.

use std::collections::BTreeSet;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::DVec2;
use serde_json::Value;

use super::{bake_strip, files_in};
use crate::scene::{MAX_SCENE_MATERIALS, MAX_SCENE_SPECIES, Scene};
use crate::stream::area::Area;
use crate::stream::chunk_file::{Context, STEPS, decode, encode};
use crate::stream::format::Digest;
use crate::stream::manifest::Manifest;
use crate::stream::{Bake, assets};
use crate::world::chunk::SAMPLES;
use crate::world::{ChunkKey, LEVELS, World};

fn manifest(scene: Scene) -> Value {
    let manifest = Manifest::new(Digest(1), Vec::new(), Vec::new(), scene);
    serde_json::from_slice(&manifest.to_bytes().unwrap()).unwrap()
}

fn blades(count: usize) -> String {
    let species =
        |index| format!("species.s{index}.grows = {{ noise_cover = 0.2, noise_size = 30 }}\n");
    (0..count).map(species).collect()
}

/// The dotted name of every key within `value`.
fn keys(path: &str, value: &Value) -> BTreeSet<String> {
    let in_table = |(key, value)| keys(&format!("{path}.{key}"), value);
    let in_tables = value.as_object().into_iter().flatten().flat_map(in_table);
    let in_lists = value
        .as_array()
        .into_iter()
        .flatten()
        .flat_map(|it| keys(path, it));
    in_tables.chain(in_lists).chain([path.into()]).collect()
}

#[test]
fn a_world_is_written_in_the_earliest_version_that_holds_it() {
    for (text, version) in [
        (blades(8), 1),
        (blades(9), 2),
        ("version = 2".into(), 2),
        ("camera.white_balance = 5000".into(), 2),
        ("materials.mud.lies.flow = [0.5, 1]".into(), 2),
        ("water.rivers = [{}]".into(), 2),
        ("terrain.erosion = {}".into(), 2),
        ("events = [{}]".into(), 2),
        ("movers = [{ path = [[0, 0], [1, 1]] }]".into(), 1),
        (
            "movers = [{ path = [[0, 0], [1, 1]], count = 2 }]".into(),
            2,
        ),
        ("scatter.copse.model = 'oak'".into(), 1),
        ("scatter.copse.model = 'birch'".into(), 2),
        ("materials.scree = {}".into(), 2),
        ("species.mine.base = 'clover'".into(), 2),
        ("species.meadow.rows.spacing = 1".into(), 2),
    ] {
        assert_eq!(
            manifest(Scene::parse(&text, "").unwrap())["version"],
            version,
            "{text}"
        );
    }
}

/// A reader of version 1 refuses a key that it does not know.
#[test]
fn version_1_is_written_with_no_later_key() {
    let stored = include_str!("../../../tests/fixtures/release/manifest.json");
    let stored: Value = serde_json::from_str(stored).unwrap();
    let written = manifest(serde_json::from_value(stored["scene"].clone()).unwrap());
    assert_eq!(keys("", &written["scene"]), keys("", &stored["scene"]));
}

#[test]
fn version_2_packs_its_scene_and_unpacks_only_so_much() {
    let scene = Scene::open("meadow").unwrap();
    let top = Area::seen_from(LEVELS - 1, DVec2::ZERO, DVec2::ZERO);
    let written = Manifest::new(Digest(1), vec![top], Vec::new(), scene.clone());
    let bytes = written.to_bytes().unwrap();
    assert!(bytes.len() < 10_000, "{}", bytes.len());
    let read = Manifest::parse(&bytes, "").unwrap();
    assert!(read.scene(Path::new("")).unwrap() == scene);

    let blank = zstd::bulk::compress(&vec![b' '; 1 << 20], 1).unwrap();
    for (packed, cause) in [
        (BASE64_STANDARD.encode(blank.repeat(9)), "over 8 MiB"),
        (BASE64_STANDARD.encode(&blank[..20]), "cannot be unpacked"),
        ("{}".into(), "cannot be unpacked"),
    ] {
        let mut manifest: Value = serde_json::from_slice(&bytes).unwrap();
        manifest["scene"] = packed.into();
        let error = Manifest::parse(manifest.to_string().as_bytes(), "").unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn the_weights_of_every_species_come_back_with_those_among_others() {
    let text = format!(
        "version = 2\nspecies.meadow = {{}}\n{}species.clover.among = 'meadow'",
        blades(MAX_SCENE_SPECIES - 2)
    );
    let world = World::open(Scene::parse(&text, "").unwrap()).unwrap();
    let context = Context::new(Digest(7), crate::stream::format::VERSION, world.scene());
    for level in [0, 1, LEVELS as u8 - 1] {
        let key = ChunkKey { level, x: 0, z: 0 };
        let made = world.load(key).unwrap().unwrap();
        let read = decode(&encode(&made, key, context).unwrap(), key, context).unwrap();
        assert!(level > 0 || read == made);
        let step = STEPS[usize::from(level)].of_channel(0);
        let mut greatest = [0; MAX_SCENE_SPECIES];
        for index in 0..SAMPLES {
            let (read, made) = (read.species(index), made.species(index));
            let (guest, others) = read.split_last().unwrap();
            assert!(others.iter().map(|&it| u32::from(it)).sum::<u32>() <= 255);
            assert_eq!(*guest, others[0]);
            // Scaling the sum down may cost as much again as rounding.
            assert!((0..read.len()).all(|it| i32::from(read[it].abs_diff(made[it])) <= 2 * step));
            greatest = std::array::from_fn(|it| greatest[it].max(read[it]));
        }
        assert!(
            level != 1 || greatest.iter().all(|&it| it > 0),
            "{greatest:?}"
        );
    }
}

#[test]
fn the_image_of_a_part_is_baked() {
    let folder = tempfile::tempdir().unwrap();
    let leaf = image::RgbaImage::from_pixel(4, 4, [0, 99, 0, 255].into());
    leaf.save(folder.path().join("leaf.png")).unwrap();
    let text = "version = 2\nspecies.meadow.parts.leaf.image = 'leaf.png'";
    let scene = Scene::parse(text, folder.path().join("my.toml")).unwrap();
    let (packed, assets) = assets::pack(&scene).unwrap();
    let image = packed.species[0].parts["leaf"].image.as_deref();
    assert_eq!(image, Some(Path::new(&assets[0].0.name())));
}

#[test]
fn lakes_and_rivers_come_back_exactly_at_every_level() {
    let text = "water.rivers = [{ points = [[5, 5], [900, 600]], width = [14, 20] }]
        water.lakes = [{ inside = [{ shape = 'circle', center = [60, 40], radius = 20 }], depth = 30 }]";
    let world = World::open(Scene::parse(text, "").unwrap()).unwrap();
    let context = Context::new(Digest(7), crate::stream::format::VERSION, world.scene());
    for (level, x, has_water) in [(0, 0, true), (0, -3, false), (2, 0, true), (6, 0, true)] {
        let key = ChunkKey { level, x, z: 0 };
        let made = world.load(key).unwrap().unwrap();
        let read = decode(&encode(&made, key, context).unwrap(), key, context).unwrap();
        assert_eq!(!made.water.is_empty(), has_water);
        assert!(read.water == made.water && (level > 0 || read == made));
    }
}

#[test]
fn fine_ground_and_a_sixteenth_material_are_baked_and_a_lost_fine_chunk_is_made_again() {
    let path = "inside = [{ shape = 'path', points = [[9, -5], [20, 5]], width = 0.45 }]";
    let mut text = format!(
        "version = 2\ncamera.position = [3, 3]\nterrain.edits = [{{ {path}, fade = 0, raise = -0.2 }}]\n"
    );
    for index in 1..MAX_SCENE_MATERIALS {
        text += &format!("materials.m{index}.lies.share = 0.1\n");
    }
    text += &format!("materials.last.lies = {{ {path}, shape_fade = 0 }}");
    let made = World::open(Scene::parse(&text, "").unwrap()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let bake = || bake_strip(&Bake::default(), &made, folder.path()).unwrap();
    let (chunks, files) = (bake().chunks, files_in(folder.path()));
    let finest = files.keys().find(|path| path.contains("/12/")).unwrap();
    std::fs::remove_file(folder.path().join(finest)).unwrap();
    assert_eq!(bake().kept, chunks - 1);
    assert!(files_in(folder.path()) == files);

    let baked = crate::stream::folder::open(folder.path()).unwrap();
    let read = World::with_source(baked.scene, baked.source).unwrap();
    for x in (120..170).map(|tenths| f64::from(tenths) * 0.1) {
        assert_eq!(
            read.query(x, 0.0, 0.0).unwrap(),
            made.query(x, 0.0, 0.0).unwrap()
        );
    }
    assert_eq!(read.query(14.5, 0.0, 0.0).unwrap().material, "last");
}
