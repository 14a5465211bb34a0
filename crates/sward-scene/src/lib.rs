//! Loads and saves scene files, which name a terrain's images and say what grows on them.
//!
//! [`Scene::load`] reads a scene with its images and meshes into a world, and [`Scene::save`] writes an edited
//! world back. [`Scene::load_from`] takes the files from a host's own [`Assets`] instead, and [`Vegetation`]
//! reads only the plants, for a host's own terrain. `docs/scene.md` in the repository describes every key, and
//! [`scene_schema`] gives them as a JSON Schema. A [`SceneEditor`] edits a world by those keys.
//!
//! ```
//! use sward_scene::Scene;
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
//! assert_eq!(scene.world.flora().grass[0].varieties[0].placement.density, 10.0);
//! assert_eq!(scene.world.terrain().height_at(32.0, 32.0), Some(0.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! PNG images, ASCII grids, headerless images and the built-in plants are always read. Each other format is built
//! only with its feature:
//!
//! | feature | adds |
//! |---|---|
//! | `gltf` | meshes in `.gltf` and `.glb` files, and saving meshes that were made by code |
//! | `tiff` | TIFF and GeoTIFF images |
//! | `exr` | OpenEXR images |
//! | `dds` | DDS images |
//! | `bitmap` | TGA, BMP, JPEG and WebP images |

mod assets;
mod atomic;
mod colors;
mod document;
mod editor;
mod error;
mod keys;
mod load;
mod look;
mod mesh_files;
mod palette;
mod paths;
mod save;
mod scene;
mod starter;
mod store;
mod table;

pub use assets::Assets;
pub use atomic::AtomicFile;
pub use colors::GroundColors;
pub use editor::{EditError, KeyKind, SceneEditor, SceneKey, ScenePart};
pub use error::SceneError;
pub use keys::scene_schema;
pub use load::{Planted, Vegetation};
pub use look::{casts_shadow, tint_of};
pub use palette::Palette;
pub use scene::{ImageInfo, Scene};
pub use starter::Starter;

use scene::{Inputs, Meshes};
use store::Store;
