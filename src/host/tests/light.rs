//! Properties of the light that hold whatever its look.

use super::rig::{HILLS, Rig, STEP_S, check, difference, mean, most};
use crate::scene::Sun;

#[test]
fn settled_frames_do_not_shimmer() {
    let mut rig = Rig::new(&["species.test={ density = 300 }", "sky.clouds=0.4"]);
    let mut view = rig.standing([0.0, 0.0]);
    // A mover out of sight makes every frame a new one, as most are in a game.
    for (case, settings) in [
        ("at rest", &[][..]),
        (
            "with a mover behind",
            &["movers=[{ path = [[0, 90], [0, 190]] }]"][..],
        ),
    ] {
        rig.set(settings);
        let mut frame = |_| {
            view.time_s += STEP_S;
            rig.draw(&view);
            rig.picture()
        };
        let pictures: Vec<_> = (0..32).map(&mut frame).collect();
        let steps = pictures[26..]
            .windows(2)
            .map(|pair| difference(&pair[0], &pair[1]));
        check(case, mean(steps), ..0.5);
    }
}

#[test]
fn a_still_keeps_its_brightness_as_samples_add_up() {
    let mut rig = Rig::new(&["grass.mode=off", "render.quality=low"]);
    rig.resize(16, 16);
    let view = rig.view([0.0, 0.0], 1.7, 0.0, 40.0);
    let [few, many] = [8, 592].map(|more| {
        (0..more).for_each(|_| rig.draw(&view));
        mean(rig.luminances())
    });
    check("600 samples over 8", many / few, 0.999..1.001);
}

#[test]
fn radiance_is_finite_under_any_sun() {
    let everything = [
        "wind.speed=5",
        "sky.clouds=0.4",
        "species.test.head.kind=plume",
        "movers=[{ path = [[0, -3]], figure = true }]",
    ];
    let mut rig = Rig::new(&[HILLS, &everything].concat());
    let level_m = rig.ground([0.0, 0.0].into()) - 1.0;
    rig.set(&[&format!("water.level={level_m}")]);
    for elevation in [-10.0, -4.0, -0.5, 0.0, 1.0, 15.0, 60.0, 90.0] {
        // Along the ground, straight at the sun, and straight away from it.
        for (bearing_deg, pitch_deg) in [(0.0, -15.0), (0.0, elevation), (180.0, -elevation)] {
            let mut view = rig.view([0.0, 0.0], 1.7, bearing_deg, pitch_deg);
            view.sun = Some(Sun {
                elevation,
                azimuth: 0.0,
                ..Sun::default()
            });
            rig.draw(&view);
            let pixels = rig.offscreen.radiance().unwrap().pixels;
            let channels = pixels.as_flattened();
            let is_light = |channel: &f32| channel.is_finite() && *channel >= 0.0;
            assert!(channels.iter().all(is_light), "{elevation} {pitch_deg}");
            assert!(
                most(channels.iter().copied()) > 0.0,
                "{elevation} {pitch_deg}"
            );
            // A clamp would turn a NaN into its limit, which only the sun itself may reach.
            if bearing_deg == 180.0 {
                assert!(most(channels.iter().copied()) < 100.0, "{elevation}");
            }
        }
    }
}

#[test]
fn both_faces_of_a_blade_are_lit_alike_from_above() {
    // Straight, upright blades that face every way differ in nothing but the face that they show.
    let mut rig = Rig::new(&[
        "species.test={ density = 60, width = [0.04, 0.05], tilt = [0, 0], bend = [0, 0], \
         side_curve = [0, 0], clump = { facing = 0, splay = 0 } }",
    ]);
    rig.resize(160, 160);
    let mut view = rig.view([0.0, 0.0], 3.0, 0.0, -90.0);
    view.camera.fov_deg = 90.0;
    for elevation in [80, 25] {
        rig.set(&[&format!("sun.elevation={elevation}")]);
        rig.draw_afresh(&view);
        let (pixels, luminances) = (rig.pixels_with_blades(), rig.luminances());
        let [front, back] = [1.0, -1.0].map(|side| {
            let shown = pixels.iter().zip(&luminances);
            let faced =
                shown.filter(|((_, blade), _)| blade.is_some_and(|it| it.face * side > 0.2));
            assert!(faced.clone().count() > 300);
            mean(faced.map(|(_, luminance)| *luminance))
        });
        check("backs over fronts", back / front, 0.85..1.15);
    }

    // Nor does the field pulse as gusts turn blades over.
    rig.set(&["wind.speed=8", "species.test={ density = 150 }"]);
    view.camera.position.y = 5.0;
    let frames = [0; 4].map(|_| {
        view.time_s += 1.7;
        rig.draw(&view);
        mean(rig.luminances())
    });
    let usual = mean(frames);
    check("pulse", most(frames.map(|it| it / usual - 1.0)), ..0.2);
}
