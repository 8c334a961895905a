//! Joins sites by least-cost paths over a grid, after Galin, Peytavie, Maréchal and Guérin,
//! "Procedural Generation of Roads" (2010). Climbing is dear, so roads follow the contours,
//! and using an earlier road is cheap, so they merge.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::TAU;

use glam::{DVec2, IVec2};

use super::country::{Country, gradient_of};
use super::sites::Sites;
use crate::math::hash::gradient_noise;
use crate::math::rng::Rng;
use crate::world::polyline::Polyline;

/// With their opposites, sixteen headings. Eight would leave no gentle way across most slopes.
const MOVES: [[i32; 2]; 8] = [
    [1, 0],
    [2, 1],
    [1, 1],
    [1, 2],
    [0, 1],
    [-1, 2],
    [-1, 1],
    [-2, 1],
];
/// The cost of a metre at the steepest climb, over the 1 that it costs on the level.
const CLIMB_COST: f32 = 8.0;
/// The cost of a metre along a hillside, for each unit of its gradient: it must be cut in.
const HILLSIDE_COST: f32 = 3.0;
/// The cost of a metre beside or through a stream, so that roads ford few, and go straight over.
const WATERSIDE_COST: f32 = 12.0;
/// The cost of a metre of earlier road, which is the least of all: about half that of most new road.
const REUSE_COST: f32 = 1.0;
/// The search guesses this cost for each metre still to go. At [`REUSE_COST`] it would find the very
/// cheapest way, and look at several times as many nodes.
const GUESSED_COST: f32 = 1.6;
/// Soft ground and old rights of way bend a lane even on a plain: patches of this size, which cost
/// up to this much more.
const WHIM_M: f64 = 220.0;
const WHIM_COST: f32 = 1.2;
/// The number of roads that lead out of the settled land.
const EXITS: u32 = 3;
/// A hamlet has this many side lanes, which end about this far from its middle.
const SIDE_LANES: usize = 2;
const SIDE_LANE_M: f64 = 110.0;
/// A link between two points of the network is built only if its middle is this far from any road.
const LEAST_BYPASS_M: f64 = 90.0;
/// Rounds of averaging that take the grid's corners out, and of Chaikin's corner cutting after them.
const RELAXATIONS: usize = 4;
const SUBDIVISIONS: usize = 2;
/// How far the finished line may stray from the smooth curve.
const TOLERANCE_M: f64 = 0.3;

pub struct Road {
    pub line: Polyline,
    /// Whether its start, and its end, lie on an earlier road.
    pub joins: [bool; 2],
}

pub struct Network<'a> {
    country: &'a Country<'a>,
    steepest: f32,
    /// For each node, the cost of a level metre there.
    tolls: Vec<f32>,
    is_road: Vec<bool>,
    roads: Vec<Road>,
}

impl<'a> Network<'a> {
    pub fn new(country: &'a Country, seed: u32) -> Self {
        let toll = |index: usize| {
            let whim = gradient_noise(country.point_m(index) / WHIM_M, 1 << 16, seed);
            let node = country.nodes[index];
            1.0 + HILLSIDE_COST * node.gradient
                + WATERSIDE_COST * f32::from(node.is_waterside)
                + WHIM_COST * (0.5 + whim).clamp(0.0, 1.0)
        };
        Self {
            country,
            steepest: gradient_of(country.keys.road_slope),
            tolls: (0..country.nodes.len()).map(toll).collect(),
            is_road: vec![false; country.nodes.len()],
            roads: Vec::new(),
        }
    }

    /// Calls `visit` with each node that a road can go on to, and the cost of that.
    #[inline]
    fn each_move(&self, from: usize, mut visit: impl FnMut(usize, f32)) {
        let nodes = &self.country.nodes;
        for by in MOVES.map(IVec2::from).into_iter().flat_map(|by| [by, -by]) {
            let Some(to) = self.country.step(from, by).filter(|&to| nodes[to].is_open) else {
                continue;
            };
            let length_m = by.as_vec2().length() * self.country.step_m() as f32;
            let climb = (nodes[to].height_m - nodes[from].height_m) / (length_m * self.steepest);
            if climb.abs() <= 1.0 {
                let cost = match self.is_road[from] && self.is_road[to] {
                    true => REUSE_COST,
                    false => self.tolls[to] + CLIMB_COST * climb * climb,
                };
                visit(to, cost * length_m);
            }
        }
    }

