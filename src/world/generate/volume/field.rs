//! The signed distance to the ground and all layers together, round one chunk. Rock is negative.

use glam::{DVec2, DVec3, IVec2, Vec2, Vec3, Vec3Swizzles};

use super::bins::{Bins, NearLayer};
use super::lattice::{Lattice, Place};
use super::layer::Layer;
use super::local::{Foot, LocalLayer};
use super::solid::Body;
use super::weathering::Weathering;
use crate::scene::VolumeMode;
use crate::world::features::VOXELS_A_CELL;
use crate::world::generate::grid::Span;
use crate::world::generate::index::RectIndex;
use crate::world::generate::land::Land;
use crate::world::generate::surface::site;
use crate::world::generate::survey::Survey;
use crate::world::shape::Rect;
use crate::world::{CHUNK_CELLS, ChunkKey, Error};

/// Samples beyond the chunk at which the field is known: room for the mesh round a cut.
const MARGIN: i32 = CUT_CELLS + 4;
/// The mesh stands in for the ground this far round a cut, which hides the coarser level's too.
const CUT_CELLS: i32 = 5;
/// Rock goes on this many cells under the ground, which changes a little from level to level.
const BURIED_CELLS: f32 = 1.5;
/// Nothing asks for a distance of more than five voxels, so a body has no effect this many cells off.
const INFLUENCE_CELLS: f64 = 4.0;
/// On the way up a column, the room to skip is looked for at every so many steps.
const SKIP_STRIDE: i32 = 16;

/// Columns are searched voxel by voxel, so the land and solids of a chunk may span only this many.
const TALLEST_VOXELS: f32 = 16_384.0;
/// Further than this many voxels from height zero, a float cannot tell places within one apart.
const HIGHEST_VOXELS: f32 = 4_194_304.0;

pub struct Field<'a> {
    pub key: ChunkKey,
    pub voxel_m: f32,
    layers: Vec<LocalLayer<'a>>,
    bins: Bins,
    /// The size of the largest piece that relief alone can break off.
    pub crumb_m: f32,
    /// The land's height and its rise to the metre, before any cut.
    land: Lattice<Vec2>,
    /// The ground as it is drawn: the land, lowered to the floor of every cut.
    pub ground: Lattice<f32>,
    /// 1 where the mesh takes the place of the land.
    cut: Lattice<f32>,
}

/// What the field needs that does not change with height.
pub struct Column<'a> {
    foot: Foot,
    /// The layers that can have any effect here.
    layers: &'a [NearLayer],
    /// The cosine of the land's slope, which turns a height above it into a distance.
    upness: f32,
    /// How far the land's own surface is pushed under the ground, to keep it out of the mesh.
    hidden_m: f32,
}

