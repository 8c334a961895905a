//! The manifest: the one file of a baked world that changes when it is baked again.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::area::Area;
use super::assets::{self, Asset};
use super::chunk_file::Context;
use super::format::{Digest, VERSION};
use super::{Error, packed_scene};
use crate::scene::{
    BuiltInModel, BuiltInTexture, MAX_MATERIALS, MAX_SPECIES, Rule, Scene, Species,
};
use crate::world::{ChunkKey, LEVELS};

/// The name of the file that describes a baked world, at the top of its folder.
pub const MANIFEST: &str = "manifest.json";
pub const MAX_MANIFEST_BYTES: u64 = 8 << 20;
const FORMAT: &str = "sward-world";
const MAX_AREAS: usize = 256;
/// The keys of a species that a reader of version 1 refuses.
const LATER_SPECIES_KEYS: [&str; 5] = ["parts", "parts_height", "stand", "rows", "among"];
/// Those of a rule.
const LATER_RULE_KEYS: &[&str] = &[
    "outside",
    "shade",
    "flow",
    "flow_fade",
    "wetness",
    "wetness_fade",
    "curvature",
    "curvature_fade",
    "deposit",
    "deposit_fade",
    "shore",
    "shore_fade",
];
/// The other keys that it refuses, as JSON pointers into the scene.
const LATER_KEYS: &[&str] = &[
    "/camera/white_balance",
    "/camera/tint",
    "/camera/focus",
    "/camera/f_number",
    "/camera/shutter",
    "/grass/wetness",
    "/grass/dew",
    "/lines",
    "/mist",
    "/render/tone_map",
    "/settlement",
    "/sky/cloud_offset",
    "/sky/cirrus",
    "/sky/overcast",
    "/sky/moon_elevation",
    "/sky/moon_azimuth",
    "/sky/moon_phase",
    "/sun/latitude",
    "/sun/date",
    "/sun/hour",
    "/terrain/gullies",
    "/terrain/erosion",
    "/terrain/resolution",
    "/trees",
    "/water/lakes",
    "/water/rivers",
    "/water/drainage",
];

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
            version: if fits_version_1(&scene) { 1 } else { VERSION },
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
            let species = value["scene"]["species"]
                .as_object_mut()
                .into_iter()
                .flatten();
            for keys in species.filter_map(|(_, keys)| keys.as_object_mut()) {
                keys.retain(|key, _| !LATER_SPECIES_KEYS.contains(&key.as_str()));
            }
            for keys in rules(&mut value["scene"]).filter_map(Value::as_object_mut) {
                keys.retain(|key, _| !LATER_RULE_KEYS.contains(&key.as_str()));
            }
            for (table, key) in LATER_KEYS.iter().filter_map(|it| it.rsplit_once('/')) {
                if let Some(Value::Object(keys)) = value["scene"].pointer_mut(table) {
                    keys.shift_remove(key);
                }
            }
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
        Context::new(self.id, &self.scene)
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

/// The rules of a scene's materials, species, scatter and volumes.
fn rules(scene: &mut Value) -> impl Iterator<Item = &mut Value> {
    fn parts(value: &mut Value) -> Vec<&mut Value> {
        match value {
            Value::Object(keys) => keys.values_mut().collect(),
            Value::Array(entries) => entries.iter_mut().collect(),
            _ => Vec::new(),
        }
    }
    let entries = parts(scene).into_iter().flat_map(parts);
    let keys = entries.filter_map(Value::as_object_mut).flatten();
    keys.filter_map(|(key, rule)| matches!(key.as_str(), "lies" | "grows").then_some(rule))
}

/// Whether a world of this scene loses nothing in version 1 of the format.
fn fits_version_1(scene: &Scene) -> bool {
    let defaults = json!(Species::default());
    let is_plain = |keys: Value| {
        LATER_SPECIES_KEYS
            .iter()
            .all(|key| keys[key] == defaults[key])
    };
    let [mut keys, default_keys] = [json!(scene), json!(Scene::default())];
    let default_rule = json!(Rule::default());
    scene.version == 1
        && rules(&mut keys).all(|rule| {
            LATER_RULE_KEYS
                .iter()
                .all(|key| rule[key] == default_rule[key])
        })
        && (LATER_KEYS.iter()).all(|key| keys.pointer(key) == default_keys.pointer(key))
        && has_only_first_models_and_textures(scene)
        && scene.species.len() <= MAX_SPECIES
        && scene.materials.len() <= MAX_MATERIALS
        && scene.species.values().all(|it| is_plain(json!(it)))
}

/// Whether a reader of version 1 knows every generated model and texture that a scene names.
fn has_only_first_models_and_textures(scene: &Scene) -> bool {
    use BuiltInModel::{Boulder, Fern, Oak, Pine, Shrub};
    use BuiltInTexture::{Moss, Rock, Sand, Snow, Soil, Turf};
    let scattered = scene.scatter.values().map(|it| it.model);
    let mut models = scene.meshes.iter().map(|it| it.model).chain(scattered);
    let mut layers = scene.materials.values().flat_map(|it| &it.layers);
    models.all(|it| matches!(it, Boulder | Fern | Shrub | Pine | Oak))
        && layers.all(|it| matches!(it.texture, Soil | Turf | Rock | Moss | Sand | Snow))
}

/// Fills in the checksum of a manifest whose checksum is zeros.
pub fn sign(text: &str) -> String {
    text.replacen(
        &Digest::default().to_string(),
        &Digest::of(text.as_bytes()).to_string(),
        1,
    )
}
