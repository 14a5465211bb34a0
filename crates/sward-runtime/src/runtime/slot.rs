//! The state of one section of one variety, and every way in which it can change.

use crate::tasks::Ticket;
use crate::{Batch, Rect};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    Idle,
    Queued,
    /// It needs a tile that is still loading.
    Waiting,
    Building(Ticket),
    /// Its batch was built ahead of need, and has not been shown.
    Held,
    /// The viewers are too far above or below its plants, which stand between these heights.
    Aloft([f32; 2]),
    /// The memory budget has no room for it.
    Parked,
}

pub(super) struct Slot {
    state: State,
    /// Only in [`Stage::Held`].
    held: Option<Batch>,
    /// Something has changed since its last job's snapshot.
    is_dirty: bool,
    /// How often it was built during one busy period of the queue.
    turns: u32,
    period: u32,
}

/// What others may know of a slot. The default is that of a cell with no slot.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct State {
    pub(super) stage: Stage,
    /// False while it has only been built ahead of need.
    pub(super) is_wanted: bool,
    /// Whether the status counts it.
    pub(super) is_counted: bool,
    /// It has had a result, be that a batch, no plants or a failure.
    pub(super) is_settled: bool,
    pub(super) has_failed: bool,
    pub(super) is_shown: bool,
    /// The size of its last batch, which is remembered while it is parked.
    pub(super) bytes: usize,
    /// The tiles, by their indices, that are kept for it until its job has its snapshot.
    pub(super) claim: Rect,
    /// A tile that it waited for has come, and it has not had its turn since.
    pub(super) is_woken: bool,
    /// Where it stands in the memory budget's ranking, if it is there.
    pub(super) rank: u32,
}

impl Default for State {
    fn default() -> Self {
        Self {
            stage: Stage::Idle,
            is_wanted: false,
            is_counted: false,
            is_settled: false,
            has_failed: false,
            is_shown: false,
            bytes: 0,
            claim: Rect::EMPTY,
            is_woken: false,
            rank: 0,
        }
    }
}

impl State {
    /// Whether its first result is still to come.
    pub(super) fn is_awaited(&self) -> bool {
        self.is_wanted && !self.is_settled && !matches!(self.stage, Stage::Parked | Stage::Aloft(_))
    }
}

impl Slot {
    /// A slot that is not wanted yet, and has not been built.
    pub(super) fn new() -> Self {
        Self { state: State::default(), held: None, is_dirty: true, turns: 0, period: 0 }
    }

    pub(super) fn state(&self) -> State {
        self.state
    }

    pub(super) fn turns(&self, period: u32) -> u32 {
        if self.period == period { self.turns } else { 0 }
    }

    /// The viewers have come near enough for it to be built and shown.
    pub(super) fn want(&mut self, is_counted: bool) {
        self.state.is_wanted = true;
        self.state.is_counted = is_counted;
        if self.state.stage == Stage::Idle {
            self.rest();
        }
    }

    pub(super) fn set_counted(&mut self, is_counted: bool) {
        self.state.is_counted = is_counted;
    }

    pub(super) fn set_rank(&mut self, rank: u32) {
        self.state.rank = rank;
    }

    /// Its plants may have changed. A build that is in flight goes on, or a held brush would never show anything.
    pub(super) fn mark_dirty(&mut self) {
        debug_assert!(self.state.is_wanted, "what was built ahead is dropped, not built again");
        self.is_dirty = true;
        match self.state.stage {
            Stage::Building(_) => {}
            // It may fit now.
            Stage::Parked => self.state.bytes = 0,
            _ => self.requeue(),
        }
    }

    /// A tile that it once waited for has come.
    pub(super) fn wake(&mut self) {
        if self.state.stage == Stage::Waiting {
            self.requeue();
            self.state.is_woken = true;
        }
    }

    /// What it was waiting for, such as memory or a viewer, may have come.
    pub(super) fn requeue(&mut self) {
        self.held = None;
        self.state.stage = Stage::Queued;
    }

    pub(super) fn wait_for(&mut self, tiles: Rect) {
        self.leave_queue(Stage::Waiting);
        self.state.claim = tiles;
    }

    pub(super) fn leave_aloft(&mut self, heights: [f32; 2]) {
        self.leave_queue(Stage::Aloft(heights));
    }

    pub(super) fn start(&mut self, ticket: Ticket, period: u32) {
        self.leave_queue(Stage::Building(ticket));
        self.is_dirty = false;
        self.turns = self.turns(period).saturating_add(1);
        self.period = period;
    }

    /// Its result is known with no job, and is about to be given to it.
    pub(super) fn skip_build(&mut self) {
        self.is_dirty = false;
    }

    /// It has a batch of this size, which is now live, or else no plants.
    pub(super) fn settle(&mut self, bytes: Option<usize>) {
        self.state.is_settled = true;
        self.state.has_failed = false;
        self.state.is_shown = bytes.is_some();
        self.state.bytes = bytes.unwrap_or(0);
        self.rest();
    }

    /// A batch that it has stays live.
    pub(super) fn fail(&mut self) {
        self.state.is_settled = true;
        self.state.has_failed = true;
        self.rest();
    }

    pub(super) fn hold(&mut self, batch: Batch) {
        self.state.stage = Stage::Held;
        self.state.bytes = batch.bytes();
        self.held = Some(batch);
    }

    pub(super) fn held(&self) -> Option<&Batch> {
        self.held.as_ref()
    }

    /// Gives up its batch and its flight to save memory. `bytes` is what it would need.
    pub(super) fn park(&mut self, bytes: usize) {
        self.leave_queue(Stage::Parked);
        self.is_dirty = true;
        self.state.is_settled = false;
        self.state.is_shown = false;
        self.state.bytes = bytes;
    }

    fn rest(&mut self) {
        self.leave_queue(if self.is_dirty { Stage::Queued } else { Stage::Idle });
    }

    fn leave_queue(&mut self, stage: Stage) {
        self.held = None;
        self.state.stage = stage;
        self.state.claim = Rect::EMPTY;
        self.state.is_woken = false;
    }
}
