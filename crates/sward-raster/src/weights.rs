//! Reads layers and hole masks as 8-bit weights, decoding a file once for all of its channels.

use crate::header::GreyCheck;
use crate::plane::{Flip, Plane};
use crate::{Channel, Choice, Raster, RasterError, Samples};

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
        readers.push(Reader::new(request, header.depth.span()[1], plane));
    }
    let mut grey = GreyCheck::new(header, &choices);
    let wanted: Vec<usize> = choices.iter().flat_map(Choice::channels).collect();
    let decoded = raster.read(&wanted, |channel, at, samples| {
        grey.add(channel, at, samples);
        for (reader, choice) in readers.iter_mut().zip(&choices) {
            if choice.channel == channel {
                reader.put(at, samples);
            }
        }
    });
    decoded.map_err(|error| (0, error))?;
    if let Some(index) = choices.iter().position(|choice| !grey.is_grey(choice)) {
        let channels = header.channels.join(", ");
        return Err((index, RasterError(format!("it is not grey; choose one of {channels} with `channel`"))));
    }
    let has_alpha = header.channels.len() > 1 && header.find("a").is_some();
    Ok(readers.into_iter().map(|reader| reader.finish(has_alpha)).collect())
}

impl<'a> Reader<'a> {
    fn new(request: &'a WeightRequest, highest: f64, plane: Plane<u8>) -> Self {
        let unchanged = highest == 255.0 && request.range.is_none() && !request.invert;
        let len = if unchanged || highest > 65535.0 { 0 } else { highest as u32 + 1 };
        let table = (0..len).map(|sample| request.weight(f64::from(sample) / highest)).collect();
        Self { request, highest, table, plane, seen: [0.0; 2] }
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
                    *out = self.request.weight(f64::from(sample) / self.highest);
                }
            }
        }
    }

    fn finish(mut self, has_alpha: bool) -> Weights {
        self.plane.flip(self.request.flip);
        let [low, high] = self.seen.map(|value| (f64::from(value) / self.highest) as f32);
        let values = &self.plane.values;
        let note = if self.request.range.is_none() && (low < -0.01 || high > 1.01) {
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
        } else {
            None
        };
        Weights { plane: self.plane, note }
    }
}

impl WeightRequest {
    /// No data (NaN) weighs nothing, inverted or not.
    fn weight(&self, value: f64) -> u8 {
        let share = self.range.map_or(value, |[low, high]| (value - low) / (high - low));
        let share = if self.invert { 1.0 - share } else { share };
        (share * 255.0 + 0.5) as u8
    }
}
