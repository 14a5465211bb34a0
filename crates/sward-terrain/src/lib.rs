//! Terrain heights, painted layers and holes in shared tiles, with edits that report what they changed.
//!
//! A [`Layout`] fixes where the samples lie and how they are grouped. A [`Tile`] holds the textures that
//! several components share. A [`Terrain`] is a sparse set of tiles; they are copied on write, so a clone
//! is a snapshot that a task can read, or an editor can go back to. Every edit returns a [`Change`].
//! An engine that owns its terrain implements [`TerrainSource`] instead.
//!
//! Arrays of two are `[x, z]`. Quad (i, j) lies between samples (i, j) and (i + 1, j + 1). Positions
//! are world metres, with y up.
//!
//! ```
//! use sward_terrain::{Brush, Layout, Rect, Terrain, TerrainSettings};
//!
//! let mut settings = TerrainSettings::default();
//! settings.height_range = [0.0, 100.0];
//! settings.layers = vec!["lush".into()];
//! let mut terrain = Terrain::flat(Layout::new(settings)?, Rect::new([0, 0], [500, 500]), 20.0)?;
//!
//! let before = terrain.clone();
//! let change = terrain.sculpt(&Brush::new([250.0, 250.0], 10.0), 5.0)?;
//! assert!(change.heights() && !change.has_layer(0));
//! assert_eq!(change.quads(), Rect::new([240, 240], [260, 260]));
//! assert!((terrain.height_at(250.0, 250.0).unwrap() - 25.0).abs() < 0.002);
//!
//! assert_eq!(terrain.restore(&before)?, change);
//! # Ok::<(), sward_terrain::TerrainError>(())
//! ```

mod blend;
mod brush;
mod change;
mod edit;
mod error;
mod layout;
mod raycast;
mod read;
mod recording;
mod rect;
mod restore;
mod smooth;
mod source;
mod surface;
mod terrain;
mod tile;

pub use brush::Brush;
pub use change::Change;
pub use error::TerrainError;
pub use layout::{Layout, TerrainSettings};
pub use raycast::Hit;
pub use rect::Rect;
pub use source::{TerrainSource, TileState};
pub use surface::Surface;
pub use terrain::Terrain;
pub use tile::{Tile, TileVersion};
