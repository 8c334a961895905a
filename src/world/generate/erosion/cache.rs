//! Keeps the results of erosion between runs. Whatever goes wrong here only costs a simulation.

use std::fs;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use xxhash_rust::xxh64::xxh64;

const EXTENSION: &str = "eroded";

/// A folder of files, each a checksum and then numbers in this machine's byte order.
pub struct Cache {
    pub folder: PathBuf,
    pub max_bytes: u64,
}

impl Cache {
    /// The one in the user's cache folder. It holds about fifty results of the default size.
    pub fn of_user() -> Option<Self> {
        Some(Self {
            folder: dirs::cache_dir()?.join("sward").join("erosion"),
            max_bytes: 256 << 20,
        })
    }

    fn path(&self, key: u64) -> PathBuf {
        self.folder.join(format!("{key:016x}.{EXTENSION}"))
    }

    /// The `count` numbers that were stored under `key`, if they are whole.
    pub fn load(&self, key: u64, count: usize) -> Option<Vec<f32>> {
        let mut file = fs::File::open(self.path(key)).ok()?;
        let (mut checksum, mut values) = ([0; 8], vec![0.0; count]);
        file.read_exact(&mut checksum).ok()?;
        file.read_exact(bytemuck::cast_slice_mut(&mut values))
            .ok()?;
        // It is now the last to be evicted, unless the folder is read-only.
        let touch = |file: fs::File| file.set_modified(SystemTime::now());
        let _ = fs::File::options()
            .append(true)
            .open(self.path(key))
            .and_then(touch);
        (checksum == xxh64(bytemuck::cast_slice(&values), key).to_le_bytes()).then_some(values)
    }

    pub fn store(&self, key: u64, values: &[f32]) {
        let bytes: &[u8] = bytemuck::cast_slice(values);
        let written = crate::file::write_with(self.path(key), |file| {
            file.write_all(&xxh64(bytes, key).to_le_bytes())?;
            file.write_all(bytes)
        });
        if let Err(error) = written {
            log::warn!("the eroded land will be simulated again next time: {error}");
        } else if let Err(error) = self.evict() {
            log::debug!("cannot trim {}: {error}", self.folder.display());
        }
    }

    /// Removes the results that were used longest ago, until the rest fit.
    fn evict(&self) -> io::Result<()> {
        let mut files = Vec::new();
        for entry in fs::read_dir(&self.folder)? {
            let path = entry?.path();
            if path.extension().is_some_and(|it| it == EXTENSION) {
                let metadata = fs::metadata(&path)?;
                files.push((metadata.modified()?, metadata.len(), path));
            }
        }
        files.sort();
        let mut kept_bytes = 0;
        for (_, bytes, path) in files.into_iter().rev() {
            kept_bytes += bytes;
            if kept_bytes > self.max_bytes {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }
}
