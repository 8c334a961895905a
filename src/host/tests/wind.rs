//! The wind on the GPU: the CPU's field, smooth in time, bending blades but never stretching them.

use std::collections::BTreeMap;
use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::placement::blades_all_round;
use super::read_back::{Blade, Name, by_name};
use super::rig::{FAR, HILLS, Rig, STEP_S, check, mean, most};
use crate::gpu::shaders::{WIND_CLOCK_S, WIND_PERIOD};
use crate::math::hash::gradient_noise;
use crate::world::Body;

const TEN_HOURS_S: f64 = 36_000.0;

#[test]
fn the_cpu_and_the_gpu_evaluate_the_same_noise_and_wind() {
    let mut rig = Rig::new(&["wind.speed=8", "seed=7"]);
    for (center, time_s) in [(DVec2::ZERO, 0.0), (FAR, TEN_HOURS_S)] {
        let mut view = rig.standing(center);
        view.time_s = time_s;
        rig.draw(&view);
        let (blades, seed) = (rig.blades(), rig.frame().seed);
        let noise = |blade: &Blade| gradient_noise(blade.root.xz().as_dvec2(), WIND_PERIOD, seed);
        check("greatest noise", most(blades.iter().map(noise)), 0.5..1.5);
        check(
            "noise error",
            most(blades.iter().map(|it| it.noise - noise(it))),
            ..1e-5,
        );
        let wind_error = |blade: &Blade| {
            let point = rig.world().query(blade.at.x, blade.at.y, time_s).unwrap();
            blade.wind_m_s.distance(point.wind_m_s) / point.wind_m_s.length()
        };
        check("wind error", most(blades.iter().map(wind_error)), ..0.01);
        // A plant answers to the wind of a fifth of a swing ago.
        let felt_s = time_s - 0.2 / f64::from(rig.world().scene().species[0].frequency_hz());
        let downwind = |blade: &Blade| {
            let point = rig.world().query(blade.at.x, blade.at.y, felt_s).unwrap();
            blade.push.angle_to(point.wind_m_s)
        };
        check(
            "angle from push to wind",
            most(blades.iter().map(downwind)),
            ..0.5,
        );
    }
}

#[test]
fn the_cpu_knows_the_height_of_the_grass() {
    let mut rig = Rig::new(&[
        "grass={ distance = 24, full_density_distance = 12 }",
        "terrain.modulation=0.5",
        "species.test={ density = 60, height = [0.4, 1.2], clump = { size = 0.25, pull = 0.4 } }",
    ]);
    for center in [DVec2::ZERO, FAR] {
        let blades = blades_all_round(&mut rig, center);
        let error_m = |blade: &Blade| {
            let point = rig.world().query(blade.at.x, blade.at.y, 0.0).unwrap();
            blade.height_m - point.grass_height_m
        };
        // Blades and clumps each draw their own height, so it is the mean of a plot that can be known.
        for corner in [[-4.0, -4.0], [4.0, -4.0], [-4.0, 4.0], [4.0, 4.0]] {
            let in_plot = |blade: &&Blade| blade.at.distance(center + DVec2::from(corner)) < 3.0;
            check(
                "error",
                mean(blades.iter().filter(in_plot).map(error_m)),
                -0.02..0.02,
            );
        }
    }
}

#[test]
fn blades_keep_their_length_in_a_gale_and_underfoot() {
    let mut rig = Rig::new(&[HILLS, &["species.test.stiffness=0"]].concat());
    let ground_m = rig.ground(DVec2::new(0.0, -3.0));
    let foot = [Body::sphere(DVec3::new(0.0, ground_m + 0.5, -3.0), 1.0)];
    let mut view = rig.standing([0.0, 0.0]);
    rig.draw(&view);
    let calm = by_name(rig.blades());
    assert_eq!(most(calm.values().map(|blade| blade.push.length())), 0.0);
    view.bodies = &foot;
    for speed in ["wind.speed=4", "wind.speed=30"] {
        rig.set(&[speed]);
        rig.draw_afresh(&view);
        let blown = by_name(rig.blades());
        assert!(calm.keys().eq(blown.keys()));
        let pairs = calm.values().zip(blown.values());
        let moved_m = pairs
            .clone()
            .map(|(calm, blown)| calm.tip.distance(blown.tip));
        check("travel of the tips", mean(moved_m), 0.1..);
        let stretch = pairs.map(|(calm, blown)| blown.arc_m / calm.arc_m - 1.0);
        check("stretch", most(stretch), ..0.04);
        let error = blown
            .values()
            .map(|blade| blade.arc_m / blade.height_m - 1.0);
        check("error of length", most(error), ..0.04);
    }
}

