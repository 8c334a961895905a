//! `sward render`.

mod output;
mod sequence;
mod sheet;
mod studio;
mod video;

use std::path::PathBuf;

use clap::ValueEnum;
use sward::glam::UVec2;
use sward::host::{Pass, Still};

use self::output::{Format, Output};
use self::sheet::Sweep;
use self::studio::Studio;
use crate::draw_args::{DrawArgs, STEP_S};
use crate::parse::{self, Parsed};
use crate::{Result, Usage};

#[derive(Clone, clap::Args)]
pub struct Args {
    #[command(flatten)]
    draw: DrawArgs,
    /// The .png, linear .exr or .mp4 to write; with --frames, %04d in it writes every frame
    #[arg(short, long, value_name = "FILE", required_unless_present = "overlay")]
    output: Option<PathBuf>,
    /// Average this many jittered samples of each instant [default: 32, or 4 on a software device; with --frames, real-time frames]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    samples: Option<u32>,
    /// Frames a second of the scene's time [default: 60]
    #[arg(long, value_name = "N", value_parser = |text: &str| parse::number_in(text, 0.01..=1000.0))]
    fps: Option<f64>,
    /// Write only these frames of the sequence, counting from 0
    #[arg(long, value_name = "FIRST,LAST", value_parser = parse_range)]
    range: Option<[u32; 2]>,
    /// Keep the frames that a stopped run of this command wrote
    #[arg(long)]
    resume: bool,
    /// Motion blur: 180 keeps the shutter open for half of each frame
    #[arg(long, value_name = "DEGREES", value_parser = |text: &str| parse::number_in(text, 0.0..=360.0))]
    shutter: Option<f64>,
    /// More layers in an .exr
    #[arg(long, value_enum, value_name = "NAME[,NAME]", value_delimiter = ',')]
    aov: Vec<Aov>,
    /// Leave the sky out, and write alpha
    #[arg(long)]
    transparent: bool,
    /// Draw in tiles of at most this side [default: 2048, beyond 3840x2160]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(64..=8192))]
    tile: Option<u32>,
    /// Write a contact sheet with a picture for each value, as in seed=1..6; a second gives the rows
    #[arg(long, value_name = "KEY=A,B", value_parser = Sweep::parse, conflicts_with_all = ["frames", "aov", "transparent", "tile"])]
    sweep: Vec<Sweep>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Aov {
    /// Metres along the camera's axis, as channel Z
    Depth,
    /// In world space
    Normal,
    /// Linear
    Albedo,
    /// Pixels to where the surface was a frame ago
    Motion,
    /// The kind of surface, or the species
    Id,
}

fn parse_range(text: &str) -> Parsed<[u32; 2]> {
    let frame = |text: &str| text.trim().parse::<u32>().ok();
    let range = text
        .split_once(',')
        .and_then(|(first, last)| Some([frame(first)?, frame(last)?]));
    (range.filter(|[first, last]| first <= last))
        .ok_or_else(|| "give the first frame and the last, as in 24,47".into())
}

impl Args {
    fn step_s(&self) -> f64 {
        self.fps.map_or(STEP_S, f64::recip)
    }

    fn still(&self, format: Format) -> Still {
        let mut still = Still::new(self.draw.size.unwrap_or(UVec2::new(1920, 1080)), 1);
        (still.is_linear, still.is_transparent) = (format == Format::Exr, self.transparent);
        (still.step_s, still.tile_px) = (self.step_s(), self.tile);
        still.passes = Vec::from_iter(self.aov.iter().map(|aov| match aov {
            Aov::Depth => Pass::Depth,
            Aov::Normal => Pass::Normal,
            Aov::Albedo => Pass::Albedo,
            Aov::Motion => Pass::Motion,
            Aov::Id => Pass::Id,
        }));
        still
    }

    fn check(&self, output: &Output) -> Result {
        let problem = if !self.aov.is_empty() && output.format != Format::Exr {
            "only an EXR holds the layers of --aov; end the file's name in .exr"
        } else if self.transparent && output.format == Format::Mp4 {
            "an MP4 has no alpha for --transparent; write numbered frames, as in -o shot/%04d.png"
        } else if (self.range.is_some() || self.resume) && !output.is_sequence() {
            "--range and --resume are for a sequence; write an .mp4, or put %04d in the file's name"
        } else if !self.sweep.is_empty() && output.format != Format::Png {
            "a contact sheet is a PNG; end the file's name in .png"
        } else {
            return Ok(self.still(output.format).check()?);
        };
        Err(Usage(problem.into()).into())
    }
}

pub fn run(mut args: Args) -> Result {
    if args.draw.lists_overlays()? {
        return Ok(());
    }
    let path = args.output.clone();
    let output = Output::new(path.ok_or_else(|| Usage("no file to write; add -o FILE".into()))?)?;
    args.check(&output)?;
    if let Some(degrees) = args.shutter {
        let shutter_s = degrees / 360.0 * args.step_s();
        args.draw
            .scene
            .set
            .push(format!("camera.shutter={shutter_s:?}"));
    }
    match args.sweep.is_empty() {
        true => sequence::run(&args, &output),
        false => sheet::run(args, &output),
    }
}
