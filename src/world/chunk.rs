//! The unit in which ground is generated, stored, streamed and uploaded.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::features::Features;
use super::quadtree::CHUNK_CELLS;
use super::water::WaterSample;
use crate::scene::{MAX_MATERIALS, MAX_SCENE_SPECIES, MAX_SPECIES, MAX_TREES};

/// Samples along a chunk's side. The last row and column repeat the neighbours' first.
pub const SAMPLES_SIDE: usize = CHUNK_CELLS + 1;
/// Heights along a chunk's side: one more all round, so that slopes need no neighbour.
pub const HEIGHTS_SIDE: usize = SAMPLES_SIDE + 2;

/// The samples of a chunk.
pub(crate) const SAMPLES: usize = SAMPLES_SIDE * SAMPLES_SIDE;

/// Generated heights of level 0 are multiples of two to this power, in metres, so that a baked world
/// holds them exactly. Half a millimetre would move the nearest blades by a visible part of a pixel.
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
    /// The weight of each material, in the scene's order. The sum is about 255.
    pub materials: [u8; MAX_MATERIALS],
    /// Multiplies the ground's colour; 128 is 1.
    pub tint: [u8; 3],
    /// Multiplies the height of grass; 128 is 1.
    pub stature: u8,
}

/// The weight of every species of a scene at one sample.
pub(crate) type SpeciesWeights = [u8; MAX_SCENE_SPECIES];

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
    /// One for each sample, or none where no tree grows.
    pub(crate) trees: Vec<TreeWeights>,
    /// One for each sample, or none where no lake or river is near.
    pub(crate) water: Vec<WaterSample>,
    /// Rock, and where things are scattered.
    pub(crate) features: Features,
}

impl Chunk {
    /// Ground with no rock or plants on it. A world refuses a chunk whose lists have the wrong
    /// lengths, or whose heights are not finite. Only a scene's first eight species grow on it.
    pub fn new(heights: Box<[f32]>, samples: Box<[GroundSample]>) -> Self {
        Self {
            heights,
            samples,
            later_species: Vec::new(),
            trees: Vec::new(),
            water: Vec::new(),
            features: Features::default(),
        }
    }

    /// Ground on which nothing lies or grows yet, with room for the weights of `species` species.
    pub(crate) fn bare(heights: Box<[f32]>, species: usize) -> Self {
        let planes = species.saturating_sub(MAX_SPECIES).div_ceil(4);
        Self {
            later_species: vec![[0; 4]; planes * SAMPLES],
            ..Self::new(heights, vec![GroundSample::default(); SAMPLES].into())
        }
    }

    /// The weights at the sample with this index.
    #[inline]
    pub(crate) fn species(&self, index: usize) -> SpeciesWeights {
        let mut weights = [0; _];
        let (first, later) = weights.split_at_mut(MAX_SPECIES);
        first.copy_from_slice(&self.samples[index].species);
        let planes = self.later_species.as_chunks::<SAMPLES>().0;
        for (four, plane) in later.as_chunks_mut().0.iter_mut().zip(planes) {
            *four = plane[index];
        }
        weights
    }

    /// Sets those of the weights that the chunk has room for.
    #[inline]
    pub(crate) fn set_species(&mut self, index: usize, weights: &SpeciesWeights) {
        let (first, later) = weights.split_at(MAX_SPECIES);
        self.samples[index].species.copy_from_slice(first);
        let planes = self.later_species.as_chunks_mut::<SAMPLES>().0;
        for (four, plane) in later.as_chunks().0.iter().zip(planes) {
            plane[index] = *four;
        }
    }

    /// The weights at the sample `x` cells east and `z` south of the corner.
    #[inline]
    pub(crate) fn species_at(&self, x: i32, z: i32) -> SpeciesWeights {
        self.species(z as usize * SAMPLES_SIDE + x as usize)
    }

    /// The share of the ground that trees claim at the sample with this index.
    #[inline]
    pub(crate) fn shade(&self, index: usize) -> f32 {
        let weights = self.trees.get(index).copied().unwrap_or_default();
        f32::from(weights.map(u16::from).iter().sum::<u16>()) / 255.0
    }

    /// The same between samples, at a position in cells from the corner.
    pub(crate) fn shade_near(&self, cells: Vec2) -> f32 {
        let share = |([x, z], weight): ([i32; 2], f32)| {
            weight * self.shade(z as usize * SAMPLES_SIDE + x as usize)
        };
        Self::corners(cells).map(share).iter().sum()
    }

    /// The height of the sample `x` cells east and `z` south of the corner, each from -1 to 65.
    pub(crate) fn height(&self, x: i32, z: i32) -> f32 {
        self.heights[(z + 1) as usize * HEIGHTS_SIDE + (x + 1) as usize]
    }

    /// The sample `x` cells east and `z` south of the corner.
    pub(crate) fn sample(&self, x: i32, z: i32) -> &GroundSample {
        &self.samples[z as usize * SAMPLES_SIDE + x as usize]
    }

    /// The height of the triangles at a position in cells from the corner.
    pub(crate) fn surface_height(&self, cells: Vec2) -> f32 {
        on_triangles(cells, |x, z| self.height(x, z))
    }

    /// The depth of any lake or river at a position in cells from the corner.
    pub(crate) fn water_depth_m(&self, cells: Vec2) -> Option<f32> {
        let at = |x: i32, z: i32| self.water[z as usize * SAMPLES_SIDE + x as usize].depth_m();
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
