//! What a settlement promises, measured on the ground that a world answers with.

use std::sync::LazyLock;

use glam::{DVec2, Vec2};

use super::Layout;
use crate::scene::{LayoutPart, Scene, Shape};
use crate::world::shape::Segment;
use crate::world::{ChunkKey, World};

const WATER_M: f32 = -5.0;
const BUILDING_SLOPE_DEG: f32 = 5.0;
/// Hills round lakes, of which much is too steep or too wet to build on.
const LAKELAND: &str = r#"
    version = 2
    water.level = -5
    terrain.noise = [{ size = 520, height = 42, roughness = 0.3 }]
    camera.position = [0, 0]
    materials.turf = {}
    materials.ploughed.lies.inside = [{ shape = "layout", part = "fields", pick = [0, 0.5] }]
    lines = [{ model = "fence", along = [{ shape = "layout", part = "boundaries" }] }]
    [settlement]
    radius = 700
    farms = 5
    building_slope = 5
    field_size = 110
    avoid = [{ shape = "circle", center = [200, 200], radius = 90 }]
"#;

fn scene(settings: &[&str]) -> Scene {
    let mut scene = Scene::parse(LAKELAND, "lakeland.toml").unwrap();
    settings.iter().for_each(|it| scene.set(it).unwrap());
    scene
}

static WORLD: LazyLock<World> = LazyLock::new(|| World::open(scene(&[])).unwrap());
/// The same land before anything was levelled.
static UNTOUCHED: LazyLock<World> =
    LazyLock::new(|| World::open(scene(&["settlement=none"])).unwrap());

fn layout() -> &'static Layout {
    WORLD.layout().unwrap()
}

fn all(part: LayoutPart) -> Vec<Shape> {
    let shapes = layout().shapes(part, [0.0, 1.0], 0.0);
    assert!(!shapes.is_empty(), "there are no {part:?}");
    shapes
}

fn ground(world: &World, point_m: DVec2) -> f32 {
    world.ground(point_m.x, point_m.y).unwrap()
}

fn distance_m(shapes: &[Shape], point_m: DVec2) -> f64 {
    let distances = shapes.iter().map(|it| it.signed_distance(point_m));
    distances.fold(f64::MAX, f64::min)
}

fn middle(shape: &Shape) -> DVec2 {
    shape.segments().map(|it| it.0).sum::<DVec2>() / shape.segments().count() as f64
}

#[test]
fn no_building_stands_in_water_or_on_a_slope_over_its_limit() {
    let (plots, roads) = (&layout().plots, all(LayoutPart::Roads));
    assert!(plots.len() >= 20, "{} buildings", plots.len());
    for plot in plots {
        let DVec2 { x, y } = plot.half_m;
        let corners = [(-x, -y), (x, -y), (-x, y), (x, y)].map(|(x, y)| plot.point_m(x, y));
        let [a, b, c, d] = corners.map(|corner| ground(&UNTOUCHED, corner));
        let gradient = Vec2::new(b - a + d - c, c - a + d - b) / (4.0 * plot.half_m.as_vec2());
        assert!(gradient.length().atan().to_degrees() <= BUILDING_SLOPE_DEG);
        assert!(a.min(b).min(c).min(d) > WATER_M);

        let floor_m = ground(&WORLD, plot.center_m);
        assert!(floor_m > WATER_M);
        for corner in corners {
            assert!(
                (ground(&WORLD, corner) - floor_m).abs() < 0.02,
                "{plot:?} is not level"
            );
            assert!(distance_m(&roads, corner) > 2.0);
        }
        assert!(distance_m(&roads, plot.point_m(0.0, plot.to_road_m)) < 0.0);
        for other in plots.iter().filter(|other| *other != plot) {
            let apart_m = other.center_m.distance(plot.center_m);
            assert!(apart_m > other.half_m.length() + plot.half_m.length());
        }
    }
    // The limits were not idle.
    let coarse =
        (0..400).map(|it| DVec2::new(f64::from(it % 20), f64::from(it / 20)) * 50.0 - 500.0);
    let nodes = Vec::from_iter(coarse.map(|it| [it, it + DVec2::X * 16.0].map(rough_height_m)));
    let steep_m = 16.0 * BUILDING_SLOPE_DEG.to_radians().tan();
    assert!(nodes.iter().filter(|it| it[0] < WATER_M).count() > 40);
    assert!(
        nodes
            .iter()
            .filter(|it| (it[0] - it[1]).abs() > steep_m)
            .count()
            > 40
    );
}

/// The height of the untouched land from a coarse chunk, which is cheap.
fn rough_height_m(point_m: DVec2) -> f32 {
    let (key, chunk) = UNTOUCHED.chunk_at(3, point_m).unwrap();
    chunk.surface_height(key.cells_to(point_m))
}

