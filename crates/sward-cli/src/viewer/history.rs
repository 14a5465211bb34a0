//! One undo history for every kind of edit.

use std::collections::VecDeque;

use sward_files::SceneEditor;
use sward_runtime::{Checkpoint, Foliage};

/// Fewer than `Foliage::MAX_UNDO`, so the foliage remembers every stroke that a step stands for.
const MAX_STEPS: usize = 200;
/// The steps that hold a whole terrain of their own may take so many bytes, unless they are few.
const MAX_BYTES: usize = 1 << 30;
const FEW_TERRAINS: usize = 4;

/// The document on the other side of an edit. Swapping it in undoes the edit, and swapping again redoes it.
pub struct Other {
    pub checkpoint: Checkpoint,
    pub editor: SceneEditor,
    pub foliage: OtherFoliage,
}

pub enum OtherFoliage {
    Same,
    /// The foliage keeps its own strokes.
    AStrokeAway,
    Whole(Box<Foliage>),
}

pub struct Step {
    pub label: String,
    pub other: Other,
    /// The revision of the document that `other` belongs to.
    pub revision: u64,
    /// Whether the terrain's images were read again. A stroke shares all but the tiles that it touched.
    pub has_own_terrain: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Undo,
    Redo,
}

#[derive(Default)]
pub struct History {
    undo: VecDeque<Step>,
    redo: VecDeque<Step>,
}

impl History {
    /// Records an edit that has just been made.
    pub fn push(&mut self, step: Step) {
        self.redo.clear();
        self.undo.push_back(step);
        while self.is_too_long() {
            self.undo.pop_front();
        }
    }

    fn is_too_long(&self) -> bool {
        let terrains = || self.undo.iter().filter(|step| step.has_own_terrain);
        let bytes = || terrains().map(|step| step.other.checkpoint.terrain().bytes()).sum::<usize>();
        self.undo.len() > MAX_STEPS || terrains().count() > FEW_TERRAINS && bytes() > MAX_BYTES
    }

    /// The step that is next in a direction.
    pub fn next(&self, direction: Direction) -> Option<&Step> {
        if direction == Direction::Undo { self.undo.back() } else { self.redo.back() }
    }

    /// Moves over one step, and gives it for the caller to swap with the document.
    pub fn step(&mut self, direction: Direction) -> Option<&mut Step> {
        let (from, to) = match direction {
            Direction::Undo => (&mut self.undo, &mut self.redo),
            Direction::Redo => (&mut self.redo, &mut self.undo),
        };
        to.push_back(from.pop_back()?);
        to.back_mut()
    }
}
