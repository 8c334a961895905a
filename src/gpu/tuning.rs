//! The hand-over between the rasterisers that was fastest on a device, kept on disk between runs.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use ash::vk;

use crate::file::{self, WriteError};

pub struct Tuning {
    path: Option<PathBuf>,
    handover_px: Mutex<Option<f32>>,
}

impl Tuning {
    pub(super) fn load(device: &vk::PhysicalDeviceProperties) -> Self {
        let name = format!(
            "sward/handover/{:04x}-{:04x}-{:08x}",
            device.vendor_id, device.device_id, device.driver_version
        );
        let path = dirs::cache_dir().map(|folder| folder.join(name));
        let stored = path
            .as_ref()
            .and_then(|it| std::fs::read_to_string(it).ok()?.trim().parse().ok());
        Self {
            path,
            handover_px: Mutex::new(stored.filter(|it| (0.0..=64.0).contains(it))),
        }
    }

    pub fn handover_px(&self) -> Option<f32> {
        *self
            .handover_px
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether an answer would outlast the process.
    pub fn can_keep(&self) -> bool {
        self.path
            .as_ref()
            .is_some_and(|it| file::check_writable(it).is_ok())
    }

    pub fn keep(&self, handover_px: f32) -> Result<(), WriteError> {
        *self
            .handover_px
            .lock()
            .unwrap_or_else(PoisonError::into_inner) = Some(handover_px);
        self.path
            .iter()
            .try_for_each(|path| file::write(path, format!("{handover_px}\n")))
    }
}
