//! The scene as the user edits it: undo, saving, reloading and recovery. Nothing here draws.

mod brush;
mod canvas;
mod layer;
mod merge;
mod names;
mod pixel;
mod scratch;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sward::glam::DVec2;
use sward::scene::Scene;
use sward::world::World;

pub use self::brush::{Brush, Dab, RADII_M, Tool, model_names};
use self::canvas::Canvas;
use self::layer::Layer;
use self::merge::carry;
pub use self::names::free_path;
use self::names::{is_painted_for, public_name, stem};
use self::scratch::Scratch;
pub use self::scratch::leftovers;
use super::watch::Watcher;
use crate::Result;
use crate::scene_args::is_toml;

/// The oldest steps of undo are forgotten when their images pass this size.
const HISTORY_BYTES: usize = 512 << 20;

/// Everything that undo brings back.
#[derive(Clone)]
struct State {
    scene: Scene,
    /// A canvas stands in for whatever image the scene names for its layer.
    canvases: BTreeMap<Layer, Arc<Canvas>>,
}

impl State {
    /// Equality that does not look at pixels.
    fn is(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|state| state.canvases.values().map(Arc::as_ptr));
        self.scene == other.scene && ours.eq(theirs)
    }
}

pub struct Document {
    /// What was opened, or the file that it was last saved as.
    spec: PathBuf,
    /// The scene as `spec` has it, without the command line's overrides.
    original: Scene,
    /// The state that has nothing to save.
    saved: State,
    state: State,
    undo: Vec<State>,
    redo: Vec<State>,
    /// Whether a drag is under way, whose changes make one step of undo.
    in_gesture: bool,
    /// Whether the state has changed since it was last shown.
    is_stale: bool,
    watcher: Watcher,
    /// Its own file, and those that it builds on.
    scene_files: Vec<PathBuf>,
    scratch: Scratch,
}

impl Document {
    /// `scene` is the `original` of `spec` with any overrides. They are shown, but never saved.
    pub fn new(spec: &Path, original: Scene, scene: Scene) -> Self {
        let state = State {
            scene,
            canvases: Default::default(),
        };
        let mut document = Self {
            spec: public_name(spec),
            original,
            saved: state.clone(),
            state,
            undo: Vec::new(),
            redo: Vec::new(),
            in_gesture: false,
            is_stale: false,
            watcher: Watcher::default(),
            scene_files: Vec::new(),
            scratch: Scratch::default(),
        };
        document.find_scene_files();
        document
    }

    pub fn scene(&self) -> &Scene {
        &self.state.scene
    }

    /// What to call it: the file's name without its folder.
    pub fn name(&self) -> String {
        self.spec
            .file_name()
            .unwrap_or(self.spec.as_os_str())
            .to_string_lossy()
            .into()
    }

    pub fn is_unsaved(&self) -> bool {
        !self.state.is(&self.saved)
    }

    fn file(&self) -> Option<&Path> {
        is_toml(&self.spec).then_some(&self.spec)
    }

    /// Where saving goes: the scene's own file, or else a new one in the current folder.
    pub fn save_path(&self) -> PathBuf {
        self.file().map_or_else(
            || free_path(Path::new(&stem(&self.spec)), ".toml"),
            Into::into,
        )
    }

    /// The state, to be changed as part of the present gesture.
    fn change(&mut self) -> &mut State {
        if !std::mem::replace(&mut self.in_gesture, true) {
            self.undo.push(self.state.clone());
            self.redo.clear();
            let bytes = |state: &State| {
                state
                    .canvases
                    .values()
                    .map(|it| it.bytes() / Arc::strong_count(it))
                    .sum::<usize>()
            };
            while self.undo.len() > 1 && self.undo.iter().map(bytes).sum::<usize>() > HISTORY_BYTES
            {
                self.undo.remove(0);
            }
        }
        self.is_stale = true;
        &mut self.state
    }

    pub fn is_at_rest(&self) -> bool {
        !self.in_gesture
    }

    pub fn end_gesture(&mut self) {
        self.in_gesture = false;
    }

    /// A layer whose image `scene` moves, replaces or unsets gives up its canvas.
    pub fn set_scene(&mut self, scene: Scene) -> Result {
        if scene != self.state.scene {
            scene.validate()?;
            let state = self.change();
            let layers = Layer::all(&scene);
            (state.canvases).retain(|layer, _| {
                layers.contains(layer) && layer.image(&scene) == layer.image(&state.scene)
            });
            state.scene = scene;
        }
        Ok(())
    }

