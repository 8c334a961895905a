//! The grey pixels of painted images.

use image::Rgba;

pub const WHITE: f32 = u16::MAX as f32;

/// The opaque pixel of a brightness from 0 to 1.
pub fn grey(value: f32) -> Rgba<u16> {
    let level = (value * WHITE).round() as u16;
    Rgba([level, level, level, u16::MAX])
}

/// The brightness of a grey pixel, from 0 to 1.
pub fn brightness(pixel: Rgba<u16>) -> f32 {
    f32::from(pixel[0]) / WHITE
}
