//! Writes a scene out in full, with the meaning of each key beside it.

use std::collections::HashSet;
use std::path::Path;

use serde_json::{Map, Value, json};

use super::keys::{self, Key, Kind, Table};
use super::save::literal;
use super::{Error, Scene};

const COMMENT_COLUMNS: usize = 100;

const PREFACE: &str = "\
# A Sward scene. Every key is optional, and the viewer shows a change as soon as it is saved.
# Lengths are metres. X is east, Y is up and Z is south.

";

impl Scene {
    /// The scene as a commented TOML file to edit, with its paths relative to `file`.
    pub fn to_commented_toml(&self, file: impl AsRef<Path>) -> Result<String, Error> {
        self.validate()?;
        let mut value = self.to_value_in(file.as_ref());
        if self.materials == self.default_materials() {
            value["materials"] = Map::new().into();
        }
        let mut writer = Writer {
            text: PREFACE.into(),
            explained: HashSet::new(),
        };
        writer.table("", keys::scene(), &value, Use::Live);
        self.update_toml(&writer.text, file)
    }
}

/// Whether a table is part of the scene, or commented out to show what could be.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Use {
    Live,
    Example,
}

struct Writer {
    text: String,
    /// The kinds of table whose keys have been explained; once is enough.
    explained: HashSet<(&'static str, Use)>,
}

impl Writer {
    fn table(&mut self, path: &str, kind: &'static Kind, value: &Value, usage: Use) {
        let Some(table) = kind.table(value) else {
            return;
        };
        let explain = !self.explained.contains(&(&table.name, Use::Live))
            && self.explained.insert((&table.name, usage));
        if let Kind::Tagged(tag, _) = kind {
            self.line(usage, format!("{tag} = {}", literal(&value[tag])));
        }
        // An empty list that differs from the default, as flat `noise` does, has no heading to give.
        let (nested, plain): (Vec<_>, Vec<_>) = table.keys.iter().partition(|key| {
            let value = &value[&key.name];
            holds_tables(&key.kind) && (*value != json!([]) || *value == key.default)
        });
        for key in plain {
            if explain {
                self.comment(&explanation(key));
            }
            match &value[&key.name] {
                Value::Null if !explain => {}
                Value::Null => {
                    let example = literal(&key.kind.example());
                    self.line(Use::Example, format!("{} = {example}", key.name));
                }
                value => self.line(usage, format!("{} = {}", key.name, literal(value))),
            }
        }
        for key in nested {
            let value = &value[&key.name];
            let is_unset = [Value::Null, json!([]), json!({})].contains(value);
            let is_shown = match usage {
                Use::Live => explain || !is_unset,
                Use::Example => !is_unset && value.is_array(),
            };
            if !is_shown {
                continue;
            }
            self.text.push('\n');
            if explain {
                self.comment(&key.doc);
            }
            let path = format!("{path}{}", key.name);
            match is_unset {
                true => self.nested(&path, &key.kind, &key.kind.example(), Use::Example),
                false => self.nested(&path, &key.kind, value, usage),
            }
        }
    }

    /// Writes the heading or headings of `value`, each with its table.
    fn nested(&mut self, path: &str, kind: &'static Kind, value: &Value, usage: Use) {
        let mut is_first = true;
        let mut headed = |heading: String, path: &str, kind, value| {
            if !std::mem::take(&mut is_first) {
                self.text.push('\n');
            }
            self.line(usage, heading);
            self.table(&format!("{path}."), kind, value, usage);
        };
        match (kind, value) {
            (Kind::List(kind, _), Value::Array(values)) => {
                for value in values {
                    headed(format!("[[{path}]]"), path, kind, value);
                }
            }
            (Kind::Named(kind), Value::Object(values)) => {
                for (name, value) in values {
                    let path = format!("{path}.{}", toml_edit::Key::new(name));
                    headed(format!("[{path}]"), &path, kind, value);
                }
            }
            _ => headed(format!("[{path}]"), path, kind, value),
        }
    }

    fn line(&mut self, usage: Use, line: String) {
        let mark = if usage == Use::Example { "# " } else { "" };
        self.text.extend([mark, &line, "\n"]);
    }

    fn comment(&mut self, text: &str) {
        let mut line = String::from("#");
        for word in text.split(' ') {
            if line.len() + word.len() >= COMMENT_COLUMNS {
                self.line(Use::Live, std::mem::replace(&mut line, "#".into()));
            }
            line.extend([" ", word]);
        }
        self.line(Use::Live, line);
    }
}

fn holds_tables(kind: &Kind) -> bool {
    match kind {
        Kind::Table(_) | Kind::Tagged(..) | Kind::Named(_) => true,
        Kind::List(item, _) => holds_tables(item),
        _ => false,
    }
}

fn explanation(key: &Key) -> String {
    match key.kind.limits() {
        Some(limits) if !key.doc.contains(&limits) => format!("{} ({limits})", key.doc),
        _ => key.doc.clone(),
    }
}

impl Kind {
    /// A value of this kind to start from: the defaults where there are any, and one entry in a list.
    pub fn example(&self) -> Value {
        match self {
            Self::Bool => true.into(),
            Self::Whole(range) => (1f64.clamp(*range.start(), *range.end()) as i64).into(),
            Self::Number(range) => 1f64.clamp(*range.start(), *range.end()).into(),
            Self::Spread(range) => [0f64, 30.0]
                .map(|it| it.clamp(*range.start(), *range.end()))
                .into(),
            Self::Text => "name".into(),
            Self::Path => "file.png".into(),
            Self::Color => "#808080".into(),
            Self::Choice(words) => words.first().map(|word| word.name.as_str()).into(),
            Self::List(item, lengths) => vec![item.example(); 1.max(*lengths.start())].into(),
            Self::Table(table) => table.example().into(),
            Self::Named(item) => Value::from_iter([("name", item.example())]),
            Self::Tagged(tag, tables) => tables
                .first()
                .map(|table| {
                    let mut values = Map::from_iter([(tag.clone(), table.name.as_str().into())]);
                    values.extend(table.example());
                    values
                })
                .into(),
        }
    }
}

impl Table {
    /// Its defaults, with an [example](Kind::example) for each key that has none and needs one.
    pub fn example(&self) -> Map<String, Value> {
        let value = |key: &Key| match key.required || key.default == "" {
            true => key.kind.example(),
            false => key.default.clone(),
        };
        self.keys
            .iter()
            .map(|key| (key.name.clone(), value(key)))
            .collect()
    }
}

impl Key {
    /// The default as it would be written in a file, unless the key is unset or holds tables.
    pub fn default_toml(&self) -> Option<String> {
        (!self.default.is_null() && self.default != "" && !holds_tables(&self.kind))
            .then(|| literal(&self.default).to_string())
    }
}
