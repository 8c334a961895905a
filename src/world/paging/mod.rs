//! Keeps the chunks about the eye loaded, as the pages of a toroidal clipmap.
//!
//! Each level has a window of 8 x 8 pages. A page shows `mix(parent, chunk, fade)`, or its parent
//! alone while it has no chunk, so the ground is whole from the moment the top level is in.
//! Fine levels have windows too, in a world that has any, but ask only for the chunks that level 0 lists.

mod bounds;
mod exchange;
mod loader;
mod publish;
mod rock;
mod shown;
#[cfg(test)]
mod tests;
mod window;

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{DVec2, Vec2, Vec3Swizzles};

use self::bounds::{Blocks, Patches};
pub(crate) use self::bounds::{PATCH_CELLS, PatchBounds};
use self::loader::{Loaded, Loader, Outcome};
use self::publish::next_revision;
pub(crate) use self::rock::PackedRock;
pub(crate) use self::window::WANTED_CELLS;
use self::window::{Slots, WINDOW_PAGES, Window};
use super::quadtree::{ALL_LEVELS, LEVELS, REACH_M, coarse_to_fine};
use super::retry::{Backoff, Retries};
use super::shape::Rect;
use super::{Chunk, ChunkKey, Error, World};
use crate::Camera;

/// How long a chunk that arrives in view takes to replace its parent.
const FADE_S: f32 = 0.5;
/// A wait for the ground says this often how much is left.
const TELL_EVERY: Duration = Duration::from_secs(5);
const TOP: usize = LEVELS - 1;

/// One square of the clipmap.
#[derive(Clone, Debug)]
pub(crate) struct Page {
    pub key: ChunkKey,
    pub chunk: Option<Arc<Chunk>>,
    /// The chunk's rock, if it has any.
    pub rock: Option<Arc<PackedRock>>,
    /// The chunk's share in what is shown: 0 without one.
    pub fade: f32,
    /// Changes whenever what the page shows does. No two are alike, and none is 0.
    pub revision: u64,
}

/// What is known of a page besides what it shows.
#[derive(Default)]
struct Ledger {
    own: Option<Box<Loaded>>,
    /// Bounds of the chunk and of whatever shows through it.
    shown: Blocks,
    /// The epoch of the chunk's source.
    epoch: u64,
    backoff: Backoff,
    retry_at_s: f64,
}

/// The state of one window, as sets of pages, so that a steady frame touches no page.
#[derive(Clone, Copy)]
struct Level {
    window: Window,
    wanted: Slots,
    /// The present source has not answered for these.
    missing: Slots,
    /// Missing, but with a chunk from an earlier source.
    stale: Slots,
    /// Missing, and waiting to be tried again.
    failed: Slots,
    fading: Slots,
    /// In need of a new revision and new bounds.
    changed: Slots,
}

impl Level {
    fn pending(&self) -> Slots {
        Slots(self.wanted.0 & self.missing.0)
    }
}

/// The chunks that are resident about one camera.
pub(crate) struct Residency {
    world: World,
    /// Counts the sources that this has had.
    epoch: u64,
    /// The edits of the world that have been acted on.
    edits: u64,
    loader: Loader,
    /// Whether the loader may hold requests or outcomes.
    loading: bool,
    /// Swapped with the loader's list, so that neither is allocated again.
    outcomes: Vec<Outcome>,
    levels: [Level; ALL_LEVELS],
    pages: Vec<Page>,
    ledgers: Vec<Ledger>,
    patches: Vec<Patches>,
    eye_m: DVec2,
    eye_height_m: f32,
    /// The way the eye looks plus the way it moves, each of unit length at most.
    interest: Vec2,
    clock_s: f64,
}

impl Residency {
    /// Nothing is loaded until the first update.
    pub fn new(world: &World) -> Self {
        let none = Slots::default();
        let levels: [Level; ALL_LEVELS] = std::array::from_fn(|level| Level {
            window: Window::about(level, DVec2::ZERO),
            wanted: none,
            missing: Slots::ALL,
            stale: none,
            failed: none,
            fading: none,
            changed: none,
        });
        let keys = levels
            .iter()
            .flat_map(|level| Slots::ALL.map(|slot| level.window.key(slot)));
        let pages: Vec<_> = keys
            .map(|key| Page {
                key,
                chunk: None,
                rock: None,
                fade: 0.0,
                revision: next_revision(),
            })
            .collect();
        let mut edits = 0;
        world.edits_since(&mut edits);
        Self {
            world: world.clone(),
            epoch: 1,
            edits,
            loader: Loader::new(world),
            loading: false,
            outcomes: Vec::new(),
            levels,
            ledgers: pages.iter().map(|_| Ledger::default()).collect(),
            patches: vec![Patches::default(); pages.len()],
            pages,
            eye_m: DVec2::ZERO,
            eye_height_m: 0.0,
            interest: Vec2::ZERO,
            clock_s: 0.0,
        }
    }

