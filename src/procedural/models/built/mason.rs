//! Builds a model from flat faces and blocks, and weathers them.

use glam::{Affine3A, Vec2, Vec3};

use super::fabric::{FABRICS, Fabric, REPEAT_M, materials};
use crate::math::hash::value_noise_3d;
use crate::math::rng::Rng;
use crate::math::smoothstep;
use crate::model::{Lod, Model, Part, Variant, Vertex, unorm};

/// A large face has vertices about this far apart near by, which carry its stains.
const CELL_M: f32 = 0.9;
/// Stains run down, so they have fewer features to a metre upwards.
const STAINS_PER_M: Vec3 = Vec3::new(0.6, 0.22, 0.6);
/// The most by which a stain darkens a face.
const STAIN: f32 = 0.45;
/// Rising damp turns a wall to this colour at the ground, and has faded by this height.
const DAMP: Vec3 = Vec3::new(0.62, 0.66, 0.55);
const DAMP_M: f32 = 1.1;
/// The share of the sky that is lost just under the eaves, and how far down that reaches.
const EAVES_SHADE: f32 = 0.55;
const EAVES_SHADE_M: f32 = 1.0;

/// A fabric with its linear colour.
#[derive(Clone, Copy)]
pub struct Coat(pub Fabric, pub Vec3);

pub struct Mason {
    parts: [Part; FABRICS],
    /// Whether this is the level of detail for near by.
    pub is_near: bool,
    /// Takes the points that it is given into the model.
    pub frame: Affine3A,
    /// The height of the eaves that shade the faces being built, if any do.
    pub eaves_m: Option<f32>,
    pub rng: Rng,
    seed: u32,
}

/// A model whose variants `build` makes from their numbers, each twice: in full, and without what is
/// smaller than about `detail_m`.
pub fn model(variants: u32, detail_m: f32, build: impl Fn(&mut Mason, u32)) -> Model {
    let lod = |variant: u32, error_m: f32| {
        let mut mason = Mason {
            parts: std::array::from_fn(|mesh_material| Part {
                mesh_material,
                ..Part::default()
            }),
            is_near: error_m == 0.0,
            frame: Affine3A::IDENTITY,
            eaves_m: None,
            rng: Rng(variant),
            seed: variant,
        };
        build(&mut mason, variant);
        let parts = (mason.parts.into_iter().filter(|it| !it.indices.is_empty())).collect();
        Lod { parts, error_m }
    };
    let variant = |variant| Variant {
        lods: vec![lod(variant, 0.0), lod(variant, detail_m)],
    };
    Model {
        variants: (0..variants).map(variant).collect(),
        mesh_materials: materials(),
    }
}

impl Mason {
    /// A flat face, anticlockwise from outside and starting along its foot. The last two corners may
    /// be one.
    pub fn face(&mut self, Coat(fabric, color): Coat, corners: [Vec3; 4]) {
        let [a, b, c, d] = corners.map(|corner| self.frame.transform_point3(corner));
        let (right, normal) = ((b - a).normalize(), (b - a).cross(d - a).normalize());
        let cell_m = if self.is_near { CELL_M } else { 4.0 * CELL_M };
        let [columns, rows] = [b, d].map(|to| (a.distance(to) / cell_m).round().max(1.0) as usize);
        let part = &mut self.parts[fabric as usize];
        for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |it| (row, it))) {
            let across = column as f32 / columns as f32;
            let point = (a.lerp(b, across)).lerp(d.lerp(c, across), row as f32 / rows as f32);
            let uv = Vec2::new(point.dot(right), point.dot(right.cross(normal))) / REPEAT_M;
            let stain = smoothstep(
                -0.6,
                0.7,
                value_noise_3d((point * STAINS_PER_M).as_dvec3(), self.seed),
            );
            let damp = DAMP.lerp(Vec3::ONE, smoothstep(0.0, DAMP_M, point.y));
            let mut vertex =
                Vertex::new(point, normal, uv).tinted(color * damp * (1.0 - STAIN * stain));
            if let Some(eaves_m) = self.eaves_m {
                let under = smoothstep(EAVES_SHADE_M, 0.0, (eaves_m - point.y).abs());
                vertex.openness = unorm(1.0 - EAVES_SHADE * under);
            }
            part.vertices.push(vertex);
        }
        part.stitch(rows + 1, columns + 1);
    }

    /// A solid between a base and a top, each anticlockwise from above.
    pub fn solid(&mut self, coat: Coat, base: [Vec3; 4], top: [Vec3; 4]) {
        for (side, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            self.face(coat, [base[side], base[next], top[next], top[side]]);
        }
        if top[0] != top[1] && top[0] != top[3] {
            self.face(coat, top);
        }
        self.face(coat, [base[3], base[2], base[1], base[0]]);
    }

    /// A box that stands on a point.
    pub fn block(&mut self, coat: Coat, foot: Vec3, size: Vec3) {
        self.solid(
            coat,
            level(foot, size.x, size.z),
            level(foot + Vec3::Y * size.y, size.x, size.z),
        );
    }

    /// A timber between two points in one plane of Z, with its grain along it. `section` is its
    /// breadth in that plane and its thickness.
    pub fn beam(&mut self, coat: Coat, [from, to]: [Vec3; 2], section: Vec2) {
        let half_across = (to - from).normalize().cross(Vec3::Z) * (0.5 * section.x);
        let end = |at: Vec3| {
            CORNERS.map(|it| at + half_across * it.x + Vec3::Z * (0.5 * section.y * it.y))
        };
        self.solid(coat, end(from), end(to));
    }
}

/// The X and Z of a square's corners, anticlockwise from above and starting along its front.
const CORNERS: [Vec2; 4] = [
    Vec2::new(-1.0, 1.0),
    Vec2::ONE,
    Vec2::new(1.0, -1.0),
    Vec2::NEG_ONE,
];

/// The corners of a level rectangle about a point, in the order that [`Mason::solid`] takes.
pub fn level(center: Vec3, length_m: f32, depth_m: f32) -> [Vec3; 4] {
    CORNERS.map(|it| center + 0.5 * Vec3::new(it.x * length_m, 0.0, it.y * depth_m))
}
