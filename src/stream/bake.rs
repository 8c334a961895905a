//! Writes a world as a folder of static files.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use glam::{DVec2, DVec3, Vec3Swizzles};
use rayon::iter::{ParallelBridge, ParallelIterator};
use xxhash_rust::xxh64::Xxh64;

use super::Error;
use super::area::{self, Area};
use super::assets::{self, Packed};
use super::chunk_file::{self, Context};
use super::format::Digest;
use super::manifest::{MANIFEST, MAX_MANIFEST_BYTES, Manifest};
use super::read::read_up_to;
use crate::file::{self, WriteError};
use crate::scene::Mesh;
use crate::world::quadtree::spacing_m;
use crate::world::{ChunkKey, LEVELS, World};

/// Written first, so that a folder is known as a bake's even before it has a manifest.
pub(super) const MARKER: &str = "sward-world.txt";
const MARKER_TEXT: &str = "A world baked by Sward. `sward view FOLDER_OR_URL` opens it.\n";
/// The side of the square that is baked when nothing else gives one.
const DEFAULT_EXTENT_M: f64 = 4096.0;
/// With no extent given, a height file is baked whole at each level where that takes no more chunks.
const WHOLE_FILE_CHUNKS: u64 = 20_000;
const MAX_EXTENT_M: f64 = 1e6;

/// What to bake.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bake {
    /// The side of the square about the origin from which the world can be seen in full detail.
    ///
    /// By default 4096 m, or a height file's own size up to about 8 km. A larger file then gets
    /// coarser ground outside that square.
    pub extent_m: Option<f64>,
    /// Of `shards` equal parts of the work, the one to do. It is taken modulo `shards`, so parts
    /// may be counted from 0 or from 1.
    pub shard: u32,
    /// The number of parts.
    pub shards: u32,
}

impl Default for Bake {
    fn default() -> Self {
        Self {
            extent_m: None,
            shard: 0,
            shards: 1,
        }
    }
}

/// What a bake did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BakeReport {
    /// The chunks of this shard.
    pub chunks: u64,
    /// Those of them that an earlier run had written.
    pub kept: u64,
    /// The size of their files.
    pub bytes: u64,
}

impl Bake {
    /// Bakes `world` into `folder` on every core, telling `progress` the share done.
    ///
    /// The folder must be new, empty or a bake's. Chunks that are already there are kept, so a bake
    /// that was stopped goes on where it was. Another world there stays whole until this one is.
    pub fn write(
        &self,
        world: &World,
        folder: impl AsRef<Path>,
        progress: &(dyn Fn(f32) + Sync),
    ) -> Result<BakeReport, Error> {
        if self.shards == 0
            || self
                .extent_m
                .is_some_and(|extent_m| !(0.0..=MAX_EXTENT_M).contains(&extent_m))
        {
            return Err(Error::Invalid(format!(
                "a bake needs at least one shard, and an extent of 0 to {MAX_EXTENT_M} m"
            )));
        }
        let (manifest, assets) = describe(world, |start_m| self.areas(world, start_m))?;
        self.write_described(world, &manifest, &assets, folder.as_ref(), progress)
    }

    pub(super) fn write_described(
        &self,
        world: &World,
        manifest: &Manifest,
        assets: &[Packed],
        folder: &Path,
        progress: &(dyn Fn(f32) + Sync),
    ) -> Result<BakeReport, Error> {
        claim(folder)?;
        let keys = || {
            area::keys(&manifest.areas)
                .skip((self.shard % self.shards) as usize)
                .step_by(self.shards as usize)
        };
        let chunks = keys().count() as u64;
        let [done, fine, kept, bytes] = [const { AtomicU64::new(0) }; 4];
        let context = manifest.context();
        let bake_chunk = |key: ChunkKey| {
            let path = folder.join(manifest.chunk_path(key));
            let earlier = read_up_to(&path, chunk_file::MAX_CHUNK_BYTES).ok();
            let file =
                match earlier.filter(|file| chunk_file::verify(file, key, manifest.id).is_ok()) {
                    Some(file) => {
                        kept.fetch_add(1, Relaxed);
                        file
                    }
                    None => {
                        let file = encode(world, key, context)?;
                        write_chunk(&path, &file).map_err(|source| WriteError { path, source })?;
                        file
                    }
                };
            bytes.fetch_add(file.len() as u64, Relaxed);
            Ok::<_, Error>(file)
        };
        keys().par_bridge().try_for_each(|key| {
            let file = bake_chunk(key)?;
            for key in fine_keys(key, context, || Some(file)) {
                bake_chunk(key)?;
                fine.fetch_add(1, Relaxed);
            }
            progress((done.fetch_add(1, Relaxed) + 1) as f32 / chunks as f32);
            Ok::<_, Error>(())
        })?;

        // Every shard writes these, since shards may run on machines that share no folder.
        for (asset, bytes) in assets {
            file::write(
                folder.join(manifest.assets_path()).join(asset.name()),
                bytes,
            )?;
        }
        if may_publish(folder, manifest)? {
            file::write(folder.join(MANIFEST), manifest.to_bytes()?)?;
            remove_other_worlds(folder, manifest.id);
        } else {
            log::info!(
                "{} keeps its earlier world until it holds every shard of this one; if they are \
                 copied there, bake once more to switch",
                folder.display()
            );
        }
        Ok(BakeReport {
            chunks: chunks + fine.into_inner(),
            kept: kept.into_inner(),
            bytes: bytes.into_inner(),
        })
    }

