//! The brush that evens out the ground.

use crate::tile::Heights;
use crate::{Brush, Change, Rect, Terrain, TerrainError};

/// A mean reaches this share of the brush's radius, so a larger brush evens out larger bumps.
const REACH: f64 = 0.125;

impl Terrain {
    /// Moves each height towards the mean of those around it: within an eighth of the radius, and at least one
    /// sample. Holes and the terrain's edge are left out of the mean, and an even slope stays as it is.
    pub fn smooth(&mut self, brush: &Brush) -> Result<Change, TerrainError> {
        let layout = self.layout().clone();
        let extent = self.extent().unwrap_or_default();
        let Some(quads) = self.quads_under(brush)?.intersection(extent) else { return Ok(Change::default()) };
        let in_samples = |spacing: f64| (REACH * brush.radius / spacing).clamp(1.0, 65_536.0) as usize;
        let [reach_x, reach_z] = layout.settings().spacing.map(in_samples);
        let read = quads.grown(reach_x.max(reach_z) as i32).intersection(extent).unwrap_or(quads);

        let [width, depth] = read.samples(1);
        let mut means = self.solid_heights(read)?;
        for row in 0..depth {
            average(&mut means, (0..width).map(|column| row * width + column), reach_x);
        }
        for column in 0..width {
            average(&mut means, (0..depth).map(|row| row * width + column), reach_z);
        }
        Ok(self.edit_rows(Heights, quads, |[first, z], row| {
            for (x, height) in (first..).zip(row) {
                let Some(mean) = means[read.sample_index([x, z])] else { continue };
                let influence = brush.influence(layout.sample_position([x, z]));
                let own = f64::from(*height);
                *height = (own + (f64::from(mean) - own) * influence).round() as u16;
            }
        }))
    }

    /// The heights of `rect`, with none for a sample that has no ground beside it.
    fn solid_heights(&self, rect: Rect) -> Result<Vec<Option<f32>>, TerrainError> {
        let heights = self.read_heights(rect)?;
        let mut solid = vec![None; heights.len()];
        for ([x, z], _) in rect.each().zip(self.read_holes(rect)?).filter(|(_, is_hole)| !is_hole) {
            for corner in [[x, z], [x + 1, z], [x, z + 1], [x + 1, z + 1]] {
                let index = rect.sample_index(corner);
                solid[index] = Some(f32::from(heights[index]));
            }
        }
        Ok(solid)
    }
}

/// Replaces each value along a line by a mean. It reaches equally far to both sides, so near a gap it reaches less.
fn average(values: &mut [Option<f32>], line: impl Iterator<Item = usize>, reach: usize) {
    let line: Vec<(usize, Option<f32>)> = line.map(|index| (index, values[index])).collect();
    for run in line.split(|(_, value)| value.is_none()) {
        // The sum of the values before each place.
        let mut sums = vec![0.0];
        for (_, value) in run {
            sums.push(sums[sums.len() - 1] + f64::from(value.unwrap_or_default()));
        }
        for (place, &(index, _)) in run.iter().enumerate() {
            let reach = reach.min(place).min(run.len() - 1 - place);
            let sum = sums[place + reach + 1] - sums[place - reach];
            values[index] = Some((sum / (2 * reach + 1) as f64) as f32);
        }
    }
}
