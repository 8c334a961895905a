//! From visibility to radiance, once for each pixel, with a pass for each kind of surface.

use std::sync::Arc;

use ash::vk::Format;
use glam::UVec2;

use super::frame::{Plan, Uniform};
use super::grass::{Grass, Ground};
use super::meshes::Meshes;
use super::plants::Plants;
use super::sky::Sky;
use super::visibility::Visibility;
use crate::gpu::Access::{self, Anything, ComputeRead, ComputeWrite, TransferWrite};
use crate::gpu::shaders::{self, Binding, PIXEL_LISTS, PixelList, SORT_TILE_PX, ShadingFrame};
use crate::gpu::{
    Bindings, Buffer, Commands, Descriptor, Device, Image, ImageDesc, Inputs, Kernel, Result,
    Retired,
};

/// All that it takes to rebuild the surface in a pixel, and to light it.
#[derive(Clone, Copy)]
pub struct Surfaces<'a> {
    pub ground: Ground<'a>,
    pub sky: &'a Sky,
    pub visibility: &'a Visibility,
    pub grass: &'a Grass,
    pub plants: &'a Plants,
    pub meshes: &'a Meshes,
}

impl Surfaces<'_> {
    /// The specialisation constants of a shader that lights surfaces.
    pub fn constants(&self) -> [u32; 4] {
        let only_plants = self.plants.any() && !self.grass.has_blades();
        let has_large_maps = self.ground.terrain.has_large_maps();
        [
            self.meshes.any(),
            self.plants.any(),
            only_plants,
            has_large_maps,
        ]
        .map(u32::from)
    }
}

impl Bindings for Surfaces<'_> {
    fn get(&self, binding: Binding) -> Option<Descriptor> {
        let all: Inputs = &[
            &self.ground,
            self.sky,
            self.visibility,
            self.grass,
            self.plants,
            self.meshes,
        ];
        Bindings::get(&all, binding)
    }
}

pub struct Targets {
    radiance: Image,
    motion: Image,
    /// Where the edges of each pixel's blade lie.
    outlines: Image,
    lists: Buffer,
    listed: Buffer,
}

impl Targets {
    pub fn new(device: &Arc<Device>, size: UVec2) -> Result<Self> {
        let image =
            |name: &str, format: Format| Image::new(device, name, ImageDesc::storage(format, size));
        Ok(Self {
            radiance: image("radiance", Format::R16G16B16A16_SFLOAT)?,
            motion: image("motion", Format::R16G16_SFLOAT)?,
            outlines: image("outlines", Format::R8G8B8A8_SNORM)?,
            lists: Buffer::new(
                device,
                "lists of pixels",
                PIXEL_LISTS as usize * size_of::<PixelList>(),
            )?,
            listed: Buffer::new(
                device,
                "listed pixels",
                size.element_product() as usize * size_of::<[u32; PIXEL_LISTS as usize / 2]>(),
            )?,
        })
    }

    fn all(&self) -> [&Image; 3] {
        [&self.radiance, &self.motion, &self.outlines]
    }
}

/// The lanes in a group of the shading kernels. NVIDIA's compiler takes as many registers as let one group fit, and then
/// too few lanes are left to hide their reads. This size holds it to 64.
fn group_size(device: &Device) -> u32 {
    const HOLDING: u32 = 1024;
    match device.is_nvidia && device.limits.max_compute_work_group_invocations >= HOLDING {
        true => HOLDING,
        false => 64,
    }
}

pub struct Shading {
    uniform: Uniform<ShadingFrame>,
    targets: Targets,
    sort: Kernel,
    sky: Kernel,
    clouds: Kernel,
    ground: Kernel,
    grass: Kernel,
    plants: Kernel,
    meshes: Kernel,
}

impl Shading {
    pub fn new(device: &Arc<Device>, targets: Targets) -> Result<Self> {
        Ok(Self {
            uniform: Uniform::new(device, "shading frame")?,
            targets,
            sort: Kernel::new(&shaders::SHADING_SORT_COMP),
            sky: Kernel::new(&shaders::SHADING_SKY_COMP),
            clouds: Kernel::new(&shaders::SHADING_CLOUDS_COMP),
            ground: Kernel::new(&shaders::SHADING_GROUND_COMP),
            grass: Kernel::new(&shaders::SHADING_GRASS_COMP),
            plants: Kernel::new(&shaders::SHADING_PLANT_COMP),
            meshes: Kernel::new(&shaders::SHADING_MESH_COMP),
        })
    }

