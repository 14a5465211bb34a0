//! Bind group 0: the camera and the environment, as `frame.wgsl` reads them.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Vec3};
use sward_runtime::Region;

use crate::{Camera, Environment, Renderer, Target};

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
    ground_count: u32,
    ground_areas: [[f32; 4]; 4],
    viewpoint: [f32; 4],
    trails: [f32; 4],
}

pub struct Frame {
    pub group: wgpu::BindGroup,
    buffer: wgpu::Buffer,
    /// What `group` holds.
    maps: Maps,
    target: Target,
}

/// The environment's textures, or stand-ins.
#[derive(PartialEq)]
struct Maps {
    shadows: wgpu::TextureView,
    trails: wgpu::TextureView,
    ground: wgpu::TextureView,
}

impl Frame {
    pub fn new(renderer: &Renderer, target: &Target) -> Self {
        let buffer = renderer.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("sward frame"),
            size: size_of::<Uniform>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let maps = Maps::of(renderer, &Environment::default());
        Self { group: maps.bind(renderer, &buffer), buffer, maps, target: *target }
    }

    pub fn write(&mut self, renderer: &Renderer, camera: &Camera, environment: &Environment) {
        let maps = Maps::of(renderer, environment);
        if maps != self.maps {
            self.group = maps.bind(renderer, &self.buffer);
            self.maps = maps;
        }
        let cascades = environment.shadows.as_ref().map_or(&[][..], |shadows| &shadows.cascades);
        let areas = environment.ground.as_ref().map_or(&[][..], |ground| &ground.areas);
        let from_eye = |area: &Region| {
            let corner = DVec2::from(area.min) - DVec2::new(camera.eye[0], camera.eye[2]);
            let per_metre = (DVec2::from(area.max) - DVec2::from(area.min)).recip();
            [corner.x, corner.y, per_metre.x, per_metre.y].map(|value| value as f32)
        };
        let uniform = Uniform {
            view_projection: camera.view_projection,
            shadow_cascades: std::array::from_fn(|layer| cascades.get(layer).copied().unwrap_or_default()),
            waves: environment.wind_waves(camera.eye),
            to_sun: Vec3::from(environment.to_sun).normalize_or(Vec3::Y).into(),
            shadow_count: cascades.len() as u32,
            sunlight: environment.sunlight,
            distance_scale: camera.scale(),
            skylight: environment.skylight,
            color_variation: environment.color_variation,
            fog_color: environment.fog_color,
            fog_density: environment.fog_density,
            sway: environment.wind,
            encode_srgb: self.target.encode_srgb.into(),
            ground_count: areas.len() as u32,
            ground_areas: std::array::from_fn(|layer| areas.get(layer).map(from_eye).unwrap_or_default()),
            viewpoint: camera.viewpoint(self.target.reversed_z).into(),
            trails: environment.trails.as_ref().map(|trails| trails.place(camera.eye)).unwrap_or_default(),
        };
        renderer.queue.write_buffer(&self.buffer, 0, bytemuck::bytes_of(&uniform));
    }
}

impl Maps {
    fn of(Renderer { shared, .. }: &Renderer, environment: &Environment) -> Self {
        Self {
            shadows: environment.shadows.as_ref().map_or(&shared.no_shadows, |shadows| &shadows.maps).clone(),
            trails: environment.trails.as_ref().map_or(&shared.no_trails, |trails| trails.view()).clone(),
            ground: environment.ground.as_ref().map_or(&shared.no_ground, |ground| &ground.maps).clone(),
        }
    }

    fn bind(&self, renderer: &Renderer, buffer: &wgpu::Buffer) -> wgpu::BindGroup {
        let resources = [
            buffer.as_entire_binding(),
            wgpu::BindingResource::TextureView(&self.shadows),
            wgpu::BindingResource::Sampler(&renderer.shared.shadow_sampler),
            wgpu::BindingResource::TextureView(&self.trails),
            wgpu::BindingResource::TextureView(&self.ground),
            wgpu::BindingResource::Sampler(&renderer.shared.clamping_sampler),
        ];
        crate::bindings::group(&renderer.device, "sward frame", &renderer.shared.frame, resources)
    }
}
