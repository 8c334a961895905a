//! The ground on the GPU: a square of pages round the eye for each level.
//!
//! Each ring slot has its own, so that new chunks can be written while the last frame still reads
//! the old ones.

use std::mem::offset_of;
use std::sync::Arc;

use ash::vk::Format;
use glam::{IVec2, UVec2};

use crate::gpu::Access::ComputeWrite;
use crate::gpu::shaders::{self, Binding, GROUP_SIDE, PAGE_SIDE, PageJob};
use crate::gpu::{
    Bindings, Commands, Descriptor, Device, Image, ImageDesc, Inputs, Kernel, Result, Sampling,
};
use crate::render::frame::{Plan, Ring};
use crate::scene::{MAX_SPECIES, Scene};
use crate::world::chunk::SAMPLES;
use crate::world::paging::Page;
use crate::world::quadtree::spacing_m;
use crate::world::water::WaterSample;
use crate::world::{CHUNK_CELLS, GroundSample, HEIGHTS_SIDE, LEVELS};

pub const PAGES_PER_LEVEL: usize = (shaders::GROUND_SIDE / PAGE_SIDE).pow(2) as usize;

/// The heights and samples of a chunk, which is how it starts in `pages.comp`'s form.
const CHUNK_BYTES: usize = 4 * HEIGHTS_SIDE.pow(2) + SAMPLES * size_of::<GroundSample>();

const _: () =
    assert!(shaders::GROUND_LEVELS as usize == LEVELS && PAGE_SIDE as usize == CHUNK_CELLS);
const _: () = assert!(
    size_of::<GroundSample>() == 4 * shaders::SAMPLE_WORDS as usize
        && offset_of!(GroundSample, species) == 4 * shaders::WORD_SPECIES as usize
        && offset_of!(GroundSample, materials) == 4 * shaders::WORD_MATERIALS as usize
        && offset_of!(GroundSample, tint) == 4 * shaders::WORD_TINT as usize
);

/// The layers that each level of the maps has. Each takes 10 MiB in a ring slot.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct MapLayers {
    materials: usize,
    species: usize,
    trees: usize,
    /// Lakes and rivers have an image of their own, which takes 20 MiB.
    has_water: bool,
}

impl MapLayers {
    pub fn of(scene: &Scene) -> Self {
        Self {
            materials: scene.materials.len().div_ceil(4),
            species: scene.species.len().div_ceil(4),
            trees: scene.trees.len().div_ceil(4),
            has_water: scene.water.has_bodies(),
        }
    }

    pub fn first_of_species(self) -> i32 {
        shaders::MAP_MATERIALS + self.materials as i32
    }

    pub fn first_of_trees(self) -> i32 {
        self.first_of_species() + self.species as i32
    }

    pub fn count(self) -> i32 {
        self.first_of_trees() + self.trees as i32
    }

    /// The planes of the species that a sample has no room for.
    fn later_species(self) -> usize {
        self.species.saturating_sub(MAX_SPECIES / 4)
    }

    /// Where a chunk's water starts in `pages.comp`'s form, or 0 in a scene with none.
    pub fn water_word(self) -> i32 {
        i32::from(self.has_water) * (self.dry_bytes() / 4) as i32
    }

    /// The size of a chunk in that form, without its water.
    fn dry_bytes(self) -> usize {
        CHUNK_BYTES + 4 * SAMPLES * (self.later_species() + self.trees)
    }

    fn chunk_bytes(self) -> usize {
        self.dry_bytes() + usize::from(self.has_water) * SAMPLES * size_of::<WaterSample>()
    }
}

struct Slot {
    name: String,
    heights: Image,
    slopes: Image,
    /// Made in the slot's first frame, and again when a scene needs other layers.
    maps: Option<Image>,
    /// As the maps. A scene with no lake or river gets a single texel.
    water: Option<Image>,
    layers: MapLayers,
    /// What each page holds.
    revisions: [[u64; PAGES_PER_LEVEL]; LEVELS],
}

fn levels(format: Format, layers: i32, sampling: Sampling) -> ImageDesc {
    ImageDesc::storage(format, UVec2::splat(shaders::GROUND_SIDE as u32))
        .array((layers * shaders::GROUND_LEVELS) as u32)
        .sampled(sampling)
        .on_both_queues()
}

impl Slot {
    fn fit(&mut self, commands: &mut Commands, layers: MapLayers) -> Result<()> {
        if layers != self.layers {
            let desc = levels(Format::R8G8B8A8_UNORM, layers.count(), Sampling::Repeating);
            let maps = Image::new(commands.device(), &format!("{} maps", self.name), desc)?;
            commands.retired().replace(&mut self.maps, Some(maps));
            let side = if layers.has_water {
                shaders::GROUND_SIDE as u32
            } else {
                1
            };
            let desc = ImageDesc::storage(Format::R16G16B16A16_SFLOAT, UVec2::splat(side))
                .array(LEVELS as u32)
                .sampled(Sampling::Nearest)
                .on_both_queues();
            let water = Image::new(commands.device(), &format!("{} water", self.name), desc)?;
            commands.retired().replace(&mut self.water, Some(water));
            (self.layers, self.revisions) = (layers, [[0; PAGES_PER_LEVEL]; LEVELS]);
        }
        Ok(())
    }
}

pub struct Clipmap {
    ring: Ring<Slot>,
    kernel: Kernel,
}

