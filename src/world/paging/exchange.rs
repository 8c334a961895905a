//! What the render thread asks of the loaders, and what it does with their answers.

use std::time::Duration;

use glam::{DVec3, Vec2};

use super::loader::Outcome;
use super::window::{Slots, USED_CELLS, WANTED_CELLS, WINDOW_PAGES, slot_of};
use super::{Residency, TOP};
use crate::Camera;
use crate::world::Error;
use crate::world::quadtree::{ALL_LEVELS, exponent};

/// The first and the longest wait before a failed load is tried again.
const RETRY_WAITS: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(8)];
/// What each finer level adds to a chunk's remoteness: as much as four cells ahead do.
const LEVEL_DELAY: f32 = 0.002;
/// A chunk is in view within 50 degrees of the way ahead, give or take half its side.
const VIEW_COSINE: f32 = 0.64;
const VIEW_MARGIN_CELLS: f32 = 32.0;

impl Residency {
    /// Starts to fetch what the first picture of a streamed world waits for: the ground under the
    /// scene's camera, which gives its height, and the top level. Nothing else shares the link with
    /// them until the first update.
    pub fn fetch_first(&mut self) {
        let world = self.world.clone();
        let is_streamed = !world.source().patience().is_zero();
        let Some([x, z]) = world.scene().camera.position.filter(|_| is_streamed) else {
            return;
        };
        // Whatever fails here is tried again by whoever needs it.
        let _ = std::thread::Builder::new().spawn(move || world.ground(x, z));
        self.follow(&Camera::new(DVec3::new(x, 0.0, z), 0.0, 0.0));
        let top = self.levels[TOP].wanted;
        for level in &mut self.levels {
            level.wanted = Slots::default();
        }
        self.levels[TOP].wanted = top;
        let _ = self.exchange(true);
    }

    /// Replaces the loader's requests and takes in its outcomes. Unless `must`, a busy lock puts
    /// that off to the next frame. The first failure among them is returned.
    pub(super) fn exchange(&mut self, must: bool) -> Result<(), Error> {
        if !self.loading && self.pending() == 0 {
            return Ok(());
        }
        let Some(mut queue) = (if must {
            Some(self.loader.lock())
        } else {
            self.loader.try_lock()
        }) else {
            return Ok(());
        };
        std::mem::swap(&mut queue.outcomes, &mut self.outcomes);
        let mut begun = [Slots::default(); ALL_LEVELS];
        let finished = self
            .outcomes
            .iter()
            .map(|outcome| (outcome.key, outcome.epoch));
        for (key, epoch) in finished.chain(queue.running.iter().copied()) {
            let (level, slot) = (usize::from(key.level), slot_of(key.x, key.z));
            if epoch == self.epoch && self.levels[level].window.key(slot) == key {
                begun[level].set(slot, true);
            }
        }
        queue.requests.clear();
        for (index, level) in self.levels.iter().enumerate() {
            for slot in Slots(level.pending().0 & !begun[index].0) {
                if !level.failed.has(slot)
                    || self.ledgers[index * WINDOW_PAGES + slot].retry_at_s <= self.clock_s
                {
                    let remoteness = remoteness(level.window.cells_to(slot), self.interest);
                    // The top level makes the ground whole. Then holes are filled, the worst on the screen first and
                    // coarse before fine among equals. Last, what is merely outdated is replaced, fine levels first.
                    let fineness = (exponent(TOP) - exponent(index)) as f32;
                    let place = match (level.stale.has(slot), index) {
                        (false, TOP) => remoteness - 1.0,
                        (false, _) => remoteness + fineness * LEVEL_DELAY,
                        (true, _) => (2 + ALL_LEVELS) as f32 - fineness + remoteness,
                    };
                    queue.requests.push((place, level.window.key(slot)));
                }
            }
        }
        let requested = !queue.requests.is_empty();
        self.loading = requested || !queue.running.is_empty();
        drop(queue);
        if requested {
            self.loader.wake();
        }

        let mut result = Ok(());
        while let Some(outcome) = self.outcomes.pop() {
            result = result.and(self.receive(outcome));
        }
        result
    }

    fn receive(&mut self, Outcome { key, epoch, result }: Outcome) -> Result<(), Error> {
        let slot = slot_of(key.x, key.z);
        let index = usize::from(key.level) * WINDOW_PAGES + slot;
        let (page, ledger) = (&mut self.pages[index], &mut self.ledgers[index]);
        if page.key != key || epoch <= ledger.epoch {
            return Ok(());
        }
        // While a slider is dragged every chunk is outdated on arrival, yet newer than what is shown.
        let current = epoch == self.epoch;
        let level = &mut self.levels[usize::from(key.level)];
        ledger.own = match result {
            Ok(loaded) => loaded,
            Err(_) if !current || !level.wanted.has(slot) => return Ok(()),
            Err(cause) => {
                ledger.retry_at_s =
                    self.clock_s + ledger.backoff.next_wait(RETRY_WAITS).as_secs_f64();
                level.failed.set(slot, true);
                return Err(cause);
            }
        };
        ledger.epoch = epoch;
        let chunk = ledger.own.as_ref().map(|loaded| loaded.chunk.clone());
        let seen = || {
            usize::from(key.level) != TOP
                && level.window.within(USED_CELLS, self.eye_height_m).has(slot)
        };
        page.fade = match (&page.chunk, &chunk) {
            (Some(_), Some(_)) => page.fade,
            (None, Some(_)) if !seen() => 1.0,
            _ => 0.0,
        };
        level.fading.set(slot, chunk.is_some() && page.fade < 1.0);
        level.stale.set(slot, chunk.is_some() && !current);
        level.missing.set(slot, !current);
        level.failed.set(slot, false);
        level.changed.set(slot, true);
        page.chunk = chunk;
        page.rock = ledger.own.as_ref().and_then(|loaded| loaded.rock.clone());
        Ok(())
    }
}

/// From 0 to under 1. The error that a missing chunk leaves on the screen falls with its distance in
/// its own cells, whatever its level. Chunks ahead count as nearer, and those out of view as farther.
fn remoteness(cells_to_chunk: Vec2, interest: Vec2) -> f32 {
    let (distance, ahead) = (cells_to_chunk.length(), cells_to_chunk.dot(interest));
    // Looking down, the eye has no interest in any one way, and sees all round.
    let is_seen = ahead + VIEW_MARGIN_CELLS >= distance * interest.length() * VIEW_COSINE
        || interest.length() < 0.5;
    let weight = if is_seen { 1.0 / 3.0 } else { 1.0 };
    weight * (3.0 * distance - ahead) / (6.0 * WANTED_CELLS)
}
