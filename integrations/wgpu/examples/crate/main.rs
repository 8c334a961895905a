//! A wgpu program with a crate of its own, standing in Sward's grass.
//!
//! ```text
//! cargo run --release -p sward-wgpu --example crate -- SCENE FILE.png WIDTH HEIGHT FRAMES
//! ```

mod grass;
mod host;

use std::time::Instant;

use sward::glam::UVec2;
use sward::render::halton_jitter_px;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Frames after these are timed.
const WARM_UP: u32 = 30;

fn main() -> Result<()> {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let [scene, file, width, height, frames] = &args[..] else {
        return Err("usage: crate SCENE FILE.png WIDTH HEIGHT FRAMES".into());
    };
    let (size, frames) = (UVec2::new(width.parse()?, height.parse()?), frames.parse()?);
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: wgpu::Backends::VULKAN,
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::HighPerformance,
        ..Default::default()
    };
    let adapter = pollster::block_on(instance.request_adapter(&options))?;
    let (device, queue, mut grass) = grass::open(&adapter, scene, size)?;
    let mut host = host::Host::new(device, queue, size);

    let (mut picture, mut started) = (None, None);
    for frame in 0..frames {
        if frame == WARM_UP {
            host.wait()?;
            started = Some(Instant::now());
        }
        host.jitter_px = halton_jitter_px(frame);
        host.draw();
        picture = grass::draw(&mut grass, &host, f64::from(frame) / 60.0)?;
    }
    host.wait()?;
    if let Some(started) = started {
        println!("{:.2?} a frame", started.elapsed() / (frames - WARM_UP));
    }
    let pixels = host.read(&picture.ok_or("no frame was drawn")?)?;
    Ok(image::save_buffer(
        file,
        &pixels,
        size.x,
        size.y,
        image::ColorType::Rgba8,
    )?)
}
