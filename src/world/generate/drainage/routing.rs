//! Finds where the water of each node goes, across hollows too.
//!
//! It is the Priority-Flood of Barnes, Lehman and Mulla (2014) with a bucket queue: the land is flooded
//! from its outlets, lowest node first. A node drains to its steepest neighbour that was flooded before
//! it, or else, on the way out of a hollow, to the one from which the flood came.

use std::f32::consts::SQRT_2;

use crate::world::generate::raster::Raster;

/// Marks the end of a list, or a node that the flood has not reached.
const NONE: u32 = u32::MAX;
/// One over the distance to a straight neighbour and to a diagonal one.
const PER_CELL: [f32; 2] = [1.0, 1.0 / SQRT_2];

/// A forest of nodes, each tree with an outlet at its root.
pub struct Routing {
    side: usize,
    /// Every node, each after the one that it drains to.
    order: Vec<u32>,
    /// The neighbour that each node drains to. An outlet drains to itself.
    pub receivers: Vec<u32>,
}

impl Routing {
    /// The outlets are the border and all below `sea_m`.
    pub fn new(heights_m: &Raster<f32>, sea_m: f32) -> Self {
        Self::with_descents(heights_m, sea_m, |_| {})
    }

    /// As [`Self::new`], telling `found` how each node that is no outlet drains, from the outlets up.
    #[inline(always)]
    pub fn with_descents(
        heights_m: &Raster<f32>,
        sea_m: f32,
        mut found: impl FnMut(&Flooded),
    ) -> Self {
        let (side, heights_m) = (heights_m.span.side, &heights_m.values[..]);
        let count = heights_m.len();
        let mut queue = BucketQueue::new(heights_m);
        let mut receivers = vec![NONE; count];
        for z in 0..side {
            for x in 0..side {
                let node = z * side + x;
                if x == 0 || z == 0 || x == side - 1 || z == side - 1 || heights_m[node] < sea_m {
                    receivers[node] = node as u32;
                    queue.push(node, heights_m[node]);
                }
            }
        }
        // A node that is not flooded yet is too high to drain to.
        let mut flooded_m = vec![f32::INFINITY; count];
        let mut order = Vec::with_capacity(count);
        let steps = neighbour_steps(side);
        while let Some(node) = queue.pop() {
            let (height_m, is_outlet) = (heights_m[node], receivers[node] == node as u32);
            let (mut steepest_m, mut best, mut way) = (0.0, None, 0);
            while way < steps.len() {
                // A step off the east or west side lands on the other, which is an outlet already.
                let next = node.wrapping_add(steps[way]);
                if next < count {
                    let fall_m = (height_m - flooded_m[next]) * PER_CELL[way % 2];
                    if fall_m > steepest_m {
                        (steepest_m, best) = (fall_m, Some(way));
                    } else if receivers[next] == NONE {
                        receivers[next] = node as u32;
                        queue.push(next, heights_m[next]);
                    }
                }
                way += 1;
            }
            flooded_m[node] = height_m;
            order.push(node as u32);
            if !is_outlet {
                if let Some(way) = best {
                    receivers[node] = node.wrapping_add(steps[way]) as u32;
                }
                found(&Flooded {
                    node,
                    receiver: receivers[node] as usize,
                    way: best,
                    steps: &steps,
                    heights_m: &flooded_m,
                });
            }
        }
        Self {
            side,
            order,
            receivers,
        }
    }

    /// Calls `visit` with each node that is no outlet, its receiver, and the cells between them. A
    /// node comes after its receiver.
    #[inline(always)]
    pub fn upstream(&self, mut visit: impl FnMut(usize, usize, f32)) {
        for &node in &self.order {
            self.visit(node as usize, &mut visit);
        }
    }

    /// As [`Self::upstream`], but a node comes before its receiver.
    #[inline(always)]
    pub fn downstream(&self, mut visit: impl FnMut(usize, usize, f32)) {
        for &node in self.order.iter().rev() {
            self.visit(node as usize, &mut visit);
        }
    }

    #[inline(always)]
    fn visit(&self, node: usize, visit: &mut impl FnMut(usize, usize, f32)) {
        let receiver = self.receivers[node] as usize;
        let apart = node.abs_diff(receiver);
        if apart != 0 {
            let is_straight = apart == 1 || apart == self.side;
            visit(node, receiver, if is_straight { 1.0 } else { SQRT_2 });
        }
    }

    /// How many nodes drain through each, itself included.
    pub fn catchments(&self) -> Vec<f32> {
        let mut cells = vec![1.0; self.order.len()];
        self.downstream(|node, receiver, _| cells[receiver] += cells[node]);
        cells
    }

    /// The heights with every hollow full to its brim.
    pub fn brims_m(&self, heights_m: &Raster<f32>) -> Raster<f32> {
        let mut brims_m = heights_m.clone();
        self.upstream(|node, receiver, _| brims_m[node] = brims_m[node].max(brims_m[receiver]));
        brims_m
    }

