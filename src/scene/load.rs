//! Opens, parses and validates scenes.

use std::path::{Path, PathBuf};

use serde_json::Value;
use toml_edit::Item;

use super::check::{self, Mistake};
use super::layers::Reader;
use super::source::{check_version, source};
use super::{Error, MAX_SCENE_MATERIALS, MAX_SCENE_SPECIES, Scene, Terrain, keys};

/// What a bare height file is covered with.
const LANDSCAPE: &str = include_str!("../../assets/landscape.toml");

impl Mistake {
    pub(super) fn message(&self) -> String {
        match self.key.is_empty() {
            true => format!("the scene {}", self.problem),
            false => format!("`{}` {}", self.key.join("."), self.problem),
        }
    }

    /// Where in `document` the key is, or else the nearest table that should hold it.
    pub(super) fn offset(&self, document: &Item) -> usize {
        let items = self.key.iter().scan(document, |item, step| {
            let by_index = || item.get(step.parse::<usize>().ok()?);
            *item = item.get(step).or_else(by_index)?;
            Some(*item)
        });
        items
            .filter_map(Item::span)
            .last()
            .map_or(0, |span| span.start)
    }
}

impl From<Mistake> for Error {
    fn from(mistake: Mistake) -> Self {
        Self::Value(mistake.message())
    }
}

impl Scene {
    /// Opens a built-in scene by name, a scene `.toml`, or a height file, which gets grass, woods and rock.
    pub fn open(spec: impl AsRef<Path>) -> Result<Self, Error> {
        let path = spec.as_ref();
        match source(path)? {
            Some(text) => Self::parse(&text, path),
            None => {
                let mut scene = Self::parse(LANDSCAPE, path)?;
                scene.terrain.file = Some(path.into());
                Ok(scene)
            }
        }
    }

    /// Reads a scene from TOML. Errors name `file`, and paths in the scene are joined to its folder.
    pub fn parse(text: &str, file: impl AsRef<Path>) -> Result<Self, Error> {
        Self::parse_with(text, file.as_ref(), |value| {
            let scene = Self::from_value(value)?;
            scene.sun.check_whole()?;
            Ok(scene)
        })
    }

    /// As [`Self::parse`], but with no check of one key against another.
    pub(super) fn parse_unchecked(text: &str, file: &Path) -> Result<Self, Error> {
        Self::parse_with(text, file, Self::from_value_unchecked)
    }

    fn parse_with(
        text: &str,
        file: &Path,
        build: fn(Value) -> Result<Self, Mistake>,
    ) -> Result<Self, Error> {
        Reader::default().file(text, file, |reader, root, folder| {
            Ok(build(reader.scene(root, folder)?)?)
        })
    }

    /// The scene files and files of species that the scene `spec` builds on, as far as it can be read.
    pub fn included_files(spec: impl AsRef<Path>) -> Vec<PathBuf> {
        let mut reader = Reader::default();
        if let Ok(Some(text)) = source(spec.as_ref()) {
            // The last that was named may be the one with a mistake.
            let _ = reader.file(&text, spec.as_ref(), Reader::scene);
        }
        reader.named
    }

    /// Checks every range, count and `[least, most]` pair, and that no key lacks another that it
    /// needs. A scene that was opened or parsed has passed already. [`set`](Self::set) checks all but
    /// the last, since it takes one key at a time.
    pub fn validate(&self) -> Result<(), Error> {
        self.check()?;
        Ok(self.sun.check_whole()?)
    }

    /// Every file that the scene names.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        keys::scene().each_path(&mut self.to_value(), &mut |path| {
            files.push(path.as_str().into())
        });
        files
    }

    /// The scene with `change` applied to every path that it names.
    pub(crate) fn map_files(&self, change: impl Fn(&Path) -> PathBuf) -> Result<Self, Error> {
        let mut value = self.to_value();
        keys::scene().each_path(&mut value, &mut |path| {
            *path = change(Path::new(path)).to_string_lossy().into();
        });
        Ok(Self::from_value(value)?)
    }

    /// The scene as plain values. It is null if a path is not Unicode, which `validate` reports.
    pub(super) fn to_value(&self) -> Value {
        serde_json::to_value(self).unwrap_or_default()
    }

    pub(super) fn from_value(value: Value) -> Result<Self, Mistake> {
        let scene = Self::from_value_unchecked(value)?;
        scene.check()?;
        Ok(scene)
    }

    fn from_value_unchecked(value: Value) -> Result<Self, Mistake> {
        serde_json::from_value(value)
            .map_err(|error| Mistake::new(format!("cannot be read: {error}")))
    }

    pub(super) fn check(&self) -> Result<(), Mistake> {
        check_version(self.version.into())?;
        let document = toml_edit::ser::to_document(self)
            .map_err(|error| Mistake::new(format!("cannot be written as TOML: {error}")))?;
        check::read(keys::scene(), document.as_item())?;
        for (key, count, most) in [
            ("species", self.species.len(), MAX_SCENE_SPECIES),
            ("materials", self.materials.len(), MAX_SCENE_MATERIALS),
        ] {
            if !(1..=most).contains(&count) {
                let problem = format!("must have 1 to {most} entries, not {count}");
                return Err(Mistake::new(problem).under(key));
            }
        }
        if self.lights.len() > super::MAX_LAMPS {
            let problem = format!(
                "must have at most {} entries, not {}",
                super::MAX_LAMPS,
                self.lights.len()
            );
            return Err(Mistake::new(problem).under("lights"));
        }
        self.sun.check_date()?;
        self.check_plants()?;
        self.check_trees()?;
        self.check_events()?;
        self.check_keyframes()?;
        self.check_movers()?;
        self.check_settlement()?;
        self.check_models()
    }
}

impl Terrain {
    /// As [`Scene::validate`], for keys that are used without a scene.
    pub(crate) fn validate(&self) -> Result<(), Error> {
        // Its reader is given the path apart, and that need not be Unicode.
        let terrain = Self {
            file: None,
            ..self.clone()
        };
        Scene {
            terrain,
            ..Scene::default()
        }
        .validate()
    }
}
