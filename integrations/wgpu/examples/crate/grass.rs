//! All that this program writes to add Sward.

use sward::render::{DepthRange, Embedding, Light, View};
use sward::{Camera, glam::UVec2, scene::Scene, scene::Sun, world::World};
use sward_wgpu::{Grass, Inputs, Shadow, ShadowMap};
use wgpu::{Adapter, Device, Queue, Texture};

use crate::{Result, host::*};

pub fn open(adapter: &Adapter, scene: &str, size: UVec2) -> Result<(Device, Queue, Grass)> {
    let (device, queue) = sward_wgpu::request_device(adapter, &Default::default())?;
    let world = World::open(Scene::open(scene)?)?;
    let grass = Grass::new(&device, &queue, &world, size)?;
    Ok((device, queue, grass))
}

/// After the host has submitted its own surfaces and their shadows.
pub fn draw(grass: &mut Grass, host: &Host, time_s: f64) -> Result<Option<Texture>> {
    let mut view = View::new(Camera::turned(EYE.into(), look(), FOV_DEG), time_s);
    (view.sun, view.wait_for_ground) = (Some(Sun::towards(TO_SUN)), time_s == 0.0);
    let mut embedding = Embedding::default();
    embedding.depth_range = DepthRange::standard(NEAR_M, FAR_M);
    (embedding.light, embedding.jitter_px) = (Some(Light::new(SUN, SKY)), Some(host.jitter_px));
    let cascades = Shadow::Cascades(ShadowMap::new(&host.shadow_map, 0, &host.sun_from_world));
    let inputs = Inputs::new(Some(&host.depth), Some(&host.color), Some(cascades));
    Ok(grass.draw(&view, &embedding, inputs)?.picture)
}
