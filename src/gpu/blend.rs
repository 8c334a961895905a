//! Draws that blend into the finished picture, with no depth.

use std::sync::Arc;

use ash::vk::{self, BlendFactor, ShaderStageFlags as Stages};
use glam::UVec2;

use super::{Commands, Device, Pipeline, Result, Shader};

impl Pipeline {
    /// Lays premultiplied colour over an `R8G8B8A8_UNORM` target, so colour with no alpha is added.
    pub fn blended(
        device: &Arc<Device>,
        vertex: &Shader,
        fragment: &Shader,
        constants: &[u32],
    ) -> Result<Self> {
        let blend = vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(true)
            .src_color_blend_factor(BlendFactor::ONE)
            .dst_color_blend_factor(BlendFactor::ONE_MINUS_SRC_ALPHA)
            .dst_alpha_blend_factor(BlendFactor::ONE)
            .color_write_mask(vk::ColorComponentFlags::RGBA);
        let shaders = [(Stages::VERTEX, vertex), (Stages::FRAGMENT, fragment)];
        Self::graphics(
            device,
            &shaders,
            constants,
            vk::CullModeFlags::NONE,
            Some((vk::Format::R8G8B8A8_UNORM, blend)),
            None,
        )
    }
}

impl Commands<'_> {
    /// Keeps later draws to the pixels from `min` up to, but not including, `max`.
    pub fn clip(&mut self, min: UVec2, max: UVec2) {
        let UVec2 {
            x: width,
            y: height,
        } = max.saturating_sub(min);
        let area = vk::Rect2D {
            offset: vk::Offset2D {
                x: min.x as i32,
                y: min.y as i32,
            },
            extent: vk::Extent2D { width, height },
        };
        // SAFETY: see the struct.
        unsafe { self.device().raw.cmd_set_scissor(self.raw(), 0, &[area]) }
    }
}
