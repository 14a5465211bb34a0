//! The bind group that takes the place of Bevy's group for meshes.
//!
//! Bevy's fragment shaders look up a mesh's flags by its instance index, and a plant has no such index. So this group
//! has a list of one mesh, which receives shadows and is not mirrored, and every plant passes the index 0.

use bevy::math::{Affine3, DVec3};
use bevy::pbr::{MeshFlags, MeshTransforms, MeshUniform};
use bevy::prelude::*;
use bevy::render::render_resource::binding_types::{storage_buffer_read_only, texture_2d, uniform_buffer};
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use sward_render::{CROSS_FADE, CulledLevel, Environment, wgpu};
use sward_runtime::View;

use super::weather::Moments;

/// The index of Bevy's group for meshes.
pub const GROUP: usize = 2;

/// `Moment` in `plant.wesl`.
#[derive(ShaderType, Clone)]
struct Moment {
    waves: [Vec4; 3],
    trails: Vec4,
    wind: Vec2,
}

/// `Sight` in `plant.wesl`: what all the levels in one view share.
#[derive(ShaderType, Clone)]
pub struct Sight {
    now: Moment,
    before: Moment,
    eye: Vec3,
    distance_scale: f32,
    color_variation: f32,
}

/// `Level` in `plant.wesl`.
#[derive(ShaderType)]
struct Level {
    sight: Sight,
    span: Vec2,
    cull: Vec2,
    height: f32,
    cross_fade: f32,
}

impl Sight {
    pub fn new(view: &View<'_>, Moments { now, before }: &Moments) -> Self {
        let eye = view.eye();
        let moment = |environment: &Environment| Moment {
            waves: environment.wind_waves(eye).map(Vec4::from),
            trails: environment.trails.as_ref().map_or(Vec4::ZERO, |trails| trails.place(eye).into()),
            wind: environment.wind.into(),
        };
        Self {
            now: moment(now),
            before: moment(before),
            eye: DVec3::from(eye).as_vec3(),
            distance_scale: view.distance_scale() as f32,
            color_variation: now.color_variation,
        }
    }
}

/// Names a group, and the offset to bind it at.
#[derive(Clone, Copy)]
pub struct Binding {
    group: usize,
    offset: u32,
}

pub fn layout() -> BindGroupLayoutDescriptor {
    let entries = BindGroupLayoutEntries::with_indices(
        ShaderStages::VERTEX,
        (
            (0, storage_buffer_read_only::<MeshUniform>(false).visibility(ShaderStages::VERTEX_FRAGMENT)),
            (100, uniform_buffer::<Level>(true)),
            (101, texture_2d(TextureSampleType::Uint)),
            (102, texture_2d(TextureSampleType::Uint)),
        ),
    );
    BindGroupLayoutDescriptor::new("sward plants", &entries)
}

#[derive(Resource)]
pub struct Bindings {
    /// One for each pair of trail maps in this frame.
    groups: Vec<BindGroup>,
    trail_maps: Vec<[wgpu::TextureView; 2]>,
    layout: BindGroupLayout,
    mesh: StorageBuffer<MeshUniform>,
    levels: DynamicUniformBuffer<Level>,
    no_trails: TextureView,
}

impl FromWorld for Bindings {
    fn from_world(world: &mut World) -> Self {
        let device = world.resource::<RenderDevice>();
        let unmoved = MeshTransforms {
            world_from_local: Affine3::IDENTITY,
            previous_world_from_local: Affine3::IDENTITY,
            flags: (MeshFlags::SHADOW_RECEIVER | MeshFlags::SIGN_DETERMINANT_MODEL_3X3).bits(),
        };
        let mut mesh =
            StorageBuffer::from(MeshUniform::new(&unmoved, 0, default(), None, None, None, None, None));
        mesh.write_buffer(device, world.resource::<RenderQueue>());
        let no_trails = device.create_texture(&TextureDescriptor {
            label: Some("sward no trails"),
            size: default(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: TextureDimension::D2,
            format: TextureFormat::Rgba32Uint,
            usage: TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        Self {
            groups: Vec::new(),
            trail_maps: Vec::new(),
            layout: world.resource::<PipelineCache>().get_bind_group_layout(&layout()),
            mesh,
            levels: DynamicUniformBuffer::new_with_alignment(
                device.limits().min_uniform_buffer_offset_alignment.into(),
            ),
            no_trails: no_trails.create_view(&default()),
        }
    }
}

impl Bindings {
    /// For a level of plants whose meshes are `height` metres tall. It can be bound after the next `upload`.
    pub fn push(
        &mut self,
        sight: &Sight,
        moments: &Moments,
        level: &CulledLevel<'_>,
        height: f32,
    ) -> Binding {
        let maps = [&moments.now, &moments.before]
            .map(|environment| environment.trails.as_ref().map_or(&*self.no_trails, |trails| trails.view()));
        let group = self.trail_maps.iter().position(|known| known.each_ref() == maps).unwrap_or_else(|| {
            self.trail_maps.push(maps.map(Clone::clone));
            self.trail_maps.len() - 1
        });
        let offset = self.levels.push(&Level {
            sight: sight.clone(),
            span: level.span.into(),
            cull: level.cull.map_or(Vec2::NEG_ONE, Vec2::from),
            height,
            cross_fade: CROSS_FADE,
        });
        Binding { group, offset }
    }

    /// Makes the groups for the levels that were pushed since the last call.
    pub fn upload(&mut self, device: &RenderDevice, queue: &RenderQueue) {
        if !self.levels.is_empty() {
            self.levels.write_buffer(device, queue);
            self.levels.clear();
        }
        let group = |[now, before]: [wgpu::TextureView; 2]| {
            let entries = ((0, &self.mesh), (100, &self.levels), (101, &now), (102, &before));
            device.create_bind_group("sward plants", &self.layout, &BindGroupEntries::with_indices(entries))
        };
        self.groups = std::mem::take(&mut self.trail_maps).into_iter().map(group).collect();
    }

    pub fn bind(&self, pass: &mut wgpu::RenderPass<'_>, Binding { group, offset }: Binding) {
        pass.set_bind_group(GROUP as u32, &*self.groups[group], &[offset]);
    }
}
