//! The wgpu back end: render passes into a BGRA8 atlas for each component, read back asynchronously.
//!
//! ```no_run
//! use sward_grassmap::gpu::Drawer;
//! use sward_grassmap::{Adapters, Gpu, Mask, MaskSettings};
//! use sward_terrain::{Layout, Rect, Terrain, TerrainSettings};
//!
//! let layout = Layout::new(TerrainSettings::default())?;
//! let terrain = Terrain::flat(layout.clone(), Rect::new([0, 0], [252, 126]), 0.0)?;
//! let masks = [Mask::new(&MaskSettings::default(), &layout, 0, "meadow")?];
//!
//! let mut drawer = Drawer::new(&Gpu::request(Adapters::Any)?)?;
//! let components = [[0, 0], [1, 0]].map(|component| layout.component_rect(component));
//! let mut readback = drawer.submit(&terrain, &masks, &components)?;
//! let maps = loop {
//!     match readback.poll()? {
//!         Some(maps) => break maps,
//!         None => std::thread::yield_now(), // a host would draw a frame here
//!     }
//! };
//! assert_eq!(maps.len(), 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod atlas;
mod capture;
pub(crate) mod device;
mod drawer;
mod program;
mod readback;
mod textures;

pub use atlas::{Atlas, AtlasLayout};
pub use drawer::Drawer;
pub use readback::Readback;
