//! Starts a renderer in two steps, of which the first needs no device and runs on other threads.

use std::panic::resume_unwind;
use std::sync::Arc;
use std::thread::Builder;

use glam::UVec2;

use super::Renderer;
use crate::gpu::{self, Device, Retired, Shared};
use crate::render::frame::{InFlight, Plan};
use crate::render::meshes::Scenery;
use crate::render::schedule::Features;
use crate::render::terrain::Materials;
use crate::render::{Error, Stats};
use crate::world::community::Community;
use crate::world::{self, World};

impl Renderer {
    /// Starts to make the models, plants and textures of `world`, and to fetch its first ground.
    ///
    /// What it returns makes the renderer from a device, a number of frames in flight and a size. That
    /// waits for what is being made, but not for the ground.
    pub(crate) fn start(
        world: &World,
    ) -> impl FnOnce(Arc<Device>, usize, UVec2) -> Result<Self, Error> + Send + use<> {
        let mut plan = Plan::new(world);
        plan.ground.fetch_first();
        let [world, shared] = [world.clone(), world.clone()];
        let making = (Builder::new().name("sward-start".into())).spawn(move || make(&shared));
        move |device, frames_in_flight, size| {
            let features = Features::new(&device, size)?;
            let assets = match making {
                Ok(thread) => thread.join().unwrap_or_else(|panic| resume_unwind(panic)),
                Err(_) => make(&world),
            }?;
            Self::of(
                device,
                Arc::default(),
                frames_in_flight,
                world,
                (plan, features),
                assets,
            )
        }
    }

    /// A renderer for another view of the same world, such as a second eye or half of a split screen. The two
    /// share their chunks, models, textures and marks; each has its own window of ground, shadows and history.
    ///
    /// # Safety
    /// As for [`Self::new`]. The frames of all the views are submitted in the order in which they were recorded.
    #[allow(unsafe_code)]
    pub unsafe fn new_view(&self, size: UVec2) -> Result<Self, Error> {
        let (world, scene) = (&self.world, self.world.scene());
        let assets = (
            self.features
                .meshes
                .scenery()
                .following(Some(world), world)?,
            self.features.grass.community().following(scene)?,
            Materials::load(scene)?,
        );
        let own = (Plan::new(world), Features::new(&self.device, size)?);
        Self::of(
            self.device.clone(),
            self.shared.clone(),
            self.in_flight.len(),
            world.clone(),
            own,
            assets,
        )
    }

    fn of(
        device: Arc<Device>,
        shared: Arc<Shared>,
        frames_in_flight: usize,
        world: World,
        (plan, mut features): (Plan, Features),
        (scenery, community, materials): (Scenery, Community, Materials),
    ) -> Result<Self, Error> {
        features.meshes.set_scenery(scenery);
        features.grass.set_community(community);
        features.terrain.set_materials(materials);
        features.set_world(Some(&world), &world)?;
        Ok(Self {
            tether: None,
            scaler: Default::default(),
            world,
            plan,
            features,
            in_flight: (0..frames_in_flight.max(1))
                .map(|index| InFlight::new(&device, index, &shared))
                .collect::<gpu::Result<_>>()?,
            retired: Retired::default(),
            stats: Stats::default(),
            previous_stats: Stats::default(),
            device,
            shared,
        })
    }
}

fn make(world: &World) -> Result<(Scenery, Community, Materials), world::Error> {
    let scene = world.scene();
    let (scenery, (materials, community)) = rayon::join(
        || Scenery::default().following(None, world),
        || {
            rayon::join(
                || Materials::load(scene),
                || Community::default().following(scene),
            )
        },
    );
    let materials = materials?;
    Ok((scenery?, community?, materials))
}
