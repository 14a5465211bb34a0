//! Tells whether a headerless file is clearly smoother in another byte order, depth, width or number of channels.

use std::io::{Read, Seek, SeekFrom};

use crate::{Depth, Header, Input, Result, hgt};

/// A large file is judged by this many stretches, each of which holds two of the longest rows.
const WINDOWS: u64 = 4;
const WINDOW_BYTES: u64 = 1 << 19;
const PROBES: u64 = 2048;
/// In a shorter file any reading can be the smoothest by chance.
const MIN_BYTES: u64 = 512;
const MIN_SIDE: usize = 8;
/// How many times as smooth another reading must be. Skipping every other row or sample of fractal ground
/// makes it a little under twice as rough.
const AGAINST_GUESS: f64 = 1.4;
const AGAINST_GIVEN: f64 = 4.0;

/// What was taken from the file's length alone.
#[derive(Clone, Copy)]
pub(crate) struct Guessed {
    pub size: bool,
    pub depth: bool,
}

/// One way to take samples from stretches of a file.
#[derive(Clone, Copy)]
struct Reading<'a> {
    windows: &'a [Vec<u8>],
    depth: Depth,
    big_endian: bool,
}

/// Adds its doubts to `header`.
pub(crate) fn raise(input: &Input, header: &mut Header, big_endian: bool, guessed: Guessed) -> Result<()> {
    let [width, height] = header.size;
    let channels = header.channels.len();
    let len = input.len;
    let mut windows = windows(input, len)?;
    if channels > 1 {
        // Any one channel will do to judge the byte order.
        let bytes = usize::from(header.depth.bits() / 8);
        for window in &mut windows {
            *window = window.chunks_exact(bytes).step_by(channels).flatten().copied().collect();
        }
    }
    let guessed = Guessed { size: guessed.size && channels == 1, depth: guessed.depth && channels == 1 };
    let own = Reading { windows: &windows, depth: header.depth, big_endian };
    let swapped = Reading { big_endian: !big_endian, ..own };
    let wrong_order = if own.depth.is_float() {
        own.wild_share() > 2.0 * swapped.wild_share() + 0.1
    } else {
        swapped.roughness() * 3.0 < own.roughness()
    };
    let best = if wrong_order { swapped } else { own };
    if channels == 1
        && best.depth.is_float()
        && len >= MIN_BYTES
        && own.is_no_float()
        && swapped.is_no_float()
    {
        header.likely_channels = Some(4);
        header.notes.push(format!(
            "read as {width} × {height} floats, its values make no sense; \
             if it holds RGBA, try `channels = 4` and `bits = 8`"
        ));
        return Ok(());
    }

    let other_depth = [Depth::Unsigned(8), Depth::Unsigned(16), Depth::Float(32)]
        .into_iter()
        .filter(|depth| guessed.depth && len >= MIN_BYTES && len.is_multiple_of((depth.bits() / 8).into()))
        .map(|depth| Reading { depth, ..own })
        .filter(|other| !other.depth.is_float() || other.wild_share() < 0.01)
        .map(|other| (other, other.roughness()))
        .filter(|(_, roughness)| *roughness > 0.0 && roughness * AGAINST_GUESS < best.roughness())
        .min_by(|a, b| a.1.total_cmp(&b.1));
    if let Some((other, _)) = other_depth {
        let size = other.smoothest_size(len).map_or("[width, height]".into(), |size| format!("{size:?}"));
        header.notes.push(format!(
            "read as {width} × {height} {} samples, it is rough; try `bits = {}` and `size = {size}`",
            own.depth,
            other.depth.bits()
        ));
        return Ok(());
    }
    if wrong_order {
        let other = if big_endian { "little" } else { "big" };
        header.likely_big_endian = Some(!big_endian);
        header
            .notes
            .push(format!("it is much smoother in the other byte order; try `byte_order = \"{other}\"`"));
    }
    if channels > 1 {
        return Ok(());
    }
    // Neighbours in one channel are far more alike than the channels of one pixel.
    let is_period = |&count: &usize| {
        (width * height).is_multiple_of(count) && best.step(count) * AGAINST_GIVEN < best.step(1)
    };
    if let Some(count) = (2..=4).find(is_period).filter(|_| guessed.size && len >= MIN_BYTES) {
        header.likely_channels = Some(count);
        header
            .notes
            .push(format!("its samples alternate as if it interleaves colours; try `channels = {count}`"));
        return Ok(());
    }
    let margin = if guessed.size { AGAINST_GUESS } else { AGAINST_GIVEN };
    if let Some(size) = best.smoothest_size(len).filter(|size| best.step(size[0]) * margin < best.step(width))
    {
        header
            .notes
            .push(format!("read as {width} × {height}, its rows do not line up; try `size = {size:?}`"));
    }
    Ok(())
}

