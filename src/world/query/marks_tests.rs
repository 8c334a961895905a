//! Marks, fire and shelter, as queries tell them.

use glam::DVec2;

use crate::scene::{Event, EventKind, Scene, Shape};
use crate::world::{Point, World};

const WHEAT: &str = "
    version = 2
    terrain = { noise = [], modulation = 0 }
    wind.direction = 90
    materials.turf = {}
    species.wheat.grows.noise_cover = 1
";
const FIRE: &str = "events=[{ kind = 'burn', time = 1, spread = 30, inside = [{ shape = 'circle', center = [0, 0], radius = 1 }] }]";

fn wheat(settings: &[&str]) -> World {
    let mut scene = Scene::parse(WHEAT, "").unwrap();
    settings.iter().for_each(|it| scene.set(it).unwrap());
    World::open(scene).unwrap()
}

fn at(world: &World, x: f64, z: f64, time_s: f64) -> Point {
    world.query(x, z, time_s).unwrap()
}

fn disc(kind: EventKind, time_s: f64, center_m: [f64; 2], radius_m: f32) -> Event {
    Event::new(kind, time_s, Shape::circle(center_m, radius_m))
}

/// What is on a grid round the origin.
fn survey(world: &World, time_s: f64) -> Vec<Point> {
    let place = |index: i32| DVec2::new((index % 40).into(), (index / 40).into()) * 0.63 - 8.0;
    (0..1000)
        .map(place)
        .map(|it| at(world, it.x, it.y, time_s))
        .collect()
}

#[test]
fn wheat_is_cut_and_burnt_far_from_any_eye_and_only_where_it_was_asked() {
    let whole = wheat(&[]);
    for kind in ["cut", "burn", "flatten"] {
        let circle = "{ shape = 'circle', center = [1000, 0], radius = 3 }";
        let world = wheat(&[&format!(
            "events=[{{ kind = '{kind}', time = 1, height = 0.05, inside = [{circle}] }}]"
        )]);
        let after = at(&world, 1000.0, 0.0, 20.0);
        let most_m = if kind == "flatten" { 0.25 } else { 0.12 };
        assert!(
            after.grass_height_m < most_m && after.cover == 0.0,
            "{kind}: {after:?}"
        );
        assert_eq!(after.burnt, f32::from(kind == "burn"));
        let before = at(&world, 1000.0, 0.0, 0.0);
        assert!(
            before.grass_height_m > 0.6 && before.cover > 0.1,
            "{before:?}"
        );
        assert_eq!(before, at(&whole, 1000.0, 0.0, 0.0));
        for step in 0..16 {
            let DVec2 { x, y: z } =
                DVec2::from_angle(std::f64::consts::FRAC_PI_8 * f64::from(step)) * 8.0;
            assert_eq!(
                at(&world, 1000.0 + x, z, 20.0),
                at(&whole, 1000.0 + x, z, 20.0)
            );
        }
    }
}

#[test]
fn any_shape_marks_just_what_is_inside_it() {
    let whole_m = |it: DVec2| at(&wheat(&[]), it.x, it.y, 0.0).grass_height_m;
    assert!(whole_m(DVec2::ZERO) > 0.6);
    for shape in [
        Shape::circle([-3.1, 2.0], 17.0),
        Shape::path(vec![[-20.0, -3.0], [4.0, 5.0], [5.0, -19.0]], 0.7),
        Shape::polygon(vec![
            [-19.0, -19.0],
            [19.0, -17.0],
            [18.0, 19.0],
            [0.0, -6.0],
            [-17.0, 16.0],
        ]),
    ] {
        let world = wheat(&[]);
        world
            .mark(Event::new(EventKind::Cut, 0.0, shape.clone()))
            .unwrap();
        for index in 0..6400 {
            let point_m = DVec2::new((index % 80).into(), (index / 80).into()) * 0.53 - 21.0;
            let distance_m = shape.signed_distance(point_m);
            let is_cut = at(&world, point_m.x, point_m.y, 0.0).grass_height_m < 0.06;
            assert!(
                distance_m.abs() < 0.09 || is_cut == (distance_m < 0.0),
                "{shape:?} at {point_m}"
            );
        }
    }
}

