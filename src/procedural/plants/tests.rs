use super::*;
use crate::scene::{Scene, builtin_names};

fn species(name: &str, keys: &str) -> Species {
    let scene = Scene::parse(&format!("version = 2\n[species.{name}]\n{keys}"), "").unwrap();
    scene.species[0].clone()
}

fn flora(species: &Species) -> Flora {
    let parts = species.parts.values();
    let surfaces = parts.map(|part| Surface::of(species, part, None));
    Flora::grow(species, surfaces.collect())
}

/// The polyline through this many points of an organ.
fn points(organ: &Organ) -> [Vec3; 65] {
    std::array::from_fn(|index| organ.point(index as f32 / 64.0))
}

#[test]
fn every_built_in_plant_is_above_ground_and_about_as_high_as_it_says() {
    let all = builtin_names("species").map(|name| (name, species(name, "")));
    let plants: Vec<_> = all.filter(|(_, it)| it.is_plant()).collect();
    assert!(plants.len() >= 16);
    let mut misfits = Vec::new();
    for (name, species) in plants {
        let flora = flora(&species);
        for organ in flora.specimens.iter().flatten() {
            let is_sound = |point: Vec3| point.is_finite() && point.y > -0.006;
            assert!(points(organ).into_iter().all(is_sound), "{name}: {organ:?}");
        }
        let ratio = flora.summary.height_m / species.parts_height.unwrap();
        misfits.extend((!(0.7..1.3).contains(&ratio)).then_some((name, ratio)));
    }
    assert_eq!(misfits, []);
}

#[test]
fn a_leaf_keeps_its_length_however_it_bends() {
    let leaf =
        "count = [20, 20], length = [0.4, 0.4], tilt = [0, 80], droop = [0, 170], wander = 60";
    let flora = flora(&species("test", &format!("parts.leaf = {{ {leaf} }}")));
    for organ in flora.specimens.iter().flatten() {
        let length_m: f32 = (points(organ).windows(2))
            .map(|pair| pair[0].distance(pair[1]))
            .sum();
        assert!((0.36..0.44).contains(&length_m), "{length_m}");
    }
}

#[test]
fn the_pieces_of_a_kinked_leaf_meet_at_an_angle() {
    let flora = flora(&species("test", "parts.leaf.kinked = 1"));
    for organs in &flora.specimens {
        let [lower, upper] = organs[..] else {
            panic!("{} pieces", organs.len());
        };
        assert_eq!((lower.span[1], lower.rank), (upper.span[0], upper.rank));
        assert!(lower.point(1.0).distance(upper.base) < 1e-6);
        assert!(lower.tangent(1.0).angle_between(upper.tangent(0.0)) > 0.5);
    }
}

#[test]
fn a_stem_bears_one_stage_of_life_at_its_tip() {
    let parts = "
        parts.stem = { form = 'stem', droop = [0, 60] }
        parts.bud = { form = 'bead', on = 'stem', stage = [0, 0.5] }
        parts.petal = { on = 'stem', stage = [0.5, 1], count = [5, 5] }
    ";
    let mut seen = Vec::new();
    for organs in &flora(&species("test", parts)).specimens {
        let of_part = |part: usize| organs.iter().filter(move |it| it.part == part);
        let tip = of_part(0).next().unwrap().point(1.0);
        let mut borne = of_part(1).chain(of_part(2));
        assert!(borne.all(|it| it.base.distance(tip) < 1e-5));
        seen.push([1, 2].map(|part| of_part(part).count()));
    }
    seen.sort_unstable();
    seen.dedup();
    assert_eq!(seen, [[0, 5], [1, 0]]);
}

#[test]
fn petals_that_are_alike_match_within_a_flower_and_differ_between_flowers() {
    let lengths_m = |alike: f32| {
        let petal = format!("on = 'stem', count = 5, length = [0.02, 0.04], alike = {alike}");
        let parts = format!("parts.stem.form = 'stem'\nparts.petal = {{ {petal} }}");
        let of_flower = |organs: &Vec<Organ>| {
            let petals = organs.iter().filter(|it| it.part == 1);
            Vec::from_iter(petals.map(|it| it.length_m))
        };
        let flora = flora(&species("test", &parts));
        Vec::from_iter(flora.specimens.iter().map(of_flower))
    };
    let range_m = |all: &[f32]| {
        all.iter().copied().fold(0.0, f32::max) - all.iter().copied().fold(1.0, f32::min)
    };
    assert!(lengths_m(0.0).iter().any(|it| range_m(it) > 0.01));
    assert!(lengths_m(0.9).iter().all(|it| range_m(it) < 0.0021));
    assert!(range_m(&lengths_m(0.9).concat()) > 0.014);
}

#[test]
fn the_summary_has_the_area_and_the_colour_of_the_parts() {
    let parts = "
        parts.leaf = { count = [10, 10], length = [0.2, 0.2], width = [0.01, 0.01], taper = 0 }
        parts.petal = { length = [0.1, 0.1], width = [0.05, 0.05], outline = 'oval', color = '#ff0000' }
    ";
    let summary = flora(&species("test", parts)).summary;
    assert!((summary.foliage_m2 - 0.02).abs() < 1e-5);
    // An ellipse fills pi / 4 of its rectangle.
    assert!((0.7..0.8).contains(&(summary.head_m2 / 0.005)));
    assert!(summary.head_color.distance(Vec3::X) < 1e-4);
    // Leaves half as wide as the least width are about half kept.
    let kept = summary.organs_at(0.02) - 1.0;
    assert!((5.0..6.5).contains(&kept), "{kept}");
}

#[test]
fn the_grains_of_an_ear_merge_into_one_rod_that_outlasts_them() {
    let parts = "
        parts.stem = { form = 'stem', length = 0.5, tilt = 0 }
        parts.grain = { form = 'bead', on = 'stem', count = 30, at = [0.8, 1], length = 0.01, width = 0.004 }
    ";
    for organs in &flora(&species("test", parts)).specimens {
        let (sleeves, grains): (Vec<&Organ>, Vec<_>) =
            (organs.iter().filter(|it| it.part == 1)).partition(|it| it.is_sleeve);
        let [sleeve] = sleeves[..] else {
            panic!("{} sleeves", sleeves.len());
        };
        assert_eq!(grains.len(), 30);
        assert!(
            sleeve.base.distance(0.4 * Vec3::Y) < 1e-4
                && sleeve.point(1.0).distance(0.5 * Vec3::Y) < 1e-4
        );
        // Side by side they would be 9.4 mm wide, but they overlap.
        assert!((0.005..0.0094).contains(&sleeve.width_m), "{sleeve:?}");
        assert!(grains.iter().all(|it| it.vanish_m <= sleeve.vanish_m));
    }
}
