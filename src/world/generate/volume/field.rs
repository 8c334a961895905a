//! The signed distance to the ground and all layers together, round one chunk. Rock is negative.

use std::f32::consts::TAU;

use glam::{DVec2, DVec3, IVec2, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::Layer;
use super::lattice::{Lattice, Place};
use super::solid::{Body, smooth_min};
use super::weathering::Weathering;
use crate::scene::VolumeMode;
use crate::world::features::VOXELS_A_CELL;
use crate::world::generate::grid::Span;
use crate::world::generate::land::Land;
use crate::world::generate::surface::site;
use crate::world::shape::Rect;
use crate::world::{ChunkKey, Error};

/// Samples beyond the chunk at which the field is known: room for the mesh round a cut.
const MARGIN: i32 = CUT_CELLS + 4;
/// The mesh stands in for the ground this far round a cut, which hides the coarser level's too.
const CUT_CELLS: i32 = 5;
/// Rock goes on this many cells under the ground, which changes a little from level to level.
const BURIED_CELLS: f32 = 1.5;

/// Columns are searched voxel by voxel, so the land and solids of a chunk may span only this many.
const TALLEST_VOXELS: f32 = 16_384.0;
/// Further than this many voxels from height zero, a float cannot tell places within one apart.
const HIGHEST_VOXELS: f32 = 4_194_304.0;

/// A layer as one chunk sees it.
struct LocalLayer<'a> {
    layer: &'a Layer,
    weathering: Weathering,
    bodies: Vec<Body>,
    weights: Lattice<f32>,
    /// For a coat, the highest ground within each quarter of [`Layer::coat_reach_m`].
    skyline: Lattice<Vec4>,
}

pub struct Field<'a> {
    pub key: ChunkKey,
    pub voxel_m: f32,
    layers: Vec<LocalLayer<'a>>,
    /// The land's height and its rise to the metre, before any cut.
    land: Lattice<Vec2>,
    /// The ground as it is drawn: the land, lowered to the floor of every cut.
    pub ground: Lattice<f32>,
    /// 1 where the mesh takes the place of the land.
    cut: Lattice<f32>,
}

/// What the field needs that does not change with height.
pub struct Column {
    point_m: DVec2,
    place: Place,
    land_m: f32,
    steepness: f32,
    /// The cosine of the land's slope, which turns a height above it into a distance.
    upness: f32,
    /// How far the land's own surface is pushed under the ground, to keep it out of the mesh.
    hidden_m: f32,
}

