//! Host memory through which one command buffer's uploads pass.

use std::sync::Arc;

use ash::vk;

use super::{Buffer, Device, Result};

/// A bump allocator. What does not fit gets a buffer of its own, which lasts for that frame only. If that keeps
/// happening, as with a crowd, it grows.
pub(super) struct Staging {
    device: Arc<Device>,
    steady: Buffer,
    used: usize,
    overflow: Vec<Buffer>,
    /// The frames in a row that have overflowed.
    overflows: u32,
}

impl Staging {
    /// Room for a frame's tables and several new chunks of ground.
    const STEADY_BYTES: usize = 1 << 20;
    const MAX_STEADY_BYTES: u64 = 16 << 20;
    /// The largest alignment that Vulkan lets a device ask of a buffer descriptor.
    const ALIGNMENT: usize = 256;

    pub fn new(device: &Arc<Device>, name: &str) -> Result<Self> {
        let steady = Buffer::mapped(device, name, Self::STEADY_BYTES)?;
        Ok(Self {
            device: device.clone(),
            steady,
            used: 0,
            overflow: Vec::new(),
            overflows: 0,
        })
    }

    pub fn reset(&mut self) {
        self.used = 0;
        self.overflows = if self.overflow.is_empty() {
            0
        } else {
            self.overflows + 1
        };
        self.overflow.clear();
    }

    /// Sets `bytes` aside, has `fill` write them, and says where they are.
    pub fn write(
        &mut self,
        bytes: usize,
        fill: impl FnOnce(&mut [u8]),
    ) -> Result<vk::DescriptorBufferInfo> {
        assert!(bytes > 0, "Vulkan has no empty ranges");
        if self.used == 0 && self.overflows > 2 && self.steady.size() < Self::MAX_STEADY_BYTES {
            self.steady = Buffer::mapped(
                &self.device,
                "grown staging",
                2 * self.steady.size() as usize,
            )?;
            self.overflows = 0;
        }
        let (buffer, offset) = if bytes <= self.steady.size() as usize - self.used {
            let offset = self.used;
            self.used += bytes.next_multiple_of(Self::ALIGNMENT);
            (&mut self.steady, offset)
        } else {
            (
                self.overflow
                    .push_mut(Buffer::mapped(&self.device, "large upload", bytes)?),
                0,
            )
        };
        fill(&mut buffer.bytes_mut()[offset..offset + bytes]);
        Ok(vk::DescriptorBufferInfo {
            buffer: buffer.raw(),
            offset: offset as u64,
            range: bytes as u64,
        })
    }
}
