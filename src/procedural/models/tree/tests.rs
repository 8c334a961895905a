use super::species::*;
use super::*;
use crate::model::bounds;

/// The centre of a level's cards and their standard deviation about it, both weighted by area, and
/// then that area.
fn crown(lod: &Lod) -> (Vec3, Vec3, f32) {
    let (mut sum, mut squares, mut area_m2) = (Vec3::ZERO, Vec3::ZERO, 0.0);
    for [a, b, c] in lod.parts[LEAVES].triangles() {
        let (middle_m, weight) = ((a + b + c) / 3.0, (b - a).cross(c - a).length() / 2.0);
        sum += middle_m * weight;
        squares += middle_m * middle_m * weight;
        area_m2 += weight;
    }
    let center_m = sum / area_m2;
    let variance = squares / area_m2 - center_m * center_m;
    (center_m, variance.map(f32::sqrt), area_m2)
}

#[test]
fn every_tree_has_its_size_and_budget_and_keeps_its_crown_at_every_level() {
    for species in [OAK, BEECH, BIRCH, POPLAR, PINE, SPRUCE, HAWTHORN, SHRUB] {
        for (variant, form) in generate(&species).variants.iter().zip(&species.forms) {
            let name = (form.height_m, form.width_m);
            let triangles = |lod: &Lod| lod.parts.iter().flat_map(Part::triangles).count();
            let finest = &variant.lods[0];
            assert!(triangles(finest) < 26_000, "{name:?}");
            let (low_m, high_m) = bounds(finest.parts.iter().flat_map(Part::triangles).flatten());
            assert!(low_m.y < 0.0, "{name:?}");
            assert!((high_m.y / form.height_m - 1.0).abs() < 0.2, "{name:?}");
            let swings = |part: &Part| part.vertices.iter().any(|vertex| vertex.motion[0] > 0);
            assert!(finest.parts.iter().all(swings), "{name:?}");

            let (center_m, spread_m, area_m2) = crown(finest);
            for (finer, lod) in variant.lods.iter().zip(&variant.lods[1..]) {
                assert!(triangles(lod) < triangles(finer), "{name:?}");
                assert!(lod.error_m > finer.error_m, "{name:?}");
                let coarse = crown(lod);
                let shift = (coarse.0 - center_m) / spread_m;
                assert!(shift.abs().max_element() < 0.3, "{name:?}");
                assert!(
                    (coarse.1 / spread_m).abs_diff_eq(Vec3::ONE, 0.2),
                    "{name:?}"
                );
                assert!(coarse.2 < 1.3 * area_m2, "{name:?}");
            }
        }
    }
}

#[test]
fn a_fork_shares_out_the_cross_section_of_its_limb() {
    let mut rng = Rng(1);
    let mut skeleton = Skeleton::new(Vec3::ZERO);
    let crotch = skeleton.push(0, Vec3::Y, &mut rng);
    for (way, shed_m) in [(Vec3::X, 100.0), (Vec3::Z, 300.0)] {
        let end = skeleton.push(crotch, Vec3::Y + way, &mut rng);
        skeleton.nodes[end].shed_m = shed_m;
    }
    let limbs = skeleton.limbs(0.5);
    let (trunk, branch) = (&limbs[0], &limbs[1]);
    assert_eq!((limbs.len(), trunk[0].radius_m), (2, 0.5));
    assert_eq!(trunk[2].position_m, Vec3::Y + Vec3::Z);
    let shared = trunk[2].radius_m.hypot(branch[1].radius_m);
    assert!((shared / trunk[1].radius_m - 1.0).abs() < 0.01);
}

#[test]
fn a_ball_of_leaves_is_dark_inside_and_faces_outwards() {
    let mut rng = Rng(2);
    let leaf = |_| (rng.direction() * rng.between(0.0, 1.0).cbrt(), 0.002);
    let sky = SkyOcclusion::new(&(0..8000).map(leaf).collect::<Vec<_>>());
    let [below, inside, above] = [-1.0, 0.0, 1.0].map(|y| sky.at(Vec3::Y * y));
    // Light crosses an optical depth of 16 m² / (4/3 π m³) × 1 m to reach the middle.
    assert!((inside.exposure / (-3.82f32).exp() - 1.0).abs() < 0.3);
    assert!(inside.openness < below.openness && below.openness < 0.5 * above.openness);
    for way in [Vec3::X, Vec3::NEG_Z, Vec3::Y] {
        assert!(sky.at(way).outwards.dot(way) > 0.8);
    }
}
