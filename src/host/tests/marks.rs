//! Marks in the picture: that it agrees with queries, near and far, and costs what is in view.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::motion::{SPARSE, assert_motion_follows, followed};
use super::plants::{level, rig_of};
use super::rig::{FAR, Rig, STEP_S, check, difference, mean, most};
use crate::gpu::shaders::{KIND_BODY, KIND_PLANT};
use crate::render::View;
use crate::scene::{Event, EventKind, Shape};
use crate::world::WindSource;

fn disc(kind: EventKind, time_s: f64, center: DVec2, radius_m: f32) -> Event {
    let mut event = Event::new(kind, time_s, Shape::circle(center.into(), radius_m));
    event.spread = 0.0;
    event
}

fn at_time(view: &View<'static>, time_s: f64) -> View<'static> {
    View {
        time_s,
        ..view.clone()
    }
}

#[test]
fn blades_and_probes_agree_with_queries_before_and_after_a_flight() {
    let mut rig = Rig::new(&[
        "species.test={ density = 150, height = [0.8, 0.8], width = [0.02, 0.02], tilt = [0, 0], bend = [0, 0], clump = { pull = 0, splay = 0 } }",
        "grass.full_density_distance=12",
        "marks={ cut_regrowth = 100, burn_regrowth = 100, flatten_recovery = 100 }",
    ]);
    let centers = [-3.0, 0.0, 3.0, 0.0]
        .into_iter()
        .zip([-6.0, -6.0, -6.0, -3.0]);
    let centers: Vec<_> = centers.map(|it| FAR + DVec2::from(it)).collect();
    let start_s = 36_000.0;
    for (kind, &center) in [EventKind::Cut, EventKind::Burn, EventKind::Flatten]
        .into_iter()
        .zip(&centers)
    {
        rig.world().mark(disc(kind, start_s, center, 1.2)).unwrap();
    }
    let home = rig.standing(FAR);
    for age_s in [5.0, 60.0] {
        let time_s = start_s + age_s;
        rig.draw(&View {
            probes: &centers,
            ..at_time(&home, time_s)
        });
        let (blades, standing) = (rig.blades(), rig.stats().standing);
        for (center, standing) in centers.iter().zip(standing) {
            let [now, whole] =
                [time_s, 0.0].map(|it| rig.world().query(center.x, center.y, it).unwrap());
            // Clippings lie, and are not what is left standing.
            let rooted = (blades.iter())
                .filter(|it| it.at.distance(*center) < 0.7 && it.push.length() < 1.45);
            let error_m =
                mean(rooted.map(|it| it.tip.y - it.root.y)) - f64::from(now.grass_height_m);
            let is_flat = *center == centers[2];
            check(
                "error of height",
                error_m.abs(),
                ..if is_flat { 0.04 } else { 0.02 },
            );
            check(
                "error of the probe",
                f64::from(standing - now.grass_height_m / whole.grass_height_m),
                -0.01..0.01,
            );
        }
    }
    let view = at_time(&home, start_s + 30.0);
    let before = rig.still(&view, 1);
    rig.draw(&at_time(
        &rig.standing(FAR + DVec2::X * 5000.0),
        view.time_s,
    ));
    assert_eq!(difference(&before, &rig.still(&view, 1)), 0.0);
    let saved = rig.world().save_marks(view.time_s).unwrap();
    rig.world().clear_marks();
    assert!(difference(&before, &rig.still(&view, 1)) > 0.5);
    rig.world().restore_marks(&saved).unwrap();
    assert_eq!(difference(&before, &rig.still(&view, 1)), 0.0);
}

#[test]
fn cut_plants_leave_stubble_and_their_tops_fly_downwind_and_lie() {
    let mut rig = rig_of(level(
        "[species.test]
        density = 12
        height = [1, 1]
        stiffness = 1
        stand = { uneven = 0, matted = 0, worn = 0 }
        clump = { facing = 0, pull = 0, splay = 0 }
        grows.inside = [{ shape = 'circle', center = [0, -5], radius = 1.5 }]
        parts.rod = { form = 'stem', length = [1, 1], width = [0.04, 0.04], taper = 0, tilt = [0, 0] }",
    ));
    rig.set(&["wind={ speed = 5, direction = 90 }"]);
    let mut cut = disc(EventKind::Cut, 1.0, DVec2::new(0.0, -5.0), 4.0);
    cut.height = 0.3;
    rig.world().mark(cut).unwrap();
    let view = rig.view([0.0, 0.0], 1.7, 0.0, -15.0);
    let mut seen = |time_s: f64| {
        rig.draw(&at_time(&view, time_s - STEP_S));
        rig.draw(&at_time(&view, time_s));
        assert_eq!(rig.stats().blades.dropped, 0);
        let pixels = rig.pixels().into_iter().filter(|it| it.is(KIND_PLANT));
        pixels
            .map(|it| (it.position.unwrap(), it.motion_px))
            .collect::<Vec<_>>()
    };
    let [whole, flying, lying] = [0.9, 1.4, 5.0].map(&mut seen);
    let top_m = |hits: &[(DVec3, _)]| most(hits.iter().map(|it| it.0.y));
    check("top before", top_m(&whole), 0.95..1.05);
    check("top after", top_m(&lying), 0.3..0.42);
    let in_the_air = flying.iter().filter(|it| it.0.y > 0.45);
    check(
        "motion in the air",
        mean(in_the_air.map(|it| it.1.x)),
        -1.5..-0.2,
    );
    check(
        "motion at rest",
        most(lying.iter().map(|it| it.1.length())),
        ..0.01,
    );
    let east_m = |hits: &[(DVec3, _)]| mean(hits.iter().filter(|it| it.0.y < 0.1).map(|it| it.0.x));
    check("drift", east_m(&lying) - east_m(&whole), 0.3..3.0);
}

#[test]
fn a_burn_shows_in_the_far_field_and_a_still_matches_the_frames_before_it() {
    let mut rig = Rig::new(&["species.test.density=300", "grass.distance=8"]);
    for distance_m in [60.0, 700.0, 2500.0] {
        let (center, radius_m) = (DVec2::new(0.0, -distance_m), 0.1 * distance_m);
        rig.world()
            .mark(disc(EventKind::Burn, -100.0, center, radius_m as f32))
            .unwrap();
        let mut view = rig.view([0.0, 0.0], 0.3 * distance_m, 0.0, -16.7);
        view.camera.fov_deg = 20.0;
        rig.set(&["sky.haze=0"]);
        rig.draw_afresh(&view);
        let pixels: Vec<_> = rig.pixels().into_iter().zip(rig.luminances()).collect();
        let ring = |radii: std::ops::Range<f64>| {
            let is_in = |point: DVec3| radii.contains(&(point.xz().distance(center) / radius_m));
            mean(
                pixels
                    .iter()
                    .filter(|it| it.0.position.is_some_and(is_in))
                    .map(|it| it.1),
            )
        };
        check("light of the burn", ring(0.0..0.7) / ring(1.4..2.5), ..0.9);
    }

    rig.world().clear_marks();
    rig.set(&[
        "wind={ speed = 4, seeds = 100, leaves = 30 }",
        "species.test.dryness=1",
        "events=[{ kind = 'burn', spread = 9, inside = [{ shape = 'circle', center = [0, -5], radius = 1 }] }, { kind = 'blast', time = 2.8 }]",
        "movers=[{ path = [[-3, -3], [9, -4]], wheels = 1 }]",
    ]);
    let view = rig.standing([0.0, 0.0]);
    let still = rig.still(&at_time(&view, 3.0), 24);
    let hottest = most(rig.luminances());
    check("radiance of the flames", hottest, 1.0..);
    (0..=6).for_each(|step| rig.draw(&at_time(&view, 0.5 * f64::from(step))));
    (0..24).for_each(|_| rig.draw(&at_time(&view, 3.0)));
    let earlier = rig.picture();
    check("still against frames", difference(&still, &earlier), ..1.0);
    check(
        "still against another time",
        difference(&still, &rig.still(&at_time(&view, 3.3), 4)),
        2.0..,
    );
}

#[test]
fn motion_vectors_follow_flattening_blasts_and_downwash() {
    let mut rig = Rig::new(SPARSE);
    rig.resize(256, 144);
    let view = rig.view([0.0, 0.0], 1.2, 0.0, -20.0);
    let ahead = DVec2::new(0.0, -3.0);
    for (kind, center, times_s) in [
        (EventKind::Flatten, ahead, [0.07, 0.1]),
        (
            EventKind::Blast,
            DVec2::new(-6.0, -3.0),
            [0.6, 0.6 + STEP_S],
        ),
        (EventKind::Downwash, ahead, [2.0, 2.03]),
    ] {
        rig.world().clear_marks();
        rig.world().mark(disc(kind, 0.0, center, 3.0)).unwrap();
        let [first, second] = times_s.map(|time_s| at_time(&view, time_s));
        assert_motion_follows(&format!("{kind:?}"), followed(&mut rig, &first, &second));
    }
    rig.world().clear_marks();
    let jets = [3.0, 5.0].map(|it| [WindSource::jet(ahead, 5.0, glam::Vec2::X * it)]);
    let [first, second] = [0, 1].map(|index| View {
        winds: &jets[index],
        ..at_time(&view, 0.1 * index as f64)
    });
    assert_motion_follows("a host's wind", followed(&mut rig, &first, &second));
}

#[test]
fn marks_out_of_view_and_bodies_far_from_a_pixel_cost_nothing() {
    let mut rig = Rig::new(&[]);
    let view = rig.standing([0.0, 0.0]);
    let mark = |rig: &mut Rig, count: i32, first: DVec2| {
        for index in 0..count {
            let center = first + DVec2::new((index % 100 - 50).into(), (index / 100).into()) * 5.0;
            rig.world()
                .mark(disc(EventKind::Cut, 0.0, center, 0.3))
                .unwrap();
        }
        rig.draw(&view);
        rig.offscreen.renderer().last_interaction().0.mark_job_count
    };
    let jobs = mark(&mut rig, 100, DVec2::new(0.0, -90.0));
    assert!(jobs > 20);
    assert_eq!(mark(&mut rig, 9900, DVec2::new(0.0, 40.0)), jobs);

    rig.resize(320, 180);
    rig.set(&[
        "movers=[{ path = [[0, -25], [9, -25]], count = 1000, crowd = [60, 40], figure = true }]",
    ]);
    rig.draw(&at_time(&rig.view([0.0, 0.0], 20.0, 0.0, -40.0), 20.0));
    let (frame, bins) = rig.offscreen.renderer().last_interaction();
    assert_eq!(frame.body_count, 11_000);
    for (name, grid, cells, most_listed) in [
        ("pixel", frame.body_bins, 240, 100.0),
        ("shadow", frame.shadow_bins, 4096, 25.0),
    ] {
        let starts = &bins[grid as usize..][..=cells];
        check(
            &format!("groups that a {name} tests"),
            most(starts.windows(2).map(|it| it[1] - it[0])),
            ..most_listed,
        );
    }
    check(
        "share of bodies",
        mean(rig.pixels().iter().map(|it| it.is(KIND_BODY))),
        0.05..0.6,
    );
}
