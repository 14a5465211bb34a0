//! TIFF and GeoTIFF, a strip or a tile at a time. Only the largest image is read, with its mask.

mod bands;
mod directory;
mod epsg;
mod geo;
mod mask;
mod samples;

use std::io::{Read, Seek, SeekFrom};

use tiff::TiffError;
use tiff::decoder::{ChunkType, Limits};
use tiff::tags::Tag;

use crate::{Decoder, Depth, Flip, Header, Input, RasterError, Result, Run, Sink, zeroed};
use bands::AsBands;
use directory::{Contents, Directory, Form};
use mask::masked;
use samples::{Colour, Converter};

const MAX_BANDS: usize = 256;
const UNCOMPRESSED: u16 = 1;
const JPEG: u16 = 7;

type TiffDecoder = tiff::decoder::Decoder<AsBands>;

/// How the samples lie in the file.
struct Chunks {
    image: [usize; 2],
    size: [usize; 2],
    /// Samples for each pixel of a chunk: all of them, or one where each band has its own chunks.
    samples: usize,
    bits: usize,
    offsets: Vec<u64>,
    byte_counts: Vec<u64>,
    /// Strips that need no decoding are read row by row, because one can hold the whole image.
    plain_strips: bool,
    flip: Flip,
}

pub(super) fn open(input: &Input) -> Result<Decoder> {
    let Contents { form, image, mask, notes } = Contents::read(input.reader()?)?;
    let (mut image, flip) = open_image(input, form, &image, None)?;
    image.header.notes.extend(notes);
    match mask {
        Some(mask) => Ok(masked(image, open_image(input, form, &mask, Some(flip))?.0)),
        None => Ok(image),
    }
}

