//! Where blades stand, from the blades themselves.

use std::collections::BTreeMap;

use glam::{DVec2, Vec2, Vec3Swizzles};

use super::read_back::{Blade, by_name};
use super::rig::{FAR, HILLS, Rig, STEP_S, check, mean, most, scene};
use crate::gpu::shaders;
use crate::scene::{MAX_SCENE_MATERIALS, Scene, builtin_names};

/// Full density all over the square of 12 m about the eye.
const WHOLE: &[&str] = &["grass.full_density_distance=11", "grass.distance=12"];

/// The blades round a point, in view or not.
pub fn blades_all_round(rig: &mut Rig, center: DVec2) -> Vec<Blade> {
    let mut view = rig.standing(center);
    view.skip_culling = true;
    rig.draw(&view);
    assert_eq!(rig.stats().blades.dropped, 0);
    rig.blades()
}

/// Those of them in a square of 12 m.
pub fn blades_about(rig: &mut Rig, center: DVec2) -> Vec<Blade> {
    let mut blades = blades_all_round(rig, center);
    blades.retain(|blade| (blade.at - center).abs().max_element() < 6.0);
    blades
}

/// Blades a square metre in the box between two corners.
fn density(blades: &[Blade], min: impl Into<DVec2>, max: impl Into<DVec2>) -> f64 {
    let (min, max) = (min.into(), max.into());
    let inside = |blade: &&Blade| blade.at.cmpge(min).all() && blade.at.cmplt(max).all();
    blades.iter().filter(inside).count() as f64 / (max - min).element_product()
}

#[test]
fn every_built_in_species_of_blades_grows_at_its_density() {
    let mut rig = Rig::new(&["grass={ distance = 21, full_density_distance = 20 }"]);
    for name in builtin_names("species") {
        let built_in = Scene::parse(&format!("species.it.base = '{name}'"), "").unwrap();
        let mut species = built_in.species[0].clone();
        if species.is_plant() {
            continue;
        }
        (species.grows, species.base) = (Default::default(), None);
        let mut scene = rig.world().scene().clone();
        scene.grass.density = (50.0 / species.density).min(1.0);
        let expected = f64::from(species.density * scene.grass.density);
        let blades_per_strip = if species.folds() { 2.0 } else { 1.0 };
        scene.species[0] = species;
        rig.set_scene(scene);
        let strips = blades_all_round(&mut rig, DVec2::ZERO);
        let found = blades_per_strip * density(&strips, [-12.0; 2], [12.0; 2]);
        check(&format!("{name}'s density"), found / expected, 0.97..1.03);
    }
}

#[test]
fn all_quadrants_are_alike_near_the_origin_and_far_from_it() {
    let mut rig = Rig::new(&[WHOLE, &["species.test.density=200"]].concat());
    for center in [DVec2::ZERO, FAR, -FAR] {
        let blades = blades_about(&mut rig, center);
        for corner in [[-6.0, -6.0], [0.0, -6.0], [-6.0, 0.0], [0.0, 0.0]] {
            let corner = center + DVec2::from(corner);
            check(
                "density",
                density(&blades, corner, corner + 6.0),
                194.0..206.0,
            );
        }
        // Two tiles meet along each axis.
        for half in [DVec2::new(0.25, 6.0), DVec2::new(6.0, 0.25)] {
            let found = density(&blades, center - half, center + half);
            check("density along a border", found, 180.0..220.0);
        }
    }
}

#[test]
fn any_camera_sees_the_same_blades() {
    let mut rig = Rig::new(&[HILLS, WHOLE, &["wind.speed=6", "grass.distance=24"]].concat());
    // The second is where the clumps' pattern and the clipmap wrap.
    for center in [DVec2::ZERO, DVec2::new(-102_400.0, 102_400.0)] {
        let eyes = [
            ([0.0, 4.0], 0.0),
            ([-3.3, -1.7], 117.0),
            ([2.9, -2.6], 228.0),
        ];
        let [first, others @ ..] = eyes.map(|(offset, bearing_deg)| {
            let mut view = rig.view(center + DVec2::from(offset), 0.0, bearing_deg, -45.0);
            view.camera.position.y = rig.ground(center) + 4.0;
            rig.draw(&view);
            let near = |blade: &Blade| blade.at.distance(center) < 1.2;
            by_name(rig.blades().into_iter().filter(near))
        });
        assert!(first.len() > 150, "{}", first.len());
        for other in others {
            assert!(first.keys().eq(other.keys()));
            for (a, b) in first.values().zip(other.values()) {
                let traits = |blade: &Blade| (blade.facing, blade.clump_color, blade.species);
                assert_eq!(traits(a), traits(b));
                assert!((a.altitude_m - b.altitude_m).abs() < 0.005, "{a:?} {b:?}");
                assert!((a.height_m / b.height_m - 1.0).abs() < 0.005, "{a:?} {b:?}");
                assert!((a.width_m / b.width_m - 1.0).abs() < 0.005, "{a:?} {b:?}");
                assert!(a.push.distance(b.push) < 0.01, "{a:?} {b:?}");
            }
        }
    }
}

