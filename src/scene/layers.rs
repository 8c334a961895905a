//! Reads a scene's keys over those of what it builds on: another scene, files of species, and the built-ins.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use toml_edit::{Document, Item};

use super::builtin::{self, Library};
use super::check::{self, Mistake};
use super::keys::{self, Kind};
use super::source::{check_version, source};
use super::{Error, FIRST_VERSION, Scene, assets, text};

/// The key that names the scene to build on. It is no part of a [`Scene`].
pub const EXTENDS: &str = "extends";
const MAX_DEPTH: usize = 16;

/// A mistake in the file that is being read, or the error of one that it names.
pub enum Fault {
    Here(Mistake),
    Elsewhere(Error),
}

impl From<Mistake> for Fault {
    fn from(mistake: Mistake) -> Self {
        Self::Here(mistake)
    }
}

impl Fault {
    fn under(self, step: &str) -> Self {
        match self {
            Self::Here(mistake) => Self::Here(mistake.under(step)),
            elsewhere => elsewhere,
        }
    }
}

#[derive(Default)]
pub struct Reader {
    /// The files that are being read, each named by the one before.
    open: Vec<PathBuf>,
    /// All that have been named.
    pub named: Vec<PathBuf>,
}

/// Whether a `base` names a file, and not a built-in.
pub fn is_file(base: &str) -> bool {
    Path::new(base)
        .extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("toml"))
}

/// The keys of `item`, with their paths joined to `folder`.
fn read_keys(kind: &Kind, item: &Item, folder: &Path) -> Result<Value, Mistake> {
    let mut value = check::read(kind, item)?;
    kind.each_path(&mut value, &mut |path| {
        *path = folder
            .join(path.replace('\\', "/"))
            .to_string_lossy()
            .into()
    });
    Ok(value)
}

impl Reader {
    /// Gives `read` the root of a file and its folder, and turns its mistakes into errors with their lines.
    pub fn file<T>(
        &mut self,
        text: &str,
        file: &Path,
        read: impl FnOnce(&mut Self, &Item, &Path) -> Result<T, Fault>,
    ) -> Result<T, Error> {
        let text = text::normalise(text);
        let error_at = |offset, message| Error::Line {
            file: file.into(),
            line: 1 + text.bytes().take(offset).filter(|it| *it == b'\n').count(),
            message,
        };
        let document = Document::parse(text.as_str()).map_err(|error| {
            error_at(
                error.span().map_or(0, |span| span.start),
                format!("this is not valid TOML: {}", error.message()),
            )
        })?;
        self.open.push(file.into());
        let read = read(
            self,
            document.as_item(),
            file.parent().unwrap_or(Path::new("")),
        );
        self.open.pop();
        read.map_err(|fault| match fault {
            Fault::Here(mistake) => error_at(mistake.offset(document.as_item()), mistake.message()),
            Fault::Elsewhere(error) => error,
        })
    }

    /// As [`Self::file`], for one that the file being read names.
    fn follow(
        &mut self,
        file: PathBuf,
        read: impl FnOnce(&mut Self, &Item, &Path) -> Result<Value, Fault>,
    ) -> Result<Value, Fault> {
        let identity = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
        let is_cycle = self.open.iter().any(|it| identity(it) == identity(&file));
        if is_cycle || self.open.len() > MAX_DEPTH {
            let chain = Vec::from_iter(
                self.open
                    .iter()
                    .chain([&file])
                    .map(|it| it.display().to_string()),
            )
            .join(" -> ");
            let problem = if is_cycle {
                "makes a cycle".into()
            } else {
                format!("goes over {MAX_DEPTH} files deep")
            };
            return Err(
                Mistake::new(format!("{problem}: {chain}; take one of these links out")).into(),
            );
        }
        self.named
            .extend(is_file(&file.to_string_lossy()).then(|| file.clone()));
        match source(&file) {
            Ok(Some(text)) => self.file(&text, &file, read).map_err(Fault::Elsewhere),
            Ok(None) => Err(Mistake::new(
                "must name a .toml or a built-in scene; a height file goes in `terrain.file`",
            )
            .into()),
            Err(error) => Err(Mistake::new(format!("is wrong: {error}")).into()),
        }
    }

