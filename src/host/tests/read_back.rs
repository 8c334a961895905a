//! The last frame's blades and pixels, on the CPU.

use std::collections::BTreeMap;
use std::ops::Deref;

use glam::{DVec2, DVec3, UVec2, Vec2, Vec3Swizzles};

use super::rig::Rig;
use crate::gpu::shaders::{self, Binding, Frame, InspectedBlade};
use crate::gpu::{Access, Buffer, Everything, Kernel};

/// What a blade is known by from frame to frame: its root in quarter millimetres, and its hash.
pub type Name = ([i64; 2], u32);

/// A blade or a tuft.
#[derive(Clone, Copy, Debug)]
pub struct Blade {
    /// Its root in world metres.
    pub at: DVec2,
    pub altitude_m: f64,
    inspected: InspectedBlade,
}

impl Deref for Blade {
    type Target = InspectedBlade;

    fn deref(&self) -> &InspectedBlade {
        &self.inspected
    }
}

impl Blade {
    pub fn name(&self) -> Name {
        let root = (self.at * 4096.0).round().as_i64vec2();
        (root.to_array(), self.hash.to_bits())
    }
}

pub fn by_name(blades: impl IntoIterator<Item = Blade>) -> BTreeMap<Name, Blade> {
    let named = blades.into_iter().map(|blade| (blade.name(), blade));
    named.collect()
}

/// What one pixel's sample hit.
#[derive(Clone, Copy, Debug)]
pub struct Pixel {
    /// Where in the picture the sample was taken.
    pub sample_px: Vec2,
    /// In world metres; `None` is the sky.
    pub position: Option<DVec3>,
    pub id: u32,
    pub motion_px: Vec2,
}

impl Pixel {
    /// Whether it shows one of the `KIND_` constants.
    pub fn is(&self, kind: u32) -> bool {
        self.position.is_some() && self.id >> shaders::ID_KIND_SHIFT == kind
    }
}

impl Rig {
    pub fn frame(&self) -> Frame {
        *self.offscreen.renderer().last_frame().0
    }

    /// Every blade that went to a rasteriser.
    pub fn blades(&mut self) -> Vec<Blade> {
        let counts = self.stats().blades;
        let count = counts.drawn() + counts.occluded;
        let frames = &mut self.offscreen.frames;
        let bytes = count as usize * size_of::<InspectedBlade>();
        let mut target = Buffer::mapped(&frames.gpu.device, "inspected blades", bytes).unwrap();
        // Unstored blades are counted, but have no record to inspect.
        target.bytes_mut().fill(u8::MAX);
        let kernel = Kernel::new(&shaders::TEST_INSPECT_COMP);
        let run = frames.run_now(|commands, renderer| {
            let (_, all) = renderer.last_frame();
            commands.barrier(&[(&Everything, Access::Anything, Access::ComputeRead)]);
            let inspected = (Binding::Inspected, target.descriptor());
            commands.bind_kernel(&kernel, &[], &[&inspected, &all])?;
            commands.dispatch([count.div_ceil(shaders::PLACE_GROUP), 4, 1]);
            commands.barrier(&[(&target, Access::ComputeWrite, Access::HostRead)]);
            Ok(())
        });
        run.unwrap();

        let origin = self.frame().origin.as_dvec3();
        let place = |inspected: InspectedBlade| {
            let root = origin + inspected.root.as_dvec3();
            Blade {
                at: root.xz(),
                altitude_m: root.y,
                inspected,
            }
        };
        let all = bytemuck::pod_collect_to_vec(&target.bytes()[..bytes]);
        let is_written = |it: &InspectedBlade| it.bin < shaders::BLADE_BINS;
        all.into_iter().filter(is_written).map(place).collect()
    }

    /// Every pixel, row by row from the top.
    pub fn pixels(&mut self) -> Vec<Pixel> {
        let frame = self.frame();
        let frames = &mut self.offscreen.frames;
        let depths: Vec<f32> = frames.read(|it| it.visibility()[0]).unwrap();
        let ids: Vec<u32> = frames.read(|it| it.visibility()[1]).unwrap();
        let motions: Vec<[u16; 2]> = frames.read(|it| it.visibility()[2]).unwrap();
        let pixel = |index: usize| {
            let (number, width) = (index as u32, frame.size_px.x);
            let center = UVec2::new(number % width, number / width).as_vec2() + 0.5;
            let ray = frame.ray_corner + frame.ray_right * center.x + frame.ray_down * center.y;
            let start = frame.eye + (ray - frame.forward) * frame.orthographic_m
                - frame.forward * frame.setback_m;
            let step = if frame.orthographic_m > 0.0 {
                frame.forward
            } else {
                ray
            };
            let local = start + step * (frame.near_m / depths[index]);
            Pixel {
                sample_px: center + frame.jitter_px,
                position: (depths[index] > 0.0).then(|| frame.origin.as_dvec3() + local.as_dvec3()),
                id: ids[index],
                motion_px: (motions[index].map(|bits| half::f16::from_bits(bits).to_f32())).into(),
            }
        };
        (0..depths.len()).map(pixel).collect()
    }

    /// Every pixel, with the blade or tuft that it shows.
    pub fn pixels_with_blades(&mut self) -> Vec<(Pixel, Option<Blade>)> {
        let kind = self.offscreen.renderer().last_grass().kind;
        let index_mask = (1 << shaders::ID_PART_SHIFT) - 1;
        let blades = self.blades().into_iter().map(|blade| (blade.index, blade));
        let blades: BTreeMap<u32, Blade> = blades.collect();
        let with_blade = |pixel: Pixel| {
            let blade = (pixel.is(kind)).then(|| blades[&(pixel.id & index_mask)]);
            (pixel, blade)
        };
        self.pixels().into_iter().map(with_blade).collect()
    }

    /// The brightness of every pixel, in linear light.
    pub fn luminances(&mut self) -> Vec<f32> {
        let luminance = |[red, green, blue]: [f32; 3]| 0.21 * red + 0.72 * green + 0.07 * blue;
        let pixels = self.offscreen.radiance().unwrap().pixels;
        pixels.into_iter().map(luminance).collect()
    }
}
