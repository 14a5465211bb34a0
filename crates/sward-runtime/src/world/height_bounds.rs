//! The lowest and the highest ground in a component, coarsely, so that a ray can skip what it passes above.

use crate::{Layout, Rect, Tile, Variety};

/// The quads along the side of one entry.
const SIDE: usize = 8;

#[derive(Default)]
pub(super) struct HeightBounds {
    /// The part of the component that its tile covers.
    quads: Rect,
    columns: usize,
    /// The least and the greatest stored height in each square, along the rows.
    squares: Vec<[u16; 2]>,
    /// The same for all of them.
    pub(super) whole: Option<[u16; 2]>,
}

impl HeightBounds {
    pub(super) fn new(tile: &Tile, component: Rect) -> Self {
        let Some(quads) = tile.rect().intersection(component) else { return Self::default() };
        let [width, depth] = quads.size().map(|side| side as usize);
        let [left, top] = [0, 1].map(|k| quads.min[k].abs_diff(tile.rect().min[k]) as usize);
        let stride = tile.rect().samples(1)[0];
        let row = |z: usize| &tile.heights()[(top + z) * stride + left..][..=width];
        let mut squares = Vec::new();
        for first in (0..depth).step_by(SIDE) {
            let (mut lows, mut highs) = (row(first).to_vec(), row(first).to_vec());
            for z in first + 1..=(first + SIDE).min(depth) {
                lows.iter_mut().zip(row(z)).for_each(|(low, height)| *low = (*low).min(*height));
                highs.iter_mut().zip(row(z)).for_each(|(high, height)| *high = (*high).max(*height));
            }
            squares.extend(
                (0..width)
                    .step_by(SIDE)
                    .filter_map(|x| (x..=(x + SIDE).min(width)).map(|x| [lows[x], highs[x]]).reduce(merge)),
            );
        }
        let whole = squares.iter().copied().reduce(merge);
        Self { quads, columns: width.div_ceil(SIDE), squares, whole }
    }

    /// Two stored heights between which some quads lie. `None` if they have no ground.
    pub(super) fn over(&self, quads: Rect) -> Option<[u16; 2]> {
        let quads = self.quads.intersection(quads)?;
        let [columns, rows] = [0, 1].map(|k| {
            let index = |quad: i32| quad.abs_diff(self.quads.min[k]) as usize / SIDE;
            index(quads.min[k])..index(quads.max[k] - 1) + 1
        });
        rows.flat_map(|row| &self.squares[row * self.columns..][columns.clone()]).copied().reduce(merge)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + self.squares.capacity() * size_of::<[u16; 2]>()
    }
}

fn merge(a: [u16; 2], b: [u16; 2]) -> [u16; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// The heights in metres between which a variety's plants stand, on ground between two stored heights.
pub(super) fn plant_heights(variety: &Variety, layout: &Layout, ground: [u16; 2]) -> [f64; 2] {
    let [low, high] = ground.map(|height| layout.height_to_metres(height));
    // The ground is steepest if it crosses the whole range in one quad.
    let gradient = ((high - low) / glam::DVec2::from(layout.settings().spacing)).length();
    let [least, most] = variety.placement.offsets_from_ground(gradient as f32).map(f64::from);
    // A stored position is an `f32`, measured from the middle of the terrain's heights.
    let rounding = 1e-3 + 0.1 * layout.height_step() + 1e-6 * least.abs().max(most.abs());
    [low + least - rounding, high + most + rounding]
}