    /// The canvas of `layer`, to paint on. A new one lies about `about_m`.
    fn canvas(&mut self, layer: &Layer, about_m: DVec2, world: &World) -> Result<&mut Canvas> {
        if let (None, Some(image)) = (
            self.state.canvases.get(layer),
            layer.image(&self.state.scene).cloned(),
        ) {
            // Saving will overwrite the file, so every state that relies on it keeps its pixels.
            let canvas = Arc::new(Canvas::open(layer, &image, Some(world))?);
            let states = [&mut self.state, &mut self.saved]
                .into_iter()
                .chain(&mut self.undo)
                .chain(&mut self.redo);
            for state in states.filter(|state| layer.image(&state.scene) == Some(&image)) {
                state
                    .canvases
                    .entry(layer.clone())
                    .or_insert_with(|| canvas.clone());
            }
        }
        let resolution_m = self.state.scene.terrain.resolution;
        let canvas = self.change().canvases.entry(layer.clone());
        Ok(Arc::make_mut(canvas.or_insert_with(|| {
            Arc::new(Canvas::blank(layer, about_m, resolution_m))
        })))
    }

    /// Whether `layer` has been painted, or has an image.
    fn has(&self, layer: &Layer) -> bool {
        self.state.canvases.contains_key(layer) || layer.image(&self.state.scene).is_some()
    }

    /// Changes keys of the scene, as part of the present gesture.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Scene) -> T) -> Result<T> {
        let mut scene = self.state.scene.clone();
        let outcome = change(&mut scene);
        self.set_scene(scene).map(|()| outcome)
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    pub fn undo(&mut self) {
        if let Some(state) = self.undo.pop() {
            self.redo.push(std::mem::replace(&mut self.state, state));
            (self.is_stale, self.in_gesture) = (true, false);
        }
    }

    pub fn redo(&mut self) {
        if let Some(state) = self.redo.pop() {
            self.undo.push(std::mem::replace(&mut self.state, state));
            (self.is_stale, self.in_gesture) = (true, false);
        }
    }

    /// The scene to show, if it has changed since the last call.
    pub fn take_change(&mut self) -> Result<Option<Scene>> {
        if !std::mem::take(&mut self.is_stale) {
            return Ok(None);
        }
        self.watch();
        self.scratch.is_behind = true;
        self.scratch.stage(&self.state).map(Some)
    }

    fn watch(&mut self) {
        let mut files = self.state.scene.files();
        files.extend(self.scene_files.iter().cloned());
        self.watcher.watch(files);
    }

    fn find_scene_files(&mut self) {
        self.scene_files = self.file().map_or_else(Vec::new, |file| {
            [Scene::included_files(file), vec![file.into()]].concat()
        });
        self.watch();
    }

    /// Takes in the files that have changed on disk, and says whether there were any.
    pub fn reload(&mut self) -> Result<bool> {
        let changed = self.watcher.changed();
        if changed.is_empty() {
            return Ok(false);
        }
        self.end_gesture();
        for layer in Layer::all(&self.state.scene) {
            if layer
                .image(&self.state.scene)
                .is_some_and(|image| changed.contains(&image.file))
                && self.state.canvases.contains_key(&layer)
            {
                self.change().canvases.remove(&layer);
                self.saved.canvases.remove(&layer);
            }
        }
        if changed.iter().any(|it| self.scene_files.contains(it)) {
            self.find_scene_files();
            self.read_file()?;
        }
        // Not before, since showing the last good scene again would clear the error in the file.
        self.is_stale = true;
        self.end_gesture();
        Ok(true)
    }

    /// Takes the keys that have changed in the file. Unsaved edits of other keys stay.
    fn read_file(&mut self) -> Result {
        let original = Scene::open(&self.spec)?;
        let scene = carry(&self.original, &original, &self.state.scene)?;
        self.saved.scene = carry(&self.original, &original, &self.saved.scene)?;
        for layer in Layer::all(&self.state.scene) {
            if layer.image(&original) != layer.image(&self.original) {
                self.change().canvases.remove(&layer);
                self.saved.canvases.remove(&layer);
            }
        }
        self.original = original;
        self.set_scene(scene)
    }

