//! Lays down what erosion has loosened: scree under cliffs, and alluvium in valleys.

use super::Settings;
use super::smoothing::relax;
use crate::math::smoothstep;
use crate::world::generate::drainage::hollows::hollows;
use crate::world::generate::drainage::routing::Routing;
use crate::world::generate::raster::Raster;

/// Adds the deposits to `heights_m`, and returns how thick they lie.
pub fn deposit(heights_m: &mut Raster<f32>, settings: &Settings) -> Raster<f32> {
    let inland = settings.inland(heights_m.span);
    let mut thickness_m = lay_scree(heights_m, settings, &inland);
    let before_m = heights_m.clone();
    let alluvium_m = lay_alluvium(heights_m, settings, &inland);
    fill_hollows(heights_m, settings);
    for (node, thickness_m) in thickness_m.values.iter_mut().enumerate() {
        *thickness_m += alluvium_m[node]
            .max(heights_m[node] - before_m[node])
            .max(0.0);
    }
    thickness_m
}

/// Ground steeper than the talus angle sheds stones, which come to rest where it is gentler.
fn lay_scree(heights_m: &mut Raster<f32>, settings: &Settings, inland: &[f32]) -> Raster<f32> {
    /// The share of its excess that a cliff sheds, and the share of the stones that stop in a cell.
    const SHED: f32 = 0.15;
    const SETTLING: f32 = 0.35;
    /// Scree this thick, in cells, hides the form of the rock under it.
    const HIDES_CELLS: f32 = 0.1;
    /// Just under the rate at which relaxing would ring.
    const SMOOTHING: f32 = 0.8;

    let (span, routing) = (heights_m.span, Routing::new(heights_m, settings.sea_m));
    let (cell_m, count) = (span.step_m as f32, inland.len());
    let mut scree_m = Raster::filled(span, 0.0);
    routing.spread(heights_m, &mut vec![0.0; count], |node, fall_m, load_m| {
        let room_m = settings.talus * cell_m - fall_m;
        if room_m < 0.0 {
            return load_m - SHED * settings.deposit * room_m;
        }
        let left_m = (SETTLING * load_m).min(room_m);
        scree_m[node] = left_m * inland[node];
        load_m - left_m
    });
    relax(&mut scree_m, &vec![SMOOTHING; count]);
    let rates = Raster::from_fn(span, |node| {
        heights_m[node] += scree_m[node];
        SMOOTHING * smoothstep(0.0, HIDES_CELLS * cell_m, scree_m[node])
    });
    for _ in 0..2 {
        relax(heights_m, &rates.values);
    }
    scree_m
}

/// Streams drop their load where they slacken, and it spreads from there: into a fan where a valley
/// opens, and a flat floor where it does not. Such forms are broad, so every other node is enough.
fn lay_alluvium(heights_m: &mut Raster<f32>, settings: &Settings, inland: &[f32]) -> Vec<f32> {
    /// Steps of spreading. It reaches about the root of this many cells.
    const SPREADING_STEPS: u32 = 48;
    /// Alluvium this thick, in cells, hides the form of the rock under it.
    const HIDES_CELLS: f32 = 0.12;

    let span = heights_m.span;
    let bed_m = heights_m.halved(span.every_other());
    let mut silt_m = dropped_loads(&bed_m, settings);
    for _ in 0..SPREADING_STEPS {
        spread(&mut silt_m, &bed_m);
    }
    let top_m = Raster::from_fn(bed_m.span, |node| bed_m[node] + silt_m[node]).refined(span);
    let silt_m = silt_m.refined(span);
    for node in 0..silt_m.len() {
        let cover = smoothstep(0.0, HIDES_CELLS * span.step_m as f32, silt_m[node]);
        heights_m[node] += (top_m[node] - heights_m[node]) * cover * inland[node];
    }
    silt_m
}

