//! The wood of a tree as a graph. It grows by the rule of Cuntz, Forstner, Borst and Häusser ("One
//! rule to grow them all", 2010): a new point joins where new wood and the path from the root
//! together cost least. Radii follow the pipe model of Shinozaki and others (1964).

use glam::Vec3;

use crate::math::rng::Rng;
use crate::model::Swing;

/// A limb swings fully this far from its stem.
const FULL_SWING_M: f32 = 7.0;
/// The cost of a metre of path along a limb, against one of new wood. It is the cosine of the angle
/// at which branches part from the limb.
const LIMB_BALANCE: f32 = 0.62;
/// No twig is thinner than this.
const LEAST_RADIUS_M: f32 = 0.003;

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub position_m: Vec3,
    /// The unit direction from its parent.
    pub heading: Vec3,
    pub parent: usize,
    /// What the path from the root adds to the cost of joining here.
    cost_m: f32,
    /// The length of the path from the stem, which is 0 on the stem.
    out_m: f32,
    phase: f32,
    /// How much more wood it has borne than it bears now, as a length.
    pub shed_m: f32,
    pub is_dead: bool,
}

impl Node {
    pub fn swing(&self) -> Swing {
        Swing {
            reach: (self.out_m / FULL_SWING_M).powf(1.5).min(1.0),
            phase: self.phase,
        }
    }
}

/// How a new branch runs from its fork to its end.
#[derive(Clone, Copy)]
pub(super) struct Course {
    /// The distance between its nodes.
    pub step_m: f32,
    /// How far it strays at each node, as a share of the step.
    pub crook: f32,
    /// How far its middle lies above the straight line, as a share of its level span.
    pub arch: f32,
}

/// A point on the centre line of a limb.
#[derive(Clone, Copy)]
pub(super) struct Knot {
    pub position_m: Vec3,
    pub radius_m: f32,
    pub swing: Swing,
    pub is_dead: bool,
}

/// Every node comes after its parent. The first is the root.
pub(super) struct Skeleton {
    pub nodes: Vec<Node>,
}

impl Skeleton {
    pub fn new(root_m: Vec3) -> Self {
        let root = Node {
            position_m: root_m,
            heading: Vec3::Y,
            parent: 0,
            cost_m: 0.0,
            out_m: 0.0,
            phase: 0.0,
            shed_m: 0.0,
            is_dead: false,
        };
        Self { nodes: vec![root] }
    }

    /// Adds a node of a limb, and returns its index.
    pub fn push(&mut self, parent: usize, position_m: Vec3, rng: &mut Rng) -> usize {
        let from = self.nodes[parent];
        let span_m = position_m - from.position_m;
        // All of a limb shares one phase, or the wind would pull its forks apart.
        let phase = match from.out_m == 0.0 {
            true => rng.between(0.0, 1.0),
            false => from.phase,
        };
        self.nodes.push(Node {
            position_m,
            heading: span_m.normalize_or(from.heading),
            parent,
            cost_m: from.cost_m + LIMB_BALANCE * span_m.length(),
            out_m: from.out_m + span_m.length(),
            phase,
            shed_m: 0.0,
            is_dead: from.is_dead,
        });
        self.nodes.len() - 1
    }

    /// Makes the nodes from `first` on a stem, which does not swing, and from which limbs part at
    /// the angle whose cosine is `balance`.
    pub fn make_stem(&mut self, first: usize, balance: f32) {
        for index in first..self.nodes.len() {
            let from = self.nodes[self.nodes[index].parent];
            let node = &mut self.nodes[index];
            node.cost_m = from.cost_m + balance * from.position_m.distance(node.position_m);
            node.out_m = 0.0;
        }
    }

    /// The one of `candidates` from which `target_m` is cheapest to reach.
    pub fn best_fork(&self, candidates: impl Iterator<Item = usize>, target_m: Vec3) -> usize {
        let cost_m = |index: usize| {
            let node = &self.nodes[index];
            (node.cost_m + node.position_m.distance(target_m), index)
        };
        let best = candidates.map(cost_m).min_by(|a, b| a.0.total_cmp(&b.0));
        best.map_or(0, |best| best.1)
    }

    /// Grows a branch from `fork` to `target_m`, and returns its last node.
    pub fn reach(&mut self, fork: usize, target_m: Vec3, course: Course, rng: &mut Rng) -> usize {
        let start_m = self.nodes[fork].position_m;
        let span_m = target_m - start_m;
        let steps = (span_m.length() / course.step_m).ceil().max(1.0);
        let bow_m = Vec3::Y * course.arch * span_m.with_y(0.0).length();
        let stride_m = course.crook * span_m.length() / steps;
        // A random walk with some momentum, pulled back so that it ends where it should.
        let (mut drift, mut stray_m) = (Vec3::ZERO, Vec3::ZERO);
        let strays_m: Vec<Vec3> = (0..steps as usize)
            .map(|_| {
                drift = drift * 0.45 + rng.direction();
                stray_m += drift * stride_m;
                stray_m
            })
            .collect();
        let mut last = fork;
        for (step, aside_m) in (1..).zip(strays_m) {
            let along = step as f32 / steps;
            let line_m = start_m + span_m * along + bow_m * 4.0 * along * (1.0 - along);
            last = self.push(last, line_m + aside_m - stray_m * along, rng);
        }
        last
    }

    /// The point that lies `back_m` towards the root from a node, and the node just beyond it.
    pub fn behind(&self, index: usize, back_m: f32) -> (Vec3, &Node) {
        let node = &self.nodes[index];
        let length_m = node.position_m.distance(self.nodes[node.parent].position_m);
        if back_m <= length_m || index == 0 {
            return (node.position_m - node.heading * back_m.min(length_m), node);
        }
        self.behind(node.parent, back_m - length_m)
    }

    /// The graph as lines, each of which follows the thickest way at every fork. The first is the
    /// trunk. A cross-section is in proportion to the length of wood that it bears.
    pub fn limbs(&self, trunk_radius_m: f32) -> Vec<Vec<Knot>> {
        let mut borne_m: Vec<f32> = self.nodes.iter().map(|node| node.shed_m).collect();
        let mut heir: Vec<Option<usize>> = vec![None; self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate().skip(1).rev() {
            let length_m = node.position_m.distance(self.nodes[node.parent].position_m);
            borne_m[node.parent] += borne_m[index] + length_m;
            if heir[node.parent].is_none_or(|other| borne_m[other] < borne_m[index]) {
                heir[node.parent] = Some(index);
            }
        }
        let knot = |index: usize, borne: f32| Knot {
            position_m: self.nodes[index].position_m,
            radius_m: (trunk_radius_m * (borne / borne_m[0]).sqrt()).max(LEAST_RADIUS_M),
            swing: self.nodes[index].swing(),
            is_dead: self.nodes[index].is_dead,
        };
        let limb = |(first, node): (usize, &Node)| {
            let line = std::iter::successors(Some(first), |&index| heir[index]);
            let length_m = node.position_m.distance(self.nodes[node.parent].position_m);
            let fork = (first > 0).then(|| knot(node.parent, borne_m[first] * 1.2 + length_m));
            let knots = line.map(|index| knot(index, borne_m[index]));
            fork.into_iter().chain(knots).collect()
        };
        (self.nodes.iter().enumerate())
            .filter(|(index, node)| heir[node.parent] != Some(*index))
            .map(limb)
            .collect()
    }
}
