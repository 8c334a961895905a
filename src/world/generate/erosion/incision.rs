//! Cuts valleys by the stream power law, from coarse lattices to fine.
//!
//! A node sinks at a rate of its slope times the root of its catchment, solved implicitly as by Braun and
//! Willett (2013). Each lattice starts from the last one's result and adds the next order of tributaries,
//! as in Schott and others (2024), so that few steps are taken on the finest. Lengths are in cells, and
//! the rates were chosen by eye, beside shaded relief maps.

use glam::{DVec3, Vec2};

use super::Settings;
use super::smoothing::{blurred, relax};
use crate::math::hash::{mix, unit2, value_noise_3d};
use crate::math::smoothstep;
use crate::world::generate::drainage::routing::Routing;
use crate::world::generate::perlin::{Octave, fractal, reseed};
use crate::world::generate::raster::Raster;

/// What is done on one lattice.
struct Stage {
    steps: u32,
    /// What a node with no catchment loses of its fall in a step: in hills, and in mountains.
    erodibility: [f32; 2],
    /// The rate of soil creep, which rounds crests: in hills, and in mountains.
    creep: [f32; 2],
    /// The share of the lost rock that the crust gives back by rising.
    rebound: f32,
}

/// From the finest lattice to the coarsest.
#[rustfmt::skip]
const STAGES: [Stage; 4] = [
    Stage { steps: 6, erodibility: [0.02, 0.04], creep: [0.4, 0.03], rebound: 0.5 },
    Stage { steps: 12, erodibility: [0.06, 0.035], creep: [0.03, 0.015], rebound: 0.7 },
    Stage { steps: 24, erodibility: [0.05, 0.03], creep: [0.01, 0.01], rebound: 0.8 },
    Stage { steps: 30, erodibility: [0.045, 0.022], creep: [0.004, 0.004], rebound: 0.9 },
];
/// The side of the square is a multiple of this many cells, so that all lattices share its border.
pub const BLOCK_CELLS: usize = 1 << (STAGES.len() - 1);
/// Land is hills up to the first of these mean gradients, and mountains from the second.
const MOUNTAIN_GRADIENT: [f32; 2] = [0.2, 0.7];
/// No river is cut to a lesser gradient.
const LEAST_GRADIENT: f32 = 0.0015;

/// The land after incision. `progress` is told the share that is done.
pub fn incise(source_m: &Raster<f32>, settings: &Settings, progress: &dyn Fn(f32)) -> Raster<f32> {
    let step_work = |level: usize| 1.0 / (1 << (2 * level)) as f32;
    let work = |level: usize| STAGES[level].steps as f32 * step_work(level);
    let (total, mut done) = ((0..STAGES.len()).map(work).sum::<f32>(), 0.0);
    let heights_m = incise_level(source_m, 0, settings, &mut |level| {
        done += step_work(level);
        progress(done / total);
    });
    /// A last, slight bend, for the gullies of the finest lattice.
    const BEND: Bend = Bend {
        size_cells: 5.0,
        reach_cells: 0.6,
    };
    let mut heights_m = BEND.apply(&heights_m, settings, settings.seed);
    breach(&mut heights_m, settings, &settings.inland(source_m.span));
    heights_m
}

fn incise_level(
    source_m: &Raster<f32>,
    level: usize,
    settings: &Settings,
    on_step: &mut dyn FnMut(usize),
) -> Raster<f32> {
    /// The share of the source's own detail that each finer lattice takes up. More would dam its valleys.
    const DETAIL: f32 = 0.45;
    /// Straightened by a coarse lattice, valleys are bent again before the next.
    const BEND: Bend = Bend {
        size_cells: 9.0,
        reach_cells: 1.2,
    };
    /// The crust is stiff: it rises evenly over two to this power of cells, and in every third step.
    const CRUST_HALVINGS: u32 = 3;
    const REBOUND_STEPS: u32 = 3;

    let (span, stage) = (source_m.span, &STAGES[level]);
    let (seed, inland) = (reseed(settings.seed, level as u32), settings.inland(span));
    let mut heights_m = source_m.clone();
    if level + 1 < STAGES.len() {
        let before_m = source_m.halved(span.every_other());
        let after_m = incise_level(&before_m, level + 1, settings, on_step).refined(span);
        for (node, before_m) in before_m.refined(span).into_iter().enumerate() {
            let detail = 1.0 - (1.0 - DETAIL) * inland[node];
            heights_m[node] = after_m[node] + (source_m[node] - before_m) * detail;
        }
        heights_m = BEND.apply(&heights_m, settings, seed);
    } else {
        uplift(&mut heights_m, settings);
    }
    let rock = Rock::roughen(&mut heights_m, stage, settings, &inland, seed);
    breach(&mut heights_m, settings, &inland);
    let start_m = heights_m.clone();
    for step in 1..=stage.steps {
        if step % REBOUND_STEPS == 0 && step + 1 < stage.steps {
            let lost_m = Raster::from_fn(span, |node| start_m[node] - heights_m[node]);
            for (node, lost_m) in blurred(lost_m, CRUST_HALVINGS).into_iter().enumerate() {
                let rise_m = lost_m.max(0.0) * stage.rebound * inland[node];
                heights_m[node] += rise_m * settings.ashore(heights_m[node], rise_m);
            }
        }
        cut(&mut heights_m, settings, &rock);
        relax(&mut heights_m, &rock.creep);
        on_step(level);
    }
    heights_m
}

