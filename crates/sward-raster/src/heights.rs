//! Reads a heightmap into the terrain's 16 bits.

use crate::header::GreyCheck;
use crate::plane::{Flip, Plane};
use crate::{Channel, Choice, Depth, Encoding, Raster, RasterError, Result, Samples, is_marker, packed};

/// Metres from sea level past which a height is a no-data marker or a wrong byte order.
#[doc(hidden)]
pub const MAX_HEIGHT: f64 = 1e6;

/// How heights are taken from a file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct HeightRequest {
    /// Default: the grey channel, or else red, with a note.
    pub channel: Option<Channel>,
    /// Default: not mirrored.
    pub flip: Flip,
    /// A sample value that marks a hole, besides those that the file declares.
    pub no_data: Option<f32>,
    /// Metres at the format's lowest and highest value, or at 0 and 1 for floats. A file that holds metres needs none.
    pub range: Option<[f64; 2]>,
    /// Metres at 0 and 65535 in the result. Default: `range` for integers of up to 16 bits, or else the data's
    /// range with a quarter more at each end.
    pub limits: Option<[f64; 2]>,
}

/// A decoded heightmap.
#[non_exhaustive]
pub struct Heights {
    /// From 0 to 65535 between the [limits](HeightReader::limits).
    pub plane: Plane<u16>,
    /// 255 for each sample with no data, if there are any.
    pub voids: Option<Plane<u8>>,
    /// Whether some samples are transparent, but are no voids, since the image is not georeferenced.
    #[doc(hidden)]
    pub ignores_transparency: bool,
    /// What was doubtful but usable. Show them to the user.
    pub notes: Vec<String>,
}

/// A heightmap whose units are settled.
pub struct HeightReader<'a> {
    raster: &'a Raster,
    request: &'a HeightRequest,
    choice: Choice,
    /// The request's, unless the heights are packed.
    range: Option<[f64; 2]>,
    /// Metres = sample × `scale` + `offset`.
    scale: f64,
    offset: f64,
    limits: [f64; 2],
}

impl<'a> HeightReader<'a> {
    /// Decodes the file where the limits depend on its values. That costs less memory than keeping them.
    pub fn new(raster: &'a Raster, request: &'a HeightRequest) -> Result<Self> {
        let header = &raster.header;
        let [lowest, highest] = header.depth.span();
        let choice = header.choose(request.channel.as_ref())?;
        let range = request.range.filter(|_| header.packed_step.is_none());
        let [scale, offset] = match (range, &header.metres) {
            (Some([low, high]), _) => {
                let scale = (high - low) / (highest - lowest);
                [scale, low - lowest * scale]
            }
            (None, Some(metres)) => metres[choice.channel],
            (None, None) => {
                let ends =
                    if header.depth.is_float() { "0 and 1" } else { "its lowest and highest possible value" };
                let article = if header.format == "EXR" { "an" } else { "a" };
                let or_packed = match packed::colours_of(header) {
                    Some(_) => ", or give its `encoding` if metres are packed into its colours",
                    None => "",
                };
                return Err(RasterError(format!(
                    "{article} {} does not hold metres; add `height_range = [low, high]` to [terrain], \
                     the metres at {ends}{or_packed}",
                    header.format
                )));
            }
        };
        let mut reader = Self { raster, request, choice, range, scale, offset, limits: [0.0; 2] };
        let fits_16_bits = !header.depth.is_float() && header.depth.bits() <= 16;
        reader.limits = match request.limits.or(range.filter(|_| fits_16_bits)) {
            Some(limits) => limits,
            None => {
                let [low, high] = reader.metres(range_of(raster, &reader.choice, request.no_data)?)?;
                let margin = if high - low > 1e-3 { (high - low) / 4.0 } else { 1.0 };
                [low - margin, high + margin]
            }
        };
        Ok(reader)
    }

    /// The metres at the heights 0 and 65535.
    pub fn limits(&self) -> [f64; 2] {
        self.limits
    }

    /// Metres between two neighbouring values of an integer or half-float format.
    #[doc(hidden)]
    pub fn step(&self) -> Option<f64> {
        match self.raster.header.depth {
            _ if self.raster.header.packed_step.is_some() => self.raster.header.packed_step,
            Depth::Float(16) => Some(self.scale / 2048.0),
            Depth::Float(_) => None,
            Depth::Unsigned(bits @ ..8) => Some(self.scale * 255.0 / f64::from((1 << bits) - 1)),
            _ => Some(self.scale.abs()),
        }
    }

