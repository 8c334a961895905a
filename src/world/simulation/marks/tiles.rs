//! The tiles that have marks, within a limit of memory.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, IVec2};
use serde::{Deserialize, Serialize};

use super::state::{FADE_S, Marked};
use super::tile::{CELLS, NEVER_S, TEXELS, Tile, split, square_at};
use crate::scene::Marks;

/// A tile's place along a Morton curve, on which every square of a quadtree is one run.
fn key_of(tile: IVec2) -> u64 {
    let spread = |value: i32| {
        let masks = [
            (16, 0x0000_ffff_0000_ffff),
            (8, 0x00ff_00ff_00ff_00ff),
            (4, 0x0f0f_0f0f_0f0f_0f0f),
            (2, 0x3333_3333_3333_3333),
            (1, 0x5555_5555_5555_5555),
        ];
        let step = |bits: u64, (shift, mask): (u32, u64)| (bits | bits << shift) & mask;
        masks.into_iter().fold(u64::from(value as u32), step)
    };
    spread(tile.x) | spread(tile.y) << 1
}

/// Clones share each tile until one of them changes it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tiles {
    tiles: BTreeMap<u64, Arc<Tile>>,
    /// The bytes that have been added since the oldest were last made to fade.
    added: usize,
    /// The times of the latest mark of any kind, and of the latest fire.
    pub latest_s: Option<f64>,
    pub latest_fire_s: Option<f64>,
}

impl Tiles {
    pub fn get(&self, tile: IVec2) -> Option<&Arc<Tile>> {
        self.tiles.get(&key_of(tile))
    }

    /// Whether any lies in a square of `1 << shift` tiles a side, counted in such squares.
    pub fn any_in(&self, square: IVec2, shift: u32) -> bool {
        let first = key_of(square << shift);
        let mut run = self.tiles.range(first..=first | ((1 << (2 * shift)) - 1));
        run.next().is_some()
    }

    pub fn at(&self, point_m: DVec2, time_s: f64, keys: &Marks) -> Marked {
        let [(tile, texel), (_, cell)] =
            [TEXELS, CELLS].map(|it| split(square_at(point_m, it), it));
        (self.get(tile)).map_or_else(Marked::default, |it| {
            Marked::of(it, texel, cell, time_s, keys)
        })
    }

    pub fn bytes(&self) -> usize {
        self.tiles.values().map(|tile| tile.bytes()).sum()
    }

    pub fn are_sound(&self) -> bool {
        let mut times = self.latest_s.iter().chain(&self.latest_fire_s);
        self.tiles.values().all(|tile| tile.is_sound())
            && times.all(|it| it.is_finite())
            && self.added <= u32::MAX as usize
    }

    /// Changes a tile, for a mark at `time_s`.
    pub fn edit(&mut self, tile: IVec2, time_s: f64, keys: &Marks, change: impl FnOnce(&mut Tile)) {
        let mut added = 0;
        let tile = self.tiles.entry(key_of(tile)).or_insert_with(|| {
            added = Tile::default().bytes();
            Arc::default()
        });
        let tile = Arc::make_mut(tile);
        let before = tile.bytes();
        if has_faded(tile, time_s) {
            *tile = Tile::default();
        }
        change(tile);
        (tile.latest_s, tile.fading_s) = (tile.latest_s.max(time_s), NEVER_S);
        let later = |old: Option<f64>, new: f64| Some(old.unwrap_or(new).max(new));
        self.latest_s = later(self.latest_s, time_s);
        self.latest_fire_s = later(self.latest_fire_s, tile.latest_fire_s);
        self.added += added + tile.bytes().saturating_sub(before);
        let limit = (keys.memory as usize) << 20;
        if self.added > limit / 16 {
            self.trim(time_s, limit);
        }
    }

    /// Keeps the newest up to three quarters of `limit`. Another eighth fades, and the rest goes at once.
    fn trim(&mut self, time_s: f64, limit: usize) {
        self.added = 0;
        self.tiles.retain(|_, tile| !has_faded(tile, time_s));
        let mut newest: Vec<_> = self.tiles.values_mut().collect();
        newest.sort_by(|a, b| b.latest_s.total_cmp(&a.latest_s));
        let mut bytes = 0;
        for tile in newest {
            bytes += tile.bytes();
            if bytes > limit / 8 * 7 {
                Arc::make_mut(tile).fading_s = -NEVER_S;
            } else if bytes > limit / 4 * 3 && tile.fading_s == NEVER_S {
                Arc::make_mut(tile).fading_s = time_s;
            }
        }
        self.tiles.retain(|_, tile| !has_faded(tile, time_s));
    }
}

fn has_faded(tile: &Tile, time_s: f64) -> bool {
    time_s - tile.fading_s >= FADE_S.into()
}
