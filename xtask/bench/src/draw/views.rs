//! A camera with four shadow cascades, and the passes that they are recorded into.

use glam::dcamera::rh::{proj::directx, view};
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use sward_render::{Camera, Environment, Target, wgpu};

pub const VIEWS: usize = 5;
/// Half the width of each cascade, in metres.
const RADII: [f64; VIEWS - 1] = [20.0, 60.0, 200.0, 600.0];
const COLOR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// The camera, and then the cascades.
pub type Cameras = [Camera; VIEWS];

/// The camera is 16:9 with 60° from top to bottom, and looks a little down. `heading` is in turns.
pub fn cameras(eye: [f64; 3], heading: f64) -> Cameras {
    let forward = DVec2::from_angle(heading * std::f64::consts::TAU).extend(-0.15).xzy().normalize();
    let looking = |forward: DVec3| view::look_to_mat4(DVec3::ZERO, forward, DVec3::Y);
    let sun = looking(-Vec3::from(Environment::default().to_sun).as_dvec3().normalize());
    std::array::from_fn(|view| {
        let matrix = match view.checked_sub(1).map(|cascade| RADII[cascade]) {
            None => directx::perspective(60_f64.to_radians(), 16.0 / 9.0, 0.1, 10_000.0) * looking(forward),
            Some(radius) => {
                let middle = sun.transform_vector3(forward * 0.75 * radius);
                let [low, high] = [middle - radius, middle + radius];
                directx::orthographic(low.x, high.x, low.y, high.y, -high.z - 150.0, -low.z) * sun
            }
        };
        Camera::new(eye, matrix.as_mat4().to_cols_array_2d())
    })
}

pub fn target(view: usize) -> Target {
    if view == 0 { Target::new(COLOR, DEPTH) } else { Target::depth_only(DEPTH) }
}

pub struct Attachments {
    color: wgpu::TextureView,
    depth: wgpu::TextureView,
}

impl Attachments {
    pub fn new(device: &wgpu::Device) -> Self {
        let [color, depth] = [COLOR, DEPTH].map(|format| {
            let texture = device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size: wgpu::Extent3d { width: 64, height: 64, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                view_formats: &[],
            });
            texture.create_view(&Default::default())
        });
        Self { color, depth }
    }

    pub fn begin<'a>(&self, encoder: &'a mut wgpu::CommandEncoder, view: usize) -> wgpu::RenderPass<'a> {
        let color = [Some(wgpu::RenderPassColorAttachment {
            view: &self.color,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        })];
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: if view == 0 { &color } else { &[] },
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(Default::default()),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}
