//! The live batches, in pages that a view can take or leave whole. Every change to them is told as an event.

use super::Event;
use super::grid::{Cell, Cells, Key};
use super::live_indices::LiveIndices;
use super::outbox::Outbox;
use super::pages::PageId;
use crate::recipe::Recipe;
use crate::{Batch, Variety, View};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use sward_hism::{Sight, merge_bounds};

/// The variety's number, and a page of its cells.
pub(super) type LivePage = (u32, PageId<8>);
/// A batch with no more than this has only a few leaves.
const FEW_INSTANCES: usize = 128;
/// In world space.
type Bounds = [[f64; 3]; 2];

#[derive(Default)]
pub(super) struct Live {
    pages: BTreeMap<LivePage, Page>,
    pub(super) outbox: Outbox,
    last_version: u64,
    indices: LiveIndices,
    totals: Totals,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    pub(super) batches: usize,
    pub(super) instances: usize,
    pub(super) bytes: usize,
}

struct Page {
    /// Around all of its batches, and perhaps some that have gone.
    bounds: Bounds,
    /// That of all its batches, or `None` while they differ.
    recipe: Option<Arc<Recipe>>,
    /// A bit for each cell that has a batch.
    cells: u64,
    /// In the order of those bits.
    entries: Vec<Entry>,
}

/// What culling needs to know of a batch, without a visit to the batch's own memory.
struct Entry {
    bounds: Bounds,
    instances: u32,
    batch: Batch,
}

impl Entry {
    fn new(batch: Batch) -> Self {
        let origin = batch.origin();
        let corners = batch.tree().bounds().expect("a batch is never empty");
        let bounds = corners.map(|corner| [0, 1, 2].map(|k| origin[k] + f64::from(corner[k])));
        Self { bounds, instances: batch.instances().len() as u32, batch }
    }
}

impl Page {
    /// The bit of a cell, and where its entry is or would be.
    fn locate(&self, cell: Cell) -> (u64, usize) {
        let bit = 1 << PageId::<8>::index_of(cell);
        (bit, (self.cells & (bit - 1)).count_ones() as usize)
    }

    fn include(&mut self, index: usize) {
        let Entry { bounds, batch, .. } = &self.entries[index];
        self.bounds = merge_bounds(self.bounds, *bounds);
        self.recipe.take_if(|recipe| !Arc::ptr_eq(recipe, batch.recipe()));
    }

    fn refit(&mut self) {
        self.bounds = self.entries[0].bounds;
        self.recipe = Some(self.entries[0].batch.recipe().clone());
        (1..self.entries.len()).for_each(|index| self.include(index));
    }
}

impl Live {
    pub(super) fn totals(&self) -> Totals {
        self.totals
    }

    pub(super) fn batches(&self) -> impl Iterator<Item = &Batch> {
        self.pages.values().flat_map(|page| &page.entries).map(|entry| &entry.batch)
    }

    /// The batches whose boxes pass a test, which must pass any box that holds one that passes.
    pub(super) fn batches_where(
        &self,
        passes: impl Fn(&Bounds) -> bool + Copy,
    ) -> impl Iterator<Item = &Batch> {
        let pages = self.pages.values().filter(move |page| passes(&page.bounds));
        let entries = pages.flat_map(|page| &page.entries);
        entries.filter(move |entry| passes(&entry.bounds)).map(|entry| &entry.batch)
    }

    pub(super) fn get(&self, key: Key) -> Option<&Batch> {
        let page = self.pages.get(&page_of(key))?;
        let (bit, index) = page.locate(key.cell);
        (page.cells & bit != 0).then(|| &page.entries[index].batch)
    }

    /// Makes a batch the live one of its cell, under a new version.
    pub(super) fn show(&mut self, key: Key, batch: Batch) {
        self.last_version += 1;
        let live_index = match self.get(key) {
            Some(old) => old.live_index(),
            None => self.indices.take(batch.id(), &self.outbox),
        };
        let batch = batch.made_live(self.last_version, live_index);
        self.totals.batches += 1;
        self.totals.instances += batch.instances().len();
        self.totals.bytes += batch.bytes();
        let entry = Entry::new(batch.clone());
        let page = self.pages.entry(page_of(key)).or_insert_with(|| Page {
            bounds: entry.bounds,
            recipe: Some(batch.recipe().clone()),
            cells: 0,
            entries: Vec::new(),
        });
        let (bit, index) = page.locate(key.cell);
        if page.cells & bit == 0 {
            page.cells |= bit;
            page.entries.insert(index, entry);
            page.include(index);
            self.outbox.push(Event::Added(batch));
        } else {
            let old = std::mem::replace(&mut page.entries[index], entry);
            page.refit();
            self.subtract(&old.batch);
            self.outbox.push(Event::Replaced(batch));
        }
    }

