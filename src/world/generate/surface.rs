//! What lies and grows on the ground: materials, species, colour and stature.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};

use super::details::Details;
use super::grid::Span;
use super::map::{Channel, Map, MapReader};
use super::perlin::{reseed, reseed_by_name};
use super::region::{Region, Shapes};
use super::rule::{Condition, LocalCondition, Site};
use super::survey::Survey;
use crate::math::smoothstep;
use crate::scene::{Color, MAX_SCENE_SPECIES, MapImage, Material, Rule, Scene, Shape};
use crate::world::chunk::{MaterialWeights, SpeciesWeights, TreeWeights, UNIT_GAIN};
use crate::world::shape::Rect;
use crate::world::{Chunk, Error, GroundSample, HeightSource};

/// The height of the last grass before bare ground, as a share of its full height.
const FRINGE_STATURE: f32 = 0.4;
/// Grass reaches its full density this far above the water.
const SHORE_M: f32 = 0.4;
/// Grass would grow this far into a lake or river, so that it is at its full height on the edge.
const EDGE_M: f32 = 0.6;
/// Silt turns the bed of a lake or river brown.
const SILT_TINT: Vec3 = Vec3::new(1.0, 0.8, 0.6);
/// Sand with no rule of its own lies up to this far above the water.
const BEACH_M: f32 = 0.7;
/// The slope hidden between coarse samples, as a multiple of the bend that they do show.
const HIDDEN_RELIEF: f32 = 0.85;

/// The keys that decide what lies and grows where. The others can change without new chunks.
#[derive(PartialEq)]
pub struct SurfaceKeys {
    /// Name, rule and how well grass grows.
    materials: Vec<(String, Rule, f32)>,
    species: Vec<(String, Rule, Option<Color>)>,
    /// For each species, the one that it grows among.
    hosts: Vec<Option<usize>>,
    maps: [Option<MapImage>; 3],
    exclude: Vec<Shape>,
    water_m: Option<f32>,
}

impl SurfaceKeys {
    pub fn of(scene: &Scene) -> Self {
        let Scene { grass, water, .. } = scene;
        let materials = scene.materials.iter();
        let species = scene.species.iter();
        Self {
            materials: materials
                .map(|(name, m)| (name.clone(), lies(name, m, water.level), m.grass))
                .collect(),
            species: species
                .map(|(name, s)| (name.clone(), s.grows.clone(), s.map_color))
                .collect(),
            hosts: (scene.species.values())
                .map(|it| scene.species.get_index_of(it.among.as_ref()?))
                .collect(),
            maps: [&grass.density_map, &grass.height_map, &grass.species_map].map(Clone::clone),
            exclude: scene.exclude.clone(),
            water_m: water.level,
        }
    }
}

/// A material's rule. A rule cannot name the water's level, so sand without one is given a beach.
fn lies(name: &str, material: &Material, water_m: Option<f32>) -> Rule {
    let is_sand = material.base.as_deref().unwrap_or(name) == "sand";
    match water_m {
        Some(water_m) if is_sand && material.lies == Rule::default() => Rule {
            altitude: Some([-1e6, water_m + BEACH_M]),
            altitude_fade: BEACH_M,
            ..Rule::default()
        },
        _ => material.lies.clone(),
    }
}

/// The rules and images of a scene, ready to be sampled.
pub struct Surface {
    /// Each with how well grass grows on it.
    materials: Vec<(Condition, f32)>,
    species: Vec<Condition>,
    hosts: Vec<Option<usize>>,
    /// Where the species map chooses the species with this index.
    painted: Vec<(usize, Map)>,
    density_map: Option<Map>,
    /// What the scene's keys are applied to, which may have a density of its own.
    base: Option<Arc<dyn HeightSource>>,
    height_map: Option<Map>,
    tint_maps: Vec<Map>,
    exclude: Shapes,
    water_m: Option<f32>,
}

