//! The brush under the pointer: where it meets the ground, its outline, and its strokes.

use std::f64::consts::TAU;
use std::time::{Duration, Instant};

use egui::{Color32, PointerButton, Pos2, Rect, Response, Ui};
use sward::Camera;
use sward::glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};

use super::Session;
use crate::Result;
use crate::view::edit::Dab;

/// Each dab writes an image and has ground remade, so there are no more than this allows.
const DAB_EVERY: Duration = Duration::from_millis(70);
/// A slow frame makes no stronger a dab than one of this length.
const LONGEST_DAB: Duration = Duration::from_millis(250);
const REACH_M: f64 = 3000.0;
const OUTLINE_POINTS: u32 = 48;

/// The last dab of a stroke that is under way.
pub struct Stroke {
    point_m: DVec2,
    at: Instant,
}

/// Between the world and the window.
pub struct Lens {
    camera: Camera,
    center: Pos2,
    focal_points: f32,
}

impl Lens {
    pub fn new(camera: Camera, window: Rect) -> Self {
        Self {
            camera,
            center: window.center(),
            focal_points: window.height() / 2.0 / (camera.fov_deg / 2.0).to_radians().tan(),
        }
    }

    fn ray(&self, pointer: Pos2) -> DVec3 {
        let offset = pointer - self.center;
        (self.camera.orientation * Vec3::new(offset.x, -offset.y, -self.focal_points))
            .normalize_or_zero()
            .as_dvec3()
    }

    fn project(&self, point: DVec3) -> Option<Pos2> {
        let view = self.camera.orientation.inverse() * (point - self.camera.position).as_vec3();
        let Vec2 { x, y } = view.xy() * self.focal_points / -view.z;
        (-view.z > Camera::NEAR_M).then(|| self.center + egui::vec2(x, -y))
    }

    /// Where the ray through `pointer` first meets the ground.
    pub fn pick(&self, pointer: Pos2, ground_m: impl Fn(DVec2) -> f64) -> Option<DVec2> {
        let (ray, mut distance_m) = (self.ray(pointer), 0.0);
        while distance_m < REACH_M {
            let point = self.camera.position + ray * distance_m;
            let clearance_m = point.y - ground_m(point.xz());
            if clearance_m <= 0.0 {
                return Some(point.xz());
            }
            // Half the clearance is safe on slopes up to 60 degrees.
            distance_m += (clearance_m * 0.5).max(0.02 + distance_m * 0.002);
        }
        None
    }
}

impl Session {
    /// Outlines the brush on the ground, and paints while the button is down.
    pub fn use_brush(&mut self, ui: &Ui, picture: &Response) -> Result {
        let lens = Lens::new(self.pilot.camera(), ui.ctx().viewport_rect());
        let renderer = self.screen.renderer();
        let ground_m = |point_m: DVec2| f64::from(renderer.shown_ground(point_m.x, point_m.y));
        let pointer = picture.interact_pointer_pos().or(picture.hover_pos());
        let Some(point_m) = pointer.and_then(|pointer| lens.pick(pointer, ground_m)) else {
            self.stroke = None;
            return Ok(());
        };
        let rim = (0..=OUTLINE_POINTS).map(|index| {
            let way = DVec2::from_angle(TAU * f64::from(index) / f64::from(OUTLINE_POINTS));
            let rim_m = point_m + way * f64::from(self.brush.radius_m);
            lens.project(DVec3::new(rim_m.x, ground_m(rim_m), rim_m.y))
        });
        for run in rim
            .collect::<Vec<_>>()
            .split(Option::is_none)
            .filter(|_| self.screenshot.is_none())
        {
            ui.painter_at(picture.rect).line(
                run.iter().flatten().copied().collect(),
                (1.5, Color32::WHITE),
            );
        }

        let start = self
            .brush
            .line_start_m()
            .and_then(|[x, z]| lens.project(DVec3::new(x, ground_m(DVec2::new(x, z)), z)));
        if let Some(start) = start.filter(|_| self.screenshot.is_none()) {
            ui.painter_at(picture.rect)
                .circle_filled(start, 4.0, Color32::WHITE);
        }

        let is_down = picture.dragged_by(PointerButton::Primary);
        let (from_m, length) = match &self.stroke {
            None if is_down => (point_m, DAB_EVERY),
            Some(last) if !is_down || last.at.elapsed() >= DAB_EVERY => (
                last.point_m,
                last.at.elapsed().clamp(DAB_EVERY, LONGEST_DAB),
            ),
            _ => return Ok(()),
        };
        let dab = Dab {
            ends_m: [from_m, point_m],
            dt_s: length.as_secs_f32(),
            is_first: self.stroke.is_none(),
        };
        self.stroke = is_down.then(|| Stroke {
            point_m,
            at: Instant::now(),
        });
        self.brush.dab(&mut self.document, renderer.world(), dab)?;
        self.apply_changes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_picked_ground_lies_under_the_pointer() {
        let camera = Camera::new(DVec3::new(100.0, 40.0, -7.0), 70.0, -30.0);
        let lens = Lens::new(
            camera,
            Rect::from_min_size(Pos2::ZERO, egui::vec2(800.0, 450.0)),
        );
        let ground_m = |point_m: DVec2| 0.2 * point_m.x;
        let pointer = egui::pos2(600.0, 300.0);
        let point_m = lens.pick(pointer, ground_m).unwrap();
        let seen_at = lens
            .project(DVec3::new(point_m.x, ground_m(point_m), point_m.y))
            .unwrap();
        assert!(seen_at.distance(pointer) < 2.0, "{seen_at}");
        assert_eq!(lens.pick(Pos2::ZERO, |_| -9000.0), None);
    }
}