    /// The values of a scene.
    pub fn scene(&mut self, root: &Item, folder: &Path) -> Result<Value, Fault> {
        // First, because the keys of a newer version would be reported as misspelt.
        if let Some(version) = root.get("version").and_then(Item::as_integer) {
            check_version(version)?;
        }
        let mut root = root.clone();
        let mut scene = match root.as_table_like_mut().and_then(|it| it.remove(EXTENDS)) {
            Some(name) => self
                .extended(&name, &mut root, folder)
                .map_err(|it| it.under(EXTENDS))?,
            None => json!({}),
        };
        let mut own = read_keys(keys::scene(), &root, folder)?;
        let version = own["version"]
            .as_u64()
            .or(scene["version"].as_u64())
            .map_or(FIRST_VERSION, |it| it as u32);
        if version > FIRST_VERSION && own["species"].is_null() && scene["species"].is_null() {
            own["species"] = json!({ "meadow": {} });
        }
        for (table, value) in own.as_object_mut().into_iter().flatten() {
            let Some(Kind::Named(kind)) = keys::scene().child(&Value::Null, table) else {
                builtin::merge(&mut scene[table], value.take());
                continue;
            };
            builtin::merge(&mut scene[table], json!({}));
            for (name, keys) in value.as_object_mut().into_iter().flatten() {
                let (earlier, library) = (scene[table][name].take(), Library { table, version });
                let entry = self.entry((library, kind, name), [earlier, keys.take()], folder);
                scene[table][name] = entry.map_err(|it| it.under(name).under(table))?;
            }
        }
        if scene["materials"]
            .as_object()
            .is_none_or(|it| it.is_empty())
        {
            let has_trees = scene["trees"].as_object().is_some_and(|it| !it.is_empty());
            scene["materials"] = json!(builtin::default_materials(
                !scene["water"]["level"].is_null(),
                has_trees
            ));
        }
        Ok(scene)
    }

    /// The scene that `name` gives, less the entries that `root` sets to "none", which are taken out of that too.
    fn extended(&mut self, name: &Item, root: &mut Item, folder: &Path) -> Result<Value, Fault> {
        let name = check::read(&Kind::Path, name)?;
        let name = name.as_str().unwrap_or_default().replace('\\', "/");
        let is_built_in = assets::text("scenes", &name).is_some() || !name.contains(['.', '/']);
        let mut scene = self.follow(
            if is_built_in {
                name.into()
            } else {
                folder.join(name)
            },
            Self::scene,
        )?;
        if scene["species"].is_null() {
            scene["species"] = json!(Scene::default().species);
        }
        for (table, entries) in scene.as_object_mut().into_iter().flatten() {
            if let Some(Kind::Named(_)) = keys::scene().child(&Value::Null, table)
                && let Some(written) = root
                    .as_table_like_mut()
                    .and_then(|it| it.get_mut(table)?.as_table_like_mut())
                && let Value::Object(entries) = entries
            {
                entries.retain(|name, _| {
                    written.get(name).and_then(Item::as_str) != Some("none")
                        || written.remove(name).is_none()
                });
            }
        }
        Ok(scene)
    }

    /// The `keys` of a named entry, over its `base` if they give one, or else over the `earlier` entry of its name.
    pub fn entry(
        &mut self,
        place: (Library, &Kind, &str),
        [earlier, mut keys]: [Value; 2],
        folder: &Path,
    ) -> Result<Value, Fault> {
        let (library, kind, name) = place;
        let start = match keys["base"].as_str() {
            Some(base) if is_file(base) => {
                let read = |this: &mut Self, root: &Item, folder: &Path| {
                    this.entry(place, [Value::Null, read_keys(kind, root, folder)?], folder)
                };
                self.follow(folder.join(base.replace('\\', "/")), read)
                    .map_err(|it| it.under("base"))?
            }
            _ if keys.get("base").is_none() && !earlier.is_null() => earlier,
            _ => return Ok(library.inherit(name, keys)?),
        };
        keys.as_object_mut().map(|it| it.shift_remove("base"));
        Ok(builtin::lay_over(start, keys)?)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn folder(files: &[(&str, &str)]) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        files
            .iter()
            .for_each(|(name, text)| crate::file::write(folder.path().join(name), text).unwrap());
        folder
    }

