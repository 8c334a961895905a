//! The colours of a part, and the texture that gives it its outline and its veins.

use std::f32::consts::PI;

use glam::{DVec2, FloatExt, Vec3, Vec4, Vec4Swizzles};
use half::f16;
use image::{DynamicImage, imageops::FilterType};

use crate::math::hash::gradient_noise;
use crate::math::smoothstep;
use crate::procedural::mips::{Mip, box_filter};
use crate::scene::{Color, Form, Outline, Part, Species, Veins};

/// Texels along each side of a part's texture.
pub const SIDE: usize = 256;
/// The share of its bounding rectangle that an ellipse fills.
const ELLIPSE_FILL: f32 = PI / 4.0;
/// The share of its width that a strap or a stem loses, for each unit of `taper`.
const LOST_TO_TAPER: f32 = 0.4;

/// The greatest width and length of a fine part.
const FINE_M: [f32; 2] = [0.0025, 0.1];

pub struct Surface {
    /// Linear, at the base, the middle and the tip.
    pub colors: [Vec3; 3],
    /// Whether its colours are the species' own, and so vary and wither with it.
    pub is_foliage: bool,
    pub translucency: f32,
    /// From 0 for a leaf, or a solid stem or bead, to 1 for fibres.
    pub fineness: f32,
    /// The share of its bounding rectangle that it fills.
    pub fill: f32,
    /// Whether it is as small as a hair, an awn or a spikelet.
    pub is_fine: bool,
    /// Whether its texture's alpha is its outline.
    pub is_cut: bool,
    /// Half-float RGBA with all its mips, base first. The colour multiplies `colors`.
    pub texture: Option<Vec<u8>>,
}

impl Surface {
    /// `image` is the one that the part names.
    pub fn of(species: &Species, part: &Part, image: Option<&DynamicImage>) -> Self {
        /// Light goes through a stem or a bead of the second width as through a hair, and of the first hardly at all.
        const SOLID_M: f32 = 0.002;
        const FIBRE_M: f32 = 0.0006;
        let is_cut = part.form == Form::Leaf
            && (image.is_some() || part.outline != Outline::Strap || part.teeth > 0);
        let (texels, mean) = match image {
            Some(image) => {
                let (texels, mean) = photographed(image);
                (Some(texels), Some(mean))
            }
            None => (
                (is_cut || part.veins != Veins::None).then(|| drawn(part)),
                None,
            ),
        };
        let own = part.color.map(Color::linear).or(mean);
        let pick = |key: Option<Color>, foliage: Color| {
            key.map(Color::linear).or(own).unwrap_or(foliage.linear())
        };
        Self {
            colors: [
                pick(part.base_color, species.root_color),
                pick(None, species.color),
                pick(part.tip_color, species.tip_color),
            ],
            is_foliage: own.is_none(),
            fill: match &texels {
                Some(texels) if is_cut => {
                    texels.iter().filter(|texel| texel.w >= 0.5).count().max(1) as f32
                        / texels.len() as f32
                }
                _ => Self::plain_fill(part.form, part.taper),
            },
            is_fine: part.form != Form::Leaf
                && part.width[1] <= FINE_M[0]
                && part.length[1] <= FINE_M[1],
            is_cut,
            translucency: part.translucency.unwrap_or(species.translucency),
            fineness: match part.form {
                Form::Leaf => 0.0,
                _ => smoothstep(SOLID_M, FIBRE_M, crate::math::mean(part.width)),
            },
            texture: texels.map(encode),
        }
    }

    /// The `fill` of an organ that no texture cuts.
    pub fn plain_fill(form: Form, taper: f32) -> f32 {
        match form {
            Form::Bead => ELLIPSE_FILL,
            Form::Leaf | Form::Stem => 1.0 - LOST_TO_TAPER * taper,
        }
    }
}

/// A texture that changes nothing.
pub fn plain() -> Vec<u8> {
    encode(vec![Vec4::ONE; SIDE * SIDE])
}

fn encode(texels: Vec<Vec4>) -> Vec<u8> {
    (Mip::square(texels).chain(box_filter))
        .flat_map(|mip| mip.texels)
        .flat_map(|texel| texel.to_array())
        .flat_map(|value| f16::from_f32(value).to_ne_bytes())
        .collect()
}

/// The image's colours as multiples of their mean, and that mean.
fn photographed(image: &DynamicImage) -> (Vec<Vec4>, Vec3) {
    let mut premultiplied = image.flipv().into_rgba8();
    for image::Rgba([red, green, blue, alpha]) in premultiplied.pixels_mut() {
        for channel in [red, green, blue] {
            *channel = (u16::from(*channel) * u16::from(*alpha) / 255) as u8;
        }
    }
    let small = image::imageops::resize(
        &premultiplied,
        SIDE as u32,
        SIDE as u32,
        FilterType::Triangle,
    );
    let linear = |&image::Rgba([red, green, blue, alpha]): &image::Rgba<u8>| {
        let straight = [red, green, blue]
            .map(|it| (255 * u16::from(it) / u16::from(alpha.max(1))).min(255) as u8);
        Color(straight).linear().extend(f32::from(alpha) / 255.0)
    };
    let texels: Vec<Vec4> = small.pixels().map(linear).collect();
    let sum: Vec4 = texels.iter().map(|texel| texel.with_w(1.0) * texel.w).sum();
    let mean = (sum.xyz() / sum.w.max(1e-6)).max(Vec3::splat(1e-3));
    // What is cut away takes the mean, so that no fringe is filtered in.
    let relative = |texel: Vec4| Vec3::ONE.lerp(texel.xyz() / mean, texel.w).extend(texel.w);
    (texels.into_iter().map(relative).collect(), mean)
}

