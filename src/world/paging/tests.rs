use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex};

use glam::DVec3;

use super::*;
use crate::world::chunk::{HEIGHTS_SIDE, SAMPLES_SIDE};
use crate::world::tests::{FLAT, paint, scene, scene_in};
use crate::world::{ChunkSource, GroundSample};

/// Chunks whose levels disagree, served one at a time and only as far as the test allows.
#[derive(Default)]
struct Mock {
    altitude_m: f32,
    /// Levels under this do not exist.
    finest: u8,
    failing: AtomicBool,
    /// The keys asked for, and how many of them may be answered.
    log: Mutex<(Vec<ChunkKey>, usize)>,
    opened: Condvar,
}

impl Mock {
    fn allow(&self, loads: usize) {
        self.log.lock().unwrap().1 = loads;
        self.opened.notify_all();
    }

    fn asked(&self) -> Vec<ChunkKey> {
        self.log.lock().unwrap().0.clone()
    }

    fn serve(self, loads: usize) -> (Arc<Self>, World) {
        self.allow(loads);
        let mock = Arc::new(self);
        (mock.clone(), World::with_source(scene(""), mock).unwrap())
    }
}

impl ChunkSource for Mock {
    fn load(&self, key: ChunkKey) -> Result<Option<Chunk>, Error> {
        let mut log = self.log.lock().unwrap();
        log.0.push(key);
        drop(self.opened.wait_while(log, |log| log.0.len() > log.1));
        if self.failing.load(Ordering::Relaxed) {
            return Err(Error::Invalid("down".into()));
        }
        // Each level is a metre higher than the last, and slopes up to the east.
        let height = |i: usize| {
            let x_m = key.corner_m().x + ((i % HEIGHTS_SIDE) as f64 - 1.0) * key.spacing_m();
            self.altitude_m + f32::from(key.level) + x_m as f32 / 1024.0
        };
        let mut sample = GroundSample {
            stature: key.level,
            ..GroundSample::default()
        };
        sample.species[usize::from(key.level % 8)] = 1;
        Ok((key.level >= self.finest).then(|| {
            Chunk::new(
                (0..HEIGHTS_SIDE * HEIGHTS_SIDE).map(height).collect(),
                vec![sample; SAMPLES_SIDE * SAMPLES_SIDE].into(),
            )
        }))
    }

    fn concurrency(&self) -> usize {
        1
    }
}

const ALL: usize = usize::MAX;

fn eye(x: f64, y: f64, z: f64) -> Camera {
    Camera::new(DVec3::new(x, y, z), 0.0, 0.0)
}

