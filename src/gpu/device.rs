//! A logical device that somebody else made, with its memory allocator.

use std::any::Any;
use std::ffi::CString;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use ash::vk;
use gpu_allocator::vulkan::{
    Allocation, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc,
};
use gpu_allocator::{AllocationSizes, MemoryLocation};

use super::clock::Clock;
use super::{Requirements, Result, old_lavapipe};

/// The Vulkan objects that Sward borrows from whoever made them.
#[derive(Clone)]
#[non_exhaustive]
pub struct DeviceHandles {
    /// The instance, made for Vulkan 1.3 or later.
    pub instance: ash::Instance,
    /// The physical device.
    pub physical_device: vk::PhysicalDevice,
    /// The logical device.
    pub device: ash::Device,
    /// The features that were enabled on it.
    pub enabled: Requirements,
    /// The family of the queue that runs the graphics commands.
    pub graphics_family: u32,
    /// The family of the queue that runs the compute commands. By default the graphics family.
    pub compute_family: u32,
    /// Whether `VK_EXT_debug_utils` was enabled, for object names and pass labels. Off by default.
    pub debug_utils: bool,
    /// An allocator to share. By default Sward makes its own.
    pub allocator: Option<Arc<Mutex<Allocator>>>,
    /// A pipeline cache to use. By default none.
    pub pipeline_cache: vk::PipelineCache,
}

impl DeviceHandles {
    /// Handles with one queue family and none of the options.
    pub fn new(
        instance: &ash::Instance,
        physical_device: vk::PhysicalDevice,
        device: &ash::Device,
        enabled: Requirements,
        graphics_family: u32,
    ) -> Self {
        Self {
            instance: instance.clone(),
            physical_device,
            device: device.clone(),
            enabled,
            graphics_family,
            compute_family: graphics_family,
            debug_utils: false,
            allocator: None,
            pipeline_cache: vk::PipelineCache::null(),
        }
    }
}

/// Shared by every GPU object, so that it outlives them all.
pub struct Device {
    pub raw: ash::Device,
    pub limits: vk::PhysicalDeviceLimits,
    pub enabled: Requirements,
    /// Graphics, then compute.
    pub families: [u32; 2],
    pub is_software: bool,
    pub is_nvidia: bool,
    pub tuning: super::tuning::Tuning,
    /// `None` unless both families can write timestamps.
    pub(super) clock: Option<Clock>,
    pub(super) is_old_lavapipe: bool,
    pub pipeline_cache: vk::PipelineCache,
    pub debug: Option<ash::ext::debug_utils::Device>,
    /// Barriers on the resource of this name are left out, to prove that validation notices.
    #[cfg(test)]
    pub unguarded: std::sync::OnceLock<&'static str>,
    pub kernels: super::commands::Kernels,
    reloaded: Mutex<super::Shaders>,
    shader_revision: AtomicU64,
    /// How many objects have been destroyed. A driver may give their handles to new ones.
    pub(super) destructions: AtomicU64,
    allocated_bytes: AtomicU64,
    allocator: Arc<Mutex<Allocator>>,
    /// Whatever destroys the handles when it is dropped. Last, so the allocator goes first.
    _owner: Box<dyn Any + Send + Sync>,
}

impl Device {
    /// Small blocks keep unused memory low; larger resources get a block of their own.
    const BLOCK_BYTES: u64 = 16 << 20;

