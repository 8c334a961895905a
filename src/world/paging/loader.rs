//! The threads that load chunks, most urgent first.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::bounds::Blocks;
use super::rock::PackedRock;
use crate::world::{Chunk, ChunkKey, Error, World};

/// Bounds the threads, whatever a source asks for.
const MAX_THREADS: usize = 64;

/// A chunk with what the render thread needs to know of it.
pub struct Loaded {
    pub chunk: Arc<Chunk>,
    pub blocks: Blocks,
    pub rock: Option<Arc<PackedRock>>,
}

/// The end of one load.
pub struct Outcome {
    pub key: ChunkKey,
    /// The epoch of the source that it came from.
    pub epoch: u64,
    pub result: Result<Option<Box<Loaded>>, Error>,
}

/// What the render thread and the loaders share. It is locked only to move entries.
pub struct Queue {
    /// Keys not yet begun, each with its place in line: the least goes first.
    pub requests: Vec<(f32, ChunkKey)>,
    pub outcomes: Vec<Outcome>,
    /// Keys being loaded, each with its source's epoch.
    pub running: Vec<(ChunkKey, u64)>,
    source: World,
    concurrency: usize,
    epoch: u64,
    closed: bool,
}

struct Shared {
    queue: Mutex<Queue>,
    requested: Condvar,
    finished: Condvar,
}

/// A pool of loader threads. Dropping it does not wait for a slow load.
pub struct Loader {
    shared: Arc<Shared>,
    threads: usize,
}

impl Loader {
    /// A pool for the source of epoch 1.
    pub fn new(source: &World) -> Self {
        let queue = Mutex::new(Queue {
            requests: Vec::new(),
            outcomes: Vec::new(),
            running: Vec::new(),
            source: source.clone(),
            concurrency: 0,
            epoch: 0,
            closed: false,
        });
        let shared = Arc::new(Shared {
            queue,
            requested: Condvar::new(),
            finished: Condvar::new(),
        });
        let mut loader = Self { shared, threads: 0 };
        loader.set_source(source, 1);
        loader
    }

    /// Drops all requests, and takes later ones to `source`.
    pub fn set_source(&mut self, source: &World, epoch: u64) {
        let concurrency = source.source().concurrency().clamp(1, MAX_THREADS);
        let mut queue = self.shared.lock();
        queue.requests.clear();
        (queue.source, queue.concurrency, queue.epoch) = (source.clone(), concurrency, epoch);
        drop(queue);
        while self.threads < concurrency {
            let shared = self.shared.clone();
            let thread = std::thread::Builder::new().name("sward-loader".into());
            if let Err(cause) = thread.spawn(move || shared.work()) {
                log::warn!("cannot start a thread to load the ground: {cause}");
                break;
            }
            self.threads += 1;
        }
    }

    pub fn lock(&self) -> MutexGuard<'_, Queue> {
        self.shared.lock()
    }

    /// The queue, unless a loader holds it just now.
    pub fn try_lock(&self) -> Option<MutexGuard<'_, Queue>> {
        self.shared.queue.try_lock().ok()
    }

    /// Tells idle threads that there are requests.
    pub fn wake(&self) {
        self.shared.requested.notify_all();
    }

    /// Blocks until there is an outcome, or nothing is left that could give one.
    pub fn wait(&self) -> Result<(), Error> {
        if self.threads == 0 {
            return Err(Error::Invalid(
                "no thread could be started to load the ground; raise the limit on processes"
                    .into(),
            ));
        }
        let busy = |queue: &mut Queue| {
            queue.outcomes.is_empty() && queue.requests.len() + queue.running.len() > 0
        };
        drop(self.shared.finished.wait_while(self.lock(), busy));
        Ok(())
    }
}

impl Drop for Loader {
    fn drop(&mut self) {
        self.lock().closed = true;
        self.wake();
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) {
        let mut queue = self.lock();
        while !queue.closed {
            let Some(key) = queue.take_request() else {
                queue = self
                    .requested
                    .wait(queue)
                    .unwrap_or_else(PoisonError::into_inner);
                continue;
            };
            let (source, epoch) = (queue.source.clone(), queue.epoch);
            queue.running.push((key, epoch));
            drop(queue);
            let result = load(&source, key);
            drop(source);
            queue = self.lock();
            queue.running.retain(|&entry| entry != (key, epoch));
            queue.outcomes.push(Outcome { key, epoch, result });
            self.finished.notify_all();
        }
    }
}

impl Queue {
    fn take_request(&mut self) -> Option<ChunkKey> {
        let places = self.requests.iter().map(|request| request.0).enumerate();
        let (first, _) = places.min_by(|a, b| a.1.total_cmp(&b.1))?;
        (self.running.len() < self.concurrency).then(|| self.requests.swap_remove(first).1)
    }
}

/// A panic in a host's source becomes an error, so that nobody waits for the chunk for ever.
fn load(source: &World, key: ChunkKey) -> Result<Option<Box<Loaded>>, Error> {
    let panicked = |_| Error::Invalid(format!("the source of the ground panicked on {key:?}"));
    let chunk = catch_unwind(AssertUnwindSafe(|| source.load_shared(key))).map_err(panicked)??;
    Ok(chunk.map(|chunk| {
        Box::new(Loaded {
            rock: PackedRock::of(&chunk.features.rock, key).map(Arc::new),
            blocks: Blocks::of(&chunk),
            chunk,
        })
    }))
}
