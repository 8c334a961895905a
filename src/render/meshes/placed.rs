//! The scene's meshes in their places, and its kinds of scatter.

use bytemuck::Zeroable;
use glam::{DVec3, EulerRot, Quat, Vec2, Vec3, Vec3Swizzles};

use super::library::{Library, Source};
use crate::gpu::shaders::{
    CopyKind, Instance, NO_MATERIAL, RIVAL_TREES, SCATTER_STEPS_PER_M, SWAY_ROOM, ScatterKind,
};
use crate::math::hash::mix;
use crate::math::mean;
use crate::model::{Part, unorm};
use crate::scene::{Color, MAX_SCATTER, Mesh, Scatter, Scene};
use crate::world::emitters::{EmitterTriangle, mesh_emitters};
use crate::world::{Error, World};

const _: () = assert!(RIVAL_TREES == 1 << MAX_SCATTER);

/// One mesh, with its instance about its own origin.
pub struct Placed {
    pub origin_m: DVec3,
    instance: Instance,
    pub emitters: Vec<EmitterTriangle>,
    /// The share of full density that its grass has.
    pub full_share: u8,
}

impl Placed {
    /// `None` if `library` lacks its model.
    pub fn new(mesh: &Mesh, world: &World, library: &Library) -> Result<Option<Self>, Error> {
        let (scene, source) = (world.scene(), Source::new(mesh.model, &mesh.file));
        let Some((model, variants)) = library.find(&source) else {
            return Ok(None);
        };
        let mut origin_m = DVec3::from(mesh.position);
        if mesh.above_ground {
            origin_m.y += f64::from(world.top(origin_m.x, origin_m.z)?);
        }
        let choice = mesh.variant % variants.len() as u32;
        let variant = &model.variants[choice as usize];
        let [bearing, pitch, roll] = mesh.rotation.map(f32::to_radians);
        let rotation = Quat::from_euler(EulerRot::YXZ, -bearing, pitch, -roll);
        let place = |point: Vec3| rotation * point * mesh.scale;
        let sway = mesh.sway.unwrap_or(source.usual_sway());
        let (min, max) = variant.bounds_m();
        let radius_m = min.distance(max) / 2.0 * mesh.scale * (1.0 + SWAY_ROOM * sway);
        let triangles = variant.lods[0]
            .parts
            .iter()
            .flat_map(Part::triangles)
            .map(|corners| corners.map(place));
        Ok(Some(Self {
            origin_m,
            instance: Instance {
                rotation: rotation.into(),
                sphere: place(min.midpoint(max)).extend(radius_m),
                scale: mesh.scale,
                tint: mesh.tint.linear(),
                material: source.material(mesh.material.as_deref(), scene),
                variant: variants.start + choice,
                sway,
                phase: (origin_m.x * 0.37 + origin_m.z * 0.61).rem_euclid(1.0) as f32,
                ..Instance::zeroed()
            },
            full_share: mesh.grass.as_ref().map_or(0, |grass| unorm(grass.share)),
            emitters: mesh.grass.as_ref().map_or(Vec::new(), |grass| {
                mesh_emitters(triangles, grass, grass.species_index(scene))
            }),
        }))
    }

    pub fn instance(&self, origin_m: DVec3) -> Instance {
        let position = (self.origin_m - origin_m).as_vec3();
        Instance {
            position,
            sphere: self.instance.sphere + position.extend(0.0),
            ..self.instance
        }
    }
}

/// Upright, rigid copies of a model, in its own textures.
pub fn copy_kind(source: &Source, scale: [f32; 2], tint: Color, library: &Library) -> CopyKind {
    let (shapes, variants) = (library.find(source)).map_or((&[][..], 0..0), |(model, variants)| {
        (&model.variants, variants)
    });
    let heights_m = shapes.iter().map(|variant| variant.bounds_m().1.y);
    CopyKind {
        tint: tint.linear(),
        material: NO_MATERIAL,
        scale: Vec2::from(scale),
        first_variant: variants.start,
        variant_count: variants.len() as u32,
        mean_height_m: (heights_m.sum::<f32>() / shapes.len() as f32 * mean(scale))
            .max(f32::EPSILON),
        ..CopyKind::zeroed()
    }
}

