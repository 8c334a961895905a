//! The engine's instance and device, with one queue.

use std::ffi::{CStr, c_void};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};

use ash::vk::{
    DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind,
};
use ash::{ext, khr, vk};
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};

use super::Result;

/// The features of Vulkan 1.0, 1.2 and 1.3.
pub type Features = (
    vk::PhysicalDeviceFeatures,
    vk::PhysicalDeviceVulkan12Features<'static>,
    vk::PhysicalDeviceVulkan13Features<'static>,
);

static VALIDATION_MESSAGES: AtomicU32 = AtomicU32::new(0);

unsafe extern "system" fn on_message(
    _: Severity,
    _: Kind,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    _: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data.
    let text = unsafe { (*data).message_as_c_str() }.unwrap_or_default();
    eprintln!("validation: {}", text.to_string_lossy());
    VALIDATION_MESSAGES.fetch_add(1, Ordering::Relaxed);
    vk::FALSE
}

/// A Vulkan 1.3 instance.
pub struct Instance {
    /// Its functions.
    pub raw: ash::Instance,
    messenger: Option<(ext::debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
    _entry: ash::Entry,
}

impl Instance {
    /// `validate` turns on the validation layer, with its synchronisation checks if it takes settings.
    pub fn new(validate: bool) -> Result<Self> {
        const LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
        let (layers, on) = ([LAYER.as_ptr()], vk::TRUE);
        let settings = [c"validate_sync", c"syncval_shader_accesses_heuristic"].map(|name| {
            vk::LayerSettingEXT {
                value_count: 1,
                p_values: std::ptr::from_ref(&on).cast(),
                ..vk::LayerSettingEXT::default()
                    .layer_name(LAYER)
                    .setting_name(name)
                    .ty(vk::LayerSettingTypeEXT::BOOL32)
            }
        });
        let mut settings = vk::LayerSettingsCreateInfoEXT::default().settings(&settings);
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        let mut extensions = Vec::new();
        // SAFETY: loading the system's Vulkan library runs its initialisers, as any use of it must.
        let entry = unsafe { ash::Entry::load() }?;
        if validate {
            info = info.enabled_layer_names(&layers);
            extensions.push(ext::debug_utils::NAME.as_ptr());
            // SAFETY: this only lists what is installed.
            let offered = unsafe { entry.enumerate_instance_extension_properties(Some(LAYER)) }?;
            if (offered.iter())
                .any(|it| it.extension_name_as_c_str() == Ok(ext::layer_settings::NAME))
            {
                info = info.push_next(&mut settings);
            }
        }
        if cfg!(target_os = "macos") {
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
            extensions.push(khr::portability_enumeration::NAME.as_ptr());
        }
        let messages = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::ERROR | Severity::WARNING)
            .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
            .pfn_user_callback(Some(on_message));
        // SAFETY: all that the descriptions point to is alive.
        unsafe {
            let raw = entry.create_instance(&info.enabled_extension_names(&extensions), None)?;
            let mut messenger = None;
            if validate {
                let debug = ext::debug_utils::Instance::new(&entry, &raw);
                let handle = debug.create_debug_utils_messenger(&messages, None)?;
                messenger = Some((debug, handle));
            }
            Ok(Self {
                raw,
                messenger,
                _entry: entry,
            })
        }
    }

    /// How many messages the validation layer has given in this process.
    pub fn validation_messages(&self) -> u32 {
        VALIDATION_MESSAGES.load(Ordering::Relaxed)
    }

    /// A discrete GPU if there is one, and a software device only if there is nothing else.
    pub fn best_gpu(&self) -> Result<vk::PhysicalDevice> {
        // SAFETY: the instance is alive, and the GPUs are its own.
        let best = unsafe {
            self.raw
                .enumerate_physical_devices()?
                .into_iter()
                .min_by_key(
                    |&gpu| match self.raw.get_physical_device_properties(gpu).device_type {
                        vk::PhysicalDeviceType::DISCRETE_GPU => 0,
                        vk::PhysicalDeviceType::CPU => 2,
                        _ => 1,
                    },
                )
        };
        Ok(best.ok_or("there is no Vulkan device")?)
    }

    /// Makes a device with these extensions and features besides the engine's own. It must be
    /// dropped before the instance.
    pub fn open(
        &self,
        gpu: vk::PhysicalDevice,
        extensions: &[&CStr],
        (features, mut features_12, features_13): Features,
    ) -> Result<Arc<Device>> {
        // SAFETY: the GPU is this instance's.
        let families = unsafe { self.raw.get_physical_device_queue_family_properties(gpu) };
        let wanted = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
        let family = families
            .iter()
            .position(|family| family.queue_flags.contains(wanted))
            .ok_or("the GPU has no graphics queue")? as u32;
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(family)
            .queue_priorities(&[1.0])];
        let extensions: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
        let mut features_13 = features_13.dynamic_rendering(true).synchronization2(true);
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&features)
            .push_next(&mut features_12)
            .push_next(&mut features_13);
        // SAFETY: all that `info` points to is alive, and it asks for this queue.
        let (queue, raw) = unsafe {
            let raw = self.raw.create_device(gpu, &info, None)?;
            (raw.get_device_queue(family, 0), raw)
        };
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: self.raw.clone(),
            device: raw.clone(),
            physical_device: gpu,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: Default::default(),
        })?;
        Ok(Arc::new(Device {
            raw,
            family,
            queue,
            allocator: Some(Arc::new(Mutex::new(allocator))),
        }))
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: its devices have gone.
        unsafe {
            if let Some((debug, messenger)) = &self.messenger {
                debug.destroy_debug_utils_messenger(*messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}

/// A logical device.
pub struct Device {
    /// Its functions.
    pub raw: ash::Device,
    /// The family of its queue.
    pub family: u32,
    pub(super) queue: vk::Queue,
    /// `None` only while the device is being dropped.
    allocator: Option<Arc<Mutex<Allocator>>>,
}

impl Device {
    /// Its memory allocator. Let go of it before the device.
    pub fn allocator(&self) -> Arc<Mutex<Allocator>> {
        self.allocator.clone().expect("the device is alive")
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        self.allocator = None;
        // SAFETY: every object of the engine's holds the device alive, so none is left.
        unsafe { self.raw.destroy_device(None) }
    }
}
