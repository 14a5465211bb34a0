//! What is known about an image before its samples are read, and the choice of a channel from it.

use crate::geo::Place;
use crate::{RasterError, Result, Samples, Spacing};

const MAX_SIDE: usize = 65_537;
const MAX_SAMPLES: usize = 32_769 * 32_769;
pub(crate) const SOUTH_FIRST: &str =
    "its first row is the southernmost; `flip = \"rows\"` puts north at row 0";

/// The type of a file's samples, with its bits.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Depth {
    /// Whole numbers from zero.
    Unsigned(u8),
    /// Whole numbers with a sign.
    Signed(u8),
    /// Floating-point numbers.
    Float(u8),
}

impl Depth {
    pub(crate) fn bits(self) -> u8 {
        let (Self::Unsigned(bits) | Self::Signed(bits) | Self::Float(bits)) = self;
        bits
    }

    /// Whether the samples are floating-point numbers.
    pub fn is_float(self) -> bool {
        matches!(self, Self::Float(_))
    }

    /// The lowest and highest sample that a decoder delivers. Depths under 8 bits arrive scaled to 8.
    pub(crate) fn span(self) -> [f64; 2] {
        let count = 2f64.powi(self.bits().max(8).into());
        match self {
            Self::Unsigned(_) => [0.0, count - 1.0],
            Self::Signed(_) => [-count / 2.0, count / 2.0 - 1.0],
            Self::Float(_) => [0.0, 1.0],
        }
    }
}

impl std::fmt::Display for Depth {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Unsigned(bits) => write!(f, "{bits}-bit"),
            Self::Signed(bits) => write!(f, "{bits}-bit signed"),
            Self::Float(bits) => write!(f, "{bits}-bit float"),
        }
    }
}

/// What is known about an image before its samples are read.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Header {
    /// The format's name for people, such as `PNG`, `GeoTIFF` or `SRTM`.
    pub format: &'static str,
    /// The width and the height, in samples.
    pub size: [usize; 2],
    /// The type of the samples.
    pub depth: Depth,
    /// `y` is grey; `r`, `g`, `b` and `a` are as usual. EXR channels and TIFF bands can have other names.
    pub channels: Vec<String>,
    /// For formats that hold heights: in each channel, metres = sample × `[0]` + `[1]`.
    pub(crate) metres: Option<Vec<[f64; 2]>>,
    /// The same without the unit, for each channel of a GIS file.
    pub(crate) scales: Vec<[f64; 2]>,
    /// For each channel of a GIS file, whether it names a unit that is not known.
    pub(crate) unknown_units: Vec<bool>,
    /// For each channel of a TIFF, the value that its decoder gives as NaN.
    pub(crate) no_data: Vec<Option<f32>>,
    /// The channel that the file declares as opacity.
    pub(crate) alpha: Option<usize>,
    /// The metres between two packed heights.
    pub(crate) packed_step: Option<f64>,
    pub(crate) place: Place,
    /// The distance between samples, if the file tells it.
    pub spacing: Option<Spacing>,
    /// Bytes that the decoder holds at once, where that is more than a few rows.
    #[doc(hidden)]
    pub buffer_bytes: usize,
    /// The byte order that a headerless file seems to have, if it is being read in the other.
    #[doc(hidden)]
    pub likely_big_endian: Option<bool>,
    /// How many channels a headerless file seems to interleave, if it is being read as one.
    #[doc(hidden)]
    pub likely_channels: Option<usize>,
    /// What was doubtful but usable. Show them to the user.
    pub notes: Vec<String>,
}

/// One channel of an image.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Channel {
    /// One of [`Header::channels`] in any letter case, or `red`, `green`, `blue` or `alpha`.
    Named(String),
    /// Counted from 1, as GIS tools count bands.
    Band(usize),
}

/// The channel to read, and those that equal it if the file is grey.
pub(crate) struct Choice {
    pub channel: usize,
    pub equal_if_grey: Vec<usize>,
}

