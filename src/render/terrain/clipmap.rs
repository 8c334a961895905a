//! The ground on the GPU: a square of pages round the eye for each level.
//!
//! Each ring slot has its own, so that new chunks can be written while the last frame still reads
//! the old ones.

use ash::vk::Format;
use glam::{IVec2, UVec2};

use super::map_layers::MapLayers;
use crate::gpu::Access::ComputeWrite;
use crate::gpu::shaders::{self, Binding, GROUND_SIDE, GROUP_SIDE, PAGE_SIDE, PageJob};
use crate::gpu::{
    Bindings, Commands, Descriptor, Image, ImageDesc, Inputs, Kernel, Result, Sampling,
};
use crate::render::frame::{Plan, Ring};
use crate::world::paging::Page;
use crate::world::quadtree::{ALL_LEVELS, FINE_LEVELS, coarse_to_fine, exponent};
use crate::world::{CHUNK_CELLS, LEVELS};

pub const PAGES_PER_LEVEL: usize = (GROUND_SIDE / PAGE_SIDE).pow(2) as usize;

const _: () = assert!(
    shaders::GROUND_LEVELS as usize == LEVELS
        && shaders::FINE_LEVELS as usize == FINE_LEVELS
        && PAGE_SIDE as usize == CHUNK_CELLS
);

struct Slot {
    name: String,
    /// Heights, slopes, maps and water. They are made in the slot's first frame, and again when a
    /// scene needs other layers.
    images: [Option<Image>; 4],
    layers: MapLayers,
    /// What each page holds.
    revisions: [[u64; PAGES_PER_LEVEL]; ALL_LEVELS],
}

impl Slot {
    fn fit(&mut self, commands: &mut Commands, layers: MapLayers) -> Result<()> {
        use Sampling::{Nearest, Repeating};
        if layers == self.layers {
            return Ok(());
        }
        let (side, levels) = (GROUND_SIDE as u32, layers.levels);
        let maps = levels * layers.count() as usize;
        // A scene with no lake or river gets a single texel.
        let water_side = if layers.has_water { side } else { 1 };
        let images = [
            ("heights", Format::R32_SFLOAT, side, levels, Nearest),
            ("slopes", Format::R16G16_SFLOAT, side, levels, Repeating),
            ("maps", Format::R8G8B8A8_UNORM, side, maps, Repeating),
            (
                "water",
                Format::R16G16B16A16_SFLOAT,
                water_side,
                LEVELS,
                Nearest,
            ),
        ];
        for (held, (what, format, side, count, sampling)) in self.images.iter_mut().zip(images) {
            let desc = ImageDesc::storage(format, UVec2::splat(side))
                .array(count as u32)
                .sampled(sampling)
                .on_both_queues();
            let image = Image::new(commands.device(), &format!("{} {what}", self.name), desc)?;
            commands.retired().replace(held, Some(image));
        }
        (self.layers, self.revisions) = (layers, [[0; PAGES_PER_LEVEL]; ALL_LEVELS]);
        Ok(())
    }
}

pub struct Clipmap {
    ring: Ring<Slot>,
    kernel: Kernel,
}

impl Clipmap {
    pub fn new() -> Result<Self> {
        let ring = Ring::new(|slot| {
            Ok(Slot {
                name: format!("{slot} ground"),
                images: Default::default(),
                layers: MapLayers::default(),
                revisions: [[0; PAGES_PER_LEVEL]; ALL_LEVELS],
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
        let pages = plan.ground.all_pages();
        // For each level, a bit for each page.
        let mut stale = [0; ALL_LEVELS];
        let held = self.ring.revisions.as_flattened_mut();
        for (index, (held, page)) in held.iter_mut().zip(pages).enumerate() {
            let differs = std::mem::replace(held, page.revision) != page.revision;
            stale[index / PAGES_PER_LEVEL] |= u64::from(differs) << (index % PAGES_PER_LEVEL);
        }
        let images =
            (self.ring.images.each_ref()).map(|it| it.as_ref().expect("every scene needs layers"));
        images.iter().for_each(|image| commands.initialize(image));
        if stale == [0; ALL_LEVELS] {
            return Ok(());
        }
        commands.pass(c"ground_pages", |commands| {
            // Coarse levels first, since the finer ones fill their gaps from them.
            for level in coarse_to_fine(layers.levels) {
                if stale[level] != 0 {
                    let pages = &pages[level * PAGES_PER_LEVEL..][..PAGES_PER_LEVEL];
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
        let chunks = (pages.clone()).filter_map(|page| Some((page.key, page.chunk.as_deref()?)));
        let layers = self.ring.layers;
        let words = layers.chunk_words(level >= LEVELS);
        let data = commands.stage(4 * (chunks.clone().count() * words).max(1), |room| {
            for (room, (key, chunk)) in room.as_chunks_mut().0.chunks_exact_mut(words).zip(chunks) {
                layers.pack(key, chunk, room);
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
                data += u32::from(page.chunk.is_some()) * words as u32;
            }
        })?;

        let pipeline = self.kernel.get(commands, &[])?;
        let (jobs, data) = ((Binding::PageJobs, jobs), (Binding::PageData, data));
        commands.bind(&pipeline, &[self, &jobs, &data, &inputs])?;
        commands.push(&pipeline, &exponent(level));
        let groups = PAGE_SIDE as u32 / GROUP_SIDE;
        commands.dispatch([groups, groups, count]);
        Ok(())
    }
}

impl Bindings for Clipmap {
    fn get(&self, binding: Binding) -> Option<Descriptor> {
        let [heights, slopes, maps, water] = &self.ring.images;
        let image = match binding {
            Binding::GroundHeights => heights,
            Binding::GroundSlopes => slopes,
            Binding::GroundMaps => maps,
            Binding::GroundWater => water,
            _ => return None,
        };
        image.as_ref().map(Image::descriptor)
    }
}
