//! The example's engine and a renderer on its device, shared by the tests.

use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use ash::vk;
use glam::{UVec2, Vec2, Vec3, Vec4};
use half::f16;
use sward::Camera;
use sward::render::{
    DepthRange, DeviceHandles, Embedding, Error, InputImage, Light, OutputImage, Outputs, Renderer,
    Requirements, ShadowTarget, Stage, View,
};
use sward::scene::{Scene, Sun};
use sward::world::World;

use super::example::Ground;
use super::example::engine::{self, Device, Engine, Eye, Instance, ground_height};

pub const SIZE: UVec2 = UVec2::new(128, 72);

/// Thin grass on a plain scene, so that the tests do not follow the built-in ones.
pub fn scene(settings: &[&str]) -> Scene {
    let text = "version = 1\n[render]\nquality = \"low\"\n[sky]\nclouds = 0\n[species.lawn]\nheight = [0.4, 0.6]";
    let mut scene = Scene::parse(text, "embedding.toml").unwrap();
    settings
        .iter()
        .for_each(|setting| scene.set(setting).unwrap());
    scene
}

pub struct Rig {
    pub renderer: Renderer,
    pub eye: Eye,
    /// What the engine draws from, if not the eye.
    pub sun_eye: Option<Eye>,
    pub time_s: f64,
    pub device: Arc<Device>,
    engine: Engine,
    instance: Instance,
}

/// The rig, with the plain scene and the first eye.
#[allow(unsafe_code)]
pub fn rig() -> MutexGuard<'static, Rig> {
    static RIG: LazyLock<Mutex<Rig>> = LazyLock::new(|| {
        let instance = Instance::new(true).unwrap();
        let gpu = instance.best_gpu().unwrap();
        // SAFETY: the GPU is this instance's.
        let needs = unsafe { Requirements::of(&instance.raw, gpu) };
        let features = (needs.features, needs.features_12, needs.features_13);
        let device = instance.open(gpu, &needs.extensions, features).unwrap();
        let world = World::with_heights(scene(&[]), Arc::new(Ground)).unwrap();
        let mut handles = DeviceHandles::new(&instance.raw, gpu, &device.raw, needs, device.family);
        handles.allocator = Some(device.allocator());
        Mutex::new(Rig {
            // SAFETY: the handles describe the device, and a static is never dropped.
            renderer: unsafe { Renderer::new(handles, engine::FRAMES_IN_FLIGHT, &world, SIZE) }
                .unwrap(),
            eye: Eye::jittered(Vec2::ZERO),
            sun_eye: None,
            time_s: 0.0,
            device: device.clone(),
            engine: Engine::new(&device, SIZE).unwrap(),
            instance,
        })
    });
    let mut rig = RIG.lock().unwrap_or_else(PoisonError::into_inner);
    (rig.eye, rig.sun_eye, rig.time_s) = (Eye::jittered(Vec2::ZERO), None, 0.0);
    rig.set(&[]);
    rig
}

impl Rig {
    /// Takes the plain scene with these keys changed.
    pub fn set(&mut self, settings: &[&str]) {
        let world = self.renderer.world().with_scene(scene(settings)).unwrap();
        self.renderer.set_world(&world).unwrap();
    }

    /// Lit grass alone, over the engine's depth and in its light.
    pub fn grass_only(&self) -> Embedding {
        let mut embedding = Embedding::default();
        (embedding.stage, embedding.terrain, embedding.sky) = (Stage::Lit, false, false);
        embedding.depth_range = match self.eye.is_reversed {
            true => DepthRange::reversed(engine::NEAR_M, engine::FAR_M),
            false => DepthRange::standard(engine::NEAR_M, engine::FAR_M),
        };
        embedding.depth = Some(InputImage::new(self.engine.depth.view, engine::READ_LAYOUT));
        embedding.light = Some(Light::new(engine::SUN_IRRADIANCE, engine::SKY_IRRADIANCE));
        embedding
    }

    /// As [`Self::grass_only`], but on the renderer's terrain and with nothing of the engine's.
    pub fn with_terrain(&self) -> Embedding {
        let mut embedding = self.grass_only();
        (embedding.terrain, embedding.depth) = (true, None);
        embedding
    }

    pub fn engine_color(&self) -> Option<InputImage> {
        Some(InputImage::new(self.engine.color.view, engine::READ_LAYOUT))
    }

    /// The engine's depth as an array of one layer. Like the rig, the view is never destroyed.
    #[allow(unsafe_code)]
    pub fn depth_as_array(&self) -> vk::ImageView {
        let info = vk::ImageViewCreateInfo::default()
            .image(self.engine.depth.image)
            .view_type(vk::ImageViewType::TYPE_2D_ARRAY)
            .format(vk::Format::D32_SFLOAT)
            .subresource_range(self.engine.depth.range);
        // SAFETY: the image is of this device.
        unsafe { self.device.raw.create_image_view(&info, None) }.unwrap()
    }