#[test]
fn neighbours_in_a_clump_are_more_alike_than_those_across_clumps() {
    type Measure = fn(&Blade, &Blade) -> f32;
    let mut rig = Rig::new(WHOLE);
    let mut blades = blades_about(&mut rig, DVec2::ZERO);
    blades.retain(|blade| blade.at.length() < 4.0);
    let pairs = (blades.iter().enumerate())
        .flat_map(|(index, a)| blades[..index].iter().map(move |b| (a, b)))
        .filter(|(a, b)| a.at.distance(b.at) < 0.25);
    let (within, across): (Vec<_>, Vec<_>) =
        pairs.partition(|(a, b)| a.clump_facing == b.clump_facing);
    assert!(across.len() > 1000 && within.len() > across.len());
    let traits: [(&str, Measure); 3] = [
        ("height", |a, b| (a.height_m - b.height_m).abs()),
        ("colour", |a, b| (a.clump_color - b.clump_color).abs()),
        ("facing", |a, b| 1.0 - (a.facing - b.facing).cos()),
    ];
    for (name, unlike) in traits {
        let [within, across] =
            [&within, &across].map(|pairs| mean(pairs.iter().map(|(a, b)| unlike(a, b))));
        check(name, within / across, ..0.85);
    }
}

#[test]
fn roots_and_the_drawn_ground_lie_on_the_cpu_s_ground() {
    let mut rig = Rig::new(HILLS);
    // Four chunks meet at each of these.
    for (center, altitude) in [(DVec2::ZERO, 0), (FAR + 32.0, 3000)] {
        rig.set(&[&format!("terrain.altitude={altitude}")]);
        let blades = blades_about(&mut rig, center);
        let spread_m = most(blades.iter().map(|it| it.altitude_m - rig.ground(center)));
        assert!(spread_m > 0.5, "the ground is too level to tell");
        let root_errors_m = blades.iter().map(|it| it.altitude_m - rig.ground(it.at));
        check("root error", most(root_errors_m), ..0.02);

        rig.draw(&rig.view(center, 25.0, 30.0, -80.0));
        let mut pixels = rig.pixels();
        pixels.retain(|pixel| pixel.is(shaders::KIND_TERRAIN));
        let points = pixels.iter().filter_map(|pixel| pixel.position);
        let errors_m = points.map(|point| point.y - rig.ground(point.xz()));
        check("drawn ground's error", most(errors_m), ..0.02);
    }
}