    /// Coarse levels first. The start is always covered, wherever it lies.
    fn areas(&self, world: &World, start_m: DVec2) -> Vec<Area> {
        let about_origin = |level, size_m| Area::seen_from(level, DVec2::ZERO, size_m);
        let file_m = world.extent_m().filter(|_| self.extent_m.is_none());
        let whole_file = |level| {
            file_m
                .map(|size_m| about_origin(level, size_m))
                .filter(|area| area.count() <= WHOLE_FILE_CHUNKS)
        };
        let square_m = DVec2::splat(self.extent_m.unwrap_or(DEFAULT_EXTENT_M));
        if let Some(level) = (0..LEVELS)
            .find(|&level| whole_file(level).is_some())
            .filter(|&level| level > 0)
        {
            log::info!(
                "the middle {} m get full detail and the rest of the file a sample every {} m; a larger extent gives more",
                square_m.x,
                spacing_m(level)
            );
        }
        let mut areas = Vec::new();
        for level in (0..LEVELS).rev() {
            let main = whole_file(level)
                .unwrap_or_else(|| about_origin(level, square_m.min(file_m.unwrap_or(square_m))));
            let start = Area::seen_from(level, start_m, DVec2::ZERO);
            areas.push(main);
            areas.extend(Some(start).filter(|start| !main.covers(start)));
        }
        areas
    }
}

/// The manifest and assets of `world`. `areas` is given the point where the view starts.
pub(super) fn describe(
    world: &World,
    areas: impl FnOnce(DVec2) -> Vec<Area>,
) -> Result<(Manifest, Vec<Packed>), Error> {
    let (mut scene, assets) = assets::pack(world.drawn_scene())?;
    // A client makes room for just the fine levels that there are.
    scene.terrain.resolution =
        (world.fine_levels().checked_sub(1)).map(|finest| spacing_m(LEVELS + finest) as f32);
    // Searching for a place to start would cost a client many requests.
    let start = world.start_camera()?;
    let start_m = start.position.xz();
    scene.camera.position = Some(start_m.into());
    let forward = start.forward();
    let bearing_deg = forward
        .x
        .atan2(-forward.z)
        .to_degrees()
        .round()
        .rem_euclid(360.0);
    scene.camera.bearing = scene.camera.bearing.or(Some(bearing_deg));
    // A start that was found for the scene floats on water.
    let ground_m = f64::from(world.ground(start_m.x, start_m.y)?);
    scene.camera.height = scene
        .camera
        .height
        .max(((start.position.y - ground_m) * 1e3).round() as f32 / 1e3);

    let areas = areas(start_m);
    stand_on_ground(&mut scene.meshes, world, &areas)?;

    let list = assets.iter().map(|(asset, _)| asset.clone()).collect();
    let mut manifest = Manifest::new(Digest::default(), areas, list, scene);
    manifest
        .check()
        .map_err(|cause| Error::Invalid(format!("the world cannot be baked: {cause}")))?;
    let bytes = manifest.to_bytes()?;
    if bytes.len() as u64 > MAX_MANIFEST_BYTES {
        return Err(Error::Invalid(
            "the scene is too large to bake; give its shapes fewer points".into(),
        ));
    }
    manifest.id = identify(world, &bytes, manifest.context(), start_m)?;
    Ok((manifest, assets))
}

/// Makes the heights of meshes count from zero. Otherwise a client would have to fetch the finest
/// chunk under each before its first picture. Those on coarser ground are left to stand on that.
fn stand_on_ground(meshes: &mut [Mesh], world: &World, areas: &[Area]) -> Result<(), Error> {
    let key = |mesh: &Mesh| ChunkKey::containing(0, DVec3::from(mesh.position).xz());
    let mut meshes: Vec<_> = (meshes.iter_mut())
        .filter(|mesh| mesh.above_ground && areas.iter().any(|area| area.contains(key(mesh))))
        .collect();
    // Chunk by chunk, since the world keeps few.
    meshes.sort_by_key(|mesh| key(mesh));
    for mesh in meshes {
        let [x, y, z] = &mut mesh.position;
        *y += f64::from(world.top(*x, *z)?);
        mesh.above_ground = false;
    }
    Ok(())
}