impl Header {
    /// A header with the usual channel names, if `size` is within the limits.
    pub(crate) fn new(format: &'static str, size: [usize; 2], depth: Depth, channels: usize) -> Result<Self> {
        check_size(size)?;
        let names: &[&str] = if channels <= 2 { &["y", "a"] } else { &["r", "g", "b", "a"] };
        let alpha = matches!(channels, 2 | 4).then(|| channels - 1);
        let channels = (0..channels)
            .map(|i| names.get(i).map_or_else(|| (i + 1).to_string(), |&name| name.into()))
            .collect();
        Ok(Self {
            format,
            size,
            depth,
            channels,
            metres: None,
            scales: Vec::new(),
            unknown_units: Vec::new(),
            no_data: Vec::new(),
            alpha,
            packed_step: None,
            place: Place::default(),
            spacing: None,
            buffer_bytes: 0,
            likely_big_endian: None,
            likely_channels: None,
            notes: Vec::new(),
        })
    }

    /// Sets the spacing too.
    pub(crate) fn set_place(&mut self, place: Place) {
        self.spacing = Spacing::of(&place, self.size);
        if place.grid.is_some_and(|grid| grid.row[1] > 0.0) {
            self.notes.push(SOUTH_FIRST.into());
        }
        self.place = place;
    }

    /// The channel that is zero where there is no data. Outside GIS, an alpha is often one more layer.
    pub(crate) fn no_data_alpha(&self) -> Option<usize> {
        self.alpha.filter(|_| self.format == "GeoTIFF" || self.place.grid.is_some())
    }

    /// A decoded sample with its no-data value put back, for a channel in which that value means nothing.
    pub(crate) fn as_stored(&self, channel: usize, sample: f32) -> f32 {
        if sample.is_nan() { self.no_data.get(channel).copied().flatten().unwrap_or(sample) } else { sample }
    }

    /// Refuses a header that promises more than `file_bytes` can hold at the format's best compression,
    /// before anything is allocated for it.
    pub(crate) fn check_against(&self, file_bytes: u64, samples_per_byte: u64) -> Result<()> {
        let [width, height] = self.size;
        if (width * height) as u64 > file_bytes.saturating_mul(samples_per_byte) {
            return Err(RasterError(format!(
                "the file is cut off: {file_bytes} bytes cannot hold the {width} × {height} samples in its header"
            )));
        }
        Ok(())
    }

