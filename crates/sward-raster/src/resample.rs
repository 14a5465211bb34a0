//! Brings weights of any resolution onto the terrain's grid. First and last samples stay on the edges.
//!
//! The arithmetic is integer, so a scene gives the same weights on every machine.

use crate::plane::Plane;

/// The weights of one output sample along one axis add up to this.
const ONE: u32 = 1 << 12;

/// The source samples that make up one output sample, along one axis.
struct Taps {
    first: usize,
    weights: Vec<u32>,
}

/// Linear interpolation, or a tent as wide as an output sample where that would skip source samples.
fn taps(from: usize, to: usize) -> Vec<Taps> {
    // Positions are in units of 1 / `unit` source samples, so they are exact.
    let step = from as u64 - 1;
    let unit = (to as u64 - 1).max(1);
    let radius = if 2 * step > 3 * unit { step } else { unit };
    (0..to as u64)
        .map(|index| {
            let centre = index * step;
            let first = (centre + unit).saturating_sub(radius) / unit;
            let last = ((centre + radius - 1) / unit).min(step);
            let tent = (first..=last).map(|source| radius - (source * unit).abs_diff(centre));
            let total: u64 = tent.clone().sum();
            // Rounding the running sum keeps the total exact, so 0 and 255 stay as they are.
            let (mut sum, mut given) = (0, 0);
            let weights = tent.map(|weight| {
                sum += weight;
                let due = ((sum * u64::from(ONE) + total / 2) / total) as u32;
                due - std::mem::replace(&mut given, due)
            });
            Taps { first: first as usize, weights: weights.collect() }
        })
        .collect()
}

/// Weights seen at another size. The first and last samples stay on the edges.
pub struct Resampled {
    source: Plane<u8>,
    /// For columns and rows; none when the sizes are equal.
    taps: Option<[Vec<Taps>; 2]>,
}

impl Resampled {
    /// Shows `source` with this width and height, neither of which may be zero.
    pub fn new(source: Plane<u8>, size: [usize; 2]) -> Self {
        let taps = (source.size != size).then(|| [0, 1].map(|axis| taps(source.size[axis], size[axis])));
        Self { source, taps }
    }

    /// The samples from `min` to `max`, both included.
    pub fn window(&self, min: [usize; 2], max: [usize; 2]) -> Vec<u8> {
        let Some([columns, rows]) = &self.taps else { return self.source.window(min, max) };
        let columns = &columns[min[0]..=max[0]];
        let left = columns[0].first;
        let right = columns.iter().map(|taps| taps.first + taps.weights.len()).max().unwrap_or(left);
        let mut blended = vec![0u32; right - left];
        let mut window = Vec::with_capacity(columns.len() * (max[1] - min[1] + 1));
        for row in &rows[min[1]..=max[1]] {
            blended.fill(0);
            for (y, &weight) in (row.first..).zip(&row.weights) {
                for (sum, &value) in blended.iter_mut().zip(&self.source.row(y)[left..right]) {
                    *sum += u32::from(value) * weight;
                }
            }
            window.extend(columns.iter().map(|column| {
                let sum: u32 =
                    blended[column.first - left..].iter().zip(&column.weights).map(|(a, b)| a * b).sum();
                ((sum + ONE * ONE / 2) / (ONE * ONE)) as u8
            }));
        }
        window
    }

    /// Frees the source rows that only rows after `last` need.
    pub fn keep_through(&mut self, last: usize) {
        let rows =
            self.taps.as_ref().map_or(last + 1, |[_, rows]| rows[last].first + rows[last].weights.len());
        self.source.keep_rows(rows);
    }
}
