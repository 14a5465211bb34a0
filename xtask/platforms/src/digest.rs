//! A hash of exact bytes, which is worked out alike on every platform.

use bytemuck::NoUninit;
use fnv::FnvHasher;
use std::hash::Hasher;
use sward_runtime::{Batch, Found};

#[derive(Default)]
pub struct Digest(FnvHasher);

impl Digest {
    pub fn add<T: NoUninit>(&mut self, values: &[T]) {
        self.0.write(&(values.len() as u64).to_le_bytes());
        self.0.write(bytemuck::cast_slice(values));
    }

    /// The batches may come in any order.
    pub fn add_batches<'a>(&mut self, batches: impl IntoIterator<Item = &'a Batch>) {
        let mut batches: Vec<_> = batches.into_iter().collect();
        batches.sort_by_key(|batch| batch.id());
        for batch in batches {
            self.add(batch.variety().name.as_bytes());
            self.add(&batch.origin());
            self.add(batch.instances());
        }
    }

    pub fn add_found(&mut self, plant: &Found) {
        self.add(plant.variety.as_bytes());
        self.add(&[plant.id]);
        self.add(&plant.position);
        self.add(&plant.rotation);
        self.add(&plant.scale);
        self.add(&[plant.distance]);
    }
}

impl PartialEq for Digest {
    fn eq(&self, other: &Self) -> bool {
        self.0.finish() == other.0.finish()
    }
}

impl std::fmt::Display for Digest {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:016x}", self.0.finish())
    }
}
