//! The layers that a scene needs in the clipmap, and a chunk in the form that `pages.comp` reads.

use crate::gpu::shaders::MAP_MATERIALS;
use crate::scene::Scene;
use crate::world::chunk::SAMPLES;
use crate::world::water::WaterSample;
use crate::world::{Chunk, ChunkKey, GroundSample, HEIGHTS_SIDE};

/// The layers that each level of the maps has. Each takes 1 MiB for each level in a ring slot.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct MapLayers {
    /// With those of fine ground.
    pub levels: usize,
    materials: usize,
    species: usize,
    trees: usize,
    /// Lakes and rivers have an image of their own, which takes 20 MiB.
    pub has_water: bool,
}

impl MapLayers {
    pub fn of(scene: &Scene, levels: usize) -> Self {
        Self {
            levels,
            materials: scene.materials.len().div_ceil(4),
            species: scene.species.len().div_ceil(4),
            trees: scene.trees.len().div_ceil(4),
            has_water: scene.water.has_bodies(),
        }
    }

    pub fn first_of_species(self) -> i32 {
        MAP_MATERIALS + self.materials as i32
    }

    pub fn first_of_trees(self) -> i32 {
        self.first_of_species() + self.species as i32
    }

    pub fn count(self) -> i32 {
        self.first_of_trees() + self.trees as i32
    }

    /// The words that [`Self::pack`] writes for each chunk of a level.
    pub fn chunk_words(self, is_fine: bool) -> usize {
        let last_planes = match is_fine {
            true => 1,
            false => 2 * usize::from(self.has_water),
        };
        HEIGHTS_SIDE.pow(2) + SAMPLES * (self.count() as usize + last_planes)
    }

    /// Writes the heights, a plane of words for each map, and last the presence or the water.
    pub fn pack(self, key: ChunkKey, chunk: &Chunk, room: &mut [[u8; 4]]) {
        let (heights, room) = room.split_at_mut(chunk.heights.len());
        heights.copy_from_slice(bytemuck::cast_slice(&chunk.heights));
        let (maps, last) = room.split_at_mut(SAMPLES * self.count() as usize);
        let (tint, maps) = maps.split_at_mut(SAMPLES);
        let (materials, maps) = maps.split_at_mut(SAMPLES * self.materials);
        let (species, trees) = maps.split_at_mut(SAMPLES * self.species);

        let samples = chunk.samples.iter();
        fill(
            tint,
            samples.map(|it| [it.tint[0], it.tint[1], it.tint[2], it.stature]),
        );
        fill_weights(materials, chunk, |it| &it.materials, &chunk.later_materials);
        fill_weights(species, chunk, |it| &it.species, &chunk.later_species);
        for (four, plane) in trees.chunks_mut(SAMPLES).enumerate() {
            fill(plane, chunk.trees.iter().map(|it| it.as_chunks().0[four]));
        }
        if key.depth() > 0 {
            fill(last, chunk.presence.iter().map(|&it| [it; 4]));
        } else {
            let dry = WaterSample::dry(key.spacing_m() as f32);
            for (index, words) in last.as_chunks_mut::<2>().0.iter_mut().enumerate() {
                *words = bytemuck::cast(*chunk.water.get(index).unwrap_or(&dry));
            }
        }
    }
}

/// Fills planes with the eight weights of each sample, and then with the later ones.
fn fill_weights(
    room: &mut [[u8; 4]],
    chunk: &Chunk,
    first: impl Fn(&GroundSample) -> &[u8; 8],
    later: &[[u8; 4]],
) {
    let (planes, rest) = room.split_at_mut(room.len().min(2 * SAMPLES));
    for (four, plane) in planes.chunks_mut(SAMPLES).enumerate() {
        fill(
            plane,
            chunk.samples.iter().map(|it| first(it).as_chunks().0[four]),
        );
    }
    fill(rest, later.iter().copied());
}

/// A chunk of an earlier scene, or from a host's own source, may have too few words. The rest are 0.
fn fill(room: &mut [[u8; 4]], words: impl ExactSizeIterator<Item = [u8; 4]>) {
    let (known, unknown) = room.split_at_mut(words.len().min(room.len()));
    known
        .iter_mut()
        .zip(words)
        .for_each(|(room, word)| *room = word);
    unknown.fill([0; 4]);
}
