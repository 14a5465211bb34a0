use std::io;

/// Why a `.sward` file cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BakedError {
    /// The file does not start as a `.sward` file does.
    #[error("it is not a .sward file")]
    NotBaked,
    /// A later release wrote the file.
    #[error(
        "it is version {found} of the .sward format, and this release reads up to {supported}; update sward"
    )]
    Newer {
        /// The file's version.
        found: u32,
        /// The newest version that this release reads.
        supported: u32,
    },
    /// The file ends early.
    #[error("it is cut off, in the part that starts at byte {offset}")]
    CutOff {
        /// Where the unfinished part starts.
        offset: u64,
    },
    /// A checksum is wrong, or the file contradicts itself.
    #[error("it is damaged, in the part that starts at byte {offset}: {cause}")]
    Damaged {
        /// Where the damaged part starts.
        offset: u64,
        /// What is wrong there.
        cause: String,
    },
    /// The system could not give the bytes.
    #[error(transparent)]
    Io(#[from] io::Error),
}
