//! Copies what a frame needs into the render world.

use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;
use bevy::render::Extract;
use sward_wgpu::sward::glam::DVec3;
use sward_wgpu::sward::world::{Body, World};

use crate::{Grass, GrassWorld, Ground, Trampler};

#[derive(Resource, Default)]
pub struct Extracted {
    pub world: Option<World>,
    /// Counts the changes of `world`.
    pub revision: u64,
    pub terrain: bool,
    pub sky: bool,
    pub time_s: f64,
    pub bodies: Vec<Body>,
    /// Whose each body is. A body keeps its index, since its trail runs from where that index last was.
    owners: Vec<Option<Entity>>,
}

pub fn extract(
    mut frame: ResMut<Extracted>,
    fields: Extract<Query<(&Grass, Ref<GrassWorld>)>>,
    tramplers: Extract<Query<(Entity, &Trampler, &GlobalTransform)>>,
    time: Extract<Res<Time>>,
) {
    let frame = &mut *frame;
    let field = fields.iter().next();
    frame.world = field.as_ref().map(|it| (**it.1).clone());
    let Some((grass, world)) = field else {
        return;
    };
    if fields.iter().len() > 1 {
        warn_once!("only one `Grass` is drawn; put all the species in one scene");
    }
    frame.revision += u64::from(world.is_changed());
    (frame.terrain, frame.sky) = (!matches!(grass.ground, Ground::Meshes(_)), grass.sky);
    frame.time_s = time.elapsed_secs_f64();

    // An index that has been free for a frame may be taken.
    let known = EntityHashSet::from_iter(frame.owners.iter().flatten().copied());
    let mut new = tramplers
        .iter()
        .map(|it| it.0)
        .filter(|it| !known.contains(it));
    for owner in &mut frame.owners {
        *owner = match *owner {
            Some(entity) => tramplers.contains(entity).then_some(entity),
            None => new.next(),
        };
    }
    frame.owners.extend(new.map(Some));
    let body = |owner: &Option<Entity>| match owner.and_then(|it| tramplers.get(it).ok()) {
        Some((_, trampler, place)) => Body::sphere(
            place.translation().as_dvec3().to_array().into(),
            trampler.radius.max(0.01),
        ),
        // It is too high to press, and so far from the next that takes its index that no trail joins them.
        None => Body::sphere(DVec3::Y * 1e6, 1.0),
    };
    frame.bodies = frame.owners.iter().map(body).collect();
}
