//! Reads and writes `.sward` files, which hold baked plants in batches that are ready to upload.
//!
//! A game that ships baked plants needs only this crate: it holds no terrain, scene loader or image decoder.
//! `docs/formats.md` in the repository describes the format field by field.
//!
//! ```
//! use sward_baked::{BakedHeader, BakedReader, BakedVariety, BakedWriter};
//!
//! // `sward bake` writes such files. This one has a variety and no plants.
//! let mut file = Vec::new();
//! let header = BakedHeader::new(7, vec![BakedVariety::new("tuft")]);
//! BakedWriter::start(&mut file, &header)?.finish(&mut file)?;
//!
//! let reader = BakedReader::new(file.as_slice())?;
//! assert_eq!(reader.header().varieties[0].name, "tuft");
//! for batch in reader {
//!     let batch = batch?;
//!     let upload: &[u8] = bytemuck::cast_slice(batch.instances());
//!     println!("{} bytes at {:?}", upload.len(), batch.origin());
//! }
//! # Ok::<(), sward_baked::BakedError>(())
//! ```

mod error;
mod header;
mod json;
mod layout;
mod read;
mod write;

pub use error::BakedError;
pub use header::{BakedHeader, BakedVariety};
pub use read::{BakedBatch, BakedReader};
pub use write::BakedWriter;

/// The type of a batch's tree comes from here, with the means to cull it.
pub use sward_hism as hism;
/// The type of a batch's instances comes from here.
pub mod scatter {
    pub use sward_scatter::Instance;
}
