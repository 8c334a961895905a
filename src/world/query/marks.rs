//! Making, saving and restoring a world's marks, and the fuel that its fires find.

use glam::DVec2;

use super::spot::Spot;
use crate::scene::Event;
use crate::world::quadtree::REACH_M;
use crate::world::simulation::marks::state::Marked;
use crate::world::simulation::marks::{Field, Fuel, save};
use crate::world::simulation::wind;
use crate::world::{Error, World};

impl World {
    /// Adds an event to those of the scene: a cut, a fire, flattened grass, a blast or a downwash.
    /// Give it the time of the frame, or a later one. Clones of the world, their renderers and the
    /// worlds that [`Self::with_scene`] makes from it all have the mark.
    ///
    /// ```
    /// use sward::scene::{Event, EventKind, Scene, Shape};
    ///
    /// let world = sward::world::World::open(Scene::open("field")?)?;
    /// let swing = Shape::path(vec![[0.0, 0.0], [1.0, 1.0], [2.0, 0.0]], 0.8);
    /// world.mark(Event::new(EventKind::Cut, 12.5, swing))?;
    /// assert!(world.query(1.0, 1.0, 13.0)?.grass_height_m < 0.1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// When a key of the event is out of its range, or 65,536 events are waiting for their time.
    pub fn mark(&self, event: Event) -> Result<(), Error> {
        event.validate()?;
        let land = |point_m, time_s| self.fuel(point_m, time_s, false);
        self.timeline().add(event, &self.scene().marks, &land)
    }

    /// The marks and the fires as they are at `time_s`, and events that are yet to come, for a
    /// saved game. Every later release of Sward can restore them.
    ///
    /// # Errors
    /// When the time is not finite, or a fire reaches ground that cannot be loaded.
    pub fn save_marks(&self, time_s: f64) -> Result<Vec<u8>, Error> {
        save::write(&self.with_marks(time_s, true, |field, _| field.clone())?)
    }

    /// Replaces all marks with saved ones. The scene's events go on from the time of the save.
    ///
    /// # Errors
    /// When the bytes are damaged, of a later format, or larger than `marks.memory`. Nothing changes then.
    pub fn restore_marks(&self, saved: &[u8]) -> Result<(), Error> {
        let field = save::read(saved, &self.scene().marks)?;
        self.timeline().restore(field);
        Ok(())
    }

    /// Forgets the marks that were made or restored. Those of the scene stay.
    pub fn clear_marks(&self) {
        self.timeline().restore(Field::default());
    }

    /// Shows `read` the marks at an instant, and a number that changes when any is made. Unless it
    /// `waits`, a fire halts at ground that is yet to be downloaded, and catches up later.
    pub(crate) fn with_marks<T>(
        &self,
        time_s: f64,
        waits: bool,
        read: impl FnOnce(&Field, u64) -> T,
    ) -> Result<T, Error> {
        if !time_s.is_finite() {
            return Err(Error::Invalid(format!(
                "the time cannot be {time_s}; give a finite number of seconds"
            )));
        }
        let land = |point_m, time_s| self.fuel(point_m, time_s, waits);
        let mut timeline = self.timeline();
        let revision = timeline.revision;
        Ok(read(
            timeline.at(time_s, &self.scene().marks, &land)?,
            revision,
        ))
    }

    /// The share of its height that marks leave to the grass at a point. It never waits, and is 1
    /// where that cannot be told yet.
    pub(crate) fn unmarked_share(&self, point_m: DVec2, time_s: f64) -> f32 {
        let keys = &self.scene().marks;
        let marked = self.with_marks(time_s, false, |field, _| {
            field.tiles.at(point_m, time_s, keys)
        });
        let marked = marked.ok().filter(|it| *it != Marked::default());
        let share = marked.and_then(|marked| {
            let whole_m = self.fuel(point_m, time_s, false).ok()??.height_m;
            (whole_m > 0.0).then(|| marked.height_m(whole_m) / whole_m)
        });
        share.unwrap_or(1.0)
    }

    fn fuel(&self, point_m: DVec2, time_s: f64, waits: bool) -> Result<Option<Fuel>, Error> {
        if point_m.abs().max_element() > REACH_M {
            return Ok(Some(Fuel::default()));
        }
        if !waits && !self.is_at_hand(0, point_m) {
            return Ok(None);
        }
        let stand = match Spot::at(self, point_m) {
            Ok(spot) => self.stand(&spot, point_m, &Marked::default()),
            // The edge of a baked world.
            Err(Error::Invalid(_)) => return Ok(Some(Fuel::default())),
            Err(_) if !waits => return Ok(None),
            Err(error) => return Err(error),
        };
        let scene = self.scene();
        Ok(Some(Fuel {
            height_m: stand.height_m,
            dryness: stand.dryness * (1.0 - scene.grass.wetness),
            wind_m_s: wind::velocity(&scene.wind, scene.seed, point_m, time_s),
        }))
    }
}
