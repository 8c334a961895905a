//! What follows when pages change: new revisions, and new bounds.

use std::sync::atomic::{AtomicU64, Ordering};

use glam::IVec2;

use super::Residency;
use super::bounds::PATCHES_SIDE;
use super::window::{Slots, WINDOW_PAGES, slot_of};
use crate::world::quadtree::{LEVELS, coarse_to_fine, parent_level};

impl Residency {
    /// Gives new revisions and bounds to the pages that changed and to those that they show through.
    pub(super) fn publish(&mut self) {
        let (mut changed_parents, mut has_changed) = (Slots::default(), false);
        for level in coarse_to_fine(self.level_count()) {
            let mut changed = std::mem::take(&mut self.levels[level].changed);
            let window = self.levels[level].window;
            for slot in if changed_parents.0 == 0 {
                changed
            } else {
                Slots::ALL
            } {
                let key = window.key(slot);
                let parent_slot = slot_of(key.x >> 1, key.z >> 1);
                if !changed.has(slot) && !changed_parents.has(parent_slot) {
                    continue;
                }
                let index = level * WINDOW_PAGES + slot;
                let own = self.ledgers[index].own.as_ref().map(|loaded| loaded.blocks);
                let inherited = match parent_level(level) {
                    Some(parent) => self.ledgers[parent * WINDOW_PAGES + parent_slot]
                        .shown
                        .inherited([key.x, key.z].map(|along| (along & 1) as usize)),
                    None => own.unwrap_or_default(),
                };
                let blended = own.map_or(inherited, |own| own.union(&inherited));
                self.patches[index] = blended.patches();
                let opaque = self.pages[index].fade == 1.0 && level < LEVELS;
                if changed.has(slot) || !opaque {
                    changed.set(slot, true);
                    self.ledgers[index].shown = own.filter(|_| opaque).unwrap_or(blended);
                    self.pages[index].revision = next_revision();
                }
            }
            changed_parents = changed;
            has_changed |= changed.0 != 0;
        }
        if has_changed {
            self.widen_base_bounds();
        }
    }

    /// Grass is culled and counted by the bounds of level 0, so they must hold the fine ground too.
    fn widen_base_bounds(&mut self) {
        for index in LEVELS * WINDOW_PAGES..self.level_count() * WINDOW_PAGES {
            let (key, Some(loaded)) = (self.pages[index].key, &self.ledgers[index].own) else {
                continue;
            };
            let (base, first) = (key.base(), IVec2::new(key.x, key.z) * PATCHES_SIDE as i32);
            let patches = &mut self.patches[slot_of(base.x, base.z)];
            for (z, row) in (0..).zip(loaded.blocks.patches()) {
                for (x, bounds) in (0..).zip(row) {
                    let at = (first + IVec2::new(x, z)) >> key.depth() as i32;
                    let at = (at & (PATCHES_SIDE as i32 - 1)).as_usizevec2();
                    patches[at.y][at.x] = patches[at.y][at.x].union(bounds);
                }
            }
        }
    }
}

pub(super) fn next_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
