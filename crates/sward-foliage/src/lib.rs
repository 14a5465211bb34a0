//! Plants placed by hand: brushes, lasting ids and undo.
//!
//! [`Foliage`] holds [`Plant`]s by the name of their variety. A plant stores its place on the map and its
//! height above the ground, so it follows a sculpt by itself, unless it is pinned. A [`Snapshot`] hands an
//! area's plants to a task, where [`Plant::instance`] stands each one on the terrain.
//!
//! ```
//! use sward_foliage::{Foliage, FoliageBrush, Plant};
//! use sward_scatter::PlacementSettings;
//! use sward_terrain::{Layout, Rect, Terrain, TerrainSettings};
//!
//! let layout = Layout::new(TerrainSettings::default())?;
//! let terrain = Terrain::flat(layout, Rect::new([0, 0], [100, 100]), 0.0)?;
//! let mut foliage = Foliage::default();
//!
//! let oak = foliage.place("oak", Plant::new([20.0, 30.0]).with_yaw(45.0))?;
//!
//! let brush = FoliageBrush::new([50.0, 50.0], 10.0, &PlacementSettings::with_density(0.5));
//! let added = foliage.paint("fern", &brush, &terrain)?;
//! assert!((140..175).contains(&added));
//! // The spot is full now.
//! assert_eq!(foliage.paint("fern", &brush, &terrain)?, 0);
//!
//! foliage.undo();
//! assert_eq!(foliage.len("fern"), 0);
//!
//! let loaded = Foliage::from_bytes(&foliage.to_bytes())?;
//! assert_eq!(loaded.get(oak), foliage.get(oak));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod brush;
mod buckets;
mod bytes;
mod checksum;
mod error;
mod foliage;
mod history;
mod id_map;
mod paint;
mod plant;
mod sequence;

pub use brush::FoliageBrush;
pub use buckets::Snapshot;
pub use checksum::checksum;
pub use error::{DecodeError, FoliageError};
pub use foliage::Foliage;
pub use plant::Plant;
