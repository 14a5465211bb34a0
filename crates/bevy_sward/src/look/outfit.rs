//! Keeps one entity for each part of each level of each variety.
//!
//! Bevy treats such a *stand-in* as any other mesh: it picks its pipeline and puts it in the passes of every view.
//! Only the draw itself is ours, and draws all the plants of that level.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use bevy::camera::primitives::MeshAabb;
use bevy::camera::visibility::{NoFrustumCulling, RenderLayers};
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::system::SystemParam;
use bevy::ecs::world::DeferredWorld;
use bevy::light::NotShadowCaster;
use bevy::pbr::MaterialExtension;
use bevy::prelude::*;
use bevy::render::batching::NoAutomaticBatching;
use sward_render::{Detail, Outline};
use sward_runtime::hism::merge_bounds;
use sward_runtime::{Bounds, Variety};

use super::{Converted, Look, Looks, Part, Varieties};
use crate::children::OurChild;
use crate::render::{ImpostorExtension, MeshExtension, PlantMaterial};

/// How the varieties of a world are drawn.
#[derive(Component, Default)]
#[component(on_remove = despawn_stand_ins)]
pub(crate) struct Outfit {
    /// By variety. The render world shares them.
    pub dresses: Arc<BTreeMap<String, Dress>>,
    /// Whether every look has been converted, and its assets have loaded.
    is_complete: bool,
    /// Each is given once.
    warnings: HashSet<String>,
}

impl Outfit {
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    fn warn(&mut self, warning: String) {
        if self.warnings.insert(warning.clone()) {
            warn!("{warning}");
        }
    }

    /// Batches are culled by their variety's bounds. Those are left as they are, since queries go by them too, and
    /// must give the same answers as on a server that has no meshes.
    fn check_bounds(&mut self, variety: &Variety, meshes: Bounds) {
        let [low, high] = variety.bounds.map(Vec3::from);
        let slack = variety.bounds_padding + 1e-3;
        if Vec3::from(meshes[0]).cmplt(low - slack).any() || Vec3::from(meshes[1]).cmpgt(high + slack).any() {
            let name = &variety.name;
            self.warn(format!(
                "{name:?} may vanish at the edge of the picture. Give it `bounds = {meshes:?}`."
            ));
        }
    }
}

/// How one variety is drawn.
#[derive(Clone)]
pub(crate) struct Dress {
    /// Around all of its meshes.
    bounds: Bounds,
    pub stand_ins: Vec<StandIn>,
    cut: Cut,
}

/// All that a dress's stand-ins depend on.
#[derive(Clone, PartialEq)]
struct Cut {
    look: Look,
    /// How many of the look's meshes the variety has a distance for.
    lods: usize,
    has_impostor: bool,
    casts_shadows: bool,
    layers: RenderLayers,
}

#[derive(Clone, Copy)]
pub(crate) struct StandIn {
    pub entity: Entity,
    pub detail: Detail,
    pub mesh: AssetId<Mesh>,
}

/// The material that a stand-in's own was copied from.
#[derive(Component)]
pub(super) struct CopyOf(Handle<StandardMaterial>);

impl Dress {
    pub fn outline(&self) -> Outline {
        Outline::new(self.bounds, self.cut.lods)
    }

    pub fn casts_shadows(&self) -> bool {
        self.cut.casts_shadows
    }

    pub fn layers(&self) -> &RenderLayers {
        &self.cut.layers
    }

    fn despawn(&self, commands: &mut Commands) {
        self.stand_ins.iter().for_each(|stand_in| commands.entity(stand_in.entity).try_despawn());
    }
}

fn despawn_stand_ins(mut world: DeferredWorld, context: HookContext) {
    let dresses =
        world.get::<Outfit>(context.entity).map(|outfit| outfit.dresses.clone()).unwrap_or_default();
    dresses.values().for_each(|dress| dress.despawn(&mut world.commands()));
}

