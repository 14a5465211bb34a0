//! Starts a job for the nearest queued slot, together with all else that is due on its ground.

use super::ahead::is_worth_building_ahead;
use super::grid::{Cell, Cells, Key};
use super::queue::{Head, Lane};
use super::schedule::Schedule;
use super::slot::{Slot, Stage, State};
use super::tile_cache::tiles_under;
use crate::build::{Job, Load, Order, Outcome};
use crate::{Rect, Region, Terrain, TerrainSource, World};

/// The most sections of one variety that are offered to a job. Only dense ones have more, and few of those fit.
const MOST_COMPANIONS: usize = 4;
/// The most varieties that are looked at for one job. They are those that stand nearest to the lead's in the list.
const MOST_VARIETIES: usize = 128;

/// A job in the making.
struct Draft {
    terrain: Terrain,
    orders: Vec<Order>,
    keys: Vec<Key>,
    load: Load,
}

impl Schedule {
    /// Moves the nearest queued slot on, and says whether it could. With `spare_loader`, it asks for no far tile while
    /// many are loading.
    pub(super) fn dispatch(&mut self, world: &World<impl TerrainSource>, spare_loader: bool) -> bool {
        let mut heads = [Lane::Free, Lane::Far].map(|lane| self.next_queued(lane));
        if self.tasks_in_flight() >= self.budgets.tasks_in_flight {
            return false;
        }
        heads.sort_unstable();
        for Head { key, lane, .. } in heads.into_iter().flatten() {
            let (region, tiles) = self.ground(world, key);
            let distance = self.viewers.points.distance_to(region);
            if spare_loader
                && lane == Lane::Far
                && distance > self.near()
                && self.tiles.would_crowd_loader(tiles, self.budgets.tiles_loading)
            {
                continue;
            }
            self.queue.pop(lane);
            if self.park_unbuilt(key) {
                return true;
            }
            if self.tiles.request(world.terrain(), tiles, key) {
                self.start_job(world, key, region, distance);
            } else {
                self.change(key, |slot| slot.wait_for(tiles));
            }
            self.keep_to_tile_budget();
            return true;
        }
        false
    }

    /// The head of a lane, once the keys whose slots have moved on are gone.
    fn next_queued(&mut self, lane: Lane) -> Option<Head> {
        loop {
            let head = self.queue.peek(lane)?;
            if self.state(head.key).is_some_and(|state| state.stage == Stage::Queued) {
                return Some(head);
            }
            self.queue.pop(lane);
        }
    }

    /// A slot's area, and the tiles that it needs.
    fn ground(&self, world: &World<impl TerrainSource>, key: Key) -> (Region, Rect) {
        let tracked = self.varieties.numbered(key.variety).expect("the key is a tracked variety's");
        let region = tracked.region(key.cell);
        // Most slots come here once only to wait, so they are spared the making of an order.
        let quads = if tracked.grid.is_uncut() && tracked.recipe.growth().source.is_predictable() {
            let square = tracked.grid.quads_of_squares(Cells::only(key.cell));
            tracked.recipe.planting.reads.quads(&self.layout, region, square)
        } else {
            self.order(world, key).quads_read
        };
        (region, tiles_under(&self.layout, quads))
    }

    fn order(&self, world: &World<impl TerrainSource>, key: Key) -> Order {
        let tracked = self.varieties.numbered(key.variety).expect("the key is a tracked variety's");
        let section = tracked.grid.section(key.cell).expect("only a cell with a section is built");
        Order::new(world, &tracked.recipe, (tracked.grid.id(key), section), None)
    }

    /// The lead's tiles must be at hand.
    fn start_job(&mut self, world: &World<impl TerrainSource>, lead: Key, region: Region, distance: f64) {
        profiling::scope!("sward dispatch");
        let order = self.order(world, lead);
        let span = order.recipe.planting.span;
        let terrain = Terrain::empty(self.layout.clone());
        let companions = self.companions(lead, span, self.ground_of_job(&order, region, distance), distance);
        let most = 1 + companions.len();
        let mut draft = Draft {
            terrain,
            orders: Vec::with_capacity(most),
            keys: Vec::with_capacity(most),
            load: Load::default(),
        };
        self.add_order(&mut draft, lead, order);
        if draft.orders.is_empty() {
            return;
        }
        for key in companions {
            let order = self.order(world, key);
            let fits = draft.load.with(&order).is_some();
            if fits && self.tiles.has(tiles_under(&self.layout, order.quads_read)) && !self.park_unbuilt(key)
            {
                self.add_order(&mut draft, key, order);
            }
        }
        let ticket = self.tasks.start(Job::new(world, draft.terrain, draft.orders));
        let period = self.queue.period();
        for key in draft.keys {
            self.change_cell(key, |slot| slot.get_or_insert_with(Slot::new).start(ticket, period));
        }
    }

    /// The ground whose batches may join a job. Near the viewers that is the lead's own, so the job is soon done. Far off,
    /// batches are sparse and a job's overhead counts, so it is a square of 2 × 2 components.
    fn ground_of_job(&self, lead: &Order, region: Region, distance: f64) -> Region {
        let mut ground = region;
        if distance > self.near() && lead.recipe.planting.span == 1 {
            let first = lead.id.component().map(|index| index & !1);
            let quads =
                [first, first.map(|index| index + 1)].map(|corner| self.layout.component_rect(corner));
            ground = Region::of_quads(&self.layout, quads[0].union(quads[1]));
        }
        // Neighbours that share only an edge do not count.
        let [width, depth] = ground.size();
        ground.grown(-width.min(depth) / 1024.0)
    }

    /// The other cells on a job's ground that are queued, or are worth building ahead.
    fn companions(&self, lead: Key, span: u32, ground: Region, distance: f64) -> Vec<Key> {
        let builds_ahead = self.builds_ahead_at(distance);
        // What was put off has had its turn once it leads a job.
        let is_lead_put_off = self.state(lead).is_some_and(|state| self.is_put_off(&state, distance));
        let is_due = |state: &State| {
            state.stage == Stage::Queued && (is_lead_put_off || !self.is_put_off(state, distance))
        };
        let mut keys = Vec::with_capacity(MOST_COMPANIONS * 8);
        let near_lead = self.varieties.around(lead.variety, MOST_VARIETIES);
        for tracked in near_lead.iter().filter(|tracked| tracked.recipe.planting.span == span) {
            let is_ahead = builds_ahead && is_worth_building_ahead(tracked, distance, self.is_rushed);
            if distance > tracked.ranges.kept() && !is_ahead {
                continue;
            }
            let cells = tracked.grid.cells_under(ground);
            if tracked.grid.is_uncut() {
                let joins =
                    |cell: &Cell| tracked.slots.get(*cell).map_or(is_ahead, |slot| is_due(&slot.state()));
                keys.extend(cells.iter().filter(joins).map(|cell| tracked.key(cell)));
            } else {
                let due = tracked.slots.under(cells).filter(|(_, state)| is_due(state));
                keys.extend(due.take(MOST_COMPANIONS).map(|(cell, _)| tracked.key(cell)));
            }
        }
        keys.retain(|key| *key != lead);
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
        draft.load = draft.load.with(&order).unwrap_or(draft.load);
        draft.orders.push(order);
        draft.keys.push(key);
    }

    fn settle_unbuilt(&mut self, key: Key, outcome: Outcome) {
        self.change(key, Slot::skip_build);
        self.settle(key, outcome);
    }
}
