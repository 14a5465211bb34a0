//! Carries each world's events over to the render world.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy::render::MainWorld;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use sward_render::{GpuCuller, Renderer};
use sward_runtime::Event;

use crate::look::{Dress, Outfit};
use crate::{Sward, SwardSource};

/// By the main world's entity.
#[derive(Resource, Default)]
pub struct Swards(pub EntityHashMap<RenderSward>);

pub struct RenderSward {
    /// It holds the batches. It has no meshes, since those are Bevy's.
    pub renderer: Renderer,
    /// Not yet uploaded. That is left to the render thread.
    pub events: Vec<Event>,
    /// By variety. There are none while the world is hidden.
    pub dresses: Arc<BTreeMap<String, Dress>>,
    /// By view.
    pub cullers: EntityHashMap<GpuCuller>,
    /// Which instance of [`extract`] it belongs to.
    source: TypeId,
}

pub fn extract<S: SwardSource>(
    mut main: ResMut<MainWorld>,
    mut query: Local<Option<QueryState<(Entity, &mut Sward<S>, Option<&Outfit>, &InheritedVisibility)>>>,
    mut swards: ResMut<Swards>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    let source = TypeId::of::<S>();
    swards.0.retain(|&entity, sward| sward.source != source || main.get::<Sward<S>>(entity).is_some());
    let query = query.get_or_insert_with(|| main.query());
    for (entity, mut sward, outfit, visibility) in query.iter_mut(&mut main) {
        if !GpuCuller::is_supported(device.wgpu_device()) {
            return error_once!("Plants are not drawn, since this device has no compute shaders.");
        }
        let events = sward.bypass_change_detection().take_events();
        let dresses =
            outfit.filter(|_| visibility.get()).map(|outfit| outfit.dresses.clone()).unwrap_or_default();
        if let Some((known, events)) = swards.0.get_mut(&entity).zip(events) {
            known.events.extend(events);
            known.dresses = dresses;
            continue;
        }
        // Either the runtime is new, or the device is.
        let renderer = Renderer::new(device.wgpu_device(), &queue);
        let events = sward.runtime().batches().cloned().map(Event::Added).collect();
        swards.0.insert(entity, RenderSward { renderer, events, dresses, cullers: default(), source });
    }
}