/// Half the width of an outline, from 0 to 1, at `along` from its base.
fn half_width(part: &Part, along: f32) -> f32 {
    /// The midrib, which no tooth cuts.
    const STALK: f32 = 0.07;
    // `skew` moves the widest place from the middle, and `fullness` blunts the ends.
    let arch =
        |skew: f32, fullness: f32| (PI * along.powf(skew)).sin().max(0.0).powf(1.0 / fullness);
    let smooth = match part.outline {
        Outline::Strap => ((1.0 - along) / part.taper.max(0.01)).min(1.0).sqrt(),
        Outline::Lance => arch(1.1, 1.0),
        Outline::Oval => arch(1.0, 2.0),
        Outline::Egg => arch(0.65, 1.4),
        Outline::Spoon => arch(2.1, 1.7),
        Outline::Fan => arch(1.6, 2.4) * smoothstep(-0.25, 0.35, along),
    };
    // A tooth rises steeply and falls away towards the tip.
    let phase = (along * (part.teeth as f32 + 0.8)).fract();
    let tooth = smoothstep(0.0, 0.3, phase) * smoothstep(1.15, 0.3, phase);
    let cut = if part.teeth > 0 {
        part.tooth_depth * (1.0 - tooth) * smoothstep(0.95, 0.8, along)
    } else {
        0.0
    };
    (0.97 * smooth * (1.0 - cut)).max(STALK * smoothstep(1.0, 0.8, along))
}

/// How much brighter than the rest the veins make a point. `across` runs from -1 to 1.
fn veins(part: &Part, across: f32, along: f32, noise: impl Fn(f64, f64) -> f32) -> f32 {
    // 1 on lines at whole numbers, and 0 from `width` away.
    let lines = |phase: f32, width: f32| smoothstep(width, 0.0, (phase - phase.round()).abs());
    let midrib = smoothstep(0.09 - 0.05 * along, 0.0, across.abs());
    match part.veins {
        Veins::None => 0.0,
        Veins::Parallel => {
            let ribs = across / half_width(part, along).max(0.3)
                * if part.outline == Outline::Strap {
                    5.0
                } else {
                    2.6
                };
            0.18 * lines(ribs, 0.3) - 0.065
                + 0.5 * midrib
                + 0.24 * noise(16.0, 2.0)
                + 0.1 * noise(16.0, 64.0)
        }
        Veins::Pinnate => {
            let sweep = 9.0 * along - 2.2 * across.abs().powf(0.8)
                + 0.25 * across.signum()
                + 0.2 * noise(4.0, 8.0);
            (0.2 * lines(sweep, 0.1) * (1.0 - 0.6 * across.abs())).max(0.75 * midrib)
                + 0.07 * noise(32.0, 64.0)
        }
        Veins::Florets => 0.7 * noise(16.0, 16.0),
    }
}

fn drawn(part: &Part) -> Vec<Vec4> {
    /// How blotchy a leaf is.
    const MOTTLE: f32 = 0.1;
    /// Veins hold less chlorophyll, so they brighten red and blue the most.
    const PALE: Vec3 = Vec3::new(1.3, 0.9, 1.3);
    /// Alpha falls from 1 to 0 over this share of the half width, so that it filters to a clean edge.
    const EDGE: f32 = 0.25;
    let texel = |index: usize| {
        let uv = (DVec2::new((index % SIDE) as f64, (index / SIDE) as f64) + 0.5) / SIDE as f64;
        let (across, along) = (2.0 * uv.x as f32 - 1.0, uv.y as f32);
        let noise = |x: f64, y: f64| gradient_noise(uv * DVec2::new(x, y), 64, 5);
        let pale = if part.color.is_none() {
            PALE
        } else {
            Vec3::ONE
        };
        let color =
            1.0 + pale * (veins(part, across, along, noise) - 0.05) + MOTTLE * noise(3.0, 6.0);
        // The two edges differ a little.
        let edge = half_width(part, (along + 0.012 * across).clamp(0.0, 1.0))
            * 1.0.lerp(0.94, noise(2.0, 7.0).abs());
        color
            .max(Vec3::ZERO)
            .extend((0.5 + (edge - across.abs()) / EDGE).clamp(0.0, 1.0))
    };
    (0..SIDE * SIDE).map(texel).collect()
}
