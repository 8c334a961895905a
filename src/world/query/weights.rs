//! The weights of species and materials at a point, out of 255.

use glam::DVec2;

use super::spot::Spot;
use crate::scene::MAX_SCENE_SPECIES;
use crate::world::chunk::ground_shares;
use crate::world::{Error, World};

impl World {
    pub(crate) fn material_weights(&self, point_m: DVec2, weights: &mut [u8]) -> Result<(), Error> {
        let spot = Spot::at(self, point_m)?;
        for (index, weight) in weights.iter_mut().enumerate() {
            *weight = spot.blend(|chunk, at| chunk.materials(at)[index]).round() as u8;
        }
        Ok(())
    }

    pub(crate) fn species_weights(&self, point_m: DVec2, weights: &mut [u8]) -> Result<(), Error> {
        let spot = Spot::at(self, point_m)?;
        let is_dry = self.water_m(&spot).is_none();
        for (index, weight) in weights.iter_mut().enumerate() {
            *weight =
                u8::from(is_dry) * spot.blend(|chunk, at| chunk.species(at)[index]).round() as u8;
        }
        Ok(())
    }

    /// The sum of those species that do not grow among another.
    pub(crate) fn grass_share(&self, point_m: DVec2) -> Result<u8, Error> {
        let mut weights = [0; MAX_SCENE_SPECIES];
        self.species_weights(point_m, &mut weights[..self.scene().species.len()])?;
        Ok(ground_shares(weights, self.scene().guests())
            .into_iter()
            .fold(0, u8::saturating_add))
    }
}
