//! Has Sward draw a camera's view, between Bevy's prepass and its main pass.

use std::sync::Mutex;

use bevy::core_pipeline::prepass::ViewPrepassTextures;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::query::QueryData;
use bevy::pbr::{ViewLightEntities, ViewShadowBindings};
use bevy::prelude::*;
use bevy::render::camera::{ExtractedCamera, TemporalJitter};
use bevy::render::renderer::{FlushCommands, RenderDevice, RenderQueue, ViewQuery};
use bevy::render::view::ExtractedView;
use sward_wgpu::sward::render::{Embedding, Stage, View};
use sward_wgpu::sward::{glam, scene::Sun, world::World};
use sward_wgpu::{Error, Grass, Inputs, Outputs, Shadow, ShadowMap, wgpu};

use crate::composite::Pipelines;
use crate::extract::Extracted;
use crate::view::{Lights, camera};

struct Drawn {
    grass: Mutex<Grass>,
    /// That of the world which it has.
    revision: u64,
}

#[derive(Resource, Default)]
pub struct Views {
    by_camera: EntityHashMap<Drawn>,
    /// Those of the camera that is being drawn.
    pub outputs: Option<Outputs>,
    /// The world's revision when a view could not be made. It is not tried again until that changes.
    refused: Option<u64>,
    last_error: String,
}

#[derive(QueryData)]
pub struct Eye {
    entity: Entity,
    camera: &'static ExtractedCamera,
    view: &'static ExtractedView,
    prepass: &'static ViewPrepassTextures,
    jitter: Option<&'static TemporalJitter>,
    ambient: Option<&'static AmbientLight>,
    shadows: Option<(&'static ViewLightEntities, &'static ViewShadowBindings)>,
}

type Gpu<'a> = (&'a wgpu::Device, &'a wgpu::Queue);

pub fn draw(
    eye: ViewQuery<Eye>,
    (frame, lights): (Res<Extracted>, Lights),
    (device, queue, mut commands): (Res<RenderDevice>, Res<RenderQueue>, FlushCommands),
    (mut views, mut pipelines): (ResMut<Views>, ResMut<Pipelines>),
    cameras: Query<(), With<ExtractedCamera>>,
) {
    let (eye, gpu): (_, Gpu) = (eye.into_inner(), (device.wgpu_device(), &queue));
    views.outputs = None;
    (views.by_camera).retain(|camera, _| frame.world.is_some() && cameras.contains(*camera));
    let (Some(world), Some(depth)) = (&frame.world, &eye.prepass.depth) else {
        return;
    };
    if views.refused == Some(frame.revision) || eye.view.viewport.zw().min_element() == 0 {
        return;
    }
    // Sward submits its own commands, so the depth and the shadows must go first.
    commands.flush();
    let depth = pipelines.crop(gpu, &depth.texture.texture, eye.view.viewport);
    match views.draw(gpu, &eye, &frame, world, &lights, &depth) {
        Ok(outputs) => views.outputs = Some(outputs),
        Err(error) => views.report(&error),
    }
}

impl Views {
    fn draw(
        &mut self,
        gpu: Gpu,
        eye: &EyeItem,
        frame: &Extracted,
        world: &World,
        lights: &Lights,
        depth: &wgpu::Texture,
    ) -> Result<Outputs, Error> {
        let size = glam::UVec2::from(eye.view.viewport.zw().to_array());
        let is_new = !self.by_camera.contains_key(&eye.entity);
        if is_new {
            let drawn = match self.by_camera.values_mut().next() {
                Some(first) => first.grass().new_view(size).map(|it| (it, first.revision)),
                None => Grass::new(gpu.0, gpu.1, world, size).map(|it| (it, frame.revision)),
            };
            let (grass, revision) = drawn.inspect_err(|_| self.refused = Some(frame.revision))?;
            self.by_camera.insert(
                eye.entity,
                Drawn {
                    grass: grass.into(),
                    revision,
                },
            );
        }
        let drawn = self
            .by_camera
            .get_mut(&eye.entity)
            .expect("it was just made");
        let is_outdated = std::mem::replace(&mut drawn.revision, frame.revision) != frame.revision;
        let grass = drawn.grass();
        if is_outdated {
            grass.set_world(world)?;
        }
        grass.resize(size)?;

        let (camera, depth_range) = camera(&eye.view.world_from_view, eye.view.clip_from_view);
        let lamps = lights.lamps(eye.camera.exposure);
        let mut view = View::new(camera, frame.time_s);
        (view.sun, view.bodies, view.lamps) =
            (lights.to_sun().map(Sun::towards), &frame.bodies, &lamps);
        view.wait_for_ground = is_new;
        let mut embedding = Embedding::default();
        (embedding.stage, embedding.terrain, embedding.sky) =
            (Stage::Lit, frame.terrain, frame.sky);
        embedding.depth_range = depth_range;
        embedding.light = Some(lights.daylight(eye.ambient, eye.camera.exposure));
        // Bevy's jitter of an orthographic view is not a shift of the picture.
        embedding.jitter_px = eye
            .jitter
            .filter(|_| camera.orthographic_m.is_none())
            .map(|it| it.offset.to_array().into());

        let cascades = eye.shadows.and_then(|(list, maps)| {
            Some((
                &maps.directional_light_depth_texture,
                lights.cascades(list)?,
            ))
        });
        let map = cascades
            .as_ref()
            .map(|(texture, (first, matrices))| ShadowMap::new(texture, *first, matrices));
        let outputs = grass.draw(
            &view,
            &embedding,
            Inputs::new(Some(depth), None, map.map(Shadow::Cascades)),
        )?;
        // Only now, or the trees would shade the grass twice.
        map.map(|map| grass.cast_shadows(map, false)).transpose()?;
        Ok(outputs)
    }

    fn report(&mut self, error: &Error) {
        let error = match error {
            Error::OtherDevice => {
                "the device was opened too soon; add `SwardPlugin` before `DefaultPlugins`".into()
            }
            Error::NotVulkan(backend) => format!(
                "Bevy is using {backend}; set `WgpuSettings::backends` to `Backends::VULKAN`"
            ),
            other => other.to_string(),
        };
        if error != self.last_error {
            error!("the grass cannot be drawn: {error}");
            self.last_error = error;
        }
    }
}

impl Drawn {
    fn grass(&mut self) -> &mut Grass {
        self.grass.get_mut().expect("it is never locked")
    }
}
