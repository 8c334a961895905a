//! Follows edits to the shaders. They are compiled on another thread, so the picture goes on.

use std::path::PathBuf;

use sward::render::{Renderer, Shaders};

use super::job::Job;
use super::watch::Watcher;
use crate::Result;

pub struct ShaderWatcher {
    folder: PathBuf,
    watcher: Watcher,
    is_stale: bool,
    compiling: Job<Shaders>,
}

impl ShaderWatcher {
    pub fn new(folder: PathBuf) -> Self {
        let mut watcher = Watcher::default();
        match Shaders::files(&folder) {
            Ok(files) => watcher.watch(files),
            Err(error) => log::warn!("{error}; name their folder with --shaders"),
        }
        Self {
            folder,
            watcher,
            is_stale: false,
            compiling: Job::default(),
        }
    }

    /// Returns whether `renderer` has been given new shaders. On an error it keeps the old ones.
    pub fn reload(&mut self, renderer: &mut Renderer) -> Result<bool> {
        self.is_stale |= !self.watcher.changed().is_empty();
        if !self.compiling.is_pending() && std::mem::take(&mut self.is_stale) {
            self.watcher.watch(Shaders::files(&self.folder)?);
            let folder = self.folder.clone();
            self.compiling
                .start(move || Ok(Shaders::compile(&folder)?))?;
        }
        let Some(shaders) = self.compiling.take()? else {
            return Ok(false);
        };
        renderer.set_shaders(shaders)?;
        Ok(true)
    }
}
