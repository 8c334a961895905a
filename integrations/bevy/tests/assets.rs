//! Scenes and height maps as assets, with no GPU.

use std::fs;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy_sward::sward::scene::{Event, EventKind, Shape};
use bevy_sward::{Grass, GrassWorld, Ground, SwardPlugin};

/// Runs the app until its world is as wanted.
fn world_when(app: &mut App, is_wanted: impl Fn(&GrassWorld) -> bool) -> GrassWorld {
    let deadline = Instant::now() + Duration::from_secs(60);
    while Instant::now() < deadline {
        app.update();
        if let Some(world) = app
            .world_mut()
            .query::<&GrassWorld>()
            .iter(app.world())
            .find(|it| is_wanted(it))
        {
            return world.clone();
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("the world never became so");
}

#[test]
fn a_saved_scene_and_a_changed_height_map_are_grown_again() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("assets");
    fs::create_dir_all(&folder).unwrap();
    let save = |speed: &str| {
        fs::write(
            folder.join("my.sward.toml"),
            format!("wind.speed = {speed}"),
        )
        .unwrap()
    };
    save("1");
    let mut app = App::new();
    let assets = AssetPlugin {
        file_path: folder.display().to_string(),
        watch_for_changes_override: Some(true),
        ..default()
    };
    app.add_plugins((SwardPlugin, MinimalPlugins, assets, ImagePlugin::default()))
        .finish();

    let size = Extent3d {
        width: 2,
        height: 2,
        ..default()
    };
    let image = Image::new(
        size,
        TextureDimension::D2,
        vec![0, 255, 0, 255],
        TextureFormat::R8Unorm,
        default(),
    );
    let image = app.world_mut().add_asset(image);
    let ground = Ground::HeightMap {
        image: image.clone(),
        size: Vec3::new(200.0, 8.0, 200.0),
    };
    let grass = Grass::new(app.world().load_asset("my.sward.toml")).on(ground);
    app.world_mut().spawn(grass);
    let world = world_when(&mut app, |_| true);
    assert_eq!(
        [-100.0, 50.0].map(|x| world.ground(x, 0.0).unwrap()),
        [0.0, 6.0]
    );

    let height_m = |world: &GrassWorld| world.query(0.0, 0.0, 9.0).unwrap().grass_height_m;
    assert!(height_m(&world) > 0.1);
    world
        .mark(Event::new(
            EventKind::Cut,
            0.0,
            Shape::circle([0.0; 2], 2.0),
        ))
        .unwrap();
    save("7");
    let world = world_when(&mut app, |it| it.scene().wind.speed == 7.0);
    assert!(height_m(&world) < 0.06, "marks outlive a reload");

    app.world_mut()
        .resource_mut::<Assets<Image>>()
        .get_mut(&image)
        .unwrap()
        .data = Some(vec![255; 4]);
    world_when(&mut app, |it| it.ground(0.0, 0.0).unwrap() == 8.0);
}
