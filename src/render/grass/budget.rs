//! How many blades a ring slot must hold, and how much to thin them if it cannot.
//!
//! Each species has a bound that depends on the settings and the lens alone. Room is made for twice
//! what the view can grow, up to the bounds of the species in it, and is then kept. So a field of one
//! grass has its room from the first look at it, and the density that follows never flickers.
//!
//! Each `Vec2` here counts the blades of the near region and those of the far one.

use glam::Vec2;

use crate::scene::MAX_SCENE_SPECIES;
use crate::world::chunk::SpeciesWeights;

/// Room is made for this many times what is in view, so that a moving camera soon stops allocating.
const SPARE: f32 = 2.0;

/// Grass of one density that is all there to `full_m`, then thins with distance squared.
pub struct Demand {
    pub per_m2: f32,
    pub full_m: f32,
    pub last_m: f32,
    /// The farthest at which a blade can be in the near region.
    pub near_m: f32,
    /// How far outside the view a blade may be rooted and still be kept.
    pub margin_m: f32,
    /// Half the horizontal field of view, in radians.
    pub half_angle: f32,
}

/// Room in each region, in blades, and the share of the density that fits.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Budget {
    pub near: u32,
    pub far: u32,
    pub density_share: f32,
}

impl Budget {
    pub fn capacity(&self) -> u32 {
        self.near + self.far
    }
}

impl Demand {
    /// Blades out to a distance: a wedge of level ground, plus a slope that fills the view.
    fn blades_within(&self, distance_m: f32) -> f32 {
        const UNEVEN_GROUND: f32 = 1.15;
        let full_m = self.full_m.min(distance_m);
        let wedge_m2 = self.half_angle * full_m.powi(2) * (1.0 + 2.0 * (distance_m / full_m).ln());
        let fringe_m2 = self.margin_m * (4.0 * full_m + std::f32::consts::PI * self.margin_m);
        self.per_m2 * (UNEVEN_GROUND * wedge_m2 + 0.7 * full_m.powi(2) + fringe_m2)
    }

    /// The most blades in any view of ground that it covers wholly.
    pub fn bound(&self) -> Vec2 {
        Vec2::new(
            self.blades_within(self.near_m.clamp(0.1, self.last_m)),
            self.blades_within(self.last_m),
        )
    }
}

/// The [`Demand::bound`] of each species.
pub type Bounds = [Vec2; MAX_SCENE_SPECIES];

/// What a frame's tiles hold at full density.
#[derive(Default)]
pub struct InView {
    /// No fewer than the blades that they can grow.
    pub blades: Vec2,
    /// The part of the second that is in distant tiles.
    pub distant: f32,
    /// The greatest weight of each species.
    pub weights: SpeciesWeights,
}

/// The most blades that have been wanted since the settings or the lens last changed.
#[derive(Default)]
pub struct Room {
    bounds: Bounds,
    blades: Vec2,
}

impl Room {
    /// `bounds` are those of each species. `unseen` is wanted whatever the tiles hold.
    pub fn fit(&mut self, bounds: Bounds, in_view: &InView, unseen: Vec2) {
        if std::mem::replace(&mut self.bounds, bounds) != bounds {
            self.blades = Vec2::ZERO;
        }
        let (mut greatest, mut sum) = (Vec2::ZERO, Vec2::ZERO);
        for (bound, &weight) in bounds.iter().zip(&in_view.weights).filter(|it| *it.1 > 0) {
            // Coarse ground that stands in for fine smears a trace of a species over kilometres.
            // The share is rounded far up, so that it seldom changes with the view.
            let share = (u32::from(weight).next_power_of_two() as f32 / 64.0).min(1.0);
            (greatest, sum) = (greatest.max(*bound), sum + share * bound);
        }
        let most = greatest.min(sum);
        if in_view.blades.min(most).cmpgt(self.blades).any() {
            self.blades = self.blades.max((SPARE * in_view.blades).min(most));
        }
        self.blades = self.blades.max(unseen);
    }

    /// `headroom` multiplies the estimate.
    pub fn budget(&self, headroom: f32, max_blades: u32) -> Budget {
        /// Sizes move in steps, so that dragging a slider does not reallocate on every frame.
        const STEP: u32 = 1 << 14;
        let Vec2 { x: near, y: far } = headroom * self.blades;
        let density_share = ((max_blades - 2 * STEP) as f32 / (near + far).max(1.0)).min(1.0);
        let room = |blades: f32| ((blades * density_share) as u32 + 1).next_multiple_of(STEP);
        Budget {
            near: room(near),
            far: room(far),
            density_share,
        }
    }
}
