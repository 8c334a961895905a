//! Follows the drainage to find the courses of streams.

use super::course::Plan;
use crate::scene::Drainage;
use crate::world::generate::drainage::routing::Routing;
use crate::world::generate::grid::Span;
use crate::world::generate::perlin::reseed;

/// With a smaller catchment than this many cells, every hillside would have streams side by side.
const LEAST_CELLS: f32 = 40.0;
/// A tributary of fewer nodes is left out.
const LEAST_NODES: usize = 6;
/// The narrowest stream that level 0 can hold, and the widest river, in metres.
const WIDTH_M: [f32; 2] = [1.5, 200.0];

/// Every stream from its source to its mouth, each after the one that it joins. At a confluence, the
/// stream with the greater catchment goes on.
pub fn trace(span: Span, routing: &Routing, keys: &Drainage, seed: u32) -> Vec<Plan> {
    let catchments = routing.catchments();
    let cell_km2 = (span.step_m * span.step_m * 1e-6) as f32;
    let least_cells = (keys.catchment / cell_km2).max(LEAST_CELLS);
    let mut mains: Vec<Option<u32>> = vec![None; catchments.len()];
    routing.downstream(|node, receiver, _| {
        let is_greater = |main: u32| catchments[node] > catchments[main as usize];
        if catchments[node] >= least_cells && mains[receiver].is_none_or(is_greater) {
            mains[receiver] = Some(node as u32);
        }
    });
    let mut plans = Vec::new();
    routing.upstream(|last, mouth, _| {
        let is_outlet = routing.receivers[mouth] as usize == mouth;
        if catchments[last] < least_cells || (mains[mouth] == Some(last as u32) && !is_outlet) {
            return;
        }
        let width_m = |node: usize| {
            (keys.width * (catchments[node] * cell_km2).sqrt()).clamp(WIDTH_M[0], WIDTH_M[1])
        };
        let nodes = std::iter::successors(Some(last), |&node| Some(mains[node]? as usize));
        let mut points = vec![(span.node_m(mouth), width_m(last))];
        points.extend(nodes.map(|node| (span.node_m(node), width_m(node))));
        points.reverse();
        if points.len() >= LEAST_NODES {
            let seed = reseed(seed, last as u32);
            plans.push(Plan::found(
                points,
                span.step_m,
                keys.meander,
                !is_outlet,
                seed,
            ));
        }
    });
    plans
}
