//! The Vulkan instance, with validation if it is asked for.

use std::ffi::{CStr, c_void};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use ash::{ext, khr, vk};

use crate::gpu::{Error, Result};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

pub struct Instance {
    pub entry: ash::Entry,
    pub raw: ash::Instance,
    pub has_debug_utils: bool,
    pub validates: bool,
    /// Shared, so that it can be read after the device's leaks have been reported.
    pub messages: Arc<AtomicU32>,
    messenger: Option<vk::DebugUtilsMessengerEXT>,
}

unsafe extern "system" fn on_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and the counter outlives the messenger.
    let (text, messages) = unsafe { ((*data).message_as_c_str(), &*messages.cast::<AtomicU32>()) };
    messages.fetch_add(1, Ordering::Relaxed);
    log::error!("validation: {}", text.unwrap_or_default().to_string_lossy());
    #[cfg(test)]
    eprintln!("validation: {}", text.unwrap_or_default().to_string_lossy());
    vk::FALSE
}

pub fn offers(extensions: &[vk::ExtensionProperties], name: &CStr) -> bool {
    extensions
        .iter()
        .any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

impl Instance {
    /// `extensions` are wanted besides those that Sward enables when they are offered.
    pub fn new(validate: bool, extensions: &[&CStr]) -> Result<Self> {
        let entry = super::loader::load()?;
        // SAFETY: these only list what is installed.
        let (offered, layers) = unsafe {
            (
                entry.enumerate_instance_extension_properties(None)?,
                entry.enumerate_instance_layer_properties()?,
            )
        };
        if validate
            && !layers
                .iter()
                .any(|layer| layer.layer_name_as_c_str() == Ok(VALIDATION_LAYER))
        {
            return Err(Error::NoValidationLayer);
        }
        if let Some(name) = extensions.iter().find(|name| !offers(&offered, name)) {
            return Err(Error::NoDriver(format!(
                "none has {}, which this display needs",
                name.to_string_lossy()
            )));
        }
        let has_debug_utils = validate || offers(&offered, ext::debug_utils::NAME);
        let is_portable = offers(&offered, khr::portability_enumeration::NAME);
        let mut names: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
        names.extend(has_debug_utils.then_some(ext::debug_utils::NAME.as_ptr()));
        names.extend(is_portable.then_some(khr::portability_enumeration::NAME.as_ptr()));

        let application = vk::ApplicationInfo::default()
            .engine_name(c"Sward")
            .api_version(vk::API_VERSION_1_3);
        let layer_names = [VALIDATION_LAYER.as_ptr()];
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        if is_portable {
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }
        // Without the second setting the layer overlooks what shaders read and write.
        let on = vk::TRUE;
        let settings = [c"validate_sync", c"syncval_shader_accesses_heuristic"].map(|name| {
            vk::LayerSettingEXT {
                value_count: 1,
                p_values: std::ptr::from_ref(&on).cast(),
                ..vk::LayerSettingEXT::default()
                    .layer_name(VALIDATION_LAYER)
                    .setting_name(name)
                    .ty(vk::LayerSettingTypeEXT::BOOL32)
            }
        });
        let mut settings = vk::LayerSettingsCreateInfoEXT::default().settings(&settings);
        // Layers from before those settings, such as Debian 12's, are asked in the older way.
        let mut features = vk::ValidationFeaturesEXT::default().enabled_validation_features(&[
            vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION,
        ]);
        if validate {
            info = info.enabled_layer_names(&layer_names);
            // SAFETY: this only lists what is installed.
            let own =
                unsafe { entry.enumerate_instance_extension_properties(Some(VALIDATION_LAYER)) }?;
            if offers(&own, ext::layer_settings::NAME) {
                info = info.push_next(&mut settings);
            } else {
                names.push(ext::validation_features::NAME.as_ptr());
                info = info.push_next(&mut features);
            }
        }
        let info = info.enabled_extension_names(&names);
        // SAFETY: everything that `info` points to is alive.
        let raw = unsafe { entry.create_instance(&info, None) }
            .map_err(|error| Error::NoDriver(error.to_string()))?;

        let mut instance = Self {
            entry,
            raw,
            has_debug_utils,
            validates: validate,
            messages: Arc::default(),
            messenger: None,
        };
        if validate {
            use vk::{
                DebugUtilsMessageSeverityFlagsEXT as Severity,
                DebugUtilsMessageTypeFlagsEXT as Kind,
            };
            let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
                .message_severity(Severity::ERROR | Severity::WARNING)
                .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
                .pfn_user_callback(Some(on_message))
                .user_data(Arc::as_ptr(&instance.messages).cast_mut().cast());
            // SAFETY: the counter lives as long as the instance, which destroys the messenger first.
            instance.messenger = Some(unsafe {
                instance
                    .debug_utils()
                    .create_debug_utils_messenger(&info, None)
            }?);
        }
        Ok(instance)
    }

    fn debug_utils(&self) -> ext::debug_utils::Instance {
        ext::debug_utils::Instance::new(&self.entry, &self.raw)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: every child holds the instance alive, so none is left.
        unsafe {
            if let Some(messenger) = self.messenger {
                self.debug_utils()
                    .destroy_debug_utils_messenger(messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}
