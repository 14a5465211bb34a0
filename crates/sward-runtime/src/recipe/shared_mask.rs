//! A grass type's mask, as its varieties hold it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use sward_grassmap::Mask;

/// Cheap to clone, to compare and to sort.
#[derive(Clone, Debug)]
pub(crate) struct SharedMask {
    mask: Arc<Mask>,
    key: u64,
}

impl SharedMask {
    pub(super) fn new(mask: Mask) -> Self {
        let mut hasher = DefaultHasher::new();
        mask.hash(&mut hasher);
        Self { mask: Arc::new(mask), key: hasher.finish() }
    }

    /// Sorting by it brings equal masks together.
    pub(crate) fn key(&self) -> u64 {
        self.key
    }
}

impl PartialEq for SharedMask {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key && (Arc::ptr_eq(&self.mask, &other.mask) || self.mask == other.mask)
    }
}

impl std::ops::Deref for SharedMask {
    type Target = Mask;

    fn deref(&self) -> &Mask {
        &self.mask
    }
}
