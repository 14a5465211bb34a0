//! Why an edit was refused.

use std::fmt::{self, Display};

use sward_raster::printable;
use sward_runtime::grassmap::MaskError;
use sward_runtime::{Flora, FloraError, TerrainError};

use super::ScenePart;
use crate::error::Fault;

/// Why a [`SceneEditor`](super::SceneEditor) refused an edit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EditError {
    message: String,
    offset: Option<usize>,
}

impl EditError {
    pub(super) fn new(message: impl Display) -> Self {
        Self { message: printable(&message.to_string()), offset: None }
    }

    /// A mistake in the part's own expression keeps its place.
    pub(super) fn in_part(error: &FloraError, part: &ScenePart, flora: &Flora) -> Self {
        let Some(MaskError::Expression { mask, offset, problem, .. }) = error.mask_error() else {
            return Self::new(error);
        };
        let grass = || error.grass_type().map(|index| ScenePart::Grass(flora.grass[index].name.clone()));
        if mask.clone().map(ScenePart::Mask).or_else(grass).as_ref() == Some(part) {
            Self { offset: Some(*offset), ..Self::new(problem) }
        } else {
            Self::new(error)
        }
    }

    /// The byte of the expression that was given at which its mistake is.
    pub fn offset(&self) -> Option<usize> {
        self.offset
    }
}

impl Display for EditError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for EditError {}

impl From<Fault> for EditError {
    fn from(fault: Fault) -> Self {
        Self::new(fault.message)
    }
}

impl From<FloraError> for EditError {
    fn from(error: FloraError) -> Self {
        Self::new(error)
    }
}

impl From<TerrainError> for EditError {
    fn from(error: TerrainError) -> Self {
        Self::new(error)
    }
}
