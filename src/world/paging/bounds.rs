//! Limits of height and grass over parts of a chunk, for culling.

use crate::world::chunk::SpeciesWeights;
use crate::world::{CHUNK_CELLS, Chunk, SAMPLES_SIDE};

/// Cells along the side of a patch.
pub const PATCH_CELLS: usize = 16;
/// Patches along the side of a chunk.
pub const PATCHES_SIDE: usize = CHUNK_CELLS / PATCH_CELLS;
/// A block is a quarter of a patch, and so covers one patch of the next finer level.
const BLOCKS_SIDE: usize = 2 * PATCHES_SIDE;

/// Limits of everything that is shown on a patch of ground.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PatchBounds {
    pub low_m: f32,
    pub high_m: f32,
    /// The greatest weight of each species.
    pub species: SpeciesWeights,
    /// The greatest stature.
    pub stature: u8,
    pub has_trees: bool,
}

impl PatchBounds {
    const EMPTY: Self = Self {
        low_m: f32::MAX,
        high_m: f32::MIN,
        species: [0; _],
        stature: 0,
        has_trees: false,
    };

    #[inline]
    pub fn union(self, other: Self) -> Self {
        let mut species = self.species;
        for (own, others) in species.iter_mut().zip(other.species) {
            *own = others.max(*own);
        }
        Self {
            low_m: self.low_m.min(other.low_m),
            high_m: self.high_m.max(other.high_m),
            species,
            stature: self.stature.max(other.stature),
            has_trees: self.has_trees || other.has_trees,
        }
    }
}

/// The bounds of each block of a chunk, in rows from north to south.
#[derive(Clone, Copy, Default)]
pub struct Blocks([[PatchBounds; BLOCKS_SIDE]; BLOCKS_SIDE]);

/// The bounds of each patch of a chunk, in rows from north to south.
pub type Patches = [[PatchBounds; PATCHES_SIDE]; PATCHES_SIDE];

impl Blocks {
    pub fn of(chunk: &Chunk) -> Self {
        const CELLS: usize = CHUNK_CELLS / BLOCKS_SIDE;
        let samples = |block: usize| (block * CELLS) as i32..=((block + 1) * CELLS) as i32;
        Self(grid(|block_x, block_z| {
            let mut bounds = PatchBounds::EMPTY;
            for z in samples(block_z) {
                for x in samples(block_x) {
                    let (height_m, sample) = (chunk.height(x, z), chunk.sample(x, z));
                    bounds = bounds.union(PatchBounds {
                        low_m: height_m,
                        high_m: height_m,
                        species: chunk.species_at(x, z),
                        stature: sample.stature,
                        has_trees: chunk.shade(z as usize * SAMPLES_SIDE + x as usize) > 0.0,
                    });
                }
            }
            bounds
        }))
    }

    /// What these blocks say of the child chunk in one quadrant, `[0, 0]` being the north-west.
    pub fn inherited(&self, [east, south]: [usize; 2]) -> Self {
        Self(grid(|x, z| {
            self.0[south * PATCHES_SIDE + z / 2][east * PATCHES_SIDE + x / 2]
        }))
    }

    pub fn union(&self, other: &Self) -> Self {
        Self(grid(|x, z| self.0[z][x].union(other.0[z][x])))
    }

    pub fn patches(&self) -> Patches {
        grid(|x, z| {
            let row = |z: usize| self.0[z][2 * x].union(self.0[z][2 * x + 1]);
            row(2 * z).union(row(2 * z + 1))
        })
    }
}

fn grid<const N: usize>(at: impl Fn(usize, usize) -> PatchBounds) -> [[PatchBounds; N]; N] {
    std::array::from_fn(|z| std::array::from_fn(|x| at(x, z)))
}
