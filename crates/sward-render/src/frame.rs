//! Bind group 0: the camera and the environment, as `frame.wgsl` reads them.

use std::f64::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Vec2, Vec3};

use crate::{Camera, Environment, Renderer};

/// For each wave of wind: its length in metres, radians off the wind's direction, period in seconds
/// and weight. The weights sum to a half, so that a gust stays between 0 and 1.
const WAVES: [(f64, f64, f64, f32); 3] =
    [(23.0, 0.2, 4.3, 0.24), (8.7, -0.7, 2.6, 0.14), (3.1, 1.1, 1.1, 0.12)];

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniform {
    view_projection: [[f32; 4]; 4],
    shadow_cascades: [[[f32; 4]; 4]; 4],
    waves: [[f32; 4]; 3],
    to_sun: [f32; 3],
    shadow_count: u32,
    sunlight: [f32; 3],
    distance_scale: f32,
    skylight: [f32; 3],
    color_variation: f32,
    fog_color: [f32; 3],
    fog_density: f32,
    sway: [f32; 2],
    encode_srgb: u32,
    padding: u32,
}

pub struct Frame {
    pub group: wgpu::BindGroup,
    buffer: wgpu::Buffer,
    /// The shadow maps that `group` holds.
    maps: wgpu::TextureView,
    encode_srgb: bool,
}

impl Frame {
    pub fn new(renderer: &Renderer, encode_srgb: bool) -> Self {
        let buffer = renderer.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("sward frame"),
            size: size_of::<Uniform>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let maps = renderer.shared.no_shadows.clone();
        Self { group: bind(renderer, &buffer, &maps), buffer, maps, encode_srgb }
    }

    pub fn write(&mut self, renderer: &Renderer, camera: &Camera, environment: &Environment) {
        let (maps, cascades) = match &environment.shadows {
            Some(shadows) => (&shadows.maps, &shadows.cascades[..]),
            None => (&renderer.shared.no_shadows, &[][..]),
        };
        if *maps != self.maps {
            self.maps = maps.clone();
            self.group = bind(renderer, &self.buffer, maps);
        }
        let uniform = Uniform {
            view_projection: camera.view_projection,
            shadow_cascades: std::array::from_fn(|layer| cascades.get(layer).copied().unwrap_or_default()),
            waves: waves(camera, environment),
            to_sun: Vec3::from(environment.to_sun).normalize_or(Vec3::Y).into(),
            shadow_count: cascades.len() as u32,
            sunlight: environment.sunlight,
            distance_scale: camera.distance_scale,
            skylight: environment.skylight,
            color_variation: environment.color_variation,
            fog_color: environment.fog_color,
            fog_density: environment.fog_density,
            sway: environment.wind,
            encode_srgb: self.encode_srgb.into(),
            padding: 0,
        };
        renderer.queue.write_buffer(&self.buffer, 0, bytemuck::bytes_of(&uniform));
    }
}

/// The large parts of each phase, the eye's position and the time, are wrapped here in f64.
fn waves(camera: &Camera, environment: &Environment) -> [[f32; 4]; 3] {
    let downwind = Vec2::from(environment.wind).as_dvec2().normalize_or(DVec2::X);
    WAVES.map(|(length, angle, period, weight)| {
        let slope = DVec2::from_angle(angle).rotate(downwind) * (TAU / length);
        let phase = slope.dot(DVec2::new(camera.eye[0], camera.eye[2])) - environment.time * TAU / period;
        [slope.x as f32, slope.y as f32, phase.rem_euclid(TAU) as f32, weight]
    })
}

fn bind(renderer: &Renderer, buffer: &wgpu::Buffer, maps: &wgpu::TextureView) -> wgpu::BindGroup {
    let resources = [
        buffer.as_entire_binding(),
        wgpu::BindingResource::TextureView(maps),
        wgpu::BindingResource::Sampler(&renderer.shared.shadow_sampler),
    ];
    crate::bindings::group(&renderer.device, "sward frame", &renderer.shared.frame, resources)
}
