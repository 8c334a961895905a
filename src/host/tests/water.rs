//! Lakes and rivers as they are drawn.

use glam::DVec2;

use super::placement::blades_about;
use super::rig::{Rig, SIZE, check, mean};

/// One rig serves both checks, since making it is most of their time.
#[test]
fn water_keeps_grass_out_flows_downstream_and_mirrors_what_stands_by_it() {
    let mut rig = Rig::new(&[
        "water.rivers=[{ points = [[-40, 0], [40, 0]], width = [6, 6], meander = 0 }]",
        "water.lakes=[{ inside = [{ shape = 'circle', center = [0, -60], radius = 18 }] }]",
        "movers=[{ path = [[0, -86]], radius = 4, height = 14, color = '#101010' }]",
        "sun.elevation=85",
    ]);
    check_river(&mut rig);
    check_mirror(&mut rig);
}

fn check_river(rig: &mut Rig) {
    let blades = blades_about(rig, DVec2::ZERO);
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

/// The pillar is no part of the ground, so only the depth buffer can show it to the pond.
fn check_mirror(rig: &mut Rig) {
    rig.still(&rig.view([0.0, -38.0], 2.0, 0.0, 0.0), 2);
    let luminances = rig.luminances();
    let [left, under, right] = [36, 46, 56].map(|x| {
        let block = (34..38).flat_map(|y| (x..x + 4).map(move |x| y * SIZE.x + x));
        mean(block.map(|at| luminances[at as usize]))
    });
    check(
        "water under the pillar, over that beside",
        under / left.min(right),
        0.0..0.85,
    );
}