    /// Which nodes lie in the piece of land, of those that roads cannot leave, with the most ground
    /// inside the radius.
    pub fn mainland(&self) -> Vec<bool> {
        let country = self.country;
        let mut pieces = vec![usize::MAX; country.nodes.len()];
        let mut largest = (0, 0);
        for first in (0..pieces.len()).filter(|&index| country.nodes[index].is_open) {
            if pieces[first] != usize::MAX {
                continue;
            }
            pieces[first] = first;
            let (mut front, mut size) = (vec![first], 0);
            while let Some(index) = front.pop() {
                size += usize::from(country.remoteness(country.point_m(index)) < 1.0);
                self.each_move(index, |to, _| {
                    if pieces[to] == usize::MAX {
                        pieces[to] = first;
                        front.push(to);
                    }
                });
            }
            largest = largest.max((size, first));
        }
        pieces.iter().map(|&piece| piece == largest.1).collect()
    }

    /// Joins each hamlet to the two nearest before it, leads roads out, and gives each farm a lane.
    pub fn join(mut self, sites: &Sites, mainland: &[bool], rng: &mut Rng) -> Vec<Road> {
        let country = self.country;
        let hubs = match &sites.hamlets[..] {
            [] => &sites.farms[..sites.farms.len().min(1)],
            hamlets => hamlets,
        };
        let nearest = |hubs: &[usize], to: usize, count: usize| {
            let away_m = |hub: &usize| country.point_m(*hub).distance(country.point_m(to));
            let mut hubs = hubs.to_vec();
            hubs.sort_by(|a, b| away_m(a).total_cmp(&away_m(b)));
            hubs.into_iter().take(count)
        };
        for (place, &hub) in hubs.iter().enumerate() {
            nearest(&hubs[..place], hub, 2).for_each(|to| self.build(hub, Some(to)));
        }
        let first_turn = f64::from(rng.between(0.0, 1.0));
        for exit in 0..EXITS {
            let out = DVec2::from_angle(TAU * (first_turn + f64::from(exit) / f64::from(EXITS)));
            let rim_m = DVec2::from(country.keys.center) + out * f64::from(country.keys.radius);
            let off_m2 = |index: &usize| country.point_m(*index).distance_squared(rim_m);
            let reachable = (0..mainland.len()).filter(|&index| mainland[index]);
            if let Some(from) = reachable.min_by(|a, b| off_m2(a).total_cmp(&off_m2(b))) {
                nearest(hubs, from, 1).for_each(|to| self.build(from, Some(to)));
            }
        }
        for &hamlet in &sites.hamlets {
            (0..SIDE_LANES).for_each(|_| self.add_side_lane(hamlet, mainland));
        }
        sites.farms.iter().for_each(|&farm| self.build(farm, None));
        self.roads
    }

    /// Leads a lane into a hamlet from the side that is furthest from any road.
    fn add_side_lane(&mut self, hamlet: usize, mainland: &[bool]) {
        let country = self.country;
        let headings = MOVES.map(|it| IVec2::from(it).as_dvec2().normalize());
        let ends = (headings.into_iter().flat_map(|it| [it, -it]))
            .map(|out| country.nearest(country.point_m(hamlet) + out * SIDE_LANE_M))
            .filter(|&end| mainland[end])
            .map(|end| (end, self.off_road_m(end)));
        let furthest = ends.max_by(|a, b| a.1.total_cmp(&b.1));
        if let Some((end, _)) = furthest.filter(|it| it.1 > 0.7 * SIDE_LANE_M) {
            self.build(end, None);
        }
    }

