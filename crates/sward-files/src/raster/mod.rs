//! Images of heights and weights, in every format, behind one streaming interface.
//!
//! A decoder gives a [`Header`] and then hands out [`Run`]s of samples as the file stores them. Readers
//! turn each run into its final form at once, so a large image is never held in its source depth.

mod bitmap;
mod doubts;
mod epsg;
mod exr;
mod geo;
mod header;
mod headerless;
pub(crate) mod heights;
pub(crate) mod plane;
mod png;
pub(crate) mod resample;
mod sniff;
mod tiff;
mod tiff_bands;
mod tiff_directory;
mod tiff_mask;
mod tiff_samples;
mod tile_set;
pub(crate) mod weights;

use std::fs::File;
use std::path::{Path, PathBuf};

pub(crate) use geo::Spacing;
pub(crate) use header::{Channel, Choice, Depth, Header, check_size};
pub(crate) use tile_set::is_pattern;

/// Why an image could not be read. The caller adds the name of the file.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct RasterError(pub String);

impl RasterError {
    fn cut_off() -> Self {
        Self("the file is cut off".into())
    }

    fn damaged(format: &str, cause: impl std::fmt::Display) -> Self {
        Self(format!("the {format} is damaged or cut off: {cause}"))
    }
}

impl From<std::io::Error> for RasterError {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::UnexpectedEof => Self::cut_off(),
            std::io::ErrorKind::NotFound => Self("there is no such file".into()),
            _ => Self(error.to_string()),
        }
    }
}

type Result<T> = std::result::Result<T, RasterError>;

/// What a scene says about a file that the file cannot say itself.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Hints {
    pub size: Option<[usize; 2]>,
    pub bits: Option<u8>,
    pub big_endian: Option<bool>,
    pub shared_edges: Option<bool>,
    /// Whether the tiles with the lowest `{y}` are the last rows.
    pub bottom_up: Option<bool>,
}

/// Samples in the file's own units. What is neither `u8` nor `u16` comes as `f32`, with NaN for no data.
#[derive(Clone, Copy)]
pub(crate) enum Samples<'a> {
    U8(&'a [u8]),
    U16(&'a [u16]),
    F32(&'a [f32]),
}

impl Samples<'_> {
    pub fn len(&self) -> usize {
        match self {
            Self::U8(samples) => samples.len(),
            Self::U16(samples) => samples.len(),
            Self::F32(samples) => samples.len(),
        }
    }

    pub fn get(&self, index: usize) -> f32 {
        match self {
            Self::U8(samples) => samples[index].into(),
            Self::U16(samples) => samples[index].into(),
            Self::F32(samples) => samples[index],
        }
    }

    fn bytes(&self) -> &[u8] {
        match self {
            Self::U8(samples) => samples,
            Self::U16(samples) => bytemuck::cast_slice(samples),
            Self::F32(samples) => bytemuck::cast_slice(samples),
        }
    }
}

/// Part of one row: `channels` interleaved channels, starting with `first_channel`.
#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    pub at: [usize; 2],
    pub first_channel: usize,
    pub channels: usize,
    pub samples: Samples<'a>,
}

impl<'a> Run<'a> {
    fn row(y: usize, channels: usize, samples: Samples<'a>) -> Self {
        Self { at: [0, y], first_channel: 0, channels, samples }
    }
}

