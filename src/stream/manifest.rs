//! The manifest: the one file of a baked world that changes when it is baked again.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::area::Area;
use super::assets::{self, Asset};
use super::chunk_file::Context;
use super::format::{Digest, VERSION};
use super::{Error, first_version, packed_scene};
use crate::scene::Scene;
use crate::world::{ChunkKey, LEVELS};

/// The name of the file that describes a baked world, at the top of its folder.
pub const MANIFEST: &str = "manifest.json";
pub const MAX_MANIFEST_BYTES: u64 = 8 << 20;
const FORMAT: &str = "sward-world";
const MAX_AREAS: usize = 256;
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    format: String,
    version: u64,
    /// Of the file, with these digits as zeros.
    checksum: Digest,
    /// Changes with anything that changes the world, and names the folder of its other files.
    pub id: Digest,
    pub areas: Vec<Area>,
    pub assets: Vec<Asset>,
    /// Its paths are the names of assets.
    scene: Scene,
}

impl Manifest {
    pub fn new(id: Digest, areas: Vec<Area>, assets: Vec<Asset>, scene: Scene) -> Self {
        Self {
            format: FORMAT.into(),
            version: if first_version::holds(&scene) {
                1
            } else {
                VERSION
            },
            checksum: Digest::default(),
            id,
            areas,
            assets,
            scene,
        }
    }

    /// One line, so that no tool that changes line ends breaks the checksum.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let unsigned = Self {
            checksum: Digest::default(),
            ..self.clone()
        };
        let cannot = |cause: &dyn fmt::Display| {
            Error::Invalid(format!("the scene cannot be baked: {cause}"))
        };
        let mut value = serde_json::to_value(&unsigned).map_err(|error| cannot(&error))?;
        if self.version == 1 {
            value["scene"] = first_version::keys_of(&self.scene);
        } else {
            let packed = packed_scene::pack(&value["scene"]);
            value["scene"] = packed.map_err(|error| cannot(&error))?.into();
        }
        Ok(sign(&value.to_string()).into())
    }

    /// `place` is where the bytes came from, for messages.
    pub fn parse(bytes: &[u8], place: &str) -> Result<Self, Error> {
        let damaged = |cause: &dyn fmt::Display| Error::Damaged {
            place: place.into(),
            cause: cause.to_string(),
        };
        let text = String::from_utf8_lossy(bytes);
        let mut value: Value = serde_json::from_str(&text)
            .map_err(|error| damaged(&format!("it is not the JSON of a baked world ({error})")))?;
        if value["format"] != FORMAT {
            return Err(damaged(
                &"it is JSON, but not the manifest of a baked world",
            ));
        }
        // First, because a newer version may change all the rest.
        if let Some(version) = value["version"]
            .as_u64()
            .filter(|&version| version > VERSION)
        {
            return Err(Error::Newer {
                place: place.into(),
                version,
            });
        }
        if let Some(packed) = value["scene"].as_str() {
            value["scene"] = packed_scene::unpack(packed)
                .map_err(|error| damaged(&format!("its scene cannot be unpacked ({error})")))?;
        }
        let manifest: Self = serde_json::from_value(value).map_err(|error| damaged(&error))?;
        manifest.check().map_err(|cause| damaged(&cause))?;
        let unsigned = text.trim_end().replacen(
            &manifest.checksum.to_string(),
            &Digest::default().to_string(),
            1,
        );
        if Digest::of(unsigned.as_bytes()) != manifest.checksum {
            return Err(damaged(&"its checksum is wrong"));
        }
        Ok(manifest)
    }

    pub fn check(&self) -> Result<(), String> {
        if self.areas.len() > MAX_AREAS
            || !self
                .areas
                .iter()
                .any(|area| usize::from(area.level) == LEVELS - 1)
        {
            return Err(format!(
                "it must have up to {MAX_AREAS} areas, one of them at the top level"
            ));
        }
        assets::check_list(&self.assets)?;
        self.scene.validate().map_err(|error| error.to_string())?;
        let is_asset = |path: &Path| {
            self.assets
                .iter()
                .any(|asset| path.as_os_str() == asset.name().as_str())
        };
        match self.scene.files().iter().find(|path| !is_asset(path)) {
            Some(path) => Err(format!(
                "its scene names {path:?}, which is not one of its assets"
            )),
            None => Ok(()),
        }
    }

    /// The scene, with the assets lying in `folder`.
    pub fn scene(&self, folder: &Path) -> Result<Scene, Error> {
        // Changing its paths checks it again, which for a large one takes a while.
        if self.assets.is_empty() {
            return Ok(self.scene.clone());
        }
        let scene = self.scene.map_files(|name| folder.join(name));
        scene.map_err(|error| Error::Invalid(error.to_string()))
    }

    /// What its chunks are read with.
    pub fn context(&self) -> Context {
        Context::new(self.id, self.version, &self.scene)
    }

    /// For a fine chunk, whether the one that would list it exists.
    pub fn has(&self, key: ChunkKey) -> bool {
        self.areas.iter().any(|area| area.contains(key.base()))
    }

    /// Relative to the manifest. A folder for each row keeps folders small.
    pub fn chunk_path(&self, ChunkKey { level, x, z }: ChunkKey) -> String {
        format!("{}/{level}/{z}/{x}.chunk", self.id)
    }

    /// Relative to the manifest.
    pub fn assets_path(&self) -> String {
        format!("{}/assets", self.id)
    }
}

/// Fills in the checksum of a manifest whose checksum is zeros.
pub fn sign(text: &str) -> String {
    text.replacen(
        &Digest::default().to_string(),
        &Digest::of(text.as_bytes()).to_string(),
        1,
    )
}
