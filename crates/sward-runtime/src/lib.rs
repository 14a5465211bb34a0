//! Vegetation that follows the camera and the brush, off the frame, for any engine.
//!
//! A [`World`] is a terrain, the [`Flora`] that grows on it, and what has been placed, excluded and felled. By
//! itself it can be [baked](World::bake) and [queried](World::nearest). A [`Runtime`] keeps its plants built around
//! the viewers, and tells the host through [`Event`]s. A [`Tracker`] tells a physics engine of the plants near the
//! players, and a [`Delta`] tells a client of those that were felled.
//!
//! ```
//! use sward_runtime::{Event, Flora, GrassType, Layout, Rect, Runtime, RuntimeSettings, Terrain, Variety, World};
//!
//! let terrain = Terrain::flat(Layout::new(Default::default())?, Rect::new([0, 0], [252, 252]), 10.0)?;
//! let meadow = GrassType::new("meadow").with_variety(Variety::new("tuft").with_density(4.0));
//! let world = World::new(terrain, Flora::new(7).with_grass(meadow))?;
//! let mut runtime = Runtime::new(world, RuntimeSettings::open_world())?;
//!
//! // A loading screen calls `flush`. Each frame after it calls `tick`, which never waits.
//! let mut plants = 0;
//! for event in runtime.flush(&[[100.0, 12.0, 100.0]])? {
//!     if let Event::Added(batch) = event {
//!         plants += batch.instances().len();
//!     }
//! }
//! assert!(plants > 80_000);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The `gpu` feature lets wgpu draw the grass maps. Without it the CPU draws the same bytes.

mod bake;
mod batch;
mod build;
mod collider;
mod error;
mod flora;
mod geometry;
mod recipe;
mod region;
mod runtime;
mod tasks;
mod tracker;
mod world;

pub use bake::{Bake, BakeSettings, BakeStats};
pub use batch::{Batch, BatchId};
pub use collider::Collider;
pub use error::{Error, FloraError};
pub use flora::{Avoid, Flora, GrassType, Near, Variety};
pub use recipe::frame as scatter_frame;
pub use region::Region;
pub use runtime::{Budgets, Counters, Event, Quality, Runtime, RuntimeSettings, Status, Threads, Work};
pub use tasks::{Executor, Task};
pub use tracker::{TrackedPlant, Tracker, TrackerEvent, TrackerSettings};
pub use world::{
    Cast, Checkpoint, Cost, Delta, DeltaError, ExclusionId, Found, Impact, QueryBudgets, QueryCounters,
    Removals, RemovalsError, StaleRemovals, World,
};

/// The type of [`Variety::user`] comes from here.
pub use serde_json;
pub use sward_foliage as foliage;
pub use sward_grassmap as grassmap;
pub use sward_hism as hism;
pub use sward_scatter as scatter;
pub use sward_terrain as terrain;

pub use sward_foliage::Foliage;
#[cfg(feature = "gpu")]
pub use sward_grassmap::{Adapters, Gpu, GpuError, wgpu};
pub use sward_grassmap::{MaskSettings, Noise};
pub use sward_hism::{Tree, View, frustum_planes};
pub use sward_scatter::{
    Bounds, Exclusion, Instance, Limits, Path, PlacementSettings, Sampler, Scale, Shape, Simd, YawFrom,
};
pub use sward_terrain::{
    Brush, Change, Layout, Rect, Surface, Terrain, TerrainError, TerrainSettings, TerrainSource, Tile,
    TileState,
};
