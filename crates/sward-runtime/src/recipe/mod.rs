//! Varieties, checked once and put in the form that tasks read.

mod avoid;
mod check;

pub(crate) use check::cook;

use crate::{BatchId, Bounds, Layout, Quality, Rect, Region, Sampler, Surface, Variety};
use std::sync::Arc;
use sward_grassmap::Mask;
use sward_scatter::{Frame, Placement, Section, Sections};

/// Covers the rounding by which a plant may stand outside its section's area, in metres.
pub(crate) const SLACK: f64 = 0.05;

/// All that is needed to build one variety's batches.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Recipe {
    pub(crate) variety: Variety,
    pub(crate) rule: Arc<Rule>,
    /// The varieties that it avoids, directly or not, each after those that it avoids in turn.
    pub(crate) needs: Vec<Need>,
    /// The padded box around the mesh and the plant's position.
    pub(crate) mesh: Bounds,
    pub(crate) cull: Option<[f32; 2]>,
    /// From the quality setting. Needs are always grown whole, so that it moves no other variety.
    pub(crate) density_scale: f32,
}

/// What decides where one variety's plants stand.
#[derive(Debug, PartialEq)]
pub(crate) struct Rule {
    pub(crate) name: Arc<str>,
    /// `None` for a hand-placed variety.
    pub(crate) mask: Option<Mask>,
    /// A hand-placed variety uses it only to cut sections.
    pub(crate) placement: Placement,
    /// The candidates on a m², or 0 if it is placed by hand.
    pub(crate) density: f64,
    /// The part of them that is this variety's.
    pub(crate) share: f64,
    pub(crate) ids: IdSpace,
    pub(crate) avoid: Vec<crate::Avoid>,
}

/// A variety that must be regrown around a batch, and how many metres beyond it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Need {
    pub(crate) rule: Arc<Rule>,
    pub(crate) margin: f64,
}

/// What gives a plant's id its meaning.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct IdSpace {
    /// The lattice's, or the hand-placed variety's.
    pub(crate) name: String,
    pub(crate) kind: IdKind,
    pub(crate) seed: u64,
    /// The bits of the density, or of Poisson's least distance.
    pub(crate) spacing: u64,
}

/// Stored in files of removals by these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum IdKind {
    Placed = 0,
    Grid = 1,
    Halton = 2,
    Poisson = 3,
}

impl IdSpace {
    fn placed(variety: &Variety) -> Self {
        Self { name: variety.name.clone(), kind: IdKind::Placed, seed: 0, spacing: 0 }
    }

    fn grown(variety: &Variety, seed: u64) -> Self {
        let placement = &variety.placement;
        let (kind, spacing) = match placement.sampler {
            Sampler::Poisson => (IdKind::Poisson, placement.min_distance),
            Sampler::Halton => (IdKind::Halton, placement.density),
            _ => (IdKind::Grid, placement.density),
        };
        Self { name: variety.lattice_name().to_owned(), kind, seed, spacing: spacing.to_bits() }
    }
}

impl Rule {
    pub(crate) fn is_placed(&self) -> bool {
        self.mask.is_none()
    }

    /// Roughly the side in metres of a whole section.
    pub(crate) fn section_size(&self, layout: &Layout) -> [f64; 2] {
        let settings = layout.settings();
        let most = (256.0 / self.density.sqrt()).min(4000.0);
        settings.spacing.map(|spacing| (spacing * f64::from(settings.component_quads)).min(most))
    }
}

impl Recipe {
    pub(crate) fn at_quality(&self, quality: Quality) -> Self {
        if self.variety.essential {
            return self.clone();
        }
        let cull = self.cull.map(|ends| ends.map(|end| end * quality.cull_scale));
        Self { cull, density_scale: quality.density_scale, ..self.clone() }
    }

    /// Its needs and then itself, each with its margin.
    pub(crate) fn rules(&self) -> impl Iterator<Item = (&Arc<Rule>, f64)> {
        self.needs.iter().map(|need| (&need.rule, need.margin)).chain([(&self.rule, 0.0)])
    }

    pub(crate) fn sections(&self, layout: &Layout, component: [i32; 2]) -> Sections {
        let quads = layout.component_rect(component);
        self.rule.placement.sections(&frame(layout), quads.min, quads.max)
    }

    /// The sections of one component that touch a region, with the ids of their batches.
    pub(crate) fn sections_in(
        &self,
        variety: u32,
        layout: &Layout,
        component: [i32; 2],
        region: Region,
    ) -> impl Iterator<Item = (BatchId, Section)> + use<> {
        let sections = self.sections(layout, component).touching(region.corners());
        let real = sections.filter(|(_, section)| !quads_of(section).is_empty());
        real.map(move |(index, section)| (BatchId::new(variety, component, index), section))
    }
}

pub(crate) fn quads_of(section: &Section) -> Rect {
    let [min, max] = section.quads();
    Rect::new(min, max)
}

/// The layout as `sward-scatter` takes it.
pub(crate) fn frame(layout: &Layout) -> Frame {
    let settings = layout.settings();
    let surface = match settings.surface {
        Surface::Triangles => sward_scatter::Surface::Triangles,
        Surface::TrianglesFlipped => sward_scatter::Surface::TrianglesFlipped,
        _ => sward_scatter::Surface::Bilinear,
    };
    let frame = Frame::new(settings.origin, settings.spacing, settings.height_range);
    frame.expect("a frame's limits are no tighter than a layout's").with_surface(surface)
}
