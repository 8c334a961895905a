//! Impostors: pictures of a model from all round, with depth, which stand in for it when it is small
//! on the screen (Décoret et al., "Multi-layered Impostors for Accelerated Rendering", 1999).
//!
//! Each picture is an orthographic view of the upright cylinder round the model, stretched to fill a
//! square. `shaders-glsl/meshes/impostor.glsl` reads them.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::{Mat3, UVec2, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::{Lod, MeshMaterial, Part, Variant, Vertex, Wrap};
use crate::math::hash::{mix, unit2};
use crate::scene::Color;

/// The side of one picture, in texels.
pub(crate) const IMPOSTOR_SIDE: usize = 128;
/// The pictures round the model, and the rows of them from its side upwards.
pub(crate) const IMPOSTOR_BEARINGS: usize = 6;
pub(crate) const IMPOSTOR_ROWS: usize = 4;
/// The elevation of each row over the last, in radians.
pub(crate) const IMPOSTOR_ROW_RAD: f32 = 0.42;
/// The last has 8 texels a side. A tree that is smaller on the screen samples that at points.
pub(crate) const IMPOSTOR_MIPS: usize = 5;
/// The pictures are of the finest level that has no more triangles than this.
const MAX_TRIANGLES: usize = 60_000;

/// The linear value of each sRGB byte.
static LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| Color([byte as u8; 3]).linear().x));

/// One variant's pictures.
#[derive(Debug)]
pub(crate) struct Impostor {
    /// The radius and half the height of the cylinder, whose centre is that of the variant's bounds.
    pub size_m: Vec2,
    /// Of its leaves.
    pub translucency: f32,
    /// The mips of an atlas with a column for each bearing, back to back.
    pub texels: Vec<[u8; 8]>,
}

/// What one texel shows. Every field but `cover` is multiplied by that, so texels can be summed.
#[derive(Clone, Copy, Default)]
struct Texel {
    cover: f32,
    /// From -1 at the back of the cylinder to 1 at its front.
    depth: f32,
    color: Vec3,
    /// Along the picture's right, its up and towards the eye.
    normal: Vec3,
    openness: f32,
    leaf: f32,
}

impl Impostor {
    pub fn bake(variant: &Variant, mesh_materials: &[MeshMaterial]) -> Self {
        let triangles = |lod: &Lod| {
            lod.parts
                .iter()
                .map(|it| it.indices.len() / 3)
                .sum::<usize>()
        };
        let lod = (variant
            .lods
            .iter()
            .find(|lod| triangles(lod) <= MAX_TRIANGLES))
        .unwrap_or(&variant.lods[variant.lods.len() - 1]);
        let (min, max) = variant.bounds_m();
        let center_m = min.midpoint(max);
        let vertices = lod.parts.iter().flat_map(|part| &part.vertices);
        let size_m = vertices.fold(Vec2::splat(1e-6), |size, vertex| {
            let offset = vertex.position_m - center_m;
            size.max(Vec2::new(offset.xz().length(), offset.y.abs()))
        });
        let picture = |index: usize| {
            let bearing = TAU * (index % IMPOSTOR_BEARINGS) as f32 / IMPOSTOR_BEARINGS as f32;
            let elevation = IMPOSTOR_ROW_RAD * (index / IMPOSTOR_BEARINGS) as f32;
            let view = View::new(center_m, size_m, bearing, elevation);
            mips(view.draw(&lod.parts, mesh_materials), index as u32)
        };
        let pictures = (0..IMPOSTOR_BEARINGS * IMPOSTOR_ROWS).into_par_iter();
        let pictures: Vec<_> = pictures.map(picture).collect();

        let mut texels = Vec::new();
        for mip in 0..IMPOSTOR_MIPS {
            let side = IMPOSTOR_SIDE >> mip;
            for row in pictures.chunks(IMPOSTOR_BEARINGS) {
                for (y, picture) in (0..side).flat_map(|y| row.iter().map(move |it| (y, it))) {
                    texels.extend_from_slice(&picture[mip][y * side..][..side]);
                }
            }
        }
        let translucencies = mesh_materials.iter().map(|it| it.translucency);
        Self {
            size_m,
            translucency: translucencies.fold(0.0, f32::max),
            texels,
        }
    }
}

