//! Lets one thread at a time load a chunk, so that the next finds it in the cache.

use std::collections::HashSet;
use std::sync::{Condvar, Mutex, PoisonError};

use crate::world::ChunkKey;

#[derive(Default)]
pub struct Turns {
    taken: Mutex<HashSet<ChunkKey>>,
    ended: Condvar,
}

/// Ends when it is dropped.
pub struct Turn<'a>(&'a Turns, ChunkKey);

impl Turns {
    /// Blocks while another thread has its turn at `key`.
    pub fn take(&self, key: ChunkKey) -> Turn<'_> {
        let taken = self.taken.lock().unwrap_or_else(PoisonError::into_inner);
        drop(self.ended.wait_while(taken, |taken| !taken.insert(key)));
        Turn(self, key)
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let Self(Turns { taken, ended }, key) = self;
        taken
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .remove(key);
        ended.notify_all();
    }
}
