//! Keeps fetched files on disk, up to a size.
//!
//! Each URL has a folder, laid out as its server's is. Callers store only what they have verified,
//! and verify it again when they read it, so several processes can share a cache with no lock.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, RwLock};
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

use super::format::Digest;
use super::read::read_up_to;
use super::{Error, MANIFEST, StreamOptions};
use crate::file::{self, WriteError};

/// A file takes whole blocks of the disk.
const BLOCK_BYTES: u64 = 4096;
/// The cache is measured each time that this share of its size has been written, and trimmed to
/// leave room for as much again.
const SLACK_SHARE: u64 = 8;
/// Each level counts as used this much later than the one below, so that coarse ground, without
/// which nothing can be drawn, is the last to go.
const LEVEL_SENIORITY: Duration = Duration::from_secs(3600);
/// The level that manifests and assets count as.
const ASSET_LEVEL: u32 = 16;
const WRITE_TRIES: u32 = 4;
/// A temporary file that is older than this was left by a process that died.
const LONGEST_WRITE: Duration = Duration::from_secs(600);
const PREFIX: &str = "world-";

pub struct Cache {
    root: PathBuf,
    /// This URL's folder.
    pub folder: PathBuf,
    max_bytes: u64,
    /// What may still be written before the next trim.
    room_bytes: Mutex<u64>,
    /// Shared while a file is written, and held alone to remove empty folders: a write's folder is
    /// empty for a moment.
    folders: RwLock<()>,
    /// Files that are in use, and must stay.
    pub pinned: Vec<PathBuf>,
    has_complained: AtomicBool,
    /// Stands in for a cache that cannot be written.
    _temporary: Option<TempDir>,
}

impl Cache {
    pub fn open(url: &str, options: &StreamOptions) -> Result<Self, Error> {
        let name = format!("{PREFIX}{}", Digest::of(url.as_bytes()));
        let wanted = options
            .cache
            .clone()
            .or_else(|| Some(dirs::cache_dir()?.join("sward").join("worlds")));
        let (root, temporary) = match wanted
            .as_ref()
            .map(|root| (root, fs::create_dir_all(root.join(&name))))
        {
            Some((root, Ok(()))) => (root.clone(), None),
            failed => {
                if let Some((root, Err(error))) = failed {
                    log::warn!(
                        "cannot use {} as a cache: {error}; nothing will be kept",
                        root.display()
                    );
                }
                let temporary = tempfile::tempdir().map_err(|source| WriteError {
                    path: std::env::temp_dir(),
                    source,
                })?;
                (temporary.path().into(), Some(temporary))
            }
        };
        Ok(Self {
            folder: root.join(name),
            root,
            max_bytes: options.cache_bytes,
            room_bytes: Mutex::new(0),
            folders: RwLock::new(()),
            pinned: Vec::new(),
            has_complained: AtomicBool::new(false),
            _temporary: temporary,
        })
    }

    /// The file at `path`, which now counts as just used.
    pub fn read(&self, path: &str, max_bytes: u64) -> Option<Vec<u8>> {
        let path = self.folder.join(path);
        let bytes = read_up_to(&path, max_bytes).ok()?;
        // A cache that is read-only still serves.
        let _ = File::options()
            .write(true)
            .open(path)
            .and_then(|file| file.set_modified(SystemTime::now()));
        Some(bytes)
    }

    pub fn write(&self, path: &str, bytes: &[u8]) -> Result<(), WriteError> {
        let on_disk = (bytes.len() as u64).next_multiple_of(BLOCK_BYTES);
        let must_trim = {
            let mut room = self
                .room_bytes
                .lock()
                .unwrap_or_else(PoisonError::into_inner);
            let left = room.checked_sub(on_disk);
            *room = left.unwrap_or(self.max_bytes / SLACK_SHARE);
            left.is_none()
        };
        // Chunks come from loader threads, so other loads go on meanwhile.
        let write = || {
            let _folders = self.folders.read();
            file::write(self.folder.join(path), bytes)
        };
        let mut written = write();
        // Another process's trim may still take the folder away.
        for _ in 1..WRITE_TRIES {
            if (written.as_ref()).is_err_and(|error| error.source.kind() == ErrorKind::NotFound) {
                written = write();
            }
        }
        if must_trim {
            self.trim();
        }
        written
    }

