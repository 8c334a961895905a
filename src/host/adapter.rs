//! Lists the physical devices, and chooses one.

use ash::vk::{self, PhysicalDeviceType as Type, QueueFlags};

use super::instance::Instance;
use crate::gpu::{Error, Requirements, Result};

/// A GPU, or a driver that renders in software.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Adapter {
    /// Its name.
    pub name: String,
    /// The numbers of its maker, its model and its driver's version, in hexadecimal.
    pub ids: String,
    /// Whether it is the CPU standing in for a GPU.
    pub is_software: bool,
    /// What it lacks. Sward runs on it only if this is empty.
    pub missing: Vec<&'static str>,
    /// Whether it has a second queue for async compute.
    pub has_compute_queue: bool,
    /// Whether it has the 64-bit atomics that the compute rasteriser needs.
    pub has_compute_raster: bool,
    pub(super) raw: vk::PhysicalDevice,
    pub(super) requirements: Requirements,
    /// Whether extensions stand in for Vulkan 1.3.
    pub(super) is_promoted: bool,
    pub(super) graphics_family: u32,
    pub(super) compute_family: Option<u32>,
    pub(super) cache_id: [u8; vk::UUID_SIZE],
    /// The lowest is chosen by default.
    rank: usize,
}

/// The system's devices, in the order that [`GpuOptions::index`](super::GpuOptions::index) counts.
pub fn adapters() -> Result<Vec<Adapter>> {
    list(&Instance::new(false, &[])?)
}

fn list(instance: &Instance) -> Result<Vec<Adapter>> {
    // SAFETY: the instance is alive.
    match unsafe { instance.raw.enumerate_physical_devices() } {
        Ok(devices) if !devices.is_empty() => Ok(devices
            .into_iter()
            .map(|raw| describe(instance, raw))
            .collect()),
        _ => Err(Error::NoDriver("the loader lists no device".into())),
    }
}

fn describe(instance: &Instance, raw: vk::PhysicalDevice) -> Adapter {
    const BEST_FIRST: [Type; 4] = [
        Type::DISCRETE_GPU,
        Type::INTEGRATED_GPU,
        Type::VIRTUAL_GPU,
        Type::OTHER,
    ];
    // SAFETY: the physical device is this instance's.
    let is_promoted = unsafe { super::promoted::stand_in(&instance.raw, raw) };
    let least_version = if is_promoted {
        vk::API_VERSION_1_2
    } else {
        vk::API_VERSION_1_3
    };
    // SAFETY: as above.
    let (properties, families, requirements) = unsafe {
        (
            instance.raw.get_physical_device_properties(raw),
            instance
                .raw
                .get_physical_device_queue_family_properties(raw),
            Requirements::from_version(&instance.raw, raw, least_version),
        )
    };
    let both = QueueFlags::GRAPHICS | QueueFlags::COMPUTE;
    let family_of = |flags: QueueFlags| {
        families
            .iter()
            .position(|family| family.queue_flags & both == flags)
            .map(|index| index as u32)
    };
    let mut missing = requirements.missing.clone();
    missing.extend(family_of(both).is_none().then_some("a graphics queue"));
    Adapter {
        name: properties
            .device_name_as_c_str()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned(),
        ids: format!(
            "{:04x}:{:04x}:{:08x}",
            properties.vendor_id, properties.device_id, properties.driver_version
        ),
        is_software: properties.device_type == Type::CPU,
        missing,
        has_compute_queue: family_of(QueueFlags::COMPUTE).is_some(),
        has_compute_raster: requirements.has_atomics_64(),
        raw,
        requirements,
        is_promoted,
        graphics_family: family_of(both).unwrap_or(0),
        compute_family: family_of(QueueFlags::COMPUTE),
        cache_id: properties.pipeline_cache_uuid,
        rank: BEST_FIRST
            .iter()
            .position(|&kind| kind == properties.device_type)
            .unwrap_or(BEST_FIRST.len()),
    }
}

/// The adapter at `index`, or else the best that is usable and `can_present`.
pub(super) fn choose(
    instance: &Instance,
    index: Option<usize>,
    can_present: impl Fn(&Adapter) -> bool,
) -> Result<Adapter> {
    let mut adapters = list(instance)?;
    for adapter in &mut adapters {
        if adapter.missing.is_empty() && !can_present(adapter) {
            adapter
                .missing
                .push("a way to show pictures on this display");
        }
    }
    let chosen = match index {
        Some(index) => adapters.get(index),
        None => adapters
            .iter()
            .min_by_key(|adapter| (!adapter.missing.is_empty(), adapter.rank)),
    };
    match chosen {
        Some(adapter) if adapter.missing.is_empty() => Ok(adapter.clone()),
        Some(adapter) => Err(Error::NoDevice(format!(
            "{} lacks {}",
            adapter.name,
            adapter.missing.join(" and ")
        ))),
        None => Err(Error::NoDevice(format!(
            "there is no GPU {}: the last is {}",
            index.unwrap_or(0),
            adapters.len() - 1
        ))),
    }
}
