//! Placed meshes, scatter and rock volumes as they are drawn.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, DVec3, Quat, UVec4, Vec3, Vec3Swizzles};
use serde_json::json;
use tempfile::TempDir;

use super::read_back::Pixel;
use super::rig::{FAR, HILLS, Rig, STEP_S, check, mean, most, scene};
use crate::Camera;
use crate::gpu::shaders::{Instance, KIND_MESH, KIND_TERRAIN};
use crate::gpu::{Access, Buffer, Everything};
use crate::render::{Raster, View};
use crate::world::{Chunk, ChunkKey, ChunkSource, Error, World};

const SLAB_M: Vec3 = Vec3::new(8.0, 0.2, 8.0);

/// A glTF box whose origin is the middle of its top, and the setting that places it with `keys`.
fn slab(keys: &str) -> (TempDir, String) {
    let corner = |bits: u8| {
        (Vec3::new(
            (bits & 1).into(),
            (bits >> 1 & 1).into(),
            (bits >> 2).into(),
        ) - Vec3::new(0.5, 1.0, 0.5))
            * SLAB_M
    };
    let faces = [
        [2, 6, 7, 3],
        [0, 1, 5, 4],
        [0, 4, 6, 2],
        [1, 3, 7, 5],
        [0, 2, 3, 1],
        [4, 5, 7, 6],
    ];
    let corners: Vec<Vec3> = faces
        .iter()
        .flat_map(|face| [0, 1, 2, 0, 2, 3].map(|at| corner(face[at])))
        .collect();
    let model = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 36, "type": "VEC3", "min": corner(0).to_array(), "max": corner(7).to_array()}],
        "bufferViews": [{"buffer": 0, "byteLength": 432}],
        "buffers": [{"byteLength": 432, "uri": "slab.bin"}]
    });
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("slab.bin"),
        bytemuck::cast_slice(&corners),
    )
    .unwrap();
    std::fs::write(folder.path().join("slab.gltf"), model.to_string()).unwrap();
    let setting = format!(
        "meshes=[{{ file = '{}', {keys} }}]",
        folder.path().join("slab.gltf").display()
    );
    (folder, setting)
}

impl Rig {
    /// The last frame's instances, by their place in 256ths of a metre.
    pub(super) fn instances(&mut self) -> BTreeMap<[i64; 2], (DVec3, Instance)> {
        let (origin, frames) = (self.frame().origin.as_dvec3(), &mut self.offscreen.frames);
        let sizes = frames
            .renderer
            .last_instances()
            .map(|buffer| buffer.size() as usize);
        let copies = sizes
            .map(|bytes| Buffer::mapped(&frames.gpu.device, "instances read-back", bytes).unwrap());
        let run = frames.run_now(|commands, renderer| {
            commands.barrier(&[(&Everything, Access::Anything, Access::TransferRead)]);
            renderer
                .last_instances()
                .into_iter()
                .zip(&copies)
                .for_each(|(source, copy)| commands.copy(source, copy));
            commands.barrier(&[
                (&Everything, Access::Anything, Access::Anything),
                (&Everything, Access::TransferWrite, Access::HostRead),
            ]);
            Ok(())
        });
        run.unwrap();
        let count = bytemuck::pod_read_unaligned::<UVec4>(&copies[0].bytes()[..16]).w as usize;
        let instances: Vec<Instance> =
            bytemuck::pod_collect_to_vec(&copies[1].bytes()[..count * size_of::<Instance>()]);
        let named = |instance: Instance| {
            let at = origin + instance.position.as_dvec3();
            ((at.xz() * 256.0).as_i64vec2().to_array(), (at, instance))
        };
        instances.into_iter().map(named).collect()
    }
}

#[test]
fn grass_on_a_tilted_mesh_has_its_density_and_stays_on_top() {
    let (_folder, mesh) =
        slab("position = [0, 4, 0], rotation = [0, 35, 0], grass = { slope = [0, 40] }");
    let mut rig = Rig::new(&[
        &mesh,
        "species.test.grows.share=0",
        "grass.distance=60",
        "grass.full_density_distance=30",
    ]);
    rig.draw(&rig.view([0.0, 14.0], 10.0, 0.0, -22.0));
    let blades = rig.blades();
    let density = blades.len() as f64 / f64::from(SLAB_M.x * SLAB_M.z);
    check(
        "density by area over the stated",
        density / 60.0,
        0.95..1.05,
    );

    let slab_from_world = Quat::from_rotation_x(-35f32.to_radians());
    let roots: Vec<Vec3> = blades
        .iter()
        .map(|blade| slab_from_world * blade.at.extend(blade.altitude_m - 4.0).xzy().as_vec3())
        .collect();
    check(
        "roots off the top face, m",
        most(roots.iter().map(|root| root.y)),
        ..0.004,
    );
    check(
        "roots from its middle, m",
        most(roots.iter().map(|root| root.xz().abs().max_element())),
        3.9..4.004,
    );
    check(
        "share in one quarter",
        mean(roots.iter().map(|root| root.x > 0.0 && root.z > 0.0)),
        0.22..0.28,
    );
}

