//! Writes a changed scene back into its file, keeping the comments and the order.

use std::path::{Component, Path, PathBuf};

use serde_json::{Map, Value, json};
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, TableLike};

use super::keys::{self, Kind};
use super::layers::{self, EXTENDS};
use super::{Error, Scene, parts, text};

/// A new species takes one round to be named, three to get its parts in order and two to get their
/// keys; a new version and water take one more each, and the last round finds nothing left to do.
const MAX_ROUNDS: usize = 9;

impl Scene {
    /// The TOML of a built-in scene or a scene file. It is `None` for a height file.
    pub fn source(spec: impl AsRef<Path>) -> Result<Option<String>, Error> {
        super::source::source(spec.as_ref())
    }

    /// The TOML of the file `from` as it must be in the file `to`, to build on the same scene and species.
    pub fn moved_toml(text: &str, from: impl AsRef<Path>, to: impl AsRef<Path>) -> String {
        let [from, to] = [from.as_ref(), to.as_ref()].map(|it| resolve(&it.with_file_name(".")));
        let Some(mut document) = text::normalise(text)
            .parse::<DocumentMut>()
            .ok()
            .filter(|_| from != to)
        else {
            return text.into();
        };
        let mut is_moved = false;
        let mut shift = |link: Option<&mut Item>| {
            if let Some(link) = link
                && let Some(path) = link.as_str().filter(|it| layers::is_file(it))
            {
                let path = relative(&resolve(&from.join(path.replace('\\', "/"))), &to);
                replace(link, toml_edit::value(path));
                is_moved = true;
            }
        };
        shift(document.as_table_mut().get_mut(EXTENDS));
        for (_, table) in document.iter_mut() {
            for (_, entry) in table
                .as_table_like_mut()
                .into_iter()
                .flat_map(|it| it.iter_mut())
            {
                shift(entry.as_table_like_mut().and_then(|it| it.get_mut("base")));
            }
        }
        match is_moved {
            true => document.to_string().replace('\n', line_end(text)),
            false => text.into(),
        }
    }

    /// Edits `text`, the TOML that is to be saved as `file`, until it describes this scene. Only
    /// the values that differ are touched; comments, order and line ends stay.
    pub fn update_toml(&self, text: &str, file: impl AsRef<Path>) -> Result<String, Error> {
        self.validate()?;
        let file = file.as_ref();
        let line_end = line_end(text);
        let wanted = self.to_value_in(file);
        let mut text = text::normalise(text);
        // What a key means depends on others, such as `base`, so read the result back and repeat.
        for _ in 0..MAX_ROUNDS {
            let mut found = Self::parse_unchecked(&text, file)?.to_value_in(file);
            if same(&found, &wanted) {
                return Ok(text.replace('\n', line_end));
            }
            let Ok(mut document) = text.parse::<DocumentMut>() else {
                break;
            };
            if document.contains_key(EXTENDS) {
                update_inherited(document.as_item_mut(), &mut found, &wanted);
            }
            update(keys::scene(), document.as_item_mut(), &found, &wanted);
            text = document.to_string();
        }
        let message = format!("{} cannot be edited to hold this scene", file.display());
        Err(Error::Value(message))
    }

    /// The scene as plain values, with its paths as they would be written in `file`.
    pub(super) fn to_value_in(&self, file: &Path) -> Value {
        let folder = resolve(&file.with_file_name("."));
        let mut value = self.to_value();
        keys::scene().each_path(&mut value, &mut |path| {
            *path = relative(&resolve(Path::new(path)), &folder);
        });
        value
    }
}

