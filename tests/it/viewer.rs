//! The real window, under real input.

use std::net::TcpListener;

use image::RgbImage;
use sward::scene::Scene;
use sward::world::World;

use crate::common::{PLAIN, Run, difference, read_json, sward};
use crate::display::{Display, Viewer, eventually, without_display};

fn display() -> Display {
    let display = Display::x11();
    display.write("my.toml", PLAIN);
    display
}

/// A drag with the left button. The window is at the screen's corner.
fn drag(from: &str, to: &str) -> String {
    format!("mousemove {from} mousedown 1 mousemove {to} mouseup 1")
}

fn mean_light(picture: &RgbImage) -> f64 {
    difference(picture, &vec![0; picture.len()])
}

#[test]
fn what_is_missing_is_named() {
    let message = without_display(&mut sward(".", "view")).fails(1);
    assert!(
        message.contains("no display") && message.contains("sward render"),
        "{message}"
    );
    assert!(
        sward(".", "view gone.toml")
            .fails(1)
            .contains("cannot read gone.toml")
    );

    let display = display();
    for arguments in ["view my.toml", "render my.toml -o out.png"] {
        let mut command = sward(&display.folder, arguments);
        let message = display
            .serve(&mut command)
            .env("VK_DRIVER_FILES", "gone.json")
            .fails(1);
        assert!(
            message.contains("no Vulkan driver") && message.lines().count() == 1,
            "{message}"
        );
    }
}

#[test]
fn flags_that_no_window_can_follow_are_refused() {
    for (flags, named) in [("--size 70000x100", "--size"), ("--walk --fly 3", "--fly")] {
        let message = without_display(&mut sward(".", flags)).fails(2);
        assert!(message.contains(named), "{message}");
    }
}

#[test]
fn the_window_moves_resizes_reloads_and_quits() {
    let display = display();
    let mut viewer = Viewer::open(
        &display,
        "my.toml --size 160x90 --cache cache --stats stats.json",
    );
    viewer.hear("the quality is low");
    assert_eq!(viewer.camera(), [0.0, 5.0, 0.0, 0.0, -35.0]);
    viewer.send("keydown w");
    eventually("the camera to go north", || {
        (viewer.camera()[2] < -0.5).then_some(())
    });
    viewer.send(&format!("keyup w {}", drag("40 40", "120 40")));
    eventually("it to turn right", || {
        (viewer.camera()[3] > 5.0).then_some(())
    });
    viewer.send("key g");
    eventually("it to follow the walker", || {
        (viewer.camera()[1] < 4.0).then_some(())
    });

    viewer.send("windowsize WINDOW 97 61");
    eventually("the new size", || {
        (viewer.screenshot().dimensions() == (97, 61)).then_some(())
    });
    eventually("the frame time", || {
        viewer
            .send("getwindowname WINDOW")
            .contains(" ms")
            .then_some(())
    });

    let light = mean_light(&viewer.screenshot());
    display.write("my.toml", &PLAIN.replace("elevation", "elevatoin"));
    viewer.hear("my.toml:9: `sun.elevatoin` is not a key");
    assert!((mean_light(&viewer.screenshot()) - light).abs() < 10.0);
    let turned = PLAIN.replace("pitch = -35", "pitch = -40");
    display.write("my.toml", &format!("render.exposure = 3\n{turned}"));
    viewer.hear("reloaded my.toml");
    eventually("the new starting view", || {
        (viewer.camera() == [0.0, 5.0, 0.0, 0.0, -40.0]).then_some(())
    });
    eventually("a brighter picture", || {
        (mean_light(&viewer.screenshot()) > light + 30.0).then_some(())
    });

    // A server that never answers does not hold up the window.
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    viewer.send(&format!(
        "key ctrl+o type http://{}",
        silent.local_addr().unwrap()
    ));
    viewer.send("key Return key Escape");
    viewer.hear("stopped opening");

    viewer.send("key Escape");
    viewer.ends(0);
    let stats = read_json(display.folder.path().join("stats.json"));
    assert!(stats["blades"]["drawn"].as_u64() > Some(0));
}

