//! One file of a raster, with the files beside it.

use std::path::Path;

use crate::geo::sidecars::is_picture;
use crate::geo::{Place, Sidecars};
use crate::mask::{masked, with_mask_beside};
use crate::{Decoder, Flip, Header, Hints, Input, RasterError, Result, Sink, Source, packed, sniff};

#[derive(Debug)]
pub(crate) struct Piece {
    pub input: Input,
    pub sidecars: Sidecars,
    /// Where its first sample lies in the whole.
    pub at: [usize; 2],
    pub header: Header,
}

impl Piece {
    pub fn open(source: &dyn Source, path: &Path, hints: &Hints) -> Result<Self> {
        let input = source.open(path)?;
        let mut header = decoder(&input, &Sidecars::default(), hints)?.header;
        let sidecars = Sidecars::find(source, path, &header);
        if !sidecars.files.is_empty() || !sidecars.notes.is_empty() {
            header = decoder(&input, &sidecars, hints)?.header;
        }
        Ok(Self { input, sidecars, at: [0, 0], header })
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(&self.input.path).chain(&self.sidecars.files).map(|path| path.as_path())
    }

    /// With `hides_transparent`, the other channels have no data where a georeferenced image's alpha is zero.
    pub fn decode(&self, hints: &Hints, hides_transparent: bool, sink: Sink<'_>) -> Result<()> {
        let open = || {
            let decoder = decoder(&self.input, &self.sidecars, hints)?;
            if decoder.header != self.header {
                return Err(RasterError("the file changed while it was being read".into()));
            }
            Ok(decoder)
        };
        let decoder = match self.header.no_data_alpha().filter(|_| hides_transparent) {
            // The alpha can come after the samples that it hides, so it takes a pass of its own.
            Some(alpha) => masked(open()?, open()?, |channel| (channel != alpha).then_some(alpha)),
            None => open()?,
        };
        (decoder.decode)(sink)
    }
}

fn decoder(input: &Input, sidecars: &Sidecars, hints: &Hints) -> Result<Decoder> {
    let mut decoder = sniff::open(input, sidecars, hints)?;
    if is_picture(&decoder.header) {
        decoder.header.set_place(sidecars.place(Place::default()));
        decoder = with_mask_beside(decoder, sidecars, Flip::None);
    }
    decoder.header.notes.extend(sidecars.notes.iter().cloned());
    match hints.encoding {
        Some(encoding) => packed::unpacked(decoder, encoding),
        None => Ok(decoder),
    }
}
