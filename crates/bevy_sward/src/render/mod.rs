//! The render world's side: it keeps the batches on the GPU, culls them for each view, and draws them.

mod bindings;
mod cull;
mod draw;
mod extract;
mod material;
mod views;
mod weather;

use bevy::prelude::*;
use bevy::render::{GpuResourceAppExt, Render, RenderApp, RenderSystems};

pub(crate) use material::{ImpostorExtension, MeshExtension, PlantMaterial};

use crate::SwardSource;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((material::plugin, draw::plugin));
    app.sub_app_mut(RenderApp)
        .init_gpu_resource::<extract::Swards>()
        .init_gpu_resource::<weather::Weather>()
        .init_gpu_resource::<bindings::Bindings>()
        .init_gpu_resource::<cull::Draws>()
        .init_resource::<views::Lenses>()
        .add_systems(ExtractSchedule, (weather::extract, views::extract))
        .add_systems(Render, cull::cull.in_set(RenderSystems::PrepareResources));
}

pub(crate) fn plugin_for<S: SwardSource>(app: &mut App) {
    app.sub_app_mut(RenderApp).add_systems(ExtractSchedule, extract::extract::<S>);
}
