//! A patch of ground being built up from stones and strands, each hiding what lies lower.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2, Vec3};

use super::TEXTURE_SIDE;
use super::field::{Field, grain};
use crate::math::hash::mix;

/// A repeatable stream of random numbers.
pub struct Rng(pub u32);

impl Rng {
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9);
        low + (high - low) * (mix(self.0) >> 8) as f32 / (1 << 24) as f32
    }

    /// A size between the two, with small ones far commoner, as among broken things.
    pub fn size(&mut self, least: f32, most: f32) -> f32 {
        self.between(least.powi(-2), most.powi(-2)).sqrt().recip()
    }

    pub fn pixel(&mut self) -> Vec2 {
        Vec2::new(self.between(0.0, 1.0), self.between(0.0, 1.0)) * TEXTURE_SIDE as f32
    }

    pub fn direction(&mut self) -> Vec2 {
        Vec2::from_angle(self.between(0.0, TAU))
    }

    /// A colour from anywhere along a ramp, made a little lighter or darker.
    pub fn color(&mut self, ramp: &[Vec3]) -> Vec3 {
        let along = self.between(0.0, (ramp.len() - 1) as f32);
        let index = (along as usize).min(ramp.len() - 2);
        ramp[index].lerp(ramp[index + 1], along - index as f32) * self.between(0.8, 1.2)
    }
}

/// A curved stalk or leaf that lies on the ground. Lengths are in pixels.
pub struct Strand {
    pub root: Vec2,
    pub direction: Vec2,
    pub length: f32,
    pub radius: f32,
    /// How far it turns over its length, in radians.
    pub curl: f32,
    /// Its height at the root and at the tip.
    pub heights: [f32; 2],
    /// Its colour at the root and at the tip.
    pub colors: [Vec3; 2],
}

/// A block of earth or stone.
pub struct Lump {
    /// Its height, in radii.
    pub relief: f32,
    /// 0 has flat faces and straight edges, and 1 is crumbling.
    pub roughness: f32,
    pub color: Vec3,
}

/// Colour and height at every pixel of a texture. Drawing wraps round its edges.
pub struct Canvas {
    /// Linear reflectance.
    pub colors: Vec<Vec3>,
    /// In pixels, so that slopes are true at any size.
    pub heights: Field,
}

impl Canvas {
    /// A canvas with the colour and height that `ground` gives each pixel.
    pub fn new(ground: impl Fn(i32, i32) -> (Vec3, f32)) -> Self {
        let mut heights = Field::from_fn(TEXTURE_SIDE, |_, _| 0.0);
        let paint = |(i, height): (usize, &mut f32)| {
            let color;
            (color, *height) = ground((i % TEXTURE_SIDE) as i32, (i / TEXTURE_SIDE) as i32);
            color
        };
        Self {
            colors: heights.values.iter_mut().enumerate().map(paint).collect(),
            heights,
        }
    }

    pub fn height_at(&self, pixel: Vec2) -> f32 {
        self.heights.at(pixel.x as i32, pixel.y as i32)
    }

    pub fn color_at(&self, pixel: Vec2) -> Vec3 {
        self.colors[index(pixel.as_ivec2())]
    }

    /// Half buries a chipped stone of about `radius` pixels, which stands `relief` times as high.
    pub fn stone(&mut self, rng: &mut Rng, center: Vec2, radius: f32, relief: f32, color: Vec3) {
        let (long_axis, stretch) = (rng.direction(), rng.between(0.6, 1.0));
        // Planes that lean in from all round cut an ellipsoid into facets.
        let mut way = rng.direction();
        let facets: [(Vec2, f32); 5] = std::array::from_fn(|_| {
            way = way.rotate(Vec2::new(0.31, 0.95));
            let lean = rng.between(0.7, 2.4);
            (
                (way + way.perp() * rng.between(-0.4, 0.4)) * lean,
                lean * rng.between(0.65, 1.0),
            )
        });
        let floor = self.height_at(center) - 0.1 * radius;
        let seed = rng.0;
        let reach = radius as i32 + 1;
        for y in -reach..=reach {
            for x in -reach..=reach {
                let pixel = center.as_ivec2() + IVec2::new(x, y);
                let offset = (pixel.as_vec2() + 0.5 - center) / radius;
                let local = Vec2::new(offset.dot(long_axis), offset.perp_dot(long_axis) / stretch);
                let dome = 1.0 - local.length_squared();
                if dome <= 0.0 {
                    continue;
                }
                let cut =
                    |top: f32, (lean, height): &(Vec2, f32)| top.min(height - lean.dot(local));
                let top = facets.iter().fold(dome.sqrt(), cut);
                let speck = grain(x, y, seed);
                let height = floor + top * radius * relief + 0.15 * speck;
                self.cover(
                    pixel,
                    height,
                    color * (1.0 + 0.25 * speck),
                    top * radius * 0.9,
                );
            }
        }
    }

