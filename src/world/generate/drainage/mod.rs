//! How much water passes each point of a square of land, and how wet that leaves it.

pub mod hollows;
pub mod routing;

use glam::Vec2;

use self::routing::Routing;
use super::raster::{Pyramid, Raster};
use crate::math::smoothstep;

/// The flow over a hillside is what crosses this much of its contour, whatever the lattice.
const CONTOUR_M: f32 = 16.0;
/// Between catchments of so many cells, water gathers into a channel that is narrower than a cell.
const CHANNEL_CELLS: [f32; 2] = [30.0, 300.0];

pub struct Drainage {
    /// Flow and wetness, as rules read them.
    pub fields: Pyramid<Vec2>,
}

impl Drainage {
    /// It uses no thread pool: threads of the pool may be waiting for it.
    pub fn new(heights_m: &Raster<f32>, sea_m: f32) -> Self {
        let routing = Routing::new(heights_m, sea_m);
        let (span, brims_m) = (heights_m.span, routing.brims_m(heights_m));
        let (cell_m, channels, gradients) = (
            span.step_m as f32,
            routing.catchments(),
            brims_m.steepness(),
        );
        let mut sheets = vec![1.0; channels.len()];
        routing.spread(&brims_m, &mut sheets, |_, _, cells| cells);
        let fields = Raster::from_fn(span, |node| {
            let gathered = smoothstep(CHANNEL_CELLS[0], CHANNEL_CELLS[1], channels[node]);
            let sheet_m2 = (sheets[node] - 0.5) * cell_m * CONTOUR_M;
            let flow = flow(sheet_m2.max(gathered * channels[node] * cell_m * cell_m));
            Vec2::new(flow, wetness(flow, gradients[node]))
        });
        Self {
            fields: Pyramid::new(fields),
        }
    }
}

/// 0 for a catchment of 100 square metres, and 0.2 more for each factor of ten.
fn flow(catchment_m2: f32) -> f32 {
    ln(catchment_m2 / 100.0) / LN_FULL_FLOW
}

/// The logarithm of the catchment at a flow of 1 over that at 0.
const LN_FULL_FLOW: f32 = 5.0 * std::f32::consts::LN_10;

/// The topographic wetness index of Beven and Kirkby (1979), scaled to run from 0 to 1.
pub fn wetness(flow: f32, gradient: f32) -> f32 {
    /// The index of a dry crest, and of a bog.
    const INDEX: [f32; 2] = [4.0, 14.0];
    /// Even level ground drains as if it had this gradient.
    const SEEPAGE: f32 = 0.01;
    let index = flow * LN_FULL_FLOW + ln(100.0 / CONTOUR_M / (gradient + SEEPAGE));
    (index - INDEX[0]) / (INDEX[1] - INDEX[0])
}

/// The natural logarithm to within 0.006, and the same on every system.
fn ln(x: f32) -> f32 {
    let octaves = x.to_bits() as f32 / (1 << 23) as f32 - 127.0;
    let within = (x.to_bits() & 0x7f_ffff) as f32 / (1 << 23) as f32;
    (octaves + 0.3466 * within * (1.0 - within)) * std::f32::consts::LN_2
}
