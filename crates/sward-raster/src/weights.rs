//! Reads layers and hole masks as 8-bit weights, decoding a file once for all of its channels.

use crate::header::GreyCheck;
use crate::plane::{Flip, Plane};
use crate::{Channel, Choice, Depth, Header, Raster, RasterError, Samples};

/// A mask of 0 and 1, or of bytes in a deeper format, stays under this share of an integer's range.
const FAINT: f32 = 0.005;

/// How one layer is taken from a file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WeightRequest {
    /// With `None` the image must be grey.
    pub channel: Option<Channel>,
    /// Default: not mirrored.
    pub flip: Flip,
    /// The values that become 0 and 1, where the format's highest value is 1.
    pub range: Option<[f64; 2]>,
    /// Takes 1 − value, after `range`.
    pub invert: bool,
}

/// A decoded layer or hole mask.
#[non_exhaustive]
pub struct Weights {
    /// From 0 to 255, at the size of the image.
    pub plane: Plane<u8>,
    /// What was doubtful but usable. Show it to the user.
    pub note: Option<String>,
}

struct Reader<'a> {
    request: &'a WeightRequest,
    highest: f64,
    /// The file's own scale and offset, which make its samples weights unless the request has a `range`.
    scale: Option<[f64; 2]>,
    /// The weight of each integer sample; empty where they are equal.
    table: Vec<u8>,
    plane: Plane<u8>,
    seen: [f32; 2],
}

/// Gives the weights for each request, from one pass over the file. An error comes with the index of its request.
pub fn read_weights(
    raster: &Raster,
    requests: &[WeightRequest],
) -> Result<Vec<Weights>, (usize, RasterError)> {
    let header = &raster.header;
    let mut choices: Vec<Choice> = Vec::new();
    let mut readers = Vec::new();
    for (index, request) in requests.iter().enumerate() {
        choices.push(header.choose(request.channel.as_ref()).map_err(|error| (index, error))?);
        let plane = Plane::new(header.size).map_err(|error| (index, error))?;
        let scale = header.scales.get(choices[index].channel).copied();
        let scale = scale.filter(|&scale| scale != [1.0, 0.0] && request.range.is_none());
        readers.push(Reader::new(request, header.depth.span()[1], scale, plane));
    }
    let mut grey = GreyCheck::new(header, &choices);
    let wanted: Vec<usize> = choices.iter().flat_map(Choice::channels).collect();
    // GDAL marks the last of four 8-bit bands as alpha unasked, and in a splat map that is one more layer.
    let hides_transparent = header.channels.len() != 4 || header.depth != Depth::Unsigned(8);
    let decoded = raster.read(&wanted, hides_transparent, |channel, at, samples| {
        grey.add(channel, at, samples);
        for (reader, choice) in readers.iter_mut().zip(&choices) {
            if choice.channel == channel {
                reader.put(at, samples);
            }
        }
    });
    decoded.map_err(|error| (0, error))?;
    if let Some(index) = choices.iter().position(|choice| !grey.is_grey(choice)) {
        let channels = header.channel_list();
        return Err((index, RasterError(format!("it is not grey; choose one of {channels} with `channel`"))));
    }
    Ok(readers.into_iter().map(|reader| reader.finish(header)).collect())
}

impl<'a> Reader<'a> {
    fn new(request: &'a WeightRequest, highest: f64, scale: Option<[f64; 2]>, plane: Plane<u8>) -> Self {
        let unchanged = highest == 255.0 && scale.is_none() && request.range.is_none() && !request.invert;
        let len = if unchanged || highest > 65535.0 { 0 } else { highest as u32 + 1 };
        let table = (0..len).map(|sample| request.weight(value(sample.into(), highest, scale))).collect();
        Self { request, highest, scale, table, plane, seen: [0.0; 2] }
    }

    fn put(&mut self, at: [usize; 2], samples: Samples<'_>) {
        let out = self.plane.run_mut(at, samples.len());
        self.seen[1] = self.seen[1].max(match samples {
            Samples::U8(bytes) => bytes.iter().fold(0, |high, &byte| byte.max(high)).into(),
            Samples::U16(words) => words.iter().fold(0, |high, &word| word.max(high)).into(),
            Samples::F32(_) => 0.0,
        });
        match samples {
            Samples::U8(bytes) if self.table.is_empty() => out.copy_from_slice(bytes),
            Samples::U8(bytes) => {
                out.iter_mut().zip(bytes).for_each(|(o, &s)| *o = self.table[usize::from(s)])
            }
            Samples::U16(words) => {
                out.iter_mut().zip(words).for_each(|(o, &s)| *o = self.table[usize::from(s)])
            }
            Samples::F32(floats) => {
                for (out, &sample) in out.iter_mut().zip(floats) {
                    self.seen = [self.seen[0].min(sample), self.seen[1].max(sample)];
                    *out = self.request.weight(value(sample.into(), self.highest, self.scale));
                }
            }
        }
    }

    fn finish(mut self, header: &Header) -> Weights {
        let has_alpha = header.channels.len() > 1 && header.find("a").is_some();
        self.plane.flip(self.request.flip);
        let [low, high] = self.seen.map(|value| (f64::from(value) / self.highest) as f32);
        let values = &self.plane.values;
        let note = if let Some([scale, offset]) = self.scale {
            let top = value(self.seen[1].into(), self.highest, self.scale);
            (top > 1.01).then(|| {
                format!(
                    "with its scale of {scale} and offset of {offset} its values reach {top:.2}, and were clamped \
                     to 1; `range = [0, {high:.2e}]` takes them as stored and makes the highest full"
                )
            })
        } else if self.request.range.is_none() && (low < -0.01 || high > 1.01) {
            Some(format!(
                "its values run from {low} to {high} and were clamped to 0..1; `range` rescales them"
            ))
        } else if self.request.range.is_none() && self.highest > 1.0 && high > 0.0 && high < FAINT {
            Some(format!(
                "its values reach only {} of {}, so it does next to nothing; `range = [0, {high:.2e}]` makes that full",
                self.seen[1], self.highest
            ))
        } else if has_alpha
            && self.request.channel.is_none()
            && values.iter().all(|&value| value == values[0])
        {
            Some("it is one flat shade; if the weights are in its alpha, add `channel = \"a\"`".into())
        } else if header.notes.is_empty()
            && !header.interleaving_help().is_empty()
            && self.wants_colour(header)
        {
            Some(format!("it was read as one {} channel{}", header.depth, header.interleaving_help()))
        } else {
            None
        };
        Weights { plane: self.plane, note }
    }

    /// Red of 8 bits is what many people call a grey image.
    fn wants_colour(&self, header: &Header) -> bool {
        let Some(Channel::Named(name)) = &self.request.channel else { return false };
        header.depth.bits() > 8 || !name.starts_with(['r', 'R', 'y', 'Y'])
    }
}

/// What a sample stands for, where 1 is full.
fn value(sample: f64, highest: f64, scale: Option<[f64; 2]>) -> f64 {
    scale.map_or(sample / highest, |[scale, offset]| sample * scale + offset)
}

impl WeightRequest {
    /// No data (NaN) weighs nothing, inverted or not.
    fn weight(&self, value: f64) -> u8 {
        let share = self.range.map_or(value, |[low, high]| (value - low) / (high - low));
        let share = if self.invert { 1.0 - share } else { share };
        (share * 255.0 + 0.5) as u8
    }
}