    /// Removes a cell's batch, if it has one.
    pub(super) fn hide(&mut self, key: Key) {
        let Some(page) = self.pages.get_mut(&page_of(key)) else { return };
        let (bit, index) = page.locate(key.cell);
        if page.cells & bit == 0 {
            return;
        }
        page.cells &= !bit;
        let old = page.entries.remove(index).batch;
        if page.entries.is_empty() {
            self.pages.remove(&page_of(key));
        } else if page.entries.len().is_power_of_two() || page.recipe.is_none() {
            page.refit();
        }
        self.subtract(&old);
        self.indices.give_back(&old, &self.outbox);
        self.outbox.push(Event::Removed(old.id()));
    }

    fn subtract(&mut self, batch: &Batch) {
        self.totals.batches -= 1;
        self.totals.instances -= batch.instances().len();
        self.totals.bytes -= batch.bytes();
    }

    /// A variety's first page that has batches, after the one given.
    pub(super) fn next_page(&self, variety: u32, after: Option<LivePage>) -> Option<LivePage> {
        let from = after.map_or(PageId::of(Cells::ALL.first), |(_, page)| page.next());
        self.pages.range((variety, from)..).next().map(|(id, _)| *id).filter(|id| id.0 == variety)
    }

    pub(super) fn in_page(&self, id: LivePage) -> impl Iterator<Item = (Key, &Batch)> {
        let keys = id.1.cells().iter().map(move |cell| Key { variety: id.0, cell });
        keys.filter_map(|key| Some((key, self.get(key)?)))
    }

    /// Gives the ranges that [`Batch::cull`] would give for each batch of the varieties that are shown.
    pub(super) fn cull(
        &self,
        view: &View<'_>,
        mut shows: impl FnMut(&Variety) -> bool,
        mut emit: impl FnMut(&Batch, Range<u32>, usize),
    ) {
        // A variety's pages lie together, so the host is asked about it once.
        let mut last_asked = (std::ptr::null(), false);
        let mut is_shown = |recipe: &Arc<Recipe>| {
            if last_asked.0 != Arc::as_ptr(recipe) {
                last_asked = (Arc::as_ptr(recipe), shows(&recipe.variety));
            }
            last_asked.1
        };
        for page in self.pages.values() {
            let Some(recipe) = &page.recipe else {
                for Entry { batch, .. } in page.entries.iter().filter(|entry| is_shown(entry.batch.recipe()))
                {
                    batch.cull(view, |range, lod| emit(batch, range, lod));
                }
                continue;
            };
            let distances = recipe.distances();
            let of_page = if is_shown(recipe) { view.sight(&page.bounds, &distances) } else { Sight::Hidden };
            if of_page == Sight::Hidden {
                continue;
            }
            let mut mixed = 0_u64;
            for (index, Entry { bounds, instances, batch }) in page.entries.iter().enumerate() {
                match if of_page == Sight::Mixed { view.sight(bounds, &distances) } else { of_page } {
                    Sight::Hidden => {}
                    Sight::Whole { lod } => emit(batch, 0..*instances, lod),
                    Sight::Mixed => mixed |= 1 << index,
                }
            }
            let batches = set_bits(mixed).map(|index| &page.entries[index].batch);
            batches.clone().for_each(fetch);
            batches.for_each(|batch| batch.cull(view, |range, lod| emit(batch, range, lod)));
        }
    }
}

fn page_of(key: Key) -> LivePage {
    (key.variety, PageId::of(key.cell))
}

fn set_bits(bits: u64) -> impl Iterator<Item = usize> + Clone {
    let rests = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
    rests.take_while(|bits| *bits != 0).map(|bits| bits.trailing_zeros() as usize)
}

/// Reads the top of a batch's tree, and its instances if they are few and culling may thin them. Done for many batches in a row, the waits for memory overlap,
/// where culling them would wait for each in turn.
fn fetch(batch: &Batch) {
    for node in batch.tree().nodes().iter().rev().take(5) {
        std::hint::black_box(node.is_leaf());
    }
    if !batch.recipe().long_ranges && batch.instances().len() <= FEW_INSTANCES {
        std::hint::black_box(
            batch.instances().iter().step_by(4).fold(0, |all, instance| all | instance.rank),
        );
    }
}
