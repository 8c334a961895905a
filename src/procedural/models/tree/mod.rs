//! Trees and shrubs. A species' data grows a skeleton that bears sprays of leaves; the skeleton
//! becomes tubes and the sprays become cards, at every level of detail.

mod bark;
mod cards;
mod lobed;
mod skeleton;
mod sky_occlusion;
pub(super) mod species;
mod twigs;
mod whorled;
mod wood;

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use self::bark::Bark;
use self::cards::Spray;
use self::skeleton::Skeleton;
use self::sky_occlusion::SkyOcclusion;
use self::twigs::Foliage;
use crate::math::rng::Rng;
use crate::model::{Lod, MAX_LODS, Model, Part, Variant, unorm};

/// The materials of a tree, in order.
const BARK: usize = 0;
const LEAVES: usize = 1;
/// Each level has about one card for this many of the last level's.
const THINNING: f32 = 3.0;
/// With fewer cards than this, a crown loses its outline.
const FEWEST_CARDS: usize = 56;
/// A level is drawn once its cards are this many pixels long. They show leaves of the true size,
/// so they may be larger than cards that are only magnified.
const CARD_ERRORS: f32 = 19.0;
/// A tree with sprays shorter than this share of its height has few, and keeps them for longer.
const FINEST_GRAIN: f32 = 0.05;
/// The second level keeps every card and drops the twigs, once cards are this many pixels long.
const TWIGLESS_CARD_ERRORS: f32 = 36.0;
/// A spray that is seen from less than this share of all directions is left out.
const LEAST_EXPOSURE: f32 = 0.07;

pub struct Species {
    growth: Growth,
    bark: Bark,
    foliage: Foliage,
    forms: [Form; 4],
}

enum Growth {
    /// Limbs find their way to masses of foliage.
    Lobed(lobed::Habit),
    /// Boughs stand in whorls up one straight stem.
    Whorled,
}

/// The outline of one variant.
struct Form {
    height_m: f32,
    width_m: f32,
    /// Of the trunk, above its roots.
    radius_m: f32,
    /// The share of the height below the lowest leaves.
    skirt: f32,
    /// How far up the crown it is widest, from 0 to 1.
    widest: f32,
    /// How far the top stands aside from the foot, as a share of the width.
    lean: f32,
    /// How many stems the trunk forks into.
    stems: usize,
    /// How many masses of foliage have died and left their limbs bare.
    dead: usize,
    /// Multiplies the colour of the leaves.
    tint: Vec3,
}

impl Form {
    /// The middle of the crown at a height.
    fn axis_m(&self, y_m: f32) -> Vec3 {
        let up = (y_m / self.height_m).max(0.0);
        Vec3::new(self.lean * self.width_m * up.powf(0.8), y_m, 0.0)
    }
}

/// The level unit vector at an angle from +X.
fn bearing(angle: f32) -> Vec3 {
    let level = Vec2::from_angle(angle);
    Vec3::new(level.x, 0.0, level.y)
}

pub(super) fn generate(species: &Species) -> Model {
    let grow = |form: &Form| {
        let mut rng = Rng(form.height_m.to_bits() ^ form.width_m.to_bits().rotate_left(11));
        let spray_m = species.foliage.spray_m;
        let (skeleton, sprays) = match &species.growth {
            Growth::Lobed(habit) => lobed::grow(habit, form, spray_m, &mut rng),
            Growth::Whorled => whorled::grow(form, spray_m, &mut rng),
        };
        variant(species, form, &skeleton, sprays)
    };
    Model {
        variants: species.forms.par_iter().map(grow).collect(),
        mesh_materials: vec![species.bark.material(), species.foliage.material()],
    }
}

fn variant(species: &Species, form: &Form, skeleton: &Skeleton, mut sprays: Vec<Spray>) -> Variant {
    let shadows = sprays.iter().map(|it| (it.center_m, it.shadow_m2()));
    let sky = SkyOcclusion::new(&shadows.collect::<Vec<_>>());
    sprays.retain(|spray| sky.at(spray.center_m).exposure > LEAST_EXPOSURE);
    let limbs = skeleton.limbs(form.radius_m);

    let lod = |sprays: &[Spray], error_m: f32| {
        let mut wood = wood::tubes(&limbs, &species.bark, form.height_m, error_m);
        let mut leaves = Part {
            mesh_material: LEAVES,
            ..Part::default()
        };
        for spray in sprays {
            spray.add_card(&mut leaves, form.tint, &sky);
        }
        for vertex in &mut wood.vertices {
            vertex.openness = unorm(sky.at(vertex.position_m).openness);
        }
        Lod {
            parts: vec![wood, leaves],
            error_m,
        }
    };
    let spray_m = species.foliage.spray_m;
    let mut lods = vec![
        lod(&sprays, 0.0),
        lod(&sprays, spray_m / TWIGLESS_CARD_ERRORS),
    ];
    let most_merged = sprays.len() as f32 / FEWEST_CARDS as f32;
    let steps = (most_merged.log(THINNING).round() as usize).min(MAX_LODS - lods.len());
    for step in 1..=steps {
        let merged = most_merged.powf(step as f32 / steps as f32);
        let count = (sprays.len() as f32 / merged).round() as usize;
        let error_m = spray_m.max(FINEST_GRAIN * form.height_m) * merged.sqrt() / CARD_ERRORS;
        lods.push(lod(&cards::merge(&mut sprays, count), error_m));
    }
    Variant { lods }
}

#[cfg(test)]
mod tests;
