//! Undo and redo, by stroke.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::{Foliage, Plant};

/// Sets what one id stands for: a plant, or none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edit {
    pub id: u32,
    pub variety: u32,
    pub plant: Option<Plant>,
}

/// A stroke is the edits that reverse it, to be applied last to first.
#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    undo: VecDeque<Arc<[Edit]>>,
    redo: Vec<Arc<[Edit]>>,
    open: Option<Vec<Edit>>,
}

impl History {
    pub fn record(&mut self, inverse: Edit) {
        self.redo.clear();
        match &mut self.open {
            Some(stroke) => stroke.push(inverse),
            None => self.push(Arc::new([inverse])),
        }
    }

    fn push(&mut self, stroke: Arc<[Edit]>) {
        if self.undo.len() == Foliage::MAX_UNDO {
            self.undo.pop_front();
        }
        self.undo.push_back(stroke);
    }
}

impl Foliage {
    /// How many strokes can be undone. Older ones are forgotten.
    pub const MAX_UNDO: usize = 1000;

    /// Makes one stroke of all edits until [`Foliage::end_stroke`], such as the dabs of one drag. Outside a
    /// stroke, each call that changes something is a stroke of its own. A stroke still open is ended first.
    pub fn begin_stroke(&mut self) {
        self.end_stroke();
        self.history.open = Some(Vec::new());
    }

    /// Ends the open stroke, and returns whether there was one that changed anything. If not, there is
    /// nothing new to undo.
    pub fn end_stroke(&mut self) -> bool {
        let stroke = self.history.open.take().filter(|stroke| !stroke.is_empty());
        stroke.map(|stroke| self.history.push(stroke.into())).is_some()
    }

    /// Takes back the last stroke, ending it first if it is open. Returns whether there was one.
    pub fn undo(&mut self) -> bool {
        self.end_stroke();
        let Some(stroke) = self.history.undo.pop_back() else { return false };
        let inverse = self.replay(&stroke);
        self.history.redo.push(inverse);
        true
    }

    /// Does the last undone stroke again, with the same ids. Returns whether there was one: any other
    /// edit since the undo forgets it.
    pub fn redo(&mut self) -> bool {
        self.end_stroke();
        let Some(stroke) = self.history.redo.pop() else { return false };
        let inverse = self.replay(&stroke);
        self.history.push(inverse);
        true
    }

    /// Whether [`Foliage::undo`] would change anything.
    pub fn can_undo(&self) -> bool {
        !self.history.undo.is_empty() || self.history.open.as_ref().is_some_and(|stroke| !stroke.is_empty())
    }

    /// Whether [`Foliage::redo`] would change anything.
    pub fn can_redo(&self) -> bool {
        !self.history.redo.is_empty()
    }

    /// Forgets every stroke, and frees their memory. The plants stay.
    pub fn clear_history(&mut self) {
        self.history = History::default();
    }

    /// Runs `edits` inside the open stroke, or else as one stroke.
    pub(crate) fn in_stroke(&mut self, edits: impl FnOnce(&mut Self)) {
        let alone = self.history.open.is_none();
        if alone {
            self.begin_stroke();
        }
        edits(self);
        if alone {
            self.end_stroke();
        }
    }

    fn replay(&mut self, stroke: &[Edit]) -> Arc<[Edit]> {
        stroke.iter().rev().map(|&edit| self.apply(edit)).collect()
    }
}
