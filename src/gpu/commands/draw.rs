//! Render passes and draws.

use ash::vk;
use glam::UVec2;

use super::Commands;
use crate::gpu::{Buffer, Image, Result};

fn attachment(image: &Image, load: vk::AttachmentLoadOp) -> vk::RenderingAttachmentInfo<'static> {
    vk::RenderingAttachmentInfo::default()
        .image_view(image.view())
        .image_layout(vk::ImageLayout::ATTACHMENT_OPTIMAL)
        .load_op(load)
        .store_op(vk::AttachmentStoreOp::STORE)
}

impl Commands<'_> {
    /// Records `body`'s draws into a corner of the two targets. The depth is kept or cleared to zero.
    pub fn render(
        &mut self,
        [ids, depth]: [&Image; 2],
        size: UVec2,
        load: vk::AttachmentLoadOp,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let (ids, depth) = (
            [attachment(ids, vk::AttachmentLoadOp::LOAD)],
            attachment(depth, load),
        );
        self.render_with(
            vk::RenderingInfo::default()
                .color_attachments(&ids)
                .depth_attachment(&depth),
            size,
            body,
        )
    }

    /// Records `body`'s draws into one target with no depth, which is kept or cleared to zero.
    pub fn render_over(
        &mut self,
        target: &Image,
        load: vk::AttachmentLoadOp,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let color = [attachment(target, load)];
        self.render_with(
            vk::RenderingInfo::default().color_attachments(&color),
            target.size(),
            body,
        )
    }

    /// Records `body`'s draws into somebody else's depth image, which is kept.
    pub fn render_depth(
        &mut self,
        view: vk::ImageView,
        layout: vk::ImageLayout,
        size: UVec2,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let target = vk::RenderingAttachmentInfo::default()
            .image_view(view)
            .image_layout(layout)
            .load_op(vk::AttachmentLoadOp::LOAD)
            .store_op(vk::AttachmentStoreOp::STORE);
        self.render_with(
            vk::RenderingInfo::default().depth_attachment(&target),
            size,
            body,
        )
    }

    fn render_with(
        &mut self,
        targets: vk::RenderingInfo,
        size: UVec2,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let area = vk::Rect2D::from(vk::Extent2D {
            width: size.x,
            height: size.y,
        });
        let viewport = vk::Viewport::default()
            .width(size.x as f32)
            .height(size.y as f32)
            .max_depth(1.0);
        let info = targets.render_area(area).layer_count(1);
        // SAFETY: see `Commands`.
        unsafe {
            self.vulkan().cmd_begin_rendering(self.raw, &info);
            self.vulkan().cmd_set_viewport(self.raw, 0, &[viewport]);
            self.vulkan().cmd_set_scissor(self.raw, 0, &[area]);
        }
        let result = body(self);
        // SAFETY: rendering was begun above.
        unsafe { self.vulkan().cmd_end_rendering(self.raw) };
        result
    }

    /// Binds 32-bit indices.
    pub fn bind_indices(&mut self, indices: &Buffer) {
        // SAFETY: see `Commands`.
        unsafe {
            self.vulkan()
                .cmd_bind_index_buffer(self.raw, indices.raw(), 0, vk::IndexType::UINT32)
        }
    }

    /// Binds indices that serve this command buffer alone.
    pub fn stage_indices(&mut self, indices: &[u32]) -> Result<()> {
        let bytes: &[u8] = bytemuck::cast_slice(indices);
        let staged = self
            .recorder
            .staging
            .write(bytes.len(), |room| room.copy_from_slice(bytes))?;
        // SAFETY: see `Commands`.
        unsafe {
            self.vulkan().cmd_bind_index_buffer(
                self.raw,
                staged.buffer,
                staged.offset,
                vk::IndexType::UINT32,
            )
        };
        Ok(())
    }

    pub fn draw(&mut self, vertex_count: u32) {
        // SAFETY: see `Commands`.
        unsafe { self.vulkan().cmd_draw(self.raw, vertex_count, 1, 0, 0) }
    }

    pub fn draw_indexed(&mut self, index_count: u32, instance_count: u32) {
        // SAFETY: see `Commands`.
        unsafe {
            self.vulkan()
                .cmd_draw_indexed(self.raw, index_count, instance_count, 0, 0, 0)
        }
    }

    pub fn draw_indexed_indirect(&mut self, arguments: &Buffer, offset: usize) {
        // SAFETY: see `Commands`.
        unsafe {
            self.vulkan()
                .cmd_draw_indexed_indirect(self.raw, arguments.raw(), offset as u64, 1, 0)
        }
    }

    pub fn draw_indirect(&mut self, arguments: &Buffer, offset: usize) {
        // SAFETY: see `Commands`.
        unsafe {
            self.vulkan()
                .cmd_draw_indirect(self.raw, arguments.raw(), offset as u64, 1, 0)
        }
    }
}
