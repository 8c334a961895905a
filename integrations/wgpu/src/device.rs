//! Opens a device with Sward's features, and finds its handles again.

use sward::ash::{khr, vk};
use sward::render::{DeviceHandles, Requirements};

use crate::Error;
use crate::wgpu::hal::{api::Vulkan, vulkan};
use crate::wgpu::{Adapter, Device, DeviceDescriptor, Features, Queue};

/// The compute rasteriser needs these. Without them every blade goes through the draws.
const ATOMICS_64: Features = Features::SHADER_INT64.union(Features::SHADER_INT64_ATOMIC_MIN_MAX);

/// As [`Adapter::request_device`], with what Sward needs besides.
pub fn request_device(
    adapter: &Adapter,
    descriptor: &DeviceDescriptor,
) -> Result<(Device, Queue), Error> {
    // SAFETY: nothing is destroyed through it.
    let raw = unsafe { adapter.as_hal::<Vulkan>() }
        .ok_or(Error::NotVulkan(adapter.get_info().backend))?;
    let mut missing: Vec<_> = requirements(&raw)
        .missing
        .into_iter()
        .map(String::from)
        .collect();
    missing.extend(
        (descriptor.required_features - adapter.features())
            .iter_names()
            .map(|it| it.0.into()),
    );
    (descriptor.required_limits).check_limits_with_fail_fn(
        &adapter.limits(),
        false,
        |name, _, _| missing.push(name.into()),
    );
    if !missing.is_empty() {
        return Err(Error::Unsuitable(missing.join(", ")));
    }
    let descriptor = DeviceDescriptor {
        required_features: descriptor.required_features | (adapter.features() & ATOMICS_64),
        ..descriptor.clone()
    };
    let DeviceDescriptor {
        required_features,
        required_limits,
        memory_hints,
        ..
    } = &descriptor;
    // SAFETY: the adapter has the features and limits, and the callback only adds what it offers.
    unsafe {
        let callback: Box<vulkan::CreateDeviceCallback> =
            Box::new(|mut args| add_requirements(&mut args, &raw));
        let open = raw.open_with_callback(
            *required_features,
            required_limits,
            memory_hints,
            Some(callback),
        );
        (adapter.create_device_from_hal(open.map_err(Error::device)?, &descriptor))
            .map_err(Error::device)
    }
}

/// For an engine that opens the device itself, with `open_with_callback`: call this in the callback. It adds
/// nothing if the GPU cannot run Sward. Ask for `SHADER_INT64` and `SHADER_INT64_ATOMIC_MIN_MAX` too, where
/// the adapter has them, or the grass is several times slower.
pub fn add_requirements(args: &mut vulkan::CreateDeviceCallbackArgs, adapter: &vulkan::Adapter) {
    if !requirements(adapter).missing.is_empty() {
        return;
    }
    // wgpu chains the separate structs of Vulkan 1.2 itself. Nothing outlives the callback to own these two.
    let rendering = vk::PhysicalDeviceDynamicRenderingFeatures::default().dynamic_rendering(true);
    let barriers = vk::PhysicalDeviceSynchronization2Features::default().synchronization2(true);
    *args.create_info = (args.create_info)
        .push_next(Box::leak(Box::new(rendering)))
        .push_next(Box::leak(Box::new(barriers)));
    // A device cannot be asked for its features, so this extension marks one that has them.
    args.extensions.push(khr::synchronization2::NAME);
}

fn requirements(adapter: &vulkan::Adapter) -> Requirements {
    let instance = adapter.shared_instance();
    // SAFETY: the GPU is this instance's, and wgpu makes that for Vulkan 1.3 unless the loader has only 1.0.
    let mut needs =
        unsafe { Requirements::of(instance.raw_instance(), adapter.raw_physical_device()) };
    if !adapter
        .physical_device_capabilities()
        .supports_extension(khr::synchronization2::NAME)
    {
        needs.missing.push("VK_KHR_synchronization2");
    }
    needs
}

pub fn handles(device: &Device) -> Result<DeviceHandles, Error> {
    // SAFETY: nothing is destroyed through it.
    let raw = unsafe { device.as_hal::<Vulkan>() }
        .ok_or(Error::NotVulkan(device.adapter_info().backend))?;
    let (instance, gpu) = (raw.shared_instance(), raw.raw_physical_device());
    // SAFETY: as in `requirements`.
    let mut enabled = unsafe { Requirements::of(instance.raw_instance(), gpu) };
    if !enabled.missing.is_empty() {
        return Err(Error::Unsuitable(enabled.missing.join(", ")));
    }
    if !raw
        .enabled_device_extensions()
        .contains(&khr::synchronization2::NAME)
    {
        return Err(Error::OtherDevice);
    }
    if !device.features().contains(ATOMICS_64) {
        enabled.features.shader_int64 = vk::FALSE;
        enabled.features_12.shader_buffer_int64_atomics = vk::FALSE;
    }
    let mut handles = DeviceHandles::new(
        instance.raw_instance(),
        gpu,
        raw.raw_device(),
        enabled,
        raw.queue_family_index(),
    );
    handles.debug_utils = instance
        .extensions()
        .contains(&sward::ash::ext::debug_utils::NAME);
    Ok(handles)
}
