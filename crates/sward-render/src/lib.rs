//! Draws sward's batches into a host's wgpu render pass.
//!
//! A [`Renderer`] holds the meshes and follows the runtime's events. A [`DrawList`] holds what one
//! camera sees of them: make one for the main view, and one for each shadow cascade.
//!
//! ```
//! use sward_mesh::Builtin;
//! use sward_render::{Camera, DrawList, Environment, Renderer, Target, wgpu};
//! use sward_runtime::Runtime;
//!
//! fn start(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<(Renderer, DrawList), sward_render::RenderError> {
//!     let mut renderer = Renderer::new(device, queue);
//!     renderer.set_meshes("tuft", &[Builtin::Tuft.mesh(0), Builtin::Tuft.mesh(1)])?;
//!     let target = Target::new(wgpu::TextureFormat::Rgba8UnormSrgb, wgpu::TextureFormat::Depth32Float);
//!     let list = DrawList::new(&renderer, &target)?;
//!     Ok((renderer, list))
//! }
//!
//! fn frame(
//!     (renderer, list): &mut (Renderer, DrawList),
//!     runtime: &mut Runtime,
//!     camera: &Camera,
//!     pass: &mut wgpu::RenderPass,
//! ) -> Result<(), Box<dyn std::error::Error>> {
//!     for event in runtime.tick(&[camera.eye])? {
//!         renderer.apply(&event);
//!     }
//!     list.prepare(renderer, camera, &Environment::default());
//!     list.draw(pass);
//!     Ok(())
//! }
//! # if let Ok(gpu) = sward_runtime::grassmap::Gpu::request(sward_runtime::grassmap::Adapters::Any) {
//! #     start(gpu.device(), gpu.queue()).unwrap();
//! # }
//! ```
//!
//! A host with shaders of its own needs only [`INSTANCE_WGSL`] and [`INSTANCE_LAYOUT`].

mod bindings;
mod camera;
mod draw_list;
mod environment;
mod error;
mod frame;
mod meshes;
mod pipelines;
mod pool;
mod renderer;
mod submit;
mod textures;

pub use camera::Camera;
pub use draw_list::{Counters, DrawList};
pub use environment::{Environment, Shadows};
pub use error::RenderError;
pub use pipelines::Target;
pub use renderer::Renderer;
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

/// WGSL that lights and fogs a host's own ground and sky as the plants are. It reads bind group 0:
/// see [`Renderer::frame_layout`] and [`DrawList::frame_group`].
///
/// A host may rely on `frame.view_projection`, `frame.to_sun`, `frame.fog_color`,
/// `frame_shade(albedo, position, normal, wrap)` and `frame_output(color)`. Positions are metres
/// from the eye.
pub const FRAME_WGSL: &str = include_str!("shaders/frame.wgsl");

/// The features to ask of a device, where its adapter has them, to get indirect multi-draw.
pub const OPTIONAL_FEATURES: wgpu::Features = wgpu::Features::INDIRECT_FIRST_INSTANCE;
