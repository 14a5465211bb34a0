//! Tells which plants are near some moving points, for a physics engine or a server's interest management.
//!
//! Each variety has a `watch` over the plots near the points, and a record of what the host has been `told`.

mod event;
mod settings;
mod told;
mod watch;

pub use event::{TrackedPlant, TrackerEvent};
pub use settings::TrackerSettings;

use crate::error::require_point;
use crate::world::{Bookmark, Chosen};
use crate::{Error, Region, TerrainSource, World};
use foldhash::HashSet;
use glam::DVec3;
use hashlink::LinkedHashMap;
use std::time::Duration;
use watch::{Wanted, Watch};
use web_time::Instant;

/// A radius is refused if it covers more plots of one variety than this.
const MOST_PLOTS: f64 = 65_536.0;

/// Follows the plants within a radius of any number of points, and tells which enter, change and leave.
///
/// It reads a [`World`], so it needs no runtime, and it ignores the quality setting. A world may have any number of trackers.
///
/// ```
/// use sward_runtime::*;
///
/// let terrain = Terrain::flat(Layout::new(Default::default())?, Rect::new([0, 0], [252, 252]), 0.0)?;
/// let oak = Variety::new("oak").with_density(0.02).with_collider(Collider::Cylinder { radius: 0.4, height: 8.0 });
/// let mut world = World::new(terrain, Flora::new(7).with_grass(GrassType::new("wood").with_variety(oak)))?;
/// let mut tracker = Tracker::new(TrackerSettings::with_radius(30.0))?;
///
/// let players = [[100.0, 0.0, 100.0]];
/// let TrackerEvent::Entered(nearest) = tracker.flush(&world, &players)?[0].clone() else { unreachable!() };
/// world.remove_plant(&nearest.variety, nearest.id)?;
/// assert_eq!(tracker.update(&world, &players)?, [TrackerEvent::Left(nearest)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Tracker {
    settings: TrackerSettings,
    has_new_settings: bool,
    bookmark: Bookmark,
    /// In the flora's order.
    watches: Vec<Watch>,
    /// As they were at the last update.
    points: Vec<DVec3>,
    events: Vec<TrackerEvent>,
    /// False after an update that failed half-way, whose events the next one gives.
    are_events_given: bool,
    is_complete: bool,
}

impl Tracker {
    /// Checks the settings. It holds no plant before the first update or flush.
    pub fn new(settings: TrackerSettings) -> Result<Self, Error> {
        settings.check()?;
        Ok(Self {
            settings,
            has_new_settings: true,
            bookmark: Bookmark::default(),
            watches: Vec::new(),
            points: Vec::new(),
            events: Vec::new(),
            are_events_given: true,
            is_complete: false,
        })
    }

    /// Catches up with the points and with the world's edits, within the budgets, and gives the events.
    ///
    /// It never waits: ground whose tile is loading is tried again in the next update. The order of the points changes no
    /// outcome, but keeping it is quicker. The world may be another one than last time. After an error no event is lost.
    pub fn update(
        &mut self,
        world: &World<impl TerrainSource>,
        points: &[[f64; 3]],
    ) -> Result<&[TrackerEvent], Error> {
        self.run(world, points, self.settings.update_time, self.settings.entries_per_update)
    }

    /// As [`Tracker::update`], but ignores the budgets. Call it after a teleport, if the player must not wait.
    pub fn flush(
        &mut self,
        world: &World<impl TerrainSource>,
        points: &[[f64; 3]],
    ) -> Result<&[TrackerEvent], Error> {
        self.run(world, points, Duration::MAX, usize::MAX)
    }

    /// Whether the last update told of everything. It has not if it ran out of budget, or if a tile was still loading.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// The plants that have entered and not left, by variety and id.
    pub fn plants(&self) -> impl Iterator<Item = &TrackedPlant> {
        self.watches.iter().flat_map(|watch| watch.told.plants())
    }

    /// The settings.
    pub fn settings(&self) -> &TrackerSettings {
        &self.settings
    }

    /// Changes the settings, from the next update on.
    pub fn set_settings(&mut self, settings: TrackerSettings) -> Result<(), Error> {
        settings.check()?;
        self.settings = settings;
        self.has_new_settings = true;
        Ok(())
    }

    fn run(
        &mut self,
        world: &World<impl TerrainSource>,
        points: &[[f64; 3]],
        time: Duration,
        entries: usize,
    ) -> Result<&[TrackerEvent], Error> {
        profiling::scope!("sward track");
        if std::mem::take(&mut self.are_events_given) {
            self.events.clear();
        }
        self.is_complete = false;
        points.iter().try_for_each(|point| require_point("point", *point))?;
        self.follow_world(world)?;
        let wanted = self.follow_points(points);
        let fetched = self.fetch(world, wanted, time);
        let has_admitted_all = self.check(entries);
        self.is_complete = fetched? && has_admitted_all;
        self.are_events_given = true;
        Ok(&self.events)
    }

