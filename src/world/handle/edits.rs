//! The areas in which a host has said that its ground changed, and what it said of the rest.

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use glam::{DVec2, I64Vec2};

use crate::world::HeightSource;
use crate::world::shape::Rect;

/// The latest edits. Whoever has missed more than it holds takes everything to have changed.
#[derive(Default)]
pub struct Edits(Mutex<(u64, VecDeque<Rect>)>);

impl Edits {
    const KEPT: usize = 1024;

    pub fn add(&self, area: Rect) {
        let (count, areas) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        *count += 1;
        areas.truncate(Self::KEPT - 1);
        areas.push_front(area);
    }

    /// The areas of those after the first `seen`, which is moved on to count them too.
    pub fn since(&self, seen: &mut u64) -> Vec<Rect> {
        let (count, areas) = &*self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match count.saturating_sub(std::mem::replace(seen, *count)) as usize {
            missed if missed > areas.len() => vec![Rect::EVERYWHERE],
            missed => areas.iter().take(missed).copied().collect(),
        }
    }
}

const TILE_SIDE: i64 = 32;
/// The bits of a value that has not been asked for. They are a NaN's.
const UNKNOWN: u32 = u32::MAX;

type Tile = Arc<[AtomicU32]>;

/// The answers on one lattice. When the newer half is full it becomes the older, so the tiles in use stay.
#[derive(Default)]
struct Lattice([HashMap<I64Vec2, Tile>; 2]);

impl Lattice {
    /// Enough for all that one view holds of a level, in 2 MiB.
    const HALF: usize = 512;

    fn tile(&mut self, place: I64Vec2) -> Tile {
        let [newer, older] = &mut self.0;
        if let Some(tile) = newer.get(&place) {
            return tile.clone();
        }
        let unknown = || (0..TILE_SIDE * TILE_SIDE).map(|_| UNKNOWN.into()).collect();
        let tile = older.remove(&place).unwrap_or_else(unknown);
        if newer.len() >= Self::HALF {
            *older = std::mem::take(newer);
        }
        newer.entry(place).or_insert(tile).clone()
    }

    /// Tiles are replaced, so that an answer that is on its way from before the edit lands in an old one.
    fn forget(&mut self, area: Rect, spacing_m: f64) {
        for (place, tile) in self.0.iter_mut().flatten() {
            let point_m = |within: I64Vec2| (*place * TILE_SIDE + within).as_dvec2() * spacing_m;
            if !area.touches(Rect::around(
                [0, TILE_SIDE - 1].map(|it| point_m(I64Vec2::splat(it))),
            )) {
                continue;
            }
            let kept = (0..).zip(tile.iter()).map(|(index, value)| {
                let point_m = point_m(I64Vec2::new(index % TILE_SIDE, index / TILE_SIDE));
                let is_edited = area.touches(Rect::around([point_m]));
                AtomicU32::new(if is_edited {
                    UNKNOWN
                } else {
                    value.load(Relaxed)
                })
            });
            *tile = kept.collect();
        }
    }
}

/// What a host has answered for one quantity, for each power of two from [`Self::FINEST`] up.
#[derive(Default)]
struct Answers([Mutex<Lattice>; 16]);

impl Answers {
    const FINEST: f64 = 0.125;

    fn get(&self, x: f64, z: f64, spacing_m: f64, ask: impl FnOnce() -> f32) -> f32 {
        let (steps, cell) = (
            (spacing_m / Self::FINEST) as u64,
            DVec2::new(x, z) / spacing_m,
        );
        let whole = cell.as_i64vec2();
        let is_on_lattice = steps.is_power_of_two()
            && steps as f64 * Self::FINEST == spacing_m
            && whole.as_dvec2() == cell;
        let Some(lattice) = self
            .0
            .get(steps.trailing_zeros() as usize)
            .filter(|_| is_on_lattice)
        else {
            return ask();
        };
        let tile = (lattice.lock().unwrap_or_else(PoisonError::into_inner))
            .tile(whole >> TILE_SIDE.ilog2());
        let within = whole & (TILE_SIDE - 1);
        let value = &tile[(within.y * TILE_SIDE + within.x) as usize];
        if value.load(Relaxed) == UNKNOWN {
            let answer = ask();
            // One that is refused may be mended by the next try.
            if !answer.is_finite() {
                return answer;
            }
            value.store(answer.to_bits(), Relaxed);
        }
        f32::from_bits(value.load(Relaxed))
    }

    fn forget(&self, area: Rect) {
        for (level, lattice) in self.0.iter().enumerate() {
            let spacing_m = Self::FINEST * f64::from(1 << level);
            let mut lattice = lattice.lock().unwrap_or_else(PoisonError::into_inner);
            // A host may filter its ground over the spacing.
            lattice.forget(area.grown(spacing_m), spacing_m);
        }
    }
}

/// A host's ground, of which each sample is asked for once.
pub struct Remembered {
    source: Arc<dyn HeightSource>,
    heights: Answers,
    densities: Answers,
}

impl Remembered {
    pub fn new(source: Arc<dyn HeightSource>) -> Self {
        Self {
            source,
            heights: Answers::default(),
            densities: Answers::default(),
        }
    }

    pub fn forget(&self, area: Rect) {
        self.heights.forget(area);
        self.densities.forget(area);
    }
}

impl HeightSource for Remembered {
    fn height(&self, x: f64, z: f64, spacing_m: f64) -> f32 {
        (self.heights).get(x, z, spacing_m, || self.source.height(x, z, spacing_m))
    }

    fn density(&self, x: f64, z: f64, spacing_m: f64) -> f32 {
        (self.densities).get(x, z, spacing_m, || self.source.density(x, z, spacing_m))
    }
}
