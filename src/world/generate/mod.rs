//! Makes chunks from a scene.
//!
//! Every value is a function of its world position and the spacing alone, so chunks can be made in
//! any order, on any thread, and neighbours agree to the last bit.

mod details;
mod drainage;
mod erosion;
#[cfg(test)]
mod fine_tests;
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

use self::details::Details;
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
use super::chunk::{FINEST_STEP_LOG2, FINEST_TREE_LEVEL};
use super::quadtree::{FINE_LEVELS, LEVELS, REACH_M, spacing_m};
use super::shape::Rect;
use super::{Chunk, ChunkKey, ChunkSource, Error, HeightSource};
use crate::scene::{Scene, Shape};

/// More threads than this gain little: all the ground in view is about a second of work.
const MAX_THREADS: usize = 12;

/// Whether the two scenes give the same chunks.
pub(super) fn same_ground(a: &Scene, b: &Scene) -> bool {
    a.seed == b.seed
        && a.terrain == b.terrain
        && allowed_fine_levels(a) == allowed_fine_levels(b)
        && SurfaceKeys::of(a) == SurfaceKeys::of(b)
        && water_keys(a) == water_keys(b)
        && a.settlement == b.settlement
        && a.volumes == b.volumes
        && site_keys(a) == site_keys(b)
        && wood_keys(a) == wood_keys(b)
}

/// The area outside which the two scenes give the same chunks, if they differ only in what they exclude.
pub(super) fn area_excluded_anew(a: &Scene, b: &Scene) -> Option<Rect> {
    /// Trees keep this far from what is excluded.
    const CLEARANCE_M: f64 = 16.0;
    let like_a = Scene {
        exclude: a.exclude.clone(),
        ..b.clone()
    };
    let only_in = |a: &Scene, b: &Scene| {
        let shapes = a.exclude.iter().filter(|shape| !b.exclude.contains(shape));
        shapes.map(Shape::bounds).fold(Rect::EMPTY, Rect::union)
    };
    (a.settlement.is_none() && same_ground(a, &like_a))
        .then(|| only_in(a, b).union(only_in(b, a)).grown(CLEARANCE_M))
}

fn allowed_fine_levels(scene: &Scene) -> usize {
    let by_default = if scene.version == 1 { 0 } else { FINE_LEVELS };
    scene.terrain.halvings().unwrap_or(by_default)
}

/// The source of a world that is not baked.
pub(super) struct Generator {
    land: Land,
    surface: Surface,
    modulation: Modulation,
    volumes: Volumes,
    sites: SiteRules,
    woods: Woods,
    details: Details,
    pub layout: Option<Arc<Layout>>,
}

impl Generator {
    pub fn new(
        scene: &Scene,
        base: Option<Arc<dyn HeightSource>>,
        maps: &mut MapReader,
        progress: &dyn Fn(f32),
    ) -> Result<Self, Error> {
        let mut land = Land::new(scene, base.clone(), maps, progress)?;
        let (layout, ruled) = settlement::settle(scene, &mut land, maps)?.unzip();
        let scene = ruled.as_ref().unwrap_or(scene);
        let volumes = Volumes::new(scene, &land, maps)?;
        if maps.repainted != Rect::EMPTY {
            // A change of shape reaches far beyond its pixels: roads follow it, and crests dry out.
            maps.repainted = Rect::EVERYWHERE;
        }
        let surface = Surface::new(scene, base, maps)?;
        let mut details = Details::new(allowed_fine_levels(scene), volumes.footprints());
        land.add_details(&mut details);
        surface.add_details(&mut details);
        if let Some(file) = maps.height_file {
            let (extent_m, cells) = (file.extent_m(), file.samples().as_dvec2() - 1.0);
            let area = Rect::around([-0.5 * extent_m, 0.5 * extent_m]);
            details.add_area(area, (extent_m / cells).min_element());
        }
        Ok(Self {
            details,
            layout: layout.map(Arc::new),
            volumes,
            sites: SiteRules::new(scene, maps)?,
            woods: Woods::new(scene, maps)?,
            land,
            surface,
            modulation: Modulation::new(scene.terrain.modulation, scene.seed),
        })
    }

    /// How many fine levels its ground has.
    pub fn fine_levels(&self) -> usize {
        self.details.levels()
    }

    /// The heights of a chunk's samples, with one more all round.
    fn heights(&self, span: Span) -> Result<Vec<f32>, Error> {
        let heights = self.land.heights(span.grown());
        match heights.iter().position(|height| !height.is_finite()) {
            None => Ok(heights),
            Some(index) => Err(Error::Invalid(format!(
                "the ground's height at {} is {}; a height source must give a finite height everywhere",
                span.grown().node_m(index),
                heights[index]
            ))),
        }
    }

    /// What lies and grows at the nodes of a survey, with these heights.
    fn cover(&self, survey: &Survey, heights_m: &[f32]) -> Chunk {
        let drifts = self.modulation.over(survey.span, heights_m, &self.land);
        let trees = self.woods.weights(survey, heights_m);
        self.surface.chunk(survey, heights_m, &drifts, trees)
    }

    /// Rock, water, trees and scatter stay with the coarser levels.
    fn fine_chunk(&self, key: ChunkKey) -> Result<Chunk, Error> {
        let span = Span::of_chunk(key);
        // Rules judge the land by the metre, or the side of a rut would turn to rock as the eye came near.
        let judged_m = (span.grown()).refined_from(spacing_m(0), &|it| self.land.heights(it));
        let mut chunk = self.cover(&Survey::new(span, &self.land), &judged_m);
        chunk.heights = self.heights(span)?.into();
        round_to_steps(&mut chunk.heights);
        (chunk.trees, chunk.presence) = (Vec::new(), self.details.presence(key));
        Ok(chunk)
    }
}

fn round_to_steps(heights_m: &mut [f32]) {
    let step_m = 2f32.powi(FINEST_STEP_LOG2.into());
    for height_m in heights_m {
        *height_m = (*height_m / step_m).round() * step_m;
    }
}

impl ChunkSource for Generator {
    fn load(&self, key: ChunkKey) -> Result<Option<Chunk>, Error> {
        // An eye at the edge of the world still sees ground beyond it.
        if key.corner_m().abs().max_element() > 2.0 * REACH_M {
            return Ok(None);
        }
        if usize::from(key.level) >= LEVELS {
            let exists = key.depth() > 0 && self.details.reach(key);
            return exists.then(|| self.fine_chunk(key)).transpose();
        }
        let survey = Survey::new(Span::of_chunk(key), &self.land);
        let mut chunk = self.cover(&survey, &self.heights(survey.span)?);
        let is_rock = self.volumes.build(key, &self.land, &mut chunk)?;
        if key.level == 0 {
            round_to_steps(&mut chunk.heights);
            chunk.fine = self.details.within(key);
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