fn line_end(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

/// In a scene that extends another, named entries are inherited as parts are. This leaves `old` as it then reads.
fn update_inherited(root: &mut Item, old: &mut Value, new: &Value) {
    for (table, old) in old.as_object_mut().into_iter().flatten() {
        if let (Some(Kind::Named(kind)), Some(was), Some(is)) = (
            keys::scene().child(&Value::Null, table),
            old.as_object(),
            new[table].as_object(),
        ) && !same(old, &new[table])
        {
            edit_key(root, table, |item| update_parts(kind, item, was, is));
            *old = new[table].clone();
        }
    }
}

/// Equality that minds the order of named tables.
fn same(a: &Value, b: &Value) -> bool {
    a == b
        && (a.as_object().zip(b.as_object()))
            .is_none_or(|(a, b)| (a.iter().zip(b)).all(|(a, b)| a.0 == b.0 && same(a.1, b.1)))
}

/// Makes `item`, which reads as `old` and may be absent, read as `new`.
fn update(kind: &Kind, item: &mut Item, old: &Value, new: &Value) {
    let same_table =
        (kind.table(new)).filter(|it| kind.table(old).is_some_and(|old| old.name == it.name));
    match (kind, same_table, old, new) {
        (_, Some(table), Value::Object(_), Value::Object(_)) => {
            for key in table
                .keys
                .iter()
                .filter(|key| !same(&old[&key.name], &new[&key.name]))
            {
                let (old, new) = (&old[&key.name], &new[&key.name]);
                if new.is_null() && as_table(item).remove(&key.name).is_some() {
                    continue;
                }
                edit_key(item, &key.name, |item| update(&key.kind, item, old, new));
            }
            if ["version", "base"].iter().any(|key| old[key] != new[key]) {
                restore_parts(item);
            }
        }
        (Kind::Named(kind), _, Value::Object(old), Value::Object(new)) if kind.is_part() => {
            update_parts(kind, item, old, new);
        }
        (Kind::Named(kind), _, Value::Object(old), Value::Object(new)) => {
            update_named(kind, item, old, new);
        }
        (Kind::List(kind, _), _, Value::Array(old), Value::Array(new))
            if item.is_array_of_tables() && !new.is_empty() =>
        {
            if let Item::ArrayOfTables(tables) = item {
                update_list(kind, tables, old.clone(), new);
            }
        }
        _ => replace(item, to_item(kind, new)),
    }
}

/// What stood after an equals sign stays there, with its comment.
fn replace(item: &mut Item, new: Item) {
    let decor = item.as_value().map(|value| value.decor().clone());
    *item = new;
    if let Some(decor) = decor {
        item.make_value();
        if let Some(value) = item.as_value_mut() {
            *value.decor_mut() = decor;
        }
    }
}

/// Unlike other named tables, parts that are not written are inherited; see [`parts`].
fn update_parts(kind: &Kind, item: &mut Item, old: &Map<String, Value>, new: &Map<String, Value>) {
    let empty = || Item::Table(toml_edit::Table::new());
    let has_same_names = old.len() == new.len() && new.keys().all(|name| old.contains_key(name));
    if has_same_names && !old.keys().eq(new.keys()) {
        // Only a table that names every part sets their order.
        let removed = as_table(item).iter().filter(|(_, part)| part.is_str());
        let kept = new.keys().map(|name| (name.as_str(), empty()));
        let all = removed.map(|(name, part)| (name, part.clone())).chain(kept);
        let mut all = toml_edit::Table::from_iter(all);
        all.set_implicit(true);
        return replace(item, all.into());
    }
    for name in old.keys().filter(|name| !new.contains_key(*name)) {
        if as_table(item).remove(name).is_none() {
            as_table(item).insert(name, literal(&Value::Null).into());
        }
    }
    for (name, new) in new {
        match old.get(name) {
            Some(old) if same(old, new) => {}
            Some(old) => edit_key(item, name, |item| update(kind, item, old, new)),
            None => edit_key(item, name, |item| replace(item, empty())),
        }
    }
}

/// Takes back every removal of a part within `item`, since another built-in may not have that part.
fn restore_parts(item: &mut Item) {
    for (key, item) in item
        .as_table_like_mut()
        .into_iter()
        .flat_map(|it| it.iter_mut())
    {
        match item.as_table_like_mut() {
            Some(table) if key.get() == parts::KEY => {
                let removed = table.iter().filter(|(_, part)| part.is_str());
                for name in Vec::from_iter(removed.map(|(name, _)| name.to_owned())) {
                    table.remove(&name);
                }
            }
            _ => restore_parts(item),
        }
    }
}

fn update_named(kind: &Kind, item: &mut Item, old: &Map<String, Value>, new: &Map<String, Value>) {
    // Entries can only be added at the end, so all after the first that is out of place move there.
    let written = as_table(item).iter().map(|(name, _)| name.to_owned());
    let written: Vec<_> = written.collect();
    let kept = written.iter().filter(|name| new.contains_key(*name));
    let in_place = kept.zip(new.keys()).take_while(|(a, b)| a == b).count();
    for name in &written {
        if !new.keys().take(in_place).any(|it| it == name) {
            as_table(item).remove(name);
        }
    }
    for (index, (name, new)) in new.iter().enumerate() {
        edit_key(item, name, |item| match old.get(name) {
            Some(old) if index < in_place => update(kind, item, old, new),
            _ => *item = to_item(kind, &json!({ "base": new["base"] })),
        });
    }
}

fn update_list(kind: &Kind, tables: &mut ArrayOfTables, mut old: Vec<Value>, new: &[Value]) {
    while old.len() > new.len() {
        let gone = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        old.remove(gone);
        tables.remove(gone);
    }
    for (table, (old, new)) in tables.iter_mut().zip(old.iter().zip(new)) {
        let mut item = Item::Table(std::mem::take(table));
        update(kind, &mut item, old, new);
        *table = item.into_table().unwrap_or_default();
    }
    let added = new[old.len()..].iter().map(|new| to_item(kind, new));
    tables.extend(added.filter_map(|item| item.into_table().ok()));
}

fn as_table(item: &mut Item) -> &mut dyn TableLike {
    if !item.is_table_like() {
        let mut table = toml_edit::Table::new();
        table.set_implicit(true);
        *item = table.into();
    }
    item.as_table_like_mut().expect("it was made a table")
}

/// Lets `edit` change the key `name` of `table`. An absent key is passed as `Item::None`.
fn edit_key(table: &mut Item, name: &str, edit: impl FnOnce(&mut Item)) {
    let table = as_table(table);
    match table.get_mut(name) {
        Some(item) => edit(item),
        None => {
            let mut item = Item::None;
            edit(&mut item);
            table.insert(name, item);
        }
    }
}

/// `value` as TOML, less the keys that have their defaults.
fn to_item(kind: &Kind, value: &Value) -> Item {
    match (kind, kind.table(value), value) {
        (_, Some(table), Value::Object(values)) => {
            let items = values
                .iter()
                .filter_map(|(name, value)| match table.key(name) {
                    Some(key) if key.default == *value => None,
                    Some(key) => Some((name, to_item(&key.kind, value))),
                    None if value.is_null() => None,
                    None => Some((name, literal(value).into())),
                });
            toml_edit::Table::from_iter(items).into()
        }
        (Kind::List(kind, _), _, Value::Array(values)) if values.iter().any(Value::is_object) => {
            let tables = values
                .iter()
                .filter_map(|it| to_item(kind, it).into_table().ok());
            ArrayOfTables::from_iter(tables).into()
        }
        _ => literal(value).into(),
    }
}

/// `value` as it is written after an equals sign.
pub(super) fn literal(value: &Value) -> toml_edit::Value {
    match value {
        Value::Null => "none".into(),
        Value::Bool(flag) => (*flag).into(),
        Value::String(text) => text.into(),
        Value::Array(values) => values.iter().map(literal).collect(),
        Value::Object(values) => {
            let set = values.iter().filter(|(_, value)| !value.is_null());
            InlineTable::from_iter(set.map(|(name, value)| (name, literal(value)))).into()
        }
        Value::Number(number) => {
            let number = number.as_f64().unwrap_or_default();
            // Most numbers are `f32`, and 0.3 should not be written 0.30000001192092896.
            let short = (number as f32).to_string().parse().unwrap_or(number);
            match number {
                _ if number.fract() == 0.0 => (number as i64).into(),
                _ if f64::from(number as f32) == number && number.to_string().len() > 15 => {
                    short.into()
                }
                _ => number.into(),
            }
        }
    }
}

/// The absolute form of `path`, with links followed in as much of its folder as exists.
fn resolve(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let start = path
        .ancestors()
        .filter(|it| it.is_dir())
        .find_map(|folder| Some((folder.canonicalize().ok()?, path.strip_prefix(folder).ok()?)));
    let Some((mut resolved, rest)) = start else {
        return path;
    };
    for step in rest.components() {
        match step {
            Component::ParentDir => drop(resolved.pop()),
            step => resolved.push(step),
        }
    }
    resolved
}

/// The way from `folder` to `path`, or `path` itself if the two share only the root.
fn relative(path: &Path, folder: &Path) -> String {
    let shared = folder.ancestors().enumerate().find_map(|(up, ancestor)| {
        let rest = path.strip_prefix(ancestor).ok()?;
        (up == 0 || ancestor.parent().is_some()).then(|| Path::new(&"../".repeat(up)).join(rest))
    });
    match shared {
        Some(way) if way.as_os_str().is_empty() => ".".into(),
        way => way
            .as_deref()
            .unwrap_or(path)
            .to_string_lossy()
            .replace('\\', "/"),
    }
}
