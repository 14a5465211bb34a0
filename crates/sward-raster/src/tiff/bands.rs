//! Shows one image of a TIFF to its decoder as the first, in plain bands and whole tiles.
//!
//! Told that a file is RGB, the `tiff` crate drops extra channels such as Photoshop's alpha, and then undoes
//! the predictor with the wrong stride. It also refuses palettes. Told that the file is BlackIsZero, it
//! returns every sample as stored, and the meaning of the bands is left to us.
//!
//! It reads a tile that overhangs the right edge in small pieces, and its LZW reader fails a piece whose
//! codes all lie in its bit buffer already. Told that the image ends with its last tile, it reads each at once.
//!
//! A compression that is undone in `codec` is shown as none, and each chunk is shown expanded while it is read. The
//! `tiff` crate then still undoes the predictor and the byte order.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use super::codec::Codec;
use super::directory::{COMPRESSION, Directory, Form, LONG, PHOTOMETRIC, TILE_WIDTH, WIDTH};
use crate::source::Reader;

const BLACK_IS_ZERO: u64 = 1;

pub(super) struct AsBands {
    file: Reader,
    position: u64,
    /// Places in the file, and the bytes to show there.
    patches: Vec<(u64, Vec<u8>)>,
    /// While it is set, all reads come from here.
    pub chunk: Option<Cursor<Vec<u8>>>,
    pub big_endian: bool,
    /// The interpretation that the image really has.
    pub photometric: u64,
}

impl AsBands {
    pub fn new(file: Reader, form: Form, image: &Directory) -> io::Result<Self> {
        let photometric = (image.field(PHOTOMETRIC))
            .ok_or_else(|| io::Error::other("the TIFF is damaged: it has no photometric interpretation"))?;
        let mut patches = vec![
            (form.offset_bytes as u64, form.bytes(image.at, form.offset_bytes)),
            (form.value_at(photometric), form.bytes(BLACK_IS_ZERO, photometric.bytes)),
        ];
        if let Some(width) = image.field(WIDTH)
            && let Some(padded) = width.value.checked_next_multiple_of(image.value(TILE_WIDTH))
        {
            patches.push((width.at + 2, form.bytes(LONG, 2)));
            patches.push((form.value_at(width), form.bytes(padded.min(u32::MAX.into()), 4)));
        }
        if let Some(compression) = image.field(COMPRESSION)
            && Codec::of(compression.value as u16, &[]).is_some()
        {
            patches.push((
                form.value_at(compression),
                form.bytes(super::UNCOMPRESSED.into(), compression.bytes),
            ));
        }
        Ok(Self {
            file,
            position: 0,
            patches,
            chunk: None,
            big_endian: form.big_endian,
            photometric: photometric.value,
        })
    }
}

impl Read for AsBands {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(chunk) = &mut self.chunk {
            return chunk.read(buffer);
        }
        let count = self.file.read(buffer)?;
        for (at, &byte) in self.patches.iter().flat_map(|(start, bytes)| (*start..).zip(bytes)) {
            if let Some(index) = at.checked_sub(self.position).filter(|&index| index < count as u64) {
                buffer[index as usize] = byte;
            }
        }
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for AsBands {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = self.file.seek(to)?;
        Ok(self.position)
    }
}
