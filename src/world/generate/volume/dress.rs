//! Simplifies a contour, and gives its vertices their material, shelter and grass.

use glam::{DVec3, IVec2, IVec3, Vec3, Vec3Swizzles};
use meshopt::{SimplifyOptions, VertexDataAdapter};

use super::contour::{Contour, world_m};
use super::field::Field;
use super::lattice::Place;
use crate::math::smoothstep;
use crate::model::{bounds, compact, pack_normal, pieces, unorm};
use crate::scene::MAX_SPECIES;
use crate::world::CHUNK_CELLS;
use crate::world::Chunk;
use crate::world::chunk::{ground_shares, sample_index};
use crate::world::features::{Rock, RockVertex, STEPS_A_VOXEL, VOXELS_A_CELL};
use crate::world::generate::land::Land;

/// How far simplifying may move the surface, in voxels.
const ERROR_VOXELS: f32 = 0.2;
/// What it costs to lose a unit of the normal's three components, of material and of grass, in voxels.
const ATTRIBUTE_WEIGHTS: [f32; 5] = [0.3, 0.3, 0.3, 1.0, 0.7];
/// Grass on a ledge thins out over this many degrees, inside its limits of slope.
const SLOPE_FADE_DEG: f32 = 8.0;

/// `chunk` still has the samples of the uncut land. Of its species, those with a bit in `guests` do
/// not spread to cut faces.
pub fn dress(
    field: &Field,
    Contour { vertices, indices }: Contour,
    chunk: &Chunk,
    land: &Land,
    guests: u32,
) -> Rock {
    let positions: Vec<Vec3> = vertices
        .iter()
        .map(|(steps, _)| steps.as_vec3() / STEPS_A_VOXEL as f32)
        .collect();
    let pieces = pieces(&indices, positions.len()).into_iter();
    let indices: Vec<u32> = pieces
        .filter(|piece| !is_crumb(field, piece, &positions))
        .flatten()
        .collect();
    let adapter = VertexDataAdapter::new(bytemuck::cast_slice(&positions), size_of::<Vec3>(), 0);
    let (Ok(adapter), false) = (adapter, indices.is_empty()) else {
        return Rock::default();
    };
    let dressed: Vec<RockVertex> = vertices
        .iter()
        .map(|&(steps, normal)| vertex(field, steps, normal, chunk, land, guests))
        .collect();
    let attributes = dressed
        .iter()
        .zip(&vertices)
        .flat_map(|(vertex, (_, normal))| {
            [
                normal.x,
                normal.y,
                normal.z,
                vertex.material.into(),
                f32::from(vertex.grass) / 255.0,
            ]
        });
    // With its border locked, the mesh still meets its neighbours'.
    let mut indices = meshopt::simplify_with_attributes_and_locks(
        &indices,
        &adapter,
        &attributes.collect::<Vec<_>>(),
        &ATTRIBUTE_WEIGHTS,
        size_of_val(&ATTRIBUTE_WEIGHTS),
        &vec![false; positions.len()],
        0,
        ERROR_VOXELS,
        SimplifyOptions::LockBorder | SimplifyOptions::ErrorAbsolute,
        None,
    );
    let mut vertices = compact(&mut indices, &dressed);
    // With its highest index always last, a triangle takes less room in a baked world.
    for triangle in indices.as_chunks_mut::<3>().0 {
        while triangle[2] < triangle[0].max(triangle[1]) {
            triangle.rotate_left(1);
        }
    }
    for vertex in &mut vertices {
        let normal = Vec3::from(vertex.normal.map(f32::from)) / 127.0;
        vertex.openness = coarse(openness(field, position_m(field, vertex.steps), normal));
    }
    Rock { vertices, indices }
}