impl<'a> Field<'a> {
    /// `None` if no layer comes near the chunk.
    pub fn new(key: ChunkKey, layers: &'a [Layer], land: &Land) -> Result<Option<Self>, Error> {
        let spacing_m = key.spacing_m();
        let voxel_m = spacing_m as f32 / VOXELS_A_CELL as f32;
        let chunk = Rect::around([key.corner_m(), key.corner_m() + key.size_m()]);
        let area = chunk.grown(f64::from(MARGIN) * spacing_m);
        let near: Vec<&Layer> = layers
            .iter()
            .filter(|layer| layer.shows_at(voxel_m) && layer.touches(area))
            .collect();
        let coats_m = near.iter().map(|layer| layer.coat_reach_m());
        let Some(coat_m) = coats_m.reduce(f32::max) else {
            return Ok(None);
        };
        let margin = MARGIN + (coat_m / spacing_m as f32).ceil() as i32 + 1;
        let wide = Span::of_chunk(key).grown_by(margin as usize);
        let heights_m = land.heights(wide.grown());
        let site = |sample: IVec2| {
            let node = (sample + margin).as_usizevec2();
            site(wide, node.x, node.y, &heights_m)
        };
        let heights = Lattice::from_rows(margin + 1, heights_m.clone());

        let localize = |layer: &'a Layer| {
            let condition = layer.lies.within(wide);
            let weights = Lattice::new(margin, |sample| condition.weight(&site(sample)));
            let reach_cells = layer.coat_reach_m() / spacing_m as f32;
            weights.any(|weight| weight > 0.0).then(|| LocalLayer {
                layer,
                weathering: Weathering::new(&layer.keys, layer.seed, voxel_m),
                bodies: layer
                    .bodies
                    .iter()
                    .filter(|body| layer.footprint(body).touches(area))
                    .copied()
                    .collect(),
                skyline: Lattice::new(MARGIN, |sample| ring_maxima(&heights, sample, reach_cells)),
                // A coat stands out beyond the slope that bears it, and so must its weight.
                weights: Lattice::new(MARGIN, |sample| {
                    ring_maxima(&weights, sample, reach_cells).dot(Vec4::new(0.0, 0.1, 0.6, 0.3))
                }),
            })
        };
        let mut field = Self {
            key,
            voxel_m,
            layers: near.into_iter().filter_map(localize).collect(),
            land: Lattice::new(MARGIN, |sample| {
                Vec2::new(heights.get(sample), site(sample).gradient.length())
            }),
            ground: Lattice::new(MARGIN, |sample| heights.get(sample)),
            cut: Lattice::new(0, |_| 1.0),
        };
        if field.layers.is_empty() {
            return Ok(None);
        }
        field.check_heights(&heights_m)?;
        field.lower_ground();
        Ok(Some(field))
    }

    /// Refuses land and solids that would take too long to mesh.
    fn check_heights(&self, land_m: &[f32]) -> Result<(), Error> {
        let bodies = self.layers.iter().flat_map(|local| &local.bodies);
        let heights_m = bodies
            .flat_map(Body::heights_m)
            .chain(land_m.iter().copied());
        let (low_m, high_m) = heights_m.fold((f32::MAX, f32::MIN), |(low, high), y| {
            (low.min(y), high.max(y))
        });
        let [tallest_m, highest_m] = [TALLEST_VOXELS, HIGHEST_VOXELS].map(|it| it * self.voxel_m);
        if high_m - low_m <= tallest_m && high_m.max(-low_m) <= highest_m {
            return Ok(());
        }
        Err(Error::Invalid(format!(
            "the land and volumes near {} reach from {low_m} m to {high_m} m; keep them within \
             {tallest_m} m of each other in height, and {highest_m} m of zero",
            self.key.corner_m()
        )))
    }

    /// A height field cannot hold a cave, so it drops to the cave's floor and the mesh roofs it
    /// over. The ground stays one closed sheet, and nothing can show through it.
    fn lower_ground(&mut self) {
        let floors = Lattice::new(MARGIN, |sample| self.floor_m(sample));
        if !floors.any(|floor_m| floor_m < f32::MAX) {
            self.cut = Lattice::new(0, |_| 0.0);
            return;
        }
        // The bank up from the floor is set back one sample, into the rock.
        self.ground = Lattice::new(MARGIN, |sample| {
            floors
                .around(sample, 1)
                .fold(self.land.get(sample).x, f32::min)
        });
        let near_cut = |sample| {
            floors
                .around(sample, CUT_CELLS)
                .any(|floor_m| floor_m < f32::MAX)
        };
        self.cut = Lattice::new(MARGIN, |sample| near_cut(sample).into());
    }

    /// The lowest air under the land at a sample, or `f32::MAX` if there is none.
    fn floor_m(&self, sample: IVec2) -> f32 {
        let column = self.column(self.key.corner_m() + sample.as_dvec2() * self.key.spacing_m());
        let cutters = self.layers.iter().filter(|local| {
            local.layer.keys.mode == VolumeMode::Subtract && local.layer.keys.cuts_ground
        });
        let lowest_m = cutters
            .filter_map(|local| local.heights_m(&column))
            .map(|[low_m, _]| low_m)
            .fold(column.land_m, f32::min);
        let heights =
            ((lowest_m / self.voxel_m) as i32 - 1..).map(|step| step as f32 * self.voxel_m);
        let mut below =
            heights.take_while(|y| (column.land_m - y) * column.upness > 0.5 * self.voxel_m);
        let distance = |y: f32| self.sample(&column, y.into(), 2.0 * self.voxel_m).0;
        below.find(|&y| distance(y) >= 0.0).map_or(f32::MAX, |y| {
            let (air, rock) = (distance(y), distance(y - self.voxel_m));
            y - self.voxel_m * (air / (air - rock).max(1e-6)).min(1.0)
        })
    }

    #[inline]
    pub fn column(&self, point_m: DVec2) -> Column {
        let place = Place::new(self.key, point_m);
        let Vec2 {
            x: land_m,
            y: steepness,
        } = self.land.at(place);
        let hidden_cells = 0.06 + (BURIED_CELLS + 0.5) * (1.0 - self.cut.at(place));
        let upness = (1.0 + steepness * steepness).sqrt().recip();
        Column {
            point_m,
            place,
            land_m,
            steepness,
            upness,
            hidden_m: hidden_cells * self.key.spacing_m() as f32,
        }
    }

    /// Heights below which the column is all rock and above which it is all air, and whether there
    /// can be anything between them but buried land.
    pub fn span_m(&self, column: &Column) -> ([f32; 2], bool) {
        let land_m = column.land_m - column.hidden_m / column.upness;
        let spans = self
            .layers
            .iter()
            .filter_map(|local| Some((local.layer.keys.mode, local.heights_m(column)?)));
        spans.fold(
            ([land_m; 2], self.cut.at(column.place) > 0.0),
            |([low, high], _), (mode, [bottom, top])| match mode {
                VolumeMode::Add => ([low, high.max(top)], true),
                VolumeMode::Subtract => ([low.min(bottom), high], true),
            },
        )
    }

    /// The distance at height `y`, and the layer whose surface is nearest unless the land's is. It
    /// has the right sign everywhere, and the right value within `exact_m` of zero.
    #[inline]
    pub fn sample(&self, column: &Column, y: f64, exact_m: f32) -> (f32, Option<usize>) {
        let land_m = (y as f32 - column.land_m) * column.upness + column.hidden_m;
        let mut nearest = (land_m, None);
        for (index, local) in self.layers.iter().enumerate() {
            match local.layer.keys.mode {
                VolumeMode::Add if nearest.0 > -exact_m => {
                    let distance_m = local.distance_m(column, y, exact_m);
                    if distance_m < nearest.0 {
                        nearest = (distance_m, Some(index));
                    }
                }
                VolumeMode::Subtract if nearest.0 < exact_m => {
                    let distance_m = -local.distance_m(column, y, exact_m);
                    if distance_m > land_m && !local.layer.keys.cuts_ground {
                        if land_m > nearest.0 {
                            nearest = (land_m, None);
                        }
                    } else if distance_m > nearest.0 {
                        nearest = (distance_m, Some(index));
                    }
                }
                _ => {}
            }
        }
        nearest
    }

    pub fn distance_m(&self, point_m: DVec3, exact_m: f32) -> f32 {
        self.sample(&self.column(point_m.xz()), point_m.y, exact_m)
            .0
    }

    /// The unit gradient, from four samples at the corners of a tetrahedron.
    pub fn normal(&self, point_m: DVec3) -> Vec3 {
        let corners = [
            [1.0, -1.0, -1.0],
            [-1.0, -1.0, 1.0],
            [-1.0, 1.0, -1.0],
            [1.0; 3],
        ]
        .map(Vec3::from);
        let pull = |corner: Vec3| {
            corner
                * self.distance_m(
                    point_m + (corner * self.voxel_m / 8.0).as_dvec3(),
                    4.0 * self.voxel_m,
                )
        };
        corners
            .into_iter()
            .map(pull)
            .sum::<Vec3>()
            .normalize_or(Vec3::Y)
    }

    /// The layer nearest to a point and the lightness of its bed there, unless the land is nearer.
    pub fn layer_at(&self, point_m: DVec3) -> Option<(&Layer, f32)> {
        let local = &self.layers[self
            .sample(&self.column(point_m.xz()), point_m.y, 4.0 * self.voxel_m)
            .1?];
        Some((local.layer, local.weathering.shade(point_m)))
    }

    /// The size of the largest piece that relief alone can break off.
    pub fn crumb_m(&self) -> f32 {
        self.layers
            .iter()
            .map(|local| 2.0 * Weathering::reach_m(&local.layer.keys))
            .fold(0.0, f32::max)
    }

    pub fn height_above_ground_m(&self, point_m: DVec3) -> f32 {
        point_m.y as f32 - self.ground.at(Place::new(self.key, point_m.xz()))
    }

    /// Whether a point is too deep under the ground ever to be seen.
    pub fn is_buried(&self, point_m: DVec3) -> bool {
        self.height_above_ground_m(point_m) * self.column(point_m.xz()).upness
            < -BURIED_CELLS * self.key.spacing_m() as f32
    }
}

