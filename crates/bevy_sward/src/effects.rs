//! What moves and colours plants as they are drawn.

use bevy::prelude::*;
use sward_render::{Environment, TrailSettings};

/// Wind, variation and trails, for all plants. None of it changes where a plant stands.
#[derive(Resource, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub struct PlantEffects {
    /// Metres in x and z by which the strongest gust moves the top of a plant 1 m tall or more. The default is a
    /// breeze. Gusts follow `Time<Virtual>`, so they stop when the game is paused.
    pub wind: Vec2,
    /// From 0 to 1: how much brightness and warmth differ from plant to plant, on meshes with vertex colours.
    pub color_variation: f32,
    /// How far from a [`Viewer`](crate::Viewer), and for how long, the trails of [`Trampler`]s are kept.
    #[reflect(ignore)]
    pub trails: TrailSettings,
}

impl Default for PlantEffects {
    fn default() -> Self {
        let Environment { wind, color_variation, .. } = default();
        Self { wind: wind.into(), color_variation, trails: default() }
    }
}

/// Changes the distances by which one camera picks levels and thins plants. It draws only what has grown around the
/// [`Viewer`](crate::Viewer)s, so put one where it looks.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct PlantLens {
    /// Distances are measured from the point that is so many metres ahead of the camera. Default 0.
    pub focus: f32,
    /// Detail is kept so many times as far. Default 1.
    pub zoom: f32,
}

impl PlantLens {
    /// For a camera that stands back from what it shows, as an orthographic one does.
    pub fn focused(focus: f32) -> Self {
        Self { focus, ..default() }
    }

    /// For a scope.
    pub fn zoomed(zoom: f32) -> Self {
        Self { zoom, ..default() }
    }
}

impl Default for PlantLens {
    fn default() -> Self {
        Self { focus: 0.0, zoom: 1.0 }
    }
}

/// Pushes plants aside where its entity is, and leaves a trail. For each [`Viewer`](crate::Viewer), the nearest 64 count.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
#[require(Transform)]
pub struct Trampler {
    radius: f32,
    length: f32,
}

impl Trampler {
    /// Around the entity's origin.
    pub fn sphere(radius: f32) -> Self {
        Self::capsule(radius, 0.0)
    }

    /// Along the entity's y, as Bevy's `Capsule3d::new(radius, length)` is.
    pub fn capsule(radius: f32, length: f32) -> Self {
        Self { radius, length }
    }

    pub(crate) fn placed(self, transform: &GlobalTransform) -> sward_render::Trampler {
        let [start, end] = [-0.5, 0.5].map(|share| transform.transform_point(Vec3::Y * share * self.length));
        let radius = self.radius * transform.scale().xz().abs().max_element();
        sward_render::Trampler::capsule(start.as_dvec3().into(), end.as_dvec3().into(), radius)
    }
}
