use glam::{Vec2, Vec3};

use super::*;
use crate::procedural::ground_texture::{Map, TEXTURE_SIDE};
use crate::scene::{Color, MAX_LAYERS, MAX_SCENE_MATERIALS};
use crate::world::tests::{paint, scene, scene_in};

#[test]
fn generated_textures_tile_and_reflect_as_much_as_the_real_thing() {
    let albedos = [
        ("soil", 0.07..0.2),
        ("turf", 0.03..0.1),
        ("rock", 0.12..0.35),
        ("moss", 0.04..0.12),
        ("sand", 0.25..0.45),
        ("snow", 0.75..0.9),
        ("litter", 0.04..0.12),
        ("scree", 0.12..0.3),
        ("gravel", 0.12..0.3),
        ("clods", 0.07..0.2),
    ];
    for (name, albedo) in albedos {
        let text = format!("materials.own.layers = [{{ texture = '{name}' }}]");
        let textures = material_textures(&scene(&text)).unwrap();
        let image = &textures.images[0];
        let luminance = image.mean.dot(Vec3::new(0.2126, 0.7152, 0.0722));
        assert!(albedo.contains(&luminance), "{name}: {luminance}");
        for chain in image.maps().map(|map| &map.bytes) {
            assert_eq!(chain.len(), 4 * (4 * TEXTURE_SIDE * TEXTURE_SIDE / 3));
            // The step over the edge is no greater than the greatest between other rows or columns.
            for [along, across] in [[1, TEXTURE_SIDE], [TEXTURE_SIDE, 1]] {
                let step = |line: usize| -> u32 {
                    let at = |line: usize, i: usize| {
                        chain[(line % TEXTURE_SIDE * across + i / 4 * along) * 4 + i % 4]
                    };
                    (0..4 * TEXTURE_SIDE)
                        .map(|i| u32::from(at(line, i).abs_diff(at(line + 1, i))))
                        .sum()
                };
                assert!(
                    step(TEXTURE_SIDE - 1) <= (0..TEXTURE_SIDE - 1).map(step).max().unwrap(),
                    "{name}"
                );
            }
        }
        let &[red, green, blue, height] = image.albedo.bytes.last_chunk().unwrap();
        assert!(
            Color([red, green, blue])
                .linear()
                .abs_diff_eq(image.mean, 0.01)
        );
        assert!(height.abs_diff(128) < 4, "{name}: {height}");
    }
}

#[test]
fn layers_share_images_within_a_scene_and_between_scenes() {
    let two = material_textures(&scene("materials.turf = {}\nmaterials.soil = {}")).unwrap();
    assert_eq!(two.index, [vec![0, 1], vec![1]]);
    let one = material_textures(&scene("materials.soil = {}")).unwrap();
    assert!(Arc::ptr_eq(&one.images[0], &two.images[1]));
}

#[test]
fn users_images_keep_their_mean_and_green_points_up() {
    let folder = tempfile::tempdir().unwrap();
    let text = "materials.own.layers = [{ diffuse = 'color.png', normal = 'normal.png' }]";
    let scene = scene_in(folder.path(), text);
    let error = material_textures(&scene).err().unwrap();
    assert!(error.to_string().contains("color.png"));

    paint(&folder.path().join("color.png"), 40, |x, _| {
        [255 * (x % 2) as u8, 0, 255, 255]
    });
    paint(&folder.path().join("normal.png"), 3, |_, _| {
        [128, 204, 230, 255]
    });
    let image = &material_textures(&scene).unwrap().images[0];
    assert!(image.mean.abs_diff_eq(Vec3::new(0.5, 0.0, 1.0), 0.01));
    let normal = Color(*image.normal.bytes.first_chunk().unwrap()).linear() * 255.0;
    assert!(normal.truncate().abs_diff_eq(Vec2::new(128.0, 51.0), 1.0));
    assert_eq!(image.maps().map(|map| map.side), [TEXTURE_SIDE; 2]);
}

#[test]
fn the_most_images_that_a_scene_can_name_fit_the_limit() {
    assert_eq!([0, 36, 37].map(max_side), [2048, 2048, 1024]);
    assert_eq!(max_side(2 * MAX_SCENE_MATERIALS * MAX_LAYERS), 1024);
    let image = LayerImage::photographed(image::RgbImage::new(1025, 2).into(), 1024);
    assert_eq!(image.albedo.side, 1024);
}

#[test]
fn the_cache_keeps_no_more_than_its_bytes_but_finds_all_that_is_in_use() {
    let image = || {
        let [albedo, normal] = [(); 2].map(|()| Map {
            side: 1,
            bytes: vec![0; 4],
        });
        LayerImage {
            albedo,
            normal,
            mean: Vec3::ZERO,
            relief: 0.0,
        }
    };
    let mut cache = Cache::new(16);
    let in_use = cache.insert(0, image());
    let idle = [1, 2, 3].map(|key| Arc::downgrade(&cache.insert(key, image())));
    assert_eq!(idle.each_ref().map(|it| it.strong_count()), [0, 1, 1]);
    assert!(cache.get(&1).is_none() && cache.get(&2).is_some());
    assert!(Arc::ptr_eq(&cache.get(&0).unwrap(), &in_use));
    assert_eq!(idle.each_ref().map(|it| it.strong_count()), [0, 1, 0]);
}

#[test]
fn an_unknown_texture_is_named_with_the_choices() {
    let text = "materials.soil.layers = [{ texture = 'lava' }]";
    let message = Scene::parse(text, "").unwrap_err().to_string();
    assert!(
        message.contains("lava") && message.contains("moss"),
        "{message}"
    );
}
