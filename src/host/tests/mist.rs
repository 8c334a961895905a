//! Mist: as thick as its keys say, sound under any sun, and free when it is off.

use glam::DVec3;

use super::rig::{Rig, check, difference, mean, most, scene};
use crate::render::View;
use crate::scene::Sun;

/// These share a device, since opening one costs more than they do.
#[test]
fn mist_behaves_as_a_scattering_medium() {
    let rig = &mut Rig::new(&["grass.mode=off"]);
    mist_hides_the_ground_as_the_beer_lambert_law_says(rig);
    mist_is_smooth_and_finite_under_any_sun_and_brightest_towards_it(rig);
    mist_and_blur_have_no_pass_and_no_image_while_they_are_off(rig);
    mist_and_blur_follow_the_size_while_frames_are_in_flight(rig);
}

fn mist_hides_the_ground_as_the_beer_lambert_law_says(rig: &mut Rig) {
    const EYE_M: f64 = 30.0;
    rig.set_scene(scene(&[
        "grass.mode=off",
        "mist={ color = '#000000', patchiness = 0 }",
    ]));
    let view = rig.view([0.0, 0.0], EYE_M, 0.0, -55.0);
    rig.draw(&view);
    let (clear, pixels) = (rig.luminances(), rig.pixels());
    // Each with its optical depth straight down from the eye.
    let thinning = |height_m: f64, scale_m: f64| scale_m * (1.0 - (-height_m / scale_m).exp());
    let level_m = rig.ground([0.0, 0.0].into()) + 10.0;
    for (keys, depth) in [
        (
            format!("valley = 20, level = {level_m}, fade = 8"),
            0.02 * (10.0 + thinning(20.0, 8.0)),
        ),
        (
            "valley = 0, ground = 200, height = 1.5".into(),
            0.2 * thinning(EYE_M, 1.5),
        ),
    ] {
        rig.set(&[&format!("mist={{ {keys} }}")]);
        rig.draw_afresh(&view);
        let misty = rig.luminances();
        let errors = pixels.iter().enumerate().map(|(index, pixel)| {
            let slant = pixel.position.unwrap().distance(view.camera.position) / EYE_M;
            -f64::from(misty[index] / clear[index]).ln() / (depth * slant) - 1.0
        });
        check(&keys, most(errors), ..0.08);
    }
}

fn mist_is_smooth_and_finite_under_any_sun_and_brightest_towards_it(rig: &mut Rig) {
    rig.set_scene(scene(&["grass.mode=off", "sky.clouds=0.4", "wind.speed=5"]));
    let lit = |rig: &mut Rig, view: &View, elevation, azimuth| {
        let sun = Some(Sun {
            elevation,
            azimuth,
            ..Sun::default()
        });
        rig.draw(&View {
            sun,
            time_s: view.time_s + 9.0 * f64::from(elevation + azimuth),
            ..view.clone()
        });
        rig.luminances()
    };
    let mut view = rig.view([0.0, 0.0], 1.7, 0.0, 0.0);
    for keys in [
        "valley = 100, level = 12000, fade = 1, ground = 200, height = 200, patchiness = 1",
        "valley = 1e-6, level = -12000, ground = 1e-6, height = 0.5, patch_size = 5",
    ] {
        rig.set(&[&format!("mist={{ {keys} }}")]);
        for elevation in [-90.0, -6.0, 0.0, 3.0, 90.0] {
            let is_light = |it: &f32| it.is_finite() && *it >= 0.0;
            assert!(
                lit(rig, &view, elevation, 0.0).iter().all(is_light),
                "{keys}: {elevation}"
            );
        }
    }

    // Thick enough to hide all else, so that any grain is the mist's.
    rig.set(&[
        "sky.clouds=0",
        "mist={ valley = 0, ground = 60, height = 20, patch_size = 60 }",
    ]);
    view.camera.fov_deg = 10.0;
    view.camera.position += DVec3::Y * 10.0;
    view.camera.orientation = glam::Quat::from_rotation_x(0.1);
    let [towards, away] = [30.0, 180.0].map(|azimuth| lit(rig, &view, 30.0, azimuth));
    let rows = towards.chunks(rig.frame().size_px.x as usize);
    let bends = rows
        .flat_map(|row| row.windows(5))
        .map(|it| 0.5 * (it[0] + it[4]) / it[2] - 1.0);
    check("grain", mean(bends.map(f32::abs)), ..0.002);
    check(
        "towards the sun over away",
        mean(towards) / mean(away),
        1.05..,
    );
}

fn mist_and_blur_have_no_pass_and_no_image_while_they_are_off(rig: &mut Rig) {
    const PASSES: [&str; 3] = ["mist", "depth_of_field", "motion_blur"];
    rig.set_scene(scene(&["grass.mode=off"]));
    let view = rig.standing([0.0, 0.0]);
    let mut cost = |settings: &[&str]| {
        rig.set(settings);
        rig.still(&view, 4);
        let stats = rig.stats();
        let passes = stats.passes().filter(|pass| PASSES.contains(&pass.name));
        (passes.count(), stats.memory_bytes)
    };
    let (passes, bytes) = cost(&[]);
    assert_eq!(passes, 0);
    let on = cost(&["mist.ground=10", "camera={ focus = 2, shutter = 0.01 }"]);
    assert!(on.0 == PASSES.len() && on.1 > bytes, "{on:?} {bytes}");
    let off = cost(&["mist.ground=0", "camera={ focus = 'none', shutter = 0 }"]);
    assert_eq!(off, (0, bytes));
}

fn mist_and_blur_follow_the_size_while_frames_are_in_flight(rig: &mut Rig) {
    rig.set(&[
        "mist.ground=10",
        "camera={ focus = 0.1, f_number = 0.7, shutter = 0.25 }",
    ]);
    let (view, size) = (rig.standing([0.0, 0.0]), rig.renderer().size());
    let at_first = rig.still(&view, 1);
    for (width, height) in [(1, 1), (131, 3), (3, 1100), (size.x, size.y)] {
        rig.resize(width, height);
        rig.draw(&view);
    }
    check("difference", difference(&rig.picture(), &at_first), ..0.1);
}
