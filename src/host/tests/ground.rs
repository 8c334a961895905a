//! The ground as it is drawn: whole while it loads, and true to a height file.

use std::path::Path;
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex};

use glam::{DVec2, Vec3Swizzles};

use super::read_back::Pixel;
use super::rig::{Rig, SIZE, check, mean, most, scene};
use crate::Camera;
use crate::gpu::shaders::{KIND_PLANT, KIND_TERRAIN};
use crate::render::View;
use crate::scene::Scene;
use crate::world::{Chunk, ChunkKey, ChunkSource, Error, World};

/// A source that loads one chunk for each ticket that it is sent.
struct Rationed {
    source: Arc<dyn ChunkSource>,
    tickets: Mutex<Receiver<()>>,
}

impl ChunkSource for Rationed {
    fn load(&self, key: ChunkKey) -> Result<Option<Chunk>, Error> {
        // Once the test has ended there are no more tickets, and no need of them.
        let _ = self.tickets.lock().unwrap().recv();
        self.source.load(key)
    }

    fn concurrency(&self) -> usize {
        2
    }
}

/// Checks the last frame, whose camera must be level. Its columns are then upright planes, so in each
/// the sky lies above all the ground.
fn assert_no_sky_in_the_ground(rig: &mut Rig, frame: u32) {
    let (pixels, width) = (rig.pixels_with_blades(), rig.frame().size_px.x as usize);
    let is_sky = |pixel: &Pixel| pixel.position.is_none();
    for x in 0..width {
        let mut column = pixels[x..].iter().step_by(width).map(|(pixel, _)| pixel);
        let mut from_ridge = column.clone().skip_while(|pixel| !pixel.is(KIND_TERRAIN));
        assert!(
            !from_ridge.any(is_sky) && !column.next_back().is_some_and(is_sky),
            "in column {x} of frame {frame}"
        );
    }

    // A blade that leans out over a ridge has sky beneath it, and rightly. So would one that was left
    // in the air when the ground changed, and its root tells the two apart.
    let over_sky = (pixels.iter().zip(&pixels[width..])).filter(|(_, (below, _))| is_sky(below));
    for blade in over_sky.filter_map(|((_, blade), _)| *blade) {
        let ground_m = rig.renderer().shown_ground(blade.at.x, blade.at.y);
        let gap_m = blade.altitude_m - f64::from(ground_m);
        assert!(gap_m < 0.01, "a root is {gap_m} m up in frame {frame}");
    }
}

#[test]
fn no_sky_shows_through_the_ground_while_chunks_arrive() {
    const CHUNKS_A_FRAME: usize = 25;
    let scene = scene(&[
        "terrain.noise=[{ kind = 'ridged', size = 700, height = 160, roughness = 0.55 }]",
        "terrain.altitude=500",
    ]);
    let land = World::open(scene.clone()).unwrap();
    let (tickets, receiver) = channel();
    let source = Rationed {
        source: land.source().clone(),
        tickets: Mutex::new(receiver),
    };
    let mut rig = Rig::of(&World::with_source(scene, Arc::new(source)).unwrap());
    rig.resize(192, 108);
    // The eye starts in the deepest valley near by, which the coarse levels fill in.
    let places = (0..25).map(|index| DVec2::new((index % 5).into(), (index / 5).into()) * 90.0);
    let height = |at: &DVec2| land.ground(at.x, at.y).unwrap();
    let valley = places
        .min_by(|a, b| height(a).total_cmp(&height(b)))
        .unwrap();
    let mut view = View::new(Camera::new(valley.extend(0.0).xzy(), 325.0, 0.0), 0.0);
    view.camera.fov_deg = 90.0;

    let (mut loading_frames, mut settled_frames) = (0, 0);
    while settled_frames < 3 {
        assert!(loading_frames < 2000, "the ground never arrived");
        view.time_s += 0.2;
        view.camera.position.x += f64::from(u8::from((4..16).contains(&loading_frames))) * 6.0;
        let at = view.camera.position.xz();
        view.camera.position.y = f64::from(land.ground(at.x, at.y).unwrap()) + 1.7;
        rig.draw(&view);
        (0..CHUNKS_A_FRAME).for_each(|_| tickets.send(()).unwrap());

        assert_no_sky_in_the_ground(&mut rig, loading_frames);
        match rig.stats().pending_chunks {
            0 => settled_frames += 1,
            _ => loading_frames += 1,
        }
    }
    assert!(loading_frames > 10, "{loading_frames}");
}

