//! Scene files, heightmaps, meshes and exports for sward.
//!
//! [`Scene::load`] reads a scene with its images and meshes into a world, and [`Scene::save`] writes an edited
//! world back. An [`Exporter`] writes a bake in any [`Format`], and a [`BakedReader`] reads a `.sward` file.
//!
//! This crate gathers three others, with every image and mesh format switched on. A game that needs less can
//! depend on one of them and build less: `sward-baked` reads `.sward` files, `sward-scene` loads and saves
//! scenes, and `sward-export` writes the exports.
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

pub use sward_baked::{BakedBatch, BakedError, BakedHeader, BakedReader, BakedVariety};
pub use sward_export::{ExportError, ExportSettings, Exporter, Format, SideFile};
pub use sward_scene::{
    Assets, AtomicFile, EditError, GroundColors, ImageInfo, KeyKind, Palette, Scene, SceneEditor, SceneError,
    SceneKey, ScenePart, Starter, casts_shadow, scene_schema, tint_of,
};
