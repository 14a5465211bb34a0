use std::fmt::Debug;

use sward_scatter::SettingError;

/// Why an edit was refused. A refused edit changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum FoliageError {
    /// A value of a plant or a brush is outside what its field allows.
    #[error("`{field}` is {value}, but {rule}")]
    #[non_exhaustive]
    Invalid {
        /// The field.
        field: &'static str,
        /// What it was given.
        value: String,
        /// What it allows.
        rule: String,
    },
    /// A brush's placement settings are out of range.
    #[error(transparent)]
    Placement(#[from] SettingError),
    /// No plant has this id now.
    #[error("there is no plant with the id {0}")]
    NoSuchPlant(u32),
    /// Ids are never reused, and too few are left.
    #[error("all of the {} plant ids have been used", u32::MAX)]
    OutOfIds,
}

impl FoliageError {
    /// The field at fault, where there is one.
    pub fn field(&self) -> Option<&'static str> {
        match self {
            Self::Invalid { field, .. } => Some(field),
            Self::Placement(error) => Some(error.field()),
            Self::NoSuchPlant(_) | Self::OutOfIds => None,
        }
    }

    pub(crate) fn invalid(field: &'static str, value: impl Debug, rule: impl Into<String>) -> Self {
        Self::Invalid { field, value: format!("{value:?}"), rule: rule.into() }
    }
}

pub(crate) fn require(
    holds: bool,
    field: &'static str,
    value: impl Debug,
    rule: &str,
) -> Result<(), FoliageError> {
    if holds { Ok(()) } else { Err(FoliageError::invalid(field, value, rule)) }
}

/// Why bytes could not be read as [`Foliage`](crate::Foliage).
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// They do not start as foliage does.
    #[error("this is not sward foliage: it does not start with \"SWARDFOL\"")]
    NotFoliage,
    /// They were written by a later release.
    #[error("the foliage is in version {found} of the format, but this release reads up to version {newest}")]
    #[non_exhaustive]
    Newer {
        /// Their version.
        found: u32,
        /// The newest that can be read.
        newest: u32,
    },
    /// They were cut off or altered.
    #[error("the foliage is damaged: {0}")]
    Damaged(String),
}
