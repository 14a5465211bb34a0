use std::fmt::Debug;

use sward_terrain::Rect;

use crate::expression::Mistake;

/// Why [`MaskSettings`](crate::MaskSettings) were refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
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
    /// An expression has a mistake.
    #[error("{}, line {line}, column {column}: {problem}", owner(mask))]
    #[non_exhaustive]
    Expression {
        /// The named mask that it is in, if it is in one.
        mask: Option<String>,
        /// The byte of its text where the mistake is.
        offset: usize,
        /// The line of that byte, counted from 1.
        line: usize,
        /// Its character in that line, counted from 1.
        column: usize,
        /// What is wrong.
        problem: String,
    },
    /// A mask or a path has a name that it cannot have.
    #[error("the name {name:?} in `{field}` {rule}")]
    #[non_exhaustive]
    Name {
        /// `masks` or `paths`.
        field: &'static str,
        /// The name.
        name: String,
        /// What is wrong with it.
        rule: String,
    },
}

fn owner(mask: &Option<String>) -> String {
    mask.as_ref().map_or("`mask`".into(), |name| format!("mask {name:?}"))
}

impl MaskError {
    /// The setting at fault: `layers`, `minus`, `times`, `remap`, `noise`, `mask` for an expression, `masks` or `paths`.
    pub fn field(&self) -> &'static str {
        match self {
            Self::UnknownLayer { field, .. } | Self::Invalid { field, .. } | Self::Name { field, .. } => {
                field
            }
            Self::Expression { mask: None, .. } => "mask",
            Self::Expression { .. } => "masks",
        }
    }

    pub(crate) fn name(field: &'static str, name: &str, rule: impl Into<String>) -> Self {
        Self::Name { field, name: name.into(), rule: rule.into() }
    }

    pub(crate) fn in_expression(mask: Option<&str>, text: &str, Mistake { at, problem }: Mistake) -> Self {
        let lines = || text[..at].rsplit('\n');
        let column = lines().next().unwrap_or_default().chars().count() + 1;
        Self::Expression { mask: mask.map(Into::into), offset: at, line: lines().count(), column, problem }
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
    /// The GPU was given a mask that [needs the CPU](crate::Mask::needs_cpu).
    #[error("mask {mask} is an expression that only the CPU can draw")]
    #[non_exhaustive]
    NeedsCpu {
        /// Its place in the list.
        mask: usize,
    },
}
