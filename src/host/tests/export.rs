//! Exported plants, against the ones that are drawn.

use std::f32::consts::PI;

use exr::prelude::{AttributeValue, Text, read_first_flat_layer_from_file};
use glam::{DVec2, Vec3, Vec3Swizzles};

use super::rig::{Rig, check, mean, most};
use crate::gpu::shaders::{ExportedVertex, KIND_PLANT};
use crate::host::Export;
use crate::scene::Scene;
use crate::world::World;

/// Upright rods, each with one level leaf and a ball on top, so sparse that they seldom overlap, on snow.
const SCENE: &str = "
    version = 2
    terrain = { noise = [], modulation = 0 }
    grass.distance = 12
    wind.speed = 0
    sky.clouds = 0
    sun = { azimuth = 90, elevation = 40 }
    camera.position = [0, 0]
    materials.turf.layers = [{ texture = 'snow' }]
    [species.test]
    density = 3
    height = [0.5, 0.5]
    stand = { uneven = 0, matted = 0, worn = 0 }
    clump = { facing = 0, pull = 0.3, splay = 0 }
    parts.rod = { form = 'stem', length = [0.5, 0.5], width = 0.02, taper = 0, tilt = [0, 0], color = '#ff0000' }
    parts.leaf = { on = 'rod', at = [0.5, 0.5], length = 0.2, width = 0.1, outline = 'lance', tilt = [90, 90], color = '#00ff00' }
    parts.ball = { form = 'bead', on = 'rod', length = 0.06, width = 0.06, color = '#0000ff' }
";

fn read_triangles(ply: &[u8]) -> (usize, Vec<[ExportedVertex; 3]>) {
    let end = ply
        .windows(11)
        .position(|it| it == b"end_header\n")
        .unwrap();
    let header = std::str::from_utf8(&ply[..end]).unwrap();
    let number = |after: &str| -> usize {
        let rest = header.split_once(after).unwrap().1;
        rest.split_whitespace().next().unwrap().parse().unwrap()
    };
    let (vertices, faces) =
        ply[end + 11..].split_at(number("vertex ") * 4 * header.matches("float").count());
    assert_eq!(faces.len(), 13 * number("face "));
    let vertices: Vec<ExportedVertex> = bytemuck::pod_collect_to_vec(vertices);
    let corners = |face: &[u8]| bytemuck::pod_read_unaligned::<[u32; 3]>(&face[1..]);
    let triangles = (faces.chunks(13)).map(|face| corners(face).map(|it| vertices[it as usize]));
    (number("comment "), triangles.collect())
}

