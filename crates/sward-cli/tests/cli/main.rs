//! Tests of the real program.

mod support;