    /// # Safety
    /// The handles must be valid, and stay so until `owner` is dropped.
    pub unsafe fn new(
        handles: DeviceHandles,
        owner: Box<dyn Any + Send + Sync>,
    ) -> Result<Arc<Self>> {
        let DeviceHandles {
            instance,
            physical_device,
            device,
            ..
        } = &handles;
        // SAFETY: the caller vouches for the handles.
        let (properties, queues) = unsafe {
            (
                instance.get_physical_device_properties(*physical_device),
                instance.get_physical_device_queue_family_properties(*physical_device),
            )
        };
        let allocator = match handles.allocator.clone() {
            Some(allocator) => allocator,
            None => Arc::new(Mutex::new(Allocator::new(&AllocatorCreateDesc {
                instance: instance.clone(),
                device: device.clone(),
                physical_device: *physical_device,
                debug_settings: Default::default(),
                buffer_device_address: false,
                allocation_sizes: AllocationSizes::new(Self::BLOCK_BYTES, Self::BLOCK_BYTES),
            })?)),
        };
        let families = [handles.graphics_family, handles.compute_family];
        let [graphics_bits, compute_bits] = families
            .map(|family| (queues.get(family as usize)).map_or(0, |it| it.timestamp_valid_bits));
        Ok(Arc::new(Self {
            raw: device.clone(),
            limits: properties.limits,
            enabled: handles.enabled.clone(),
            families,
            is_software: properties.device_type == vk::PhysicalDeviceType::CPU,
            is_nvidia: properties.vendor_id == 0x10de,
            tuning: super::tuning::Tuning::load(&properties),
            clock: Clock::new(graphics_bits.min(compute_bits)),
            is_old_lavapipe: old_lavapipe::is_suspect(&properties),
            pipeline_cache: handles.pipeline_cache,
            debug: handles
                .debug_utils
                .then(|| ash::ext::debug_utils::Device::new(instance, device)),
            #[cfg(test)]
            unguarded: Default::default(),
            kernels: Default::default(),
            reloaded: Mutex::default(),
            shader_revision: AtomicU64::new(0),
            destructions: AtomicU64::new(0),
            allocated_bytes: AtomicU64::new(0),
            allocator,
            _owner: owner,
        }))
    }

    /// Gives an object the name that RenderDoc and validation messages show.
    ///
    /// # Safety
    /// `handle` must be a live object of this device, which no other thread is using.
    pub unsafe fn set_name(&self, handle: impl vk::Handle, name: &str) {
        if let (Some(debug), Ok(name)) = (&self.debug, CString::new(name)) {
            let info = vk::DebugUtilsObjectNameInfoEXT::default()
                .object_handle(handle)
                .object_name(&name);
            // SAFETY: the caller's promise. A name that fails is no loss.
            let _ = unsafe { debug.set_debug_utils_object_name(&info) };
        }
    }

    /// How to share a resource that both queues use. Concurrent sharing spares ownership transfers.
    pub(super) fn sharing(&self) -> (vk::SharingMode, &[u32]) {
        match self.families {
            [graphics, compute] if graphics != compute => {
                (vk::SharingMode::CONCURRENT, &self.families)
            }
            _ => (vk::SharingMode::EXCLUSIVE, &[]),
        }
    }

    /// Makes every pass take these shaders from now on.
    pub fn set_shaders(&self, shaders: super::Shaders) {
        *self.reloaded() = shaders;
        self.shader_revision.fetch_add(1, Ordering::Relaxed);
    }

    /// Changes whenever the shaders do.
    pub fn shader_revision(&self) -> u64 {
        self.shader_revision.load(Ordering::Relaxed)
    }

    /// The shaders that new pipelines take in place of the built-in ones.
    pub(super) fn reloaded(&self) -> std::sync::MutexGuard<'_, super::Shaders> {
        self.reloaded.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Bytes held by live buffers and images.
    pub fn allocated_bytes(&self) -> u64 {
        self.allocated_bytes.load(Ordering::Relaxed)
    }
}

/// Device memory that frees itself.
pub(super) struct Memory {
    device: Arc<Device>,
    pub allocation: Allocation,
}

impl Memory {
    pub fn new(
        device: &Arc<Device>,
        name: &str,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
    ) -> Result<Self> {
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let desc = AllocationCreateDesc {
            name,
            requirements,
            location,
            linear,
            allocation_scheme,
        };
        let allocation = device
            .allocator
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .allocate(&desc)?;
        if allocation.size() >= 1 << 20 {
            log::debug!("allocated {} MiB for {name}", allocation.size() >> 20);
        }
        device
            .allocated_bytes
            .fetch_add(allocation.size(), Ordering::Relaxed);
        Ok(Self {
            device: device.clone(),
            allocation,
        })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        self.device
            .allocated_bytes
            .fetch_sub(self.allocation.size(), Ordering::Relaxed);
        let mut allocator = self
            .device
            .allocator
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if let Err(error) = allocator.free(std::mem::take(&mut self.allocation)) {
            log::warn!("could not free GPU memory: {error}");
        }
    }
}
