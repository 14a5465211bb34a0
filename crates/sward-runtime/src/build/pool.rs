//! Keeps the buffers of dropped batches, because fresh pages cost more than growing the plants does.

use super::lock;
use crate::{Instance, Tree};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, Weak};

/// The memory of one batch.
pub(crate) struct Buffers {
    pub(crate) instances: Vec<Instance>,
    pub(crate) tree: Tree,
    home: Weak<Pool>,
}

impl Buffers {
    pub(crate) fn bytes(&self) -> usize {
        self.instances.capacity() * size_of::<Instance>() + self.tree.bytes()
    }
}

impl Drop for Buffers {
    fn drop(&mut self) {
        let Some(pool) = self.home.upgrade() else { return };
        let (mut shelf, bytes) = (lock(&pool.shelf), self.bytes());
        if shelf.bytes + bytes <= shelf.limit && shelf.spare.len() < Pool::MOST_BUFFERS {
            shelf.bytes += bytes;
            let (instances, tree) = (std::mem::take(&mut self.instances), std::mem::take(&mut self.tree));
            shelf.spare.push_back(Self { instances, tree, home: Weak::new() });
        }
    }
}

pub(crate) struct Pool {
    /// Capacities are rounded up to this many significant bits. More waste less memory, and fewer are reused more.
    precision: u32,
    shelf: Mutex<Shelf>,
}

struct Shelf {
    /// Oldest first.
    spare: VecDeque<Buffers>,
    bytes: usize,
    limit: usize,
}

impl Pool {
    /// About what a teleport frees and needs again.
    const MOST_BYTES: usize = 64 << 20;
    /// Keeps the search for a buffer short.
    const MOST_BUFFERS: usize = 1024;
    /// A buffer for fewer is less than a page, and the allocator has one at hand sooner than the pool would.
    const FEWEST_INSTANCES: usize = 128;

    pub(crate) fn new(precision: u32) -> Arc<Self> {
        let shelf = Shelf { spare: VecDeque::new(), bytes: 0, limit: Self::MOST_BYTES };
        Arc::new(Self { precision, shelf: Mutex::new(shelf) })
    }

    /// Empty buffers with room for so many instances.
    pub(crate) fn take(self: &Arc<Self>, instances: usize) -> Buffers {
        if instances < Self::FEWEST_INSTANCES {
            return Buffers {
                instances: Vec::with_capacity(instances),
                tree: Tree::default(),
                home: Weak::new(),
            };
        }
        let capacity = instances.next_multiple_of((instances.next_power_of_two() >> self.precision).max(1));
        let fits = instances..=capacity.max(instances + instances / 4);
        let mut shelf = lock(&self.shelf);
        // The newest is the likeliest to be in the cache.
        let found = shelf.spare.iter().rposition(|spare| fits.contains(&spare.instances.capacity()));
        let home = Arc::downgrade(self);
        if let Some(mut buffers) = found.and_then(|index| shelf.remove(index)) {
            buffers.instances.clear();
            buffers.home = home;
            return buffers;
        }
        // The oldest make way, so that the allocator can hand out their pages again. Doing it here, on a worker, means that
        // a tick seldom has to free anything.
        let enough = shelf.bytes.saturating_sub(capacity * size_of::<Instance>());
        let oldest: Vec<_> =
            std::iter::from_fn(|| (shelf.bytes > enough).then(|| shelf.remove(0))?).collect();
        drop(shelf);
        drop(oldest);
        Buffers { instances: Vec::with_capacity(capacity), tree: Tree::default(), home }
    }

    pub(crate) fn bytes(&self) -> usize {
        lock(&self.shelf).bytes
    }

    /// Keeps no more than this from now on.
    pub(crate) fn limit(&self, bytes: usize) {
        let mut shelf = lock(&self.shelf);
        shelf.limit = bytes.min(Self::MOST_BYTES);
        while shelf.bytes > shelf.limit {
            shelf.remove(0);
        }
    }
}

impl Shelf {
    fn remove(&mut self, index: usize) -> Option<Buffers> {
        self.spare.remove(index).inspect(|buffers| self.bytes -= buffers.bytes())
    }
}
