use std::path::{Path, PathBuf};

use crate::{Header, Hints, RasterError, Result, Sink, sniff};

/// One file of a raster.
#[derive(Debug)]
pub(crate) struct Piece {
    pub path: PathBuf,
    /// Where its first sample lies in the whole.
    pub at: [usize; 2],
    pub header: Header,
}

impl Piece {
    pub fn open(path: &Path, hints: &Hints) -> Result<Self> {
        Ok(Self { path: path.into(), at: [0, 0], header: sniff::open(path, hints)?.header })
    }

    pub fn decode(&self, hints: &Hints, sink: Sink<'_>) -> Result<()> {
        let decoder = sniff::open(&self.path, hints)?;
        if decoder.header != self.header {
            return Err(RasterError("the file changed while it was being read".into()));
        }
        (decoder.decode)(sink)
    }
}
