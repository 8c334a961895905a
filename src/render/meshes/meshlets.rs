//! Lays meshlets out as the GPU culls and draws them.

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::Vec3;

use crate::gpu::shaders::{MESHLET_SIZE, Meshlet};
use crate::model::{self, NormalMapping, Part, Row, Vertex};
use crate::world::paging::PackedRock;

const _: () = assert!(MESHLET_SIZE as usize == model::MESHLET_SIZE);

/// A run of meshlets that lie together in the pool.
pub struct Meshlets {
    pub headers: Vec<Meshlet>,
    pub vertices: Arc<[Row]>,
}

/// See `Meshlet` in `meshes/shared.glsl`.
fn as_vertex(mapping: NormalMapping) -> Vertex {
    Vertex {
        position_m: mapping.tangent,
        material: mapping.is_mirrored.into(),
        uv: mapping.uv,
        ..Vertex::zeroed()
    }
}

fn header(meshlet: &model::Meshlet, mesh_material: u32) -> Meshlet {
    let mut header = Meshlet {
        sphere: meshlet.sphere,
        mesh_material,
        vertex_count: meshlet.vertices().len() as u32,
        triangle_count: meshlet.triangles().len() as u32,
        ..Meshlet::zeroed()
    };
    for (slot, &[a, b, c]) in header.triangles.iter_mut().zip(meshlet.triangles()) {
        *slot = u32::from_le_bytes([a, b, c, 0]);
    }
    header
}

impl Meshlets {
    /// The meshlets of a level of detail, and how many of them are drawn. After those come the rows of
    /// any normal mappings, which no pass but shading reads.
    pub fn of_parts(parts: &[Part], first_mesh_material: usize) -> (Self, u32) {
        let (mut cut, mut headers) = (Vec::new(), Vec::new());
        for part in parts {
            let positions: Vec<Vec3> = part.vertices.iter().map(|it| it.position_m).collect();
            let mesh_material = (first_mesh_material + part.mesh_material) as u32;
            for meshlet in model::build_meshlets(&positions, &part.indices) {
                headers.push(header(&meshlet, mesh_material));
                cut.push((meshlet, part));
            }
        }
        let mut mappings = Vec::new();
        for (owner, (meshlet, part)) in cut.iter().enumerate() {
            if !part.normal_mappings.is_empty() {
                headers[owner].normal_mapping = headers.len() as u32;
                headers.push(header(meshlet, 0));
                mappings.push(meshlet.row(|index| as_vertex(part.normal_mappings[index])));
            }
        }
        let rows = (cut.iter()).map(|(meshlet, part)| meshlet.row(|index| part.vertices[index]));
        let vertices = rows.chain(mappings).collect();
        (Self { headers, vertices }, cut.len() as u32)
    }

    /// It shares the rock's vertices.
    pub fn of_rock(rock: &PackedRock, mesh_material: u32) -> Self {
        Self {
            headers: (rock.meshlets.iter().map(|it| header(it, mesh_material))).collect(),
            vertices: rock.rows.clone(),
        }
    }

    /// Makes a run that counted from 0 fit to lie at `first` in the pool.
    pub fn move_to(&mut self, first: u32) {
        for header in self.headers.iter_mut().filter(|it| it.normal_mapping != 0) {
            header.normal_mapping += first;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::procedural::models;
    use crate::scene::BuiltInModel;

    #[test]
    fn meshlets_hold_each_triangle_once_inside_their_spheres() {
        let bytes = |corners: [Vertex; 3]| bytemuck::bytes_of(&corners).to_vec();
        for kind in [BuiltInModel::Boulder, BuiltInModel::Shrub] {
            for part in &models::generate(kind).variants[0].lods[0].parts {
                let (meshlets, _) =
                    Meshlets::of_parts(std::slice::from_ref(part), 7 - part.mesh_material);
                let mut found = Vec::new();
                for (header, row) in meshlets.headers.iter().zip(meshlets.vertices.iter()) {
                    assert_eq!(header.mesh_material, 7);
                    let row = &row[..header.vertex_count as usize];
                    for vertex in row {
                        let distance_m = vertex.position_m.distance(header.sphere.truncate());
                        assert!(distance_m <= header.sphere.w + 1e-5);
                    }
                    for triangle in &header.triangles[..header.triangle_count as usize] {
                        let [a, b, c, _] = triangle.to_le_bytes();
                        found.push(bytes([a, b, c].map(|index| row[usize::from(index)])));
                    }
                }
                let triangles = part.indices.as_chunks().0.iter();
                let mut given: Vec<_> = triangles
                    .map(|triangle| bytes(triangle.map(|index| part.vertices[index as usize])))
                    .collect();
                given.sort();
                found.sort();
                assert!(!given.is_empty() && found == given, "{kind:?}");
            }
        }
    }

    #[test]
    fn a_run_finds_its_normal_mappings_wherever_it_lies() {
        let plain = models::generate(BuiltInModel::Fern).variants[0].lods[0].parts[0].clone();
        let mapping = |vertex: &Vertex| NormalMapping {
            uv: vertex.uv,
            tangent: -vertex.position_m,
            is_mirrored: false,
        };
        let mapped = Part {
            normal_mappings: plain.vertices.iter().map(mapping).collect(),
            ..plain.clone()
        };
        let (mut run, drawn) = Meshlets::of_parts(&[plain, mapped], 0);
        run.move_to(1000);
        let half = drawn as usize / 2;
        assert!(half > 0 && [run.headers.len(), run.vertices.len()] == [3 * half; 2]);
        assert!(run.headers[..half].iter().all(|it| it.normal_mapping == 0));
        for owner in half..2 * half {
            let row = &run.vertices[run.headers[owner].normal_mapping as usize - 1000];
            let mut pairs = row.iter().zip(&run.vertices[owner]);
            assert!(pairs.all(|(mapping, vertex)| mapping.position_m == -vertex.position_m));
        }
    }
}