#[test]
fn a_mesh_shades_the_ground_and_no_blade_comes_through_it() {
    let (_folder, low) = slab("position = [0, 0.25, 0]");
    let mut rig = Rig::new(&[&low, "sun.azimuth=270", "sun.elevation=45"]);
    rig.draw(&rig.view([0.0, 5.0], 1.7, 0.0, -25.0));
    let blades = rig.blades();
    let tallest = |inside: bool| {
        most(
            blades
                .iter()
                .filter(|blade| {
                    (blade.at.abs().max_element() - 4.0) * [1.0, -1.0][usize::from(inside)] > 0.1
                })
                .map(|blade| blade.height_m),
        )
    };
    check("tallest blade under the slab, m", tallest(true), ..0.25);
    check("tallest blade beside it, m", tallest(false), 0.5..);

    // Raised 10 m, with the sun 45 degrees up in the west, it casts its shadow 10 m to the east.
    let (_folder, high) = slab("position = [-10, 10, 0]");
    rig.set(&[&high, "grass.mode='off'"]);
    rig.draw_afresh(&rig.view([0.0, 12.0], 6.0, 0.0, -28.0));
    let ground: Vec<_> = rig
        .pixels()
        .into_iter()
        .zip(rig.luminances())
        .filter(|(pixel, _)| pixel.is(KIND_TERRAIN))
        .collect();
    let light = |ring: std::ops::Range<f64>| {
        let within = ground
            .iter()
            .filter(|(pixel, _)| ring.contains(&pixel.position.unwrap().xz().abs().max_element()));
        mean(within.map(|(_, luminance)| *luminance))
    };
    check(
        "light just inside the shadow over just outside",
        light(3.0..3.7) / light(4.3..5.0),
        0.03..0.45,
    );
}

#[test]
fn every_scattered_copy_meets_its_rule_and_stays_put() {
    let rule = "scatter.stones={ spacing = 1.5, distance = 120, lies = { altitude = [-3, 6], slope = [0, 40], aspect = [100, 260], noise_cover = 0.7 } }";
    let mut rig = Rig::new(&[HILLS, &[rule, "grass.mode='off'"]].concat());
    // A copy is dropped as too small to see once its radius is under half a pixel. With this height and
    // a lens of 25 degrees that is 7 cm at 120 m, by when it has nearly dwindled away.
    rig.resize(120, 360);
    for at in [DVec2::ZERO, FAR] {
        let mut view = rig.standing(at);
        (view.camera.fov_deg, view.skip_culling) = (25.0, true);
        rig.draw(&view);
        let before = rig.instances();
        check("copies", before.len() as f64, 50.0..);
        for (at, _) in before.values() {
            let ground = rig.world().query(at.x, at.z, 0.0).unwrap();
            let faces_deg = ground
                .normal
                .x
                .atan2(-ground.normal.z)
                .to_degrees()
                .rem_euclid(360.0);
            assert!(
                (-3.0..=6.0).contains(&ground.ground_m) && (100.0..=260.0).contains(&faces_deg),
                "{ground:?}"
            );
            assert!(ground.normal.y >= 40f32.to_radians().cos(), "{ground:?}");
            assert!(
                at.xz().distance(view.camera.position.xz()) > 70.0
                    || (at.y - f64::from(ground.ground_m)).abs() < 0.01
            );
        }

        // A step of a metre moves the origin and the grid of candidates.
        let mut stepped = view.clone();
        stepped.camera.position.x += 1.0;
        rig.draw(&stepped);
        let after = rig.instances();
        let size = |all: &BTreeMap<_, (DVec3, Instance)>, name| {
            all.get(name).map(|(_, instance)| instance.scale)
        };
        let changes = before
            .keys()
            .chain(after.keys())
            .map(|name| Some(size(&before, name)? - size(&after, name)?));
        check(
            "largest change of scale in a step",
            most(changes.flatten()),
            ..0.15,
        );
        let lone = |(name, (_, instance)): (_, &(DVec3, Instance))| {
            (!before.contains_key(name) || !after.contains_key(name)).then_some(instance.scale)
        };
        check(
            "largest copy that came or went",
            most(before.iter().chain(&after).filter_map(lone).chain([0.0])),
            ..0.15,
        );
    }
    check_clearance(&mut rig);
}

