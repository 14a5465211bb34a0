//! The shapes that queries work with. They use only the basic operations of IEEE 754, so all machines agree.

mod line;
mod reach;
mod solid;
mod squares;

pub(crate) use line::{Line, Span};
pub(crate) use reach::Reach;
pub(crate) use solid::{Contact, Gap, Pose, first_contact};
pub(crate) use squares::{Cell, Cells, Squares, Step};
