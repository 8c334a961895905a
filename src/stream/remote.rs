//! A baked world on a web server, read through the cache.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::assets::Asset;
use super::cache::Cache;
use super::chunk_file::{self, MAX_CHUNK_BYTES};
use super::http::{CONNECTIONS, Client, Failure};
use super::manifest::{MANIFEST, MAX_MANIFEST_BYTES, Manifest};
use super::turns::Turns;
use super::{Baked, Error, StreamOptions};
use crate::world::retry::{Complaints, Retries};
use crate::world::{self, Chunk, ChunkKey, ChunkSource, Traffic};

/// How long to go on trying when the answer is unlikely to change, or the cache can stand in.
const SHORT_PATIENCE: Duration = Duration::from_millis(900);
/// Bounds the set of chunks that came damaged.
const MAX_SUSPECTS: usize = 1024;

struct Remote {
    client: Client,
    cache: Cache,
    manifest: Manifest,
    /// Chunks that came damaged, perhaps from a cache on the way, which the next try goes past.
    suspects: Mutex<HashSet<ChunkKey>>,
    turns: Turns,
}

pub fn open(url: &str, options: &StreamOptions) -> Result<Baked, Error> {
    let client = Client::new(url, options)?;
    let mut cache = Cache::open(client.base(), options)?;
    let opener = Opener {
        client: &client,
        complaints: Complaints::default(),
    };
    let (manifest, fresh) = opener.manifest(&cache)?;
    let assets = cache.folder.join(manifest.assets_path());
    cache.pinned = manifest
        .assets
        .iter()
        .map(|asset| assets.join(asset.name()))
        .collect();
    opener.assets(&manifest, &cache)?;
    // Last, so that the cached manifest is always one whose assets are cached too.
    if let Some(bytes) = fresh {
        cache.keep(MANIFEST, &bytes);
    }
    Ok(Baked {
        scene: manifest.scene(&assets)?,
        source: Arc::new(Remote {
            client,
            cache,
            manifest,
            suspects: Mutex::default(),
            turns: Turns::default(),
        }),
    })
}

/// Fetches what a world needs before its first chunk.
struct Opener<'a> {
    client: &'a Client,
    complaints: Complaints,
}

impl Opener<'_> {
    /// The server's manifest with its bytes, or else the cached one.
    fn manifest(&self, cache: &Cache) -> Result<(Manifest, Option<Vec<u8>>), Error> {
        let url = self.client.url(MANIFEST);
        let cached = cache
            .read(MANIFEST, MAX_MANIFEST_BYTES)
            .and_then(|bytes| Manifest::parse(&bytes, &url).ok());
        let fetched = self.persist(cached.is_some(), |_| {
            let bytes = self.client.get(MANIFEST, MAX_MANIFEST_BYTES, true)?;
            Ok((Manifest::parse(&bytes, &url)?, Some(bytes)))
        });
        match (fetched, cached) {
            (Err(Error::Fetch { .. } | Error::Damaged { .. }), Some(cached)) => {
                log::info!("opening the copy of {} in the cache", self.client.base());
                Ok((cached, None))
            }
            (fetched, _) => fetched,
        }
    }

    /// Puts every asset in the cache, several at once.
    fn assets(&self, manifest: &Manifest, cache: &Cache) -> Result<(), Error> {
        let fetch = |asset: &Asset| {
            let path = format!("{}/{}", manifest.assets_path(), asset.name());
            let url = self.client.url(&path);
            if cache
                .read(&path, asset.bytes)
                .is_some_and(|bytes| asset.check(&bytes, &url).is_ok())
            {
                return Ok(());
            }
            let bytes = self.persist(false, |is_retry| {
                let bytes = self.client.get(&path, asset.bytes, is_retry)?;
                Ok(asset.check(&bytes, &url).map(|()| bytes)?)
            })?;
            Ok(cache.write(&path, &bytes)?)
        };
        std::thread::scope(|scope| {
            let shares = manifest
                .assets
                .chunks(manifest.assets.len().div_ceil(CONNECTIONS).max(1));
            let threads: Vec<_> = shares
                .map(|share| scope.spawn(move || share.iter().try_for_each(fetch)))
                .collect();
            threads.into_iter().try_for_each(|thread| {
                thread
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })
    }

    /// Tries until patience runs out, which is soon if the file `is_cached`.
    /// `attempt` is told whether an earlier one failed.
    fn persist<T>(
        &self,
        is_cached: bool,
        attempt: impl Fn(bool) -> Result<T, Failure>,
    ) -> Result<T, Error> {
        let (mut retries, mut is_retry) = (Retries::new(), false);
        loop {
            let Failure { error, is_refusal } = match attempt(is_retry) {
                Ok(value) => return Ok(value),
                Err(failure) => failure,
            };
            if matches!(error, Error::Newer { .. }) {
                return Err(error);
            }
            self.complaints.tell(&error);
            let patience = self.client.patience();
            if !retries.wait(if is_refusal || is_cached {
                patience.min(SHORT_PATIENCE)
            } else {
                patience
            }) {
                return Err(error);
            }
            is_retry = true;
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self {
            error,
            is_refusal: false,
        }
    }
}

impl Remote {
    fn fetch(&self, key: ChunkKey, path: &str) -> Result<Chunk, Error> {
        let suspects = || self.suspects.lock().unwrap_or_else(PoisonError::into_inner);
        let is_suspect = suspects().remove(&key);
        let file = self
            .client
            .get(path, MAX_CHUNK_BYTES, is_suspect)
            .map_err(|failure| failure.error)?;
        let chunk = chunk_file::decode(&file, key, self.manifest.context()).map_err(|cause| {
            let mut suspects = suspects();
            if suspects.len() >= MAX_SUSPECTS {
                suspects.clear();
            }
            suspects.insert(key);
            Error::Damaged {
                place: self.client.url(path),
                cause: cause.into(),
            }
        })?;
        self.cache.keep(path, &file);
        Ok(chunk)
    }
}

impl ChunkSource for Remote {
    fn load(&self, key: ChunkKey) -> Result<Option<Chunk>, world::Error> {
        if !self.manifest.has(key) {
            return Ok(None);
        }
        let path = self.manifest.chunk_path(key);
        let _turn = self.turns.take(key);
        let cached = self.cache.read(&path, MAX_CHUNK_BYTES);
        let chunk = match cached
            .and_then(|file| chunk_file::decode(&file, key, self.manifest.context()).ok())
        {
            Some(chunk) => chunk,
            None => self.fetch(key, &path)?,
        };
        self.client.counters.add(Traffic {
            chunks: 1,
            ..Traffic::default()
        });
        Ok(Some(chunk))
    }

    fn concurrency(&self) -> usize {
        CONNECTIONS
    }

    fn patience(&self) -> Duration {
        self.client.patience()
    }

    fn traffic(&self) -> Traffic {
        self.client.counters.total()
    }
}
