//! The brush for layers that share the ground.

use crate::error::require;
use crate::{Brush, Change, Rect, Terrain, TerrainError};

const FULL: u32 = 255;

impl Terrain {
    /// Paints as [`Terrain::paint`] does, and has the layers in `others` give way, each in proportion to its weight.
    /// Where it erases, they grow back in the same way. Weights that add up to 1 go on doing so, unless the layer is
    /// erased where none of the others is painted.
    pub fn paint_blended(
        &mut self,
        layer: usize,
        others: &[usize],
        brush: &Brush,
        target: f32,
    ) -> Result<Change, TerrainError> {
        for (place, other) in others.iter().enumerate() {
            self.layout().check_layer(*other)?;
            let is_new = *other != layer && !others[..place].contains(other);
            require(is_new, "others", others, "each must be another layer, and appear once")?;
        }
        let under = self.quads_under(brush)?;
        let Some(quads) = under.shared_samples(self.extent().unwrap_or_default()) else {
            return self.paint(layer, brush, target);
        };
        let is_painted = |other: &usize| self.tiles_over(quads).any(|tile| tile.layer(*other).is_some());
        let others: Vec<usize> = others.iter().copied().filter(is_painted).collect();
        let mut planes: Vec<Vec<u8>> =
            others.iter().map(|&other| self.read_layer(other, quads)).collect::<Result<_, _>>()?;
        let before = self.read_layer(layer, quads)?;
        let mut change = self.paint(layer, brush, target)?;
        let after = self.read_layer(layer, quads)?;

        let detail = self.layout().settings().detail;
        let fine = quads.refined(detail);
        for (index, sample) in Rect::new(fine.min, fine.max.map(|last| last + 1)).each().enumerate() {
            let influence =
                brush.influence(self.layout().to_world(sample.map(|at| f64::from(at) / f64::from(detail))));
            let sum = planes.iter().map(|plane| u32::from(plane[index])).sum();
            if influence > 0.0 && sum > 0 {
                let wanted = sum_of_others([before[index], after[index]], sum, target, influence);
                share_out(planes.iter_mut().map(|plane| &mut plane[index]), sum, wanted);
            }
        }
        for (other, plane) in others.into_iter().zip(planes) {
            change.merge(self.write_layer(other, quads, &plane)?);
        }
        Ok(change)
    }
}

/// What the other layers should add up to, once the painted one has gone from `old` to `new`.
fn sum_of_others([old, new]: [u8; 2], sum: u32, target: f32, influence: f64) -> u32 {
    // Layers from elsewhere may not add up to 1. They are eased towards it, so that the brush leaves no rim.
    let excess = f64::from(u32::from(old) + sum) - f64::from(FULL);
    let wanted = (f64::from(FULL) + excess * (1.0 - influence) - f64::from(new)).round() as u32;
    let is_erasing = target == 0.0 || (target * 255.0).round() < f32::from(old);
    if is_erasing { wanted.clamp(sum, sum + u32::from(old - new)) } else { wanted.min(sum) }
}

/// Scales weights that add up to `sum` so that they add up to `wanted`. Rounding the running total loses nothing.
fn share_out<'a>(weights: impl Iterator<Item = &'a mut u8>, sum: u32, wanted: u32) {
    let mut passed = 0;
    let mut given = 0;
    for weight in weights {
        passed += u64::from(*weight);
        let due = (passed * u64::from(wanted) + u64::from(sum / 2)) / u64::from(sum);
        *weight = (due - given).min(FULL.into()) as u8;
        given = due;
    }
}
