//! What graphics tools are given: a capture for RenderDoc, and a trace for Perfetto.

use std::process::Command;

use serde_json::Value;

use crate::common::{PLAIN, Run, difference, read_json, sward};

const SMALL: &str = "my.toml --size 96x54 --quality low --frames 3";

fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("my.toml"), PLAIN).unwrap();
    folder
}

fn strings(list: &Value) -> Vec<&str> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|it| it.as_str().unwrap())
        .collect()
}

#[test]
fn a_capture_replays_with_its_labels_draws_and_ring_slots() {
    let folder = folder();
    let render = format!("render {SMALL} --raster hardware --capture-frame 2 -o out.png");
    assert!(
        sward(&folder, &render)
            .fails(1)
            .contains("RenderDoc is not attached")
    );

    let mut capture = Command::new("renderdoccmd");
    capture
        .current_dir(&folder)
        .args(["capture", "-w", "-d", ".", "-c"])
        .arg(folder.path().join("frame"));
    let (_, log) = capture
        .arg(env!("CARGO_BIN_EXE_sward"))
        .args(render.split(' '))
        .exits(0);
    let file = log
        .lines()
        .find_map(|line| line.strip_prefix("note: captured frame 2 in "));

    // The system's own Python, which is the one that has RenderDoc's module.
    let mut replay = Command::new("/usr/bin/python3");
    replay.args([
        "-c",
        include_str!("replay.py"),
        file.unwrap_or_else(|| panic!("{log}")),
    ]);
    let found: Value = serde_json::from_str(&replay.succeeds()).unwrap();
    for label in [
        "grass_place",
        "grass_finalize",
        "terrain",
        "grass_draw",
        "shade",
        "tone_map",
    ] {
        assert!(
            strings(&found["labels"]).contains(&label),
            "{label} in {}",
            found["labels"]
        );
    }
    for name in ["ring slot 0: blades", "ring slot 1: blades"] {
        assert!(
            strings(&found["named"]).contains(&name),
            "{name} in {}",
            found["named"]
        );
    }
    assert_eq!(strings(&found["unnamed"]), [""; 0]);

    // 13 and 5 triangles: the near and the far blades.
    let draws: Vec<[u32; 2]> = serde_json::from_value(found["indirect_draws"].clone()).unwrap();
    assert_eq!(Vec::from_iter(draws.iter().map(|draw| draw[0])), [39, 15]);
    assert!(draws.iter().any(|draw| draw[1] > 100), "{draws:?}");
    let replayed: Vec<u8> = serde_json::from_value(found["picture"].clone()).unwrap();
    let written = image::open(folder.path().join("out.png"))
        .unwrap()
        .into_rgba8();
    assert!(difference(&replayed, &written) < 0.5);
}

#[test]
fn a_trace_has_the_passes_of_both_queues() {
    let folder = folder();
    sward(&folder, &format!("bench {SMALL} --trace trace.json")).succeeds();
    let trace = read_json(folder.path().join("trace.json"));
    for (name, track) in [("grass_place", 1), ("shade", 2)] {
        let slice = trace["traceEvents"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["name"] == name)
            .unwrap();
        assert!(
            slice["ph"] == "X" && slice["tid"] == track && slice["dur"].as_f64() >= Some(0.0),
            "{slice}"
        );
    }
}
