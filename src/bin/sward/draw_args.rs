//! The flags that `view`, `render` and `bench` share.

use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::thread;

use clap::ValueEnum;
use sward::glam::UVec2;
use sward::host::{Gpu, GpuOptions, Offscreen, Preload};
use sward::render::{Overlay, Overlays, Raster, Shaders, View};
use sward::world::World;

use crate::parse::{self, Parsed};
use crate::scene_args::SceneArgs;
use crate::{Result, print};

/// The step between frames that no clock times.
pub const STEP_S: f64 = 1.0 / 60.0;

#[derive(Clone, clap::Args)]
pub struct DrawArgs {
    #[command(flatten)]
    pub scene: SceneArgs,
    /// Size of the picture in pixels [default: 1920x1080, or a window that fits]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    pub size: Option<UVec2>,
    /// Which of the GPUs in `sward devices` to use
    #[arg(long, value_name = "N")]
    pub gpu: Option<usize>,
    /// The scene's time at the first frame
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, value_parser = parse::number, allow_negative_numbers = true)]
    pub time: f64,
    /// Place the camera, where H is its height above the ground; or name one of the scene's cameras
    #[arg(long, value_name = "X,H,Z,BEARING,PITCH", value_parser = parse_camera, allow_hyphen_values = true)]
    pub camera: Option<CameraArg>,
    /// Move along the bearing, at the same height above the ground
    #[arg(long, value_name = "METRES_PER_S", default_value_t = 0.0, value_parser = parse::number, allow_negative_numbers = true)]
    pub fly: f64,
    /// Run this many frames, then stop
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub frames: Option<u32>,
    /// How grass is drawn [default: the scene's]
    #[arg(long, value_parser = ["blades", "cards", "off"])]
    pub grass: Option<String>,
    /// Which rasterisers draw it
    #[arg(long, value_enum, default_value_t = RasterArg::Hybrid)]
    pub raster: RasterArg,
    /// Keep to one queue
    #[arg(long)]
    pub no_async: bool,
    /// Turn occlusion culling off
    #[arg(long)]
    pub no_occlusion: bool,
    /// A trade of detail for speed [default: the scene's, or high]
    #[arg(long, value_parser = ["low", "medium", "high", "ultra"])]
    pub quality: Option<String>,
    /// Debug overlays; `list` prints them
    #[arg(long, value_name = "NAME[,NAME]", value_delimiter = ',', value_parser = parse_overlay)]
    pub overlay: Vec<OverlayArg>,
    /// Draw with the shaders in this copy of shaders-glsl; the viewer follows edits to them
    #[arg(long, value_name = "DIR")]
    pub shaders: Option<PathBuf>,
    /// Run the validation layer, synchronisation included; any message makes the exit status 1
    #[arg(long)]
    pub validate: bool,
    /// Under RenderDoc, capture this frame, counting from 0
    #[arg(long, value_name = "N")]
    pub capture_frame: Option<u32>,
    /// Write the statistics to this file as JSON
    #[arg(long, value_name = "FILE")]
    pub stats: Option<PathBuf>,
}

#[derive(Clone)]
pub enum CameraArg {
    Place([f64; 5]),
    Named(String),
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum RasterArg {
    Hybrid,
    Hardware,
}

#[derive(Clone, Copy, PartialEq)]
pub enum OverlayArg {
    List,
    Show(Overlay),
}

fn parse_overlay(text: &str) -> Parsed<OverlayArg> {
    match text.trim() {
        "list" => Ok(OverlayArg::List),
        name => (name.parse().map(OverlayArg::Show))
            .map_err(|error: sward::render::Error| error.to_string()),
    }
}

fn parse_size(text: &str) -> Parsed<UVec2> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side: &u32| side > 0);
    (text
        .split_once(['x', 'X'])
        .and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?))))
    .ok_or_else(|| "give a width and a height in pixels, as in 1920x1080".into())
}

fn parse_camera(text: &str) -> Parsed<CameraArg> {
    match text.contains(',') {
        true => {
            parse::numbers(text, "give five numbers, as in 0,1.7,0,90,-10").map(CameraArg::Place)
        }
        false => Ok(CameraArg::Named(text.into())),
    }
}

