//! What rules can know of the land round the nodes of one span.

use std::cell::OnceCell;

use glam::{FloatExt, Vec2};

use super::drainage::wetness;
use super::grid::Span;
use super::land::Land;
use super::raster::Raster;
use super::water::{Near, SHORE_REACH_M};
use crate::math::smoothstep;
use crate::world::Chunk;
use crate::world::water::WaterSample;

/// Curvature is judged over the first of these distances. With no drainage, all three hint at the flow.
const SCALES_M: [f64; 3] = [16.0, 64.0, 256.0];
/// The flow on an even slope, and what the deepest hollow of each scale adds. They are set so that the
/// estimates have about the spread of simulated values.
const SLOPE_FLOW: f32 = 0.3;
const HOLLOW_FLOW: [f32; 3] = [0.22, 0.2, 0.1];
/// What the deepest hollow adds to a flow or a wetness that was worked out on a coarser lattice.
const FINE_HOLLOW: f32 = 0.08;
/// The wetness at the edge of a lake or river.
const BANK_WETNESS: f32 = 0.9;
/// Worked-out drainage blends into estimates over this many cells inside its border.
const SEAM_CELLS: f32 = 16.0;

/// How water moves at one node. The fields are those of a [`Rule`](crate::scene::Rule).
#[derive(Clone, Copy, Debug)]
pub struct Hydrology {
    pub flow: f32,
    pub wetness: f32,
    pub curvature: f32,
    pub deposit_m: f32,
}

pub struct Survey<'a> {
    pub span: Span,
    land: &'a Land,
    hydrology: OnceCell<Vec<Hydrology>>,
    water: Option<Vec<Near>>,
}

impl<'a> Survey<'a> {
    pub fn new(span: Span, land: &'a Land) -> Self {
        Self {
            span,
            land,
            hydrology: OnceCell::new(),
            water: land.waters.as_ref().and_then(|it| it.near(span)),
        }
    }

    /// From the node with this index to the edge of a lake or river, negative in the water. Beyond
    /// [`SHORE_REACH_M`] it is only known to be beyond.
    #[inline]
    fn shore_m(&self, node: usize) -> f32 {
        self.water
            .as_ref()
            .map_or(f32::INFINITY, |it| it[node].shore_m())
    }

    /// Whether there is surely no lake or river within `clear_m` of a node.
    #[inline]
    pub fn is_clear(&self, node: usize, clear_m: f32) -> bool {
        self.water
            .as_ref()
            .is_none_or(|it| it[node].is_clear(clear_m))
    }

    /// The share of the ground round a node that is `clear_m` or more from every lake and river.
    #[inline]
    pub fn dry_share(&self, node: usize, clear_m: f32) -> f32 {
        1.0 - self.body_share(node, [f32::MIN, clear_m], 0.0)
    }

    fn body_share(&self, node: usize, range_m: [f32; 2], fade_m: f32) -> f32 {
        let share =
            |near: &Vec<Near>| near[node].share_between(range_m, fade_m, self.span.step_m as f32);
        self.water.as_ref().map_or(0.0, share)
    }

    /// The share of the ground round a node whose distance from the edge of any water is in `range_m`,
    /// with a border of `fade_m`. That from the sea is judged by the node's height and gradient.
    pub fn shore_share(
        &self,
        node: usize,
        height_m: f32,
        gradient: f32,
        range_m: [f32; 2],
        fade_m: f32,
    ) -> f32 {
        /// Flatter ground is taken to be this steep, or a plain would all be shore.
        const LEAST_GRADIENT: f32 = 0.03;
        let sea = self.land.natural.sea_m.map_or(0.0, |sea_m| {
            let distance_m = (height_m - sea_m) / gradient.max(LEAST_GRADIENT);
            let within = |end_m: f32| {
                (0.5 + (end_m - distance_m) / fade_m.max(self.span.step_m as f32)).clamp(0.0, 1.0)
            };
            within(range_m[1]) - within(range_m[0])
        });
        sea.max(self.body_share(node, range_m, fade_m))
    }

