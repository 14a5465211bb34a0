//! Reads the strips or the tiles of one image in turn.

use std::io::{Cursor, Read, Seek, SeekFrom};

use super::TiffDecoder;
use super::codec::{Codec, Shape};
use super::samples::Converter;
use crate::{Flip, RasterError, Result, Run, Sink, zeroed};

/// How the samples lie in the file.
pub(super) struct Chunks {
    pub image: [usize; 2],
    pub size: [usize; 2],
    /// Samples for each pixel of a chunk: all of them, or one where each band has its own chunks.
    pub samples: usize,
    pub bits: usize,
    pub offsets: Vec<u64>,
    pub byte_counts: Vec<u64>,
    /// Strips that need no decoding are read row by row, because one can hold the whole image.
    pub plain_strips: bool,
    pub codec: Option<Codec>,
    pub flip: Flip,
}

impl Chunks {
    pub fn row_bytes(&self, width: usize) -> usize {
        (width * self.samples * self.bits).div_ceil(8)
    }

    pub fn decode(&self, mut decoder: TiffDecoder, mut converter: Converter, sink: Sink<'_>) -> Result<()> {
        let [across, down] = [0, 1].map(|axis| self.image[axis].div_ceil(self.size[axis]));
        let rows_held = if self.plain_strips { 1 } else { self.size[1] };
        let mut buffer = zeroed::<u8>(self.row_bytes(self.size[0]) * rows_held)?;
        let swapped = self.bits > 8 && decoder.inner().big_endian != cfg!(target_endian = "big");
        for (index, (&offset, &byte_count)) in self.offsets.iter().zip(&self.byte_counts).enumerate() {
            let band = index / (across * down);
            let corner = [index % across * self.size[0], index / across % down * self.size[1]];
            let [width, height] = [0, 1].map(|axis| self.size[axis].min(self.image[axis] - corner[axis]));
            let (row_bytes, stride) = (self.row_bytes(width), self.row_bytes(self.size[0]));
            // GDAL leaves out chunks that hold no data.
            let absent = byte_count == 0;
            if self.plain_strips && !absent {
                if byte_count < (row_bytes * height) as u64 {
                    return Err(RasterError::damaged("TIFF", "a strip is too short"));
                }
                decoder.inner().seek(SeekFrom::Start(offset))?;
            } else if !absent {
                if let Some(codec) = self.codec {
                    let mut packed = zeroed(byte_count as usize)?;
                    decoder.inner().chunk = None;
                    decoder.inner().seek(SeekFrom::Start(offset))?;
                    decoder.inner().read_exact(&mut packed)?;
                    let shape = Shape {
                        width: self.size[0],
                        rows: self.size[1],
                        samples: self.samples,
                        bytes: buffer.len(),
                    };
                    decoder.inner().chunk = Some(Cursor::new(codec.expand(&packed, shape)?));
                }
                decoder.read_chunk_bytes(index as u32, &mut buffer)?;
            }
            for y in 0..height {
                let row = &mut buffer[y % rows_held * stride..][..row_bytes];
                if absent {
                    row.fill(0);
                } else if self.plain_strips {
                    decoder.inner().read_exact(row)?;
                    if swapped {
                        row.chunks_exact_mut(self.bits / 8).for_each(<[u8]>::reverse);
                    }
                }
                let samples =
                    converter.convert(row, [width, self.samples], band, absent, self.flip.columns());
                let mut at = [corner[0], corner[1] + y];
                if self.flip.columns() {
                    at[0] = self.image[0] - at[0] - width;
                }
                if self.flip.rows() {
                    at[1] = self.image[1] - at[1] - 1;
                }
                sink(Run { at, first_channel: band, channels: samples.len() / width, samples });
            }
        }
        Ok(())
    }
}
