//! Shows a TIFF to its decoder as plain bands.
//!
//! Told that a file is RGB, the `tiff` crate drops extra channels such as Photoshop's alpha, and then undoes
//! the predictor with the wrong stride. It also refuses palettes. Told that the file is BlackIsZero, it
//! returns every sample as stored, and the meaning of the bands is left to us.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};

const PHOTOMETRIC_TAG: u64 = 262;
const SHORT: u64 = 3;
const BLACK_IS_ZERO: u16 = 1;

pub(super) struct AsBands {
    file: BufReader<File>,
    position: u64,
    /// Where the photometric interpretation is stored, and the bytes to show there.
    patch: (u64, [u8; 2]),
    pub big_endian: bool,
    /// The interpretation that the file really has.
    pub photometric: u16,
}

impl AsBands {
    pub fn new(mut file: BufReader<File>) -> io::Result<Self> {
        let big_endian = number(&mut file, 2, true)? == u64::from(u16::from_be_bytes(*b"MM"));
        let read = |file: &mut BufReader<File>, bytes| number(file, bytes, big_endian);
        let big_tiff = read(&mut file, 2)? == 43;
        let offset_bytes = if big_tiff { 8 } else { 4 };
        file.seek(SeekFrom::Start(offset_bytes as u64))?;
        let directory = read(&mut file, offset_bytes)?;
        file.seek(SeekFrom::Start(directory))?;
        let entries = read(&mut file, if big_tiff { 8 } else { 2 })?;
        for _ in 0..entries.min(u16::MAX.into()) {
            let (tag, kind) = (read(&mut file, 2)?, read(&mut file, 2)?);
            read(&mut file, offset_bytes)?;
            if tag == PHOTOMETRIC_TAG && kind == SHORT {
                let shown =
                    if big_endian { BLACK_IS_ZERO.to_be_bytes() } else { BLACK_IS_ZERO.to_le_bytes() };
                let patch = (file.stream_position()?, shown);
                let photometric = read(&mut file, 2)? as u16;
                file.rewind()?;
                return Ok(Self { file, position: 0, patch, big_endian, photometric });
            }
            read(&mut file, offset_bytes)?;
        }
        Err(io::Error::other("the TIFF is damaged: it has no photometric interpretation"))
    }
}

fn number(file: &mut impl Read, bytes: usize, big_endian: bool) -> io::Result<u64> {
    let digits = &mut [0; 8][..bytes];
    file.read_exact(digits)?;
    if !big_endian {
        digits.reverse();
    }
    Ok(digits.iter().fold(0, |value, &digit| value << 8 | u64::from(digit)))
}

impl Read for AsBands {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        for (at, byte) in (self.patch.0..).zip(self.patch.1) {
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
