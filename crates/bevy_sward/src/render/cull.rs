//! Culls every world for every camera and shadow map, and lists what each stand-in draws there.

use std::ops::Range;

use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::mesh::allocator::MeshAllocator;
use bevy::render::mesh::{RenderMesh, RenderMeshBufferInfo};
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::CommandEncoder;
use bevy::render::renderer::{PendingCommandBuffers, RenderDevice, RenderQueue};
use sward_render::{GpuCuller, LevelDraw, wgpu};

use super::bindings::{Binding, Bindings, Sight};
use super::extract::{RenderSward, Swards};
use super::views::{Outlook, Views};
use super::weather::Weather;
use crate::look::Dress;

/// By a view and the main world's entity of a stand-in.
#[derive(Resource, Default)]
pub struct Draws(pub HashMap<(Entity, Entity), Vec<Draw>>);

pub struct Draw {
    pub mesh: AssetId<Mesh>,
    pub binding: Binding,
    pub instances: (wgpu::Buffer, Range<u64>),
    pub indirect: (wgpu::Buffer, u64),
}

#[derive(SystemParam)]
pub struct Culling<'w> {
    weather: ResMut<'w, Weather>,
    bindings: ResMut<'w, Bindings>,
    draws: ResMut<'w, Draws>,
    meshes: Res<'w, RenderAssets<RenderMesh>>,
    allocator: Res<'w, MeshAllocator>,
}

pub fn cull(
    mut swards: ResMut<Swards>,
    views: Views,
    mut culling: Culling,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
    mut pending: ResMut<PendingCommandBuffers>,
) {
    culling.draws.0.clear();
    let outlooks = if swards.0.is_empty() { Vec::new() } else { views.outlooks() };
    let mut encoder = device.create_command_encoder(&default());
    let eyes = Vec::from_iter(outlooks.iter().map(|outlook| outlook.eye));
    culling.weather.trample(&eyes, &device, &queue, &mut encoder);
    for sward in swards.0.values_mut() {
        sward.events.drain(..).for_each(|event| sward.renderer.apply(&event));
        sward.cullers.retain(|&view, _| outlooks.iter().any(|outlook| outlook.entity == view));
        outlooks.iter().for_each(|outlook| culling.cull(sward, outlook, &mut encoder));
    }
    culling.bindings.upload(&device, &queue);
    if !outlooks.is_empty() {
        pending.push_encoder(encoder, "sward culling");
    }
}

impl Culling<'_> {
    fn cull(&mut self, sward: &mut RenderSward, outlook: &Outlook, encoder: &mut CommandEncoder) {
        let RenderSward { renderer, dresses, cullers, .. } = sward;
        let new = || GpuCuller::new(renderer).expect("a world is extracted only if the device can cull");
        let culler = cullers.entry(outlook.entity).or_insert_with(new);
        let view = outlook.view();
        let moments = self.weather.at(outlook.eye);
        let outline_of =
            |variety: &str| dresses.get(variety).filter(|it| outlook.shows(it)).map(Dress::outline);
        culler.plan(renderer, &view, &moments.now, outline_of);

        let sight = Sight::new(&view, &moments);
        let mut indirect = Vec::new();
        let mut drawn = Vec::new();
        for level in culler.levels() {
            let dress = &dresses[level.variety];
            let binding = self.bindings.push(&sight, &moments, &level, dress.outline().height());
            let bytes = level.instances.offset()..level.instances.offset() + level.instances.size();
            for stand_in in dress.stand_ins.iter().filter(|stand_in| stand_in.detail == level.detail) {
                let Some(draw) = self.draw_of(stand_in.mesh, level.index) else { continue };
                indirect.push(draw);
                drawn.push((stand_in, binding, (level.instances.buffer().clone(), bytes.clone())));
            }
        }
        if drawn.is_empty() {
            return;
        }
        culler.record(renderer, encoder, &indirect);
        for (index, (stand_in, binding, instances)) in drawn.into_iter().enumerate() {
            let (buffer, offset) = culler.indirect(index);
            let draw = Draw { mesh: stand_in.mesh, binding, instances, indirect: (buffer.clone(), offset) };
            self.draws.0.entry((outlook.entity, stand_in.entity)).or_default().push(draw);
        }
    }

    /// `None` if the mesh is not on the GPU yet.
    fn draw_of(&self, mesh: AssetId<Mesh>, level: usize) -> Option<LevelDraw> {
        let vertices = self.allocator.mesh_vertex_slice(&mesh)?.range;
        Some(match self.meshes.get(mesh)?.buffer_info {
            RenderMeshBufferInfo::Indexed { count, .. } => {
                let first = self.allocator.mesh_index_slice(&mesh)?.range.start;
                LevelDraw::new(level, first..first + count, vertices.start as i32)
            }
            RenderMeshBufferInfo::NonIndexed => LevelDraw::new(level, vertices, 0),
        })
    }
}
