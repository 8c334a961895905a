//! Debug overlays, painted over the finished picture. No pipeline is made or run while they are off.

use std::sync::Arc;

use ash::vk;

use super::frame::{Plan, Uniform};
use super::options::View;
use super::post::Post;
use super::shading::{Shading, Surfaces};
use crate::gpu::Access::{ColorTarget, ComputeWrite};
use crate::gpu::shaders::{self, Binding, KIND_CARD, KIND_PLANT, OVERLAY_OVERDRAW, OverlayFrame};
use crate::gpu::{Commands, Device, Image, Inputs, Kernel, Pipeline, Result, Shader, Variants};

pub struct OverlayPass {
    uniform: Uniform<OverlayFrame>,
    paint: Kernel,
    overdraw: Variants,
}

impl OverlayPass {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            uniform: Uniform::new(device, "overlay frame")?,
            paint: Kernel::new(&shaders::OVERLAY_OVERLAY_COMP),
            overdraw: Variants::default(),
        })
    }

    pub fn plan(&mut self, view: &View) {
        self.uniform.set(OverlayFrame {
            bits: view.overlays.painted(),
        });
    }

    pub fn upload(&mut self, commands: &mut Commands, plan: &Plan) -> Result<()> {
        self.uniform.upload(commands, plan)
    }

    /// Takes the picture as a `ComputeWrite`, and leaves it so.
    pub fn record(
        &self,
        commands: &mut Commands,
        plan: &Plan,
        surfaces: Surfaces,
        shading: &Shading,
        post: &Post,
    ) -> Result<()> {
        let picture = post.picture();
        match self.uniform.bits {
            0 => return Ok(()),
            bits if bits & OVERLAY_OVERDRAW != 0 => {
                self.count_overdraw(commands, surfaces, picture)?
            }
            _ => commands.barrier(&[(picture, ComputeWrite, ComputeWrite)]),
        }
        let pages = plan.ground.all_pages();
        let fades = commands.stage(pages.len() * size_of::<f32>(), |room| {
            for (bytes, page) in room.as_chunks_mut().0.iter_mut().zip(pages) {
                *bytes = page.fade.to_ne_bytes();
            }
        })?;
        let own = (Binding::OverlayFrame, self.uniform.descriptor());
        let inputs: Inputs = &[&own, &(Binding::PageFades, fades), &surfaces, shading, post];
        commands.pass_over(
            c"overlay",
            &self.paint,
            &surfaces.constants(),
            inputs,
            picture.size(),
        )
    }

    /// Replaces the picture with the number of fragments in each pixel, by drawing the grass again
    /// with no depth test. Every blade is in a hardware bin while this overlay is on.
    fn count_overdraw(
        &self,
        commands: &mut Commands,
        surfaces: Surfaces,
        picture: &Image,
    ) -> Result<()> {
        let (grass, kind) = (surfaces.grass, surfaces.grass.frame().kind);
        let fragment = match kind {
            KIND_CARD => &shaders::OVERLAY_OVERDRAW_CARDS_FRAG,
            _ => &shaders::OVERLAY_OVERDRAW_FRAG,
        };
        commands.barrier(&[(picture, ComputeWrite, ColorTarget)]);
        commands.pass(c"overdraw", |commands| {
            commands.render_over(picture, vk::AttachmentLoadOp::CLEAR, |commands| {
                let (common, plants) = (surfaces.ground.common, surfaces.plants);
                let counting = |commands: &mut Commands,
                                [vertex, fragment]: [&'static Shader; 2],
                                kind,
                                bin| {
                    (self.overdraw).get(commands, &[kind, bin], |device| {
                        Pipeline::blended(device, vertex, fragment, &[bin])
                    })
                };
                if grass.has_blades() {
                    grass.draw_with(
                        commands,
                        common,
                        (surfaces.visibility, false),
                        |commands, vertex, bin| counting(commands, [vertex, fragment], kind, bin),
                    )?;
                }
                if plants.any() {
                    plants.draw_with(
                        commands,
                        common,
                        grass,
                        (surfaces.visibility, false),
                        |commands, vertex, bin, _| {
                            counting(
                                commands,
                                [vertex, &shaders::OVERLAY_OVERDRAW_ORGANS_FRAG],
                                KIND_PLANT,
                                bin,
                            )
                        },
                    )?;
                }
                Ok(())
            })
        })?;
        commands.barrier(&[(picture, ColorTarget, ComputeWrite)]);
        Ok(())
    }
}
