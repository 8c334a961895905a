//! Streaming from a server that is slow, wrong, down or serving a new world.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::DVec3;
use tempfile::{TempDir, tempdir};

use super::server::{Fault, Server};
use super::{BAKED, Files, baked, files_in, folder_of};
use crate::Camera;
use crate::stream::http::CONNECTIONS;
use crate::stream::{Baked, Error, MANIFEST, StreamOptions};
use crate::world::paging::Residency;
use crate::world::{Chunk, ChunkKey, World};

const ORIGIN: ChunkKey = ChunkKey {
    level: 0,
    x: 0,
    z: 0,
};
/// Only a test that hangs meets it.
const DEADLINE: Duration = Duration::from_secs(60);

fn options(cache: &TempDir) -> StreamOptions {
    StreamOptions {
        cache: Some(cache.path().into()),
        patience: DEADLINE,
        ..StreamOptions::default()
    }
}

fn impatient(cache: &TempDir) -> StreamOptions {
    StreamOptions {
        patience: Duration::from_millis(200),
        ..options(cache)
    }
}

fn open(place: impl AsRef<Path>, options: &StreamOptions) -> Result<World, Error> {
    let baked = Baked::open(place, options)?;
    Ok(World::with_source(baked.scene, baked.source)?)
}

/// So low that it is on the ground wherever that lies, and wants every level.
fn camera_at(x: f64) -> Camera {
    Camera::new(DVec3::new(x, -1000.0, 0.0), 90.0, 0.0)
}

fn shown(residency: &Residency) -> Vec<(ChunkKey, Arc<Chunk>)> {
    residency
        .pages()
        .iter()
        .filter_map(|page| Some((page.key, page.chunk.clone()?)))
        .collect()
}

/// What a still picture at `x` is drawn from.
fn still(world: &World, x: f64) -> Result<Vec<(ChunkKey, Arc<Chunk>)>, crate::world::Error> {
    let mut residency = Residency::new(world);
    residency.finish(&camera_at(x)).map(|()| shown(&residency))
}

fn still_from_folder(files: &Files, x: f64) -> Vec<(ChunkKey, Arc<Chunk>)> {
    let folder = folder_of(files);
    still(&open(&folder, &StreamOptions::default()).unwrap(), x).unwrap()
}

