//! Overlays, their legends and their charts.

use sward::glam::UVec2;
use sward::host::{Gpu, GpuOptions, Offscreen};
use sward::render::{Overlay, Overlays, View};
use sward::scene::Scene;
use sward::world::World;

use crate::common::{PLAIN, Run, difference, sward};

#[test]
fn each_overlay_paints_its_own_picture_and_costs_nothing_when_off() {
    let mut options = GpuOptions::default();
    options.validate = true;
    let gpu = Gpu::new(&options).unwrap();
    // A second species, or `species` and `materials` would both be all of the first colour.
    let scene = Scene::parse(
        &format!("render.quality = 'low'\n{PLAIN}[species.other]"),
        "",
    )
    .unwrap();
    let world = World::open(scene).unwrap();
    let mut offscreen = Offscreen::new(&gpu, &world, UVec2::new(96, 54)).unwrap();
    let mut time_s = 0.0;
    let mut draw = |overlays: &[Overlay]| {
        // A tiny step back in time starts afresh, so that only the overlays differ.
        time_s -= 1e-6;
        let mut view = View::new(world.start_camera().unwrap(), time_s);
        (view.overlays, view.wait_for_ground) =
            (Overlays::from_iter(overlays.iter().copied()), true);
        offscreen.draw(&view).unwrap();
        let pixels = offscreen.picture().unwrap().pixels.into_flattened();
        (
            pixels,
            offscreen
                .renderer()
                .stats()
                .passes()
                .any(|pass| pass.name.starts_with("over")),
        )
    };

    let (plain, has_pass) = draw(&[Overlay::Ring, Overlay::Stats]);
    assert!(!has_pass && difference(&draw(&[]).0, &plain) < 0.1);
    let mut seen = vec![("none", plain)];
    for &overlay in Overlay::ALL
        .iter()
        .filter(|it| it.legend(world.scene()).is_some())
    {
        let (picture, has_pass) = draw(&[overlay]);
        for (other, pixels) in &seen {
            assert!(
                has_pass && difference(&picture, pixels) > 0.5,
                "{} looks like {other}",
                overlay.name()
            );
        }
        seen.push((overlay.name(), picture));
    }
    assert_eq!(seen.len(), Overlay::ALL.len() - 1);
    let (combined, _) = draw(&[Overlay::Depth, Overlay::Tiles, Overlay::Wireframe]);
    assert!(
        seen.iter()
            .all(|(_, pixels)| difference(&combined, pixels) > 0.5)
    );
    drop(offscreen);
    assert_eq!(gpu.close(), 0, "validation messages");
}

#[test]
fn legends_and_charts_are_drawn_without_a_window() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("my.toml"), PLAIN).unwrap();
    // How many pixels are a card's background, in the top and the bottom half.
    let dark = |overlay: &str| {
        sward(&folder, &format!("render my.toml --size 320x200 --samples 2 --quality low --validate -o out.png --overlay normals{overlay}")).succeeds();
        let picture = image::open(folder.path().join("out.png"))
            .unwrap()
            .into_rgb8();
        [0..100, 100..200].map(|rows| {
            picture
                .enumerate_pixels()
                .filter(|(_, y, pixel)| rows.contains(y) && pixel.0.iter().all(|&it| it < 64))
                .count()
        })
    };
    let [chart, legend] = dark("");
    assert!(chart == 0 && legend > 1000, "{chart}, {legend}");
    assert!(dark(",ring")[0] > 3000 && dark(",stats")[0] > 3000);
}

#[test]
fn overlays_are_listed_pictured_and_suggested() {
    let list = sward(".", "render --overlay list").succeeds();
    let page = include_str!("../../docs/overlays.md");
    for name in Overlay::ALL.iter().map(|it| it.name()) {
        assert!(
            list.contains(name) && page.contains(&format!("| `{name}` |")),
            "{name}"
        );
    }
    assert!(
        sward(".", "--overlay tiles,wnid")
            .fails(2)
            .contains("did you mean `wind`?")
    );
}
