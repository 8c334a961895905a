//! Lit colour, and how it is laid over the engine's.

use glam::{Quat, Vec3, Vec4, Vec4Swizzles};
use sward::render::Light;

use super::example::engine;
use super::rig::{is_on_cube, mean, positions, rig};

#[track_caller]
fn assert_alike(a: Vec3, b: Vec3, share: f32) {
    assert!(
        (a - b).abs().cmple(b * share).all(),
        "{a} and {b} differ by more than {share}"
    );
}

/// The mean colour of the pixels whose surface, or lack of one, is wanted.
#[track_caller]
fn mean_where(
    points: &[Option<Vec3>],
    colors: &[Vec4],
    is_wanted: impl Fn(Option<Vec3>) -> bool,
) -> Vec4 {
    let wanted = points
        .iter()
        .zip(colors)
        .filter(|(point, _)| is_wanted(**point));
    mean(wanted.map(|(_, &color)| color))
}

#[test]
fn coverage_composites_as_the_renderer_would() {
    let mut rig = rig();
    let mut embedding = rig.grass_only();
    let layer = rig.colors(&embedding);
    let points = positions(&rig.eye.clone(), &rig.depths(&embedding));
    embedding.color = rig.engine_color();
    let whole = rig.colors(&embedding);
    rig.set(&["grass.mode=off"]);
    let behind = rig.colors(&embedding);

    assert!(behind.iter().all(|color| color.w == 0.0));
    assert!(
        mean(behind.iter().copied()).x > 0.05,
        "the engine's colour is there"
    );
    for index in 0..layer.len() {
        let composite = layer[index] + (1.0 - layer[index].w) * behind[index];
        assert!(composite.abs_diff_eq(whole[index], 0.004), "pixel {index}");
    }
    let coverage =
        |is_wanted: &dyn Fn(Option<Vec3>) -> bool| mean_where(&points, &layer, is_wanted).w;
    assert_eq!(coverage(&|point| point.is_none()), 0.0, "the sky");
    assert!(
        coverage(&|point| point.is_some_and(|point| is_on_cube(point) && point.y > 1.1)) < 0.01
    );
    assert!(
        coverage(&|point| point.is_some_and(|point| point.length() > 80.0)) > 0.9,
        "the far field"
    );
}

#[test]
fn grass_on_the_engine_s_ground_looks_as_it_does_on_the_terrain() {
    let mut rig = rig();
    rig.eye.orientation *= Quat::from_rotation_y(-1.5);
    let (mut embedding, with_terrain) = (rig.grass_only(), rig.with_terrain());
    embedding.color = rig.engine_color();
    let points = positions(&rig.eye.clone(), &rig.depths(&embedding));
    let pictures = [rig.colors(&embedding), rig.colors(&with_terrain)];
    for band_m in [0.0..10.0, 10.0..60.0, 60.0..400.0] {
        let [embedded, own] = pictures.each_ref().map(|colors| {
            let is_in_band = |point: Vec3| band_m.contains(&point.length());
            mean_where(&points, colors, |point| point.is_some_and(is_in_band)).xyz()
        });
        assert_alike(embedded, own, 0.15);
    }
}

#[test]
fn the_sky_fills_only_what_is_empty() {
    let mut rig = rig();
    let mut embedding = rig.grass_only();
    (embedding.sky, embedding.color) = (true, rig.engine_color());
    let points = positions(&rig.eye.clone(), &rig.depths(&embedding));
    let colors = rig.colors(&embedding);
    let color_of =
        |is_wanted: &dyn Fn(Option<Vec3>) -> bool| mean_where(&points, &colors, is_wanted);
    let sky = color_of(&|point| point.is_none());
    assert!(sky.w == 1.0 && sky.z > sky.x && sky.x > 0.05, "{sky}");
    let cube = color_of(&|point| point.is_some_and(|point| is_on_cube(point) && point.y > 1.1));
    assert!(cube.x > 10.0 * cube.z, "{cube}");
}

#[test]
fn radiance_is_in_the_engine_s_units() {
    let mut rig = rig();
    let mut embedding = rig.with_terrain();
    embedding.sky = true;
    let mut lit_by = |sun: Vec3, sky: Vec3| {
        embedding.light = Some(Light::new(sun, sky));
        mean(rig.colors(&embedding)).xyz()
    };
    let (sun, sky) = (engine::SUN_IRRADIANCE, engine::SKY_IRRADIANCE);
    let usual = lit_by(sun, sky);
    assert_alike(lit_by(8.0 * sun, 8.0 * sky), 8.0 * usual, 0.01);
    assert_eq!(lit_by(Vec3::ZERO, Vec3::ZERO), Vec3::ZERO);
    assert_eq!(
        lit_by(Vec3::X, Vec3::ZERO).cmpgt(Vec3::ZERO).bitmask(),
        0b001
    );
    assert_eq!(lit_by(sun, sky), usual);
}
