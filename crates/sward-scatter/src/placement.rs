//! Placement settings, checked once and put in the form that the kernel reads.

use crate::error::{SettingError, range_within, within};
use crate::lattice::Lattice;
use crate::{Frame, PlacementSettings, Sections};
use half::f16;

/// One variety's checked settings, on its lattice.
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    pub(crate) settings: PlacementSettings,
    pub(crate) lattice: Lattice,
    /// The part of a 16-bit draw that belongs to this variety, when it shares its lattice.
    pub(crate) share: Option<[u32; 2]>,
    /// Drawn in so that rounding to a half float cannot leave the range that was asked for.
    pub(crate) scale: [[f32; 2]; 3],
    /// The squared gradients between which the slope drops nothing. They spare most plants an arc tangent.
    pub(crate) gentle: [f32; 2],
}

impl Placement {
    /// Checks the settings. The seed and the lattice's name decide every random choice.
    pub fn new(settings: &PlacementSettings, seed: u64, lattice: &str) -> Result<Self, SettingError> {
        settings.check()?;
        Ok(Self {
            settings: settings.clone(),
            lattice: Lattice::new(settings, seed, lattice),
            share: None,
            scale: settings.scale.ranges().map(on_half_floats),
            gentle: crate::kernel::gentle(settings.slope),
        })
    }

    /// Takes only a part of the lattice's candidates. Each candidate draws a number from 0 to 1, so varieties
    /// on one lattice whose ranges do not overlap never take the same one.
    pub fn with_share(mut self, range: [f64; 2]) -> Result<Self, SettingError> {
        range_within("share", range, 0.0, 1.0)?;
        self.share = (range != [0.0, 1.0]).then(|| range.map(|end| (end * 65536.0).round() as u32));
        Ok(self)
    }

    /// Multiplies `amount` by a factor from 0 to 1. The plants that remain are a subset of those before.
    pub fn thinned(mut self, factor: f32) -> Result<Self, SettingError> {
        within("amount", factor, 0.0, 1.0)?;
        self.settings.amount *= factor;
        Ok(self)
    }

    /// The candidates on a m² that are this variety's after `amount` and the share, and so meet the ground.
    pub fn candidates_per_square_metre(&self) -> f64 {
        let share = self.share.map_or(1.0, |[from, to]| f64::from(to - from) / 65536.0);
        self.settings.points_per_square_metre() * f64::from(self.settings.amount) * share
    }

    /// Cuts the quads `min..max`, usually one component, into the sections that are scattered one at a time.
    pub fn sections(&self, frame: &Frame, min: [i32; 2], max: [i32; 2]) -> Sections {
        Sections::new(&self.lattice, frame, min, max)
    }

    /// The least and greatest world x and z of the lattice. It ends where a cell's coordinate would not fit 32 bits,
    /// which is 21,000 km out at the greatest density.
    pub fn area(&self, frame: &Frame) -> [[f64; 2]; 2] {
        let [x, z] = self.lattice.axes(frame).map(|axis| axis.ends());
        [[x[0], z[0]], [x[1], z[1]]]
    }

    /// The quad of each of the variety's candidates on the quads `min..max`, whatever the ground there is like.
    /// The time goes with the number of blocks.
    pub fn candidate_quads(&self, frame: &Frame, min: [i32; 2], max: [i32; 2]) -> Vec<[i32; 2]> {
        crate::kernel::candidate_quads(self, frame, min, max)
    }

    /// The world x and z of the candidate with this [wide id](crate::Instance::wide_id), whether or not it grows.
    /// `None` if the lattice has no such candidate, or gives it to another variety.
    pub fn position(&self, frame: &Frame, id: u64) -> Option<[f64; 2]> {
        crate::kernel::position(self, frame, id)
    }
}

fn on_half_floats([low, high]: [f32; 2]) -> [f32; 2] {
    let (up, down) = (f16::from_f32(low), f16::from_f32(high));
    let up = f16::from_bits(up.to_bits() + u16::from(up.to_f32() < low)).to_f32();
    let down = f16::from_bits(down.to_bits() - u16::from(down.to_f32() > high)).to_f32();
    if up <= down { [up, down] } else { [low, high] }
}
