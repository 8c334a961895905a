//! Commands that upload, copy and clear.

use ash::vk;
use bytemuck::Pod;
use glam::UVec2;

use super::Commands;
use crate::gpu::image::extent;
use crate::gpu::{Access, Buffer, Descriptor, Image, Result};

const INLINE_BYTES: usize = 4096;

impl Commands<'_> {
    /// Host memory that `fill` writes and that a shader in this command buffer can read.
    pub fn stage(&mut self, bytes: usize, fill: impl FnOnce(&mut [u8])) -> Result<Descriptor> {
        self.recorder
            .staging
            .write(bytes, fill)
            .map(Descriptor::Buffer)
    }

    /// Copies `items` to the start of `target`, as a `TransferWrite`.
    pub fn upload<T: Pod>(&mut self, target: &Buffer, items: &[T]) -> Result<()> {
        self.upload_at(target, 0, items)
    }

    /// Copies `items` over those of `target` from index `first` on, as a `TransferWrite`.
    pub fn upload_at<T: Pod>(&mut self, target: &Buffer, first: usize, items: &[T]) -> Result<()> {
        let offset = first.saturating_mul(size_of::<T>()) as u64;
        let bytes: &[u8] = bytemuck::cast_slice(items);
        assert_holds(target, offset, bytes.len() as u64);
        // What is small rides in the command buffer, and so the GPU does not wait for the bus once for each table.
        if (1..=INLINE_BYTES).contains(&bytes.len()) && size_of::<T>().is_multiple_of(4) {
            // SAFETY: the range lies inside the buffer, and is of whole words.
            unsafe {
                self.vulkan()
                    .cmd_update_buffer(self.raw, target.raw(), offset, bytes)
            };
        } else if !bytes.is_empty() {
            let source = self
                .recorder
                .staging
                .write(bytes.len(), |room| room.copy_from_slice(bytes))?;
            let region = vk::BufferCopy::default()
                .src_offset(source.offset)
                .dst_offset(offset)
                .size(source.range);
            // SAFETY: both ranges lie inside their buffers.
            unsafe {
                self.vulkan()
                    .cmd_copy_buffer(self.raw, source.buffer, target.raw(), &[region])
            };
        }
        Ok(())
    }

    /// Fills a new texture and leaves it ready to sample. Each layer holds its mips, or a volume's
    /// slices, back to back.
    pub fn upload_texture(&mut self, target: &Image, layers: &[&[u8]]) -> Result<()> {
        let texel_bytes = texel_bytes_of(target);
        let layer_count = target.desc().layers.unwrap_or(1) as usize;
        assert_eq!(
            layers.len(),
            layer_count,
            "a texture has another number of layers"
        );
        self.barrier(&[(target, Access::Nothing, Access::TransferWrite)]);
        for (layer, bytes) in (0..).zip(layers) {
            let source = self
                .recorder
                .staging
                .write(bytes.len(), |room| room.copy_from_slice(bytes))?;
            let mut offset = source.offset;
            for mip in 0..target.desc().mips {
                let size = (target.size() >> mip).max(UVec2::ONE);
                let slices = target.desc().slices.unwrap_or(1);
                let region = image_region(size, mip, layer)
                    .image_extent(extent(size).depth(slices))
                    .buffer_offset(offset);
                offset += size.as_u64vec2().element_product() * u64::from(slices * texel_bytes);
                assert!(
                    offset <= source.offset + source.range,
                    "a texture lacks mips"
                );
                let layout = vk::ImageLayout::TRANSFER_DST_OPTIMAL;
                // SAFETY: the region lies inside the staged bytes and the image.
                unsafe {
                    self.vulkan().cmd_copy_buffer_to_image(
                        self.raw,
                        source.buffer,
                        target.raw(),
                        layout,
                        &[region],
                    )
                };
            }
        }
        self.barrier(&[(target, Access::TransferWrite, Access::ComputeRead)]);
        Ok(())
    }

    /// Copies as much of `source` as `target` holds.
    pub fn copy(&mut self, source: &Buffer, target: &Buffer) {
        let region = vk::BufferCopy::default().size(source.size().min(target.size()));
        // SAFETY: the range lies inside both buffers.
        unsafe {
            self.vulkan()
                .cmd_copy_buffer(self.raw, source.raw(), target.raw(), &[region])
        }
    }

    /// Copies an image's pixels, row after row, into a buffer that has room for them, as a
    /// `TransferRead`.
    pub fn copy_pixels(&mut self, source: &Image, target: &Buffer) {
        let texels = source.size().as_u64vec2().element_product();
        assert_holds(target, 0, texels * u64::from(texel_bytes_of(source)));
        let (layout, region) = (
            vk::ImageLayout::TRANSFER_SRC_OPTIMAL,
            image_region(source.size(), 0, 0),
        );
        // SAFETY: the region is the image's first mip, and the buffer has room for it.
        unsafe {
            self.vulkan().cmd_copy_image_to_buffer(
                self.raw,
                source.raw(),
                layout,
                target.raw(),
                &[region],
            )
        }
    }

    /// Copies the bytes of an image, as a `TransferRead`, into another of its size and its texels'
    /// size, as a `TransferWrite`.
    #[cfg(feature = "window")]
    pub fn copy_image(&mut self, source: &Image, target: &Image) {
        assert_eq!(source.size(), target.size());
        let whole = image_region(source.size(), 0, 0);
        let region = vk::ImageCopy::default()
            .src_subresource(whole.image_subresource)
            .dst_subresource(whole.image_subresource)
            .extent(whole.image_extent);
        // SAFETY: the region is the first mip of both.
        unsafe {
            self.vulkan().cmd_copy_image(
                self.raw,
                source.raw(),
                vk::ImageLayout::TRANSFER_SRC_OPTIMAL,
                target.raw(),
                vk::ImageLayout::TRANSFER_DST_OPTIMAL,
                &[region],
            )
        }
    }

    /// Zeroes a buffer, as a `TransferWrite`.
    pub fn zero(&mut self, target: &Buffer) {
        self.zero_range(target, 0, target.size());
    }

    /// Zeroes `bytes` of a buffer from `offset` on, both multiples of 4.
    pub fn zero_range(&mut self, target: &Buffer, offset: u64, bytes: u64) {
        assert_holds(target, offset, bytes);
        assert!(
            bytes > 0 && offset.is_multiple_of(4) && bytes.is_multiple_of(4),
            "a fill is not of whole words"
        );
        // SAFETY: the range is aligned, and lies inside the buffer.
        unsafe {
            self.vulkan()
                .cmd_fill_buffer(self.raw, target.raw(), offset, bytes, 0)
        }
    }

    /// If a storage image is new, zeroes it and leaves it as if a compute shader had just read it.
    pub fn initialize(&mut self, target: &Image) {
        if !target.take_is_new() {
            return;
        }
        self.barrier(&[(target, Access::Nothing, Access::TransferWrite)]);
        let (layout, zero) = (
            vk::ImageLayout::TRANSFER_DST_OPTIMAL,
            vk::ClearColorValue::default(),
        );
        // SAFETY: the barrier has just put it in that layout.
        unsafe {
            self.vulkan().cmd_clear_color_image(
                self.raw,
                target.raw(),
                layout,
                &zero,
                &[target.whole()],
            )
        };
        self.barrier(&[(target, Access::TransferWrite, Access::ComputeWrite)]);
    }
}

