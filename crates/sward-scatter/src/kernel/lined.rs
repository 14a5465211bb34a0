//! Gives the candidates of rows and paths their places, one at a time.

use super::Block;
use super::list::List;
use super::math::random_one;
use crate::arrangement::Arrangement;
use crate::axes::both;
use crate::lattice::{BLOCK_SIDE, Purpose};
use crate::{Frame, Placement};
use glam::DVec2;

/// Replaces a list of tags with those that have a place.
#[inline(never)]
pub(super) fn place(placement: &Placement, frame: &Frame, block: &Block, list: &mut List) {
    let block_size = placement.arrangement.block_size().unwrap_or_default();
    // A place is a whole number of these steps, so it loses nothing when it is counted from the block's first quad in an
    // `f32`. A plant then keeps its bits when a later point of its path moves, and with it that quad.
    let steps = both(|k| {
        let quads = ((block_size / frame.spacing[k]) as u64 + 4).next_power_of_two();
        f64::from(1 << 24) / quads as f64
    });
    list.place_each(|tag| {
        let (metres, _) = candidate(placement, frame, block, tag)?;
        Some(both(|k| {
            let quads = metres[k] / frame.spacing[k] - block.spans[k].quad as f64;
            let rounded = (quads * steps[k] + 0.5) as i64 as f64 / steps[k];
            (rounded as f32).clamp(0.0, block.spans[k].far_edge)
        }))
    });
}

/// A candidate's metres from sample (0, 0), and the direction of its path.
pub(super) fn candidate(
    placement: &Placement,
    frame: &Frame,
    block: &Block,
    tag: u32,
) -> Option<(DVec2, DVec2)> {
    let cell = both(|k| block.at()[k] * BLOCK_SIDE + (tag >> (16 * k) & 15) as i32);
    let bits = random_one(tag, block.hash.seed(Purpose::Jitter));
    let draws = DVec2::new((bits & 0xffff).into(), (bits >> 16).into()) / 65536.0;
    let stray = (draws - 0.5) * f64::from(placement.settings.jitter);
    match &placement.arrangement {
        Arrangement::Squares => None,
        Arrangement::Rows(rows) => {
            Some((rows.point(DVec2::from(cell.map(f64::from)) + 0.5 + stray), DVec2::X))
        }
        Arrangement::Lines(lines) => {
            lines.plant(cell, stray.x).map(|(point, direction)| (point - frame.corner(), direction))
        }
    }
}
