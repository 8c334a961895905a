//! A validated renderer with a plain scene to vary.

use std::sync::{Arc, Mutex};

use glam::{DVec2, DVec3, UVec2};

use crate::Camera;
use crate::host::{Gpu, GpuOptions, Offscreen, Picture};
use crate::render::{Renderer, Stats, View};
use crate::scene::Scene;
use crate::world::World;

/// Level ground, still air, and one sparse species of broad blades.
const PLAIN: &str = "
    terrain = { noise = [], modulation = 0 }
    grass = { distance = 16, full_density_distance = 6 }
    species.test = { density = 60, width = [0.02, 0.03] }
    wind.speed = 0
    sun.elevation = 40
    sky.clouds = 0
";

/// Steep, rough hills, which grass covers everywhere.
pub const HILLS: &[&str] = &[
    "terrain.noise=[{ size = 60, height = 22, roughness = 0.55 }]",
    "materials.soil=none",
    "materials.rock=none",
];

pub const SIZE: UVec2 = UVec2::new(96, 54);
pub const STEP_S: f64 = 1.0 / 60.0;
/// 100 km out, where a 32-bit float's step is 8 mm.
pub const FAR: DVec2 = DVec2::new(100_000.0, -100_000.0);

fn changed(mut scene: Scene, settings: &[&str]) -> Scene {
    for setting in settings {
        scene.set(setting).unwrap();
    }
    scene
}

/// The plain scene with `--set` assignments applied.
pub fn scene(settings: &[&str]) -> Scene {
    changed(Scene::parse(PLAIN, "plain.toml").unwrap(), settings)
}

pub fn validated() -> GpuOptions {
    GpuOptions {
        validate: true,
        ..GpuOptions::default()
    }
}

/// Devices that no test is using. They keep their compute pipelines, which are slow to make under validation.
static IDLE: Mutex<Vec<Gpu>> = Mutex::new(Vec::new());

fn idle_gpu() -> Gpu {
    let idle = IDLE.lock().unwrap().pop();
    idle.unwrap_or_else(|| {
        let gpu = Gpu::new(&validated()).unwrap();
        *gpu.device.kernels.kept.lock().unwrap() = Some(Vec::new());
        gpu
    })
}

/// Fails the test on any message or leak when it is dropped. It closes the device, unless that is
/// one to use again.
struct Witness(Option<Gpu>);

impl Drop for Witness {
    fn drop(&mut self) {
        /// A pipeline, its layout and its set's layout.
        const PIPELINE_OBJECTS: usize = 3;
        let Some(gpu) = self.0.take().filter(|_| !std::thread::panicking()) else {
            return;
        };
        let kept = gpu
            .device
            .kernels
            .kept
            .lock()
            .unwrap()
            .as_ref()
            .map(Vec::len);
        let holders = 1 + PIPELINE_OBJECTS * kept.unwrap_or(0);
        assert_eq!(
            Arc::strong_count(&gpu.device),
            holders,
            "GPU objects leaked"
        );
        if kept.is_some() && gpu.device.shader_revision() == 0 {
            assert_eq!(
                gpu.validation_messages(),
                0,
                "the validation layer gave messages"
            );
            IDLE.lock().unwrap().push(gpu);
        } else {
            drop(gpu.device.kernels.kept.lock().unwrap().take());
            assert_eq!(gpu.close(), 0, "the validation layer gave messages");
        }
    }
}

pub struct Rig {
    pub offscreen: Offscreen,
    has_drawn: bool,
    /// Last, so that it outlives the renderer.
    _witness: Witness,
}

impl Rig {
    /// Draws the plain scene with `settings`.
    pub fn new(settings: &[&str]) -> Self {
        Self::of(&World::open(scene(settings)).unwrap())
    }

    pub fn of(world: &World) -> Self {
        Self::on(idle_gpu(), world)
    }

    pub fn on(gpu: Gpu, world: &World) -> Self {
        Self {
            offscreen: Offscreen::new(&gpu, world, SIZE).unwrap(),
            has_drawn: false,
            _witness: Witness(Some(gpu)),
        }
    }

