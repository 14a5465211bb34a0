//! ESRI's ASCII grid: a few keys with their values, and then a number for each sample, from the northern row on.

use std::collections::HashMap;
use std::io::{BufRead, Read};

use crate::geo::{self, Band, Grid, Place, Sidecars};
use crate::mask::with_mask_beside;
use crate::{Decoder, Depth, Flip, Header, Input, RasterError, Result, Run, Samples, Sink, is_marker};

const FORMAT: &str = "ASCII grid";
const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];
/// What ESRI's tools assume where a file names none.
const NO_DATA: f64 = -9999.0;
/// The largest double takes over 300 digits.
const MAX_WORD_BYTES: usize = 512;

/// Whether the file begins with a key that is too long to be there by chance.
pub(crate) fn is_one(input: &Input) -> bool {
    let Ok(text) = input.text() else { return false };
    let mut words = Words { file: text.take(MAX_WORD_BYTES as u64), word: Vec::new() };
    words.next().is_ok_and(|word| key(word).is_some_and(|key| key.len() > 2))
}

pub(crate) fn open(input: &Input, sidecars: &Sidecars) -> Result<Decoder> {
    let mut words = Words { file: input.text()?, word: Vec::new() };
    let mut values = HashMap::new();
    while let Some(key) = key(words.next()?) {
        words.next()?;
        values.insert(key, words.number()?);
    }
    let value = |key: &str| values.get(key).copied();
    let side = |key: &str| match value(key) {
        Some(side) if side >= 0.0 && side.fract() == 0.0 => Ok(side as usize),
        _ => Err(RasterError::damaged(FORMAT, format_args!("it has no whole number for `{key}`"))),
    };
    let [width, height] = [side("ncols")?, side("nrows")?];
    let mut header = Header::new(FORMAT, [width, height], Depth::Float(32), 1)?;
    header.check_against(input.len / 2, 1)?;

    let step = ["dx", "dy"].map(|key| value("cellsize").or(value(key)).unwrap_or(0.0));
    let edge = |corner, centre, step: f64| value(corner).or(value(centre).map(|centre| centre - step / 2.0));
    let south_west = edge("xllcorner", "xllcenter", step[0]).zip(edge("yllcorner", "yllcenter", step[1]));
    let corner = south_west.map(|(west, south)| [west, south + height as f64 * step[1]]);
    let grid = Grid::new(corner, [step[0], 0.0], [0.0, -step[1]]);
    header.set_place(sidecars.place(Place { grid, system: None }));
    let band = sidecars.aux.band(0).or(Band { no_data: value("nodata_value"), ..Band::default() });
    geo::give_units(&mut header, &[band]);
    let no_data = band.no_data.unwrap_or(NO_DATA);

    let decode = move |sink: Sink<'_>| {
        let mut row = vec![0.0; width];
        for y in 0..height {
            for sample in &mut row {
                let number = words.number()?;
                // The marker is often written with other digits than the samples are.
                let is_void = number as f32 == no_data as f32 || is_marker(number, no_data);
                *sample = if is_void { f32::NAN } else { number as f32 };
                words.next()?;
            }
            sink(Run::row(y, 1, Samples::F32(&row)));
        }
        if words.word.is_empty() {
            Ok(())
        } else {
            Err(RasterError(format!("it has more than the {width} × {height} numbers that its header gives")))
        }
    };
    Ok(with_mask_beside(Decoder { header, decode: Box::new(decode) }, sidecars, Flip::None))
}

fn key(word: &[u8]) -> Option<&'static str> {
    KEYS.into_iter().find(|key| key.as_bytes().eq_ignore_ascii_case(word))
}

/// What stands between white space.
struct Words<R> {
    file: R,
    /// The last that was read. It is empty at the end of the file.
    word: Vec<u8>,
}

impl<R: BufRead> Words<R> {
    fn next(&mut self) -> Result<&[u8]> {
        self.word.clear();
        loop {
            let bytes = self.file.fill_buf()?;
            let mut is_whole = bytes.is_empty();
            let mut used = 0;
            while !is_whole && used < bytes.len() {
                match bytes[used] {
                    ..=b' ' => is_whole = !self.word.is_empty(),
                    _ if self.word.len() == MAX_WORD_BYTES => return Err(self.no_number()),
                    // Tools write a decimal comma where their language has one.
                    b',' => self.word.push(b'.'),
                    byte => self.word.push(byte),
                }
                used += 1;
            }
            self.file.consume(used);
            if is_whole {
                return Ok(&self.word);
            }
        }
    }

    /// The last word as a number.
    fn number(&self) -> Result<f64> {
        match str::from_utf8(&self.word).unwrap_or("?") {
            "" => Err(RasterError::cut_off()),
            "null" => Ok(f64::NAN),
            word => word.parse().map_err(|_| self.no_number()),
        }
    }

    fn no_number(&self) -> RasterError {
        let start = String::from_utf8_lossy(&self.word[..self.word.len().min(24)]);
        RasterError(format!("this {FORMAT} has {start:?} where a number should be"))
    }
}
