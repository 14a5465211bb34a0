//! Scenes as assets, and the worlds that are made of them.

mod loader;

use std::sync::Arc;

use bevy::prelude::*;
use sward_scene::{Scene, Vegetation};

use crate::{PlantMeshes, Sward, SwardSource, SwardSystems};

/// A scene file with its terrain, its flora and its meshes.
#[derive(Asset, TypePath, Clone, Deref)]
pub struct SwardSceneAsset(Arc<Scene>);

impl From<Scene> for SwardSceneAsset {
    fn from(scene: Scene) -> Self {
        Self(Arc::new(scene))
    }
}

/// The plants of a scene file, without its ground.
#[derive(Asset, TypePath, Clone, Deref)]
pub struct SwardVegetationAsset(Arc<Vegetation>);

impl From<Vegetation> for SwardVegetationAsset {
    fn from(vegetation: Vegetation) -> Self {
        Self(Arc::new(vegetation))
    }
}

/// Gives its entity a [`Sward`] and [`PlantMeshes`] once the scene has loaded.
///
/// When the asset or the handle changes, the new scene's world takes the old one's place, with none of its edits.
/// It also does so in a `Sward` that the game has put there, which keeps its settings.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default)]
#[require(Transform, Visibility)]
pub struct SwardScene(pub Handle<SwardSceneAsset>);

/// Plants a scene's vegetation on the ground of its entity's [`Sward`], and gives the entity its [`PlantMeshes`].
///
/// When the asset, the handle or the `Sward` is replaced, the ground stays as it is, and all else in the world is replaced.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default)]
pub struct SwardVegetation(pub Handle<SwardVegetationAsset>);

/// Triggered each time that a [`SwardScene`] or a [`SwardVegetation`] has put a new world in place, before any of its
/// plants grow. That is the moment to restore a saved game's removals.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SceneLoaded {
    /// The entity of the [`Sward`].
    pub entity: Entity,
}

pub(crate) fn plugin(app: &mut App) {
    app.init_asset::<SwardSceneAsset>()
        .init_asset::<SwardVegetationAsset>()
        .add_plugins(loader::plugin)
        .add_systems(PreUpdate, make_worlds.in_set(SwardSystems::Load));
}

fn make_worlds(
    mut commands: Commands,
    entities: Query<(Entity, &SwardScene, Option<&mut Sward>)>,
    assets: Res<Assets<SwardSceneAsset>>,
) {
    for (entity, SwardScene(handle), sward) in entities {
        let Some(SwardSceneAsset(scene)) = assets.get(handle) else { continue };
        match sward {
            Some(sward) if sward.is_made_of(scene) => continue,
            // The runtime stays, so the old plants are seen until the new ones have grown.
            Some(mut sward) => {
                *sward.world_mut() = scene.world.clone();
                sward.made_of = Some(scene.clone());
            }
            None => {
                let mut sward = Sward::new(scene.world.clone());
                sward.made_of = Some(scene.clone());
                commands.entity(entity).try_insert(sward);
            }
        }
        announce(commands.entity(entity), PlantMeshes(scene.meshes.clone()), &scene.notes);
    }
}

pub(crate) fn plant_vegetation<S: SwardSource>(
    mut commands: Commands,
    entities: Query<(Entity, &SwardVegetation, &mut Sward<S>)>,
    assets: Res<Assets<SwardVegetationAsset>>,
) {
    for (entity, SwardVegetation(handle), mut sward) in entities {
        let Some(SwardVegetationAsset(vegetation)) = assets.get(handle) else { continue };
        if sward.is_made_of(vegetation) {
            continue;
        }
        sward.made_of = Some(vegetation.clone());
        match Vegetation::clone(vegetation).plant_on(sward.world().terrain().clone()) {
            Ok(planted) => {
                *sward.world_mut() = planted.world;
                announce(commands.entity(entity), PlantMeshes(planted.meshes), &planted.notes);
            }
            Err(error) => error!("{error}"),
        }
    }
}

/// The entity may be despawned before this takes effect.
fn announce(mut entity: EntityCommands, meshes: PlantMeshes, notes: &[String]) {
    notes.iter().for_each(|note| warn!("{note}"));
    entity.try_insert(meshes).queue_silenced(|mut entity: EntityWorldMut| {
        entity.trigger(|entity| SceneLoaded { entity });
    });
}
