//! What an export takes from the last frame.

use glam::DVec2;

use super::Renderer;
use crate::render::Error;
use crate::render::grass::{Grass, Ground};
use crate::render::meshes::{CopyExport, Meshes};
use crate::render::plants::{PlantExport, Plants};
use crate::render::shading::{Shading, Surfaces};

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

    /// Prepares to list the copies between two corners. `None` if the scene has no models.
    pub(crate) fn begin_copy_export(
        &self,
        square: [DVec2; 2],
    ) -> Result<Option<CopyExport>, Error> {
        let meshes = &self.features.meshes;
        Ok(meshes
            .any()
            .then(|| meshes.begin_export(&self.device, &self.plan, square))
            .transpose()?)
    }

    /// What the passes of a [`CopyExport`] read.
    pub(crate) fn scenery(&self) -> (Ground<'_>, &Meshes) {
        (self.features.ground(), &self.features.meshes)
    }

    /// What the pass of a [`PixelExport`](crate::render::PixelExport) reads.
    pub(crate) fn shaded(&self) -> (Surfaces<'_>, &Shading) {
        (self.surfaces(), &self.features.shading)
    }

    /// What the pass of a [`LightExport`](crate::render::LightExport) reads.
    pub(crate) fn surfaces(&self) -> Surfaces<'_> {
        self.features.surfaces()
    }
}
