//! TGA, BMP, JPEG and WebP. Row 0 is the top row as an image editor shows it, however the file stores it.

use image::error::UnsupportedErrorKind;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use crate::{Decoder, Depth, Header, Input, RasterError, Result, Run, Samples, Sink};

/// `name` is `TGA`, `BMP`, `JPEG` or `WebP`.
pub(crate) fn open(input: &Input, name: &'static str) -> Result<Decoder> {
    let (format, samples_per_byte) = match name {
        "TGA" => (ImageFormat::Tga, 64),
        "BMP" => (ImageFormat::Bmp, 256),
        // A flat lossless image of any size takes a few bytes, but a side has only 14 bits.
        "WebP" => (ImageFormat::WebP, 1 << 24),
        _ => (ImageFormat::Jpeg, 1024),
    };
    let explain = move |error| match error {
        ImageError::IoError(error) => error.into(),
        ImageError::Unsupported(error) if matches!(error.kind(), UnsupportedErrorKind::Color(_)) => {
            RasterError(format!(
                "sward cannot read a {name} of this depth; save it with 8 bits a channel, or as a PNG"
            ))
        }
        ImageError::Unsupported(error) => {
            RasterError(format!("sward cannot read this kind of {name}: {error}"))
        }
        other => RasterError::damaged(name, other),
    };
    let mut reader = ImageReader::with_format(input.reader()?, format);
    reader.no_limits();
    let mut decoder = reader.into_decoder().map_err(explain)?;
    let orientation = decoder.orientation().map_err(explain)?;
    let (width, height) = decoder.dimensions();
    let mut size = [width as usize, height as usize];
    if matches!(
        orientation,
        Orientation::Rotate90
            | Orientation::Rotate270
            | Orientation::Rotate90FlipH
            | Orientation::Rotate270FlipH
    ) {
        size.reverse();
    }
    let channels = usize::from(decoder.color_type().channel_count());
    let mut header = Header::new(name, size, Depth::Unsigned(8), channels)?;
    header.check_against(input.len, samples_per_byte)?;
    header.buffer_bytes = size[0] * size[1] * channels;
    // The JPEG decoder fills what is missing with grey and reports success.
    if format == ImageFormat::Jpeg && !jpeg_is_whole(&input.start(input.len)?) {
        return Err(RasterError::cut_off());
    }

    if format == ImageFormat::WebP && !riff_is_whole(&input.start(8)?, input.len) {
        return Err(RasterError::cut_off());
    }

    let decode = move |sink: Sink<'_>| {
        let mut image = DynamicImage::from_decoder(decoder).map_err(explain)?;
        image.apply_orientation(orientation);
        for (y, row) in image.as_bytes().chunks_exact(size[0] * channels).enumerate() {
            sink(Run::row(y, channels, Samples::U8(row)));
        }
        Ok(())
    };
    Ok(Decoder { header, decode: Box::new(decode) })
}

/// Whether the file is as long as its first eight bytes say.
fn riff_is_whole(start: &[u8], len: u64) -> bool {
    start.last_chunk().is_some_and(|&rest| 8 + u64::from(u32::from_le_bytes(rest)) <= len)
}

/// Whether an end marker follows the first scan. Segments before it are skipped, as they can hold a thumbnail.
fn jpeg_is_whole(file: &[u8]) -> bool {
    let mut rest = file.get(2..).unwrap_or_default();
    loop {
        rest = match rest {
            [0xff, 0xda, scan @ ..] => return scan.windows(2).rev().any(|pair| pair == [0xff, 0xd9]),
            [0xff, 0xc0..=0xfe, high, low, ..] => {
                rest.get(2 + usize::from(u16::from_be_bytes([*high, *low]))..).unwrap_or_default()
            }
            [_, after @ ..] => after,
            [] => return false,
        };
    }
}
