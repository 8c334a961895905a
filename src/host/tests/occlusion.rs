//! Occlusion culling, and drawing blades with no records, change the cost and not the picture.

use glam::DVec2;

use super::rig::{Rig, STEP_S, check, difference};
use crate::gpu::shaders::KIND_BLADE;
use crate::render::{Raster, View};
use crate::scene::{Event, EventKind, Shape};

#[test]
fn what_a_bank_a_rock_or_other_grass_hides_is_left_out_and_nothing_else() {
    let mut rig = Rig::new(&[
        "version=2",
        "species.clover={ density = 30, grows.noise_cover = 0.5 }",
        "wind.speed=6",
        "terrain.edits=[{ inside = [{ shape = 'circle', center = [0, -7], radius = 2 }], fade = 3, raise = 3 }]",
        "meshes=[{ position = [6, 0, 0], scale = 3 }]",
    ]);
    rig.resize(160, 90);
    for raster in [Raster::Hybrid, Raster::Hardware] {
        // The first frame after a cut, and then a fast turn.
        let [culled, whole] = [false, true].map(|skip_occlusion| {
            [0u8, 1, 2].map(|step| {
                let mut view = View {
                    raster,
                    skip_occlusion,
                    is_cut: step == 0,
                    ..rig.view([0.0, 0.0], 1.2, 45.0 * f32::from(step), -5.0)
                };
                view.time_s = f64::from(step) * STEP_S;
                rig.draw(&view);
                (rig.stats().blades, rig.picture())
            })
        });
        for ((few, seen), (all, there)) in culled.iter().zip(&whole) {
            assert!(few.occluded > all.drawn() / 20, "{raster:?}: {few:?}");
            assert_eq!((few.drawn() + few.occluded, all.occluded), (all.drawn(), 0));
            check("difference", difference(seen, there), ..0.1);
        }
    }
}

#[test]
fn blades_that_outnumber_the_pixels_take_no_room_and_look_the_same() {
    let mut rig = Rig::new(&[
        "species.test.density=400",
        "grass.full_density_distance=30",
        "grass.distance=45",
        "wind.speed=5",
    ]);
    let cut = Event {
        height: 0.2,
        ..Event::new(EventKind::Cut, -0.3, Shape::circle([0.0, -25.0], 4.0))
    };
    rig.world().mark(cut).unwrap();
    let hybrid = rig.view(DVec2::ZERO, 6.0, 0.0, -15.0);
    rig.draw(&hybrid);
    let (stats, picture) = (rig.stats(), rig.picture());
    assert!(stats.passes().any(|it| it.name == "grass_unstored") && stats.blades.dropped == 0);
    assert!(
        stats.capacity < stats.blades.drawn(),
        "{} for {:?}",
        stats.capacity,
        stats.blades
    );
    assert!(rig.pixels().iter().filter(|it| it.is(KIND_BLADE)).count() > 2000);

    rig.draw_afresh(&View {
        raster: Raster::Hardware,
        ..hybrid
    });
    let all = rig.stats().blades;
    check(
        "blades",
        f64::from(all.drawn() + all.occluded)
            / f64::from(stats.blades.drawn() + stats.blades.occluded),
        0.999..1.001,
    );
    check("difference", difference(&picture, &rig.picture()), ..2.0);
}

#[test]
fn wide_blades_leave_no_depth_behind_and_the_ground_no_hole() {
    // A mesh sends the terrain to the compute queue, and its two targets take turns.
    for meshes in ["meshes=[]", "meshes=[{ position = [0, 0, 9] }]"] {
        let mut rig = Rig::new(&["species.test.width=0.2", meshes]);
        rig.resize(150, 90);
        for _ in 0..2 {
            rig.draw(&rig.view([0.0, 0.0], 0.2, 0.0, 0.0));
            assert!(rig.stats().blades.hardware > 0);
            rig.draw(&rig.view([0.0, 0.0], 40.0, 0.0, -70.0));
            let mut points = rig.pixels().into_iter().map(|pixel| pixel.position);
            assert!(points.all(|point| point.is_some_and(|it| it.y < 3.0)));
            rig.draw(&rig.view([0.0, 0.0], 40.0, 0.0, 70.0));
            assert!(rig.pixels().iter().all(|pixel| pixel.position.is_none()));
        }
    }
}
