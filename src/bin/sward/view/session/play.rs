//! The keys that cut, burn, flatten and blow about the grass under the pointer.

use sward::glam::{DVec2, Vec3Swizzles};
use sward::scene::{Event, EventKind, Shape};

use super::Session;
use super::stroke::Lens;
use crate::Result;

impl Session {
    pub fn play(&mut self, kind: EventKind) -> Result {
        /// A sword's stroke is an arc of this radius, and a fire may run this far.
        const STROKE_M: f64 = 1.2;
        const SPREAD_M: f32 = 60.0;
        let (context, camera) = (&self.hud.context, self.pilot.camera());
        let (window, renderer) = (context.viewport_rect(), self.screen.renderer());
        let pointer = context.pointer_hover_pos().unwrap_or(window.center());
        let ground_m = |point_m: DVec2| f64::from(renderer.shown_ground(point_m.x, point_m.y));
        let Some(point_m) = Lens::new(camera, window).pick(pointer, ground_m) else {
            self.notices.hint("point at the ground first".into());
            return Ok(());
        };
        let ahead_m = (point_m - camera.position.xz()).normalize_or(DVec2::NEG_Y) * STROKE_M;
        let arc = (-3..=3).map(|step| DVec2::from_angle(0.35 * f64::from(step)).rotate(ahead_m));
        let shape = match kind {
            EventKind::Cut => {
                Shape::path(arc.map(|it| (point_m - ahead_m + it).into()).collect(), 0.9)
            }
            EventKind::Burn => Shape::circle(point_m.into(), 0.7),
            EventKind::Downwash => Shape::circle(point_m.into(), 6.0),
            _ => Shape::circle(point_m.into(), 2.0),
        };
        let mut event = Event::new(kind, self.time_s, shape);
        (event.height, event.spread) = (0.12, SPREAD_M);
        log::debug!("{kind:?} at {:.1},{:.1}", point_m.x, point_m.y);
        Ok(renderer.world().mark(event)?)
    }
}