/// In version 2, scatter keeps clear of trees and of larger kinds, and nothing else about it changes.
fn check_clearance(rig: &mut Rig) {
    // Each kind is known by its sway. A boulder is over 2 m across, and a fern over 1 m.
    let circle = |radius_m: u32| {
        format!(
            "inside = [{{ shape = 'circle', center = [100000, -100000], radius = {radius_m} }}]"
        )
    };
    // The scatter reaches past the wood, whose thickets leave no room for a boulder.
    let (within, wood) = (circle(22), circle(14));
    rig.set(&[
        "terrain.noise=[]",
        "scatter.stones=none",
        &format!("scatter.small={{ model = 'fern', spacing = 1.5, distance = 60, scale = [1, 1], sway = 0, lies = {{ {within} }} }}"),
        &format!("scatter.large={{ spacing = 6, distance = 60, scale = [1, 1], sway = 1, lies = {{ {within} }} }}"),
        &format!("trees.own={{ model = 'fern', spacing = 4.5, scale = [2, 2], sway = 2, grows = {{ {wood} }} }}"),
    ]);
    let mut view = rig.view(FAR, 12.0, 0.0, -89.0);
    // Through this lens none is an impostor, which would not be listed.
    view.camera.fov_deg = 25.0;
    let [before, after] = ["version=1", "version=2"].map(|version| {
        rig.set(&[version]);
        rig.draw(&View {
            skip_culling: true,
            ..view.clone()
        });
        rig.instances()
    });
    assert!(after.keys().all(|place| before.contains_key(place)));
    let gone = before.iter().filter(|it| !after.contains_key(it.0));
    for (at, copy) in gone.map(|it| it.1) {
        // No tree goes, and no other copy unless a larger one is near. Feet add up to these.
        let near_m = [2.6, 3.6, 0.0][copy.sway as usize];
        let mut larger = before.values().filter(|it| it.1.sway > copy.sway);
        assert!(larger.any(|it| it.0.xz().distance(at.xz()) < near_m));
    }
    for (sways, least_m) in [([0.0, 1.0], 1.3), ([0.0, 2.0], 0.75), ([1.0, 2.0], 1.5)] {
        let [before, after] = [&before, &after].map(|copies| {
            let [these, those] = sways.map(|sway| {
                let of_kind = copies.values().filter(move |(_, copy)| copy.sway == sway);
                of_kind.map(|(at, _)| at.xz())
            });
            let pairs = these.flat_map(|a| those.clone().map(move |b| a.distance(b)));
            1.0 / most(pairs.map(f64::recip))
        });
        check("nearest pair in version 1, m", before, ..least_m);
        check("nearest pair in version 2, m", after, least_m..);
    }
}

/// A source that lacks one chunk of each of the two finest levels, as a stream may for a while.
struct Gappy(Arc<dyn ChunkSource>);

impl ChunkSource for Gappy {
    fn load(&self, key: ChunkKey) -> Result<Option<Chunk>, Error> {
        if [(0, 0, 0), (1, -1, 0)].contains(&(key.level, key.x, key.z)) {
            Ok(None)
        } else {
            self.0.load(key)
        }
    }

    fn concurrency(&self) -> usize {
        2
    }
}

