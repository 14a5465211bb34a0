//! The boxes of the stored batches, in flat arrays under a coarse grid, so that a view pays for what it sees.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec3;

use crate::look::Look;
use crate::pool::Span;

/// A variety's range is about this many cells.
const CELLS_IN_RANGE: f64 = 8.0;
/// Metres, for a variety that is never culled.
const ENDLESS_RANGE: f32 = 8000.0;

/// The lowest and highest corners of a box.
pub type Bounds = [DVec3; 2];

/// One span of one batch.
pub struct Entry {
    /// Of the whole batch, in the world.
    pub bounds: Bounds,
    pub origin: DVec3,
    pub span: Span,
    /// Whether it is the batch's first span.
    pub is_first: bool,
}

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
    pub fn insert(&mut self, look: Look, origin: DVec3, bounds: Bounds, spans: &[Span]) -> Arc<Look> {
        let groups = self.0.entry(look.variety.clone()).or_default();
        let index = groups.iter().position(|group| *group.look == look).unwrap_or_else(|| {
            groups.push(Group { look: Arc::new(look), cells: BTreeMap::new() });
            groups.len() - 1
        });
        let Group { look, cells } = &mut groups[index];
        let cell = cells.entry(cell_of(look, origin)).or_insert(Cell { bounds, entries: Vec::new() });
        cell.bounds = [cell.bounds[0].min(bounds[0]), cell.bounds[1].max(bounds[1])];
        cell.entries.extend(spans.iter().map(|span| Entry {
            bounds,
            origin,
            span: span.clone(),
            is_first: *span == spans[0],
        }));
        look.clone()
    }

    pub fn remove(&mut self, look: &Arc<Look>, origin: DVec3, spans: &[Span]) {
        let Some(groups) = self.0.get_mut(&look.variety) else { return };
        for group in groups.iter_mut().filter(|group| Arc::ptr_eq(&group.look, look)) {
            let key = cell_of(look, origin);
            let Some(cell) = group.cells.get_mut(&key) else { continue };
            cell.entries.retain(|entry| !spans.contains(&entry.span));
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
