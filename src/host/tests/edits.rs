//! A host that changes its ground.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use glam::DVec2;

use super::rig::{Rig, STEP_S, check, difference, scene};
use crate::render::View;
use crate::world::{HeightSource, World};

/// On the corner of four chunks at every level, where an edit touches the most.
const CENTER: DVec2 = DVec2::ZERO;

/// Level ground, in which a crater 1 m across can be dug, and where its grass can be taken away.
#[derive(Default)]
struct Diggable {
    is_dug: AtomicBool,
    is_bare: AtomicBool,
    asked: AtomicU32,
}

impl HeightSource for Diggable {
    fn height(&self, x: f64, z: f64, spacing_m: f64) -> f32 {
        self.asked.fetch_add(1, Relaxed);
        -f32::from(
            self.is_dug.load(Relaxed) && spacing_m <= 1.0 && CENTER.distance([x, z].into()) < 0.5,
        )
    }

    fn density(&self, x: f64, z: f64, _: f64) -> f32 {
        f32::from(!(self.is_bare.load(Relaxed) && CENTER.distance([x, z].into()) < 2.5))
    }
}

fn settled() -> (Arc<Diggable>, Rig, View<'static>) {
    let ground = Arc::new(Diggable::default());
    let mut rig = Rig::of(&World::with_heights(scene(&[]), ground.clone()).unwrap());
    let view = rig.view(CENTER + DVec2::Y, 5.0, 0.0, -80.0);
    rig.draw(&view);
    assert!(ground.asked.swap(0, Relaxed) > 100_000);
    (ground, rig, view)
}

/// Three frames that do not wait for the ground.
fn play(rig: &mut Rig, view: &View) {
    for step in 1..=3 {
        rig.draw(&View {
            time_s: f64::from(step) * STEP_S,
            wait_for_ground: false,
            ..view.clone()
        });
    }
}

#[test]
fn a_crater_asks_for_few_heights_and_shows_within_three_frames() {
    let (ground, mut rig, view) = settled();
    assert_eq!(rig.ground(CENTER), 0.0);
    ground.is_dug.store(true, Relaxed);
    rig.world().invalidate(CENTER - 0.5, CENTER + 0.5).unwrap();
    play(&mut rig, &view);
    let lowest_m = (rig.pixels().iter()).fold(0.0, |lowest_m: f64, it| {
        lowest_m.min(it.position.unwrap().y)
    });
    check("depth of the crater", -lowest_m, 0.75..1.01);
    assert_eq!(rig.ground(CENTER), -1.0);

    let edited = rig.still(&view, 1);
    check(
        "heights asked for",
        ground.asked.load(Relaxed).into(),
        1.0..50_000.0,
    );
    let anew = World::with_heights(scene(&[]), ground).unwrap();
    rig.renderer().set_world(&anew).unwrap();
    assert_eq!(difference(&edited, &rig.still(&view, 1)), 0.0);
}

#[test]
fn density_and_exclusions_change_only_where_they_are_said_to() {
    let (ground, mut rig, view) = settled();
    let roots = |rig: &mut Rig| {
        rig.blades()
            .iter()
            .filter(|it| it.at.distance(CENTER) < 1.0)
            .count()
    };
    let whole = roots(&mut rig);
    assert!(whole > 100);
    for is_bare in [true, false] {
        ground.is_bare.store(is_bare, Relaxed);
        rig.world().invalidate(CENTER - 2.5, CENTER + 2.5).unwrap();
        play(&mut rig, &view);
        assert_eq!(roots(&mut rig), if is_bare { 0 } else { whole });
    }
    rig.set(&["exclude=[{ shape = 'circle', center = [0, 0], radius = 2.5 }]"]);
    rig.draw(&view);
    assert_eq!(roots(&mut rig), 0);
    check(
        "heights asked for",
        ground.asked.load(Relaxed).into(),
        ..50_000.0,
    );

    let error = rig.world().invalidate(DVec2::NAN, CENTER).unwrap_err();
    assert!(error.to_string().contains("finite corners"), "{error}");
    let error = World::open(scene(&[]))
        .unwrap()
        .invalidate(CENTER, CENTER)
        .unwrap_err();
    assert!(error.to_string().contains("scene's own"), "{error}");
}
