//! Scatters plants over borrowed heights and masks.
//!
//! Every variety has a lattice of cells, anchored to the terrain. Each cell offers one candidate, and all
//! about a candidate is a hash of the lattice's key and the cell. So plants do not depend on how the terrain
//! is cut up, on the order of work or on the SIMD level, and an edit changes only the plants on its own ground.
//!
//! ```
//! use sward_scatter::{Frame, Ground, Obstacles, Placement, PlacementSettings, Scatterer};
//!
//! // 33 × 33 samples, 1 m apart, under a half-strength mask.
//! let frame = Frame::new([0.0; 3], [1.0, 1.0], [0.0, 100.0])?;
//! let (heights, mask) = (vec![1000u16; 33 * 33], vec![128u8; 33 * 33]);
//! let ground = Ground::new(frame, [0, 0], [32, 32], &heights)?.with_mask(&mask, 1)?;
//! let tuft = Placement::new(&PlacementSettings::with_density(10.0), 7, "tuft")?;
//!
//! let (mut scatterer, mut instances, mut total) = (Scatterer::default(), Vec::new(), 0);
//! for section in tuft.sections(&frame, [0, 0], [32, 32]).iter() {
//!     let selection = scatterer.select(&tuft, &ground, &section, &Obstacles::default());
//!     let leaves = selection.place([[-0.2, 0.0, -0.2], [0.2, 0.5, 0.2]], &mut instances);
//!     // Positions are relative to `section.origin()`, and `leaves` feed a cluster tree.
//!     assert!(leaves.iter().len() > 0);
//!     total += instances.len();
//! }
//! assert!((4900..5400).contains(&total));
//! # Ok::<(), sward_scatter::SettingError>(())
//! ```

mod arrangement;
mod axes;
mod barren;
mod cell_set;
mod error;
mod exclusion;
mod ground;
mod instance;
mod kernel;
mod lattice;
mod neighbours;
mod obstacles;
mod path;
mod placement;
mod probe;
mod reach;
mod sampler;
mod scatterer;
mod section;
mod settings;
mod simd;

pub use cell_set::CellSet;
pub use error::SettingError;
pub use exclusion::{Exclusion, Shape};
pub use ground::{Frame, Ground, Surface};
pub use instance::{Bounds, Instance};
pub use neighbours::{Clearance, Neighbours, Proximity};
pub use obstacles::{Circle, Obstacles};
pub use path::Path;
pub use placement::Placement;
pub use probe::Probe;
pub use scatterer::{Leaves, Scatterer, Selection};
pub use section::{Section, Sections};
pub use settings::{Limits, PlacementSettings, Sampler, Scale, YawFrom};
pub use simd::Simd;
