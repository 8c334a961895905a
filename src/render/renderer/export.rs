//! What an export takes from the last frame.

use glam::DVec2;

use super::Renderer;
use crate::render::Error;
use crate::render::grass::{Grass, Ground};
use crate::render::plants::{PlantExport, Plants};
use crate::render::shading::Surfaces;

impl Renderer {
    /// Prepares to grow the plants that are rooted between two corners.
    pub(crate) fn begin_export(&self, area: [DVec2; 2]) -> Result<PlantExport, Error> {
        let frame = (&self.plan, self.world.scene(), &self.features.grass);
        self.features.plants.begin_export(&self.device, frame, area)
    }

    /// What the passes of a [`PlantExport`] read.
    pub(crate) fn growth(&self) -> (Ground<'_>, &Grass, &Plants) {
        let features = &self.features;
        (features.ground(), &features.grass, &features.plants)
    }

    /// What the pass of a [`LightExport`](crate::render::LightExport) reads.
    pub(crate) fn surfaces(&self) -> Surfaces<'_> {
        self.features.surfaces()
    }
}
