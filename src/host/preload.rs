//! A head start for a world, while the device and the window open.

use std::sync::Arc;

use glam::UVec2;

use crate::gpu::Device;
use crate::render::{Error, Renderer};
use crate::world::World;

type Finish = dyn FnOnce(Arc<Device>, usize, UVec2) -> Result<Renderer, Error> + Send;

/// A world on its way to a first picture. Other threads make its models, plants and textures, and if it
/// is streamed, fetch the ground for that picture.
///
/// ```no_run
/// use sward::host::{Gpu, GpuOptions, Offscreen, Preload};
/// use sward::{glam::UVec2, scene::Scene, world::World};
///
/// let preload = Preload::start(&World::open(Scene::open("forest")?)?);
/// let gpu = Gpu::new(&GpuOptions::default())?;
/// let offscreen = Offscreen::preloaded(&gpu, preload, UVec2::new(1280, 720))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Preload(pub(super) Box<Finish>);

impl Preload {
    /// Returns at once. A file that cannot be read is reported by the call that takes this.
    pub fn start(world: &World) -> Self {
        Self(Box::new(Renderer::start(world)))
    }
}
