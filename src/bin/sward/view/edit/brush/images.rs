//! The tools that paint images.

use image::Rgba;
use sward::glam::DVec2;
use sward::scene::{Color, Scene};
use sward::world::World;

use super::{Brush, Dab, Tool, distance_m};
use crate::Result;
use crate::view::edit::pixel::{brightness, grey};
use crate::view::edit::{Document, Layer};

/// How fast the ground rises at the centre of a full-strength brush, in radii a second.
const RISE_RADII_PER_S: f32 = 0.6;
/// How fast a pixel nears its goal at full strength, as a rate a second.
const APPROACH_PER_S: f32 = 12.0;
/// Smoothing by more than this share in one dab would make the ground ring.
const MAX_SMOOTHING: f32 = 0.7;
/// The first colours for species that have no `map_color`, far from each other and from black.
const MAP_COLORS: [u32; 8] = [
    0x00ff00, 0xffff00, 0xff0000, 0x00ffff, 0xff00ff, 0x0000ff, 0xffffff, 0xff8000,
];

/// A dab on its way into a document.
struct Painter<'a> {
    brush: &'a Brush,
    dab: Dab,
    document: &'a mut Document,
    world: &'a World,
}

impl Painter<'_> {
    /// Calls `paint` with the place, weight and value of each pixel of `layer` under the dab.
    fn each(&mut self, layer: &Layer, mut paint: impl FnMut(DVec2, f32, &mut Rgba<u16>)) -> Result {
        let ends_m @ [from, to] = self.dab.ends_m;
        let canvas = self.document.canvas(layer, to, self.world)?;
        // A brush finer than the pixels would slip between them.
        let radius_m = f64::from(self.brush.radius_m).max(canvas.pixel_m());
        canvas.paint(
            [from.min(to) - radius_m, from.max(to) + radius_m],
            |point_m, pixel| {
                let inside = 1.0 - (distance_m(ends_m, point_m) / radius_m) as f32;
                if inside > 0.0 {
                    let fallen = (1.0 - inside / self.brush.falloff).max(0.0);
                    paint(point_m, (1.0 - fallen * fallen).powi(2), pixel);
                }
            },
        )
    }

    /// The share of the way to its goal that a pixel of some weight goes.
    fn approach(&self) -> impl Fn(f32) -> f32 + use<> {
        let rate = APPROACH_PER_S * self.brush.strength * self.dab.dt_s;
        move |weight| 1.0 - (-rate * weight).exp()
    }

    /// Takes each pixel towards the `goal` of its brightness.
    fn blend(&mut self, layer: &Layer, goal: impl Fn(f32) -> f32) -> Result {
        let approach = self.approach();
        self.each(layer, |_, weight, pixel| {
            let old = brightness(*pixel);
            *pixel = grey(old + (goal(old) - old) * approach(weight));
        })
    }

    /// Moves the ground by `shift_m` of each point and its weight. Each direction has its own image, since a mask has no sign.
    fn sculpt(&mut self, layers: &[Layer], shift_m: impl Fn(DVec2, f32) -> f32) -> Result {
        layers.iter().try_for_each(|layer| {
            let range_m = layer.range_m(self.document.scene());
            self.each(layer, |point_m, weight, pixel| {
                *pixel = grey(brightness(*pixel) + (shift_m(point_m, weight) / range_m).max(0.0));
            })
        })
    }

    fn species(&mut self) -> Result {
        let mut color = Layer::Species.blank();
        if let Some(name) = self.brush.species.as_ref().filter(|_| !self.brush.erases) {
            let Color([red, green, blue]) =
                self.document.edit(|scene| map_color(scene, name))??;
            color = Rgba([red, green, blue, u8::MAX].map(|byte| u16::from(byte) * 0x101));
        }
        self.each(&Layer::Species, |_, _, pixel| *pixel = color)
    }

    fn material(&mut self) -> Result {
        let name = self
            .brush
            .material
            .as_ref()
            .ok_or("choose a material first")?;
        if !self.document.scene().materials.contains_key(name) {
            self.document
                .edit(|scene| scene.set(&format!("materials.{name}.lies.share=0")))??;
        }
        let layer = Layer::Material(name.clone());
        if self.brush.erases {
            return self.blend(&layer, |_| 0.0);
        }
        // Fresh paint covers older paint, whichever material comes later.
        for other in Layer::all(self.document.scene()) {
            if matches!(other, Layer::Material(_)) && other != layer && self.document.has(&other) {
                self.blend(&other, |old| old.min(0.5))?;
            }
        }
        self.blend(&layer, |_| 1.0)
    }

    fn scatter(&mut self) -> Result {
        let name = self
            .brush
            .scatter
            .as_ref()
            .ok_or("choose what to scatter first")?;
        let (scene, goal) = (self.document.scene(), f32::from(!self.brush.erases));
        if scene.trees.contains_key(name) {
            return self.blend(&Layer::Trees(name.clone()), |_| goal);
        }
        if !scene.scatter.contains_key(name) {
            let spacing_m = if ["boulder", "fern", "shrub"].contains(&name.as_str()) {
                2.5
            } else {
                8.0
            };
            let entry = format!(
                "scatter.{name}={{ model = '{name}', spacing = {spacing_m}, lies.share = 0 }}"
            );
            self.document.edit(|scene| scene.set(&entry))??;
        }
        self.blend(&Layer::Scatter(name.clone()), |_| goal)
    }
}

impl Brush {
    pub(super) fn paint(&mut self, document: &mut Document, world: &World, dab: Dab) -> Result {
        const GROUND: [Layer; 2] = [Layer::Raise, Layer::Lower];
        let ground_m = |point_m: DVec2| world.ground(point_m.x, point_m.y);
        if dab.is_first {
            self.level_m = ground_m(dab.ends_m[0])?;
        }
        let mut painter = Painter {
            brush: self,
            dab,
            document,
            world,
        };
        let (approach, rise_m) = (
            painter.approach(),
            RISE_RADII_PER_S * self.radius_m * self.strength * dab.dt_s,
        );
        match self.tool {
            Tool::Species => painter.species(),
            Tool::Material => painter.material(),
            Tool::Scatter => painter.scatter(),
            Tool::Density => painter.blend(&Layer::Density, |_| {
                if self.erases { 1.0 } else { self.density }
            }),
            Tool::Height => painter.blend(&Layer::Height, |_| {
                0.5 * if self.erases { 1.0 } else { self.height }
            }),
            _ if self.erases => {
                GROUND
                    .iter()
                    .try_for_each(|layer| match painter.document.has(layer) {
                        true => painter.blend(layer, |_| 0.0),
                        false => Ok(()),
                    })
            }
            Tool::Raise => painter.sculpt(&[Layer::Raise], |_, weight| rise_m * weight),
            Tool::Lower => painter.sculpt(&[Layer::Lower], |_, weight| -rise_m * weight),
            Tool::Level => painter.sculpt(&GROUND, |point_m, weight| {
                ground_m(point_m).map_or(0.0, |it| self.level_m - it) * approach(weight)
            }),
            _ => painter.sculpt(&GROUND, |point_m, weight| {
                hollow_m(world, point_m, self.radius_m.into()).unwrap_or(0.0)
                    * approach(weight).min(MAX_SMOOTHING)
            }),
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
