//! Lists what an edit has changed, so that nobody has to rely on the edit's own word.

use crate::{Change, Rect, Terrain};
use std::sync::{Arc, OnceLock, Weak};

/// What is left of a terrain that an edit has assigned another to: its last state, and its changes until then.
type Remains = OnceLock<(Terrain, Vec<Change>)>;

/// The changes that a terrain has had since recording began.
#[derive(Debug, Default)]
pub(crate) struct ChangeLog {
    changes: Vec<Change>,
    /// It is alive only while the recording lasts.
    remains: Weak<Remains>,
}

impl ChangeLog {
    /// Notes a change, and hands it on.
    pub(crate) fn note(&mut self, change: Change) -> Change {
        if self.remains.strong_count() > 0 && !change.is_empty() {
            self.changes.push(change);
        }
        change
    }
}

/// A snapshot of a terrain records nothing.
impl Clone for ChangeLog {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Terrain {
    /// Runs an edit, and lists its changes.
    ///
    /// Comparing with a snapshot would be simpler, but then each edit would copy the list of all tiles.
    pub(crate) fn record<T>(&mut self, edit: impl FnOnce(&mut Self) -> T) -> (T, Vec<Change>) {
        let remains = Arc::new(Remains::new());
        let ours = Arc::downgrade(&remains);
        self.log = ChangeLog { changes: Vec::new(), remains: ours.clone() };
        let outcome = edit(self);
        let log = std::mem::take(&mut self.log);
        let changes = match remains.get() {
            Some((old, changes)) if old.layout() == self.layout() => {
                changes.iter().copied().chain(old.differences(self)).collect()
            }
            None if log.remains.ptr_eq(&ours) => log.changes,
            // The edit has swapped the terrain for another and kept it, so there is nothing to compare with.
            _ => vec![Change::everything(Rect::ALL)],
        };
        (outcome, changes)
    }
}

impl Drop for Terrain {
    fn drop(&mut self) {
        if let Some(remains) = self.log.remains.upgrade() {
            remains.get_or_init(|| (self.clone(), std::mem::take(&mut self.log.changes)));
        }
    }
}
