//! DirectDraw Surface, compressed or not. Only the finest level of the first image is read.

use dds::header::{Dx9PixelFormat, ParseOptions, PixelFormatFlags, RgbBitCount};
use dds::{Channels, DataRegion, DecodingError, Format, ImageViewMut, Precision};

use crate::{Decoder, Depth, Header, Input, RasterError, Result, Run, Samples, Sink, zeroed};

pub(crate) fn open(input: &Input) -> Result<Decoder> {
    // Many exporters get a field of the header wrong, in ways that the file's length shows.
    let options = ParseOptions::new_permissive(Some(input.len));
    let mut file = input.reader()?;
    let own = dds::header::Header::read(&mut file, &options).map_err(|error| explain(error.into()))?;
    let format = Format::from_header(&own).or_else(|error| grey_bytes(&own).ok_or(error));
    let format = format.map_err(|error| explain(error.into()))?;
    let mut decoder = dds::Decoder::from_header_with(file, own, format).map_err(explain)?;
    let (layout, colour, surface) = (decoder.layout(), decoder.native_color(), decoder.main_size());
    let size = [surface.width as usize, surface.height as usize];
    let channels = usize::from(colour.channels.count());
    let depth = match colour.precision {
        Precision::U8 => Depth::Unsigned(8),
        Precision::U16 => Depth::Unsigned(16),
        Precision::F32 => Depth::Float(32),
    };
    let mut header = Header::new("DDS", size, depth, channels)?;
    if layout.data_len() > input.len {
        return Err(RasterError::cut_off());
    }
    if colour.channels == Channels::Alpha {
        header.channels = vec!["a".into()];
    }
    if !layout.is_texture() {
        header.notes.push("it is an array, a cube or a volume, of which only the first image is read".into());
    }
    let row_bytes = size[0] * usize::from(colour.bytes_per_pixel());
    let len = row_bytes * size[1];
    header.buffer_bytes = len;

    let decode = move |sink: Sink<'_>| {
        // Aligned for samples of any depth.
        let mut words = zeroed::<u32>(len.div_ceil(4))?;
        let bytes = &mut bytemuck::cast_slice_mut(&mut words)[..len];
        let view = ImageViewMut::new(bytes, surface, colour).expect("the buffer has the surface's size");
        decoder.read_surface(view).map_err(explain)?;
        for (y, row) in bytes.chunks_exact(row_bytes).enumerate() {
            let samples = match colour.precision {
                Precision::U8 => Samples::U8(row),
                Precision::U16 => Samples::U16(bytemuck::cast_slice(row)),
                Precision::F32 => Samples::F32(bytemuck::cast_slice(row)),
            };
            sink(Run::row(y, channels, samples));
        }
        Ok(())
    };
    Ok(Decoder { header, decode: Box::new(decode) })
}

/// Pillow gives an 8-bit grey image masks that lie outside its byte.
fn grey_bytes(header: &dds::header::Header) -> Option<Format> {
    let Dx9PixelFormat::Mask(pixels) = &header.dx9()?.pixel_format else { return None };
    let is_grey = pixels.flags == PixelFormatFlags::LUMINANCE && pixels.rgb_bit_count == RgbBitCount::Count8;
    is_grey.then_some(Format::R8_UNORM)
}

fn explain(error: DecodingError) -> RasterError {
    match error {
        DecodingError::Io(error) => error.into(),
        DecodingError::Format(error) => RasterError(format!(
            "sward cannot read this kind of DDS ({error}); save it as a PNG, as with `texconv -ft png`"
        )),
        other => RasterError::damaged("DDS", other),
    }
}