/// The picture at a small size, whose change discards the anti-aliasing's memory of earlier scenes.
fn settled(viewer: &mut Viewer) -> RgbImage {
    /// Enough for the samples of a still picture to average out.
    const FRAMES: usize = 12;
    for width in [129, 128] {
        viewer.send(&format!("windowsize WINDOW {width} 72"));
        eventually("the new size", || {
            (viewer.screenshot().width() == width).then_some(())
        });
    }
    (0..FRAMES).map(|_| viewer.screenshot()).last().unwrap()
}

#[test]
fn a_key_burns_the_grass_at_the_pointer_and_another_brings_it_back() {
    let display = display();
    let arguments = "my.toml --size 128x72 --set wind.speed=0 --set species.meadow.dryness=1";
    let mut viewer = Viewer::open(&display, arguments);
    let first = settled(&mut viewer);
    viewer.send("mousemove 64 40 key r");
    eventually("the fire to show", || {
        (difference(&viewer.screenshot(), &first) > 6.0).then_some(())
    });
    viewer.send("key Delete");
    eventually("the grass to be as it was", || {
        (difference(&viewer.screenshot(), &first) < 3.0).then_some(())
    });
    viewer.send("key ctrl+q");
    viewer.ends(0);
}

#[test]
fn edits_are_saved_and_reopen_to_the_same_picture() {
    let display = display();
    let arguments = "my.toml --size 128x72 --paused";
    let mut viewer = Viewer::open(&display, arguments);
    let first = settled(&mut viewer);
    viewer.send("key 9");
    assert!(difference(&viewer.screenshot(), &first) > 30.0);
    viewer.send("key 9");
    assert!(difference(&viewer.screenshot(), &first) < 3.0);

    // The filter leaves one slider, in a known place.
    viewer.send("windowsize WINDOW 400 130");
    eventually("the new size", || {
        (viewer.screenshot().width() == 400).then_some(())
    });
    viewer.send("key ctrl+f type sun.elevation");
    viewer.send(&drag("200 110", "230 110"));
    // The brush starts as one that mows. With the panel away, the whole window is its.
    viewer.send("key b key F1 key bracketright key bracketright");
    viewer.send(&drag("200 65", "200 65"));
    viewer.send(&format!("{} key ctrl+z", drag("380 65", "380 65")));
    viewer.send("key ctrl+q");
    eventually("the mark of unsaved edits", || {
        viewer
            .send("getwindowname WINDOW")
            .contains("my.toml*")
            .then_some(())
    });
    // The N of a file's name is not the N that discards the edits.
    viewer.send("key ctrl+shift+s type new");
    viewer.send("key Escape key Escape key ctrl+s");
    viewer.hear("saved my.toml");
    let edited = settled(&mut viewer);
    viewer.send("key ctrl+q");
    viewer.ends(0);

    let text = display.read("my.toml");
    assert!(
        text.starts_with("# A plain.\n")
            && text.contains(" # afternoon\n")
            && !text.contains("quality"),
        "{text}"
    );
    let world = World::open(Scene::open(display.folder.path().join("my.toml")).unwrap()).unwrap();
    assert!(world.scene().sun.elevation > 40.0, "{text}");
    let unpainted = World::open(Scene::parse(PLAIN, "").unwrap()).unwrap();
    let cover = |world: &World, x_m| world.query(x_m, -7.0, 0.0).unwrap().cover;
    let cover_left = |x_m: f64| cover(&world, x_m) / cover(&unpainted, x_m);
    // A click thins the grass and cannot clear it. It is at least one dab of 70 ms, at half of a rate of
    // 12 a second, which leaves exp(-0.42) = 0.66 of the density at its centre. This scene's cover goes
    // as 1 - exp(-0.57 x that share), so 0.72 of it is left, and a little more just off the centre.
    assert!(cover_left(0.0) < 0.75, "{}", cover_left(0.0));
    let is_touched = |&x_m: &f64| cover_left(x_m) < 1.0;
    let touched = Vec::from_iter((-20..20).map(f64::from).filter(is_touched));
    assert!(touched.iter().all(|x_m| x_m.abs() < 6.0), "{touched:?}");

    let mut viewer = Viewer::open(&display, arguments);
    let reopened = settled(&mut viewer);
    let (same, changed) = (difference(&reopened, &edited), difference(&first, &edited));
    assert!(
        same < 1.5 && changed > 5.0,
        "{same} from the edited picture, which is {changed} from the first"
    );
    viewer.send("key ctrl+q");
    viewer.ends(0);
}

