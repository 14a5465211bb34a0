//! The boxes of the stored batches, in flat arrays under a coarse grid, so that a view pays for what it sees.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec3, Vec3};
use sward_runtime::Tree;
use sward_runtime::hism::Node;

use crate::look::Look;
use crate::pool::{Span, with_firsts};

/// A variety's range is about this many cells.
const CELLS_IN_RANGE: f64 = 8.0;
/// Metres, for a variety that is never culled.
const ENDLESS_RANGE: f32 = 8000.0;
/// A batch with more plants has an entry for each branch of its tree, so that a view needs room only for those it sees.
const LARGEST_BRANCH: usize = 2048;

/// The lowest and highest corners of a box.
pub type Bounds = [DVec3; 2];

/// Plants of one batch that lie together, both on the ground and in the pool.
pub struct Entry {
    /// In the world.
    pub bounds: Bounds,
    pub origin: DVec3,
    pub span: Span,
    /// The same for all of a batch's entries, which follow one another.
    pub batch: Key,
}

/// The page and the slot at which a batch starts.
pub type Key = (usize, u32);

pub struct Cell {
    /// It holds every entry, and does not shrink when one goes.
    pub bounds: Bounds,
    pub entries: Vec<Entry>,
}

/// The batches that share a look. A variety has one group, and more only while its look is changing.
pub struct Group {
    pub look: Arc<Look>,
    pub cells: BTreeMap<[i64; 2], Cell>,
}

#[derive(Default)]
pub struct Index(BTreeMap<String, Vec<Group>>);

impl Index {
    pub fn groups(&self) -> impl Iterator<Item = &Group> {
        self.0.values().flatten()
    }

    pub fn groups_of(&self, variety: &str) -> &[Group] {
        self.0.get(variety).map_or(&[], Vec::as_slice)
    }

    /// Gives the look as the batch's group shares it. There must be a span.
    pub fn insert(&mut self, look: Look, origin: DVec3, tree: &Tree, spans: &[Span]) -> Arc<Look> {
        let root = tree.nodes().last().expect("a batch with a span has plants");
        let bounds = bounds_of(root, origin);
        let groups = self.0.entry(look.variety.clone()).or_default();
        let index = groups.iter().position(|group| *group.look == look).unwrap_or_else(|| {
            groups.push(Group { look: Arc::new(look), cells: BTreeMap::new() });
            groups.len() - 1
        });
        let Group { look, cells } = &mut groups[index];
        let cell = cells.entry(cell_of(look, origin)).or_insert(Cell { bounds, entries: Vec::new() });
        cell.bounds = [cell.bounds[0].min(bounds[0]), cell.bounds[1].max(bounds[1])];
        let mut open = vec![root];
        while let Some(node) = open.pop() {
            if node.instances().len() > LARGEST_BRANCH && !node.is_leaf() {
                open.extend(tree.nodes()[node.children()].iter().rev());
                continue;
            }
            let bounds = bounds_of(node, origin);
            for (first, span) in with_firsts(spans) {
                let Some(slots) = span.slots_of(first, &node.instances()) else { continue };
                let span = Span { page: span.page, slots };
                cell.entries.push(Entry { bounds, origin, span, batch: key_of(spans) });
            }
        }
        look.clone()
    }

    pub fn remove(&mut self, look: &Arc<Look>, origin: DVec3, spans: &[Span]) {
        let Some(groups) = self.0.get_mut(&look.variety) else { return };
        for group in groups.iter_mut().filter(|group| Arc::ptr_eq(&group.look, look)) {
            let key = cell_of(look, origin);
            let Some(cell) = group.cells.get_mut(&key) else { continue };
            cell.entries.retain(|entry| entry.batch != key_of(spans));
            if cell.entries.is_empty() {
                group.cells.remove(&key);
            }
        }
        groups.retain(|group| !group.cells.is_empty());
        if groups.is_empty() {
            self.0.remove(&look.variety);
        }
    }
}

fn key_of(spans: &[Span]) -> Key {
    (spans[0].page, spans[0].slots.start)
}

fn bounds_of(node: &Node, origin: DVec3) -> Bounds {
    node.bounds().map(|corner| origin + Vec3::from(corner).as_dvec3())
}

fn cell_of(look: &Look, origin: DVec3) -> [i64; 2] {
    let side = f64::from(look.cull.map_or(ENDLESS_RANGE, |[_, end]| end.clamp(500.0, ENDLESS_RANGE)))
        / CELLS_IN_RANGE;
    [origin.x, origin.z].map(|metres| (metres / side).floor() as i64)
}

/// The distances from the origin to the nearest and the farthest point of a box, times `scale`. They are a little apart
/// from the true ones, by more than a shader's rounding.
pub fn distances([min, max]: Bounds, scale: f32) -> [f32; 2] {
    let near = min.max(-max).max(DVec3::ZERO).length();
    let far = max.max(-min).length();
    let slack = 1e-5 * far + 1e-3;
    [near - slack, far + slack].map(|metres| metres as f32 * scale)
}
