//! Woods and impostors as they are drawn.

use glam::{DVec2, Vec3Swizzles};

use super::read_back::Pixel;
use super::rig::{FAR, Rig, check, mean, most};
use crate::gpu::shaders::{KIND_IMPOSTOR, KIND_MESH};
use crate::render::{Raster, View};

const CHEAP: [&str; 2] = ["grass.mode='off'", "render.quality='low'"];

fn is_tree(pixel: &Pixel) -> bool {
    pixel.is(KIND_MESH) || pixel.is(KIND_IMPOSTOR)
}

#[test]
fn an_impostor_covers_what_its_mesh_does_and_is_as_bright() {
    let tree = "meshes=[{ model = 'hawthorn', position = [0, 0, -120], scale = 4 }]";
    let mut rig = Rig::new(&[&CHEAP[..], &[tree]].concat());
    let mut view = rig.view([0.0, 0.0], 8.0, 0.0, 0.0);
    view.camera.fov_deg = 12.0;
    for sun in ["sun.azimuth=200", "sun.azimuth=270", "sun.azimuth=340"] {
        rig.set(&[sun]);
        let [mesh, impostor] = [(384, KIND_MESH), (128, KIND_IMPOSTOR)].map(|(side, kind)| {
            rig.resize(side, side);
            rig.draw_afresh(&view);
            let pixels = rig.pixels();
            assert!(pixels.iter().all(|it| is_tree(it) == it.is(kind)));
            let lit = pixels.iter().zip(rig.luminances());
            let on_tree = pixels.iter().filter(|it| is_tree(it));
            [
                mean(pixels.iter().map(is_tree)),
                mean(lit.filter(|it| is_tree(it.0)).map(|it| it.1)),
                mean(on_tree.map(|it| it.position.unwrap().z)),
            ]
        });
        check("cover over the mesh's", impostor[0] / mesh[0], 0.8..1.2);
        check(
            "brightness over the mesh's",
            impostor[1] / mesh[1],
            0.8..1.25,
        );
        check("depth from the mesh's, m", impostor[2] - mesh[2], -1.0..1.0);
        assert_eq!(rig.stats().instances.drawn, 1);
    }
}

#[test]
fn woods_keep_their_cover_to_the_horizon_and_keep_off_paths() {
    let mut rig = Rig::new(
        &[
            &CHEAP[..],
            &["trees.hawthorn={ spacing = 8, scale = [1.2, 1.2] }"],
        ]
        .concat(),
    );
    rig.resize(160, 160);
    // The first ring ends about 1 km away, so these look straight down on the first, third and sixth.
    let covers = [600.0, 3300.0, 24_000.0].map(|height_m| {
        let mut view = rig.view(FAR, height_m, 0.0, -89.0);
        view.camera.fov_deg = 15.0;
        rig.draw_afresh(&view);
        assert_eq!(rig.stats().instances.dropped, 0);
        mean(rig.pixels().iter().map(is_tree))
    });
    check("cover from above", covers[0], 0.1..0.6);
    check(
        "cover of thinned woods over that",
        covers[1] / covers[0],
        0.8..1.25,
    );
    check(
        "cover of the farthest over that",
        covers[2] / covers[0],
        0.8..1.25,
    );

    rig.set(&[
        "exclude=[{ shape = 'path', points = [[1.3, -300], [1.3, 300]], width = 1 }]",
        "trees.hawthorn={ spacing = 2, scale = [0.3, 0.3] }",
    ]);
    rig.draw_afresh(&rig.view(DVec2::ZERO, 40.0, 0.0, -89.0));
    let trees = rig.pixels().into_iter().filter(is_tree);
    let nearness = trees.map(|it| 1.0 / (it.position.unwrap().x - 1.3));
    check(
        "nearest leaf to the path's middle, m",
        1.0 / most(nearness),
        0.5..6.0,
    );
}

#[test]
fn trees_stay_put_and_both_rasterisers_draw_them_alike() {
    let mut rig = Rig::new(
        &[
            &CHEAP[..],
            &["trees.hawthorn={ spacing = 12, scale = [2, 4] }"],
        ]
        .concat(),
    );
    rig.resize(192, 108);
    let view = rig.view(FAR, 30.0, 40.0, -12.0);
    let [compute, hardware] = [Raster::Hybrid, Raster::Hardware].map(|raster| {
        rig.draw_afresh(&View {
            raster,
            ..view.clone()
        });
        rig.pixels()
    });
    check(
        "share that is impostor",
        mean(compute.iter().map(|it| it.is(KIND_IMPOSTOR))),
        0.3..,
    );
    let agree = |(a, b): (&Pixel, &Pixel)| match (a.position, b.position) {
        (Some(a), Some(b)) => a.distance(b) < 0.002 * a.xz().distance(FAR),
        (a, b) => a == b,
    };
    check(
        "pixels that agree",
        mean(compute.iter().zip(&hardware).map(agree)),
        0.99..,
    );
    let counts = rig.stats().instances;
    assert!(counts.drawn > 5000 && counts.dropped == 0, "{counts:?}");

    // A step of a millimetre that moves the origin by a metre.
    let mut stepped = view.clone();
    stepped.camera.position.x -= 0.001;
    rig.draw_afresh(&stepped);
    check(
        "pixels that agree after the step",
        mean(compute.iter().zip(&rig.pixels()).map(agree)),
        0.97..,
    );
}
