//! Finds a layer's textures again: while anything holds them, and for a while afterwards.

use std::sync::{Arc, Weak};

use crate::procedural::ground_texture::LayerImage;

pub struct Cache<K> {
    /// The most that it keeps alive by itself.
    max_bytes: usize,
    /// The most recently used first.
    entries: Vec<Entry<K>>,
}

struct Entry<K> {
    key: K,
    image: Weak<LayerImage>,
    kept: Option<Arc<LayerImage>>,
}

impl<K: PartialEq> Cache<K> {
    pub const fn new(max_bytes: usize) -> Self {
        Self {
            max_bytes,
            entries: Vec::new(),
        }
    }

    pub fn get(&mut self, key: &K) -> Option<Arc<LayerImage>> {
        let found = self.entries.iter().position(|entry| entry.key == *key)?;
        let Entry { key, image, kept } = self.entries.remove(found);
        let image = kept.or_else(|| image.upgrade())?;
        self.put_first(key, &image);
        Some(image)
    }

    /// Returns the image that the key now stands for: an earlier one, if that is still there.
    pub fn insert(&mut self, key: K, image: LayerImage) -> Arc<LayerImage> {
        self.get(&key).unwrap_or_else(|| {
            let image = Arc::new(image);
            self.put_first(key, &image);
            image
        })
    }

    fn put_first(&mut self, key: K, image: &Arc<LayerImage>) {
        let entry = Entry {
            key,
            image: Arc::downgrade(image),
            kept: Some(image.clone()),
        };
        self.entries.insert(0, entry);
        let mut bytes = 0;
        self.entries.retain_mut(|entry| {
            let maps = entry.kept.iter().flat_map(|image| image.maps());
            bytes += maps.map(|map| map.bytes.len()).sum::<usize>();
            if bytes > self.max_bytes {
                entry.kept = None;
            }
            entry.image.strong_count() > 0
        });
    }
}
