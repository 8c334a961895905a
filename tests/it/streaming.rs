//! `sward bake` and `sward serve`, and baked worlds as scenes.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use sward::scene::Scene;
use tempfile::tempdir;

use crate::common::{Run, difference, read_json, sward};

/// Baked by the first release, and never to be baked again: every later one must open it.
const VERSION_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/world-v1");

/// A running `sward serve`.
struct Server {
    child: Child,
    address: String,
}

impl Server {
    fn start(folder: impl AsRef<Path>, flags: &str) -> Self {
        let flags = if flags.contains("--listen") {
            flags.into()
        } else {
            format!("{flags} --listen 127.0.0.1:0")
        };
        let mut child = sward(folder, &format!("serve . {flags}"))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap())
            .read_line(&mut line)
            .unwrap();
        Self {
            child,
            address: line.rsplit('/').nth(1).unwrap().into(),
        }
    }

    /// The whole answer, for a path that is sent just as it is written.
    fn get(&self, path: &str) -> String {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        write!(
            stream,
            "GET {path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"
        )
        .unwrap();
        let mut answer = Vec::new();
        stream.read_to_end(&mut answer).unwrap();
        String::from_utf8_lossy(&answer).into()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn query(folder: impl AsRef<Path>, args: &str) -> Vec<Value> {
    serde_json::from_str(&sward(folder, &format!("query --json {args}")).succeeds()).unwrap()
}

#[test]
fn a_killed_bake_resumes_and_streams_as_its_scene() {
    let folder = tempdir().unwrap();
    let bake = "bake meadow --seed 5 --extent 100 -o site";
    let mut first = sward(&folder, bake).stderr(Stdio::null()).spawn().unwrap();
    let has_level_7 = || {
        fs::read_dir(folder.path().join("site")).is_ok_and(|entries| {
            entries
                .flatten()
                .any(|entry| entry.path().join("7").exists())
        })
    };
    while !has_level_7() && first.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(5));
    }
    first.kill().and_then(|()| first.wait()).unwrap();
    let report = sward(&folder, bake).succeeds();
    assert!(!report.contains("(0 already there)"), "{report}");
    let kilobytes: f64 = report
        .split_whitespace()
        .nth_back(3)
        .unwrap()
        .parse()
        .unwrap();
    assert!(kilobytes < 20.0, "{report}");

    let server = Server::start(folder.path().join("site"), "");
    // Shelter goes by the ground upwind, which here ends with the bake.
    let points = "--at 0,0 --at -49.5,31.2 --at 200,-200 --set wind.shelter=0";
    let local = query(&folder, &format!("meadow --seed 5 {points}"));
    let baked = query(&folder, &format!("site {points}"));
    for (mut baked, mut local) in baked.iter().cloned().zip(local) {
        let [baked_m, local_m] = [&mut baked, &mut local].map(|point| {
            point["normal"].take();
            point["ground"].take().as_f64().unwrap()
        });
        assert!(
            (baked_m - local_m).abs() < 0.001 && baked == local,
            "{baked} for {local}"
        );
    }
    assert_eq!(
        query(
            &folder,
            &format!("http://{} --cache cache {points}", server.address)
        ),
        baked
    );
    let render = |scene: &str, name: &str| {
        let flags =
            "--size 160x90 --samples 1 --set grass.distance=40 --cache cache --stats stats.json";
        sward(&folder, &format!("render {scene} {flags} -o {name}")).succeeds();
        image::open(folder.path().join(name)).unwrap().into_rgb8()
    };
    let (local, streamed) = (
        render("meadow --seed 5", "local.png"),
        render(&format!("http://{}", server.address), "streamed.png"),
    );
    let apart = difference(&local, &streamed);
    assert!(apart < 2.0, "{apart}");
    let stats = read_json(folder.path().join("stats.json"));
    // What 200 KB/s carries in 15 s.
    assert!(
        (1_000_000..3_000_000).contains(&stats["stream"]["bytes"].as_u64().unwrap()),
        "{stats}"
    );
    assert_eq!(stats["stream"]["pending"], 0);

    assert!(
        sward(&folder, "query site --at 900000,0")
            .fails(1)
            .contains("no ground")
    );
}

