//! Makes `cargo test` compile and run the Rust code in the manual.
#![cfg(doctest)]

#[doc = include_str!("../README.md")]
mod readme {}

#[doc = include_str!("gameplay.md")]
mod gameplay {}

#[doc = include_str!("integrating.md")]
mod integrating {}

#[doc = include_str!("rendering.md")]
mod rendering {}

#[doc = include_str!("rules.md")]
mod rules {}
