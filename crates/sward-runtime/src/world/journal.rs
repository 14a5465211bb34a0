//! The edits that a world's runtime has not seen yet.
//!
//! Edits of one kind and size that lie close together merge into one mark. So the journal grows with the ground that has
//! been edited, and not with the number of edits.

use crate::recipe::{Growth, Reads};
use crate::{Change, Exclusion, Layout, Region};
use hashlink::LinkedHashMap;
use std::collections::BTreeSet;
use std::sync::{Arc, Weak};

/// Edits merge if their centres lie in one square. This is the side of the smallest squares, in metres.
const LEAST_SQUARE: f64 = 16.0;
/// A mark with more shapes than this stands for all of its region.
const MOST_SHAPES: usize = 4;

/// Some ground whose plants may have changed.
#[derive(Clone)]
pub(crate) enum Mark {
    Terrain(Change),
    Plants(Varieties, Patch),
}

impl Mark {
    /// The ground that was edited.
    pub(crate) fn region(&self, layout: &Layout) -> Region {
        match self {
            Self::Terrain(change) => Region::of_quads(layout, change.quads()),
            Self::Plants(_, patch) => patch.region,
        }
    }

    /// How many metres beyond its ground it can alter a variety's plants. `None` if it alters none.
    pub(crate) fn reach(&self, reads: &Reads, layout: &Layout) -> Option<f64> {
        let [x, z] = layout.settings().spacing;
        match self {
            Self::Terrain(change) => Some(f64::from(reads.reach_of_change(change, layout)?) * x.max(z)),
            Self::Plants(varieties, _) => reads.reach_of_edit(|growth| varieties.include(growth)),
        }
    }

    pub(crate) fn touches(&self, region: Region, layout: &Layout) -> bool {
        match self {
            Self::Terrain(_) => self.region(layout).shared(region).is_some(),
            Self::Plants(_, patch) => patch.touches(region),
        }
    }
}

/// A region, or the part of it that some shapes touch.
#[derive(Clone)]
pub(crate) struct Patch {
    pub(crate) region: Region,
    /// Empty for the whole region.
    shapes: Vec<Exclusion>,
}

impl Patch {
    pub(crate) fn whole(region: Region) -> Self {
        Self { region, shapes: Vec::new() }
    }

    pub(super) fn under(shape: &Exclusion) -> Self {
        Self { region: Region::of(shape.area()), shapes: vec![shape.clone()] }
    }

    pub(crate) fn touches(&self, region: Region) -> bool {
        self.region.shared(region).is_some()
            && (self.shapes.is_empty() || self.shapes.iter().any(|shape| shape.touches(region.corners())))
    }

    fn merge(&mut self, other: Self) {
        self.region = self.region.union(other.region);
        let have_shapes = !self.shapes.is_empty() && !other.shapes.is_empty();
        self.shapes.extend(other.shapes);
        if !have_shapes || self.shapes.len() > MOST_SHAPES {
            self.shapes.clear();
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Varieties {
    Grown,
    Named(Arc<[Arc<str>]>),
    /// As `Named`, where there may be thousands.
    Many(Arc<BTreeSet<Arc<str>>>),
}

impl Varieties {
    pub(super) fn only(name: &Arc<str>) -> Self {
        Self::Named([name.clone()].into())
    }

    pub(super) fn many(names: impl IntoIterator<Item = Arc<str>>) -> Self {
        Self::Many(Arc::new(names.into_iter().collect()))
    }

    pub(crate) fn include(&self, growth: &Growth) -> bool {
        match self {
            Self::Grown => growth.source.is_grown(),
            Self::Named(names) => names.contains(&growth.name),
            Self::Many(names) => names.contains(&growth.name),
        }
    }
}

/// Marks with equal keys merge.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    /// `None` for the terrain.
    varieties: Option<Varieties>,
    /// The squares are `LEAST_SQUARE` doubled so many times, which makes them as wide as the edit.
    doublings: i32,
    square: [i64; 2],
}

impl Key {
    fn new(varieties: Option<Varieties>, region: Region) -> Self {
        let [width, depth] = region.size();
        // The casts saturate, so all endless regions share one key.
        let doublings = (width.max(depth) / LEAST_SQUARE).log2().ceil().max(0.0) as i32;
        let side = LEAST_SQUARE * f64::from(doublings).exp2();
        let square = [0, 1].map(|k| (region.min[k].midpoint(region.max[k]) / side).floor() as i64);
        Self { varieties, doublings, square }
    }
}

/// Records only while a runtime reads it, so a world by itself does not grow.
#[derive(Default)]
pub(crate) struct Journal {
    reader: Weak<()>,
    /// Oldest first.
    marks: LinkedHashMap<Key, Mark>,
    /// Whether the flora has been set since the runtime last looked.
    pub(crate) has_new_flora: bool,
}

impl Journal {
    /// Starts afresh. It records for as long as the returned token is kept.
    pub(crate) fn open(&mut self) -> Arc<()> {
        let token = Arc::new(());
        *self = Self { reader: Arc::downgrade(&token), ..Self::default() };
        token
    }

    /// False once the host has put another world in the runtime.
    pub(crate) fn is_read_by(&self, token: &Arc<()>) -> bool {
        self.reader.as_ptr() == Arc::as_ptr(token)
    }

    /// How many marks wait. A new flora counts as one.
    pub(crate) fn len(&self) -> usize {
        self.marks.len() + usize::from(self.has_new_flora)
    }

    pub(crate) fn take_oldest(&mut self) -> Option<Mark> {
        self.marks.pop_front().map(|(_, mark)| mark)
    }

    pub(super) fn record(&mut self, mark: Mark, layout: &Layout) {
        if self.reader.strong_count() == 0 {
            return;
        }
        let varieties = match &mark {
            Mark::Terrain(_) => None,
            Mark::Plants(varieties, _) => Some(varieties.clone()),
        };
        let key = Key::new(varieties, mark.region(layout));
        match (self.marks.get_mut(&key), mark) {
            (Some(Mark::Terrain(held)), Mark::Terrain(change)) => held.merge(change),
            (Some(Mark::Plants(_, held)), Mark::Plants(_, patch)) => held.merge(patch),
            (_, mark) => drop(self.marks.insert(key, mark)),
        }
    }
}

/// A copy of a world belongs to no runtime.
impl Clone for Journal {
    fn clone(&self) -> Self {
        Self::default()
    }
}
