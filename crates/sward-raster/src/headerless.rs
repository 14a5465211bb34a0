//! Files that are nothing but samples: RAW in its three depths, and SRTM's `.hgt`.

use std::io::Read;

use crate::doubts::{self, Guessed};
use crate::{Decoder, Depth, Header, Hints, Input, RasterError, Result, Run, Samples, Sink, hgt};

const MAX_CHANNELS: usize = 256;

pub(crate) fn open_raw(input: &Input, extension: &str, hints: &Hints) -> Result<Decoder> {
    let named = match extension {
        "r8" => Some(8),
        "r16" => Some(16),
        "r32" => Some(32),
        _ => None,
    };
    if let (Some(named), Some(bits)) = (named, hints.bits)
        && named != bits
    {
        return Err(RasterError(format!(
            "a .{extension} file has {named} bits a sample, but `bits` is {bits}"
        )));
    }
    let channels = hints.channels.unwrap_or(1);
    if !(1..=MAX_CHANNELS).contains(&channels) {
        return Err(RasterError(format!("`channels` must be from 1 to {MAX_CHANNELS}, but is {channels}")));
    }
    let (size, bits) = shape(input.len, hints.size, named.or(hints.bits), channels)
        .map_err(|error| RasterError(error.0 + &interleaving_help(input.len, hints, named.or(hints.bits))))?;
    let depth = if bits == 32 { Depth::Float(32) } else { Depth::Unsigned(bits) };
    let guessed =
        Guessed { size: hints.size.is_none(), depth: hints.size.is_none() && named.or(hints.bits).is_none() };
    let mut header = Header::new("RAW", size, depth, channels)?;
    header.alpha = None;
    if channels == 2 {
        header.channels = vec!["r".into(), "g".into()];
    }
    decoder(input, header, hints.big_endian.unwrap_or(false), guessed)
}

pub(crate) fn open_hgt(input: &Input, hints: &Hints) -> Result<Decoder> {
    if let Some(bits) = hints.bits.filter(|&bits| bits != 16) {
        return Err(RasterError(format!("a .hgt file has 16 bits a sample, but `bits` is {bits}")));
    }
    if hints.channels.is_some_and(|channels| channels != 1) {
        return Err(RasterError("a .hgt file has one channel; leave out `channels`".into()));
    }
    // One-second tiles north of 50° have half as many columns.
    let size = hints.size.or((input.len == 1801 * 3601 * 2).then_some([1801, 3601]));
    let (size, _) = shape(input.len, size, Some(16), 1)?;
    let mut header = Header::new("SRTM", size, Depth::Signed(16), 1)?;
    header.metres = Some(vec![[1.0, 0.0]]);
    header.spacing = hgt::spacing(&input.path, size);
    decoder(input, header, hints.big_endian.unwrap_or(true), Guessed { size: false, depth: false })
}

/// The one size and depth that fit `len` bytes.
fn shape(len: u64, size: Option<[usize; 2]>, bits: Option<u8>, channels: usize) -> Result<([usize; 2], u8)> {
    let fits: Vec<([usize; 2], u8)> = [8, 16, 32]
        .into_iter()
        .filter(|&each| bits.is_none_or(|bits| bits == each))
        .filter_map(|bits| {
            let bytes = u64::from(bits / 8) * channels as u64;
            let [width, height] = size.unwrap_or([(len / bytes).isqrt() as usize; 2]);
            (width as u128 * height as u128 * u128::from(bytes) == len.into())
                .then_some(([width, height], bits))
        })
        .collect();
    let depth = bits.map_or("8-, 16- or 32-bit".into(), |bits| format!("{bits}-bit"));
    let depth = if channels == 1 { depth } else { format!("{depth}, {channels}-channel") };
    match (fits.as_slice(), size) {
        ([only], _) => Ok(*only),
        ([], Some([width, height])) => Err(RasterError(format!(
            "its {len} bytes are not {width} × {height} {depth} samples; `size` is wrong or the file is cut off"
        ))),
        ([], None) => Err(RasterError(format!(
            "its {len} bytes are not a square of {depth} samples; \
             give `size = [width, height]`, unless the file is cut off"
        ))),
        (several, _) => {
            let each = several.iter().map(|([w, h], bits)| format!("{w} × {h} samples of {bits} bits"));
            let each = each.collect::<Vec<_>>().join(" or ");
            Err(RasterError(format!(
                "its {len} bytes could be {each}; give `bits`, and `size` if it is not square"
            )))
        }
    }
}

/// Words to add to the error about a file's length, if interleaved channels would explain it.
fn interleaving_help(len: u64, hints: &Hints, bits: Option<u8>) -> String {
    let fits = |channels: &usize| {
        let depths = [8, 16, 32].into_iter().filter(|&each| bits.is_none_or(|bits| bits == each));
        depths.into_iter().any(|bits| shape(len, hints.size, Some(bits), *channels).is_ok())
    };
    let channels = [4, 3, 2].into_iter().find(fits).filter(|_| hints.channels.is_none());
    channels.map(|count| format!("; if it interleaves colours, add `channels = {count}`")).unwrap_or_default()
}

fn decoder(input: &Input, mut header: Header, big_endian: bool, guessed: Guessed) -> Result<Decoder> {
    let (depth, [width, height]) = (header.depth, header.size);
    let channels = header.channels.len();
    let row_bytes = width * channels * usize::from(depth.bits() / 8);
    doubts::raise(input, &mut header, big_endian, guessed)?;
    let mut file = input.reader()?;
    let decode = move |sink: Sink<'_>| {
        let mut row = vec![0; row_bytes];
        let (mut words, mut floats) = (Vec::new(), Vec::new());
        for y in 0..height {
            file.read_exact(&mut row)?;
            let samples = match depth {
                Depth::Unsigned(8) => Samples::U8(&row),
                Depth::Unsigned(_) => {
                    words.clear();
                    words.extend(row.as_chunks().0.iter().map(|&pair| word(pair, big_endian)));
                    Samples::U16(&words)
                }
                _ => {
                    to_floats(&row, depth, big_endian, &mut floats);
                    Samples::F32(&floats)
                }
            };
            sink(Run::row(y, channels, samples));
        }
        Ok(())
    };
    Ok(Decoder { header, decode: Box::new(decode) })
}

fn word(pair: [u8; 2], big_endian: bool) -> u16 {
    if big_endian { u16::from_be_bytes(pair) } else { u16::from_le_bytes(pair) }
}

fn to_floats(bytes: &[u8], depth: Depth, big_endian: bool, out: &mut Vec<f32>) {
    out.clear();
    let words = bytes.as_chunks().0.iter().map(|&pair| word(pair, big_endian));
    match depth {
        Depth::Unsigned(8) => out.extend(bytes.iter().map(|&byte| f32::from(byte))),
        Depth::Unsigned(_) => out.extend(words.map(f32::from)),
        Depth::Signed(_) => out
            .extend(words.map(|word| if word as i16 == hgt::VOID { f32::NAN } else { (word as i16).into() })),
        Depth::Float(_) => out.extend(
            (bytes.as_chunks().0.iter())
                .map(|&four| if big_endian { f32::from_be_bytes(four) } else { f32::from_le_bytes(four) }),
        ),
    }
}
