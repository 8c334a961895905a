//! Chooses the tiles that the tile pass runs, and how many ranks each can show.

use glam::{DVec2, IVec2, Vec2, Vec3Swizzles};

use super::budget::InView;
use super::species::{longest_m, near_m};
use crate::gpu::shaders::{self, GrassFrame, PLACE_GROUP, Shape, Species, TILE_M, Tile};
use crate::render::frame::{Lens, Plan};
use crate::render::terrain::{Cover, Node};
use crate::scene;
use crate::world::chunk::UNIT_GAIN;
use crate::world::paging::PatchBounds;

/// A frame's tiles, and the exclusion shapes near them.
#[derive(Default)]
pub struct Tiles {
    pub tiles: Vec<Tile>,
    pub groups: u32,
    /// The first so many of those have records.
    pub stored_groups: u32,
    pub in_view: InView,
    pub shapes: Vec<Shape>,
    pub points: Vec<Vec2>,
    /// The local corners of the box round each shape.
    shape_boxes: Vec<[Vec2; 2]>,
    /// What grows on the node being added.
    growths: Vec<Growth>,
}

/// One species of blades, or the tufts, on some ground.
struct Growth {
    per_tile: f32,
    /// Its greatest share of the ground.
    weight: f32,
    full_density_m: f32,
    /// Its blades can be in the near region in a tile that is no farther than this.
    near_m: f32,
    /// How far they can reach out of their tile.
    reach_m: f32,
}

/// What a walk down the quadtree needs.
struct Walk<'a> {
    plan: &'a Plan,
    frame: &'a GrassFrame,
    species: &'a [Species],
    /// No nearer tile is distant.
    clipped_m: f32,
}

/// The bit of a tile's order that says that all its blades are far ones.
const DISTANT: u32 = 1 << 31;
const TALLEST_STATURE: f32 = u8::MAX as f32 / UNIT_GAIN;

/// How far from where it was placed any part of a blade can be.
pub fn reach_m(species: &Species, stature: f32) -> f32 {
    /// A point lies within this many clump sizes of its clump's centre.
    const CLUMP_RADIUS: f32 = 1.5;
    /// The tile pass culls by a sphere somewhat larger than the blade is long, plus its width.
    const LENGTHS: f32 = 1.25;
    const WIDEST_M: f32 = 0.3;
    let clump_m = shaders::CLUMP_PERIOD_M as f32 / species.clumps_per_period as f32;
    LENGTHS * longest_m(species) * stature + CLUMP_RADIUS * clump_m * species.clump_pull + WIDEST_M
}

/// Within this distance, models cut short the blades under them, for which those need records.
pub fn clipped_m(scene: &scene::Scene) -> f32 {
    let has_models =
        !(scene.meshes.is_empty() && scene.scatter.is_empty() && scene.lines.is_empty());
    if has_models {
        shaders::SOLIDS_REACH_M
    } else {
        0.0
    }
}

fn card_reach_m(frame: &GrassFrame, stature: f32) -> f32 {
    frame.card_height_m.y * stature + frame.card_width_m
}

impl Walk<'_> {
    fn find_growths(&self, bounds: &PatchBounds, growths: &mut Vec<Growth>) {
        growths.clear();
        let stature = f32::from(bounds.stature) / UNIT_GAIN;
        if self.frame.kind == shaders::KIND_CARD {
            // Tufts do not thin, and their room does not follow the view.
            return growths.push(Growth {
                per_tile: self.frame.cards_per_tile,
                weight: 0.0,
                full_density_m: f32::INFINITY,
                near_m: 0.0,
                reach_m: card_reach_m(self.frame, stature),
            });
        }
        let present = (self.species.iter().zip(bounds.species))
            .filter(|(species, weight)| *weight > 0 && species.is_plant == 0);
        growths.extend(present.map(|(species, weight)| Growth {
            per_tile: species.strips_per_tile,
            weight: f32::from(weight) / 255.0,
            full_density_m: self.frame.full_density_m,
            near_m: near_m(species, self.plan) * stature + reach_m(species, stature),
            reach_m: reach_m(species, stature),
        }));
    }
}

/// The ranks that a tile at this squared distance can show, and no fewer than its near and far blades.
fn count(growths: &[Growth], nearest_m2: f32) -> (f32, Vec2) {
    let (mut ranks, mut blades) = (0.0f32, Vec2::ZERO);
    for growth in growths {
        let own = growth.per_tile * (growth.full_density_m.powi(2) / nearest_m2).min(1.0);
        let is_near = nearest_m2 <= growth.near_m.powi(2);
        ranks = ranks.max(own);
        blades += Vec2::new(is_near.into(), 1.0) * (own * growth.weight);
    }
    (ranks, blades.min(Vec2::splat(ranks)))
}