/// Hashes all that goes into the chunks. Paths are left out, so every machine gets the same.
fn identify(
    world: &World,
    manifest: &[u8],
    context: Context,
    start_m: DVec2,
) -> Result<Digest, Error> {
    let mut hash = Xxh64::new(0);
    hash.update(env!("CARGO_PKG_VERSION").as_bytes());
    hash.update(manifest);
    let scene = world
        .scene()
        .map_files(|_| "file".into())
        .map_err(|error| Error::Invalid(error.to_string()))?;
    hash.update(serde_json::json!(scene).to_string().as_bytes());
    if let Some(file) = world.height_file() {
        file.hash(&mut hash);
    }
    let mut others = world.scene().clone();
    others.terrain.file = None;
    for path in others.files() {
        let mut add = || {
            let mut reader = io::BufReader::with_capacity(1 << 16, fs::File::open(&path)?);
            while let block @ [_, ..] = io::BufRead::fill_buf(&mut reader)? {
                let length = block.len();
                hash.update(block);
                io::BufRead::consume(&mut reader, length);
            }
            Ok(())
        };
        add().map_err(|source| Error::Read {
            path: path.clone(),
            source,
        })?;
    }
    // These stand in for what no file shows: a host's own heights, or another build of Sward.
    for level in 0..LEVELS {
        hash.update(&encode(
            world,
            ChunkKey::containing(level, start_m),
            context,
        )?);
    }
    Ok(Digest(hash.digest()))
}

/// The fine chunks that the `file` of a chunk lists. It is read only if it can list any.
fn fine_keys(
    key: ChunkKey,
    context: Context,
    file: impl FnOnce() -> Option<Vec<u8>>,
) -> Vec<ChunkKey> {
    let file = (key.level == 0 && context.has_fine_ground).then(file);
    let chunk = (file.flatten()).and_then(|file| chunk_file::decode(&file, key, context).ok());
    chunk.map_or(Vec::new(), |chunk| chunk.fine.keys(key))
}

fn encode(world: &World, key: ChunkKey, context: Context) -> Result<Vec<u8>, Error> {
    let cannot = |cause: &dyn std::fmt::Display| {
        Error::Invalid(format!(
            "cannot bake the chunk at {} m: {cause}",
            key.corner_m()
        ))
    };
    let chunk = world
        .load(key)?
        .ok_or_else(|| cannot(&"the world has no ground there; give a smaller extent"))?;
    chunk_file::encode(&chunk, key, context).map_err(|error| cannot(&error))
}

/// The temporary file has a fixed name, so the next run takes up any that a kill left behind.
fn write_chunk(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let temporary = path.with_extension("part");
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(&temporary, bytes)?;
    crate::file::rename(&temporary, path)
}

/// Marks the folder as a bake's, unless it is someone else's.
fn claim(folder: &Path) -> Result<(), Error> {
    let marker = folder.join(MARKER);
    let is_empty = match fs::read_dir(folder) {
        Ok(mut entries) => entries.next().is_none(),
        Err(error) if error.kind() == ErrorKind::NotFound => true,
        Err(source) => {
            return Err(WriteError {
                path: folder.into(),
                source,
            }
            .into());
        }
    };
    if !is_empty && !marker.is_file() {
        return Err(Error::ForeignFolder {
            path: folder.into(),
        });
    }
    // Not by rename: a shard starting beside this one must never find a stranger's name here.
    let written = fs::create_dir_all(folder).and_then(|()| fs::write(&marker, MARKER_TEXT));
    Ok(written.map_err(|source| WriteError {
        path: marker,
        source,
    })?)
}

/// Whether the folder's manifest can become this one. If it names another world, this one must first
/// be whole and on the disk, or a shard that fails or a power cut would leave neither.
fn may_publish(folder: &Path, manifest: &Manifest) -> Result<bool, Error> {
    let bytes = manifest.to_bytes()?;
    let earlier = folder.join(MANIFEST);
    if !earlier.exists() || read_up_to(&earlier, MAX_MANIFEST_BYTES).is_ok_and(|it| it == bytes) {
        return Ok(true);
    }
    let path = |key: ChunkKey| folder.join(manifest.chunk_path(key));
    let context = manifest.context();
    let chunks = area::keys(&manifest.areas).flat_map(|key| {
        let file = || read_up_to(&path(key), chunk_file::MAX_CHUNK_BYTES).ok();
        fine_keys(key, context, file)
            .into_iter()
            .chain([key])
            .map(path)
    });
    let assets = folder.join(manifest.assets_path());
    let assets = manifest
        .assets
        .iter()
        .map(|asset| assets.join(asset.name()));
    let paths: Vec<_> = chunks.chain(assets).collect();
    if !paths.iter().all(|path| path.is_file()) {
        return Ok(false);
    }
    paths.into_iter().par_bridge().try_for_each(|path| {
        let file = fs::File::options().write(true).open(&path);
        (file.and_then(|file| file.sync_data())).map_err(|source| WriteError { path, source })
    })?;
    Ok(true)
}

/// Removes the folders of earlier bakes, which the manifest no longer names.
fn remove_other_worlds(folder: &Path, id: Digest) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_other =
            Digest::parse(&entry.file_name().to_string_lossy()).is_some_and(|other| other != id);
        // Every bake starts with the top level.
        if is_other
            && entry.path().join((LEVELS - 1).to_string()).is_dir()
            && let Err(error) = fs::remove_dir_all(entry.path())
        {
            log::warn!(
                "cannot remove the earlier world {}: {error}",
                entry.path().display()
            );
        }
    }
}