impl<'a> Field<'a> {
    /// `None` if no layer comes near the chunk.
    pub fn new(
        key: ChunkKey,
        layers: &'a [Layer],
        footprints: &RectIndex<(usize, usize)>,
        land: &Land,
    ) -> Result<Option<Self>, Error> {
        let spacing_m = key.spacing_m();
        let voxel_m = spacing_m as f32 / VOXELS_A_CELL as f32;
        let chunk = Rect::around([key.corner_m(), key.corner_m() + key.size_m()]);
        let area = chunk.grown(f64::from(MARGIN) * spacing_m);
        let parts = footprints.touching(area);
        let near = parts
            .chunk_by(|a, b| a.0 == b.0)
            .map(|parts| (&layers[parts[0].0], parts));
        let near: Vec<_> = near
            .filter(|(layer, _)| layer.shows_at(voxel_m) && layer.may_lie_in(area))
            .collect();
        let coats_m = near.iter().map(|(layer, _)| layer.coat_reach_m());
        let Some(coat_m) = coats_m.reduce(f32::max) else {
            return Ok(None);
        };
        let margin = MARGIN + (coat_m / spacing_m as f32).ceil() as i32 + 1;
        let wide = Span::of_chunk(key).grown_by(margin as usize);
        let heights_m = land.heights(wide.grown());
        let survey = Survey::new(wide, land);
        let site = |sample: IVec2| {
            let node = (sample + margin).as_usizevec2();
            site(wide, node.x, node.y, &heights_m)
        };
        let heights = Lattice::from_rows(margin + 1, heights_m.clone());

        let cells_in = |rect: Rect, margin: i32| {
            let [least, most] =
                [-margin, CHUNK_CELLS as i32 + margin].map(|it| DVec2::splat(it.into()));
            [rect.min, rect.max].map(|corner| {
                ((corner - chunk.min) / spacing_m)
                    .floor()
                    .clamp(least, most)
                    .as_ivec2()
            })
        };
        let (mut locals, mut bins, mut bodies) = (Vec::new(), Bins::new(MARGIN), Vec::new());
        for (layer, parts) in near {
            let parts: Vec<_> = parts
                .iter()
                .map(|&(_, part)| influence(layer, part, spacing_m))
                .collect();
            let whole = parts
                .iter()
                .map(|part| part.1)
                .fold(Rect::EMPTY, Rect::union);
            let reach_cells = layer.coat_reach_m() / spacing_m as f32;
            let (condition, reach) = (
                layer.lies.within(&survey),
                f64::from(reach_cells + 2.0) * spacing_m,
            );
            let weights = Lattice::between(cells_in(whole.grown(reach), margin), |sample| {
                condition.weight(&site(sample))
            });
            if !weights.any(|weight| weight > 0.0) {
                continue;
            }
            for (body, rect) in parts {
                bins.add(cells_in(rect, MARGIN), locals.len(), body);
                bodies.extend(body);
            }
            let window = cells_in(whole, MARGIN);
            locals.push(LocalLayer::new(
                layer,
                window,
                &weights,
                &heights,
                (reach_cells, voxel_m),
            ));
        }
        if locals.is_empty() {
            return Ok(None);
        }
        let mut field = Self {
            key,
            voxel_m,
            crumb_m: locals
                .iter()
                .map(|local| 2.0 * Weathering::reach_m(&local.layer.keys))
                .fold(0.0, f32::max),
            layers: locals,
            bins,
            land: Lattice::new(MARGIN, |sample| {
                Vec2::new(heights.get(sample), site(sample).gradient.length())
            }),
            ground: Lattice::new(MARGIN, |sample| heights.get(sample)),
            cut: Lattice::new(0, |_| 1.0),
        };
        field.check_heights(&bodies, &heights_m)?;
        field.lower_ground();
        Ok(Some(field))
    }

    /// Refuses land and solids that would take too long to mesh.
    fn check_heights(&self, bodies: &[Body], land_m: &[f32]) -> Result<(), Error> {
        let heights_m = bodies
            .iter()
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
        let cutters = self.near(&column).filter(|(local, _)| {
            local.layer.keys.mode == VolumeMode::Subtract && local.layer.keys.cuts_ground
        });
        let lowest_m = cutters
            .filter_map(|(local, bodies)| local.heights_m(&column.foot, bodies))
            .map(|[low_m, _]| low_m)
            .fold(column.foot.land_m, f32::min);
        let first = (lowest_m / self.voxel_m) as i32 - 1;
        let steps = self.climb(&column, first as f32 * self.voxel_m, self.voxel_m);
        let heights = steps.map(|step| (first + step) as f32 * self.voxel_m);
        let mut below =
            heights.take_while(|y| (column.foot.land_m - y) * column.upness > 0.5 * self.voxel_m);
        let distance = |y: f32| self.sample(&column, y.into(), 2.0 * self.voxel_m).0;
        below.find(|&y| distance(y) >= 0.0).map_or(f32::MAX, |y| {
            let (air, rock) = (distance(y), distance(y - self.voxel_m));
            y - self.voxel_m * (air / (air - rock).max(1e-6)).min(1.0)
        })
    }