#[test]
fn a_rut_is_drawn_with_roots_in_it_and_the_last_of_many_materials_beside_it() {
    let mut rig = Rig::new(HILLS);
    for center in [DVec2::ZERO, FAR] {
        let path = |z: f64| {
            let ends = [DVec2::new(-9.0, z - 1.0), DVec2::new(9.0, z + 1.0)].map(|it| center + it);
            format!(
                "[{{ shape = 'path', points = [{}, {}], width = 0.45 }}]",
                ends[0], ends[1]
            )
        };
        rig.set(&["terrain.edits=[]"]);
        let plain_m = rig.ground(center);
        let mut scene = rig.world().scene().clone();
        let unused = (scene.materials.len()..MAX_SCENE_MATERIALS - 1)
            .map(|index| format!("materials.m{index}={{ lies = {{ share = 0 }} }}"));
        for setting in unused.chain([
            format!("materials.snow={{ lies = {{ inside = {}, shape_fade = 0, altitude = [-999, 999] }} }}", path(2.0)),
            format!("terrain.edits=[{{ inside = {}, fade = 0.1, flatten = 0, raise = -0.2 }}]", path(0.0)),
            "terrain.resolution=0.125".into(),
        ]) {
            scene.set(&setting).unwrap();
        }
        rig.set_scene(scene);
        check("depth", plain_m - rig.ground(center), 0.16..0.22);
        let mut blades = blades_about(&mut rig, center);
        blades.retain(|it| (it.at.y - center.y - (it.at.x - center.x) / 9.0).abs() < 0.6);
        assert!(blades.len() > 100, "{}", blades.len());
        let root_errors_m = blades.iter().map(|it| it.altitude_m - rig.ground(it.at));
        check("root error", most(root_errors_m), ..0.002);

        rig.draw(&rig.view(center, 5.0, 30.0, -85.0));
        let (pixels, luminances) = (rig.pixels(), rig.luminances());
        let ground = (pixels.iter().zip(luminances))
            .filter(|it| it.0.is(shaders::KIND_TERRAIN))
            .filter_map(|(pixel, luminance)| Some((pixel.position?, luminance)))
            // Farther off, the finest level has begun to blend into the next.
            .filter(|(at, _)| at.xz().distance(center) < 7.0);
        let errors_m = ground.clone().map(|(at, _)| at.y - rig.ground(at.xz()));
        check("drawn ground's error", most(errors_m), ..0.002);
        let strip = |z: f64| {
            let is_on = |at: DVec2| (at.y - z - at.x / 9.0).abs() < 0.1;
            mean(
                ground
                    .clone()
                    .filter(|it| is_on(it.0.xz() - center))
                    .map(|it| it.1),
            )
        };
        check("snow against turf", strip(2.0) / strip(1.4), 3.0..);
    }
}

#[test]
fn nothing_grows_in_an_excluded_shape() {
    let mut rig = Rig::new(&[WHOLE, &["species.test.clump.pull=0.4"]].concat());
    for center in [DVec2::ZERO, FAR] {
        let point = |x: f64, z: f64| format!("[{:?}, {:?}]", center.x + x, center.y + z);
        let points = |list: &[(f64, f64)]| {
            let all: Vec<_> = list.iter().map(|&(x, z)| point(x, z)).collect();
            all.join(", ")
        };
        // More segments than a tile has bits for, and then one that runs far out of sight.
        let wiggle =
            (0..50).map(|step| (f64::from(step) * 0.2 - 7.0, 4.0 + 0.3 * f64::from(step % 2)));
        let road: Vec<_> = wiggle.chain([(3000.0, 900.0)]).collect();
        let notched = [
            (1.0, -5.0),
            (5.0, -5.0),
            (5.0, 1.0),
            (3.0, -3.0),
            (-1.0, 1.0),
        ];
        rig.set(&[&format!(
            "exclude=[{{ shape = 'circle', center = {}, radius = 1.5 }}, \
             {{ shape = 'polygon', points = [{}] }}, \
             {{ shape = 'path', points = [{}], width = 0.8 }}]",
            point(-3.0, -1.0),
            points(&notched),
            points(&road),
        )]);
        let shapes = rig.world().scene().exclude.clone();
        for mode in ["grass.mode=blades", "grass.mode=cards"] {
            rig.set(&[mode, "cards.density=40"]);
            let blades = blades_about(&mut rig, center);
            for shape in &shapes {
                let distances_m = blades.iter().map(|blade| shape.signed_distance(blade.at));
                check(
                    "nearest root",
                    distances_m.fold(f64::MAX, f64::min),
                    -0.002..0.05,
                );
            }
        }
    }
}

#[test]
fn nothing_grows_under_water() {
    let mut rig = Rig::new(&[HILLS, WHOLE].concat());
    let level_m = rig.ground(DVec2::ZERO);
    rig.set(&[&format!("water.level={level_m}")]);
    for mode in ["grass.mode=blades", "grass.mode=cards"] {
        rig.set(&[mode, "cards.density=40"]);
        let blades = blades_about(&mut rig, DVec2::ZERO);
        let heights_m = blades.iter().map(|blade| blade.altitude_m - level_m);
        check(
            "lowest root",
            heights_m.fold(f64::MAX, f64::min),
            -0.005..1.5,
        );
    }
}

