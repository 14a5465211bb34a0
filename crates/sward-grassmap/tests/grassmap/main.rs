//! Masks against their formula, and the GPU against its twin.

mod expressions;
mod formula;
#[cfg(feature = "gpu")]
mod gpu;
mod mistakes;
mod model;
mod noise;
mod probe;
mod random;