impl DrawArgs {
    /// Prints the overlays if they were asked for, which is then all that there is to do.
    pub fn lists_overlays(&self) -> Result<bool> {
        let asked = self.overlay.contains(&OverlayArg::List);
        for overlay in Overlay::ALL.iter().filter(|_| asked) {
            print(format!("{:<10} {}", overlay.name(), overlay.about()))?;
        }
        Ok(asked)
    }

    /// Refuses a `--stats`, or an `other` output, that cannot be written, before any work is done.
    pub fn check_outputs(&self, other: Option<&Path>) -> Result {
        let mut paths = other.into_iter().chain(self.stats.as_deref());
        Ok(paths.try_for_each(sward::file::check_writable)?)
    }

    /// The scene's arguments, with the flags that stand for scene keys added as overrides.
    pub fn scene_args(&self) -> SceneArgs {
        let mut args = self.scene.clone();
        args.set
            .extend(self.grass.iter().map(|mode| format!("grass.mode={mode}")));
        args.set.extend(
            self.quality
                .iter()
                .map(|quality| format!("render.quality={quality}")),
        );
        if let Some(CameraArg::Named(name)) = &self.camera {
            args.named_camera = Some(name.clone());
        } else if let Some(CameraArg::Place([x, height, z, bearing, pitch])) = self.camera {
            args.set.push(format!("camera.position=[{x:?}, {z:?}]"));
            args.set.push(format!("camera.height={height:?}"));
            args.set
                .push(format!("camera.bearing={:?}", bearing % 360.0));
            args.set.push(format!("camera.pitch={pitch:?}"));
        }
        args
    }

    pub fn gpu_options(&self) -> GpuOptions {
        let mut options = GpuOptions::default();
        options.index = self.gpu;
        options.validate = self.validate;
        options.no_async = self.no_async;
        options
    }

    /// Opens the world and starts on it, while another thread opens the device.
    pub fn open(&self) -> Result<(World, Preload, Gpu)> {
        let open_gpu = || Gpu::new(&self.gpu_options());
        thread::scope(|scope| {
            let opening = thread::Builder::new().spawn_scoped(scope, open_gpu);
            let world = self.scene_args().world()?;
            let preload = Preload::start(&world);
            let gpu = match opening {
                Ok(thread) => thread.join().unwrap_or_else(|panic| resume_unwind(panic)),
                Err(_) => open_gpu(),
            };
            Ok((world, preload, gpu?))
        })
    }

    /// What `--shaders` names, compiled.
    pub fn compile_shaders(&self) -> Result<Option<Shaders>> {
        Ok(self.shaders.as_deref().map(Shaders::compile).transpose()?)
    }

    /// A host with no window.
    pub fn offscreen(
        &self,
        gpu: &Gpu,
        preload: Preload,
        shaders: Option<Shaders>,
    ) -> Result<Offscreen> {
        let mut offscreen =
            Offscreen::preloaded(gpu, preload, self.size.unwrap_or(UVec2::new(1920, 1080)))?;
        if let Some(shaders) = shaders {
            offscreen.renderer_mut().set_shaders(shaders)?;
        }
        Ok(offscreen)
    }

    /// `view` as the flags would have it drawn.
    pub fn adjusted<'a>(&self, mut view: View<'a>) -> View<'a> {
        view.raster = match self.raster {
            RasterArg::Hybrid => Raster::Hybrid,
            RasterArg::Hardware => Raster::Hardware,
        };
        (view.overlays, view.skip_occlusion) = (self.overlays(), self.no_occlusion);
        view
    }

    pub fn overlays(&self) -> Overlays {
        let shown = self.overlay.iter().filter_map(|overlay| match overlay {
            OverlayArg::Show(overlay) => Some(*overlay),
            OverlayArg::List => None,
        });
        shown.collect()
    }
}

/// Closes the device, and fails if the validation layer said anything.
pub fn close(gpu: Gpu) -> Result {
    match gpu.close() {
        0 => Ok(()),
        count => Err(format!(
            "the validation layer gave {count} messages; they are above, and are a bug to report"
        )
        .into()),
    }
}