impl Clipmap {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let ring = Ring::new(|slot| {
            let name = format!("{slot} ground");
            let image = |what: &str, format: Format, sampling: Sampling| {
                Image::new(
                    device,
                    &format!("{name} {what}"),
                    levels(format, 1, sampling),
                )
            };
            Ok(Slot {
                heights: image("heights", Format::R32_SFLOAT, Sampling::Nearest)?,
                slopes: image("slopes", Format::R16G16_SFLOAT, Sampling::Repeating)?,
                maps: None,
                water: None,
                layers: MapLayers::default(),
                revisions: [[0; PAGES_PER_LEVEL]; LEVELS],
                name,
            })
        })?;
        Ok(Self {
            ring,
            kernel: Kernel::new(&shaders::TERRAIN_PAGES_COMP),
        })
    }

    /// Writes the pages that differ from the plan's.
    pub fn write(
        &mut self,
        commands: &mut Commands,
        plan: &Plan,
        layers: MapLayers,
        inputs: Inputs,
    ) -> Result<()> {
        self.ring.turn_to(plan);
        self.ring.fit(commands, layers)?;
        let pages = plan.ground.pages();
        // For each level, a bit for each page.
        let mut stale = [0; LEVELS];
        let held = self.ring.revisions.as_flattened_mut();
        for (index, (held, page)) in held.iter_mut().zip(pages).enumerate() {
            let differs = std::mem::replace(held, page.revision) != page.revision;
            stale[index / PAGES_PER_LEVEL] |= u64::from(differs) << (index % PAGES_PER_LEVEL);
        }
        let [maps, water] = [&self.ring.maps, &self.ring.water]
            .map(|it| it.as_ref().expect("every scene needs layers"));
        let images = [&self.ring.heights, &self.ring.slopes, maps, water];
        images.iter().for_each(|image| commands.initialize(image));
        if stale == [0; LEVELS] {
            return Ok(());
        }
        commands.pass(c"ground_pages", |commands| {
            // Coarse levels first, since the finer ones fill their gaps from them.
            for (level, pages) in pages.chunks(PAGES_PER_LEVEL).enumerate().rev() {
                if stale[level] != 0 {
                    self.write_level(commands, inputs, level, pages, stale[level])?;
                    commands.barrier(&images.map(|image| (image as _, ComputeWrite, ComputeWrite)));
                }
            }
            Ok(())
        })
    }

    /// Chunks are read straight from host memory, once.
    fn write_level(
        &self,
        commands: &mut Commands,
        inputs: Inputs,
        level: usize,
        pages: &[Page],
        stale: u64,
    ) -> Result<()> {
        let pages = (0..)
            .zip(pages)
            .filter(|(slot, _)| stale >> slot & 1 == 1)
            .map(|(_, page)| page);
        let chunks = pages.clone().filter_map(|page| page.chunk.as_deref());
        let layers = self.ring.layers;
        let chunk_bytes = layers.chunk_bytes();
        let data = commands.stage((chunks.clone().count() * chunk_bytes).max(4), |room| {
            for (room, chunk) in room.chunks_exact_mut(chunk_bytes).zip(chunks) {
                let (room, water_room) = room.split_at_mut(layers.dry_bytes());
                let dry = WaterSample::dry(spacing_m(level) as f32);
                for (index, room) in water_room.chunks_exact_mut(size_of_val(&dry)).enumerate() {
                    room.copy_from_slice(bytemuck::bytes_of(
                        chunk.water.get(index).unwrap_or(&dry),
                    ));
                }
                let (room, planes) = room.split_at_mut(CHUNK_BYTES);
                let (later_room, tree_room) =
                    planes.split_at_mut(4 * SAMPLES * layers.later_species());
                let (heights, samples) = room.split_at_mut(size_of_val(&*chunk.heights));
                heights.copy_from_slice(bytemuck::cast_slice(&chunk.heights));
                samples.copy_from_slice(bytemuck::cast_slice(&chunk.samples));
                // A chunk of an earlier scene, or from a host's own source, has other species.
                let later = chunk.later_species.as_flattened();
                let (known, unknown) = later_room.split_at_mut(later.len().min(later_room.len()));
                known.copy_from_slice(&later[..known.len()]);
                unknown.fill(0);
                for (index, word) in tree_room.as_chunks_mut::<4>().0.iter_mut().enumerate() {
                    let weights = chunk.trees.get(index % SAMPLES);
                    *word = weights.map_or([0; 4], |it| it.as_chunks().0[index / SAMPLES]);
                }
            }
        })?;
        let count = stale.count_ones();
        let jobs = commands.stage(count as usize * size_of::<PageJob>(), |room| {
            let mut data = 0;
            for (room, page) in room.chunks_exact_mut(size_of::<PageJob>()).zip(pages) {
                let job = PageJob {
                    chunk: IVec2::new(page.key.x, page.key.z),
                    data,
                    fade: page.fade,
                };
                room.copy_from_slice(bytemuck::bytes_of(&job));
                data += u32::from(page.chunk.is_some()) * (chunk_bytes / 4) as u32;
            }
        })?;

        let pipeline = self.kernel.get(commands, &[])?;
        let (jobs, data) = ((Binding::PageJobs, jobs), (Binding::PageData, data));
        commands.bind(&pipeline, &[self, &jobs, &data, &inputs])?;
        commands.push(&pipeline, &(level as i32));
        let groups = PAGE_SIDE as u32 / GROUP_SIDE;
        commands.dispatch([groups, groups, count]);
        Ok(())
    }
}

impl Bindings for Clipmap {
    fn get(&self, binding: Binding) -> Option<Descriptor> {
        Some(match binding {
            Binding::GroundHeights => self.ring.heights.descriptor(),
            Binding::GroundSlopes => self.ring.slopes.descriptor(),
            Binding::GroundMaps => self.ring.maps.as_ref()?.descriptor(),
            Binding::GroundWater => self.ring.water.as_ref()?.descriptor(),
            _ => return None,
        })
    }
}
