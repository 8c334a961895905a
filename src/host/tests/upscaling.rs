//! Frames that are smaller than their picture.

use glam::UVec2;

use super::rig::{Rig, check, difference};

#[test]
fn an_upscaled_still_is_nearer_to_a_full_one_than_an_enlarged_one_is() {
    let mut rig = Rig::new(&[
        "species.test={ density = 10, width = 0.06 }",
        "camera.shutter=0.001",
        "camera.focus=50",
    ]);
    let view = rig.view([0.0, 0.0], 1.2, 0.0, -40.0);
    rig.resize(64, 36);
    let small = rig.still(&view, 12);
    rig.resize(128, 72);
    let mut enlarged = rig.still(&view, 12);
    let full = enlarged.clone();
    let small = image::RgbImage::from_raw(64, 36, small.pixels.into_flattened()).unwrap();
    enlarged.pixels = image::imageops::resize(&small, 128, 72, image::imageops::CatmullRom)
        .as_chunks()
        .0
        .into();

    rig.set(&["render.scale=0.5"]);
    let upscaled = rig.still(&view, 12);
    assert_eq!(
        (upscaled.size, rig.stats().drawn_size),
        (full.size, UVec2::new(64, 36))
    );
    check(
        "error over the enlarged one's",
        difference(&upscaled, &full) / difference(&enlarged, &full),
        ..0.9,
    );
}

#[test]
fn a_frame_that_fills_a_corner_of_its_room_is_as_one_that_fills_it_all() {
    let [whole, corner] =
        [("render.scale=0.5", 0.0), ("render.frame_time=1000", 1e9)].map(|(setting, took_ms)| {
            let mut rig = Rig::new(&[
                setting,
                "water.level=-0.1",
                "meshes=[{ position = [1, 0, -5] }]",
            ]);
            (0..16).for_each(|_| rig.renderer().note_frame_time(took_ms));
            let picture = rig.still(&rig.standing([0.0, 0.0]), 2);
            assert_eq!(rig.stats().drawn_size, picture.size / 2);
            picture
        });
    check("difference", difference(&whole, &corner), ..0.5);
}
