//! Anything can change between two frames, and leaves nothing behind when it changes back.

use glam::{DVec2, DVec3, UVec2};

use super::rig::{Rig, STEP_S, check, difference, mean, scene};
use crate::render::{Error, Overlay, Raster, View};

/// One after another, these touch every table, buffer and texture that depends on the scene.
const CHANGES: &[&str] = &[
    "render.quality=low",
    "render.quality=ultra",
    "grass.density=0",
    "grass.density=6",
    "render.quality=medium",
    "grass.mode=cards",
    "cards.density=0",
    "grass.mode=off",
    "grass.mode=blades",
    "grass.distance=1",
    "grass.distance=30",
    "species.test.height=0.05,0.1",
    "species.more={ density = 10, head.kind = 'ear', grows.share = 0.5 }",
    "species.test=none",
    "exclude=[{ shape = 'circle', center = [0, -3], radius = 1 }]",
    "movers=[{ path = [[1, -3], [1, -9]], figure = true }]",
    "trample={ hold = 0, recovery = 0.1 }",
    "wind={ speed = 40, gustiness = 1, gust_size = 1 }",
    "materials.turf.layers=[{ texture = 'sand' }]",
    "seed=2",
    "water.level=0.5",
    "sky={ haze = 8, clouds = 1, cloud_height = 200 }",
    "sun={ elevation = 5, azimuth = 10 }",
    "render.exposure=1",
    "render.bloom=0",
    "render.handover_width=0",
];

#[test]
fn any_setting_can_change_between_two_frames() {
    let mut rig = Rig::new(&[]);
    let first = rig.standing([0.0, 0.0]);
    let at_first = rig.still(&first, 1);
    let mut view = first.clone();
    for change in CHANGES {
        rig.set(&[change]);
        view.time_s += STEP_S;
        rig.draw(&view);
        assert_eq!(rig.stats().blades.dropped, 0, "{change}");
        let luminances = rig.luminances();
        assert!(luminances.iter().all(|it| it.is_finite()), "{change}");
        let lower_half = &luminances[luminances.len() / 2..];
        assert!(
            mean(lower_half.iter().copied()) > 0.003,
            "black after {change}"
        );
    }
    let fresh = Rig::of(rig.world()).still(&first, 1);
    check(
        "from a new renderer",
        difference(&rig.still(&first, 1), &fresh),
        ..0.1,
    );
    rig.set_scene(scene(&[]));
    check(
        "from the first picture",
        difference(&rig.still(&first, 1), &at_first),
        ..0.1,
    );
}

/// Nothing is read back until the end, so what is replaced is still in use on the GPU.
#[test]
fn the_size_and_the_buffers_can_change_while_frames_are_in_flight() {
    let mut rig = Rig::new(&[]);
    let (first, size) = (rig.standing([0.0, 0.0]), rig.renderer().size());
    let at_first = rig.still(&first, 1);
    let mut view = first.clone();
    for (width, height, change, raster) in [
        (1, 1, "grass.density=20", Raster::Hybrid),
        (131, 3, "grass.mode=cards", Raster::Hardware),
        (5, 67, "grass.density=1", Raster::Hybrid),
        (65, 65, "grass.mode=blades", Raster::Hardware),
        (size.x, size.y, "seed=1", Raster::Hybrid),
    ] {
        rig.resize(width + 1, height);
        rig.resize(width, height);
        rig.set(&[change]);
        (view.time_s, view.raster) = (view.time_s + STEP_S, raster);
        rig.draw(&view);
    }
    check("difference", difference(&rig.picture(), &at_first), ..0.1);
}

#[test]
fn a_bad_size_or_view_is_refused_and_drawing_goes_on() {
    let mut rig = Rig::new(&[]);
    assert!(matches!(rig.offscreen.picture(), Err(Error::Invalid(_))));
    let good = rig.standing([0.0, 0.0]);
    let at_first = rig.still(&good, 1);
    for size in [UVec2::new(120, 0), UVec2::MAX] {
        let message = rig.renderer().resize(size).unwrap_err().to_string();
        assert!(message.contains("choose a size"), "{message}");
    }
    let spoilers: [fn(&mut View); 5] = [
        |view| view.camera.position = DVec3::NAN,
        |view| view.camera.position.x = 1e12,
        |view| view.camera.fov_deg = 0.0,
        |view| view.time_s = f64::INFINITY,
        |view| view.probes = &[DVec2::ZERO; 65],
    ];
    for spoil in spoilers {
        let mut view = good.clone();
        spoil(&mut view);
        assert!(matches!(rig.offscreen.draw(&view), Err(Error::Invalid(_))));
    }
    check(
        "difference",
        difference(&rig.still(&good, 1), &at_first),
        ..0.1,
    );
}

#[test]
fn overlays_come_and_go_without_a_trace() {
    let mut rig = Rig::new(&["wind.speed=4"]);
    let mut view = rig.standing([0.0, 0.0]);
    let plain = rig.still(&view, 1);
    view.overlays = Overlay::ALL.iter().copied().collect();
    check("with all", difference(&rig.still(&view, 1), &plain), 5.0..);
    view.overlays = Default::default();
    check("with none", difference(&rig.still(&view, 1), &plain), ..0.1);
}