/// The nearest triangle at a texel, and the weights of its second and third corners there.
#[derive(Clone, Copy)]
struct Fragment {
    depth: f32,
    part: u32,
    triangle: u32,
    weights: Vec2,
}

struct View {
    center_m: Vec3,
    /// From the model's axes to the picture's.
    turn: Mat3,
    /// Of the cylinder, along the picture's axes.
    extent_m: Vec3,
}

impl View {
    fn new(center_m: Vec3, size_m: Vec2, bearing_rad: f32, elevation_rad: f32) -> Self {
        let (level, (rise, run)) = (Vec2::from_angle(bearing_rad), elevation_rad.sin_cos());
        let to_eye = Vec3::new(level.x * run, rise, level.y * run);
        let right = Vec3::new(level.y, 0.0, -level.x);
        let Vec2 {
            x: radius,
            y: half_height,
        } = size_m;
        Self {
            center_m,
            turn: Mat3::from_cols(right, to_eye.cross(right), to_eye).transpose(),
            extent_m: Vec3::new(
                radius,
                half_height * run + radius * rise,
                radius * run + half_height * rise,
            ),
        }
    }

    /// In rows from the bottom up.
    fn draw(&self, parts: &[Part], mesh_materials: &[MeshMaterial]) -> Vec<Texel> {
        let empty = Fragment {
            depth: f32::MIN,
            part: u32::MAX,
            triangle: 0,
            weights: Vec2::ZERO,
        };
        let mut fragments = vec![empty; IMPOSTOR_SIDE * IMPOSTOR_SIDE];
        let half_side = Vec2::splat(0.5 * IMPOSTOR_SIDE as f32);
        let (scale, shift) = (
            half_side.extend(1.0) / self.extent_m,
            (half_side - 0.5).extend(0.0),
        );
        for (index, part) in (0..).zip(parts) {
            let mesh_material = &mesh_materials[part.mesh_material];
            let project =
                |vertex: &Vertex| self.turn * (vertex.position_m - self.center_m) * scale + shift;
            let points: Vec<Vec3> = part.vertices.iter().map(project).collect();
            let map = ColorMap::of(mesh_material);
            for (triangle, &[a, b, c]) in (0..).zip(part.indices.as_chunks().0) {
                let (a, b, c) = (a as usize, b as usize, c as usize);
                let uv_alpha = |at: usize| part.vertices[at].uv.extend(part.vertices[at].alpha());
                let corners = [uv_alpha(a), uv_alpha(b), uv_alpha(c)];
                scan(
                    [points[a], points[b], points[c]],
                    |texel, depth, weights| {
                        let fragment = &mut fragments[texel];
                        if depth > fragment.depth && map.is_solid(blend(corners, weights)) {
                            *fragment = Fragment {
                                depth,
                                part: index,
                                triangle,
                                weights,
                            };
                        }
                    },
                );
            }
        }
        let texel = |fragment: &Fragment| match parts.get(fragment.part as usize) {
            Some(part) => self.shade(fragment, part, &mesh_materials[part.mesh_material]),
            None => Texel::default(),
        };
        fragments.iter().map(texel).collect()
    }