    /// As `write`, for a file that can be done without. A failure is told once.
    pub fn keep(&self, path: &str, bytes: &[u8]) {
        let fits = path == MANIFEST || bytes.len() as u64 <= self.max_bytes;
        if fits
            && let Err(error) = self.write(path, bytes)
            && !self.has_complained.swap(true, Relaxed)
        {
            log::warn!("{error}; what cannot be cached will be fetched again");
        }
    }

    /// Removes the files used longest ago, of any world, until there is room.
    fn trim(&self) {
        let mut files = Vec::new();
        for entry in fs::read_dir(&self.root).into_iter().flatten().flatten() {
            // The root may be a folder of the user's, with other things in it.
            let name = entry.file_name();
            if name
                .to_str()
                .and_then(|name| Digest::parse(name.strip_prefix(PREFIX)?))
                .is_some()
            {
                list(&entry.path(), &mut files);
            }
        }
        let mut bytes: u64 = files.iter().map(|(_, bytes, _)| bytes).sum();
        let target = self.max_bytes - self.max_bytes / SLACK_SHARE;
        files.sort_unstable();
        for (_, size, path) in files {
            if bytes <= target {
                break;
            }
            if path != self.folder.join(MANIFEST)
                && !self.pinned.contains(&path)
                && fs::remove_file(&path).is_ok()
            {
                bytes -= size;
                let _folders = self.folders.write();
                // Only empty folders can be removed.
                let _ = path
                    .ancestors()
                    .skip(1)
                    .take(3)
                    .filter(|folder| folder.starts_with(&self.root) && *folder != self.root)
                    .try_for_each(fs::remove_dir);
            }
        }
    }
}

fn is_being_written(entry: &fs::DirEntry, metadata: &fs::Metadata) -> bool {
    let age = metadata
        .modified()
        .ok()
        .and_then(|time| time.elapsed().ok());
    entry.file_name().as_encoded_bytes().starts_with(b".")
        && age.is_none_or(|age| age < LONGEST_WRITE)
}

/// Adds when each file under `folder` was used, its size on disk and its path. Links are not followed.
fn list(folder: &Path, files: &mut Vec<(SystemTime, u64, PathBuf)>) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        match entry.metadata() {
            Ok(metadata) if metadata.is_dir() => list(&entry.path(), files),
            Ok(metadata) if is_being_written(&entry, &metadata) => {}
            Ok(metadata) => {
                let path = entry.path();
                let is_chunk = path
                    .extension()
                    .is_some_and(|extension| extension == "chunk");
                let level = || {
                    folder
                        .parent()?
                        .file_name()?
                        .to_str()?
                        .parse::<u8>()
                        .ok()
                        .filter(|_| is_chunk)
                };
                let seniority = LEVEL_SENIORITY * level().map_or(ASSET_LEVEL, u32::from);
                let used = metadata
                    .modified()
                    .ok()
                    .and_then(|time| time.checked_add(seniority));
                files.push((
                    used.unwrap_or(SystemTime::UNIX_EPOCH),
                    metadata.len().next_multiple_of(BLOCK_BYTES),
                    path,
                ));
            }
            Err(_) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writers_to_a_cache_with_no_room_do_not_upset_each_other() {
        for cache_bytes in [0, 100] {
            let folder = tempfile::tempdir().unwrap();
            let options = StreamOptions {
                cache: Some(folder.path().into()),
                cache_bytes,
                ..StreamOptions::default()
            };
            let cache = &Cache::open("url", &options).unwrap();
            std::thread::scope(|scope| {
                for z in 0..8 {
                    scope.spawn(move || {
                        (0..100).for_each(|x| cache.keep(&format!("id/0/{z}/{x}.chunk"), b"data"));
                    });
                }
            });
            assert!(!cache.has_complained.load(Relaxed), "{cache_bytes}");
        }
    }
}
