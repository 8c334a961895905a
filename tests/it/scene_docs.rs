//! Keeps the manual true to the scene's keys. `SWARD_UPDATE=1` rewrites its tables.

use std::fs;
use std::path::{Path, PathBuf};

use sward::scene::Scene;
use sward::scene::keys::{self, Kind, Table};

const MARK: &str = "<!-- The rest is written by `SWARD_UPDATE=1 scripts/test scene_docs`. -->\n";

fn docs() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("docs")
}

fn link_to(table: &Table) -> String {
    format!("[{}](#{})", table.name, table.name.to_lowercase())
}

/// What a key takes, in words. Adds the tables that it links to to `tables`.
fn takes(kind: &'static Kind, tables: &mut Vec<&'static Table>) -> String {
    let mut link = |table: &'static Table| {
        if !tables.iter().any(|it| it.name == table.name) {
            tables.push(table);
        }
        link_to(table)
    };
    let limits = kind.limits();
    match kind {
        Kind::Bool => "true or false".into(),
        Kind::Whole(_) => limits.unwrap_or("whole number".into()),
        Kind::Spread(_) => format!("[least, most] {}", limits.unwrap_or_default()),
        Kind::Text => "text".into(),
        Kind::Path => "file".into(),
        Kind::Color => "colour".into(),
        Kind::Table(table) => link(table),
        Kind::Named(item) => format!("{} by name", takes(item, tables)),
        Kind::Tagged(tag, tables) => {
            format!(
                "`{tag}` = {}",
                Vec::from_iter(tables.iter().map(link)).join(", ")
            )
        }
        Kind::List(item, lengths) if lengths.start() == lengths.end() => {
            format!("{} × {}", lengths.start(), takes(item, tables))
        }
        Kind::List(item, _) => format!("list of {}", takes(item, tables)),
        _ => limits.unwrap_or("number".into()),
    }
}

fn reference() -> String {
    let (mut tables, mut text) = (Vec::new(), String::new());
    takes(keys::scene(), &mut tables);
    let (mut done, mut explained) = (0, Vec::new());
    while let Some(&table) = tables.get(done) {
        done += 1;
        text += &format!("\n### {}\n\n{}\n\n", table.name, table.doc);
        text += "| Key | Takes | Default | Meaning |\n|---|---|---|---|\n";
        for key in &table.keys {
            let takes = takes(&key.kind, &mut tables);
            let default = key
                .default_toml()
                .map(|it| format!("`{it}`"))
                .unwrap_or_default();
            text += &format!(
                "| `{}` | {} | {default} | {}",
                key.name,
                takes.trim(),
                key.doc
            );
            if let Kind::Choice(words) = &key.kind {
                let meanings =
                    String::from_iter(words.iter().map(|it| format!(" `{}`: {}", it.name, it.doc)));
                match explained.iter().find(|(said, _)| *said == meanings) {
                    Some((_, link)) => text += &format!(" Each is described under {link}."),
                    None => text += &meanings,
                }
                explained.push((meanings, link_to(table)));
            }
            assert!(
                !key.doc.is_empty(),
                "{}.{} has no doc",
                table.name,
                key.name
            );
            text += " |\n";
        }
    }
    text
}

#[test]
fn the_manual_lists_every_key() {
    let path = docs().join("scene.md");
    let page = fs::read_to_string(&path).unwrap();
    let (prose, tables) = page.split_once(MARK).unwrap();
    if std::env::var_os("SWARD_UPDATE").is_some() {
        return fs::write(path, [prose, MARK, &reference()].concat()).unwrap();
    }
    assert!(tables == reference(), "docs/scene.md is stale: {MARK}");
}

#[test]
fn every_example_in_the_manual_loads() {
    let mut examples = 0;
    for path in fs::read_dir(docs())
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let page = fs::read_to_string(&path).unwrap_or_default();
        for block in page.split("```toml\n").skip(1) {
            let (example, _) = block.split_once("```").unwrap();
            if !example.contains("[dependencies]") {
                Scene::parse(example, &path).unwrap_or_else(|error| panic!("{error}\n{example}"));
                examples += 1;
            }
        }
    }
    assert!(examples > 0);
}
