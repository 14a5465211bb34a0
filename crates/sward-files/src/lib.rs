//! Scene files, heightmaps, meshes and exports for sward.
//!
//! [`Scene::load`] reads a scene with its images and meshes into a world, and [`Scene::save`] writes an edited
//! world back. An [`Exporter`] writes a bake in any [`Format`], and a [`BakedReader`] reads a `.sward` file.
//!
//! ```
//! use sward_files::Scene;
//!
//! # let folder = tempfile::tempdir()?;
//! # let folder = folder.path();
//! std::fs::write(folder.join("flat.r16"), [0; 2 * 65 * 65])?;
//! let text = r#"
//!     [terrain]
//!     heightmap = "flat.r16"
//!     height_range = [0, 100]
//!
//!     [[grass]]
//!     name = "meadow"
//!
//!     [[grass.variety]]
//!     name = "tuft"
//!     density = 10
//! "#;
//! std::fs::write(folder.join("scene.toml"), text)?;
//!
//! let scene = Scene::load(folder.join("scene.toml"))?;
//! let mut plants = 0;
//! for batch in scene.world.bake(&Default::default())? {
//!     plants += batch?.instances().len();
//! }
//! assert!(plants.abs_diff(10 * 64 * 64) < 400);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod atomic;
mod baked;
mod export;
mod gltf_mesh;
mod raster;
mod scene;

pub use atomic::AtomicFile;
pub use baked::{BakedBatch, BakedError, BakedHeader, BakedReader, BakedVariety};
pub use export::{ExportError, ExportSettings, Exporter, Format};
pub use scene::{ImageInfo, Scene, SceneError, Starter};
