//! The cameras and shadow maps of a frame, as culling needs them.

use bevy::camera::primitives::Frustum;
use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::pbr::{LightEntity, ViewLightEntities};
use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::camera::ExtractedCamera;
use bevy::render::view::ExtractedView;
use sward_runtime::View;

use crate::PlantLens;
use crate::look::Dress;

/// By the main world's entity.
#[derive(Resource, Default)]
pub struct Lenses(EntityHashMap<PlantLens>);

pub fn extract(mut lenses: ResMut<Lenses>, cameras: Extract<Query<(Entity, &PlantLens)>>) {
    lenses.0 = cameras.iter().map(|(camera, lens)| (camera, *lens)).collect();
}

/// A camera or a shadow map.
pub struct Outlook {
    pub entity: Entity,
    /// Levels and thinning are measured from here. A shadow map has a camera's, so that what is seen casts.
    pub eye: Vec3,
    distance_scale: f32,
    planes: Vec<[f64; 4]>,
    layers: RenderLayers,
    is_shadow: bool,
}

impl Outlook {
    pub fn view(&self) -> View<'_> {
        View::new(&self.planes, self.eye.as_dvec3().into()).with_distance_scale(self.distance_scale.into())
    }

    pub fn shows(&self, dress: &Dress) -> bool {
        self.layers.intersects(dress.layers()) && (!self.is_shadow || dress.casts_shadows())
    }

    /// A shadow map for this camera. A cascade's near plane is at infinity, and so keeps everything.
    fn shadow(&self, (entity, _, frustum, layers): Parts<'_>) -> Self {
        let layers = layers.cloned().unwrap_or_default();
        Self { entity, planes: planes_of(frustum), layers, is_shadow: true, ..*self }
    }
}

type Parts<'a> = (Entity, &'a ExtractedView, &'a Frustum, Option<&'a RenderLayers>);

#[derive(SystemParam)]
pub struct Views<'w, 's> {
    cameras: Query<
        'w,
        's,
        (Parts<'static>, Option<&'static ViewLightEntities>),
        (With<ExtractedCamera>, With<Camera3d>),
    >,
    lights: Query<'w, 's, (Parts<'static>, &'static LightEntity)>,
    lenses: Res<'w, Lenses>,
}

impl Views<'_, '_> {
    pub fn outlooks(&self) -> Vec<Outlook> {
        let mut cameras = Vec::new();
        let mut shadows = Vec::new();
        for (parts, cascades) in self.cameras {
            let camera = self.camera(parts);
            let cascades = self.lights.iter_many(cascades.iter().flat_map(|cascades| &cascades.lights));
            shadows.extend(cascades.flatten().map(|(cascade, _)| camera.shadow(cascade)));
            cameras.push(camera);
        }
        // All cameras share the shadow maps of a point or a spot light, so the nearest one decides.
        for (face, _) in
            self.lights.iter().filter(|(_, light)| !matches!(light, LightEntity::Directional { .. }))
        {
            let distance = |camera: &Outlook| camera.eye.distance(face.1.world_from_view.translation());
            let nearest = cameras.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
            shadows.extend(nearest.map(|camera| camera.shadow(face)));
        }
        cameras.append(&mut shadows);
        cameras
    }

    fn camera(&self, (entity, view, frustum, layers): Parts<'_>) -> Outlook {
        let lens =
            self.lenses.0.get(&view.retained_view_entity.main_entity.id()).copied().unwrap_or_default();
        let mut planes = planes_of(frustum);
        // The last is the far plane, which Bevy does not cull its meshes by.
        planes.pop();
        Outlook {
            entity,
            eye: view.world_from_view.translation() + view.world_from_view.forward() * lens.focus,
            distance_scale: lens.zoom.recip(),
            planes,
            layers: layers.cloned().unwrap_or_default(),
            is_shadow: false,
        }
    }
}

fn planes_of(frustum: &Frustum) -> Vec<[f64; 4]> {
    frustum.half_spaces.iter().map(|half| half.normal_d().as_dvec4().into()).collect()
}