/// Raises the land by about the height of its hills, so that rivers have that much to cut into.
fn uplift(heights_m: &mut Raster<f32>, settings: &Settings) {
    /// Hills are as high as their gradient, up to this one, makes them over so many cells.
    const MAX_GRADIENT: f32 = 0.12;
    const RUN_CELLS: f32 = 5.0;
    /// The rise starts over this many margins, or it would stand round the square as a rampart.
    const MARGINS: f32 = 3.0;
    let span = heights_m.span;
    let run_m = RUN_CELLS * span.step_m as f32 * settings.strength.min(1.0);
    for (node, gradient) in blurred(heights_m.steepness(), 3).into_iter().enumerate() {
        let inset_m = span.inset_m(span.node_m(node));
        let inland = smoothstep(0.0, MARGINS * settings.margin_m, inset_m);
        let rise_m = run_m * gradient.clamp(0.0, MAX_GRADIENT) * inland;
        heights_m[node] += rise_m * settings.ashore(heights_m[node], rise_m);
    }
}

/// A smooth sideways shift of the land.
struct Bend {
    size_cells: f32,
    reach_cells: f32,
}

impl Bend {
    fn apply(&self, heights_m: &Raster<f32>, settings: &Settings, seed: u32) -> Raster<f32> {
        let span = heights_m.span;
        let octave = |axis| Octave::new(self.size_cells * span.step_m as f32, reseed(seed, axis));
        let [x, z] = [10, 11].map(|axis| fractal(&[(octave(axis), self.reach_cells)], span));
        let inland = settings.inland(span);
        Raster::from_fn(span, |node| {
            let own = Vec2::new((node % span.side) as f32, (node / span.side) as f32);
            heights_m.cubic(own + Vec2::new(x[node], z[node]) * inland[node])
        })
    }
}

/// How each node of one lattice yields.
#[derive(Default)]
struct Rock {
    erodibility: Vec<f32>,
    /// The most that it can stand above the ground a cell away.
    steepest_m: Vec<f32>,
    creep: Vec<f32>,
}

impl Rock {
    /// Beds of hard and soft rock are this wide and this thick, in cells.
    const BED_CELLS: DVec3 = DVec3::new(7.0, 2.5, 7.0);
    /// What the hardest rock takes off the erodibility, and adds to the tangent of the talus angle.
    const HARD_RESISTANCE: f32 = 0.5;
    const HARD_STEEPNESS: f32 = 0.7;
    /// Bumps of this share of a cell's rise start the gullies of a smooth slope.
    const BUMPS: f32 = 0.15;
    /// What is left of erosion at the border, where rivers must still get through.
    const AT_BORDER: f32 = 0.1;

