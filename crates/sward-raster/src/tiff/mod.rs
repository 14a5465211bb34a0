//! TIFF and GeoTIFF, a strip or a tile at a time. Only the largest image is read, with its mask.

mod bands;
mod chunks;
mod codec;
mod directory;
mod epsg;
mod geo;
mod samples;

use tiff::TiffError;
use tiff::decoder::{ChunkType, Limits};
use tiff::tags::Tag;

use crate::geo::{Band, Sidecars, give_units};
use crate::header::SOUTH_FIRST;
use crate::mask::{with_mask, with_mask_beside};
use crate::unread::{DEFLATE, gdal_advice};
use crate::{Decoder, Depth, Flip, Header, Input, RasterError, Result};
use bands::AsBands;
use chunks::Chunks;
use codec::{Codec, LERC_PARAMETERS};
use directory::{COMPRESSION, Contents, Directory, Form};
use geo::{GeoTags, Texts};
use samples::{Colour, Converter};

const MAX_BANDS: usize = 256;
const UNCOMPRESSED: u16 = 1;
const JPEG: u16 = 7;
const GEO_TEXT: u64 = 34737;
const GDAL_METADATA: u64 = 42112;
const GDAL_NO_DATA: u64 = 42113;

type TiffDecoder = tiff::decoder::Decoder<AsBands>;

/// What an image in a TIFF is opened as.
#[derive(Clone, Copy)]
enum Role<'a> {
    Image(&'a Sidecars),
    /// With the flip of its image.
    Mask(Flip),
}

pub(super) fn open(input: &Input, sidecars: &Sidecars) -> Result<Decoder> {
    let Contents { form, image, mask, notes } = Contents::read(input.reader()?)?;
    let (mut image, flip) = open_image(input, form, &image, Role::Image(sidecars))?;
    image.header.notes.extend(notes);
    Ok(match mask {
        Some(inside) => with_mask(image, open_image(input, form, &inside, Role::Mask(flip))?.0),
        None => with_mask_beside(image, sidecars, flip),
    })
}

/// A file that holds nothing but the mask of an image with this flip.
pub(super) fn open_mask(input: &Input, flip: Flip) -> Result<Decoder> {
    let contents = Contents::read(input.reader()?)?;
    Ok(open_image(input, contents.form, &contents.image, Role::Mask(flip))?.0)
}

