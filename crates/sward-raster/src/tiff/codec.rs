//! The compressions that are undone here, since the `tiff` crate lacks LERC, needs a C compiler for Zstandard,
//! and fails on the opaque tiles of an RGBA image in WebP.

use std::io::{Cursor, Read};

use image_webp::WebPDecoder;
use lerc_core::PixelData;

use crate::{RasterError, Result, zeroed};

const LERC: u16 = 34887;
const ZSTANDARD: u16 = 50000;
const WEBP: u16 = 50001;
/// The version of LERC, and what it is wrapped in.
pub(super) const LERC_PARAMETERS: u16 = 50674;

#[derive(Clone, Copy)]
pub(super) enum Codec {
    Zstandard,
    Lerc,
    LercInDeflate,
    LercInZstandard,
    WebP,
}

/// What a strip or a tile must hold.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub width: usize,
    /// Those of the last strip may be fewer.
    pub rows: usize,
    pub samples: usize,
    pub bytes: usize,
}

impl Codec {
    pub fn of(compression: u16, lerc_parameters: &[u32]) -> Option<Self> {
        match (compression, lerc_parameters) {
            (ZSTANDARD, _) => Some(Self::Zstandard),
            (LERC, [_, 1, ..]) => Some(Self::LercInDeflate),
            (LERC, [_, 2, ..]) => Some(Self::LercInZstandard),
            (LERC, _) => Some(Self::Lerc),
            (WEBP, _) => Some(Self::WebP),
            _ => None,
        }
    }

    /// The bytes that an uncompressed file would have for this chunk.
    pub fn expand(self, packed: &[u8], shape: Shape) -> Result<Vec<u8>> {
        // LERC at its worst adds a mask and a few bytes to each block.
        let most_lerc = 2 * shape.bytes + 4096;
        match self {
            Self::Zstandard => at_most(zstandard(packed)?, shape.bytes),
            Self::WebP => webp(packed, shape),
            Self::Lerc => lerc(packed, shape),
            Self::LercInDeflate => lerc(&at_most(flate2::read::ZlibDecoder::new(packed), most_lerc)?, shape),
            Self::LercInZstandard => lerc(&at_most(zstandard(packed)?, most_lerc)?, shape),
        }
    }
}

fn damaged(cause: impl std::fmt::Display) -> RasterError {
    RasterError::damaged("TIFF", cause)
}

fn zstandard(packed: &[u8]) -> Result<impl Read> {
    ruzstd::decoding::StreamingDecoder::new(packed).map_err(damaged)
}

fn at_most(stream: impl Read, len: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.take(len as u64).read_to_end(&mut bytes).map_err(damaged)?;
    Ok(bytes)
}

/// The encoder leaves out an alpha that is opaque throughout.
fn webp(packed: &[u8], shape: Shape) -> Result<Vec<u8>> {
    let mut decoder = WebPDecoder::new(Cursor::new(packed)).map_err(damaged)?;
    let (width, rows) = decoder.dimensions();
    let channels = if decoder.has_alpha() { 4 } else { 3 };
    let is_rgb = matches!(shape.samples, 3 | 4) && shape.bytes == shape.width * shape.rows * shape.samples;
    if !is_rgb || width as usize != shape.width || rows as usize > shape.rows {
        return Err(damaged("a WebP block has the wrong size"));
    }
    let mut bytes = zeroed(shape.width * rows as usize * channels)?;
    decoder.read_image(&mut bytes).map_err(damaged)?;
    let fitted =
        bytes.chunks_exact(channels).flat_map(|pixel| pixel.iter().chain(&[u8::MAX]).take(shape.samples));
    Ok(fitted.copied().collect())
}

/// LERC has a mask of its own. libtiff puts NaN there, or else an alpha band that is only 0 and 255.
fn lerc(mut blobs: &[u8], shape: Shape) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut mask: Option<Vec<u8>> = None;
    let mut filled = 0;
    // Float bands with NaN in different places have a blob each.
    while filled < shape.samples {
        if blobs.is_empty()
            && filled + 1 == shape.samples
            && bytes.len() <= shape.width * shape.rows * shape.samples
        {
            for (pixel, samples) in bytes.chunks_exact_mut(shape.samples).enumerate() {
                samples[filled] =
                    if mask.as_ref().is_some_and(|mask| mask[pixel] == 0) { 0 } else { u8::MAX };
            }
            break;
        }
        let info = match &mask {
            Some(mask) => lerc_reader::inspect_first_with_mask(blobs, mask),
            None => lerc_reader::inspect_first(blobs),
        };
        let info = info.map_err(damaged)?;
        let (width, rows, depth) = (info.width as usize, info.height as usize, info.depth as usize);
        if width != shape.width || rows > shape.rows || depth == 0 || filled + depth > shape.samples {
            return Err(damaged("a LERC block has the wrong size"));
        }
        let decoded = match &mask {
            Some(mask) => lerc_reader::decode_first_with_mask(blobs, mask),
            None => lerc_reader::decode_first(blobs),
        };
        let decoded = decoded.map_err(damaged)?;
        mask = decoded.mask;
        let values = little_endian(decoded.pixels, mask.as_deref(), depth);
        let sample_bytes = shape.bytes / (shape.width * shape.rows * shape.samples);
        if values.len() != width * rows * depth * sample_bytes || sample_bytes == 0 {
            return Err(damaged("a LERC block has the wrong type"));
        }
        bytes.resize(width * rows * shape.samples * sample_bytes, 0);
        let pixels = bytes.chunks_exact_mut(shape.samples * sample_bytes);
        for (pixel, own) in pixels.zip(values.chunks_exact(depth * sample_bytes)) {
            pixel[filled * sample_bytes..][..own.len()].copy_from_slice(own);
        }
        filled += depth;
        blobs = blobs.get(info.blob_size..).unwrap_or_default();
    }
    Ok(bytes)
}

fn little_endian(pixels: PixelData, mask: Option<&[u8]>, depth: usize) -> Vec<u8> {
    fn each<T, const N: usize>(values: Vec<T>, bytes: impl Fn(usize, T) -> [u8; N]) -> Vec<u8> {
        values.into_iter().enumerate().flat_map(|(index, value)| bytes(index, value)).collect()
    }
    let is_void = |index: usize| mask.is_some_and(|mask| mask[index / depth] == 0);
    match pixels {
        PixelData::U8(values) => values,
        PixelData::I8(values) => each(values, |_, value| value.to_le_bytes()),
        PixelData::I16(values) => each(values, |_, value| value.to_le_bytes()),
        PixelData::U16(values) => each(values, |_, value| value.to_le_bytes()),
        PixelData::I32(values) => each(values, |_, value| value.to_le_bytes()),
        PixelData::U32(values) => each(values, |_, value| value.to_le_bytes()),
        PixelData::F32(values) => {
            each(values, |i, value| if is_void(i) { f32::NAN } else { value }.to_le_bytes())
        }
        PixelData::F64(values) => {
            each(values, |i, value| if is_void(i) { f64::NAN } else { value }.to_le_bytes())
        }
    }
}
