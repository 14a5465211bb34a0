//! The dependency table of the architecture holds.
