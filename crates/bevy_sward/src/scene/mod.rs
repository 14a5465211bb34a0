//! Scenes as assets, and the worlds that are made of them.

mod loader;

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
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
/// Beside a [`SwardScene`], it takes the place of that scene's plants.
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

/// The assets that were last put into a [`Sward`].
#[derive(Default)]
pub(crate) struct MadeOf {
    pub scene: Option<Arc<Scene>>,
    vegetation: Option<Arc<Vegetation>>,
    /// It does not fit the ground, which is logged once.
    refused: Option<Arc<Vegetation>>,
}

/// Reloading an asset makes a new one, whatever its contents are.
fn is_same<T>(known: &Option<Arc<T>>, asset: &Arc<T>) -> bool {
    known.as_ref().is_some_and(|known| Arc::ptr_eq(known, asset))
}

/// The assets that entities ask for.
#[derive(SystemParam)]
pub(crate) struct Wanted<'w, 's> {
    scene_handles: Query<'w, 's, &'static SwardScene>,
    vegetation_handles: Query<'w, 's, &'static SwardVegetation>,
    scenes: Res<'w, Assets<SwardSceneAsset>>,
    vegetations: Res<'w, Assets<SwardVegetationAsset>>,
}

impl Wanted<'_, '_> {
    pub fn is_in_place(&self, entity: Entity, made_of: &MadeOf) -> bool {
        let has_scene = self.scene_handles.get(entity).ok().is_none_or(|SwardScene(handle)| {
            self.scenes.get(handle).is_some_and(|scene| is_same(&made_of.scene, scene))
        });
        let has_vegetation =
            self.vegetation_handles.get(entity).ok().is_none_or(|SwardVegetation(handle)| {
                self.vegetations
                    .get(handle)
                    .is_some_and(|vegetation| is_same(&made_of.vegetation, vegetation))
            });
        has_scene && has_vegetation
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_asset::<SwardSceneAsset>()
        .init_asset::<SwardVegetationAsset>()
        .add_plugins(loader::plugin)
        .add_systems(PreUpdate, make_worlds.in_set(SwardSystems::Load));
}

pub(crate) fn make_worlds(
    mut commands: Commands,
    entities: Query<(Entity, &SwardScene, Option<&mut Sward>)>,
    assets: Res<Assets<SwardSceneAsset>>,
) {
    for (entity, SwardScene(handle), sward) in entities {
        let Some(SwardSceneAsset(scene)) = assets.get(handle) else { continue };
        let made_of = MadeOf { scene: Some(scene.clone()), ..default() };
        match sward {
            Some(sward) if is_same(&sward.made_of.scene, scene) => continue,
            // The runtime stays, so the old plants are seen until the new ones have grown.
            Some(mut sward) => {
                *sward.world_mut() = scene.world.clone();
                sward.made_of = made_of;
            }
            None => {
                let mut sward = Sward::new(scene.world.clone());
                sward.made_of = made_of;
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
        if is_same(&sward.made_of.vegetation, vegetation) || is_same(&sward.made_of.refused, vegetation) {
            continue;
        }
        match Vegetation::clone(vegetation).plant_on(sward.world().terrain().clone()) {
            Ok(planted) => {
                *sward.world_mut() = planted.world;
                sward.made_of.vegetation = Some(vegetation.clone());
                sward.made_of.refused = None;
                announce(commands.entity(entity), PlantMeshes(planted.meshes), &planted.notes);
            }
            Err(error) => {
                error!("{error}");
                sward.made_of.refused = Some(vegetation.clone());
            }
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