    /// Finds a channel by its whole name, or by what follows the last dot, as in EXR's `splat.R`.
    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        let only = |matches: &dyn Fn(&str) -> bool| {
            let mut found = (0..self.channels.len()).filter(|&i| matches(&self.channels[i]));
            found.next().filter(|_| found.next().is_none())
        };
        only(&|own| own == name)
            .or_else(|| only(&|own| own.eq_ignore_ascii_case(name)))
            .or_else(|| only(&|own| own.rsplit('.').next().is_some_and(|end| end.eq_ignore_ascii_case(name))))
    }

    /// Whether the samples are heights in metres, so that they need no range.
    pub fn holds_metres(&self) -> bool {
        self.metres.is_some()
    }

    /// Fails if the image lacks this channel. With `None`, fails if it is neither grey nor RGB.
    #[doc(hidden)]
    pub fn check_channel(&self, channel: Option<&Channel>) -> Result<()> {
        self.choose(channel).map(drop)
    }

    pub(crate) fn choose(&self, channel: Option<&Channel>) -> Result<Choice> {
        let alpha = self.find("a");
        let colours: Vec<usize> = (0..self.channels.len()).filter(|&i| Some(i) != alpha).collect();
        let grey = (colours.len() == 1).then(|| colours[0]);
        let found = match channel {
            None => {
                if let [Some(r), Some(g), Some(b)] = ["r", "g", "b"].map(|name| self.find(name)) {
                    return Ok(Choice { channel: r, equal_if_grey: vec![g, b] });
                }
                let only = (self.channels.len() == 1).then_some(0);
                only.or(grey).or_else(|| self.find("y")).ok_or_else(|| {
                    RasterError(format!(
                        "it has the channels {}; choose one with `channel`",
                        self.channel_list()
                    ))
                })?
            }
            Some(Channel::Band(band)) if (1..=self.channels.len()).contains(band) => band - 1,
            Some(Channel::Band(band)) => {
                return Err(RasterError(format!(
                    "it has no band {band}, only 1 to {}{}",
                    self.channels.len(),
                    self.interleaving_help()
                )));
            }
            Some(Channel::Named(name)) => {
                let short = match name.to_ascii_lowercase().as_str() {
                    "r" | "red" => "r",
                    "g" | "green" => "g",
                    "b" | "blue" => "b",
                    "a" | "alpha" => "a",
                    _ => name,
                };
                let as_grey = grey.filter(|&i| {
                    matches!(short, "r" | "g" | "b") && self.channels[i].eq_ignore_ascii_case("y")
                });
                self.find(name).or_else(|| self.find(short)).or(as_grey).ok_or_else(|| {
                    RasterError(format!(
                        "it has no channel {name:?}, only {}{}",
                        self.channel_list(),
                        self.interleaving_help()
                    ))
                })?
            }
        };
        Ok(Choice { channel: found, equal_if_grey: Vec::new() })
    }

    pub(crate) fn channel_list(&self) -> String {
        if self.channels == ["y"] { "grey".into() } else { crate::printable(&self.channels.join(", ")) }
    }

    /// Words to add where a channel is asked of a headerless file that was read as having one.
    pub(crate) fn interleaving_help(&self) -> &'static str {
        let is_single = self.format == "RAW" && self.channels.len() == 1;
        if is_single { "; if it interleaves several, give their number as `channels`" } else { "" }
    }
}

/// Fails for an image that is empty, or too large to be read: over 65,537 samples a side, or 32,769² in all.
#[doc(hidden)]
pub fn check_size([width, height]: [usize; 2]) -> Result<()> {
    if width == 0 || height == 0 {
        return Err(RasterError(format!("it is empty: {width} × {height} samples")));
    }
    if width > MAX_SIDE || height > MAX_SIDE || width.saturating_mul(height) > MAX_SAMPLES {
        return Err(RasterError(format!(
            "{width} × {height} samples is past the limit of {MAX_SIDE} a side and 32769² in all"
        )));
    }
    Ok(())
}

/// Tells whether channels are equal without keeping them, whatever order their runs come in.
pub(crate) struct GreyCheck {
    sums: Vec<Option<u64>>,
}

impl GreyCheck {
    pub fn new<'a>(header: &Header, choices: impl IntoIterator<Item = &'a Choice>) -> Self {
        let mut sums = vec![None; header.channels.len()];
        for choice in choices.into_iter().filter(|choice| !choice.equal_if_grey.is_empty()) {
            choice.channels().for_each(|channel| sums[channel] = Some(0));
        }
        Self { sums }
    }

    pub fn add(&mut self, channel: usize, [x, y]: [usize; 2], samples: Samples<'_>) {
        if let Some(sum) = &mut self.sums[channel] {
            let mut hasher = crc32fast::Hasher::new_with_initial((y * MAX_SIDE + x) as u32);
            hasher.update(samples.bytes());
            *sum += u64::from(hasher.finalize());
        }
    }

    pub fn is_grey(&self, choice: &Choice) -> bool {
        choice.equal_if_grey.iter().all(|&twin| self.sums[twin] == self.sums[choice.channel])
    }
}

impl Choice {
    pub fn channels(&self) -> impl Iterator<Item = usize> {
        std::iter::once(self.channel).chain(self.equal_if_grey.iter().copied())
    }
}
