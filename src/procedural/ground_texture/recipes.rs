//! The generated textures. Lengths are in pixels, and colours are linear reflectances.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec3};

use super::canvas::{Canvas, Rng, Strand};
use super::earth::{self, PEBBLES, drop_straw};
use super::field::{Cells, Field, grain};
use super::{TEXTURE_SIDE, debris};
use crate::math::hash::{mix, unit2};
use crate::math::smoothstep;
use crate::scene::BuiltInTexture;

pub fn paint(texture: BuiltInTexture) -> Canvas {
    match texture {
        BuiltInTexture::Soil => earth::soil(),
        BuiltInTexture::Turf => turf(),
        BuiltInTexture::Rock => rock(),
        BuiltInTexture::Moss => moss(),
        BuiltInTexture::Sand => sand(),
        BuiltInTexture::Snow => snow(),
        BuiltInTexture::Litter => debris::litter(),
        BuiltInTexture::Scree => debris::scree(),
        BuiltInTexture::Gravel => debris::gravel(),
        BuiltInTexture::Clods => earth::clods(),
    }
}

/// Matted thatch, rotting underneath, with low green shoots.
fn turf() -> Canvas {
    const THATCH: [Vec3; 4] = [
        vec3(0.035, 0.045, 0.012),
        vec3(0.055, 0.042, 0.018),
        vec3(0.1, 0.075, 0.03),
        vec3(0.19, 0.15, 0.065),
    ];
    const SHOOTS: [Vec3; 3] = [
        vec3(0.03, 0.06, 0.012),
        vec3(0.06, 0.105, 0.02),
        vec3(0.11, 0.13, 0.03),
    ];
    const STRANDS: u32 = 7000;
    let (lumps, lie) = (
        Field::fractal(11, [8, 8], 0.5),
        Field::fractal(12, [4, 4], 0.5),
    );
    let mut canvas = Canvas::new(|x, y| {
        let color = vec3(0.032, 0.025, 0.014) * (1.0 + 0.5 * grain(x, y, 13));
        (color, lumps.at(x, y) + 0.4 * grain(x, y, 14))
    });
    let mut rng = Rng(15);
    for i in 0..STRANDS {
        let (root, recency) = (rng.pixel(), i as f32 / STRANDS as f32);
        let [x, y] = root.as_ivec2().to_array();
        let color = rng.color(&THATCH) * (0.5 + 0.6 * recency);
        let height = lumps.at(x, y) + 1.0 + 3.0 * recency;
        canvas.strand(&Strand {
            root,
            direction: Vec2::from_angle(1.3 * lie.at(x, y) + rng.between(-1.2, 1.2)),
            length: rng.between(14.0, 60.0),
            radius: rng.between(0.4, 1.1),
            curl: rng.between(-1.2, 1.2),
            heights: [height, height + rng.between(-1.5, 1.5)],
            colors: [color * 0.8, color],
        });
    }
    for _ in 0..520 {
        let (root, green) = (rng.pixel(), rng.color(&SHOOTS));
        let height = lumps.at(root.x as i32, root.y as i32) + 3.0;
        for _ in 0..rng.between(3.0, 9.0) as u32 {
            canvas.strand(&Strand {
                root: root + rng.direction() * 2.0,
                direction: rng.direction(),
                length: rng.between(8.0, 34.0),
                radius: rng.between(0.6, 1.2),
                curl: rng.between(-1.0, 1.0),
                heights: [height, height + rng.between(1.5, 4.0)],
                colors: [green * 0.6, green * rng.between(0.9, 1.3)],
            });
        }
    }
    canvas
}

/// Bedded stone, broken into tilted faces at three sizes, stained and spotted with lichen.
fn rock() -> Canvas {
    let (rough, stain) = (
        Field::fractal(21, [4, 4], 0.58),
        Field::fractal(22, [4, 4], 0.8),
    );
    let (beds, spots) = (
        Field::fractal(23, [2, 16], 0.75),
        Field::fractal(24, [16, 16], 0.8),
    );
    // Each size of face, with how far it juts and tilts.
    let faces = [
        (Cells::new(25, [3, 6]), 13.0),
        (Cells::new(26, [9, 15]), 5.5),
        (Cells::new(27, [29, 41]), 1.7),
    ];
    Canvas::new(|x, y| {
        let warp = Vec2::new(rough.at(y, x), rough.at(x + 200, y + 90));
        let pixel = Vec2::new(x as f32, y as f32) + warp * 6.0 + spots.at(y, x) * 0.7;
        let bed = beds.at(x, y + (warp.y * 5.0) as i32);
        let mut height = 5.0 * rough.at(x, y) + 0.8 * bed + 0.22 * grain(x, y, 28);
        let (mut shade, mut crack) = (0.0, 0.0f32);
        for (i, (cells, relief)) in (0..).zip(&faces) {
            let cell = cells.at(pixel);
            let (tilt, traits) = (unit2(cell.hash) * 2.0 - 1.0, unit2(mix(cell.hash)) - 0.5);
            let edge = cell.edge * relief * 8.0;
            // Faces meet in steps that weather has bevelled, and only some joints have opened.
            let bevel = smoothstep(0.0, 5.0, edge);
            height += relief * (tilt.dot(cell.offset) * 1.5 + 0.6 * traits.x) * bevel;
            shade += traits.y * 0.16 * bevel;
            let open = smoothstep(
                0.2 + 0.6 * i as f32,
                1.6 + 0.6 * i as f32,
                rough.at(x + 150 * i, y + 300),
            );
            crack = crack.max(open * smoothstep(3.0, 0.0, edge));
        }
        let rust = smoothstep(-1.0, 2.5, stain.at(x, y));
        let mut color = vec3(0.185, 0.18, 0.17).lerp(vec3(0.23, 0.185, 0.13), rust);
        color *= 1.0 + shade + 0.09 * bed + 0.1 * stain.at(y + 77, x) + 0.22 * grain(x, y, 29);
        let lichen = spots.at(x, y) + 0.55 * stain.at(x + 256, y + 131);
        color = color.lerp(vec3(0.34, 0.35, 0.29), 0.7 * smoothstep(1.35, 1.75, lichen));
        color = color.lerp(vec3(0.07, 0.07, 0.06), 0.6 * smoothstep(-1.2, -2.2, lichen));
        (color * (1.0 - 0.65 * crack), height - 2.5 * crack)
    })
}

