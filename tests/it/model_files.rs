//! Models from other tools. Like the real height files, they are not part of the project.

use std::collections::HashMap;

use image::RgbImage;
use tempfile::tempdir;

use crate::common::{Run, difference, read_json, real_terrain, sward};

/// Renders a scene of `../shared/cases`, and returns the picture and the notes.
fn render(args: &str) -> (RgbImage, String) {
    let folder = tempdir().unwrap();
    let picture = folder.path().join("out.png");
    let args = format!("render {args} --size 320x180 --samples 1 --validate -o");
    let (_, notes) = sward(real_terrain().with_file_name("cases"), &args)
        .arg(&picture)
        .exits(0);
    (image::open(picture).unwrap().into_rgb8(), notes)
}

fn magenta(picture: &RgbImage) -> Vec<bool> {
    let is_magenta = |[red, green, blue]: [i32; 3]| red.min(blue) > green + 40;
    picture
        .pixels()
        .map(|it| is_magenta(it.0.map(i32::from)))
        .collect()
}

#[test]
#[ignore = "needs ../shared/cases"]
fn models_have_the_shape_of_their_plain_twins() {
    let cases = read_json(real_terrain().with_file_name("cases").join("cases.json"));
    let (mut compared, mut twins) = (0, HashMap::new());
    for case in cases["cases"].as_array().unwrap() {
        let (id, right) = (case["id"].as_str().unwrap(), &case["right"]);
        let Some(twin) = right["same_shape_as"].as_str() else {
            continue;
        };
        let found = magenta(&render(&format!("{id}.toml")).0);
        let wanted = twins
            .entry(twin)
            .or_insert_with(|| magenta(&render(twin).0));
        let pixels = right["magenta_pixels"].as_f64().unwrap();
        let count = found.iter().filter(|&&it| it).count() as f64;
        let unlike = found.iter().zip(&*wanted).filter(|(a, b)| a != b).count() as f64;
        assert!(
            (count - pixels).abs().max(unlike) < 0.04 * pixels,
            "{id}: {count} pixels, {unlike} unlike"
        );
        compared += 1;
    }
    assert!(compared >= 9);
    assert!(render("jpegcutout-a.toml").1.contains("has no alpha"));
    for file in ["custom-attribute", "empty-texture"] {
        let (picture, _) = render(&format!("wrap-a.toml --set meshes.0.file={file}.gltf"));
        assert!(magenta(&picture).contains(&true), "{file}");
    }
}

#[test]
#[ignore = "needs ../shared/models"]
fn a_shrub_keeps_its_leaves_through_gltfpack() {
    let [plain, packed, bare] = [
        "../models/desert-shrub/shrub.gltf",
        "../models/desert-shrub/shrub-gltfpack.glb",
        "empty-texture.gltf",
    ]
    .map(|file| render(&format!("wrap-a.toml --set meshes.0.file={file}")).0);
    assert!(difference(&plain, &packed) < 0.25 * difference(&plain, &bare));
}