impl LocalLayer<'_> {
    /// The lowest and highest points that it can reach in a column.
    fn heights_m(&self, column: &Column) -> Option<[f32; 2]> {
        if self.weights.at(column.place) <= 0.0 {
            return None;
        }
        let reach_m = self.layer.reach_m;
        if self.layer.bodies.is_empty() {
            let depth_m = self.layer.coat_reach_m() * column.steepness.max(LEAST_STEEPNESS);
            return Some([column.land_m - depth_m, self.skyline.at(column.place).w]);
        }
        let here = Rect::around([column.point_m]);
        let over = self
            .bodies
            .iter()
            .filter(|body| self.layer.footprint(body).touches(here));
        over.map(|body| body.heights_m())
            .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
            .map(|[low, high]| [low - reach_m, high + reach_m])
    }

    #[inline]
    fn distance_m(&self, column: &Column, y: f64, exact_m: f32) -> f32 {
        let weight = self.weights.at(column.place);
        if weight <= 0.0 {
            return f32::MAX;
        }
        let (Layer { keys, reach_m, .. }, point_m) = (
            self.layer,
            DVec3::new(column.point_m.x, y, column.point_m.y),
        );
        let rise_m = if keys.mode == VolumeMode::Add {
            self.weathering.step_rise_m(point_m)
        } else {
            0.0
        };
        if !self.layer.bodies.is_empty() {
            let plain_m = |rise_m: f32| {
                let distances = self
                    .bodies
                    .iter()
                    .map(|body| body.distance_m(point_m + DVec3::Y * f64::from(rise_m)));
                distances.fold(1e6, |a, b| smooth_min(a, b, keys.blend))
            };
            let stepped_m = plain_m(rise_m);
            let whole_m = if rise_m > 0.0 {
                plain_m(0.0)
            } else {
                stepped_m
            };
            // Steps only ever cut a solid back, and a falling weight eats it away.
            let distance_m = stepped_m
                .max(whole_m)
                .max((0.5 - weight) * 8.0 * (reach_m + 1.0));
            if distance_m.abs() > reach_m + exact_m {
                return distance_m;
            }
            // Ledges and joints on a level top would break it into loose blocks.
            let upness = (plain_m(rise_m + 1.0) - stepped_m).clamp(0.0, 1.0);
            return self.weathering.apply(
                distance_m,
                point_m,
                1.0 - 0.8 * upness * upness,
                exact_m,
            );
        }
        let skyline = self.skyline.at(column.place);
        // A coat stops just short of the top of its slope, so that no rim stands above a plateau.
        let above_top_m = y as f32 - skyline.w + COAT_LIP_M;
        let outline_y = y as f32 + rise_m.min((-above_top_m).max(0.0));
        let aside_m = sideways_m(column, skyline, self.layer.coat_reach_m(), outline_y);
        let stand_m = keys.thickness * weight - reach_m * (1.0 - weight);
        match keys.mode {
            VolumeMode::Subtract => {
                self.weathering
                    .apply(-aside_m - stand_m, point_m, 1.0, exact_m)
            }
            VolumeMode::Add => self
                .weathering
                .apply(aside_m - stand_m, point_m, 1.0, exact_m)
                .max(above_top_m),
        }
    }
}

