//! Grows [sward](sward_runtime)'s vegetation in Bevy, and draws it with Bevy's own `StandardMaterial`.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_sward::{Ground, SwardPlugin, SwardScene, Viewer};
//!
//! fn main() {
//!     App::new().add_plugins((DefaultPlugins, SwardPlugin)).add_systems(Startup, setup).run();
//! }
//!
//! fn setup(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.spawn((SwardScene(assets.load("scene.toml")), Ground::default()));
//!     commands.spawn((Camera3d::default(), Transform::from_xyz(100.0, 20.0, 100.0), Viewer));
//!     commands.spawn((DirectionalLight::default(), Transform::IDENTITY.looking_to(vec3(1.0, -1.0, 0.0), Vec3::Y)));
//! }
//! ```
//!
//! Once the scene has loaded, its entity has a [`Sward`], through which systems edit, query and fell.
#![allow(clippy::type_complexity, reason = "A Bevy query is clearest where it is used.")]

mod children;
mod effects;
mod ground;
mod look;
mod render;
mod scene;
mod sward;
mod tracker;

use std::marker::PhantomData;

use bevy::prelude::*;
use bevy::render::RenderApp;
use sward_runtime::{Terrain, TerrainSource};

pub use effects::{PlantEffects, PlantLens, Trampler};
pub use ground::Ground;
pub use look::{Look, Looks, PlantMeshes};
pub use scene::{SceneLoaded, SwardScene, SwardSceneAsset, SwardVegetation, SwardVegetationAsset};
pub use sward::{Sward, Viewer};
pub use sward_mesh;
pub use sward_render::TrailSettings;
pub use sward_runtime;
pub use sward_scene;
pub use tracker::{NearPlants, PlantMessage, PlantTracker, transform_of};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;

/// Loads scenes, grows their plants and draws them. Add it after `DefaultPlugins`.
///
/// A server that does not draw needs only `MinimalPlugins`, `TransformPlugin` and `AssetPlugin` before it.
#[derive(Default)]
pub struct SwardPlugin;

impl Plugin for SwardPlugin {
    fn build(&self, app: &mut App) {
        assert!(
            app.is_plugin_added::<AssetPlugin>(),
            "add `SwardPlugin` after `DefaultPlugins` or `AssetPlugin`"
        );
        app.init_resource::<PlantEffects>()
            .register_type::<(Viewer, NearPlants, Trampler, PlantLens, PlantEffects)>()
            .register_type::<(SwardScene, SwardVegetation, Ground)>()
            .configure_sets(PreUpdate, SwardSystems::Load.after(bevy::asset::AssetTrackingSystems))
            .configure_sets(PostUpdate, SwardSystems::Grow.after(TransformSystems::Propagate))
            .add_plugins((scene::plugin, tracker::plugin));
        if draws(app) {
            app.add_plugins((render::plugin, look::plugin, ground::plugin, children::plugin));
        }
        app.add_plugins(TerrainSourcePlugin::<Terrain>::default());
    }
}

/// Grows each [`Sward<S>`] whose ground is a game's own [`TerrainSource`]. Add it after [`SwardPlugin`].
pub struct TerrainSourcePlugin<S>(PhantomData<S>);

impl<S> Default for TerrainSourcePlugin<S> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<S: SwardSource> Plugin for TerrainSourcePlugin<S> {
    fn build(&self, app: &mut App) {
        let plant_vegetation = scene::plant_vegetation::<S>.after(scene::make_worlds);
        app.add_systems(PreUpdate, plant_vegetation.in_set(SwardSystems::Load))
            .add_systems(
                PostUpdate,
                (sward::tick::<S>, tracker::update::<S>).chain().in_set(SwardSystems::Grow),
            )
            .add_observer(tracker::start_over::<S>);
        if draws(app) {
            app.add_plugins((look::plugin_for::<S>, render::plugin_for::<S>));
        }
    }
}

/// When the plugin's systems run.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SwardSystems {
    /// In `PreUpdate`: scenes that have loaded or changed are put in place.
    Load,
    /// In `PostUpdate`, once transforms are final: runtimes tick, and trackers write their messages.
    Grow,
}

/// A [`TerrainSource`] that can be part of a component. It is cloned when a [`SwardVegetation`] is planted on it, so
/// keep its data behind an `Arc`.
pub trait SwardSource: TerrainSource + Clone + Send + Sync + 'static {}

impl<S: TerrainSource + Clone + Send + Sync + 'static> SwardSource for S {}

fn draws(app: &App) -> bool {
    app.get_sub_app(RenderApp).is_some() && app.is_plugin_added::<bevy::pbr::PbrPlugin>()
}