#[test]
fn exported_plants_are_the_ones_that_are_drawn() {
    let mut rig = Rig::of(&World::open(Scene::parse(SCENE, "").unwrap()).unwrap());
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("plants.ply");
    let middle = DVec2::new(-32.0, 16.0);
    let area = |reach_m: f64| Export::Plants([middle - reach_m, middle + reach_m]);
    let mut export = |what: Export| {
        (rig.offscreen.export(what, 0.0, &path, &|_| ())).map(|()| std::fs::read(&path).unwrap())
    };
    let ply = export(area(4.0)).unwrap();
    assert!(ply == export(area(4.0)).unwrap(), "two exports differ");
    for (what, cause) in [(area(-1.0), "empty"), (area(33.0), "64 m")] {
        assert!(export(what).unwrap_err().to_string().contains(cause));
    }
    let blades = area(1.0).check(&super::rig::scene(&[]));
    assert!(blades.unwrap_err().to_string().contains("no plants"));

    let (plants, triangles) = read_triangles(&ply);
    check("plants a square metre", plants as f64 / 64.0, 2.7..3.3);
    // Each part has one primary for its colour.
    let of_part = |channel: usize| {
        let all = triangles
            .iter()
            .filter(move |it| it[0].reflectance.max_position() == channel);
        all.map(|it| it.map(|vertex| vertex.position))
    };
    let twice_area = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a);
    let area_m2 = |channel| {
        of_part(channel)
            .map(|it| 0.5 * twice_area(it).length())
            .sum::<f32>()
            / plants as f32
    };
    check(
        "a rod's area",
        (area_m2(0) / (PI * 0.02 * 0.5)).into(),
        0.97..1.03,
    );
    check(
        "a ball's area",
        (area_m2(2) / (PI * 0.06 * 0.06)).into(),
        0.95..1.05,
    );

    // From above, the leaves that are drawn lie on the exported ones, and cover as much.
    rig.resize(320, 320);
    let view = rig.view(middle, 3.25, 0.0, -90.0);
    rig.draw_afresh(&view);
    let pixels = rig.pixels().into_iter().filter(|it| it.is(KIND_PLANT));
    let is_inside = |point: Vec3| (point.xz() - middle.as_vec2()).abs().max_element() < 1.5;
    let hits: Vec<Vec3> = (pixels.map(|it| it.position.unwrap().as_vec3()))
        .filter(|&it| is_inside(it))
        .collect();
    let leaves: Vec<[Vec3; 3]> = of_part(1).filter(|it| is_inside(it[0])).collect();
    let leaf_m = mean(leaves.iter().map(|it| it[0].y)) as f32;
    let on_leaves: Vec<&Vec3> = hits
        .iter()
        .filter(|it| (it.y - leaf_m).abs() < 0.04)
        .collect();
    let corners: Vec<Vec3> = of_part(1)
        .flatten()
        .filter(|it| it.xz().distance(middle.as_vec2()) < 2.5)
        .collect();
    let gap_m = |hit: &&Vec3| {
        corners
            .iter()
            .map(|it| it.distance(**hit))
            .fold(f32::MAX, f32::min)
    };
    check(
        "farthest from a vertex",
        most(on_leaves.iter().step_by(7).map(gap_m)),
        ..0.05,
    );
    let pixel_m = (view.camera.position.y as f32 - leaf_m) / rig.frame().focal_px;
    let covered_m2: f32 = leaves.iter().map(|&it| 0.5 * twice_area(it).y.abs()).sum();
    let drawn_m2 = on_leaves.len() as f32 * pixel_m * pixel_m;
    check(
        "leaves drawn over exported",
        (drawn_m2 / covered_m2).into(),
        0.88..1.12,
    );
}

#[test]
fn exported_light_is_that_of_the_picture() {
    let mut rig = Rig::of(&World::open(Scene::parse(SCENE, "").unwrap()).unwrap());
    rig.set(&["grass.mode=off"]);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("light.exr");
    rig.offscreen
        .export(Export::Light, 0.0, &path, &|_| ())
        .unwrap();
    let layer = read_first_flat_layer_from_file(&path).unwrap().layer_data;
    let vector = |name: &str| match layer.attributes.other[&Text::from(name)] {
        AttributeValue::FloatVec3(value) => Vec3::from(value),
        _ => panic!("{name} is no vector"),
    };
    let (sine, cosine) = 40f32.to_radians().sin_cos();
    assert!(vector("sunDirection").abs_diff_eq(Vec3::new(cosine, sine, 0.0), 1e-4));
    let sky = |bearing_deg: usize, pitch_deg: usize| {
        let (width, height) = layer.size.into();
        let index = (90 - pitch_deg) * height / 180 * width + bearing_deg * width / 360;
        let green = &layer.channel_data.list[1].sample_data;
        green.value_by_flat_index(index).to_f32()
    };
    let mut drawn = |bearing_deg: usize, pitch_deg: f32| {
        let mut view = rig.view((0.0, 0.0), 1.7, bearing_deg as f32, pitch_deg);
        view.camera.fov_deg = if pitch_deg > 0.0 { 1.0 } else { 100.0 };
        rig.draw_afresh(&view);
        let radiance = rig.offscreen.radiance().unwrap();
        mean(radiance.pixels.iter().map(|it| it[1]))
    };
    for (bearing_deg, pitch_deg) in [(90, 25), (270, 25), (0, 70)] {
        let exported = f64::from(sky(bearing_deg, pitch_deg));
        check(
            "sky",
            drawn(bearing_deg, pitch_deg as f32) / exported,
            0.97..1.03,
        );
    }
    // Snow is so bright that its sheen counts for little.
    let skylight = mean((0..89 * 36).map(|index| {
        let pitch_deg = index / 36 + 1;
        sky(index % 36 * 10, pitch_deg) * 0.5 * PI * (2.0 * (pitch_deg as f32).to_radians()).sin()
    })) as f32;
    let matt = vector("groundAlbedo").y * (vector("sunIrradiance").y * sine / PI + skylight);
    check("ground", drawn(0, -90.0) / f64::from(matt), 0.9..1.1);
}
