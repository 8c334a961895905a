//! `sward render`.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use sward::host::Offscreen;
use sward::render::{Overlays, View};

use crate::capture::Capture;
use crate::draw_args::{DrawArgs, STEP_S, close};
use crate::flight::Flight;
use crate::hud::Hud;
use crate::report::Report;
use crate::{Result, Usage};

/// In a file name, this stands for the frame's number.
const NUMBER: &str = "%04d";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    draw: DrawArgs,
    /// The .png or linear .exr to write; with --frames, %04d in it writes every frame
    #[arg(short, long, value_name = "FILE", required_unless_present = "overlay")]
    output: Option<PathBuf>,
    /// Average this many jittered samples of one instant [default: 32, or 4 on a software device]
    #[arg(long, value_name = "N", conflicts_with = "frames", value_parser = clap::value_parser!(u32).range(1..))]
    samples: Option<u32>,
}

fn is_exr(path: &Path) -> Result<bool> {
    match path
        .extension()
        .map(|extension| extension.to_ascii_lowercase())
    {
        Some(extension) if extension == "png" || extension == "exr" => Ok(extension == "exr"),
        _ => Err(Usage(format!(
            "cannot tell what to write to {}; end its name in .png or .exr",
            path.display()
        ))
        .into()),
    }
}

/// Draws until the coarsest ground is in. After `patience` it waits for the ground, or its error.
fn draw_until_whole(offscreen: &mut Offscreen, mut view: View, patience: Duration) -> Result {
    let started = Instant::now();
    while !offscreen.renderer().is_whole() {
        view.wait_for_ground = started.elapsed() > patience;
        offscreen.draw(&view)?;
        std::thread::sleep(Duration::from_secs_f64(STEP_S));
    }
    Ok(offscreen.finish()?)
}

pub fn run(
    Args {
        draw,
        output,
        samples,
    }: Args,
) -> Result {
    if draw.lists_overlays()? {
        return Ok(());
    }
    let output = output.ok_or_else(|| Usage("no file to write; add -o FILE".into()))?;
    let is_exr = is_exr(&output)?;
    let pattern = output
        .to_str()
        .filter(|name| name.contains(NUMBER) && draw.frames.is_some());
    let first = pattern.map_or(output.clone(), |it| it.replace(NUMBER, "0000").into());
    draw.check_outputs(Some(&first))?;
    let shaders = draw.compile_shaders()?;
    let opened = Instant::now();
    let (world, preload, gpu) = draw.open()?;
    let mut offscreen = draw.offscreen(&gpu, preload, shaders)?;
    let mut capture = Capture::new(draw.capture_frame)?;
    let overlays = draw.overlays();
    let mut hud = (overlays != Overlays::default()).then(Hud::new);
    if is_exr && hud.is_some() {
        log::warn!("an EXR holds the light alone; write a PNG to see the overlays");
    }
    let mut save = |offscreen: &mut Offscreen, path: &Path| -> Result {
        if let Some(hud) = &mut hud {
            offscreen.finish()?;
            offscreen.paint(&hud.still(overlays, offscreen.renderer()))?;
        }
        match is_exr {
            true => Ok(offscreen.radiance()?.save(path)?),
            false => Ok(offscreen.picture()?.save(path)?),
        }
    };

    let (count, step_s) = match draw.frames {
        Some(frames) => (frames, STEP_S),
        None => (
            samples.unwrap_or(if gpu.adapter().is_software { 4 } else { 32 }),
            0.0,
        ),
    };
    let flight = Flight::new(&world, draw.fly)?;
    let mut report = Report::default();
    // Frames from a server show what the viewer would: they keep to real time and wait for nothing.
    let patience = world.source().patience();
    let is_live = draw.frames.is_some() && !patience.is_zero();
    if is_live {
        let view = draw.view(flight.start, draw.time);
        draw_until_whole(&mut offscreen, view, patience)?;
        report = Report::from_frame(
            offscreen
                .renderer()
                .stats()
                .frame
                .map_or(0, |last| last + 1),
        );
        report.whole = Some(opened.elapsed());
    }
    let started = Instant::now();
    for index in 0..count {
        let elapsed_s = f64::from(index) * step_s;
        let camera = flight.camera(elapsed_s, |x, z| match is_live {
            true => Ok(offscreen.renderer().shown_surface(x, z)),
            false => Ok(world
                .query(x, z, 0.0)
                .map(|it| it.water_m.unwrap_or(it.ground_m))?),
        })?;
        let mut view = draw.view(camera, draw.time + elapsed_s);
        view.wait_for_ground = !is_live;
        capture.around(index, || offscreen.draw(&view))?;
        if is_live {
            if offscreen.renderer().stats().pending_chunks == 0 {
                report.full.get_or_insert(opened.elapsed());
            }
            std::thread::sleep(
                Duration::from_secs_f64(elapsed_s + STEP_S).saturating_sub(started.elapsed()),
            );
        }
        report.add(offscreen.cpu_time(), offscreen.renderer().stats());
        if let Some(pattern) = pattern {
            save(
                &mut offscreen,
                Path::new(&pattern.replace(NUMBER, &format!("{index:04}"))),
            )?;
        }
    }
    offscreen.finish()?;
    report.wall = started.elapsed();
    report.add_finished(offscreen.renderer().stats());
    if pattern.is_none() {
        save(&mut offscreen, &output)?;
    }
    report.write(&gpu, draw.stats.as_deref())?;
    drop(offscreen);
    capture.finish()?;
    close(gpu)
}
