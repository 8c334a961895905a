//! Turns a painted or photographed layer into the two mip chains that the GPU samples.

use std::sync::LazyLock;

use glam::{Vec2, Vec3, Vec4};
use image::DynamicImage;
use image::imageops::{FilterType, resize};

use super::canvas::Canvas;
use super::field::Field;
use super::{LayerImage, Map, TEXTURE_SIDE, map_bytes, recipes};
use crate::procedural::mips::{Mip, box_filter};
use crate::scene::{BuiltInTexture, Color};

/// The darkest that a crevice gets: light still bounces in from its walls.
const LEAST_OCCLUSION: f32 = 0.3;
/// Entries in the table that encodes sRGB, enough for every byte to have one.
const SRGB_STEPS: usize = 4096;

impl LayerImage {
    /// Paints a built-in texture, and derives normals and occlusion from its heights.
    pub fn generated(texture: BuiltInTexture) -> Self {
        let Canvas { colors, heights } = recipes::paint(texture);
        let (near, far) = (heights.blurred(2), heights.blurred(4));
        let shape = |i: usize| {
            let (x, y) = ((i % TEXTURE_SIDE) as i32, (i / TEXTURE_SIDE) as i32);
            let at = |dx, dy| heights.at(x + dx, y + dy);
            let normal = Vec3::new(at(-1, 0) - at(1, 0), at(0, -1) - at(0, 1), 2.0).normalize();
            // Depth below the surroundings, over their distance, is about the share of sky lost.
            let sunk = |around: &Field, reach: f32| (around.values[i] - at(0, 0)).max(0.0) / reach;
            let occlusion = 1.0 - sunk(&near, 4.0) - sunk(&far, 12.0);
            pack_normal(normal.truncate(), occlusion.max(LEAST_OCCLUSION))
        };
        let (normal, _) = encode((0..colors.len()).map(shape).collect());

        let level = heights.mean();
        let top = (heights.values.iter()).fold(0.0, |top: f32, it| top.max((it - level).abs()));
        let join = |(color, height): (&Vec3, &f32)| {
            (color.min(Vec3::ONE)).extend(0.5 + 0.5 * (height - level) / top)
        };
        let (albedo, mean) = encode(colors.iter().zip(&heights.values).map(join).collect());
        Self {
            albedo,
            normal,
            mean,
            relief: top / TEXTURE_SIDE as f32,
        }
    }

    /// A user's colour image, flat, at no more than `max_side`.
    pub fn photographed(image: DynamicImage, max_side: usize) -> Self {
        let linear = |byte| Color([byte; 3]).linear().x;
        let (albedo, mean) = encode(resized(image, max_side, linear, |rgb| rgb.extend(0.5)));
        let flat = encode_texel(pack_normal(Vec2::ZERO, 1.0), &SRGB);
        let normal = Map {
            side: TEXTURE_SIDE,
            bytes: flat.repeat(map_bytes(TEXTURE_SIDE) / flat.len()),
        };
        Self {
            albedo,
            normal,
            mean,
            relief: 0.0,
        }
    }

    /// Replaces the shape with that of a user's normal map, whose green points up the image.
    pub fn set_normals(&mut self, image: DynamicImage, max_side: usize) {
        let flip = |rgb: Vec3| {
            let normal = (rgb * 2.0 - 1.0).normalize_or(Vec3::Z);
            pack_normal(Vec2::new(normal.x, -normal.y), 1.0)
        };
        let linear = |byte| f32::from(byte) / 255.0;
        (self.normal, _) = encode(resized(image, max_side, linear, flip));
        self.relief = 0.0;
    }
}

fn pack_normal(tangent: Vec2, occlusion: f32) -> Vec4 {
    (tangent * 0.5 + 0.5).extend(occlusion).extend(1.0)
}

/// An image on the smallest square that keeps its detail, if `max_side` allows. Bytes are made linear
/// first, so that the mean is kept.
fn resized(
    image: DynamicImage,
    max_side: usize,
    linear: impl Fn(u8) -> f32,
    texel: impl Fn(Vec3) -> Vec4,
) -> Vec<Vec4> {
    const SCALE: f32 = u16::MAX as f32;
    let (width, height) = (image.width(), image.height());
    let side = (width.max(height).next_power_of_two()).clamp(TEXTURE_SIDE as u32, max_side as u32);
    let widen: [u16; 256] = std::array::from_fn(|byte| (linear(byte as u8) * SCALE + 0.5) as u16);
    let values = (image.into_rgb8().into_raw().into_iter()).map(|byte| widen[usize::from(byte)]);
    let mut wide =
        image::ImageBuffer::<image::Rgb<u16>, Vec<_>>::from_raw(width, height, values.collect())
            .expect("it has as many values as the image");
    if wide.dimensions() != (side, side) {
        wide = resize(&wide, side, side, FilterType::Triangle);
    }
    let pixels = wide.as_chunks().0.iter();
    pixels
        .map(|&[red, green, blue]| texel(Vec3::new(red.into(), green.into(), blue.into()) / SCALE))
        .collect()
}

static SRGB: LazyLock<[u8; SRGB_STEPS]> = LazyLock::new(|| {
    let grey = |step: usize| Vec3::splat(step as f32 / (SRGB_STEPS - 1) as f32);
    std::array::from_fn(|step| Color::from_linear(grey(step)).0[0])
});

#[inline]
fn encode_texel(texel: Vec4, table: &[u8; SRGB_STEPS]) -> [u8; 4] {
    let srgb = |linear: f32| {
        table[((linear * (SRGB_STEPS - 1) as f32 + 0.5) as usize).min(SRGB_STEPS - 1)]
    };
    let alpha = (texel.w * 255.0 + 0.5) as u8;
    [srgb(texel.x), srgb(texel.y), srgb(texel.z), alpha]
}

/// The map of a square of linear texels, and their mean colour.
fn encode(texels: Vec<Vec4>) -> (Map, Vec3) {
    let (side, table) = (texels.len().isqrt(), &*SRGB);
    let (mut encoded, mut last) = (Vec::with_capacity(texels.len() * 4 / 3), Vec4::ZERO);
    for mip in Mip::square(texels).chain(box_filter) {
        last = mip.texels[0];
        encoded.extend(mip.texels.into_iter().map(|it| encode_texel(it, table)));
    }
    let bytes = encoded.into_flattened();
    (Map { side, bytes }, last.truncate())
}