/// The same numbers on every run, each below the bound that is given.
fn rng() -> impl FnMut(usize) -> usize {
    let mut state = 1u64;
    move |bound| {
        state = state
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (state >> 33) as usize % bound
    }
}

#[test]
fn two_hundred_random_changes_upset_nothing() {
    let display = display();
    let settings = [
        "",
        "water.level = 0.2\n",
        "render.bloom = 0\n",
        "wind.speed = 40\n",
        "seed = 2\n",
        "movers = [{}]\n",
    ];
    display.write(
        "cards.toml",
        &PLAIN.replace("grass = {", "grass = { mode = 'cards',"),
    );
    display.write(
        "bare.toml",
        &PLAIN.replace("grass = {", "grass = { mode = 'off',"),
    );
    let keys = [
        "1",
        "2",
        "3",
        "0",
        "shift+3",
        "shift+7",
        "shift+8",
        "BackSpace",
        "v",
        "f",
        "g",
        "p",
        "period",
        "F1",
    ];
    let mut viewer = Viewer::open(&display, "my.toml --size 64x36");
    let (mut roll, mut scene) = (rng(), "my.toml");
    for step in 0..200 {
        match roll(20) {
            0 => {
                scene = ["my.toml", "cards.toml", "bare.toml"][roll(3)];
                viewer.send(&format!("key ctrl+o type {scene}"));
                viewer.send("key Return");
                viewer.hear("opened ");
            }
            1 => {
                let text = display.read(scene);
                let plain = &text[text.find("# A plain").unwrap()..];
                display.write(
                    scene,
                    &format!("# {step}\n{}{plain}", settings[roll(settings.len())]),
                );
                viewer.hear("reloaded ");
            }
            2 => drop(viewer.send(
                "windowunmap --sync WINDOW windowmap --sync WINDOW windowfocus --sync WINDOW",
            )),
            3..10 => drop(viewer.send(&format!("key {}", keys[roll(keys.len())]))),
            _ => {
                let [width, height] = [(); 2].map(|()| [1, 2, 7, 1 + roll(96)][roll(4)]);
                viewer.send(&format!("windowsize WINDOW {width} {height}"));
            }
        }
        // Its answer shows that a frame has come after the change.
        viewer.camera();
    }
    viewer.send("key ctrl+q");
    let log = viewer.ends(0);
    assert!(!log.contains("warning"), "{log}");
}

fn painted(display: &Display) -> Viewer<'_> {
    let mut viewer = Viewer::open(display, "my.toml --size 96x54 --paused");
    viewer.send(&format!("key b key F1 {}", drag("48 27", "50 27")));
    viewer.screenshot();
    viewer
}

/// Checks the recovery file whose path starts `message`.
fn assert_recovers(display: &Display, message: &str) {
    let world = World::open(Scene::open(message.split(';').next().unwrap()).unwrap()).unwrap();
    assert!(world.scene().grass.density_map.is_some());
    assert_eq!(display.read("my.toml"), PLAIN);
}

#[test]
fn a_lost_surface_leaves_the_edits_in_a_recovery_file() {
    let display = display();
    let mut viewer = painted(&display);
    // This destroys the window without asking its program.
    viewer.send("windowclose WINDOW");
    assert_recovers(&display, &viewer.hear("the unsaved edits are in "));
    let log = viewer.ends(1);
    assert!(
        log.contains("error: the window's surface was lost") && !log.contains("panicked"),
        "{log}"
    );
}

