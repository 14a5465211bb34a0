//! A runtime as a component, and its tick.

use bevy::prelude::*;
use bevy::tasks::{AsyncComputeTaskPool, TaskPool};
use sward_runtime::{
    Budgets, Error, Event, Quality, Runtime, RuntimeSettings, Task, Terrain, Threads, World,
};

use crate::SwardSource;
use crate::ground::Patches;
use crate::look::Outfit;
use crate::scene::{MadeOf, Wanted};

/// Plants are kept around each entity that has this, which is usually a camera.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct Viewer;

/// A world of plants, which grows around the [`Viewer`]s. Despawning its entity frees all of it.
///
/// The world's coordinates are Bevy's, so leave the entity's `Transform` as it is. Its `Visibility` and
/// `RenderLayers` apply to the plants.
#[derive(Component)]
#[require(Transform, Visibility)]
pub struct Sward<S: SwardSource = Terrain> {
    runtime: Runtime<S>,
    /// What the renderer has not heard yet. It is `None` until a renderer has asked for the first time.
    unsent: Option<Vec<Event>>,
    pub(crate) made_of: MadeOf,
    is_ready: bool,
}

impl<S: SwardSource> Sward<S> {
    /// With the settings of [`RuntimeSettings::open_world`].
    pub fn new(world: World<S>) -> Self {
        Self::with_settings(world, RuntimeSettings::open_world()).expect("the preset is valid")
    }

    /// [`Threads::Auto`] stands for Bevy's `AsyncComputeTaskPool`.
    pub fn with_settings(world: World<S>, mut settings: RuntimeSettings) -> Result<Self, Error> {
        if matches!(settings.threads, Threads::Auto) {
            settings.threads = Threads::host(|task: Task| {
                AsyncComputeTaskPool::get_or_init(TaskPool::default).spawn(async { task.run() }).detach();
            });
        }
        Ok(Self {
            runtime: Runtime::new(world, settings)?,
            unsent: None,
            made_of: default(),
            is_ready: false,
        })
    }

    /// For queries, and for reading the ground.
    pub fn world(&self) -> &World<S> {
        self.runtime.world()
    }

    /// For edits and felling. The plants follow over the next frames.
    pub fn world_mut(&mut self) -> &mut World<S> {
        self.is_ready = false;
        self.runtime.world_mut()
    }

    /// Whether, as of the last frame, there is a viewer, all plants around the viewers have grown, and their meshes and
    /// the [`Ground`](crate::Ground) are made. Bevy may still be compiling their pipelines.
    ///
    /// It is false until the entity's [`SwardScene`](crate::SwardScene) and [`SwardVegetation`](crate::SwardVegetation)
    /// are in place, and stays false if one of them, or an asset of a [`Look`](crate::Look), never arrives.
    pub fn is_ready(&self) -> bool {
        self.is_ready
    }

    /// For its status, its counters and its batches, and for picking what a camera sees.
    pub fn runtime(&self) -> &Runtime<S> {
        &self.runtime
    }

    /// As [`Runtime::set_quality`].
    pub fn set_quality(&mut self, quality: Quality) -> Result<(), Error> {
        self.is_ready = false;
        self.runtime.set_quality(quality)
    }

    /// As [`Runtime::set_budgets`].
    pub fn set_budgets(&mut self, budgets: Budgets) -> Result<(), Error> {
        self.runtime.set_budgets(budgets)
    }

    /// Builds all that is missing around these points before it returns, as on a loading screen or for a teleport.
    pub fn flush(&mut self, viewers: &[Vec3]) -> Result<(), Error> {
        let viewers = Vec::from_iter(viewers.iter().map(|viewer| viewer.as_dvec3().to_array()));
        self.runtime.flush(&viewers)?.for_each(|event| pass_on(event, &mut self.unsent));
        Ok(())
    }

    /// The events since the last call. `None` on the first call, when all the live batches are news.
    pub(crate) fn take_events(&mut self) -> Option<Vec<Event>> {
        self.unsent.replace(Vec::new())
    }
}

pub(crate) fn tick<S: SwardSource>(
    mut swards: Query<(Entity, &mut Sward<S>, &GlobalTransform, Option<&Outfit>, Option<&Patches>)>,
    viewers: Query<&GlobalTransform, With<Viewer>>,
    wanted: Wanted,
) {
    let viewers = positions(viewers);
    for (entity, mut sward, transform, outfit, patches) in &mut swards {
        if *transform != GlobalTransform::IDENTITY {
            warn_once!(
                "Plants do not follow the transform of a `Sward`. Set the terrain's `origin` instead."
            );
        }
        // A tick is no edit, so `Changed<Sward>` means that a system has had the world in its hands.
        let Sward { runtime, unsent, made_of, is_ready } = sward.bypass_change_detection();
        match runtime.tick(&viewers) {
            Ok(events) => events.for_each(|event| pass_on(event, unsent)),
            Err(error) => error_once!("Plants cannot grow: {error}"),
        }
        let is_drawable = outfit.is_none_or(Outfit::is_complete) && patches.is_none_or(Patches::is_complete);
        let has_grown = !viewers.is_empty() && runtime.status().is_complete();
        *is_ready = has_grown && is_drawable && wanted.is_in_place(entity, made_of);
    }
}

/// In the form that the runtime takes. One that is not finite is left out, so that the others are still served.
pub(crate) fn positions<'a>(transforms: impl IntoIterator<Item = &'a GlobalTransform>) -> Vec<[f64; 3]> {
    let mut positions = Vec::new();
    for position in transforms.into_iter().map(GlobalTransform::translation) {
        if position.is_finite() {
            positions.push(position.as_dvec3().into());
        } else {
            warn_once!("A `Viewer` or `NearPlants` at {position} is left out.");
        }
    }
    positions
}

fn pass_on(event: Event, unsent: &mut Option<Vec<Event>>) {
    match (event, unsent) {
        (Event::Failed { variety, error, .. }, _) => error!("A batch of {variety:?} was not built: {error}"),
        (Event::GpuLost { reason, .. }, _) => warn!("The CPU now draws the grass maps: {reason}"),
        (event, Some(unsent)) => unsent.push(event),
        (_, None) => {}
    }
}
