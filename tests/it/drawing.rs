//! `sward render`, `bench` and `devices`, as scripts use them.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::common::{Run, difference, read_json, real_terrain, sward};

/// A picture that a software device draws quickly, with the validation layer watching.
const TINY: &str = "--size 64x36 --quality low --validate";

/// Checks every field that scripts may rely on.
fn assert_statistics(stats: &Value) {
    let number = |path: &str| {
        let found = stats.pointer(path).and_then(Value::as_f64);
        found.unwrap_or_else(|| panic!("no number at {path} in {stats:#}"))
    };
    assert!(!stats["device"].as_str().unwrap().is_empty());
    assert!(stats["async_compute"].is_boolean());
    for path in [
        "/memory_mib",
        "/cpu_ms",
        "/wall_ms",
        "/gpu_ms/frame",
        "/blades/drawn",
    ] {
        assert!(number(path) > 0.0, "{path} in {stats:#}");
    }
    for path in [
        "/validation_messages",
        "/blades/dropped",
        "/instances/dropped",
        "/stream/requests",
        "/stream/bytes",
    ] {
        assert_eq!(number(path), 0.0, "{path} in {stats:#}");
    }
    for path in [
        "/stream/chunks",
        "/stream/pending",
        "/passes/grass_place",
        "/passes/shade",
    ] {
        assert!(number(path) >= 0.0, "{path} in {stats:#}");
    }
    let drawn = number("/blades/drawn");
    assert_eq!(
        drawn,
        number("/blades/hardware") + number("/blades/compute")
    );
    assert!(drawn <= number("/blades/considered"));
    assert!((0.0..=number("/gpu_ms/frame")).contains(&number("/gpu_ms/grass")));
}

fn assert_renders_as_grass_under_a_sky(path: &Path) {
    let folder = tempfile::tempdir().unwrap();
    let args = "render -o out.png --size 640x360 --samples 1 --validate --stats stats.json";
    sward(&folder, args).arg(path).succeeds();
    let stats = read_json(folder.path().join("stats.json"));
    assert_statistics(&stats);
    assert!(
        stats["instances"]["drawn"].as_u64() > Some(500),
        "{path:?}: {stats:#}"
    );
    assert!(
        stats["blades"]["drawn"].as_u64() > Some(100_000),
        "{path:?}: {stats:#}"
    );
    let picture = image::open(folder.path().join("out.png"))
        .unwrap()
        .into_rgb8();
    assert_eq!(picture.dimensions(), (640, 360));
    let brightness = |row: u32| -> u32 {
        let channels = (0..640).flat_map(|column| picture[(column, row)].0);
        channels.map(u32::from).sum()
    };
    assert!(
        0 < brightness(359) && brightness(359) < brightness(0),
        "{path:?}"
    );
}

#[test]
fn a_height_file_renders_as_grass_under_a_sky() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("hills.png");
    let wave = |along: u32| (f64::from(along) * 0.1).sin();
    let height = |x, z| [(30_000.0 + 25_000.0 * wave(x) * wave(z)) as u16].into();
    let hills = image::ImageBuffer::<image::Luma<u16>, _>::from_fn(129, 129, height);
    hills.save(&path).unwrap();
    assert_renders_as_grass_under_a_sky(&path);
}

#[test]
#[ignore = "needs ../shared/terrain"]
fn real_height_files_render_as_grass_under_a_sky() {
    for name in [
        "slovenia_lidar_1m_f32_lzw.tif",
        "panda3d_eroded_1024_16bit.png",
    ] {
        assert_renders_as_grass_under_a_sky(&real_terrain().join(name));
    }
}

#[test]
fn bench_prints_only_json_and_keeps_the_same_in_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let args = format!("bench field {TINY} --frames 2 --json --stats stats.json");
    let printed = sward(&folder, &args)
        .args(["--raster", "hardware", "--no-async"])
        .succeeds();
    let stats: Value = serde_json::from_str(&printed).unwrap();
    assert_statistics(&stats);
    assert_eq!(stats["blades"]["compute"], 0);
    assert_eq!(stats["async_compute"], false);
    assert_eq!(stats, read_json(folder.path().join("stats.json")));
}

