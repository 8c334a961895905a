//! Buffers.

use std::sync::Arc;

use ash::vk::{self, BufferUsageFlags as Usage};
use gpu_allocator::MemoryLocation;

use super::device::Memory;
use super::{Descriptor, Device, Owned, Result};

/// A buffer that either queue may put to any use; on today's GPUs the usage flags cost nothing.
pub struct Buffer {
    handle: Owned<vk::Buffer>,
    memory: Memory,
    size: u64,
    name: String,
}

impl Buffer {
    /// In device memory.
    pub fn new(device: &Arc<Device>, name: &str, bytes: usize) -> Result<Self> {
        Self::located(device, name, bytes, MemoryLocation::GpuOnly)
    }

    /// In host memory, for the CPU to fill or to read back.
    pub fn mapped(device: &Arc<Device>, name: &str, bytes: usize) -> Result<Self> {
        // Not `CpuToGpu`, which prefers the small window of device memory that the host can see.
        Self::located(device, name, bytes, MemoryLocation::GpuToCpu)
    }

    /// A mapped one that holds `items`.
    pub fn filled<T: bytemuck::Pod>(device: &Arc<Device>, name: &str, items: &[T]) -> Result<Self> {
        let mut buffer = Self::mapped(device, name, size_of_val(items))?;
        buffer.bytes_mut()[..size_of_val(items)].copy_from_slice(bytemuck::cast_slice(items));
        Ok(buffer)
    }

    /// A few constant indices, written in place: in device memory where the host can see it.
    pub fn of_indices(device: &Arc<Device>, name: &str, indices: &[u32]) -> Result<Self> {
        let bytes: &[u8] = bytemuck::cast_slice(indices);
        let mut buffer = Self::located(device, name, bytes.len(), MemoryLocation::CpuToGpu)?;
        buffer.bytes_mut()[..bytes.len()].copy_from_slice(bytes);
        Ok(buffer)
    }

    fn located(
        device: &Arc<Device>,
        name: &str,
        bytes: usize,
        location: MemoryLocation,
    ) -> Result<Self> {
        let size = bytes.max(1).next_multiple_of(16) as u64;
        let (sharing, families) = device.sharing();
        let shaders = Usage::STORAGE_BUFFER | Usage::UNIFORM_BUFFER;
        let draws = Usage::INDEX_BUFFER | Usage::INDIRECT_BUFFER;
        let info = vk::BufferCreateInfo::default()
            .size(size)
            .usage(shaders | draws | Usage::TRANSFER_SRC | Usage::TRANSFER_DST)
            .sharing_mode(sharing)
            .queue_family_indices(families);
        // SAFETY: the buffer is new, and is bound once to memory that meets its requirements.
        unsafe {
            let handle = Owned::new(device, name, device.raw.create_buffer(&info, None)?);
            let requirements = device.raw.get_buffer_memory_requirements(handle.raw);
            let memory = Memory::new(device, name, requirements, location, true)?;
            device.raw.bind_buffer_memory(
                handle.raw,
                memory.allocation.memory(),
                memory.allocation.offset(),
            )?;
            Ok(Self {
                handle,
                memory,
                size,
                name: name.into(),
            })
        }
    }

    pub fn raw(&self) -> vk::Buffer {
        self.handle.raw
    }

    /// One of the same name and another size, in device memory.
    pub(super) fn resized(&self, device: &Arc<Device>, bytes: usize) -> Result<Self> {
        Self::new(device, &self.name, bytes)
    }

    /// In bytes.
    pub fn size(&self) -> u64 {
        self.size
    }

    pub fn descriptor(&self) -> Descriptor {
        Descriptor::Buffer(
            vk::DescriptorBufferInfo::default()
                .buffer(self.raw())
                .range(vk::WHOLE_SIZE),
        )
    }

    /// The contents of a mapped buffer, without any further memory that it was given.
    pub fn bytes(&self) -> &[u8] {
        let memory = self.memory.allocation.mapped_slice();
        &memory.expect("the buffer is mapped")[..self.size as usize]
    }

    /// As [`Self::bytes`].
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        let memory = self.memory.allocation.mapped_slice_mut();
        &mut memory.expect("the buffer is mapped")[..self.size as usize]
    }
}
