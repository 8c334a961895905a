//! What each tool of the brush does to the images.

use image::Rgba;
use sward::glam::DVec2;
use sward::scene::{Color, Scene};
use sward::world::World;

use super::Document;
use super::canvas::{Layer, brightness, grey};
use crate::Result;

pub const RADII_M: std::ops::RangeInclusive<f32> = 0.125..=64.0;
/// How fast the ground rises at the centre of a full-strength brush, in radii a second.
const RISE_RADII_PER_S: f32 = 0.6;
/// How fast density and smoothing near their goals at full strength, as a rate a second.
const APPROACH_PER_S: f32 = 12.0;
/// Smoothing by more than this share in one dab would make the ground ring.
const MAX_SMOOTHING: f32 = 0.7;
/// The first colours for species that have no `map_color`, far from each other and from black.
const MAP_COLORS: [u32; 8] = [
    0x00ff00, 0xffff00, 0xff0000, 0x00ffff, 0xff00ff, 0x0000ff, 0xffffff, 0xff8000,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Species,
    Density,
    Raise,
    Lower,
    Smooth,
}

impl Tool {
    pub const ALL: [Self; 5] = [
        Self::Species,
        Self::Density,
        Self::Raise,
        Self::Lower,
        Self::Smooth,
    ];
}

pub struct Brush {
    pub tool: Tool,
    pub radius_m: f32,
    /// From 0 to 1.
    pub strength: f32,
    /// What the species tool paints. `None` hands the ground back to the rules.
    pub species: Option<String>,
    /// What the density tool paints, from 0 to 1.
    pub density: f32,
}

impl Default for Brush {
    fn default() -> Self {
        Self {
            tool: Tool::Density,
            radius_m: 3.0,
            strength: 0.5,
            species: None,
            density: 0.0,
        }
    }
}

/// The ground that a dab covers: a line with round ends.
struct Dab {
    ends_m: [DVec2; 2],
    radius_m: f64,
}

impl Dab {
    /// 1 on the line, and 0 from the radius outwards.
    fn weight(&self, point_m: DVec2) -> f32 {
        let [from, to] = self.ends_m;
        let along = (point_m - from).dot(to - from) / from.distance_squared(to).max(1e-9);
        let radii = point_m.distance(from.lerp(to, along.clamp(0.0, 1.0))) / self.radius_m;
        (1.0 - radii * radii).max(0.0).powi(2) as f32
    }

    /// Calls `paint` with the place, weight and value of each pixel of `layer` under the dab.
    fn paint(
        &self,
        document: &mut Document,
        world: &World,
        layer: Layer,
        mut paint: impl FnMut(DVec2, f32, &mut Rgba<u16>),
    ) -> Result {
        let [from, to] = self.ends_m;
        let canvas = document.canvas(layer, to, world)?;
        // A brush finer than the pixels would slip between them.
        let dab = Self {
            radius_m: self.radius_m.max(canvas.pixel_m()),
            ..*self
        };
        canvas.paint(
            [from.min(to) - dab.radius_m, from.max(to) + dab.radius_m],
            |point_m, pixel| {
                let weight = dab.weight(point_m);
                if weight > 0.0 {
                    paint(point_m, weight, pixel);
                }
            },
        )
    }

    /// Moves the ground by `shift_m` of each point and its weight. Each direction has its own image,
    /// since a mask has no sign.
    fn sculpt(
        &self,
        document: &mut Document,
        world: &World,
        layers: &[Layer],
        shift_m: impl Fn(DVec2, f32) -> f32,
    ) -> Result {
        layers.iter().try_for_each(|&layer| {
            let range_m = layer.range_m(document.scene());
            self.paint(document, world, layer, |point_m, weight, pixel| {
                *pixel = grey(brightness(*pixel) + (shift_m(point_m, weight) / range_m).max(0.0));
            })
        })
    }
}

impl Brush {
    pub fn scale(&mut self, factor: f32) {
        self.radius_m = (self.radius_m * factor).clamp(*RADII_M.start(), *RADII_M.end());
    }

    /// Paints for `dt_s` seconds along a line. `world` must show all the dabs before this one.
    pub fn dab(
        &self,
        document: &mut Document,
        world: &World,
        ends_m: [DVec2; 2],
        dt_s: f32,
    ) -> Result {
        let dab = Dab {
            ends_m,
            radius_m: self.radius_m.into(),
        };
        let approach = |weight: f32| 1.0 - (-APPROACH_PER_S * self.strength * weight * dt_s).exp();
        let rise_m = RISE_RADII_PER_S * self.radius_m * self.strength * dt_s;
        match self.tool {
            Tool::Species => {
                let mut color = Layer::Species.blank();
                if let Some(name) = &self.species {
                    let mut scene = document.scene().clone();
                    let Color([red, green, blue]) = map_color(&mut scene, name)?;
                    document.set_scene(scene)?;
                    color = Rgba([red, green, blue, u8::MAX].map(|byte| u16::from(byte) * 0x101));
                }
                dab.paint(document, world, Layer::Species, |_, _, pixel| {
                    *pixel = color
                })
            }
            Tool::Density => dab.paint(document, world, Layer::Density, |_, weight, pixel| {
                let old = brightness(*pixel);
                *pixel = grey(old + (self.density - old) * approach(weight));
            }),
            Tool::Raise => dab.sculpt(document, world, &[Layer::Raise], |_, weight| {
                rise_m * weight
            }),
            Tool::Lower => dab.sculpt(document, world, &[Layer::Lower], |_, weight| {
                -rise_m * weight
            }),
            Tool::Smooth => dab.sculpt(
                document,
                world,
                &[Layer::Raise, Layer::Lower],
                |point_m, weight| {
                    let hollow_m = hollow_m(world, point_m, dab.radius_m).unwrap_or(0.0);
                    hollow_m * approach(weight).min(MAX_SMOOTHING)
                },
            ),
        }
    }
}

/// How far a point lies below its surroundings, both the nearest and those a quarter radius off.
fn hollow_m(world: &World, point_m: DVec2, radius_m: f64) -> Option<f32> {
    let ground = |point_m: DVec2| world.ground(point_m.x, point_m.y).ok();
    let near = DVec2::AXES.map(|way| [way, -way]);
    let far = [DVec2::ONE, DVec2::ONE.perp()]
        .map(|way| [way, -way].map(|way| way * (radius_m / 4.0).max(1.0)));
    let around = near.as_flattened().iter().chain(far.as_flattened());
    let sum_m: Option<f32> = around.map(|&offset| ground(point_m + offset)).sum();
    Some(sum_m? / 8.0 - ground(point_m)?)
}

/// The colour that paints species `name`. A built-in that the scene lacks is added, to grow only
/// where it is painted.
fn map_color(scene: &mut Scene, name: &str) -> Result<Color> {
    if !scene.species.contains_key(name) {
        scene.set(&format!("species.{name}.grows.share=0"))?;
    }
    let is_free = |color: &Color| {
        scene
            .species
            .values()
            .all(|species| species.map_color != Some(*color))
    };
    // After those come the 63 colours but black that have four levels of each channel.
    let lattice = (1..64u8)
        .rev()
        .map(|it| Color([4, 2, 0].map(|shift| (it >> shift & 3) * 85)));
    let free = (MAP_COLORS.map(Color::hex).into_iter().chain(lattice)).find(is_free);
    let color = &mut scene.species[name].map_color;
    *color = color.or(free);
    Ok(color.ok_or("every colour of the species map is taken")?)
}
