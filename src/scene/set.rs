//! Changes one key of a scene, as `--set` does.

use std::path::Path;

use serde_json::{Map, Value, json};
use toml_edit::Item;

use super::builtin::{self, Library};
use super::check::{self, Mistake};
use super::keys::{self, Kind};
use super::layers::{Fault, Reader};
use super::{Error, Scene, Species, suggest};

impl Scene {
    /// Applies `KEY=VALUE`, or leaves the scene as it was and says what is wrong.
    ///
    /// The key is dotted, with entries of a list counted from 0. The value is TOML, but text needs
    /// no quotes and a list no brackets. `none` unsets a key, or removes an entry with the
    /// species that grow among it or the parts that it bears. A new `version` gives each species the
    /// built-in of that version, and keeps the keys in which it differed from the old one.
    ///
    /// ```
    /// let mut scene = sward::scene::Scene::open("meadow")?;
    /// scene.set("species.meadow.height=0.2,0.4")?;
    /// assert_eq!(scene.species["meadow"].height, [0.2, 0.4]);
    /// # Ok::<(), sward::scene::Error>(())
    /// ```
    pub fn set(&mut self, assignment: &str) -> Result<(), Error> {
        let Some((key, text)) = assignment.split_once('=') else {
            let message =
                format!("`{assignment}` has no value; write KEY=VALUE, as in wind.speed=8");
            return Err(Error::Value(message));
        };
        let steps = steps_of(key);
        self.check()?;
        let mut value = self.to_value();
        let change = Change {
            text: text.trim(),
            version: self.version,
        };
        assign(keys::scene(), &mut value, "", &steps, change)?;
        if let Some(version) = value["version"].as_u64().map(|it| it as u32) {
            for (name, species) in value["species"].as_object_mut().into_iter().flatten() {
                change_version(name, species, [self.version, version])
                    .map_err(|it| it.under(name).under("species"))?;
            }
        }
        let mut scene = Self::from_value(value)?;
        if scene.materials == self.default_materials() {
            scene.materials = scene.default_materials();
        }
        *self = scene;
        Ok(())
    }
}

/// The names and indices in a dotted key. There is at least one.
pub(super) fn steps_of(key: &str) -> Vec<String> {
    let key = key.replace('[', ".").replace(']', "");
    match toml_edit::Key::parse(&key) {
        Ok(steps) => steps.iter().map(|step| step.get().into()).collect(),
        Err(_) => key.split('.').map(|step| step.trim().into()).collect(),
    }
}

/// What is put at a key.
#[derive(Clone, Copy)]
struct Change<'a> {
    text: &'a str,
    /// The scene's version.
    version: u32,
}

/// Puts the change at `steps` within `value`, whose own key is `name`.
fn assign(
    kind: &Kind,
    value: &mut Value,
    name: &str,
    steps: &[String],
    change: Change,
) -> Result<(), Mistake> {
    let Change { text, version } = change;
    let library = Library {
        table: name,
        version,
    };
    let Some((step, rest)) = steps.split_first() else {
        let mut new = check::read(kind, &parse(kind, text))?;
        match kind {
            Kind::Table(_) => builtin::merge(value, new),
            Kind::Named(item) if item.is_part() => {
                if let Some(parts) = new.as_object_mut() {
                    parts.retain(|_, part| !part.is_null());
                }
                *value = new;
            }
            Kind::Named(_) => {
                for (entry, table) in new.as_object_mut().into_iter().flatten() {
                    *table =
                        (library.inherit(entry, table.take())).map_err(|it| it.under(entry))?;
                }
                *value = new;
            }
            _ => *value = new,
        }
        return Ok(());
    };
    let unsets = rest.is_empty() && text.eq_ignore_ascii_case("none");
    let result = match (kind, value) {
        (Kind::Named(_), Value::Object(tables)) if unsets && tables.contains_key(step) => {
            remove_entry(tables, step);
            Ok(())
        }
        (Kind::Named(kind), Value::Object(parts)) if kind.is_part() => {
            match parts.contains_key(step) || rest.is_empty() {
                true => assign(
                    kind,
                    parts.entry(step).or_insert(json!({})),
                    step,
                    rest,
                    change,
                ),
                false => Err(not_in_scene(step, parts)),
            }
        }
        (Kind::Named(kind), Value::Object(tables)) => {
            assign_named(kind, tables, library, step, rest, change)
        }
        (Kind::List(kind, _), Value::Array(entries)) => match step.parse::<usize>() {
            Ok(index) if index < entries.len() && unsets => {
                entries.remove(index);
                Ok(())
            }
            Ok(index) if index <= entries.len() => {
                entries.resize(entries.len().max(index + 1), Value::Null);
                assign(kind, &mut entries[index], step, rest, change)
            }
            _ => Err(Mistake::new(format!(
                "is not in the list; use 0 to {}",
                entries.len()
            ))),
        },
        (kind, value) => {
            let Some(table) = kind.table(value) else {
                return Err(Mistake::new(format!("has no part `{step}`; set it whole")));
            };
            let key = table
                .key(step)
                .ok_or_else(|| check::unknown_key(table, step))?;
            if unsets && key.is_optional() {
                value[step] = Value::Null;
                return Ok(());
            }
            if value[step].is_null() {
                value[step] = key.default.clone();
            }
            assign(&key.kind, &mut value[step], step, rest, change)
        }
    };
    result.map_err(|mistake| mistake.under(step))
}

