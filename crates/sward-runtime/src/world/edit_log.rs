//! A world's latest edits, which any number of trackers read without changing the world.

use super::Mark;
use std::collections::VecDeque;
use std::sync::{Arc, Weak};

/// A reader that falls further behind than this looks at all of its plants again.
const MOST_MARKS: usize = 4096;

/// Keeps marks only while there is a bookmark into it, so a world by itself does not grow.
#[derive(Default)]
pub(crate) struct EditLog {
    token: Arc<()>,
    /// Oldest first.
    marks: VecDeque<Mark>,
    /// How many marks and floras there have ever been.
    marked: u64,
    floras: u64,
}

/// How far one reader has read. The default is in no log.
#[derive(Default)]
pub(crate) struct Bookmark {
    token: Weak<()>,
    marked: u64,
    floras: u64,
}

impl EditLog {
    pub(super) fn record(&mut self, mark: &Mark) {
        self.marked += 1;
        if Arc::weak_count(&self.token) == 0 {
            return self.marks.clear();
        }
        if self.marks.len() == MOST_MARKS {
            self.marks.pop_front();
        }
        self.marks.push_back(mark.clone());
    }

    pub(super) fn note_new_flora(&mut self) {
        self.floras += 1;
    }

    pub(crate) fn end(&self) -> Bookmark {
        Bookmark { token: Arc::downgrade(&self.token), marked: self.marked, floras: self.floras }
    }

    fn holds(&self, bookmark: &Bookmark) -> bool {
        bookmark.token.as_ptr() == Arc::as_ptr(&self.token)
    }

    pub(crate) fn has_new_flora(&self, bookmark: &Bookmark) -> bool {
        !self.holds(bookmark) || bookmark.floras != self.floras
    }

    /// The marks after a bookmark. `None` if it is from another world, or if some of them are gone.
    pub(crate) fn since(&self, bookmark: &Bookmark) -> Option<impl Iterator<Item = &Mark> + Clone + use<'_>> {
        let unread = self.holds(bookmark).then(|| self.marked - bookmark.marked)?;
        let read = self.marks.len().checked_sub(usize::try_from(unread).ok()?)?;
        Some(self.marks.range(read..))
    }
}

/// A copy of a world is another world.
impl Clone for EditLog {
    fn clone(&self) -> Self {
        Self::default()
    }
}
