//! An image or a tile set, read as one grid of samples.

use std::path::Path;

use crate::piece::Piece;
use crate::{Disk, Header, Hints, RasterError, Result, Samples, Source, tile_set};

/// An image or a tile set whose header is known and within the limits. Its samples are not yet read.
#[derive(Debug)]
pub struct Raster {
    pub(crate) header: Header,
    hints: Hints,
    pieces: Vec<Piece>,
}

impl Raster {
    /// Opens a file, or the tile set that a name with `{x}` or `{y}` stands for.
    pub fn open(path: &Path, hints: &Hints) -> Result<Self> {
        Self::open_from(&Disk, path, hints)
    }

    /// Opens a file or a tile set that `source` gives.
    pub fn open_from(source: &dyn Source, path: &Path, hints: &Hints) -> Result<Self> {
        if tile_set::is_tile_pattern(path) {
            let (header, pieces) = tile_set::open(source, path, hints)?;
            return Ok(Self { header, hints: hints.clone(), pieces });
        }
        if hints.shared_edges.is_some() || hints.overlap.is_some() || hints.bottom_up.is_some() {
            return Err(RasterError(
                "`shared_edges`, `overlap` and `tile_order` are for tile sets, whose names have {x} and {y}"
                    .into(),
            ));
        }
        let piece = Piece::open(source, path, hints)?;
        Ok(Self { header: piece.header.clone(), hints: hints.clone(), pieces: vec![piece] })
    }

    /// Its format, size and channels. A tile set has the size of the whole.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Its file, or each file of a tile set, with the files that GIS tools put beside them.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.pieces.iter().flat_map(Piece::files)
    }

    /// Decodes the raster once and gives `visit` the channel, position and samples of each run of the
    /// `wanted` channels. With `hides_transparent`, a georeferenced image has no data where its alpha is zero.
    pub(crate) fn read(
        &self,
        wanted: &[usize],
        hides_transparent: bool,
        mut visit: impl FnMut(usize, [usize; 2], Samples<'_>),
    ) -> Result<()> {
        let mut bytes = Vec::new();
        let mut words = Vec::new();
        let mut floats = Vec::new();
        for piece in &self.pieces {
            let decoded = piece.decode(&self.hints, hides_transparent, &mut |run| {
                let at = [piece.at[0] + run.at[0], piece.at[1] + run.at[1]];
                for index in (0..run.channels).filter(|i| wanted.contains(&(run.first_channel + i))) {
                    let samples = match run.samples {
                        Samples::U8(all) => Samples::U8(pick(all, index, run.channels, &mut bytes)),
                        Samples::U16(all) => Samples::U16(pick(all, index, run.channels, &mut words)),
                        Samples::F32(all) => Samples::F32(pick(all, index, run.channels, &mut floats)),
                    };
                    visit(run.first_channel + index, at, samples);
                }
            });
            match decoded {
                Err(error) if self.pieces.len() > 1 => {
                    return Err(tile_set::in_tile(&piece.input.path, error));
                }
                other => other?,
            }
        }
        Ok(())
    }
}

/// One channel of interleaved samples.
fn pick<'a, T: Copy>(all: &'a [T], index: usize, channels: usize, scratch: &'a mut Vec<T>) -> &'a [T] {
    scratch.clear();
    // Constant strides and offsets let the compiler vectorise the usual case.
    match (channels, index) {
        (1, _) => return all,
        (4, 0) => scratch.extend(all.as_chunks::<4>().0.iter().map(|pixel| pixel[0])),
        (4, 1) => scratch.extend(all.as_chunks::<4>().0.iter().map(|pixel| pixel[1])),
        (4, 2) => scratch.extend(all.as_chunks::<4>().0.iter().map(|pixel| pixel[2])),
        (4, _) => scratch.extend(all.as_chunks::<4>().0.iter().map(|pixel| pixel[3])),
        _ => scratch.extend(all.chunks_exact(channels).map(|pixel| pixel[index])),
    }
    scratch
}
