//! Follows `docs/tutorial.md`, with small pictures.

use std::fs;

use sward::scene::Scene;
use sward::world::World;

use crate::common::{Run, frame_rate_and_count, sward};
use crate::display::{Display, Viewer};

const PAGE: &str = include_str!("../../docs/tutorial.md");

fn blocks(language: &str) -> impl Iterator<Item = &'static str> {
    PAGE.split("```")
        .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// Thins the grass and raises the ground; undoes and redoes that; and keys a view, which it undoes too.
fn paint(display: &Display, arguments: &str) {
    let mut viewer = Viewer::open(
        display,
        &format!("{arguments} --size 96x54 --paused --grass off --camera 0,6,0,0,-89"),
    );
    let click = "mousemove 48 27 mousedown 1 mousemove 49 27 mouseup 1";
    for step in [
        format!("key b key F1 {click}"),
        format!("key n n n n n n {click}"),
        "key ctrl+z".into(),
        "key ctrl+shift+z".into(),
        "key i".into(),
    ] {
        viewer.send(&step);
        viewer.camera();
    }
    viewer.send("key ctrl+z key ctrl+s");
    viewer.hear("saved hills.toml");
    viewer.send("key ctrl+q");
    viewer.ends(0);
}

#[test]
fn the_tutorial_goes_from_a_height_file_to_a_video_and_an_export() {
    let display = Display::x11();
    let folder = display.folder.path();
    sward(
        folder,
        "export --what heights --area -64,-64,64,64 -o hills.tif",
    )
    .succeeds();
    display.write("shot.toml", blocks("TOML").next().unwrap());
    for line in blocks("sh").flat_map(str::lines) {
        match line.strip_prefix("sward ").unwrap() {
            "hills.toml" => paint(&display, "hills.toml"),
            render if render.starts_with("render") => {
                let short = if render.contains("mp4") {
                    "--frames 3"
                } else {
                    "--samples 1"
                };
                drop(
                    sward(
                        folder,
                        &format!("{render} {short} --size 64x36 --quality low --grass off"),
                    )
                    .succeeds(),
                );
            }
            other => drop(sward(folder, other).succeeds()),
        }
    }

    let [plain, painted] = ["hills.tif", "hills.toml"]
        .map(|it| World::open(Scene::open(folder.join(it)).unwrap()).unwrap());
    assert!(painted.ground(0.0, 0.0).unwrap() > plain.ground(0.0, 0.0).unwrap() + 0.03);
    assert!(painted.scene().grass.density_map.is_some() && painted.scene().keyframes.is_empty());
    assert_eq!(frame_rate_and_count(&folder.join("shot.mp4")), "24/1,3");
    assert!(!folder.join("shot.mp4.frames").exists());
    assert_eq!(
        image::image_dimensions(folder.join("looks.png")).unwrap(),
        (130, 36)
    );
    assert_eq!(
        fs::read(folder.join("out/heights.r16")).unwrap().len(),
        2 * 129 * 129
    );
    assert!(
        folder.join("out/layer_turf.png").exists()
            && display.read("out/copies.csv").lines().count() > 1
    );
}