#[test]
fn nothing_grows_inside_rock() {
    let block = "volumes=[{ solids = [{ solid = 'box', center = [0, 0, 0], size = [6, 5, 6] }], \
                 noise.depth = 0, joints.depth = 0, strata.depth = 0 }]";
    let mut rig = Rig::new(&[WHOLE, &[block]].concat());
    let mut blades = blades_about(&mut rig, DVec2::ZERO);
    blades.retain(|blade| blade.altitude_m < 1.0);
    let from_center_m = blades.iter().map(|blade| blade.at.abs().max_element());
    check(
        "nearest root",
        from_center_m.fold(f64::MAX, f64::min),
        2.0..4.0,
    );
}

#[test]
fn an_image_keeps_grass_out_and_species_mingle_at_their_border() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mask.png");
    let north_bare = image::GrayImage::from_fn(32, 32, |_, row| [255 * u8::from(row >= 14)].into());
    north_bare.save(&path).unwrap();
    let mut rig = Rig::new(WHOLE);
    rig.set(&[
        &format!("grass.density_map.file={}", path.display()),
        "species.east={ density = 60, grows = { shape_fade = 4, inside = \
         [{ shape = 'polygon', points = [[0, -50], [50, -50], [50, 50], [0, 50]] }] } }",
    ]);
    let blades = blades_about(&mut rig, DVec2::ZERO);
    assert_eq!(density(&blades, [-6.0, -6.0], [6.0, -3.0]), 0.0);
    check(
        "density",
        density(&blades, [-6.0, 0.0], [6.0, 6.0]),
        57.0..63.0,
    );
    let eastern = |west_m: f64| {
        let in_strip = |blade: &&Blade| (west_m..west_m + 0.5).contains(&blade.at.x);
        mean(blades.iter().filter(in_strip).map(|blade| blade.species))
    };
    assert_eq!((eastern(-6.0), eastern(5.5)), (0.0, 1.0));
    let mixed = (-10..10).filter(|&step| (0.1..0.9).contains(&eastern(0.5 * f64::from(step))));
    assert!(mixed.count() >= 3);
}

#[test]
fn density_falls_with_distance_and_never_in_a_step() {
    let mut rig = Rig::new(&["grass.distance=40", "species.test.density=200"]);
    let blades = blades_all_round(&mut rig, DVec2::new(3.0, 2.0));
    let (eye, mut rings) = (rig.frame().eye, [0.0; 42]);
    for blade in blades {
        rings[blade.root.distance(eye) as usize] += 1.0;
    }
    // On a plane, the ring between two distances from the eye has this area whatever its height.
    let per_m2 = |ring: usize| rings[ring] / (std::f64::consts::PI * (2 * ring + 1) as f64);
    for ring in 6..39 {
        let expected = 200.0 * (6.0 / (ring as f64 + 0.5)).powi(2);
        assert!(
            (per_m2(ring) / expected - 1.0).abs() < 0.1,
            "{ring}: {rings:?}"
        );
    }
}

#[test]
fn a_hundred_times_the_density_thins_evenly_and_steadily() {
    let mut rig = Rig::new(&[]);
    let mut crowded = scene(&["render.quality=low", "grass.density=100"]);
    crowded.species[0] = Default::default();
    (crowded.grass.distance, crowded.grass.full_density_distance) = (300.0, 30.0);
    rig.set_scene(crowded);
    let mut share = None;
    let [first, second] = [0.0, 1.0].map(|step| {
        let mut view = rig.view([0.0, -0.02 * step], 1.7, step as f32, -15.0);
        view.time_s = step * STEP_S;
        rig.draw(&view);
        let stats = rig.stats();
        assert_eq!(stats.blades.dropped, 0);
        assert_eq!(
            *share.get_or_insert(stats.density_share),
            stats.density_share
        );
        let ahead = |blade: &Blade| (blade.at - DVec2::new(0.0, -4.0)).abs().max_element() < 2.0;
        by_name(rig.blades().into_iter().filter(ahead))
    });
    check("share grown", share.unwrap().into(), 0.01..0.5);
    assert!(first.keys().eq(second.keys()), "blades came or went");

    let mut cells = BTreeMap::new();
    for blade in first.values() {
        let cell = (blade.at.as_vec2() / Vec2::splat(2.0)).floor().as_ivec2();
        *cells.entry(cell.to_array()).or_insert(0.0) += 1.0;
    }
    assert_eq!(cells.len(), 4);
    let even = first.len() as f64 / 4.0;
    check(
        "unevenness",
        most(cells.values().map(|count| count / even - 1.0)),
        ..0.06,
    );
}
