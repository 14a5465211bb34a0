//! Turns a row of TIFF samples, as stored, into the values that they stand for.

use crate::{Depth, Samples, is_marker};

/// What the stored bands mean.
pub(super) enum Colour {
    Plain,
    WhiteIsZero,
    /// A colour for each index.
    Palette(Vec<[u16; 3]>),
    /// JPEG's luma and chroma.
    YCbCr,
}

impl Colour {
    /// TIFF stores all the reds, then the greens, then the blues.
    pub fn palette(map: &[u16], bits: u8) -> Option<Self> {
        let len = 1 << bits;
        // Some writers store 8-bit colours in the low or the high byte alone.
        let widen: fn(u16) -> u16 = if map.iter().all(|&level| level < 256) {
            |level| level * 257
        } else if map.iter().all(|&level| level % 256 == 0) {
            |level| level / 256 * 257
        } else {
            |level| level
        };
        (map.len() == 3 * len).then(|| {
            Self::Palette((0..len).map(|i| [0, 1, 2].map(|band| widen(map[band * len + i]))).collect())
        })
    }
}

pub(super) struct Converter {
    depth: Depth,
    colour: Colour,
    /// For each band.
    no_data: Vec<Option<f64>>,
    values: Vec<f64>,
    words: Vec<u16>,
    floats: Vec<f32>,
}

impl Converter {
    pub fn new(depth: Depth, colour: Colour, no_data: impl Iterator<Item = Option<f64>>) -> Self {
        // The tag is decimal text, which a 32-bit sample matches only after rounding.
        let rounded = |value: f64| {
            if depth == Depth::Float(32) && (value as f32).is_finite() {
                (value as f32).into()
            } else {
                value
            }
        };
        let no_data = no_data.map(|value| value.map(rounded)).collect();
        Self { depth, colour, no_data, values: Vec::new(), words: Vec::new(), floats: Vec::new() }
    }

    /// `row` is in native byte order and holds `width` pixels of `bands` samples, from `first_band` on.
    pub fn convert<'a>(
        &'a mut self,
        row: &'a [u8],
        [width, bands]: [usize; 2],
        first_band: usize,
        absent: bool,
        mirrored: bool,
    ) -> Samples<'a> {
        let has_markers = self.no_data.iter().any(Option::is_some);
        if matches!(self.colour, Colour::Plain) && !has_markers && !mirrored {
            if self.depth == Depth::Unsigned(8) {
                return Samples::U8(row);
            } else if self.depth == Depth::Unsigned(16) {
                self.words.clear();
                self.words.extend(row.as_chunks().0.iter().map(|&pair| u16::from_ne_bytes(pair)));
                return Samples::U16(&self.words);
            }
        }
        self.unpack(row, width * bands);
        for (band, no_data) in self.no_data.iter().skip(first_band).take(bands).enumerate() {
            let Some(no_data) = *no_data else { continue };
            self.values[band..]
                .iter_mut()
                .step_by(bands)
                .filter(|value| absent || is_marker(**value, no_data))
                .for_each(|value| *value = f64::NAN);
        }
        let highest = self.depth.span()[1];
        let bits = self.depth.bits();
        let gain = if bits < 8 { highest / f64::from((1 << bits) - 1) } else { 1.0 };
        self.floats.clear();
        match &self.colour {
            Colour::Palette(colours) => self.floats.extend(self.values.iter().flat_map(|&index| {
                if index.is_nan() { [f32::NAN; 3] } else { colours[index as usize].map(f32::from) }
            })),
            Colour::YCbCr => self.floats.extend(self.values.as_chunks().0.iter().flat_map(|&[y, cb, cr]| {
                let (cb, cr) = (cb - 128.0, cr - 128.0);
                [y + 1.402 * cr, y - 0.344_136 * cb - 0.714_136 * cr, y + 1.772 * cb]
                    .map(|level| level.round().clamp(0.0, 255.0) as f32)
            })),
            Colour::Plain | Colour::WhiteIsZero => {
                self.floats.extend(self.values.iter().map(|value| (value * gain) as f32))
            }
        }
        if matches!(self.colour, Colour::WhiteIsZero) && first_band == 0 {
            self.floats.iter_mut().step_by(bands).for_each(|grey| *grey = highest as f32 - *grey);
        }
        if mirrored {
            let channels = self.floats.len() / width;
            self.floats.reverse();
            self.floats.chunks_exact_mut(channels).for_each(<[f32]>::reverse);
        }
        Samples::F32(&self.floats)
    }

    fn unpack(&mut self, row: &[u8], count: usize) {
        fn each<const N: usize>(out: &mut Vec<f64>, row: &[u8], value: impl Fn([u8; N]) -> f64) {
            out.extend(row.as_chunks().0.iter().map(|&bytes| value(bytes)));
        }
        let out = &mut self.values;
        out.clear();
        match self.depth {
            Depth::Unsigned(8) => each(out, row, |b| u8::from_ne_bytes(b).into()),
            Depth::Unsigned(16) => each(out, row, |b| u16::from_ne_bytes(b).into()),
            Depth::Unsigned(32) => each(out, row, |b| u32::from_ne_bytes(b).into()),
            Depth::Unsigned(64) => each(out, row, |b| u64::from_ne_bytes(b) as f64),
            Depth::Unsigned(bits) => out.extend((0..count).map(|index| {
                let first_bit = index * usize::from(bits);
                f64::from(row[first_bit / 8] << (first_bit % 8) >> (8 - bits))
            })),
            Depth::Signed(8) => each(out, row, |b| i8::from_ne_bytes(b).into()),
            Depth::Signed(16) => each(out, row, |b| i16::from_ne_bytes(b).into()),
            Depth::Signed(32) => each(out, row, |b| i32::from_ne_bytes(b).into()),
            Depth::Signed(_) => each(out, row, |b| i64::from_ne_bytes(b) as f64),
            Depth::Float(16) => each(out, row, |b| half::f16::from_ne_bytes(b).into()),
            Depth::Float(32) => each(out, row, |b| f32::from_ne_bytes(b).into()),
            Depth::Float(_) => each(out, row, f64::from_ne_bytes),
        }
    }
}
