//! The real app, driven by pointer and key events, on whatever adapter there is.

mod editing;
mod figures;
mod files;
mod finding;
mod keys;
mod looking;
mod plants;
mod rules;
mod window;
