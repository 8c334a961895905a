//! Properties of the clouds, the overcast and the night that hold whatever their look.

use glam::Quat;

use super::rig::{Rig, SIZE, STEP_S, check, difference, mean, most};

/// Bare, level ground under a wind that moves the clouds.
fn rig(settings: &[&str]) -> Rig {
    Rig::new(
        &[
            &[
                "grass.mode=off",
                "wind.speed=8",
                "sun.azimuth=0",
                "render.quality=low",
            ],
            settings,
        ]
        .concat(),
    )
}

/// The mean luminance through a long lens.
fn spot(rig: &mut Rig, time_s: f64, height_m: f64, bearing_deg: f32, pitch_deg: f32) -> f64 {
    let mut view = rig.view([0.0, 0.0], height_m, bearing_deg, pitch_deg);
    (view.time_s, view.camera.fov_deg) = (time_s, 5.0);
    rig.draw(&view);
    mean(rig.luminances())
}

#[test]
fn radiance_is_finite_by_day_and_night_in_any_weather() {
    let mut rig = rig(&[
        "sky={ clouds = 0.5, cirrus = 0.6, cloud_height = 300 }",
        "water.level=0.5",
    ]);
    rig.resize(32, 18);
    for elevation in [-90.0, -7.0, -4.9, -1.0, 0.0, 3.0, 90.0] {
        for weather in ["overcast=0", "overcast=1"] {
            rig.set(&[
                &format!("sun.elevation={elevation}"),
                &format!("sky.{weather}"),
            ]);
            // At the sun, away from it, and at the moon.
            for (bearing_deg, pitch_deg) in [(0.0, elevation), (180.0, 0.0), (130.0, 32.0)] {
                rig.draw(&rig.view([0.0, 0.0], 1.7, bearing_deg, pitch_deg));
                let pixels = rig.offscreen.radiance().unwrap().pixels;
                let case = format!("{elevation}, {weather}, {bearing_deg}");
                let is_light = |channel: &f32| channel.is_finite() && *channel >= 0.0;
                assert!(pixels.as_flattened().iter().all(is_light), "{case}");
                // A clamp would turn a NaN into its limit, which only the sun itself may reach.
                if bearing_deg != 0.0 {
                    let brightest = most(rig.luminances());
                    assert!((1e-3..100.0).contains(&brightest), "{case}: {brightest}");
                }
            }
        }
    }
}

#[test]
fn clouds_shade_the_ground_when_they_hide_the_sun_and_cover_it_from_above() {
    let mut rig = rig(&["sky.cloud_height=600"]);
    rig.resize(24, 24);
    // The brightest of the sun's disc, and the ground underfoot.
    let from_below = |rig: &mut Rig, time_s| {
        spot(rig, time_s, 1.7, 0.0, 40.0);
        [most(rig.luminances()), spot(rig, time_s, 1.7, 0.0, -90.0)]
    };
    // The sky's blue over its red, and the brightest of what lies below.
    let from_above = |rig: &mut Rig| {
        spot(rig, 0.0, 3000.0, 180.0, 60.0);
        let pixels = rig.offscreen.radiance().unwrap().pixels;
        let blueness = mean(pixels.iter().map(|pixel| pixel[2] / pixel[0]));
        let mut view = rig.view([0.0, 0.0], 3000.0, 180.0, -50.0);
        view.time_s = 9.0;
        rig.draw(&view);
        [blueness, most(rig.luminances())]
    };
    let [clear_sky, land] = from_above(&mut rig);
    let [clear_sun, clear_ground] = from_below(&mut rig, 0.0);

    rig.set(&["sky.clouds=0.6"]);
    let (mut hidden, mut shining) = (Vec::new(), Vec::new());
    for step in 0..20 {
        let [sun, ground] = from_below(&mut rig, f64::from(step) * 130.0);
        match sun / clear_sun {
            ..0.05 => hidden.push(ground / clear_ground),
            0.8.. => shining.push(ground / clear_ground),
            _ => {}
        }
    }
    assert!(
        hidden.len() >= 3 && shining.len() >= 3,
        "{hidden:?} {shining:?}"
    );
    check("ground with the sun hidden", mean(hidden), ..0.55);
    check("ground with the sun out", mean(shining), 0.85..);

    let [sky, below] = from_above(&mut rig);
    check("the sky's blue from above", sky / clear_sky, 0.98..1.02);
    check("clouds over land", below / land, 3.0..);
}