#[test]
fn frames_are_numbered_and_the_same_on_every_run() {
    let folder = tempfile::tempdir().unwrap();
    let flight = format!("render field {TINY} --frames 3 --fly 5 --camera -3,1.5,-4,-90,-10");
    sward(&folder, &format!("{flight} -o frames/%04d.png")).succeeds();
    sward(&folder, &format!("{flight} -o last.png")).succeeds();
    assert_eq!(
        fs::read_dir(folder.path().join("frames")).unwrap().count(),
        3
    );
    let [first, second, third, last] = ["frames/0000", "frames/0001", "frames/0002", "last"]
        .map(|name| image::open(folder.path().join(name).with_extension("png")).unwrap());
    assert!(first != second && second != third);
    let apart = difference(third.as_bytes(), last.as_bytes());
    assert!(apart < 0.1, "{apart}");
}

#[test]
fn an_exr_holds_linear_light() {
    let folder = tempfile::tempdir().unwrap();
    let [plain, brighter] = [0, 2].map(|stops| {
        let args =
            format!("render field {TINY} --samples 1 -o a.EXR --set render.exposure={stops}");
        sward(&folder, &args).succeeds();
        let image = exr::prelude::read_first_rgba_layer_from_file(
            folder.path().join("a.EXR"),
            |_, _| Vec::new(),
            |greens, _, (_, green, _, _): (f32, f32, f32, f32)| greens.push(green),
        );
        image.unwrap().layer_data.channel_data.pixels
    });
    assert_eq!(plain.len(), 64 * 36);
    for (plain, brighter) in plain.iter().zip(&brighter) {
        assert!(
            (brighter / plain - 4.0).abs() < 0.1,
            "{plain} became {brighter}"
        );
    }
}

#[test]
fn too_much_grass_is_thinned_with_one_warning() {
    let folder = tempfile::tempdir().unwrap();
    let args = format!("render field {TINY} --frames 2 -o a.png --stats stats.json");
    let (_, stderr) = sward(&folder, &args)
        .args(["--set", "grass.density=100"])
        .exits(0);
    assert_eq!(stderr.matches("thinned evenly").count(), 1, "{stderr}");
    assert!(stderr.contains("lower grass.density"), "{stderr}");
    assert_statistics(&read_json(folder.path().join("stats.json")));
}

#[test]
fn devices_are_listed_by_the_number_that_chooses_them() {
    let folder = tempfile::tempdir().unwrap();
    let list = sward(&folder, "devices").succeeds();
    assert!(list.starts_with("0: "), "{list}");
    let beyond = list.lines().count();
    let message = sward(&folder, &format!("render field -o a.png --gpu {beyond}")).fails(1);
    assert!(message.contains("sward devices"), "{message}");
}