/// Updates, with no time passing, until `done`.
fn update_until(residency: &mut Residency, camera: &Camera, done: impl Fn(&Residency) -> bool) {
    for _ in 0..60_000 {
        residency.update(camera, 0.0);
        if done(residency) {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    panic!("still {} pending", residency.pending());
}

fn page_at(residency: &Residency, level: usize, point_m: DVec2) -> &Page {
    let ChunkKey { x, z, .. } = ChunkKey::containing(level, point_m);
    &residency.pages()[level * 64 + z.rem_euclid(8) as usize * 8 + x.rem_euclid(8) as usize]
}

fn revisions(residency: &Residency) -> Vec<u64> {
    residency.pages().iter().map(|page| page.revision).collect()
}

fn resident(residency: &Residency) -> usize {
    residency
        .pages()
        .iter()
        .filter(|page| page.chunk.is_some())
        .count()
}

#[test]
fn finishing_fills_all_that_shaders_read_in_every_quadrant_and_far_away() {
    let mut residency = Residency::new(&Mock::default().serve(ALL).1);
    for [x, z] in [
        [0.0, 0.0],
        [-32.0, 31.9],
        [95.0, -700.0],
        [-100_000.0, -100_001.5],
    ] {
        residency.finish(&eye(x, x / 1024.0 + 2.0, z)).unwrap();
        assert!(residency.is_whole() && residency.pending() == 0);
        assert!((residency.eye_height_m() - 2.0).abs() < 1e-3);
        for (level, step) in (0..LEVELS).flat_map(|level| (0..200).map(move |step| (level, step))) {
            let reach_m = f64::from(if level == TOP { 96 } else { 192 } << level);
            let point_m = DVec2::new(x, z)
                + DVec2::from_angle(step.into()) * reach_m * (f64::from(step) / 199.0).sqrt();
            let page = page_at(&residency, level, point_m);
            assert_eq!(page.key, ChunkKey::containing(level, point_m));
            assert!(page.chunk.is_some() && page.fade == 1.0);
        }
        let distinct: HashSet<_> = revisions(&residency).into_iter().collect();
        assert!(distinct.len() == LEVELS * 64 && !distinct.contains(&0));
    }
}

#[test]
fn levels_are_chosen_by_height_above_the_ground_not_by_altitude() {
    let (mock, world) = Mock {
        altitude_m: 3000.0,
        ..Mock::default()
    }
    .serve(ALL);
    let mut residency = Residency::new(&world);
    residency.finish(&eye(0.0, 4000.0, 0.0)).unwrap();
    assert_eq!(mock.asked().iter().map(|key| key.level).min(), Some(3));
    residency.finish(&eye(0.0, 3002.0, 0.0)).unwrap();
    assert_eq!(residency.ground(0.0, 0.0), 3000.0);
}

#[test]
fn a_steady_frame_changes_and_loads_nothing() {
    let (mock, world) = Mock::default().serve(ALL);
    let (mut residency, camera) = (Residency::new(&world), eye(5.0, 2.0, 5.0));
    residency.finish(&camera).unwrap();
    let before = (revisions(&residency), mock.asked().len());
    residency.set_world(&world.with_scene(scene("wind.speed = 9")).unwrap());
    residency.update(&camera, 0.1);
    residency.finish(&camera).unwrap();
    assert_eq!((revisions(&residency), mock.asked().len()), before);
    assert_eq!(before.1, resident(&residency));
}

#[test]
fn loads_go_top_first_then_by_error_on_the_screen() {
    let (mock, world) = Mock::default().serve(ALL);
    Residency::new(&world).finish(&eye(0.0, 2.0, 0.0)).unwrap();
    let asked = mock.asked();
    assert!(asked.is_sorted_by_key(|key| key.level < 9));
    let under_eye = asked.iter().filter(|key| (key.x, key.z) == (0, 0));
    assert!(under_eye.is_sorted_by(|a, b| a.level >= b.level));
    // The finest ground in view comes before distant ground behind the eye.
    assert!(
        asked.iter().position(|key| (key.level, key.z) == (0, -4))
            < asked.iter().position(|key| (key.level, key.z) == (8, 2))
    );
    let place = |z| {
        asked
            .iter()
            .position(|&key| key == ChunkKey { level: 0, x: 0, z })
            .unwrap()
    };
    assert!(place(-1) < place(-3) && place(-3) < place(2));
}

#[test]
fn a_stalled_source_blocks_no_frame_and_requests_left_behind_are_dropped() {
    let (mock, world) = Mock::default().serve(0);
    let mut residency = Residency::new(&world);
    update_until(&mut residency, &eye(0.0, 2.0, 0.0), |_| {
        mock.asked().len() == 1
    });
    assert!(!residency.is_whole() && residency.pending() > 400);
    let far = eye(0.0, 2.0, 5e6);
    residency.update(&far, 0.0);
    mock.allow(ALL);
    residency.finish(&far).unwrap();
    assert!(mock.asked()[1..].iter().all(|key| key.corner_m().y > 4e6));
}

#[test]
fn a_chunk_fades_in_only_if_it_arrives_in_view_and_its_descendants_follow() {
    let (_, world) = Mock::default().serve(ALL);
    let (mut residency, camera) = (Residency::new(&world), eye(0.0, 2.0, 0.0));
    update_until(&mut residency, &camera, |residency| {
        residency.pending() == 0
    });
    assert!(residency.is_whole());
    assert_eq!(residency.ground(0.0, 0.0), 9.0);
    // This page starts exactly 192 cells from the eye.
    assert_eq!(
        page_at(&residency, 8, DVec2::new(200.0 * 256.0, 0.0)).fade,
        1.0
    );

    let shown = |residency: &Residency| {
        [0, 8, 9].map(|level| page_at(residency, level, DVec2::ZERO).revision)
    };
    let before = shown(&residency);
    residency.update(&camera, 0.25);
    let after = shown(&residency);
    assert_eq!(page_at(&residency, 8, DVec2::ZERO).fade, 0.5);
    assert!(after[0] != before[0] && after[1] != before[1] && after[2] == before[2]);
    assert!((0.9..=1.1).contains(&residency.ground(0.0, 0.0)));
    residency.update(&camera, 0.25);
    assert_eq!(page_at(&residency, 8, DVec2::ZERO).fade, 1.0);
}

#[test]
fn bounds_hold_whatever_is_shown_while_chunks_arrive() {
    /// The height that a level shows at a point, and the levels that have a share in it.
    fn shown(residency: &Residency, level: usize, point_m: DVec2) -> (f32, u16) {
        let page = page_at(residency, level, point_m);
        let own = page.chunk.as_ref().map_or(0.0, |chunk| {
            chunk.surface_height(page.key.cells_to(point_m))
        });
        if page.fade == 1.0 {
            return (own, 1 << level);
        }
        let (parent, levels) = shown(residency, level + 1, point_m);
        (
            parent + (own - parent) * page.fade,
            levels | u16::from(page.fade > 0.0) << level,
        )
    }

    let (mock, world) = Mock::default().serve(0);
    let (mut residency, camera) = (Residency::new(&world), eye(-700.0, 2.0, 300.0));
    for loads in [30, 130, 250, 420] {
        mock.allow(loads);
        update_until(&mut residency, &camera, |residency| {
            resident(residency) == loads
        });
        residency.update(&camera, 0.3);
        for (level, step) in (0..TOP).flat_map(|level| (0..190).map(move |step| (level, step))) {
            let point_m =
                camera.position.xz() + DVec2::from_angle(step.into()) * f64::from(step << level);
            let bounds =
                residency.bounds(level, (point_m / f64::from(16 << level)).floor().as_ivec2());
            for (height_m, levels) in
                [level, level + 1].map(|level| shown(&residency, level, point_m))
            {
                assert!(bounds.low_m - 1e-3 <= height_m && height_m <= bounds.high_m + 1e-3);
                let shown = (levels | levels >> 8) as u8;
                assert!((0..8).all(|index| bounds.species[index] >= shown >> index & 1));
                assert!(u32::from(bounds.stature) >= levels.ilog2());
            }
        }
    }
    mock.allow(ALL);
    residency.finish(&camera).unwrap();
    let (low_m, high_m) = (-704.0 / 1024.0, 1.0 - 688.0 / 1024.0);
    assert_eq!(
        residency.bounds(0, IVec2::new(-44, 18)),
        PatchBounds {
            has_trees: false,
            low_m,
            high_m,
            species: std::array::from_fn(|index| u8::from(index < 2)),
            stature: 1
        }
    );
}

#[test]
fn failed_loads_are_reported_and_tried_again_later() {
    let (mock, world) = Mock {
        failing: true.into(),
        ..Mock::default()
    }
    .serve(ALL);
    let (mut residency, camera) = (Residency::new(&world), eye(0.0, 2.0, 0.0));
    update_until(&mut residency, &camera, |residency| {
        residency.pending() > 0 && !residency.loading
    });
    assert_eq!(mock.asked().len(), residency.pending());
    mock.failing.store(false, Ordering::Relaxed);
    residency.update(&camera, 1.0);
    update_until(&mut residency, &camera, |residency| {
        residency.pending() == 0
    });

    mock.failing.store(true, Ordering::Relaxed);
    let moved = eye(0.0, 2.0, 900.0);
    assert_eq!(residency.finish(&moved).unwrap_err().to_string(), "down");
}

#[test]
fn a_parent_stands_in_for_chunks_that_do_not_exist() {
    let (_, world) = Mock {
        finest: 3,
        ..Mock::default()
    }
    .serve(ALL);
    let mut residency = Residency::new(&world);
    residency.finish(&eye(0.0, 5.0, 0.0)).unwrap();
    assert_eq!((residency.pending(), residency.ground(0.0, 0.0)), (0, 3.0));
    assert_eq!(world.ground(0.0, 0.0).unwrap(), 3.0);
}

#[test]
fn old_ground_is_shown_until_new_ground_replaces_it() {
    let mut residency = Residency::new(&Mock::default().serve(ALL).1);
    residency.finish(&eye(0.0, 2.0, 0.0)).unwrap();
    let (mock, raised) = Mock {
        altitude_m: 900.0,
        ..Mock::default()
    }
    .serve(0);
    residency.set_world(&raised);
    residency.update(&eye(0.0, 2.0, 0.0), 0.1);
    assert!(residency.is_whole() && residency.ground(0.0, 0.0) == 0.0);
    mock.allow(ALL);
    residency.finish(&eye(0.0, 902.0, 0.0)).unwrap();
    assert_eq!(residency.ground(0.0, 0.0), 900.0);
}

#[test]
fn repainting_an_image_remakes_only_the_chunks_under_the_stroke() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map.png");
    let scene = scene_in(
        folder.path(),
        &format!("{FLAT}grass.density_map.file = 'map.png'"),
    );
    paint(&path, 256, |_, _| [255; 4]);
    let (first, camera) = (World::open(scene.clone()).unwrap(), eye(0.0, 2.0, 0.0));
    let mut residency = Residency::new(&first);
    residency.finish(&camera).unwrap();

    let stroke = |x, y| (30..64).contains(&x) && (150..160).contains(&y);
    paint(&path, 256, |x, y| {
        if stroke(x, y) {
            [0, 0, 0, 255]
        } else {
            [255; 4]
        }
    });
    let second = first.with_scene(scene).unwrap();
    residency.set_world(&second);
    assert!((1..=4 * LEVELS).contains(&residency.pending()));
    residency.finish(&camera).unwrap();
    assert_eq!(second.query(-80.0, 27.0, 0.0).unwrap().species, None);
    for page in residency
        .pages()
        .iter()
        .filter(|page| page.key.x.abs() < 3 && page.key.z.abs() < 2)
    {
        if let Some(chunk) = &page.chunk {
            assert!(
                **chunk == second.source().load(page.key).unwrap().unwrap(),
                "{:?}",
                page.key
            );
        }
    }
}
