//! What can go wrong.

use sward_grassmap::MaskError;

/// A flora that cannot grow, and where in it the fault lies.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct FloraError {
    pub(crate) grass_type: Option<usize>,
    pub(crate) variety: Option<usize>,
    pub(crate) field: &'static str,
    pub(crate) message: String,
    pub(crate) name: Option<Box<str>>,
    pub(crate) mask_error: Option<Box<MaskError>>,
}

impl FloraError {
    pub(crate) fn new(field: &'static str, message: String) -> Self {
        Self { grass_type: None, variety: None, field, message, name: None, mask_error: None }
    }

    /// The named mask or the path at fault, if [the field](FloraError::field) is `masks` or `paths`. If it is `avoid` or
    /// `near`, the variety that the rule names and the flora lacks.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Why a mask was refused, if one was. For an expression, it has the place of the mistake.
    pub fn mask_error(&self) -> Option<&MaskError> {
        self.mask_error.as_deref()
    }

    /// The index in [`Flora::grass`](crate::Flora::grass). `None` for a hand-placed variety, a named mask or a path.
    pub fn grass_type(&self) -> Option<usize> {
        self.grass_type
    }

    /// The index among the grass type's varieties, or in [`Flora::foliage`](crate::Flora::foliage).
    /// `None` if the fault is the grass type's own.
    pub fn variety(&self) -> Option<usize> {
        self.variety
    }

    /// The field at fault, by its key in a scene file.
    pub fn field(&self) -> &'static str {
        self.field
    }
}

pub(crate) const LATTICE_END: &str = "a lattice ends 2,147 million cells from sample (0, 0): use a `first_sample` \
    nearer to 0, or fewer plants to the square metre";

/// Why a world or a runtime refused a call, or could not build a batch.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument or a setting is out of range.
    #[error("`{field}` {rule}, but is {value}")]
    #[non_exhaustive]
    Invalid {
        /// Its name.
        field: &'static str,
        /// What it was.
        value: String,
        /// What it must be.
        rule: &'static str,
    },
    /// The flora has no variety of this name.
    #[error("there is no variety named {0:?}")]
    UnknownVariety(String),
    /// The call would cover all of an endless terrain, or more of a terrain than can be walked.
    #[error("{0} covers too much of the terrain: give it a smaller area")]
    TooLarge(&'static str),
    /// A bake covers ground that this variety's lattice does not reach.
    #[error("the ground reaches past the lattice of {0:?}, and {LATTICE_END}; or bake a smaller region")]
    BeyondLattice(String),
    /// The terrain source has not loaded this tile yet. The call can be made again.
    #[error("tile {0:?} is still loading")]
    TilePending([i32; 2]),
    /// The terrain source answered for this tile with one from another place, or of another layout.
    #[error("the terrain source gave a tile of another place or layout for tile {0:?}")]
    WrongTile([i32; 2]),
    /// A [`Delta`](crate::Delta) removes or restores plants of a lattice that this world does not have.
    #[error("the delta was made for another flora: a seed, a density, a sampler or a name differs")]
    OtherFlora,
    /// The operating system would not start the worker threads.
    #[error("cannot start the worker threads: {0}")]
    Threads(String),
    /// A task panicked, with this message.
    #[error("a task panicked: {0}")]
    Panicked(String),
    /// The host's executor dropped a task without running it.
    #[error("the executor dropped a task without running it")]
    TaskDropped,
}

/// Refuses `value` unless `holds`.
pub(crate) fn require(
    holds: bool,
    field: &'static str,
    value: impl std::fmt::Debug,
    rule: &'static str,
) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Invalid { field, value: format!("{value:?}"), rule }) }
}

#[inline]
pub(crate) fn require_point(field: &'static str, point: [f64; 3]) -> Result<(), Error> {
    require(point.iter().all(|part| part.abs() <= 1e15), field, point, "must be a finite point")
}
