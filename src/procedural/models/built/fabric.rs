//! What things are built of, and the tiling textures of each. They are pale and nearly grey, so that
//! the colour of a vertex makes one serve for limestone and granite, or for clay and slate.

use std::f32::consts::PI;
use std::sync::{Arc, LazyLock};

use glam::{IVec2, Vec2, Vec3};
use image::{Rgba, RgbaImage};

use crate::math::hash::{gradient_noise, hash_cell, unit2};
use crate::math::smoothstep;
use crate::model::{MeshMaterial, unorm};

const SIDE: u32 = 384;
/// The length of wall or roof that one repeat of a texture covers.
pub const REPEAT_M: f32 = 3.0;

/// The value is the index of its material.
#[derive(Clone, Copy, PartialEq)]
pub enum Fabric {
    Masonry,
    /// Lime render, or the face of one large stone.
    Render,
    Tiles,
    /// Upright boards.
    Boards,
    Glass,
}

pub const FABRICS: usize = Fabric::Glass as usize + 1;

/// Every model shares the same images, so that the GPU holds each once.
pub fn materials() -> Vec<MeshMaterial> {
    static MATERIALS: LazyLock<Vec<MeshMaterial>> = LazyLock::new(|| {
        let glass = MeshMaterial {
            gloss: 0.9,
            ..MeshMaterial::default()
        };
        // Not in parallel: a thread that waited for the others could take up a job that needs these.
        let painters: [Painter; _] = [masonry, render, tiles, boards];
        painters.map(paint).into_iter().chain([glass]).collect()
    });
    MATERIALS.clone()
}

/// Gives the linear colour and the height in metres at a point of the unit square, whose Y is up.
type Painter = fn(Vec2) -> (Vec3, f32);

fn paint(painter: Painter) -> MeshMaterial {
    let point = |index: u32| Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) / SIDE as f32;
    let texels = Vec::from_iter((0..SIDE * SIDE).map(|index| painter(point(index))));
    let at = |x: u32, y: u32| texels[(y % SIDE * SIDE + x % SIDE) as usize];
    let image = |pixel: &dyn Fn(u32, u32) -> Vec3| {
        let pixel = |x, row| Rgba(pixel(x, SIDE - 1 - row).extend(1.0).to_array().map(unorm));
        Some(Arc::new(RgbaImage::from_fn(SIDE, SIDE, pixel)))
    };
    let normal = |x, y| {
        let fall_m = at(x, y).1 - Vec2::new(at(x + 1, y).1, at(x, y + 1).1);
        fall_m.extend(REPEAT_M / SIDE as f32).normalize() * 0.5 + 0.5
    };
    MeshMaterial {
        // A square root is near enough to sRGB for colours that were chosen by eye.
        color_map: image(&|x, y| at(x, y).0.max(Vec3::ZERO).map(f32::sqrt)),
        normal_map: image(&normal),
        gloss: 0.1,
        ..MeshMaterial::default()
    }
}

/// Noise that tiles, with so many features across and up the square. Both are powers of two.
fn noise(point: Vec2, across: i32, up: i32, seed: u32) -> f32 {
    let scaled = point * IVec2::new(across, up).as_vec2();
    gradient_noise(scaled.as_dvec2(), across.min(up), seed)
}

/// Two numbers from 0 to 1 for one stone, tile or board.
fn draws(cell: Vec2, counts: Vec2, seed: u32) -> Vec2 {
    unit2(hash_cell(
        cell.floor().as_ivec2().rem_euclid(counts.as_ivec2()),
        seed,
    ))
}

/// A colour from darker to lighter by the first draw, and from cooler to warmer by the second.
fn toned(draws: Vec2, spread: f32, warmth: f32) -> Vec3 {
    (1.0 - spread * draws.x) * (0.92 + Vec3::new(1.0, 0.0, -1.3) * warmth * (draws.y - 0.5))
}

/// Coursed rubble: courses about 19 cm high, of stones 25 to 60 cm long, in recessed joints.
fn masonry(point: Vec2) -> (Vec3, f32) {
    const COURSES: f32 = 16.0;
    let (broad, fine) = (noise(point, 8, 8, 1), noise(point, 64, 64, 2));
    let up = point.y * COURSES + 0.22 * broad + 0.04 * fine;
    let course = draws(Vec2::new(0.0, up), Vec2::splat(COURSES), 3);
    let counts = Vec2::new((5.0 + 7.0 * course.x).floor(), COURSES);
    let cell = Vec2::new(
        (point.x + course.y) * counts.x + 0.3 * broad + 0.03 * fine,
        up,
    );
    let within = cell - cell.floor();
    let to_joint_m = within.min(1.0 - within) * REPEAT_M / counts;
    let face = smoothstep(0.003, 0.022, to_joint_m.x) * smoothstep(0.003, 0.018, to_joint_m.y);
    let stone = draws(cell, counts, 4);
    let color = Vec3::splat(0.4).lerp(toned(stone, 0.42, 0.14), face);
    (
        color * (1.0 + 0.14 * fine),
        face * (0.01 + 0.008 * stone.y) + 0.003 * fine,
    )
}

fn render(point: Vec2) -> (Vec3, f32) {
    let (blotches, grain) = (
        noise(point, 4, 4, 5) + 0.6 * noise(point, 16, 16, 6),
        noise(point, 128, 128, 7),
    );
    (
        Vec3::splat(0.8 + 0.14 * blotches + 0.12 * grain),
        0.003 * blotches + 0.0008 * grain,
    )
}

/// Pantiles, 21 cm wide with 30 cm showing. Each is fired to its own colour, and lichen spots them.
fn tiles(point: Vec2) -> (Vec3, f32) {
    let counts = Vec2::new(14.0, 10.0);
    let cell = point * counts;
    let (within, tile) = (cell - cell.floor(), draws(cell, counts, 8));
    let roll = (PI * within.x).sin();
    let in_light = smoothstep(1.0, 0.86, within.y) * smoothstep(0.0, 0.45, roll);
    let lichen = smoothstep(
        0.25,
        0.7,
        noise(point, 32, 32, 9) + 0.5 * noise(point, 4, 4, 10),
    );
    let color = toned(tile, 0.45, 0.14).lerp(Vec3::new(0.5, 0.68, 0.6), 0.5 * lichen);
    (
        color * (0.45 + 0.55 * in_light),
        0.03 * roll + 0.02 * (1.0 - within.y),
    )
}

/// Boards 19 cm wide, with open grain and dark gaps.
fn boards(point: Vec2) -> (Vec3, f32) {
    let counts = Vec2::new(16.0, 1.0);
    let cell = point * counts;
    let (within, board) = (cell.x.fract(), draws(cell, counts, 11));
    let grain = noise(point + Vec2::Y * board.y, 128, 8, 12);
    let face = smoothstep(0.0, 0.07, within.min(1.0 - within));
    (
        toned(board, 0.35, 0.1) * (0.35 + 0.65 * face) * (1.0 + 0.22 * grain),
        0.008 * face + 0.001 * grain,
    )
}
