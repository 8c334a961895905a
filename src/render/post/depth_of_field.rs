//! Depth of field: a thin lens's circle of confusion, gathered at a reduced size.

use std::sync::Arc;

use ash::vk::Format;
use glam::UVec2;

use crate::gpu::shaders::{self, Binding, Defocus, GROUP_SIDE, MAX_DEFOCUS_TEXELS};
use crate::gpu::{
    Bindings, Commands, Descriptor, Device, Image, ImageDesc, Inputs, Kernel, Result, Sampling,
};
use crate::render::frame::{OnDemand, Plan};
use crate::scene::Viewpoint;

/// The picture's height stands for that of a 36 x 24 mm frame.
const FRAME_HEIGHT_M: f32 = 0.024;
/// The gather works on at most this many rows, so that its cost stops growing with the picture.
const MAX_ROWS: u32 = 540;

/// Pixels to the side of one of the gather's texels.
fn texel_px(size: UVec2) -> u32 {
    size.y.div_ceil(MAX_ROWS).max(2)
}

/// The lens of `camera`, unless it is a pinhole.
pub fn describe(camera: &Viewpoint, plan: &Plan) -> Option<Defocus> {
    let frame = &plan.frame;
    let (size, height_px) = (plan.sizes.picture, plan.whole_picture_px().y as f32);
    let focal_length_m =
        FRAME_HEIGHT_M * frame.focal_px * (size.y as f32 / frame.size_px.y as f32) / height_px;
    // Life size, which is as close as a macro lens goes.
    let focus_m = camera.focus?.max(2.0 * focal_length_m);
    let aperture_m = focal_length_m / camera.f_number;
    let far_diameter_m = aperture_m * focal_length_m / (focus_m - focal_length_m);
    Some(Defocus {
        far_radius_px: 0.5 * far_diameter_m * height_px / FRAME_HEIGHT_M,
        focus_depth: frame.near_m / focus_m,
        max_radius_px: size.y as f32 * MAX_DEFOCUS_TEXELS as f32 / MAX_ROWS as f32,
        texel_px: texel_px(size) as i32,
    })
}

struct Targets {
    /// Radiance, and the radius of its circle of confusion.
    shrunk: Image,
    /// For each group of `shrunk`, the greatest radius in front of the focus.
    tiles: Image,
    blurred: Image,
    /// Only what lies in front of the focus, with its coverage.
    foreground: Image,
    output: Image,
}

impl Targets {
    fn new(device: &Arc<Device>, size: UVec2) -> Result<Self> {
        let hdr = |name, size| {
            let desc = ImageDesc::storage(Format::R16G16B16A16_SFLOAT, size);
            Image::new(device, name, desc.sampled(Sampling::Clamped))
        };
        let shrunk = size.map(|side| side.div_ceil(texel_px(size)));
        let tiles = shrunk.map(|side| side.div_ceil(GROUP_SIDE));
        let tiles = ImageDesc::storage(Format::R32_SFLOAT, tiles);
        Ok(Self {
            shrunk: hdr("defocus shrunk", shrunk)?,
            tiles: Image::new(device, "defocus tiles", tiles)?,
            blurred: hdr("defocus blurred", shrunk)?,
            foreground: hdr("defocus foreground", shrunk)?,
            output: hdr("defocused", size)?,
        })
    }
}

impl Bindings for Targets {
    fn get(&self, binding: Binding) -> Option<Descriptor> {
        Some(match binding {
            Binding::DefocusShrunk => self.shrunk.descriptor(),
            Binding::DefocusTiles => self.tiles.descriptor(),
            Binding::DefocusBlurred => self.blurred.descriptor(),
            Binding::DefocusForeground => self.foreground.descriptor(),
            Binding::Defocused => self.output.descriptor(),
            _ => return None,
        })
    }
}

pub struct DepthOfField {
    targets: OnDemand<Targets>,
    shrink: Kernel,
    gather: Kernel,
    composite: Kernel,
}

impl DepthOfField {
    pub fn new() -> Self {
        Self {
            targets: OnDemand::none(),
            shrink: Kernel::new(&shaders::POST_DEFOCUS_SHRINK_COMP),
            gather: Kernel::new(&shaders::POST_DEFOCUS_GATHER_COMP),
            composite: Kernel::new(&shaders::POST_DEFOCUS_COMPOSITE_COMP),
        }
    }

    /// Turns it on for a picture of `size`, or off.
    pub fn fit(&mut self, commands: &mut Commands, size: Option<UVec2>) -> Result<()> {
        self.targets.fit(commands, size, Targets::new)
    }

    pub fn output(&self) -> Option<&Image> {
        Some(&self.targets.get()?.output)
    }

    pub fn record(&self, commands: &mut Commands, sharp: &Image, inputs: Inputs) -> Result<()> {
        let Some(own) = self.targets.get() else {
            return Ok(());
        };
        let inputs: Inputs = &[own, &(Binding::Sharp, sharp.descriptor()), &inputs];
        commands.pass(c"depth_of_field", |commands| {
            commands.fill(&self.shrink, &[], inputs, &[&own.shrunk, &own.tiles])?;
            commands.fill(&self.gather, &[], inputs, &[&own.blurred, &own.foreground])?;
            commands.fill(&self.composite, &[], inputs, &[&own.output])
        })
    }
}
