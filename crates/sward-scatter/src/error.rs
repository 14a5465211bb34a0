//! The error for a setting or an input that cannot be used, and the checks that give it.

use std::fmt::Debug;

/// A setting or an input that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{field}` {problem}")]
pub struct SettingError {
    field: &'static str,
    problem: String,
}

impl SettingError {
    pub(crate) fn new(field: &'static str, problem: impl Into<String>) -> Self {
        Self { field, problem: problem.into() }
    }

    /// The field at fault, by its key in a scene file.
    pub fn field(&self) -> &'static str {
        self.field
    }

    /// What is wrong with the field, as words that follow its name.
    pub fn problem(&self) -> &str {
        &self.problem
    }
}

/// Refuses a value outside `least..=most`, and NaN.
pub(crate) fn within<T: PartialOrd + Debug>(
    field: &'static str,
    value: T,
    least: T,
    most: T,
) -> Result<(), SettingError> {
    if value >= least && value <= most {
        return Ok(());
    }
    Err(SettingError::new(field, format!("must be from {least:?} to {most:?}, but is {value:?}")))
}

/// Refuses a range that runs backwards or leaves `least..=most`.
pub(crate) fn range_within<T: PartialOrd + Debug + Copy>(
    field: &'static str,
    [low, high]: [T; 2],
    least: T,
    most: T,
) -> Result<(), SettingError> {
    within(field, low, least, most)?;
    within(field, high, least, most)?;
    if low <= high {
        return Ok(());
    }
    Err(SettingError::new(field, format!("must run from low to high, but runs from {low:?} to {high:?}")))
}
