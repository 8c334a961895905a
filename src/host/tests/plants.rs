//! Plants of many parts: where they stand, how they move, and what distance keeps of them.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use super::rig::{FAR, Rig, STEP_S, check, difference, mean, most};
use crate::gpu::shaders::KIND_PLANT;
use crate::render::{Raster, View};
use crate::scene::{Scene, builtin_names};
use crate::world::{Body, World};

const LEVEL: &str = "
    version = 2
    terrain = { noise = [], modulation = 0 }
    grass.distance = 12
    wind.speed = 0
    sun.elevation = 40
    sky.clouds = 0
";
/// Keys that make every plant of a species alike.
const EVEN: &str = "
    height = [0.5, 0.5]
    stand = { uneven = 0, matted = 0, worn = 0 }
    clump = { facing = 0, pull = 0, splay = 0 }
";
/// An upright rod 0.5 m high.
const ROD: &str = "parts.rod = { form = 'stem', length = [0.5, 0.5], width = [0.03, 0.03], taper = 0, tilt = [0, 0] }";

pub fn level(text: &str) -> Scene {
    Scene::parse(&format!("{LEVEL}{text}"), "").unwrap()
}

fn even(keys: &str) -> Scene {
    level(&format!("[species.test]{EVEN}{keys}"))
}

pub fn rig_of(scene: Scene) -> Rig {
    let mut rig = Rig::of(&World::open(scene).unwrap());
    rig.resize(160, 90);
    rig
}

/// The points of plants that a view shows.
fn hits(rig: &mut Rig, view: &View) -> Vec<DVec3> {
    rig.draw_afresh(view);
    assert_eq!(rig.stats().blades.dropped, 0);
    let pixels = rig.pixels().into_iter().filter(|it| it.is(KIND_PLANT));
    pixels.filter_map(|it| it.position).collect()
}

/// The share of a view that plants cover.
fn cover(rig: &mut Rig, view: &View) -> f64 {
    hits(rig, view).len() as f64 / f64::from(rig.frame().size_px.element_product())
}

#[test]
fn both_rasterisers_draw_every_built_in_plant_alike() {
    let mut rig = rig_of(level("species.ryegrass = {}"));
    let is_plant = |name: &&str| level(&format!("species.{name} = {{}}")).species[0].is_plant();
    let names: Vec<_> = builtin_names("species").filter(is_plant).collect();
    assert!(names.len() >= 16);
    for name in names {
        let mut scene = level(&format!("species.{name}.stand.patch_cover = 1"));
        scene.grass.distance = 5.0;
        scene.species[0].density = scene.species[0].density.max(20.0);
        let eye_m = f64::from(scene.species[0].height[1]) + 0.3;
        rig.set_scene(scene);
        let hybrid = rig.view([0.0, 0.0], eye_m, 0.0, -35.0);
        let hardware = View {
            raster: Raster::Hardware,
            ..hybrid.clone()
        };
        check(name, cover(&mut rig, &hybrid), 0.05..);
        let (picture, counts) = (rig.picture(), rig.stats().blades);
        assert!(counts.compute > 0, "{name}: {counts:?}");
        rig.draw_afresh(&hardware);
        let all = rig.stats().blades;
        assert_eq!(
            all.hardware + all.occluded,
            counts.drawn() + counts.occluded,
            "{name}"
        );
        check(name, difference(&picture, &rig.picture()), ..2.0);
    }
}

#[test]
fn plants_grow_at_their_density() {
    let ball = "parts.ball = { form = 'bead', length = [0.06, 0.06], width = [0.06, 0.06], tilt = [0, 0] }";
    let mut rig = rig_of(even(ROD));
    // Large enough that the far field takes none of them.
    rig.resize(440, 440);
    for (density, center) in [(8.0, DVec2::ZERO), (40.0, FAR)] {
        rig.set_scene(even(&format!("density = {density}\n{ball}")));
        let mut view = rig.view(center, 8.0, 0.0, -90.0);
        view.camera.fov_deg = 30.0;
        rig.draw_afresh(&view);
        let side_m = 2.0 * 8.0 * 15f64.to_radians().tan();
        let is_inside = |at: DVec3| (at.xz() - center).abs().max_element() < 0.5 * side_m - 0.1;
        // An id names the organ, and the first pixel of each stands for it.
        let mut balls = BTreeMap::new();
        for pixel in rig.pixels().into_iter().filter(|it| it.is(KIND_PLANT)) {
            balls.entry(pixel.id).or_insert(pixel.position.unwrap());
        }
        let count = balls.into_values().filter(|&at| is_inside(at)).count();
        let found = count as f64 / (side_m - 0.2).powi(2);
        check("density", found / density, 0.93..1.07);
    }
}

