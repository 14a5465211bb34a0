//! Tests of the real program.

mod bake;
mod baked;
mod exports;
mod failures;
mod memory;
mod preview;
mod scenes;
mod support;
mod view;