#[track_caller]
fn assert_holds(buffer: &Buffer, offset: u64, bytes: u64) {
    let size = buffer.size();
    assert!(
        offset.checked_add(bytes).is_some_and(|end| end <= size),
        "{bytes} bytes from {offset} on overrun a buffer of {size}"
    );
}

fn texel_bytes_of(image: &Image) -> u32 {
    use vk::Format as F;
    match image.desc().format {
        F::R8G8_UNORM | F::R16_SFLOAT => 2,
        F::R8G8B8A8_UNORM | F::R8G8B8A8_SNORM | F::R8G8B8A8_SRGB => 4,
        F::R16G16_SFLOAT | F::R32_SFLOAT | F::R32_UINT => 4,
        F::R16G16B16A16_SFLOAT | F::R32G32_UINT => 8,
        other => panic!("{other:?} is not among the formats that are copied; list it here"),
    }
}

fn image_region(size: UVec2, mip: u32, layer: u32) -> vk::BufferImageCopy {
    vk::BufferImageCopy::default()
        .image_extent(extent(size))
        .image_subresource(vk::ImageSubresourceLayers {
            aspect_mask: vk::ImageAspectFlags::COLOR,
            mip_level: mip,
            base_array_layer: layer,
            layer_count: 1,
        })
}