#[test]
fn each_kind_grows_back_at_its_own_rate_or_never() {
    let world = wheat(&["marks={ cut_regrowth = 100, burn_regrowth = 400 }"]);
    let kinds = [EventKind::Cut, EventKind::Burn, EventKind::Flatten];
    for (x, kind) in [0.0, 20.0, 40.0].into_iter().zip(kinds) {
        world.mark(disc(kind, 1.0, [x, 0.0], 2.0)).unwrap();
    }
    let share = |x, time_s| {
        at(&world, x, 0.0, time_s).grass_height_m / at(&world, x, 0.0, 0.0).grass_height_m
    };
    assert!((0.5..0.56).contains(&share(0.0, 51.0)) && share(0.0, 101.0) == 1.0);
    assert!((0.5..0.56).contains(&share(20.0, 203.5)) && share(20.0, 404.0) == 1.0);
    assert!((0.28..0.3).contains(&share(40.0, 1e6)));

    // A second cut hides nothing of the first.
    world
        .mark(disc(EventKind::Cut, 200.0, [0.0, 0.0], 2.0))
        .unwrap();
    assert!(share(0.0, 201.0) < 0.1 && share(0.0, 199.0) == 1.0 && share(0.0, 2.0) < 0.1);
}

#[test]
fn fire_runs_with_the_wind_in_dry_grass() {
    let reach_m = |world: &World, way: f64| {
        let is_burnt = |step: &u32| at(world, way * 0.5 * f64::from(*step), 0.0, 21.0).burnt > 0.0;
        0.5 * f64::from((0..80).filter(is_burnt).max().unwrap())
    };
    let dry = wheat(&[FIRE]);
    let [head_m, back_m] = [1.0, -1.0].map(|way| reach_m(&dry, way));
    assert!(
        (12.0..28.0).contains(&head_m) && (2.0..0.5 * head_m).contains(&back_m),
        "{head_m}, {back_m}"
    );
    assert!(at(&dry, 0.0, 0.0, 2.0).heat > 0.5 && at(&dry, 0.0, 0.0, 21.0).heat == 0.0);
    assert_eq!(
        at(&dry, 33.0, 0.0, 1000.0).burnt,
        0.0,
        "it ran past its spread"
    );
    assert!(
        (3.0..0.6 * head_m).contains(&reach_m(&wheat(&[FIRE, "species.wheat.dryness=0.3"]), 1.0))
    );
    assert!(reach_m(&wheat(&[FIRE, "grass.wetness=0.9"]), 1.0) <= 1.5);
}

#[test]
fn fire_stops_at_paths_water_and_stubble() {
    let line = "{ shape = 'path', points = [[6, -60], [7, 60]], width = 1 }";
    let stubble = wheat(&[FIRE]);
    let firebreak = Shape::path(vec![[6.0, -60.0], [7.0, 60.0]], 1.0);
    stubble
        .mark(Event::new(EventKind::Cut, 2.0, firebreak))
        .unwrap();
    let ditch = "terrain.edits=[{ inside = [{ shape = 'path', points = [[7, -60], [8, 60]], width = 3 }], raise = -2, fade = 0.5 }]";
    for (name, world) in [
        ("nothing", wheat(&[FIRE])),
        ("a path", wheat(&[FIRE, &format!("exclude=[{line}]")])),
        ("water", wheat(&[FIRE, ditch, "water.level=-0.5"])),
        ("stubble", stubble),
    ] {
        assert_eq!(at(&world, 4.0, 0.0, 300.0).burnt, 1.0, "{name}");
        let has_crossed = (-20..20).any(|z| at(&world, 12.0, z.into(), 300.0).burnt > 0.0);
        assert_eq!(has_crossed, name == "nothing", "{name}");
    }
}

const CART: &str =
    "movers=[{ path = [[-6, 3], [14, 3], [14, -5]], speed = 3, wheels = 2, repeat = true }]";

#[test]
fn wheels_leave_two_tracks_laid_the_way_they_went() {
    let world = wheat(&[CART]);
    let lean = |z: f64, time_s| {
        let keys = &world.scene().marks;
        (world.with_marks(time_s, true, |field, _| {
            field.tiles.at(DVec2::new(4.0, z), time_s, keys).lean
        }))
        .unwrap()
    };
    for time_s in [5.0, 36_000.0] {
        assert!(lean(2.0, time_s).x > 1.3 && lean(4.0, time_s).x > 1.3);
        assert_eq!(lean(3.0, time_s).length() + lean(4.5, time_s).length(), 0.0);
    }
    assert_eq!(lean(2.0, 3.0).length(), 0.0);
}

