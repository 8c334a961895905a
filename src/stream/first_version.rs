//! What a reader of version 1 of the format knows of a scene. It refuses any other key.

use serde_json::{Value, json};

use crate::scene::{BuiltInModel, BuiltInTexture, MAX_MATERIALS, MAX_SPECIES, Scene};

/// The keys of a rule that it refuses.
const LATER_RULE_KEYS: &[&str] = &[
    "outside",
    "paint",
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
/// The other keys that it refuses, as paths into the scene, where `*` is any entry.
const LATER_KEYS: &[&str] = &[
    "/camera/white_balance",
    "/camera/tint",
    "/camera/focus",
    "/camera/f_number",
    "/camera/shutter",
    "/cameras",
    "/events",
    "/grass/wetness",
    "/grass/dew",
    "/keyframes",
    "/lights",
    "/lines",
    "/marks",
    "/mist",
    "/movers/*/count",
    "/movers/*/crowd",
    "/movers/*/wheels",
    "/movers/*/lasting",
    "/render/frame_time",
    "/render/local_exposure",
    "/render/scale",
    "/render/tone_map",
    "/render/tune_handover",
    "/settlement",
    "/sky/cloud_offset",
    "/sky/cirrus",
    "/sky/overcast",
    "/sky/moon_elevation",
    "/sky/moon_azimuth",
    "/sky/moon_phase",
    "/species/*/parts",
    "/species/*/parts_height",
    "/species/*/stand",
    "/species/*/rows",
    "/species/*/among",
    "/species/*/frequency",
    "/species/*/dryness",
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
    "/wind/shelter",
    "/wind/seeds",
    "/wind/petals",
    "/wind/petal_color",
    "/wind/leaves",
    "/wind/leaf_color",
];

/// The scene without the keys that came later.
pub fn keys_of(scene: &Scene) -> Value {
    let mut keys = json!(scene);
    let in_rules = ["lies", "grows"].into_iter().flat_map(|rule| {
        LATER_RULE_KEYS
            .iter()
            .map(move |key| format!("/*/*/{rule}/{key}"))
    });
    for path in in_rules.chain(LATER_KEYS.iter().map(|&it| it.into())) {
        remove(&mut keys, &path[1..]);
    }
    keys
}

fn remove(value: &mut Value, path: &str) {
    match (path.split_once('/'), value) {
        (None, Value::Object(keys)) => drop(keys.shift_remove(path)),
        (Some(("*", rest)), Value::Object(keys)) => {
            keys.values_mut().for_each(|it| remove(it, rest))
        }
        (Some(("*", rest)), Value::Array(entries)) => {
            entries.iter_mut().for_each(|it| remove(it, rest))
        }
        (Some((key, rest)), value) => value
            .get_mut(key)
            .into_iter()
            .for_each(|it| remove(it, rest)),
        _ => (),
    }
}

/// Whether a world of this scene loses nothing in version 1.
pub fn holds(scene: &Scene) -> bool {
    scene.version == 1
        && has_only_first_models_and_textures(scene)
        && scene.species.len() <= MAX_SPECIES
        && scene.materials.len() <= MAX_MATERIALS
        && serde_json::from_value(keys_of(scene))
            .is_ok_and(|read: Scene| json!(read) == json!(scene))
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
