//! Places along a path. A cell's x is a plant's number from the start, and its z is the line that the plant is on.

use crate::error::SettingError;
use crate::lattice::{BLOCK_SIDE, Piece};
use crate::path::Course;
use crate::{Path, PlacementSettings};
use glam::DVec2;

/// A number must fit the 16 bits that an instance has for it, since a path may come back to any section.
const MOST_PLANTS: f64 = 65_536.0;

/// Its points are in world x and z.
#[derive(Debug, PartialEq)]
pub(crate) struct Lines {
    course: Course,
    spacing: f64,
    offsets: Vec<f64>,
    /// The farthest that a line lies from the path.
    widest: f64,
    /// The plants on each line.
    count: i32,
}

impl Lines {
    pub(crate) fn new(settings: &PlacementSettings, path: &Path) -> Result<Self, SettingError> {
        let course = Course::new(path)?;
        let spacing = settings.spacing[0];
        // A length that is a whole number of gaps may be rounded to either side of that.
        let gaps = course.length() / spacing;
        let count = if path.closed { (gaps - 1e-6).ceil().max(1.0) } else { (gaps + 1e-6).floor() + 1.0 };
        if count > MOST_PLANTS {
            let problem = format!(
                "puts {count} plants on a line of {:.0} m, and the limit is {MOST_PLANTS}: widen it, or split the path",
                course.length()
            );
            return Err(SettingError::new("spacing", problem));
        }
        let widest = settings.offset.iter().fold(0.0, |widest: f64, offset| widest.max(offset.abs()));
        let offsets = if settings.offset.is_empty() { vec![0.0] } else { settings.offset.clone() };
        Ok(Self { course, spacing, offsets, widest, count: count as i32 })
    }

    /// Where a cell's plant stands, and the direction of travel there. `stray` is in gaps along the path.
    pub(crate) fn plant(&self, [number, line]: [i32; 2], stray: f64) -> Option<(DVec2, DVec2)> {
        let offset =
            self.offsets.get(usize::try_from(line).ok()?).filter(|_| (0..self.count).contains(&number))?;
        let (point, direction) = self.course.at((f64::from(number) + stray) * self.spacing);
        Some((point + direction.perp() * *offset, direction))
    }

    /// No block is wider than this along x or z, wherever the path runs.
    pub(crate) fn block_size(&self) -> f64 {
        f64::from(BLOCK_SIDE) * self.spacing + 2.0 * self.widest
    }

    pub(crate) fn box_around(&self, [blocks, _]: Piece) -> [DVec2; 2] {
        let metres = blocks.map(|block| (block as f64 * f64::from(BLOCK_SIDE) - 0.5) * self.spacing);
        let [min, max] = self.course.box_around(metres);
        [min - self.widest, max + self.widest]
    }

    /// The blocks that can have a plant in a box. The pieces come in order, and do not overlap.
    pub(crate) fn blocks_under(&self, [min, max]: [DVec2; 2]) -> Vec<Piece> {
        let side = i64::from(BLOCK_SIDE);
        let lines = [0, self.offsets.len().div_ceil(side as usize) as i64];
        let mut pieces: Vec<Piece> = Vec::new();
        for [from, to] in self.course.stretches_in([min - self.widest, max + self.widest]) {
            let first = (from / self.spacing) as i64 / side;
            let end = ((to / self.spacing) as i64 + 1).min(i64::from(self.count) - 1) / side + 1;
            match pieces.last_mut() {
                Some([blocks, _]) if first <= blocks[1] => blocks[1] = end,
                _ if first < end => pieces.push([[first, end], lines]),
                _ => {}
            }
        }
        pieces
    }
}