/// Runs frames as the viewer does until `done`.
fn run_until(residency: &mut Residency, x: f64, done: impl Fn(&Residency) -> bool) {
    let started = Instant::now();
    loop {
        residency.update(&camera_at(x), 0.05);
        if done(residency) {
            return;
        }
        assert!(
            started.elapsed() < DEADLINE,
            "{} chunks never came",
            residency.pending()
        );
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Every file in the cache is one of the server's, unchanged.
fn assert_cache_is_clean(cache: &TempDir) {
    for (path, bytes) in files_in(cache.path()) {
        assert!(
            BAKED.get(path.split_once('/').unwrap().1) == Some(&bytes),
            "{path}"
        );
    }
}

#[test]
fn coarse_ground_comes_first_over_few_connections() {
    let (server, cache) = (Server::start(&BAKED), tempdir().unwrap());
    let world = open(&server.url, &options(&cache)).unwrap();
    let chunks = still(&world, 0.0).unwrap();
    assert!(chunks == still_from_folder(&BAKED, 0.0));

    let (state, traffic) = (server.state(), world.source().traffic());
    assert!(
        state.connections <= CONNECTIONS + 1,
        "{}",
        state.connections
    );
    let levels: Vec<usize> = state
        .requests
        .iter()
        .filter_map(|path| path.split('/').nth(1)?.parse().ok())
        .collect();
    assert!(levels[..2 * CONNECTIONS].contains(&9), "{levels:?}");
    assert_eq!(
        (traffic.requests, traffic.chunks),
        (state.requests.len() as u64, chunks.len() as u64)
    );
    assert_eq!(
        traffic.bytes,
        state
            .requests
            .iter()
            .map(|path| BAKED[path].len() as u64)
            .sum::<u64>()
    );
}

#[test]
fn the_first_picture_asks_once_for_the_top_level_and_the_chunk_under_the_eye() {
    let (server, cache) = (Server::start(&BAKED), tempdir().unwrap());
    let world = open(&server.url, &options(&cache)).unwrap();
    let mut residency = Residency::new(&world);
    residency.fetch_first();
    world.start_camera().unwrap();
    let top = [-1, 0].map(|z| ChunkKey { level: 9, x: 0, z });
    for key in top {
        world.load(key).unwrap();
    }
    let requests = server.state().requests.clone();
    let chunks = requests.iter().filter(|path| path.ends_with(".chunk"));
    let mut chunks: Vec<_> = chunks.map(|path| path.split_once('/').unwrap().1).collect();
    chunks.sort();
    assert_eq!(chunks, ["0/0/0.chunk", "9/-1/0.chunk", "9/0/0.chunk"]);

    residency.finish(&camera_at(0.0)).unwrap();
    assert!(shown(&residency) == still_from_folder(&BAKED, 0.0));
}

#[test]
fn every_fault_is_outlasted_and_leaves_the_cache_clean() {
    use Fault::*;
    let statuses = [404, 403, 429, 500, 502, 503].map(Status);
    let others = [
        Silence,
        Stall,
        Reset,
        Redirect,
        RedirectLoop,
        Short,
        ShortUnannounced,
        Corrupt,
        Portal,
        Endless,
    ];
    let expected = &still_from_folder(&BAKED, 0.0);
    std::thread::scope(|scope| {
        for fault in statuses.into_iter().chain(others) {
            scope.spawn(move || {
                let (server, cache) = (Server::start(&BAKED), tempdir().unwrap());
                // The manifest, the asset and the chunk at the origin of each level, twice each.
                let times = if fault == RedirectLoop { 9 } else { 2 };
                server.misbehave(move |path, earlier| {
                    (earlier < times && (!path.ends_with(".chunk") || path.ends_with("/0/0.chunk")))
                        .then_some(fault)
                });
                let options = StreamOptions {
                    timeout: Duration::from_millis(400),
                    ..options(&cache)
                };
                let world = open(&server.url, &options)
                    .unwrap_or_else(|error| panic!("{fault:?}: {error}"));
                assert!(still(&world, 0.0).unwrap() == *expected, "{fault:?}");
                assert_cache_is_clean(&cache);
            });
        }
    });
}

#[test]
fn a_timeout_may_be_endless() {
    let (server, cache) = (Server::start(&BAKED), tempdir().unwrap());
    let options = StreamOptions {
        timeout: Duration::MAX,
        ..options(&cache)
    };
    open(&server.url, &options).unwrap();
}

#[test]
fn a_lasting_fault_ends_in_a_message() {
    for (fault, cause) in [
        (Fault::Status(404), "404 Not Found; check the URL"),
        (
            Fault::Status(503),
            "503 Service Unavailable; try again later",
        ),
        (Fault::RedirectLoop, "redirects"),
        (Fault::Portal, "is damaged"),
    ] {
        let (server, cache) = (Server::start(&BAKED), tempdir().unwrap());
        server.misbehave(move |_, _| Some(fault));
        let message = open(&server.url, &impatient(&cache))
            .unwrap_err()
            .to_string();
        assert!(
            message.contains(cause) && message.contains("/world/manifest.json"),
            "{message}"
        );
        server.misbehave(move |path, _| path.ends_with("/0/0/0.chunk").then_some(fault));
        let world = open(&server.url, &impatient(&cache)).unwrap();
        let message = still(&world, 0.0).unwrap_err().to_string();
        assert!(
            message.contains(cause) && message.contains("/0/0/0.chunk"),
            "{message}"
        );
    }
}

#[test]
fn a_server_that_asks_for_a_rest_gets_it() {
    let (server, cache) = (Server::start(&BAKED), tempdir().unwrap());
    let world = open(&server.url, &options(&cache)).unwrap();
    server.misbehave(|_, earlier| (earlier == 0).then_some(Fault::RetryAfter));
    let (before, started) = (server.state().requests.len(), Instant::now());
    world.load(ORIGIN).unwrap();
    assert!(started.elapsed() >= Duration::from_secs(1));
    assert_eq!(server.state().requests.len() - before, 2);
}

#[test]
fn a_query_from_the_render_thread_never_waits() {
    let (server, cache) = (Server::start(&BAKED), tempdir().unwrap());
    let world = open(&server.url, &options(&cache)).unwrap();
    server.misbehave(|_, _| Some(Fault::Status(500)));
    assert_eq!(world.try_query(5.0, 5.0, 0.0), None);
    server.misbehave(|_, _| None);
    run_until(&mut Residency::new(&world), 0.0, |_| {
        world.try_query(5.0, 5.0, 0.0).is_some()
    });
    assert_eq!(
        world.try_query(5.0, 5.0, 0.0),
        world.query(5.0, 5.0, 0.0).ok()
    );
}

#[test]
fn a_flight_outlasts_an_outage_with_whole_ground() {
    let (server, cache) = (Server::start(&BAKED), tempdir().unwrap());
    let world = open(&server.url, &options(&cache)).unwrap();
    let mut residency = Residency::new(&world);
    residency.finish(&camera_at(0.0)).unwrap();

    server.misbehave(|_, _| Some(Fault::Reset));
    let before = server.state().requests.len();
    for step in 1..=200 {
        let x = 2.0 * f64::from(step);
        residency.update(&camera_at(x), 0.05);
        let coarse_m = world
            .source()
            .load(ChunkKey { level: 3, ..ORIGIN })
            .unwrap()
            .unwrap()
            .height(step / 4, 0);
        assert!(residency.is_whole() && (residency.ground(x, 0.0) - coarse_m).abs() < 5.0);
    }
    run_until(&mut residency, 400.0, |_| {
        server.state().requests.len() > before + 20
    });
    assert!(residency.pending() > 0);

    server.misbehave(|_, _| None);
    run_until(&mut residency, 400.0, |residency| residency.pending() == 0);
    let shown = shown(&residency);
    assert!(
        still_from_folder(&BAKED, 400.0)
            .iter()
            .all(|chunk| shown.contains(chunk))
    );
    assert_cache_is_clean(&cache);
}

#[test]
fn a_cached_world_opens_offline_and_a_damaged_cache_mends() {
    let (server, cache) = (Server::start(&BAKED), tempdir().unwrap());
    let online = still(&open(&server.url, &options(&cache)).unwrap(), 0.0).unwrap();
    for fault in [Fault::Reset, Fault::Portal] {
        server.misbehave(move |_, _| Some(fault));
        assert!(still(&open(&server.url, &impatient(&cache)).unwrap(), 0.0).unwrap() == online);
    }
    server.misbehave(|_, _| None);
    for (path, bytes) in files_in(cache.path()) {
        std::fs::write(cache.path().join(path), &bytes[..bytes.len() - 1]).unwrap();
    }
    assert!(still(&open(&server.url, &options(&cache)).unwrap(), 0.0).unwrap() == online);
    assert_cache_is_clean(&cache);
}

#[test]
fn a_rebaked_world_is_never_mixed_with_the_old() {
    let (server, cache, new) = (Server::start(&BAKED), tempdir().unwrap(), baked(2));
    let old_world = open(&server.url, &impatient(&cache)).unwrap();
    still(&old_world, 0.0).unwrap();
    server.state().files = new.clone();
    assert!(
        still(&old_world, 400.0)
            .unwrap_err()
            .to_string()
            .contains("open it again")
    );
    assert!(
        still(&open(&server.url, &options(&cache)).unwrap(), 0.0).unwrap()
            == still_from_folder(&new, 0.0)
    );

    // A newer version is not hidden by the cached one.
    let manifest =
        String::from_utf8_lossy(&new[MANIFEST]).replacen("\"version\":1", "\"version\":3", 1);
    server
        .state()
        .files
        .insert(MANIFEST.into(), manifest.into());
    assert!(matches!(
        open(&server.url, &options(&cache)),
        Err(Error::Newer { version: 3, .. })
    ));
}

#[test]
fn the_cache_keeps_to_its_size_and_its_own_files() {
    let (server, cache) = (
        Server::start(&BAKED),
        folder_of(&[("notes/mine.chunk".into(), vec![0; 1 << 18])].into()),
    );
    let options = StreamOptions {
        cache_bytes: 100_000,
        ..options(&cache)
    };
    let world = open(&server.url, &options).unwrap();
    let keys = (0..10).rev().flat_map(|level| {
        (0..=7 >> level).flat_map(move |x| [-1, 0].map(|z| ChunkKey { level, x, z }))
    });
    for key in keys {
        world.load(key).unwrap().unwrap();
        let bytes: usize = files_in(cache.path()).values().map(Vec::len).sum();
        assert!(((1 << 18)..(1 << 18) + 100_000).contains(&bytes), "{bytes}");
    }
    // What is left opens offline, with its coarsest ground.
    server.misbehave(|_, _| Some(Fault::Reset));
    let offline = open(&server.url, &impatient(&cache)).unwrap();
    assert!(offline.load(ChunkKey { level: 9, ..ORIGIN }).is_ok() && offline.load(ORIGIN).is_err());
}

#[test]
fn a_cache_that_cannot_be_written_is_done_without() {
    let (server, folder) = (
        Server::start(&BAKED),
        folder_of(&[("file".into(), Vec::new())].into()),
    );
    let options = StreamOptions {
        cache: Some(folder.path().join("file")),
        ..StreamOptions::default()
    };
    let world = open(&server.url, &options).unwrap();
    assert!(world.scene().files()[0].is_file() && world.load(ORIGIN).is_ok());
}
