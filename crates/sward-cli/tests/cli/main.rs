//! Tests of the real program.

mod bake;
mod baked;
mod choice;
mod cost;
mod estimate;
mod exports;
mod failures;
mod masks;
mod memory;
mod outputs;
mod preview;
mod scenes;
mod support;
mod terminal;
mod view;
