//! Paints the colour and normal maps of generated plants.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3};
use image::{Rgba, RgbaImage};

use crate::math::smoothstep;
use crate::model::MeshMaterial;

pub(super) const SIDE: u32 = 512;

/// A square picture from (0, 0) at the bottom left to (1, 1).
pub(super) struct Canvas {
    texels: Vec<Texel>,
}

#[derive(Clone, Copy)]
struct Texel {
    /// Linear.
    color: Vec3,
    alpha: f32,
    /// The level part of the normal.
    tilt: Vec2,
}

/// The outline of a stroke: its half width, from 0 to 1, at each share of its length.
pub(super) type Outline = fn(f32) -> f32;
pub(super) const STEM: Outline = |along| 1.0 - 0.45 * along;
pub(super) const NEEDLE: Outline = |along| (1.0 - along.powi(6)).max(0.0);
pub(super) const LEAF: Outline = |along| (along.powf(0.8) * PI).sin().max(0.0).powf(0.8);

/// One needle, leaf or piece of stem.
pub(super) struct Stroke {
    pub from: Vec2,
    pub to: Vec2,
    pub width: f32,
    pub outline: Outline,
    /// Linear colours at either end.
    pub colors: [Vec3; 2],
    /// Which way it is turned out of the picture.
    pub tilt: Vec2,
    /// How strongly a midrib and side veins show.
    pub veins: f32,
}

impl Canvas {
    /// A clear canvas. Filtering bleeds `background` into the edges of strokes.
    pub fn new(background: Vec3) -> Self {
        let clear = Texel {
            color: background,
            alpha: 0.0,
            tilt: Vec2::ZERO,
        };
        Self {
            texels: vec![clear; (SIDE * SIDE) as usize],
        }
    }

    /// An opaque canvas that tiles. `surface` has a linear colour and a height in texels for each
    /// texel, in rows from the bottom.
    pub fn relief(surface: &[(Vec3, f32)]) -> Self {
        let height = |x: u32, y: u32| surface[(y % SIDE * SIDE + x % SIDE) as usize].1;
        let texel = |index: u32| {
            let (x, y) = (index % SIDE, index / SIDE);
            Texel {
                color: surface[index as usize].0,
                alpha: 1.0,
                tilt: height(x, y) - Vec2::new(height(x + 1, y), height(x, y + 1)),
            }
        };
        Self {
            texels: (0..SIDE * SIDE).map(texel).collect(),
        }
    }

    /// Copies a square of the picture to elsewhere in it, shaded and tilted. `source` and `target`
    /// each place the unit square in the picture.
    pub fn stamp(&mut self, source: Affine2, target: Affine2, shade: f32, tilt: Vec2) {
        let side = SIDE as f32;
        let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];
        let corners = corners.map(|corner| target.transform_point2(corner) * side);
        let min = corners.into_iter().fold(Vec2::MAX, Vec2::min).as_uvec2();
        let max = corners.into_iter().fold(Vec2::MIN, Vec2::max).as_uvec2();
        let to_square = target.inverse();
        for y in min.y..max.y.min(SIDE) {
            for x in min.x..max.x.min(SIDE) {
                let at = to_square.transform_point2((Vec2::new(x as f32, y as f32) + 0.5) / side);
                if at.min_element() < 0.0 || at.max_element() >= 1.0 {
                    continue;
                }
                let from = (source.transform_point2(at) * side).as_uvec2();
                let texel =
                    self.texels[(from.y.min(SIDE - 1) * SIDE + from.x.min(SIDE - 1)) as usize];
                if texel.alpha > 0.5 {
                    self.texels[(y * SIDE + x) as usize] = Texel {
                        color: texel.color * shade,
                        alpha: 1.0,
                        tilt: texel.tilt + tilt,
                    };
                }
            }
        }
    }

    /// Paints a plain stem.
    pub fn stem(&mut self, from: Vec2, to: Vec2, width: f32, color: Vec3) {
        self.stroke(&Stroke {
            from,
            to,
            width,
            outline: STEM,
            colors: [color; 2],
            tilt: Vec2::ZERO,
            veins: 0.0,
        });
    }

    pub fn stroke(&mut self, stroke: &Stroke) {
        let side = SIDE as f32;
        let (from, to, reach) = (
            stroke.from * side,
            stroke.to * side,
            stroke.width * side / 2.0,
        );
        let (axis, length) = (to - from).normalize_and_length();
        let min = (from.min(to) - reach - 1.0).as_uvec2();
        let max = (from.max(to) + reach + 1.0)
            .min(Vec2::splat(side - 1.0))
            .as_uvec2();
        for (x, y) in (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| (x, y))) {
            let offset = Vec2::new(x as f32, y as f32) + 0.5 - from;
            let (along, across) = (offset.dot(axis) / length, offset.dot(axis.perp()));
            if !(0.0..1.0).contains(&along) || across.abs() > reach + 0.5 {
                continue;
            }
            let half_width = reach * (stroke.outline)(along);
            let cover = (half_width - across.abs() + 0.5).clamp(0.0, 1.0);
            if cover == 0.0 {
                continue;
            }
            let side_vein = ((along - across.abs() / length) * 7.0 * TAU)
                .cos()
                .max(0.0)
                .powi(6);
            let vein = stroke.veins * smoothstep(1.3, 0.3, across.abs()).max(side_vein * 0.35);
            let color = stroke.colors[0].lerp(stroke.colors[1], along) * (1.0 + vein);
            let round = (across / half_width.max(0.5)).clamp(-1.0, 1.0);
            let texel = &mut self.texels[(y * SIDE + x) as usize];
            texel.color = texel.color.lerp(color, cover);
            texel.tilt = texel
                .tilt
                .lerp(stroke.tilt + axis.perp() * round * 0.35, cover);
            texel.alpha += (1.0 - texel.alpha) * cover;
        }
    }

    /// The material of cut-out leaves that show this picture.
    pub fn foliage(self, gloss: f32, translucency: f32) -> MeshMaterial {
        MeshMaterial {
            cutoff: Some(0.5),
            gloss,
            translucency,
            two_sided: true,
            crown_normals: true,
            ..self.finish()
        }
    }

    /// The material of an opaque surface that shows this picture.
    pub fn finish(self) -> MeshMaterial {
        const STEPS: usize = 4096;
        let gamma: [f32; STEPS] =
            std::array::from_fn(|step| (step as f32 / STEPS as f32).powf(1.0 / 2.2));
        let encode = |linear: f32| gamma[((linear * STEPS as f32) as usize).min(STEPS - 1)];
        let image = |pixel: &dyn Fn(Texel) -> [f32; 4]| {
            let texel = |x, y| self.texels[((SIDE - 1 - y) * SIDE + x) as usize];
            Some(Arc::new(RgbaImage::from_fn(SIDE, SIDE, |x, y| {
                Rgba(pixel(texel(x, y)).map(|value| (value * 255.0 + 0.5) as u8))
            })))
        };
        MeshMaterial {
            color_map: image(&|texel| texel.color.map(encode).extend(texel.alpha).into()),
            normal_map: image(&|texel| {
                (texel.tilt.extend(1.0).normalize() * 0.5 + 0.5)
                    .extend(1.0)
                    .into()
            }),
            ..MeshMaterial::default()
        }
    }
}
