//! The light among plants, and what water does to it.

use glam::Vec3;

use super::plants::{level, rig_of};
use super::rig::{Rig, check, mean};
use crate::gpu::shaders::KIND_PLANT;
use crate::render::View;

/// The mean radiance of the plants that are seen between two heights.
fn radiance(rig: &mut Rig, view: &View, heights_m: std::ops::Range<f64>) -> Vec3 {
    rig.draw_afresh(view);
    let radiances = rig.offscreen.radiance().unwrap().pixels;
    let seen: Vec<_> = (rig.pixels().into_iter().zip(radiances))
        .filter(|(it, _)| it.is(KIND_PLANT) && heights_m.contains(&it.position.unwrap().y))
        .map(|(_, radiance)| radiance)
        .collect();
    assert!(seen.len() > 100, "{} pixels", seen.len());
    Vec3::from([0, 1, 2].map(|channel| mean(seen.iter().map(|it| it[channel])) as f32))
}

#[test]
fn leaves_shade_and_light_each_other_and_water_shows_on_them() {
    let mut rig = rig_of(level(
        "sky.overcast = 1\nspecies.ryegrass.stand = { uneven = 0, matted = 0, worn = 0 }",
    ));
    rig.set(&["grass.distance=3", "sun.azimuth=0"]);
    let mut down = rig.view([0.0, 0.0], 0.5, 0.0, -70.0);
    down.camera.fov_deg = 20.0;
    let mut deep_over_high = |density: f32| {
        rig.set(&[&format!("grass.density={density}")]);
        let [deep, high] = [0.03..0.08, 0.15..1.0].map(|it| radiance(&mut rig, &down, it));
        assert!(deep.y > 2.0 * deep.z, "the depths are grey: {deep}");
        f64::from(deep.y / high.y)
    };
    let [sparse, dense] = [0.25, 1.0].map(&mut deep_over_high);
    check("light in the depths", dense, 0.1..0.6);
    check("and with fewer leaves", sparse / dense, 1.3..);

    let dry = radiance(&mut rig, &down, 0.0..1.0);
    rig.set(&["grass.wetness=1"]);
    let wet = radiance(&mut rig, &down, 0.0..1.0);
    check("wet over dry", f64::from(wet.y / dry.y), 0.5..0.9);

    rig.set(&["grass.wetness=0", "sky.overcast=0", "sun.elevation=12"]);
    let [towards, across] = [0.0, 90.0].map(|bearing_deg| {
        let mut view = rig.view([0.0, 0.0], 0.6, bearing_deg, -15.0);
        view.camera.fov_deg = 20.0;
        let [plain, dewy] = [0, 1].map(|dew| {
            rig.set(&[&format!("grass.dew={dew}")]);
            radiance(&mut rig, &view, 0.0..1.0).element_sum()
        });
        f64::from(dewy - plain)
    });
    check("dew's light across the sun", across, 1e-4..);
    check("and towards it", towards / across, 3.0..);
}
