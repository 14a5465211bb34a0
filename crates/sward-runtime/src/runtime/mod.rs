//! The scheduler: which batch is built, when, and on which thread.
//!
//! Each variety's ground is a `grid` of cells. A `survey` gives a `slot` to each cell near the `viewers`. A slot that needs
//! building goes into the `queue`, `dispatch` makes a job of it, and `deliver` makes the result `live`. `tick` shares a
//! frame's time among these steps. No step visits every slot: each pays for what has changed.

mod ahead;
mod aloft;
mod deliver;
mod dispatch;
mod edits;
mod event;
mod flora;
mod footprint;
mod grid;
mod live;
mod live_indices;
mod loading;
mod memory;
mod outbox;
mod pace;
mod pages;
mod picking;
mod queue;
mod ranges;
mod report;
mod retired;
mod rims;
mod schedule;
mod settings;
mod slot;
mod slots;
mod survey;
mod tick;
mod tile_cache;
mod tracked;
mod viewers;

pub use event::Event;
pub use report::{Counters, Status, Work};
pub use settings::{Budgets, Quality, RuntimeSettings, Threads};

use crate::{Batch, Error, Terrain, TerrainSource, Variety, View, World};
use schedule::Schedule;
use std::ops::Range;
use std::sync::Arc;
use web_time::Instant;

/// Keeps a world's plants built around its viewers, and up to date with its edits.
///
/// Dropping it waits for its own threads to end, which takes at most the rest of one task on each.
pub struct Runtime<S: TerrainSource = Terrain> {
    world: World<S>,
    /// Shows whether `world` is still the one whose journal was opened.
    token: Arc<()>,
    schedule: Schedule,
}

impl<S: TerrainSource> Runtime<S> {
    /// Starts the threads, if they are ours. Nothing is built before the first tick or flush.
    pub fn new(world: World<S>, settings: RuntimeSettings) -> Result<Self, Error> {
        Self::try_new(world, settings).map_err(|(error, _)| error)
    }

    /// As [`Runtime::new`], but an error comes with the world, which is as it was.
    pub fn try_new(mut world: World<S>, settings: RuntimeSettings) -> Result<Self, (Error, Box<World<S>>)> {
        let mut schedule = match Schedule::new(world.layout(), settings) {
            Ok(schedule) => schedule,
            Err(error) => return Err((error, Box::new(world))),
        };
        schedule.follow_flora(&world);
        Ok(Self { token: world.journal.open(), world, schedule })
    }

