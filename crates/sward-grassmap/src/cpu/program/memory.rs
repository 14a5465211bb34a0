//! The planes of named masks and wide terms that were worked out lately.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use sward_terrain::{Rect, TileVersion};

use super::Runner;
use super::plane::{Plane, Window};
use crate::cpu::surroundings::Outlines;
use crate::expression::{Op, RIM, Step};

const MOST_BYTES: usize = 32 << 20;
/// Keeps the search short.
const MOST_ENTRIES: usize = 512;

#[derive(Debug, Default)]
pub(crate) struct Memory {
    /// The one that was used last is first.
    entries: Mutex<VecDeque<Arc<Entry>>>,
    named_masks_worked_out: AtomicU64,
}

#[derive(Debug)]
struct Entry {
    key: u128,
    window: Window,
    /// These three are all that the plane depends on. Each tile comes with its quads.
    tiles: Vec<(Rect, TileVersion)>,
    extent: Rect,
    paths: Weak<Outlines>,
    /// The first thread that needs it works it out, and the others wait for it.
    plane: OnceLock<Arc<Plane>>,
}

impl Memory {
    fn entries(&self) -> MutexGuard<'_, VecDeque<Arc<Entry>>> {
        // A panic leaves no entry half made.
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn named_masks_worked_out(&self) -> u64 {
        self.named_masks_worked_out.load(Relaxed)
    }

    /// Puts an entry first, and drops what no longer fits. Small planes outlast a large one that is newer, so the wide
    /// inputs of one mask do not drive out the results of all the others.
    fn keep(&self, entry: Arc<Entry>) {
        let mut entries = self.entries();
        entries.retain(|other| !Arc::ptr_eq(other, &entry));
        entries.push_front(entry);
        let mut room = MOST_BYTES;
        entries.retain(|entry| {
            let left = room.checked_sub(entry.window.len() * size_of::<f32>());
            room = left.unwrap_or(room);
            left.is_some()
        });
        entries.truncate(MOST_ENTRIES);
    }
}

impl Runner<'_> {
    /// A kept plane of a step that is right in a window. Outside that, it may have been made from other tiles.
    pub(super) fn recall(&self, step: &Step, window: Window) -> Option<Arc<Plane>> {
        let quads = self.quads_read(step, window).grown(self.program.rim);
        let mut entries = self.surroundings.memory.entries();
        let serves = |entry: &Arc<Entry>| {
            entry.key == step.key
                && entry.window.encloses(window)
                && entry.plane.get().is_some()
                && self.agrees(entry, quads)
        };
        let index = entries.iter().position(serves)?;
        let entry = entries.remove(index)?;
        entries.push_front(entry.clone());
        entry.plane.get().cloned()
    }

    /// Works out a step's plane over a window and keeps it, or waits for the thread that is doing so.
    pub(super) fn remember(
        &self,
        step: &Step,
        window: Window,
        work_out: impl FnOnce() -> Arc<Plane>,
    ) -> Arc<Plane> {
        let memory = &self.surroundings.memory;
        let entry = self.entry(step, window);
        let plane = entry.plane.get_or_init(|| {
            memory.named_masks_worked_out.fetch_add(u64::from(step.op == Op::Named), Relaxed);
            work_out()
        });
        let plane = plane.clone();
        memory.keep(entry);
        plane
    }

    /// The entry for just this window and these tiles. It is added if there is none.
    fn entry(&self, step: &Step, window: Window) -> Arc<Entry> {
        let quads = self.quads_read(step, window).grown(RIM);
        let mut entries = self.surroundings.memory.entries();
        let is_same = |entry: &&Arc<Entry>| {
            entry.key == step.key && entry.window == window && self.agrees(entry, quads)
        };
        if let Some(entry) = entries.iter().find(is_same) {
            return entry.clone();
        }
        let entry = Arc::new(Entry {
            key: step.key,
            window,
            tiles: self.terrain.tiles_over(quads).map(|tile| (tile.rect(), tile.version())).collect(),
            extent: self.extent,
            paths: Arc::downgrade(&self.surroundings.paths),
            plane: OnceLock::new(),
        });
        entries.push_front(entry.clone());
        entry
    }

    /// Whether an entry was made from these surroundings, and from the tiles that are now on some quads.
    fn agrees(&self, entry: &Entry, quads: Rect) -> bool {
        let mut then = entry.tiles.iter().filter(|(rect, _)| rect.intersection(quads).is_some());
        entry.extent == self.extent
            && entry.paths.as_ptr() == Arc::as_ptr(&self.surroundings.paths)
            && self
                .terrain
                .tiles_over(quads)
                .all(|tile| then.next().is_some_and(|(_, then)| then.is_of(tile)))
            && then.next().is_none()
    }

    /// Without the rim.
    fn quads_read(&self, step: &Step, window: Window) -> Rect {
        window.grown(step.reach).quads(self.detail)
    }
}