/// An image's decoder, and how it is flipped.
fn open_image(input: &Input, form: Form, image: &Directory, role: Role<'_>) -> Result<(Decoder, Flip)> {
    let compression = u16::try_from(image.value(COMPRESSION)).unwrap_or(u16::MAX).max(UNCOMPRESSED);
    if let Some(name) = unread_compression(compression) {
        return Err(RasterError(format!(
            "sward cannot read a TIFF with {name}; {}",
            gdal_advice(&input.path, DEFLATE)
        )));
    }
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
    let predictor = tag(Tag::Predictor, 1)?;
    let depth = match (tag(Tag::SampleFormat, 1)?, tag(Tag::BitsPerSample, 1)?) {
        (1, bits @ (1 | 2 | 4 | 8 | 16 | 32 | 64)) => Depth::Unsigned(bits as u8),
        (2, bits @ (8 | 16 | 32 | 64)) => Depth::Signed(bits as u8),
        (3, bits @ (16 | 32 | 64)) => Depth::Float(bits as u8),
        (format, bits) => {
            return Err(RasterError(format!(
                "sward cannot read a TIFF with {bits}-bit samples of format {format}; {}",
                gdal_advice(&input.path, "-ot Float32")
            )));
        }
    };
    let flip = match tag(Tag::Orientation, 1)? {
        2 => Flip::Columns,
        3 => Flip::Both,
        4 => Flip::Rows,
        turned @ 5..=8 => {
            return Err(RasterError(format!(
                "sward cannot read a TIFF with orientation {turned}, a quarter turn; \
                 save it again from an image editor"
            )));
        }
        _ => Flip::None,
    };
    let flip = if let Role::Mask(of_image) = role { of_image } else { flip };
    if bands > MAX_BANDS {
        return Err(RasterError(format!("its {bands} bands are past the limit of {MAX_BANDS}")));
    }
    let colour = match (photometric, depth) {
        (0, Depth::Unsigned(_) | Depth::Float(_)) => Colour::WhiteIsZero,
        (1 | 2, _) => Colour::Plain,
        (4, _) if matches!(role, Role::Mask(_)) => Colour::Plain,
        (3, Depth::Unsigned(bits @ ..=16)) if bands == 1 => {
            Colour::palette(&decoder.get_tag_u16_vec(Tag::ColorMap)?, bits)
                .ok_or_else(|| RasterError::damaged("TIFF", "its palette has the wrong length"))?
        }
        (6, Depth::Unsigned(8)) if bands == 3 && !planar && compression == JPEG => Colour::YCbCr,
        _ => return Err(RasterError(
            "sward cannot read a TIFF with a colour space other than grey, RGB or a palette; save it as RGB"
                .into(),
        )),
    };
    let mut header = match colour {
        Colour::Palette(_) => Header::new("TIFF", size, Depth::Unsigned(16), 3)?,
        _ => Header::new("TIFF", size, depth, bands)?,
    };
    let described = match role {
        Role::Image(sidecars) => {
            let mut file = input.reader()?;
            let mut text = |tag| image.text(&mut file, tag);
            let texts =
                Texts { keys: text(GEO_TEXT)?, metadata: text(GDAL_METADATA)?, no_data: text(GDAL_NO_DATA)? };
            let extras = decoder.find_tag_unsigned_vec(Tag::ExtraSamples).ok().flatten().unwrap_or_default();
            let tags = GeoTags::read(&mut decoder, texts);
            describe(&mut header, &tags, bands, &extras, sidecars)
        }
        Role::Mask(_) => Vec::new(),
    };
    if flip != Flip::None {
        // GDAL ignores the orientation, so it is unclear which corner the coordinates are for.
        header.place.grid = None;
    }
    let codec =
        Codec::of(compression, &decoder.get_tag_u32_vec(Tag::Unknown(LERC_PARAMETERS)).unwrap_or_default());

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
        codec,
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
    // Zstandard, LERC and WebP can hold a flat chunk of any size in a few bytes.
    if !chunks.byte_counts.contains(&0) && codec.is_none() {
        // Fax coding can spend a single bit on a row.
        header.check_against(input.len, if depth.bits() == 1 { 8 * size[0] as u64 + 8192 } else { 8192 })?;
    }
    if !chunks.plain_strips {
        header.buffer_bytes = chunks.row_bytes(chunks.size[0]) * chunks.size[1];
    }
    let converter = Converter::new(depth, colour, described.iter().map(|band| band.no_data));
    Ok((Decoder { header, decode: Box::new(move |sink| chunks.decode(decoder, converter, sink)) }, flip))
}

/// Gives the header what the tags and the files beside the image say, and returns what they say of each band.
fn describe(
    header: &mut Header,
    tags: &GeoTags,
    count: usize,
    extras: &[u16],
    sidecars: &Sidecars,
) -> Vec<Band> {
    let own = tags.bands(count).into_iter().enumerate();
    let mut bands: Vec<Band> = own.map(|(index, own)| sidecars.aux.band(index).or(own)).collect();
    for (band, extra) in bands.iter_mut().rev().zip(extras.iter().rev()) {
        // Associated with the colours, or not.
        band.is_alpha |= matches!(extra, 1 | 2);
    }
    header.alpha = bands.iter().rposition(|band| band.is_alpha).filter(|&alpha| alpha > 0);
    header.no_data =
        bands.iter().map(|band| Some(band.no_data.filter(|value| !value.is_nan())? as f32)).collect();
    header.set_place(sidecars.place(tags.place()));
    if tags.has_negative_scale() {
        header.notes.push(SOUTH_FIRST.into());
    }
    if !tags.is_empty() || header.place.grid.is_some() {
        header.format = "GeoTIFF";
    }
    if header.format == "GeoTIFF" || bands.iter().any(Band::is_scaled) {
        // A palette's colours all come from its one band.
        let of_channels: Vec<Band> =
            (0..header.channels.len()).map(|index| bands[index.min(count - 1)]).collect();
        give_units(header, &of_channels);
    }
    if header.channels.len() != count {
        header.scales.clear();
    }
    bands
}

/// The name of a compression that is not read.
fn unread_compression(code: u16) -> Option<String> {
    let name = match code {
        // Group 4, LZW, Deflate under both its codes, and PackBits.
        UNCOMPRESSED | JPEG | 4 | 5 | 8 | 32946 | 32773 => return None,
        _ if Codec::of(code, &[]).is_some() => return None,
        2 | 3 => "Group 3 fax compression",
        6 => "old-style JPEG compression",
        34712 => "JPEG 2000 compression",
        34925 => "LZMA compression",
        50002 | 52546 => "JPEG XL compression",
        _ => &format!("compression method {code}"),
    };
    Some(name.into())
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
