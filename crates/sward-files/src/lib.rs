//! Scene files, heightmaps, meshes and exports for sward.

mod atomic;

pub use atomic::AtomicFile;