    fn shade(&self, fragment: &Fragment, part: &Part, mesh_material: &MeshMaterial) -> Texel {
        let corner =
            |at: usize| &part.vertices[part.indices[3 * fragment.triangle as usize + at] as usize];
        let (a, b, c) = (corner(0), corner(1), corner(2));
        let mean = |of: fn(&Vertex) -> Vec3| blend([of(a), of(b), of(c)], fragment.weights);
        let faces_eye =
            (self.turn * (b.position_m - a.position_m).cross(c.position_m - a.position_m)).z > 0.0;
        let normal = self.turn
            * mean(|it| {
                Vec3::new(
                    it.normal[0].into(),
                    it.normal[1].into(),
                    it.normal[2].into(),
                )
            });
        let tint = mean(|it| Vec3::new(it.color[0].into(), it.color[1].into(), it.color[2].into()))
            / 255.0;
        let uv_openness = mean(|it| it.uv.extend(it.openness.into()));
        let (srgb, linear) = (
            ColorMap::of(mesh_material).at(uv_openness.x, uv_openness.y),
            &*LINEAR,
        );
        let map = Vec3::new(
            linear[srgb[0] as usize],
            linear[srgb[1] as usize],
            linear[srgb[2] as usize],
        );
        Texel {
            cover: 1.0,
            depth: fragment.depth,
            color: mesh_material.color * map * tint * tint,
            normal: if faces_eye || mesh_material.crown_normals {
                normal
            } else {
                -normal
            },
            openness: uv_openness.z / 255.0,
            leaf: f32::from(mesh_material.translucency > 0.0),
        }
    }
}

/// Calls `visit` with the index, the depth and the weights of the second and third corners of each
/// texel that a triangle covers. Texels lie at whole numbers.
#[inline(always)]
fn scan([a, b, c]: [Vec3; 3], mut visit: impl FnMut(usize, f32, Vec2)) {
    let (ab, ac) = (b - a, c - a);
    let per_area = 1.0 / (ab.x * ac.y - ab.y * ac.x);
    if !per_area.is_finite() {
        return;
    }
    let (low, high) = (a.min(b).min(c) + 1.0, a.max(b).max(c) + 1.0);
    let (right, top) = (
        (high.x as usize).min(IMPOSTOR_SIDE),
        (high.y as usize).min(IMPOSTOR_SIDE),
    );
    let (per_x, per_y) = (
        Vec2::new(ac.y, -ab.y) * per_area,
        Vec2::new(-ac.x, ab.x) * per_area,
    );
    let (left, mut y) = (low.x as usize, low.y as usize);
    // Plain loops on plain floats: this is most of a launch, and must be quick without optimisation too.
    while y < top {
        let (mut x, down) = (left, y as f32 - a.y);
        let mut u = per_x.x * (x as f32 - a.x) + per_y.x * down;
        let mut v = per_x.y * (x as f32 - a.x) + per_y.y * down;
        while x < right {
            if u >= 0.0 && v >= 0.0 && u + v <= 1.0 {
                visit(
                    y * IMPOSTOR_SIDE + x,
                    a.z + ab.z * u + ac.z * v,
                    Vec2::new(u, v),
                );
            }
            (x, u, v) = (x + 1, u + per_x.x, v + per_x.y);
        }
        y += 1;
    }
}

#[inline(always)]
fn blend([a, b, c]: [Vec3; 3], weights: Vec2) -> Vec3 {
    a + (b - a) * weights.x + (c - a) * weights.y
}

/// A material's colour map. It is read unfiltered, so that leaves keep their share of the picture.
struct ColorMap<'a> {
    texels: &'a [[u8; 4]],
    size: UVec2,
    wrap: [Wrap; 2],
    /// Of 255.
    cutoff: f32,
}

impl<'a> ColorMap<'a> {
    fn of(mesh_material: &'a MeshMaterial) -> Self {
        /// An alpha of 1 may come out just under that once it is interpolated.
        const ROUNDING: f32 = 0.01;
        let map = mesh_material.color_map.as_deref();
        Self {
            texels: map.map_or(&[[u8::MAX; 4]], |it| it.as_raw().as_chunks().0),
            size: map.map_or(UVec2::ONE, |it| it.dimensions().into()),
            wrap: mesh_material.color_wrap,
            cutoff: mesh_material.cutoff.unwrap_or(0.0) * 255.0 - ROUNDING,
        }
    }