/// Cushions of tiny fronds, pale at their tips and brown in the gaps.
fn moss() -> Canvas {
    let (lumps, health) = (
        Field::fractal(31, [8, 8], 0.6),
        Field::fractal(32, [4, 4], 0.7),
    );
    let cushions = Cells::new(33, [13, 13]);
    let mound = Field::from_fn(TEXTURE_SIDE, |x, y| {
        let warp = Vec2::new(lumps.at(y, x), lumps.at(x + 99, y + 211)) * 5.0;
        let cell = cushions.at(Vec2::new(x as f32, y as f32) + warp);
        2.2 * lumps.at(x, y) - 13.0 * (cell.offset.length_squared() - 0.2)
    });
    let green = |x: i32, y: i32| {
        let lush = vec3(0.045, 0.085, 0.012).lerp(
            vec3(0.135, 0.16, 0.022),
            smoothstep(-2.0, 2.0, health.at(x, y)),
        );
        vec3(0.045, 0.036, 0.014).lerp(lush, smoothstep(-9.0, 3.0, mound.at(x, y)))
    };
    let mut canvas =
        Canvas::new(|x, y| (green(x, y) * (0.5 + 0.2 * grain(x, y, 34)), mound.at(x, y)));
    let mut rng = Rng(35);
    for _ in 0..11_000 {
        let root = rng.pixel();
        let [x, y] = root.as_ivec2().to_array();
        let (color, height) = (
            green(x, y) * rng.between(0.7, 1.35),
            mound.at(x, y) + rng.between(0.5, 2.5),
        );
        let mut direction = rng.direction();
        for _ in 0..5 {
            direction = direction.rotate(Vec2::new(0.31, 0.95));
            canvas.strand(&Strand {
                root,
                direction,
                length: rng.between(2.5, 5.5),
                radius: 0.55,
                curl: 0.0,
                heights: [height + 0.8, height],
                colors: [color * 1.3, color * 0.85],
            });
        }
    }
    drop_straw(&mut canvas, &mut rng, 50);
    canvas
}

/// Wind ripples that fork and die out, with darker grit in their troughs.
fn sand() -> Canvas {
    const RIPPLES: [Vec2; 2] = [Vec2::new(3.0, 17.0), Vec2::new(1.0, 19.0)];
    let (sway, patches) = (
        Field::fractal(41, [4, 4], 0.36),
        Field::fractal(42, [4, 4], 0.7),
    );
    let mut canvas = Canvas::new(|x, y| {
        let place = Vec2::new(x as f32, y as f32) / TEXTURE_SIDE as f32;
        let [first, second] = RIPPLES.map(|waves| {
            let phase = TAU * (waves.dot(place) + 0.3 * sway.at(x, y));
            // The lee of a ripple is steeper than its back.
            (phase + 0.45 * phase.cos()).cos()
        });
        let ripple = first + (second - first) * smoothstep(-0.7, 0.7, sway.at(y + 130, x));
        let ripple = ripple * (0.25 + 0.75 * smoothstep(-1.8, 1.0, sway.at(x + 256, y + 190)));
        let grit = smoothstep(0.55, 0.9, grain(x, y, 43) - 0.08 * ripple);
        let shade = 1.0 + 0.03 * (ripple + patches.at(x, y)) + 0.17 * grain(x, y, 44) - 0.45 * grit;
        let height = 1.3 * ripple + 0.55 * patches.at(y, x) + 0.22 * grain(x, y, 45);
        (vec3(0.41, 0.325, 0.21) * shade, height)
    });
    let mut rng = Rng(46);
    for _ in 0..320 {
        let (center, radius, color) = (rng.pixel(), rng.size(1.0, 5.0), rng.color(&PEBBLES));
        canvas.stone(&mut rng, center, radius, 0.8, color * 1.6);
    }
    canvas
}

/// Soft drifts, in which the wind has cut shallow steps.
fn snow() -> Canvas {
    let (drifts, scour) = (
        Field::fractal(51, [4, 4], 0.42),
        Field::fractal(52, [4, 16], 0.5),
    );
    let crust = Field::fractal(53, [32, 32], 0.7);
    Canvas::new(|x, y| {
        let scour = scour.at(x, y + (5.0 * drifts.at(y, x)) as i32);
        let steps = smoothstep(-0.1, 0.35, scour) + smoothstep(1.0, 1.35, scour);
        let exposure = smoothstep(-1.5, 1.5, drifts.at(x + 256, y + 100));
        let height =
            3.5 * drifts.at(x, y) + (0.5 * scour + 0.7 * steps) * exposure + 0.14 * crust.at(x, y);
        let shade = 1.0 + 0.008 * crust.at(x, y) + 0.035 * grain(x, y, 54);
        (
            vec3(0.82, 0.84, 0.87) * shade,
            height + 0.1 * grain(x, y, 55),
        )
    })
}
