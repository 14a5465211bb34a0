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

/// The ends of a window are rounded to this many parts of a source sample.
const PARTS: f64 = 1024.0;

/// Linear interpolation, or a tent as wide as an output sample where that would skip source samples. The first and
/// the last output sample lie on the source's `ends`, which are counted in `parts` of a sample.
fn taps(from: usize, to: usize, ends: [i128; 2], parts: i128) -> Vec<Taps> {
    // Positions are in units of 1 / `unit` source samples, so they are exact.
    let quads = (to as i128 - 1).max(1);
    let step = ends[1] - ends[0];
    let unit = quads * parts;
    let edge = (from as i128 - 1) * unit;
    let radius = if 2 * step > 3 * unit { step } else { unit };
    (0..to as i128)
        .map(|index| {
            let wanted = ends[0] * quads + index * step;
            let centre = wanted.clamp(0, edge);
            // The source covers half a sample past its outermost ones.
            if 2 * (wanted - centre).abs() > unit {
                return Taps { first: (centre / unit) as usize, weights: vec![0] };
            }
            let first = (centre + unit - radius).max(0) / unit;
            let last = (centre + radius - 1).min(edge) / unit;
            let tent = (first..=last).map(|source| radius - (source * unit - centre).abs());
            let total: i128 = tent.clone().sum();
            // Rounding the running sum keeps the total exact, so 0 and 255 stay as they are.
            let (mut sum, mut given) = (0, 0);
            let weights = tent.map(|weight| {
                sum += weight;
                let due = ((sum * i128::from(ONE) + total / 2) / total) as u32;
                due - std::mem::replace(&mut given, due)
            });
            Taps { first: first as usize, weights: weights.collect() }
        })
        .collect()
}

/// Weights seen at another size. The first and last samples stay on the edges.
#[doc(hidden)]
pub struct Resampled {
    source: Plane<u8>,
    /// For columns and rows; none when the sizes are equal.
    taps: Option<[Vec<Taps>; 2]>,
}

impl Resampled {
    /// Shows `source` with this width and height, neither of which may be zero.
    pub fn new(source: Plane<u8>, size: [usize; 2]) -> Self {
        let along = |axis: usize| taps(source.size[axis], size[axis], [0, source.size[axis] as i128 - 1], 1);
        let taps = (source.size != size).then(|| [0, 1].map(along));
        Self { source, taps }
    }

    /// Shows the [window](crate::Fit::window) of `source` with this width and height. Outside `source` it is 0.
    pub fn cropped(source: Plane<u8>, window: [[f64; 2]; 2], size: [usize; 2]) -> Self {
        let along = |axis: usize| {
            let [first, last] = window[axis].map(|end| i128::from((end * PARTS).round() as i64));
            taps(source.size[axis], size[axis], [first, last.max(first)], PARTS as i128)
        };
        Self { taps: Some([0, 1].map(along)), source }
    }

    /// The samples from `min` to `max`, both included.
    pub fn window(&self, min: [usize; 2], max: [usize; 2]) -> Vec<u8> {
        let Some([columns, rows]) = &self.taps else { return self.source.window(min, max) };
        let columns = &columns[min[0]..=max[0]];
        let left = columns.iter().map(|taps| taps.first).min().unwrap_or(0);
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
