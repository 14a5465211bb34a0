use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use crate::Plant;
use crate::id_map::IdMap;

const BUCKET_METRES: f64 = 32.0;

/// A bucket's z and then its x, so that a row of buckets is one range of keys.
type Key = (i32, i32);

/// One variety's plants, in squares of the map.
#[derive(Clone, Debug)]
pub(crate) struct Buckets {
    pub name: Arc<str>,
    pub len: usize,
    /// It grows with each plant, and shrinks only when the last one goes.
    pub bounds: Option<[[f64; 2]; 2]>,
    /// Loose in the same way.
    pub max_scale: f32,
    /// Hashed, so that finding one costs the same among any number.
    buckets: HashMap<Key, IdMap<Plant>>,
    /// The same keys in order, for areas.
    keys: BTreeSet<Key>,
}

impl Buckets {
    pub fn new(name: Arc<str>) -> Self {
        Self { name, len: 0, bounds: None, max_scale: 0.0, buckets: HashMap::new(), keys: BTreeSet::new() }
    }

    pub fn get(&self, id: u32, position: [f64; 2]) -> Option<&Plant> {
        self.buckets.get(&key(position))?.get(id)
    }

    pub fn insert(&mut self, id: u32, plant: Plant) {
        let at = plant.position;
        let [min, max] = self.bounds.unwrap_or([at; 2]);
        self.bounds =
            Some([[0, 1].map(|axis| min[axis].min(at[axis])), [0, 1].map(|axis| max[axis].max(at[axis]))]);
        self.max_scale = plant.scale.into_iter().fold(self.max_scale, f32::max);
        let bucket = self.buckets.entry(key(at)).or_default();
        if bucket.is_empty() {
            self.keys.insert(key(at));
        }
        bucket.insert(id, plant);
        self.len += 1;
    }

    pub fn remove(&mut self, id: u32, position: [f64; 2]) -> Option<Plant> {
        let Entry::Occupied(mut bucket) = self.buckets.entry(key(position)) else { return None };
        let plant = bucket.get_mut().remove(id)?;
        if bucket.get().is_empty() {
            self.keys.remove(&bucket.remove_entry().0);
        }
        self.len -= 1;
        if self.len == 0 {
            (self.bounds, self.max_scale) = (None, 0.0);
        }
        Some(plant)
    }

    /// In no fixed order.
    pub fn iter(&self) -> impl Iterator<Item = &(u32, Plant)> {
        self.buckets.values().flat_map(|bucket| bucket.iter_from(0))
    }

    pub fn snapshot(&self, min: [f64; 2], max: [f64; 2]) -> Snapshot {
        let mut buckets = Vec::new();
        let (first, last) = (key(min), key(max));
        let mut next_row = (min[0] < max[0] && min[1] < max[1]).then_some(first.0);
        // Rows with no bucket are jumped over, so a vast area costs no more than the buckets in it.
        while let Some(&(z, _)) = next_row.and_then(|z| self.keys.range((z, first.1)..=last).next()) {
            let row = self.keys.range((z, first.1)..=(z, last.1));
            buckets.extend(row.map(|key| self.buckets[key].clone()));
            next_row = (z < last.0).then(|| z + 1);
        }
        Snapshot { buckets, min, max }
    }
}

fn key([x, z]: [f64; 2]) -> Key {
    ((z / BUCKET_METRES).floor() as i32, (x / BUCKET_METRES).floor() as i32)
}

/// One variety's plants in an area, as they were when it was taken. It shares most of their memory, and
/// can be sent to another thread. The default is empty.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    buckets: Vec<IdMap<Plant>>,
    min: [f64; 2],
    max: [f64; 2],
}

impl Snapshot {
    /// Each plant with its id. The order depends only on which plants there are, not on how they came.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &Plant)> {
        let inside = |plant: &Plant| {
            (0..2).all(|axis| (self.min[axis]..self.max[axis]).contains(&plant.position[axis]))
        };
        self.buckets
            .iter()
            .flat_map(|bucket| bucket.iter_from(0))
            .filter(move |(_, plant)| inside(plant))
            .map(|(id, plant)| (*id, plant))
    }

    /// Whether it has no plant.
    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }
}
