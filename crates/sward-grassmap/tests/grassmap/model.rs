//! Each term of an expression, by brute force in f64.

use sward_terrain::{Rect, Terrain};

/// A value at each layer sample of a terrain's extent, row by row.
pub type Values = Vec<f64>;

pub struct Model<'a> {
    terrain: &'a Terrain,
    rect: Rect,
    detail: i32,
    /// The last layer sample, counted from the first.
    last: [i32; 2],
    heights: Vec<u16>,
    holes: Vec<bool>,
}

impl<'a> Model<'a> {
    pub fn new(terrain: &'a Terrain) -> Self {
        let rect = terrain.extent().unwrap();
        let detail = terrain.layout().settings().detail as i32;
        let last = rect.size().map(|quads| quads as i32 * detail);
        let (heights, holes) = (terrain.read_heights(rect).unwrap(), terrain.read_holes(rect).unwrap());
        Self { terrain, rect, detail, last, heights, holes }
    }

    pub fn each(&self, value: impl Fn([i32; 2]) -> f64) -> Values {
        (0..=self.last[1]).flat_map(|z| (0..=self.last[0]).map(move |x| [x, z])).map(value).collect()
    }

    fn nearest(&self, sample: [i32; 2]) -> [i32; 2] {
        [0, 1].map(|k| sample[k].clamp(0, self.last[k]))
    }

    pub fn at(&self, values: &[f64], sample: [i32; 2]) -> f64 {
        let [x, z] = self.nearest(sample);
        values[(z * (self.last[0] + 1) + x) as usize]
    }

    fn spacing(&self) -> [f64; 2] {
        self.terrain.layout().settings().spacing.map(|metres| metres / f64::from(self.detail))
    }

    pub fn position(&self, sample: [i32; 2]) -> [f64; 2] {
        let first = self.terrain.layout().sample_position(self.rect.min);
        [0, 1].map(|k| first[k] + f64::from(sample[k]) * self.spacing()[k])
    }

    pub fn has_ground(&self, sample: [i32; 2]) -> bool {
        let [x, z] = self.nearest(sample);
        let squares = [[x, z], [x - 1, z], [x, z - 1], [x - 1, z - 1]].into_iter();
        let mut on_terrain = squares.filter(|square| (0..2).all(|k| (0..self.last[k]).contains(&square[k])));
        on_terrain.any(|[x, z]| {
            !self.holes[(z / self.detail * self.rect.size()[0] as i32 + x / self.detail) as usize]
        })
    }

    pub fn layer(&self, layer: usize) -> Values {
        self.terrain
            .read_layer(layer, self.rect)
            .unwrap()
            .into_iter()
            .map(|weight| f64::from(weight) / 255.0)
            .collect()
    }

    /// Of a height sample, if it is on the terrain and has ground.
    fn metres(&self, [x, z]: [i32; 2]) -> Option<f64> {
        let fine = [x * self.detail, z * self.detail];
        let stored = || self.heights[(z * (self.rect.size()[0] as i32 + 1) + x) as usize];
        (self.nearest(fine) == fine && self.has_ground(fine))
            .then(|| self.terrain.layout().height_to_metres(stored()))
    }

    fn interpolated(&self, coarse: impl Fn([i32; 2]) -> Option<f64>) -> Values {
        let detail = f64::from(self.detail);
        self.each(|sample| bilinear(sample.map(|step| f64::from(step) / detail), &coarse).unwrap_or(0.0))
    }

    pub fn height(&self) -> Values {
        self.interpolated(|sample| self.metres(sample))
    }

    pub fn gradient(&self, axis: usize) -> Values {
        let rises = self.interpolated(|sample| {
            let own = self.metres(sample)?;
            let [before, after] =
                [-1, 1].map(|step| self.metres([0, 1].map(|k| sample[k] + step * i32::from(k == axis))));
            let quads = [before, after].iter().flatten().count().max(1) as f64;
            Some((after.unwrap_or(own) - before.unwrap_or(own)) / quads)
        });
        rises.iter().map(|rise| rise / self.terrain.layout().settings().spacing[axis]).collect()
    }

