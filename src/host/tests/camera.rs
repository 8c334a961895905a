//! The lens, the shutter and the tone map, measured on a dark ball against the sky.

use glam::{DVec2, DVec3, Quat, UVec2};

use super::rig::{Rig, check, difference, mean, most, scene};
use crate::render::View;
use crate::scene::Color;
use crate::world::Body;

/// Tall, since the limits on blur are shares of the height.
const SIZE: UVec2 = UVec2::new(48, 480);
const FOV_DEG: f32 = 20.0;

fn focal_px() -> f64 {
    0.5 * f64::from(SIZE.y) / f64::from(0.5 * FOV_DEG).to_radians().tan()
}

/// A ball that lies `up_px` above the middle of the picture.
fn ball(view: &View, depth_m: f64, radius_px: f64, up_px: f64) -> [Body; 1] {
    let offset = DVec3::new(0.0, up_px / focal_px(), -1.0) * depth_m;
    let center = view.camera.position + view.camera.orientation.as_dquat() * offset;
    [Body {
        color: Some(Color::hex(0)),
        ..Body::sphere(center, (radius_px / focal_px() * depth_m) as f32)
    }]
}

/// The share of the sky's light that is missing from each pixel near the middle, by its offset from there.
struct Shade(Vec<(DVec2, f64)>);

impl Shade {
    fn of(rig: &mut Rig) -> Self {
        const REACH_PX: f64 = 22.0;
        let luminances = rig.luminances();
        let rows = luminances.chunks(SIZE.x as usize).zip(0..);
        let pixels = rows.flat_map(|(row, y)| {
            let sky = 0.5 * (row[0] + row[row.len() - 1]);
            (row.iter().zip(0..)).map(move |(luminance, x)| {
                let offset = UVec2::new(x, y).as_dvec2() + 0.5 - 0.5 * SIZE.as_dvec2();
                (offset, f64::from(1.0 - luminance / sky))
            })
        });
        // Leaves out the sky's own gradient and the rounding of half floats.
        let is_ball = |&(at, share): &(DVec2, f64)| at.length() < REACH_PX && share > 0.004;
        Self(pixels.filter(is_ball).collect())
    }

    fn area_px(&self) -> f64 {
        self.0.iter().map(|(_, share)| share).sum()
    }

    fn variance(&self) -> DVec2 {
        let moment = |of: &dyn Fn(DVec2) -> DVec2| {
            let terms = self.0.iter().map(|&(at, share)| of(at) * share);
            terms.sum::<DVec2>() / self.area_px()
        };
        moment(&|at| at * at) - moment(&|at| at).powf(2.0)
    }

    fn between(&self, radii_px: std::ops::Range<f64>) -> impl Iterator<Item = f64> {
        let ring = (self.0.iter()).filter(move |(at, _)| radii_px.contains(&at.length()));
        ring.map(|(_, share)| *share)
    }
}

/// These share a device, since opening one costs more than they do.
#[test]
fn the_camera_takes_pictures_as_a_real_one_does() {
    let mut rig = Rig::new(&[]);
    a_still_is_blurred_by_the_wind_alone(&mut rig);
    local_exposure_lifts_dark_ground_by_day_and_leaves_the_sky(&mut rig);
    for property in [
        blur_is_the_disc_of_a_thin_lens_and_the_focus_stays_sharp,
        a_streak_is_as_long_as_the_motion_while_the_shutter_is_open,
        agx_keeps_the_order_of_brightness_and_white_balance_warms,
    ] {
        rig.set_scene(scene(&["grass.mode=off", "sun.azimuth=180"]));
        rig.resize(SIZE.x, SIZE.y);
        let mut view = rig.view([0.0, 0.0], 2.0, 0.0, 30.0);
        view.camera.fov_deg = FOV_DEG;
        property(&mut rig, view);
    }
}

fn blur_is_the_disc_of_a_thin_lens_and_the_focus_stays_sharp(rig: &mut Rig, view: View) {
    let mut shade = |focus: &str, f_number: f64, depth_m: f64, radius_px: f64| {
        rig.set(&[&format!(
            "camera={{ focus = {focus}, f_number = {f_number} }}"
        )]);
        let bodies = &ball(&view, depth_m, radius_px, 0.0);
        rig.draw_afresh(&View {
            bodies,
            ..view.clone()
        });
        Shade::of(rig)
    };
    let focal_m = 0.024 * focal_px() / f64::from(SIZE.y);
    // In front of the focus, and behind it.
    for (focus_m, f_number, depth_m) in [(50.0, 2.0, 2.0), (1.5, 2.8, 4.5)] {
        let sharp = shade("'none'", f_number, depth_m, 3.0);
        let blurred = shade(&focus_m.to_string(), f_number, depth_m, 3.0);
        let at_infinity_m = focal_m * focal_m / (f_number * (focus_m - focal_m));
        let wanted_px = at_infinity_m * (1.0 - focus_m / depth_m).abs() / 0.024 * f64::from(SIZE.y);
        // A disc's variance along either axis is a sixteenth of its diameter squared.
        for variance in (blurred.variance() - sharp.variance()).to_array() {
            let diameter_px = 4.0 * variance.sqrt();
            check(
                "diameter over the formula's",
                diameter_px / wanted_px,
                0.92..1.08,
            );
        }
        check(
            "light kept",
            blurred.area_px() / sharp.area_px(),
            0.85..1.15,
        );
        let beyond_rim = blurred.between(0.5 * wanted_px + 7.0..f64::MAX);
        assert_eq!(beyond_rim.count(), 0, "the disc has corners");
    }

    let [sharp, focused] = ["'none'", "1"].map(|focus| shade(focus, 1.4, 1.0, 8.0));
    let inside = sharp.between(0.0..7.0).zip(focused.between(0.0..7.0));
    check(
        "sky over the ball",
        most(inside.map(|(a, b)| a - b)),
        ..0.005,
    );
    // The blur lacks the sky that the ball hides, so the sky's gradient leaves a trace.
    let outside = focused.between(10.5..f64::MAX).chain([0.0]);
    check("ball over the sky", most(outside), ..0.01);
}

