//! Scatter against closed forms and brute-force loops.

mod barren;
mod determinism;
mod field;
mod lines;
mod obstacles;
mod rules;
mod samplers;
mod settings;
mod standing;
mod survival;
