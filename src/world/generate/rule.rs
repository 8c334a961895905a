//! Turns a [`Rule`] into a weight at each sample.

use std::cell::OnceCell;

use glam::{DVec2, Vec2};

use super::details::Details;
use super::map::{Channel, Map, MapReader};
use super::perlin::Patches;
use super::region::{Region, Shapes};
use super::survey::{Hydrology, Survey};
use crate::math::camera::heading;
use crate::math::smoothstep;
use crate::scene::Rule;
use crate::world::Error;

/// Ground with less rise than this to the metre faces no way in particular.
const LEVEL_GRADIENT: f32 = 0.05;
/// Half the width of the border at either end of an aspect, in radians.
const ASPECT_BORDER_RAD: f32 = 0.17;
/// The width of the border at either end of a range of shade.
const SHADE_FADE: f32 = 0.4;

/// The lie of the land at one sample.
pub struct Site {
    /// Its place among the chunk's samples.
    pub index: usize,
    pub point_m: DVec2,
    pub spacing_m: f32,
    pub height_m: f32,
    /// Rise to the metre along X and Z.
    pub gradient: Vec2,
    /// The rise from one side of the sample's cell to the other.
    pub rise_m: f32,
    /// The mean slope round the sample, with that of the relief too fine for the spacing.
    pub slope_deg: f32,
    /// How far slopes round the sample stray from the mean.
    pub slope_spread_deg: f32,
    /// The share of the ground that trees claim.
    pub shade: f32,
}

/// A [`Rule`] with its noise seeded and its mask read.
pub struct Condition {
    rule: Rule,
    inside: Shapes,
    outside: Shapes,
    patches: Option<Patches>,
    mask: Option<Map>,
    paint: Option<Map>,
    /// The middle of the bearings that the slope may face, and the angle to either end.
    facing: Option<(Vec2, f32)>,
}

impl Condition {
    pub fn new(rule: &Rule, seed: u32, maps: &mut MapReader) -> Result<Self, Error> {
        let patches = || Patches::new(rule.noise_size, rule.noise_cover, rule.noise_fade, seed);
        let facing = rule
            .aspect
            .filter(|[from, to]| to - from < 360.0)
            .map(|[from, to]| {
                let half_deg = (to - from).rem_euclid(360.0) * 0.5;
                (heading(from + half_deg), half_deg.to_radians())
            });
        Ok(Self {
            rule: rule.clone(),
            inside: Shapes::new(&rule.inside),
            outside: Shapes::new(&rule.outside),
            patches: (rule.noise_cover < 1.0).then(patches),
            mask: maps.open_optional(&rule.mask, Channel::Mask)?,
            paint: maps.open_optional(&rule.paint, Channel::Gain)?,
            facing,
        })
    }

    pub fn has_paint(&self) -> bool {
        self.paint.is_some()
    }

    /// The shapes that it stays inside.
    pub fn shapes(&self) -> &Shapes {
        &self.inside
    }

    /// Adds the places where it changes within a metre.
    pub fn add_details(&self, details: &mut Details) {
        let rule = &self.rule;
        for shape in rule.inside.iter().chain(&rule.outside) {
            let narrowest_m = shape.thickness_and_area().0.min(rule.shape_fade.into());
            details.add_edge(shape, rule.shape_fade / 2.0, narrowest_m);
        }
        (self.mask.iter().chain(&self.paint)).for_each(|map| details.add_map(map));
    }

    /// The condition for the sites at the nodes of a survey.
    pub fn within<'a>(&'a self, survey: &'a Survey<'a>) -> LocalCondition<'a> {
        LocalCondition {
            condition: self,
            survey,
            inside: Region::clip(&self.inside, survey.span, self.rule.shape_fade.into()),
            outside: Region::clip(&self.outside, survey.span, self.rule.shape_fade.into()),
            patches: OnceCell::new(),
        }
    }
}

/// The [`Condition`] of one chunk.
pub struct LocalCondition<'a> {
    condition: &'a Condition,
    survey: &'a Survey<'a>,
    inside: Region,
    outside: Region,
    patches: OnceCell<Vec<f32>>,
}

