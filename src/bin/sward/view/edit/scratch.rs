//! A folder for what is not saved yet: the painted images, which the world reads from there, and a
//! recovery file that names them. It is removed when the document is closed in good order.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sward::scene::Scene;
use tempfile::TempDir;

use super::canvas::Canvas;
use super::{Layer, State};
use crate::Result;

fn root() -> PathBuf {
    let state = dirs::state_dir().or_else(dirs::data_local_dir);
    state
        .unwrap_or_else(std::env::temp_dir)
        .join("sward/unsaved")
}

/// The recovery files of viewers that did not close in good order, or that are still open.
pub fn leftovers() -> impl Iterator<Item = PathBuf> {
    let entries = |folder: PathBuf| {
        fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|it| it.path())
    };
    entries(root())
        .flat_map(entries)
        .filter(|path| path.extension().is_some_and(|it| it == "toml"))
}

#[derive(Default)]
pub(super) struct Scratch {
    /// Made when first needed.
    folder: Option<TempDir>,
    /// The canvas that each layer's file holds.
    written: BTreeMap<Layer, Arc<Canvas>>,
    scene_file: Option<PathBuf>,
    /// Whether the recovery file is older than the document.
    pub is_behind: bool,
}

impl Scratch {
    pub fn folder(&mut self) -> Result<&Path> {
        let make = || {
            let lasting =
                fs::create_dir_all(root()).and_then(|()| TempDir::with_prefix_in("", root()));
            lasting.or_else(|_| TempDir::with_prefix("sward-"))
        };
        let folder = match self.folder.take() {
            Some(folder) => folder,
            None => make()
                .map_err(|error| format!("cannot make a folder for unsaved edits: {error}"))?,
        };
        Ok(self.folder.insert(folder).path())
    }

    /// Writes the canvases that have changed, and returns the scene that uses them.
    pub fn stage(&mut self, state: &State) -> Result<Scene> {
        let mut scene = state.scene.clone();
        for (layer, canvas) in &state.canvases {
            let file = self.folder()?.join(format!("painted{}", layer.suffix()));
            if !self
                .written
                .get(layer)
                .is_some_and(|it| Arc::ptr_eq(it, canvas))
            {
                // Writing beside no older file spares the wait for the disk.
                let _ = fs::remove_file(&file);
                canvas.save(&file)?;
                self.written.insert(layer.clone(), canvas.clone());
            }
            layer.attach(&mut scene, canvas.key(file));
        }
        Ok(scene)
    }

    pub fn write_scene(&mut self, file: PathBuf, text: &str) -> Result {
        sward::file::write(&file, text)?;
        if self.scene_file.as_ref() != Some(&file) {
            self.forget_scene();
            self.scene_file = Some(file);
        }
        Ok(())
    }

    pub fn forget_scene(&mut self) {
        if let Some(file) = self.scene_file.take() {
            let _ = fs::remove_file(file);
        }
    }

    /// If there is a recovery file, returns it, and leaves the folder behind when this is dropped.
    pub fn keep(&mut self) -> Option<PathBuf> {
        let file = self.scene_file.clone()?;
        self.folder.as_mut()?.disable_cleanup(true);
        Some(file)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.keep();
        }
    }
}
