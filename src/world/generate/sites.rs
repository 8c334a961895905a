//! Turns each scatter rule into a chance for every cell, from which the GPU places copies.

use glam::Vec2;

use super::map::MapReader;
use super::perlin::{reseed, reseed_by_name};
use super::region::{Region, Shapes};
use super::rule::{Condition, Site, painted};
use super::surface::site;
use super::survey::Survey;
use crate::model::unorm;
use crate::scene::{Rule, Scene};
use crate::world::features::Sites;
use crate::world::{CHUNK_CELLS, Chunk, ChunkKey, Error, SAMPLES_SIDE};

/// The name, rule and level of each kind: the keys that decide the sites.
pub fn site_keys(scene: &Scene) -> Vec<(&String, &Rule, usize)> {
    scene
        .scatter
        .iter()
        .map(|(name, kind)| (name, &kind.lies, kind.level()))
        .collect()
}

pub struct SiteRules {
    kinds: Vec<(Rule, Condition, usize)>,
    exclude: Shapes,
    water_m: f32,
}

impl SiteRules {
    pub fn new(scene: &Scene, maps: &mut MapReader) -> Result<Self, Error> {
        let kind = |(name, rule, level): (&String, &Rule, usize)| {
            let seed = reseed_by_name(reseed(scene.seed, 1002), name);
            Ok((rule.clone(), Condition::new(rule, seed, maps)?, level))
        };
        Ok(Self {
            kinds: site_keys(scene)
                .into_iter()
                .map(kind)
                .collect::<Result<_, Error>>()?,
            exclude: Shapes::new(&scene.exclude),
            water_m: scene.water.level.unwrap_or(f32::MIN),
        })
    }

    /// `is_rock` tells whether a volume covers the sample with that index.
    pub fn sites(
        &self,
        key: ChunkKey,
        survey: &Survey,
        chunk: &Chunk,
        is_rock: impl Fn(usize) -> bool,
    ) -> Vec<Sites> {
        let span = survey.span;
        let kinds = (0..)
            .zip(&self.kinds)
            .filter(|(_, kind)| kind.2 == usize::from(key.level));
        let sites = |(kind, (rule, condition, _)): (u8, &(Rule, Condition, usize))| {
            let condition = condition.within(survey);
            let excluded = Region::clip(&self.exclude, span, 2.0 * span.step_m);
            let weight_and_paint = |index: usize| {
                let mut site = site(
                    span,
                    index % SAMPLES_SIDE,
                    index / SAMPLES_SIDE,
                    &chunk.heights,
                );
                site.shade = chunk.shade(index);
                let free = site.height_m > self.water_m
                    // A cell is as good as its worst corner, and a river may pass between them.
                    && survey.is_clear(index, span.step_m as f32 * std::f32::consts::FRAC_1_SQRT_2)
                    && !is_rock(index)
                    && excluded.coverage(site.point_m) == 0.0;
                if !free {
                    return None;
                }
                let belongs = strictly_meets(rule, &site) && condition.encloses(&site);
                let weight = if belongs {
                    condition.unpainted(&site)
                } else {
                    0.0
                };
                // Paint is taken in the middle of the cell that starts here, so a stroke keeps its width.
                site.point_m += 0.5 * span.step_m;
                Some((weight, condition.paint(&site)))
            };
            let corners = Vec::from_iter((0..SAMPLES_SIDE * SAMPLES_SIDE).map(weight_and_paint));
            // A cell is only as good as its worst corner, so that no copy strays over a border.
            let chance = |cell: usize| {
                let first = cell / CHUNK_CELLS * SAMPLES_SIDE + cell % CHUNK_CELLS;
                let (mut least, paint) = corners[first]?;
                for step in [1, SAMPLES_SIDE, SAMPLES_SIDE + 1] {
                    least = least.min(corners[first + step]?.0);
                }
                Some(unorm(painted(least, paint)))
            };
            let chances = Box::new(std::array::from_fn(|cell| chance(cell).unwrap_or(0)));
            Sites { kind, chances }
        };
        kinds
            .map(sites)
            .filter(|sites| sites.chances.iter().any(|&chance| chance > 0))
            .collect()
    }
}

/// A rule's soft borders straddle its limits. Grass may thin out across them, but a tree may not
/// stand beyond them.
fn strictly_meets(rule: &Rule, site: &Site) -> bool {
    let within = |value: f32, range: Option<[f32; 2]>| {
        range.is_none_or(|[least, most]| (least..=most).contains(&value))
    };
    let Vec2 { x: east, y: south } = -site.gradient;
    let faces = |[from, to]: [f32; 2]| {
        to - from >= 360.0
            || (east.atan2(-south).to_degrees() - from).rem_euclid(360.0)
                <= (to - from).rem_euclid(360.0)
    };
    within(site.height_m, rule.altitude)
        && within(site.slope_deg, rule.slope)
        && rule.aspect.is_none_or(faces)
}
