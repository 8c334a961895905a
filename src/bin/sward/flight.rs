//! The camera's path under `--fly`.

use sward::Camera;
use sward::glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use sward::world::World;

use crate::Result;

pub struct Flight {
    start: Camera,
    velocity_m_s: DVec2,
    height_m: f64,
}

impl Flight {
    pub fn new(world: &World, speed_m_s: f64) -> Result<Self> {
        let start = world.start_camera()?;
        // The camera's right stays level even when it looks straight down.
        let right = (start.orientation * Vec3::X).xz().as_dvec2();
        Ok(Self {
            start,
            velocity_m_s: -right.perp() * speed_m_s,
            height_m: world.scene().camera.height.into(),
        })
    }

    /// The camera after `elapsed_s`, over the `surface` of the ground or the water.
    pub fn camera(
        &self,
        elapsed_s: f64,
        surface: impl FnOnce(f64, f64) -> Result<f32>,
    ) -> Result<Camera> {
        let mut camera = self.start;
        if self.velocity_m_s * elapsed_s != DVec2::ZERO {
            let at = camera.position.xz() + self.velocity_m_s * elapsed_s;
            let floor_m = surface(at.x, at.y)?;
            camera.position = DVec3::new(at.x, f64::from(floor_m) + self.height_m, at.y);
        }
        Ok(camera)
    }
}