/// The radius of the ground that a model takes when it is buried by `sink_m`: that of all below the knee.
pub fn foot_m(source: &Source, sink_m: f32, library: &Library) -> f32 {
    const KNEE_M: f32 = 0.5;
    /// Leaves may mingle, so they count for this share of their reach.
    const LEAF_SHARE: f32 = 0.5;
    let Some((model, _)) = library.find(source) else {
        return 0.0;
    };
    let reach_m = |part: &Part| {
        let is_leaf = model.mesh_materials[part.mesh_material].translucency > 0.0;
        let points = part.vertices.iter().map(|vertex| vertex.position_m);
        let low = points.filter(|point| point.y < sink_m + KNEE_M);
        low.map(|point| point.xz().length()).fold(0.0, f32::max)
            * if is_leaf { LEAF_SHARE } else { 1.0 }
    };
    let parts = model.variants.iter().flat_map(|it| &it.lods[0].parts);
    parts.map(reach_m).fold(0.0, f32::max)
}

/// The scene's kinds of scatter, with their grids of candidates yet to be centred.
pub fn scatter_kinds(scene: &Scene, library: &Library) -> Vec<ScatterKind> {
    /// A kind whose largest foot is smaller lies among others as pebbles do.
    const LEAST_FOOT_M: f32 = 0.15;
    let mut kinds: Vec<_> = (scene.scatter.iter())
        .map(|(name, keys)| scatter_kind(name, keys, scene, library))
        .collect();
    if scene.version == 1 {
        return kinds;
    }
    for (kind, keys) in kinds.iter_mut().zip(scene.scatter.values()) {
        kind.foot_m = foot_m(&Source::new(keys.model, &keys.file), keys.sink, library);
    }
    // A kind can give way only to those whose sites are loaded wherever its own are. Among those of
    // one level, the larger stay.
    let size_m = |kind: &ScatterKind| kind.foot_m * kind.copies.scale.y;
    let mut large: Vec<_> = (kinds.iter_mut().zip(0..))
        .filter(|(kind, _)| size_m(kind) >= LEAST_FOOT_M)
        .collect();
    large.sort_by(|(a, _), (b, _)| (b.level.cmp(&a.level)).then(size_m(b).total_cmp(&size_m(a))));
    let mut rivals = RIVAL_TREES * u32::from(!scene.trees.is_empty());
    for (kind, index) in large {
        kind.rivals = rivals;
        rivals |= 1 << index;
    }
    kinds
}

fn scatter_kind(name: &str, keys: &Scatter, scene: &Scene, library: &Library) -> ScatterKind {
    let source = Source::new(keys.model, &keys.file);
    let spacing_steps = (keys.spacing * SCATTER_STEPS_PER_M).round();
    ScatterKind {
        copies: CopyKind {
            material: source.material(keys.material.as_deref(), scene),
            align: keys.align.unwrap_or(source.usual_align()),
            sink_m: keys.sink,
            sway: keys.sway.unwrap_or(source.usual_sway()),
            ..copy_kind(&source, keys.scale, keys.tint, library)
        },
        side: 2 * (keys.reach_m() * SCATTER_STEPS_PER_M / spacing_steps).ceil() as u32 + 1,
        spacing_steps: spacing_steps as u32,
        // By name, so that adding a kind moves no other.
        seed: name
            .bytes()
            .fold(mix(scene.seed), |seed, byte| mix(seed ^ u32::from(byte))),
        level: keys.level() as i32,
        reach_m: keys.reach_m(),
        ..ScatterKind::zeroed()
    }
}

/// Centres a kind's grid of candidates on the eye.
pub fn centred(kind: &ScatterKind, eye_m: DVec3, origin_m: DVec3) -> ScatterKind {
    let spacing_m = f64::from(kind.spacing_steps) / f64::from(SCATTER_STEPS_PER_M);
    let first = (eye_m.xz() / spacing_m).floor() - f64::from(kind.side / 2);
    ScatterKind {
        first_cell: first.as_ivec2(),
        first_corner: (first * spacing_m - origin_m.xz()).as_vec2(),
        ..*kind
    }
}
