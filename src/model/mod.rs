//! Triangle models with levels of detail, as plain data. They are generated or read from glTF.

pub(crate) mod impostor;
mod lods;
mod meshlets;

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};
use image::RgbaImage;

pub(crate) use lods::{compact, pieces};
pub(crate) use meshlets::{MESHLET_SIZE, Meshlet, Row, build_meshlets};

/// A corner of a triangle, laid out as the GPU reads it.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Vertex {
    pub position_m: Vec3,
    /// A unit vector, scaled by 127.
    pub normal: [i8; 3],
    /// On rock, the index of the scene's material.
    pub material: u8,
    pub uv: Vec2,
    /// The square root of a linear multiplier of the colour.
    pub color: [u8; 3],
    /// The share of the sky that its own model leaves it.
    pub openness: u8,
    /// How far it swings with its branch, the branch's phase, and how far it flutters alone. The last
    /// byte is 1 minus its alpha.
    pub motion: [u8; 4],
}

impl Vertex {
    /// A white, still vertex under an open sky.
    pub fn new(position_m: Vec3, normal: Vec3, uv: Vec2) -> Self {
        Self {
            position_m,
            normal: pack_normal(normal),
            material: 0,
            uv,
            color: [255; 3],
            openness: 255,
            motion: [0; 4],
        }
    }

    pub fn tinted(mut self, linear: Vec3) -> Self {
        self.color = linear.to_array().map(|value| unorm(value.sqrt()));
        self
    }

    /// `alpha` multiplies that of a cut-out's map.
    pub fn with_alpha(mut self, alpha: f32) -> Self {
        self.motion[3] = u8::MAX - unorm(alpha);
        self
    }

    pub fn alpha(&self) -> f32 {
        f32::from(u8::MAX - self.motion[3]) / 255.0
    }

    pub fn unit_normal(&self) -> Vec3 {
        Vec3::from(self.normal.map(f32::from)).normalize_or(Vec3::Y)
    }
}

/// How a normal map lies at a vertex, where the triangle and the vertex's own `uv` do not tell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NormalMapping {
    pub uv: Vec2,
    /// The unit direction of the map's red. With zero, the triangle gives it.
    pub tangent: Vec3,
    /// Whether the map's green points against the normal crossed with the tangent.
    pub is_mirrored: bool,
}

/// How a point moves with its branch.
#[derive(Clone, Copy, Default)]
pub(crate) struct Swing {
    /// From 0 at the trunk to 1 at the end of a long branch.
    pub reach: f32,
    /// From 0 to 1, shared by all of one branch.
    pub phase: f32,
}

impl Swing {
    pub fn motion(self, flutter: f32) -> [u8; 4] {
        [unorm(self.reach), unorm(self.phase), unorm(flutter), 0]
    }
}

pub(crate) fn pack_normal(normal: Vec3) -> [i8; 3] {
    (normal.normalize_or(Vec3::Y) * 127.0)
        .round()
        .to_array()
        .map(|value| value as i8)
}

/// The byte nearest to a value from 0 to 1.
pub(crate) fn unorm(value: f32) -> u8 {
    (value * 255.0).round() as u8
}

/// What a map holds past its edges, along one axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Wrap {
    Repeat,
    Clamp,
    Mirror,
}

/// How a surface looks.
#[derive(Clone, Debug)]
pub(crate) struct MeshMaterial {
    /// sRGB, with coverage in alpha.
    pub color_map: Option<Arc<RgbaImage>>,
    pub color_wrap: [Wrap; 2],
    /// In tangent space, with green up.
    pub normal_map: Option<Arc<RgbaImage>>,
    pub normal_wrap: [Wrap; 2],
    /// Multiplies the tilt of the normal map.
    pub normal_scale: f32,
    /// Linear; multiplies the map.
    pub color: Vec3,
    /// Texels with less alpha than this are cut out.
    pub cutoff: Option<f32>,
    pub gloss: f32,
    pub translucency: f32,
    pub two_sided: bool,
    /// Whether vertex normals point out of a crown of leaves, rather than out of each face.
    pub crown_normals: bool,
}

impl Default for MeshMaterial {
    fn default() -> Self {
        Self {
            color_map: None,
            color_wrap: [Wrap::Repeat; 2],
            normal_map: None,
            normal_wrap: [Wrap::Repeat; 2],
            normal_scale: 1.0,
            color: Vec3::ONE,
            cutoff: None,
            gloss: 0.15,
            translucency: 0.0,
            two_sided: false,
            crown_normals: false,
        }
    }
}

