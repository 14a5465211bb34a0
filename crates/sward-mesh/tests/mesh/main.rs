//! The built-in plants, and the pictures that are taken of meshes.

mod builtin;
mod pictures;
