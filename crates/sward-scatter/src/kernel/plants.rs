//! One vector of plants on its way through the passes of the [last stage](super::stand).

use super::math::{F, U, splat};
use fearless_simd::prelude::*;

/// What one pass leaves for the next.
#[derive(Clone, Copy)]
pub(super) struct Plants<S: Simd> {
    /// The index of the first in its block's list.
    pub(super) at: usize,
    pub(super) tag: U<S>,
    /// The random bits of the pose.
    pub(super) bits: U<S>,
    pub(super) position: [F<S>; 3],
    /// The ground's rise per metre along x and z.
    pub(super) gradient: [F<S>; 2],
    /// A quaternion of length [`SNORM`](super::pose::SNORM).
    pub(super) turn: [F<S>; 4],
    /// The sine and the cosine of half the yaw, if there is a [heading](super::heading).
    pub(super) heading: [F<S>; 2],
    pub(super) spare: [F<S>; 3],
    pub(super) rotation: [U<S>; 2],
    /// With the rank and the random byte.
    pub(super) scale: [U<S>; 2],
}

impl<S: Simd> Plants<S> {
    #[inline(always)]
    pub(super) fn new(simd: S) -> Self {
        let (float, word) = (splat(simd, 0.0), U::<S>::splat(simd, 0));
        Self {
            at: 0,
            tag: word,
            bits: word,
            position: [float; 3],
            gradient: [float; 2],
            turn: [float; 4],
            heading: [float; 2],
            spare: [float; 3],
            rotation: [word; 2],
            scale: [word; 2],
        }
    }

    /// The square of the gradient's length.
    #[inline(always)]
    pub(super) fn steepness(&self) -> F<S> {
        self.gradient[0] * self.gradient[0] + self.gradient[1] * self.gradient[1]
    }

    /// Sets a turn about the level axis across the gradient, which `across` scales. Its y is left to the yaw.
    #[inline(always)]
    pub(super) fn lean(&mut self, across: F<S>, w: F<S>) {
        self.turn[0] = -self.gradient[1] * across;
        self.turn[2] = self.gradient[0] * across;
        self.turn[3] = w;
    }
}