impl LocalCondition<'_> {
    /// Whether the very point of `site` is inside the rule's shapes, if it has any, and in none that it avoids.
    pub fn encloses(&self, site: &Site) -> bool {
        (self.condition.rule.inside.is_empty() || self.inside.contains(site.point_m))
            && !self.outside.contains(site.point_m)
    }

    /// How `site` is painted: from -1 where it is erased, through 0, to 1.
    #[inline]
    pub fn paint(&self, site: &Site) -> f32 {
        /// Eight bits cannot hold mid-grey.
        const NEUTRAL: f32 = 0.01;
        self.condition.paint.as_ref().map_or(0.0, |map| {
            let paint = 2.0 * map.sample(site.point_m, site.spacing_m.into()) - 1.0;
            (paint - paint.clamp(-NEUTRAL, NEUTRAL)) / (1.0 - NEUTRAL)
        })
    }

    /// The weight at `site`, from 0 to 1.
    #[inline]
    pub fn weight(&self, site: &Site) -> f32 {
        painted(self.unpainted(site), self.paint(site))
    }

    /// The dear tests come last, and only where they matter.
    #[inline]
    pub fn unpainted(&self, site: &Site) -> f32 {
        let Condition {
            rule,
            patches,
            mask,
            facing,
            ..
        } = self.condition;
        let mut weight = rule.share;
        if let Some(range) = rule.altitude {
            weight *= band(site.height_m, range, rule.altitude_fade.max(site.rise_m));
        }
        if let Some([least, most]) = rule.slope {
            // Ground cannot pass these ends, so no border belongs at them.
            let least = if least <= 0.0 { -1e3 } else { least };
            let most = if most >= 90.0 { 1e3 } else { most };
            weight *= band(
                site.slope_deg,
                [least, most],
                rule.slope_fade + site.slope_spread_deg,
            );
        }
        if let Some([least, most]) = rule.shade {
            // As for slopes, no border belongs at the ends of the range.
            let least = if least <= 0.0 { -1.0 } else { least };
            let most = if most >= 1.0 { 2.0 } else { most };
            weight *= band(site.shade, [least, most], SHADE_FADE);
        }
        if weight == 0.0 {
            return 0.0;
        }
        if let Some((middle, half_rad)) = *facing {
            let off_rad = (-site.gradient)
                .normalize_or(middle)
                .dot(middle)
                .clamp(-1.0, 1.0)
                .acos();
            weight *= smoothstep(ASPECT_BORDER_RAD, -ASPECT_BORDER_RAD, off_rad - half_rad)
                * smoothstep(0.0, LEVEL_GRADIENT, site.gradient.length());
        }
        if !rule.inside.is_empty() {
            weight *= self.inside.coverage(site.point_m);
        }
        weight *= 1.0 - self.outside.coverage(site.point_m);
        if let Some(mask) = mask {
            weight *= mask.sample(site.point_m, site.spacing_m.into());
        }
        if let Some([least_m, most_m]) = rule.shore {
            let range_m = [if least_m <= 0.0 { f32::MIN } else { least_m }, most_m];
            let (survey, gradient) = (self.survey, site.gradient.length());
            weight *= survey.shore_share(
                site.index,
                site.height_m,
                gradient,
                range_m,
                rule.shore_fade,
            );
        }
        if weight > 0.0 && rule.reads_hydrology() {
            weight *= hydrology_weight(rule, self.survey.hydrology(site.index));
        }
        match patches {
            Some(patches) if weight > 0.0 => {
                weight * self.patches.get_or_init(|| patches.over(self.survey.span))[site.index]
            }
            _ => weight,
        }
    }
}

/// A rule's weight under some [paint](LocalCondition::paint).
#[inline]
pub fn painted(weight: f32, paint: f32) -> f32 {
    weight * (1.0 - paint.abs()) + paint.max(0.0)
}

fn hydrology_weight(rule: &Rule, at: Hydrology) -> f32 {
    // A range that reaches the end of its scale takes in all beyond, with no border there.
    let within = |range: Option<[f32; 2]>, value: f32, [lowest, highest]: [f32; 2], fade: f32| {
        range.map_or(1.0, |[least, most]| {
            let least = if least <= lowest { -1e6 } else { least };
            band(
                value,
                [least, if most >= highest { 1e6 } else { most }],
                fade,
            )
        })
    };
    within(rule.flow, at.flow, [0.0, 1.0], rule.flow_fade)
        * within(rule.wetness, at.wetness, [0.0, 1.0], rule.wetness_fade)
        * within(
            rule.curvature,
            at.curvature,
            [-1.0, 1.0],
            rule.curvature_fade,
        )
        * within(
            rule.deposit,
            at.deposit_m,
            [0.0, f32::MAX],
            rule.deposit_fade,
        )
}

/// 1 between the two ends and 0 beyond them, with a border of width `fade` centred on each.
#[inline(always)]
fn band(value: f32, [least, most]: [f32; 2], fade: f32) -> f32 {
    let inside_by = (value - least).min(most - value);
    if 2.0 * inside_by.abs() >= fade {
        return if inside_by >= 0.0 { 1.0 } else { 0.0 };
    }
    let past = |end: f32| smoothstep(-0.5, 0.5, (value - end) / fade);
    (past(least) - past(most)).max(0.0)
}
