//! The faces of rock and meshes that grass grows on.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3, Vec3Swizzles, Vec4};

use super::ChunkKey;
use super::features::Rock;
use crate::math::hash::mix;
use crate::model::{sphere_round, unorm};
use crate::scene::MeshGrass;

/// One group of GPU lanes plants an emitter, so longer triangles are halved until they are this short.
const EMITTER_EDGE_M: f32 = 3.0;
/// A mesh too large for this many emitters gets larger ones.
const MAX_EMITTERS: f32 = 40_000.0;

/// Bounds what a baked chunk can make a client allocate. Dense rock has a tenth as many.
const MAX_ROCK_EMITTERS: usize = 1 << 19;
/// Emitters are culled in runs of this many.
pub(crate) const BATCH_EMITTERS: usize = 128;

/// A triangle of grass, wound anticlockwise from above.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EmitterTriangle {
    pub corners_m: [Vec3; 3],
    /// The share of full density at each corner.
    pub shares: [u8; 3],
    pub species: u8,
}

impl EmitterTriangle {
    /// Twice its area, along its normal.
    fn span(&self) -> Vec3 {
        let [a, b, c] = self.corners_m;
        (b - a).cross(c - a)
    }

    fn divide(mut self, edge_m: f32, emitters: &mut Vec<Self>) {
        let length_m = |emitter: &Self, edge: usize| {
            emitter.corners_m[edge].distance(emitter.corners_m[(edge + 1) % 3])
        };
        let longest = (0..3)
            .max_by(|&a, &b| length_m(&self, a).total_cmp(&length_m(&self, b)))
            .unwrap_or(0);
        // A sliver holds few blades however long it is.
        if length_m(&self, longest) <= edge_m || self.span().length() < edge_m * edge_m / 4.0 {
            return emitters.push(self);
        }
        self.corners_m.rotate_left(longest);
        self.shares.rotate_left(longest);
        let halves = [0, 1].map(|end| {
            let mut half = self;
            half.corners_m[end] = self.corners_m[0].midpoint(self.corners_m[1]);
            half.shares[end] = self.shares[0].midpoint(self.shares[1]);
            half
        });
        // Far from the origin the midpoint can round to a corner, and then the parts are no halves.
        let share = |half: &Self| half.span().length() / self.span().length();
        if !halves
            .iter()
            .all(|half| (0.25..0.75).contains(&share(half)))
        {
            return emitters.push(self);
        }
        for half in halves {
            half.divide(edge_m, emitters);
        }
    }
}

/// An emitter, laid out as the GPU reads it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PackedEmitter {
    pub a: Vec3,
    pub seed: u32,
    pub b: Vec3,
    /// One for each corner, then the share at which the grass has its full height.
    pub shares: [u8; 4],
    pub c: Vec3,
    pub species: u32,
}

/// The emitters of one mesh or chunk, ready to upload and to cull.
#[derive(Debug)]
pub(crate) struct PackedEmitters {
    pub emitters: Vec<PackedEmitter>,
    /// Round each run of [`BATCH_EMITTERS`].
    pub spheres: Vec<Vec4>,
}

impl PackedEmitters {
    /// The corners count from `origin_m`, and the grass has its full height at `full_share`.
    pub fn of(emitters: &[EmitterTriangle], origin_m: DVec3, full_share: u8) -> Self {
        let pack = |emitter: &EmitterTriangle| {
            let ([a, b, c], [first, second, third]) = (emitter.corners_m, emitter.shares);
            // From its place, so that it grows the same blades whenever it is loaded.
            let center = (origin_m + (a + b + c).as_dvec3()).to_array();
            let seed = center
                .iter()
                .fold(0, |seed, along| mix(seed ^ (along * 1024.0) as i64 as u32));
            PackedEmitter {
                a,
                b,
                c,
                seed,
                shares: [first, second, third, full_share],
                species: emitter.species.into(),
            }
        };
        let sphere = |run: &[EmitterTriangle]| sphere_round(run.iter().flat_map(|it| it.corners_m));
        Self {
            emitters: emitters.iter().map(pack).collect(),
            spheres: emitters.chunks(BATCH_EMITTERS).map(sphere).collect(),
        }
    }
}

/// The emitters on those of a mesh's triangles, already turned and scaled, whose slope suits `grass`.
pub(crate) fn mesh_emitters(
    triangles: impl Iterator<Item = [Vec3; 3]>,
    grass: &MeshGrass,
    species: usize,
) -> Vec<EmitterTriangle> {
    let suits = |emitter: &EmitterTriangle| {
        let slope_deg = emitter
            .span()
            .xz()
            .length()
            .atan2(emitter.span().y)
            .to_degrees();
        emitter.span() != Vec3::ZERO && (grass.slope[0]..=grass.slope[1]).contains(&slope_deg)
    };
    let emitter = |corners_m| EmitterTriangle {
        corners_m,
        shares: [unorm(grass.share); 3],
        species: species as u8,
    };
    let faces: Vec<EmitterTriangle> = triangles.map(emitter).filter(suits).collect();
    let area_m2: f32 = faces.iter().map(|face| face.span().length() / 2.0).sum();
    let edge_m = EMITTER_EDGE_M.max((8.0 * area_m2 / MAX_EMITTERS).sqrt());
    let mut emitters = Vec::new();
    faces
        .into_iter()
        .for_each(|face| face.divide(edge_m, &mut emitters));
    emitters
}

impl Rock {
    /// In metres from the point at height zero under the chunk's corner.
    pub(crate) fn emitters(&self, key: ChunkKey) -> Vec<EmitterTriangle> {
        /// A face steeper than this is the wall below a grassy edge.
        const LEAST_UPNESS: f32 = 0.35;
        let mut emitters = Vec::new();
        for corners in self.triangles() {
            let Some(greenest) = corners
                .iter()
                .filter(|corner| corner.grass > 0)
                .max_by_key(|corner| corner.grass)
            else {
                continue;
            };
            let emitter = EmitterTriangle {
                corners_m: corners.map(|corner| corner.position_m(key)),
                shares: corners.map(|corner| corner.grass),
                species: greenest.species,
            };
            if emitter.span().normalize_or_zero().y > LEAST_UPNESS
                && emitters.len() < MAX_ROCK_EMITTERS
            {
                emitter.divide(EMITTER_EDGE_M * key.spacing_m() as f32, &mut emitters);
            }
        }
        emitters
    }
}

#[cfg(test)]
mod tests {
    use glam::IVec3;

    use super::*;
    use crate::world::features::RockVertex;

    #[test]
    fn a_face_too_far_off_to_be_halved_stays_whole() {
        // Floats are 8 apart there.
        let corners = [Vec3::ZERO, Vec3::Z, Vec3::X].map(|corner| corner * 8.0 + 1e8);
        assert_eq!(
            mesh_emitters([corners].into_iter(), &MeshGrass::default(), 0).len(),
            1
        );
    }

    #[test]
    fn a_pile_of_large_faces_gives_only_so_many_emitters() {
        let vertex = |corner: IVec3| RockVertex {
            steps: corner * 4096,
            grass: 255,
            ..bytemuck::Zeroable::zeroed()
        };
        let rock = Rock {
            vertices: [IVec3::ZERO, IVec3::Z, IVec3::X].map(vertex).into(),
            indices: [0, 1, 2].repeat(2000),
        };
        let count = rock
            .emitters(ChunkKey::containing(0, glam::DVec2::ZERO))
            .len();
        assert!(
            (MAX_ROCK_EMITTERS..MAX_ROCK_EMITTERS + 5000).contains(&count),
            "{count}"
        );
    }
}