type Sink<'a> = &'a mut dyn FnMut(Run<'_>);

/// An open file. `decode` delivers every sample that the header announces, and none outside it.
struct Decoder {
    header: Header,
    decode: Box<dyn FnOnce(Sink<'_>) -> Result<()>>,
}

/// An image or a tile set whose header is known and within the limits.
pub(crate) struct Raster {
    pub header: Header,
    hints: Hints,
    pieces: Vec<Piece>,
}

/// One file of a raster.
struct Piece {
    path: PathBuf,
    at: [usize; 2],
    header: Header,
}

impl Piece {
    fn open(path: &Path, hints: &Hints) -> Result<Self> {
        Ok(Self { path: path.into(), at: [0, 0], header: sniff::open(path, hints)?.header })
    }

    fn decode(&self, hints: &Hints, sink: Sink<'_>) -> Result<()> {
        let decoder = sniff::open(&self.path, hints)?;
        if decoder.header != self.header {
            return Err(RasterError("the file changed while it was being read".into()));
        }
        (decoder.decode)(sink)
    }
}

impl Raster {
    /// Opens a file, or the tile set that a name with `{x}` or `{y}` stands for.
    pub fn open(path: &Path, hints: &Hints) -> Result<Self> {
        if is_pattern(path) {
            return tile_set::open(path, hints);
        }
        if hints.shared_edges.is_some() || hints.bottom_up.is_some() {
            return Err(RasterError(
                "`shared_edges` and `tile_order` are for tile sets, whose names have {x} and {y}".into(),
            ));
        }
        let piece = Piece::open(path, hints)?;
        Ok(Self { header: piece.header.clone(), hints: hints.clone(), pieces: vec![piece] })
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.pieces.iter().map(|piece| piece.path.as_path())
    }

    /// Decodes the raster once and gives `visit` the channel, position and samples of each run of the
    /// `wanted` channels.
    pub fn read(
        &self,
        wanted: &[usize],
        mut visit: impl FnMut(usize, [usize; 2], Samples<'_>),
    ) -> Result<()> {
        let (mut bytes, mut words, mut floats) = (Vec::new(), Vec::new(), Vec::new());
        for piece in &self.pieces {
            let decoded = piece.decode(&self.hints, &mut |run| {
                let at = [piece.at[0] + run.at[0], piece.at[1] + run.at[1]];
                for index in (0..run.channels).filter(|i| wanted.contains(&(run.first_channel + i))) {
                    let samples = match run.samples {
                        Samples::U8(all) => Samples::U8(pick(all, index, run.channels, &mut bytes)),
                        Samples::U16(all) => Samples::U16(pick(all, index, run.channels, &mut words)),
                        Samples::F32(all) => Samples::F32(pick(all, index, run.channels, &mut floats)),
                    };
                    visit(run.first_channel + index, at, samples);
                }
            });
            match decoded {
                Err(error) if self.pieces.len() > 1 => return Err(tile_set::in_tile(&piece.path, error)),
                other => other?,
            }
        }
        Ok(())
    }
}

/// One channel of interleaved samples.
fn pick<'a, T: Copy>(all: &'a [T], index: usize, channels: usize, scratch: &'a mut Vec<T>) -> &'a [T] {
    scratch.clear();
    // Constant strides and offsets let the compiler vectorise the usual case.
    match (channels, index) {
        (1, _) => return all,
        (4, 0) => scratch.extend(all.as_chunks::<4>().0.iter().map(|pixel| pixel[0])),
        (4, 1) => scratch.extend(all.as_chunks::<4>().0.iter().map(|pixel| pixel[1])),
        (4, 2) => scratch.extend(all.as_chunks::<4>().0.iter().map(|pixel| pixel[2])),
        (4, _) => scratch.extend(all.as_chunks::<4>().0.iter().map(|pixel| pixel[3])),
        _ => scratch.extend(all.chunks_exact(channels).map(|pixel| pixel[index])),
    }
    scratch
}

/// Whether `sample` is the no-data value `marker`. One near the largest float is often written rounded.
fn is_marker(sample: f64, marker: f64) -> bool {
    sample == marker || marker.abs() > 1e30 && (sample / marker - 1.0).abs() < 1e-3
}

fn buffered(path: &Path) -> Result<std::io::BufReader<File>> {
    Ok(std::io::BufReader::with_capacity(1 << 16, File::open(path)?))
}

/// Zeroed memory, or an error where the machine has too little.
fn zeroed<T: bytemuck::Zeroable>(len: usize) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(len).map_err(|()| {
        RasterError(format!(
            "there is not enough memory for {} MiB",
            len.saturating_mul(size_of::<T>()) >> 20
        ))
    })
}
