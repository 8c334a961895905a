//! Times the two rasterisers against each other, once on each device.

use glam::UVec2;

use super::{Gpu, Offscreen};
use crate::render::{Error, View};
use crate::scene::Scene;
use crate::world::{self, World};

/// The first is kept unless another is this much faster, since where blades tie, the broader leaves of plants favour it.
const WIDTHS_PX: [f32; 6] = [32.0, 16.0, 8.0, 4.0, 2.0, 1.0];
const MARGIN: f64 = 0.98;

impl Gpu {
    /// Times the `field` scene at several values of `render.handover_width`, and keeps the fastest for this device and
    /// driver. Returns each width with its GPU milliseconds, the chosen one first.
    ///
    /// A host does this by itself before it first draws on a real GPU. Renderers on an engine's device take the answer.
    pub fn tune(&self) -> Result<Vec<(f32, f64)>, Error> {
        if !self.adapter.has_compute_raster {
            return Err(Error::Invalid(format!(
                "{} has only one rasteriser, so there is nothing to tune",
                self.adapter.name
            )));
        }
        let (size, frames) = if self.adapter.is_software {
            (UVec2::new(64, 36), 1)
        } else {
            (UVec2::new(1920, 1080), 8)
        };
        let mut scene = Scene::open("field").map_err(world::Error::from)?;
        (scene.render.tune_handover, scene.sky.clouds) = (false, 0.0);
        let world = World::open(scene.clone())?;
        let mut offscreen = Offscreen::new(self, &world, size)?;
        let mut view = View {
            wait_for_ground: true,
            ..View::new(world.start_camera()?, 0.0)
        };
        let mut times = WIDTHS_PX.map(|it| (it, f64::MAX));
        // They take turns, since the GPU's clock is still rising.
        for turn in 0..(1 + frames) * times.len() {
            let (width_px, least_ms) = &mut times[turn % WIDTHS_PX.len()];
            scene.render.handover_width = *width_px;
            offscreen
                .renderer_mut()
                .set_world(&world.with_scene(scene.clone())?)?;
            view.time_s += 0.01;
            offscreen.draw(&view)?;
            offscreen.finish()?;
            *least_ms = least_ms.min(offscreen.renderer().stats().gpu_ms());
        }
        let score = |&(width_px, ms): &(f32, f64)| {
            if width_px == WIDTHS_PX[0] {
                MARGIN * ms
            } else {
                ms
            }
        };
        times.sort_by(|a, b| score(a).total_cmp(&score(b)));
        self.device
            .tuning
            .keep(times[0].0)
            .unwrap_or_else(|error| log::warn!("{error}"));
        Ok(times.into())
    }

    pub(super) fn tune_once(&self, scene: &Scene) {
        let (adapter, tuning) = (&self.adapter, &self.device.tuning);
        // The validation layer would be timed too.
        let is_fair =
            !adapter.is_software && adapter.has_compute_raster && !self.instance.validates;
        if is_fair
            && scene.render.wants_tuning()
            && tuning.handover_px().is_none()
            && tuning.can_keep()
        {
            log::info!(
                "timing the rasterisers of {}, which is done once",
                adapter.name
            );
            if let Err(error) = self.tune() {
                log::debug!("could not tune the hand-over: {error}");
            }
        }
    }
}