impl Tiles {
    /// Chooses the tiles for the full density. Follow it with [`Self::thin`].
    pub fn select(
        &mut self,
        plan: &Plan,
        frame: &GrassFrame,
        species: &[Species],
        scene: &scene::Scene,
    ) {
        let lens = &plan.lens;
        self.tiles.clear();
        // Room for all that are within reach, so that no turn or step of the camera allocates.
        let across = 2 * (frame.distance_m as usize / TILE_M as usize + 2);
        self.tiles.reserve(across * across);
        self.growths.reserve(species.len());
        self.in_view = InView::default();
        self.gather_shapes(lens, frame.distance_m, &scene.exclude);
        if frame.has_blades != 0 {
            let walk = Walk {
                plan,
                frame,
                species,
                clipped_m: clipped_m(scene),
            };
            let cover = Cover {
                plan,
                distance_m: frame.distance_m,
                margin_m: (species
                    .iter()
                    .map(|species| reach_m(species, TALLEST_STATURE)))
                .fold(card_reach_m(frame, TALLEST_STATURE), f32::max),
            };
            cover.visit(&mut |node, bounds| self.add_tiles(node, bounds, &walk));
        }
    }

    /// Keeps a share of each tile's ranks, and gives the tiles their work groups. Unless it `stores_all`, the distant ones
    /// come last, from near to far.
    pub fn thin(&mut self, share: f32, stores_all: bool) {
        if !stores_all {
            self.tiles.sort_unstable_by_key(|tile| tile.order);
        }
        (self.groups, self.stored_groups) = (0, 0);
        for tile in &mut self.tiles {
            tile.candidates = (tile.candidates as f32 * share).ceil() as u32;
            tile.first_group = self.groups;
            self.groups += tile.candidates.div_ceil(PLACE_GROUP);
            if stores_all || tile.order < DISTANT {
                self.stored_groups = self.groups;
            }
        }
    }

    fn add_tiles(&mut self, node: Node, bounds: &PatchBounds, walk: &Walk) {
        let (lens, first) = (&walk.plan.lens, self.tiles.len());
        walk.find_growths(bounds, &mut self.growths);
        let margin_m = self.growths.iter().map(|it| it.reach_m).fold(0.0, f32::max);
        let side = node.size_m() / TILE_M;
        for z in 0..side {
            for x in 0..side {
                let cell = node.index * side + IVec2::new(x, z);
                let [min, max] = lens.local_box(cell * TILE_M, TILE_M, bounds.low_m, bounds.high_m);
                let nearest_m2 = lens.eye.clamp(min, max).distance_squared(lens.eye);
                let (ranks, blades) = count(&self.growths, nearest_m2);
                let (min, max) = (min - margin_m, max + margin_m);
                if ranks > 0.0
                    && nearest_m2 <= walk.frame.distance_m.powi(2)
                    && lens.frustum.touches_box(min, max)
                {
                    let is_distant = blades.x == 0.0 && nearest_m2 > walk.clipped_m.powi(2);
                    self.in_view.distant += if is_distant { blades.y } else { 0.0 };
                    self.tiles.push(Tile {
                        cell,
                        first_group: 0,
                        candidates: ranks.ceil() as u32,
                        shapes: self.shapes_near(min.xz(), max.xz()),
                        order: (nearest_m2.to_bits() >> 1) | if is_distant { DISTANT } else { 0 },
                    });
                    self.in_view.blades += blades;
                }
            }
        }
        if self.tiles.len() > first {
            let weights = &mut self.in_view.weights;
            *weights = std::array::from_fn(|index| weights[index].max(bounds.species[index]));
        }
    }

    /// A bit for each shape whose box touches this one. Shapes 32 apart share a bit.
    pub fn shapes_near(&self, min: Vec2, max: Vec2) -> u32 {
        (self.shape_boxes.iter().enumerate())
            .filter(|(_, [low, high])| low.cmple(max).all() && high.cmpge(min).all())
            .fold(0, |bits, (index, _)| bits | 1 << (index % 32))
    }

    /// Lists the shapes within reach, in local space. A path is cut into its segments, so that a
    /// blade tests only the part of a long road that is near it.
    fn gather_shapes(&mut self, lens: &Lens, distance_m: f32, exclude: &[scene::Shape]) {
        self.shapes.clear();
        self.points.clear();
        self.shape_boxes.clear();
        let most: usize = exclude.iter().map(|shape| shape.segments().count()).sum();
        self.shapes.reserve(most);
        self.points.reserve(2 * most);
        self.shape_boxes.reserve(most);
        let mut add = |points: &[[f64; 2]], closed: bool, radius_m: f32| {
            let local = points
                .iter()
                .map(|&point| (DVec2::from(point) - lens.origin.xz().as_dvec2()).as_vec2());
            let low = local.clone().fold(Vec2::INFINITY, Vec2::min) - radius_m;
            let high = local.clone().fold(Vec2::NEG_INFINITY, Vec2::max) + radius_m;
            if lens.eye.xz().clamp(low, high).distance(lens.eye.xz()) < distance_m + TILE_M as f32 {
                let (first_point, point_count) = (self.points.len() as u32, points.len() as u32);
                self.shapes.push(Shape {
                    first_point,
                    point_count,
                    closed: closed.into(),
                    radius_m,
                });
                self.points.extend(local);
                self.shape_boxes.push([low, high]);
            }
        };
        for shape in exclude {
            match shape {
                scene::Shape::Circle { center, radius } => add(&[*center], false, *radius),
                scene::Shape::Polygon { points } => add(points, true, 0.0),
                scene::Shape::Path { points, width } => points
                    .windows(2)
                    .for_each(|ends| add(ends, false, 0.5 * width)),
                scene::Shape::Layout { .. } => {}
            }
        }
    }
}
