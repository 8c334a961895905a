//! The sun's shadows, from the engine and into it.

use glam::{Mat4, Quat, Vec2, Vec3, Vec4, Vec4Swizzles};
use sward::render::{InputImage, Light, SunShadow};

use super::example::engine::{self, Eye, TO_SUN};
use super::rig::{Rig, SIZE, above_ground_m, mean, positions, rig};

/// Looks at the cube from the sun.
fn sun_eye(is_reversed: bool) -> Eye {
    Eye {
        position: 30.0 * TO_SUN,
        orientation: Quat::from_mat4(&Mat4::look_at_rh(TO_SUN, Vec3::ZERO, Vec3::Y)).inverse(),
        orthographic_m: Some(8.0),
        is_reversed,
        ..Eye::jittered(Vec2::ZERO)
    }
}

/// How far outside the cube a ray from a point to the sun passes.
fn clearance_m(point: Vec3) -> f32 {
    let from_center = |step: u16| {
        (point + TO_SUN * (0.05 * f32::from(step)) - engine::cube_center())
            .abs()
            .max_element()
    };
    (0..200).map(from_center).fold(f32::MAX, f32::min) - 0.6
}

fn look_down(rig: &mut Rig) {
    (rig.eye.position, rig.eye.orientation) =
        (Vec3::new(1.0, 5.0, -0.5), Quat::from_rotation_x(-1.5));
}

#[test]
fn cascades_take_the_sun_from_what_is_behind_the_cube_and_from_nothing_else() {
    let mut rig = rig();
    look_down(&mut rig);
    let mut embedding = rig.with_terrain();
    let points = positions(&rig.eye.clone(), &rig.depths(&embedding));
    let open = rig.colors(&embedding);
    let mut sunless = embedding;
    sunless.light = Some(Light::new(Vec3::ZERO, engine::SKY_IRRADIANCE));
    let sunless = rig.colors(&sunless);
    for is_reversed in [false, true] {
        let eye = *rig.sun_eye.insert(sun_eye(is_reversed));
        let layers = InputImage::new(rig.depth_as_array(), engine::READ_LAYOUT);
        embedding.sun_shadow = Some(SunShadow::cascades(
            layers,
            &[eye.clip_from_world(SIZE).as_dmat4()],
        ));
        let shaded = rig.colors(&embedding);
        let sun_left = |clearances_m: std::ops::Range<f32>| {
            let sun = |colors: &[Vec4]| {
                let wanted = (0..points.len())
                    .filter(|&it| clearances_m.contains(&clearance_m(points[it].unwrap())));
                mean(wanted.map(|it| colors[it].y - sunless[it].y))
            };
            sun(&shaded) / sun(&open)
        };
        let (inside, outside) = (sun_left(-1.0..-0.3), sun_left(0.3..2.0));
        assert!(inside < 0.1 && outside > 0.97, "{inside}, {outside}");
    }
    embedding.sun_shadow = Some(SunShadow::cascades(rig.engine_color().unwrap(), &[]));
    let error = rig.try_draw(&embedding).unwrap_err().to_string();
    assert!(error.contains("one to four"), "{error}");
}

#[test]
fn a_mask_scales_the_sun_at_each_pixel() {
    let mut rig = rig();
    look_down(&mut rig);
    let mut embedding = rig.with_terrain();
    embedding.light = Some(Light::new(engine::SUN_IRRADIANCE, Vec3::ZERO));
    let open = mean(rig.colors(&embedding)).xyz();
    // The engine's own colour stands for a mask.
    embedding.sun_shadow = rig.engine_color().map(SunShadow::mask);
    let masked = mean(rig.colors(&embedding)).xyz();
    rig.set(&["grass.mode=off"]);
    let mut behind = rig.grass_only();
    behind.color = rig.engine_color();
    let share = mean(rig.colors(&behind)).x;
    assert!(
        (masked.y / open.y / share - 1.0).abs() < 0.15,
        "{masked} of {open}, and {share}"
    );
}

#[test]
fn meshes_and_the_canopy_cast_into_the_engine_s_map() {
    let mut rig = rig();
    rig.set(&["meshes=[{ model = 'boulder', position = [0, 3, -2], scale = 0.8 }]"]);
    for is_reversed in [false, true] {
        let eye = sun_eye(is_reversed);
        let mut heights_m = |canopy: bool| {
            let depths = rig.cast(eye, canopy);
            let points = positions(&eye, &depths).into_iter().flatten();
            let outside_cube =
                points.filter(|it| (*it - engine::cube_center()).abs().max_element() > 0.62);
            outside_cube
                .map(|it| (above_ground_m(it), it))
                .collect::<Vec<_>>()
        };
        let (bare, grassy) = (heights_m(false), heights_m(true));
        let aloft = mean(bare.iter().filter(|it| it.0 > 0.05).map(|it| it.1));
        assert!(aloft.distance(Vec3::new(0.0, 3.3, -2.0)) < 0.8, "{aloft}");
        let in_grass = mean(
            grassy
                .iter()
                .map(|it| f32::from((0.05..0.7).contains(&it.0))),
        );
        assert!((0.3..0.98).contains(&in_grass), "{in_grass}");
    }
}
