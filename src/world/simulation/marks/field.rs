//! The marks and the fires of a world, as they are at one instant.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::fire::{Front, Land};
use super::paint;
use super::script::Script;
use super::tile::NEVER_S;
use super::tiles::Tiles;
use crate::scene::{Event, EventKind, Marks};
use crate::world::Error;
use crate::world::simulation::gust::Gust;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Field {
    pub tiles: Tiles,
    /// Blasts and downwash that have not died away.
    pub gusts: Vec<Gust>,
    front: Front,
    /// Events that are yet to be drawn, in order of time.
    pending: VecDeque<Event>,
    /// The script has been taken up to this time.
    clock_s: f64,
}

impl Default for Field {
    fn default() -> Self {
        Self {
            tiles: Tiles::default(),
            gusts: Vec::new(),
            front: Front::default(),
            pending: VecDeque::new(),
            clock_s: -NEVER_S,
        }
    }
}

impl Field {
    pub fn clock_s(&self) -> f64 {
        self.clock_s
    }

    pub fn pending(&self) -> usize {
        self.pending.len()
    }

    /// Whether one that was read from a file can be used.
    pub fn is_sound(&self) -> bool {
        self.tiles.are_sound()
            && self.front.is_sound()
            && self.clock_s.is_finite()
            && self.gusts.iter().all(Gust::is_sound)
            && self.pending.iter().all(|event| event.validate().is_ok())
    }

    pub fn add(&mut self, event: Event) {
        let place = self.pending.partition_point(|it| it.time <= event.time);
        self.pending.insert(place, event);
    }

    /// Moves on to `time_s`. What an error, or land that has not arrived, holds up is done next time.
    pub fn advance(
        &mut self,
        time_s: f64,
        script: &Script,
        keys: &Marks,
        land: Land,
    ) -> Result<(), Error> {
        if time_s > self.clock_s {
            let count = self.pending.len();
            self.pending.extend(script.between(self.clock_s, time_s));
            if self.pending.len() > count {
                (self.pending.make_contiguous()).sort_by(|a, b| a.time.total_cmp(&b.time));
            }
            self.clock_s = time_s;
        }
        loop {
            let next_s = self.pending.front().map_or(NEVER_S, |event| event.time);
            let until_s = next_s.min(self.clock_s);
            let has_caught_up = self.front.spread(&mut self.tiles, until_s, keys, land)?;
            match self
                .pending
                .pop_front_if(|it| has_caught_up && it.time <= self.clock_s)
            {
                Some(event) => self.draw(&event, keys),
                None => break,
            }
        }
        self.gusts.retain(|gust| gust.end_s() > self.clock_s);
        Ok(())
    }

    fn draw(&mut self, event: &Event, keys: &Marks) {
        for shape in &event.inside {
            match event.kind {
                EventKind::Cut => paint::cut(&mut self.tiles, shape, event, keys),
                EventKind::Burn => self.front.light(&mut self.tiles, shape, event, keys),
                EventKind::Flatten | EventKind::Blast => {
                    paint::flatten(&mut self.tiles, shape, event, keys);
                }
                EventKind::Downwash => {}
            }
            self.gusts.extend(Gust::of(event, shape));
        }
    }
}