/// As [`assign`], within the species or material `name`. Naming a built-in adds it, and so does
/// giving a whole table or a `base`, either of which starts the entry afresh.
fn assign_named(
    kind: &Kind,
    tables: &mut Map<String, Value>,
    library: Library,
    name: &str,
    steps: &[String],
    change: Change,
) -> Result<(), Mistake> {
    let mut keys = json!({});
    if steps.is_empty() || steps == ["base"] {
        assign(kind, &mut keys, name, steps, change)?;
        let entry =
            Reader::default().entry((library, kind, name), [Value::Null, keys], Path::new(""));
        let entry = entry.map_err(|fault| match fault {
            Fault::Here(mistake) => mistake,
            Fault::Elsewhere(error) => {
                Mistake::new(format!("starts from a file with a mistake: {error}"))
            }
        });
        tables.insert(name.into(), entry?);
        return Ok(());
    }
    if !tables.contains_key(name) {
        if library.folder(name, None).is_none() {
            // A scene of version 1 reaches a plant only as a `base`.
            (library.folder(name, Some(name))).ok_or_else(|| not_in_scene(name, tables))?;
            keys["base"] = name.into();
        }
        tables.insert(name.into(), library.inherit(name, keys)?);
    }
    assign(kind, &mut tables[name], name, steps, change)
}

fn not_in_scene(name: &str, tables: &Map<String, Value>) -> Mistake {
    let hint = match tables.is_empty() {
        true => "add it by setting it to {}".into(),
        false => suggest(name, tables.keys().map(String::as_str)),
    };
    Mistake::new(format!("is not in the scene; {hint}"))
}

/// Removes an entry, with the later ones that cannot be without it.
fn remove_entry(tables: &mut Map<String, Value>, name: &str) {
    let mut removed = vec![name.to_owned()];
    tables.retain(|name, entry| {
        let needs = |other: &String| entry["among"] == *other || entry["on"] == *other;
        let is_orphan = removed.iter().any(needs);
        removed.extend(is_orphan.then(|| name.clone()));
        !removed.contains(name)
    });
}

/// Moves a species from the built-in that it starts from in one version to that of another.
fn change_version(name: &str, species: &mut Value, versions: [u32; 2]) -> Result<(), Mistake> {
    let [old, new] = versions.map(|version| Library {
        table: "species",
        version,
    });
    let base = species["base"].as_str();
    if old.folder(name, base) != new.folder(name, base) {
        let start = old.inherit(name, json!({ "base": base }))?;
        let start: Species = serde_json::from_value(start).unwrap_or_default();
        // The meadow of a scene that names no species has the defaults, and no keys of its own.
        let is_unnamed = *species == json!(Species::default());
        let mut own = if is_unnamed {
            json!({})
        } else {
            differences(&json!(start), species)
        };
        own["base"] = base.into();
        *species = new.inherit(name, own)?;
    }
    Ok(())
}

/// The keys of `new` that are not as in `old`.
fn differences(old: &Value, new: &Value) -> Value {
    match new {
        Value::Object(keys) => (keys.iter())
            .filter(|(key, value)| old[key] != **value)
            .map(|(key, value)| (key, differences(&old[key], value)))
            .collect(),
        _ => new.clone(),
    }
}

/// Reads a value as it is typed in a shell, which has eaten its quotes.
pub(super) fn parse(kind: &Kind, text: &str) -> Item {
    let toml = |text: &str| text.parse::<toml_edit::Value>().ok();
    let number = || text.parse::<f64>().ok().map(Into::into);
    let value = match kind {
        Kind::Text | Kind::Path | Kind::Color | Kind::Choice(_) => {
            toml(text).filter(|it| it.is_str())
        }
        Kind::List(..) if !text.starts_with('[') => toml(&format!("[{text}]")),
        Kind::Spread(_) => toml(text).or_else(|| toml(&format!("[{text}]"))),
        _ => toml(text).or_else(number),
    };
    Item::Value(value.unwrap_or_else(|| text.into()))
}
