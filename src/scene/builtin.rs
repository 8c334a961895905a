//! Species and materials that start from a built-in one.

use serde_json::{Map, Value};

use super::assets::{PLANTS, builtin_names, text};
use super::check::Mistake;
use super::{FIRST_VERSION, Material, Named, Scene, parts, suggest};

/// The materials of a scene that names none, lowest first.
const DEFAULT_MATERIALS: &[&str] = &["turf", "litter", "soil", "sand", "rock", "snow"];

/// The built-ins that the entries of one of a scene's named tables start from.
#[derive(Clone, Copy)]
pub(super) struct Library<'a> {
    /// The scene's key, such as `species`.
    pub table: &'a str,
    /// The scene's version.
    pub version: u32,
}

impl<'a> Library<'a> {
    /// The folder of the built-in that the entry `name` starts from, if it starts from any.
    pub fn folder(self, name: &str, base: Option<&str>) -> Option<&'a str> {
        let folders: &[&str] = match (self.table, self.version, base) {
            // A plant's name was free for a species of the user's own.
            ("species", FIRST_VERSION, None) => &["species"],
            ("species", FIRST_VERSION, Some(_)) => &["species", PLANTS],
            ("species", ..) => &[PLANTS, "species"],
            _ => &[self.table],
        };
        let holds_it = |folder: &&str| text(folder, base.unwrap_or(name)).is_some();
        folders.iter().copied().find(holds_it)
    }

    /// Lays the `keys` of the entry `name` over the built-in that it starts from, if any.
    pub fn inherit(self, name: &str, keys: Value) -> Result<Value, Mistake> {
        let base = keys["base"].as_str();
        let start = match (self.folder(name, base), base) {
            (Some(folder), _) => read(folder, base.unwrap_or(name))?,
            (None, Some(base)) => {
                let hint = suggest(base, builtin_names(self.table));
                let problem = format!("cannot be \"{base}\", which is not built in; {hint}");
                return Err(Mistake::new(problem).under("base"));
            }
            (None, None) => Map::new().into(),
        };
        lay_over(start, keys)
    }
}

/// The keys of a built-in. Its own `base` lies in the same folder.
fn read(folder: &str, name: &str) -> Result<Value, Mistake> {
    let broken = |cause| Mistake::new(format!("starts from a built-in that is broken: {cause}"));
    let text = text(folder, name).ok_or_else(|| broken(format!("there is no `{name}`")))?;
    let mut own: Map<String, Value> =
        toml_edit::de::from_str(text).map_err(|error| broken(error.to_string()))?;
    match own.shift_remove("base") {
        Some(Value::String(base)) => lay_over(read(folder, &base)?, own.into()),
        _ => Ok(own.into()),
    }
}

pub(super) fn lay_over(mut start: Value, keys: Value) -> Result<Value, Mistake> {
    let named = keys[parts::KEY].as_object().cloned();
    let inherited = start[parts::KEY].as_object().cloned().unwrap_or_default();
    merge(&mut start, keys);
    if let (Some(named), Some(Value::Object(merged))) = (named, start.get_mut(parts::KEY)) {
        parts::settle(merged, &inherited, &named).map_err(|it| it.under(parts::KEY))?;
    }
    Ok(start)
}

/// Lays `over` on `under`. Tables merge key by key, and anything else is replaced.
pub(super) fn merge(under: &mut Value, over: Value) {
    match (under, over) {
        (Value::Object(under), Value::Object(over)) => {
            for (key, value) in over {
                merge(under.entry(key).or_insert(Value::Null), value);
            }
        }
        (under, over) => *under = over,
    }
}

/// The materials of a scene that names none. Only one with water has a beach, and only one with trees
/// has litter.
pub(super) fn default_materials(has_water: bool, has_trees: bool) -> Named<Material> {
    let material = |name| serde_json::from_value(read("materials", name).ok()?).ok();
    (DEFAULT_MATERIALS.iter())
        .filter(|&&name| (has_water || name != "sand") && (has_trees || name != "litter"))
        .map(|&name| (name.into(), material(name).expect("built-ins are tested")))
        .collect()
}

impl Scene {
    /// The materials that it would have if it named none.
    pub(super) fn default_materials(&self) -> Named<Material> {
        default_materials(self.water.level.is_some(), !self.trees.is_empty())
    }
}
