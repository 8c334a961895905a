//! The mean height of the grass at a point, and the cover that it gives.

use glam::{DVec2, Vec2};

use crate::math::mottle::mottle;
use crate::math::smoothstep;
use crate::scene::{Scene, Species};
use crate::world::simulation::marks::state::Marked;

/// Ground with less than this share of full density counts as bare.
const BARE_BELOW: f32 = 0.02;
/// Grass starts to hide a crouching figure at the first height, and hides all of it at the second.
const HIDING_HEIGHTS_M: [f32; 2] = [0.25, 1.1];
/// The depth of grass through which a figure is seen.
const SIGHT_DEPTH_M: f32 = 1.5;

// These are the shaders' constants of the same names, and a test holds them equal.
pub(crate) const FINE_PATCH_PERIOD_M: f64 = 64.0;
pub(crate) const FINE_PATCH_WEIGHT: f32 = 1.25;
pub(crate) const BROAD_PATCH_PERIOD_M: f64 = 512.0;
pub(crate) const BROAD_PATCH_WEIGHT: f32 = 0.8;
pub(crate) const CLUMP_OWN_HEIGHT: f32 = 0.85;
/// The mean over a clump of the square of the way to its rim.
pub(crate) const MEAN_SQUARE_RIM: f32 = 0.42;

/// The grass at a point.
#[derive(Default)]
pub(super) struct Stand {
    pub species: Option<String>,
    pub height_m: f32,
    pub cover: f32,
    pub dryness: f32,
}

impl Stand {
    pub fn of(
        scene: &Scene,
        point_m: DVec2,
        shares: impl Iterator<Item = f32> + Clone,
        stature: f32,
        marked: &Marked,
    ) -> Self {
        let present = scene.species.values().zip(shares).map(|(species, share)| {
            let grows = species.density * scene.grass.density * stature > 0.0;
            (species, if grows { share } else { 0.0 })
        });
        let total: f32 = present.clone().map(|(_, share)| share).sum();
        if total < BARE_BELOW {
            return Self::default();
        }
        let patch = patch_height(point_m);
        let (mut height_m, mut hiding_m, mut screen_per_m) = (0.0, 0.0, 0.0);
        let mut fuel = Vec2::ZERO;
        for (species, share) in present.clone() {
            let own_m = marked.height_m(mean_height_m(species, patch) * stature);
            // A few weeds among a crop do not damp it.
            let bulk = share
                * species.density
                * own_m
                * species
                    .among
                    .as_ref()
                    .map_or(1.0, |_| species.stand.patch_cover);
            fuel += bulk * Vec2::new(species.own_dryness(), 1.0);
            height_m += own_m * share / total;
            if species.cover {
                // Blades face every way and taper, so each shows about half its width.
                let own_per_m =
                    species.density * scene.grass.density * share * species.root_width_m() * 0.5;
                screen_per_m += own_per_m;
                hiding_m += own_m * own_per_m;
            }
        }
        let [low_m, high_m] = HIDING_HEIGHTS_M;
        let hidden = smoothstep(low_m, high_m, hiding_m / screen_per_m.max(1e-9));
        // A community goes by the name of the species that the others grow among.
        let index = strongest(present.map(|(species, share)| match species.among {
            Some(_) => 0.0,
            None => share,
        }));
        Self {
            species: index
                .and_then(|i| scene.species.get_index(i))
                .map(|(name, _)| name.clone()),
            height_m,
            dryness: fuel.x / fuel.y.max(1e-9),
            cover: hidden * (1.0 - (-screen_per_m * SIGHT_DEPTH_M).exp()),
        }
    }
}

/// The mean height draw of the clumps about a point, as `in_patches` in `grass/species.glsl` shifts it.
fn patch_height(point_m: DVec2) -> f32 {
    const DRAWS: usize = 8;
    let shift = FINE_PATCH_WEIGHT * (mottle(point_m / FINE_PATCH_PERIOD_M).y - 0.5)
        + BROAD_PATCH_WEIGHT * (mottle(point_m / BROAD_PATCH_PERIOD_M).z - 0.5);
    let draws = (0..DRAWS).map(|index| (index as f32 + 0.5) / DRAWS as f32);
    let shifted = draws.map(|draw| (0.5 + CLUMP_OWN_HEIGHT * (draw - 0.5) + shift).clamp(0.0, 1.0));
    shifted.sum::<f32>() / DRAWS as f32
}

/// The mean of the lengths that `blade_age` in `grass/species.glsl` gives.
fn mean_height_m(species: &Species, patch: f32) -> f32 {
    let ([least, most], clump) = (species.height, &species.clump);
    let age = (0.5 + (patch - 0.5) * clump.height) * (1.0 - clump.pull * MEAN_SQUARE_RIM);
    least + (most - least) * age
}

/// The index of the greatest weight.
pub(super) fn strongest(weights: impl Iterator<Item = f32>) -> Option<usize> {
    weights
        .enumerate()
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(index, _)| index)
}
