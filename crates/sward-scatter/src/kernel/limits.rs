//! The stage that keeps plants within their slope and altitude.

use super::Block;
use super::corners::Corners;
use super::list::List;
use super::math::{F, atan, draw, splat};
use super::relief::Relief;
use super::surface::Scales;
use crate::exclusion::sin_cos;
use crate::ground::Source;
use crate::lattice::Purpose;
use crate::{Frame, Ground, Placement};
use fearless_simd::prelude::*;

pub(super) struct Limits {
    scales: Scales,
    /// In radians.
    slope: Band,
    gentle: [f32; 2],
    /// In metres from the frame's middle height.
    altitude: Band,
}

impl Limits {
    /// `None` if neither rule is on.
    pub(super) fn new(placement: &Placement, frame: &Frame) -> Option<Self> {
        let (slope, altitude) = (placement.settings.slope, placement.settings.altitude);
        let [min, max] = slope_ends(slope);
        [min, max, altitude.min, altitude.max].iter().any(|limit| limit.is_finite()).then(|| Self {
            scales: Scales::new(placement, frame),
            slope: Band::new([min.to_radians(), max.to_radians()], slope.fade.to_radians()),
            gentle: placement.gentle,
            altitude: Band::new(
                [altitude.min - frame.middle_height(), altitude.max - frame.middle_height()],
                altitude.fade,
            ),
        })
    }

    #[inline(always)]
    pub(super) fn apply<S: Simd>(
        &self,
        simd: S,
        ground: &Ground<'_>,
        block: &Block,
        list: &mut List,
        corners: &mut Corners,
    ) {
        if let Source::Grids(grids) = &ground.source
            && let Some(relief) = Relief::under(simd, grids.heights, block)
            && self.drops_nothing(simd, &relief)
        {
            return;
        }
        corners.read_heights(simd, ground, block, list);
        let seed = block.hash.seed(Purpose::Limits);
        list.retain(
            simd,
            #[inline(always)]
            |candidates, at| {
                let footing = self.scales.footing(candidates, corners.load(simd, at));
                let mut chance = self.altitude.chance::<S>(footing.height);
                let gentle =
                    footing.steepness.simd_ge(self.gentle[0]) & footing.steepness.simd_le(self.gentle[1]);
                if gentle.any_false() {
                    let by_slope = self.slope.chance::<S>(atan::<S>(footing.steepness.sqrt()));
                    chance *= gentle.select(splat(simd, 1.0), by_slope);
                }
                draw::<S>(candidates.tag, seed, chance, 1.0)
            },
        );
    }

    #[inline(always)]
    fn drops_nothing<S: Simd>(&self, simd: S, relief: &Relief) -> bool {
        let [low, high] = self.scales.heights(relief);
        let chance =
            self.altitude.chance::<S>(splat(simd, low)).min(self.altitude.chance::<S>(splat(simd, high)));
        chance[0] >= 1.0 && self.gentle[0] <= 0.0 && self.scales.steepness(relief) <= self.gentle[1]
    }
}

/// In degrees. A limit of 0° or 90° excludes nothing, so it is infinitely far.
fn slope_ends(slope: crate::Limits) -> [f64; 2] {
    let min = if slope.min > 0.0 { slope.min } else { f64::NEG_INFINITY };
    let max = if slope.max < 90.0 { slope.max } else { f64::INFINITY };
    [min, max]
}

/// The squared gradients between which the slope drops nothing.
pub(crate) fn gentle(slope: crate::Limits) -> [f32; 2] {
    let squared_gradient = |degrees: f64| match degrees {
        ..0.0 => -1.0,
        90.0.. => f32::INFINITY,
        _ => {
            let (sin, cos) = sin_cos(degrees);
            (sin * sin / (cos * cos)) as f32
        }
    };
    let [min, max] = slope_ends(slope);
    [min + slope.fade, max - slope.fade].map(squared_gradient)
}

/// A range of values whose chance rises from 0 at each limit to 1 inside.
struct Band {
    limits: [f32; 2],
    per_unit: f32,
    /// The chance at a limit itself: with no fade, the limit is inside.
    at_limit: f32,
}

impl Band {
    fn new(limits: [f64; 2], fade: f64) -> Self {
        let per_unit = (1.0 / fade.abs()).min(1e12) as f32;
        Self {
            limits: [limits[0] as f32, limits[1] as f32],
            per_unit,
            at_limit: if fade > 0.0 { 0.0 } else { 1.0 },
        }
    }

    #[inline(always)]
    fn chance<S: Simd>(&self, value: F<S>) -> F<S> {
        let inside = (value - self.limits[0]).min(-value + self.limits[1]);
        (inside * self.per_unit + self.at_limit).max(0.0).min(1.0)
    }
}
