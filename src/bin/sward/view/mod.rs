//! `sward view`: the window. It uses only the library's public API.

mod commands;
mod edit;
mod fields;
mod input;
mod job;
mod lost_window;
mod pilot;
mod session;
mod shaders;
mod watch;
mod window;

use sward::host::Preload;
use winit::event_loop::EventLoop;

pub use self::edit::leftovers;
use crate::draw_args::DrawArgs;
use crate::{Result, Usage};

/// X11 counts pixels in 16 bits, and winit panics on a size that does not fit.
const LONGEST_SIDE: u32 = i16::MAX as u32;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    draw: DrawArgs,
    /// Start on foot
    #[arg(long, conflicts_with = "fly")]
    walk: bool,
    /// Start with time stopped
    #[arg(long)]
    paused: bool,
    /// Fill the screen
    #[arg(long)]
    fullscreen: bool,
    /// Draw as fast as the GPU can, without waiting for the display
    #[arg(long)]
    no_vsync: bool,
}

pub fn run(args: Args) -> Result {
    if args.draw.lists_overlays()? {
        return Ok(());
    }
    if (args.draw.size).is_some_and(|size| size.max_element() > LONGEST_SIDE) {
        let message = format!("no window is that large; give --size at most {LONGEST_SIDE} a side");
        return Err(Usage(message).into());
    }
    args.draw.check_outputs(None)?;
    // A mistake in the scene is worth hearing of even where there is no display.
    let world = args.draw.scene_args().world()?;
    let preload = Preload::start(&world);
    let event_loop = EventLoop::new().map_err(|error| {
        log::debug!("{error}");
        "no display was found for the window; set DISPLAY or WAYLAND_DISPLAY, or write a picture \
         with `sward render -o meadow.png`"
    })?;
    for file in leftovers() {
        log::info!(
            "another viewer has left unsaved edits in {}; open that, or delete its folder",
            file.display()
        );
    }
    let mut app = window::App::new(args, world, preload);
    let ended = event_loop.run_app(&mut app);
    app.finish(ended.map_err(|error| {
        log::debug!("{error}");
        "the connection to the display was lost; start again".into()
    }))
}
