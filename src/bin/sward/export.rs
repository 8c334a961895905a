//! `sward export`.

use std::path::PathBuf;

use clap::ValueEnum;
use sward::export::{Grid, Raster};
use sward::glam::{DVec2, UVec2};
use sward::host::{Export, Gpu, GpuOptions, Offscreen};
use sward::render::Shaders;

use crate::draw_args::close;
use crate::parse::{self, Parsed};
use crate::progress::progress;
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
    /// The north-west and south-east corners, in metres [default for rasters: the height file's]
    #[arg(long, value_name = "X0,Z0,X1,Z1", value_parser = parse_area, allow_hyphen_values = true, required_if_eq_any([("what", "plants"), ("what", "instances")]))]
    area: Option<[DVec2; 2]>,
    /// Between the samples of a raster
    #[arg(long, value_name = "METRES", default_value_t = 1.0, value_parser = parse::number)]
    spacing: f64,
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
    /// The ground's height (.tif, .png, .r16, .exr)
    Heights,
    /// The weight of each species, four to an image or one where the name holds %s (.png); Terrain3D's control map (.exr)
    Species,
    /// The share of the ground that has grass (.png)
    Density,
    /// The weight of each material, as for species (.png, .exr)
    Materials,
    /// Trees, scattered copies and placed meshes (.csv, .glb, .gltf)
    Instances,
    /// The plants rooted in --area, posed and in full detail (.glb, .gltf, .ply)
    Plants,
    /// The sky as a panorama, with the sun in its header, in the units of a rendered picture (.exr)
    Light,
}

fn parse_area(text: &str) -> Parsed<[DVec2; 2]> {
    let [x0, z0, x1, z1] = parse::numbers(text, "give four numbers, as in -2,-2,2,2")?;
    Ok([DVec2::new(x0, z0), DVec2::new(x1, z1)])
}

fn usage(error: impl ToString) -> Usage {
    Usage(error.to_string())
}

pub fn run(args: Args) -> Result {
    let area = args.area.unwrap_or_default();
    match args.what {
        What::Heights => write_raster(Raster::Heights, &args),
        What::Species => write_raster(Raster::Species, &args),
        What::Density => write_raster(Raster::Density, &args),
        What::Materials => write_raster(Raster::Materials, &args),
        What::Instances => write_from_gpu(Export::Instances(area), &args),
        What::Plants => write_from_gpu(Export::Plants(area), &args),
        What::Light => write_from_gpu(Export::Light, &args),
    }
}

fn write_raster(what: Raster, args: &Args) -> Result {
    what.check(&args.output).map_err(usage)?;
    let grid = |area| Grid::new(area, args.spacing).map_err(usage);
    let given = args.area.map(grid).transpose()?;
    sward::file::check_writable(&args.output)?;
    let world = args.scene.world()?;
    let grid = match (given, world.extent_m()) {
        (Some(grid), _) => grid,
        (None, Some(extent_m)) => grid([-0.5 * extent_m, 0.5 * extent_m])?,
        (None, None) => return Err(usage("this land has no end; add --area X0,Z0,X1,Z1").into()),
    };
    for file in what.write(&world, &grid, &args.output, &progress("exporting"))? {
        log::info!("wrote {}", file.display());
    }
    Ok(())
}

fn write_from_gpu(what: Export, args: &Args) -> Result {
    /// Nobody sees the frames that an export draws.
    const SIZE: UVec2 = UVec2::splat(16);
    what.check_file(&args.output).map_err(usage)?;
    sward::file::check_writable(&args.output)?;
    let world = args.scene.world()?;
    what.check(world.scene()).map_err(usage)?;
    let shaders = args.shaders.as_deref().map(Shaders::compile).transpose()?;
    let mut options = GpuOptions::default();
    (options.index, options.validate) = (args.gpu, args.validate);
    let gpu = Gpu::new(&options)?;
    let mut offscreen = Offscreen::new(&gpu, &world, SIZE)?;
    if let Some(shaders) = shaders {
        offscreen.renderer_mut().set_shaders(shaders)?;
    }
    offscreen.export(what, args.time, &args.output, &progress("exporting"))?;
    drop(offscreen);
    close(gpu)
}