    /// Does one frame's share of the work, and gives the events since the last call. It never waits.
    ///
    /// Plants are kept around each viewer, by the distance on the map. The order of the viewers does not matter. With no
    /// viewers, none are kept. After an error nothing has changed.
    ///
    /// If the iterator is left half-way, the next call gives the rest, merged by id with what has happened since. If it is
    /// never advanced, its events are dropped, which suits a host that only [culls](Runtime::cull).
    pub fn tick(
        &mut self,
        viewers: &[[f64; 3]],
    ) -> Result<impl ExactSizeIterator<Item = Event> + use<'_, S>, Error> {
        profiling::scope!("sward tick");
        let start = Instant::now();
        self.schedule.look_from(viewers)?;
        self.notice_new_world();
        self.schedule.tick(&mut self.world, start);
        self.schedule.totals.last_tick = start.elapsed();
        Ok(self.schedule.live.outbox.events())
    }

    /// As [`Runtime::tick`], but waits until all that can be built is built, and helps with the work.
    ///
    /// It keeps to the memory budget. It does not wait for tiles that are still loading: see [`Runtime::status`].
    pub fn flush(
        &mut self,
        viewers: &[[f64; 3]],
    ) -> Result<impl ExactSizeIterator<Item = Event> + use<'_, S>, Error> {
        profiling::scope!("sward flush");
        self.schedule.look_from(viewers)?;
        self.notice_new_world();
        self.schedule.flush(&mut self.world);
        Ok(self.schedule.live.outbox.events())
    }

    /// The world, to read and to query.
    pub fn world(&self) -> &World<S> {
        &self.world
    }

    /// The world, to edit or to replace with another. The next tick rebuilds what was touched.
    pub fn world_mut(&mut self) -> &mut World<S> {
        &mut self.world
    }

    /// Stops, and gives the world back. The tiles that are still loading are [cancelled](TerrainSource::cancel_tile).
    pub fn into_world(self) -> World<S> {
        if self.world.journal.is_read_by(&self.token) {
            self.schedule.tiles.cancel_all(self.world.terrain());
        }
        self.world
    }

    /// The quality setting.
    pub fn quality(&self) -> Quality {
        self.schedule.tuning.quality
    }

    /// Changes the quality setting. Live batches stay until their replacements are ready.
    pub fn set_quality(&mut self, quality: Quality) -> Result<(), Error> {
        self.schedule.tuning.quality = quality.checked()?;
        self.notice_new_world();
        self.schedule.follow_flora(&self.world);
        Ok(())
    }

    /// The budgets.
    pub fn budgets(&self) -> Budgets {
        self.schedule.budgets
    }

    /// Changes the budgets, from the next tick on.
    pub fn set_budgets(&mut self, budgets: Budgets) -> Result<(), Error> {
        self.schedule.budgets = budgets.checked()?;
        Ok(())
    }

    /// Every live batch, as the events so far describe them, those that have not been read yet included.
    pub fn batches(&self) -> impl Iterator<Item = &Batch> {
        self.schedule.live.batches()
    }

    /// Gives the ranges of instances to draw for a view, each with its batch and LOD. It allocates nothing.
    ///
    /// The ranges are those of [`Batch::cull`] for every live batch, but its time goes with what the view sees.
    pub fn cull(&self, view: &View<'_>, emit: impl FnMut(&Batch, Range<u32>, usize)) {
        profiling::scope!("sward cull");
        self.schedule.live.cull(view, |_| true, emit);
    }

    /// Culls several views, one after the other, such as a camera and its shadow cascades. It allocates nothing.
    ///
    /// `shows` is given the index of a view and a variety, and says whether that view draws it. So a far cascade can leave
    /// out the grass, and pays nothing for it. `emit` is given the index of the view, and then what [`Runtime::cull`] gives.
    pub fn cull_views(
        &self,
        views: &[View<'_>],
        mut shows: impl FnMut(usize, &Variety) -> bool,
        mut emit: impl FnMut(usize, &Batch, Range<u32>, usize),
    ) {
        profiling::scope!("sward cull");
        for (index, view) in views.iter().enumerate() {
            let emit = |batch: &Batch, range, lod| emit(index, batch, range, lod);
            self.schedule.live.cull(view, |variety| shows(index, variety), emit);
        }
    }

    /// Has a graphics debugger, if one is attached, capture the next grass maps that the GPU draws.
    #[cfg(feature = "gpu")]
    pub fn capture_next_grass_map(&mut self) {
        self.schedule.tasks.gpu.capture_next();
    }

    /// Starts over if the host has put another world in place of the last.
    fn notice_new_world(&mut self) {
        if !self.world.journal.is_read_by(&self.token) {
            self.token = self.world.journal.open();
            self.schedule.follow_new_world(&self.world);
        }
    }
}

impl<S: TerrainSource> std::fmt::Debug for Runtime<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Runtime").field("status", &self.status()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use crate::*;
    use std::sync::Arc;

    #[test]
    fn a_task_that_panics_fails_once_and_the_rest_goes_on() {
        let terrain =
            Terrain::flat(Layout::new(Default::default()).unwrap(), Rect::new([0, 0], [20, 20]), 0.0)
                .unwrap();
        let grass =
            GrassType::new("all").with_variety(Variety::new("broken")).with_variety(Variety::new("sound"));
        let world = World::new(terrain, Flora::new(0).with_grass(grass)).unwrap();
        for threads in [Threads::None, Threads::Own(1)] {
            let mut runtime = Runtime::new(world.clone(), RuntimeSettings::with_threads(threads)).unwrap();
            // No input can make a task panic, so this breaks an invariant that the task relies on.
            let recipe = Arc::make_mut(&mut runtime.schedule.varieties[0].recipe);
            Arc::make_mut(&mut recipe.planting).density_scale = f32::NAN;
            let (failed, added): (Vec<_>, Vec<_>) =
                runtime.flush(&[[0.0; 3]]).unwrap().partition(|event| matches!(event, Event::Failed { .. }));
            assert!(
                matches!(&failed[..], [Event::Failed { variety, error: Error::Panicked(message), .. }] if variety == "broken" && message.contains("quality"))
            );
            assert!(matches!(&added[..], [Event::Added(batch)] if batch.variety().name == "sound"));
            assert_eq!(runtime.flush(&[[0.0; 3]]).unwrap().len(), 0);
        }
    }
}
