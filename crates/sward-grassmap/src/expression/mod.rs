//! Masks that are written as expressions.
//!
//! The text is cut into [tokens](token), [parsed](parser) into a graph of [nodes](node), and then either [lowered](lower)
//! to the five plain settings, which the GPU can draw, or laid out as a [`Program`] for the CPU.

mod lower;
mod names;
mod node;
mod parser;
mod program;
mod scope;
mod terms;
mod token;

pub(crate) use lower::lower;
pub use names::MaskNames;
pub(crate) use node::{Node, Op, Ramp};
pub(crate) use program::{Program, RIM, Step};

/// A mistake, and the byte of the text where it is.
pub(crate) struct Mistake {
    pub at: usize,
    pub problem: String,
}

impl Mistake {
    fn new(at: usize, problem: impl Into<String>) -> Self {
        Self { at, problem: problem.into() }
    }
}

type Result<T> = std::result::Result<T, Mistake>;
