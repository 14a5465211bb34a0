//! PNG, row by row. Gamma and colour profiles are never applied.

use png::{BitDepth, ColorType, DecodingError, Transformations};

use crate::{Decoder, Depth, Header, Input, RasterError, Result, Run, Samples, Sink, zeroed};

/// Deflate shrinks by at most 1032 to 1, and a byte holds up to eight samples.
const SAMPLES_PER_BYTE: u64 = 1032 * 8;

pub(crate) fn open(input: &Input) -> Result<Decoder> {
    let mut decoder = png::Decoder::new(input.reader()?);
    // Palettes become colours, low depths fill 8 bits, and a tRNS chunk becomes an alpha channel.
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let info = decoder.read_header_info().map_err(explain)?;
    let size = [info.width as usize, info.height as usize];
    let bits = if info.color_type == ColorType::Indexed { 8 } else { info.bit_depth as u8 };
    crate::header::check_size(size)?;

    let mut reader = decoder.read_info().map_err(explain)?;
    let (colour, depth) = reader.output_color_type();
    let channels = colour.samples();
    let row_bytes = size[0] * channels * (depth as usize / 8);
    let interlaced = reader.info().interlaced;
    let mut header = Header::new("PNG", size, Depth::Unsigned(bits), channels)?;
    header.check_against(input.len, SAMPLES_PER_BYTE)?;
    header.buffer_bytes = if interlaced { row_bytes * size[1] } else { 0 };

    let decode = move |sink: Sink<'_>| {
        let mut words = Vec::new();
        let mut emit = |y: usize, row: &[u8]| {
            if depth == BitDepth::Sixteen {
                words.clear();
                words.extend(row.as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair)));
                sink(Run::row(y, channels, Samples::U16(&words)));
            } else {
                sink(Run::row(y, channels, Samples::U8(row)));
            }
        };
        let mut rows = 0;
        if interlaced {
            let mut image = zeroed(row_bytes * size[1])?;
            rows = reader.next_frame(&mut image).map_err(explain)?.height as usize;
            image.chunks_exact(row_bytes).enumerate().for_each(|(y, row)| emit(y, row));
        } else {
            while let Some(row) = reader.next_row().map_err(explain)? {
                emit(rows, row.data());
                rows += 1;
            }
        }
        if rows == size[1] { Ok(()) } else { Err(RasterError::cut_off()) }
    };
    Ok(Decoder { header, decode: Box::new(decode) })
}

fn explain(error: DecodingError) -> RasterError {
    match error {
        DecodingError::IoError(error) => error.into(),
        other => RasterError::damaged("PNG", other),
    }
}
