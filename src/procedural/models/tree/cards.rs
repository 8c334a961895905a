//! Sprays of leaves as cards. A card is a diamond, folded along its twig: two triangles that a
//! spray fills well, and that show as a line from no side.

use glam::{Mat3, Vec3};

use super::sky_occlusion::SkyOcclusion;
use super::twigs::Picture;
use crate::math::rng::Rng;
use crate::model::{Part, Swing, Vertex, bounds, unorm};

/// How far the sides of a card hang below its twig, as a share of their reach.
const FOLD: f32 = 0.5;
/// The variance of a card's leaves along it, over the square of half its length.
const LEAF_VARIANCE: f32 = 0.15;
/// A card that stands for a group of sprays has at most this much of their area.
const MERGED_AREA: f32 = 1.25;
/// It spreads this much wider than their leaves, since it is flat and they fill a volume.
const MERGED_SPREAD: f32 = 1.22;
/// Cards for groups of this many or more are stood up, so that they hide as much from the side.
const UPRIGHT_GROUP: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Spray {
    pub center_m: Vec3,
    /// From the centre to the tip, and to one side.
    ahead_m: Vec3,
    aside_m: Vec3,
    picture: Picture,
    swing: Swing,
    tint: Vec3,
}

impl Spray {
    /// One that grows from `base_m`, and roughly faces `facing`. Neither direction need be a unit.
    pub fn new(base_m: Vec3, direction: Vec3, facing: Vec3, length_m: f32, rng: &mut Rng) -> Self {
        let ahead = direction.normalize_or(Vec3::Y);
        let aside = (ahead.cross(facing)).normalize_or(ahead.any_orthonormal_vector());
        Self {
            center_m: base_m + ahead * length_m / 2.0,
            ahead_m: ahead * length_m / 2.0,
            aside_m: aside * length_m / 2.0,
            picture: Picture::twig(rng),
            swing: Swing::default(),
            tint: Vec3::splat(rng.between(0.85, 1.0)),
        }
    }

    pub fn narrowed(mut self, share: f32) -> Self {
        self.aside_m *= share;
        self
    }

    /// The same spray, with the motion and colour of its branch.
    pub fn on(mut self, swing: Swing, tint: Vec3) -> Self {
        self.swing = swing;
        self.tint *= tint;
        self
    }

    fn area_m2(&self) -> f32 {
        2.0 * self.ahead_m.length() * self.aside_m.length()
    }

    /// The light that it stops, as an area. Leaves fill about 0.4 of a card, a card at a random
    /// angle shows half its area, and a leaf passes on some of what it catches.
    pub fn shadow_m2(&self) -> f32 {
        self.area_m2() * 0.4 * 0.5 * 0.9
    }

    pub fn add_card(&self, part: &mut Part, tint: Vec3, sky: &SkyOcclusion) {
        let normal = self.aside_m.cross(self.ahead_m).normalize_or(Vec3::Y);
        let sag_m = normal * self.aside_m.length() * FOLD;
        let corners = [
            (-self.ahead_m, 0.0),
            (self.aside_m - sag_m, 0.7),
            (self.ahead_m, 1.0),
            (-self.aside_m - sag_m, 0.7),
        ];
        let first = part.vertices.len() as u32;
        for ((offset_m, flutter), uv) in corners.into_iter().zip(self.picture.corners()) {
            // The corners are empty and often out in the open, so the light is that of the leaves.
            let light = sky.at(self.center_m + offset_m * 0.6);
            let vertex = Vertex::new(self.center_m + offset_m + sag_m / 3.0, light.outwards, uv);
            part.vertices.push(Vertex {
                openness: unorm(light.openness),
                motion: self.swing.motion(flutter),
                ..vertex.tinted(self.tint * tint)
            });
        }
        part.indices.extend([0, 1, 2, 0, 2, 3].map(|it| first + it));
    }
}

/// `count` sprays that each stand for a group of neighbours. The groups are the leaves of a k-d tree,
/// into whose order `sprays` are put.
pub(super) fn merge(sprays: &mut [Spray], count: usize) -> Vec<Spray> {
    let mut merged = Vec::with_capacity(count);
    let mut groups = vec![(sprays, count)];
    while let Some((group, count)) = groups.pop() {
        if count == 1 {
            merged.push(stand_in(group));
            continue;
        }
        let (min_m, max_m) = bounds(group.iter().map(|spray| spray.center_m));
        let axis = (max_m - min_m).max_position();
        let middle = group.len() * (count / 2) / count;
        group.select_nth_unstable_by(middle, |a, b| a.center_m[axis].total_cmp(&b.center_m[axis]));
        let (low, high) = group.split_at_mut(middle);
        groups.extend([(low, count / 2), (high, count - count / 2)]);
    }
    merged
}

/// A spray whose leaves have the mean and the spread of those of a group, so the outline is kept.
fn stand_in(group: &[Spray]) -> Spray {
    let share = 1.0 / group.len() as f32;
    let mean = |value: fn(&Spray) -> Vec3| group.iter().map(value).sum::<Vec3>() * share;
    let center_m = mean(|spray| spray.center_m);
    let square = |v: Vec3| Mat3::from_cols(v * v.x, v * v.y, v * v.z);
    let moment = |spray: &Spray| {
        square(spray.center_m - center_m)
            + (square(spray.ahead_m) + square(spray.aside_m)) * LEAF_VARIANCE
    };
    let covariance = group.iter().map(moment).sum::<Mat3>() * share;
    let reach_m =
        |way: Vec3| way * MERGED_SPREAD * (way.dot(covariance * way) / LEAF_VARIANCE).sqrt();

    // It lies as one of them does, turned towards the group's longest axis.
    let model = group[group.len() / 2];
    let ahead = (covariance * model.ahead_m).normalize_or(Vec3::Y);
    let mut aside = model.aside_m.normalize();
    if group.len() >= UPRIGHT_GROUP {
        aside.y += aside.y.signum();
    }
    let aside = aside.reject_from_normalized(ahead);
    let aside = aside.normalize_or(ahead.any_orthonormal_vector());
    let mut merged = Spray {
        center_m,
        ahead_m: reach_m(ahead),
        aside_m: reach_m(aside),
        picture: model.picture.for_group(group.len()),
        swing: model.swing,
        tint: mean(|spray| spray.tint),
    };
    let area_m2 = MERGED_AREA * group.iter().map(Spray::area_m2).sum::<f32>();
    let shrink = (area_m2 / merged.area_m2()).sqrt().min(1.0);
    merged.ahead_m *= shrink;
    merged.aside_m *= shrink;
    merged
}
