//! The planes of named masks and wide terms that were worked out lately.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use sward_terrain::{Rect, Tile, TileVersion};

use super::Runner;
use super::plane::{Plane, Window};
use crate::cpu::surroundings::Outlines;
use crate::expression::{Op, Step};

const MOST_BYTES: usize = 32 << 20;
/// Keeps the search short.
const MOST_ENTRIES: usize = 512;

/// The first thread that needs the plane works it out, and the others wait for it.
pub(super) type Cell = Arc<OnceLock<Arc<Plane>>>;

#[derive(Debug, Default)]
pub(crate) struct Memory {
    /// The one that was used last is first.
    entries: Mutex<VecDeque<Entry>>,
    named_masks_worked_out: AtomicU64,
}

#[derive(Debug)]
struct Entry {
    key: u128,
    window: Window,
    /// These three are all that the plane depends on.
    tiles: Vec<TileVersion>,
    extent: Rect,
    paths: Weak<Outlines>,
    cell: Cell,
}

impl Memory {
    fn entries(&self) -> MutexGuard<'_, VecDeque<Entry>> {
        // A panic leaves no entry half made.
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn named_masks_worked_out(&self) -> u64 {
        self.named_masks_worked_out.load(Relaxed)
    }
}

impl Runner<'_> {
    /// The cell of a step's plane over a window or a wider one, with that window. It is empty if none was kept.
    pub(super) fn remembered(&self, step: &Step, window: Window) -> (Cell, Window) {
        let memory = &self.surroundings.memory;
        let mut entries = memory.entries();
        let serves = |entry: &Entry| {
            entry.key == step.key && entry.window.encloses(window) && self.is_current(entry, step)
        };
        let entry = entries.iter().position(serves).and_then(|index| entries.remove(index));
        let is_new = entry.is_none();
        let entry = entry.unwrap_or_else(|| Entry {
            key: step.key,
            window,
            tiles: self.tiles_read(step, window).map(Tile::version).collect(),
            extent: self.extent,
            paths: Arc::downgrade(&self.surroundings.paths),
            cell: Cell::default(),
        });
        let found = (entry.cell.clone(), entry.window);
        entries.push_front(entry);
        if is_new {
            memory.named_masks_worked_out.fetch_add(u64::from(step.op == Op::Named), Relaxed);
            let mut bytes = 0;
            let kept = entries.iter().take(MOST_ENTRIES).take_while(|entry| {
                bytes += entry.window.len() * size_of::<f32>();
                bytes <= MOST_BYTES
            });
            let kept = kept.count();
            entries.truncate(kept);
        }
        found
    }

    fn is_current(&self, entry: &Entry, step: &Step) -> bool {
        let mut versions = entry.tiles.iter();
        entry.extent == self.extent
            && entry.paths.as_ptr() == Arc::as_ptr(&self.surroundings.paths)
            && self
                .tiles_read(step, entry.window)
                .all(|tile| versions.next().is_some_and(|then| then.is_of(tile)))
            && versions.next().is_none()
    }

    fn tiles_read(&self, step: &Step, window: Window) -> impl Iterator<Item = &Tile> {
        self.terrain.tiles_over(window.grown(step.reach).quads(self.detail).grown(crate::mask::RIM))
    }
}
