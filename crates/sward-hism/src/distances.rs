//! What distance does to an instance.

use crate::Bounds;

/// The distances at which one kind of instance changes its LOD and thins out, in metres from the eye to the
/// instance's position.
#[derive(Clone, Copy, Debug)]
pub struct Distances<'a> {
    pub(crate) lod: &'a [f32],
    pub(crate) cull: Option<[f32; 2]>,
    pub(crate) reach: Option<Bounds>,
    pub(crate) long_ranges: bool,
}

impl<'a> Distances<'a> {
    /// `lod` holds the distances at which LOD 1, 2 and so on start, ascending. `cull` is where instances start
    /// to thin out and where the last is gone; with `None` they never are.
    pub fn new(lod: &'a [f32], cull: Option<[f32; 2]>) -> Self {
        Self { lod, cull: cull.map(|[start, end]| [start.min(end), end]), reach: None, long_ranges: false }
    }

    /// Promises that `reach`, moved to an instance's position, encloses that instance whatever its rotation and
    /// scale. Culling can then test single instances against the planes; without it they remove whole leaves.
    #[must_use]
    pub fn with_reach(self, reach: Bounds) -> Self {
        Self { reach: Some(reach), ..self }
    }

    /// Asks for fewer and longer ranges, which hold more instances that need not be drawn, or not so finely.
    /// That suits a host whose draw calls cost more than its triangles. No instance is lost by it.
    ///
    /// A leaf is then decided as a whole, unless it is wider than the distance at which the finest LOD ends. It is not
    /// thinned either, so the shader must fade the instances out by [`Distances::vanishes_at`].
    #[must_use]
    pub fn with_long_ranges(self) -> Self {
        Self { long_ranges: true, ..self }
    }

    /// The LOD of an instance at `distance`; 0 is the finest.
    #[inline]
    pub fn lod_at(&self, distance: f64) -> usize {
        self.lod.iter().take_while(|&&start| distance >= f64::from(start)).count()
    }

    /// The distance from which an instance of this rank is gone: `end - (end - start) * rank / 256`, or infinity.
    /// A shader that shrinks instances to nothing by this distance shows no popping.
    #[inline]
    pub fn vanishes_at(&self, rank: u8) -> f32 {
        match self.cull {
            Some([start, end]) if end < f32::INFINITY => end - (end - start) * (f32::from(rank) / 256.0),
            _ => f32::INFINITY,
        }
    }

    /// The distance from which culling leaves some instances out. Long ranges leave the fade to the shader.
    #[inline]
    pub(crate) fn thinned_from(&self) -> f64 {
        self.vanishes_at(if self.long_ranges { 0 } else { u8::MAX }).into()
    }

    #[inline]
    pub(crate) fn hides(&self, rank: u8, distance: f64) -> bool {
        distance >= f64::from(self.vanishes_at(rank))
    }

    /// The least rank that is gone at `distance`, if any is.
    #[inline]
    pub(crate) fn first_hidden_rank(&self, distance: f64) -> Option<u8> {
        let [start, end] = self.cull.filter(|_| self.hides(u8::MAX, distance))?;
        // The estimate may be off by rounding, and `hides` has the last word.
        let mut rank = ((end - distance as f32) / (end - start) * 256.0) as u8;
        while !self.hides(rank, distance) {
            rank += 1;
        }
        while rank > 0 && self.hides(rank - 1, distance) {
            rank -= 1;
        }
        Some(rank)
    }
}
