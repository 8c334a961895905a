//! Recording a frame, and its shadows.

use sward::Camera;
use sward::ash::vk;
use sward::glam::{DMat4, Quat, UVec2, Vec3};
use sward::render::{
    DepthRange, Embedding, InputImage, Lamp, Light, OutputImage, Renderer, ShadowTarget, Stage,
    SunShadow, View,
};
use sward::scene::Sun;
use sward::world::{Body, WindSource};

use crate::boundary::{
    Code, Result, VERSION, call, given, handle, invalid, items, set, twin, versioned,
};

const NO_TERRAIN: u32 = 1;
const NO_SKY: u32 = 2;
const REVERSED_DEPTH: u32 = 4;
const JITTER: u32 = 8;
const LIGHT: u32 = 16;
const WAIT_FOR_GROUND: u32 = 32;

twin! {
    SwardCamera {
        position: [f64; 3],
        orientation: [f32; 4],
        fov: f32,
        shift: [f32; 2],
        aspect: f32,
        orthographic_height: f32,
        near_plane: f32,
        far_plane: f32,
    }
    SwardInput {
        view: vk::ImageView,
        layout: vk::ImageLayout,
    }
    SwardBody {
        a: [f64; 3],
        b: [f64; 3],
        radius: f32,
    }
    SwardLamp {
        position: [f64; 3],
        intensity: [f32; 3],
        range: f32,
        direction: [f32; 3],
        cone: [f32; 2],
    }
    SwardWind {
        center: [f64; 2],
        radius: f32,
        velocity: [f32; 2],
        outflow: f32,
    }
    SwardFrame {
        version: u32,
        flags: u32,
        stage: u32,
        graphics: vk::CommandBuffer,
        compute: vk::CommandBuffer,
        time: f64,
        camera: SwardCamera,
        jitter: [f32; 2],
        to_sun: [f32; 3],
        sun_irradiance: [f32; 3],
        sky_irradiance: [f32; 3],
        depth: SwardInput,
        color: SwardInput,
        shadow: SwardInput,
        cascades: *const [f64; 16],
        cascade_count: u32,
        bodies: *const SwardBody,
        body_count: u32,
        lamps: *const SwardLamp,
        lamp_count: u32,
        winds: *const SwardWind,
        wind_count: u32,
    }
    SwardOutput {
        image: vk::Image,
        view: vk::ImageView,
        format: vk::Format,
    }
    SwardOutputs {
        version: u32,
        picture: SwardOutput,
        color: SwardOutput,
        depth: SwardOutput,
        motion: SwardOutput,
        albedo: SwardOutput,
        normal: SwardOutput,
        translucency: SwardOutput,
        occlusion: SwardOutput,
    }
    SwardShadowTarget {
        version: u32,
        view: vk::ImageView,
        format: vk::Format,
        layout: vk::ImageLayout,
        width: u32,
        height: u32,
        clip_from_world: [f64; 16],
        canopy: vk::Bool32,
    }
}

impl SwardCamera {
    fn camera(&self) -> Camera {
        let mut camera = Camera::turned(
            self.position.into(),
            Quat::from_array(self.orientation),
            set(self.fov).unwrap_or(60.0),
        );
        camera.shift = self.shift.into();
        camera.aspect = set(self.aspect);
        camera.orthographic_m = set(self.orthographic_height);
        camera
    }
}

impl SwardInput {
    fn image(&self) -> Option<InputImage> {
        (self.view != vk::ImageView::null()).then(|| InputImage::new(self.view, self.layout))
    }
}

impl SwardLamp {
    fn lamp(&self) -> Lamp {
        let lamp = Lamp::point(self.position.into(), self.intensity.into(), self.range);
        set(self.cone[1]).map_or(lamp, |_| lamp.spot(self.direction.into(), self.cone))
    }
}

impl SwardWind {
    fn source(&self) -> WindSource {
        match set(self.outflow) {
            Some(outflow_m_s) => WindSource::downwash(self.center.into(), self.radius, outflow_m_s),
            None => WindSource::jet(self.center.into(), self.radius, self.velocity.into()),
        }
    }
}

