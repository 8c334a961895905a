//! Keys for what happens to the grass, and for how long it shows.

use std::f64::consts::PI;

use glam::DVec2;
use serde_json::Value;

use super::check::{self, Mistake};
use super::{Error, Scene, Shape, choice, keys, table};

/// The most ground that one event may mark, in square metres.
const MAX_AREA_M2: f64 = 4e6;
/// A narrower shape costs as much as one of this width.
const LEAST_WIDTH_M: f64 = 8.0;

choice! {
    /// What an event does.
    EventKind {
        /// Cuts the grass to `height`. The tops fly off and lie.
        Cut,
        /// Sets the grass alight.
        Burn,
        /// Lays the grass flat.
        Flatten,
        /// Lays the grass flat from the middle outwards, and sends out a ring of wind.
        Blast,
        /// Blows outwards for `duration`, as under a rotor. It leaves no mark.
        Downwash,
    }
}

table! {
    /// Something that happens to the grass at one instant.
    Event {
        /// What happens.
        kind: EventKind = EventKind::Cut,
        /// When, in seconds of the scene's time. One before 0 has already happened at the start.
        #[schemars(range(min = -1e9, max = 1e9))]
        time: f64 = 0.0,
        /// Where. A blast or a downwash blows from the middle of each shape.
        #[schemars(length(min = 1))]
        inside: Vec<Shape> = vec![Shape::circle([0.0, 0.0], 3.0)],
        /// The height of the stubble that a cut leaves, in metres.
        #[schemars(range(min = 0.0, max = 5.0))]
        height: f32 = 0.05,
        /// How far a fire can run beyond its shapes with the wind behind it, in metres. Its flanks
        /// and back stop at about the same time.
        #[schemars(range(min = 0.0, max = 1000.0))]
        spread: f32 = 2.0,
        /// The way that flattened grass lies, in degrees clockwise from north. By default it lies
        /// along a path, and outwards in any other shape.
        #[schemars(range(min = -360.0, max = 360.0))]
        bearing: Option<f32> = None,
        /// How far `flatten` lays the grass over, from 0 (upright) to 1 (flat).
        #[schemars(range(min = 0.0, max = 1.0))]
        strength: f32 = 1.0,
        /// The wind of a blast or a downwash, in metres a second. A blast's ring travels as fast.
        #[schemars(range(min = 1.0, max = 100.0))]
        speed: f32 = 20.0,
        /// How long a downwash blows, in seconds.
        #[schemars(range(min = 0.0, max = 1e9))]
        duration: f32 = 10.0,
    }
}

table! {
    /// How long cuts, burns and flattened grass last.
    Marks {
        /// The seconds that cut grass takes to grow back. By default it never does.
        #[schemars(range(min = 0.1, max = 1e8))]
        cut_regrowth: Option<f32> = None,
        /// The same for burnt grass.
        #[schemars(range(min = 0.1, max = 1e8))]
        burn_regrowth: Option<f32> = None,
        /// The seconds that flattened grass takes to stand up. By default it never does.
        #[schemars(range(min = 0.1, max = 1e8))]
        flatten_recovery: Option<f32> = None,
        /// The most memory that marks may take, in MiB. Past three quarters of it the oldest fade.
        #[schemars(range(min = 1, max = 1024))]
        memory: u32 = 128,
    }
}

impl Event {
    /// An event in one shape, with the other keys at their defaults.
    pub fn new(kind: EventKind, time_s: f64, inside: Shape) -> Self {
        Self {
            kind,
            time: time_s,
            inside: vec![inside],
            ..Self::default()
        }
    }

    /// As [`Scene::validate`], for an event that is in no scene.
    pub(crate) fn validate(&self) -> Result<(), Error> {
        let checked = || {
            let document = toml_edit::ser::to_document(self)
                .map_err(|error| Mistake::new(format!("cannot be written as TOML: {error}")))?;
            let list = keys::scene().child(&Value::Null, "events");
            let kind = list.and_then(|list| list.child(&Value::Null, "0"));
            check::read(kind.expect("a scene has events"), document.as_item())?;
            self.check_area()
        };
        Ok(checked().map_err(|it| it.under("event"))?)
    }

    fn check_area(&self) -> Result<(), Mistake> {
        let area_m2: f64 = self.inside.iter().map(marked_area_m2).sum();
        if area_m2 <= MAX_AREA_M2 || self.kind == EventKind::Downwash {
            return Ok(());
        }
        let [km2, most] = [area_m2, MAX_AREA_M2].map(|it| it / 1e6);
        let problem = format!(
            "covers {km2:.1} square kilometres, and the limit is {most}; make its shapes smaller"
        );
        Err(Mistake::new(problem).under("inside"))
    }
}

/// A polygon counts as the rectangle round it.
fn marked_area_m2(shape: &Shape) -> f64 {
    let disc_m2 = |width_m: f64| PI / 4.0 * width_m * width_m;
    match shape {
        Shape::Circle { radius, .. } => disc_m2(2.0 * f64::from(*radius)),
        Shape::Path { points, width } => {
            let step_m = |pair: &[[f64; 2]]| DVec2::from(pair[0]).distance(pair[1].into());
            let width_m = f64::from(*width).max(LEAST_WIDTH_M);
            points.windows(2).map(step_m).sum::<f64>() * width_m + disc_m2(width_m)
        }
        Shape::Polygon { points } => {
            let points = points.iter().copied().map(DVec2::from);
            let min = points.clone().fold(DVec2::INFINITY, DVec2::min);
            (points.fold(min, DVec2::max) - min + LEAST_WIDTH_M).element_product()
        }
        Shape::Layout { .. } => 0.0,
    }
}

impl Scene {
    pub(super) fn check_events(&self) -> Result<(), Mistake> {
        (self.events.iter().enumerate()).try_for_each(|(index, event)| {
            (event.check_area()).map_err(|it| it.under(index).under("events"))
        })
    }
}
