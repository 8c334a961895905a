//! Adds Sward's requirements to a host's own description of its device.

use std::ffi::{CStr, c_char};

use ash::vk::{self, TaggedStructure};

use super::Requirements;

/// Holds what [`Requirements::add_to`] adds, until the device has been made.
#[derive(Debug, Default)]
pub struct Additions {
    extensions: Vec<*const c_char>,
    features: vk::PhysicalDeviceFeatures,
    timeline: vk::PhysicalDeviceTimelineSemaphoreFeatures<'static>,
    atomics: vk::PhysicalDeviceShaderAtomicInt64Features<'static>,
    rendering: vk::PhysicalDeviceDynamicRenderingFeatures<'static>,
    barriers: vk::PhysicalDeviceSynchronization2Features<'static>,
}

/// The struct of a type in a chain.
///
/// # Safety
/// The chain is valid, and nothing else refers to its structs while the result lives.
unsafe fn find<'a, T: TaggedStructure>(info: &vk::DeviceCreateInfo) -> Option<&'a mut T> {
    let mut next = info.p_next.cast_mut().cast::<vk::BaseOutStructure>();
    // SAFETY: every struct of a chain starts as this one does, and its tag says what it is.
    unsafe {
        while !next.is_null() && (*next).s_type != T::STRUCTURE_TYPE {
            next = (*next).p_next;
        }
        next.cast::<T>().as_mut()
    }
}

impl Requirements {
    /// Adds the extensions and features to a description that may already have any of its own. Each
    /// feature is set in whichever struct the chain has for it: that of Vulkan 1.2 or 1.3, or its
    /// separate one. If it has neither, the separate one is chained from `additions`.
    ///
    /// # Safety
    /// `info` must be valid, and the structs of its chain must be writable.
    pub unsafe fn add_to<'a>(
        &self,
        mut info: vk::DeviceCreateInfo<'a>,
        additions: &'a mut Additions,
    ) -> vk::DeviceCreateInfo<'a> {
        use vk::{
            PhysicalDeviceVulkan12Features as Core12, PhysicalDeviceVulkan13Features as Core13,
        };
        *additions = Additions::default();
        macro_rules! enable {
            ($core:ty, $own:ident, $($field:ident).+, $feature:ident) => {
                if let Some(core) = find::<$core>(&info) {
                    core.$feature |= self.$($field).+.$feature;
                } else if let Some(separate) = find(&info).map(|it| same_type(it, &additions.$own)) {
                    separate.$feature |= self.$($field).+.$feature;
                } else {
                    additions.$own.$feature = self.$($field).+.$feature;
                    additions.$own.p_next = info.p_next.cast_mut();
                    info.p_next = (&raw const additions.$own).cast();
                }
            };
        }
        // SAFETY: the caller's promise. Each reference into the chain ends before the next is made.
        unsafe {
            enable!(Core12, timeline, features_12, timeline_semaphore);
            enable!(Core12, atomics, features_12, shader_buffer_int64_atomics);
            enable!(Core13, rendering, features_13, dynamic_rendering);
            enable!(Core13, barriers, features_13, synchronization2);
            let features = match find::<vk::PhysicalDeviceFeatures2>(&info) {
                Some(chained) => &mut chained.features,
                None => {
                    additions.features = info
                        .p_enabled_features
                        .as_ref()
                        .copied()
                        .unwrap_or_default();
                    info.p_enabled_features = &raw const additions.features;
                    &mut additions.features
                }
            };
            features.shader_int64 |= self.features.shader_int64;
            features.shader_storage_image_extended_formats = vk::TRUE;

            let given = (0..info.enabled_extension_count)
                .map(|index| *info.pp_enabled_extension_names.add(index as usize));
            let is_new = |name: &&&CStr| given.clone().all(|it| CStr::from_ptr(it) != **name);
            let new = self
                .extensions
                .iter()
                .filter(is_new)
                .map(|name| name.as_ptr());
            additions.extensions = given.clone().chain(new).collect();
        }
        info.enabled_extension_names(&additions.extensions)
    }
}

/// Tells the compiler which struct is meant.
fn same_type<'a, T>(found: &'a mut T, _like: &T) -> &'a mut T {
    found
}
