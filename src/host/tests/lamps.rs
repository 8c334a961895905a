//! Point and spot lights.

use glam::{DVec3, Vec3};

use super::rig::{Rig, check, difference, mean};
use crate::render::{Lamp, View};

const NIGHT: [&str; 3] = ["version=2", "sun.elevation=-30", "wind.speed=0"];

/// What lamps add to the luminance of each pixel, with what it shows.
fn added(rig: &mut Rig, view: &View, lamps: &[Lamp]) -> Vec<(DVec3, f32)> {
    rig.draw_afresh(view);
    let dark = rig.luminances();
    rig.draw_afresh(&View {
        lamps,
        ..view.clone()
    });
    let lit = rig.pixels().into_iter().zip(rig.luminances()).zip(dark);
    lit.filter_map(|((pixel, lit), dark)| Some((pixel.position?, lit - dark)))
        .collect()
}

fn mean_near(light: &[(DVec3, f32)], center: DVec3, radii_m: std::ops::Range<f64>) -> f64 {
    let near = light
        .iter()
        .filter(|it| radii_m.contains(&it.0.distance(center)));
    mean(near.map(|it| it.1))
}

#[test]
fn a_lamp_falls_off_to_its_range_and_a_spot_keeps_to_its_cone() {
    let mut rig = Rig::new(&[&NIGHT[..], &["grass.mode='off'"]].concat());
    let view = rig.view([0.0, 0.0], 12.0, 0.0, -89.0);
    let at = |height_m: f64, range_m| Lamp::point(DVec3::Y * height_m, Vec3::ONE, range_m);
    let [low, high] = [3.0, 6.0].map(|it| {
        mean_near(
            &added(&mut rig, &view, &[at(it, 100.0)]),
            DVec3::ZERO,
            0.0..0.8,
        )
    });
    check("light at half the distance", low / high, 3.5..4.3);
    let short = added(&mut rig, &view, &[at(3.0, 5.0)]);
    check(
        "light past the range",
        mean_near(&short, DVec3::ZERO, 4.1..7.0) / low,
        -0.001..0.001,
    );
    let spot = added(
        &mut rig,
        &view,
        &[at(3.0, 100.0).spot(Vec3::NEG_Y, [50.0, 70.0])],
    );
    check(
        "light in the cone",
        mean_near(&spot, DVec3::ZERO, 0.0..0.8) / low,
        0.99..1.01,
    );
    check(
        "light beside it",
        mean_near(&spot, DVec3::ZERO, 2.2..5.0) / low,
        -0.001..0.001,
    );
    let many = added(
        &mut rig,
        &view,
        &[Lamp::point(DVec3::Y * 3.0, Vec3::splat(1.0 / 64.0), 100.0); 64],
    );
    check(
        "light of 64 small ones",
        mean_near(&many, DVec3::ZERO, 0.0..0.8) / low,
        0.99..1.01,
    );
}

#[test]
fn a_lamp_lights_leaves_from_both_sides_and_a_scene_s_is_the_same() {
    let mut rig = Rig::new(&NIGHT);
    let view = rig.view([0.0, 0.0], 0.8, 0.0, -10.0);
    let lamp = |z: f64| [Lamp::point(DVec3::new(0.0, 1.0, z), Vec3::splat(4.0), 25.0)];
    let [front, back] = [-1.0, -5.0].map(|z| {
        let light = added(&mut rig, &view, &lamp(z));
        mean(
            light
                .iter()
                .filter(|it| it.0.y > 0.3 && (it.0.z + 3.0).abs() < 0.5)
                .map(|it| it.1),
        )
    });
    check(
        "light from behind, over that from the front",
        back / front,
        0.3..3.0,
    );

    let given = rig.still(
        &View {
            lamps: &lamp(-5.0),
            ..view.clone()
        },
        1,
    );
    check(
        "change in the picture",
        difference(&given, &rig.still(&view, 1)),
        3.0..,
    );
    rig.set(&["lights=[{ position = [0, 1, -5], color = '#ffffff', intensity = 4, glow = 0 }]"]);
    assert_eq!(difference(&given, &rig.still(&view, 1)), 0.0);

    let lamps = &[Lamp::point(DVec3::NAN, Vec3::ONE, 1.0)];
    let error = rig.offscreen.draw(&View { lamps, ..view }).unwrap_err();
    assert!(error.to_string().contains("lamps are not valid"), "{error}");
}
