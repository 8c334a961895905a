//! What all features share: the frame's plan, the ring that hands it from compute to graphics, and
//! its statistics.

mod bins;
mod common;
mod in_flight;
mod lens;
mod map;
mod on_demand;
mod plan;
mod ring;
mod scale;
mod stats;
mod texture;
mod wind;

pub use bins::{Bins, project};
pub use common::Common;
pub use in_flight::{InFlight, Recorded};
pub use lens::{Lens, halton_jitter_px};
pub use map::Map;
pub use on_demand::OnDemand;
pub use plan::Plan;
pub use ring::{Ring, Table, Uniform};
pub use scale::{Scaler, Sizes};
pub use stats::{BladeCounts, InstanceCounts, Stats};
pub use texture::Texture;
