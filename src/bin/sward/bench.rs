//! `sward bench`.

use std::path::PathBuf;
use std::time::Instant;

use serde_json::Value;
use sward::host::{Gpu, Preload};
use sward::render::Shaders;
use sward::scene::GrassMode;
use sward::stream::without_secrets;
use sward::world::World;

use crate::capture::Capture;
use crate::director::{Director, Floor};
use crate::draw_args::{DrawArgs, STEP_S, close};
use crate::report::Report;
use crate::trace::trace;
use crate::{Result, print};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    draw: DrawArgs,
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
    /// Write the timed frames' passes to this file, for Perfetto
    #[arg(long = "trace", value_name = "FILE")]
    trace_file: Option<PathBuf>,
}

/// Warms up at the start, with the ground fully loaded, then times the frames as the viewer would
/// run them.
fn measure(
    gpu: &Gpu,
    world: &World,
    draw: &DrawArgs,
    shaders: Option<Shaders>,
    capture: &mut Capture,
) -> Result<Report> {
    // A software device has no clocks to raise, and may take a second for a frame.
    let (warm_up, frames) = if gpu.adapter().is_software {
        (3u32, 10)
    } else {
        (30, 100)
    };
    let mut offscreen = draw.offscreen(gpu, Preload::start(world), shaders)?;
    let mut director = Director::new(world, draw)?;
    for index in 0..warm_up {
        let elapsed_s = -f64::from(warm_up - index) * STEP_S;
        let view = director.view(draw, offscreen.renderer_mut(), elapsed_s, Floor::Exact)?;
        offscreen.draw(&view)?;
    }
    offscreen.finish()?;

    let mut report = Report::from_frame(warm_up.into());
    let started = Instant::now();
    for index in 0..draw.frames.unwrap_or(frames) {
        let elapsed_s = f64::from(index) * STEP_S;
        let view = director.view(draw, offscreen.renderer_mut(), elapsed_s, Floor::Shown)?;
        capture.around(index, || offscreen.draw(&view))?;
        report.add(offscreen.cpu_time(), offscreen.renderer().stats());
    }
    offscreen.finish()?;
    report.wall = started.elapsed();
    report.add_finished(offscreen.renderer().stats());
    Ok(report)
}

fn print_table(prefix: &str, value: &Value) -> Result {
    match value {
        Value::Object(fields) => fields
            .iter()
            .try_for_each(|(name, value)| print_table(&format!("{prefix}.{name}"), value)),
        Value::String(text) => print(format!("{:<28}{text}", &prefix[1..])),
        other => print(format!("{:<28}{other}", &prefix[1..])),
    }
}

pub fn run(
    Args {
        draw,
        json,
        trace_file,
    }: Args,
) -> Result {
    if draw.lists_overlays()? {
        return Ok(());
    }
    draw.check_outputs(trace_file.as_deref())?;
    let shaders = draw.compile_shaders()?;
    let world = draw.scene_args().world()?;
    let gpu = Gpu::new(&draw.gpu_options())?;
    let mut capture = Capture::new(draw.capture_frame)?;
    let mut report = measure(&gpu, &world, &draw, shaders.clone(), &mut capture)?;
    if let Some(file) = trace_file {
        sward::file::write(file, trace(&gpu.adapter().name, &report.frames).to_string())?;
    }

    // The grass's share includes shading it, so it is found by running again without.
    let mut bare = world.scene().clone();
    if std::mem::replace(&mut bare.grass.mode, GrassMode::Off) != GrassMode::Off {
        let bare = measure(&gpu, &world.with_scene(bare)?, &draw, shaders, &mut capture)?;
        report.bare_frame_ms = Some(bare.frame_ms());
    }
    report.write(&gpu, draw.stats.as_deref())?;
    match json {
        true => print(format!("{:#}", report.to_json(&gpu)))?,
        false => {
            let arguments = Vec::from_iter(
                std::env::args_os()
                    .skip(1)
                    .map(|it| without_secrets(&it.to_string_lossy())),
            );
            print(format!("{:<28}sward {}", "command", arguments.join(" ")))?;
            print_table("", &report.to_json(&gpu))?;
        }
    }
    capture.finish()?;
    close(gpu)
}
