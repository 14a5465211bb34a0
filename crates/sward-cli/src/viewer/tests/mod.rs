//! The real app, driven by pointer and key events, on whatever adapter there is.

mod editing;
mod files;
mod looking;
mod window;