#[test]
fn bake_refuses_a_strangers_folder_and_bad_arguments() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("thesis.txt"), "mine").unwrap();
    assert!(
        sward(&folder, "bake field -o .")
            .fails(1)
            .contains("not a baked world")
    );
    for flags in [
        "--shard 4/3",
        "--shard 0/0",
        "--shard 1",
        "--extent -5",
        "--extent nan",
    ] {
        sward(&folder, &format!("bake field -o new {flags}")).fails(2);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    assert!(
        sward(&folder, "query ftp://localhost/a --at 0,0")
            .fails(1)
            .contains("http://HOST/PATH")
    );
}

#[test]
fn serve_gives_its_folder_and_nothing_else() {
    let folder = tempdir().unwrap();
    for path in [
        "secret",
        "site/.hidden",
        "site/manifest.json",
        "site/a/0/0/-1.chunk",
    ] {
        sward::file::write(folder.path().join(path), "contents").unwrap();
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink("../secret", folder.path().join("site/link")).unwrap();
    let server = Server::start(folder.path().join("site"), "");
    for (path, policy) in [
        ("/manifest.json", "no-cache"),
        ("/a/0/0/-1.chunk", "immutable"),
    ] {
        let answer = server.get(path);
        assert!(
            answer.starts_with("HTTP/1.1 200")
                && answer.contains(policy)
                && answer.ends_with("contents"),
            "{answer}"
        );
    }
    let absolute = format!("/{}", folder.path().join("secret").display());
    for path in [
        "/../secret",
        "/%2e%2e/secret",
        "/a/..%2f..%2fsecret",
        "/..%5csecret",
        "/link",
        "/.hidden",
        "/a/",
        &absolute,
    ] {
        assert!(server.get(path).starts_with("HTTP/1.1 404"), "{path}");
    }
    let taken = format!("serve site --listen {}", server.address);
    assert!(sward(&folder, &taken).fails(1).contains("--listen"));
}

#[test]
fn the_limit_is_shared_by_all_clients() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("manifest.json"), "x".repeat(25_000)).unwrap();
    let (server, started) = (Server::start(&folder, "--limit 200"), Instant::now());
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert!(server.get("/manifest.json").len() > 25_000));
        }
    });
    assert!(started.elapsed() >= Duration::from_millis(490));
}

#[test]
fn a_restarted_server_is_waited_for_and_a_dead_one_done_without() {
    let (folder, server) = (tempdir().unwrap(), Server::start(VERSION_1, ""));
    let address = server.address.clone();
    let ask = |point: &str| {
        sward(
            &folder,
            &format!("query http://{address} --cache cache --at {point}"),
        )
    };
    let online = ask("5,5").succeeds();
    drop(server);
    assert_eq!(ask("5,5").succeeds(), online);

    let mut waiting = ask("-5,-5")
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut messages = BufReader::new(waiting.stderr.take().unwrap())
        .lines()
        .map(Result::unwrap);
    assert!(messages.any(|line| line.contains(".chunk") && line.contains("trying again")));
    let _server = Server::start(VERSION_1, &format!("--listen {address}"));
    assert_eq!(messages.count(), 0, "the user is told once");
    assert!(waiting.wait().unwrap().success());
}

#[test]
fn a_world_of_version_1_opens_and_a_newer_one_is_named() {
    let points = query(VERSION_1, ". --at 5,5 --at -40,-9 --at 9000,9000");
    let found: Vec<String> = points
        .iter()
        .map(|point| {
            format!(
                "{} {} {}",
                point["ground"], point["material"], point["species"]
            )
        })
        .collect();
    assert_eq!(
        found,
        [
            r#"25.4668 "turf" "meadow""#,
            r#"17.09766 "turf" "meadow""#,
            r#"267.25 "turf" "meadow""#
        ]
    );

    let folder = tempdir().unwrap();
    sward(&folder, "new my.toml --from")
        .arg(VERSION_1)
        .succeeds();
    let scene = Scene::open(folder.path().join("my.toml")).unwrap();
    assert_eq!((scene.terrain.file, scene.volumes.len()), (None, 1));

    fs::write(
        folder.path().join("manifest.json"),
        r#"{"format": "sward-world", "version": 3}"#,
    )
    .unwrap();
    let message = sward(&folder, "query . --at 0,0").fails(1);
    assert!(
        message.contains("version 3") && message.contains("update Sward"),
        "{message}"
    );
}

#[test]
fn a_world_of_version_2_opens_with_all_its_species() {
    let world = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/world-v2");
    let points = query(world, ". --at 5,5 --at 40,40 --at 9000,9000");
    let species = Vec::from_iter(points.iter().map(|point| &point["species"]));
    assert_eq!(species, ["meadow", "mine", "meadow"]);
}
