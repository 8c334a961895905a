//! `sward export`.

use std::path::PathBuf;

use clap::ValueEnum;
use sward::glam::{DVec2, UVec2};
use sward::host::{Export, Gpu, GpuOptions, Offscreen};
use sward::render::Shaders;

use crate::draw_args::close;
use crate::parse::{self, Parsed};
use crate::scene_args::SceneArgs;
use crate::{Result, Usage};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// The file to write; its extension chooses the format
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// What to write
    #[arg(long, value_enum)]
    what: What,
    /// The north-west and south-east corners, in metres
    #[arg(long, value_name = "X0,Z0,X1,Z1", value_parser = parse_area, allow_hyphen_values = true, required_if_eq("what", "plants"))]
    area: Option<[DVec2; 2]>,
    /// The scene's time
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, value_parser = parse::number, allow_negative_numbers = true)]
    time: f64,
    /// Which of the GPUs in `sward devices` to use
    #[arg(long, value_name = "N")]
    gpu: Option<usize>,
    /// Use the shaders in this copy of shaders-glsl
    #[arg(long, value_name = "DIR")]
    shaders: Option<PathBuf>,
    /// Run the validation layer, synchronisation included; any message makes the exit status 1
    #[arg(long)]
    validate: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum What {
    /// The plants rooted in --area, posed and in full detail (.ply)
    Plants,
    /// The sky as a panorama, with the sun in its header, in the units of a rendered picture (.exr)
    Light,
}

fn parse_area(text: &str) -> Parsed<[DVec2; 2]> {
    let [x0, z0, x1, z1] = parse::numbers(text, "give four numbers, as in -2,-2,2,2")?;
    Ok([DVec2::new(x0, z0), DVec2::new(x1, z1)])
}

pub fn run(args: Args) -> Result {
    /// Nobody sees the frame that an export draws.
    const SIZE: UVec2 = UVec2::splat(16);
    let (what, extension) = match args.what {
        What::Plants => (Export::Plants(args.area.unwrap_or_default()), "ply"),
        What::Light => (Export::Light, "exr"),
    };
    if !(args.output.extension()).is_some_and(|it| it.eq_ignore_ascii_case(extension)) {
        let path = args.output.display();
        return Err(Usage(format!(
            "cannot write that to {path}; end its name in .{extension}"
        ))
        .into());
    }
    sward::file::check_writable(&args.output)?;
    let world = args.scene.world()?;
    (what.check(world.scene())).map_err(|error| Usage(error.to_string()))?;
    let shaders = args.shaders.as_deref().map(Shaders::compile).transpose()?;
    let mut options = GpuOptions::default();
    (options.index, options.validate) = (args.gpu, args.validate);
    let gpu = Gpu::new(&options)?;
    let mut offscreen = Offscreen::new(&gpu, &world, SIZE)?;
    if let Some(shaders) = shaders {
        offscreen.renderer_mut().set_shaders(shaders)?;
    }
    offscreen.export(what, args.time, &args.output)?;
    drop(offscreen);
    close(gpu)
}
