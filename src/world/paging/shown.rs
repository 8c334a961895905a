//! What the pages show just now, stand-ins and fades included.

use glam::{DVec2, IVec2, Vec2};

use super::bounds::PATCHES_SIDE;
use super::window::{WINDOW_PAGES, slot_of};
use super::{PatchBounds, Residency};
use crate::world::quadtree::{coarse_to_fine, parent_level};
use crate::world::{Chunk, ChunkKey};

impl Residency {
    /// Limits of all that is shown on a patch of 16 x 16 cells of `level`, its blend with the next
    /// level included. At level 0 that takes in any fine ground.
    #[inline]
    pub fn bounds(&self, mut level: usize, mut patch: IVec2) -> PatchBounds {
        loop {
            let chunk = patch >> PATCHES_SIDE.ilog2();
            if self.levels[level].window.holds(chunk) {
                let within = patch & (PATCHES_SIDE as i32 - 1);
                let patches = &self.patches[level * WINDOW_PAGES + slot_of(chunk.x, chunk.y)];
                return patches[within.y as usize][within.x as usize];
            }
            let Some(parent) = parent_level(level) else {
                return PatchBounds::default();
            };
            (level, patch) = (parent, patch >> 1);
        }
    }

    /// The height now shown by the finest level that has any, or 0 if none has.
    pub fn ground(&self, x: f64, z: f64) -> f32 {
        self.shown(
            self.finest_in_use(),
            DVec2::new(x, z),
            Chunk::surface_height,
        )
    }

    /// The same, or that of a lake or river over it.
    pub fn surface(&self, x: f64, z: f64) -> f32 {
        let depth_m = |chunk: &Chunk, cells| chunk.water_depth_m(cells).unwrap_or(0.0);
        self.ground(x, z) + self.shown(0, DVec2::new(x, z), depth_m)
    }

    /// The share of the ground round a point that trees claim, as it is now shown.
    pub fn shade(&self, point_m: DVec2) -> f32 {
        /// Its samples are about as far apart as trees are tall.
        const LEVEL: usize = 4;
        self.shown(LEVEL, point_m, Chunk::shade_near)
    }

    fn finest_in_use(&self) -> usize {
        coarse_to_fine(self.level_count()).next_back().unwrap_or(0)
    }

    /// The chunk that a page holds for `key`, and how far it has faded in.
    pub(super) fn held(&self, key: ChunkKey) -> Option<(&Chunk, f32)> {
        let page = &self.pages[usize::from(key.level) * WINDOW_PAGES + slot_of(key.x, key.z)];
        Some((page.chunk.as_ref().filter(|_| page.key == key)?, page.fade))
    }

    /// A value of the chunks at a point, from the level `finest` and those that stand in for it.
    fn shown(&self, finest: usize, point_m: DVec2, of: fn(&Chunk, Vec2) -> f32) -> f32 {
        let (mut value, mut unfilled) = (0.0, 1.0);
        for level in std::iter::successors(Some(finest), |&level| parent_level(level)) {
            let key = ChunkKey::containing(level, point_m);
            if let Some((chunk, fade)) = self.held(key) {
                let cells = key.cells_to(point_m);
                let share = fade * chunk.presence_at(cells);
                value += unfilled * share * of(chunk, cells);
                unfilled *= 1.0 - share;
                if unfilled == 0.0 {
                    break;
                }
            }
        }
        value
    }

    /// Whether the ground shown at a point is, in part, a coarser level that stands in for its own.
    pub fn is_standing_in(&self, point_m: DVec2) -> bool {
        let key = ChunkKey::containing(0, point_m);
        let (finest, slot) = (&self.levels[0], slot_of(key.x, key.z));
        self.pages[slot].key == key
            && (finest.fading.has(slot) || finest.missing.has(slot) && !finest.stale.has(slot))
    }
}
