//! All that a scene says will happen: its events, and the tracks of its movers.

use glam::DVec2;

use crate::scene::{Event, EventKind, Mover, Scene, Shape};

/// A track is laid in steps of about this length.
const STEP_M: f64 = 0.5;
/// A wheel drags down more than its own width.
const TYRE_M: f32 = 0.45;
/// After a jump in time, no more than the last so many steps of all movers are laid.
const MAX_STEPS: f64 = 1e6;

#[derive(Debug, PartialEq)]
pub struct Script {
    /// In order of time.
    events: Vec<Event>,
    movers: Vec<Mover>,
}

impl Script {
    pub fn of(scene: &Scene) -> Self {
        let mut events = scene.events.clone();
        events.sort_by(|a, b| a.time.total_cmp(&b.time));
        let leaves_tracks = |it: &&Mover| it.lasting || it.wheels.is_some();
        let movers = scene
            .movers
            .iter()
            .filter(leaves_tracks)
            .flat_map(Mover::members)
            .collect();
        Self { events, movers }
    }

    /// What happens after `from_s` and up to `to_s`, in no particular order.
    pub fn between(&self, from_s: f64, to_s: f64) -> impl Iterator<Item = Event> {
        let until = |time_s: f64| self.events.partition_point(|event| event.time <= time_s);
        let most = (MAX_STEPS / self.movers.len() as f64).ceil();
        let steps = (self.movers.iter()).flat_map(move |mover| steps(mover, from_s, to_s, most));
        self.events[until(from_s)..until(to_s)]
            .iter()
            .cloned()
            .chain(steps)
    }
}

fn steps(mover: &Mover, from_s: f64, to_s: f64, most: f64) -> impl Iterator<Item = Event> {
    let length_m = mover.length_m();
    let lap = (length_m / STEP_M).ceil();
    let step_s = length_m / lap / f64::from(mover.speed);
    let begun = |time_s: f64| ((time_s / step_s).floor() + 1.0).max(0.0);
    let end = match (step_s.is_finite(), mover.repeat) {
        (false, _) => 0.0,
        (true, false) => begun(to_s).min(lap),
        (true, true) => begun(to_s),
    };
    // Each lap covers the last, and takes from it only how flat the grass still is.
    let first = begun(from_s).max(end - most.min(2.0 * lap));
    (first as u64..end as u64).map(move |step| {
        let times_s = [step, step + 1].map(|step| step as f64 * step_s);
        let track = |aside_m: f32, width_m: f32| {
            let point_m = |time_s: f64| -> DVec2 {
                let right = mover.way(time_s).perp();
                mover.progress(time_s).point_m + right * f64::from(aside_m)
            };
            Shape::path(times_s.map(|it| point_m(it).into()).into(), width_m)
        };
        Event {
            kind: EventKind::Flatten,
            time: times_s[0],
            inside: match mover.wheels {
                Some(gauge_m) => [-0.5, 0.5].map(|it| track(it * gauge_m, TYRE_M)).into(),
                None => vec![track(0.0, 2.0 * mover.radius)],
            },
            ..Event::default()
        }
    })
}
