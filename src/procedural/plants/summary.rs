//! What the specimens of a species come to on average, for the far field and for budgets.

use glam::{Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};

use super::{Organ, SPECIMENS, Surface};
use crate::scene::{Form, Species};

/// The share of a thin leaf's transmittance that a solid stem or bead has.
pub(crate) const THROUGH_SOLID: f32 = 0.5;

/// Of one plant, at the size that its parts give.
pub(crate) struct Summary {
    pub foliage_m2: f32,
    /// Living foliage in the lower, middle and upper thirds of the canopy.
    pub foliage_colors: [Vec3; 3],
    pub dead_share: f32,
    /// Of the living foliage, with its stems.
    pub translucency: f32,
    /// The mean angle of the foliage from upright, in radians.
    pub lean: f32,
    /// The top of the even canopy that has its mean height.
    pub top_m: f32,
    /// Flowers and seed heads.
    pub head_m2: f32,
    pub head_color: Vec3,
    pub head_translucency: f32,
    pub head_fineness: f32,
    /// The farthest that any organ reaches from the root.
    pub radius_m: f32,
    /// The mean height of a specimen's highest point.
    pub height_m: f32,
    /// The mean width of the foliage.
    pub width_m: f32,
    /// Of every organ of every specimen, from the greatest down.
    vanish_m: Vec<f32>,
}

impl Summary {
    pub fn of(species: &Species, specimens: &[Vec<Organ>], surfaces: &[Surface]) -> Self {
        /// Places along each organ that stand for it.
        const SAMPLES: [f32; 4] = [0.125, 0.375, 0.625, 0.875];
        /// The shaders' canopy is densest at the ground, and its top is this many times its mean height.
        const TOP_OVER_MEAN: f32 = 2.6;
        const TOP_OVER_HIGHEST: f32 = 1.3;
        /// What is longer is a stalk, even if it has a colour of its own.
        const LONGEST_HEAD_M: f32 = 0.3;
        let organs = || specimens.iter().flatten();
        // Each with its share of one plant's area.
        let samples = || {
            organs().filter(|it| !it.is_sleeve).flat_map(|organ| {
                let area_m2 = organ.width_m
                    * organ.length_m
                    * (organ.span[1] - organ.span[0])
                    * surfaces[organ.part].fill;
                SAMPLES.map(|t| (organ, t, area_m2 / (SAMPLES.len() * SPECIMENS) as f32))
            })
        };
        let is_head =
            |organ: &Organ| !surfaces[organ.part].is_foliage && organ.length_m < LONGEST_HEAD_M;
        let foliage = || samples().filter(|(organ, ..)| !is_head(organ));
        let foliage_m2: f32 = foliage().map(|(.., area_m2)| area_m2).sum();
        let mean = |of: &dyn Fn(&Organ, f32) -> f32| {
            foliage()
                .map(|(organ, t, area_m2)| of(organ, t) * area_m2)
                .sum::<f32>()
                / foliage_m2.max(1e-12)
        };
        let highest_m = |organs: &Vec<Organ>| {
            let heights = organs
                .iter()
                .flat_map(|organ| [0.5, 0.75, 1.0].map(|t| organ.point(t).y));
            heights.fold(0.0, f32::max)
        };
        let height_m = (specimens.iter().map(highest_m).sum::<f32>() / SPECIMENS as f32).max(1e-3);
        let volume_m3: f32 = samples()
            .map(|(organ, t, area_m2)| organ.point(t).y * area_m2)
            .sum();
        let area_m2: f32 = samples().map(|(.., area_m2)| area_m2).sum();
        let top_m = (TOP_OVER_MEAN * volume_m3 / area_m2.max(1e-12))
            .clamp(1e-3, TOP_OVER_HIGHEST * height_m);

        // Colours weighted by area, with the area in W.
        let mut thirds = [species.color.linear().extend(1.0) * 1e-12; 3];
        let mut heads = Vec4::ZERO;
        for (organ, t, area_m2) in samples() {
            let [base, middle, tip] = surfaces[organ.part].colors;
            let along = organ.span[0] + t * (organ.span[1] - organ.span[0]);
            let color = middle.lerp(
                if along < 0.5 { base } else { tip },
                (2.0 * along - 1.0).powi(2),
            );
            if is_head(organ) {
                heads += color.extend(1.0) * area_m2;
            } else if organ.age < 1.0 {
                thirds[((3.0 * organ.point(t).y / top_m) as usize).min(2)] +=
                    color.extend(1.0) * area_m2;
            }
        }
        let passed = |organ: &Organ| {
            let surface = &surfaces[organ.part];
            match species.parts[organ.part].form {
                Form::Leaf => surface.translucency,
                _ => {
                    surface.translucency
                        * (THROUGH_SOLID + (1.0 - THROUGH_SOLID) * surface.fineness)
                }
            }
        };
        // What stands higher is seen more.
        let seen_alive = |organ: &Organ, t: f32| (1.0 - organ.age.floor()) * organ.point(t).y.abs();
        let head_mean = |of: &dyn Fn(&Organ) -> f32| {
            let parts = samples().filter(|(organ, ..)| is_head(organ));
            parts
                .map(|(organ, _, area_m2)| of(organ) * area_m2)
                .sum::<f32>()
                / heads.w.max(1e-12)
        };
        let mut vanish_m: Vec<f32> = organs().map(|organ| organ.vanish_m).collect();
        vanish_m.sort_by(|a, b| b.total_cmp(a));
        let reach_m =
            |organ: &Organ| [0.5, 1.0].map(|t| organ.point(t).length() + 0.5 * organ.width_m);
        Self {
            foliage_m2,
            foliage_colors: thirds.map(|sum| sum.xyz() / sum.w),
            // Dead leaves lie low, where few of them are seen.
            dead_share: mean(&|organ, t| organ.age.floor() * organ.point(t).y)
                / mean(&|organ, t| organ.point(t).y).max(1e-6),
            lean: mean(&|organ, t| organ.tangent(t).xz().length().min(1.0).asin()),
            translucency: mean(&|organ, t| passed(organ) * seen_alive(organ, t))
                / mean(&seen_alive).max(1e-6),
            top_m,
            head_m2: heads.w,
            head_color: heads.xyz() / heads.w.max(1e-12),
            head_translucency: head_mean(&passed),
            head_fineness: head_mean(&|organ| surfaces[organ.part].fineness),
            radius_m: organs().flat_map(reach_m).fold(1e-3, f32::max),
            height_m,
            width_m: mean(&|organ, _| organ.width_m).max(1e-4),
            vanish_m,
        }
    }

    /// The organs that a plant keeps where nothing is drawn narrower than `least_m`.
    pub fn organs_at(&self, least_m: f32) -> f32 {
        self.vanish_m
            .partition_point(|&vanish_m| vanish_m > least_m) as f32
            / SPECIMENS as f32
    }

    /// The least width at which a plant is down to `count` organs, or starts to lose its last ones.
    pub fn least_m_at(&self, count: usize) -> f32 {
        let index = (count * SPECIMENS).min(self.vanish_m.len() * 3 / 4);
        self.vanish_m.get(index).copied().unwrap_or(1.0)
    }
}
