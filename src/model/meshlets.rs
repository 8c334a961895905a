//! Cuts a triangle list into compact meshlets, with meshoptimizer.

use std::io::Cursor;

use bytemuck::Zeroable;
use glam::{Vec3, Vec4};
use meshopt::{PositionDataAdapter, VertexDataAdapter};

use super::Vertex;

/// The most vertices, and the most triangles, in a meshlet.
pub(crate) const MESHLET_SIZE: usize = 64;
/// Nothing culls by a meshlet's cone of normals, so only compactness counts.
const CONE_WEIGHT: f32 = 0.0;
/// Triangles are grouped this many at a time, since the work grows with the square of the number
/// that share a vertex, and a file may have any number.
const BATCH_TRIANGLES: usize = 256 * MESHLET_SIZE;

/// A meshlet's vertices as the GPU reads them. The row is full whether they are used or not, so that
/// one range addresses meshlets and vertices.
pub(crate) type Row = [Vertex; MESHLET_SIZE];

/// A few neighbouring triangles of a mesh.
#[derive(Debug)]
pub(crate) struct Meshlet {
    /// Centre and radius.
    pub sphere: Vec4,
    vertices: [u32; MESHLET_SIZE],
    vertex_count: usize,
    triangles: [[u8; 3]; MESHLET_SIZE],
    triangle_count: usize,
}

impl Meshlet {
    /// Indices into the mesh's vertices.
    pub fn vertices(&self) -> &[u32] {
        &self.vertices[..self.vertex_count]
    }

    /// Indices into [`Self::vertices`].
    pub fn triangles(&self) -> &[[u8; 3]] {
        &self.triangles[..self.triangle_count]
    }

    /// `vertex` gives the mesh's vertex of an index.
    pub fn row(&self, vertex: impl Fn(usize) -> Vertex) -> Row {
        let mut row = [Vertex::zeroed(); MESHLET_SIZE];
        for (slot, &index) in row.iter_mut().zip(self.vertices()) {
            *slot = vertex(index as usize);
        }
        row
    }

    fn new(built: meshopt::Meshlet, positions: &[Vec3]) -> Self {
        let triangles = built.triangles.as_chunks().0;
        let corners: Vec<Vec3> = (built.vertices.iter())
            .map(|&index| positions[index as usize])
            .collect();
        let mut meshlet = Self {
            // Round the vertices and not the triangles: one with no area can gain some as it sways.
            sphere: bounding_sphere(&corners),
            vertices: [0; MESHLET_SIZE],
            vertex_count: corners.len(),
            triangles: [[0; 3]; MESHLET_SIZE],
            triangle_count: triangles.len(),
        };
        meshlet.vertices[..corners.len()].copy_from_slice(built.vertices);
        meshlet.triangles[..triangles.len()].copy_from_slice(triangles);
        meshlet
    }
}

/// Every index must be that of a position. Each triangle keeps its first corner and its winding.
pub(crate) fn build_meshlets(positions: &[Vec3], indices: &[u32]) -> Vec<Meshlet> {
    let adapter = VertexDataAdapter {
        reader: Cursor::new(bytemuck::cast_slice(positions)),
        vertex_count: positions.len(),
        vertex_stride: size_of::<Vec3>(),
        position_offset: 0,
    };
    let mut meshlets = Vec::new();
    for batch in indices.chunks(3 * BATCH_TRIANGLES) {
        let built =
            meshopt::build_meshlets(batch, &adapter, MESHLET_SIZE, MESHLET_SIZE, CONE_WEIGHT);
        meshlets.extend(built.iter().map(|built| Meshlet::new(built, positions)));
    }
    meshlets
}

fn bounding_sphere(points: &[Vec3]) -> Vec4 {
    let adapter = PositionDataAdapter {
        data: bytemuck::cast_slice(points),
        position_count: points.len(),
        position_stride: size_of::<Vec3>(),
        position_offset: 0,
    };
    let sphere = meshopt::compute_sphere_bounds(adapter, None);
    Vec3::from(sphere.center).extend(sphere.radius)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_triangle_is_lost_among_batches_or_for_lack_of_area() {
        assert!(build_meshlets(&[], &[]).is_empty());
        let count = BATCH_TRIANGLES as u32 + 100;
        // Every third triangle repeats a corner, and all lie in one point.
        let indices: Vec<u32> = (0..count)
            .flat_map(|first| [first, first + 1, first + first % 3 + 1])
            .collect();
        let mut found = Vec::new();
        for meshlet in build_meshlets(&vec![Vec3::ONE; count as usize + 3], &indices) {
            let index = |corner: u8| meshlet.vertices()[usize::from(corner)];
            found.extend(meshlet.triangles().iter().map(|corners| corners.map(index)));
        }
        found.sort();
        assert!(found.as_flattened() == indices);
    }
}
