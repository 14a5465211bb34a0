//! One plant, as a search holds it, and the best one so far.

use crate::geometry::Pose;
use crate::{Batch, Instance};
use glam::{DVec3, Vec3};

/// What the instances of one section are measured from.
#[derive(Clone, Copy)]
pub(crate) struct Home {
    pub(crate) origin: DVec3,
    id_base: Option<[i32; 2]>,
}

impl Home {
    pub(crate) fn of(batch: &Batch) -> Self {
        Self { origin: batch.origin().into(), id_base: batch.id_base() }
    }

    /// The same bits as [`Batch::position`].
    #[inline]
    pub(crate) fn position(&self, instance: &Instance) -> DVec3 {
        self.origin + Vec3::from(instance.position).as_dvec3()
    }

    #[inline]
    pub(crate) fn id(&self, instance: &Instance) -> u64 {
        self.id_base.map_or(instance.id.into(), |base| instance.wide_id(base))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Specimen {
    /// Its index among the world's recipes.
    pub(crate) variety: usize,
    pub(crate) id: u64,
    pub(crate) position: DVec3,
    pub(crate) instance: Instance,
}

impl Specimen {
    #[inline]
    pub(crate) fn new(variety: usize, home: &Home, instance: &Instance) -> Self {
        Self { variety, id: home.id(instance), position: home.position(instance), instance: *instance }
    }

    pub(crate) fn pose(&self) -> Pose {
        Pose::new(self.position, &self.instance)
    }

    /// Decides between plants at the same distance, so that no answer depends on the order of a search.
    #[inline]
    pub(crate) fn precedence(&self) -> (usize, u64) {
        (self.variety, self.id)
    }
}

/// The nearest plant so far, and the distance beyond which no other counts.
pub(crate) struct Best {
    pub(crate) plant: Option<Specimen>,
    pub(crate) limit: f64,
}

impl Best {
    #[inline]
    pub(crate) fn within(limit: f64) -> Self {
        Self { plant: None, limit }
    }

    /// Whether a plant of this variety at this distance could be better.
    #[inline]
    pub(crate) fn admits(&self, variety: usize, distance: f64) -> bool {
        distance < self.limit
            || distance == self.limit && self.plant.as_ref().is_none_or(|best| variety <= best.variety)
    }

    #[inline]
    pub(crate) fn offer(&mut self, plant: &Specimen, distance: f64) {
        let wins_a_tie = || self.plant.as_ref().is_none_or(|best| plant.precedence() < best.precedence());
        if distance < self.limit || distance == self.limit && wins_a_tie() {
            *self = Self { plant: Some(*plant), limit: distance };
        }
    }
}
