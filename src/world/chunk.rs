//! The unit in which ground is generated, stored, streamed and uploaded.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::features::Features;
use super::fine::FineChunks;
use super::quadtree::CHUNK_CELLS;
use super::water::WaterSample;
use crate::scene::{MAX_MATERIALS, MAX_SCENE_MATERIALS, MAX_SCENE_SPECIES, MAX_SPECIES, MAX_TREES};

/// Samples along a chunk's side. The last row and column repeat the neighbours' first.
pub const SAMPLES_SIDE: usize = CHUNK_CELLS + 1;
/// Heights along a chunk's side: one more all round, so that slopes need no neighbour.
pub const HEIGHTS_SIDE: usize = SAMPLES_SIDE + 2;

/// The samples of a chunk.
pub(crate) const SAMPLES: usize = SAMPLES_SIDE * SAMPLES_SIDE;

/// Generated heights of level 0 and finer are multiples of two to this power, in metres, so that a baked
/// world holds them exactly. Half a millimetre would move the nearest blades by a visible part of a pixel.
pub(crate) const FINEST_STEP_LOG2: i8 = -9;
/// The byte that stands for a multiplier of 1 in a [`GroundSample`].
pub(crate) const UNIT_GAIN: f32 = 128.0;

/// What lies and grows at one point of the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
#[non_exhaustive]
pub struct GroundSample {
    /// The share of each species' full density that grows here, for the scene's first eight. Without
    /// those that grow `among` another, the sum is at most 255; what is missing is bare, or belongs
    /// to later species.
    pub species: [u8; MAX_SPECIES],
    /// The weight of each of the scene's first eight materials. With any later ones, the sum is about 255.
    pub materials: [u8; MAX_MATERIALS],
    /// Multiplies the ground's colour; 128 is 1.
    pub tint: [u8; 3],
    /// Multiplies the height of grass; 128 is 1.
    pub stature: u8,
}

/// The weight of every species of a scene at one sample.
pub(crate) type SpeciesWeights = [u8; MAX_SCENE_SPECIES];

/// The weight of every material of a scene at one sample.
pub(crate) type MaterialWeights = [u8; MAX_SCENE_MATERIALS];

/// The share of the ground that each kind of tree claims at one sample. The sum is at most 255.
pub(crate) type TreeWeights = [u8; MAX_TREES];
/// Generated weights of trees are multiples of this, so that a baked world holds the near ones exactly.
pub(crate) const TREE_WEIGHT_STEP: u8 = 4;
/// Trees read no finer level than this, so that those near the eye never change. Finer chunks have no
/// weights for them.
pub(crate) const FINEST_TREE_LEVEL: usize = 2;

/// The ground of one [`ChunkKey`](super::ChunkKey), in rows from north to south.
///
/// Each cell is two triangles, split along the diagonal from its north-west corner to its
/// south-east one. That surface at level 0 is the ground, for drawing, roots and queries alike.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Chunk {
    /// `HEIGHTS_SIDE` squared heights in metres, starting one sample north-west of the corner.
    pub heights: Box<[f32]>,
    /// `SAMPLES_SIDE` squared samples, starting at the corner.
    pub samples: Box<[GroundSample]>,
    /// The weights of the species after the eighth: a plane of samples for each four.
    pub(crate) later_species: Vec<[u8; 4]>,
    /// The same for materials.
    pub(crate) later_materials: Vec<[u8; 4]>,
    /// One for each sample, or none where no tree grows.
    pub(crate) trees: Vec<TreeWeights>,
    /// One for each sample, or none where no lake or river is near.
    pub(crate) water: Vec<WaterSample>,
    /// Rock, and where things are scattered.
    pub(crate) features: Features,
    /// At level 0, the fine chunks within it.
    pub(crate) fine: FineChunks,
    /// In a fine chunk, each sample's share in the ground, of 255.
    pub(crate) presence: Vec<u8>,
}

