//! Draws sward's batches into a host's wgpu render pass.
//!
//! A [`Renderer`] holds the meshes and follows the runtime's events, or takes the batches of a `.sward` file. A
//! [`GpuDrawList`] holds what one camera sees of them: make one for the main view, and one for each shadow cascade. Where
//! there are no compute shaders, a [`DrawList`] does the same on the CPU.
//!
//! ```
//! use sward_mesh::Builtin;
//! use sward_render::{Camera, Environment, GpuDrawList, RenderError, Renderer, Target, wgpu};
//! use sward_runtime::Runtime;
//!
//! fn start(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<(Renderer, GpuDrawList), RenderError> {
//!     let mut renderer = Renderer::new(device, queue);
//!     renderer.set_meshes("tuft", &[Builtin::Tuft.mesh(0), Builtin::Tuft.mesh(1)])?;
//!     let target = Target::new(wgpu::TextureFormat::Rgba8UnormSrgb, wgpu::TextureFormat::Depth32Float);
//!     let list = GpuDrawList::new(&renderer, &target)?;
//!     Ok((renderer, list))
//! }
//!
//! fn frame(
//!     (renderer, list): &mut (Renderer, GpuDrawList),
//!     runtime: &mut Runtime,
//!     camera: &Camera,
//!     encoder: &mut wgpu::CommandEncoder,
//!     pass: &wgpu::RenderPassDescriptor,
//! ) -> Result<(), Box<dyn std::error::Error>> {
//!     for event in runtime.tick(&[camera.eye])? {
//!         renderer.apply(&event);
//!     }
//!     list.prepare(renderer, camera, &Environment::default(), encoder);
//!     list.draw(&mut encoder.begin_render_pass(pass));
//!     Ok(())
//! }
//! # if let Ok(gpu) = sward_runtime::grassmap::Gpu::request(sward_runtime::grassmap::Adapters::Any) {
//! #     start(gpu.device(), gpu.queue()).unwrap();
//! # }
//! ```
//!
//! A host with shaders of its own needs only [`INSTANCE_WGSL`] and [`INSTANCE_LAYOUT`]. It can add [`WIND_WGSL`],
//! [`LEVELS_WGSL`], [`TRAMPLE_WGSL`], [`IMPOSTOR_WGSL`] and [`COVER_WGSL`], none of which binds anything.

mod bindings;
mod camera;
mod counters;
mod cover;
mod draw_list;
mod environment;
mod error;
mod frame;
mod gpu;
mod impostors;
mod index;
mod look;
mod meshes;
mod pipelines;
mod pool;
mod renderer;
mod submit;
mod textures;
mod trails;

pub use camera::Camera;
pub use counters::{Counters, PendingCounters};
pub use cover::{Cover, GroundCover};
pub use draw_list::DrawList;
pub use environment::{Environment, GroundMaps, Shadows};
pub use error::RenderError;
pub use gpu::{CulledLevel, GpuCuller, GpuDrawList, LevelDraw, Outline};
pub use look::{CROSS_FADE, Detail};
pub use pipelines::Target;
pub use renderer::{BakedId, Renderer};
/// Reads the `.sward` files whose batches [`Renderer::insert_baked`] takes.
pub use sward_baked as baked;
pub use trails::{TrailMap, TrailSettings, Trails, Trampler};
pub use wgpu;

/// WGSL that decodes an instance, to put in front of a host's own shader. It binds nothing.
///
/// ```wgsl
#[doc = include_str!("shaders/instance.wgsl")]
/// ```
pub const INSTANCE_WGSL: &str = include_str!("shaders/instance.wgsl");

/// Feeds a batch's instances, uploaded as they are, to the `PackedInstance` of [`INSTANCE_WGSL`].
/// It takes shader locations 8 and 9.
pub const INSTANCE_LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: size_of::<sward_runtime::Instance>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![8 => Uint32x4, 9 => Uint32x4],
};

/// WGSL that sways plants in the wind. It binds nothing.
///
/// ```wgsl
#[doc = include_str!("shaders/wind.wgsl")]
/// ```
pub const WIND_WGSL: &str = include_str!("shaders/wind.wgsl");

/// WGSL that varies colours from plant to plant. It binds nothing.
#[doc(hidden)]
pub const VARIATION_WGSL: &str = include_str!("shaders/variation.wgsl");

/// WGSL that cross-fades levels of detail. It binds nothing.
///
/// ```wgsl
#[doc = include_str!("shaders/levels.wgsl")]
/// ```
pub const LEVELS_WGSL: &str = include_str!("shaders/levels.wgsl");

/// WGSL that bends plants along the trails of a [`TrailMap`]. It binds nothing.
///
/// ```wgsl
#[doc = include_str!("shaders/trample.wgsl")]
/// ```
pub const TRAMPLE_WGSL: &str = include_str!("shaders/trample.wgsl");

/// WGSL that draws a [`sward_mesh::Impostor`], after [`INSTANCE_WGSL`]. It binds nothing.
///
/// ```wgsl
#[doc = include_str!("shaders/impostor.wgsl")]
/// ```
pub const IMPOSTOR_WGSL: &str = include_str!("shaders/impostor.wgsl");

/// WGSL that paints a host's ground with a [`GroundCover`]. It binds nothing.
///
/// ```wgsl
#[doc = include_str!("shaders/cover.wgsl")]
/// ```
pub const COVER_WGSL: &str = include_str!("shaders/cover.wgsl");

/// WGSL that lights and fogs a host's own ground and sky as the plants are. It reads bind group 0:
/// see [`Renderer::frame_layout`] and [`DrawList::frame_group`].
///
/// A host may rely on `frame.view_projection`, `frame.to_sun`, `frame.fog_color`, `frame.distance_scale`,
/// `frame_shade(albedo, position, normal, wrap)` and `frame_output(color)`. Positions are metres
/// from the eye.
pub const FRAME_WGSL: &str = include_str!("shaders/frame.wgsl");

/// The features to ask of a device, where its adapter has them, to give a [`DrawList`] indirect multi-draw.
pub const OPTIONAL_FEATURES: wgpu::Features = wgpu::Features::INDIRECT_FIRST_INSTANCE;
