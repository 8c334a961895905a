//! What marks have done to the grass by an instant. It is a closed form of their ages, so no frame
//! rate can change it. `interaction/marks.comp` works out the same for the picture.

use std::f32::consts::TAU;

use glam::Vec2;

use super::tile::{Texel, Tile};
use crate::math::smoothstep;
use crate::scene::Marks;

// These are the shaders' constants of the same names, and a test holds them equal.
pub const FALL_S: f32 = 0.3;
pub const FLAT_LEAN: f32 = 1.45;
pub const BURN_S: f32 = 2.5;
pub const BURNT_AWAY: f32 = 0.95;
pub const COOL_S: f32 = 16.0;
pub const FADE_S: f32 = 5.0;
pub const FLIGHT_S: f32 = 2.5;

/// The state of the grass at one place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Marked {
    /// The share that is missing of what stood above `cut_m`.
    pub cut: f32,
    pub cut_m: f32,
    /// In radians along X and Z.
    pub lean: Vec2,
    pub burnt: f32,
    /// 1 in the flames, and less as the embers cool.
    pub heat: f32,
}

/// The share of a mark that is left at an age.
fn left(age_s: f32, regrowth_s: Option<f32>) -> f32 {
    regrowth_s.map_or(1.0, |whole_s| 1.0 - (age_s / whole_s).clamp(0.0, 1.0))
}

impl Texel {
    pub fn cut_at(&self, time_s: f64, keys: &Marks) -> f32 {
        let age_s = (time_s - self.cut_s) as f32;
        f32::from(age_s >= 0.0) * left(age_s, keys.cut_regrowth)
    }

    pub fn flat_at(&self, time_s: f64, keys: &Marks) -> f32 {
        let age_s = (time_s - self.flat_s) as f32;
        let [from, to] = [self.flat_from, self.flat_to].map(|it| f32::from(it) / 255.0);
        let fallen = from + (to - from) * smoothstep(0.0, FALL_S, age_s);
        fallen * left(age_s - FALL_S, keys.flatten_recovery)
    }
}

/// The share of a burn that has not grown back, from the moment that it is lit.
pub fn burn_left(age_s: f32, keys: &Marks) -> f32 {
    f32::from(age_s >= 0.0) * left(age_s - BURN_S, keys.burn_regrowth)
}

impl Marked {
    /// At a texel of a tile, and the cell that holds it.
    pub fn of(tile: &Tile, texel: usize, cell: usize, time_s: f64, keys: &Marks) -> Self {
        let (texel, age_s) = (tile.texel(texel), (time_s - tile.lit_s(cell)) as f32);
        let kept = 1.0 - smoothstep(0.0, FADE_S, (time_s - tile.fading_s) as f32);
        let way = Vec2::from_angle(f32::from(texel.angle) * TAU / 256.0);
        let cooled = smoothstep(0.0, COOL_S, age_s).sqrt();
        Self {
            cut: kept * texel.cut_at(time_s, keys),
            cut_m: texel.cut_m,
            lean: way * (kept * FLAT_LEAN * texel.flat_at(time_s, keys)),
            burnt: kept * smoothstep(0.0, BURN_S, age_s) * burn_left(age_s, keys),
            heat: kept * smoothstep(0.0, FALL_S, age_s) * (1.0 - cooled).powi(3),
        }
    }

    /// The length that is left of grass that was `whole_m` long.
    pub fn length_m(&self, whole_m: f32) -> f32 {
        (whole_m - self.cut * (whole_m - self.cut_m).max(0.0)) * (1.0 - BURNT_AWAY * self.burnt)
    }

    /// And the height to which that stands.
    pub fn height_m(&self, whole_m: f32) -> f32 {
        // A light push curls a leaf's top and a heavy one presses it from the root (`grass/strip.glsl`).
        let lean = self.lean.length();
        let mean_share = 0.62 + 0.26 * smoothstep(0.75, FLAT_LEAN, lean);
        self.length_m(whole_m) * (lean * mean_share).cos()
    }
}

/// The time after its latest mark for which a place goes on changing.
pub fn settling_s(keys: &Marks) -> f64 {
    let rates = [keys.cut_regrowth, keys.burn_regrowth, keys.flatten_recovery];
    f64::from(COOL_S + rates.into_iter().flatten().fold(0.0, f32::max))
}
