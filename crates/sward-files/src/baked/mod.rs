//! The `.sward` format: batches with their trees, ready to upload.
//!
//! `docs/formats.md` describes it field by field.

mod error;
mod header;
mod layout;
mod read;
mod write;

pub use error::BakedError;
pub use header::{BakedHeader, BakedVariety};
pub use read::{BakedBatch, BakedReader};
pub(crate) use write::BakedWriter;
