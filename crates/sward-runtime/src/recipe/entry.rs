//! A variety with its place in a flora, which errors name.

use crate::{FloraError, Variety};
use sward_scatter::SettingError;

pub(super) struct Entry<'a> {
    pub(super) variety: &'a Variety,
    /// `None` for a hand-placed variety.
    pub(super) grass_type: Option<usize>,
    pub(super) index: usize,
}

impl Entry<'_> {
    pub(super) fn fault(&self, field: &'static str, problem: impl std::fmt::Display) -> FloraError {
        let message = format!("variety {:?}: {problem}", self.variety.name);
        FloraError {
            grass_type: self.grass_type,
            variety: Some(self.index),
            ..FloraError::new(field, message)
        }
    }

    pub(super) fn setting(&self, error: SettingError) -> FloraError {
        self.fault(error.field(), error)
    }
}