#[test]
fn sway_is_smooth_after_ten_hours_and_through_a_turn() {
    let mut rig = Rig::new(&["wind.speed=6"]);
    let mut view = rig.standing(FAR);
    // The shaders' clock wraps during the steady frames.
    let clock_s = f64::from(WIND_CLOCK_S);
    view.time_s = (TEN_HOURS_S / clock_s).ceil() * clock_s - 3.5 * STEP_S;
    rig.draw(&view);
    let mut before = by_name(rig.blades());
    let mut step = |rig: &mut Rig| {
        view.time_s += STEP_S;
        rig.draw(&view);
        let now = by_name(rig.blades());
        assert!(now.keys().eq(before.keys()));
        let pairs = now.values().zip(before.values());
        let memory = (pairs.clone()).map(|(now, before)| now.previous_push.distance(before.push));
        assert!(most(memory) < 0.01, "a blade forgot its last pose");
        let change = mean(pairs.map(|(now, before)| now.push.distance(before.push)));
        before = now;
        change
    };
    let steady: Vec<f64> = (0..6).map(|_| step(&mut rig)).collect();
    let usual = mean(steady.clone());
    check("usual step", usual, 0.001..0.05);
    check("greatest steady step", most(steady) / usual, ..1.2);
    rig.set(&["wind.direction=160"]);
    check(
        "greatest turning step",
        most((0..4).map(|_| step(&mut rig))),
        ..0.08,
    );
}

/// The frequency at which a series, sampled at `rate_hz`, has the most power, from 1.2 Hz up. Slower
/// changes are the gusts themselves.
fn strongest_hz(series: &[f64], rate_hz: f64) -> f64 {
    let average = mean(series.iter().copied());
    let power = |hz: f64| {
        let term = |(index, value): (usize, &f64)| {
            let window = (PI * (index as f64 + 0.5) / series.len() as f64)
                .sin()
                .powi(2);
            DVec2::from_angle(TAU * hz * index as f64 / rate_hz) * (value - average) * window
        };
        series.iter().enumerate().map(term).sum::<DVec2>().length()
    };
    let candidates = (24..100).map(|step| 0.05 * f64::from(step));
    candidates
        .max_by(|a, b| power(*a).total_cmp(&power(*b)))
        .unwrap()
}

#[test]
fn wheat_rings_at_its_stated_frequency_in_waves_that_travel_with_the_gusts() {
    const RATE_HZ: f64 = 12.0;
    let mut rig = Rig::new(&[
        "species.test={ base = 'wheat', density = 20 }",
        "wind={ speed = 4, direction = 90 }",
        "grass.distance=6",
    ]);
    rig.resize(16, 9);
    for stated_hz in [rig.world().scene().species["test"].frequency.unwrap(), 1.7] {
        rig.set(&[&format!("species.test.frequency={stated_hz}")]);
        let mut view = rig.standing([0.0, 0.0]);
        let frames: Vec<_> = (0..36)
            .map(|frame| {
                view.time_s = f64::from(frame) / RATE_HZ;
                rig.draw(&view);
                by_name(rig.blades())
            })
            .collect();
        // The change from frame to frame, in which the slow gusts count for little.
        let speeds = |name: &Name| -> Vec<f64> {
            let step = |pair: &[BTreeMap<Name, Blade>]| {
                f64::from(pair[1][name].tip.x - pair[0][name].tip.x)
            };
            frames.windows(2).map(step).collect()
        };
        let rings =
            |name| (strongest_hz(&speeds(name), RATE_HZ) / f64::from(stated_hz) - 1.0).abs() < 0.15;
        check(
            "tips that ring within 15%",
            mean(frames[0].keys().take(100).map(rings)),
            0.85..,
        );

        // Pairs in line with the wind swing against each other half a wave apart.
        let half_wave_m = 0.5 * 0.85 * 4.0 / f64::from(stated_hz);
        let likeness = |apart_m: f64| {
            let pairs = frames[0]
                .iter()
                .flat_map(|a| frames[0].iter().map(move |b| (a, b)));
            let pairs = pairs.filter(|(a, b)| (b.1.at - a.1.at).distance(DVec2::X * apart_m) < 0.1);
            mean(pairs.map(|(a, b)| {
                mean(
                    speeds(a.0)
                        .iter()
                        .zip(speeds(b.0))
                        .map(|(a, b)| a * b > 0.0),
                )
            }))
        };
        check(
            "in step a wave apart, less half a wave apart",
            likeness(2.0 * half_wave_m) - likeness(half_wave_m),
            0.15..,
        );
    }
}

#[test]
fn blades_lean_less_where_queries_say_that_a_ridge_shelters_them() {
    let ridge = "terrain.edits=[{ inside = [{ shape = 'path', points = [[0, -500], [0, 500]], width = 40 }], raise = 20, fade = 10 }]";
    let mut rig = Rig::new(&[
        ridge,
        "wind={ speed = 1, gustiness = 0, direction = 90, shelter = 0.7 }",
    ]);
    let [open, lee] = [-70.0, 90.0].map(|x| {
        rig.draw_afresh(&rig.standing([x, 0.0]));
        let blades = rig.blades();
        let speed_m_s = |it: &Blade| {
            rig.world()
                .query(it.at.x, it.at.y, 0.0)
                .unwrap()
                .wind_m_s
                .length()
        };
        [
            mean(blades.iter().map(|it| it.push.x)),
            mean(blades.iter().map(speed_m_s)),
        ]
    });
    check("wind in the lee", lee[1] / open[1], 0.3..0.8);
    // In a breeze the lean goes with this power of the speed.
    check(
        "lean in the lee, over that of its wind",
        lee[0] / open[0] / (lee[1] / open[1]).powf(1.5),
        0.9..1.15,
    );
}
