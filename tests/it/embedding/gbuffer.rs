//! The G-buffer, for an engine that does its own lighting.

use std::f32::consts::PI;

use glam::{Vec3, Vec4Swizzles};
use sward::render::Stage;

use super::example::engine;
use super::rig::{above_ground_m, is_on_cube, mean, positions, rig};

/// Lights it as `docs/embedding.md` says.
#[test]
fn an_engine_that_lights_the_g_buffer_gets_much_the_same_picture() {
    let mut rig = rig();
    // Highlights and bounced light are left out. On bright ground they count for little.
    let chalk = [
        "grass.mode=off",
        "materials.turf.layers=[{ texture = \"snow\", gloss = 0 }]",
    ];
    for (settings, shares) in [(&chalk[..], 0.9..1.05), (&[], 0.4..1.05)] {
        rig.set(settings);
        let mut embedding = rig.with_terrain();
        let lit = mean(rig.colors(&embedding)).y;
        embedding.stage = Stage::GBuffer;
        let outputs = rig.draw(&embedding);
        assert_eq!((outputs.color, outputs.picture), (None, None));
        let gbuffer = outputs.gbuffer.unwrap();
        let [albedos, normals, translucencies] =
            [gbuffer.albedo, gbuffer.normal, gbuffer.translucency]
                .map(|image| rig.read_vec4(image));
        let occlusions = rig.read_vec2(gbuffer.occlusion);
        let points = positions(&rig.eye.clone(), &rig.read(outputs.depth));

        let relit = mean((0..points.len()).map(|index| {
            let (albedo, normal, open) = (albedos[index], normals[index].xyz(), occlusions[index]);
            assert_eq!(albedo.w, f32::from(points[index].is_some()));
            assert!(
                (normal.length() - 1.0).abs() < 0.01 && (0.0..=1.0).contains(&normals[index].w)
            );
            let irradiance = |normal: Vec3| {
                engine::SUN_IRRADIANCE * normal.dot(engine::TO_SUN).max(0.0) * open.y
                    + engine::SKY_IRRADIANCE * (0.5 + 0.5 * normal.y) * open.x
            };
            (albedo.xyz() * irradiance(normal) + translucencies[index].xyz() * irradiance(-normal))
                .y
                / PI
        }));
        assert!(shares.contains(&(relit / lit)), "{relit} and {lit}");
        assert_eq!(
            mean(translucencies).y > 0.01,
            settings.is_empty(),
            "only leaves let light through"
        );
    }
}

#[test]
fn the_g_buffer_lays_distant_grass_and_shade_on_the_engine_s_surfaces() {
    let mut rig = rig();
    rig.set(&["grass.density=0.5"]);
    let mut embedding = rig.grass_only();
    embedding.stage = Stage::GBuffer;
    let outputs = rig.draw(&embedding);
    let gbuffer = outputs.gbuffer.unwrap();
    let points = positions(&rig.eye.clone(), &rig.read(outputs.depth));
    let (albedos, occlusions) = (
        rig.read_vec4(gbuffer.albedo),
        rig.read_vec2(gbuffer.occlusion),
    );
    let found = |is_wanted: fn(Vec3) -> bool| {
        let indices = || (0..points.len()).filter(|&index| points[index].is_some_and(is_wanted));
        (
            mean(indices().map(|index| albedos[index])),
            mean(indices().map(|index| occlusions[index])),
        )
    };
    let (albedo, _) = found(|point| point.length() > 80.0);
    assert!(albedo.w > 0.9 && albedo.y > albedo.x, "{albedo}");
    let (albedo, open) = found(|point| is_on_cube(point) && point.y > 1.1);
    assert!(
        albedo.w == 0.0 && open.min_element() > 0.95,
        "{albedo} and {open}"
    );
    let (albedo, open) = found(|point| point.length() < 6.0 && above_ground_m(point).abs() < 0.002);
    assert!(
        albedo.w < 0.5 && open.max_element() < 0.7,
        "{albedo} and {open}"
    );
}

#[test]
fn the_g_buffer_holds_the_scene_s_meshes() {
    let mut rig = rig();
    rig.set(&[
        "grass.mode=off",
        "meshes=[{ position = [1, 0, 1], tint = \"#0000ff\" }]",
    ]);
    let mut embedding = rig.grass_only();
    embedding.stage = Stage::GBuffer;
    let gbuffer = rig.draw(&embedding).gbuffer.unwrap();
    let albedo = mean(
        rig.read_vec4(gbuffer.albedo)
            .into_iter()
            .filter(|albedo| albedo.w == 1.0),
    );
    assert!(albedo.z > 4.0 * albedo.x, "{albedo}");
}
