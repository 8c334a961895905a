//! What a world asks to have drawn, apart from its chunks.

use std::sync::Arc;

use glam::{DVec3, Vec3Swizzles};

use super::library::Library;
use super::lines::Lines;
use super::placed::{Placed, scatter_kinds};
use super::woods::Woods;
use crate::gpu::shaders::ScatterKind;
use crate::scene::Scene;
use crate::world::{ChunkKey, Error, World};

/// The parts are shared, so that one can tell which of them a new world changes.
#[derive(Default)]
pub struct Scenery {
    pub library: Arc<Library>,
    pub placed: Arc<[Placed]>,
    pub lines: Arc<Lines>,
    pub kinds: Vec<ScatterKind>,
    pub woods: Woods,
    pub has_volumes: bool,
}

impl Scenery {
    /// The scenery of `world`, which follows the `earlier` one whose scenery this is.
    pub fn following(&self, earlier: Option<&World>, world: &World) -> Result<Self, Error> {
        let scene = world.drawn_scene();
        let library = self
            .library
            .changed_for(scene)?
            .map_or(self.library.clone(), Arc::new);
        let names = |scene: &Scene| {
            scene
                .materials
                .keys()
                .chain(scene.species.keys())
                .cloned()
                .collect::<Vec<_>>()
        };
        let stands = |earlier: &World| {
            earlier.shares_ground_with(world)
                && earlier.scene().meshes == scene.meshes
                && names(earlier.scene()) == names(scene)
        };
        let placed = if Arc::ptr_eq(&library, &self.library) && earlier.is_some_and(stands) {
            self.placed.clone()
        } else {
            // Chunk by chunk: the world keeps few, and would make each again for every mesh on it.
            let mut meshes: Vec<_> = scene.meshes.iter().zip(0..).collect();
            meshes.sort_by_key(|(mesh, _)| {
                let key = ChunkKey::containing(0, DVec3::from(mesh.position).xz());
                (key.z, key.x)
            });
            let mut placed = Vec::new();
            for (mesh, index) in meshes {
                placed.extend(Placed::new(mesh, world, &library)?.map(|it| (index, it)));
            }
            placed.sort_by_key(|&(index, _): &(usize, _)| index);
            placed.into_iter().map(|(_, placed)| placed).collect()
        };
        let has_same_lines = |earlier: &World| {
            stands(earlier)
                && earlier.drawn_scene().lines == scene.lines
                && earlier.scene().seed == scene.seed
        };
        let lines = if Arc::ptr_eq(&library, &self.library) && earlier.is_some_and(has_same_lines) {
            self.lines.clone()
        } else {
            Arc::new(Lines::new(scene, &library)?)
        };
        Ok(Self {
            lines,
            kinds: scatter_kinds(scene, &library),
            woods: Woods::new(scene, &library),
            library,
            placed,
            has_volumes: !scene.volumes.is_empty(),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.placed.is_empty()
            && self.lines.count() == 0
            && self.kinds.is_empty()
            && self.woods.is_empty()
            && !self.has_volumes
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use super::*;
    use crate::scene::Mesh;
    use crate::world::{Chunk, ChunkSource};

    /// Gives the same chunk everywhere, and counts.
    struct Counting(Chunk, AtomicUsize);

    impl ChunkSource for Counting {
        fn load(&self, _: ChunkKey) -> Result<Option<Chunk>, Error> {
            self.1.fetch_add(1, Relaxed);
            Ok(Some(self.0.clone()))
        }

        fn concurrency(&self) -> usize {
            1
        }
    }

    #[test]
    fn meshes_in_any_order_load_each_chunk_once() {
        let mut scene = Scene::default();
        let key = ChunkKey {
            level: 0,
            x: 0,
            z: 0,
        };
        let chunk = World::open(scene.clone())
            .unwrap()
            .source()
            .load(key)
            .unwrap()
            .unwrap();
        // Three passes over more chunks than a world keeps.
        let places = (0..300).map(|index| [f64::from(index % 100) * 64.0 + 9.0, 0.0, 9.0]);
        scene.meshes = places
            .clone()
            .map(|position| Mesh {
                position,
                ..Mesh::default()
            })
            .collect();
        let source = Arc::new(Counting(chunk, AtomicUsize::new(0)));
        let world = World::with_source(scene, source.clone()).unwrap();
        let scenery = Scenery::default().following(None, &world).unwrap();
        assert_eq!(source.1.load(Relaxed), 100);
        assert!(
            scenery
                .placed
                .iter()
                .map(|it| it.origin_m.x)
                .eq(places.map(|it| it[0]))
        );
    }
}