    /// What the chunk of this span keeps of its lakes and rivers.
    pub fn water_samples(&self, chunk: &Chunk) -> Vec<WaterSample> {
        let Some(near) = &self.water else {
            return Vec::new();
        };
        let spacing_m = self.span.step_m as f32;
        let samples = (self.span).map(|x, z| {
            near[z * self.span.side + x].sample(chunk.height(x as i32, z as i32), spacing_m)
        });
        let dry = WaterSample::dry(spacing_m);
        if samples.iter().all(|&it| it == dry) {
            Vec::new()
        } else {
            samples
        }
    }

    /// At the node with this index. The first call works it out for all.
    pub fn hydrology(&self, node: usize) -> Hydrology {
        self.hydrology.get_or_init(|| self.work_out())[node]
    }

    fn work_out(&self) -> Vec<Hydrology> {
        let (span, natural) = (self.span, &self.land.natural);
        let [near, middle, far] = SCALES_M.map(|scale_m| self.form(scale_m));
        let estimate = |node: usize| {
            let curvatures = [near[node].x, middle[node].x, far[node].x];
            let hollows = (0..3).map(|scale| -curvatures[scale] * HOLLOW_FLOW[scale]);
            let (flow, gradient) = (SLOPE_FLOW + hollows.sum::<f32>(), near[node].y.max(0.0));
            Hydrology {
                flow,
                wetness: wetness(flow, gradient),
                curvature: near[node].x,
                deposit_m: 0.0,
            }
        };
        let mut nodes: Vec<_> = (0..near.len()).map(estimate).collect();
        let drainage = natural
            .drainage()
            .map(|it| (it.fields.finest().span, it.fields.over(span)));
        let deposits_m: Option<Vec<_>> = natural
            .eroded
            .as_ref()
            .map(|it| it.deposit_m(span).collect());
        for (index, node) in nodes.iter_mut().enumerate() {
            let mut inside = 0.0;
            if let Some((square, fields)) = &drainage {
                let inset_m = square.inset_m(span.node_m(index));
                inside = smoothstep(0.0, SEAM_CELLS * square.step_m as f32, inset_m);
                let found = fields[index] - FINE_HOLLOW * node.curvature;
                node.flow = node.flow.lerp(found.x, inside);
                node.wetness = node.wetness.lerp(found.y, inside);
            }
            node.wetness = node
                .wetness
                .max(BANK_WETNESS * smoothstep(SHORE_REACH_M, 0.0, self.shore_m(index)));
            node.deposit_m = likely_deposit_m(node.wetness, middle[index].x, near[index].y);
            if let Some(deposits_m) = &deposits_m {
                node.deposit_m = node.deposit_m.lerp(deposits_m[index], inside);
            }
        }
        nodes
    }

    /// The curvature and the gradient over `scale_m`, or over the span's step if that is more. Land is
    /// alike at all scales, so a rule then keeps about its share of the ground.
    fn form(&self, scale_m: f64) -> Vec<Vec2> {
        /// A crest is half as sharp as any can be where the gradient changes by this much in a step,
        /// plus this share of itself.
        const HALF_BEND: f32 = 0.04;
        const HALF_BEND_SHARE: f32 = 0.15;
        self.span.refined_from(scale_m, &|inner| {
            let span = inner.grown();
            let heights_m = Raster {
                span,
                values: self.land.natural.heights(span),
            };
            inner.map(|x, z| {
                let (x, z) = (x as i64 + 1, z as i64 + 1);
                let at = |east, south| heights_m.at(x + east, z + south);
                let above_m = 4.0 * at(0, 0) - at(1, 0) - at(-1, 0) - at(0, 1) - at(0, -1);
                let (bend, gradient) = (
                    above_m / span.step_m as f32,
                    heights_m.gradient(x, z).length(),
                );
                Vec2::new(
                    bend / (bend.abs() + HALF_BEND + HALF_BEND_SHARE * gradient),
                    gradient,
                )
            })
        })
    }
}

/// Where nothing was simulated: alluvium lies on wet flats, and scree in the hollows of steep slopes.
fn likely_deposit_m(wetness: f32, curvature: f32, gradient: f32) -> f32 {
    const ALLUVIUM_M: f32 = 4.0;
    const SCREE_M: f32 = 3.0;
    let talus = smoothstep(0.3, 0.5, gradient) * smoothstep(0.9, 0.7, gradient);
    ALLUVIUM_M * smoothstep(0.5, 0.85, wetness)
        + SCREE_M * talus * smoothstep(-0.1, -0.7, curvature)
}