#[test]
fn clouds_that_are_marched_in_parts_keep_up_with_the_eye_and_the_wind() {
    let mut rig = rig(&["sky.clouds=0.45", "render.quality=ultra"]);
    let mut view = rig.view([0.0, 0.0], 1.7, 0.0, 35.0);
    view.camera.fov_deg = 30.0;
    let first = rig.still(&view, 1);
    // Any change in the weather has the whole picture marched.
    let mut pan = |nudge: f32| {
        let mut view = view.clone();
        assert_eq!(rig.still(&view, 1).pixels, first.pixels);
        for step in [1.0, 0.0].repeat(5) {
            rig.set(&[&format!("sky.moon_phase={}", 1.0 - nudge * step)]);
            view.time_s += 15.0 * STEP_S;
            view.camera.orientation = Quat::from_rotation_y(0.02) * view.camera.orientation;
            rig.draw(&view);
        }
        rig.picture()
    };
    let [in_parts, whole] = [pan(0.0), pan(0.5)];
    check("from the first", difference(&first, &whole), 10.0..);
    check("from the whole", difference(&in_parts, &whole), 0.01..2.0);

    // Once nothing moves, they come to rest and cost nothing.
    rig.resize(24, 24);
    rig.draw(&view);
    view.time_s += STEP_S;
    let marched = [(); 19].map(|()| {
        rig.draw(&view);
        rig.stats().passes().any(|pass| pass.name == "clouds")
    });
    assert!(marched[1] && !marched[18]);
}

#[test]
fn an_overcast_hides_the_sun_and_lights_the_ground_as_it_looks() {
    let mut rig = rig(&["sky.overcast=1"]);
    rig.resize(32, 32);
    // The mottling averages out as it drifts.
    let look = |rig: &mut Rig, bearing_deg: f32, pitch_deg: f32| {
        mean((0..6).map(|step| spot(rig, f64::from(step) * 900.0, 1.7, bearing_deg, pitch_deg)))
    };
    let [zenith, horizon, ground] = [90.0, 3.0, -90.0].map(|pitch| look(&mut rig, 0.0, pitch));
    check("zenith over horizon", zenith / horizon, 2.2..3.3);
    let [towards, away] = [0.0, 180.0].map(|bearing| look(&mut rig, bearing, 40.0));
    check("towards the sun", towards / away, 0.8..1.25);

    // With the sky as its only light, the ground keeps in step with it wherever the sun is.
    rig.set(&["sun.elevation=3"]);
    let [low_zenith, low_ground] = [90.0, -90.0].map(|pitch| look(&mut rig, 0.0, pitch));
    check(
        "ground over sky",
        low_ground / low_zenith / (ground / zenith),
        0.95..1.05,
    );
}

#[test]
fn at_night_the_moon_casts_the_light_and_the_stars_are_out() {
    let mut rig = rig(&["sky={ clouds = 0, moon_elevation = 50, moon_azimuth = 90 }"]);
    let day = spot(&mut rig, 0.0, 1.7, 0.0, -90.0);
    rig.set(&["sun.elevation=-40"]);
    let night = spot(&mut rig, 0.0, 1.7, 0.0, -90.0);
    check("night over day", night / day, 0.05..0.3);
    let moon = crate::math::camera::direction(90.0, 50.0);
    assert!(rig.frame().sun.distance(moon) < 1e-6);

    // The light of the moon's disc, over that of the sky.
    let disc = |rig: &mut Rig| {
        let all = spot(rig, 0.0, 1.7, 90.0, 50.0);
        all - f64::from(rig.luminances()[0])
    };
    let full = disc(&mut rig);
    rig.set(&["sky.moon_phase=0.5"]);
    check("half over full", disc(&mut rig) / full, 0.3..0.6);

    // The brightest star near the middle keeps its light as it crosses a pixel.
    let mut view = rig.view([0.0, 0.0], 1.7, 270.0, 60.0);
    view.camera.fov_deg = 10.0;
    let width = SIZE.x as usize;
    let block = |center: usize, reach: usize| {
        let first = center - reach * (width + 1);
        (0..=2 * reach).flat_map(move |row| (0..=2 * reach).map(move |x| first + row * width + x))
    };
    let middle = width * SIZE.y as usize / 2 + width / 2;
    let mut star = None;
    let starlight = [(); 4].map(|()| {
        view.camera.orientation *= Quat::from_rotation_y(0.0008);
        rig.draw_afresh(&view);
        let pixels = rig.luminances();
        let by_light = |a: &usize, b: &usize| pixels[*a].total_cmp(&pixels[*b]);
        let star = *star.get_or_insert_with(|| block(middle, 20).max_by(by_light).unwrap());
        let sky = pixels[block(star, 3).min_by(by_light).unwrap()];
        assert!(pixels[star] > 1.5 * sky);
        mean(block(star, 3).map(|index| pixels[index] - sky))
    });
    let usual = mean(starlight);
    check("twinkle", most(starlight.map(|it| it / usual - 1.0)), ..0.1);
}