    fn roughen(
        heights_m: &mut Raster<f32>,
        stage: &Stage,
        settings: &Settings,
        inland: &[f32],
        seed: u32,
    ) -> Self {
        let (span, mut rock) = (heights_m.span, Self::default());
        let (cell_m, strength) = (span.step_m as f32, settings.strength);
        for (node, gradient) in blurred(heights_m.steepness(), 2).into_iter().enumerate() {
            let point_m = span.node_m(node);
            let point_m = DVec3::new(point_m.x, heights_m[node].into(), point_m.y);
            let hardness = value_noise_3d(point_m / (Self::BED_CELLS * span.step_m), seed);
            let mountain = smoothstep(MOUNTAIN_GRADIENT[0], MOUNTAIN_GRADIENT[1], gradient);
            let here = |[hills, mountains]: [f32; 2]| hills + (mountains - hills) * mountain;
            let bump = 2.0 * unit2(mix(node as u32 ^ seed)).x - 1.0;
            heights_m[node] +=
                bump * Self::BUMPS * cell_m * gradient.min(settings.talus) * inland[node];
            let exposure = inland[node].max(Self::AT_BORDER);
            let softness = 1.0 - Self::HARD_RESISTANCE * hardness;
            let cliff = 1.0 + Self::HARD_STEEPNESS * smoothstep(-0.4, 0.8, hardness);
            (rock.erodibility).push(here(stage.erodibility) * strength * softness * exposure);
            (rock.steepest_m).push(cell_m * settings.talus * cliff / exposure);
            (rock.creep).push(here(stage.creep) * strength.min(1.0) * inland[node]);
        }
        rock
    }
}

/// Cuts a way out of every hollow. Land that is too low to drain to its outlet is lifted, hills and all.
fn breach(heights_m: &mut Raster<f32>, settings: &Settings, inland: &[f32]) {
    /// Blurring halves the lift of a hollow's middle; this gives most of that back.
    const LIFT: f32 = 1.5;
    let (span, routing) = (heights_m.span, Routing::new(heights_m, settings.sea_m));
    let least_m = LEAST_GRADIENT * span.step_m as f32;
    let mut floors_m = heights_m.clone();
    let mut lack_m = Raster::filled(span, 0.0);
    routing.upstream(|node, receiver, cells| {
        floors_m[node] = floors_m[receiver].max(settings.sea_m) + least_m * cells;
        lack_m[node] = (floors_m[node] - heights_m[node]).max(0.0);
    });
    for (node, lack_m) in blurred(lack_m, 2).into_iter().enumerate() {
        let rise_m = LIFT * lack_m.max(0.0) * inland[node];
        heights_m[node] += rise_m * settings.ashore(heights_m[node], rise_m);
    }
    routing.downstream(|node, receiver, cells| {
        heights_m[node] = heights_m[node].max(floors_m[node]);
        let wanted_m = (heights_m[node] - least_m * cells).max(floors_m[receiver]);
        heights_m[receiver] = heights_m[receiver].min(wanted_m);
    });
}

/// One step of incision, and of thermal erosion: rock that stands too steeply falls away.
fn cut(heights_m: &mut Raster<f32>, settings: &Settings, rock: &Rock) {
    /// The share of a hollow that silts up in a step, and of a cliff's excess that falls.
    const SILTING: f32 = 0.3;
    const ROCKFALL: f32 = 0.6;
    /// Beyond a catchment this wide, a river's power grows faster than the law has it. Great rivers
    /// then reach their grade in the few steps that there are.
    const TRUNK_M: f32 = 1500.0;

    let mut descents = Vec::with_capacity(heights_m.values.len());
    Routing::with_descents(heights_m, settings.sea_m, |it| descents.push(it.descent()));
    let mut catchments = vec![1.0f32; heights_m.values.len()];
    for descent in descents.iter().rev() {
        let cells = catchments[descent.node as usize];
        catchments[descent.straight as usize] += cells * (1.0 - descent.aside);
        catchments[descent.diagonal as usize] += cells * descent.aside;
    }
    let cell_m = heights_m.span.step_m as f32;
    for descent in &descents {
        let (node, aside) = (descent.node as usize, descent.aside);
        let cells = (1.0 + aside * aside).sqrt();
        let straight_m = heights_m[descent.straight as usize];
        let below_m = straight_m + aside * (heights_m[descent.diagonal as usize] - straight_m);
        let below_m = below_m.max(settings.sea_m);
        let fall_m = heights_m[node] - below_m - LEAST_GRADIENT * cell_m * cells;
        if fall_m <= 0.0 {
            heights_m[node] -= SILTING * fall_m;
            continue;
        }
        let width_cells = catchments[node].sqrt();
        let discharge = width_cells * (1.0 + width_cells * cell_m / TRUNK_M);
        let left_m = fall_m / (1.0 + rock.erodibility[node] * discharge / cells);
        let excess_m = (left_m - rock.steepest_m[node] * cells).max(0.0);
        heights_m[node] -= fall_m - left_m + ROCKFALL * excess_m;
    }
}
