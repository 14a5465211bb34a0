//! What decides where one variety's plants stand.

use super::{IdSpace, SharedMask};
use crate::{Layout, Rect, Region, Surface};
use std::sync::Arc;
use sward_scatter::{Frame, Placement, Proximity, Sections};

/// All that decides where one variety's plants stand, besides the world around them.
#[derive(Debug, PartialEq)]
pub(crate) struct Growth {
    pub(crate) name: Arc<str>,
    pub(crate) source: Source,
    pub(crate) ids: IdSpace,
    pub(crate) links: Vec<Link>,
}

/// One `avoid` or `near` rule.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Link {
    pub(crate) variety: String,
    pub(crate) radius: f64,
    pub(crate) proximity: Proximity,
}

impl Link {
    /// Its key in a scene.
    pub(super) fn field(&self) -> &'static str {
        if self.proximity == Proximity::Avoid { "avoid" } else { "near" }
    }
}

/// Where a variety's plants come from.
#[derive(Debug, PartialEq)]
pub(crate) enum Source {
    Lattice(Box<Lattice>),
    /// The world's foliage lists them.
    Placed,
}

impl Source {
    /// Whether rules make its plants, so that exclusions apply to them. If not, the foliage holds them.
    pub(crate) fn is_grown(&self) -> bool {
        match self {
            Self::Lattice(_) => true,
            Self::Placed => false,
        }
    }

    /// Whether its settings alone tell what a section costs and reads, and that its plants stand on the ground. A plant
    /// that is placed by hand may be one of any number, and be pinned at any height.
    pub(crate) fn is_predictable(&self) -> bool {
        match self {
            Self::Lattice(_) => true,
            Self::Placed => false,
        }
    }
}

/// Candidates on a lattice, in rows or along a path, which a mask and the placement's rules thin out.
#[derive(Debug, PartialEq)]
pub(crate) struct Lattice {
    pub(crate) mask: SharedMask,
    /// The [quads](sward_grassmap::Mask::margin) beyond its own that the mask reads.
    pub(crate) margin: i32,
    pub(crate) placement: Placement,
    /// The candidates on a m².
    pub(crate) density: f64,
    /// The part of them that is this variety's.
    pub(crate) share: f64,
}

impl Lattice {
    /// The part of the map that has cells.
    pub(crate) fn area(&self, layout: &Layout) -> Region {
        Region::of(self.placement.area(&frame(layout)))
    }
}

impl Growth {
    pub(crate) fn lattice(&self) -> Option<&Lattice> {
        match &self.source {
            Source::Lattice(lattice) => Some(lattice),
            Source::Placed => None,
        }
    }

    /// The candidates that are tried on a m².
    pub(crate) fn density(&self) -> f64 {
        self.lattice().map_or(0.0, |lattice| lattice.density)
    }

    pub(crate) fn sections(&self, frame: &Frame, quads: Rect) -> Sections {
        match &self.source {
            Source::Lattice(lattice) => lattice.placement.sections(frame, quads.min, quads.max),
            Source::Placed => Sections::without_lattice(frame, quads.min, quads.max),
        }
    }

    /// Roughly the greatest side of a section, in metres, on ground that is wide enough.
    pub(crate) fn section_side(&self) -> f64 {
        (256.0 / self.density().sqrt()).min(4000.0)
    }

    /// Roughly the size in metres of a section of a square of so many quads a side.
    pub(crate) fn section_size(&self, layout: &Layout, quads: u32) -> [f64; 2] {
        layout.settings().spacing.map(|spacing| (spacing * f64::from(quads)).min(self.section_side()))
    }
}

/// A layout as [`scatter`](crate::scatter) takes it, for a host that scatters by itself on the same ground.
pub fn frame(layout: &Layout) -> Frame {
    let settings = layout.settings();
    let surface = match settings.surface {
        Surface::Triangles => sward_scatter::Surface::Triangles,
        Surface::TrianglesFlipped => sward_scatter::Surface::TrianglesFlipped,
        _ => sward_scatter::Surface::Bilinear,
    };
    let frame = Frame::new(settings.origin, settings.spacing, settings.height_range);
    frame.expect("a frame's limits are no tighter than a layout's").with_surface(surface)
}
