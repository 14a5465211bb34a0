//! The plants of one variety that the host has been told of. Every event comes from here, so they always fit each other.

use super::{TrackedPlant, TrackerEvent};
use crate::recipe::Recipe;
use crate::world::Home;
use crate::{Collider, Instance};
use std::collections::BTreeMap;
use std::sync::Arc;

pub(super) struct Told {
    pub(super) name: Arc<str>,
    collider: Option<Collider>,
    cover: f32,
    plants: BTreeMap<u64, Entry>,
    /// Plants that have lost their plot in this update. They leave at its end, unless a plot has claimed them.
    orphans: Vec<u64>,
}

struct Entry {
    plant: TrackedPlant,
    /// The key of the watched plot that it stands in.
    plot: Option<usize>,
}

impl Told {
    pub(super) fn new(name: Arc<str>) -> Self {
        Self { name, collider: None, cover: 0.0, plants: BTreeMap::new(), orphans: Vec::new() }
    }

    pub(super) fn plants(&self) -> impl ExactSizeIterator<Item = &TrackedPlant> {
        self.plants.values().map(|entry| &entry.plant)
    }

    pub(super) fn has(&self, id: u64) -> bool {
        self.plants.contains_key(&id)
    }

    /// Takes the variety's collider and cover.
    pub(super) fn restyle(&mut self, recipe: &Recipe, events: &mut Vec<TrackerEvent>) {
        let (collider, cover) = (recipe.variety.collider, recipe.variety.cover);
        if (collider, cover) == (self.collider, self.cover) {
            return;
        }
        self.collider = collider;
        self.cover = cover;
        for Entry { plant, .. } in self.plants.values_mut() {
            plant.collider = collider.map(|collider| collider.scaled(plant.scale));
            plant.cover = cover;
            events.push(TrackerEvent::Changed(plant.clone()));
        }
    }

    /// Notes that a plant stands in a plot, and tells of it if that is news.
    pub(super) fn tell(
        &mut self,
        plot: usize,
        home: &Home,
        instance: &Instance,
        events: &mut Vec<TrackerEvent>,
    ) {
        let scale = instance.scales();
        let plant = TrackedPlant {
            variety: self.name.clone(),
            id: home.id(instance),
            position: home.position(instance).into(),
            rotation: instance.quaternion(),
            scale,
            collider: self.collider.map(|collider| collider.scaled(scale)),
            cover: self.cover,
        };
        match self.plants.insert(plant.id, Entry { plant: plant.clone(), plot: Some(plot) }) {
            None => events.push(TrackerEvent::Entered(plant)),
            Some(old) if old.plant != plant => events.push(TrackerEvent::Changed(plant)),
            Some(_) => {}
        }
    }

    /// Notes that a plot no longer holds a plant. One that has moved to another plot stays.
    pub(super) fn release(&mut self, plot: usize, id: u64) {
        if self.plants.get_mut(&id).and_then(|entry| entry.plot.take_if(|its| *its == plot)).is_some() {
            self.orphans.push(id);
        }
    }

    pub(super) fn dismiss_orphans(&mut self, events: &mut Vec<TrackerEvent>) {
        for id in self.orphans.drain(..) {
            if self.plants.get(&id).is_some_and(|entry| entry.plot.is_none()) {
                events.extend(self.plants.remove(&id).map(|entry| TrackerEvent::Left(entry.plant)));
            }
        }
    }

    pub(super) fn dismiss_all(self, events: &mut Vec<TrackerEvent>) {
        events.extend(self.plants.into_values().map(|entry| TrackerEvent::Left(entry.plant)));
    }
}