    /// Passes `loads` downhill, sharing each among all the lower neighbours by their slopes (Quinn and
    /// others 1991), so that it spreads over cones and gathers in hollows. `leave` is given each node,
    /// its steepest fall to a cell and its load, and returns what goes on.
    pub fn spread(
        &self,
        brims_m: &Raster<f32>,
        loads: &mut [f32],
        mut leave: impl FnMut(usize, f32, f32) -> f32,
    ) {
        let steps = neighbour_steps(self.side);
        let mut is_done = vec![false; loads.len()];
        self.downstream(|node, receiver, _| {
            let (mut falls_m, mut total_m, mut steepest_m) = ([0.0; 8], 0.0, 0.0f32);
            for way in 0..steps.len() {
                let next = node.wrapping_add(steps[way]);
                let fall_m = (brims_m[node] - brims_m[next]) * PER_CELL[way % 2];
                if fall_m > 0.0 && !is_done[next] {
                    falls_m[way] = fall_m;
                    total_m += fall_m;
                    steepest_m = steepest_m.max(fall_m);
                }
            }
            is_done[node] = true;
            let load = leave(node, steepest_m, loads[node]);
            if total_m == 0.0 {
                loads[receiver] += load;
                return;
            }
            for way in 0..steps.len() {
                loads[node.wrapping_add(steps[way])] += load * (falls_m[way] / total_m);
            }
        });
    }
}

/// A node that the flood has just reached.
pub struct Flooded<'a> {
    node: usize,
    receiver: usize,
    /// Which neighbour the receiver is, unless the node climbs to it.
    way: Option<usize>,
    steps: &'a [usize; 8],
    heights_m: &'a [f32],
}

/// The line of steepest descent from a node, which passes between two of its neighbours.
#[derive(Clone, Copy)]
pub struct Descent {
    pub node: u32,
    pub straight: u32,
    pub diagonal: u32,
    /// How far from the first to the second it passes, from 0 to 1.
    pub aside: f32,
}

impl Flooded<'_> {
    /// Tarboton's D-infinity (1997). Cut along eight directions alone, valleys would follow the lattice.
    #[inline(always)]
    pub fn descent(&self) -> Descent {
        let Self {
            node, heights_m, ..
        } = *self;
        let (mut straight, mut diagonal, mut aside) = (self.receiver, self.receiver, 0.0);
        if let Some(way) = self.way {
            let left = node.wrapping_add(self.steps[(way + 7) % 8]);
            let right = node.wrapping_add(self.steps[(way + 1) % 8]);
            let beside = if heights_m[left] < heights_m[right] {
                left
            } else {
                right
            };
            if heights_m[beside] < heights_m[node] {
                *(if way % 2 == 0 {
                    &mut diagonal
                } else {
                    &mut straight
                }) = beside;
                let ahead_m = heights_m[node] - heights_m[straight];
                aside = (heights_m[straight] - heights_m[diagonal]) / ahead_m;
            } else {
                aside = (way % 2) as f32;
            }
        }
        Descent {
            node: node as u32,
            straight: straight as u32,
            diagonal: diagonal as u32,
            aside: aside.clamp(0.0, 1.0),
        }
    }
}

/// What to add to an index, wrapping, for each neighbour in turn. Those at odd places are diagonal.
pub fn neighbour_steps(side: usize) -> [usize; 8] {
    let row = side as isize;
    [1, row + 1, row, row - 1, -1, -1 - row, -row, 1 - row].map(|step| step as usize)
}

/// Nodes by height, in even steps. Each step is a queue of its own.
struct BucketQueue {
    lowest_m: f32,
    buckets_per_m: f32,
    /// The first and last node of each bucket.
    ends: Vec<[u32; 2]>,
    next: Vec<u32>,
    /// All buckets below this are empty.
    first: usize,
}

impl BucketQueue {
    /// More buckets than this would no longer fit a processor's cache.
    const MAX_BUCKETS: usize = 1 << 16;

    fn new(heights_m: &[f32]) -> Self {
        let (mut lowest_m, mut highest_m) = (f32::MAX, f32::MIN);
        for &height_m in heights_m {
            (lowest_m, highest_m) = (lowest_m.min(height_m), highest_m.max(height_m));
        }
        let buckets = heights_m.len().min(Self::MAX_BUCKETS);
        Self {
            lowest_m,
            buckets_per_m: (buckets - 1) as f32 / (highest_m - lowest_m).max(1.0),
            ends: vec![[NONE; 2]; buckets + 1],
            next: vec![NONE; heights_m.len()],
            first: 0,
        }
    }

    #[inline(always)]
    fn push(&mut self, node: usize, height_m: f32) {
        let bucket = ((height_m - self.lowest_m) * self.buckets_per_m) as usize;
        let ends = &mut self.ends[bucket];
        match ends[0] {
            NONE => ends[0] = node as u32,
            _ => self.next[ends[1] as usize] = node as u32,
        }
        ends[1] = node as u32;
        self.first = self.first.min(bucket);
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<usize> {
        while self.ends.get(self.first)?[0] == NONE {
            self.first += 1;
        }
        let node = self.ends[self.first][0] as usize;
        self.ends[self.first][0] = self.next[node];
        Some(node)
    }
}
