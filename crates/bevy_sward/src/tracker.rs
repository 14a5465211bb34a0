//! Tells a game which plants are near its bodies, by messages.

use bevy::prelude::*;
use sward_runtime::{Error, TrackedPlant, Tracker, TrackerEvent, TrackerSettings};

use crate::sward::positions;
use crate::{Sward, SwardSource};

/// A [`PlantTracker`] reports the plants near each entity that has this, such as a player or a vehicle.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct NearPlants;

/// On the entity of a [`Sward`], it writes a [`PlantMessage`] as each plant enters or leaves the surroundings of the
/// [`NearPlants`] entities. When it is replaced, or it or the `Sward` is removed, all of its plants leave.
#[derive(Component, Deref)]
pub struct PlantTracker {
    #[deref]
    tracker: Tracker,
    must_flush: bool,
}

impl PlantTracker {
    /// By default, it follows the varieties that have a collider.
    pub fn new(settings: TrackerSettings) -> Result<Self, Error> {
        Ok(Self { tracker: Tracker::new(settings)?, must_flush: false })
    }

    /// As [`Tracker::set_settings`].
    pub fn set_settings(&mut self, settings: TrackerSettings) -> Result<(), Error> {
        self.tracker.set_settings(settings)
    }

    /// Has its next update report every plant, however long that takes, as after a teleport.
    pub fn flush(&mut self) {
        self.must_flush = true;
    }
}

/// A plant has entered, changed or left. Apply these in order.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct PlantMessage {
    /// The entity of its [`Sward`].
    pub sward: Entity,
    /// What happened, with the plant's variety, id, pose and collider.
    pub event: TrackerEvent,
}

/// Where a plant stands, and how it is turned and scaled.
pub fn transform_of(plant: &TrackedPlant) -> Transform {
    Transform {
        translation: bevy::math::DVec3::from(plant.position).as_vec3(),
        rotation: Quat::from_array(plant.rotation),
        scale: plant.scale.into(),
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.add_message::<PlantMessage>().add_observer(let_all_leave);
}

pub(crate) fn update<S: SwardSource>(
    mut trackers: Query<(Entity, &Sward<S>, &mut PlantTracker)>,
    bodies: Query<&GlobalTransform, With<NearPlants>>,
    mut messages: MessageWriter<PlantMessage>,
) {
    let points = positions(bodies);
    for (entity, sward, mut tracker) in &mut trackers {
        let PlantTracker { tracker, must_flush } = &mut *tracker;
        let step = if std::mem::take(must_flush) { Tracker::flush } else { Tracker::update };
        match step(tracker, sward.world(), &points) {
            Ok(events) => {
                messages
                    .write_batch(events.iter().cloned().map(|event| PlantMessage { sward: entity, event }));
            }
            Err(error) => error_once!("Plants cannot be tracked: {error}"),
        }
    }
}

pub(crate) fn start_over<S: SwardSource>(removal: On<Remove<Sward<S>>>, mut commands: Commands) {
    commands.entity(removal.entity).queue_silenced(|mut entity: EntityWorldMut| {
        let fresh = entity.get::<PlantTracker>().map(|tracker| PlantTracker::new(tracker.settings().clone()));
        if let Some(Ok(fresh)) = fresh {
            entity.insert(fresh);
        }
    });
}

fn let_all_leave(
    discard: On<Discard<PlantTracker>>,
    trackers: Query<&PlantTracker>,
    mut messages: MessageWriter<PlantMessage>,
) {
    let sward = discard.entity;
    let plants = trackers.get(sward).into_iter().flat_map(|tracker| tracker.plants());
    messages
        .write_batch(plants.map(|plant| PlantMessage { sward, event: TrackerEvent::Left(plant.clone()) }));
}
