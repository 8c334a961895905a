//! One layer of procedural land: fractal or ridged noise, bent sideways and cut by gullies.

use std::ops::{Add, Mul};

use glam::{DVec2, IVec2, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::grid::Span;
use super::perlin::{Octave, reseed};
use crate::math::hash::hash_cell;
use crate::math::smoothstep;
use crate::scene::{NoiseKind, NoiseLayer};
use crate::world::quadtree;

/// Each octave is this much smaller than the last. It is not 2, so that lattices never line up.
const LACUNARITY: f32 = 2.07;
/// Level 0 cannot show anything smaller.
const FINEST_M: f32 = 2.0;
/// An octave lower than this is not worth its time.
const LOWEST_M: f32 = 0.015;
/// The octaves that give the land its form, and whose slope steers the gullies.
const BROAD_OCTAVES: usize = 3;
/// The distance between the largest gullies, as a share of the layer's size.
const GULLY_SIZE: f32 = 0.23;
/// Their greatest depth, as a share of the distance between them.
const GULLY_DEPTH: f32 = 0.6;
/// Gullies, their branches, and so on.
const GULLY_OCTAVES: u32 = 5;
/// Each branch cuts this much less steeply than its parent, or their slopes would add up to cliffs.
const BRANCH_STRENGTH: f32 = 0.72;
/// Turf heals gullies that lie closer together than this.
const FINEST_GULLY_M: f32 = 40.0;
/// The mean of [`crest`] over Perlin noise.
const MEAN_CREST: f32 = 0.5;

/// Rolling hills everywhere, with mountain ranges that start some way off.
pub fn default_layers() -> Vec<NoiseLayer> {
    let hills = NoiseLayer {
        size: 560.0,
        height: 76.0,
        roughness: 0.34,
        warp: 0.3,
        erosion: 0.2,
        ..NoiseLayer::default()
    };
    let mountains = NoiseLayer {
        kind: NoiseKind::Ridged,
        size: 5200.0,
        height: 1000.0,
        roughness: 0.38,
        warp: 0.2,
        erosion: 0.45,
        cover: 0.55,
        clearing: 1000.0,
    };
    vec![hills, mountains]
}

/// A [`NoiseLayer`], ready to be sampled.
pub struct Relief {
    /// The largest first.
    stages: Vec<(Octave, Stage)>,
    ridged: bool,
    /// The heights of the broad octaves.
    broad_m: Vec3,
    /// Lifts a layer that covers only part of the land, so that its valleys meet the plain.
    lift_m: f32,
}

/// What one octave does to the land.
enum Stage {
    /// Decides where the layer rises, by `ranges`, and bends it by the octave and `other`.
    Outline {
        other: Octave,
        warp_m: f32,
        ranges: Octave,
        cover: f32,
        clearing_m: f32,
    },
    Broad {
        index: usize,
    },
    Fine {
        height_m: f32,
    },
    Gullies {
        erosion: f32,
    },
}

/// The land at one node, in smooth parts. A crest is not smooth, so it is folded after interpolation.
#[derive(Clone, Copy, Default)]
struct Node {
    /// The noise of each broad octave, and how much of the layer stands here.
    form: Vec4,
    /// In metres: the bend along X and Z, the height from gullies, and that from fine octaves.
    offsets: Vec4,
}

impl Relief {
    pub fn new(layer: &NoiseLayer, seed: u32) -> Self {
        let octave = |index, size_m| Octave::new(size_m, reseed(seed, index));
        let series =
            |first: f32, ratio: f32| std::iter::successors(Some(first), move |x| Some(x * ratio));
        let outline = Stage::Outline {
            other: octave(201, layer.size),
            warp_m: layer.warp * layer.size * 0.45,
            ranges: octave(202, layer.size * 2.6),
            cover: layer.cover,
            clearing_m: layer.clearing,
        };
        let mut stages = vec![(octave(200, layer.size), outline)];

        // Scaled so that nearly all of the land lies within the layer's height.
        let first_m =
            0.5 * layer.height * (1.0 - layer.roughness * layer.roughness).max(0.1).sqrt();
        let octaves = series(layer.size, 1.0 / LACUNARITY).zip(series(first_m, layer.roughness));
        let mut broad_m = Vec3::ZERO;
        for (index, (size_m, height_m)) in octaves.enumerate().take(32) {
            if index < BROAD_OCTAVES {
                broad_m[index] = height_m;
                stages.push((octave(index as u32, size_m), Stage::Broad { index }));
            } else if size_m > FINEST_M && height_m > LOWEST_M {
                stages.push((octave(index as u32, size_m), Stage::Fine { height_m }));
            }
        }
        for (index, size_m) in
            (0..GULLY_OCTAVES).zip(series(layer.size * GULLY_SIZE, 1.0 / LACUNARITY))
        {
            if layer.erosion > 0.0 && (index == 0 || size_m > FINEST_GULLY_M) {
                stages.push((
                    octave(100 + index, size_m),
                    Stage::Gullies {
                        erosion: layer.erosion * BRANCH_STRENGTH.powi(index as i32),
                    },
                ));
            }
        }
        stages.sort_by(|a, b| b.0.size_m.total_cmp(&a.0.size_m));

        let partial = layer.cover < 1.0 || layer.clearing > 0.0;
        Self {
            stages,
            ridged: layer.kind == NoiseKind::Ridged,
            broad_m,
            lift_m: if partial { 0.4 * layer.height } else { 0.0 },
        }
    }

    /// Adds the layer's height to that of each node of `span`.
    pub fn raise(&self, span: Span, heights_m: &mut [f32]) {
        // Fine ground gains no octave, or a narrow edit would roughen the land beside it.
        let spacing_m = span.step_m.max(quadtree::spacing_m(0)) as f32;
        let visible = self
            .stages
            .partition_point(|(octave, _)| octave.visibility(spacing_m) > 0.0);
        let nodes = self.build(&self.stages[..visible.max(1)], span, spacing_m.into());
        let broad_m = self.visible_broad_m(spacing_m);
        for (height_m, node) in heights_m.iter_mut().zip(&nodes) {
            *height_m += self.form_m(node, broad_m) + node.offsets.w * node.form.w.max(0.0);
        }
    }

    fn visible_broad_m(&self, spacing_m: f32) -> Vec3 {
        let mut broad_m = self.broad_m;
        for (octave, stage) in &self.stages {
            if let Stage::Broad { index } = stage {
                broad_m[*index] *= octave.visibility(spacing_m);
            }
        }
        broad_m
    }

    /// The height at a node without the fine octaves.
    #[inline(always)]
    fn form_m(&self, node: &Node, broad_m: Vec3) -> f32 {
        if node.form.w <= 0.0 {
            return 0.0;
        }
        let mut shapes = node.form.xyz();
        if self.ridged {
            // Lesser ridges stand on the greater ones, and leave the valleys broad.
            let crests = crest(node.form).xyz();
            shapes =
                (crests - MEAN_CREST) * Vec3::new(1.8, 0.9 + 1.6 * crests.x, 0.9 + 1.6 * crests.x);
        }
        (self.lift_m + shapes.dot(broad_m) + node.offsets.z) * node.form.w
    }

    /// The nodes of `span` after `stages`, for samples `spacing_m` apart.
    fn build(&self, stages: &[(Octave, Stage)], span: Span, spacing_m: f64) -> Vec<Node> {
        let Some(((octave, stage), earlier)) = stages.split_last() else {
            return vec![Node::default(); span.side * span.side];
        };
        if span.is_finer_than_needed(octave.size_m, spacing_m) {
            return span.refine(&self.build(stages, span.coarser(), spacing_m));
        }
        if let Stage::Gullies { erosion } = stage {
            let visibility = octave.visibility(1.6 * spacing_m as f32);
            if visibility == 0.0 {
                return self.build(earlier, span, spacing_m);
            }
            let around = self.build(earlier, span.grown(), spacing_m);
            let broad_m = self.visible_broad_m(spacing_m as f32);
            return self.carve(&around, span, octave, erosion * visibility, broad_m);
        }
        let visibility = octave.visibility(spacing_m as f32);
        let mut nodes = self.build(earlier, span, spacing_m);
        for (z, row) in nodes.chunks_mut(span.side).enumerate() {
            for (x, node) in row.iter_mut().enumerate() {
                let point_m = span.point_m(x, z) + node.offsets.xy().as_dvec2();
                match *stage {
                    Stage::Outline {
                        ref other,
                        warp_m,
                        ref ranges,
                        cover,
                        clearing_m,
                    } => {
                        let bend_m = Vec2::new(octave.at(point_m), other.at(point_m)) * warp_m;
                        node.offsets = bend_m.extend(0.0).extend(0.0);
                        node.form.w = presence(point_m, ranges, cover, clearing_m);
                    }
                    Stage::Broad { index } => node.form[index] = octave.at(point_m),
                    Stage::Fine { height_m } if node.form.w > 0.0 => {
                        let noise = octave.at(point_m);
                        let shape = if self.ridged {
                            0.5 - 1.4 * noise.abs()
                        } else {
                            noise
                        };
                        node.offsets.w += shape * height_m * visibility;
                    }
                    _ => {}
                }
            }
        }
        nodes
    }

    /// Cuts gullies into the nodes of `span`, given with one more all round.
    ///
    /// They are a wave across the slope, as deep as the slope is steep, so summits and valley floors
    /// stay whole. Their own flanks then steer the next, finer stage, which makes them branch.
    fn carve(
        &self,
        around: &[Node],
        span: Span,
        gully: &Octave,
        erosion: f32,
        broad_m: Vec3,
    ) -> Vec<Node> {
        let forms_m: Vec<f32> = around
            .iter()
            .map(|node| self.form_m(node, broad_m))
            .collect();
        let (row, per_m) = (span.side + 2, 1.0 / f64::from(gully.size_m));
        span.map(|x, z| {
            let i = (z + 1) * row + x + 1;
            let mut node = around[i];
            if node.form.w > 0.0 {
                let rise_m = Vec2::new(
                    forms_m[i + 1] - forms_m[i - 1],
                    forms_m[i + row] - forms_m[i - row],
                );
                let slope = rise_m * (0.5 / span.step_m as f32);
                let steepness = slope.length().max(1e-6);
                let wave = stripes(
                    span.point_m(x, z) * per_m,
                    slope.perp() / steepness,
                    gully.seed,
                );
                // Quadratic near 0, where the slope's direction spins; bounded on cliffs.
                let strength = steepness * steepness / (0.04 + steepness * (1.0 + steepness));
                node.offsets.z += wave * strength * erosion * gully.size_m * GULLY_DEPTH;
            }
            node
        })
    }
}

/// How much of a layer stands at a point, from 0 to 1.
fn presence(point_m: DVec2, ranges: &Octave, cover: f32, clearing_m: f32) -> f32 {
    let mut presence = 1.0;
    if clearing_m > 0.0 {
        presence = smoothstep(
            0.0,
            ranges.size_m * 0.45,
            point_m.length() as f32 - clearing_m,
        );
    }
    if cover < 1.0 {
        // The foot of a range runs from above the noise's highest value to below its lowest.
        presence *= smoothstep(-0.6, 0.6, ranges.at(point_m) + (2.0 * cover - 1.0) * 1.6);
    }
    presence
}

/// Folds noise into a ridge along its zero line: 1 on the crest, falling to 0 in broad valleys.
#[inline(always)]
fn crest(noise: Vec4) -> Vec4 {
    // A parabola rounds the very top, which would otherwise show the lattice's steps.
    let distance = noise.abs();
    let rounding = (0.02 - distance).max(Vec4::ZERO);
    let fall = 1.0 - distance - rounding * rounding * 25.0;
    fall * fall
}

impl Add for Node {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self {
            form: self.form + other.form,
            offsets: self.offsets + other.offsets,
        }
    }
}