#[derive(SystemParam)]
pub(super) struct Tailor<'w, 's> {
    commands: Commands<'w, 's>,
    stand_ins: Query<'w, 's, (), With<CopyOf>>,
    meshes: Res<'w, Assets<Mesh>>,
    materials: Res<'w, Assets<StandardMaterial>>,
    mesh_materials: ResMut<'w, Assets<PlantMaterial<MeshExtension>>>,
    impostor_materials: ResMut<'w, Assets<PlantMaterial<ImpostorExtension>>>,
}

pub(super) fn dress(
    entities: Query<(Entity, &Varieties, Ref<Converted>, Option<&Looks>, Option<&RenderLayers>, &mut Outfit)>,
    mut mesh_events: MessageReader<AssetEvent<Mesh>>,
    mut tailor: Tailor,
) {
    let changed_meshes = changed(&mut mesh_events);
    for (entity, varieties, converted, looks, layers, mut outfit) in entities {
        let layers = layers.cloned().unwrap_or_default();
        let is_outdated = |dress: &Dress| {
            let has_new_mesh = dress.stand_ins.iter().any(|stand_in| changed_meshes.contains(&stand_in.mesh));
            dress.cut.layers != layers || has_new_mesh || !tailor.is_whole(dress)
        };
        if outfit.is_complete && !converted.is_changed() && !outfit.dresses.values().any(is_outdated) {
            continue;
        }
        let mut old = Arc::unwrap_or_clone(std::mem::take(&mut outfit.dresses));
        let mut new = BTreeMap::new();
        outfit.is_complete = !converted.is_busy();
        for variety in &varieties.0 {
            let name = &variety.name;
            let look = looks.and_then(|looks| looks.get(name)).or(converted.get(name));
            if look.is_none() && !converted.is_busy() {
                outfit.warn(format!(
                    "{name:?} is not drawn, since it is in neither `PlantMeshes` nor `Looks`."
                ));
                continue;
            }
            let Some((look, bounds)) = look.and_then(|look| Some((look, tailor.bounds_of(look)?))) else {
                // The old dress serves until the new one's assets are there.
                outfit.is_complete = false;
                new.extend(old.remove_entry(name));
                continue;
            };
            if !converted.is_busy() {
                outfit.check_bounds(variety, bounds);
            }
            let cut = Cut::new(variety, look, bounds, layers.clone());
            let fits = old.get(name).is_some_and(|dress| dress.cut == cut && tailor.is_whole(dress));
            let kept = fits.then(|| old.remove(name)).flatten();
            let stand_ins = kept.map_or_else(|| tailor.spawn_all(entity, &cut), |dress| dress.stand_ins);
            new.insert(name.clone(), Dress { bounds, stand_ins, cut });
        }
        // A world has no varieties while its vegetation loads.
        for name in looks.iter().filter(|_| !varieties.0.is_empty()).flat_map(|looks| looks.0.keys()) {
            if varieties.0.iter().all(|variety| variety.name != *name) {
                outfit.warn(format!("`Looks` names {name:?}, which is no variety."));
            }
        }
        old.values().for_each(|dress| dress.despawn(&mut tailor.commands));
        new.retain(|_, dress| !dress.stand_ins.is_empty());
        outfit.dresses = Arc::new(new);
    }
}

impl Cut {
    fn new(variety: &Variety, look: &Look, [_, top]: Bounds, layers: RenderLayers) -> Self {
        Self {
            look: look.clone(),
            lods: look.lods.len().min(variety.lod.len() + 1),
            has_impostor: variety.impostor.is_some(),
            casts_shadows: look.casts_shadows.unwrap_or_else(|| sward_scene::casts_shadow(variety, top[1])),
            layers,
        }
    }
}

impl Tailor<'_, '_> {
    /// The game may have despawned the world's children.
    fn is_whole(&self, dress: &Dress) -> bool {
        dress.stand_ins.iter().all(|stand_in| self.stand_ins.contains(stand_in.entity))
    }

