//! The viewer: a window to fly over a scene, paint it and tune its plants.
//!
//! `document` holds the world and its undo `history`, `disk` saves and reloads it, and `viewport` draws it. The `hand`
//! uses the `tools` on it. `app` runs them once a frame, with the `panels` around the `picture`.

mod action;
mod app;
mod atlas;
mod camera;
mod compare;
mod dab;
mod disk;
mod document;
mod drag;
mod figure;
mod hand;
mod history;
mod lens;
mod marks;
mod mask_view;
mod memory;
mod merge;
mod overlays;
mod pacing;
mod panels;
mod picture;
mod plant;
mod selection;
mod sketch;
mod stroke;
#[cfg(test)]
mod tests;
mod tools;
mod viewport;
mod visibility;
mod watch;

use std::path::Path;
use std::sync::Arc;

use anyhow::anyhow;
use eframe::egui::ViewportBuilder;
use eframe::egui_wgpu::WgpuSetup;
use sward_files::Scene;

use crate::preview::CameraArgs;
use crate::{builtin, console};
use app::{App, Start};
use memory::Memory;

const NO_DISPLAY: &str = "cannot open a window. The viewer needs a desktop: on Linux, X11 or Wayland, with \
DISPLAY or WAYLAND_DISPLAY set.
  `sward preview --out picture.png` draws a scene with no window.";

/// Shows a scene file, or the built-in scene, until the window is closed.
pub fn open(path: Option<&Path>, asked: &CameraArgs) -> anyhow::Result<()> {
    let scene = path.map_or_else(|| Ok(builtin::scene()), Scene::load)?;
    console::notes(&scene.notes);
    let create: eframe::AppCreator = Box::new(|context| {
        let shot = asked.shot(&scene, path.is_none());
        Ok(Box::new(App::new(
            context,
            scene,
            Start { shot, is_asked_for: asked.is_given(), memory: Memory::of_user() },
        )?))
    });
    eframe::run_native("sward", options(), create).map_err(|error| match error {
        eframe::Error::AppCreation(error) => anyhow!(error),
        eframe::Error::Wgpu(error) => anyhow!("{}\n  ({error})", crate::preview::NO_ADAPTER),
        error => anyhow!("{NO_DISPLAY}\n  ({})", without_source_line(&error.to_string())),
    })
}

/// winit opens its messages with the file and line that raised them, which mean nothing to a user.
fn without_source_line(message: &str) -> &str {
    let after_file = message.rsplit_once(".rs:").and_then(|(_, rest)| rest.split_once(": "));
    after_file.map_or(message, |(_, cause)| cause)
}

fn options() -> eframe::NativeOptions {
    let viewport =
        ViewportBuilder::default().with_inner_size([1360.0, 800.0]).with_min_inner_size([820.0, 480.0]);
    let mut options = eframe::NativeOptions { viewport: viewport.with_app_id("sward"), ..Default::default() };
    if let WgpuSetup::CreateNew(setup) = &mut options.wgpu_options.wgpu_setup {
        setup.device_descriptor = Arc::new(|adapter| wgpu::DeviceDescriptor {
            label: Some("sward view"),
            required_features: adapter.features() & sward_render::OPTIONAL_FEATURES,
            required_limits: adapter.limits(),
            ..Default::default()
        });
    }
    options
}