impl Chunk {
    /// Ground with no rock or plants on it. A world refuses a chunk whose lists have the wrong
    /// lengths, or whose heights are not finite. Only a scene's first eight species and materials
    /// are on it.
    pub fn new(heights: Box<[f32]>, samples: Box<[GroundSample]>) -> Self {
        Self {
            heights,
            samples,
            later_species: Vec::new(),
            later_materials: Vec::new(),
            trees: Vec::new(),
            water: Vec::new(),
            features: Features::default(),
            fine: FineChunks::default(),
            presence: Vec::new(),
        }
    }

    /// Ground on which nothing lies or grows yet, with room for the weights of so many species and materials.
    pub(crate) fn bare(heights: Box<[f32]>, species: usize, materials: usize) -> Self {
        let planes = |later: usize| vec![[0; 4]; later.div_ceil(4) * SAMPLES];
        Self {
            later_species: planes(species.saturating_sub(MAX_SPECIES)),
            later_materials: planes(materials.saturating_sub(MAX_MATERIALS)),
            ..Self::new(heights, vec![GroundSample::default(); SAMPLES].into())
        }
    }

    /// The weights at the sample with this index.
    #[inline]
    pub(crate) fn species(&self, index: usize) -> SpeciesWeights {
        gather(self.samples[index].species, &self.later_species, index)
    }

    /// Sets those of the weights that the chunk has room for.
    #[inline]
    pub(crate) fn set_species(&mut self, index: usize, weights: &SpeciesWeights) {
        let first = &mut self.samples[index].species;
        scatter(weights, first, &mut self.later_species, index);
    }

    /// The weights at the sample with this index.
    #[inline]
    pub(crate) fn materials(&self, index: usize) -> MaterialWeights {
        gather(self.samples[index].materials, &self.later_materials, index)
    }

    /// Sets those of the weights that the chunk has room for.
    #[inline]
    pub(crate) fn set_materials(&mut self, index: usize, weights: &MaterialWeights) {
        let first = &mut self.samples[index].materials;
        scatter(weights, first, &mut self.later_materials, index);
    }

    /// The weights at the sample `x` cells east and `z` south of the corner.
    #[inline]
    pub(crate) fn species_at(&self, x: i32, z: i32) -> SpeciesWeights {
        self.species(sample_index(x, z))
    }

    /// The share of the ground that trees claim at the sample with this index.
    #[inline]
    pub(crate) fn shade(&self, index: usize) -> f32 {
        let weights = self.trees.get(index).copied().unwrap_or_default();
        f32::from(weights.map(u16::from).iter().sum::<u16>()) / 255.0
    }

    /// The same between samples, at a position in cells from the corner.
    pub(crate) fn shade_near(&self, cells: Vec2) -> f32 {
        let share = |([x, z], weight): ([i32; 2], f32)| weight * self.shade(sample_index(x, z));
        Self::corners(cells).map(share).iter().sum()
    }

    /// The height of the sample `x` cells east and `z` south of the corner, each from -1 to 65.
    pub(crate) fn height(&self, x: i32, z: i32) -> f32 {
        self.heights[(z + 1) as usize * HEIGHTS_SIDE + (x + 1) as usize]
    }

    /// The sample `x` cells east and `z` south of the corner.
    pub(crate) fn sample(&self, x: i32, z: i32) -> &GroundSample {
        &self.samples[sample_index(x, z)]
    }

    /// The height of the triangles at a position in cells from the corner.
    pub(crate) fn surface_height(&self, cells: Vec2) -> f32 {
        on_triangles(cells, |x, z| self.height(x, z))
    }

    /// As [`Self::surface_height`], after each sample has given way to `parent_m` as far as it is absent.
    /// That is given the sample's position in cells.
    pub(crate) fn height_over(&self, cells: Vec2, parent_m: impl Fn(Vec2) -> f32) -> f32 {
        on_triangles(cells, |x, z| match self.presence.get(sample_index(x, z)) {
            None | Some(&u8::MAX) => self.height(x, z),
            Some(&presence) => {
                let parent_m = parent_m(Vec2::new(x as f32, z as f32));
                parent_m + (self.height(x, z) - parent_m) * f32::from(presence) / 255.0
            }
        })
    }

