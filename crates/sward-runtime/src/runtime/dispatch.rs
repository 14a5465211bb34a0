//! Starts a job for the nearest queued slot, together with all else that is due on its ground.

use super::ahead::is_worth_building_ahead;
use super::grid::Key;
use super::schedule::Schedule;
use super::slot::{Slot, Stage};
use super::tile_cache::tiles_under;
use crate::build::{Job, Order, Outcome};
use crate::{Region, Terrain, TerrainSource, World};

/// The most sections of one variety that are offered to a job. Only dense ones have more, and few of those fit.
const MOST_COMPANIONS: usize = 4;

/// A job in the making.
struct Draft {
    terrain: Terrain,
    orders: Vec<Order>,
    keys: Vec<Key>,
    candidates: f64,
}

impl Schedule {
    /// Moves the nearest queued slot on, and says whether it could. With `spare_loader`, it asks for no far tile while
    /// many are loading.
    pub(super) fn dispatch(&mut self, world: &World<impl TerrainSource>, spare_loader: bool) -> bool {
        let lead = self.next_queued();
        self.is_backed_up = lead.is_some();
        let Some(lead) = lead.filter(|_| self.tasks_in_flight() < self.budgets.tasks_in_flight) else {
            return false;
        };
        let (order, region) = self.order(world, lead);
        let tiles = tiles_under(&self.layout, order.quads_read);
        let distance = self.viewers.points.distance_to(region);
        if spare_loader && distance > self.near() && self.tiles.would_crowd_loader(tiles) {
            self.is_backed_up = false;
            return false;
        }
        self.queue.pop();
        if self.park_unbuilt(lead) {
            return true;
        }
        if self.tiles.request(world.terrain(), tiles, lead) {
            self.start_job(world, lead, order, region, distance);
        } else {
            self.change(lead, |slot| slot.wait_for(tiles));
        }
        self.keep_to_tile_budget();
        true
    }

    /// The key at the head of the queue, once those whose slots have moved on are gone.
    fn next_queued(&mut self) -> Option<Key> {
        loop {
            let key = self.queue.peek()?;
            if self.state(key).is_some_and(|state| state.stage == Stage::Queued) {
                return Some(key);
            }
            self.queue.pop();
        }
    }

    fn order(&self, world: &World<impl TerrainSource>, key: Key) -> (Order, Region) {
        let tracked = self.varieties.numbered(key.variety).expect("the key is a tracked variety's");
        let section = tracked.grid.section(key.cell).expect("only a cell with a section is built");
        (Order::new(world, &tracked.recipe, (tracked.grid.id(key), section), None), Region::of(section.area()))
    }

    /// The lead's tiles must be at hand.
    fn start_job(&mut self, world: &World<impl TerrainSource>, lead: Key, order: Order, region: Region, distance: f64) {
        profiling::scope!("sward dispatch");
        let span = order.recipe.planting.span;
        let terrain = Terrain::empty(self.layout.clone());
        let mut draft = Draft { terrain, orders: Vec::new(), keys: Vec::new(), candidates: 0.0 };
        self.add_order(&mut draft, lead, order);
        if draft.orders.is_empty() {
            return;
        }
        for key in self.companions(lead, span, region, distance) {
            let (order, _) = self.order(world, key);
            let fits = draft.candidates + order.candidates() <= Job::MOST_CANDIDATES;
            if fits && self.tiles.has(tiles_under(&self.layout, order.quads_read)) && !self.park_unbuilt(key) {
                self.add_order(&mut draft, key, order);
            }
        }
        let ticket = self.tasks.start(Job::new(world, draft.terrain, draft.orders));
        let period = self.queue.period();
        for key in draft.keys {
            self.change_cell(key, |slot| slot.get_or_insert_with(Slot::new).start(ticket, period));
        }
    }

    /// The cells of other varieties on a lead's ground that are queued, or are worth building ahead.
    fn companions(&self, lead: Key, span: u32, region: Region, distance: f64) -> Vec<Key> {
        // Neighbours that share only an edge do not count.
        let [width, depth] = region.size();
        let inside = region.grown(-width.min(depth) / 1024.0);
        let builds_ahead = self.builds_ahead_at(distance);
        let mut keys = Vec::new();
        for tracked in self.varieties.iter().filter(|other| other.number != lead.variety) {
            let is_ahead = builds_ahead && is_worth_building_ahead(tracked, distance);
            if tracked.recipe.planting.span != span || distance > tracked.ranges.kept() && !is_ahead {
                continue;
            }
            let cells = tracked.grid.cells_under(inside);
            if tracked.grid.is_uncut() {
                let is_due = tracked.slots.get(cells.first).map_or(is_ahead, |slot| slot.state().stage == Stage::Queued);
                keys.extend(is_due.then(|| tracked.key(cells.first)));
            } else {
                let queued = tracked.slots.under(cells).filter(|(_, state)| state.stage == Stage::Queued);
                keys.extend(queued.take(MOST_COMPANIONS).map(|(cell, _)| tracked.key(cell)));
            }
        }
        keys
    }

    /// Adds an order to a job, unless its slot turns out to need none. Its tiles must be at hand.
    fn add_order(&mut self, draft: &mut Draft, key: Key, order: Order) {
        let tiles = tiles_under(&self.layout, order.quads_read);
        if let Err(error) = self.tiles.add_to(&mut draft.terrain, tiles) {
            return self.settle_unbuilt(key, Err(error));
        }
        if self.leave_aloft(key, tiles) {
            return;
        }
        let Some(order) = order.on(&draft.terrain) else { return self.settle_unbuilt(key, Ok(None)) };
        draft.candidates += order.candidates();
        draft.orders.push(order);
        draft.keys.push(key);
    }

    fn settle_unbuilt(&mut self, key: Key, outcome: Outcome) {
        self.change(key, Slot::skip_build);
        self.settle(key, outcome);
    }
}
