//! Small drawings of species, for pickers.

use glam::{Vec2, Vec3};

use super::Error;
use super::community::Community;
use crate::math::hash::{mix, unit2};
use crate::procedural::plants::Flora;
use crate::scene::{Color, Form, Named, Scene, Species};

const SEGMENTS: u16 = 5;
/// The largest so many organs are drawn.
const MAX_ORGANS: usize = 240;

/// A straight stroke of a [`portrait`], within a unit square whose Y is up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stroke {
    /// Its ends.
    pub ends: [Vec2; 2],
    /// Its width, in sides of the square.
    pub width: f32,
    /// Its colour.
    pub color: Color,
}

/// A drawing of one plant or tuft of a species, from the back to the front. It needs no GPU.
///
/// # Errors
/// When an image that the species names cannot be read.
pub fn portrait(species: &Species) -> Result<Vec<Stroke>, Error> {
    let alone = Species {
        among: None,
        ..species.clone()
    };
    let scene = Scene {
        species: Named::from_iter([("one".into(), alone)]),
        ..Scene::default()
    };
    scene.validate()?;
    let community = Community::default().following(&scene)?;
    let mut strokes = community
        .iter()
        .flatten()
        .next()
        .map_or_else(|| tuft(species), |flora| plant(species, flora));
    let ends = strokes.iter().flat_map(|it| it.ends);
    let (low, high) = ends.fold((Vec2::INFINITY, Vec2::NEG_INFINITY), |(low, high), end| {
        (low.min(end), high.max(end))
    });
    let scale = 0.9 / (high - low).max_element().max(1e-3);
    for stroke in &mut strokes {
        stroke.ends = stroke
            .ends
            .map(|end| (end - low.midpoint(high)) * scale + 0.5);
        stroke.width *= scale;
    }
    Ok(strokes)
}

/// `width_m` and `point` take a share of the length. The three colours are the base's, the middle's and the tip's.
fn curve(
    point: impl Fn(f32) -> Vec2,
    width_m: impl Fn(f32) -> f32,
    colors: [Vec3; 3],
) -> impl Iterator<Item = Stroke> {
    /// Leaves reflect little, and a drawing has no sun.
    const GAIN: f32 = 2.2;
    (0..SEGMENTS).map(move |segment| {
        let [from, middle, to] =
            [0.0, 0.5, 1.0].map(|it| (f32::from(segment) + it) / f32::from(SEGMENTS));
        let color = colors[1].lerp(
            colors[if middle < 0.5 { 0 } else { 2 }],
            (2.0 * middle - 1.0).abs(),
        );
        Stroke {
            ends: [from, to].map(&point),
            width: width_m(middle),
            color: Color::from_linear(color * GAIN),
        }
    })
}

fn plant(species: &Species, flora: &Flora) -> Vec<Stroke> {
    // From a little above, so that rosettes and flowers show their faces.
    let seen = |point: Vec3| Vec2::new(point.x, 0.9 * point.y - 0.4 * point.z);
    let fullest = flora.specimens.iter().take(8).max_by_key(|it| it.len());
    let mut organs = Vec::from_iter(fullest.into_iter().flatten().filter(|it| !it.is_sleeve));
    organs.sort_by(|a, b| (b.length_m * b.width_m).total_cmp(&(a.length_m * a.width_m)));
    organs.truncate(MAX_ORGANS);
    organs.sort_by(|a, b| a.point(0.5).z.total_cmp(&b.point(0.5).z));
    let strokes = organs.into_iter().flat_map(|organ| {
        let is_stem = species.parts[organ.part].form == Form::Stem;
        let width_m = move |t: f32| {
            organ.width_m
                * if is_stem {
                    1.0
                } else {
                    2.0 * (t * (1.0 - t)).sqrt()
                }
        };
        curve(
            move |t| seen(organ.point(t)),
            width_m,
            flora.surfaces[organ.part].colors,
        )
    });
    strokes.collect()
}

fn tuft(species: &Species) -> Vec<Stroke> {
    let colors = [species.root_color, species.color, species.tip_color].map(Color::linear);
    let strokes = (0..16).flat_map(|index| {
        let draws = unit2(mix(index));
        let height_m = species.height[0] + (species.height[1] - species.height[0]) * draws.x;
        let lean = (2.0 * draws.y - 1.0) * (species.tilt[1] + 0.5 * species.bend[1]).to_radians();
        curve(
            move |t| Vec2::from_angle(lean * t).rotate(Vec2::Y) * (height_m * t),
            |t| species.width[1] * (1.0 - t * t),
            colors,
        )
    });
    strokes.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plants_and_blades_fill_their_square_in_their_own_colours() {
        for (version, name, is_red) in
            [(2, "poppy", true), (2, "clover", false), (1, "lawn", false)]
        {
            let scene =
                Scene::parse(&format!("version = {version}\n[species.{name}]"), "").unwrap();
            let strokes = portrait(&scene.species[name]).unwrap();
            let reach = strokes
                .iter()
                .flat_map(|it| it.ends)
                .map(|it| (it - 0.5).abs().max_element())
                .fold(0.0, f32::max);
            assert!((reach - 0.45).abs() < 1e-3, "{name}");
            assert_eq!(
                strokes.iter().any(|it| it.color.0[0] / 2 > it.color.0[1]),
                is_red,
                "{name}"
            );
        }
    }
}