    #[inline]
    pub fn column(&self, point_m: DVec2) -> Column<'_> {
        let place = Place::new(self.key, point_m);
        let Vec2 {
            x: land_m,
            y: steepness,
        } = self.land.at(place);
        let hidden_cells = 0.06 + (BURIED_CELLS + 0.5) * (1.0 - self.cut.at(place));
        let upness = (1.0 + steepness * steepness).sqrt().recip();
        Column {
            foot: Foot {
                point_m,
                place,
                land_m,
                steepness,
            },
            layers: self.bins.at(place.cell),
            upness,
            hidden_m: hidden_cells * self.key.spacing_m() as f32,
        }
    }

    /// The layers near a column, each with those of its bodies that are.
    fn near<'b>(
        &'b self,
        column: &Column<'b>,
    ) -> impl Iterator<Item = (&'b LocalLayer<'a>, &'b [Body])> + use<'a, 'b> {
        column
            .layers
            .iter()
            .map(|near| (&self.layers[near.index], &near.bodies[..]))
    }

    /// Numbers the heights `step_m` apart from `from_m` up, leaving out runs of them where the field is
    /// sure to have the sign that it has before and after. So the inside of a solid costs nothing.
    pub fn climb(&self, column: &Column, from_m: f32, step_m: f32) -> impl Iterator<Item = i32> {
        std::iter::successors(Some(0), move |&step| {
            if step % SKIP_STRIDE != SKIP_STRIDE - 1 {
                return Some(step + 1);
            }
            let y = from_m + step as f32 * step_m;
            let to_land_m = (column.foot.land_m - column.hidden_m / column.upness - y).abs();
            let layers = self
                .near(column)
                .map(|(local, bodies)| local.clearance_m(&column.foot, bodies, y));
            // Less a step, for rounding.
            let steps =
                (layers.fold(to_land_m, f32::min) / step_m - 1.0).min(TALLEST_VOXELS) as i32;
            Some(step + (steps / SKIP_STRIDE * SKIP_STRIDE).max(1))
        })
    }

    /// Heights below which the column is all rock and above which it is all air, and whether there
    /// can be anything between them but buried land.
    pub fn span_m(&self, column: &Column) -> ([f32; 2], bool) {
        let land_m = column.foot.land_m - column.hidden_m / column.upness;
        let spans = self.near(column).filter_map(|(local, bodies)| {
            Some((
                local.layer.keys.mode,
                local.heights_m(&column.foot, bodies)?,
            ))
        });
        spans.fold(
            ([land_m; 2], self.cut.at(column.foot.place) > 0.0),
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
        let land_m = (y as f32 - column.foot.land_m) * column.upness + column.hidden_m;
        let mut nearest = (land_m, None);
        for &NearLayer { index, ref bodies } in column.layers {
            let local = &self.layers[index];
            match local.layer.keys.mode {
                VolumeMode::Add if nearest.0 > -exact_m => {
                    let distance_m = local.distance_m(&column.foot, bodies, y, exact_m);
                    if distance_m < nearest.0 {
                        nearest = (distance_m, Some(index));
                    }
                }
                VolumeMode::Subtract if nearest.0 < exact_m => {
                    let distance_m = -local.distance_m(&column.foot, bodies, y, exact_m);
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

    pub fn height_above_ground_m(&self, point_m: DVec3) -> f32 {
        point_m.y as f32 - self.ground.at(Place::new(self.key, point_m.xz()))
    }

    /// Whether a point is too deep under the ground ever to be seen.
    pub fn is_buried(&self, point_m: DVec3) -> bool {
        self.height_above_ground_m(point_m) * self.column(point_m.xz()).upness
            < -BURIED_CELLS * self.key.spacing_m() as f32
    }
}

/// The body that has this place among a layer's footprints, if one has, and the ground beyond which
/// that part changes no distance that is asked for.
fn influence(layer: &Layer, part: usize, spacing_m: f64) -> (Option<Body>, Rect) {
    let margin_m = INFLUENCE_CELLS * spacing_m;
    match (layer.bodies.get(part), layer.keys.lies.inside.get(part)) {
        // A fillet can pass a body's pull on to the next.
        (Some(body), _) => (
            Some(*body),
            layer
                .footprint(body)
                .grown(margin_m + f64::from(layer.keys.blend)),
        ),
        (None, Some(shape)) => (None, layer.shape_footprint(shape).grown(margin_m)),
        (None, None) => (None, Rect::EVERYWHERE),
    }
}