#[test]
fn after_a_crash_the_next_start_names_the_recovery_file() {
    let display = display();
    // Dropping it kills it.
    drop(painted(&display));
    let mut next = sward(&display.folder, "my.toml --size 8x8 --frames 1");
    let (_, log) = display.serve(&mut next).exits(0);
    assert_recovers(
        &display,
        log.split_once("left unsaved edits in ").unwrap().1,
    );
}

#[test]
fn it_runs_under_wayland() {
    let display = Display::wayland();
    display.write("my.toml", PLAIN);
    let arguments = "my.toml --size 160x90 --frames 6 --validate --stats stats.json";
    let (_, protocol) = (display.serve(&mut sward(&display.folder, arguments)))
        .env("WAYLAND_DEBUG", "client")
        .exits(0);
    // Weston, like GNOME, draws no title bar, so the window has subsurfaces for its own.
    assert!(protocol.contains(".get_subsurface("));
    // The driver asks once a frame to hear when that is shown. The window must ask too, so that it
    // is not drawn, and the driver does not block, while it is hidden.
    assert!(protocol.matches(".frame(").count() >= 2 * 6);
    let stats = read_json(display.folder.path().join("stats.json"));
    assert!(stats["blades"]["drawn"].as_u64() > Some(0));
}

#[test]
fn edited_shaders_are_reloaded_and_a_mistake_keeps_the_old_ones() {
    let display = display();
    let mut copy = std::process::Command::new("cp");
    copy.args(["-r", sward::render::Shaders::SOURCE])
        .arg(display.folder.path().join("glsl"))
        .succeeds();
    let mut viewer = Viewer::open(&display, "my.toml --size 64x36 --shaders glsl");
    let (file, light) = ("glsl/post/tone_map.comp", mean_light(&viewer.screenshot()));
    let source = display.read(file);
    let (body, _) = source.rsplit_once('}').unwrap();

    display.write(file, &format!("{body} oops; }}"));
    viewer.hear(&format!(
        "tone_map.comp:{}: error",
        body.lines().count() + 1
    ));
    assert!((mean_light(&viewer.screenshot()) - light).abs() < 10.0);
    display.write(
        file,
        &format!("{body} imageStore(picture, pixel, vec4(1.0)); }}"),
    );
    viewer.hear("reloaded the shaders");
    assert_eq!(mean_light(&viewer.screenshot()), 255.0);
    viewer.send("key ctrl+q");
    viewer.ends(0);
}

#[test]
fn a_lost_device_or_full_memory_leaves_the_edits_in_a_recovery_file() {
    let gpu = sward::host::Gpu::new(&Default::default()).unwrap();
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    let loader = maps
        .split_whitespace()
        .find(|word| word.contains("/libvulkan.so"))
        .unwrap();
    drop(gpu);
    for (trigger, message) in [
        ("lose-device", "error: the GPU was lost"),
        ("run-out", "error: the GPU is out of memory"),
    ] {
        let display = display();
        display.write("failing.c", include_str!("failing_vulkan.c"));
        std::process::Command::new("cc")
            .current_dir(&display.folder)
            .args([
                "-shared",
                "-fPIC",
                "failing.c",
                "-ldl",
                "-o",
                "libvulkan.so.1",
            ])
            .arg(format!("-DREAL_LOADER=\"{loader}\""))
            .succeeds();
        let mut viewer = painted(&display);
        display.write(trigger, "");
        if trigger == "run-out" {
            // This picture's images are too large for any block that is already held.
            viewer.send("windowsize WINDOW 2400 1400");
        }
        assert_recovers(&display, &viewer.hear("the unsaved edits are in "));
        let log = viewer.ends(1);
        assert!(log.contains(message) && !log.contains("panicked"), "{log}");
    }
}
