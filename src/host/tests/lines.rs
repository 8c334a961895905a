//! Walls and buildings along lines, as they are drawn.

use glam::{DVec2, Quat, Vec3, Vec3Swizzles};

use super::rig::{FAR, HILLS, Rig, check, most};

#[test]
fn a_wall_follows_its_path_over_hills_and_a_house_stands_upright_beside_it() {
    let path = |from: [f64; 2], to: [f64; 2]| {
        let [from, to] = [from, to].map(|it| FAR + DVec2::from(it));
        format!("along = [{{ shape = 'path', points = [{from}, {to}], width = 0 }}]")
    };
    let lines = format!(
        "lines=[{{ model = 'wall', {} }}, {{ model = 'house', {} }}]",
        path([-18.0, -12.0], [18.0, 3.0]),
        path([20.0, -20.0], [20.0, -10.0]),
    );
    let mut rig = Rig::new(&[HILLS, &[&lines, "grass.mode=off"]].concat());
    rig.draw(&rig.view(FAR, 40.0, 0.0, -85.0));
    let mut copies = Vec::from_iter(rig.instances().into_values());
    assert_eq!(copies.len(), 14);

    let (at, house) = copies.pop().unwrap();
    assert!(at.xz().distance(FAR + DVec2::new(20.0, -15.0)) < 1e-3);
    // The line runs south, so its right is to the west.
    assert!((Quat::from_vec4(house.rotation) * Vec3::Z).distance(Vec3::NEG_X) < 1e-3);

    let joints = Vec::from_iter(copies.iter().map(|(at, piece)| {
        let half = (Quat::from_vec4(piece.rotation) * Vec3::X * 1.5 * piece.scale).as_dvec3();
        [at - half, at + half]
    }));
    let gaps = joints.windows(2).map(|it| it[0][1].distance(it[1][0]));
    check("the widest gap", most(gaps), ..0.005);
    let lifts = (joints.iter().flatten()).map(|joint| joint.y - rig.ground(joint.xz()));
    check("the highest joint", most(lifts), ..0.005);
    check(
        "the steepest rise",
        most(joints.iter().map(|it| it[1].y - it[0].y)),
        0.5..,
    );

    let mut scene = rig.world().scene().clone();
    scene
        .set("lines.0.along=[{ shape = 'circle', center = [0, 0], radius = 1e6 }]")
        .unwrap();
    let world = rig.world().with_scene(scene).unwrap();
    let error = rig.renderer().set_world(&world).unwrap_err().to_string();
    assert!(error.contains("wider `spacing`"), "{error}");
}
