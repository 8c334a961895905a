//! Starts a renderer in two steps, of which the first needs no device and runs on other threads.

use std::panic::resume_unwind;
use std::sync::Arc;
use std::thread::Builder;

use glam::UVec2;

use super::Renderer;
use crate::gpu::{self, Device, Retired};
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
            let mut features = Features::new(&device, size)?;
            let (scenery, community, materials) = match making {
                Ok(thread) => thread.join().unwrap_or_else(|panic| resume_unwind(panic)),
                Err(_) => make(&world),
            }?;
            features.meshes.set_scenery(scenery);
            features.grass.set_community(community);
            features.terrain.set_materials(materials);
            features.set_world(Some(&world), &world)?;
            Ok(Self {
                tether: None,
                world,
                plan,
                features,
                in_flight: (0..frames_in_flight.max(1))
                    .map(|index| InFlight::new(&device, index))
                    .collect::<gpu::Result<_>>()?,
                retired: Retired::default(),
                stats: Stats::default(),
                previous_stats: Stats::default(),
                device,
            })
        }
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
