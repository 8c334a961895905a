//! The ground's materials as they are drawn.

use image::RgbImage;

use super::rig::{Rig, SIZE, check, mean};

#[test]
fn materials_keep_their_detail_and_their_relief() {
    let mut rig = Rig::new(&["grass.mode='off'", "sun.azimuth=180", "sun.elevation=20"]);
    check_large_maps(&mut rig);
    check_clods(&mut rig);
}

/// A user's maps keep detail that a generated one could not hold.
fn check_large_maps(rig: &mut Rig) {
    // Both have stripes that would average away at 512: the colours along X, and the normals along Z.
    let folder = tempfile::tempdir().unwrap();
    let [color, normal] = ["color.tga", "normal.tga"].map(|name| folder.path().join(name));
    let grey = |x: u32, _| [[60; 3], [200; 3]][x as usize / 2 % 2].into();
    RgbImage::from_fn(2048, 2048, grey).save(&color).unwrap();
    let tilt = |_, y: u32| [128, [50, 205][y as usize % 2], 230].into();
    RgbImage::from_fn(1024, 1024, tilt).save(&normal).unwrap();
    let own = format!(
        "materials.turf.layers=[{{ diffuse = '{}', normal = '{}', size = 16 }}]",
        color.display(),
        normal.display()
    );
    rig.set(&[&own]);
    let mut view = rig.view([3.0, 3.0], 2.0, 0.0, -89.0);
    view.camera.fov_deg = 3.0;
    rig.draw(&view);

    let (lit, width) = (rig.luminances(), SIZE.x as usize);
    let contrast = |step: usize| {
        let pairs = lit.iter().zip(&lit[step..]);
        mean(pairs.map(|(a, b)| (a - b).abs() / (a + b)))
    };
    // A stripe is 8 pixels wide.
    check("contrast of the colours", contrast(8), 0.3..);
    check("contrast of the normals", contrast(8 * width), 0.1..);
}

/// Clods shade the ground, and with the sun behind the eye they hide that shade.
fn check_clods(rig: &mut Rig) {
    rig.set(&["materials.turf.layers=[{ texture = 'clods', gloss = 0 }]"]);
    // A material on which grass grows well is drawn flat.
    let [flat, standing] = ["materials.turf.grass=1", "materials.turf.grass=0"].map(|grass| {
        rig.set(&[grass]);
        [(1.0, -20.0), (3.0, -89.0)].map(|(height_m, pitch_deg)| {
            let mut view = rig.view([3.0, 3.0], height_m, 0.0, pitch_deg);
            view.camera.fov_deg = 12.0;
            rig.draw(&view);
            mean(rig.luminances())
        })
    });
    check("light from above, over flat", standing[1] / flat[1], ..0.85);
    check(
        "light from the sun's side, over flat",
        standing[0] / flat[0],
        1.3..,
    );
}
