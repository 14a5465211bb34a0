//! Textures from image files. Only an image's header is read until its pixels are needed.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::sync::Arc;

use image::imageops::{self, FilterType};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};
use sward_mesh::{MAX_TEXTURE_BYTES, Texture};

use super::{Result, printable};

const MAX_TEXTURE_SIDE: u32 = 16_384;

/// The textures that were made so far, by their images' bytes.
#[derive(Default)]
pub struct Images {
    textures: BTreeMap<Arc<[u8]>, Arc<Texture>>,
    bytes: u64,
}

impl Images {
    /// `name` is for the error if the image proves to be damaged later.
    pub fn texture(&mut self, name: String, image: &[u8]) -> Result<Arc<Texture>> {
        let size = open(image)?.dimensions();
        self.shared(name, size, image, |image| Ok(decode(image)?.into_rgba8().into_raw()))
    }

    /// A texture whose alpha comes from a second image: from its alpha if it has one, and else from its grey.
    pub fn masked(&mut self, name: String, color: Option<&[u8]>, mask: &[u8]) -> Result<Arc<Texture>> {
        let mask_size = open(mask)?.dimensions();
        let size = color.map(open).transpose()?.map_or(mask_size, |image| image.dimensions());
        // The mask's length, the mask, and the colour image if there is one.
        let pair = [&(mask.len() as u64).to_le_bytes(), mask, color.unwrap_or_default()].concat();
        self.shared(name, size, &pair, decode_masked)
    }

    fn shared(
        &mut self,
        name: String,
        size: (u32, u32),
        encoded: &[u8],
        decode: fn(&[u8]) -> Result<Vec<u8>>,
    ) -> Result<Arc<Texture>> {
        if let Some(texture) = self.textures.get(encoded) {
            return Ok(texture.clone());
        }
        self.bytes += encoded.len() as u64;
        if self.bytes > MAX_TEXTURE_BYTES {
            return Err(format!(
                "the images' files are past the limit of {} MiB in all",
                MAX_TEXTURE_BYTES >> 20
            ));
        }
        let encoded: Arc<[u8]> = encoded.into();
        let texture = Texture::deferred(name, size.into(), encoded.clone(), decode);
        let texture = Arc::new(texture.map_err(|error| error.to_string())?);
        self.textures.insert(encoded, texture.clone());
        Ok(texture)
    }
}

pub fn has_alpha(image: &[u8]) -> Result<bool> {
    Ok(open(image)?.color_type().has_alpha())
}

/// Reads the header, and checks the size.
fn open(image: &[u8]) -> Result<impl ImageDecoder> {
    // TGA is the one format that has no signature.
    let format = image::guess_format(image).ok();
    let mut reader = ImageReader::with_format(Cursor::new(image), format.unwrap_or(ImageFormat::Tga));
    let mut limits = Limits::no_limits();
    // Enough for the largest image at 16 bits. Without it, a compressed colour profile could be of any size.
    limits.max_alloc = Some(u64::from(MAX_TEXTURE_SIDE).pow(2) * 8 + (64 << 20));
    reader.limits(limits);
    let decoder = reader.into_decoder().map_err(|error| match format {
        Some(format) if format.reading_enabled() => error.to_string(),
        _ => "it is not PNG, JPEG, WebP, TGA or BMP; save it as PNG".into(),
    })?;
    let (width, height) = decoder.dimensions();
    if width.max(height) > MAX_TEXTURE_SIDE {
        return Err(format!("it is {width} × {height}, past the limit of {MAX_TEXTURE_SIDE} pixels a side"));
    }
    Ok(decoder)
}

fn decode(image: &[u8]) -> Result<DynamicImage> {
    DynamicImage::from_decoder(open(image)?).map_err(|error| printable(&error.to_string()))
}

fn decode_masked(pair: &[u8]) -> Result<Vec<u8>> {
    let (length, images) = pair.split_first_chunk().expect("a pair starts with a length");
    let (mask, color) = images.split_at(u64::from_le_bytes(*length) as usize);
    let mut mask = decode(mask)?.into_luma_alpha8();
    // Masks are often saved with an alpha channel that says nothing.
    let channel = usize::from(mask.pixels().any(|pixel| pixel[1] < 255));
    let mut pixels = match color {
        [] => image::RgbaImage::from_pixel(mask.width(), mask.height(), [255; 4].into()),
        _ => decode(color)?.into_rgba8(),
    };
    if mask.dimensions() != pixels.dimensions() {
        mask = imageops::resize(&mask, pixels.width(), pixels.height(), FilterType::Triangle);
    }
    pixels.pixels_mut().zip(mask.pixels()).for_each(|(pixel, mask)| pixel[3] = mask[channel]);
    Ok(pixels.into_raw())
}