impl Mul<f32> for Node {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: f32) -> Self {
        Self {
            form: self.form * scale,
            offsets: self.offsets * scale,
        }
    }
}

/// A triangle wave from -1 to 1 that advances a turn for each unit
/// along `across`.
///
/// The direction varies over the land, so one wave's phase would race far from its origin. Instead
/// each corner of the unit cell has a wave of its own, and the four are blended.
#[inline(always)]
fn stripes(point: DVec2, across: Vec2, seed: u32) -> f32 {
    let cell = point.as_ivec2() - IVec2::new((point.x < 0.0).into(), (point.y < 0.0).into());
    let within = (point - cell.as_dvec2()).as_vec2();
    let start = |x, y| (hash_cell(cell.wrapping_add(IVec2::new(x, y)), seed) >> 8) as f32;
    let starts = Vec4::new(start(0, 0), start(1, 0), start(0, 1), start(1, 1)) / (1 << 24) as f32;
    let turns =
        starts * 0.4 + within.dot(across) - Vec4::new(0.0, across.x, across.y, across.x + across.y);
    let waves = (turns - turns.floor() - 0.5).abs() * 4.0 - 1.0;
    let far = within * within * (3.0 - 2.0 * within);
    let near = 1.0 - far;
    waves.dot(Vec4::new(
        near.x * near.y,
        far.x * near.y,
        near.x * far.y,
        far.x * far.y,
    ))
}
