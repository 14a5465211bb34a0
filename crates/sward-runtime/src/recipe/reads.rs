//! What a variety's plants depend on, and how far beyond their own ground.
//!
//! The tiles that a job asks for, the batches that an edit makes dirty and the cost of a job all follow from this.

use super::{Growth, Link, SLACK, Source};
use crate::{Change, Layout, Rect, Region};
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

/// A list of all that a variety reads is kept if it is no longer than this. In a long chain of varieties, keeping every
/// list would take memory by the square of its length.
const LONGEST_KEPT_LIST: usize = 256;

/// A variety, linked to those that it avoids. Here, those that it grows near count as avoided too.
#[derive(Clone)]
pub(crate) struct Reads(Arc<Node>);

struct Node {
    growth: Arc<Growth>,
    /// One for each of the growth's links.
    avoided: Vec<Reads>,
    /// The most links in a chain that starts here.
    depth: usize,
    /// For each [rim] among all that it reads, the widest margin that has it.
    farthest: BTreeMap<i32, f64>,
    list: OnceLock<Vec<Read>>,
}

/// A variety that is grown for a batch, and how many metres beyond it.
#[derive(PartialEq)]
struct Read {
    growth: Arc<Growth>,
    margin: f64,
}

/// The quads that are read beyond those under the margin.
fn rim(growth: &Growth) -> i32 {
    match &growth.source {
        Source::Lattice(lattice) => lattice.margin,
        // A plant on the terrain's far edge stands on the quad before it.
        Source::Placed => 1,
    }
}

fn quads_across(metres: f64, layout: &Layout) -> i32 {
    let [x, z] = layout.settings().spacing;
    (metres / x.min(z)).ceil() as i32
}

impl Read {
    fn is_changed_by(&self, change: &Change, layout: &Layout) -> bool {
        let mut layers = (0..layout.settings().layers.len()).filter(|&layer| change.has_layer(layer));
        let is_painted =
            self.growth.lattice().is_some_and(|lattice| layers.any(|layer| lattice.mask.reads_layer(layer)));
        change.heights() || change.holes() || is_painted
    }
}

impl Reads {
    /// `avoided` has one entry for each of the growth's links.
    pub(crate) fn new(growth: Arc<Growth>, avoided: Vec<Self>) -> Self {
        debug_assert_eq!(growth.links.len(), avoided.len());
        let mut farthest = BTreeMap::from([(rim(&growth), 0.0)]);
        for (other, link) in avoided.iter().zip(&growth.links) {
            for (rim, margin) in other.margins() {
                let widest = farthest.entry(rim).or_default();
                *widest = (margin + link.radius + SLACK).max(*widest);
            }
        }
        let depth = avoided.iter().map(|other| other.depth() + 1).max().unwrap_or(0);
        Self(Arc::new(Node { growth, avoided, depth, farthest, list: OnceLock::new() }))
    }

    pub(crate) fn own(&self) -> &Arc<Growth> {
        &self.0.growth
    }

    /// The most links in a chain of `avoid` rules that starts here.
    pub(crate) fn depth(&self) -> usize {
        self.0.depth
    }

    /// Sorts the varieties of a flora so that each comes after those that it avoids.
    pub(crate) fn rank(&self) -> (usize, &str) {
        (self.depth(), &self.own().name)
    }

    /// The varieties that it avoids directly, each with the rule.
    pub(crate) fn links(&self) -> impl Iterator<Item = (&Self, &Link)> {
        self.0.avoided.iter().zip(&self.own().links)
    }

