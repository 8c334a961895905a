//! Generated textures of bare earth. Lengths are in pixels, and colours are linear reflectances.

use glam::{Vec2, Vec3, vec3};

use super::canvas::{Canvas, Lump, Rng, Strand};
use super::field::{Field, grain};
use crate::math::smoothstep;

pub const PEBBLES: [Vec3; 4] = [
    vec3(0.09, 0.08, 0.07),
    vec3(0.17, 0.125, 0.08),
    vec3(0.2, 0.175, 0.14),
    vec3(0.3, 0.27, 0.22),
];
const STRAW: [Vec3; 3] = [
    vec3(0.05, 0.032, 0.016),
    vec3(0.16, 0.11, 0.05),
    vec3(0.3, 0.23, 0.11),
];

const DAMP_LOAM: Vec3 = vec3(0.095, 0.062, 0.036);
const DRY_LOAM: Vec3 = vec3(0.2, 0.142, 0.086);

/// Loam that rain has settled, with crumbs, clods, half-buried stones and scraps of straw.
pub fn soil() -> Canvas {
    let (lumps, damp) = (
        Field::fractal(1, [8, 8], 0.54),
        Field::fractal(2, [4, 4], 0.76),
    );
    let mut canvas = Canvas::new(|x, y| {
        let dryness = smoothstep(-3.0, 3.0, 0.7 * damp.at(x, y) + 0.6 * lumps.at(x, y));
        (
            DAMP_LOAM.lerp(DRY_LOAM, dryness) * (1.0 + 0.2 * grain(x, y, 3)),
            2.2 * lumps.at(x, y) + 0.3 * grain(x, y, 4),
        )
    });
    let mut rng = Rng(5);
    // Crumbs and pebbles gather in drifts, with washed ground between.
    let gathers =
        |rng: &mut Rng, at: Vec2| damp.at(at.y as i32, at.x as i32) > rng.between(-1.6, 1.6);
    for (count, radii, is_stone) in [
        (46, [9.0, 28.0], true),
        (620, [6.0, 22.0], false),
        (1300, [2.4, 10.0], true),
        (9000, [1.6, 7.0], false),
    ] {
        for _ in 0..count {
            let (center, radius) = (rng.pixel(), rng.size(radii[0], radii[1]));
            if !gathers(&mut rng, center) {
                continue;
            }
            let earth = canvas.color_at(center);
            let lump = if is_stone {
                Lump {
                    relief: rng.between(0.3, 0.7),
                    roughness: 0.2,
                    color: rng.color(&PEBBLES).lerp(earth, 0.2),
                }
            } else {
                // A clod has dried paler than the ground.
                Lump {
                    relief: rng.between(0.5, 0.85),
                    roughness: 1.0,
                    color: earth.lerp(DRY_LOAM, 0.25) * rng.between(0.75, 1.25),
                }
            };
            canvas.lump(&mut rng, &damp, center, radius, &lump);
        }
    }
    drop_straw(&mut canvas, &mut rng, 170);
    canvas
}

/// Ploughed land: a heap of clods of every size, with stubble and a few stones among them.
pub fn clods() -> Canvas {
    let (heaps, rough) = (
        Field::fractal(91, [4, 4], 0.6),
        Field::fractal(92, [4, 4], 0.7),
    );
    let mut canvas = Canvas::new(|x, y| {
        let color = DAMP_LOAM * (1.0 + 0.25 * grain(x, y, 93));
        (color, 2.6 * heaps.at(x, y) + 0.5 * grain(x, y, 94))
    });
    let mut rng = Rng(95);
    for (count, least, most) in [(2200, 5.0, 36.0), (7000, 1.8, 7.0)] {
        for _ in 0..count {
            let center = rng.pixel();
            let coarse = smoothstep(-1.5, 1.5, heaps.at(center.x as i32, center.y as i32));
            let radius = rng.size(least, most * (0.45 + 0.55 * coarse));
            let is_stone = radius < 10.0 && rng.between(0.0, 1.0) < 0.015;
            let earth = DAMP_LOAM.lerp(DRY_LOAM, rng.between(0.25, 0.6) + 0.25 * coarse);
            let lump = Lump {
                relief: rng.between(0.5, 0.85),
                roughness: if is_stone { 0.2 } else { 1.0 },
                color: if is_stone { rng.color(&PEBBLES) } else { earth },
            };
            canvas.lump(&mut rng, &rough, center, radius, &lump);
        }
    }
    drop_straw(&mut canvas, &mut rng, 420);
    canvas
}

/// Drops scraps of straw.
pub fn drop_straw(canvas: &mut Canvas, rng: &mut Rng, count: u32) {
    /// A scrap bends to stay this close to the ground, or it would stand on a wall.
    const THICKNESS: f32 = 1.5;
    let ground = canvas.heights.clone();
    for _ in 0..count {
        let (root, color) = (rng.pixel(), rng.color(&STRAW));
        canvas.strand(&Strand {
            root,
            direction: rng.direction(),
            length: rng.size(9.0, 60.0),
            radius: rng.between(0.35, 0.8),
            curl: rng.between(-1.0, 1.0),
            heights: [canvas.height_at(root) + THICKNESS; 2],
            colors: [color; 2],
        });
    }
    for (height, ground) in canvas.heights.values.iter_mut().zip(ground.values) {
        *height = height.min(ground + THICKNESS);
    }
}
