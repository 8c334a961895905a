//! Loads chunks. It keeps the latest that queries needed, and finds those that a view still holds.

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::Ordering;
use std::sync::{Arc, MutexGuard, PoisonError, Weak};

use glam::DVec2;

use super::World;
use crate::world::quadtree::{FINE_LEVELS, LEVELS, REACH_M};
use crate::world::retry::Retries;
use crate::world::source::load_checked;
use crate::world::{Chunk, ChunkKey, Error};

/// Chunks kept for queries: 6 MB, enough for half a kilometre square.
const CACHED_CHUNKS: usize = 64;

/// The chunks over one point, each in the place of its depth.
type Stack = [Option<(ChunkKey, Arc<Chunk>)>; 1 + FINE_LEVELS];

#[derive(Default)]
pub(super) struct Cache {
    /// The most recently used first.
    recent: VecDeque<(ChunkKey, Option<Arc<Chunk>>)>,
    resident: HashMap<ChunkKey, Weak<Chunk>>,
    /// The edits whose chunks have been dropped.
    edits: u64,
}

impl World {
    fn cache(&self) -> MutexGuard<'_, Cache> {
        let mut cache = (self.ground.cache.lock()).unwrap_or_else(PoisonError::into_inner);
        for area in self.edits_since(&mut cache.edits) {
            cache.recent.retain(|(key, _)| !key.feels(area));
            cache.resident.retain(|key, _| !key.feels(area));
        }
        cache
    }

    /// Loads a chunk for a view, with one try, unless another view has it.
    pub(in crate::world) fn load_shared(&self, key: ChunkKey) -> Result<Option<Arc<Chunk>>, Error> {
        let cache = self.cache();
        if let Some(chunk) = cache.resident.get(&key).and_then(Weak::upgrade) {
            return Ok(Some(chunk));
        }
        let edits = cache.edits;
        drop(cache);
        let chunk = load_checked(&*self.ground.source, key)?.map(Arc::new);
        let mut cache = self.cache();
        if let Some(chunk) = chunk.as_ref().filter(|_| cache.edits == edits) {
            if cache.resident.len() == cache.resident.capacity() {
                cache.resident.retain(|_, chunk| chunk.strong_count() > 0);
            }
            cache.resident.insert(key, Arc::downgrade(chunk));
        }
        Ok(chunk)
    }

    /// The chunk of `level` that holds a point, or the finest above it that the source has.
    pub(in crate::world) fn chunk_at(
        &self,
        level: usize,
        point_m: DVec2,
    ) -> Result<(ChunkKey, Arc<Chunk>), Error> {
        let DVec2 { x, y: z } = point_m;
        if !point_m.abs().cmple(DVec2::splat(REACH_M)).all() {
            return Err(Error::Invalid(format!(
                "{x},{z} is not in the world; give X and Z within {REACH_M} m of its centre"
            )));
        }
        for key in (level..LEVELS).map(|level| ChunkKey::containing(level, point_m)) {
            if let Some(chunk) = self.cached(key)? {
                return Ok((key, chunk));
            }
        }
        Err(Error::Invalid(format!(
            "this world has no ground at {x},{z}; choose a point nearer its centre"
        )))
    }

    /// The keys of the fine chunks at a point, coarse ones first, given the chunk of level 0 there.
    fn fine_keys(&self, base: &Chunk, point_m: DVec2) -> impl Iterator<Item = ChunkKey> + use<> {
        let listed = base.fine;
        (LEVELS..LEVELS + self.fine_levels())
            .map(move |level| ChunkKey::containing(level, point_m))
            .take_while(move |&key| listed.has(key))
    }

    /// The chunk that [`Self::chunk_at`] gives for level 0, then any fine ones over it.
    pub(in crate::world) fn chunks_at(&self, point_m: DVec2) -> Result<Stack, Error> {
        let (mut chunks, base) = (Stack::default(), self.chunk_at(0, point_m)?);
        for key in self.fine_keys(&base.1, point_m) {
            chunks[key.depth()] = self.cached(key)?.map(|chunk| (key, chunk));
        }
        chunks[0] = Some(base);
        Ok(chunks)
    }

    /// Whether the ground of `level` at a point, with any fine ground over level 0, would not wait
    /// for a network. If it would, a thread starts on it.
    pub(in crate::world) fn is_at_hand(&self, level: usize, point_m: DVec2) -> bool {
        if self.ground.source.patience().is_zero() {
            return true;
        }
        let cache = self.cache();
        let find = |key: ChunkKey| cache.recent.iter().find(|entry| entry.0 == key);
        let is_cached = (level..LEVELS)
            .map_while(|level| find(ChunkKey::containing(level, point_m)))
            .find_map(|entry| entry.1.as_deref())
            .is_some_and(|base| {
                level > 0 || self.fine_keys(base, point_m).all(|key| find(key).is_some())
            });
        if !is_cached && !self.ground.is_fetching.swap(true, Ordering::Relaxed) {
            let world = self.clone();
            let spawned = std::thread::Builder::new().spawn(move || {
                // A failure has been told already.
                let _ = match level {
                    0 => world.chunks_at(point_m).map(drop),
                    _ => world.chunk_at(level, point_m).map(drop),
                };
                world.ground.is_fetching.store(false, Ordering::Relaxed);
            });
            self.ground
                .is_fetching
                .fetch_and(spawned.is_ok(), Ordering::Relaxed);
        }
        is_cached
    }

    /// Loads a chunk, trying for as long as the source says is worth while.
    pub(crate) fn load(&self, key: ChunkKey) -> Result<Option<Chunk>, Error> {
        let mut retries = Retries::new();
        loop {
            match load_checked(&*self.ground.source, key) {
                Err(cause) => self.wait_to_retry(cause, &mut retries)?,
                loaded => return loaded,
            }
        }
    }

    /// Sleeps after a failed load, or gives its cause back if the source's patience has run out.
    pub(in crate::world) fn wait_to_retry(
        &self,
        cause: Error,
        retries: &mut Retries,
    ) -> Result<(), Error> {
        let patience = self.ground.source.patience();
        if !patience.is_zero() {
            self.complain(&cause);
        }
        if retries.wait(patience) {
            Ok(())
        } else {
            Err(cause)
        }
    }

    /// Tells the user of a failed load that will be tried again, unless they know already.
    pub(in crate::world) fn complain(&self, cause: &Error) {
        self.ground.complaints.tell(cause);
    }

    fn cached(&self, key: ChunkKey) -> Result<Option<Arc<Chunk>>, Error> {
        let mut cache = self.cache();
        if let Some(index) = cache.recent.iter().position(|entry| entry.0 == key) {
            cache.recent.make_contiguous()[..=index].rotate_right(1);
            return Ok(cache.recent[0].1.clone());
        }
        // Other threads' queries go on while this one loads.
        let edits = cache.edits;
        drop(cache);
        let chunk = self.load(key)?.map(Arc::new);
        let mut cache = self.cache();
        if cache.edits == edits {
            cache.recent.truncate(CACHED_CHUNKS - 1);
            cache.recent.push_front((key, chunk.clone()));
        }
        Ok(chunk)
    }
}