    pub fn slope(&self) -> Values {
        zip(&self.gradient(0), &self.gradient(1), |x, z| x.hypot(z).atan().to_degrees())
    }

    pub fn facing(&self, bearing: f64) -> Values {
        zip(&self.gradient(0), &self.gradient(1), |x, z| match x.hypot(z) {
            0.0 => 0.0,
            _ => ((-x).atan2(z) - bearing.to_radians()).cos(),
        })
    }

    /// The samples within so many metres along both axes, which may lie past the extent.
    fn around(&self, [x, z]: [i32; 2], metres: f64) -> impl Iterator<Item = [i32; 2]> + '_ {
        let [across, down] = self.spacing().map(|spacing| (metres / spacing) as i32);
        let samples = (z - down..=z + down).flat_map(move |z| (x - across..=x + across).map(move |x| [x, z]));
        samples.filter(|&sample| self.has_ground(sample))
    }

    pub fn blur(&self, values: &[f64], metres: f64) -> Values {
        self.each(|sample| {
            let (sum, count) = self
                .around(sample, metres)
                .fold((0.0, 0.0), |(sum, count), at| (sum + self.at(values, at), count + 1.0));
            sum / f64::max(count, 1.0)
        })
    }

    pub fn distance(&self, values: &[f64], most: f64) -> Values {
        self.each(|sample| {
            let marked = self.around(sample, most).filter(|&at| self.at(values, at) >= 0.5);
            marked.map(|at| gap(self.position(at), self.position(sample))).fold(most, f64::min)
        })
    }

    pub fn distance_to_path(&self, corners: &[[f64; 2]], most: f64) -> Values {
        self.each(|sample| {
            let point = self.position(sample);
            let to_edge = |ends: &[[f64; 2]]| {
                let (a, b, c) = (gap(point, ends[0]), gap(point, ends[1]), gap(ends[0], ends[1]));
                // The law of cosines.
                let foot = (a * a - b * b + c * c) / (2.0 * c);
                if (0.0..=c).contains(&foot) { (a * a - foot * foot).max(0.0).sqrt() } else { a.min(b) }
            };
            corners.windows(2).map(to_edge).fold(most, f64::min)
        })
    }

    pub fn uphill(&self, values: &[f64], metres: f64) -> Values {
        let gradients = [self.gradient(0), self.gradient(1)];
        self.each(|sample| {
            let gradient = [0, 1].map(|k| self.at(&gradients[k], sample));
            let steepness = gradient[0].hypot(gradient[1]).max(1e-300);
            let to =
                [0, 1].map(|k| f64::from(sample[k]) + gradient[k] / steepness * metres / self.spacing()[k]);
            bilinear(to, |at| self.has_ground(at).then(|| self.at(values, at)))
                .unwrap_or(self.at(values, sample))
        })
    }
}

fn gap(a: [f64; 2], b: [f64; 2]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// Corners with no value are left out.
fn bilinear(point: [f64; 2], value: impl Fn([i32; 2]) -> Option<f64>) -> Option<f64> {
    let (mut sum, mut total) = (0.0, 0.0);
    for corner in [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]] {
        let at = [0, 1].map(|k| point[k].floor() + corner[k]);
        let weight = (1.0 - (point[0] - at[0]).abs()) * (1.0 - (point[1] - at[1]).abs());
        if let Some(value) = value(at.map(|step| step as i32)) {
            sum += weight * value;
            total += weight;
        }
    }
    (total > 0.0).then(|| sum / total)
}

pub fn zip(a: &[f64], b: &[f64], combine: impl Fn(f64, f64) -> f64) -> Values {
    a.iter().zip(b).map(|(&a, &b)| combine(a, b)).collect()
}

pub fn ramp(values: &[f64], zero: f64, one: f64) -> Values {
    values.iter().map(|value| ((value - zero) / (one - zero)).clamp(0.0, 1.0)).collect()
}