fn dropped_loads(bed_m: &Raster<f32>, settings: &Settings) -> Raster<f32> {
    /// What ground of gradient 1 yields, in cells of depth. It goes with the gradient's square.
    const YIELD_CELLS: f32 = 0.015;
    /// A stream drops nothing above this gradient, and this share of its load in a level cell.
    const FAN_GRADIENT: f32 = 0.22;
    const SETTLING: f32 = 0.12;
    /// No one node takes more, in cells of depth.
    const MAX_DROP_CELLS: f32 = 1.5;
    /// A flood plain gets this many cells of depth for each cell of its catchment's width, within these.
    const FLOOD_CELLS: f32 = 0.005;
    const FLOOD_WIDTH_CELLS: [f32; 2] = [5.0, 60.0];

    let (span, routing) = (bed_m.span, Routing::new(bed_m, settings.sea_m));
    let (cell_m, catchments, inland) = (
        span.step_m as f32,
        routing.catchments(),
        settings.inland(span),
    );
    let (mut loads, mut dropped_m) = (vec![0.0; inland.len()], Raster::filled(span, 0.0));
    routing.downstream(|node, receiver, cells| {
        let gradient = ((bed_m[node] - bed_m[receiver]) / (cells * cell_m)).clamp(0.0, 1.0);
        let load = loads[node] + YIELD_CELLS * gradient * gradient;
        let slack = smoothstep(FAN_GRADIENT, 0.0, gradient);
        let left = (load * SETTLING * slack).min(MAX_DROP_CELLS);
        let [least, most] = FLOOD_WIDTH_CELLS;
        let flood = slack * FLOOD_CELLS * (catchments[node].sqrt().clamp(least, most) - least);
        dropped_m[node] = (left + flood) * cell_m * settings.deposit * inland[node];
        loads[receiver] += load - left;
    });
    dropped_m
}

/// One step of diffusion, in which only silt moves and no node gives more than it has.
fn spread(silt_m: &mut Raster<f32>, bed_m: &Raster<f32>) {
    /// Just under a quarter, at which four neighbours would take it all.
    const RATE: f32 = 0.22;
    let (side, before_m) = (bed_m.span.side, silt_m.values.clone());
    for z in 1..side - 1 {
        for node in z * side + 1..(z + 1) * side - 1 {
            let top_m = bed_m[node] + before_m[node];
            let gain_m = |next: usize| {
                (bed_m[next] + before_m[next] - top_m)
                    .min(before_m[next])
                    .max(-before_m[node])
            };
            silt_m[node] += RATE
                * (gain_m(node - 1) + gain_m(node + 1) + gain_m(node - side) + gain_m(node + side));
        }
    }
}

/// Silts up the hollows that deposits have dammed, but for those that are to hold lakes.
fn fill_hollows(heights_m: &mut Raster<f32>, settings: &Settings) {
    /// What is filled still falls by this much to the metre.
    const GRADIENT: f32 = 0.001;
    /// A dam alone makes a lake too shallow to hide its bed, so it is this many times as deep.
    const SCOUR: f32 = 3.0;
    const MAX_SCOUR_M: f32 = 12.0;

    let routing = Routing::new(heights_m, settings.sea_m);
    let mut is_lake = vec![false; heights_m.values.len()];
    if let Some(least_m2) = settings.lake_m2 {
        for lake in hollows(heights_m, &routing.brims_m(heights_m), least_m2) {
            for node in lake.nodes {
                is_lake[node] = true;
                heights_m[node] -=
                    ((SCOUR - 1.0) * (lake.level_m - heights_m[node])).min(MAX_SCOUR_M);
            }
        }
    }
    let (mut levels_m, rise_m) = (heights_m.clone(), GRADIENT * heights_m.span.step_m as f32);
    routing.upstream(|node, receiver, cells| {
        if is_lake[node] {
            levels_m[node] = levels_m[receiver];
        } else {
            levels_m[node] = levels_m[node].max(levels_m[receiver] + rise_m * cells);
            heights_m[node] = levels_m[node];
        }
    });
}