    fn metres(&self, values: [f32; 2]) -> Result<[f64; 2]> {
        let [a, b] = values.map(|value| f64::from(value) * self.scale + self.offset);
        if a.abs().max(b.abs()) > MAX_HEIGHT {
            return Err(RasterError(format!(
                "its values run from {:e} to {:e}, which makes heights past {MAX_HEIGHT} m; \
                 check `height_range` and `byte_order`, or name the value that marks a hole with `no_data`",
                values[0], values[1]
            )));
        }
        Ok([a.min(b), a.max(b)])
    }

    /// Heights come out flat from the wrong channel, or from a file that uses little of its format's range.
    fn flat_note(&self, [low, high]: [f32; 2], relief: f64) -> Option<String> {
        let header = &self.raster.header;
        if low == high {
            let help = if header.channels.len() > 1 {
                format!(
                    "; if the heights are in another of {}, choose it with `channel`",
                    header.channel_list()
                )
            } else {
                String::new()
            };
            return Some(format!("every sample is {low}, so the terrain is flat{help}"));
        }
        let [lowest, highest] = header.depth.span();
        let is_sliver = f64::from(high - low) < (highest - lowest) / 1000.0;
        let holds_bytes = highest > 255.0 && low >= 0.0 && high <= 255.0;
        (self.range.is_some() && (is_sliver || holds_bytes)).then(|| {
            format!(
                "its values run only from {low} to {high}, while `height_range` spans {lowest} to {highest}, \
                 so the terrain is nearly flat: {relief:.3} m from lowest to highest"
            )
        })
    }

    /// Decodes the heights.
    pub fn read(&self) -> Result<Heights> {
        let header = &self.raster.header;
        let [low, high] = self.limits;
        let gain = 65535.0 / (high - low);
        let slope = self.scale * gain;
        let start = (self.offset - low) * gain;
        let level = |sample: f32| (f64::from(sample) * slope + start + 0.5) as u16;
        let table: Vec<u16> = (0..=u16::MAX).map(|sample| level(sample.into())).collect();
        let unchanged = (0..=u16::MAX).eq(table.iter().copied());

        let mut plane = Plane::<u16>::new(header.size)?;
        // Zeroed pages cost nothing until a void touches them.
        let mut voids = Plane::<u8>::new(header.size)?;
        let mut seen = Seen::default();
        let mut grey = GreyCheck::new(header, [&self.choice]);
        // An alpha that is not known to mark holes is only watched.
        let alpha =
            header.alpha.filter(|&alpha| header.no_data_alpha().is_none() && alpha != self.choice.channel);
        let mut opacity = Seen::default();
        let wanted: Vec<usize> = self.choice.channels().chain(alpha).collect();
        self.raster.read(&wanted, true, |channel, at, samples| {
            grey.add(channel, at, samples);
            if Some(channel) == alpha {
                opacity.add(samples, None);
            }
            if channel != self.choice.channel {
                return;
            }
            let out = plane.run_mut(at, samples.len());
            match samples {
                Samples::U16(words) if unchanged => out.copy_from_slice(words),
                Samples::U16(words) => {
                    out.iter_mut().zip(words).for_each(|(o, &s)| *o = table[usize::from(s)])
                }
                Samples::U8(bytes) => {
                    out.iter_mut().zip(bytes).for_each(|(o, &s)| *o = table[usize::from(s)])
                }
                Samples::F32(floats) => out.iter_mut().zip(floats).for_each(|(o, &s)| *o = level(s)),
            }
            seen.add(samples, self.request.no_data);
            // Later runs can cover earlier ones: an EXR's data window, or the next tile's shared edge.
            if seen.voids {
                for (index, void) in voids.run_mut(at, samples.len()).iter_mut().enumerate() {
                    *void = if is_void(samples.get(index), self.request.no_data) { u8::MAX } else { 0 };
                }
            }
        })?;

        let values = seen.range()?;
        let [lowest, highest] = self.metres(values)?;
        let mut notes = Vec::new();
        let is_grey = grey.is_grey(&self.choice);
        let may_be_packed = !is_grey && packed::colours_of(header).is_some();
        if let Some(encoding) = Encoding::fitting(values).filter(|_| may_be_packed) {
            notes.push(format!(
                "heights were taken from red, but metres seem to be packed into its colours; try `encoding = {:?}`",
                encoding.name()
            ));
        } else {
            if !is_grey {
                let or_packed = if may_be_packed { ", and `encoding` reads packed heights" } else { "" };
                notes.push(format!(
                    "it is not grey, and heights were taken from red; `channel` chooses{or_packed}"
                ));
            }
            notes.extend(self.flat_note(values, highest - lowest));
        }
        if lowest < low - 0.5 / gain || highest > high + 0.5 / gain {
            notes.push(format!(
                "its heights run from {lowest:.2} to {highest:.2} m and were clamped to `height_limits`, {low} to {high}"
            ));
        }
        if self.request.range.is_none() && header.unknown_units.get(self.choice.channel) == Some(&true) {
            notes.push(
                "sward does not know the unit that it names for its values, and takes them as metres; \
                 if they are not, give `height_range`"
                    .into(),
            );
        }
        let own = header.metres.as_ref().map(|metres| metres[self.choice.channel]);
        if header.depth.is_float() && self.scale != 1.0 && self.range.is_some() && values[1] > 2.0 {
            notes.push(format!(
                "its values reach {}, but `height_range` gives the metres at 0 and 1; \
                 if it holds metres, use `height_range = [0, 1]`",
                values[1]
            ));
        } else if own.is_some_and(|own| own != [self.scale, self.offset]) {
            notes.push("it holds metres, which `height_range` rescales; leave that out to keep them".into());
        } else if self.range != self.request.range {
            notes.push("its `encoding` gives metres, so `height_range` is not used; leave that out".into());
        }
        if values[0] == -9999.0 || values[0] == -32767.0 || values[0] == -32768.0 && self.range.is_none() {
            notes.push(format!(
                "its lowest value looks like a marker for a hole; try `no_data = {}`",
                values[0]
            ));
        }
        plane.flip(self.request.flip);
        let voids = seen.voids.then(|| {
            voids.flip(self.request.flip);
            let floor = level(values[0]);
            plane
                .values
                .iter_mut()
                .zip(&voids.values)
                .filter(|(_, void)| **void != 0)
                .for_each(|(h, _)| *h = floor);
            voids
        });
        let ignores_transparency = opacity.range.is_some_and(|[low, high]| low == 0.0 && high > 0.0);
        Ok(Heights { plane, voids, ignores_transparency, notes })
    }
}

