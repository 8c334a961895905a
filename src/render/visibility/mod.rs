//! The visibility buffer: the id and the depth of the nearest surface in each pixel.
//!
//! The hardware and the compute rasteriser each draw into a target of their own, and `resolve`
//! merges the two.

use std::sync::Arc;

use ash::vk::{Format, ImageUsageFlags};
use glam::UVec2;

use super::frame::Common;
use super::interaction::Interaction;
use super::options::{Overlay, Raster, View};
use crate::gpu::Access::*;
use crate::gpu::shaders::{self, Binding, GROUP_SIDE};
use crate::gpu::{
    Bindings, Buffer, Commands, Descriptor, Device, DrawDesc, Error, Image, ImageDesc, Kernel,
    Result, Retired,
};

/// Whether a frame uses the compute rasteriser.
pub fn is_hybrid(device: &Device, view: &View) -> bool {
    // Overdraw is counted by repeating the draws, so they must have every blade.
    view.raster == Raster::Hybrid
        && !view.overlays.contains(Overlay::Overdraw)
        && device.enabled.has_atomics_64()
}

pub struct Targets {
    drawn_ids: Image,
    drawn_depth: Image,
    /// The compute rasteriser's depth and id, 64 bits a pixel.
    rastered: Buffer,
    /// The farthest depth in each tile of pixels, before the meshes are drawn.
    occluders: Buffer,
    ids: Image,
    depth: Image,
}

impl Targets {
    pub fn new(device: &Arc<Device>, size: UVec2) -> Result<Self> {
        let max_side = device.limits.max_image_dimension2_d;
        let max_pixels = device.limits.max_storage_buffer_range as usize / size_of::<u64>();
        let pixels = (size.x as usize).saturating_mul(size.y as usize);
        if pixels == 0 || size.max_element() > max_side || pixels > max_pixels {
            return Err(Error::Size {
                width: size.x,
                height: size.y,
                limit: format!(
                    "{max_side} a side and {} million pixels",
                    max_pixels / 1_000_000
                ),
            });
        }
        let tiles = size.map(|side| side.div_ceil(GROUP_SIDE)).element_product() as usize;
        let drawn_ids =
            ImageDesc::storage(DrawDesc::ID_FORMAT, size).also(ImageUsageFlags::COLOR_ATTACHMENT);
        let drawn_depth = ImageDesc::attachment(DrawDesc::DEPTH_FORMAT, size);
        Ok(Self {
            drawn_ids: Image::new(device, "drawn ids", drawn_ids)?,
            drawn_depth: Image::new(device, "drawn depth", drawn_depth)?,
            rastered: Buffer::new(device, "rastered depth and ids", pixels * size_of::<u64>())?,
            occluders: Buffer::new(device, "occluders", tiles * size_of::<f32>())?,
            ids: Image::new(
                device,
                "visibility",
                ImageDesc::storage(Format::R32_UINT, size),
            )?,
            depth: Image::new(
                device,
                "depth",
                ImageDesc::storage(Format::R32_SFLOAT, size),
            )?,
        })
    }
}

pub struct Visibility {
    targets: Targets,
    occluders: Kernel,
    resolve: Kernel,
}

impl Visibility {
    pub fn new(targets: Targets) -> Self {
        Self {
            targets,
            occluders: Kernel::new(&shaders::VISIBILITY_OCCLUDERS_COMP),
            resolve: Kernel::new(&shaders::VISIBILITY_RESOLVE_COMP),
        }
    }

    pub fn resize(&mut self, targets: Targets, retired: &mut Retired) {
        retired.replace(&mut self.targets, targets);
    }

    pub fn ids(&self) -> &Image {
        &self.targets.ids
    }

    pub fn depth(&self) -> &Image {
        &self.targets.depth
    }

    /// What the compute rasterisers take atomic maxima into, between [`Self::draw`] and
    /// [`Self::resolve`].
    pub fn rastered(&self) -> &Buffer {
        &self.targets.rastered
    }

    /// Records `draws` into the hardware's targets.
    pub fn draw(
        &self,
        commands: &mut Commands,
        draws: impl FnOnce(&mut Commands) -> Result<()>,
    ) -> Result<()> {
        let Targets {
            drawn_ids,
            drawn_depth,
            rastered,
            ids,
            depth,
            ..
        } = &self.targets;
        let is_new = drawn_depth.take_is_new();
        if is_new {
            [drawn_ids, ids, depth]
                .iter()
                .for_each(|image| commands.initialize(image));
            commands.zero(rastered);
            commands.barrier(&[(rastered, TransferWrite, ComputeWrite)]);
        }
        commands.barrier(&[
            (drawn_ids, ComputeWrite, ColorTarget),
            (
                drawn_depth,
                if is_new { Nothing } else { ComputeRead },
                DepthTarget,
            ),
        ]);
        commands.pass(c"draws", |commands| {
            commands.render(drawn_ids, drawn_depth, draws)
        })
    }

    /// Ends the hardware's work, so that compute shaders can read what it drew.
    pub fn finish_draws(&self, commands: &mut Commands) {
        commands.barrier(&[
            (&self.targets.drawn_ids, ColorTarget, ComputeWrite),
            (&self.targets.drawn_depth, DepthTarget, ComputeRead),
        ]);
    }

    /// Measures what has been drawn so far, for `visibility/occlusion.glsl`.
    pub fn find_occluders(&self, commands: &mut Commands, common: &Common) -> Result<()> {
        let Targets {
            rastered,
            occluders,
            ids,
            ..
        } = &self.targets;
        commands.barrier(&[
            (rastered, ComputeWrite, ComputeRead),
            (occluders, ComputeRead, ComputeWrite),
        ]);
        commands.pass_over(
            c"occluders",
            &self.occluders,
            &[],
            &[self, common],
            ids.size(),
        )?;
        commands.barrier(&[(occluders, ComputeWrite, ComputeRead)]);
        Ok(())
    }

    /// Merges what both rasterisers drew, and adds the bodies.
    pub fn resolve(
        &self,
        commands: &mut Commands,
        common: &Common,
        interaction: &Interaction,
    ) -> Result<()> {
        let Targets {
            rastered,
            ids,
            depth,
            ..
        } = &self.targets;
        commands.barrier(&[
            (rastered, ComputeWrite, ComputeWrite),
            (ids, ComputeRead, ComputeWrite),
            (depth, ComputeRead, ComputeWrite),
        ]);
        commands.pass_over(
            c"resolve",
            &self.resolve,
            &[],
            &[self, common, interaction],
            ids.size(),
        )?;
        commands.barrier(&[
            (rastered, ComputeWrite, ComputeWrite),
            (ids, ComputeWrite, ComputeRead),
            (depth, ComputeWrite, ComputeRead),
        ]);
        Ok(())
    }
}

impl Bindings for Visibility {
    fn get(&self, binding: Binding) -> Option<Descriptor> {
        Some(match binding {
            Binding::DrawnIds => self.targets.drawn_ids.descriptor(),
            Binding::DrawnDepth => self.targets.drawn_depth.descriptor(),
            Binding::Rastered => self.targets.rastered.descriptor(),
            Binding::Occluders => self.targets.occluders.descriptor(),
            Binding::Visibility => self.targets.ids.descriptor(),
            Binding::Depth => self.targets.depth.descriptor(),
            _ => return None,
        })
    }
}
