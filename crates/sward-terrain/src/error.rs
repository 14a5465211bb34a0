use std::fmt::Display;

use crate::Rect;

/// Why a setting, a tile or an edit was refused. A refused edit changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TerrainError {
    /// A value is outside what its field allows.
    #[error("`{field}` is {value}, but {rule}")]
    #[non_exhaustive]
    Invalid {
        /// The setting or argument.
        field: &'static str,
        /// What it was given.
        value: String,
        /// What it allows.
        rule: String,
    },
    /// A slice does not match its rectangle.
    #[error("`{field}` has {found} values, but the rectangle {rect} takes {expected}")]
    #[non_exhaustive]
    Length {
        /// The argument.
        field: &'static str,
        /// The rectangle that it should fill.
        rect: Rect,
        /// How many values that takes.
        expected: u64,
        /// How many it has.
        found: usize,
    },
    /// More was asked for than one call will allocate.
    #[error("the rectangle {rect} has {count} {unit}, but the limit is {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// What was asked for.
        rect: Rect,
        /// What was counted: samples or tiles.
        unit: &'static str,
        /// How many there are.
        count: u64,
        /// How many there may be.
        limit: u64,
    },
    /// A tile or a snapshot belongs to a terrain with other settings.
    #[error("the tile or snapshot was made for a different layout")]
    OtherLayout,
    /// Neighbouring tiles disagree about a sample that they share.
    #[error("tiles {:?} and {:?} differ along the edge that they share", tiles[0], tiles[1])]
    #[non_exhaustive]
    Seam {
        /// The two neighbours.
        tiles: [[i32; 2]; 2],
    },
}

impl TerrainError {
    /// The setting or argument at fault, where there is one.
    pub fn field(&self) -> Option<&'static str> {
        match self {
            Self::Invalid { field, .. } | Self::Length { field, .. } => Some(field),
            Self::TooLarge { .. } => Some("rect"),
            Self::OtherLayout | Self::Seam { .. } => None,
        }
    }

    pub(crate) fn invalid(field: &'static str, value: impl Display, rule: impl Into<String>) -> Self {
        Self::Invalid { field, value: value.to_string(), rule: rule.into() }
    }
}

pub(crate) fn require(
    holds: bool,
    field: &'static str,
    value: impl std::fmt::Debug,
    rule: &str,
) -> Result<(), TerrainError> {
    if holds { Ok(()) } else { Err(TerrainError::invalid(field, format_args!("{value:?}"), rule)) }
}

pub(crate) fn check_length(
    field: &'static str,
    rect: Rect,
    expected: u64,
    found: usize,
) -> Result<(), TerrainError> {
    if expected == found as u64 { Ok(()) } else { Err(TerrainError::Length { field, rect, expected, found }) }
}

pub(crate) fn check_count(
    rect: Rect,
    unit: &'static str,
    count: u64,
    limit: u64,
) -> Result<(), TerrainError> {
    if count <= limit { Ok(()) } else { Err(TerrainError::TooLarge { rect, unit, count, limit }) }
}
