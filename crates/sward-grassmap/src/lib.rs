//! A terrain component's heights and grass masks, drawn by wgpu or by its CPU twin.
//!
//! A [`Mask`] says how much of one grass type grows at each sample, from the terrain's painted layers. A
//! [`GrassMap`] holds a rectangle's heights, masks and holes, ready to scatter plants on. [`cpu::draw`]
//! makes one directly, and a [`cpu::Probe`] works the same values out at single places, for sparse plants. With
//! the `gpu` feature, `gpu::Drawer` renders many into atlases and reads them back
//! without waiting. The arithmetic is integer on both sides, so they give the same bytes.
//!
//! A mask may also be an [expression](MaskSettings::from_expression) of layers, heights, slopes, distances and
//! [named masks](MaskNames). The CPU works those out.
//!
//! ```
//! use sward_grassmap::{GrassMap, Mask, MaskSettings, cpu};
//! use sward_terrain::{Brush, Layout, Rect, Terrain, TerrainSettings};
//!
//! let mut settings = TerrainSettings::default();
//! settings.layers = vec!["path".into()];
//! let layout = Layout::new(settings)?;
//! let mut terrain = Terrain::flat(layout.clone(), Rect::new([0, 0], [252, 252]), 0.0)?;
//! terrain.paint(0, &Brush::new([0.0, 0.0], 5.0), 1.0)?;
//!
//! let mut meadow = MaskSettings::default();
//! meadow.minus = vec![("path".into(), 1.0)];
//! let masks = [Mask::new(&meadow, &layout, 7, "meadow")?];
//!
//! let mut map = GrassMap::default();
//! cpu::draw(&terrain, &masks, layout.component_rect([0, 0]), &mut map)?;
//! assert_eq!(map.heights().len(), 127 * 127);
//! assert_eq!((map.mask(0)[0], map.mask(0)[10]), (0, 255));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod cpu;
mod error;
mod expression;
mod fixed_point;
#[cfg(feature = "gpu")]
pub mod gpu;
mod holes;
mod map;
mod mask;
mod noise;
mod window;

pub use error::{DrawError, MaskError};
pub use expression::MaskNames;
#[cfg(feature = "gpu")]
pub use gpu::device::{Adapters, Gpu, GpuError};
pub use map::GrassMap;
pub use mask::{Mask, MaskSettings};
pub use noise::Noise;
#[cfg(feature = "gpu")]
pub use wgpu;
