//! All that decides what one variety's batches hold, and how its ground is cut into them.

use super::{Reads, frame};
use crate::{BatchId, Bounds, Layout, Rect, Region};
use sward_scatter::{Section, Sections};

/// A wide batch is no wider than this share of its cull distance, so little of it lies out of sight.
const WIDEST_SHARE: f64 = 1.0 / 6.0;
/// A task holds a wide batch's tiles and its grass map at once, and an edit has all of it grown again.
const WIDEST_QUADS: u32 = 512;
/// As many as an ordinary section has at most.
const MOST_CANDIDATES: f64 = 65_536.0;

/// Two equal plantings give the same instances and trees.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Planting {
    pub(crate) reads: Reads,
    /// The padded box around the mesh and the plant's position.
    pub(crate) mesh: Bounds,
    /// From the quality setting. Avoided varieties are always grown whole, so that it moves no other variety.
    pub(crate) density_scale: f32,
    /// The ground is cut into squares of so many components a side, and those into sections.
    pub(crate) span: u32,
}

impl Planting {
    /// The greatest span, a power of two, at which a square is still one cheap batch.
    pub(super) fn widest_span(&self, layout: &Layout, cull: Option<[f32; 2]>) -> u32 {
        if !self.reads.own().source.is_predictable() {
            return 1;
        }
        let settings = layout.settings();
        let widest = cull.map_or(f64::INFINITY, |[_, end]| f64::from(end) * WIDEST_SHARE);
        let fits = |span: &u32| {
            let quads = span * settings.component_quads;
            let size = settings.spacing.map(|spacing| spacing * f64::from(quads));
            let square = Rect::new([0, 0], [quads as i32; 2]);
            quads <= WIDEST_QUADS
                && size[0].max(size[1]) <= widest
                && self.reads.candidates(size) <= MOST_CANDIDATES
                && self.reads.own().sections(&frame(layout), square).greatest_count() == [1, 1]
        };
        (1..).map(|power| 1 << power).take_while(fits).last().unwrap_or(1)
    }

    /// The quads along the side of a square.
    pub(crate) fn square_quads(&self, layout: &Layout) -> u32 {
        self.span * layout.settings().component_quads
    }

    /// The sections of the square that starts at a component.
    pub(crate) fn sections(&self, layout: &Layout, first: [i32; 2]) -> Sections {
        let last = first.map(|component| component.saturating_add(self.span as i32 - 1));
        let square = layout.component_rect(first).union(layout.component_rect(last));
        self.reads.own().sections(&frame(layout), square)
    }

    /// The sections of the square that starts at a component, as far as they touch a region, with their batches' ids.
    pub(crate) fn sections_in(
        &self,
        variety: u32,
        layout: &Layout,
        first: [i32; 2],
        region: Region,
    ) -> impl Iterator<Item = (BatchId, Section)> + use<> {
        let sections = self.sections(layout, first).touching(region.corners());
        let real = sections.filter(|(_, section)| !quads_of(section).is_empty());
        real.map(move |(index, section)| (BatchId::new(variety, first, index), section))
    }
}

pub(crate) fn quads_of(section: &Section) -> Rect {
    let [min, max] = section.quads();
    Rect::new(min, max)
}
