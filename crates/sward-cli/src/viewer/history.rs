//! One undo history for every kind of edit.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use sward_mesh::Mesh;
use sward_runtime::{Flora, Terrain, World};

pub type Meshes = BTreeMap<String, Vec<Arc<Mesh>>>;

/// Fewer than `Foliage::MAX_UNDO`, so the foliage remembers every stroke that a step stands for.
const MAX_STEPS: usize = 200;
/// A reload can hold a whole terrain of its own, where a stroke shares all but the tiles that it touched.
const MAX_RELOADS: usize = 4;

/// The part of the document that an edit replaced. Swapping it in undoes the edit, and swapping again redoes it.
pub enum Other {
    Terrain(Terrain),
    /// The foliage keeps its own strokes.
    Foliage,
    Flora(Flora, Meshes),
    World(Box<World>, Meshes),
}

pub struct Step {
    pub label: String,
    pub other: Other,
    /// The revision of the document that `other` belongs to.
    revision: u64,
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
    revision: u64,
    last_revision: u64,
}

impl History {
    /// Names the document's state: undo returns to an earlier number, and an edit takes a new one.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Records an edit that has just been made.
    pub fn push(&mut self, label: String, other: Other) {
        self.redo.clear();
        self.undo.push_back(Step { label, other, revision: self.revision });
        self.amend();
        let is_reload = |step: &&Step| matches!(step.other, Other::World(..));
        while self.undo.len() > MAX_STEPS || self.undo.iter().filter(is_reload).count() > MAX_RELOADS {
            self.undo.pop_front();
        }
    }

    /// Counts an edit that has just been made as part of the last step.
    pub fn amend(&mut self) {
        self.last_revision += 1;
        self.revision = self.last_revision;
    }

    /// The step that is next in a direction.
    pub fn next(&self, direction: Direction) -> Option<&Step> {
        if direction == Direction::Undo { self.undo.back() } else { self.redo.back() }
    }

    /// Moves over one step, and gives what the caller must now swap with the document.
    pub fn step(&mut self, direction: Direction) -> Option<&mut Other> {
        let (from, to) = match direction {
            Direction::Undo => (&mut self.undo, &mut self.redo),
            Direction::Redo => (&mut self.redo, &mut self.undo),
        };
        let mut step = from.pop_back()?;
        std::mem::swap(&mut step.revision, &mut self.revision);
        to.push_back(step);
        to.back_mut().map(|step| &mut step.other)
    }
}
