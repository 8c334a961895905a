//! Tables that go by names of the user's choosing.

use std::borrow::Cow;
use std::ops::{Index, IndexMut};

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};

/// A scene's species, materials or kinds of scatter: a map that keeps its order.
///
/// Later entries lie over earlier ones, so two maps are equal only if their order is. Indexing takes
/// a name or a place, and panics if there is no such entry.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Named<T>(IndexMap<String, T>);

impl<T> Named<T> {
    /// The number of entries.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there is no entry.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether an entry has this name.
    pub fn contains_key(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// The entry of this name.
    pub fn get(&self, name: &str) -> Option<&T> {
        self.0.get(name)
    }

    /// The entry of this name, to change.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut T> {
        self.0.get_mut(name)
    }

    /// The name and the entry at a place, counted from 0.
    pub fn get_index(&self, index: usize) -> Option<(&String, &T)> {
        self.0.get_index(index)
    }

    /// The place of the entry of this name.
    pub fn get_index_of(&self, name: &str) -> Option<usize> {
        self.0.get_index_of(name)
    }

    /// The first name and entry.
    pub fn first(&self) -> Option<(&String, &T)> {
        self.0.first()
    }

    /// Adds an entry at the end, or replaces the one of that name in its place and returns it.
    pub fn insert(&mut self, name: impl Into<String>, entry: T) -> Option<T> {
        self.0.insert(name.into(), entry)
    }

    /// Takes an entry out. The others keep their order.
    pub fn remove(&mut self, name: &str) -> Option<T> {
        self.0.shift_remove(name)
    }

    /// The names with their entries, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&String, &T)> + Clone {
        self.0.iter()
    }

    /// The names, in order.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = &String> + Clone {
        self.0.keys()
    }

    /// The entries, in order.
    pub fn values(&self) -> impl ExactSizeIterator<Item = &T> + Clone {
        self.0.values()
    }

    /// The entries, in order, to change.
    pub fn values_mut(&mut self) -> impl ExactSizeIterator<Item = &mut T> {
        self.0.values_mut()
    }
}

impl<T> Default for Named<T> {
    fn default() -> Self {
        Self(IndexMap::new())
    }
}

impl<T: PartialEq> PartialEq for Named<T> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<T> FromIterator<(String, T)> for Named<T> {
    fn from_iter<I: IntoIterator<Item = (String, T)>>(entries: I) -> Self {
        Self(entries.into_iter().collect())
    }
}

impl<T> Extend<(String, T)> for Named<T> {
    fn extend<I: IntoIterator<Item = (String, T)>>(&mut self, entries: I) {
        self.0.extend(entries);
    }
}

impl<T> Index<&str> for Named<T> {
    type Output = T;

    fn index(&self, name: &str) -> &T {
        &self.0[name]
    }
}

impl<T> IndexMut<&str> for Named<T> {
    fn index_mut(&mut self, name: &str) -> &mut T {
        &mut self.0[name]
    }
}

impl<T> Index<usize> for Named<T> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        &self.0[index]
    }
}

impl<T> IndexMut<usize> for Named<T> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.0[index]
    }
}

impl<T: JsonSchema> JsonSchema for Named<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        IndexMap::<String, T>::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        IndexMap::<String, T>::json_schema(generator)
    }
}

#[cfg(test)]
mod tests {
    use crate::scene::Scene;

    #[test]
    fn the_order_of_entries_is_part_of_a_scene() {
        let mut scene = Scene::default();
        let soil = scene.materials.remove("soil").unwrap();
        scene.materials.insert("soil", soil);
        assert_ne!(scene, Scene::default());
        // Water gives the default materials a beach, but these are no longer the default.
        scene.set("water.level=0").unwrap();
        assert!(scene.materials.keys().eq(["turf", "rock", "snow", "soil"]));
    }
}
