//! The same picture by every route, and proof that the validation layer is watching.

use std::io::Write;
use std::sync::Arc;

use super::rig::{Rig, SIZE, check, difference, scene, validated};
use crate::host::instance::Instance;
use crate::host::{Gpu, GpuOptions, Offscreen, adapter};
use crate::render::{Raster, View};
use crate::world::World;

#[test]
fn the_two_rasterisers_draw_the_same_picture() {
    let mut rig = Rig::new(&["wind.speed=5", "render.handover_width=3"]);
    rig.resize(160, 90);
    let hybrid = rig.standing([0.3, 0.2]);
    let hardware = View {
        raster: Raster::Hardware,
        ..hybrid.clone()
    };
    for (kind, samples, settings) in [
        ("leaves", 16, &[][..]),
        ("folded", 2, &["species.test.height=0.15,0.24"][..]),
        (
            "plumes",
            2,
            &[
                "species.test.height=0.5,0.9",
                "species.test.head={ kind = 'plume', share = 0.3, length = 0.3, width = 0.1 }",
            ][..],
        ),
        ("ears", 2, &["species.test.head.kind=ear"][..]),
        ("flowers", 2, &["species.test.head.kind=flower"][..]),
        (
            "cards",
            2,
            &["grass.mode=cards", "render.handover_width=0.2"][..],
        ),
    ] {
        rig.set(settings);
        let (mixed, counts) = (rig.still(&hybrid, samples), rig.stats().blades);
        assert!(counts.compute > 0, "{kind}: {counts:?}");
        let (drawn, all) = (rig.still(&hardware, samples), rig.stats().blades);
        assert_eq!(
            (all.hardware + all.occluded, all.compute),
            (counts.drawn() + counts.occluded, 0),
            "{kind}"
        );
        check(kind, difference(&mixed, &drawn), ..2.0);
    }
}

#[test]
fn two_runs_agree_with_and_without_a_second_queue() {
    let world = World::open(scene(&[
        "wind.speed=5",
        "movers=[{ path = [[0, -2], [3, -4]] }]",
    ]));
    let world = world.unwrap();
    let [first, second] = [false, true].map(|no_async| {
        let options = GpuOptions {
            no_async,
            ..validated()
        };
        let gpu = Gpu::new(&options).unwrap();
        assert_eq!(gpu.is_async(), gpu.adapter().has_compute_queue && !no_async);
        if !no_async && !gpu.is_async() {
            // The harness would keep what `eprintln!` prints to itself, since the test passes.
            let name = &gpu.adapter().name;
            let note = format!("note: {name} has one queue, so the second queue was not tested\n");
            std::io::stderr().write_all(note.as_bytes()).unwrap();
        }
        let mut rig = Rig::on(gpu, &world);
        for step in (0..8).map(f64::from) {
            let mut view = rig.standing([0.0, -0.2 * step]);
            view.time_s = 0.1 * step;
            rig.draw(&view);
        }
        rig.picture()
    });
    check("difference", difference(&first, &second), ..0.1);
}

#[test]
fn without_64_bit_atomics_every_blade_goes_through_the_draws() {
    let instance = Arc::new(Instance::new(true, &[]).unwrap());
    let mut adapter = adapter::choose(&instance, None, |_| true).unwrap();
    adapter.requirements.features.shader_int64 = 0;
    adapter.requirements.features_12.shader_buffer_int64_atomics = 0;
    let gpu = Gpu::on(instance, adapter, &validated(), &[]).unwrap();
    let mut rig = Rig::on(gpu, &World::open(scene(&[])).unwrap());
    let view = rig.standing([0.0, 0.0]);
    for mode in ["grass.mode=blades", "grass.mode=cards"] {
        rig.set(&[mode]);
        rig.draw(&view);
        let counts = rig.stats().blades;
        assert!(counts.hardware > 100 && counts.compute == 0, "{counts:?}");
        let kind = rig.offscreen.renderer().last_grass().kind;
        assert!(rig.pixels().iter().filter(|pixel| pixel.is(kind)).count() > 1000);
    }
}

#[test]
fn the_layer_objects_to_a_missing_barrier() {
    let gpu = Gpu::new(&validated()).unwrap();
    let world = World::open(scene(&[])).unwrap();
    let mut offscreen = Offscreen::new(&gpu, &world, SIZE).unwrap();
    let view = View::new(world.start_camera().unwrap(), 0.0);
    offscreen.draw(&view).unwrap();
    offscreen.finish().unwrap();
    assert_eq!(gpu.validation_messages(), 0);

    gpu.device.unguarded.set("radiance").unwrap();
    offscreen.draw(&view).unwrap();
    offscreen.finish().unwrap();
    assert!(gpu.validation_messages() > 0);
}
