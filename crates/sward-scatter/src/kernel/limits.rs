//! The stage that keeps plants within their slope and altitude.

use super::Block;
use super::list::List;
use super::math::{F, atan, draw, splat};
use super::surface::{HeightWindow, Scales};
use crate::exclusion::sin_cos;
use crate::lattice::Purpose;
use crate::{Frame, Ground, Placement};
use fearless_simd::prelude::*;

pub(super) struct Limits {
    scales: Scales,
    /// In radians.
    slope: Band,
    /// The squared gradients between which the slope drops nothing. They spare most plants an arc tangent.
    gentle: [f32; 2],
    /// In metres from the frame's middle height.
    altitude: Band,
}

impl Limits {
    /// `None` if neither rule is on.
    pub(super) fn new(placement: &Placement, frame: &Frame) -> Option<Self> {
        let (slope, altitude) = (placement.settings.slope, placement.settings.altitude);
        let min = if slope.min > 0.0 { slope.min } else { f64::NEG_INFINITY };
        let max = if slope.max < 90.0 { slope.max } else { f64::INFINITY };
        let squared_gradient = |degrees: f64| match degrees {
            ..0.0 => -1.0,
            90.0.. => f32::INFINITY,
            _ => {
                let (sin, cos) = sin_cos(degrees);
                (sin * sin / (cos * cos)) as f32
            }
        };
        [min, max, altitude.min, altitude.max].iter().any(|limit| limit.is_finite()).then(|| Self {
            scales: Scales::new(placement, frame),
            slope: Band::new([min, max].map(f64::to_radians), slope.fade.to_radians()),
            gentle: [min + slope.fade, max - slope.fade].map(squared_gradient),
            altitude: Band::new(
                [altitude.min, altitude.max].map(|y| y - frame.middle_height()),
                altitude.fade,
            ),
        })
    }

    #[inline(always)]
    pub(super) fn apply<S: Simd>(&self, simd: S, ground: &Ground<'_>, block: &Block, list: &mut List) {
        let (heights, seed) =
            (HeightWindow::new(simd, ground, self.scales, block), block.hash.seed(Purpose::Limits));
        list.retain(
            simd,
            #[inline(always)]
            |candidates, _| {
                let footing = heights.at(candidates);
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
            limits: limits.map(|limit| limit as f32),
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
