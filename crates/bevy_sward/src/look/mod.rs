//! What each variety is drawn with.

mod convert;
mod impostor;
mod outfit;

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::asset::AssetEventSystems;
use bevy::prelude::*;
use sward_runtime::Variety;

pub(crate) use convert::matte;
pub(crate) use outfit::{Dress, Outfit};

use crate::render::{ImpostorExtension, MeshExtension};
use crate::{Sward, SwardSource};
use convert::Converted;
use impostor::ImpostorLook;

/// sward's own meshes for the varieties of a [`Sward`] on the same entity, by name and from the finest LOD on.
/// Each load of a scene replaces them with its own. They are turned into Bevy's assets, tinted and baked into
/// impostors off the frame.
#[derive(Component, Clone, Default)]
pub struct PlantMeshes(pub BTreeMap<String, Vec<Arc<sward_mesh::Mesh>>>);

/// A game's own meshes and materials for some varieties of a [`Sward`] on the same entity, by name.
/// They take the place of the [`PlantMeshes`].
#[derive(Component, Clone, Debug, Default)]
pub struct Looks(BTreeMap<String, Look>);

impl Looks {
    /// Sets one variety's look.
    #[must_use]
    pub fn with(mut self, variety: impl Into<String>, look: Look) -> Self {
        self.insert(variety, look);
        self
    }

    /// As [`with`](Self::with), in place.
    pub fn insert(&mut self, variety: impl Into<String>, look: Look) {
        self.0.insert(variety.into(), look);
    }

    /// Gives a variety back to the [`PlantMeshes`].
    pub fn remove(&mut self, variety: &str) -> Option<Look> {
        self.0.remove(variety)
    }

    /// One variety's look, if it has one here.
    pub fn get(&self, variety: &str) -> Option<&Look> {
        self.0.get(variety)
    }
}

/// Bevy's meshes and materials for one variety. Its plants follow any change to those assets.
///
/// The variety's `lod` says where each level starts, and the last one also serves beyond its `impostor` distance.
/// The variety's `bounds` must hold the meshes, and a warning says if they do not. A look with no level draws nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Look {
    lods: Vec<Vec<Part>>,
    impostor: Option<ImpostorLook>,
    casts_shadows: Option<bool>,
}

type Part = (Handle<Mesh>, Handle<StandardMaterial>);

impl Look {
    /// Adds the next coarser level of detail, which has a mesh for each of its materials.
    #[must_use]
    pub fn with_lod(
        mut self,
        parts: impl IntoIterator<Item = (Handle<Mesh>, Handle<StandardMaterial>)>,
    ) -> Self {
        self.lods.push(parts.into_iter().collect());
        self
    }

    /// Without this, the variety's `user.cast_shadow` decides, and without that, plants over 0.8 m tall cast shadows.
    #[must_use]
    pub fn casting_shadows(self, casts: bool) -> Self {
        Self { casts_shadows: Some(casts), ..self }
    }
}

/// A copy of a world's varieties, which changes only when they do.
#[derive(Component, Default)]
#[require(Converted, Outfit)]
struct Varieties(Vec<Variety>);

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct Dressing;

pub(crate) fn plugin(app: &mut App) {
    let follow_materials =
        (outfit::follow_materials::<MeshExtension>, outfit::follow_materials::<ImpostorExtension>);
    app.configure_sets(PostUpdate, Dressing.before(TransformSystems::Propagate).before(AssetEventSystems))
        .add_systems(
            PostUpdate,
            (convert::convert, outfit::dress, follow_materials).chain().in_set(Dressing),
        );
}

pub(crate) fn plugin_for<S: SwardSource>(app: &mut App) {
    app.add_systems(PostUpdate, copy_varieties::<S>.before(Dressing)).add_observer(
        |removal: On<Remove<Sward<S>>>, mut commands: Commands| {
            commands.entity(removal.entity).try_remove::<(Varieties, Converted, Outfit)>();
        },
    );
}

fn copy_varieties<S: SwardSource>(
    mut commands: Commands,
    swards: Query<(Entity, &Sward<S>, Option<&Varieties>), Changed<Sward<S>>>,
) {
    for (entity, sward, copy) in swards {
        let flora = sward.world().flora();
        if copy.is_none_or(|copy| flora.varieties().ne(&copy.0)) {
            commands.entity(entity).try_insert(Varieties(flora.varieties().cloned().collect()));
        }
    }
}