/// A fire, a cart, and a sword that swings ten times a second, up to a time.
fn played(rate_hz: u32, until_s: f64) -> World {
    let world = wheat(&[
        FIRE,
        CART,
        "marks={ cut_regrowth = 60, flatten_recovery = 40 }",
    ]);
    let mut swings = (0..60).map(|index| f64::from(index) / 10.0).peekable();
    for frame in 0..=(until_s * f64::from(rate_hz)) as u32 {
        let time_s = f64::from(frame) / f64::from(rate_hz);
        while let Some(swing_s) = swings.next_if(|&it| it <= time_s) {
            world
                .mark(disc(
                    EventKind::Cut,
                    swing_s,
                    [9.0, 2.0 * swing_s - 8.0],
                    0.6,
                ))
                .unwrap();
        }
        at(&world, 0.0, 0.0, time_s);
    }
    world
}

#[test]
fn marks_are_the_same_at_any_frame_rate_and_in_one_step() {
    let slow = survey(&played(30, 20.0), 20.0);
    assert!(slow.iter().filter(|it| it.burnt > 0.0).count() > 100);
    assert_eq!(slow, survey(&played(144, 20.0), 20.0));
    assert_eq!(slow, survey(&played(30, 6.0), 20.0));

    // Nor does a look at the future, or at the past, change the present.
    let world = played(30, 6.0);
    [500.0, 3.0, 1.0, 40.0]
        .into_iter()
        .for_each(|time_s| drop(at(&world, 0.0, 0.0, time_s)));
    assert_eq!(slow, survey(&world, 20.0));
}

#[test]
fn marks_outlast_thousands_more_and_a_change_of_scene() {
    let world = wheat(&[]);
    for index in 0..2500 {
        let center_m = [f64::from(index % 50), f64::from(index / 50)];
        world
            .mark(disc(EventKind::Cut, f64::from(index), center_m, 0.3))
            .unwrap();
    }
    let mut scene = world.scene().clone();
    scene.set(FIRE).unwrap();
    scene.set("terrain.altitude=5").unwrap();
    let changed = world.with_scene(scene).unwrap();
    for (x, z) in [(0.0, 0.0), (25.0, 30.0), (49.0, 49.0)] {
        assert!(at(&changed, x, z, 2500.0).grass_height_m < 0.06);
    }
    changed.clear_marks();
    assert!(at(&changed, 49.0, 49.0, 2500.0).grass_height_m > 0.6);
    assert_eq!(at(&changed, 0.0, 0.0, 2500.0).burnt, 1.0);
}

#[test]
fn a_restored_save_goes_on_as_the_game_would_have() {
    let world = played(30, 8.0);
    world
        .mark(disc(EventKind::Blast, 15.0, [-4.0, -4.0], 2.0))
        .unwrap();
    let saved = world.save_marks(8.0).unwrap();
    let kept = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/marks-v1.bin");
    if !kept.exists() && std::env::var_os("SWARD_UPDATE").is_some() {
        std::fs::write(&kept, &saved).unwrap();
    }
    let restored = played(1, 0.0);
    restored.restore_marks(&saved).unwrap();
    for time_s in [8.0, 15.2, 30.0] {
        assert_eq!(survey(&restored, time_s), survey(&world, time_s));
    }

    // The same game, as format 1 first saved it.
    let old = wheat(&[]);
    old.restore_marks(&std::fs::read(kept).unwrap()).unwrap();
    let height_m = |x, z, time_s| at(&old, x, z, time_s).grass_height_m;
    assert!(height_m(9.0, -8.0, 8.0) < 0.06 && height_m(4.0, 4.0, 8.0) < 0.25);
    assert!(height_m(-4.0, -4.0, 8.0) > 0.6 && height_m(-4.0, -4.0, 16.0) < 0.25);
    assert!(at(&old, 0.0, 0.0, 8.0).burnt == 1.0 && at(&old, 8.0, -2.0, 8.0).burnt == 0.0);
    assert_eq!(at(&old, 8.0, -2.0, 60.0).burnt, 1.0);
}

