//! Picks a decoder by a file's content, and by its extension only where the content has no signature.

use std::io::{Read, Seek, SeekFrom};

#[cfg(feature = "bitmap")]
use crate::bitmap::open as open_bitmap;
#[cfg(feature = "dds")]
use crate::dds::open as open_dds;
#[cfg(feature = "exr")]
use crate::exr::open as open_exr;
use crate::geo::Sidecars;
#[cfg(feature = "tiff")]
use crate::tiff::open as open_tiff;
#[cfg(feature = "tiff")]
pub(crate) use crate::tiff::open_mask;
use crate::{Decoder, Header, Hints, Input, RasterError, Result, ascii_grid, headerless, png, unread};

const FORMATS: &str = "PNG, TIFF, EXR, TGA, BMP, JPEG, WebP, DDS, .asc, .hgt, .raw, .r8, .r16 and .r32";

pub(crate) fn open(input: &Input, sidecars: &Sidecars, hints: &Hints) -> Result<Decoder> {
    if input.len == 0 {
        return Err(RasterError("the file is empty".into()));
    }
    let start = input.start(64)?;
    let extension = input.path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let named_headerless = matches!(extension.as_str(), "raw" | "r8" | "r16" | "r32" | "hgt");

    let opened = match start.as_slice() {
        [0x89, b'P', b'N', b'G', b'\r', b'\n', ..] => return agrees(png::open(input)?, hints),
        [0x76, 0x2f, 0x31, 0x01, 2, ..] => return agrees(open_exr(input)?, hints),
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Some(open_tiff(input, sidecars)),
        [0xff, 0xd8, 0xff, ..] => Some(open_bitmap(input, "JPEG")),
        [b'B', b'M', ..] => Some(open_bitmap(input, "BMP")),
        [b'D', b'D', b'S', b' ', ..] => Some(open_dds(input)),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some(open_bitmap(input, "WebP")),
        _ if ascii_grid::is_one(input) => Some(ascii_grid::open(input, sidecars)),
        _ if start.starts_with(b"version https://git-lfs") => {
            return Err(RasterError("it is a Git LFS pointer; run `git lfs pull` to get the image".into()));
        }
        _ if extension == "tga"
            || has_tga_footer(input)
            || tga_len(&start)
                .is_some_and(|own| own == input.len || !(named_headerless || hints.size.is_some())) =>
        {
            Some(open_bitmap(input, "TGA"))
        }
        _ => None,
    };
    let is_described = hints.size.is_some() || hints.bits.is_some() || hints.channels.is_some();
    let other = match opened {
        Some(Ok(decoder)) => return agrees(decoder, hints),
        // The first samples of a headerless file can match a short signature by chance.
        Some(Err(error)) if !named_headerless => return Err(error),
        _ if extension == "hgt" => headerless::open_hgt(input, hints),
        _ if named_headerless || is_described => headerless::open_raw(input, &extension, hints),
        _ => Err(RasterError(format!(
            "its content is in none of the formats that sward reads ({FORMATS}); \
             if it has no header, give its `size` and `bits`"
        ))),
    };
    other.map_err(|error| unread::explain(&input.path, &extension, &start).unwrap_or(error))
}

#[cfg(not(feature = "bitmap"))]
fn open_bitmap(_: &Input, format: &str) -> Result<Decoder> {
    Err(not_built(format, "bitmap"))
}

#[cfg(not(feature = "dds"))]
fn open_dds(_: &Input) -> Result<Decoder> {
    Err(not_built("DDS", "dds"))
}

#[cfg(not(feature = "exr"))]
fn open_exr(_: &Input) -> Result<Decoder> {
    Err(not_built("EXR", "exr"))
}

#[cfg(not(feature = "tiff"))]
fn open_tiff(_: &Input, _: &Sidecars) -> Result<Decoder> {
    Err(not_built("TIFF", "tiff"))
}

#[cfg(not(feature = "tiff"))]
pub(crate) fn open_mask(_: &Input, _: crate::Flip) -> Result<Decoder> {
    Err(not_built("TIFF", "tiff"))
}

#[cfg(not(all(feature = "bitmap", feature = "dds", feature = "exr", feature = "tiff")))]
fn not_built(format: &str, feature: &str) -> RasterError {
    RasterError(format!(
        "this program reads no {format}, since it was built without sward's `{feature}` feature"
    ))
}

/// Refuses hints that a file's own header contradicts.
fn agrees(decoder: Decoder, hints: &Hints) -> Result<Decoder> {
    let header = &decoder.header;
    let Header { format, size: [width, height], .. } = header;
    if hints.size.is_some_and(|size| size != header.size) {
        Err(RasterError(format!("this {format} has {width} × {height} samples; leave out `size`")))
    } else if hints.bits.is_some_and(|bits| bits != header.depth.bits()) {
        Err(RasterError(format!("this {format} is {}; leave out `bits`", header.depth)))
    } else if hints.channels.is_some_and(|channels| channels != header.channels.len()) {
        Err(RasterError(format!(
            "this {format} has the channels {}; leave out `channels`",
            header.channel_list()
        )))
    } else if hints.big_endian.is_some() {
        Err(RasterError(format!("this {format} gives its own byte order; leave out `byte_order`")))
    } else {
        Ok(decoder)
    }
}

fn has_tga_footer(input: &Input) -> bool {
    let mut footer = [0; 18];
    input
        .reader()
        .and_then(|mut file| file.seek(SeekFrom::End(-18)).and_then(|_| file.read_exact(&mut footer)))
        .is_ok()
        && &footer == b"TRUEVISION-XFILE.\0"
}

/// The uncompressed length of the TGA file that starts so, if the header is plausible.
fn tga_len(start: &[u8]) -> Option<u64> {
    let header: &[u8; 18] = start.first_chunk()?;
    let word = |at: usize| u64::from(u16::from_le_bytes([header[at], header[at + 1]]));
    let plausible = matches!((header[1], header[2]), (0, 2 | 3 | 10 | 11) | (1, 1 | 9))
        && matches!(header[16], 8 | 15 | 16 | 24 | 32)
        && word(12) * word(14) > 0;
    let palette = word(5) * u64::from(header[7].div_ceil(8));
    let pixels = word(12) * word(14) * u64::from(header[16].div_ceil(8));
    plausible.then_some(18 + u64::from(header[0]) + palette + pixels)
}
