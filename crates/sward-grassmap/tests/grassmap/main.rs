//! Masks against their formula, and the GPU against its twin.

mod formula;
#[cfg(feature = "gpu")]
mod gpu;
mod noise;
mod probe;
mod random;
