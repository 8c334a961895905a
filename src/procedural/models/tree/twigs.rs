//! The pictures on a tree's cards, in the quarters of one texture: two twigs, and a branch and a
//! bough that are made of them. So leaves keep their size on the larger cards of coarser levels.
//! Each picture grows along the diagonal of its quarter.

use std::f32::consts::PI;

use glam::{Affine2, Vec2, Vec3};

use super::super::paint::{Canvas, Outline, SIDE, Stroke};
use crate::math::rng::Rng;
use crate::model::MeshMaterial;

/// Thinner needles than this many texels would not pass the alpha test.
const LEAST_WIDTH_TEXELS: f32 = 1.3;
/// The linear colour of a twig.
const TWIG: Vec3 = Vec3::new(0.06, 0.042, 0.026);
/// For the branch and the bough: their quarter, the size of a tuft as a share of it, and how many
/// tufts they have.
const GROUPS: [(u8, f32, usize); 2] = [(2, 0.27, 8), (3, 0.18, 17)];
/// A tuft is this many twigs, one over another. It must be dense and have gaps all round, or the
/// mips of its card would run together into one great leaf.
const TUFT_TWIGS: usize = 3;

/// The leaves of a species, and how they are set on a twig.
pub(super) struct Foliage {
    /// The length of the twig that a card of the finest level shows.
    pub spray_m: f32,
    /// The length and width of a leaf.
    pub leaf_m: [f32; 2],
    pub outline: Outline,
    /// The distance between leaves along a shoot, and between side shoots along the twig.
    pub leaf_spacing_m: f32,
    pub shoot_spacing_m: f32,
    /// The angle between a leaf and its shoot, in radians.
    pub splay: f32,
    /// The length of a leaf's stalk, as a share of its blade's.
    pub stalk: f32,
    /// The linear colours of old and young leaves.
    pub greens: [Vec3; 2],
    pub gloss: f32,
    pub translucency: f32,
}

/// What one card shows.
#[derive(Clone, Copy)]
pub(super) struct Picture {
    quarter: u8,
    is_mirrored: bool,
}

impl Picture {
    pub fn twig(rng: &mut Rng) -> Self {
        Self {
            quarter: u8::from(rng.spread(1.0) > 0.0),
            is_mirrored: rng.spread(1.0) > 0.0,
        }
    }

    /// The picture for a card that stands for `count` sprays.
    pub fn for_group(self, count: usize) -> Self {
        let quarter = if count < 6 { 2 } else { 3 };
        Self { quarter, ..self }
    }

    /// The texture coordinates of its base, one side, its tip and its other side.
    pub fn corners(self) -> [Vec2; 4] {
        let side = if self.is_mirrored { Vec2::X } else { Vec2::Y };
        [Vec2::ZERO, side, Vec2::ONE, Vec2::ONE - side].map(|corner| {
            let at = square(self.quarter).transform_point2(corner);
            Vec2::new(at.x, 1.0 - at.y)
        })
    }
}

/// Places the unit square on a quarter of the canvas.
fn square(quarter: u8) -> Affine2 {
    let corner = Vec2::new(f32::from(quarter % 2), f32::from(quarter / 2));
    Affine2::from_scale(Vec2::splat(0.5)) * Affine2::from_translation(corner)
}

/// Places a diamond on the unit square: its base is (0, 0), its tip (0, 1), and its sides (±0.5, 0.5).
const DIAMOND: Affine2 = Affine2::from_cols(Vec2::new(1.0, -1.0), Vec2::ONE, Vec2::ZERO);

/// How far a point is inside the diamond.
fn clearance(point: Vec2) -> f32 {
    0.5 - point.x.abs() - (point.y - 0.5).abs()
}

impl Foliage {
    pub fn material(&self) -> MeshMaterial {
        let mut canvas = Canvas::new(self.greens[0].midpoint(self.greens[1]));
        let mut rng = Rng(self.spray_m.to_bits());
        for quarter in 0..2 {
            self.paint_twig(&mut canvas, square(quarter) * DIAMOND, &mut rng);
        }
        for (quarter, scale, count) in GROUPS {
            paint_group(&mut canvas, quarter, scale, count, &mut rng);
        }
        canvas.foliage(self.gloss, self.translucency)
    }