    const FAMILY: [(&str, &str); 3] = [
        (
            "plants/tall.toml",
            "base = 'clover'\nheight = [1, 2]\ngrows.mask.file = 'tall.png'",
        ),
        (
            "base.toml",
            "version = 2\nwind = { speed = 9, direction = 10 }\n[species.meadow]\n[species.daisy]\n[species.mine]\nbase = 'plants/tall.toml'\ndensity = 7",
        ),
        (
            "dusk/my.toml",
            "extends = '../base.toml' # mine\nwind.speed = 2\nspecies.daisy = 'none'\nspecies.mine.stiffness = 0.25\nmaterials.soil.grass = 1",
        ),
    ];

    #[test]
    fn a_scene_builds_on_another_and_on_files_of_species() {
        let folder = folder(&FAMILY);
        let [base, file] = ["base.toml", "dusk/my.toml"].map(|it| folder.path().join(it));
        let scene = Scene::open(&file).unwrap();
        assert_eq!(
            (scene.version, scene.wind.speed, scene.wind.direction),
            (2, 2.0, 10.0)
        );
        assert!(scene.species.keys().eq(["meadow", "mine"]));
        let mine = &scene.species["mine"];
        assert_eq!(
            (
                mine.height,
                mine.density,
                mine.stiffness,
                mine.base.as_deref()
            ),
            ([1.0, 2.0], 7.0, 0.25, Some("clover"))
        );
        assert!(
            mine.grows
                .mask
                .as_ref()
                .unwrap()
                .file
                .ends_with("plants/tall.png")
                && !mine.parts.is_empty()
        );
        assert!(
            scene
                .materials
                .keys()
                .eq(Scene::open(&base).unwrap().materials.keys())
        );
        assert_eq!(Scene::included_files(&file).len(), 2);

        let mut set = Scene::open("pasture").unwrap();
        set.set(&format!(
            "species.other.base={}",
            folder.path().join("plants/tall.toml").display()
        ))
        .unwrap();
        assert_eq!(set.species["other"].height, [1.0, 2.0]);
        assert!(
            Scene::parse("extends = 'pampas'", "any/my.toml").unwrap()
                == Scene::open("pampas").unwrap()
        );
    }

    #[test]
    fn saving_writes_only_what_differs_and_moves_the_links() {
        let folder = folder(&FAMILY);
        let [file, moved] = ["dusk/my.toml", "copy.toml"].map(|it| folder.path().join(it));
        let mut scene = Scene::open(&file).unwrap();
        for assignment in [
            "species.meadow=none",
            "species.mine.density=8",
            "species.poppy.density=2",
            "sky.haze=2",
        ] {
            scene.set(assignment).unwrap();
        }
        let text = Scene::moved_toml(&fs::read_to_string(&file).unwrap(), &file, &moved);
        let text = scene.update_toml(&text, &moved).unwrap();
        assert!(
            text.starts_with("extends = \"base.toml\" # mine")
                && !text.contains("height")
                && !text.contains("turf"),
            "{text}"
        );
        assert!(
            Scene::parse(&text, &moved).unwrap().to_value_in(&moved) == scene.to_value_in(&moved)
        );
    }

    #[test]
    fn a_cycle_and_a_mistake_name_their_files() {
        let folder = folder(&[
            ("a.toml", "extends = 'b.toml'"),
            ("b.toml", "\nextends = './a.toml'"),
            ("c.toml", "species.x.base = 'x.toml'"),
            ("x.toml", "base = 'x.toml'"),
            ("d.toml", "extends = 'e.toml'"),
            ("e.toml", "\n\nwind.sped = 1"),
            ("f.toml", "extends = 'pampa'"),
            ("g.toml", "extends = 'gone.toml'"),
        ]);
        for (name, words) in [
            ("a", ["b.toml:2: `extends` makes a cycle", "a.toml -> "]),
            ("c", ["x.toml:1: `base` makes a cycle", "c.toml -> "]),
            ("d", ["e.toml:3", "speed"]),
            ("f", ["f.toml:1", "pampas"]),
            ("g", ["g.toml:1", "gone.toml"]),
        ] {
            let error = Scene::open(folder.path().join(name).with_extension("toml"))
                .unwrap_err()
                .to_string();
            assert!(words.iter().all(|it| error.contains(it)), "{error}");
        }
    }
}