    #[inline(always)]
    fn at(&self, u: f32, v: f32) -> [u8; 4] {
        #[inline(always)]
        fn place(at: f32, wrap: Wrap, side: u32) -> usize {
            let at = match wrap {
                Wrap::Clamp => at,
                _ if at > 0.0 && at < 1.0 => at,
                Wrap::Repeat => at.rem_euclid(1.0),
                Wrap::Mirror => 1.0 - (at.rem_euclid(2.0) - 1.0).abs(),
            };
            (at * side as f32).min(side as f32 - 1.0) as u32 as usize
        }
        let (x, y) = (
            place(u, self.wrap[0], self.size.x),
            place(v, self.wrap[1], self.size.y),
        );
        self.texels[y * self.size.x as usize + x]
    }

    #[inline(always)]
    fn is_solid(&self, uv_alpha: Vec3) -> bool {
        self.cutoff < 0.0
            || f32::from(self.at(uv_alpha.x, uv_alpha.y)[3]) * uv_alpha.z >= self.cutoff
    }
}

fn mips(mut texels: Vec<Texel>, seed: u32) -> Vec<Vec<[u8; 8]>> {
    let mut mips = Vec::new();
    for side in (0..IMPOSTOR_MIPS).map(|mip| IMPOSTOR_SIDE >> mip) {
        mips.push(hashed_alpha(&texels, seed));
        let coarse = |index: usize| {
            let first = index / (side / 2) * 2 * side + index % (side / 2) * 2;
            let mut mean = Texel::default();
            for step in [0, 1, side, side + 1] {
                mean.add_quarter(&texels[first + step]);
            }
            mean
        };
        texels = (0..side * side / 4).map(coarse).collect();
    }
    mips
}

/// Keeps a texel with about the chance that it is covered, so that a crown keeps its density (Wyman and
/// McGuire, "Hashed Alpha Testing", 2017). As many are kept as its covers add up to, which in a
/// small mip chance alone would miss by far.
fn hashed_alpha(texels: &[Texel], seed: u32) -> Vec<[u8; 8]> {
    let covered = (0..).zip(texels).filter(|(_, texel)| texel.cover > 0.0);
    // The odds against, so that a whole texel comes before any other.
    let odds = |(index, texel): (u32, &Texel)| {
        let draw = unit2(mix(index ^ mix(seed))).x;
        let odds = draw * (1.0 - texel.cover).max(0.0) / ((1.0 - draw) * texel.cover);
        (odds.to_bits(), index as usize)
    };
    let mut order = Vec::from_iter(covered.map(odds));
    let count = texels.iter().map(|it| it.cover).sum::<f32>() + unit2(mix(seed)).y;
    if (count as usize) < order.len() {
        order.select_nth_unstable(count as usize);
    }
    let mut packed = vec![[0; 8]; texels.len()];
    for &(_, index) in order.iter().take(count as usize) {
        packed[index] = texels[index].pack();
    }
    packed
}

impl Texel {
    fn add_quarter(&mut self, other: &Self) {
        self.cover += 0.25 * other.cover;
        self.depth += 0.25 * other.depth;
        self.color += 0.25 * other.color;
        self.normal += 0.25 * other.normal;
        self.openness += 0.25 * other.openness;
        self.leaf += 0.25 * other.leaf;
    }

    /// The square root of the colour, and the depth from 1 to 255; then the normal, and the openness
    /// with whether it is a leaf in its lowest bit.
    fn pack(&self) -> [u8; 8] {
        let byte = |share: f32| (255.0 * share + 0.5) as u8;
        let (color, normal) = (
            self.color / self.cover,
            self.normal.normalize_or_zero() * 127.0,
        );
        let (r, g, b) = (
            byte(color.x.sqrt()),
            byte(color.y.sqrt()),
            byte(color.z.sqrt()),
        );
        let (x, y, z) = (
            normal.x as i8 as u8,
            normal.y as i8 as u8,
            normal.z as i8 as u8,
        );
        let depth = byte(0.5 + 0.5 * self.depth / self.cover).max(1);
        let last = byte(self.openness / self.cover) & !1 | u8::from(self.leaf > 0.5 * self.cover);
        [r, g, b, depth, x, y, z, last]
    }
}
