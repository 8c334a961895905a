//! How much calmer it is in the lee of a ridge or a wood. It goes by the steepest rise upwind, after
//! Winstral, Elder and Davis, "Spatial Snow Modeling of Wind-Redistributed Snow Using Terrain-Based
//! Parameters" (2002). `interaction/shelter.comp` maps the same for the picture.

use glam::DVec2;

use crate::math::camera::heading;
use crate::math::smoothstep;
use crate::world::{Error, World};

// These are the shaders' constants of the same names, and a test holds them equal.
pub(crate) const SHELTER_LEVEL: usize = 3;
pub(crate) const SHELTER_STEPS: u32 = 5;
pub(crate) const SHELTER_FIRST_M: f32 = 12.0;
pub(crate) const SHELTER_WOOD_M: f32 = 16.0;
pub(crate) const SHELTER_LEAST_RISE: f32 = 0.05;
pub(crate) const SHELTER_FULL_RISE: f32 = 0.4;

impl World {
    /// The points whose heights decide the shelter at one, each with its distance upwind.
    pub(super) fn upwind(&self, point_m: DVec2) -> impl Iterator<Item = (DVec2, f32)> {
        let way = heading(self.scene().wind.direction).as_dvec2();
        let steps = (0..SHELTER_STEPS).map(|step| SHELTER_FIRST_M * (1 << step) as f32);
        ([0.0].into_iter().chain(steps))
            .filter(|_| self.scene().shelter() > 0.0)
            .map(move |distance_m| (point_m - way * f64::from(distance_m), distance_m))
    }

    /// The share of the wind that gets to a point.
    pub(super) fn exposure(&self, point_m: DVec2) -> Result<f32, Error> {
        let (mut own_m, mut steepest) = (0.0, 0.0f32);
        for (there_m, distance_m) in self.upwind(point_m) {
            let (key, chunk) = match self.chunk_at(SHELTER_LEVEL, there_m) {
                // The edge of the world.
                Err(Error::Invalid(_)) => break,
                found => found?,
            };
            let cells = key.cells_to(there_m);
            if distance_m == 0.0 {
                own_m = chunk.surface_height(cells);
            } else {
                let top_m = chunk.surface_height(cells) + SHELTER_WOOD_M * chunk.shade_near(cells);
                steepest = steepest.max((top_m - own_m) / distance_m);
            }
        }
        Ok(1.0
            - self.scene().shelter() * smoothstep(SHELTER_LEAST_RISE, SHELTER_FULL_RISE, steepest))
    }
}
