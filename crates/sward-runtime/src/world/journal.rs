//! The edits that a world's runtime has not seen yet.

use crate::recipe::Recipe;
use crate::{Change, Exclusion, Region};
use std::collections::VecDeque;
use std::sync::{Arc, Weak};

pub(crate) enum Edit {
    /// It holds the recipes of its time, because the edits after it name the varieties that they had.
    Flora(Vec<Arc<Recipe>>),
    Terrain(Change),
    Area(Region, Varieties),
    Shape(Exclusion, Varieties),
}

#[derive(Clone, Debug)]
pub(crate) enum Varieties {
    Grown,
    Named(Arc<[Arc<str>]>),
}

impl Varieties {
    pub(crate) fn include(&self, name: &str, is_placed: bool) -> bool {
        match self {
            Self::Grown => !is_placed,
            Self::Named(names) => names.iter().any(|named| **named == *name),
        }
    }
}

/// Records only while a runtime reads it, so a world by itself does not grow.
#[derive(Default)]
pub(crate) struct Journal {
    reader: Weak<()>,
    pub(crate) edits: VecDeque<Edit>,
}

impl Journal {
    /// Starts afresh. It records for as long as the returned token is kept.
    pub(crate) fn open(&mut self) -> Arc<()> {
        let token = Arc::new(());
        *self = Self { reader: Arc::downgrade(&token), edits: VecDeque::new() };
        token
    }

    /// False once the host has put another world in the runtime.
    pub(crate) fn is_read_by(&self, token: &Arc<()>) -> bool {
        self.reader.as_ptr() == Arc::as_ptr(token)
    }

    pub(super) fn record(&mut self, edit: Edit) {
        if self.reader.strong_count() > 0 {
            self.edits.push_back(edit);
        }
    }
}

/// A copy of a world belongs to no runtime.
impl Clone for Journal {
    fn clone(&self) -> Self {
        Self::default()
    }
}
