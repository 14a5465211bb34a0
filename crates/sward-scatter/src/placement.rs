//! Placement settings, checked once and put in the form that the kernel reads.

use crate::arrangement::Arrangement;
use crate::error::{SettingError, range_within, within};
use crate::lattice::{LAST_BLOCK, Lattice};
use crate::sampler::lines::Lines;
use crate::sampler::rows::Rows;
use crate::{Frame, Path, PlacementSettings, Sampler, Sections};
use half::f16;
use std::sync::Arc;

/// One variety's checked settings, on its lattice.
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    pub(crate) settings: PlacementSettings,
    pub(crate) lattice: Lattice,
    pub(crate) arrangement: Arrangement,
    /// The part of a 16-bit draw that belongs to this variety, when it shares its lattice.
    pub(crate) share: Option<[u32; 2]>,
    /// Drawn in so that rounding to a half float cannot leave the range that was asked for.
    pub(crate) scale: [[f32; 2]; 3],
    /// The squared gradients between which the slope drops nothing. They spare most plants an arc tangent.
    pub(crate) gentle: [f32; 2],
}

impl Placement {
    /// Checks the settings. The seed and the lattice's name decide every random choice. The path sampler needs
    /// [`Placement::along`].
    pub fn new(settings: &PlacementSettings, seed: u64, lattice: &str) -> Result<Self, SettingError> {
        Self::along(None, settings, seed, lattice)
    }

    /// As [`Placement::new`], with the path that [`PlacementSettings::along`] names. Other samplers ignore it.
    pub fn along(
        path: Option<&Path>,
        settings: &PlacementSettings,
        seed: u64,
        lattice: &str,
    ) -> Result<Self, SettingError> {
        settings.check()?;
        let arrangement = match (settings.sampler, path) {
            (Sampler::Rows, _) => Arrangement::Rows(Rows::new(settings)),
            (Sampler::Path, Some(path)) => Arrangement::Lines(Arc::new(Lines::new(settings, path)?)),
            (Sampler::Path, None) => {
                return Err(SettingError::new(
                    "along",
                    format!("names {:?}, but there is no such path", settings.along),
                ));
            }
            _ => Arrangement::Squares,
        };
        Ok(Self {
            arrangement,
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
    #[doc(hidden)]
    pub fn candidates_per_square_metre(&self) -> f64 {
        let share = self.share.map_or(1.0, |[from, to]| f64::from(to - from) / 65536.0);
        self.settings.points_per_square_metre() * f64::from(self.settings.amount) * share
    }

    /// Cuts the quads `min..max`, usually one component, into the sections that are scattered one at a time.
    pub fn sections(&self, frame: &Frame, min: [i32; 2], max: [i32; 2]) -> Sections {
        Sections::new(&self.lattice, &self.arrangement, frame, min, max)
    }

    /// The least and greatest world x and z of the lattice. It ends where a cell's coordinate would not fit 32 bits,
    /// which is 21,000 km out at the greatest density.
    #[doc(hidden)]
    pub fn area(&self, frame: &Frame) -> [[f64; 2]; 2] {
        if let Arrangement::Rows(rows) = &self.arrangement {
            return [-1.0, 1.0].map(|side| (frame.corner() + side * rows.reach()).into());
        }
        let [x, z] = self.lattice.axes(frame).map(|axis| axis.ends());
        [[x[0], z[0]], [x[1], z[1]]]
    }

    /// The least and greatest world x and z at which the path sampler has candidates. `None` for the others.
    #[doc(hidden)]
    pub fn area_of_path(&self, frame: &Frame) -> Option<[[f64; 2]; 2]> {
        matches!(self.arrangement, Arrangement::Lines(_))
            .then(|| self.area_of(frame, [[0, LAST_BLOCK], [0, 1]]))
    }

    /// False only where an area of the world has no candidate, as most have none of a path's.
    #[doc(hidden)]
    pub fn may_offer(&self, frame: &Frame, area: [[f64; 2]; 2]) -> bool {
        let mut has_blocks = !matches!(self.arrangement, Arrangement::Lines(_));
        if !has_blocks {
            self.pieces_under(frame, area, |_| has_blocks = true);
        }
        has_blocks
    }

    /// Refuses rows that are too close for a terrain's quads. A section of rows is at least one quad, and its plants' ids
    /// would not fit their instances.
    pub fn check_frame(&self, frame: &Frame) -> Result<(), SettingError> {
        let side = frame.spacing[0].max(frame.spacing[1]);
        let plants = side * side * self.settings.points_per_square_metre();
        if matches!(self.arrangement, Arrangement::Rows(_)) && plants > 65_536.0 {
            let problem =
                format!("puts {plants:.0} plants on a quad of {side} m a side, and the limit is 65536");
            return Err(SettingError::new("spacing", problem));
        }
        Ok(())
    }

    /// The quad of each of the variety's candidates on the quads `min..max`, whatever the ground there is like.
    /// The time goes with the number of blocks.
    #[doc(hidden)]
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
