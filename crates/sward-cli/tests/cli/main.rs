//! Tests of the real program.

mod support;
mod view;