impl Surface {
    pub fn new(
        scene: &Scene,
        base: Option<Arc<dyn HeightSource>>,
        maps: &mut MapReader,
    ) -> Result<Self, Error> {
        let keys = SurfaceKeys::of(scene);
        let [density_map, height_map, species_map] = &keys.maps;
        let seed = |kind, name| reseed_by_name(reseed(scene.seed, kind), name);
        let mut surface = Self {
            materials: Vec::new(),
            species: Vec::new(),
            hosts: keys.hosts.clone(),
            painted: Vec::new(),
            base,
            density_map: maps.open_optional(density_map, Channel::Factor)?,
            height_map: maps.open_optional(height_map, Channel::Gain)?,
            tint_maps: Vec::new(),
            exclude: Shapes::new(&keys.exclude),
            water_m: keys.water_m,
        };
        for (name, rule, grass) in &keys.materials {
            surface
                .materials
                .push((Condition::new(rule, seed(1000, name), maps)?, *grass));
        }
        let palette: Vec<_> = keys
            .species
            .iter()
            .filter_map(|species| species.2)
            .collect();
        for (index, (name, rule, color)) in keys.species.iter().enumerate() {
            surface
                .species
                .push(Condition::new(rule, seed(1001, name), maps)?);
            if let (Some(image), Some(_)) = (species_map, color) {
                let channel = Channel::nearest(&palette, surface.painted.len());
                surface.painted.push((index, maps.open(image, channel)?));
            }
        }
        for channel in (0..3).map(Channel::ColorGain) {
            surface
                .tint_maps
                .extend(maps.open_optional(&scene.terrain.modulation_map, channel)?);
        }
        Ok(surface)
    }

    /// Adds the places where what lies and grows changes within a metre.
    pub fn add_details(&self, details: &mut Details) {
        let materials = self.materials.iter().map(|it| &it.0);
        for condition in materials.chain(&self.species) {
            condition.add_details(details);
        }
        let painted = self.painted.first().map(|it| &it.1);
        let maps = [self.density_map.as_ref(), self.height_map.as_ref()];
        for map in maps
            .into_iter()
            .chain([painted, self.tint_maps.first()])
            .flatten()
        {
            details.add_map(map);
        }
        // Roots keep out of a shape of any size, but the samples would thin the grass beside a narrow one.
        for (_, shape) in self.exclude.touching(Rect::EVERYWHERE) {
            details.add_edge(shape, 0.0, shape.thickness_and_area().0);
        }
    }

