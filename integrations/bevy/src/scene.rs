//! Scene files as assets, and the worlds that grow from them.

use std::path::PathBuf;
use std::sync::Arc;

use bevy::asset::io::{Reader, file::FileAssetReader};
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use bevy::tasks::{AsyncComputeTaskPool, Task, futures::check_ready};
use sward_wgpu::sward::scene::{self, Scene};
use sward_wgpu::sward::world::{HeightSource, World};

use crate::ground::HeightMap;
use crate::{Grass, Ground};

/// A scene, from a `.sward.toml` in the assets folder. The files that it names are read from beside it.
#[derive(Asset, TypePath, Clone, Debug, Deref, DerefMut)]
pub struct GrassScene(pub Scene);

/// The world that a [`Grass`] has grown, for queries, marks and edits.
#[derive(Component, Clone, Debug, Deref)]
pub struct GrassWorld(World);

#[derive(TypePath)]
pub struct Loader {
    folder: PathBuf,
}

impl Loader {
    pub fn new(app: &App) -> Self {
        let plugins = app.get_added_plugins::<AssetPlugin>();
        Self {
            folder: FileAssetReader::get_base_path()
                .join(plugins.first().map_or("assets", |it| &it.file_path)),
        }
    }
}

impl AssetLoader for Loader {
    type Asset = GrassScene;
    type Settings = ();
    type Error = scene::Error;

    async fn load(
        &self,
        _: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<GrassScene, scene::Error> {
        Scene::open(self.folder.join(context.path().path())).map(GrassScene)
    }

    fn extensions(&self) -> &[&str] {
        &["sward.toml"]
    }
}

/// How far a [`Grass`] is from having the world that it asks for. Without this it is up to date.
#[derive(Component)]
pub struct Growing {
    /// `None` until its assets have loaded.
    task: Option<Task<Result<World, String>>>,
    has_new_ground: bool,
}

type Field<'a> = (
    Entity,
    Ref<'a, Grass>,
    Option<&'a GrassWorld>,
    Option<&'a Growing>,
);

pub fn start_growing(
    mut commands: Commands,
    fields: Query<Field>,
    (scenes, mut scene_events): (
        Res<Assets<GrassScene>>,
        MessageReader<AssetEvent<GrassScene>>,
    ),
    (images, mut image_events): (Res<Assets<Image>>, MessageReader<AssetEvent<Image>>),
) {
    let (scene_events, image_events) = (
        Vec::from_iter(scene_events.read()),
        Vec::from_iter(image_events.read()),
    );
    for (entity, grass, world, growing) in &fields {
        let is_reshaped = grass.is_changed()
            || matches!(&grass.ground, Ground::HeightMap { image, .. } if image_events.iter().any(|it| it.is_modified(image)));
        let is_changed = is_reshaped || scene_events.iter().any(|it| it.is_modified(&grass.scene));
        let has_new_ground = is_reshaped || growing.is_some_and(|it| it.has_new_ground);
        if is_changed || growing.is_some_and(|it| it.task.is_none()) {
            let task = open(&grass, world.filter(|_| !has_new_ground), &scenes, &images);
            commands.entity(entity).insert(Growing {
                task,
                has_new_ground,
            });
        }
    }
}

/// `None` until the assets have loaded. `earlier` keeps its marks, and what it can of its ground.
fn open(
    grass: &Grass,
    earlier: Option<&GrassWorld>,
    scenes: &Assets<GrassScene>,
    images: &Assets<Image>,
) -> Option<Task<Result<World, String>>> {
    let (scene, earlier) = (scenes.get(&grass.scene)?.0.clone(), earlier.cloned());
    let heights: Result<Option<Arc<dyn HeightSource>>, _> = match &grass.ground {
        Ground::HeightMap { image, size } if earlier.is_none() => {
            HeightMap::new(images.get(image)?, *size).map(|it| Some(Arc::new(it) as _))
        }
        Ground::Meshes(heights) => Ok(Some(heights.clone())),
        _ => Ok(None),
    };
    Some(AsyncComputeTaskPool::get().spawn(async move {
        let world = match (earlier, heights?) {
            (Some(earlier), _) => earlier.with_scene(scene),
            (None, Some(heights)) => World::with_heights(scene, heights),
            (None, None) => World::open(scene),
        };
        world.map_err(|error| error.to_string())
    }))
}

pub fn finish_growing(mut commands: Commands, mut fields: Query<(Entity, &mut Growing)>) {
    for (entity, mut growing) in &mut fields {
        if let Some(opened) = growing.task.as_mut().and_then(check_ready) {
            let mut entity = commands.entity(entity);
            entity.remove::<Growing>();
            match opened {
                Ok(world) => _ = entity.insert(GrassWorld(world)),
                Err(error) => error!("the grass stays as it was: {error}"),
            }
        }
    }
}