    /// `None` until all of the look's meshes and materials have loaded.
    fn bounds_of(&self, look: &Look) -> Option<Bounds> {
        let has_material = |(_, material): &Part| self.materials.contains(material);
        let quad = look.impostor.as_ref().map(|impostor| &impostor.quad);
        if !look.lods.iter().flatten().chain(quad).all(has_material) {
            return None;
        }
        let mut bounds = None;
        for (mesh, _) in look.lods.iter().flatten() {
            let Some(aabb) = self.meshes.get(mesh)?.get_aabb() else { continue };
            let corners = [aabb.min().into(), aabb.max().into()];
            bounds = Some(merge_bounds(bounds.unwrap_or(corners), corners));
        }
        Some(bounds.unwrap_or_default())
    }

    fn spawn_all(&mut self, parent: Entity, cut: &Cut) -> Vec<StandIn> {
        let lods = &cut.look.lods[..cut.lods];
        let mut levels =
            Vec::from_iter(lods.iter().enumerate().map(|(lod, parts)| (Detail::Mesh(lod), parts)));
        if cut.has_impostor && cut.look.impostor.is_none() {
            levels.extend(cut.look.lods.last().map(|parts| (Detail::Impostor, parts)));
        }
        let extension = MeshExtension { cross_fades: cut.lods > 1 || cut.has_impostor };
        let mut stand_ins = Vec::new();
        for (detail, parts) in levels {
            for part in parts {
                let material = self.mesh_materials.add(extended(&self.materials, part, extension));
                stand_ins.push(self.spawn(parent, cut, detail, part, material));
            }
        }
        if let Some(impostor) = cut.look.impostor.as_ref().filter(|_| cut.has_impostor) {
            let material = extended(&self.materials, &impostor.quad, impostor.pictures.clone());
            let material = self.impostor_materials.add(material);
            stand_ins.push(self.spawn(parent, cut, Detail::Impostor, &impostor.quad, material));
        }
        stand_ins
    }

    fn spawn(
        &mut self,
        parent: Entity,
        cut: &Cut,
        detail: Detail,
        (mesh, original): &Part,
        material: Handle<impl Material>,
    ) -> StandIn {
        let mut entity = self.commands.spawn((
            Name::new("Plants"),
            OurChild,
            ChildOf(parent),
            Mesh3d(mesh.clone()),
            MeshMaterial3d(material),
            CopyOf(original.clone()),
            cut.layers.clone(),
            NoFrustumCulling,
            NoAutomaticBatching,
        ));
        entity.insert_if(NotShadowCaster, || !cut.casts_shadows);
        StandIn { entity: entity.id(), detail, mesh: mesh.id() }
    }
}

fn extended<E: MaterialExtension>(
    materials: &Assets<StandardMaterial>,
    (_, material): &Part,
    extension: E,
) -> PlantMaterial<E> {
    PlantMaterial { base: materials.get(material).cloned().unwrap_or_default(), extension }
}

pub(super) fn follow_materials<E: MaterialExtension>(
    stand_ins: Query<(&CopyOf, &MeshMaterial3d<PlantMaterial<E>>)>,
    mut events: MessageReader<AssetEvent<StandardMaterial>>,
    originals: Res<Assets<StandardMaterial>>,
    mut copies: ResMut<Assets<PlantMaterial<E>>>,
) {
    let changed = changed(&mut events);
    for (CopyOf(original), copy) in stand_ins {
        if changed.contains(&original.id())
            && let Some(original) = originals.get(original)
            && let Some(mut copy) = copies.get_mut(copy)
        {
            copy.base = original.clone();
        }
    }
}

fn changed<A: Asset>(events: &mut MessageReader<AssetEvent<A>>) -> Vec<AssetId<A>> {
    events
        .read()
        .filter_map(|event| if let AssetEvent::Modified { id } = event { Some(*id) } else { None })
        .collect()
}