    /// Takes chunks from `world` from now on. The old ones are shown until they are replaced.
    pub fn set_world(&mut self, world: &World) {
        if self.world.shares_ground_with(world) {
            return;
        }
        let area = world.changes_since(&self.world);
        for level in LEVELS + world.fine_levels()..self.level_count() {
            Slots::ALL.for_each(|slot| self.vacate(level, slot));
            self.levels[level].wanted = Slots::default();
        }
        let mut changed = self.world.edits_since(&mut self.edits);
        changed.push(area);
        self.world = world.clone();
        self.edits = 0;
        world.edits_since(&mut self.edits);
        self.outdate(&changed);
    }

    /// Asks again for the chunks that feel a change in any of these areas.
    fn outdate(&mut self, changed: &[Rect]) {
        self.epoch += 1;
        self.loader.set_source(&self.world, self.epoch);
        for (level, pages) in self.levels.iter_mut().zip(self.pages.chunks(WINDOW_PAGES)) {
            level.failed = Slots::default();
            for (slot, Page { key, chunk, .. }) in pages.iter().enumerate() {
                if changed.iter().any(|&area| key.feels(area)) {
                    level.missing.set(slot, true);
                    level.stale.set(slot, chunk.is_some());
                }
            }
        }
    }

    /// Returns whether the host has made any since the last frame.
    fn take_edits(&mut self) -> bool {
        let edits = self.world.edits_since(&mut self.edits);
        if !edits.is_empty() {
            self.outdate(&edits);
        }
        !edits.is_empty()
    }

    /// Waits for the finest chunks of a small edit, which are the first in line, so that it shows at once.
    fn await_edit(&mut self) -> Result<(), Error> {
        /// An edit at a corner touches this many.
        const MOST: u32 = 4;
        let outdated = |level: &Level| level.pending().0 & !level.failed.0;
        let has_holes = self
            .levels
            .iter()
            .any(|it| it.pending().0 & !it.stale.0 != 0);
        let finest =
            coarse_to_fine(self.level_count()).rfind(|&it| outdated(&self.levels[it]) != 0);
        let is_quick = |&level: &usize| {
            outdated(&self.levels[level]).count_ones() <= MOST
                && self.world.source().patience().is_zero()
        };
        if let Some(level) = finest.filter(is_quick).filter(|_| !has_holes) {
            self.exchange(true)?;
            while outdated(&self.levels[level]) != 0 {
                self.loader.wait()?;
                self.exchange(true)?;
            }
        }
        Ok(())
    }

    /// Follows the camera, takes in what has been loaded and asks for what is missing. It blocks
    /// only for the nearest chunks of a host's edit.
    pub fn update(&mut self, camera: &Camera, dt_s: f32) {
        self.clock_s += f64::from(dt_s);
        let is_edited = self.take_edits();
        self.follow(camera);
        self.fade(dt_s / FADE_S);
        let edit = if is_edited { self.await_edit() } else { Ok(()) };
        if let Err(cause) = edit.and(self.exchange(false)) {
            self.world.complain(&cause);
        }
        self.eye_height_m = self.height_above_ground(camera);
        self.publish();
    }

    /// Blocks until every wanted chunk is in and fully shown.
    pub fn finish(&mut self, camera: &Camera) -> Result<(), Error> {
        self.take_edits();
        let result = self.load_all(camera);
        self.publish();
        result
    }

    fn load_all(&mut self, camera: &Camera) -> Result<(), Error> {
        let mut retries = Retries::new();
        // New ground changes the eye's height, and with it what is wanted. That is judged only
        // between whole rounds, so the result does not depend on the order of arrival.
        loop {
            self.follow(camera);
            if self.pending() == 0 && self.levels.iter().all(|level| level.fading.0 == 0) {
                return self.exchange(false);
            }
            let pending = self.pending();
            match self.load_round() {
                Ok(()) => self.fade(1.0),
                Err(cause) => {
                    if self.pending() < pending {
                        retries = Retries::new();
                    }
                    self.world.wait_to_retry(cause, &mut retries)?;
                }
            }
        }
    }

    /// Asks once for every chunk that is pending, and gives the first failure.
    fn load_round(&mut self) -> Result<(), Error> {
        for level in &mut self.levels {
            level.failed = Slots::default();
        }
        let mut result = self.exchange(true);
        let mut told = Instant::now();
        while self
            .levels
            .iter()
            .any(|level| level.pending().0 & !level.failed.0 != 0)
        {
            self.loader.wait()?;
            result = result.and(self.exchange(true));
            if told.elapsed() > TELL_EVERY && self.pending() > 0 {
                log::info!("waiting for the ground: {} chunks to go", self.pending());
                told = Instant::now();
            }
        }
        result
    }

