//! Objects that several owners use, found by what they were made from.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::Result;

/// It keeps nothing alive itself.
pub struct Pool<K, V: ?Sized>(Mutex<HashMap<K, Weak<V>>>);

impl<K, V: ?Sized> Default for Pool<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq, V: ?Sized> Pool<K, V> {
    /// The object of a key if it is still in use, and otherwise what `make` gives.
    pub fn get(&self, key: K, make: impl FnOnce() -> Result<Arc<V>>) -> Result<Arc<V>> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(found) = lock().get(&key).and_then(Weak::upgrade) {
            return Ok(found);
        }
        // With no lock held, since it may be slow, and may ask for its own parts.
        let made = make()?;
        let mut in_use = lock();
        in_use.retain(|_, it| it.strong_count() > 0);
        in_use.insert(key, Arc::downgrade(&made));
        Ok(made)
    }
}
