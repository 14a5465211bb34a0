use std::path::Path;

use crate::{Header, Hints, Input, RasterError, Result, Sink, Source, sniff};

/// One file of a raster.
#[derive(Debug)]
pub(crate) struct Piece {
    pub input: Input,
    /// Where its first sample lies in the whole.
    pub at: [usize; 2],
    pub header: Header,
}

impl Piece {
    pub fn open(source: &dyn Source, path: &Path, hints: &Hints) -> Result<Self> {
        let input = source.open(path)?;
        Ok(Self { header: sniff::open(&input, hints)?.header, input, at: [0, 0] })
    }

    pub fn decode(&self, hints: &Hints, sink: Sink<'_>) -> Result<()> {
        let decoder = sniff::open(&self.input, hints)?;
        if decoder.header != self.header {
            return Err(RasterError("the file changed while it was being read".into()));
        }
        (decoder.decode)(sink)
    }
}
