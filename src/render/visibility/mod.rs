//! The visibility buffer: the id and the depth of the nearest surface in each pixel.
//!
//! The hardware and the compute rasteriser each draw into a target of their own, and `resolve`
//! merges the two.

mod wipe;

use std::sync::Arc;

use ash::vk::{AttachmentLoadOp, Format, ImageUsageFlags};
use glam::UVec2;

use self::wipe::Wipe;
use super::frame::{Common, Plan};
use super::interaction::Interaction;
use super::options::{Overlay, Raster, View};
use crate::gpu::Access::*;
use crate::gpu::shaders::{self, Binding, COARSE_TILE_PX, FINE_TILE_PX, Tally};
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

fn coarse_tiles(size: UVec2) -> UVec2 {
    size.map(|side| side.div_ceil(COARSE_TILE_PX))
}

pub struct Targets {
    drawn_ids: Image,
    drawn_depth: Image,
    /// The compute rasteriser's depth and id, 64 bits a pixel.
    rastered: Buffer,
    /// Takes turns with that while the compute queue writes the next frame's.
    other_rastered: Option<Buffer>,
    is_zeroed: bool,
    /// The depth pyramid.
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
        let tiles = (coarse_tiles(size).element_product()
            * (1 + (COARSE_TILE_PX / FINE_TILE_PX).pow(2))) as usize;
        let drawn_ids =
            ImageDesc::storage(DrawDesc::ID_FORMAT, size).also(ImageUsageFlags::COLOR_ATTACHMENT);
        let drawn_depth = ImageDesc::attachment(DrawDesc::DEPTH_FORMAT, size);
        Ok(Self {
            drawn_ids: Image::new(device, "drawn ids", drawn_ids)?,
            drawn_depth: Image::new(device, "drawn depth", drawn_depth)?,
            rastered: Buffer::new(device, "rastered depth and ids", pixels * size_of::<u64>())?,
            other_rastered: None,
            is_zeroed: false,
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

/// How the terrain gets into the buffer.
#[derive(Clone, Copy, PartialEq)]
pub enum GroundPass {
    /// Through the hardware.
    Draw,
    /// Through a compute rasteriser.
    Raster,
    /// The same on the compute queue, where it fills the waits of the meshes' many short passes. It takes a second target.
    EarlyRaster,
}

impl GroundPass {
    pub fn is_rastered(self) -> bool {
        self != Self::Draw
    }
}

pub struct Visibility {
    targets: Targets,
    /// The corner of the targets that this frame fills.
    size: UVec2,
    has_occlusion: bool,
    ground_pass: GroundPass,
    wipe: Wipe,
    tally: Buffer,
    /// The far blades and then organs that the draws are left with, if they are sifted.
    sifted: Buffer,
    occluders: Kernel,
    resolve: Kernel,
}

impl Visibility {
    pub fn new(device: &Arc<Device>, targets: Targets) -> Result<Self> {
        Ok(Self {
            targets,
            size: UVec2::ZERO,
            has_occlusion: false,
            ground_pass: GroundPass::Draw,
            wipe: Wipe::new(device)?,
            tally: Buffer::new(device, "tally", size_of::<Tally>())?,
            sifted: Buffer::new(device, "sifted", 0)?,
            occluders: Kernel::new(&shaders::VISIBILITY_OCCLUDERS_COMP),
            resolve: Kernel::new(&shaders::VISIBILITY_RESOLVE_COMP),
        })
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

    pub fn tally(&self) -> &Buffer {
        &self.tally
    }

    pub fn ground_pass(&self) -> GroundPass {
        self.ground_pass
    }

    /// On the compute queue, readies the compute rasteriser's target, and chooses how the terrain is drawn.
    pub fn upload(
        &mut self,
        commands: &mut Commands,
        plan: &Plan,
        handover_px: f32,
        has_meshes: bool,
    ) -> Result<()> {
        /// So wide a hand-over means that the GPU's own rasteriser is weak.
        const WEAK_FROM_PX: f32 = 16.0;
        // An engine's depth shares the compute rasteriser's buffer, where it would hide the beds that water needs.
        let is_rastered =
            handover_px >= WEAK_FROM_PX && plan.embedding.terrain && plan.embedding.depth.is_none();
        self.ground_pass = match (is_rastered, has_meshes) {
            (false, _) => GroundPass::Draw,
            (true, false) => GroundPass::Raster,
            (true, true) => GroundPass::EarlyRaster,
        };
        let Targets {
            rastered,
            other_rastered,
            is_zeroed,
            ..
        } = &mut self.targets;
        if !std::mem::replace(is_zeroed, true) {
            commands.zero(rastered);
        }
        if self.ground_pass == GroundPass::EarlyRaster {
            let other = match other_rastered {
                Some(other) => other,
                None => {
                    let other = Buffer::new(
                        commands.device(),
                        "other rastered depth and ids",
                        rastered.size() as usize,
                    )?;
                    commands.zero(&other);
                    other_rastered.insert(other)
                }
            };
            std::mem::swap(rastered, other);
        }
        Ok(())
    }

    /// Readies the other targets, and makes room for `sifted` blades and organs.
    pub fn open(&mut self, commands: &mut Commands, plan: &Plan, sifted: u32) -> Result<()> {
        (self.size, self.has_occlusion) = (plan.frame.size_px, plan.frame.has_occlusion != 0);
        commands.fit(&mut self.sifted, sifted as usize * size_of::<u32>())?;
        let Targets {
            drawn_ids,
            drawn_depth,
            ids,
            depth,
            ..
        } = &self.targets;
        let is_new = drawn_depth.take_is_new();
        self.wipe.open(
            commands,
            self.ground_pass.is_rastered().then_some(self.size),
            is_new,
        )?;
        if is_new {
            [drawn_ids, ids, depth]
                .iter()
                .for_each(|image| commands.initialize(image));
            commands.barrier(&[(drawn_depth, Nothing, ComputeRead)]);
        }
        commands.barrier(&[(&self.tally, Anything, TransferWrite)]);
        commands.zero(&self.tally);
        commands.barrier(&[(&self.tally, TransferWrite, ComputeWrite)]);
        self.resume_draws(commands);
        Ok(())
    }

    /// Records `draws` into the hardware's targets. The first of a frame clear the depth.
    pub fn draw(
        &self,
        commands: &mut Commands,
        common: &Common,
        is_first: bool,
        draws: impl FnOnce(&mut Commands) -> Result<()>,
    ) -> Result<()> {
        let targets @ [ids, depth] = [&self.targets.drawn_ids, &self.targets.drawn_depth];
        if !is_first {
            commands.barrier(&[
                (ids, ColorTarget, ColorTarget),
                (depth, DepthTarget, DepthTarget),
            ]);
        }
        let load = if is_first && !self.wipe.suffices() {
            AttachmentLoadOp::CLEAR
        } else {
            AttachmentLoadOp::LOAD
        };
        commands.pass(c"draws", |commands| {
            commands.render(targets, self.size, load, |commands| {
                self.wipe.draw(commands, common)?;
                draws(commands)
            })
        })
    }

    /// Ends the hardware's work, so that compute shaders can read what it drew.
    pub fn finish_draws(&self, commands: &mut Commands) {
        commands.barrier(&[
            (&self.targets.drawn_ids, ColorTarget, ComputeWrite),
            (&self.targets.drawn_depth, DepthTarget, ComputeRead),
        ]);
    }

    fn resume_draws(&self, commands: &mut Commands) {
        commands.barrier(&[
            (&self.targets.drawn_ids, ComputeWrite, ColorTarget),
            (&self.targets.drawn_depth, ComputeRead, DepthTarget),
        ]);
    }

    /// Makes the depth pyramid of what has been drawn so far, for `visibility/occlusion.glsl`.
    pub fn find_occluders(&self, commands: &mut Commands, common: &Common) -> Result<()> {
        let Targets {
            rastered,
            occluders,
            ..
        } = &self.targets;
        if !self.has_occlusion {
            return Ok(());
        }
        commands.barrier(&[
            (rastered, ComputeWrite, ComputeRead),
            (occluders, ComputeRead, ComputeWrite),
        ]);
        commands.pass(c"occluders", |commands| {
            commands.bind_kernel(&self.occluders, &[], &[self, common])?;
            commands.dispatch(coarse_tiles(self.size).extend(1).into());
            Ok(())
        })?;
        commands.barrier(&[
            (occluders, ComputeWrite, ComputeRead),
            (rastered, ComputeRead, ComputeWrite),
        ]);
        Ok(())
    }

    /// Between two sets of draws, has `dispatch` run the shaders of `visibility/sift.glsl`: for depths, and then to list.
    pub fn sift(
        &self,
        commands: &mut Commands,
        common: &Common,
        dispatch: impl Fn(&mut Commands, bool) -> Result<()>,
    ) -> Result<()> {
        let rastered = &self.targets.rastered;
        self.finish_draws(commands);
        self.find_occluders(commands, common)?;
        commands.barrier(&[(&self.sifted, Anything, ComputeWrite)]);
        commands.pass(c"grass_sift", |commands| {
            [false, true].into_iter().try_for_each(|is_listing| {
                dispatch(commands, is_listing)?;
                commands.barrier(
                    &[rastered, &self.sifted, &self.tally]
                        .map(|it| (it as _, ComputeWrite, Anything)),
                );
                Ok(())
            })
        })?;
        self.resume_draws(commands);
        Ok(())
    }

    pub fn read_back(&self, commands: &mut Commands, readback: &Buffer) {
        commands.barrier(&[(&self.tally, ComputeWrite, TransferRead)]);
        commands.copy(&self.tally, readback);
        commands.barrier(&[(readback, TransferWrite, HostRead)]);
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
        self.wipe.forget(commands);
        commands.barrier(&[
            (rastered, ComputeWrite, ComputeWrite),
            (ids, ComputeRead, ComputeWrite),
            (depth, ComputeRead, ComputeWrite),
        ]);
        commands.pass_over(
            c"resolve",
            &self.resolve,
            &[self.ground_pass.is_rastered().into()],
            &[self, common, interaction],
            self.size,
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
            Binding::DrawnTiles => self.wipe.descriptor(),
            Binding::Rastered => self.targets.rastered.descriptor(),
            Binding::Occluders => self.targets.occluders.descriptor(),
            Binding::Tally => self.tally.descriptor(),
            Binding::Sifted => self.sifted.descriptor(),
            Binding::Visibility => self.targets.ids.descriptor(),
            Binding::Depth => self.targets.depth.descriptor(),
            _ => return None,
        })
    }
}
