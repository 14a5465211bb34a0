use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use crate::DrawError;

/// Which adapters [`Gpu::request`] will take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Adapters {
    /// Only real graphics hardware. A software driver is slower than the CPU twin.
    Hardware,
    /// Hardware if there is any, else a software driver.
    Any,
}

/// Why the GPU gave no grass map. The CPU twin gives the same bytes, so a caller can fall back to it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GpuError {
    /// There is no adapter of the kind asked for.
    #[error(
        "no {}graphics adapter was found; install a Vulkan, Metal or Direct3D 12 driver{}",
        if *.0 == Adapters::Hardware { "hardware " } else { "" },
        if *.0 == Adapters::Any { " (on Debian and Ubuntu: mesa-vulkan-drivers and libvulkan1)" } else { "" },
    )]
    NoAdapter(Adapters),
    /// The device lacks something that the passes need.
    #[error("the graphics device cannot draw grass maps: {0}")]
    Unsupported(String),
    /// The device was lost or destroyed, or has stopped answering.
    #[error("the graphics device was lost")]
    Lost,
    /// wgpu reported an error, such as running out of memory.
    #[error("the graphics device failed: {0}")]
    Device(String),
    /// The request itself was wrong.
    #[error(transparent)]
    Draw(#[from] DrawError),
}

/// A wgpu device and its queue. Cheap to clone.
///
/// The device's lost and uncaptured-error callbacks stay the host's: errors here are caught in scopes.
#[derive(Clone, Debug)]
pub struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    description: Arc<str>,
}

impl Gpu {
    /// Uses the host's device. It needs no optional feature, and wgpu's downlevel limits are enough.
    pub fn new(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let info = device.adapter_info();
        Self { device, queue, description: format!("{} ({:?})", info.name, info.backend).into() }
    }

    /// Opens a device of its own, with the adapter's full limits. This waits for the driver. wgpu's
    /// environment variables, such as `WGPU_BACKEND`, apply. On the web, where nothing may wait, it fails.
    pub fn request(adapters: Adapters) -> Result<Self, GpuError> {
        require_waiting()?;
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.backends = wgpu::Backends::PRIMARY;
        let instance = wgpu::Instance::new(descriptor.with_env());
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .ok()
            .filter(|adapter| {
                adapters == Adapters::Any || adapter.get_info().device_type != wgpu::DeviceType::Cpu
            })
            .ok_or(GpuError::NoAdapter(adapters))?;
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("sward"),
            // Not for grass maps: it lets a renderer on the same device draw ranges indirectly.
            required_features: adapter.features() & wgpu::Features::INDIRECT_FIRST_INSTANCE,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| GpuError::Device(error.to_string()))?;
        Ok(Self::new(device, queue))
    }

    /// The device.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// Its queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.queue
    }

    /// The adapter's name and back end, for a log.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// Runs `work`, and turns what wgpu would report to the host, or panic over, into an error.
    pub(crate) fn guarded<T>(&self, work: impl FnOnce() -> T) -> Result<T, GpuError> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        require_waiting()?;
        let scopes = [Validation, Internal, OutOfMemory].map(|filter| self.device.push_error_scope(filter));
        // `Device::poll` has no error for a driver that has lost the device: it panics.
        let outcome = catch_unwind(AssertUnwindSafe(work));
        // Every scope is popped, innermost first, before any error is looked at.
        let errors: Vec<_> =
            scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        match errors.first() {
            Some(error) => Err(GpuError::Device(error.to_string())),
            None => outcome.map_err(|_| GpuError::Lost),
        }
    }
}

/// A browser answers only once our code has returned, so a wait for a device or for its errors would never end.
fn require_waiting() -> Result<(), GpuError> {
    if cfg!(target_family = "wasm") {
        return Err(GpuError::Unsupported("a web page cannot wait for it".into()));
    }
    Ok(())
}
