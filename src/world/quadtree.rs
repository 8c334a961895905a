//! How the map is divided into chunks.

use glam::{DVec2, Vec2};

/// Levels in the quadtree. Level 0 has a sample every metre, and each level doubles the spacing.
pub const LEVELS: usize = 10;
/// Cells along a chunk's side.
pub const CHUNK_CELLS: usize = 64;
/// How far from the centre the world reaches along X and Z. Cell coordinates then fit 32 bits.
pub(crate) const REACH_M: f64 = 1e8;
/// The levels of [fine ground](super::fine). They are numbered on from [`LEVELS`], each with half the
/// spacing of the last, and the first is the child of level 0.
pub(crate) const FINE_LEVELS: usize = 3;
/// The levels of both kinds.
pub(crate) const ALL_LEVELS: usize = LEVELS + FINE_LEVELS;

/// The base-2 logarithm of a level's spacing in metres, which is how shaders number it.
#[inline]
pub(crate) fn exponent(level: usize) -> i32 {
    match level {
        LEVELS..ALL_LEVELS => LEVELS as i32 - 1 - level as i32,
        _ => level.min(31) as i32,
    }
}

/// The next coarser level. The top one has none.
pub(crate) fn parent_level(level: usize) -> Option<usize> {
    match level {
        LEVELS => Some(0),
        _ if level > LEVELS => Some(level - 1),
        _ => Some(level + 1).filter(|&parent| parent < LEVELS),
    }
}

/// The next finer level.
pub(crate) fn child_level(level: usize) -> usize {
    match level {
        0 => LEVELS,
        1..LEVELS => level - 1,
        _ => level + 1,
    }
}

/// The first `count` levels by number, in order from the coarsest to the finest.
pub(crate) fn coarse_to_fine(count: usize) -> impl DoubleEndedIterator<Item = usize> {
    (0..LEVELS).rev().chain(LEVELS..count)
}

/// The distance between the samples of a level. Every length that depends on a level comes from here.
#[inline]
pub(crate) fn spacing_m(level: usize) -> f64 {
    (1u64 << (exponent(level) + FINE_LEVELS as i32)) as f64 / f64::from(1 << FINE_LEVELS)
}

/// The length of a side of a level's chunks.
pub(crate) fn chunk_size_m(level: usize) -> f64 {
    spacing_m(level) * CHUNK_CELLS as f64
}

/// A square of the quadtree. Its north-west corner lies at `(x, z)` times its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ChunkKey {
    /// From 0, with a sample every metre, to below [`LEVELS`]. The three numbers from [`LEVELS`] are
    /// for ground finer than a metre, with a sample every 50, 25 and 12.5 cm. A source is asked for
    /// those only if its chunks come from a world that has such ground.
    pub level: u8,
    /// Position eastwards, in chunks of this level.
    pub x: i32,
    /// Position southwards, in chunks of this level.
    pub z: i32,
}

impl ChunkKey {
    /// The chunk of `level` that holds a point of the map.
    pub(crate) fn containing(level: usize, point_m: DVec2) -> Self {
        let [x, z] = (point_m / chunk_size_m(level))
            .floor()
            .as_ivec2()
            .to_array();
        Self {
            level: level as u8,
            x,
            z,
        }
    }

    /// A point of the map, in cells from the corner.
    pub(crate) fn cells_to(self, point_m: DVec2) -> Vec2 {
        ((point_m - self.corner_m()) / self.spacing_m()).as_vec2()
    }

    /// Distance between samples.
    pub fn spacing_m(self) -> f64 {
        spacing_m(self.level.into())
    }

    /// Length of a side.
    pub fn size_m(self) -> f64 {
        chunk_size_m(self.level.into())
    }

    /// World X and Z of the north-west corner.
    pub fn corner_m(self) -> DVec2 {
        DVec2::new(self.x.into(), self.z.into()) * self.size_m()
    }
}
