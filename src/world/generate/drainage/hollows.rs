//! Finds the hollows that can hold lakes.

use super::routing::neighbour_steps;
use crate::world::generate::raster::Raster;

/// A hollow that is nowhere this deep is a marsh, or the noise of a height file.
const LEAST_DEPTH_M: f32 = 1.0;
/// Ground less far under the brim is the shore. It keeps a flat from joining the hollows in it.
const SHORE_DEPTH_M: f32 = 0.1;

/// Nodes that lie together under one brim.
pub struct Hollow {
    pub nodes: Vec<usize>,
    pub level_m: f32,
}

/// Those that cover at least `least_m2`. None touches the border, which is its own brim.
pub fn hollows(heights_m: &Raster<f32>, brims_m: &Raster<f32>, least_m2: f32) -> Vec<Hollow> {
    let (span, mut found) = (heights_m.span, Vec::new());
    let depth_m = |node: usize| brims_m[node] - heights_m[node];
    let mut is_open = Raster::from_fn(span, |node| depth_m(node) > SHORE_DEPTH_M);
    for first in 0..is_open.values.len() {
        if !std::mem::take(&mut is_open[first]) {
            continue;
        }
        let (mut nodes, mut done) = (vec![first], 0);
        while let Some(&node) = nodes.get(done) {
            let around = neighbour_steps(span.side).map(|step| node.wrapping_add(step));
            nodes.extend(
                around
                    .into_iter()
                    .filter(|&next| std::mem::take(&mut is_open[next])),
            );
            done += 1;
        }
        let area_m2 = nodes.len() as f32 * (span.step_m * span.step_m) as f32;
        if area_m2 >= least_m2 && nodes.iter().any(|&node| depth_m(node) >= LEAST_DEPTH_M) {
            let level_m = nodes
                .iter()
                .map(|&node| brims_m[node])
                .fold(f32::MAX, f32::min);
            found.push(Hollow { nodes, level_m });
        }
    }
    found
}
