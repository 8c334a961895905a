//! Levels of detail for any mesh: edge collapse by meshoptimizer for solid parts, and for loose
//! leaves the pruning of Cook, Halstead, Planck and Ryu's stochastic simplification.

use std::collections::HashMap;

use glam::Vec3;
use meshopt::{SimplifyOptions, VertexDataAdapter};

use super::{Lod, MAX_LODS, MeshMaterial, Part, Variant, Vertex, bounds};

/// The error of the first reduced level, as a share of the model's diagonal.
const FIRST_ERROR: f32 = 0.001;
/// The error of each level, as a multiple of the last's.
const ERROR_STEP: f32 = 2.0;
/// Leaves are thinned out, and the rest enlarged, until they span this many errors.
const LEAF_ERRORS: f32 = 11.0;
/// With fewer leaves than this, a crown loses its outline.
const FEWEST_LEAVES: usize = 48;
/// A level that an artist made is drawn once its mean triangle is this many errors across.
const TRIANGLE_ERRORS: f32 = 8.0;
/// However coarse it is, it is drawn once the whole model is this many across.
const MODEL_ERRORS: f32 = 20.0;
/// Two faces whose normals have a lower cosine than this are the two sides of a sheet.
const FOLD_COSINE: f32 = -0.8;

impl Variant {
    /// Takes at most [`MAX_LODS`] levels as an artist made them, finest first, and derives coarser ones.
    pub fn from_levels(levels: Vec<Vec<Part>>, mesh_materials: &[MeshMaterial]) -> Self {
        let mut lods: Vec<Lod> = Vec::new();
        for parts in levels {
            let error_m = lods.last().map_or(0.0, |last| {
                authored_error_m(&parts).max(last.error_m * ERROR_STEP)
            });
            lods.push(Lod { parts, error_m });
        }
        if let Some(Lod { parts, error_m }) = lods.pop() {
            let mut derived = Self::from_parts(parts, mesh_materials).lods;
            derived[0].error_m = error_m;
            derived.retain(|lod| lod.error_m == error_m || lod.error_m >= error_m * ERROR_STEP);
            lods.extend(derived);
        }
        lods.truncate(MAX_LODS);
        Self { lods }
    }

    /// Derives coarser levels from `parts`.
    pub fn from_parts(parts: Vec<Part>, mesh_materials: &[MeshMaterial]) -> Self {
        let (min, max) = bounds(parts.iter().flat_map(Part::triangles).flatten());
        let size = |parts: &[Part]| parts.iter().map(|part| part.indices.len()).sum::<usize>();
        let mut lods = vec![Lod {
            parts,
            error_m: 0.0,
        }];
        let mut solids = lods[0].parts.clone();
        for step in 0..MAX_LODS as i32 - 1 {
            let error_m = min.distance(max) * FIRST_ERROR * ERROR_STEP.powi(step);
            let reduce = |part: &mut Part| {
                *part = collapse(part, error_m * 0.5);
                match mesh_materials[part.mesh_material].cutoff {
                    Some(_) => prune(part, error_m),
                    None => part.clone(),
                }
            };
            let parts: Vec<Part> = solids.iter_mut().map(reduce).collect();
            // A level that saves less than a quarter is not worth its memory.
            if size(&parts) * 4 < size(&lods[lods.len() - 1].parts) * 3 {
                lods.push(Lod { parts, error_m });
            }
        }
        Self { lods }
    }
}

fn authored_error_m(parts: &[Part]) -> f32 {
    let triangles = || parts.iter().flat_map(Part::triangles);
    let (min, max) = bounds(triangles().flatten());
    let area = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).length() / 2.0;
    let mean_area = triangles().map(area).sum::<f32>() / triangles().count() as f32;
    (mean_area.sqrt() / TRIANGLE_ERRORS)
        .min(min.distance(max) / MODEL_ERRORS)
        .max(1e-6)
}

/// Whether each vertex is on the outline of a sheet whose two faces share their vertices. Such a
/// sheet has no open border, so to the simplifier shrinking it to nothing would cost nothing.
fn on_folds(part: &Part) -> Vec<bool> {
    // The number of faces at each edge, and the sum of their normals.
    let mut edges: HashMap<[u32; 2], (u32, Vec3)> = HashMap::new();
    for (&[i, j, k], [a, b, c]) in part.indices.as_chunks().0.iter().zip(part.triangles()) {
        let normal = (b - a).cross(c - a).normalize_or_zero();
        for [from, to] in [[i, j], [j, k], [k, i]] {
            let (faces, sum) = edges.entry([from.min(to), from.max(to)]).or_default();
            (*faces, *sum) = (*faces + 1, *sum + normal);
        }
    }
    let mut is_on_fold = vec![false; part.vertices.len()];
    for (ends, (faces, sum)) in edges {
        if faces == 2 && sum.length_squared() < 2.0 + 2.0 * FOLD_COSINE {
            ends.iter().for_each(|&end| is_on_fold[end as usize] = true);
        }
    }
    is_on_fold
}