fn windows(input: &Input, len: u64) -> Result<Vec<Vec<u8>>> {
    let (count, each) = if len <= WINDOWS * WINDOW_BYTES { (1, len) } else { (WINDOWS, WINDOW_BYTES) };
    let mut file = input.reader()?;
    let read = |index| {
        let mut window = vec![0; each as usize];
        file.seek(SeekFrom::Start((len - each) * (index + 1) / (count + 1) / 4 * 4))?;
        file.read_exact(&mut window)?;
        Ok(window)
    };
    (0..count).map(read).collect()
}

impl Reading<'_> {
    fn bytes(&self) -> usize {
        (self.depth.bits() / 8).into()
    }

    fn window_samples(&self) -> usize {
        self.windows[0].len() / self.bytes()
    }

    fn sample(&self, window: &[u8], index: usize) -> f64 {
        let bytes = window[index * self.bytes()..][..self.bytes()].iter();
        let push = |bits: u32, &byte: &u8| bits << 8 | u32::from(byte);
        let bits = if self.big_endian { bytes.fold(0, push) } else { bytes.rev().fold(0, push) };
        match self.depth {
            Depth::Unsigned(_) => bits.into(),
            Depth::Signed(_) if bits as i16 == hgt::VOID => f64::NAN,
            Depth::Signed(_) => (bits as i16).into(),
            Depth::Float(_) => f32::from_bits(bits).into(),
        }
    }

    /// Pairs of samples `lag` apart, spread evenly by the golden ratio.
    fn pairs(&self, lag: usize, place: fn(usize) -> usize) -> impl Iterator<Item = [f64; 2]> {
        let room = self.window_samples().saturating_sub(lag);
        (0..PROBES).filter_map(move |probe| {
            let index = place(((probe as f64 * 0.618_033_988_749_895).fract() * room as f64) as usize);
            let window = &self.windows[probe as usize % self.windows.len()];
            (index < room).then(|| [index, index + lag].map(|index| self.sample(window, index)))
        })
    }

    /// The mean difference between samples `lag` apart.
    fn step(&self, lag: usize) -> f64 {
        mean(self.pairs(lag, |index| index).map(|[a, b]| (a - b).abs()))
    }

    /// The step to the next sample, as a share of the samples' spread. It starts at odd samples, because
    /// bytes widened to 16 bits repeat at even ones.
    fn roughness(&self) -> f64 {
        let pairs = || self.pairs(1, |index| index | 1);
        let middle = mean(pairs().flatten());
        let spread = mean(pairs().flatten().map(|sample| (sample - middle).abs()));
        if spread > 0.0 { mean(pairs().map(|[a, b]| (a - b).abs())) / spread } else { 0.0 }
    }

    /// Misread floats spread over dozens of powers of ten, far outside what any height or weight is.
    fn wild_share(&self) -> f64 {
        mean(self.pairs(0, |index| index).map(|[value, _]| is_wild(value).into()))
    }

    /// Whether most values are wild, of those that are neither zero nor a usual marker for no data.
    fn is_no_float(&self) -> bool {
        let values = self.pairs(0, |index| index).map(|[value, _]| value);
        let telling = values.filter(|value| *value != 0.0 && value.abs() < 3.4e38);
        mean(telling.map(|value| is_wild(value).into())) > 0.5
    }

    /// The size whose rows lie best upon each other.
    fn smoothest_size(&self, len: u64) -> Option<[usize; 2]> {
        let count = (len / self.bytes() as u64) as usize;
        (MIN_SIDE..=(count / MIN_SIDE).min(self.window_samples() / 2))
            .filter(|&width| len >= MIN_BYTES && count.is_multiple_of(width))
            .map(|width| (width, self.step(width)))
            // Where rows are level, any shorter lag is smoother. A real row is smoother than half of one.
            .filter(|&(width, step)| step < self.step(width / 2))
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(width, _)| [width, count / width])
    }
}

fn is_wild(value: f64) -> bool {
    value != 0.0 && !value.is_nan() && !(1e-12..1e9).contains(&value.abs())
}

/// Of the values that are finite, and 0 if none is.
fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let finite = values.filter(|value| value.is_finite());
    let (sum, count) = finite.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    if count > 0.0 { sum / count } else { 0.0 }
}
