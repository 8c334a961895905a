//! A JSON Schema of scene files as they are written, for editors.

use std::ops::RangeInclusive;

use serde_json::{Map, Value, json};

use super::keys::{self, Kind, Table};
use super::layers::EXTENDS;
use super::{Scene, builtin_names};

/// Each kind of table is described once.
#[derive(Default)]
struct Definitions(Map<String, Value>);

fn number(name: &str, range: &RangeInclusive<f64>) -> Value {
    json!({ "type": name, "minimum": range.start(), "maximum": range.end() })
}

fn or_none(schema: Value) -> Value {
    json!({ "anyOf": [schema, { "const": "none" }] })
}

impl Definitions {
    fn of(&mut self, kind: &Kind) -> Value {
        match kind {
            Kind::Bool => json!({ "type": "boolean" }),
            Kind::Whole(range) => number("integer", range),
            Kind::Number(range) => number("number", range),
            Kind::Spread(range) => {
                let end = number("number", range);
                json!({ "anyOf": [{ "type": "array", "items": end, "minItems": 2, "maxItems": 2 }, end] })
            }
            Kind::Text | Kind::Path => json!({ "type": "string" }),
            Kind::Color => json!({ "type": "string", "pattern": "^#?[0-9a-fA-F]{6}$" }),
            Kind::Choice(words) => {
                let word = |it: &Table| json!({ "const": it.name, "description": it.doc });
                json!({ "anyOf": Vec::from_iter(words.iter().map(word)) })
            }
            Kind::List(item, lengths) => {
                let mut list =
                    json!({ "type": "array", "items": self.of(item), "minItems": lengths.start() });
                if *lengths.end() < usize::MAX {
                    list["maxItems"] = json!(lengths.end());
                }
                list
            }
            Kind::Named(item) => {
                json!({ "type": "object", "additionalProperties": or_none(self.of(item)) })
            }
            Kind::Table(table) => {
                if !self.0.contains_key(&table.name) {
                    let schema = self.table(table);
                    self.0.insert(table.name.clone(), schema);
                }
                json!({ "allOf": [{ "$ref": format!("#/definitions/{}", table.name) }] })
            }
            Kind::Tagged(tag, tables) => {
                let variant = |table: &Table| {
                    let mut schema = self.table(table);
                    schema["properties"][tag] =
                        json!({ "const": table.name, "description": table.doc });
                    schema["required"]
                        .as_array_mut()
                        .into_iter()
                        .for_each(|it| it.push(json!(tag)));
                    schema
                };
                json!({ "oneOf": Vec::from_iter(tables.iter().map(variant)) })
            }
        }
    }

    fn table(&mut self, table: &Table) -> Value {
        let properties = table.keys.iter().map(|key| {
            let mut schema = self.of(&key.kind);
            if key.is_optional() {
                schema = or_none(schema);
            }
            schema["description"] = json!(key.doc);
            (key.name.clone(), schema)
        });
        let required = Vec::from_iter(
            table
                .keys
                .iter()
                .filter(|it| it.required)
                .map(|it| &it.name),
        );
        json!({ "type": "object", "properties": Map::from_iter(properties), "required": required, "additionalProperties": false })
    }
}

impl Scene {
    /// A JSON Schema, of draft 7, with which an editor can complete and check scene files.
    pub fn editor_schema() -> String {
        let mut definitions = Definitions::default();
        let mut schema = definitions.table(
            keys::scene()
                .table(&Value::Null)
                .expect("a scene is a table"),
        );
        schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
        schema["title"] = json!("A Sward scene");
        schema["properties"][EXTENDS] = json!({
            "type": "string",
            "description": "A scene file or a built-in scene to build on.",
            "examples": Vec::from_iter(builtin_names("scenes")),
        });
        schema["definitions"] = definitions.0.into();
        format!("{schema:#}")
    }
}
