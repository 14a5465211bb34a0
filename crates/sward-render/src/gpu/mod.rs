//! Culling on the GPU: the CPU picks batches, and a compute pass decides their plants.

mod culler;
mod list;
mod pass;
mod plan;

pub use culler::{CulledLevel, GpuCuller, Outline};
pub use list::GpuDrawList;
pub use pass::LevelDraw;
pub(crate) use pass::{Pipelines, is_supported, largest_buffer};
