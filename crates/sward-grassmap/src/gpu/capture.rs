#![allow(unsafe_code)]

/// A graphics debugger's capture, which ends when this is dropped.
pub(super) struct Capture<'a>(&'a wgpu::Device);

impl<'a> Capture<'a> {
    pub fn start(device: &'a wgpu::Device) -> Self {
        // SAFETY: wgpu requires that no other capture is running. Ours lasts for one call to `submit`, and
        // `Drawer::capture_next` tells the host not to overlap it. With no debugger attached this is a no-op.
        unsafe { device.start_graphics_debugger_capture() };
        Self(device)
    }
}

impl Drop for Capture<'_> {
    fn drop(&mut self) {
        // SAFETY: `start` began a capture on this device, and nothing else here stops one.
        unsafe { self.0.stop_graphics_debugger_capture() };
    }
}