    /// A bent twig with alternate side shoots, which end unevenly short of the card's edge.
    fn paint_twig(&self, canvas: &mut Canvas, place: Affine2, rng: &mut Rng) {
        let leaf = self.leaf_m[0] / self.spray_m;
        let bend = rng.spread(0.05);
        let spine = |up: f32| Vec2::new(bend * (up * 6.0).sin(), up);
        let top = 0.97 - leaf;
        let mut shoots = Vec::new();
        let (mut up, mut side) = (0.07, 1.0);
        while up < top - 0.08 {
            let way = Vec2::from_angle(side * rng.between(0.55, 0.95)).rotate(Vec2::Y);
            let fits = |&length: &f32| clearance(spine(up) + way * length) > 0.7 * leaf;
            let lengths = (0..30).map(|step| 0.02 * step as f32);
            let room = lengths.filter(fits).fold(0.0, f32::max);
            shoots.push((spine(up), way * room * rng.between(0.7, 1.0)));
            up += self.shoot_spacing_m / self.spray_m * rng.between(0.6, 1.4);
            side = -side;
        }
        let at = |point| place.transform_point2(point);
        for step in 0..8 {
            let [from, to] = [step, step + 1].map(|step| spine(top * step as f32 / 8.0));
            canvas.stem(at(from), at(to), 0.0045 - 0.0003 * step as f32, TWIG);
        }
        shoots.push((spine(0.3), spine(top) - spine(0.3)));
        for (from, span) in shoots.into_iter().filter(|it| it.1 != Vec2::ZERO) {
            canvas.stem(at(from), at(from + span), 0.003, TWIG);
            self.paint_leaves(canvas, place, from, span, rng);
        }
    }

    fn paint_leaves(
        &self,
        canvas: &mut Canvas,
        place: Affine2,
        from: Vec2,
        span: Vec2,
        rng: &mut Rng,
    ) {
        let [length, width] = self.leaf_m.map(|size_m| size_m / self.spray_m);
        let scale = place.transform_vector2(Vec2::Y).length();
        let count = (span.length() * self.spray_m / self.leaf_spacing_m).ceil();
        let youth = rng.between(0.0, 0.35);
        for leaf in 1..=count as usize {
            // Leaves crowd towards the end of a shoot, and close round it.
            let out = (leaf as f32 / count).powf(0.65);
            let side = [1.0, -1.0][leaf % 2];
            let splay = side * self.splay * rng.between(0.25, 1.4) * (1.0 - 0.5 * out.powi(8));
            let size = rng.between(0.65, 1.15);
            let reach = Vec2::from_angle(splay).rotate(span.normalize()) * length * size;
            let base = from + span * out + reach * self.stalk * rng.between(0.3, 1.7);
            if clearance(base + reach).min(clearance(base + reach * 0.6) - 0.5 * width) < 0.01 {
                continue;
            }
            // A leaf that is rolled out of the picture looks narrower.
            let roll = rng.spread(1.0);
            let width = width * size * (1.0 - 0.55 * roll * roll) * scale;
            let age = youth + 0.35 * out + rng.between(0.0, 0.3);
            let color = self.greens[0].lerp(self.greens[1], age) * rng.between(0.68, 1.3);
            let axis = place.transform_vector2(reach).normalize();
            canvas.stroke(&Stroke {
                from: place.transform_point2(base),
                to: place.transform_point2(base + reach),
                width: width.max(LEAST_WIDTH_TEXELS / SIDE as f32),
                outline: self.outline,
                colors: [color * 0.9, color * 1.1],
                tilt: axis.perp() * roll * 0.9 + axis * rng.spread(0.7),
                veins: 0.3,
            });
        }
    }
}

/// Paints `count` tufts, each `scale` times the size of a twig, that fan out from the base of a quarter.
fn paint_group(canvas: &mut Canvas, quarter: u8, scale: f32, count: usize, rng: &mut Rng) {
    let place = square(quarter) * DIAMOND;
    let mut centers: Vec<Vec2> = Vec::new();
    for _ in 0..count {
        // The roomiest of a few places, with the whole twig inside the card.
        let candidate = |_| {
            let way = Vec2::from_angle(rng.spread(PI)) * rng.between(0.0, 1.6).sqrt();
            let corner = way.clamp(Vec2::NEG_ONE, Vec2::ONE) * (0.5 - 0.62 * scale);
            DIAMOND.inverse().transform_point2(corner + 0.5)
        };
        let room = |new: &Vec2| {
            let gaps = centers.iter().map(|old| old.distance(*new));
            gaps.fold(f32::MAX, f32::min).to_bits()
        };
        let roomiest = (0..10).map(candidate).max_by_key(room);
        centers.extend(roomiest);
    }
    for center in centers {
        let (shade, size) = (rng.between(0.7, 1.2), scale * rng.between(0.85, 1.1));
        let tilt = Vec2::new(rng.spread(0.7), rng.spread(0.7));
        for layer in 0..TUFT_TWIGS {
            let angle = -2.2 * center.x + rng.spread(0.9);
            let center = center + Vec2::from_angle(rng.spread(PI)) * 0.14 * size;
            let twig = Affine2::from_scale_angle_translation(Vec2::splat(size), angle, center)
                * Affine2::from_translation(Vec2::NEG_Y * 0.55);
            let target = place * twig * DIAMOND.inverse();
            // The first lie behind the others, in their shade.
            let shade = shade * (0.85 + 0.15 * layer as f32);
            canvas.stamp(square(layer as u8 % 2), target, shade, tilt);
        }
    }
}
