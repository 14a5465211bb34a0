//! Bevy's draw functions, with the mesh's bind group and its draw replaced by ours.

use std::any::TypeId;
use std::sync::Arc;

use bevy::core_pipeline::core_3d::{AlphaMask3d, Opaque3d, Transparent3d};
use bevy::core_pipeline::deferred::{AlphaMask3dDeferred, Opaque3dDeferred};
use bevy::core_pipeline::prepass::{AlphaMask3dPrepass, Opaque3dPrepass};
use bevy::ecs::system::SystemParamItem;
use bevy::ecs::system::lifetimeless::SRes;
use bevy::material::labels::{DrawFunctionId, DrawFunctionLabel, InternedDrawFunctionLabel};
use bevy::pbr::*;
use bevy::prelude::*;
use bevy::render::erased_render_asset::{ErasedRenderAssets, prepare_erased_assets};
use bevy::render::mesh::allocator::MeshAllocator;
use bevy::render::mesh::{RenderMesh, RenderMeshBufferInfo};
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_phase::{
    AddRenderCommand, DrawFunctions, PhaseItem, RenderCommand, RenderCommandResult, SetItemPipeline,
    TrackedRenderPass,
};
use bevy::render::{Render, RenderApp, RenderSystems};

use super::bindings::Bindings;
use super::cull::Draws;
use super::{ImpostorExtension, MeshExtension, PlantMaterial};

type InMainPass = (
    SetItemPipeline,
    SetMeshViewBindGroup<0>,
    SetMeshViewBindingArrayBindGroup<1>,
    SetMaterialBindGroup<MATERIAL_BIND_GROUP_INDEX>,
    DrawPlants,
);

type InPrepass = (
    SetItemPipeline,
    SetPrepassViewBindGroup<0>,
    SetPrepassViewEmptyBindGroup<1>,
    SetMaterialBindGroup<MATERIAL_BIND_GROUP_INDEX>,
    DrawPlants,
);

/// Ours, under the labels by which a material is asked for them.
#[derive(Resource)]
struct Functions([(InternedDrawFunctionLabel, DrawFunctionId); 9]);

pub fn plugin(app: &mut App) {
    let app = app.sub_app_mut(RenderApp);
    let functions = Functions([
        register::<Opaque3d, InMainPass>(app, MainPassOpaqueDrawFunction),
        register::<AlphaMask3d, InMainPass>(app, MainPassAlphaMaskDrawFunction),
        register::<Transmissive3d, InMainPass>(app, MainPassTransmissiveDrawFunction),
        register::<Transparent3d, InMainPass>(app, MainPassTransparentDrawFunction),
        register::<Opaque3dPrepass, InPrepass>(app, PrepassOpaqueDrawFunction),
        register::<AlphaMask3dPrepass, InPrepass>(app, PrepassAlphaMaskDrawFunction),
        register::<Opaque3dDeferred, InPrepass>(app, DeferredOpaqueDrawFunction),
        register::<AlphaMask3dDeferred, InPrepass>(app, DeferredAlphaMaskDrawFunction),
        register::<Shadow, InPrepass>(app, ShadowsDrawFunction),
    ]);
    let swap = swap_functions
        .in_set(RenderSystems::PrepareAssets)
        .after(prepare_erased_assets::<MeshMaterial3d<PlantMaterial<MeshExtension>>>)
        .after(prepare_erased_assets::<MeshMaterial3d<PlantMaterial<ImpostorExtension>>>);
    app.insert_resource(functions).add_systems(Render, swap);
}

fn register<P: PhaseItem, C: RenderCommand<P> + Send + Sync + 'static>(
    app: &mut SubApp,
    label: impl DrawFunctionLabel,
) -> (InternedDrawFunctionLabel, DrawFunctionId)
where
    C::Param: bevy::ecs::system::ReadOnlySystemParam,
{
    app.add_render_command::<P, C>();
    (label.intern(), app.world().resource::<DrawFunctions<P>>().read().id::<C>())
}

/// A material that has just been prepared is not shared yet, so its properties can still be changed.
fn swap_functions(mut materials: ResMut<ErasedRenderAssets<PreparedMaterial>>, functions: Res<Functions>) {
    let ours =
        [TypeId::of::<PlantMaterial<MeshExtension>>(), TypeId::of::<PlantMaterial<ImpostorExtension>>()];
    for (_, material) in materials.iter_mut().filter(|(id, _)| ours.contains(&id.type_id())) {
        if let Some(properties) = Arc::get_mut(&mut material.properties) {
            properties.draw_functions = functions.0.into_iter().collect();
        }
    }
}

struct DrawPlants;

impl<P: PhaseItem> RenderCommand<P> for DrawPlants {
    type Param = (SRes<Draws>, SRes<Bindings>, SRes<RenderAssets<RenderMesh>>, SRes<MeshAllocator>);
    type ViewQuery = Entity;
    type ItemQuery = ();

    fn render<'w>(
        item: &P,
        view: Entity,
        _: Option<()>,
        (draws, bindings, meshes, allocator): SystemParamItem<'w, '_, Self::Param>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let Some(draws) = draws.0.get(&(view, item.main_entity().id())) else {
            return RenderCommandResult::Skip;
        };
        // sward's buffers are wgpu's own, which Bevy's tracking pass does not take.
        let pass = pass.wgpu_pass();
        for draw in draws {
            let Some((mesh, vertices)) = meshes.get(draw.mesh).zip(allocator.mesh_vertex_slice(&draw.mesh))
            else {
                continue;
            };
            let (instances, bytes) = &draw.instances;
            let (indirect, offset) = &draw.indirect;
            bindings.bind(pass, draw.binding);
            pass.set_vertex_buffer(0, *vertices.buffer.slice(..));
            pass.set_vertex_buffer(1, instances.slice(bytes.clone()));
            match (&mesh.buffer_info, allocator.mesh_index_slice(&draw.mesh)) {
                (&RenderMeshBufferInfo::Indexed { index_format, .. }, Some(indices)) => {
                    pass.set_index_buffer(*indices.buffer.slice(..), index_format);
                    pass.draw_indexed_indirect(indirect, *offset);
                }
                _ => pass.draw_indirect(indirect, *offset),
            }
        }
        RenderCommandResult::Success
    }
}
