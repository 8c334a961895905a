//! The built-in things that people make: buildings, walls, fences and gates.

mod buildings;
mod enclosures;
mod fabric;
mod mason;
mod wing;

pub(super) use buildings::{barn, church, house};
pub(super) use enclosures::{fence, gate, wall};

#[cfg(test)]
mod tests {
    use crate::procedural::models::generate;
    use crate::scene::BuiltInModel::*;

    #[test]
    fn buildings_keep_to_their_plots_and_pieces_reach_their_joints() {
        for kind in [House, Barn, Church, Wall, Fence, Gate] {
            for variant in generate(kind).variants {
                let (min, max) = variant.bounds_m();
                let half = min.abs().max(max.abs());
                assert!(min.y < -0.2, "{kind:?} has no footing");
                if let Some([frontage_m, depth_m]) = kind.footprint_m() {
                    assert!(
                        2.0 * half.x <= frontage_m && 2.0 * half.z <= depth_m,
                        "{kind:?} {half}"
                    );
                }
                if let Some(piece_m) = kind.piece_m() {
                    assert!(
                        (0.0..0.2).contains(&(half.x - piece_m / 2.0)),
                        "{kind:?} {half}"
                    );
                    assert!((min.x + max.x).abs() < 0.01, "{kind:?} is off centre");
                }
            }
        }
    }
}