impl SwardFrame {
    fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    fn embedding(&self, cascades: &[[f64; 16]]) -> Result<Embedding> {
        let stages = [
            Stage::Picture,
            Stage::Antialiased,
            Stage::Lit,
            Stage::GBuffer,
        ];
        let Some(&stage) = stages
            .get(self.stage as usize)
            .filter(|_| self.flags < 2 * WAIT_FOR_GROUND)
        else {
            return invalid(
                "the frame's `stage` or `flags` is not known; give SWARD_STAGE_* and SWARD_FRAME_*",
            );
        };
        let mut embedding = Embedding::default();
        (embedding.stage, embedding.terrain, embedding.sky) =
            (stage, !self.has(NO_TERRAIN), !self.has(NO_SKY));
        embedding.depth_range = match (self.camera.near_plane, self.camera.far_plane) {
            (0.0, 0.0) => DepthRange::default(),
            (near_m, far_m) if self.has(REVERSED_DEPTH) => DepthRange::reversed(near_m, far_m),
            (near_m, far_m) => DepthRange::standard(near_m, far_m),
        };
        (embedding.depth, embedding.color) = (self.depth.image(), self.color.image());
        embedding.jitter_px = self.has(JITTER).then(|| self.jitter.into());
        embedding.light = self
            .has(LIGHT)
            .then(|| Light::new(self.sun_irradiance.into(), self.sky_irradiance.into()));
        embedding.sun_shadow = self.shadow.image().map(|image| match cascades {
            [] => SunShadow::mask(image),
            _ => SunShadow::cascades(
                image,
                &Vec::from_iter(cascades.iter().map(DMat4::from_cols_array)),
            ),
        });
        Ok(embedding)
    }
}

fn output(image: Option<OutputImage>) -> SwardOutput {
    let (image, view, format) = image
        .map(|it| (it.image, it.view, it.format))
        .unwrap_or_default();
    SwardOutput {
        image,
        view,
        format,
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sward_record(
    renderer: Option<&mut Renderer>,
    frame: *const SwardFrame,
    outputs: *mut SwardOutputs,
) -> Code {
    // SAFETY: the pointers, the command buffers and the order of frames are as the header says.
    call(|| unsafe {
        let (renderer, frame) = (given("renderer", renderer)?, versioned("frame", frame)?);
        versioned("outputs", outputs)?;
        let graphics = handle("graphics", frame.graphics)?;
        let compute = handle("compute", frame.compute).unwrap_or(graphics);
        let embedding = frame.embedding(items("cascades", frame.cascades, frame.cascade_count)?)?;
        let body = |it: &SwardBody| Body::capsule(it.a.into(), it.b.into(), it.radius);
        let bodies = Vec::from_iter(
            items("bodies", frame.bodies, frame.body_count)?
                .iter()
                .map(body),
        );
        let lamps = Vec::from_iter(
            items("lamps", frame.lamps, frame.lamp_count)?
                .iter()
                .map(SwardLamp::lamp),
        );
        let winds = Vec::from_iter(
            items("winds", frame.winds, frame.wind_count)?
                .iter()
                .map(SwardWind::source),
        );
        let mut view = View::new(frame.camera.camera(), frame.time);
        (view.bodies, view.lamps, view.winds) = (&bodies, &lamps, &winds);
        view.sun = (frame.to_sun != [0.0; 3]).then(|| Sun::towards(Vec3::from(frame.to_sun)));
        view.wait_for_ground = frame.has(WAIT_FOR_GROUND);

        let images = renderer.record(&view, &embedding, compute, graphics)?;
        outputs.write(SwardOutputs {
            version: VERSION,
            picture: output(images.picture),
            color: output(images.color),
            depth: output(Some(images.depth)),
            motion: output(Some(images.motion)),
            albedo: output(images.gbuffer.map(|it| it.albedo)),
            normal: output(images.gbuffer.map(|it| it.normal)),
            translucency: output(images.gbuffer.map(|it| it.translucency)),
            occlusion: output(images.gbuffer.map(|it| it.occlusion)),
        });
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sward_record_shadow(
    renderer: Option<&mut Renderer>,
    target: *const SwardShadowTarget,
    graphics: vk::CommandBuffer,
) -> Code {
    // SAFETY: the pointer, the image and the command buffer are as the header says.
    call(|| unsafe {
        let (renderer, map) = (given("renderer", renderer)?, versioned("target", target)?);
        let size = UVec2::new(map.width, map.height);
        let mut target = ShadowTarget::new(
            handle("view", map.view)?,
            map.format,
            size,
            DMat4::from_cols_array(&map.clip_from_world),
        );
        target.layout = handle("layout", map.layout).unwrap_or(target.layout);
        target.canopy = map.canopy != vk::FALSE;
        Ok(renderer.record_shadow(&target, handle("graphics", graphics)?)?)
    })
}
