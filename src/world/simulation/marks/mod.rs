//! Cuts, burns and flattened grass. `docs/play.md` describes the method.

mod field;
mod fire;
mod paint;
pub mod save;
mod script;
pub mod state;
pub mod tile;
mod tiles;

pub use self::field::Field;
pub use self::fire::{Fuel, Land};
use self::script::Script;
pub use self::tiles::Tiles;
use crate::scene::{Event, Marks, Scene};
use crate::world::Error;

/// Enough for a renderer, a game that runs a little behind it, and a look into the future.
const CURSORS: usize = 3;
/// After this many events from the host, those that have happened are settled.
const SETTLE_EVERY: usize = 1024;
/// The most events from the host that may wait for their time.
const MAX_PENDING: usize = 65536;

/// The marks of a world at any time. They follow from the settled past, the events since, and the
/// script; asking about one instant changes nothing about another.
pub struct Timeline {
    script: Script,
    settled: Field,
    /// The instants that were last asked about, the latest used first. Each only moves forwards.
    cursors: Vec<Field>,
    unsettled: usize,
    /// Counts the changes that time alone did not bring.
    pub revision: u64,
}

impl Timeline {
    pub fn new(scene: &Scene) -> Self {
        Self {
            script: Script::of(scene),
            settled: Field::default(),
            cursors: Vec::new(),
            unsettled: 0,
            revision: 0,
        }
    }

    /// What the host has marked, under the script of another scene; `None` if that is the same.
    pub fn rewritten(&self, scene: &Scene, has_new_ground: bool) -> Option<Self> {
        let new = Self::new(scene);
        (has_new_ground || new.script != self.script).then(|| Self {
            settled: self.settled.clone(),
            unsettled: self.unsettled,
            ..new
        })
    }

    /// Before the settled past, it has the marks of that, of which the later ones do not show.
    pub fn at(&mut self, time_s: f64, keys: &Marks, land: Land) -> Result<&Field, Error> {
        let time_s = time_s.max(self.settled.clock_s());
        let behind = (self.cursors.iter().enumerate()).filter(|(_, it)| it.clock_s() <= time_s);
        match behind.max_by(|a, b| a.1.clock_s().total_cmp(&b.1.clock_s())) {
            Some((index, _)) => self.cursors[..=index].rotate_right(1),
            None => {
                self.cursors.truncate(CURSORS - 1);
                self.cursors.insert(0, self.settled.clone());
            }
        }
        self.cursors[0].advance(time_s, &self.script, keys, land)?;
        Ok(&self.cursors[0])
    }

    pub fn add(&mut self, event: Event, keys: &Marks, land: Land) -> Result<(), Error> {
        /// An instant that is farther past the event than this is worked out again with it.
        const LATE_S: f64 = 1.0;
        if self.unsettled >= SETTLE_EVERY {
            let present_s = self.cursors.first().map_or(event.time, Field::clock_s);
            self.settled = self.at(present_s.min(event.time), keys, land)?.clone();
            self.cursors
                .retain(|it| it.clock_s() >= self.settled.clock_s());
            self.unsettled = 0;
        }
        if self.settled.pending() >= MAX_PENDING {
            return Err(Error::Invalid(format!(
                "{MAX_PENDING} events are already waiting for their time; add the rest as theirs comes"
            )));
        }
        self.cursors
            .retain(|it| it.clock_s() <= event.time + LATE_S);
        self.cursors.iter_mut().for_each(|it| it.add(event.clone()));
        self.settled.add(event);
        self.unsettled += 1;
        self.revision += 1;
        Ok(())
    }

    /// Forgets all else, and goes on from `field`.
    pub fn restore(&mut self, field: Field) {
        (self.settled, self.unsettled) = (field, 0);
        self.cursors.clear();
        self.revision += 1;
    }
}
