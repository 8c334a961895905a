//! Makes chunks from a scene.
//!
//! Every value is a function of its world position and the spacing alone, so chunks can be made in
//! any order, on any thread, and neighbours agree to the last bit.

mod drainage;
mod erosion;
mod grid;
mod gullies;
mod index;
mod land;
mod map;
mod modulation;
mod natural;
mod perlin;
mod raster;
mod region;
mod relief;
mod rule;
#[cfg(test)]
mod scaling_tests;
mod settlement;
mod sites;
mod surface;
mod survey;
#[cfg(test)]
mod tests;
mod volume;
mod water;
mod woods;
mod work;

use std::sync::Arc;

use self::grid::Span;
use self::land::Land;
pub(super) use self::map::{Images, MapReader, ground_covered_m, read_pixels};
use self::modulation::Modulation;
pub(super) use self::region::Shapes;
pub(super) use self::settlement::Layout;
use self::sites::{SiteRules, site_keys};
use self::surface::{Surface, SurfaceKeys};
use self::survey::Survey;
use self::volume::Volumes;
use self::water::water_keys;
use self::woods::{Woods, wood_keys};
use super::chunk::{FINEST_STEP_LOG2, FINEST_TREE_LEVEL, HEIGHTS_SIDE};
use super::quadtree::{LEVELS, REACH_M};
use super::shape::Rect;
use super::{Chunk, ChunkKey, ChunkSource, Error, HeightSource};
use crate::scene::Scene;

/// More threads than this gain little: all the ground in view is about a second of work.
const MAX_THREADS: usize = 12;

/// Whether the two scenes give the same chunks.
pub(super) fn same_ground(a: &Scene, b: &Scene) -> bool {
    a.seed == b.seed
        && a.terrain == b.terrain
        && SurfaceKeys::of(a) == SurfaceKeys::of(b)
        && water_keys(a) == water_keys(b)
        && a.settlement == b.settlement
        && a.volumes == b.volumes
        && site_keys(a) == site_keys(b)
        && wood_keys(a) == wood_keys(b)
}

/// The source of a world that is not baked.
pub(super) struct Generator {
    land: Land,
    surface: Surface,
    modulation: Modulation,
    volumes: Volumes,
    sites: SiteRules,
    woods: Woods,
    pub layout: Option<Arc<Layout>>,
}

impl Generator {
    pub fn new(
        scene: &Scene,
        base: Option<Arc<dyn HeightSource>>,
        maps: &mut MapReader,
        progress: &dyn Fn(f32),
    ) -> Result<Self, Error> {
        let mut land = Land::new(scene, base, maps, progress)?;
        let (layout, ruled) = settlement::settle(scene, &mut land, maps)?.unzip();
        let scene = ruled.as_ref().unwrap_or(scene);
        let volumes = Volumes::new(scene, &land, maps)?;
        if maps.repainted != Rect::EMPTY {
            // A change of shape reaches far beyond its pixels: roads follow it, and crests dry out.
            maps.repainted = Rect::EVERYWHERE;
        }
        Ok(Self {
            layout: layout.map(Arc::new),
            volumes,
            sites: SiteRules::new(scene, maps)?,
            woods: Woods::new(scene, maps)?,
            land,
            surface: Surface::new(scene, maps)?,
            modulation: Modulation::new(scene.terrain.modulation, scene.seed),
        })
    }
}

impl ChunkSource for Generator {
    fn load(&self, key: ChunkKey) -> Result<Option<Chunk>, Error> {
        // An eye at the edge of the world still sees ground beyond it.
        if usize::from(key.level) >= LEVELS || key.corner_m().abs().max_element() > 2.0 * REACH_M {
            return Ok(None);
        }
        let span = Span::of_chunk(key);
        let heights = self.land.heights(span.grown());
        if let Some(index) = heights.iter().position(|height| !height.is_finite()) {
            return Err(Error::Invalid(format!(
                "the ground's height at {} is {}; a height source must give a finite height everywhere",
                span.grown()
                    .point_m(index % HEIGHTS_SIDE, index / HEIGHTS_SIDE),
                heights[index]
            )));
        }
        let drifts = self.modulation.over(span, &heights, &self.land);
        let survey = Survey::new(span, &self.land);
        let trees = self.woods.weights(&survey, &heights);
        let mut chunk = self.surface.chunk(&survey, &heights, &drifts, trees);
        let is_rock = self.volumes.build(key, &self.land, &mut chunk)?;
        if key.level == 0 {
            let step_m = 2f32.powi(FINEST_STEP_LOG2.into());
            chunk
                .heights
                .iter_mut()
                .for_each(|height_m| *height_m = (*height_m / step_m).round() * step_m);
        }
        chunk.water = survey.water_samples(&chunk);
        chunk.features.sites = self.sites.sites(key, &survey, &chunk, |index| {
            is_rock.get(index) == Some(&true)
        });
        if usize::from(key.level) < FINEST_TREE_LEVEL {
            chunk.trees = Vec::new();
        }
        for (weights, _) in chunk.trees.iter_mut().zip(is_rock).filter(|it| it.1) {
            weights.fill(0);
        }
        Ok(Some(chunk))
    }

    fn concurrency(&self) -> usize {
        // One core is left for the render thread, unless that would leave only one for the ground.
        let cores = std::thread::available_parallelism().map_or(2, usize::from);
        (cores - 1).clamp(2, MAX_THREADS)
    }
}
