use std::fmt::Debug;

use sward_terrain::Rect;

/// Why [`MaskSettings`](crate::MaskSettings) were refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MaskError {
    /// A name is not one of the terrain's layers.
    #[error("`{field}` names the unknown layer {layer:?}; {}", list(known))]
    #[non_exhaustive]
    UnknownLayer {
        /// The list that it is in.
        field: &'static str,
        /// The name.
        layer: String,
        /// The layers that the terrain has.
        known: Vec<String>,
    },
    /// A value is outside what its field allows.
    #[error("`{field}` has {value}, but {rule}")]
    #[non_exhaustive]
    Invalid {
        /// The setting.
        field: &'static str,
        /// What it was given.
        value: String,
        /// What it allows.
        rule: String,
    },
}

impl MaskError {
    /// The setting at fault: `layers`, `minus`, `times`, `remap` or `noise`.
    pub fn field(&self) -> &'static str {
        match self {
            Self::UnknownLayer { field, .. } | Self::Invalid { field, .. } => field,
        }
    }

    pub(crate) fn invalid(field: &'static str, value: impl Debug, rule: impl Into<String>) -> Self {
        Self::Invalid { field, value: format!("{value:?}"), rule: rule.into() }
    }
}

fn list(known: &[String]) -> String {
    if known.is_empty() { "the terrain has no layers".into() } else { format!("the terrain has {known:?}") }
}

/// Why a grass map cannot be drawn, by either back end.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum DrawError {
    /// The rectangle is empty, too large or in the wrong place.
    #[error("`rect` is {rect}, but {rule}")]
    #[non_exhaustive]
    Rect {
        /// What was asked for.
        rect: Rect,
        /// What is allowed.
        rule: &'static str,
    },
    /// A mask was made for a terrain with other settings.
    #[error("mask {mask} was made for a different layout")]
    #[non_exhaustive]
    OtherLayout {
        /// Its place in the list.
        mask: usize,
    },
}