    /// Sets down a block with steep sides and a broken top, which fits in `radius` pixels. `noise`
    /// roughens it.
    pub fn lump(&mut self, rng: &mut Rng, noise: &Field, center: Vec2, radius: f32, lump: &Lump) {
        /// A lump spans at least this many pixels of the noise, so that a small one is ragged too.
        const NOISE_RADIUS: f32 = 16.0;
        let (long_axis, stretch) = (rng.direction(), rng.between(0.65, 1.0));
        let mut way = rng.direction();
        let edges: [(Vec2, f32); 6] = std::array::from_fn(|_| {
            way = way.rotate(Vec2::new(0.5, 0.866));
            let normal = way + way.perp() * rng.between(-0.45, 0.45);
            (normal, rng.between(0.6, 0.9))
        });
        let faces: [Vec2; 3] = std::array::from_fn(|_| rng.direction() * rng.between(0.15, 0.7));
        // It rolls off whatever is narrower than itself.
        let under = |(way, _): &(Vec2, f32)| self.height_at(center + *way * (0.6 * radius));
        let floor = edges.iter().map(under).fold(f32::MAX, f32::min);
        let (middle, span) = (rng.pixel(), radius.max(NOISE_RADIUS));
        let usual = noise.at(middle.x as i32, middle.y as i32);
        self.flake(center, radius, floor, |point| {
            let pixel = (middle + point * span).as_ivec2();
            let rough = lump.roughness * (noise.at(pixel.x, pixel.y) - usual);
            let local = Vec2::new(point.dot(long_axis), point.perp_dot(long_axis) / stretch);
            let within =
                |least: f32, (normal, reach): &(Vec2, f32)| least.min(reach - normal.dot(local));
            let inside = (edges.iter().fold(1.0, within) + 0.1 * rough).min(1.0 - point.length());
            let top = (faces.iter()).fold(1.0, |top: f32, face| top.min(1.0 + face.dot(local)));
            let shoulder = (1.9 * inside).clamp(0.0, 1.0);
            let speck = grain(pixel.x, pixel.y, 0);
            let rise = (shoulder * (2.0 - shoulder)).sqrt() * (top * lump.relief + 0.11 * rough)
                + 0.25 * lump.roughness * speck / radius;
            let shade = 0.72 + 0.36 * shoulder + 0.06 * rough + 0.16 * speck;
            (2.0 * inside, rise, lump.color * shade)
        });
    }

    /// Lays down a flat thing that fits in `radius` pixels, with its middle at `height`. `shape` is
    /// given a point within the unit circle, and returns how far inside the outline that is, its
    /// height above the middle, both in radii, and its colour.
    pub fn flake(
        &mut self,
        center: Vec2,
        radius: f32,
        height: f32,
        shape: impl Fn(Vec2) -> (f32, f32, Vec3),
    ) {
        let reach = radius as i32 + 1;
        for y in -reach..=reach {
            for x in -reach..=reach {
                let pixel = center.as_ivec2() + IVec2::new(x, y);
                let offset = (pixel.as_vec2() + 0.5 - center) / radius;
                if offset.length_squared() < 1.0 {
                    let (inside, rise, color) = shape(offset);
                    self.cover(pixel, height + rise * radius, color, inside * radius);
                }
            }
        }
    }

    pub fn strand(&mut self, strand: &Strand) {
        let steps = strand.length.max(1.0) as u32;
        let turn = Vec2::from_angle(strand.curl / steps as f32);
        // Kept positive, so that truncating rounds down.
        let (mut point, mut way) = (strand.root + TEXTURE_SIDE as f32, strand.direction);
        for step in 0..steps {
            let along = step as f32 / steps as f32;
            let radius = strand.radius * (1.0 - 0.7 * along * along);
            let color = strand.colors[0].lerp(strand.colors[1], along);
            let height = strand.heights[0] + (strand.heights[1] - strand.heights[0]) * along;
            // One row or column of pixels a step, whichever lies more nearly across the strand.
            let slant = way.abs().max_element();
            let across = if way.x.abs() > way.y.abs() {
                IVec2::Y
            } else {
                IVec2::X
            };
            let reach = (radius / slant + 1.0) as i32;
            for pixel in (-reach..=reach).map(|i| point.as_ivec2() + across * i) {
                let aside = (pixel.as_vec2() + 0.5 - point).perp_dot(way).abs();
                self.cover(pixel, height - 0.5 * aside, color, radius + 0.5 - aside);
            }
            way = way.rotate(turn);
            point += way;
        }
    }

    /// Lays `color` over `share` of a pixel, unless something there is higher.
    #[inline]
    fn cover(&mut self, pixel: IVec2, height: f32, color: Vec3, share: f32) {
        let index = index(pixel);
        let rise = height - self.heights.values[index];
        if share > 0.0 && rise > 0.0 {
            self.colors[index] = self.colors[index].lerp(color, share.min(1.0));
            self.heights.values[index] += rise * share.min(1.0);
        }
    }
}

#[inline]
fn index(pixel: IVec2) -> usize {
    let wrapped = pixel & (TEXTURE_SIDE as i32 - 1);
    wrapped.y as usize * TEXTURE_SIDE + wrapped.x as usize
}
