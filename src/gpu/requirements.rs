//! What Sward needs of a device.

use std::ffi::CStr;

use ash::{khr, vk};

/// The extensions and features that Sward would use on one physical device, to be enabled beside an
/// engine's own, which [`Self::add_to`] does. It needs Vulkan 1.3.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Requirements {
    /// What the device lacks: a version, a feature, or room under a limit. Sward can run on it only if this is empty.
    pub missing: Vec<&'static str>,
    /// Device extensions to enable. Only a portability driver, such as MoltenVK, needs one.
    pub extensions: Vec<&'static CStr>,
    /// Vulkan 1.0 features to enable.
    pub features: vk::PhysicalDeviceFeatures,
    /// Vulkan 1.2 features to enable.
    pub features_12: vk::PhysicalDeviceVulkan12Features<'static>,
    /// Vulkan 1.3 features to enable.
    pub features_13: vk::PhysicalDeviceVulkan13Features<'static>,
}

impl Requirements {
    /// Asks a physical device what it offers.
    ///
    /// # Safety
    /// `physical_device` must belong to `instance`, which must have been made for Vulkan 1.3.
    pub unsafe fn of(instance: &ash::Instance, physical_device: vk::PhysicalDevice) -> Self {
        // SAFETY: the caller's promise.
        unsafe { Self::from_version(instance, physical_device, vk::API_VERSION_1_3) }
    }

    /// As [`of`](Self::of), for a caller that accepts devices from `least_version`, which is 1.2 or later.
    pub(crate) unsafe fn from_version(
        instance: &ash::Instance,
        physical_device: vk::PhysicalDevice,
        least_version: u32,
    ) -> Self {
        let mut offered_12 = vk::PhysicalDeviceVulkan12Features::default();
        let mut offered = vk::PhysicalDeviceFeatures2::default().push_next(&mut offered_12);
        let mut missing = Vec::new();
        // SAFETY: the caller vouches for the handles, and the 1.2 struct goes only to a device that has it.
        unsafe {
            let properties = instance.get_physical_device_properties(physical_device);
            if properties.api_version < least_version {
                missing.push("Vulkan 1.3");
            } else {
                instance.get_physical_device_features2(physical_device, &mut offered);
                if offered.features.shader_storage_image_extended_formats == vk::FALSE {
                    missing.push("shaderStorageImageExtendedFormats");
                }
                missing.extend(super::limits::shortfalls(&properties.limits));
            }
        }
        // SAFETY: the caller vouches for the handles.
        let extensions = unsafe { instance.enumerate_device_extension_properties(physical_device) };
        let is_portable = extensions.unwrap_or_default().iter().any(|extension| {
            extension.extension_name_as_c_str() == Ok(khr::portability_subset::NAME)
        });
        let offered = offered.features;
        let atomics_64 =
            offered.shader_int64 == vk::TRUE && offered_12.shader_buffer_int64_atomics == vk::TRUE;
        Self {
            missing,
            extensions: Vec::from_iter(is_portable.then_some(khr::portability_subset::NAME)),
            features: vk::PhysicalDeviceFeatures::default()
                .shader_storage_image_extended_formats(true)
                .shader_int64(atomics_64),
            features_12: vk::PhysicalDeviceVulkan12Features::default()
                .timeline_semaphore(true)
                .shader_buffer_int64_atomics(atomics_64),
            features_13: vk::PhysicalDeviceVulkan13Features::default()
                .dynamic_rendering(true)
                .synchronization2(true),
        }
    }

    /// Whether the compute rasteriser can run. Without it every blade goes through the draws.
    pub fn has_atomics_64(&self) -> bool {
        self.features_12.shader_buffer_int64_atomics == vk::TRUE
    }
}
