//! Meshes of a terrain, finer near the viewers, which follow its edits.

mod patch;
mod square;

use std::collections::{HashMap, HashSet};

use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::RenderLayers;
use bevy::math::DVec3;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use sward_runtime::{Rect, Terrain};
use sward_scene::Palette;

use crate::children::OurChild;
use crate::look::matte;
use crate::sward::positions;
use crate::{Sward, Viewer};
use patch::Patch;
use square::Square;

/// The quads by which a viewer must move before the patches are chosen anew.
const SLACK: f64 = 16.0;

/// Draws the [`Terrain`] of a [`Sward`] on the same entity, with its holes and in the scene's colours. The meshes are
/// children of the entity, and are made off the frame.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default)]
#[require(Patches)]
pub struct Ground {
    material: Option<Handle<StandardMaterial>>,
}

impl Ground {
    /// The meshes' vertex colours multiply the material's own. Their UVs are the world's x and z, in metres.
    pub fn with_material(material: Handle<StandardMaterial>) -> Self {
        Self { material: Some(material) }
    }
}

/// All that a set of patches is made from.
#[derive(Clone)]
struct Survey {
    terrain: Terrain,
    palette: Palette,
    viewers: Vec<[f64; 3]>,
}

/// One step from a set of patches to the next. It is taken at once, so the ground never has a gap.
struct Step {
    kept: HashSet<Square>,
    made: Vec<(Square, Patch)>,
}

#[derive(Component, Default)]
pub(crate) struct Patches {
    shown: HashMap<Square, Entity>,
    /// What `shown` is made from, once `task` is done.
    survey: Option<Survey>,
    task: Option<Task<Step>>,
    /// Whether the world may have changed since the survey.
    is_outdated: bool,
    /// What the patches have been given.
    style: Option<(Handle<StandardMaterial>, RenderLayers)>,
}

impl Patches {
    pub fn is_complete(&self) -> bool {
        self.task.is_none()
    }

    fn clear(&mut self, commands: &mut Commands) {
        std::mem::take(self).shown.into_values().for_each(|patch| commands.entity(patch).try_despawn());
    }
}

#[derive(Resource)]
struct Plain(Handle<StandardMaterial>);

impl FromWorld for Plain {
    fn from_world(world: &mut World) -> Self {
        Self(world.add_asset(matte()))
    }
}

pub(crate) fn plugin(app: &mut App) {
    let systems = (show, survey).chain().before(TransformSystems::Propagate).before(AssetEventSystems);
    app.init_resource::<Plain>().add_systems(PostUpdate, systems).add_observer(clear);
}

fn clear(removal: On<Remove<(Ground, Sward)>>, mut patches: Query<&mut Patches>, mut commands: Commands) {
    if let Ok(mut patches) = patches.get_mut(removal.entity) {
        patches.clear(&mut commands);
    }
}

fn survey(
    grounds: Query<(Ref<Sward>, &mut Patches), With<Ground>>,
    viewers: Query<&GlobalTransform, With<Viewer>>,
) {
    let viewers = positions(viewers);
    for (sward, mut patches) in grounds {
        patches.is_outdated |= sward.is_changed();
        let has_moved = patches.survey.as_ref().is_none_or(|survey| !survey.serves(&viewers));
        if patches.task.is_some() || !(patches.is_outdated || has_moved) {
            continue;
        }
        let colors = sward.made_of.scene.as_ref().map(|scene| scene.colors.clone()).unwrap_or_default();
        let survey = Survey {
            terrain: sward.world().terrain().clone(),
            palette: Palette::new(sward.world(), &colors),
            viewers: viewers.clone(),
        };
        let old = patches.survey.replace(survey.clone());
        let shown = patches.shown.keys().copied().collect();
        patches.task = Some(AsyncComputeTaskPool::get().spawn(async move { survey.step(old, shown) }));
        patches.is_outdated = false;
    }
}

fn show(
    mut commands: Commands,
    grounds: Query<(Entity, &Ground, Option<&RenderLayers>, &mut Patches)>,
    mut meshes: ResMut<Assets<Mesh>>,
    plain: Res<Plain>,
    alive: Query<(), With<OurChild>>,
) {
    for (parent, ground, layers, mut patches) in grounds {
        // The game may have despawned the world's children.
        if !patches.shown.values().all(|&patch| alive.contains(patch)) {
            patches.clear(&mut commands);
        }
        let style =
            (ground.material.as_ref().unwrap_or(&plain.0).clone(), layers.cloned().unwrap_or_default());
        let components = (MeshMaterial3d(style.0.clone()), style.1.clone());
        if patches.style.as_ref() != Some(&style) {
            patches
                .shown
                .values()
                .for_each(|&patch| _ = commands.entity(patch).try_insert(components.clone()));
            patches.style = Some(style);
        }
        let Some(Step { kept, made }) = patches.task.as_mut().and_then(check_ready) else { continue };
        patches.task = None;
        for (_, patch) in patches.shown.extract_if(|square, _| !kept.contains(square)) {
            commands.entity(patch).try_despawn();
        }
        for (square, Patch { corner, mesh }) in made {
            let place = (OurChild, ChildOf(parent), Transform::from_translation(corner));
            let patch =
                commands.spawn((Name::new("Ground"), place, Mesh3d(meshes.add(mesh)), components.clone()));
            patches.shown.insert(square, patch.id());
        }
    }
}

impl Survey {
    fn serves(&self, viewers: &[[f64; 3]]) -> bool {
        let slack = SLACK * self.terrain.layout().settings().spacing.into_iter().fold(f64::MAX, f64::min);
        let is_near = |(a, b): (&[f64; 3], &[f64; 3])| DVec3::from(*a).distance((*b).into()) < slack;
        viewers.len() == self.viewers.len() && viewers.iter().zip(&self.viewers).all(is_near)
    }

    fn step(&self, old: Option<Self>, shown: HashSet<Square>) -> Step {
        let changes = old.map_or(vec![Rect::ALL], |old| self.changes_since(&old));
        let is_current = |square: &Square| {
            shown.contains(square) && changes.iter().all(|&rect| square.reads().intersection(rect).is_none())
        };
        let (kept, due): (Vec<_>, Vec<_>) =
            Square::around(&self.terrain, &self.viewers).into_iter().partition(is_current);
        let make = |square: Square| Some((square, Patch::new(&self.terrain, &self.palette, square)?));
        Step { kept: kept.into_iter().collect(), made: due.into_iter().filter_map(make).collect() }
    }

    /// The quads of the tiles that have come, gone or been edited.
    fn changes_since(&self, old: &Self) -> Vec<Rect> {
        if self.palette != old.palette || self.terrain.extent() != old.terrain.extent() {
            return vec![Rect::ALL];
        }
        let missing = |from: &Terrain, within: &Terrain| {
            let others =
                from.tiles().filter(|tile| within.get_tile(tile.index()).is_none_or(|it| !it.ptr_eq(tile)));
            Vec::from_iter(others.map(|tile| tile.rect()))
        };
        [missing(&self.terrain, &old.terrain), missing(&old.terrain, &self.terrain)].concat()
    }
}