    /// The pages of level 0 and above: that of chunk `(x, z)` is at
    /// `level * 64 + z.rem_euclid(8) * 8 + x.rem_euclid(8)`.
    pub fn pages(&self) -> &[Page] {
        &self.pages[..LEVELS * WINDOW_PAGES]
    }

    /// The same, then those of the world's fine levels.
    pub fn all_pages(&self) -> &[Page] {
        &self.pages[..self.level_count() * WINDOW_PAGES]
    }

    /// The levels in use, fine ones included.
    pub fn level_count(&self) -> usize {
        LEVELS + self.world.fine_levels()
    }

    /// The finest level that has a chunk near the eye, or else level 0.
    pub fn finest_level(&self) -> usize {
        let has_chunk = |&level: &usize| {
            let mut wanted = self.levels[level].wanted;
            wanted.any(|slot| self.pages[level * WINDOW_PAGES + slot].chunk.is_some())
        };
        (LEVELS..self.level_count()).rfind(has_chunk).unwrap_or(0)
    }

    /// The eye's height above the ground now shown, never negative.
    pub fn eye_height_m(&self) -> f32 {
        self.eye_height_m
    }

    /// How many wanted chunks have yet to arrive.
    pub fn pending(&self) -> usize {
        self.levels
            .iter()
            .map(|level| level.pending().0.count_ones() as usize)
            .sum()
    }

    /// What the source has fetched so far.
    pub fn traffic(&self) -> super::Traffic {
        self.world.source().traffic()
    }

    /// Whether the top level is in, so that there is ground everywhere in view.
    pub fn is_whole(&self) -> bool {
        let top = &self.levels[TOP];
        top.wanted.0 != 0 && top.pending().0 & !top.stale.0 == 0
    }

    fn height_above_ground(&self, camera: &Camera) -> f32 {
        (camera.position.y as f32 - self.ground(self.eye_m.x, self.eye_m.y)).max(0.0)
    }

    /// Moves the windows to the camera and decides what is wanted.
    fn follow(&mut self, camera: &Camera) {
        let eye_m = camera
            .position
            .xz()
            .clamp(DVec2::splat(-REACH_M), DVec2::splat(REACH_M));
        self.interest = camera.forward().xz() + (eye_m - self.eye_m).as_vec2().normalize_or_zero();
        self.eye_m = eye_m;
        self.eye_height_m = self.height_above_ground(camera);
        for index in 0..self.level_count() {
            let window = Window::about(index, eye_m);
            let mut wanted = window.within(WANTED_CELLS, self.eye_height_m);
            if index >= LEVELS {
                for slot in wanted {
                    let key = window.key(slot);
                    wanted.set(
                        slot,
                        self.held(key.base()).is_some_and(|it| it.0.fine.has(key)),
                    );
                }
            }
            let level = &mut self.levels[index];
            level.wanted = wanted;
            // An old chunk that nobody will replace would give the wrong ground under the eye.
            let abandoned = Slots(level.stale.0 & !level.wanted.0);
            let moved = std::mem::replace(&mut level.window, window).first != window.first;
            for slot in if moved { Slots::ALL } else { abandoned } {
                if abandoned.has(slot)
                    || self.pages[index * WINDOW_PAGES + slot].key != window.key(slot)
                {
                    self.vacate(index, slot);
                }
            }
        }
    }

    fn vacate(&mut self, level: usize, slot: usize) {
        let index = level * WINDOW_PAGES + slot;
        let (level, page, ledger) = (
            &mut self.levels[level],
            &mut self.pages[index],
            &mut self.ledgers[index],
        );
        (page.key, page.chunk, page.fade) = (level.window.key(slot), None, 0.0);
        page.rock = None;
        (ledger.own, ledger.epoch, ledger.backoff) = (None, 0, Backoff::default());
        for slots in [&mut level.stale, &mut level.failed, &mut level.fading] {
            slots.set(slot, false);
        }
        level.missing.set(slot, true);
        level.changed.set(slot, true);
    }

    fn fade(&mut self, step: f32) {
        if step <= 0.0 {
            return;
        }
        for (level, pages) in self
            .levels
            .iter_mut()
            .zip(self.pages.chunks_mut(WINDOW_PAGES))
        {
            for slot in level.fading {
                pages[slot].fade = (pages[slot].fade + step).min(1.0);
                level.fading.set(slot, pages[slot].fade < 1.0);
                level.changed.set(slot, true);
            }
        }
    }
}
