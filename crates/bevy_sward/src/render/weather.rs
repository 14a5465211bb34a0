//! The wind and the trails of this frame and of the last, which motion vectors need.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::render_resource::CommandEncoder;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use sward_render::{Environment, RenderError, TrailMap, TrailSettings, Trails};

use crate::{PlantEffects, Trampler, Viewer};

/// As one view has them.
#[derive(Clone, Default)]
pub struct Moments {
    pub now: Environment,
    pub before: Environment,
}

#[derive(Resource, Default)]
pub struct Weather {
    /// With no trails.
    common: Moments,
    /// By viewer. There are none until the first trampler comes.
    trails: EntityHashMap<ViewerTrails>,
    trail_settings: TrailSettings,
    viewers: Vec<(Entity, Vec3)>,
    tramplers: Vec<(Vec3, sward_render::Trampler)>,
}

struct ViewerTrails {
    trails: Trails,
    now: Option<TrailMap>,
    before: Option<TrailMap>,
}

pub fn extract(
    mut weather: ResMut<Weather>,
    effects: Extract<Res<PlantEffects>>,
    time: Extract<Res<Time<Virtual>>>,
    viewers: Extract<Query<(Entity, &GlobalTransform), With<Viewer>>>,
    tramplers: Extract<Query<(&Trampler, &GlobalTransform)>>,
) {
    let Moments { now, before } = &mut weather.common;
    *before = now.clone();
    now.wind = effects.wind.into();
    now.color_variation = effects.color_variation;
    now.time = time.elapsed_secs_f64();
    if weather.trail_settings != effects.trails {
        weather.trail_settings = effects.trails;
        weather.trails.clear();
    }
    let viewers = viewers.iter().map(|(viewer, transform)| (viewer, transform.translation()));
    weather.viewers = viewers.filter(|(_, place)| place.is_finite()).collect();
    let tramplers = tramplers.iter().filter(|(_, transform)| transform.affine().is_finite());
    weather.tramplers =
        tramplers.map(|(shape, transform)| (transform.translation(), shape.placed(transform))).collect();
}

impl Weather {
    /// Records this frame's step of the trails that these eyes need, and frees the others.
    pub fn trample(
        &mut self,
        eyes: &[Vec3],
        device: &RenderDevice,
        queue: &RenderQueue,
        encoder: &mut CommandEncoder,
    ) {
        let needed = EntityHashMap::from_iter(eyes.iter().filter_map(|&eye| self.viewer_near(eye)));
        self.trails.retain(|viewer, _| needed.contains_key(viewer));
        for viewer in needed {
            if let Err(error) = self.step(viewer, device, queue, encoder) {
                error_once!("Plants are not trampled: {error}");
            }
        }
    }

    /// With the trails around the viewer that is nearest to an eye.
    pub fn at(&self, eye: Vec3) -> Moments {
        let mut moments = self.common.clone();
        if let Some(trails) = self.viewer_near(eye).and_then(|(viewer, _)| self.trails.get(&viewer)) {
            moments.now.trails = trails.now.clone();
            moments.before.trails = trails.before.clone();
        }
        moments
    }

    fn viewer_near(&self, eye: Vec3) -> Option<(Entity, Vec3)> {
        self.viewers.iter().copied().min_by(|(_, a), (_, b)| a.distance(eye).total_cmp(&b.distance(eye)))
    }

    fn step(
        &mut self,
        (viewer, center): (Entity, Vec3),
        device: &RenderDevice,
        queue: &RenderQueue,
        encoder: &mut CommandEncoder,
    ) -> Result<(), RenderError> {
        if !self.trails.contains_key(&viewer) && !self.tramplers.is_empty() {
            let trails = Trails::new(device.wgpu_device(), queue, &self.trail_settings)?;
            self.trails.insert(viewer, ViewerTrails { trails, now: None, before: None });
        }
        let Some(ViewerTrails { trails, now, before }) = self.trails.get_mut(&viewer) else { return Ok(()) };
        self.tramplers.sort_by(|(a, _), (b, _)| a.distance(center).total_cmp(&b.distance(center)));
        let nearest =
            Vec::from_iter(self.tramplers.iter().take(Trails::MAX_TRAMPLERS).map(|&(_, shape)| shape));
        let seconds = (self.common.now.time - self.common.before.time).max(0.0) as f32;
        *before = now.take();
        *now = Some(trails.update(encoder, center.as_dvec3().into(), seconds, &nearest)?);
        Ok(())
    }
}
