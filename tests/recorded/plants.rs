//! The plants of a whole bake, whatever batches they came in. `xtask/platforms` uses this file too.

use crate::BakedReader;
use std::collections::BTreeMap;
use sward_runtime::{Batch, Instance};

const POSITION_TOLERANCE: f64 = 0.001;
/// For each part of a unit quaternion, and for each scale.
const POSE_TOLERANCE: f32 = 0.0001;

/// By variety and id.
#[derive(Default)]
pub struct Plants(BTreeMap<(String, u64), Plant>);

#[derive(Debug)]
struct Plant {
    position: [f64; 3],
    instance: Instance,
}

impl Plants {
    pub fn of(batches: impl Iterator<Item = Batch>) -> Self {
        let mut plants = Self::default();
        for batch in batches {
            for &instance in batch.instances() {
                let plant = Plant { position: batch.position(&instance), instance };
                plants.add(&batch.variety().name, batch.plant_id(&instance), plant);
            }
        }
        plants
    }

    pub fn read(file: &[u8]) -> Self {
        let reader = BakedReader::new(file).unwrap();
        let varieties = reader.header().varieties.clone();
        let mut plants = Self::default();
        for batch in reader.map(Result::unwrap) {
            for &instance in batch.instances() {
                let plant = Plant { position: batch.position(&instance), instance };
                plants.add(&varieties[batch.variety()].name, batch.plant_id(&instance), plant);
            }
        }
        plants
    }

    pub fn count(&self, variety: &str) -> usize {
        self.0.keys().filter(|(name, _)| name == variety).count()
    }

    /// The error tells of the first difference.
    pub fn compare(&self, recorded: &Self) -> Result<(), String> {
        if let Some(name) = self.0.keys().find(|name| !recorded.0.contains_key(name)) {
            return Err(format!("{name:?} is new"));
        }
        recorded.0.iter().try_for_each(|(name, then)| match self.0.get(name) {
            Some(now) if now.matches(then) => Ok(()),
            Some(now) => Err(format!("{name:?} was {then:?}, and is {now:?}")),
            None => Err(format!("{name:?} is gone")),
        })
    }

    fn add(&mut self, variety: &str, id: u64, plant: Plant) {
        assert!(self.0.insert((variety.to_owned(), id), plant).is_none(), "{variety} {id} is there twice");
    }
}

impl Plant {
    fn matches(&self, other: &Self) -> bool {
        let pose = |plant: &Self| plant.instance.quaternion().into_iter().chain(plant.instance.scales());
        glam::DVec3::from(self.position).distance(other.position.into()) <= POSITION_TOLERANCE
            && pose(self).zip(pose(other)).all(|(a, b)| (a - b).abs() <= POSE_TOLERANCE)
            && self.instance.rank == other.instance.rank
            && self.instance.random == other.instance.random
    }
}
