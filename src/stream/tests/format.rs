//! Chunk files and manifests, whole and damaged.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::{BAKED, world};
use crate::scene::Scene;
use crate::stream::chunk_file::{Context, STEPS, decode, encode, seal};
use crate::stream::entropy::{Reader, Writer};
use crate::stream::format::Digest;
use crate::stream::manifest::{MANIFEST, Manifest, sign};
use crate::stream::mesh::code_triangles;
use crate::stream::plane::Planes;
use crate::world::features::RockVertex;
use crate::world::{ChunkKey, LEVELS, World};

const ORIGIN: ChunkKey = ChunkKey {
    level: 0,
    x: 0,
    z: 0,
};

#[test]
fn chunks_come_back_within_half_a_step_and_still_meet() {
    let inputs = tempfile::tempdir().unwrap();
    let world = world(inputs.path(), 1);
    let context = Context::new(Digest(7), crate::stream::format::VERSION, world.scene());
    for (level, steps) in (0..LEVELS as u8).zip(STEPS) {
        let [west, east] = [-1, 0].map(|x| {
            let key = ChunkKey { level, x, z: 0 };
            let made = world.load(key).unwrap().unwrap();
            let read = decode(&encode(&made, key, context).unwrap(), key, context).unwrap();
            for (read, made) in read.heights.iter().zip(&made.heights) {
                assert!((read - made).abs() <= steps.height_m() / 2.0);
            }
            for (read, made) in read.samples.iter().zip(&made.samples) {
                for (channel, (read, made)) in bytemuck::bytes_of(read)
                    .iter()
                    .zip(bytemuck::bytes_of(made))
                    .enumerate()
                {
                    assert!(i32::from(read.abs_diff(*made)) <= steps.of_channel(channel) / 2);
                }
            }
            assert!(level > 0 || (&read.heights, &read.samples) == (&made.heights, &made.samples));
            let (rock, made_rock) = (&read.features.rock, &made.features.rock);
            assert!(
                read.features.sites == made.features.sites && rock.indices == made_rock.indices
            );
            assert_eq!(rock.vertices.len(), made_rock.vertices.len());
            for (read, made) in rock.vertices.iter().zip(&made_rock.vertices) {
                assert_eq!(
                    RockVertex {
                        normal: made.normal,
                        ..*read
                    },
                    *made
                );
                assert!(
                    (0..3)
                        .all(|axis| read.normal[axis].abs_diff(made.normal[axis])
                            <= steps.normal / 2)
                );
            }
            assert!(key != ORIGIN || !read.features.rock.indices.is_empty());
            read
        });
        for z in 0..=64 {
            assert_eq!(
                (west.height(64, z), west.sample(64, z)),
                (east.height(0, z), east.sample(0, z))
            );
        }
    }
}

#[test]
fn the_trees_near_the_eye_come_back_exactly() {
    let text =
        "trees.oak.grows.noise_cover = 0.6\ntrees.pine = { among = 'oak', grows.slope = [6, 90] }";
    let world = World::open(Scene::parse(text, "wood.toml").unwrap()).unwrap();
    let context = Context::new(Digest(7), crate::stream::format::VERSION, world.scene());
    for (level, error) in [(0, 0), (2, 0), (3, 0), (9, 8)] {
        let key = ChunkKey { level, ..ORIGIN };
        let made = world.load(key).unwrap().unwrap();
        let read = decode(&encode(&made, key, context).unwrap(), key, context).unwrap();
        assert_eq!(
            (made.trees.is_empty(), read.trees.len()),
            (level == 0, made.trees.len())
        );
        let mut pairs = read
            .trees
            .as_flattened()
            .iter()
            .zip(made.trees.as_flattened());
        assert!(pairs.all(|(read, made)| read.abs_diff(*made) <= error));
    }
}

fn origin_file() -> (Vec<u8>, Context) {
    let manifest = Manifest::parse(&BAKED[MANIFEST], "").unwrap();
    (
        BAKED[&manifest.chunk_path(ORIGIN)].clone(),
        manifest.context(),
    )
}

#[test]
fn a_chunk_of_another_place_or_world_is_refused() {
    let (file, context) = origin_file();
    assert!(decode(&file, ORIGIN, context).is_ok());
    assert!(decode(&file, ChunkKey { x: 1, ..ORIGIN }, context).is_err());
    let mut other = context;
    other.id.0 += 1;
    assert!(decode(&file, ORIGIN, other).is_err());
}