/// Triangles of one material, wound anticlockwise as seen from outside.
#[derive(Clone, Debug, Default)]
pub(crate) struct Part {
    /// An index into [`Model::mesh_materials`].
    pub mesh_material: usize,
    pub vertices: Vec<Vertex>,
    /// One for each vertex, or none.
    pub normal_mappings: Vec<NormalMapping>,
    pub indices: Vec<u32>,
}

impl Part {
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let corner = |index: u32| self.vertices[index as usize].position_m;
        self.indices
            .as_chunks()
            .0
            .iter()
            .map(move |triangle| triangle.map(corner))
    }

    pub fn append(&mut self, other: &Self) {
        let first = self.vertices.len() as u32;
        self.indices
            .extend(other.indices.iter().map(|index| first + index));
        self.vertices.extend(&other.vertices);
        self.normal_mappings.extend(&other.normal_mappings);
    }

    /// Makes the vertices those at `places`, in that order. The indices are left to the caller.
    pub fn keep_vertices(&mut self, places: &[u32]) {
        let places = places.iter().map(|&place| place as usize);
        self.vertices = places.clone().map(|place| self.vertices[place]).collect();
        self.normal_mappings = (places.filter_map(|place| self.normal_mappings.get(place)))
            .copied()
            .collect();
    }

    /// Puts triangles in an order that keeps neighbours together, and drops unused vertices.
    pub fn compact(&mut self) {
        let places: Vec<u32> = (0..self.vertices.len() as u32).collect();
        let used = compact(&mut self.indices, &places);
        self.keep_vertices(&used);
    }

    /// They double the memory of the vertices, and most add nothing to them.
    pub fn drop_needless_normal_mappings(&mut self) {
        let mut pairs = self.normal_mappings.iter().zip(&self.vertices);
        if pairs.all(|(mapping, vertex)| mapping.uv == vertex.uv && mapping.tangent == Vec3::ZERO) {
            self.normal_mappings = Vec::new();
        }
    }

    /// Joins the last `rows` times `columns` vertices into a sheet.
    pub fn stitch(&mut self, rows: usize, columns: usize) {
        let first = self.vertices.len() - rows * columns;
        for row in 0..rows - 1 {
            for column in 0..columns - 1 {
                let corner = first + row * columns + column;
                let steps = [0, 1, columns + 1, 0, columns + 1, columns];
                self.indices
                    .extend(steps.map(|step| (corner + step) as u32));
            }
        }
    }

    /// Gives each vertex the mean normal of the faces round it, weighted by area.
    pub fn smooth_normals(&mut self) {
        let mut sums = vec![Vec3::ZERO; self.vertices.len()];
        for (indices, [a, b, c]) in self.indices.chunks_exact(3).zip(self.triangles()) {
            for &index in indices {
                sums[index as usize] += (b - a).cross(c - a);
            }
        }
        for (vertex, sum) in self.vertices.iter_mut().zip(sums) {
            vertex.normal = pack_normal(sum);
        }
    }
}

/// The most levels of detail in a variant.
pub(crate) const MAX_LODS: usize = 8;

/// A level of detail.
#[derive(Clone, Debug)]
pub(crate) struct Lod {
    pub parts: Vec<Part>,
    /// It may be drawn once this length looks smaller than a pixel.
    pub error_m: f32,
}

/// One shape of a model, standing on its origin with Y up.
#[derive(Clone, Debug)]
pub(crate) struct Variant {
    /// Finest first.
    pub lods: Vec<Lod>,
}

impl Variant {
    /// The least and greatest corners of a box round every level.
    pub fn bounds_m(&self) -> (Vec3, Vec3) {
        let parts = self.lods.iter().flat_map(|lod| &lod.parts);
        bounds(
            parts
                .flat_map(|part| &part.vertices)
                .map(|vertex| vertex.position_m),
        )
    }
}

/// The least and greatest corners of the box round some points.
pub(crate) fn bounds(points: impl IntoIterator<Item = Vec3>) -> (Vec3, Vec3) {
    let empty = (Vec3::MAX, Vec3::MIN);
    points
        .into_iter()
        .fold(empty, |(min, max), point| (min.min(point), max.max(point)))
}

/// A sphere about the middle of the box round some points, as its centre and radius. A model's sphere
/// also sets its level of detail and the softness of its shadows.
pub(crate) fn sphere_round(points: impl Iterator<Item = Vec3> + Clone) -> Vec4 {
    let (min, max) = bounds(points.clone());
    let center = min.midpoint(max);
    center.extend(
        points
            .map(|point| point.distance(center))
            .fold(0.0, f32::max),
    )
}

/// Interchangeable shapes that share their materials.
#[derive(Clone, Debug)]
pub(crate) struct Model {
    pub variants: Vec<Variant>,
    pub mesh_materials: Vec<MeshMaterial>,
}
