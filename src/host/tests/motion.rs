//! From one frame to the next: motion vectors that are true, and pictures that do not jump.

use glam::{DVec2, DVec3, Vec2};

use super::rig::{FAR, Rig, STEP_S, check, difference, mean, most};
use crate::render::View;
use crate::world::Body;

/// Blades wide and few enough to be followed from pixel to pixel. Even true motion misses where the
/// nearest sample lies past a blade's edge, and where another blade stood in front.
pub const SPARSE: &[&str] = &["species.test={ density = 5, width = [0.07, 0.09] }"];

/// Draws two frames. Of the second's pixels on blades that moved, returns the share that showed the
/// same blade in the first: at the place that their motion gives, and at their own.
pub fn followed(rig: &mut Rig, first: &View, second: &View) -> [f64; 2] {
    const LEAST_MOTION_PX: f32 = 1.0;
    rig.draw(first);
    let (before, frame) = (rig.pixels_with_blades(), rig.frame());
    rig.draw(second);
    let mut now = rig.pixels_with_blades();
    now.retain(|(pixel, blade)| blade.is_some() && pixel.motion_px.length() > LEAST_MOTION_PX);
    // A morph folds the lowest segment into the root, where there is nothing to find.
    now.retain(|(pixel, _)| pixel.position.is_some_and(|point| point.y > 0.2));
    assert!(now.len() > 100, "only {} pixels moved", now.len());
    let blade_before = |at_px: Vec2| {
        let pixel = (at_px - frame.jitter_px).floor().as_ivec2().as_uvec2();
        (pixel.cmplt(frame.size_px).all())
            .then(|| before[(pixel.y * frame.size_px.x + pixel.x) as usize].1)
    };
    [1.0, 0.0].map(|trust| {
        mean(now.iter().filter_map(|(pixel, blade)| {
            let was = blade_before(pixel.sample_px + trust * pixel.motion_px)?;
            Some(was.map(|was| was.name()) == blade.map(|blade| blade.name()))
        }))
    })
}

#[track_caller]
pub fn assert_motion_follows(cause: &str, [with_motion, without]: [f64; 2]) {
    eprintln!("{cause}: {without:.2} of the pixels were on the same blade before");
    check(
        &format!("pixels followed through {cause}"),
        with_motion,
        0.75..,
    );
    let misses = (1.0 - with_motion) / (1.0 - without);
    check("misses, against those of no motion", misses, ..0.6);
}

#[test]
fn motion_vectors_follow_blades_whatever_moves_them() {
    let mut rig = Rig::new(SPARSE);
    rig.resize(256, 144);
    let first = rig.view(FAR, 1.2, 0.0, -20.0);
    let later = View {
        time_s: 0.2,
        ..first.clone()
    };

    // The step takes the camera into the next whole metre, so the local origin moves too.
    let stepped = rig.view(FAR + DVec2::new(-0.1, -0.1), 1.2, 2.0, -21.0);
    assert_motion_follows("a step", followed(&mut rig, &first, &stepped));

    let ball = |z: f64| [Body::sphere(DVec3::new(FAR.x, 0.5, FAR.y + z), 0.7)];
    let (far, near) = (ball(-2.3), ball(-2.1));
    let [pressed, pressed_on] = [(&first, &far), (&later, &near)].map(|(view, bodies)| View {
        bodies,
        ..view.clone()
    });
    assert_motion_follows("trampling", followed(&mut rig, &pressed, &pressed_on));

    rig.set(&["wind.speed=7"]);
    assert_motion_follows("wind", followed(&mut rig, &first, &later));
    rig.set(&[
        "grass.mode=cards",
        "cards={ density = 0.3, width = 3, height = [1, 1.5] }",
    ]);
    assert_motion_follows("wind on cards", followed(&mut rig, &first, &later));
}

#[test]
fn motion_vectors_follow_a_change_of_detail() {
    let mut rig = Rig::new(&[
        "species.test={ density = 4, width = [0.05, 0.06], bend = [110, 150] }",
        "grass={ distance = 60, full_density_distance = 40 }",
    ]);
    rig.resize(256, 144);
    // Only the detail changes between the two frames: in the first it is that of a view from behind,
    // where these blades have 7 vertices.
    let [behind, close] = [(6.0, 2.2), (0.0, 1.2)].map(|(z, height_m)| {
        let mut view = rig.view([0.0, z], height_m, 0.0, -11.0);
        view.camera.fov_deg = 15.0;
        view
    });
    rig.draw(&behind);
    let frozen = View {
        freeze_culling: true,
        ..close.clone()
    };
    assert_motion_follows("a morph", followed(&mut rig, &frozen, &close));
}

#[test]
fn nothing_moves_in_still_air() {
    let mut rig = Rig::new(&[]);
    let mut view = rig.standing(FAR + 0.37);
    for _ in 0..2 {
        view.time_s += STEP_S;
        rig.draw(&view);
    }
    let motions_px = rig
        .pixels()
        .into_iter()
        .map(|pixel| pixel.motion_px.length());
    check("greatest motion", most(motions_px), ..0.01);
}

#[test]
fn a_slow_flight_never_jumps_at_the_origin_or_100_km_out() {
    const SETTLING: usize = 10;
    let mut rig = Rig::new(&["species.test.density=150"]);
    // Each flight crosses the corner of a tile, of a chunk and of the clipmap's window.
    let [home, away] = [DVec2::ZERO, FAR].map(|corner| {
        let mut frame = |number: i32| {
            let time_s = f64::from(number) * STEP_S;
            let mut view = rig.view(
                corner + (0.5 - time_s) * DVec2::new(-0.5, 1.0),
                1.7,
                27.0,
                -15.0,
            );
            view.time_s = time_s;
            rig.draw(&view);
            rig.picture()
        };
        let pictures: Vec<_> = (0..45).map(&mut frame).collect();
        let pairs = pictures[SETTLING..].windows(2);
        let mut steps: Vec<f64> = pairs.map(|pair| difference(&pair[0], &pair[1])).collect();
        steps.sort_by(f64::total_cmp);
        let median = steps[steps.len() / 2];
        check("greatest step over the median", most(steps) / median, ..1.5);
        median
    });
    check(
        "median step far out over that at home",
        away / home,
        0.7..1.3,
    );
}
