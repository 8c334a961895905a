//! The logical device and its queues.

use std::ffi::CStr;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ash::vk;

use super::adapter::{self, Adapter};
use super::instance::Instance;
use super::pipeline_cache::PipelineCache;
use super::promoted;
use crate::gpu::{Device, DeviceHandles, Result};

/// How to open a [`Gpu`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GpuOptions {
    /// Which of [`adapters`](super::adapters) to use. By default the best.
    pub index: Option<usize>,
    /// Turns on the validation layer, synchronisation checks included.
    pub validate: bool,
    /// Keeps to one queue even if the device has a second.
    pub no_async: bool,
}

pub(super) struct Queues {
    pub graphics: vk::Queue,
    pub compute: Option<vk::Queue>,
}

/// An open device. Clones share it.
#[derive(Clone)]
pub struct Gpu {
    pub(super) device: Arc<Device>,
    pub(super) instance: Arc<Instance>,
    pub(super) adapter: Adapter,
    queues: Arc<Mutex<Queues>>,
    messages: Arc<AtomicU32>,
}

/// Destroys the device once the last object on it has gone.
struct Owner {
    device: ash::Device,
    cache: PipelineCache,
    _instance: Arc<Instance>,
}

impl Drop for Owner {
    fn drop(&mut self) {
        // SAFETY: every object holds the device's owner alive, so none is left.
        unsafe {
            self.cache.save_and_destroy(&self.device);
            self.device.destroy_device(None);
        }
    }
}

impl Gpu {
    /// Opens a device for drawing without a window.
    pub fn new(options: &GpuOptions) -> Result<Self> {
        let instance = Arc::new(Instance::new(options.validate, &[])?);
        let adapter = adapter::choose(&instance, options.index, |_| true)?;
        Self::on(instance, adapter, options, &[])
    }

    pub(super) fn on(
        instance: Arc<Instance>,
        adapter: Adapter,
        options: &GpuOptions,
        extensions: &[&CStr],
    ) -> Result<Self> {
        let compute_family = adapter.compute_family.filter(|_| !options.no_async);
        let queue_infos: Vec<_> = std::iter::once(adapter.graphics_family)
            .chain(compute_family)
            .map(|family| {
                vk::DeviceQueueCreateInfo::default()
                    .queue_family_index(family)
                    .queue_priorities(&[1.0])
            })
            .collect();
        let names: Vec<_> = (extensions.iter().chain(&adapter.requirements.extensions))
            .chain(promoted::EXTENSIONS.iter().filter(|_| adapter.is_promoted))
            .map(|name| name.as_ptr())
            .collect();
        let mut rendering =
            vk::PhysicalDeviceDynamicRenderingFeatures::default().dynamic_rendering(true);
        let mut barriers =
            vk::PhysicalDeviceSynchronization2Features::default().synchronization2(true);
        let mut enabled = adapter.requirements.clone();
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queue_infos)
            .enabled_extension_names(&names)
            .enabled_features(&enabled.features)
            .push_next(&mut enabled.features_12);
        let info = match adapter.is_promoted {
            true => info.push_next(&mut rendering).push_next(&mut barriers),
            false => info.push_next(&mut enabled.features_13),
        };
        // SAFETY: the device offers these features and queues.
        let (raw, queues) = unsafe {
            let mut raw = instance.raw.create_device(adapter.raw, &info, None)?;
            if adapter.is_promoted {
                raw = promoted::load(&instance.raw, &raw);
            }
            let queue = |family: u32| raw.get_device_queue(family, 0);
            let queues = Queues {
                graphics: queue(adapter.graphics_family),
                compute: compute_family.map(queue),
            };
            (raw, queues)
        };

        let owner = Owner {
            cache: PipelineCache::load(&raw, adapter.cache_id),
            device: raw.clone(),
            _instance: instance.clone(),
        };
        let handles = DeviceHandles {
            compute_family: compute_family.unwrap_or(adapter.graphics_family),
            debug_utils: instance.has_debug_utils,
            pipeline_cache: owner.cache.raw,
            ..DeviceHandles::new(
                &instance.raw,
                adapter.raw,
                &raw,
                adapter.requirements.clone(),
                adapter.graphics_family,
            )
        };
        // SAFETY: the owner keeps the handles valid.
        let device = unsafe { Device::new(handles, Box::new(owner)) }?;
        // SAFETY: the queues are this device's, and are not shared yet.
        unsafe {
            device.set_name(queues.graphics, "graphics queue");
            if let Some(queue) = queues.compute {
                device.set_name(queue, "compute queue");
            }
        }
        Ok(Self {
            device,
            messages: instance.messages.clone(),
            instance,
            adapter,
            queues: Arc::new(Mutex::new(queues)),
        })
    }

    /// The device that was chosen.
    pub fn adapter(&self) -> &Adapter {
        &self.adapter
    }

    /// Whether grass is placed on a second queue.
    pub fn is_async(&self) -> bool {
        self.queues().compute.is_some()
    }

    /// How many messages the validation layer has given so far.
    pub fn validation_messages(&self) -> u32 {
        self.messages.load(Ordering::Relaxed)
    }

    /// Lets go of the device and returns the number of validation messages. If nothing else still
    /// uses the device, that includes any about leaks.
    pub fn close(self) -> u32 {
        let messages = self.messages.clone();
        drop(self);
        messages.load(Ordering::Relaxed)
    }

    /// Waits for all that has been submitted.
    pub(super) fn wait_idle(&self) -> Result<()> {
        let _locked = self.queues();
        // SAFETY: no other thread is using the queues.
        Ok(unsafe { self.device.raw.device_wait_idle() }?)
    }

    /// Vulkan lets one thread at a time use a queue.
    pub(super) fn queues(&self) -> MutexGuard<'_, Queues> {
        self.queues.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