/// The lowest and highest sample of a channel, in the file's units. It decodes the file.
#[doc(hidden)]
pub fn value_range(raster: &Raster, channel: Option<&Channel>) -> Result<[f32; 2]> {
    range_of(raster, &raster.header.choose(channel)?, None)
}

fn range_of(raster: &Raster, choice: &Choice, no_data: Option<f32>) -> Result<[f32; 2]> {
    let mut seen = Seen::default();
    raster.read(&[choice.channel], true, |_, _, samples| seen.add(samples, no_data))?;
    seen.range()
}

fn is_void(sample: f32, no_data: Option<f32>) -> bool {
    !sample.is_finite() || no_data.is_some_and(|marker| is_marker(sample.into(), marker.into()))
}

#[derive(Default)]
struct Seen {
    range: Option<[f32; 2]>,
    voids: bool,
}

impl Seen {
    fn add(&mut self, samples: Samples<'_>, no_data: Option<f32>) {
        let [mut low, mut high] = self.range.unwrap_or([f32::MAX, f32::MIN]);
        if let (Samples::U16(words), None) = (samples, no_data) {
            let (min, max) =
                words.iter().fold((u16::MAX, 0), |(min, max), &word| (min.min(word), max.max(word)));
            (low, high) = (low.min(min.into()), high.max(max.into()));
        } else {
            for sample in (0..samples.len()).map(|index| samples.get(index)) {
                if is_void(sample, no_data) {
                    self.voids = true;
                } else {
                    (low, high) = (low.min(sample), high.max(sample));
                }
            }
        }
        self.range = (low <= high).then_some([low, high]);
    }

    fn range(&self) -> Result<[f32; 2]> {
        self.range
            .ok_or_else(|| RasterError("it has no heights: every sample is NaN or marked as no data".into()))
    }
}
