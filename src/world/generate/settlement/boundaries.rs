//! The lines that hedges, walls and fences follow round parcels, and the gateways in them.

use super::country::{Claims, Country};
use super::fields::Use;
use super::parcel::{Parcel, Side};
use crate::math::rng::Rng;
use crate::scene::BuiltInModel;
use crate::world::polyline::Polyline;
use crate::world::shape::Rect;

/// The grass between a road and its hedge's stems.
pub const VERGE_M: f64 = 3.0;
/// A boundary keeps this far from any road, which leaves room for a verge on a bend.
const ROAD_CLEARANCE_M: f64 = 1.5;
/// A boundary is tested this often for what is in its way.
const TEST_STEP_M: f64 = 3.0;
/// What is left of a boundary is dropped if it is shorter.
const SHORTEST_M: f64 = 9.0;
/// A gateway is this far from a corner of its field.
const GATE_FROM_CORNER_M: [f32; 2] = [10.0, 30.0];

/// One side of a parcel: its pieces, and the gate between two of them if it has one.
pub struct Boundary {
    pub pieces: Vec<Polyline>,
    pub gate: Option<Polyline>,
}

/// The boundaries that a parcel keeps. A field has a gateway in one: on to a road if it can.
pub fn round(
    (parcel, usage): &(Parcel, Use),
    country: &Country,
    [roads, plots]: [&Claims; 2],
    rng: &mut Rng,
) -> Vec<Boundary> {
    let keys = country.keys;
    let roadside_m = 0.5 * f64::from(keys.road_width) + VERGE_M;
    let inset = parcel.inset(|side| if side == Side::Road { roadside_m } else { 0.0 });
    // Unsettled land still keeps its boundaries with the fields at the rim.
    let furthest = 1.0 + f64::from(keys.field_size / keys.radius);
    let mut sides = Vec::new();
    for (side, line) in inset.iter().flat_map(Parcel::stretches) {
        if side == Side::Other || side == Side::Road && matches!(usage, Use::Waste | Use::Unsettled)
        {
            continue;
        }
        let near = Rect::around(line.points().iter().copied()).grown(ROAD_CLEARANCE_M);
        let [roads, plots] = [roads, plots].map(|claims| claims.touch(near).then_some(claims));
        let mut pieces = line.runs_where(TEST_STEP_M, |point_m| {
            country.remoteness(point_m) < furthest
                && roads.is_none_or(|it| !it.reach(point_m, ROAD_CLEARANCE_M))
                && plots.is_none_or(|it| !it.reach(point_m, 0.0))
                && !country.is_avoided(point_m, 0.0)
                && country.is_dry(point_m)
        });
        pieces.retain(|piece| piece.length_m() >= SHORTEST_M);
        pieces.sort_by(|a, b| a.length_m().total_cmp(&b.length_m()));
        if let Some(longest) = pieces.last() {
            let has_room = longest.length_m() > 2.0 * f64::from(GATE_FROM_CORNER_M[1]);
            let rank = (has_room, side == Side::Road);
            sides.push((rank, Boundary { pieces, gate: None }));
        }
    }
    let best = sides.iter_mut().max_by_key(|side| side.0);
    if let Some(((true, _), boundary)) = best.filter(|_| *usage == Use::Field) {
        boundary.open_gateway(rng);
    }
    sides.into_iter().map(|side| side.1).collect()
}

impl Boundary {
    /// Cuts the last piece, which is the longest.
    fn open_gateway(&mut self, rng: &mut Rng) {
        let (Some(line), Some(width_m)) = (self.pieces.pop(), BuiltInModel::Gate.piece_m()) else {
            return;
        };
        let from_m = f64::from(rng.between(GATE_FROM_CORNER_M[0], GATE_FROM_CORNER_M[1]));
        let to_m = from_m + f64::from(width_m);
        self.gate = Some(Polyline::new(vec![line.at(from_m), line.at(to_m)]));
        (self.pieces).extend([
            line.between(0.0, from_m),
            line.between(to_m, line.length_m()),
        ]);
    }
}