    fn view(&self) -> View<'static> {
        let eye = &self.eye;
        let mut camera = Camera::turned(eye.position.into(), eye.orientation, eye.fov_deg);
        camera.orthographic_m = eye.orthographic_m;
        let mut view = View::new(camera, self.time_s);
        view.sun = Some(Sun::towards(engine::TO_SUN));
        view.wait_for_ground = true;
        view
    }

    /// The depths of a shadow map that the engine and then the renderer have drawn into.
    #[allow(unsafe_code)]
    pub fn cast(&mut self, sun_eye: Eye, canopy: bool) -> Vec<f32> {
        self.draw(&self.with_terrain());
        let commands = self.engine.begin_frame().unwrap();
        self.engine.draw(commands, &sun_eye);
        let depth = &self.engine.depth;
        let mut target = ShadowTarget::new(
            depth.view,
            vk::Format::D32_SFLOAT,
            SIZE,
            sun_eye.clip_from_world(SIZE).as_dmat4(),
        );
        target.canopy = canopy;
        (self.engine).change_layout(
            commands,
            depth.image,
            depth.range,
            [engine::READ_LAYOUT, target.layout],
        );
        // SAFETY: the buffer is recording, and is waited for before the next frame.
        unsafe { self.renderer.record_shadow(&target, commands) }.unwrap();
        (self.engine).change_layout(
            commands,
            depth.image,
            depth.range,
            [target.layout, engine::READ_LAYOUT],
        );
        self.engine.submit(commands).unwrap();

        // Where it draws nothing, the renderer hands the engine's depth back bit for bit.
        let (mut view, mut embedding) = (self.view(), self.grass_only());
        view.camera = Camera::new(glam::DVec3::Y * 500.0, 0.0, 89.0);
        embedding.depth_range = DepthRange::standard(engine::NEAR_M, engine::FAR_M);
        let commands = self.engine.begin_frame().unwrap();
        // SAFETY: the buffer is recording, and the engine has waited for its last use.
        let outputs = unsafe { self.renderer.record(&view, &embedding, commands, commands) };
        self.engine.submit(commands).unwrap();
        self.read(outputs.unwrap().depth)
    }

    #[allow(unsafe_code)]
    pub fn try_draw(&mut self, embedding: &Embedding) -> Result<Outputs, Error> {
        let (view, commands) = (self.view(), self.engine.begin_frame().unwrap());
        self.engine
            .draw(commands, &self.sun_eye.unwrap_or(self.eye));
        // SAFETY: the buffer is recording, and the engine has waited for its last use.
        let outputs = unsafe { self.renderer.record(&view, embedding, commands, commands) };
        self.engine.submit(commands).unwrap();
        assert_eq!(self.instance.validation_messages(), 0);
        outputs
    }

    pub fn draw(&mut self, embedding: &Embedding) -> Outputs {
        self.try_draw(embedding).unwrap()
    }

    pub fn read<T: bytemuck::Pod>(&mut self, image: OutputImage) -> Vec<T> {
        let texels = self.engine.read(image.image).unwrap();
        assert_eq!(self.instance.validation_messages(), 0);
        texels
    }

    pub fn read_vec2(&mut self, image: OutputImage) -> Vec<Vec2> {
        self.read(image)
            .into_iter()
            .map(widen)
            .map(Vec2::from)
            .collect()
    }

    pub fn read_vec4(&mut self, image: OutputImage) -> Vec<Vec4> {
        self.read(image)
            .into_iter()
            .map(widen)
            .map(Vec4::from)
            .collect()
    }

    pub fn depths(&mut self, embedding: &Embedding) -> Vec<f32> {
        let outputs = self.draw(embedding);
        self.read(outputs.depth)
    }

    pub fn colors(&mut self, embedding: &Embedding) -> Vec<Vec4> {
        let outputs = self.draw(embedding);
        self.read_vec4(outputs.color.unwrap())
    }

    /// The names of the passes that a frame runs on the graphics queue.
    pub fn passes(&mut self, embedding: &Embedding) -> Vec<&'static str> {
        for _ in 0..=engine::FRAMES_IN_FLIGHT {
            self.draw(embedding);
        }
        self.renderer
            .stats()
            .graphics_passes
            .iter()
            .map(|pass| pass.name)
            .collect()
    }
}

fn widen<const N: usize>(halves: [u16; N]) -> [f32; N] {
    halves.map(|bits| f16::from_bits(bits).to_f32())
}

pub fn above_ground_m(point: Vec3) -> f32 {
    point.y - ground_height(point.x, point.z)
}

pub fn is_on_cube(point: Vec3) -> bool {
    (point - engine::cube_center()).abs().max_element() < 0.61 && above_ground_m(point) > 0.02
}

pub fn pixel_center(index: usize) -> Vec2 {
    UVec2::new(index as u32 % SIZE.x, index as u32 / SIZE.x).as_vec2() + 0.5
}

/// Where the engine's own projection puts each depth; `None` at the far plane.
pub fn positions(eye: &Eye, depths: &[f32]) -> Vec<Option<Vec3>> {
    let world_from_clip = eye.clip_from_world(SIZE).as_dmat4().inverse();
    let far = if eye.is_reversed { 0.0 } else { 1.0 };
    let position = |(index, &depth): (usize, &f32)| {
        let clip = (2.0 * pixel_center(index) / SIZE.as_vec2() - 1.0).extend(depth);
        (depth != far).then(|| world_from_clip.project_point3(clip.into()).as_vec3())
    };
    depths.iter().enumerate().map(position).collect()
}

/// The mean of at least 20 values.
#[track_caller]
pub fn mean<T: std::iter::Sum + std::ops::Div<f32, Output = T>>(
    values: impl IntoIterator<Item = T>,
) -> T {
    let mut count = 0;
    let sum: T = values.into_iter().inspect(|_| count += 1).sum();
    assert!(count >= 20, "only {count} pixels were found");
    sum / count as f32
}