#[test]
fn a_chunk_cannot_hold_rock_far_outside_it_or_heights_that_do_not_fit() {
    let (file, context) = origin_file();
    // Reading and writing share their checks.
    let mut chunk = decode(&file, ORIGIN, context).unwrap();
    chunk.features.rock.vertices[0].steps.x = 1 << 30;
    assert!(encode(&chunk, ORIGIN, context).is_err());
    chunk.heights[0] = 5e6;
    assert!(
        encode(&chunk, ORIGIN, context)
            .unwrap_err()
            .contains("too high")
    );
}

#[test]
fn a_manifest_cannot_point_elsewhere_or_ask_for_too_much() {
    let asset = |bytes: u64| json!({ "hash": "0123456789abcdef", "kind": "png", "bytes": bytes });
    let texture = "/scene/materials/turf/layers/0/diffuse";
    for (pointer, value, cause) in [
        (
            "/version",
            json!(3),
            "version 3, but this Sward reads up to version 2; update Sward",
        ),
        (
            "/format",
            json!("web-app"),
            "not the manifest of a baked world",
        ),
        ("/id", json!("../../../../abcd"), "16 hexadecimal digits"),
        ("/id", json!("//localhost/world"), "16 hexadecimal digits"),
        (
            "/assets/0/hash",
            json!("../manifest.json"),
            "16 hexadecimal digits",
        ),
        ("/assets/0/kind", json!("png/../../x"), "unknown variant"),
        ("/assets/0/bytes", json!(u64::MAX), "over the limit"),
        (
            "/assets",
            json!(vec![asset(200 << 20); 6]),
            "over the limit",
        ),
        ("/assets", json!(vec![asset(1); 300]), "over the limit"),
        ("/areas", json!([]), "top level"),
        (texture, json!("../../secret.png"), "not one of its assets"),
        (texture, json!("/secret.png"), "not one of its assets"),
        ("/scene/grass/density", json!(1e30), "grass.density"),
    ] {
        let mut manifest: Value = serde_json::from_slice(&BAKED[MANIFEST]).unwrap();
        manifest["checksum"] = Digest::default().to_string().into();
        Manifest::parse(sign(&manifest.to_string()).as_bytes(), "").unwrap();
        *manifest.pointer_mut(pointer).unwrap() = value;
        let message = Manifest::parse(sign(&manifest.to_string()).as_bytes(), "")
            .unwrap_err()
            .to_string();
        assert!(message.contains(cause), "{pointer}: {message}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn planes_of_any_integers_are_kept_exactly(planes in prop::collection::vec((prop::collection::vec(any::<i32>(), 49), 0..32u32), 1..6)) {
        let planes: Vec<Vec<i32>> = planes.iter().map(|(values, shift)| values.iter().map(|value| value >> shift).collect()).collect();
        let (mut writer, mut written) = (Writer::new(), Planes::new(7));
        planes.iter().for_each(|plane| drop(written.code(&mut writer, plane.clone())));
        let bytes = writer.finish();
        let (mut reader, mut read) = (Reader::new(&bytes), Planes::new(7));
        for plane in &planes {
            prop_assert_eq!(&read.code(&mut reader, Vec::new()), plane);
        }
        prop_assert!(reader.is_at_end());
    }

    #[test]
    fn any_triangles_are_kept_exactly(triangles in prop::collection::vec([0..9u32, 0..9u32, 0..9u32], 0..200)) {
        let mut writer = Writer::new();
        code_triangles(&mut writer, &mut triangles.clone(), 9).unwrap();
        let mut read = vec![[0; 3]; triangles.len()];
        code_triangles(&mut Reader::new(&writer.finish()), &mut read, 9).unwrap();
        prop_assert_eq!(read, triangles);
    }

    #[test]
    fn any_change_to_a_file_is_noticed(at: Index, flip in 1..=255u8) {
        let changed = |mut bytes: Vec<u8>| {
            *at.get_mut(&mut bytes) ^= flip;
            bytes
        };
        let (file, context) = origin_file();
        prop_assert!(decode(&changed(file), ORIGIN, context).is_err());
        prop_assert!(Manifest::parse(&changed(BAKED[MANIFEST].clone()), "").is_err());
    }

    #[test]
    fn nonsense_with_a_right_checksum_causes_no_panic(at: Index, noise: Vec<u8>, cut: bool) {
        let (file, context) = origin_file();
        let mut body = file[12..].to_vec();
        let at = at.index(body.len());
        body.splice(at..if cut { body.len() } else { at }, noise);
        let chunk = decode(&seal(&body, ORIGIN, context.id), ORIGIN, context);
        prop_assert!(chunk.is_err() || chunk.unwrap().heights.iter().all(|height| height.is_finite()));
    }
}
