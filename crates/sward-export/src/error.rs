use std::io;

use super::{Format, grouped};

/// Why an export cannot be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// A file's name does not end in a known extension.
    #[error("the extension picks the format, and must be .sward, .csv, .glb, .usda, .tscn or .png")]
    UnknownFormat,
    /// The export would pass its format's ceiling.
    #[error(
        "a .{} file holds at most {} {unit}, and this one would need about {}; \
         bake it in regions, or use .sward",
        format.extension(), grouped(*most), grouped(*needed)
    )]
    TooLarge {
        /// The format.
        format: Format,
        /// What is counted.
        unit: &'static str,
        /// How many the format holds.
        most: u64,
        /// How many are expected.
        needed: u64,
    },
    /// A batch does not come from the scene being exported, or is of a variety that the settings leave out.
    #[error("the export has no variety {0:?}")]
    UnknownVariety(String),
    /// A mesh's texture is damaged, or the textures are too large to decode.
    #[error(transparent)]
    Texture(#[from] sward_mesh::MeshError),
    /// The output or the scratch file could not be written.
    #[error(transparent)]
    Io(#[from] io::Error),
}