fn a_streak_is_as_long_as_the_motion_while_the_shutter_is_open(rig: &mut Rig, view: View) {
    const SPEED_PX_S: f64 = 1200.0;
    const SHUTTER_S: f64 = 0.02;
    for (step_s, does_camera_turn) in [
        (1.0 / 30.0, false),
        (1.0 / 120.0, false),
        (1.0 / 60.0, true),
    ] {
        let [sharp, streaked] = [0.0, SHUTTER_S].map(|shutter_s| {
            rig.set(&[&format!("camera.shutter={shutter_s}")]);
            let (mut before, step_px) = (view.clone(), SPEED_PX_S * step_s);
            let bodies = &ball(&view, 5.0, 4.0, 0.0);
            let earlier = &ball(&view, 5.0, 4.0, step_px);
            if does_camera_turn {
                before.camera.orientation *= Quat::from_rotation_x((step_px / focal_px()) as f32);
            }
            rig.draw(&View {
                bodies: if does_camera_turn { bodies } else { earlier },
                ..before
            });
            rig.draw(&View {
                bodies,
                time_s: step_s,
                ..view.clone()
            });
            Shade::of(rig)
        });
        // A line's variance is a twelfth of its length squared.
        let added = streaked.variance() - sharp.variance();
        let length_px = (12.0 * added.y).sqrt();
        check(
            "length over the motion",
            length_px / (SPEED_PX_S * SHUTTER_S),
            0.92..1.08,
        );
        check("variance across it", added.x.abs(), ..1.0);
        check(
            "light kept",
            streaked.area_px() / sharp.area_px(),
            0.85..1.15,
        );
    }
}

fn a_still_is_blurred_by_the_wind_alone(rig: &mut Rig) {
    let view = rig.view([0.0, 0.0], 1.0, 0.0, -30.0);
    for (wind, change) in [("wind.speed=0", 0.0..0.01), ("wind.speed=10", 0.5..255.0)] {
        let [sharp, open] = ["camera.shutter=0", "camera.shutter=0.1"].map(|shutter| {
            rig.set(&[wind, shutter]);
            rig.still(&view, 2)
        });
        check(wind, difference(&sharp, &open), change);
    }
}

fn agx_keeps_the_order_of_brightness_and_white_balance_warms(rig: &mut Rig, view: View) {
    rig.resize(8, 8);
    let mut color = |settings: &[&str]| {
        rig.set(settings);
        let pixels = rig.still(&view, 1).pixels;
        [0, 1, 2].map(|channel| mean(pixels.iter().map(|pixel| pixel[channel])))
    };
    let [cool, plain, warm] = [4000, 6500, 10000].map(|kelvin| {
        let [red, _, blue] = color(&[&format!("camera.white_balance={kelvin}")]);
        red / blue
    });
    assert!(cool < plain && plain < warm, "{cool} {plain} {warm}");

    color(&["camera.white_balance=6500", "render.tone_map=agx"]);
    let ramp =
        [-10, -5, -2, 0, 2, 5, 10].map(|stops| color(&[&format!("render.exposure={stops}")]));
    assert!(ramp.is_sorted_by(|a, b| a[1] < b[1]), "{ramp:?}");
    check("black", most(ramp[0]), ..8.0);
    check("from white", most(ramp[6].map(|it| 255.0 - it)), ..2.0);
}

fn local_exposure_lifts_dark_ground_by_day_and_leaves_the_sky(rig: &mut Rig) {
    rig.resize(96, 256);
    rig.set_scene(scene(&["camera.fov=90"]));
    let view = rig.view([0.0, 0.0], 1.7, 0.0, 0.0);
    let mut gains = |sun: &str| {
        let [plain, lifted] = ["render.local_exposure=0", "render.local_exposure=1"].map(|stops| {
            rig.set(&[sun, stops]);
            let pixels = rig.still(&view, 1).pixels;
            let (sky, ground) = (&pixels[..96 * 32], &pixels[96 * 224..]);
            [sky, ground].map(|part| mean(part.iter().map(|pixel| pixel[1])))
        });
        [lifted[0] / plain[0], lifted[1] / plain[1]]
    };
    let [sky, ground] = gains("sun.elevation=12");
    check("sky", sky, 0.99..1.02);
    // A stop is about 1.7 times, in the toe of the curve.
    check("ground", ground, 1.3..1.9);
    check("ground at dusk", gains("sun.elevation=-3")[1], 0.99..1.01);
}