    /// What `spec` would hold with the edits that make `edited`, as the TOML of `file`.
    fn to_toml(&self, edited: &Scene, file: &Path) -> Result<String> {
        let scene = carry(&self.saved.scene, edited, &self.original)?;
        let text = match Scene::source(&self.spec) {
            Ok(Some(text)) if Scene::parse(&text, &self.spec).is_ok() => {
                scene.update_toml(&Scene::moved_toml(&text, &self.spec, file), file)?
            }
            Ok(Some(_)) if file == self.spec => {
                return Err(format!(
                    "{} has a mistake; mend it, or save under another name",
                    self.name()
                )
                .into());
            }
            _ => scene.to_commented_toml(file)?,
        };
        Ok(text)
    }

    /// Reads the images that the brush once made, so that a scene under a new name gets its own
    /// copies. The old ones may be painted again, or deleted with a recovery folder.
    fn load_painted(&mut self) -> Result {
        for layer in Layer::all(&self.state.scene) {
            if let Some(image) = layer.image(&self.state.scene)
                && !self.state.canvases.contains_key(&layer)
                && image.size.is_some()
                && image.file.to_string_lossy().ends_with(&layer.suffix())
                && image.file.exists()
            {
                let canvas = Arc::new(Canvas::open(&layer, image, None)?);
                self.state.canvases.insert(layer, canvas);
            }
        }
        Ok(())
    }

    /// Writes the scene to `file`, and the painted images beside it.
    pub fn save(&mut self, file: &Path) -> Result {
        self.end_gesture();
        let file = &match is_toml(file) {
            true => file.into(),
            false => file.with_added_extension("toml"),
        };
        let is_own = self.file() == Some(file);
        if !is_own && file.exists() {
            return Err(format!("{} exists; choose another name", file.display()).into());
        }
        if is_own && Scene::open(file).is_ok_and(|scene| scene != self.original) {
            self.read_file()?;
        }
        if !is_own {
            // Links to other files go through it.
            file.parent().map(std::fs::create_dir_all).transpose()?;
            self.load_painted()?;
        }
        let (mut scene, mut images) = (self.state.scene.clone(), Vec::new());
        for (layer, canvas) in &self.state.canvases {
            // Only an image that the brush made for this scene is overwritten.
            let old = layer.image(&self.original).map(|image| &image.file);
            let path = old
                .filter(|old| is_own && is_painted_for(file, old, &layer.suffix()))
                .cloned()
                .unwrap_or_else(|| free_path(&file.with_extension(""), &layer.suffix()));
            layer.attach(&mut scene, canvas.key(path.clone()));
            images.push((canvas, path));
        }
        let text = self.to_toml(&scene, file)?;
        for (canvas, path) in images {
            canvas.save(&path)?;
            self.watcher.excuse(&path);
        }
        sward::file::write(file, &text)?;
        self.watcher.excuse(file);

        (self.spec, self.original) = (file.clone(), Scene::parse(&text, file)?);
        self.state.scene = scene;
        self.saved = self.state.clone();
        self.scratch.is_behind = true;
        self.find_scene_files();
        Ok(())
    }

    /// Brings the recovery file up to date, so that even a crash loses only the present gesture.
    /// On an error the last one stays.
    pub fn back_up(&mut self) -> Result {
        if std::mem::take(&mut self.scratch.is_behind) || self.is_stale {
            if self.is_unsaved() {
                let scene = self.scratch.stage(&self.state)?;
                let file = self.scratch.folder()?.join(stem(&self.spec) + ".toml");
                let text = self.to_toml(&scene, &file)?;
                self.scratch.write_scene(file, &text)?;
            } else {
                self.scratch.forget_scene();
            }
        }
        Ok(())
    }

    /// Ends the document. If anything is unsaved, the recovery file is left behind and returned.
    pub fn abandon(mut self) -> Result<Option<PathBuf>> {
        self.scratch.is_behind = true;
        let backed_up = self.back_up();
        match (self.scratch.keep(), backed_up) {
            (None, Err(error)) => Err(error),
            (Some(file), Err(error)) => {
                log::warn!("the latest edits could not be kept: {error}");
                Ok(Some(file))
            }
            (file, Ok(())) => Ok(file),
        }
    }
}
