//! Limbs as tubes, with as few rings and sides as a level of detail allows.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use super::BARK;
use super::bark::Bark;
use super::skeleton::Knot;
use crate::model::{Part, Vertex};

/// The error of the finest level, as a share of the tree's height.
const LEAST_ERROR: f32 = 0.00046;
/// A limb is left out once its radius is under this many errors.
const LEAST_GIRTH: f32 = 1.1;
/// A tube may stray this many errors from its limb.
const STRAY_ERRORS: f32 = 2.0;
/// A twig may stray this share of the tree's height too, since leaves hide where it goes.
const TWIG_STRAY: f32 = 0.016;

/// The first limb is the trunk.
pub(super) fn tubes(limbs: &[Vec<Knot>], bark: &Bark, height_m: f32, error_m: f32) -> Part {
    let mut part = Part {
        mesh_material: BARK,
        ..Part::default()
    };
    let error_m = error_m.max(LEAST_ERROR * height_m);
    for (index, limb) in limbs.iter().enumerate() {
        let girth = limb[0].radius_m / error_m;
        let is_trunk = index == 0;
        // Dead wood has no leaves to stand for it.
        let least_girth = LEAST_GIRTH * if limb[1].is_dead { 0.4 } else { 1.0 };
        if girth < least_girth && !is_trunk {
            continue;
        }
        let is_seen = |knot: &&Knot| knot.radius_m > 0.5 * least_girth * error_m;
        let seen = (limb.iter().take_while(is_seen).count() + 1).max(limb.len() / 2 + 1);
        let mut limb = limb[..seen.min(limb.len())].to_vec();
        if is_trunk {
            limb = with_foot(&limb);
        }
        let stray_m = (STRAY_ERRORS * error_m).max(TWIG_STRAY * height_m / girth.max(1.0));
        let mut rings = vec![limb[0]];
        // Colour is blended between rings, so a trunk keeps one at each end of its clean bark.
        let is_clean = |knot: &Knot| is_trunk && bark.is_clean(knot, knot.position_m.y / height_m);
        let clean = [
            limb.iter().position(is_clean),
            limb.iter().rposition(is_clean),
        ];
        let mut from = 0;
        for to in clean.into_iter().flatten().chain([limb.len() - 1]) {
            if to > from {
                simplify(&limb[from..=to], stray_m, &mut rings);
                from = to;
            }
        }
        let sides = ((girth.sqrt() * 1.7) as usize).clamp(3, 18);
        add_tube(&mut part, &rings, sides, is_trunk, bark, height_m);
    }
    part
}

/// The trunk with more knots near the ground, where it swells into its roots.
fn with_foot(trunk: &[Knot]) -> Vec<Knot> {
    let radius_m = trunk[0].radius_m;
    let mut knots = vec![trunk[0]];
    for pair in trunk.windows(2) {
        let parts = match pair[0].position_m.y < 3.0 * radius_m {
            true => 3,
            false => 1,
        };
        knots.extend((1..=parts).map(|part| {
            let along = part as f32 / parts as f32;
            Knot {
                position_m: pair[0].position_m.lerp(pair[1].position_m, along),
                ..pair[1]
            }
        }));
    }
    for knot in &mut knots {
        knot.radius_m *= 1.0 + 0.5 * rootedness(knot.position_m.y, radius_m);
    }
    knots
}

/// From 1 at the ground to 0 a few radii up a trunk.
fn rootedness(y_m: f32, radius_m: f32) -> f32 {
    (-y_m.max(0.0) / (1.3 * radius_m)).exp()
}

/// Adds those knots after the first that keep the tube within `stray_m` (Douglas and Peucker, 1973).
fn simplify(limb: &[Knot], stray_m: f32, kept: &mut Vec<Knot>) {
    let (first, last) = (limb[0], limb[limb.len() - 1]);
    let span_m = last.position_m - first.position_m;
    let off_m = |index: usize| {
        let from_m = limb[index].position_m - first.position_m;
        let along = from_m.dot(span_m) / span_m.length_squared().max(1e-9);
        let radius_m = first.radius_m + (last.radius_m - first.radius_m) * along;
        let off_m = from_m.distance(span_m * along) + (limb[index].radius_m - radius_m).abs();
        (off_m, index)
    };
    let worst = (1..limb.len() - 1).map(off_m);
    match worst.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((off_m, index)) if off_m > stray_m => {
            simplify(&limb[..=index], stray_m, kept);
            simplify(&limb[index..], stray_m, kept);
        }
        _ => kept.push(last),
    }
}

fn add_tube(
    part: &mut Part,
    rings: &[Knot],
    sides: usize,
    is_trunk: bool,
    bark: &Bark,
    height_m: f32,
) {
    let base_radius_m = rings[0].radius_m / if is_trunk { 1.5 } else { 1.0 };
    let wraps = (base_radius_m * TAU / bark.tile_m).round().max(1.0);
    let (mut across, mut length_m) = (Vec3::X, 0.0);
    for (ring, knot) in rings.iter().enumerate() {
        let behind_m = knot.position_m - rings[ring.saturating_sub(1)].position_m;
        let ahead_m = rings[(ring + 1).min(rings.len() - 1)].position_m - knot.position_m;
        let axis = behind_m.normalize_or_zero() + ahead_m.normalize_or_zero();
        let axis = axis.normalize_or(Vec3::Y);
        across = (across.reject_from_normalized(axis)).normalize_or(axis.any_orthonormal_vector());
        length_m += behind_m.length();
        let ribbing = match is_trunk && sides > 8 {
            true => 0.04 + 0.2 * rootedness(knot.position_m.y, base_radius_m),
            false => 0.0,
        };
        for side in 0..=sides {
            let turn = side as f32 / sides as f32;
            let (sin, cos) = (turn * TAU).sin_cos();
            let normal = across * cos + axis.cross(across) * sin;
            // Roots rib the foot of a trunk, and the ribs wind up it.
            let rib = 0.6 * (turn * TAU * 5.0).sin() + 0.4 * (turn * TAU * 3.0 + length_m).sin();
            let position_m = knot.position_m + normal * knot.radius_m * (1.0 + ribbing * rib);
            let uv = Vec2::new(turn * wraps, -length_m / bark.tile_m);
            let tint = bark.tint(knot, position_m.y / height_m * (1.0 + 0.4 * rib));
            part.vertices.push(Vertex {
                motion: knot.swing.motion(0.0),
                ..Vertex::new(position_m, normal, uv).tinted(tint)
            });
        }
    }
    part.stitch(rings.len(), sides + 1);
}
