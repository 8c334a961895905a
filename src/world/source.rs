//! Where the ground comes from.

use std::time::Duration;

use super::{Chunk, ChunkKey, Error, HEIGHTS_SIDE, SAMPLES_SIDE};
use crate::import::height::HeightFile;

/// The height of the land at any point. A host engine can supply its own.
pub trait HeightSource: Send + Sync {
    /// The height in metres at world `x` and `z`, without features too fine for samples that lie
    /// `spacing_m` apart.
    ///
    /// It must be finite everywhere, and the same arguments must always give the same value: that is
    /// what makes neighbouring chunks meet. If the ground changes, say where with
    /// [`World::invalidate`](super::World::invalidate). It is called from several threads.
    fn height(&self, x: f64, z: f64, spacing_m: f64) -> f32;

    /// Multiplies the density of the grass there, from 0 to 1, under the same rules. By default 1.
    fn density(&self, _x: f64, _z: f64, _spacing_m: f64) -> f32 {
        1.0
    }
}

impl HeightSource for HeightFile {
    fn height(&self, x: f64, z: f64, spacing_m: f64) -> f32 {
        self.height_m(x, z, spacing_m)
    }
}

/// Supplies finished chunks: generated here, read from a baked folder or fetched from a server.
pub trait ChunkSource: Send + Sync {
    /// Loads one chunk, blocking for as long as that takes. `None` says that the source has no
    /// such chunk and never will; the ground there is that of its parent.
    ///
    /// # Errors
    /// When the chunk cannot be had just now. A renderer asks again later.
    fn load(&self, key: ChunkKey) -> Result<Option<Chunk>, Error>;

    /// How many loads are worth running at once. A renderer starts a thread for each, up to 64.
    fn concurrency(&self) -> usize;

    /// How long a call that blocks, such as a query, should go on trying while loads fail.
    fn patience(&self) -> Duration {
        Duration::ZERO
    }

    /// What has been fetched so far. A source that generates its chunks fetches nothing.
    fn traffic(&self) -> Traffic {
        Traffic::default()
    }
}

/// What a [`ChunkSource`] has fetched since it was opened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// Requests sent, failed ones included, or files read from a baked folder.
    pub requests: u64,
    /// Bytes in the answers' bodies.
    pub bytes: u64,
    /// Chunks loaded, those from the cache included.
    pub chunks: u64,
}

/// Loads a chunk, and refuses one that is malformed: any code may stand behind the trait.
pub(super) fn load_checked(
    source: &dyn ChunkSource,
    key: ChunkKey,
) -> Result<Option<Chunk>, Error> {
    let sizes = (HEIGHTS_SIDE * HEIGHTS_SIDE, SAMPLES_SIDE * SAMPLES_SIDE);
    match source.load(key)? {
        Some(chunk) if (chunk.heights.len(), chunk.samples.len()) != sizes => {
            Err(Error::Invalid(format!(
                "the source gave {key:?} the wrong size; a chunk has {} heights and {} samples",
                sizes.0, sizes.1
            )))
        }
        Some(chunk) if !chunk.heights.iter().all(|height_m| height_m.is_finite()) => {
            Err(Error::Invalid(format!(
                "the source gave {key:?} a height that is not a number; it must give a finite height everywhere"
            )))
        }
        chunk => Ok(chunk),
    }
}
