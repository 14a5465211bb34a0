//! Runs the [`Program`] of an expression, over [areas](areas) or at single [places](places).
//!
//! A sample's value must not depend on what else is worked out with it. So the arithmetic at a sample is `f32` with only the
//! basic operations of IEEE 754, and all that adds up or compares many samples is exact, in integers.

mod areas;
mod arithmetic;
mod blur;
mod distance;
mod land;
mod memory;
mod outline;
mod pass;
mod places;
mod plane;
mod uphill;

pub(super) use memory::Memory;
pub(super) use outline::Outline;

use fearless_simd::Level;
use sward_terrain::{Rect, Terrain};

use super::Surroundings;
use crate::expression::Program;
use plane::Window;

/// A program, and all that it reads.
#[derive(Clone, Copy)]
pub(super) struct Runner<'a> {
    program: &'a Program,
    terrain: &'a Terrain,
    surroundings: &'a Surroundings,
    level: Level,
    /// In quads.
    extent: Rect,
    detail: i32,
}

impl<'a> Runner<'a> {
    pub fn new(
        level: Level,
        program: &'a Program,
        terrain: &'a Terrain,
        surroundings: &'a Surroundings,
    ) -> Self {
        let detail = terrain.layout().settings().detail as i32;
        Self { program, terrain, surroundings, level, extent: surroundings.extent(terrain), detail }
    }

    /// The layer samples of the whole terrain.
    fn everywhere(&self) -> Window {
        Window::of_quads(self.extent, self.detail)
    }

    /// The metres between layer samples.
    fn spacing(&self) -> [f64; 2] {
        self.terrain.layout().settings().spacing.map(|metres| metres / f64::from(self.detail))
    }

    fn grid(&self) -> outline::Grid {
        let [x, _, z] = self.terrain.layout().settings().origin;
        outline::Grid { origin: [x, z], spacing: self.spacing() }
    }
}
