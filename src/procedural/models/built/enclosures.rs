//! Lengths of dry stone wall and of fence, and a field gate. Each runs along X, about its origin.

use glam::{Vec2, Vec3};

use super::fabric::Fabric;
use super::mason::{Coat, Mason, level, model};
use crate::model::Model;
use crate::scene::BuiltInModel;

/// How far each goes below its origin, for the dips between its joints.
const FOOTING_M: f32 = 0.4;
/// A wall's height under its coping, and its thickness at the ground and there.
const WALL_M: f32 = 1.08;
const BATTER_M: [f32; 2] = [0.72, 0.4];
const COPING_M: f32 = 0.22;
/// A wall runs this far past each joint, to close the wedge that a bend or a crest opens.
const LAP_M: f32 = 0.1;
const STONE: Vec3 = Vec3::new(0.26, 0.245, 0.2);
const TIMBER: Vec3 = Vec3::new(0.22, 0.19, 0.15);

fn half_length_m(kind: BuiltInModel) -> f32 {
    0.5 * kind.piece_m().unwrap_or_default()
}

fn thickness_m(height_m: f32) -> f32 {
    BATTER_M[0] + (BATTER_M[1] - BATTER_M[0]) * height_m / WALL_M
}

/// Near by, two faces of single stones in courses round a dark core, under stones set on edge. Far
/// off, one textured solid.
pub fn wall() -> Model {
    /// The gaps between stones no longer show once this looks smaller than a pixel.
    const DETAIL_M: f32 = 0.09;
    /// Rough stones shade each other, so the smooth solid is darker by this factor.
    const SELF_SHADE: f32 = 0.68;
    /// How far the core lies behind each face.
    const CORE_M: f32 = 0.07;
    /// Lengths and heights of stones. Those at the top are smaller by this factor.
    const STONE_LENGTH_M: [f32; 2] = [0.16, 0.55];
    const COURSE_M: [f32; 2] = [0.11, 0.2];
    const TOP_SIZE: f32 = 0.6;
    let half_m = half_length_m(BuiltInModel::Wall) + LAP_M;
    model(4, DETAIL_M, |mason, _| {
        let at = |y: f32, less_m: f32| level(Vec3::Y * y, 2.0 * half_m, thickness_m(y) - less_m);
        if !mason.is_near {
            let [base, top] = [-FOOTING_M, WALL_M + 0.8 * COPING_M].map(|y| at(y, 0.0));
            return mason.solid(Coat(Fabric::Masonry, SELF_SHADE * STONE), base, top);
        }
        let [base, top] = [-FOOTING_M, WALL_M].map(|y| at(y, 2.0 * CORE_M));
        mason.solid(Coat(Fabric::Masonry, 0.6 * STONE), base, top);
        for side in [-1.0, 1.0] {
            let mut y = -0.15;
            while y < WALL_M {
                let size = 1.0 + (TOP_SIZE - 1.0) * y / WALL_M;
                let course_m = size * mason.rng.between(COURSE_M[0], COURSE_M[1]);
                let z = side * (0.5 * thickness_m(y) - CORE_M);
                let section_m = Vec2::new(course_m, 2.0 * CORE_M);
                row(
                    mason,
                    half_m,
                    Vec2::new(y, z),
                    section_m,
                    STONE_LENGTH_M.map(|it| it * size),
                );
                y += course_m;
            }
        }
        row(
            mason,
            half_m,
            Vec2::X * WALL_M,
            Vec2::new(COPING_M, BATTER_M[1]),
            [0.07, 0.17],
        );
    })
}

/// Rough stones from end to end. `foot_m` is the Y and Z of their bed, and `section_m` their height
/// and thickness.
fn row(mason: &mut Mason, half_m: f32, foot_m: Vec2, section_m: Vec2, lengths_m: [f32; 2]) {
    /// How far a corner strays, as a share of the stone's height, and the gap that each stone leaves.
    const ROUGHNESS: f32 = 0.17;
    const GAP_M: f32 = 0.014;
    let mut x = -half_m;
    while x < half_m - lengths_m[0] {
        let length_m = mason
            .rng
            .between(lengths_m[0], lengths_m[1])
            .min(half_m - x);
        let rng = &mut mason.rng;
        let foot = Vec3::new(x + 0.5 * length_m, foot_m.x, foot_m.y + rng.spread(0.02));
        let height_m = section_m.x * rng.between(0.85, 1.12) - GAP_M;
        let [base, top] = [0.0, height_m].map(|y| {
            level(foot + Vec3::Y * y, length_m - GAP_M, section_m.y).map(|corner| {
                let corner = corner + rng.direction() * (ROUGHNESS * section_m.x);
                corner.with_x(corner.x.clamp(-half_m, half_m))
            })
        });
        let warmth = rng.spread(0.07);
        let color = STONE * rng.between(0.6, 1.25) * Vec3::new(1.0 + warmth, 1.0, 1.0 - warmth);
        mason.solid(Coat(Fabric::Render, color), base, top);
        x += length_m;
    }
}

/// One piece of sawn timber, which has weathered to its own grey. Ends are X and Y.
fn timber(mason: &mut Mason, ends_m: [(f32, f32); 2], z: f32, section_m: [f32; 2]) {
    let coat = Coat(Fabric::Render, TIMBER * mason.rng.between(0.7, 1.1));
    mason.beam(
        coat,
        ends_m.map(|(x, y)| Vec3::new(x, y, z)),
        section_m.into(),
    );
}

/// Three rails on posts. The posts of neighbouring lengths coincide.
pub fn fence() -> Model {
    const POST_M: f32 = 0.11;
    const RAILS_M: [f32; 3] = [0.38, 0.73, 1.08];
    let half_m = half_length_m(BuiltInModel::Fence);
    model(4, POST_M, |mason, _| {
        for x in [-half_m, half_m] {
            let top_m = mason.rng.between(1.18, 1.3);
            timber(mason, [(x, -FOOTING_M), (x, top_m)], 0.0, [POST_M; 2]);
        }
        for y in RAILS_M {
            let ends_m = [-half_m, half_m].map(|x| (x, y + mason.rng.spread(0.02)));
            timber(mason, ends_m, 0.07, [0.09, 0.04]);
        }
    })
}

/// Five bars, closer towards the ground, with two braces, between stout posts.
pub fn gate() -> Model {
    const POST_M: f32 = 0.2;
    const BARS_M: [f32; 5] = [0.2, 0.38, 0.59, 0.85, 1.16];
    let half_m = half_length_m(BuiltInModel::Gate);
    model(2, POST_M, |mason, _| {
        let (leaf_m, low_m, high_m) = (half_m - POST_M, BARS_M[0], BARS_M[4]);
        for side in [-1.0, 1.0] {
            let [post, stile] = [half_m, leaf_m].map(|x| side * x);
            timber(mason, [(post, -FOOTING_M), (post, 1.45)], 0.0, [POST_M; 2]);
            timber(
                mason,
                [(stile, low_m - 0.08), (stile, high_m + 0.1)],
                0.0,
                [0.09, 0.07],
            );
            timber(mason, [(stile, low_m), (0.0, high_m)], 0.03, [0.07, 0.025]);
        }
        for y in BARS_M {
            timber(mason, [(-leaf_m, y), (leaf_m, y)], 0.0, [0.08, 0.03]);
        }
    })
}