    /// How far the ground falls to the metre along X and Z: the samples' slopes, interpolated.
    pub(crate) fn fall(&self, cells: Vec2, spacing_m: f32) -> Vec2 {
        let term = |([x, z], weight): ([i32; 2], f32)| {
            let along_x = self.height(x - 1, z) - self.height(x + 1, z);
            let along_z = self.height(x, z - 1) - self.height(x, z + 1);
            Vec2::new(along_x, along_z) * weight
        };
        Self::corners(cells).map(term).iter().sum::<Vec2>() / (2.0 * spacing_m)
    }

    /// Its share in the ground at a position in cells from the corner: 1 unless it is a fine chunk.
    pub(crate) fn presence_at(&self, cells: Vec2) -> f32 {
        let at = |x: i32, z: i32| f32::from(self.presence[sample_index(x, z)]);
        match self.presence.is_empty() {
            true => 1.0,
            false => on_triangles(cells, at) / 255.0,
        }
    }

    /// The depth of any lake or river at a position in cells from the corner.
    pub(crate) fn water_depth_m(&self, cells: Vec2) -> Option<f32> {
        let at = |x: i32, z: i32| self.water[sample_index(x, z)].depth_m();
        (!self.water.is_empty())
            .then(|| on_triangles(cells, at))
            .filter(|&it| it > 0.0)
    }

    /// The four samples round a position in cells from the corner, with their bilinear weights.
    pub(crate) fn corners(cells: Vec2) -> [([i32; 2], f32); 4] {
        let ([x, z], far) = split(cells);
        let near = 1.0 - far;
        [
            ([x, z], near.x * near.y),
            ([x + 1, z], far.x * near.y),
            ([x, z + 1], near.x * far.y),
            ([x + 1, z + 1], far.x * far.y),
        ]
    }
}

/// The index of the sample `x` cells east and `z` south of a chunk's corner.
#[inline]
pub(crate) fn sample_index(x: i32, z: i32) -> usize {
    z as usize * SAMPLES_SIDE + x as usize
}

/// The eight weights of a sample, then those at its index in planes of four.
#[inline]
fn gather<const N: usize>(first: [u8; 8], later: &[[u8; 4]], index: usize) -> [u8; N] {
    let mut weights = [0; N];
    weights[..8].copy_from_slice(&first);
    let fours = weights[8..].as_chunks_mut().0;
    for (four, plane) in fours.iter_mut().zip(later.as_chunks::<SAMPLES>().0) {
        *four = plane[index];
    }
    weights
}

/// The reverse of [`gather`].
#[inline]
fn scatter(weights: &[u8], first: &mut [u8; 8], later: &mut [[u8; 4]], index: usize) {
    first.copy_from_slice(&weights[..8]);
    let fours = weights[8..].as_chunks().0;
    for (four, plane) in fours.iter().zip(later.as_chunks_mut::<SAMPLES>().0) {
        plane[index] = *four;
    }
}

/// How the ground is shared out: `weights`, without the species that have a bit in `guests`.
pub(crate) fn ground_shares(weights: SpeciesWeights, guests: u32) -> SpeciesWeights {
    std::array::from_fn(|index| {
        if guests >> index & 1 == 0 {
            weights[index]
        } else {
            0
        }
    })
}

/// Interpolates the values `at` samples over the ground's triangles.
fn on_triangles(cells: Vec2, at: impl Fn(i32, i32) -> f32) -> f32 {
    let ([x, z], within) = split(cells);
    let (first, last) = (at(x, z), at(x + 1, z + 1));
    let side = if within.x > within.y {
        at(x + 1, z)
    } else {
        at(x, z + 1)
    };
    first + (side - first) * within.max_element() + (last - side) * within.min_element()
}

/// The cell that holds a position, and the position within it.
fn split(cells: Vec2) -> ([i32; 2], Vec2) {
    let cell = cells
        .floor()
        .clamp(Vec2::ZERO, Vec2::splat(CHUNK_CELLS as f32 - 1.0));
    (cell.as_ivec2().to_array(), cells - cell)
}
