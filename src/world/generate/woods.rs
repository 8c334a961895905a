//! The share of the ground that each kind of tree claims, from which the GPU places trees.

use super::map::MapReader;
use super::perlin::{reseed, reseed_by_name};
use super::region::{Region, Shapes};
use super::rule::Condition;
use super::surface::site;
use super::survey::Survey;
use crate::math::smoothstep;
use crate::scene::{Rule, Scene};
use crate::world::chunk::{FINEST_TREE_LEVEL, SAMPLES, TREE_WEIGHT_STEP, TreeWeights};
use crate::world::quadtree::spacing_m;
use crate::world::{Error, SAMPLES_SIDE};

/// Trees reach their full weight this far above the water.
const BANK_M: f32 = 1.0;

/// The name and rule of each kind: the keys that decide the weights.
pub fn wood_keys(scene: &Scene) -> Vec<(&String, &Rule)> {
    let kinds = scene.trees.iter();
    kinds.map(|(name, kind)| (name, &kind.grows)).collect()
}

pub struct Woods {
    kinds: Vec<Condition>,
    exclude: Shapes,
    water_m: f32,
}

impl Woods {
    pub fn new(scene: &Scene, maps: &mut MapReader) -> Result<Self, Error> {
        let kind = |(name, rule): (&String, &Rule)| {
            Condition::new(rule, reseed_by_name(reseed(scene.seed, 1003), name), maps)
        };
        let kinds = wood_keys(scene).into_iter().map(kind);
        Ok(Self {
            kinds: kinds.collect::<Result<_, _>>()?,
            exclude: Shapes::new(&scene.exclude),
            water_m: scene.water.level.unwrap_or(f32::MIN),
        })
    }

    /// The weights at the samples of a chunk, given their heights with one more all round. It is empty
    /// where no tree grows.
    pub fn weights(&self, survey: &Survey, heights_m: &[f32]) -> Vec<TreeWeights> {
        let span = survey.span;
        if self.kinds.is_empty() {
            return Vec::new();
        }
        // A tree's weight comes from the four samples round it, so all that are within a cell's
        // diagonal of a place that is to stay clear must have none.
        let clearance_m = std::f64::consts::SQRT_2 * spacing_m(FINEST_TREE_LEVEL);
        let cleared = Region::clip(&self.exclude, span, 2.0 * clearance_m);
        let is_fine = span.step_m < clearance_m;
        let kinds: Vec<_> = self.kinds.iter().map(|kind| kind.within(survey)).collect();
        let weights = |index: usize| {
            let site = site(span, index % SAMPLES_SIDE, index / SAMPLES_SIDE, heights_m);
            let above_water_m = site.height_m - self.water_m;
            let mut free = if is_fine {
                let shore_m = site.gradient.length() * clearance_m as f32;
                f32::from(!cleared.is_near(site.point_m))
                    * smoothstep(0.0, BANK_M, above_water_m - shore_m)
            } else {
                (1.0 - cleared.coverage(site.point_m))
                    * smoothstep(0.0, BANK_M + site.rise_m, above_water_m)
            };
            let mut weights = TreeWeights::default();
            for (kind, weight) in kinds.iter().zip(&mut weights).rev() {
                if free > 0.0 {
                    let share = free * kind.weight(&site);
                    *weight = (share * 255.0) as u8 / TREE_WEIGHT_STEP * TREE_WEIGHT_STEP;
                    free -= share;
                }
            }
            weights
        };
        let weights: Vec<_> = (0..SAMPLES).map(weights).collect();
        let has_trees = weights.iter().any(|it| *it != TreeWeights::default());
        if has_trees { weights } else { Vec::new() }
    }
}
