use glam::Vec3Swizzles;

use super::*;
use crate::world::generate::erosion::tests::draining_share;
use crate::world::generate::land::Land;
use crate::world::generate::map::{Images, MapReader};
use crate::world::generate::raster::Raster;
use crate::world::shape::Rect;
use crate::world::{CHUNK_CELLS, ChunkKey, World};

/// A river that is drawn over hills, through a pond, and on.
const DRAWN: &str = "
    terrain.noise = [{ size = 120, height = 14 }]
    water.lakes = [{ inside = [{ shape = 'circle', center = [100, 60], radius = 22 }] }]
    water.rivers = [{ points = [[5, 20], [100, 60], [190, 30]], width = [2, 6] }]
    scatter.stones = { spacing = 1, distance = 100 }
    trees.oak = {}
    materials = { turf = {}, mud.lies.shore = [0, 2] }
";
const FOUND: &str = "
    terrain.noise = [{ size = 700, height = 160 }]
    terrain.erosion = { extent = 3072, spacing = 16 }
    water.drainage = { catchment = 0.15, lake_area = 0.3 }
";

fn open(text: &str) -> (Land, World) {
    let scene = Scene::parse(text, "").unwrap();
    let mut maps = MapReader {
        earlier: &Images::default(),
        opened: Images::default(),
        height_file: None,
        repainted: Rect::EMPTY,
    };
    (
        Land::new(&scene, None, &mut maps, &|_| {}).unwrap(),
        World::open(scene).unwrap(),
    )
}

fn courses(land: &Land) -> &[Vec<rivers::Station>] {
    &land.waters.as_ref().unwrap().rivers.courses
}

#[test]
fn a_river_never_runs_uphill_and_never_runs_dry() {
    /// Heights and depths are each rounded to 2 mm, and the surface between samples is flat.
    const ROUNDING_M: f32 = 0.005;
    for text in [DRAWN, FOUND] {
        let (land, world) = open(text);
        for course in courses(&land) {
            assert!(course.is_sorted_by(|a, b| a.level_m >= b.level_m));
        }
        let longest = courses(&land).iter().max_by_key(|it| it.len()).unwrap();
        assert!(longest[0].level_m > longest[longest.len() - 1].level_m);
        let query = |it: &rivers::Station| world.query(it.point_m.x, it.point_m.y, 0.0).unwrap();
        let points: Vec<_> = longest.iter().take(300).map(query).collect();
        assert!(points.iter().all(|it| it.species.is_none()));
        let levels_m: Vec<_> = points
            .iter()
            .map(|it| it.water_m.expect("a dry bed"))
            .collect();
        assert!(
            levels_m.is_sorted_by(|a, b| a + ROUNDING_M >= *b),
            "{levels_m:?}"
        );
    }
}

#[test]
fn eroded_land_drains_to_lakes_or_the_border_and_every_stream_ends_in_one() {
    let (land, _) = open(FOUND);
    let (waters, span) = (
        land.waters.as_ref().unwrap(),
        land.natural.square_m().unwrap().span,
    );
    let is_lake = |node| waters.lakes.level_m(span.node_m(node)).is_some();
    let values = land.natural.heights(span);
    assert!((0..values.len()).any(is_lake));
    assert!(draining_share(&Raster { span, values }, is_lake) >= 0.99);

    let courses = courses(&land);
    assert!(courses.len() > 5);
    for (index, course) in courses.iter().enumerate() {
        let mouth = course[course.len() - 1];
        let joins = |it: &rivers::Station| {
            it.point_m.distance(mouth.point_m) <= it.half_width_m.into()
                && it.level_m <= mouth.level_m
        };
        assert!(span.inset_m(mouth.point_m) == 0.0 || courses[..index].iter().flatten().any(joins));
    }
}