    /// The ground at the nodes of a chunk's `survey`, given their heights with one more all round, and
    /// the factors for their colour and stature, and the trees over them.
    pub fn chunk(
        &self,
        survey: &Survey,
        heights_m: &[f32],
        drifts: &[Vec4],
        trees: Vec<TreeWeights>,
    ) -> Chunk {
        let span = survey.span;
        let mut chunk = Chunk::bare(heights_m.into(), self.species.len(), self.materials.len());
        chunk.trees = trees;
        let materials: Vec<_> = self.materials.iter().map(|m| m.0.within(survey)).collect();
        let species: Vec<_> = self.species.iter().map(|s| s.within(survey)).collect();
        let has_paint = self.materials.iter().any(|it| it.0.has_paint());
        let excluded = Region::clip(&self.exclude, span, 0.0);
        for (z, x) in (0..span.side).flat_map(|z| (0..span.side).map(move |x| (z, x))) {
            let mut site = site(span, x, z, heights_m);
            site.shade = chunk.shade(site.index);
            let map_at = |map: &Map| map.sample(site.point_m, span.step_m);
            let mut sample = GroundSample::default();

            let (mut lying, mut barren) = (Stack::new(), 0.0);
            let mut weights = MaterialWeights::default();
            // What is painted lies over all that the rules lay.
            let paint = |index: usize| {
                if has_paint {
                    materials[index].paint(&site)
                } else {
                    0.0
                }
            };
            let painted: f32 = (0..materials.len()).map(|it| paint(it).max(0.0)).sum();
            lying.uncovered -= painted.min(1.0);
            for index in (0..materials.len()).rev() {
                let (paint, weight) = (
                    paint(index),
                    if index == 0 {
                        1.0
                    } else {
                        materials[index].unpainted(&site)
                    },
                );
                if weight > 0.0 || paint > 0.0 {
                    let kept = if index == 0 {
                        1.0
                    } else {
                        1.0 + paint.min(0.0)
                    };
                    let share =
                        paint.max(0.0) / painted.max(1.0) + lying.lay_beneath(weight * kept);
                    weights[index] = lying.byte(share);
                    barren += share * (1.0 - self.materials[index].1);
                }
            }
            // Grass grows to the very edge of a lake or river; the GPU keeps each root out of it.
            let ashore = survey.dry_share(site.index, -EDGE_M);
            let vigor = (1.0 - barren) * self.dry_share(span, &site, heights_m) * ashore;

            let mut density = vigor * (1.0 - excluded.coverage(site.point_m));
            density *= self.density_map.as_ref().map_or(1.0, map_at);
            if let Some(base) = self.base.as_ref().filter(|_| density > 0.0) {
                let own = base.density(site.point_m.x, site.point_m.y, span.step_m);
                density *= if own > 0.0 { own.min(1.0) } else { 0.0 };
            }

            // Only living ground turns from green to yellow; the rest just lightens and darkens.
            let drift = drifts[site.index];
            let mut tint = Vec3::splat(drift.y).lerp(drift.truncate(), vigor);
            if ashore < 1.0 {
                tint *= SILT_TINT.lerp(Vec3::ONE, ashore);
            }
            for (channel, map) in self.tint_maps.iter().enumerate() {
                tint[channel] *= 2.0 * map_at(map);
            }
            let stature = drift.w
                * (1.0 - (1.0 - FRINGE_STATURE) * (1.0 - vigor))
                * self
                    .height_map
                    .as_ref()
                    .map_or(1.0, |map| 2.0 * map_at(map));
            sample.tint = [gain_byte(tint.x), gain_byte(tint.y), gain_byte(tint.z)];
            sample.stature = gain_byte(stature);
            chunk.samples[site.index] = sample;
            chunk.set_materials(site.index, &weights);
            if density > 0.0 {
                chunk.set_species(site.index, &self.grow(&species, &site, density));
            }
        }
        chunk
    }

    /// The weight of each species at `site`, by the species map and elsewhere by the rules.
    #[inline(always)]
    fn grow(&self, species: &[LocalCondition], site: &Site, density: f32) -> SpeciesWeights {
        let (mut growing, mut painted) = (Stack::new(), [0.0; MAX_SCENE_SPECIES]);
        for (index, map) in &self.painted {
            painted[*index] = map.sample(site.point_m, site.spacing_m.into());
            if self.hosts[*index].is_none() {
                growing.uncovered = (growing.uncovered - painted[*index]).max(0.0);
            }
        }
        let mut weights = [0; MAX_SCENE_SPECIES];
        for index in (0..species.len())
            .rev()
            .filter(|&index| self.hosts[index].is_none())
        {
            let weight = if growing.uncovered > 0.0 {
                species[index].weight(site)
            } else {
                0.0
            };
            let share = painted[index] + growing.lay_beneath(weight);
            weights[index] = growing.byte(share * density);
        }
        for (index, host) in self.hosts.iter().enumerate() {
            if let Some(host) = host.filter(|&host| weights[host] > 0) {
                let share = species[index].weight(site).max(painted[index]);
                weights[index] = (f32::from(weights[host]) * share).round() as u8;
            }
        }
        weights
    }

