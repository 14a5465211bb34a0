//! The borrowed things that plants keep clear of.

use crate::{CellSet, Exclusion};

/// A disk in which nothing grows, such as the ground around a tree.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Circle {
    /// In world x and z.
    pub center: [f64; 2],
    /// In metres.
    pub radius: f64,
}

/// What plants keep clear of. The default is nothing, and order never matters.
#[derive(Clone, Copy, Debug, Default)]
pub struct Obstacles<'a> {
    pub(crate) exclusions: &'a [Exclusion],
    pub(crate) circles: &'a [Circle],
    pub(crate) removed: Option<&'a CellSet>,
}

impl<'a> Obstacles<'a> {
    /// Keeps plants out of these shapes. Where fades overlap, the lowest chance counts.
    #[must_use]
    pub fn with_exclusions(self, exclusions: &'a [Exclusion]) -> Self {
        Self { exclusions, ..self }
    }

    /// Keeps plants out of these circles, which may be many thousands. One that is not finite is passed over.
    #[must_use]
    pub fn with_circles(self, circles: &'a [Circle]) -> Self {
        Self { circles, ..self }
    }

    /// Grows nothing in these cells.
    #[must_use]
    pub fn with_removed(self, removed: &'a CellSet) -> Self {
        Self { removed: Some(removed), ..self }
    }
}