#[test]
fn a_plant_depends_on_its_place_and_the_seed_alone() {
    let scene = level("species.meadow = {}\nspecies.daisy.among = 'meadow'");
    let mut rig = rig_of(scene);
    let view = rig.standing(FAR);
    let first = hits(&mut rig, &view);
    assert!(first.len() > 2000);

    rig.draw(&rig.view([500.0, 0.0], 0.4, 130.0, -5.0));
    let unculled = View {
        skip_culling: true,
        ..view.clone()
    };
    for again in [&view, &unculled] {
        assert_eq!(hits(&mut rig, again), first);
    }
    rig.set(&["seed=2"]);
    assert_ne!(hits(&mut rig, &view), first);
}

#[test]
fn plants_stay_put_when_the_origin_steps() {
    let mut rig = rig_of(even(&format!("density = 20\n{ROD}")));
    // Either side of a multiple of every power of two that the origin could step by.
    let [before, after] = [-1e-5, 1e-5].map(|x_m| {
        let view = rig.standing([1024.0 + x_m, 0.0]);
        (rig.still(&view, 1), rig.frame().origin)
    });
    assert_ne!(before.1, after.1);
    check("difference", difference(&before.0, &after.0), ..0.5);
}

#[test]
fn parts_move_with_their_plant_in_wind_and_under_foot() {
    let head = "parts.head = { form = 'bead', on = 'rod', length = [0.1, 0.1], width = [0.1, 0.1], tilt = [0, 0] }";
    let mut rig = rig_of(even(&format!("density = 12\n{ROD}\n{head}")));
    let mut view = rig.view([0.0, 0.0], 1.5, 0.0, -30.0);
    let motion_px = |rig: &mut Rig| {
        rig.draw_afresh(&view);
        rig.draw(&View {
            time_s: 6.0 * STEP_S,
            ..view.clone()
        });
        let pixels = rig.pixels().into_iter().filter(|it| it.is(KIND_PLANT));
        let heads = pixels.filter(|it| it.position.unwrap().y > 0.4);
        mean(heads.map(|it| it.motion_px.length()))
    };
    check("motion in still air", motion_px(&mut rig), ..0.01);
    rig.set(&["wind.speed=6"]);
    check("motion in wind", motion_px(&mut rig), 0.1..);

    rig.set(&["wind.speed=0"]);
    let top_m = |rig: &mut Rig, view: &View| {
        rig.draw(view);
        let pixels = rig.pixels().into_iter().filter(|it| it.is(KIND_PLANT));
        let points = pixels.filter_map(|it| it.position);
        let on_trail = points.filter(|it| it.x.abs() < 1.0 && (it.z + 2.5).abs() < 0.45);
        most(on_trail.map(|it| it.y))
    };
    view.time_s = 100.0;
    check("height before", top_m(&mut rig, &view), 0.55..);
    let log = [Body::capsule(
        DVec3::new(-3.0, 0.7, -2.5),
        DVec3::new(3.0, 0.7, -2.5),
        1.2,
    )];
    for _ in 0..3 {
        view.time_s += 0.1;
        rig.draw(&View {
            bodies: &log,
            ..view.clone()
        });
    }
    view.time_s += STEP_S;
    check("height after", top_m(&mut rig, &view), ..0.35);
}