/// Whether a piece is a crumb that hangs in the air. One that reaches the chunk's side is kept, since
/// its other part may hold it up.
fn is_crumb(field: &Field, piece: &[u32], voxels: &[Vec3]) -> bool {
    let (min, max) = bounds(piece.iter().map(|&index| voxels[index as usize]));
    let last = (CHUNK_CELLS as i32 * VOXELS_A_CELL - 1) as f32;
    min.xz().min_element() >= 0.0
        && max.xz().max_element() < last
        && (max - min).max_element() * field.voxel_m < field.crumb_m
        && field.height_above_ground_m(world_m(field, min.midpoint(max).with_y(min.y).as_dvec3()))
            > 0.0
}

fn position_m(field: &Field, steps: IVec3) -> DVec3 {
    world_m(field, steps.as_dvec3() / f64::from(STEPS_A_VOXEL))
}

/// A byte of sixteen levels, which costs a baked chunk half as much.
fn coarse(value: f32) -> u8 {
    unorm((value * 15.0).round() / 15.0)
}

fn vertex(
    field: &Field,
    steps: IVec3,
    normal: Vec3,
    chunk: &Chunk,
    land: &Land,
    guests: u32,
) -> RockVertex {
    let point_m = position_m(field, steps);
    let strongest = |weights: &[u8]| {
        (0..weights.len())
            .max_by_key(|&index| weights[index])
            .unwrap_or(0) as u8
    };
    let (material, shade, species, mut grass) = match field.layer_at(point_m) {
        Some((layer, shade)) => {
            let ([least, most], slope_deg) = (
                layer.keys.grass.slope,
                normal.y.clamp(-1.0, 1.0).acos().to_degrees(),
            );
            let suits = if slope_deg < least {
                0.0
            } else {
                smoothstep(most, most - SLOPE_FADE_DEG, slope_deg)
            };
            (
                layer.material,
                shade,
                layer.species,
                layer.keys.grass.share * suits,
            )
        }
        None => {
            let at = Place::new(field.key, point_m.xz())
                .nearest()
                .clamp(IVec2::ZERO, IVec2::splat(CHUNK_CELLS as i32));
            let materials = chunk.materials(sample_index(at.x, at.y));
            let species = ground_shares(chunk.species_at(at.x, at.y), guests);
            let share = species
                .iter()
                .map(|&share| f32::from(share) / 255.0)
                .sum::<f32>();
            (
                strongest(&materials),
                0.5,
                // Where none grows, it is the last that every chunk has a weight for.
                strongest(
                    &species[..if share > 0.0 {
                        species.len()
                    } else {
                        MAX_SPECIES
                    }],
                ),
                share * smoothstep(0.3, 0.6, normal.y),
            )
        }
    };
    let is_wet = || (land.water_level_m(point_m.xz())).is_some_and(|it| (point_m.y as f32) < it);
    let roofed = || {
        [1.5, 3.0].iter().any(|voxels| {
            field.distance_m(point_m + DVec3::Y * f64::from(voxels * field.voxel_m), 0.0) < 0.0
        })
    };
    // Where the ground is uppermost, it bears the grass.
    if grass > 0.0 && (field.height_above_ground_m(point_m) < 0.0 || is_wet() || roofed()) {
        grass = 0.0;
    }
    RockVertex {
        steps,
        normal: pack_normal(normal),
        material,
        shade: coarse(shade),
        openness: 255,
        species,
        grass: coarse(grass),
    }
}

/// Compares the distance to rock with the distance gone, at a few points out from the surface.
fn openness(field: &Field, point_m: DVec3, normal: Vec3) -> f32 {
    let outwards = (normal + Vec3::Y * 0.5).normalize();
    let free = |voxels: f32| {
        let gone_m = voxels * field.voxel_m;
        let expected_m = gone_m * outwards.dot(normal) * 0.8;
        (field.distance_m(point_m + (outwards * gone_m).as_dvec3(), gone_m) / expected_m)
            .clamp(0.0, 1.0)
    };
    0.2 + 0.8 * (free(1.0) + free(2.5) + free(5.0)) / 3.0
}