    /// The nodes of the cheapest way to `goal` or, with none, to any road. It is the A* search of
    /// Hart, Nilsson and Raphael (1968).
    fn route(&self, from: usize, goal: Option<usize>) -> Option<Vec<usize>> {
        let goal_m = goal.map(|goal| self.country.point_m(goal));
        // The bits of positive floats sort as the floats do.
        let rank = |index: usize, cost: f32| {
            let left_m = goal_m.map_or(0.0, |it| it.distance(self.country.point_m(index)));
            Reverse((
                (cost + GUESSED_COST * left_m as f32).to_bits(),
                index as u32,
            ))
        };
        let mut best = vec![(f32::MAX, from as u32); self.tolls.len()];
        best[from].0 = 0.0;
        let mut front = BinaryHeap::from([rank(from, 0.0)]);
        while let Some(entry @ Reverse((_, index))) = front.pop() {
            let (index, cost) = (index as usize, best[index as usize].0);
            if entry != rank(index, cost) {
                continue;
            }
            if goal.map_or(self.is_road[index], |goal| goal == index) {
                let before = |&index: &usize| (index != from).then(|| best[index].1 as usize);
                return Some(std::iter::successors(Some(index), before).collect());
            }
            self.each_move(index, |to, step| {
                if cost + step < best[to].0 {
                    best[to] = (cost + step, index as u32);
                    front.push(rank(to, cost + step));
                }
            });
        }
        None
    }

    /// Adds the stretches of a route that are not road yet.
    fn build(&mut self, from: usize, goal: Option<usize>) {
        let route = self.route(from, goal).unwrap_or_default();
        let last = route.len().saturating_sub(1);
        let breaks =
            (0..route.len()).filter(|&at| at == 0 || at == last || self.is_road[route[at]]);
        for pair in Vec::from_iter(breaks).windows(2) {
            let nodes = &route[pair[0]..=pair[1]];
            let joins = [pair[0], pair[1]].map(|at| self.is_road[route[at]]);
            let is_beside_road = || self.off_road_m(nodes[nodes.len() / 2]) < LEAST_BYPASS_M;
            if joins == [true; 2] && (nodes.len() == 2 || is_beside_road()) {
                continue;
            }
            let mut points: Vec<_> = nodes.iter().map(|&it| self.country.point_m(it)).collect();
            for (end, joins) in [0, nodes.len() - 1].into_iter().zip(joins) {
                if joins {
                    points[end] = self.nearest_road(points[end]);
                }
            }
            for step in nodes.windows(2) {
                let [from, to] = [step[0], step[1]].map(|it| self.country.point_m(it));
                // The thirds are the nodes that a knight's move passes between.
                for share in [0.0, 1.0 / 3.0, 2.0 / 3.0, 1.0] {
                    self.is_road[self.country.nearest(from.lerp(to, share))] = true;
                }
            }
            let line = self.smoothed(points);
            self.roads.push(Road { line, joins });
        }
    }

    /// How far a node is from any road.
    fn off_road_m(&self, node: usize) -> f64 {
        let point_m = self.country.point_m(node);
        self.nearest_road(point_m).distance(point_m)
    }

    fn nearest_road(&self, point_m: DVec2) -> DVec2 {
        let segments = self.roads.iter().flat_map(|road| road.line.segments());
        let feet = segments.map(|it| it.0.lerp(it.1, it.nearest(point_m).0));
        feet.min_by(|a, b| a.distance(point_m).total_cmp(&b.distance(point_m)))
            .unwrap_or(point_m)
    }

    fn smoothed(&self, mut points: Vec<DVec2>) -> Polyline {
        for _ in 0..RELAXATIONS {
            let before = points.clone();
            for (point, three) in points[1..].iter_mut().zip(before.windows(3)) {
                let relaxed = three[1].midpoint(three[0].midpoint(three[2]));
                if self.country.nodes[self.country.nearest(relaxed)].is_open {
                    *point = relaxed;
                }
            }
        }
        for _ in 0..SUBDIVISIONS {
            let cuts =
                (points.windows(2)).flat_map(|it| [0.25, 0.75].map(|t| it[0].lerp(it[1], t)));
            let ends = [points[0], points[points.len() - 1]];
            points = [ends[0]].into_iter().chain(cuts).chain([ends[1]]).collect();
        }
        Polyline::new(points).simplified(TOLERANCE_M)
    }
}
