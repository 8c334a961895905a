//! The images and models that a baked world's scene names.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use image::ImageFormat;
use serde::{Deserialize, Serialize};

use super::Error;
use super::format::Digest;
use super::read::read_up_to;
use crate::import::{gltf, image_format, read_image};
use crate::scene::Scene;
use crate::world;

/// These bound what a manifest can make a client fetch and hold.
const MAX_ASSETS: usize = 256;
const MAX_ASSET_BYTES: u64 = 256 << 20;
const MAX_TOTAL_BYTES: u64 = 1 << 30;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Asset {
    hash: Digest,
    kind: Kind,
    pub bytes: u64,
}

/// The extension of an asset's file.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Png,
    Jpg,
    Tif,
    Tga,
    Webp,
    Exr,
    Gltf,
    Glb,
}

impl Asset {
    pub fn name(&self) -> String {
        format!("{}.{:?}", self.hash, self.kind).to_lowercase()
    }

    /// Whether `bytes` are this asset, and keep to themselves.
    pub fn check(&self, bytes: &[u8], place: &str) -> Result<(), Error> {
        let cause = if Digest::of(bytes) != self.hash {
            "its checksum is wrong"
        } else if gltf::names_other_files(bytes) {
            "it is a model that names other files"
        } else {
            return Ok(());
        };
        Err(Error::Damaged {
            place: place.into(),
            cause: cause.into(),
        })
    }
}

pub fn check_list(assets: &[Asset]) -> Result<(), String> {
    let sizes = assets.iter().map(|asset| asset.bytes);
    if assets.len() > MAX_ASSETS
        || sizes.clone().any(|bytes| bytes > MAX_ASSET_BYTES)
        || sizes.sum::<u64>() > MAX_TOTAL_BYTES
    {
        let [each, all] = [MAX_ASSET_BYTES, MAX_TOTAL_BYTES].map(|bytes| bytes >> 20);
        return Err(format!(
            "its images and models are over the limit of {MAX_ASSETS} files, {each} MiB each and {all} MiB in all"
        ));
    }
    Ok(())
}

/// An asset with its contents.
pub type Packed = (Asset, Vec<u8>);

/// The scene as a baked world holds it, and the assets that it then names. Each is first read as a
/// renderer would read it, so that no world is baked that cannot be drawn.
pub fn pack(scene: &Scene) -> Result<(Scene, Vec<Packed>), Error> {
    let scene = without_baked_inputs(scene.clone());
    let (mut names, mut assets) = (BTreeMap::new(), Vec::new());
    let meshes = scene.meshes.iter().filter_map(|mesh| mesh.file.as_ref());
    let scatter = scene.scatter.values().filter_map(|kind| kind.file.as_ref());
    let lines = scene.lines.iter().filter_map(|line| line.file.as_ref());
    let trees = scene.trees.values().filter_map(|kind| kind.file.as_ref());
    let models: BTreeSet<&PathBuf> = meshes.chain(lines).chain(scatter).chain(trees).collect();
    for path in &models {
        gltf::load(path).map_err(world::Error::from)?;
    }
    // What is left is images, and a file that is named as both must pass as both.
    let mut rest = scene.clone();
    rest.meshes.clear();
    rest.trees.values_mut().for_each(|kind| kind.file = None);
    rest.lines.clear();
    rest.scatter.values_mut().for_each(|kind| kind.file = None);
    for path in BTreeSet::from_iter(rest.files()) {
        read_image(&path).map_err(world::Error::from)?;
    }
    for path in scene.files() {
        if names.contains_key(&path) {
            continue;
        }
        let packed = read(&path)?;
        names.insert(path, PathBuf::from(packed.0.name()));
        if !assets.contains(&packed) {
            assets.push(packed);
        }
    }
    let scene = scene.map_files(|path| names.get(path).cloned().unwrap_or_default());
    Ok((
        scene.map_err(|error| Error::Invalid(error.to_string()))?,
        assets,
    ))
}

/// Drops the files that only go into making chunks. They can be large, and drawing needs none.
fn without_baked_inputs(mut scene: Scene) -> Scene {
    (scene.terrain.file, scene.terrain.modulation_map) = (None, None);
    scene.terrain.edits.clear();
    let grass = &mut scene.grass;
    (grass.density_map, grass.height_map, grass.species_map) = (None, None, None);
    let materials = scene
        .materials
        .values_mut()
        .map(|material| &mut material.lies);
    let species = scene.species.values_mut().map(|species| &mut species.grows);
    let scatter = scene.scatter.values_mut().map(|scatter| &mut scatter.lies);
    let volumes = scene.volumes.iter_mut().map(|volume| &mut volume.lies);
    let trees = scene.trees.values_mut().map(|kind| &mut kind.grows);
    for rule in materials
        .chain(species)
        .chain(scatter)
        .chain(volumes)
        .chain(trees)
    {
        rule.mask = None;
    }
    scene
}

fn read(path: &Path) -> Result<Packed, Error> {
    let bytes = read_up_to(path, MAX_ASSET_BYTES)?;
    let kind = match image_format(&bytes, path) {
        Some(ImageFormat::Png) => Kind::Png,
        Some(ImageFormat::Jpeg) => Kind::Jpg,
        Some(ImageFormat::Tiff) => Kind::Tif,
        Some(ImageFormat::Tga) => Kind::Tga,
        Some(ImageFormat::WebP) => Kind::Webp,
        Some(ImageFormat::OpenExr) => Kind::Exr,
        _ if bytes.starts_with(b"glTF") => Kind::Glb,
        _ => Kind::Gltf,
    };
    let bytes = match kind {
        Kind::Gltf | Kind::Glb => gltf::with_files_embedded(path, &bytes)
            .map_err(|cause| Error::Invalid(format!("cannot bake {}: {cause}", path.display())))?,
        _ => bytes,
    };
    Ok((
        Asset {
            hash: Digest::of(&bytes),
            kind,
            bytes: bytes.len() as u64,
        },
        bytes,
    ))
}
