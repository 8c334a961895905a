//! Meshes the scene's volumes for one chunk, and fits the chunk's ground to them.

mod bins;
mod contour;
mod dress;
mod field;
mod lattice;
mod layer;
mod local;
mod solid;
#[cfg(test)]
mod tests;
mod weathering;

use glam::{IVec2, Vec3Swizzles};

use self::field::Field;
use self::layer::Layer;
use super::index::RectIndex;
use super::land::Land;
use crate::scene::Scene;
use crate::world::chunk::{HEIGHTS_SIDE, MaterialWeights, SAMPLES_SIDE};
use crate::world::generate::map::MapReader;
use crate::world::shape::Rect;
use crate::world::{Chunk, ChunkKey, Error};

/// Rock this far above the ground covers it, in cells.
const COVERING_CELLS: f32 = 0.25;

pub struct Volumes {
    layers: Vec<Layer>,
    /// By the place of the layer, and the place among its [`Layer::footprints`].
    footprints: RectIndex<(usize, usize)>,
    /// As [`Scene::guests`].
    guests: u32,
}

impl Volumes {
    pub fn new(scene: &Scene, land: &Land, maps: &mut MapReader) -> Result<Self, Error> {
        let layers = (0..scene.volumes.len()).map(|index| Layer::new(index, scene, land, maps));
        let layers = layers.collect::<Result<Vec<_>, _>>()?;
        let mut footprints = RectIndex::default();
        for (index, layer) in layers.iter().enumerate() {
            for (part, footprint) in layer.footprints().into_iter().enumerate() {
                footprints.insert(footprint, (index, part));
            }
        }
        Ok(Self {
            layers,
            footprints,
            guests: scene.guests(),
        })
    }

    /// The ground on which rock may stand.
    pub fn footprints(&self) -> Vec<Rect> {
        self.layers.iter().flat_map(Layer::footprints).collect()
    }

    /// Adds the rock to `chunk`, lowers its ground into any cuts and clears the grass that rock
    /// covers. Returns, for each sample, whether rock stands anywhere above it; nothing if none does.
    pub fn build(&self, key: ChunkKey, land: &Land, chunk: &mut Chunk) -> Result<Vec<bool>, Error> {
        let Some(field) = Field::new(key, &self.layers, &self.footprints, land)? else {
            return Ok(Vec::new());
        };
        chunk.features.rock =
            dress::dress(&field, contour::contour(&field), chunk, land, self.guests);
        let sample =
            |index: usize, side: usize| IVec2::new((index % side) as i32, (index / side) as i32);
        let cover = |index: usize| {
            let at = sample(index, SAMPLES_SIDE);
            let (point_m, ground_m) = (
                key.corner_m() + at.as_dvec2() * key.spacing_m(),
                field.ground.get(at),
            );
            let column = field.column(point_m);
            let lowest_m = ground_m + COVERING_CELLS * key.spacing_m() as f32;
            let is_rock = |y: f32| field.sample(&column, y.into(), 0.0).0 < 0.0;
            let is_cut = ground_m < chunk.height(at.x, at.y) - key.spacing_m() as f32;
            if is_cut || is_rock(lowest_m) {
                chunk.set_species(index, &[0; _]);
            }
            if is_cut
                && let Some((layer, _)) = field.layer_at(point_m.extend(ground_m.into()).xzy())
            {
                let mut weights = MaterialWeights::default();
                weights[usize::from(layer.material)] = 255;
                chunk.set_materials(index, &weights);
            }
            let top_m = field.span_m(&column).0[1];
            let step_m = 2.0 * field.voxel_m;
            let heights = field
                .climb(&column, lowest_m, step_m)
                .map(|step| lowest_m + step as f32 * step_m);
            is_cut || heights.take_while(|&y| y < top_m).any(is_rock)
        };
        let covered = (0..SAMPLES_SIDE * SAMPLES_SIDE).map(cover).collect();
        for (index, height_m) in chunk.heights.iter_mut().enumerate() {
            *height_m = field.ground.get(sample(index, HEIGHTS_SIDE) - 1);
        }
        Ok(covered)
    }
}
