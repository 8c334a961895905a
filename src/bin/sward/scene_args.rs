//! The arguments that choose a scene, shared by every subcommand that takes one.

use std::path::{Path, PathBuf};

use sward::scene::{Scene, builtin_names};
use sward::stream::{Baked, StreamOptions};
use sward::world::World;

use crate::progress::progress;
use crate::{Result, Usage};

/// Whether `path` is named as a scene file is.
pub fn is_toml(path: &Path) -> bool {
    (path.extension()).is_some_and(|it| it.eq_ignore_ascii_case("toml"))
}

#[derive(Clone, clap::Args)]
pub struct SceneArgs {
    /// A built-in scene, a scene .toml, a height file, or a baked folder or its URL
    #[arg(value_name = "SCENE", default_value = "meadow")]
    pub spec: PathBuf,
    /// Override a scene key, as in wind.speed=8; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// Choose another landscape and set of blades
    #[arg(long, value_name = "N")]
    pub seed: Option<u32>,
    /// Where streamed chunks are kept [default: sward/worlds in your cache folder]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// The most that the cache may hold [default: 1024]
    #[arg(long, value_name = "MIB")]
    cache_size: Option<u32>,
    /// The one of the scene's `cameras` that takes the place of its `camera`.
    #[arg(skip)]
    pub named_camera: Option<String>,
}

impl SceneArgs {
    /// As if only `spec` and each `--set` had been given.
    pub fn of(spec: PathBuf, set: Vec<String>) -> Self {
        Self {
            spec,
            set,
            seed: None,
            cache: None,
            cache_size: None,
            named_camera: None,
        }
    }

    /// Opens the scene and applies the overrides.
    pub fn scene(&self) -> Result<Scene> {
        match self.baked()? {
            Some(baked) => self.overridden(baked.scene),
            None => self.overridden(Scene::open(&self.spec)?),
        }
    }

    /// Opens the scene with its ground, showing progress.
    pub fn world(&self) -> Result<World> {
        let Some(baked) = self.baked()? else {
            return Ok(World::open_with_progress(
                self.scene()?,
                &progress("opening"),
            )?);
        };
        if let Some(assignment) = self
            .set
            .iter()
            .find(|it| it.starts_with("terrain") || it.starts_with("volumes"))
        {
            log::warn!("--set {assignment} has no effect on a baked world; bake it again instead");
        }
        Ok(World::with_source(
            self.overridden(baked.scene)?,
            baked.source,
        )?)
    }

    /// Whether a baked world is named. A built-in scene outranks a folder of its name.
    pub fn is_baked(&self) -> bool {
        builtin_names("scenes").all(|name| self.spec.as_os_str() != name)
            && Baked::is_named_by(&self.spec)
    }

    /// The baked world that is named, if one is.
    fn baked(&self) -> Result<Option<Baked>> {
        if !self.is_baked() {
            return Ok(None);
        }
        let mut options = StreamOptions::default();
        options.cache = self.cache.clone();
        options.cache_bytes = self
            .cache_size
            .map_or(options.cache_bytes, |mib| u64::from(mib) << 20);
        Ok(Some(Baked::open(&self.spec, &options)?))
    }

    fn overridden(&self, mut scene: Scene) -> Result<Scene> {
        if let Some(name) = &self.named_camera {
            scene.camera = scene.cameras.get(name).cloned().ok_or_else(|| {
                let names = Vec::from_iter(scene.cameras.keys().map(|it| format!(", or `{it}`"))).concat();
                Usage(format!("--camera {name}: the scene has no camera of that name; give five numbers, as in 0,1.7,0,90,-10{names}"))
            })?;
        }
        for assignment in &self.set {
            (scene.set(assignment))
                .map_err(|error| Usage(format!("--set {assignment}: {error}")))?;
        }
        scene.seed = self.seed.unwrap_or(scene.seed);
        Ok(scene)
    }
}