#[test]
fn roads_are_one_network_that_stays_dry_and_follows_the_contours() {
    let roads = all(LayoutPart::Roads);
    let touches = |a: &Shape, b: &Shape| {
        (a.segments().flat_map(|it| [it.0, it.1])).any(|point| b.signed_distance(point) < 0.0)
    };
    let (mut joined, mut rest) = (vec![&roads[0]], Vec::from_iter(&roads[1..]));
    while let Some(road) = joined.pop() {
        joined.extend(rest.extract_if(.., |it| touches(it, road) || touches(road, it)));
    }
    assert!(rest.is_empty(), "{} roads are cut off", rest.len());

    let (mut along_m, mut across_m) = (0.0, 0.0);
    for Segment(from, to) in roads.iter().flat_map(Shape::segments) {
        let (middle, half) = (from.midpoint(to), (to - from) / 2.0);
        let rise_m =
            |half: DVec2| (rough_height_m(middle + half) - rough_height_m(middle - half)).abs();
        assert!(rough_height_m(middle) > WATER_M);
        assert!(middle.distance(DVec2::splat(200.0)) > 90.0);
        along_m += rise_m(half);
        across_m += rise_m(half.perp());
    }
    assert!(
        along_m < 0.6 * across_m,
        "{along_m} m along, {across_m} m across"
    );
}

#[test]
fn fields_keep_off_roads_gardens_water_and_each_other() {
    let fields = all(LayoutPart::Fields);
    assert!(fields.len() > 40, "{} fields", fields.len());
    let others = [all(LayoutPart::Roads), all(LayoutPart::Yards)].concat();
    for Segment(from, to) in others.iter().flat_map(Shape::segments) {
        assert!(
            distance_m(&fields, from.midpoint(to)) > 0.0,
            "a field covers {from}"
        );
    }
    for (index, field) in fields.iter().enumerate() {
        for Segment(corner, _) in field.segments() {
            assert!(rough_height_m(corner) > WATER_M, "{corner} is wet");
            assert!(
                distance_m(&fields[..index], corner) > 0.0,
                "{corner} is in two"
            );
        }
    }
    for Segment(from, to) in all(LayoutPart::Boundaries).iter().flat_map(Shape::segments) {
        assert!(
            distance_m(&others, from.midpoint(to)) > 0.0,
            "a hedge bars {from}"
        );
    }
}

#[test]
fn rules_name_the_layout_and_the_scene_stays_the_users() {
    assert_eq!(*WORLD.scene(), scene(&[]));
    for (pick, material) in [([0.0, 0.5], "ploughed"), ([0.5, 1.0], "turf")] {
        for field in &layout().shapes(LayoutPart::Fields, pick, 0.0)[..3] {
            let DVec2 { x, y: z } = middle(field);
            assert_eq!(WORLD.query(x, z, 0.0).unwrap().material, material);
        }
    }
    let DVec2 { x, y: z } = layout().plots[0].center_m;
    assert_eq!(WORLD.query(x, z, 0.0).unwrap().species, None);
    // A name that stands for no shapes covers nothing, though an empty list covers everything.
    let none = World::open(scene(&["materials.ploughed.lies.inside.0.pick=0,0"])).unwrap();
    for world in [&none, &UNTOUCHED] {
        assert_eq!(world.query(x, z, 0.0).unwrap().material, "turf");
    }
}

#[test]
fn a_seed_gives_one_layout_on_any_number_of_threads() {
    let small = scene(&["settlement.radius=250"]);
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.unwrap()
            .install(|| World::open(small.clone()).unwrap())
    });
    assert_eq!(one.layout(), three.layout());
    let key = ChunkKey::containing(1, one.layout().unwrap().plots[0].center_m);
    assert!(one.load(key).unwrap() == three.load(key).unwrap());
    let other = one.with_scene(scene(&["settlement.radius=250", "settlement.seed=1"]));
    assert_ne!(other.unwrap().layout(), one.layout());
}

#[test]
fn land_that_cannot_be_settled_is_left_and_too_many_fields_are_refused() {
    for setting in ["water.level=500", "settlement.avoid.0.radius=5000"] {
        let world = World::open(scene(&[setting])).unwrap();
        let layout = world.layout().unwrap();
        assert!(layout.plots.is_empty());
        assert!(
            layout
                .shapes(LayoutPart::Fields, [0.0, 1.0], 0.0)
                .is_empty()
        );
    }
    let error = scene(&[]).set("settlement.radius=6000").unwrap_err();
    assert!(error.to_string().contains("at most 4400"), "{error}");
    let circular = "settlement.avoid=[{ shape = 'layout', part = 'roads' }]";
    let error = scene(&[]).set(circular).unwrap_err();
    assert!(error.to_string().contains("settlement.avoid.0"), "{error}");
}

#[test]
fn buildings_keep_back_from_a_pond_and_a_stream_which_roads_ford() {
    let world = World::open(scene(&[
        "terrain.noise=[]",
        "settlement.radius=300",
        "water.lakes=[{ inside = [{ shape = 'circle', center = [-60, 0], radius = 35 }] }]",
        "water.rivers=[{ points = [[40, -900], [40, 900]], width = [4, 4] }]",
    ]))
    .unwrap();
    let layout = world.layout().unwrap();
    for corner in layout.plots.iter().flat_map(|plot| plot.pad()) {
        assert!(ground(&world, corner).abs() < 0.15, "{corner} is on a bank");
    }
    let ends = layout.shapes(LayoutPart::Roads, [0.0, 1.0], 0.0);
    let ends = Vec::from_iter(ends.iter().flat_map(Shape::segments).map(|it| it.0));
    assert!(
        ends.iter()
            .all(|end| end.distance(DVec2::new(-60.0, 0.0)) > 35.0)
    );
    assert!(ends.iter().any(|end| end.x < 0.0) && ends.iter().any(|end| end.x > 100.0));
    assert!(layout.plots.len() > 10);
}