#[test]
fn no_ray_gets_into_rock_in_any_frame_of_a_flight() {
    /// The dome's radius, less its relief and a cell of the coarsest level that is flown through.
    const CORE_M: f64 = 20.0 - 2.1 - 3.0;
    let scene = scene(&[
        "volumes=[{ solids = [{ solid = 'ellipsoid', center = [0, 0, 0], size = [40, 40, 40] }] }]",
        "grass.mode='off'",
        "render.quality='low'",
    ]);
    let whole = World::open(scene.clone()).unwrap();
    let gappy = World::with_source(scene, Arc::new(Gappy(whole.source().clone()))).unwrap();
    let mut rig = Rig::of(&whole);
    rig.resize(160, 96);
    for (world, step_m) in [(whole, 7), (gappy, 23)] {
        rig.renderer().set_world(&world).unwrap();
        for distance_m in (30..270).step_by(step_m).rev().map(f64::from) {
            let eye = DVec3::new(0.2, 8.0, distance_m);
            let mut camera = Camera::new(eye, 0.0, 0.0);
            camera.fov_deg = (20.0 / distance_m).atan().to_degrees() as f32;
            rig.draw(&View {
                wait_for_ground: true,
                ..View::new(camera, 0.0)
            });
            let frame = rig.frame();
            let is_stopped = |pixel: Pixel| {
                let at = pixel.sample_px - frame.jitter_px;
                let ray = (frame.ray_corner + frame.ray_right * at.x + frame.ray_down * at.y)
                    .as_dvec3()
                    .normalize();
                let nearest_m = -eye.dot(ray);
                let core_m =
                    nearest_m - (CORE_M.powi(2) - (eye + ray * nearest_m).length_squared()).sqrt();
                (!core_m.is_nan())
                    .then(|| pixel.position.is_some_and(|hit| hit.distance(eye) < core_m))
            };
            assert_eq!(
                mean(rig.pixels().into_iter().filter_map(is_stopped)),
                1.0,
                "from {distance_m} m"
            );
        }
    }
}

#[test]
fn both_rasterisers_draw_the_same_meshes_and_plants_sway() {
    let meshes = "meshes=[{ model = 'shrub', position = [1, 0, -3] }, { position = [-2, 0, -3] }, { scale = 30, position = [0, -36, 0] }]";
    let mut rig = Rig::new(&[meshes, "grass.mode='off'", "render.quality='low'"]);
    rig.resize(192, 108);
    let view = rig.standing([0.0, 0.0]);
    let [compute, hardware] = [Raster::Hybrid, Raster::Hardware].map(|raster| {
        rig.draw_afresh(&View {
            raster,
            ..view.clone()
        });
        rig.pixels()
    });
    check(
        "share of the picture that is mesh",
        mean(compute.iter().map(|pixel| pixel.is(KIND_MESH))),
        0.1..,
    );
    let agree = |(a, b): (&Pixel, &Pixel)| {
        a.position
            .zip(b.position)
            .map_or(a.position == b.position, |(a, b)| {
                a.distance(b) < 0.002 * a.length().max(5.0)
            })
    };
    check(
        "pixels that agree",
        mean(compute.iter().zip(&hardware).map(agree)),
        0.99..,
    );

    rig.set(&["wind.speed=12"]);
    rig.draw_afresh(&view);
    rig.draw(&View {
        time_s: 6.0 * STEP_S,
        ..view
    });
    let pixels = rig.pixels();
    let motion = |side: f64| {
        let near = |pixel: &&Pixel| pixel.is(KIND_MESH) && pixel.position.unwrap().x * side > 0.6;
        most(
            pixels
                .iter()
                .filter(near)
                .map(|pixel| pixel.motion_px.length()),
        )
    };
    check("the shrub's motion, px", motion(1.0), 0.2..8.0);
    check("the boulder's motion, px", motion(-1.0), ..0.01);
}

#[test]
fn meshes_come_and_go_between_frames_and_cost_nothing_when_gone() {
    let mut rig = Rig::new(&["render.quality='low'"]);
    let view = rig.standing([0.0, 6.0]);
    let changes = [
        ("meshes=[]", false),
        (
            "volumes=[{ solids = [{ solid = 'box', center = [0, 0, 0], size = [5, 3, 5] }] }]",
            true,
        ),
        (
            "scatter.ferns={ model = 'fern', spacing = 2, distance = 20 }",
            true,
        ),
        ("volumes=[]", true),
        ("scatter.ferns=none", false),
    ];
    for (setting, expected) in changes {
        rig.set(&[setting]);
        rig.draw(&view);
        assert_eq!(
            rig.pixels().iter().any(|pixel| pixel.is(KIND_MESH)),
            expected,
            "{setting}"
        );
        assert_eq!(
            rig.stats()
                .passes()
                .any(|pass| pass.name.starts_with("mesh")),
            expected,
            "{setting}"
        );
    }

    let broken = rig
        .world()
        .with_scene(scene(&["meshes=[{ file = 'absent.glb' }]"]))
        .unwrap();
    let message = rig.renderer().set_world(&broken).unwrap_err().to_string();
    assert!(
        message.contains("absent.glb") && message.contains("check the path"),
        "{message}"
    );
    rig.draw(&view);
}
