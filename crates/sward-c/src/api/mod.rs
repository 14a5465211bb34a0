//! What the header declares. Each file is one of its sections, and its first comment is that section's title.

pub mod bake;
pub mod basics;
pub mod batches;
pub mod casts;
pub mod culling;
pub mod edits;
pub mod exclusions;
pub mod felling;
pub mod flora;
pub mod foliage;
pub mod meshes;
pub mod placement;
pub mod queries;
pub mod reports;
pub mod runtime;
pub mod runtime_settings;
pub mod saves;
pub mod scatter;
pub mod status;
pub mod terrain;
pub mod tracker;
pub mod tree;
pub mod varieties;
pub mod world;