fn collapse(part: &Part, error_m: f32) -> Part {
    let bytes = bytemuck::cast_slice(&part.vertices);
    let Ok(positions) = VertexDataAdapter::new(bytes, size_of::<Vertex>(), 0) else {
        return part.clone();
    };
    // Two triangles are one leaf card: collapsing them would remove it.
    if pieces(&part.indices, part.vertices.len()).len() * 2 >= part.indices.len() / 3 {
        return part.clone();
    }
    let attributes = |vertex: &Vertex| vertex.unit_normal().to_array();
    let indices = meshopt::simplify_with_attributes_and_locks(
        &part.indices,
        &positions,
        &part
            .vertices
            .iter()
            .flat_map(attributes)
            .collect::<Vec<_>>(),
        &[0.02; 3],
        size_of::<Vec3>(),
        &on_folds(part),
        part.indices.len() / 4,
        error_m,
        SimplifyOptions::ErrorAbsolute,
        None,
    );
    if indices.is_empty() {
        return part.clone();
    }
    let mut reduced = Part {
        indices,
        ..part.clone()
    };
    reduced.compact();
    reduced
}

/// Puts triangles in an order that keeps neighbours together, and returns the vertices in use.
pub(crate) fn compact<T: Copy>(indices: &mut Vec<u32>, vertices: &[T]) -> Vec<T> {
    *indices = meshopt::optimize_vertex_cache(indices, vertices.len());
    let mut renamed = vec![None; vertices.len()];
    let mut used = Vec::new();
    for index in indices {
        *index = *renamed[*index as usize].get_or_insert_with(|| {
            used.push(vertices[*index as usize]);
            used.len() as u32 - 1
        });
    }
    used
}

/// The indices of each connected piece.
pub(crate) fn pieces(indices: &[u32], vertex_count: usize) -> Vec<Vec<u32>> {
    let mut parents: Vec<u32> = (0..vertex_count as u32).collect();
    fn root(parents: &mut [u32], mut index: u32) -> usize {
        while parents[index as usize] != index {
            parents[index as usize] = parents[parents[index as usize] as usize];
            index = parents[index as usize];
        }
        index as usize
    }
    for triangle in indices.chunks_exact(3) {
        for &other in &triangle[1..] {
            let child = root(&mut parents, other);
            parents[child] = root(&mut parents, triangle[0]) as u32;
        }
    }
    let mut pieces = vec![Vec::new(); parents.len()];
    for triangle in indices.chunks_exact(3) {
        pieces[root(&mut parents, triangle[0])].extend_from_slice(triangle);
    }
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

/// Drops small pieces and enlarges the others to keep the area.
fn prune(part: &Part, error_m: f32) -> Part {
    let pieces = pieces(&part.indices, part.vertices.len());
    let max_growth = (pieces.len() as f32 / FEWEST_LEAVES as f32).sqrt().max(1.0);
    let mut pruned = part.clone();
    pruned.indices.clear();
    let mut owed = 0.5;
    for piece in pieces {
        let position = |&index: &u32| part.vertices[index as usize].position_m;
        let (min, max) = bounds(piece.iter().map(position));
        let growth = (error_m * LEAF_ERRORS / min.distance(max).max(1e-9)).clamp(1.0, max_growth);
        owed += growth.powi(-2);
        if owed >= 1.0 {
            owed -= 1.0;
            for index in &piece {
                pruned.vertices[*index as usize].position_m =
                    min.midpoint(max).lerp(position(index), growth);
            }
            pruned.indices.extend(piece);
        }
    }
    pruned.compact();
    pruned
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;
    use crate::math::rng::Rng;

    #[test]
    fn pruned_leaves_keep_their_area() {
        let mut rng = Rng(1);
        let mut part = Part::default();
        for _ in 0..4000 {
            let center = rng.direction() * 4.0;
            let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::X + Vec3::Y];
            part.vertices
                .extend(corners.map(|c| Vertex::new(center + c * 0.2, Vec3::Z, Vec2::ZERO)));
            part.stitch(2, 2);
        }
        let mesh_material = MeshMaterial {
            cutoff: Some(0.5),
            ..MeshMaterial::default()
        };
        let variant = Variant::from_parts(vec![part], &[mesh_material]);
        assert!(variant.lods.last().unwrap().parts[0].indices.len() < 600);
        for lod in &variant.lods {
            let areas = lod.parts[0]
                .triangles()
                .map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0);
            assert!((areas.sum::<f32>() / 160.0 - 1.0).abs() < 0.05);
        }
    }
}
