//! Tests of the real program.

mod bake;
mod baked;
mod exports;
mod failures;
mod support;
mod view;
