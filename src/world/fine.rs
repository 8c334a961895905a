//! Ground finer than a metre, which exists only where a scene has such detail.
//!
//! A chunk of level 0 lists the fine chunks that lie within it, so nobody asks for one that is not
//! there. Each fine chunk has a presence at every sample, and its parent shows through the rest.

use super::quadtree::{ChunkKey, FINE_LEVELS, LEVELS};

/// A set of the fine chunks within one chunk of level 0: a bit for each, coarse ones first, and in
/// rows from north to south.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct FineChunks(pub u128);

impl FineChunks {
    /// The most that one set can hold.
    pub const MOST: usize = first_bit(FINE_LEVELS + 1);

    /// Those within `base` for which `exists` holds, as it does for their parents.
    pub fn found(base: ChunkKey, exists: &impl Fn(ChunkKey) -> bool) -> Self {
        let children = base.children().filter(|&child| exists(child));
        Self(children.fold(0, |bits, child| {
            bits | 1 << bit(child) | Self::found(child, exists).0
        }))
    }

    pub fn has(self, key: ChunkKey) -> bool {
        self.0 >> bit(key) & 1 == 1
    }

    /// Its members, given the chunk that they lie in.
    pub fn keys(self, base: ChunkKey) -> Vec<ChunkKey> {
        let children = base.children().filter(|&child| self.has(child));
        children
            .flat_map(|child| [child].into_iter().chain(self.keys(child)))
            .collect()
    }
}

/// The chunks that are fewer than `depth` levels below level 0.
const fn first_bit(depth: usize) -> usize {
    ((1 << (2 * depth)) - 4) / 3
}

fn bit(key: ChunkKey) -> usize {
    let depth = key.depth();
    let within = |along: i32| along.rem_euclid(1 << depth) as usize;
    first_bit(depth) + (within(key.z) << depth) + within(key.x)
}

impl ChunkKey {
    /// How many levels below level 0 it lies: 0 unless it is fine.
    pub(crate) fn depth(self) -> usize {
        match usize::from(self.level).checked_sub(LEVELS) {
            Some(below) if below < FINE_LEVELS => below + 1,
            _ => 0,
        }
    }

    /// The chunk of level 0 that a fine one lies in, or else itself.
    pub(crate) fn base(self) -> Self {
        match self.depth() {
            0 => self,
            depth => Self {
                level: 0,
                x: self.x >> depth,
                z: self.z >> depth,
            },
        }
    }

    /// The quarters of a chunk of level 0 or finer. The finest have none.
    fn children(self) -> impl Iterator<Item = Self> {
        let depth = self.depth();
        (0..if depth < FINE_LEVELS { 4 } else { 0 }).map(move |quarter| Self {
            level: (LEVELS + depth) as u8,
            x: 2 * self.x + quarter % 2,
            z: 2 * self.z + quarter / 2,
        })
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use super::*;

    #[test]
    fn every_fine_chunk_has_a_bit_of_its_own() {
        let base = ChunkKey::containing(0, DVec2::new(-70.0, 10.0));
        let all = FineChunks::found(base, &|_| true);
        assert_eq!(all.0, (1 << FineChunks::MOST) - 1);
        assert_eq!(all.keys(base).len(), 4 + 16 + 64);
        assert!(all.keys(base).iter().all(|key| key.base() == base));

        let point_m = DVec2::new(-99.0, 41.0);
        let holds = |key: ChunkKey| key == ChunkKey::containing(key.level.into(), point_m);
        let sizes: Vec<_> = (FineChunks::found(base, &holds).keys(base).iter())
            .map(|key| key.size_m())
            .collect();
        assert_eq!(sizes, [32.0, 16.0, 8.0]);
    }
}