    fn follow_world(&mut self, world: &World<impl TerrainSource>) -> Result<(), Error> {
        if self.has_new_settings || world.edit_log.has_new_flora(&self.bookmark) {
            self.follow_flora(world)?;
        }
        let marks = world.edit_log.since(&self.bookmark);
        for watch in &mut self.watches {
            let reads = &world.recipes()[watch.variety].planting.reads;
            match marks.clone() {
                Some(marks) => marks.for_each(|mark| watch.outdate(mark, reads, world.layout())),
                None => watch.outdate_all(),
            }
        }
        self.bookmark = world.edit_log.end();
        Ok(())
    }

    fn follow_flora(&mut self, world: &World<impl TerrainSource>) -> Result<(), Error> {
        let names: Vec<&str> = self.settings.varieties.iter().map(String::as_str).collect();
        let mut chosen = world.choose(&names)?;
        chosen.retain(|variety| !names.is_empty() || world.recipes()[*variety].variety.collider.is_some());
        let watched = Region::around([0.0; 2], self.settings.ranges().watched());
        if chosen.iter().any(|&variety| world.plotting(variety).under(watched).count() > MOST_PLOTS) {
            return Err(Error::TooLarge("the tracker's radius"));
        }
        let before = std::mem::take(&mut self.watches).into_iter();
        let mut before: LinkedHashMap<_, _> = before.map(|watch| (watch.told.name.clone(), watch)).collect();
        for variety in chosen {
            let (recipe, plotting) = (&world.recipes()[variety], *world.plotting(variety));
            let name = &recipe.growth().name;
            let is_same = before.get(name).is_some_and(|old| old.plotting.squares == plotting.squares);
            let same = is_same.then(|| before.remove(name)).flatten();
            let mut watch = same.unwrap_or_else(|| Watch::new(variety, plotting, name.clone()));
            if watch.plotting.number != plotting.number {
                watch.outdate_all();
            }
            watch.variety = variety;
            watch.plotting = plotting;
            watch.told.restyle(recipe, &mut self.events);
            self.watches.push(watch);
        }
        before.into_iter().for_each(|(_, watch)| watch.told.dismiss_all(&mut self.events));
        Ok(())
    }

    /// Gives the plots that must be fetched, nearest first, each with the index of its watch.
    fn follow_points(&mut self, points: &[[f64; 3]]) -> Vec<(usize, Wanted)> {
        let before = std::mem::replace(&mut self.points, points.iter().copied().map(DVec3::from).collect());
        let moved =
            |(index, point): (usize, &DVec3)| before.get(index).map_or(0.0, |last| last.distance(*point));
        let moves: Vec<f64> = self.points.iter().enumerate().map(moved).collect();
        let is_forced = std::mem::take(&mut self.has_new_settings);
        let mut wanted = Vec::new();
        for (index, watch) in self.watches.iter_mut().enumerate() {
            watch.survey(&self.points, self.settings.ranges(), is_forced);
            watch.advance(&self.points, &moves, |plot| wanted.push((index, plot)));
        }
        wanted.sort_by(|a, b| a.1.distance.total_cmp(&b.1.distance));
        wanted
    }

    /// Fetches plots until the time is up, and says whether it has all that are in range.
    fn fetch(
        &mut self,
        world: &World<impl TerrainSource>,
        wanted: Vec<(usize, Wanted)>,
        time: Duration,
    ) -> Result<bool, Error> {
        let among: Chosen = self.watches.iter().map(|watch| watch.variety).collect();
        let mut start = None;
        let mut loading = HashSet::default();
        let mut is_late = false;
        let mut has_all = true;
        for (index, Wanted { distance, key, cell, waits_for }) in wanted {
            let watch = &mut self.watches[index];
            if !is_late && waits_for.is_none_or(|tile| !loading.contains(&tile)) {
                let start = *start.get_or_insert_with(Instant::now);
                match world.plot(watch.variety, &among, cell) {
                    Ok(plot) => {
                        watch.fill(key, plot);
                        is_late = start.elapsed() >= time;
                        continue;
                    }
                    // Only growing can use up the time, so ground that never loads holds up no other.
                    Err(Error::TilePending(tile)) => {
                        watch.wait(key, tile);
                        loading.insert(tile);
                    }
                    Err(error) => return Err(error),
                }
            }
            has_all &= distance > self.settings.ranges().stay;
        }
        Ok(has_all)
    }

    /// Tells of all that has changed, lets so many plants enter, and says whether those were all.
    fn check(&mut self, entries: usize) -> bool {
        let mut arrivals = Vec::new();
        for (index, watch) in self.watches.iter_mut().enumerate() {
            watch.check(&self.points, self.settings.ranges(), &mut self.events, |plant| {
                arrivals.push((index, plant))
            });
        }
        arrivals.sort_by(|a, b| a.1.squared_distance.total_cmp(&b.1.squared_distance));
        let (admitted, waiting) = arrivals.split_at(entries.min(arrivals.len()));
        admitted.iter().for_each(|(index, plant)| self.watches[*index].admit(plant, &mut self.events));
        waiting.iter().for_each(|(index, plant)| self.watches[*index].put_off(plant));
        waiting.is_empty()
    }
}

impl std::fmt::Debug for Tracker {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Tracker")
            .field("settings", &self.settings)
            .field("plants", &self.watches.iter().map(|watch| watch.told.plants().len()).sum::<usize>())
            .finish_non_exhaustive()
    }
}