/// Opens a height file with no options, and checks the first view of it.
fn assert_stands_in_grass(rig: &mut Rig, path: &Path) {
    let mut scene = Scene::open(path).unwrap();
    scene.set("render.quality=low").unwrap();
    rig.set_scene(scene);
    let camera = rig.world().start_camera().unwrap();
    rig.draw(&View {
        wait_for_ground: true,
        ..View::new(camera, 0.0)
    });
    let (pixels, name) = (rig.pixels(), path.file_name().unwrap().display());
    let share = mean(pixels.iter().map(|pixel| pixel.is(KIND_PLANT)));
    check(&format!("share of grass on {name}"), share, 0.05..0.9);
    check(
        "share of sky",
        mean(pixels.iter().map(|it| it.position.is_none())),
        0.05..0.8,
    );

    let eye = camera.position;
    check("eye height", eye.y - rig.ground(eye.xz()), 1.0..2.4);
    let underfoot = rig.world().query(eye.x, eye.z, 0.0).unwrap();
    assert!(underfoot.grass_height_m > 0.05, "{name}: {underfoot:?}");
    let plants = pixels.iter().filter(|pixel| pixel.is(KIND_PLANT));
    let mut near = plants.filter_map(|it| it.position);
    assert!(near.any(|it| it.xz().distance(eye.xz()) < 4.0), "{name}");
    let drawn = pixels.iter().filter(|pixel| pixel.is(KIND_TERRAIN));
    let near = drawn
        .filter_map(|it| it.position)
        .filter(|it| it.distance(eye) < 60.0);
    check(
        "error of the ground",
        most(near.map(|it| it.y - rig.ground(it.xz()))),
        ..0.05,
    );
}

#[test]
fn a_height_file_is_drawn_north_up_with_the_camera_in_its_grass() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("hill.png");
    // One hill, in the top left of the image.
    let height = |column: u32, row: u32| {
        let from_top = DVec2::new(column.into(), row.into()).distance(DVec2::splat(32.0));
        [(60_000.0 * (-(from_top / 30.0).powi(2)).exp()) as u16].into()
    };
    let image = image::ImageBuffer::<image::Luma<u16>, _>::from_fn(129, 129, height);
    image.save(&path).unwrap();
    let mut rig = Rig::new(&[]);
    assert_stands_in_grass(&mut rig, &path);

    let mut treeless = rig.world().scene().clone();
    treeless.trees = Default::default();
    rig.set_scene(treeless);
    let side_m = rig.world().extent_m().unwrap().x;
    rig.draw(&rig.view([0.0, 0.0], side_m, 0.0, -90.0));
    let altitude = |pixel: &Pixel| pixel.position.unwrap().y;
    let top = rig
        .pixels()
        .into_iter()
        .max_by(|a, b| altitude(a).total_cmp(&altitude(b)));
    let from_center = (top.unwrap().sample_px - 0.5 * SIZE.as_vec2()) / SIZE.y as f32;
    check(
        "its place across the picture",
        from_center.x.into(),
        -0.35..-0.15,
    );
    check(
        "its place down the picture",
        from_center.y.into(),
        -0.35..-0.15,
    );
}

#[test]
#[ignore = "needs ../shared/terrain"]
fn real_height_files_open_with_the_camera_in_their_grass() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/terrain");
    let manifest = std::fs::read(folder.join("manifest.json"))
        .unwrap_or_else(|error| panic!("this test needs {}: {error}", folder.display()));
    let files: Vec<serde_json::Value> = serde_json::from_slice(&manifest).unwrap();
    assert!(!files.is_empty(), "the manifest lists no file");
    let mut rig = Rig::new(&[]);
    for file in files {
        let path = folder.join(file["file"].as_str().unwrap());
        assert_stands_in_grass(&mut rig, &path);
    }
}
