//! Generated textures of loose things in heaps. Lengths are in pixels, and colours are linear
//! reflectances.

use glam::{Vec2, Vec3, vec3};

use super::canvas::{Canvas, Lump, Rng, Strand};
use super::field::{Field, grain};
use crate::math::smoothstep;

/// The floor of a wood: curled leaves that rot as they sink, with needles and twigs among them.
pub fn litter() -> Canvas {
    const LEAVES: [Vec3; 4] = [
        vec3(0.045, 0.031, 0.02),
        vec3(0.09, 0.056, 0.03),
        vec3(0.14, 0.088, 0.044),
        vec3(0.21, 0.16, 0.088),
    ];
    const TWIGS: [Vec3; 2] = [vec3(0.04, 0.03, 0.022), vec3(0.17, 0.145, 0.11)];
    const COUNT: u32 = 3600;
    let drifts = Field::fractal(61, [4, 4], 0.55);
    let drift = |at: Vec2| drifts.at(at.x as i32, at.y as i32);
    let mut canvas = Canvas::new(|x, y| {
        let humus = vec3(0.04, 0.028, 0.018) * (1.0 + 0.5 * grain(x, y, 62));
        (humus, 2.0 * drifts.at(x, y) + 0.4 * grain(x, y, 63))
    });
    let mut rng = Rng(64);
    for leaf in 0..COUNT {
        let (center, recency) = (rng.pixel(), leaf as f32 / COUNT as f32);
        let height = 2.0 * drift(center) + 1.0 + 6.0 * recency;
        // Needles show where the wind has taken the leaves.
        if drift(center) < rng.between(-2.2, 0.2) {
            for _ in 0..5 {
                let color = rng.color(&LEAVES[1..]) * 0.9;
                canvas.strand(&Strand {
                    root: center + rng.direction() * 6.0,
                    direction: rng.direction(),
                    length: rng.between(9.0, 18.0),
                    radius: 0.4,
                    curl: rng.between(-0.3, 0.3),
                    heights: [height; 2],
                    colors: [color; 2],
                });
            }
            continue;
        }
        let color = rng.color(&LEAVES) * (0.55 + 0.55 * recency);
        let (axis, tilt) = (rng.direction(), rng.direction() * rng.between(0.0, 0.3));
        let (breadth, curl) = (rng.between(0.35, 0.62), rng.between(-0.5, 0.9));
        let lobing = rng.between(-0.2, 0.25).max(0.0);
        canvas.flake(center, rng.between(7.0, 15.0), height, |at| {
            let (along, across) = (at.dot(axis), at.perp_dot(axis).abs());
            let lobe = ((along * 2.2 + 4.0).fract() - 0.5).abs() * 2.0;
            let edge =
                breadth * (1.0 - along * along) * (1.0 + 0.3 * along) * (1.0 - lobing * lobe);
            let midrib = 0.25 * smoothstep(0.08, 0.0, across);
            let rise = tilt.dot(at) + curl * across * across;
            (edge - across, rise, color * (1.0 + midrib + 0.15 * along))
        });
    }
    for _ in 0..70 {
        let (root, color) = (rng.pixel(), rng.color(&TWIGS));
        let height = 2.0 * drift(root) + rng.between(5.0, 10.0);
        canvas.strand(&Strand {
            root,
            direction: rng.direction(),
            length: rng.size(35.0, 200.0),
            radius: rng.size(0.8, 3.0),
            curl: rng.between(-0.7, 0.7),
            heights: [height, height - 1.5],
            colors: [color; 2],
        });
    }
    canvas
}

/// Frost-split stones of all sizes, sorted into coarser and finer patches.
pub fn scree() -> Canvas {
    const STONES: [Vec3; 3] = [
        vec3(0.105, 0.102, 0.098),
        vec3(0.2, 0.188, 0.168),
        vec3(0.3, 0.272, 0.225),
    ];
    let sorting = Field::fractal(71, [4, 4], 0.5);
    let mut canvas = Canvas::new(|x, y| {
        let grit = vec3(0.085, 0.076, 0.064) * (1.0 + 0.5 * grain(x, y, 72));
        (grit, 0.6 * grain(x, y, 73))
    });
    let mut rng = Rng(74);
    for _ in 0..7000 {
        let center = rng.pixel();
        let coarse = smoothstep(-1.5, 1.5, sorting.at(center.x as i32, center.y as i32));
        let radius = rng.size(4.0 + 4.0 * coarse, 13.0 + 26.0 * coarse);
        let (color, height) = (rng.color(&STONES), radius * rng.between(0.15, 0.6));
        add_shard(&mut canvas, &mut rng, center, radius, height, color);
    }
    canvas
}

/// A stone with five straight edges, and two flat faces that meet in a ridge.
fn add_shard(canvas: &mut Canvas, rng: &mut Rng, at: Vec2, radius: f32, height: f32, color: Vec3) {
    let mut way = rng.direction();
    let edges: [(Vec2, f32); 5] = std::array::from_fn(|_| {
        way = way.rotate(Vec2::new(0.31, 0.95));
        let normal = way + way.perp() * rng.between(-0.35, 0.35);
        (normal, rng.between(0.35, 0.78))
    });
    let faces = [rng.direction() * 0.4, rng.direction() * 0.8];
    let seed = rng.0;
    canvas.flake(at, radius, height, |point| {
        let within =
            |least: f32, (normal, reach): &(Vec2, f32)| least.min(reach - normal.dot(point));
        let inside = edges.iter().fold(1.0, within);
        let top = faces[0].dot(point).min(faces[1].dot(point) + 0.08);
        let pixel = (point * radius + radius).as_ivec2();
        let speck = grain(pixel.x, pixel.y, seed) + grain(pixel.x / 3, pixel.y / 3, !seed);
        // Its sides turn down into the dark between the stones.
        let shade = (0.3 + 0.7 * smoothstep(0.0, 0.16, inside)) * (1.0 + 0.2 * speck);
        let rise = top + (1.5 * inside).min(0.15) + 0.2 * speck / radius;
        (inside, rise, color * shade)
    });
}

/// A farm road: small crushed stones, loose in places and rolled into the dust in others.
pub fn gravel() -> Canvas {
    const STONES: [Vec3; 3] = [
        vec3(0.085, 0.08, 0.075),
        vec3(0.19, 0.168, 0.135),
        vec3(0.32, 0.29, 0.24),
    ];
    let (wear, damp) = (
        Field::fractal(81, [4, 4], 0.6),
        Field::fractal(82, [4, 4], 0.75),
    );
    let mut canvas = Canvas::new(|x, y| {
        let shade = 1.0 + 0.06 * damp.at(x, y) + 0.22 * grain(x, y, 83);
        let height = 1.2 * wear.at(x, y) + 0.3 * grain(x, y, 84);
        (vec3(0.195, 0.16, 0.115) * shade, height)
    });
    let mut rng = Rng(85);
    for _ in 0..15_000 {
        let (center, radius) = (rng.pixel(), rng.size(2.0, 13.0));
        let loose = smoothstep(-1.8, 1.2, wear.at(center.x as i32, center.y as i32));
        if rng.between(-0.3, 1.0) < loose {
            let color = canvas
                .color_at(center)
                .lerp(rng.color(&STONES), 0.6 + 0.4 * loose);
            let lump = Lump {
                relief: (0.3 + 0.45 * loose) * rng.between(0.7, 1.2),
                roughness: 0.2,
                color,
            };
            canvas.lump(&mut rng, &damp, center, radius, &lump);
        }
    }
    canvas
}
