//! Lays a chunk's rock out as the GPU takes it. That takes longer than a frame, so a loader does it.

use std::sync::Arc;

use glam::{Vec2, Vec3Swizzles, Vec4};

use crate::model::{Meshlet, Row, Vertex, build_meshlets, sphere_round};
use crate::world::ChunkKey;
use crate::world::emitters::PackedEmitters;
use crate::world::features::Rock;

/// In metres from the point at height zero under the chunk's corner.
#[derive(Debug)]
pub(crate) struct PackedRock {
    pub meshlets: Vec<Meshlet>,
    /// One for each meshlet.
    pub rows: Arc<[Row]>,
    /// Centre and radius.
    pub sphere: Vec4,
    pub emitters: PackedEmitters,
}

impl PackedRock {
    /// `None` if the chunk `key` has no rock.
    pub fn of(rock: &Rock, key: ChunkKey) -> Option<Self> {
        if rock.indices.is_empty() {
            return None;
        }
        let positions: Vec<_> = rock.vertices.iter().map(|it| it.position_m(key)).collect();
        let vertex = |index: usize| {
            let rock = &rock.vertices[index];
            Vertex {
                position_m: positions[index],
                normal: rock.normal,
                material: rock.material,
                uv: Vec2::ZERO,
                color: [rock.shade; 3],
                openness: rock.openness,
                motion: [rock.species, rock.grass, 0, 0],
            }
        };
        let meshlets = build_meshlets(&positions, &rock.indices);
        let origin_m = key.corner_m().extend(0.0).xzy();
        Some(Self {
            rows: meshlets.iter().map(|it| it.row(vertex)).collect(),
            sphere: sphere_round(positions.iter().copied()),
            emitters: PackedEmitters::of(&rock.emitters(key), origin_m, u8::MAX),
            meshlets,
        })
    }
}
