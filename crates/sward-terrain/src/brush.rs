use serde::{Deserialize, Serialize};

use crate::error::require;
use crate::tile::{Heights, Texture, Weights};
use crate::{Change, Rect, Terrain, TerrainError};

/// One dab of a round brush.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Brush {
    /// Its middle in the world, as x and z.
    pub center: [f64; 2],
    /// Metres. Nothing at this distance or beyond is touched.
    pub radius: f64,
    /// The outer share of the radius over which it eases to nothing, 0 to 1. Default 0.5.
    pub falloff: f64,
    /// How much of the edit is applied in the middle, 0 to 1. Default 1.
    pub strength: f64,
}

impl Brush {
    /// A brush at full strength, with a soft edge.
    pub fn new(center: [f64; 2], radius: f64) -> Self {
        Self { center, radius, falloff: 0.5, strength: 1.0 }
    }

    /// With another falloff; 0 is a hard edge.
    #[must_use]
    pub fn with_falloff(self, falloff: f64) -> Self {
        Self { falloff, ..self }
    }

    /// With another strength.
    #[must_use]
    pub fn with_strength(self, strength: f64) -> Self {
        Self { strength, ..self }
    }

    fn check(&self) -> Result<(), TerrainError> {
        require(
            self.center.iter().all(|metres| metres.is_finite()),
            "center",
            self.center,
            "it must be finite",
        )?;
        let usable = self.radius > 0.0 && self.radius.is_finite();
        require(usable, "radius", self.radius, "it must be finite and above 0")?;
        require((0.0..=1.0).contains(&self.falloff), "falloff", self.falloff, "it must be from 0 to 1")?;
        require((0.0..=1.0).contains(&self.strength), "strength", self.strength, "it must be from 0 to 1")
    }

    /// The share of the radius that is left between `point` and the rim; negative outside.
    fn depth(&self, point: [f64; 2]) -> f64 {
        let [x, z] = [0, 1].map(|axis| (point[axis] - self.center[axis]) / self.radius);
        1.0 - (x * x + z * z).sqrt()
    }

    pub(crate) fn influence(&self, point: [f64; 2]) -> f64 {
        let depth = self.depth(point);
        if depth <= 0.0 {
            return 0.0;
        }
        let t = if depth < self.falloff { depth / self.falloff } else { 1.0 };
        self.strength * t * t * (3.0 - 2.0 * t)
    }
}

impl Terrain {
    /// Moves a layer's weights towards `target`, from 0 (erase) to 1. Other layers keep their weights.
    pub fn paint(&mut self, layer: usize, brush: &Brush, target: f32) -> Result<Change, TerrainError> {
        self.layout().check_layer(layer)?;
        require((0.0..=1.0).contains(&target), "target", target, "it must be from 0 to 1")?;
        let target = (f64::from(target) * 255.0).round();
        self.dab(Weights(layer), brush, |weight, influence| {
            let weight = f64::from(weight);
            (weight + (target - weight) * influence).round() as u8
        })
    }

    /// Raises the ground by `metres` in the brush's middle, or lowers it if negative. Past the height
    /// range it stops, and [`Change::clamped`] says so.
    pub fn sculpt(&mut self, brush: &Brush, metres: f64) -> Result<Change, TerrainError> {
        require(metres.is_finite(), "metres", metres, "it must be finite")?;
        let steps = metres / self.layout().height_step();
        self.dab_heights(brush, |height, influence| height + (steps * influence).round())
    }

    /// Moves the ground towards the world's y of `metres`.
    pub fn flatten(&mut self, brush: &Brush, metres: f64) -> Result<Change, TerrainError> {
        require(metres.is_finite(), "metres", metres, "it must be finite")?;
        let target = self.layout().steps(metres);
        self.dab_heights(brush, |height, influence| (height + (target - height) * influence).round())
    }

    /// Makes a hole of each quad whose middle is under the brush. Falloff and strength play no part.
    pub fn punch_holes(&mut self, brush: &Brush) -> Result<Change, TerrainError> {
        self.dab_holes(brush, true)
    }

    /// Makes ground again of each quad whose middle is under the brush.
    pub fn fill_holes(&mut self, brush: &Brush) -> Result<Change, TerrainError> {
        self.dab_holes(brush, false)
    }

    pub(crate) fn quads_under(&self, brush: &Brush) -> Result<Rect, TerrainError> {
        brush.check()?;
        let corner = |side: f64| brush.center.map(|middle| middle + side * brush.radius);
        Ok(self.layout().quads_under(corner(-1.0), corner(1.0)))
    }

    fn dab<T: Texture>(
        &mut self,
        texture: T,
        brush: &Brush,
        mut apply: impl FnMut(T::Sample, f64) -> T::Sample,
    ) -> Result<Change, TerrainError> {
        let layout = self.layout().clone();
        let detail = f64::from(texture.detail(&layout));
        Ok(self.edit_rows(texture, self.quads_under(brush)?, |[first, z], row| {
            for (x, sample) in (first..).zip(row) {
                let influence = brush.influence(layout.to_world([x, z].map(|at| f64::from(at) / detail)));
                if influence > 0.0 {
                    *sample = apply(*sample, influence);
                }
            }
        }))
    }

    fn dab_heights(
        &mut self,
        brush: &Brush,
        wanted: impl Fn(f64, f64) -> f64,
    ) -> Result<Change, TerrainError> {
        let mut clamped = false;
        let change = self.dab(Heights, brush, |height, influence| {
            let wanted = wanted(f64::from(height), influence);
            clamped |= !(0.0..=f64::from(u16::MAX)).contains(&wanted);
            wanted as u16
        })?;
        Ok(change.with_clamped(clamped))
    }

    fn dab_holes(&mut self, brush: &Brush, hole: bool) -> Result<Change, TerrainError> {
        let layout = self.layout().clone();
        Ok(self.edit_holes(self.quads_under(brush)?, |quad, old| {
            let middle = layout.to_world(quad.map(|edge| f64::from(edge) + 0.5));
            if brush.depth(middle) > 0.0 { hole } else { old }
        }))
    }
}