#[test]
fn a_pond_on_a_hillside_is_level_and_its_banks_hold_it() {
    let (_, world) = open(
        "terrain.noise = [{ size = 200, height = 60 }]
        water.lakes = [
            { inside = [{ shape = 'circle', center = [32, 32], radius = 14 }] },
            { inside = [{ shape = 'circle', center = [96, 32], radius = 10 }], level = 45 },
        ]",
    );
    let levels_m = [32.0, 96.0].map(|center_m| {
        let points: Vec<_> = (-100..100)
            .map(|step| {
                world
                    .query(center_m + 0.25 * f64::from(step), 32.3, 0.0)
                    .unwrap()
            })
            .collect();
        let level_m = points[100].water_m.unwrap();
        assert!(
            points
                .iter()
                .filter_map(|it| it.water_m)
                .all(|it| (it - level_m).abs() < 0.06)
        );
        let shores = points
            .windows(2)
            .filter(|it| it[0].water_m.is_some() != it[1].water_m.is_some());
        let shores_m: Vec<_> = shores.map(|it| it[0].ground_m - level_m).collect();
        assert!(
            shores_m.len() >= 2 && shores_m.iter().all(|it| it.abs() < 0.2),
            "{shores_m:?}"
        );
        level_m
    });
    assert!(levels_m[0] < 40.0 && (levels_m[1] - 45.0).abs() < 0.01);
}

#[test]
fn nothing_stands_in_water_and_a_rule_finds_its_shores() {
    let (_, world) = open(DRAWN);
    let (mut wet, mut muddy_banks) = (0, 0);
    let trees = world
        .load(ChunkKey {
            level: 2,
            x: 0,
            z: 0,
        })
        .unwrap()
        .unwrap()
        .trees;
    for x in 0..3 {
        let key = ChunkKey { level: 0, x, z: 0 };
        let chunk = world.load(key).unwrap().unwrap();
        for (cell, &chance) in chunk.features.sites[0].chances.iter().enumerate() {
            let at = key.corner_m()
                + DVec2::new((cell % CHUNK_CELLS) as f64, (cell / CHUNK_CELLS) as f64)
                + 0.5;
            let point = world.query(at.x, at.y, 0.0).unwrap();
            if point.water_m.is_some() {
                let corner = at.x as usize / 4 + at.y as usize / 4 * 65;
                assert!(
                    [0, 1, 65, 66]
                        .iter()
                        .all(|step| trees[corner + step][0] == 0)
                );
                assert_eq!((chance, point.species, &*point.material), (0, None, "mud"));
                wet += 1;
            } else {
                muddy_banks += usize::from(point.material == "mud");
            }
        }
    }
    assert!(
        wet > 500 && (300..1500).contains(&muddy_banks),
        "{wet} {muddy_banks}"
    );
    assert!(trees.iter().any(|it| it[0] > 0));
}

#[test]
fn chunks_agree_on_the_water_at_their_borders() {
    let (land, world) = open(DRAWN);
    for level in [0, 1] {
        let [west, east] =
            [0, 1].map(|x| world.load(ChunkKey { level, x, z: 0 }).unwrap().unwrap());
        let rows = west
            .water
            .chunks(CHUNK_CELLS + 1)
            .zip(east.water.chunks(CHUNK_CELLS + 1));
        assert_eq!(
            rows.filter(|(west, east)| west[CHUNK_CELLS] == east[0])
                .count(),
            CHUNK_CELLS + 1
        );
    }
    let eye_m = world.start_camera().unwrap().position;
    assert!(
        land.water_level_m(eye_m.xz())
            .is_none_or(|it| f64::from(it) < eye_m.y)
    );
}

#[test]
fn odd_water_is_taken_and_too_much_is_refused() {
    let odd =
        "water.rivers = [{ points = [[3, 3], [3, 3]] }, { points = [[3, 3], [3, 4], [3, 3]] }]
        water.lakes = [{}, { inside = [{ shape = 'circle', center = [9, 9], radius = 0 }] }]";
    assert!(open(odd).1.query(3.0, 3.0, 0.0).unwrap().water_m.is_some());
    let long = Scene::parse("water.rivers = [{ points = [[0, 0], [9e6, 0]] }]", "").unwrap();
    assert!(
        World::open(long)
            .unwrap_err()
            .to_string()
            .contains("shorten water.rivers")
    );
}
