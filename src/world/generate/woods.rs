//! The share of the ground that each kind of tree claims, from which the GPU places trees.

use super::map::MapReader;
use super::perlin::{reseed, reseed_by_name};
use super::region::{Region, Shapes};
use super::rule::Condition;
use super::surface::site;
use super::survey::Survey;
use crate::math::smoothstep;
use crate::scene::{MAX_TREES, Rule, Scene, Tree};
use crate::world::chunk::{FINEST_TREE_LEVEL, SAMPLES, TREE_WEIGHT_STEP, TreeWeights};
use crate::world::quadtree::spacing_m;
use crate::world::{Error, SAMPLES_SIDE};

/// Trees reach their full weight this far above the water.
const BANK_M: f32 = 1.0;

/// The name, rule and host of each kind: the keys that decide the weights.
pub fn wood_keys(scene: &Scene) -> Vec<(&String, &Rule, Option<usize>)> {
    let host = |kind: &Tree| scene.trees.get_index_of(kind.among.as_ref()?);
    let kinds = scene.trees.iter();
    kinds
        .map(|(name, kind)| (name, &kind.grows, host(kind)))
        .collect()
}

pub struct Woods {
    /// Each with the kind that it grows among.
    kinds: Vec<(Condition, Option<usize>)>,
    exclude: Shapes,
    water_m: f32,
}

impl Woods {
    pub fn new(scene: &Scene, maps: &mut MapReader) -> Result<Self, Error> {
        let kind = |(name, rule, host): (&String, &Rule, _)| {
            let seed = reseed_by_name(reseed(scene.seed, 1003), name);
            Ok((Condition::new(rule, seed, maps)?, host))
        };
        let kinds = wood_keys(scene).into_iter().map(kind);
        Ok(Self {
            kinds: kinds.collect::<Result<_, Error>>()?,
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
        let kinds: Vec<_> = self
            .kinds
            .iter()
            .map(|(kind, host)| (kind.within(survey), *host))
            .collect();
        let weights = |index: usize| {
            let site = site(span, index % SAMPLES_SIDE, index / SAMPLES_SIDE, heights_m);
            let above_water_m = site.height_m - self.water_m;
            let mut free = if is_fine {
                let shore_m = site.gradient.length() * clearance_m as f32;
                f32::from(
                    !cleared.is_near(site.point_m) && survey.is_clear(index, clearance_m as f32),
                ) * smoothstep(0.0, BANK_M, above_water_m - shore_m)
            } else {
                (1.0 - cleared.coverage(site.point_m))
                    * survey.dry_share(index, clearance_m as f32)
                    * smoothstep(0.0, BANK_M + site.rise_m, above_water_m)
            };
            let mut shares = [0.0; MAX_TREES];
            for ((kind, host), share) in kinds.iter().zip(&mut shares).rev() {
                if host.is_none() && free > 0.0 {
                    *share = free * kind.weight(&site);
                    free -= *share;
                }
            }
            for (index, (kind, host)) in kinds.iter().enumerate() {
                if let Some(host) = host.filter(|&host| shares[host] > 0.0) {
                    shares[index] = shares[host] * kind.weight(&site);
                    shares[host] -= shares[index];
                }
            }
            // The running total is what is rounded, so a closed wood of many kinds stays closed.
            let (mut total, mut given) = (0.0, 0);
            shares.map(|share| {
                total += share;
                let before = std::mem::replace(
                    &mut given,
                    (total * 255.0) as u8 / TREE_WEIGHT_STEP * TREE_WEIGHT_STEP,
                );
                given - before
            })
        };
        let weights: Vec<_> = (0..SAMPLES).map(weights).collect();
        let has_trees = weights.iter().any(|it| *it != TreeWeights::default());
        if has_trees { weights } else { Vec::new() }
    }
}

#[cfg(test)]
mod tests {
    use crate::scene::Scene;
    use crate::world::{ChunkKey, World};

    const WOOD: &str = "
        terrain.noise = []
        trees.oak.grows.inside = [{ shape = 'circle', center = [128, 128], radius = 60 }]
        trees.oak.grows.outside = [{ shape = 'circle', center = [160, 128], radius = 10 }]
        trees.birch = { among = 'oak', grows.share = 0.25 }
        scatter.ferns = { model = 'fern', distance = 100, lies.shade = [0.5, 1] }
    ";

    #[test]
    fn a_guest_shares_its_host_s_ground_and_what_lies_beneath_follows_the_shade() {
        let world = World::open(Scene::parse(WOOD, "wood.toml").unwrap()).unwrap();
        let chunk = |level, x, z| world.load(ChunkKey { level, x, z }).unwrap().unwrap();
        let trees = chunk(2, 0, 0).trees;
        assert_eq!(trees[32 * 65 + 32][..3], [188, 64, 0]);
        assert_eq!([trees[0], trees[32 * 65 + 40]], [[0; 8]; 2]);
        assert!(chunk(2, 5, 5).trees.is_empty());

        let [under, open] = [128.0, 10.0].map(|at| world.query(at, at, 0.0).unwrap());
        assert_eq!([&*under.material, &*open.material], ["litter", "turf"]);
        assert!(under.grass_height_m < 0.6 * open.grass_height_m);
        let has_ferns = |at| !chunk(0, at, at).features.sites.is_empty();
        assert!(has_ferns(2) && !has_ferns(0));
    }

    #[test]
    fn a_host_must_come_before_its_guest() {
        let text = "trees.birch.among = 'oak'\ntrees.oak = {}";
        let message = Scene::parse(text, "wood.toml").unwrap_err().to_string();
        assert!(
            message.contains("trees.birch.among") && message.contains("first"),
            "{message}"
        );
    }
}