#[test]
fn with_no_driver_there_is_one_message_and_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let no_driver = folder.path().join("no-driver.json");
    for args in ["devices", "render field -o a.png", "bench field --json"] {
        let (stdout, stderr) = sward(&folder, args)
            .env("VK_DRIVER_FILES", &no_driver)
            .env("VK_ICD_FILENAMES", &no_driver)
            .env_remove("VK_ADD_DRIVER_FILES")
            .exits(1);
        assert!(stderr.starts_with("error: no Vulkan driver"), "{stderr}");
        assert!(
            stderr.contains("install") && stderr.lines().count() == 1,
            "{stderr}"
        );
        assert_eq!(stdout, "");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn what_cannot_be_read_or_drawn_is_named_in_one_message() {
    let folder = tempfile::tempdir().unwrap();
    for (args, named) in [
        ("render hills.tif -o a.png", "hills.tif"),
        ("render scene.toml -o a.png", "scene.toml"),
        ("bench hills.png", "hills.png"),
        (
            "render field -o a.png --set grass.density_map.file=mask.png",
            "mask.png",
        ),
        (
            "render field -o a.png --size 4000000000x4000000000",
            "choose a size",
        ),
    ] {
        let message = sward(&folder, args).fails(1);
        assert!(message.contains(named), "{message}");
        assert_eq!(message.matches("error: ").count(), 1, "{message}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn bad_flags_give_status_2() {
    let folder = tempfile::tempdir().unwrap();
    for (flags, named) in [
        ("", "--output"),
        ("-o a.gif", ".png or .exr"),
        ("-o a.png --size 640", "1920x1080"),
        ("-o a.png --size 0x10", "1920x1080"),
        ("-o a.png --camera 1,2,3", "five numbers"),
        ("-o a.png --camera 0,2,0,0,120", "pitch"),
        ("-o a.png --time nan", "not a number"),
        ("-o a.png --fly inf", "not a number"),
        ("-o a.png --frames 0", "--frames"),
        ("-o a.png --fps 0", "--fps"),
        ("-o a.png --range 1,2", "%04d"),
        ("-o a.png --aov depth", ".exr"),
        ("-o a.mp4 --transparent", "alpha"),
        ("-o a.mp4 --size 65x36", "even"),
        ("-o a.png --sweep wind.sped=1,2", "speed"),
        ("-o a.png --camera nowhere", "no camera of that name"),
        ("-o a.png --quality best", "ultra"),
        ("-o a.png --raster soft", "hybrid"),
        ("-o a.png --grass none", "cards"),
        ("-o a.png --overlay tile", "tiles"),
        ("-o a.png --set wind.sped=3", "speed"),
        ("-o a.png --wireframe", "--wireframe"),
    ] {
        let message = sward(&folder, &format!("render field {flags}")).fails(2);
        assert!(message.contains(named), "{flags}: {message}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn render_and_bench_take_a_folder_of_shaders() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("my.toml"), crate::common::PLAIN).unwrap();
    let glsl = folder.path().join("glsl");
    let mut copy = std::process::Command::new("cp");
    copy.args(["-r", sward::render::Shaders::SOURCE])
        .arg(&glsl)
        .succeeds();
    let file = glsl.join("post/tone_map.comp");
    let source = fs::read_to_string(&file).unwrap();
    let (body, _) = source.rsplit_once('}').unwrap();
    let run = |args: &str| {
        sward(
            &folder,
            &format!("{args} my.toml {TINY} --frames 1 --shaders glsl"),
        )
    };

    fs::write(&file, format!("{body} oops; }}")).unwrap();
    let place = format!("tone_map.comp:{}: error", body.lines().count() + 1);
    for command in ["render -o a.png", "bench"] {
        let error = run(command).fails(1);
        assert!(error.contains(&place), "{error}");
    }

    fs::write(
        &file,
        format!("{body} imageStore(picture, pixel, vec4(1.0)); }}"),
    )
    .unwrap();
    run("render -o a.png").succeeds();
    let picture = image::open(folder.path().join("a.png")).unwrap();
    assert!(picture.into_rgb8().iter().all(|&byte| byte == 255));
    if cfg!(not(feature = "shader-reload")) {
        let error = run("bench").env("GLSLC", "./absent").fails(1);
        assert!(error.contains("install glslc"), "{error}");
    }
}

#[test]
fn a_tuned_hand_over_is_kept_and_gives_way_to_the_key() {
    let folder = tempfile::tempdir().unwrap();
    let run = |args: &str| {
        sward(&folder, args)
            .env("XDG_CACHE_HOME", folder.path())
            .succeeds()
    };
    let table = run("tune");
    let kept = fs::read_dir(folder.path().join("sward/handover"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    assert!(
        table.lines().count() == 6
            && table
                .trim_start()
                .starts_with(&format!("{} px", fs::read_to_string(&kept).unwrap().trim())),
        "{table}"
    );
    fs::write(kept, "2").unwrap();
    for (flags, width_px) in [
        ("", 2.0),
        ("--set render.handover_width=5", 5.0),
        ("--set render.tune_handover=false", 16.0),
    ] {
        run(&format!(
            "render field {TINY} --samples 1 -o a.png --stats stats.json {flags}"
        ));
        assert_eq!(
            read_json(folder.path().join("stats.json"))["handover_px"],
            width_px
        );
    }
}
