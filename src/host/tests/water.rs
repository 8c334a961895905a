//! Lakes and rivers as they are drawn.

use glam::DVec2;

use super::placement::blades_about;
use super::rig::{Rig, SIZE, check, mean};

#[test]
fn a_river_keeps_grass_out_and_carries_its_ripples_downstream() {
    let river = "water.rivers=[{ points = [[-40, 0], [40, 0]], width = [6, 6], meander = 0 }]";
    let mut rig = Rig::new(&[river, "sun.elevation=85"]);
    let blades = blades_about(&mut rig, DVec2::ZERO);
    let level_m = rig.world().query(0.0, 0.0, 0.0).unwrap().water_m.unwrap();
    let lowest_m = blades
        .iter()
        .map(|it| it.altitude_m)
        .fold(f64::MAX, f64::min);
    check(
        "lowest root over the water",
        lowest_m - f64::from(level_m),
        -0.005..0.1,
    );

    // From above, with east to the right. What changes between frames is the ripples alone.
    let mut view = rig.view([0.0, 0.0], 4.0, 0.0, -89.0);
    let [first, second, third] = [0.0, 0.2, 0.4].map(|time_s| {
        view.time_s = time_s;
        rig.draw_afresh(&view);
        rig.luminances()
    });
    let likeness = |shift: isize| {
        let pixels = (1..first.len() - 1).map(|at| (at, at.wrapping_add_signed(shift)));
        mean(pixels.map(|(at, to)| (second[at] - first[at]) * (third[to] - second[to])))
    };
    let [upstream, downstream] = [-1, 1].map(likeness);
    assert!(
        downstream > upstream + 0.3 * upstream.abs(),
        "{upstream} {downstream}"
    );
}

#[test]
fn a_pond_mirrors_the_tree_on_its_bank() {
    let pond = "water.lakes=[{ inside = [{ shape = 'circle', center = [0, -20], radius = 18 }] }]";
    let mut rig = Rig::new(&[pond, "grass.mode='off'", "sun.azimuth=180"]);
    let view = rig.view([0.0, 2.0], 2.0, 0.0, 0.0);
    let [bare, wooded] = ["[]", "[{ model = 'oak', position = [0, 0, -46] }]"].map(|meshes| {
        rig.set(&[&format!("meshes={meshes}")]);
        rig.still(&view, 2);
        let luminances = rig.luminances();
        // Where the crown's image lies, and as far down at the picture's side.
        [SIZE.x / 2 - 2, 28].map(|x| {
            let block = (34..38).flat_map(|y| (x..x + 4).map(move |x| y * SIZE.x + x));
            mean(block.map(|at| luminances[at as usize]))
        })
    });
    check(
        "water under the tree, over that with none",
        wooded[0] / bare[0],
        0.0..0.85,
    );
    check("water beside it", wooded[1] / bare[1], 0.97..1.03);
}