    pub fn resize(&mut self, targets: Targets, retired: &mut Retired) {
        retired.replace(&mut self.targets, targets);
    }

    pub fn radiance(&self) -> &Image {
        &self.targets.radiance
    }

    pub fn motion(&self) -> &Image {
        &self.targets.motion
    }

    pub fn upload(&mut self, commands: &mut Commands, plan: &Plan) -> Result<()> {
        self.uniform.set(ShadingFrame {
            contact_shadow_steps: plan.preset.contact_shadow_steps,
            canopy_facings: plan.preset.canopy_facings,
            has_engine_shadow: plan.embedding.sun_shadow.is_some().into(),
        });
        self.uniform.upload(commands, plan)
    }

    /// Readies the targets for this frame's passes to write.
    pub fn open(&self, commands: &mut Commands) {
        self.targets
            .all()
            .iter()
            .for_each(|image| commands.initialize(image));
        self.barrier(commands, ComputeRead, ComputeWrite);
    }

    /// One barrier for all the targets.
    pub fn barrier(&self, commands: &mut Commands, from: Access, to: Access) {
        commands.barrier(&self.targets.all().map(|image| (image as _, from, to)));
    }

    /// The passes write different pixels, so they need no barrier between them.
    pub fn record(&self, commands: &mut Commands, plan: &Plan, surfaces: Surfaces) -> Result<()> {
        let (size, inputs): (_, Inputs) = (plan.frame.size_px, &[self, &surfaces]);
        let Targets { lists, listed, .. } = &self.targets;
        let kernels = [
            (shaders::LIST_MESHES, &self.meshes, surfaces.meshes.any()),
            (shaders::LIST_GROUND, &self.ground, true),
            (shaders::LIST_PLANTS, &self.plants, surfaces.plants.any()),
            (
                shaders::LIST_GRASS,
                &self.grass,
                surfaces.grass.has_blades(),
            ),
        ];
        let (group, [meshes, plants, only_plants, large_maps]) =
            (group_size(commands.device()), surfaces.constants());
        commands.pass(c"shade", |commands| {
            commands.barrier(&[
                (lists, Anything, TransferWrite),
                (listed, ComputeRead, ComputeWrite),
            ]);
            commands.zero(lists);
            commands.barrier(&[(lists, TransferWrite, ComputeWrite)]);
            commands.bind_kernel(&self.sort, &[group], inputs)?;
            commands.dispatch(
                size.map(|side| side.div_ceil(SORT_TILE_PX))
                    .extend(1)
                    .into(),
            );
            // It needs no list, and fills the time in which the sort waits for its atomics.
            if plan.embedding.has_sky() {
                commands.dispatch_over(&self.sky, &[], inputs, size)?;
            }
            commands.barrier(&[
                (lists, ComputeWrite, Anything),
                (listed, ComputeWrite, ComputeRead),
            ]);
            for (list, kernel, _) in kernels.into_iter().filter(|it| it.2) {
                commands.bind_kernel(
                    kernel,
                    &[meshes, plants, only_plants, large_maps, group],
                    inputs,
                )?;
                commands.dispatch_indirect(lists, list as usize * size_of::<PixelList>());
            }
            Ok(())
        })
    }

    pub fn prepare_clouds(&self, commands: &mut Commands) -> Result<()> {
        commands.prepare(&self.clouds, &[])
    }

    /// Lays clouds over the land and water behind them, if there can be any.
    pub fn cover_with_clouds(&self, commands: &mut Commands, surfaces: Surfaces) -> Result<()> {
        if !surfaces.sky.may_hide_land() {
            return Ok(());
        }
        self.barrier(commands, ComputeWrite, ComputeWrite);
        let (inputs, size): (Inputs, _) = (&[self, &surfaces], self.radiance().size());
        commands.pass_over(c"cloud_cover", &self.clouds, &[], inputs, size)
    }
}

impl Bindings for Shading {
    fn get(&self, binding: Binding) -> Option<Descriptor> {
        Some(match binding {
            Binding::ShadingFrame => self.uniform.descriptor(),
            Binding::PixelLists => self.targets.lists.descriptor(),
            Binding::ListedPixels => self.targets.listed.descriptor(),
            Binding::Radiance => self.targets.radiance.descriptor(),
            Binding::Motion => self.targets.motion.descriptor(),
            Binding::Outlines => self.targets.outlines.descriptor(),
            _ => return None,
        })
    }
}
