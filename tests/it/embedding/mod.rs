//! The renderer inside the example's engine, under validation.

mod color;
mod depth;
#[path = "../../../examples/embed.rs"]
#[allow(dead_code, reason = "the tests take the place of its `main`")]
mod example;
mod gbuffer;
mod rig;
mod shadows;
mod stages;
mod views;

use example::engine::{Eye, Instance};
use glam::{Vec2, Vec3};
use rig::{SIZE, mean};

#[test]
fn the_example_s_grass_hides_its_cube_and_is_hidden_by_it() {
    let instance = Instance::new(true).unwrap();
    let pixels = example::run(&instance, rig::scene(&[]), SIZE, 3).unwrap();
    assert_eq!(instance.validation_messages(), 0, "leaks included");

    // Whether each point of a level line across the cube's front is red.
    let clip_from_world = Eye::jittered(Vec2::ZERO).clip_from_world(SIZE);
    let reds = |height_m: f32, from_m: f32| {
        mean((0..40).map(|step| {
            let point = Vec3::new(from_m + step as f32 / 40.0, height_m, 0.6);
            let ndc = clip_from_world.project_point3(point).truncate();
            let at = ((0.5 * ndc + 0.5) * SIZE.as_vec2()).as_uvec2();
            let [red, green, ..] = pixels[(at.y * SIZE.x + at.x) as usize];
            assert!(red.max(green) > 2, "nothing was drawn at {at}");
            f32::from(red > green)
        }))
    };
    assert_eq!(
        reds(1.0, -2.0),
        0.0,
        "beside the cube, its top is level with grass"
    );
    assert_eq!(reds(1.0, -0.5), 1.0, "the cube hides that grass");
    let foot = reds(0.05, -0.5);
    assert!(foot < 0.5, "grass hides the cube's foot, but {foot} shows");
}