#[test]
fn a_damaged_save_is_refused_and_changes_nothing() {
    let world = played(30, 8.0);
    let (saved, before) = (world.save_marks(8.0).unwrap(), survey(&world, 8.0));
    let refusal = |bytes: &[u8]| world.restore_marks(bytes).unwrap_err().to_string();
    for index in (12..saved.len()).step_by(37) {
        let mut flipped = saved.clone();
        flipped[index] ^= 4;
        assert!(refusal(&flipped).contains("damaged"));
        assert!(refusal(&saved[..index]).contains("damaged"));
    }
    assert!(refusal(b"").contains("not saved marks"));
    assert!(refusal(&[&saved[..8], &[9, 0, 0, 0], &saved[12..]].concat()).contains("update Sward"));
    assert_eq!(survey(&world, 8.0), before);
}

#[test]
fn memory_follows_the_area_and_the_oldest_fade_past_the_limit() {
    let bytes = |world: &World| {
        world
            .with_marks(1e4, true, |field, _| field.tiles.bytes())
            .unwrap()
    };
    let mown = |count: u32, memory: u32| {
        let world = wheat(&[&format!("marks.memory={memory}")]);
        let center_m = |index| [4.0 * f64::from(index) + 2.0, 2.0];
        (0..count).for_each(|it| {
            world
                .mark(disc(EventKind::Cut, it.into(), center_m(it), 1.0))
                .unwrap()
        });
        world
    };
    assert_eq!(bytes(&mown(0, 1)), 0);
    assert_eq!(bytes(&mown(200, 1)), 200 * bytes(&mown(1, 1)));
    let full = mown(900, 1);
    assert!((1 << 19..1 << 20).contains(&bytes(&full)));
    assert!(at(&full, 2.0, 2.0, 900.0).grass_height_m > 0.6);
    assert!(at(&full, 4.0 * 700.0 + 2.0, 2.0, 900.0).grass_height_m < 0.06);
    let large = mown(900, 8).save_marks(900.0).unwrap();
    assert!(
        full.restore_marks(&large)
            .unwrap_err()
            .to_string()
            .contains("marks.memory")
    );
}

#[test]
fn an_event_out_of_range_is_refused_by_name() {
    let world = wheat(&[]);
    for (event, word) in [
        (disc(EventKind::Cut, f64::NAN, [0.0, 0.0], 1.0), "time"),
        (
            disc(EventKind::Cut, 0.0, [f64::INFINITY, 0.0], 1.0),
            "center",
        ),
        (disc(EventKind::Burn, 0.0, [0.0, 0.0], -1.0), "radius"),
        (
            disc(EventKind::Burn, 0.0, [0.0, 0.0], 5000.0),
            "square kilometres",
        ),
        (
            Event::new(EventKind::Cut, 0.0, Shape::path(Vec::new(), 1.0)),
            "points",
        ),
    ] {
        let message = world.mark(event).unwrap_err().to_string();
        assert!(message.contains(word), "{message}");
    }
}

#[test]
fn blasts_and_downwash_blow_outwards_and_die_away() {
    let world = wheat(&["wind.speed=0"]);
    world
        .mark(disc(EventKind::Blast, 1.0, [0.0, 0.0], 3.0))
        .unwrap();
    world
        .mark(disc(EventKind::Downwash, 1.0, [100.0, 0.0], 5.0))
        .unwrap();
    let east_m_s = |x, time_s| at(&world, x, 0.0, time_s).wind_m_s.x;
    assert!(east_m_s(10.0, 1.4) == 0.0 && east_m_s(10.0, 1.55) > 4.0 && east_m_s(10.0, 4.0) < 0.01);
    assert!(
        east_m_s(97.0, 5.0) < -15.0 && east_m_s(112.0, 5.0) == 0.0 && east_m_s(97.0, 13.0) == 0.0
    );
}

#[test]
fn the_lee_of_a_ridge_or_a_wood_is_calmer() {
    let strip = "inside = [{ shape = 'path', points = [[0, -500], [0, 500]], width = 40 }]";
    let open_m_s = |x: f64| at(&wheat(&[]), x, 0.0, 0.0).wind_m_s.length();
    for obstacle in [
        format!("terrain.edits=[{{ {strip}, raise = 20, fade = 10 }}]"),
        format!("trees.oak.grows={{ {strip} }}"),
    ] {
        let share = |version: &str, x| {
            at(&wheat(&[&obstacle, version]), x, 0.0, 0.0)
                .wind_m_s
                .length()
                / open_m_s(x)
        };
        assert!(share("version=2", 45.0) < 0.55, "{obstacle}");
        assert_eq!([-45.0, 400.0].map(|x| share("version=2", x)), [1.0; 2]);
        assert_eq!(share("version=1", 45.0), 1.0);
    }
}