#[test]
fn crops_stand_in_rows_with_bare_tramlines() {
    let rows = "rows = { bearing = 90, spacing = 0.4, tramlines = 4 }";
    let mut rig = rig_of(even(&format!("density = 60\n{rows}\n{ROD}")));
    // Large enough that no rod is widened.
    rig.resize(480, 270);
    for center in [DVec2::ZERO, FAR] {
        let view = rig.view(center, 4.0, 20.0, -60.0);
        let points = hits(&mut rig, &view);
        let from_row_m = |z_m: f64| (z_m / 0.4 - (z_m / 0.4).round()) * 0.4;
        // The drill's wobble, half a rod, and 100 km of a bearing's rounding.
        let from_rows_m = most(points.iter().map(|it| from_row_m(it.z)));
        check("from a row", from_rows_m, ..0.04 + 0.015 + 0.01);
        // A wheel runs 0.9 m either side of the middle, over the rows at 1.2 and 2.8 m.
        let in_row = |at_m: f64| {
            let is_in = |it: &DVec3| (it.z.rem_euclid(4.0) - at_m).abs() < 0.1;
            mean(points.iter().map(is_in))
        };
        let (worn, whole) = (in_row(1.2) + in_row(2.8), in_row(0.4) + in_row(3.6));
        check("plants left by the wheels", worn / whole, ..0.5);
    }
}

#[test]
fn a_users_image_gives_a_leaf_its_outline_and_its_colour() {
    let folder = tempfile::tempdir().unwrap();
    let mut rig = rig_of(even(ROD));
    let [(whole, _), (half, color)] = [64, 32].map(|opaque| {
        let path = folder.path().join(format!("{opaque}.png"));
        let texel = |x: u32, _| image::Rgba([20, 40, 230, if x < opaque { 255 } else { 0 }]);
        image::RgbaImage::from_fn(64, 64, texel)
            .save(&path)
            .unwrap();
        let leaf = "length = [0.3, 0.3], width = [0.2, 0.2], tilt = [70, 70], jitter = 0";
        let part = format!("parts.leaf = {{ {leaf}, image = {path:?} }}");
        rig.set_scene(even(&format!("density = 2\n{part}")));
        let view = rig.view([0.0, 0.0], 2.5, 0.0, -89.0);
        let covered = cover(&mut rig, &view);
        let radiances = rig.offscreen.radiance().unwrap().pixels;
        let on_leaves = (rig.pixels().into_iter().zip(radiances)).filter(|it| it.0.is(KIND_PLANT));
        (covered, on_leaves.map(|it| Vec3::from(it.1)).sum::<Vec3>())
    });
    check("cover left", half / whole, 0.42..0.6);
    check("blue over green", f64::from(color.z / color.y), 3.0..);
}

#[test]
fn thinned_parts_keep_their_coverage() {
    let hairs = "parts.hair = { form = 'stem', count = [60, 60], length = [0.4, 0.5], width = [0.002, 0.002], tilt = [20, 80] }";
    let mut rig = rig_of(even(&format!("density = 8\n{hairs}")));
    let [small, large] = [160, 960].map(|width| {
        rig.resize(width, width * 9 / 16);
        let view = rig.view([0.0, 0.0], 2.0, 0.0, -89.0);
        (cover(&mut rig, &view), rig.stats().blades.drawn())
    });
    let kept = f64::from(small.1) / f64::from(large.1);
    check("share of the parts", kept, ..0.35);
    check("share of the coverage", small.0 / large.0, 0.85..1.15);
}

#[test]
fn a_long_lens_gets_its_plants() {
    let mut rig = rig_of(even(&format!("density = 20\n{ROD}")));
    rig.set(&["grass.distance=300"]);
    let [wide, long] = [60.0, 2.0].map(|fov_deg| {
        // The middle of the picture is 150 m away.
        let mut view = rig.view([0.0, 0.0], 13.0, 0.0, -5.0);
        view.camera.fov_deg = fov_deg;
        let points = hits(&mut rig, &view);
        points.iter().filter(|it| it.z < -120.0).count()
    });
    assert!(wide < 100 && long > 5000, "{wide} and {long} pixels");
}

#[test]
fn the_far_field_has_the_colour_of_the_flowers_among_the_grass() {
    let mut rig = rig_of(level("species.meadow = {}"));
    let redness = |rig: &mut Rig| {
        let view = rig.view([0.0, 0.0], 60.0, 0.0, -45.0);
        assert_eq!(hits(rig, &view), []);
        let pixels = rig.offscreen.radiance().unwrap().pixels;
        mean(pixels.iter().map(|[red, green, _]| red / green))
    };
    let plain = redness(&mut rig);
    rig.set(&["species.poppy={ among = 'meadow', density = 40, stand.patch_cover = 1 }"]);
    check("redder by", redness(&mut rig) / plain, 1.1..);
}
