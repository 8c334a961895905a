//! Depth and motion, in the engine's own conventions.

use glam::{Vec2, Vec3};
use sward::render::Stage;

use super::example::engine::Eye;
use super::rig::{SIZE, above_ground_m, is_on_cube, mean, pixel_center, positions, rig};

#[test]
fn the_nearer_surface_wins_in_either_depth_convention() {
    let mut rig = rig();
    for is_reversed in [false, true] {
        rig.eye.is_reversed = is_reversed;
        let mut embedding = rig.grass_only();
        rig.set(&["grass.mode=off"]);
        let theirs = rig.depths(&embedding);
        rig.set(&[]);
        let merged = rig.depths(&embedding);
        embedding.depth = None;
        let ours = rig.depths(&embedding);

        let (mut hiding, mut hidden) = (0, 0);
        let on_cube = positions(&rig.eye, &theirs)
            .into_iter()
            .map(|point| point.is_some_and(is_on_cube));
        let has_blade = positions(&rig.eye, &ours)
            .into_iter()
            .map(|point| point.is_some());
        for (index, (on_cube, has_blade)) in on_cube.zip(has_blade).enumerate() {
            let nearer = if is_reversed { f32::max } else { f32::min }(ours[index], theirs[index]);
            assert!((merged[index] - nearer).abs() <= 2e-7, "pixel {index}");
            if on_cube && has_blade {
                hiding += usize::from(nearer == ours[index]);
                hidden += usize::from(nearer == theirs[index]);
            }
        }
        assert!(hiding > 30 && hidden > 100, "{hiding} and {hidden}");
    }
}

#[test]
fn depth_and_jitter_match_the_engine_s_projection() {
    let mut rig = rig();
    rig.set(&["grass.mode=off"]);
    for is_reversed in [false, true] {
        rig.eye = Eye {
            is_reversed,
            ..Eye::jittered(Vec2::new(0.3, -0.45))
        };
        let mut embedding = rig.with_terrain();
        embedding.jitter_px = Some(rig.eye.jitter_px);
        let depths = rig.depths(&embedding);
        let error_m = |jitter_px: Vec2| {
            let points = positions(
                &Eye {
                    jitter_px,
                    ..rig.eye
                },
                &depths,
            )
            .into_iter()
            .flatten();
            mean(
                points
                    .filter(|point| point.length() < 15.0)
                    .map(|point| above_ground_m(point).abs()),
            )
        };
        let (right_m, unjittered_m) = (error_m(rig.eye.jitter_px), error_m(Vec2::ZERO));
        assert!(
            right_m < 0.002 && unjittered_m > 0.02,
            "{right_m} and {unjittered_m}"
        );
    }
}

#[test]
fn motion_follows_the_camera_and_the_wind() {
    let mut rig = rig();
    for stage in [Stage::Lit, Stage::GBuffer] {
        let mut embedding = rig.grass_only();
        embedding.stage = stage;
        rig.draw(&embedding);
        let previous_clip_from_world = rig.eye.clip_from_world(SIZE);
        rig.eye.position.x += 0.2;
        rig.time_s += 0.2;
        let outputs = rig.draw(&embedding);
        let points = positions(&rig.eye.clone(), &rig.read(outputs.depth));
        let motions = rig.read_vec2(outputs.motion);
        // How far each pixel's motion is from that of a point that stands still.
        let own_px = |is_wanted: fn(Vec3) -> bool| {
            mean((0..points.len()).filter_map(|index| {
                let point = points[index].filter(|&point| is_wanted(point))?;
                let before = (0.5 * previous_clip_from_world.project_point3(point).truncate()
                    + 0.5)
                    * SIZE.as_vec2();
                assert!(before.distance(pixel_center(index)) > 1.0);
                Some(before.distance(pixel_center(index) + motions[index]))
            }))
        };
        assert!(own_px(|point| is_on_cube(point) && point.y > 1.0) < 0.01);
        assert!(own_px(|point| point.z > 0.7 && point.y > 0.3) > 0.05);
    }
}

#[test]
fn water_has_a_depth_and_goes_with_the_terrain() {
    let mut rig = rig();
    rig.set(&["water.level=0.5"]);
    let mut embedding = rig.grass_only();
    for terrain in [true, false] {
        embedding.terrain = terrain;
        let points = positions(&rig.eye.clone(), &rig.depths(&embedding));
        let near = points
            .into_iter()
            .flatten()
            .filter(|point| point.length() < 8.0);
        let lowest_m = near.map(|point| point.y).fold(f32::MAX, f32::min);
        assert!(
            if terrain {
                (lowest_m - 0.5).abs() < 0.01
            } else {
                lowest_m < 0.1
            },
            "{lowest_m}"
        );
    }
}
