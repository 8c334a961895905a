//! Off-centre and orthographic cameras.

use glam::{DVec3, Vec2, Vec3Swizzles};

use super::motion::{SPARSE, assert_motion_follows, followed};
use super::rig::{HILLS, Rig, check, difference, mean, most};
use crate::Camera;
use crate::gpu::shaders::{KIND_BODY, KIND_MESH, KIND_PLANT, KIND_TERRAIN};
use crate::render::{Raster, View};
use crate::world::Body;

const MIXED: [&str; 4] = [
    "version=2",
    "species.clover={ among = 'test', density = 30 }",
    "meshes=[{ model = 'boulder', position = [2, 0, -5] }]",
    "water.level=-2",
];

#[test]
fn an_off_centre_view_is_a_part_of_a_wider_one() {
    let mut rig = Rig::new(&[HILLS, &MIXED].concat());
    let mut view = rig.standing([0.0, 0.0]);
    let Camera {
        position,
        orientation,
        ..
    } = view.camera;
    let corner = Vec2::new(1.0, 0.5);
    rig.resize(192, 96);
    view.camera = Camera::off_center(position, orientation, -corner, corner);
    let mut quarter = rig.still(&view, 12);
    quarter.pixels = (quarter
        .pixels
        .chunks(192)
        .skip(48)
        .flat_map(|row| row[96..].to_vec()))
    .collect();
    quarter.size /= 2;
    rig.resize(96, 48);
    let mut part = |low: Vec2| {
        view.camera = Camera::off_center(position, orientation, low, low + corner);
        difference(&rig.still(&view, 12), &quarter)
    };
    let [same, other] = [Vec2::new(0.0, -0.5), -corner].map(&mut part);
    check(
        "difference from its part, against another",
        same / other,
        ..0.25,
    );
}

#[test]
fn an_orthographic_view_has_one_scale_however_far_its_eye_is() {
    let mut rig = Rig::new(&MIXED);
    rig.resize(160, 120);
    let subject = DVec3::new(0.0, 0.0, -4.0);
    let ball = Body {
        color: Some(crate::scene::Color::hex(0xff0000)),
        ..Body::sphere(subject + DVec3::new(-2.0, 2.0, 0.0), 0.6)
    };
    let orientation = Camera::new(subject, 30.0, -35.0).orientation;
    let from = |distance_m: f64| View {
        bodies: std::slice::from_ref(&ball),
        wait_for_ground: true,
        ..View::new(
            Camera::orthographic(
                subject + (orientation * glam::Vec3::Z).as_dvec3() * distance_m,
                orientation,
                6.0,
            ),
            0.0,
        )
    };
    let near = rig.still(&from(200.0), 1);
    let pixels = rig.pixels();
    let share = |kind| mean(pixels.iter().map(|it| it.is(kind)));
    check(
        "area of the ball",
        share(KIND_BODY) * 48.0 / (std::f64::consts::PI * 0.36),
        0.95..1.05,
    );
    check("share of the boulder", share(KIND_MESH), 0.003..);
    check("share of plants", share(KIND_PLANT), 0.003..);
    let ground = pixels
        .iter()
        .filter(|it| it.is(KIND_TERRAIN))
        .map(|it| it.position.unwrap());
    check(
        "height of the ground",
        most(ground.clone().map(|it| it.y)),
        ..0.02,
    );
    check(
        "its reach",
        most(ground.map(|it| it.xz().distance(subject.xz()))),
        5.5..6.7,
    );
    check(
        "difference from afar",
        difference(&near, &rig.still(&from(3000.0), 1)),
        ..1.0,
    );
    let drawn = View {
        raster: Raster::Hardware,
        ..from(200.0)
    };
    check(
        "difference of the rasterisers",
        difference(&near, &rig.still(&drawn, 1)),
        ..1.0,
    );
}

#[test]
fn motion_vectors_follow_an_orthographic_camera() {
    let mut rig = Rig::new(SPARSE);
    rig.resize(256, 144);
    let [first, second] = [0.0, 0.08].map(|x| {
        let Camera {
            position,
            orientation,
            ..
        } = Camera::new(DVec3::new(x, 4.0, 0.0), 0.0, -25.0);
        View {
            camera: Camera::orthographic(position, orientation, 2.5),
            ..rig.standing([0.0, 0.0])
        }
    });
    assert_motion_follows("a pan", followed(&mut rig, &first, &second));
}