/// An image's decoder, and how it is flipped. A mask is given the flip of its image.
fn open_image(
    input: &Input,
    form: Form,
    image: &Directory,
    mask_flip: Option<Flip>,
) -> Result<(Decoder, Flip)> {
    let bands = AsBands::new(input.reader()?, form, image)?;
    let photometric = bands.photometric;
    let mut limits = Limits::default();
    // No chunk is longer than its file, and we allocate the decoded chunks ourselves.
    limits.intermediate_buffer_size = input.len as usize;
    let mut decoder = TiffDecoder::new(bands)?.with_limits(limits);
    let height = decoder.dimensions()?.1;
    let size = image.size();
    if size[1] != height as usize {
        return Err(RasterError::damaged("TIFF", "its height is unclear"));
    }
    let mut tag = |tag, default: u16| -> Result<u16> {
        Ok(decoder.find_tag_unsigned_vec(tag)?.and_then(|all| all.first().copied()).unwrap_or(default))
    };
    let bands = usize::from(tag(Tag::SamplesPerPixel, 1)?);
    let planar = tag(Tag::PlanarConfiguration, 1)? == 2 && bands > 1;
    let (compression, predictor) = (tag(Tag::Compression, UNCOMPRESSED)?, tag(Tag::Predictor, 1)?);
    check_compression(compression)?;
    let depth = match (tag(Tag::SampleFormat, 1)?, tag(Tag::BitsPerSample, 1)?) {
        (1, bits @ (1 | 2 | 4 | 8 | 16 | 32 | 64)) => Depth::Unsigned(bits as u8),
        (2, bits @ (8 | 16 | 32 | 64)) => Depth::Signed(bits as u8),
        (3, bits @ (16 | 32 | 64)) => Depth::Float(bits as u8),
        (format, bits) => return Err(unsupported(format_args!("{bits}-bit samples of format {format}"))),
    };
    let flip = match tag(Tag::Orientation, 1)? {
        2 => Flip::Columns,
        3 => Flip::Both,
        4 => Flip::Rows,
        turned @ 5..=8 => return Err(unsupported(format_args!("orientation {turned}, a quarter turn"))),
        _ => Flip::None,
    };
    let flip = mask_flip.unwrap_or(flip);
    if bands > MAX_BANDS {
        return Err(RasterError(format!("its {bands} bands are past the limit of {MAX_BANDS}")));
    }
    let colour = match (photometric, depth) {
        (0, Depth::Unsigned(_) | Depth::Float(_)) => Colour::WhiteIsZero,
        (1 | 2, _) => Colour::Plain,
        (4, _) if mask_flip.is_some() => Colour::Plain,
        (3, Depth::Unsigned(bits @ ..=16)) if bands == 1 => {
            Colour::palette(&decoder.get_tag_u16_vec(Tag::ColorMap)?, bits)
                .ok_or_else(|| RasterError::damaged("TIFF", "its palette has the wrong length"))?
        }
        (6, Depth::Unsigned(8)) if bands == 3 && !planar && compression == JPEG => Colour::YCbCr,
        _ => return Err(unsupported("a colour space other than grey, RGB or a palette")),
    };
    let mut header = match colour {
        Colour::Palette(_) => Header::new("TIFF", size, Depth::Unsigned(16), 3)?,
        _ => Header::new("TIFF", size, depth, bands)?,
    };
    geo::describe(&mut decoder, &mut header);
    let no_data =
        decoder.get_tag_ascii_string(Tag::GdalNodata).ok().and_then(|text| text.trim().parse().ok());

    let strips = decoder.get_chunk_type() == ChunkType::Strip;
    let (chunk_width, chunk_height) = decoder.chunk_dimensions();
    let chunk_height = if strips { chunk_height.min(height) } else { chunk_height };
    let chunks = Chunks {
        image: size,
        size: [chunk_width as usize, chunk_height as usize],
        samples: if planar { 1 } else { bands },
        bits: depth.bits().into(),
        offsets: decoder.get_tag_u64_vec(if strips { Tag::StripOffsets } else { Tag::TileOffsets })?,
        byte_counts: decoder.get_tag_u64_vec(if strips {
            Tag::StripByteCounts
        } else {
            Tag::TileByteCounts
        })?,
        plain_strips: strips && compression == UNCOMPRESSED && predictor == 1,
        flip,
    };
    crate::header::check_size(chunks.size)?;
    if strips && chunks.size[0] != size[0] {
        return Err(RasterError::damaged("TIFF", "it has both strips and tiles"));
    }
    if chunks.offsets.iter().zip(&chunks.byte_counts).any(|(at, count)| at.saturating_add(*count) > input.len)
    {
        return Err(RasterError::cut_off());
    }
    if !chunks.byte_counts.contains(&0) {
        // Fax coding can spend a single bit on a row.
        header.check_against(input.len, if depth.bits() == 1 { 8 * size[0] as u64 + 8192 } else { 8192 })?;
    }
    if !chunks.plain_strips {
        header.buffer_bytes = chunks.row_bytes(chunks.size[0]) * chunks.size[1];
    }
    let converter = Converter::new(depth, colour, no_data);
    Ok((Decoder { header, decode: Box::new(move |sink| chunks.decode(decoder, converter, sink)) }, flip))
}

fn check_compression(code: u16) -> Result<()> {
    let name = match code {
        // Group 4, LZW, Deflate under both its codes, and PackBits.
        UNCOMPRESSED | JPEG | 4 | 5 | 8 | 32946 | 32773 => return Ok(()),
        2 | 3 => "Group 3 fax compression",
        6 => "old-style JPEG compression",
        34712 => "JPEG 2000 compression",
        34887 => "LERC compression",
        34925 => "LZMA compression",
        50000 => "Zstandard compression",
        50001 => "WebP compression",
        50002 | 52546 => "JPEG XL compression",
        _ => &format!("compression method {code}"),
    };
    Err(unsupported(format_args!("{name}; save it uncompressed, or with Deflate or LZW")))
}

impl Chunks {
    fn row_bytes(&self, width: usize) -> usize {
        (width * self.samples * self.bits).div_ceil(8)
    }

    fn decode(&self, mut decoder: TiffDecoder, mut converter: Converter, sink: Sink<'_>) -> Result<()> {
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

fn unsupported(what: impl std::fmt::Display) -> RasterError {
    RasterError(format!("sward cannot read a TIFF with {what}"))
}

impl From<TiffError> for RasterError {
    fn from(error: TiffError) -> Self {
        match error {
            TiffError::IoError(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => Self::cut_off(),
            TiffError::UnsupportedError(error) => Self(format!(
                "sward cannot read this kind of TIFF ({error}); save it uncompressed, or with Deflate or LZW"
            )),
            other => Self::damaged("TIFF", other),
        }
    }
}