    /// How far the water lets grass grow at `site`, from 0 to 1.
    #[inline(always)]
    fn dry_share(&self, span: Span, site: &Site, heights_m: &[f32]) -> f32 {
        let Some(water_m) = self.water_m else {
            return 1.0;
        };
        if site.spacing_m > 1.0 {
            return smoothstep(
                -0.5 * site.rise_m,
                SHORE_M + 0.5 * site.rise_m,
                site.height_m - water_m,
            );
        }
        // A cell with one corner under water is bare at all four, so no blade stands in it.
        let (x, z) = (site.index % span.side, site.index / span.side);
        let around = (z..z + 3).flat_map(|z| &heights_m[z * (span.side + 2) + x..][..3]);
        smoothstep(
            0.0,
            SHORE_M,
            around.copied().fold(f32::MAX, f32::min) - water_m,
        )
    }
}

/// The lie of the land at one node of `span`, from heights with one more node all round.
#[inline(always)]
pub fn site(span: Span, x: usize, z: usize, heights_m: &[f32]) -> Site {
    let (row, spacing_m) = (span.side + 2, span.step_m as f32);
    let (i, per_m) = ((z + 1) * row + x + 1, 1.0 / spacing_m);
    let ahead = (Vec2::new(heights_m[i + 1], heights_m[i + row]) - heights_m[i]) * per_m;
    let behind = (heights_m[i] - Vec2::new(heights_m[i - 1], heights_m[i - row])) * per_m;
    let gradient = (ahead + behind) * 0.5;
    // Coarse samples smooth the land. Unless the lost slope is put back, rock turns to turf with
    // distance.
    let hidden = (ahead - behind).length() * HIDDEN_RELIEF * (1.0 - per_m).max(0.0);
    let steepness_squared = gradient.length_squared() + hidden * hidden;
    Site {
        index: z * span.side + x,
        point_m: span.point_m(x, z),
        spacing_m,
        height_m: heights_m[i],
        gradient,
        rise_m: gradient.length() * spacing_m,
        slope_deg: slope_deg(steepness_squared),
        slope_spread_deg: (2.0 * hidden / (1.0 + steepness_squared)).to_degrees(),
        shade: 0.0,
    }
}

/// The arc tangent of a rise to the metre, given its square, to a hundredth of a degree.
#[inline(always)]
fn slope_deg(steepness_squared: f32) -> f32 {
    let gentle = steepness_squared <= 1.0;
    let square = if gentle {
        steepness_squared
    } else {
        1.0 / steepness_squared
    };
    let degrees =
        square.sqrt() * (57.2508 + square * (-18.402 + square * (8.3803 - square * 2.2337)));
    if gentle { degrees } else { 90.0 - degrees }
}

/// Shares out one sample among entries that cover each other, from the top one down.
struct Stack {
    uncovered: f32,
    /// The sum of the shares turned into bytes so far, in bytes, plus a half for rounding.
    total: f32,
}

impl Stack {
    fn new() -> Self {
        Self {
            uncovered: 1.0,
            total: 0.5,
        }
    }

    /// The share left to an entry of `weight` under all those before it.
    #[inline(always)]
    fn lay_beneath(&mut self, weight: f32) -> f32 {
        let share = self.uncovered * weight;
        self.uncovered -= share;
        share
    }

    /// A share as a byte. The running total is what is rounded, so the sum never passes 255.
    #[inline(always)]
    fn byte(&mut self, share: f32) -> u8 {
        let before = self.total as u8;
        self.total += share * 255.0;
        (self.total as u8).saturating_sub(before)
    }
}

#[inline(always)]
fn gain_byte(gain: f32) -> u8 {
    (gain * UNIT_GAIN + 0.5) as u8
}

#[cfg(test)]
mod tests {
    #[test]
    fn slopes_match_the_arc_tangent() {
        for degrees in (0..900).map(|tenths| tenths as f32 * 0.1) {
            let found = super::slope_deg(degrees.to_radians().tan().powi(2));
            assert!((found - degrees).abs() < 0.01, "{found} for {degrees}");
        }
    }
}
