//! An orthographic engine, and a second view.

use glam::{Quat, Vec3};
use sward::scene::{Event, EventKind, Shape};

use super::rig::{SIZE, above_ground_m, is_on_cube, mean, positions, rig};

#[test]
fn orthographic_depth_goes_in_and_comes_out_linear() {
    let mut rig = rig();
    rig.eye.orientation = Quat::from_rotation_x(-0.6);
    (rig.eye.position, rig.eye.orthographic_m) = (rig.eye.orientation * Vec3::Z * 300.0, Some(3.0));
    for is_reversed in [false, true] {
        rig.eye.is_reversed = is_reversed;
        let embedding = rig.grass_only();
        let points: Vec<_> = positions(&rig.eye.clone(), &rig.depths(&embedding))
            .into_iter()
            .flatten()
            .collect();
        assert_eq!(points.len(), SIZE.element_product() as usize);
        let heights_m = points
            .iter()
            .filter(|it| !is_on_cube(**it))
            .map(|it| above_ground_m(*it));
        assert!(heights_m.clone().all(|it| (-0.03..0.75).contains(&it)));
        let (height_m, on_cube) = (
            mean(heights_m),
            mean(points.iter().map(|it| f32::from(is_on_cube(*it)))),
        );
        assert!(height_m > 0.1 && on_cube > 0.05, "{height_m}, {on_cube}");
    }
}

#[test]
#[allow(unsafe_code)]
fn a_second_view_shares_the_first_s_assets_and_marks() {
    let mut rig = rig();
    rig.set(&[
        "version=2",
        "meshes=[{ model = 'oak', position = [-4, 0, -9] }]",
    ]);
    let cut = Event::new(EventKind::Cut, -9.0, Shape::circle([1.0, 1.0], 1.0));
    rig.renderer.world().mark(cut).unwrap();
    let embedding = rig.with_terrain();
    rig.time_s = 50.0;
    rig.passes(&embedding);
    let first = rig.colors(&embedding);

    // SAFETY: `colors` waits for the GPU before the view is dropped.
    let mut other = unsafe { rig.renderer.new_view(SIZE) }.unwrap();
    std::mem::swap(&mut rig.renderer, &mut other);
    rig.passes(&embedding);
    let second = rig.colors(&embedding);
    let held = rig
        .device
        .allocator()
        .lock()
        .unwrap()
        .generate_report()
        .allocations;
    std::mem::swap(&mut rig.renderer, &mut other);
    rig.renderer.world().clear_marks();

    assert!(first == second);
    for (name, count) in [
        ("meshlet vertices", 1),
        ("mesh colours", 1),
        ("small layer maps", 1),
        ("hill shadows", 2),
    ] {
        assert_eq!(
            held.iter().filter(|it| it.name == name).count(),
            count,
            "{name}"
        );
    }
}
