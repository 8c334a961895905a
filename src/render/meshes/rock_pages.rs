//! Follows the resident chunks: keeps the rock of the near ones in the meshlet pool.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles, Vec4};
use range_alloc::RangeAllocator;

use super::library::ROCK_MESH_MATERIAL;
use super::meshlets::Meshlets;
use crate::gpu::shaders::{Instance, NO_MATERIAL, ROCK_BAND, ROCK_RANGE};
use crate::math::smoothstep;
use crate::world::paging::{PackedRock, Page};
use crate::world::{ChunkKey, LEVELS};

/// Pages along the side of each level's window.
const WINDOW_SIDE: usize = 8;
pub const WINDOW_PAGES: usize = WINDOW_SIDE * WINDOW_SIDE;

/// Where the eye is, by the ground's measure of distance.
#[derive(Clone, Copy)]
pub struct Eye {
    pub point_m: DVec2,
    pub height_m: f32,
}

impl Eye {
    /// Whether any of a chunk lies near enough for its rock to be drawn, and `spare` cells more.
    fn sees(self, key: ChunkKey, spare: f32) -> bool {
        let gap_m = self
            .point_m
            .clamp(key.corner_m(), key.corner_m() + key.size_m())
            - self.point_m;
        // Rock starts a little before its chunk, and the top level gives way to none.
        let reach_m = (ROCK_RANGE + ROCK_BAND + 1.0 + spare) * key.spacing_m() as f32;
        usize::from(key.level) == LEVELS - 1
            || gap_m.as_vec2().extend(self.height_m).length() < reach_m
    }
}

/// The rock of one chunk, on the GPU.
pub struct Held {
    pub key: ChunkKey,
    pub rock: Arc<PackedRock>,
    meshlets: Range<u32>,
}

/// How a level of rock stands with its neighbours; see `meshes/rock_levels.glsl`.
pub struct Standing {
    pub arrival: f32,
    pub relief: f32,
    pub end_m: f32,
}

pub struct RockPages {
    /// One for each page.
    held: Vec<Option<Held>>,
    /// The least relief of any chunk of each level. Were neighbours to differ, they would part.
    reliefs: [f32; LEVELS],
    room: RangeAllocator<u32>,
    /// Whether a chunk found no room, and none has been freed since.
    full: bool,
}

impl RockPages {
    /// `room` is the part of the meshlet pool that models do not take.
    pub fn new(room: Range<u32>) -> Self {
        Self {
            held: (0..LEVELS * WINDOW_PAGES).map(|_| None).collect(),
            reliefs: [0.0; LEVELS],
            room: RangeAllocator::new(room),
            full: false,
        }
    }

    /// Drops the rock that is no longer wanted, and appends to `uploads` each new run of meshlets
    /// with its place in the pool.
    pub fn update(&mut self, pages: &[Page], eye: Eye, uploads: &mut Vec<(u32, Meshlets)>) {
        /// Rock is kept this many cells beyond its range, so that an eye at the limit loads it once.
        const KEPT_CELLS: f32 = 16.0;
        for (page, slot) in pages.iter().zip(&mut self.held) {
            let current = |held: &Held| {
                (page.rock.as_ref()).is_some_and(|rock| Arc::ptr_eq(rock, &held.rock))
            };
            if let Some(held) =
                slot.take_if(|held| !current(held) || !eye.sees(held.key, KEPT_CELLS))
            {
                self.room.free_range(held.meshlets);
                self.full = false;
            }
        }
        // Coarse levels come first, so that a full pool costs detail and leaves no hole.
        for (page, slot) in pages.iter().zip(&mut self.held).rev() {
            let Some(rock) = page.rock.as_ref().filter(|_| slot.is_none()) else {
                continue;
            };
            if self.full || !eye.sees(page.key, 0.0) {
                continue;
            }
            let Ok(range) = self.room.allocate_range(rock.meshlets.len() as u32) else {
                log::debug!(
                    "no room for the rock of {:?}; a coarser level stands in",
                    page.key
                );
                self.full = true;
                continue;
            };
            uploads.push((range.start, Meshlets::of_rock(rock, ROCK_MESH_MATERIAL)));
            *slot = Some(Held {
                key: page.key,
                rock: rock.clone(),
                meshlets: range,
            });
        }
        let mut reliefs = [1.0f32; LEVELS];
        for (_, &Held { key, .. }) in self.iter() {
            let least = &mut reliefs[usize::from(key.level)];
            *least = least.min(self.relief(key, pages, eye));
        }
        self.reliefs = reliefs;
    }

    /// The rock of the page with this index.
    pub fn get(&self, index: usize) -> Option<&Held> {
        self.held[index].as_ref()
    }

    /// Each chunk's rock, with the index of its page.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &Held)> {
        self.held
            .iter()
            .enumerate()
            .filter_map(|(index, held)| Some((index, held.as_ref()?)))
    }

    /// How far the finer chunks in view have arrived to take the place of the chunk `key`.
    fn relief(&self, key: ChunkKey, pages: &[Page], eye: Eye) -> f32 {
        if key.level == 0 {
            return 0.0;
        }
        let relieves = |corner: i32| {
            let child = ChunkKey {
                level: key.level - 1,
                x: 2 * key.x + (corner & 1),
                z: 2 * key.z + (corner >> 1),
            };
            let wrap = |along: i32| along.rem_euclid(WINDOW_SIDE as i32) as usize;
            let index = usize::from(child.level) * WINDOW_PAGES
                + wrap(child.z) * WINDOW_SIDE
                + wrap(child.x);
            let is_drawn = |page: &Page| {
                page.chunk.is_some() && (page.rock.is_none() || self.held[index].is_some())
            };
            match &pages[index] {
                _ if !eye.sees(child, 0.0) => 1.0,
                page if page.key == child && is_drawn(page) => smoothstep(0.5, 1.0, page.fade),
                _ => 0.0,
            }
        };
        (0..4).map(relieves).fold(1.0, f32::min)
    }

    /// A chunk swells in over the first half of its page's fade, and the coarser level makes way
    /// over the second.
    pub fn standing(&self, page: &Page) -> Standing {
        let level = usize::from(page.key.level);
        Standing {
            arrival: smoothstep(0.0, 0.5, page.fade),
            relief: self.reliefs[level],
            end_m: if level == LEVELS - 1 {
                1e9
            } else {
                ROCK_RANGE * page.key.spacing_m() as f32
            },
        }
    }
}

impl Held {
    /// The distance at which it starts to take over from the finer level.
    pub fn start_m(&self) -> f32 {
        if self.key.level == 0 {
            0.0
        } else {
            (ROCK_RANGE - ROCK_BAND) * self.key.spacing_m() as f32 / 2.0
        }
    }

    pub fn origin_m(&self) -> DVec3 {
        self.key.corner_m().extend(0.0).xzy()
    }

    pub fn instance(&self, standing: &Standing, origin_m: DVec3) -> Instance {
        let (position, spacing_m) = (
            (self.origin_m() - origin_m).as_vec3(),
            self.key.spacing_m() as f32,
        );
        Instance {
            rotation: Vec4::W,
            sphere: self.rock.sphere + position.extend(spacing_m),
            position,
            scale: 1.0,
            tint: Vec3::ONE,
            material: NO_MATERIAL,
            variant: self.meshlets.start,
            rock_meshlets: self.meshlets.len() as u32,
            rock_spacing_m: spacing_m,
            rock_arrival: standing.arrival,
            rock_relief: standing.relief,
            rock_end_m: standing.end_m,
            ..Instance::zeroed()
        }
    }
}