/// How far below the top of its slope a coat ends.
const COAT_LIP_M: f32 = 0.5;
/// Level ground counts as this steep, to keep sideways distances finite.
const LEAST_STEEPNESS: f32 = 0.3;

/// How far a point at height `y` is from land of that height; negative under the land.
#[inline]
fn sideways_m(column: &Column, skyline: Vec4, reach_m: f32, y: f32) -> f32 {
    let mut lower = column.land_m;
    if y <= lower {
        return (y - lower) / column.steepness.max(LEAST_STEEPNESS);
    }
    for (quarter, upper) in skyline.to_array().into_iter().enumerate() {
        if y <= upper {
            return (quarter as f32 + (y - lower) / (upper - lower)) * reach_m / 4.0;
        }
        lower = upper;
    }
    reach_m + y - lower
}

/// The greatest value within each quarter of `reach_cells` from a sample.
fn ring_maxima(values: &Lattice<f32>, sample: IVec2, reach_cells: f32) -> Vec4 {
    const SPOKES: usize = 12;
    let mut most = values.get(sample);
    if reach_cells == 0.0 {
        return Vec4::splat(most);
    }
    let turn = Vec2::from_angle(TAU / SPOKES as f32);
    Vec4::from([0.25, 0.5, 0.75, 1.0].map(|share| {
        let mut spoke = Vec2::X * reach_cells * share;
        for _ in 0..SPOKES {
            most = most.max(values.at(Place::beside(sample, spoke)));
            spoke = turn.rotate(spoke);
        }
        most
    }))
}