    /// All that some varieties avoid, directly or not, by [rank](Reads::rank). Each comes with the region in which it
    /// matters to the regions of those varieties.
    pub(crate) fn avoided_by<'a>(roots: impl Iterator<Item = (&'a Self, Region)>) -> Vec<(&'a Self, Region)> {
        let mut waiting = BTreeMap::new();
        let follow = |waiting: &mut BTreeMap<_, (&'a Self, Region)>, (from, region): (&'a Self, Region)| {
            for (to, link) in from.links() {
                let needed = region.grown(link.radius + SLACK);
                let (_, region) = waiting.entry(to.rank()).or_insert((to, needed));
                *region = region.union(needed);
            }
        };
        roots.for_each(|root| follow(&mut waiting, root));
        let mut avoided = Vec::new();
        // Nothing that is still waiting avoids the last, so its region is whole.
        while let Some((_, last)) = waiting.pop_last() {
            follow(&mut waiting, last);
            avoided.push(last);
        }
        avoided.reverse();
        avoided
    }

    /// Looks at all that it avoids, directly or not, and at itself.
    fn with_list<T>(&self, look: impl FnOnce(&[Read]) -> T) -> T {
        if let Some(list) = self.0.list.get() {
            return look(list);
        }
        let root = (self, Region::around([0.0; 2], 0.0));
        let all = Self::avoided_by([root].into_iter()).into_iter().chain([root]);
        let list: Vec<Read> =
            all.map(|(reads, region)| Read { growth: reads.own().clone(), margin: region.max[0] }).collect();
        if list.len() > LONGEST_KEPT_LIST { look(&list) } else { look(self.0.list.get_or_init(|| list)) }
    }

    /// Each rim, with the widest margin that has it.
    fn margins(&self) -> impl Iterator<Item = (i32, f64)> {
        self.0.farthest.iter().map(|(rim, margin)| (*rim, *margin))
    }

    /// The quads that are read to grow the plants of a region that stand on the quads `own`.
    pub(crate) fn quads(&self, layout: &Layout, region: Region, own: Rect) -> Rect {
        let own =
            if own.is_empty() { own } else { own.grown(self.own().lattice().map_or(0, |it| it.margin)) };
        let wider = self.margins().filter(|&(rim, margin)| margin > 0.0 || rim > 0);
        wider.map(|(rim, margin)| region.grown(margin).quads(layout).grown(rim)).fold(own, Rect::union)
    }

    /// The most quads by which [`Reads::quads`] reaches beyond a section.
    pub(crate) fn quads_beyond(&self, layout: &Layout) -> i32 {
        self.margins().map(|(rim, margin)| quads_across(margin, layout) + rim).max().unwrap_or(0)
    }

    /// How many quads beyond itself a change of the terrain can alter a plant. `None` if it alters none.
    pub(crate) fn reach_of_change(&self, change: &Change, layout: &Layout) -> Option<i32> {
        self.with_list(|list| {
            let changed = list.iter().filter(|read| read.is_changed_by(change, layout));
            changed.map(|read| quads_across(read.margin, layout) + rim(&read.growth)).max()
        })
    }

    /// How many metres beyond itself an edit of some varieties' plants can alter a plant. `None` if it alters none.
    pub(crate) fn reach_of_edit(&self, is_edited: impl Fn(&Growth) -> bool) -> Option<f64> {
        let reach = |read: &Read| match read.growth.source {
            Source::Lattice(_) => read.margin + SLACK,
            Source::Placed => read.margin,
        };
        self.with_list(|list| list.iter().filter(|read| is_edited(&read.growth)).map(reach).reduce(f64::max))
    }

    /// The most candidates that are tried for a batch of this size in metres.
    pub(crate) fn candidates(&self, [x, z]: [f64; 2]) -> f64 {
        let tried = |read: &Read| (x + 2.0 * read.margin) * (z + 2.0 * read.margin) * read.growth.density();
        self.with_list(|list| list.iter().map(tried).sum())
    }
}

impl PartialEq for Reads {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || self.own() == other.own() && self.with_list(|ours| other.with_list(|theirs| ours == theirs))
    }
}

impl std::fmt::Debug for Reads {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.own().fmt(f)
    }
}

impl Drop for Node {
    /// A chain may be longer than a thread's stack is deep.
    fn drop(&mut self) {
        while let Some(Reads(link)) = self.avoided.pop() {
            if let Some(mut last_use) = Arc::into_inner(link) {
                self.avoided.append(&mut last_use.avoided);
            }
        }
    }
}