    pub fn renderer(&mut self) -> &mut Renderer {
        self.offscreen.renderer_mut()
    }

    pub fn world(&self) -> &World {
        self.offscreen.renderer().world()
    }

    /// Changes keys of the scene, from the next frame on.
    pub fn set(&mut self, settings: &[&str]) {
        self.set_scene(changed(self.world().scene().clone(), settings));
    }

    pub fn set_scene(&mut self, scene: Scene) {
        let world = self.world().with_scene(scene).unwrap();
        self.renderer().set_world(&world).unwrap();
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        self.renderer().resize(UVec2::new(width, height)).unwrap();
    }

    /// A view at time 0 from above a point of the ground. It waits for the ground to load.
    pub fn view(
        &self,
        at: impl Into<DVec2>,
        height_m: f64,
        bearing_deg: f32,
        pitch_deg: f32,
    ) -> View<'static> {
        let at = at.into();
        let eye = DVec3::new(at.x, self.ground(at) + height_m, at.y);
        View {
            wait_for_ground: true,
            ..View::new(Camera::new(eye, bearing_deg, pitch_deg), 0.0)
        }
    }

    /// The view north from eye height.
    pub fn standing(&self, at: impl Into<DVec2>) -> View<'static> {
        self.view(at, 1.7, 0.0, -15.0)
    }

    /// The CPU's height of the ground.
    pub fn ground(&self, at: DVec2) -> f64 {
        self.world().ground(at.x, at.y).unwrap().into()
    }

    pub fn draw(&mut self, view: &View) {
        self.offscreen.draw(view).unwrap();
        self.has_drawn = true;
    }

    /// Draws a frame that owes nothing to earlier ones.
    pub fn draw_afresh(&mut self, view: &View) {
        if self.has_drawn {
            let time_s = view.time_s + 1000.0;
            self.draw(&View {
                time_s,
                ..view.clone()
            });
        }
        self.draw(view);
    }

    pub fn picture(&mut self) -> Picture {
        self.offscreen.picture().unwrap()
    }

    /// The average of some samples of one instant.
    pub fn still(&mut self, view: &View, samples: u32) -> Picture {
        self.draw_afresh(view);
        (1..samples).for_each(|_| self.draw(view));
        self.picture()
    }

    /// The last frame's statistics.
    pub fn stats(&mut self) -> Stats {
        self.offscreen.finish().unwrap();
        self.renderer().stats().clone()
    }
}

/// The mean difference of two pictures' channels, out of 255.
pub fn difference(a: &Picture, b: &Picture) -> f64 {
    assert_eq!(a.size, b.size);
    let pairs = a.pixels.as_flattened().iter().zip(b.pixels.as_flattened());
    mean(pairs.map(|(a, b)| a.abs_diff(*b)))
}

/// The mean of some numbers, or the share of some facts that are true. There must be some.
#[track_caller]
pub fn mean(values: impl IntoIterator<Item = impl Into<f64>>) -> f64 {
    let (sum, count) = (values.into_iter()).fold((0.0, 0u32), |(sum, count), value| {
        (sum + value.into(), count + 1)
    });
    assert!(count > 0, "there was nothing to measure");
    sum / f64::from(count)
}

/// The greatest size of some numbers, with NaN above all. There must be some.
#[track_caller]
pub fn most(values: impl IntoIterator<Item = impl Into<f64>>) -> f64 {
    let sizes = values.into_iter().map(|value| value.into().abs());
    sizes.max_by(f64::total_cmp).expect("nothing to measure")
}

/// Asserts that a measurement lies in a range. It is printed too, for `--nocapture`.
#[track_caller]
pub fn check(what: &str, value: f64, range: impl std::ops::RangeBounds<f64> + std::fmt::Debug) {
    eprintln!("{what}: {value:.5}");
    assert!(
        range.contains(&value),
        "{what} is {value}, not in {range:?}"
    );
}
