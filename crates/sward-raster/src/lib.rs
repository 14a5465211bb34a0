//! Reads heightmaps and painted layers from image files.
//!
//! [`Raster::open`] reads the header of an image or a tile set, and checks it against the limits. A
//! [`HeightReader`] then gives its samples as 16-bit heights, and [`read_weights`] as 8-bit weights.
//!
//! ```
//! use sward_raster::{HeightReader, HeightRequest, Hints, Raster};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("ramp.r8");
//! std::fs::write(&path, [0, 51, 102, 255])?;
//! let raster = Raster::open(&path, &Hints::default())?;
//! assert_eq!(raster.header().size, [2, 2]);
//!
//! let mut request = HeightRequest::default();
//! request.range = Some([0.0, 100.0]);
//! let heights = HeightReader::new(&raster, &request)?.read()?;
//! assert_eq!(heights.plane.values(), [0, 13_107, 26_214, 65_535]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! PNG, ESRI's ASCII grids and the headerless formats (`.raw`, `.r8`, `.r16`, `.r32` and `.hgt`) are always read.
//! Each other decoder is built only with its feature: `tiff` for TIFF and GeoTIFF, `exr` for OpenEXR, `dds` for DDS,
//! and `bitmap` for TGA, BMP, JPEG and WebP.

mod ascii_grid;
#[cfg(feature = "bitmap")]
mod bitmap;
#[cfg(feature = "dds")]
mod dds;
mod decoder;
mod doubts;
mod error;
#[cfg(feature = "exr")]
mod exr;
mod geo;
mod header;
mod headerless;
mod heights;
mod hgt;
mod hints;
mod mask;
mod packed;
mod painted;
mod piece;
mod plane;
mod png;
mod raster;
mod resample;
mod samples;
mod seams;
mod sniff;
mod source;
mod text;
#[cfg(feature = "tiff")]
mod tiff;
mod tile_set;
mod unread;
mod weights;

pub use error::RasterError;
pub use geo::{Fit, Spacing};
pub use header::{Channel, Depth, Header, check_size};
pub use heights::{HeightReader, HeightRequest, Heights, MAX_HEIGHT, value_range};
pub use hints::Hints;
pub use packed::Encoding;
pub use painted::painted_channels;
pub use plane::{Flip, Plane};
pub use raster::Raster;
pub use resample::Resampled;
pub use source::{Disk, Input, Source};
pub use text::{as_typed, folded, printable};
pub use tile_set::is_tile_pattern;
pub use weights::{WeightRequest, Weights, read_weights};

use decoder::{Decoder, Run, Sink, zeroed};
use error::Result;
use header::Choice;
use samples::{Samples, is_marker};
