//! What the example does not show: refusals, resizing, a second view and casting shadows.

#[path = "../examples/crate/host.rs"]
#[allow(dead_code, reason = "the example uses the rest")]
mod host;

use sward::glam::UVec2;
use sward::render::{Embedding, Stage, View};
use sward::{Camera, scene::Scene, world::World};
use sward_wgpu::{Error, Grass, Inputs, Shadow, ShadowMap, request_device};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const SIZE: UVec2 = UVec2::new(64, 36);

fn adapter(backends: wgpu::Backends) -> wgpu::Adapter {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    (descriptor.backends, descriptor.flags) = (backends, wgpu::InstanceFlags::empty());
    descriptor.backend_options.noop.enable = true;
    pollster::block_on(wgpu::Instance::new(descriptor).request_adapter(&Default::default()))
        .unwrap()
}

fn world() -> World {
    let text = "terrain = { noise = [], modulation = 0 }\nrender.quality = 'low'\nsky.clouds = 0
        sun = { elevation = 28.7, azimuth = 245.8 }
        meshes = [{ model = 'boulder', position = [-3, 1, 0], scale = 2 }]";
    World::open(Scene::parse(text, "").unwrap()).unwrap()
}

#[test]
fn another_backend_and_a_plain_device_are_named() {
    let noop = adapter(wgpu::Backends::NOOP);
    let error = request_device(&noop, &Default::default()).unwrap_err();
    assert!(error.to_string().contains("wgpu's noop backend"), "{error}");
    let on = |adapter: wgpu::Adapter| {
        let (device, queue) =
            pollster::block_on(adapter.request_device(&Default::default())).unwrap();
        Grass::new(&device, &queue, &world(), SIZE).err().unwrap()
    };
    assert!(matches!(on(noop), Error::NotVulkan(_)));
    assert!(matches!(
        on(adapter(wgpu::Backends::VULKAN)),
        Error::OtherDevice
    ));
}

#[test]
fn frames_go_on_through_refusals_resizing_and_a_second_view() -> Result<()> {
    let (device, queue) = request_device(&adapter(wgpu::Backends::VULKAN), &Default::default())?;
    let mut grass = Grass::new(&device, &queue, &world(), SIZE)?;
    let host = host::Host::new(device.clone(), queue, SIZE);
    let mut view = View::new(
        Camera::turned(host::EYE.into(), host::look(), host::FOV_DEG),
        0.0,
    );
    view.wait_for_ground = true;
    let mut embedding = Embedding::default();
    let brightness = |grass: &mut Grass, inputs: Inputs| -> Result<f32> {
        let mut sum = 0.0;
        for time_s in [9.0, 0.0] {
            let mut view = view.clone();
            view.time_s = time_s;
            let bytes = host.read(
                &grass
                    .draw(&view, &Embedding::default(), inputs)?
                    .picture
                    .unwrap(),
            )?;
            sum =
                bytes.chunks(4).map(|it| f32::from(it[1])).sum::<f32>() / (bytes.len() / 4) as f32;
        }
        Ok(sum)
    };

    host.draw();
    let map = ShadowMap::new(&host.shadow_map, 0, &host.sun_from_world);
    let shadowed = Inputs::new(None, None, Some(Shadow::Cascades(map)));
    let (open, by_crate) = (
        brightness(&mut grass, Inputs::default())?,
        brightness(&mut grass, shadowed)?,
    );
    grass.cast_shadows(map, true)?;
    let by_canopy = brightness(&mut grass, shadowed)?;
    assert!(
        open > by_crate + 0.1 && by_crate > by_canopy + 0.1,
        "{open}, {by_crate}, {by_canopy}"
    );

    let small = host::target(&device, SIZE / 2, wgpu::TextureFormat::Depth32Float);
    let whole_numbers = host::target(&device, SIZE, wgpu::TextureFormat::R32Uint);
    let own = grass.draw(&view, &embedding, Inputs::default())?.depth;
    for (depth, remedy) in [
        (&small, "at least as large"),
        (&whole_numbers, "floats"),
        (&own, "copy it"),
    ] {
        let error = grass
            .draw(&view, &embedding, Inputs::new(Some(depth), None, None))
            .unwrap_err();
        assert!(error.to_string().contains(remedy), "{error}");
    }

    embedding.stage = Stage::GBuffer;
    grass.resize(SIZE / 2)?;
    for _ in 0..5 {
        assert_eq!(
            grass
                .draw(&view, &embedding, Inputs::default())?
                .gbuffer
                .unwrap()
                .albedo
                .width(),
            SIZE.x / 2
        );
    }
    let mut second = grass.new_view(SIZE)?;
    drop(grass);
    assert!((brightness(&mut second, Inputs::default())? - open).abs() < 0.5);
    Ok(())
}
