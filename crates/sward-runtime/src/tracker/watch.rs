//! The plots of one variety that lie near the points.
//!
//! Each plot knows how far the points can move before any of its plants could enter or leave, and is left alone until then.

use super::TrackerEvent;
use super::settings::Ranges;
use super::told::Told;
use crate::geometry::Cell;
use crate::recipe::Reads;
use crate::world::{Mark, Plot, Plotting};
use crate::{Layout, Region};
use foldhash::HashMap;
use glam::{DVec2, DVec3, Vec3Swizzles};
use slab::Slab;
use smallvec::SmallVec;
use std::sync::Arc;

/// Covers the rounding of distances, in metres.
const ROUNDING: f64 = 1e-6;

pub(super) struct Watch {
    /// Its index among the world's recipes.
    pub(super) variety: usize,
    pub(super) plotting: Plotting,
    pub(super) told: Told,
    /// One for each point.
    posts: Vec<Post>,
    plots: Slab<Watched>,
    keys: HashMap<Cell, usize>,
    /// The plots to check in this update.
    due: Vec<usize>,
}

/// Where a point stood when its plots were chosen.
struct Post {
    at: DVec2,
    plots: Vec<usize>,
}

struct Watched {
    cell: Cell,
    /// The indices of the points that are near it.
    points: SmallVec<[u32; 4]>,
    /// How many metres those may yet move before it must be checked.
    leeway: f64,
    state: State,
    plot: Arc<Plot>,
    /// For each of its plants.
    is_told: Vec<bool>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// Its plants are missing or out of date. It may wait for a tile.
    Stale(Option<[i32; 2]>),
    /// It has new plants, some of which the host may know already.
    Fresh,
    Checked,
}

/// A plot that must be fetched.
pub(super) struct Wanted {
    /// On the map, from the nearest point.
    pub(super) distance: f64,
    pub(super) key: usize,
    pub(super) cell: Cell,
    pub(super) waits_for: Option<[i32; 2]>,
}

/// A plant that is near enough to enter.
pub(super) struct Arrival {
    pub(super) squared_distance: f64,
    plot: usize,
    index: usize,
}

impl Watch {
    pub(super) fn new(variety: usize, plotting: Plotting, name: Arc<str>) -> Self {
        let told = Told::new(name);
        Self {
            variety,
            plotting,
            told,
            posts: Vec::new(),
            plots: Slab::new(),
            keys: HashMap::default(),
            due: Vec::new(),
        }
    }

    pub(super) fn outdate_all(&mut self) {
        self.plots.iter_mut().for_each(|(_, watched)| watched.state = State::Stale(None));
    }

    pub(super) fn outdate(&mut self, mark: &Mark, reads: &Reads, layout: &Layout) {
        let Some(reach) = mark.reach(reads, layout) else { return };
        let outdate = |watched: &mut Watched| {
            if self.plotting.is_changed(watched.cell, mark, reach, layout) {
                watched.state = State::Stale(None);
            }
        };
        let cells = self.plotting.around(mark, reach, layout);
        if cells.count() > self.plots.len() as f64 {
            self.plots.iter_mut().for_each(|(_, watched)| outdate(watched));
        } else {
            cells
                .iter()
                .filter_map(|cell| self.keys.get(&cell))
                .for_each(|key| outdate(&mut self.plots[*key]));
        }
    }

    /// Chooses plots anew for the points that have strayed, or for all, and drops those that no point is near.
    pub(super) fn survey(&mut self, points: &[DVec3], ranges: Ranges, is_forced: bool) {
        let mut abandoned = Vec::new();
        for index in 0..points.len().max(self.posts.len()) {
            let at = points.get(index).map(|point| point.xz());
            let post = self.posts.get_mut(index);
            if let (Some(at), Some(post), false) = (at, &post, is_forced)
                && at.distance_squared(post.at) < ranges.stray * ranges.stray
            {
                continue;
            }
            for key in post.into_iter().flat_map(|post| post.plots.drain(..)) {
                self.plots[key].points.retain(|point| *point as usize != index);
                self.plots[key].leeway = 0.0;
                abandoned.push(key);
            }
            if let Some(at) = at {
                let post = Post { at, plots: self.watch_around(at, ranges.watched(), index as u32) };
                if index < self.posts.len() { self.posts[index] = post } else { self.posts.push(post) }
            }
        }
        self.posts.truncate(points.len());
        for key in abandoned {
            if self.plots.get(key).is_some_and(|watched| watched.points.is_empty()) {
                self.release(key);
                self.keys.remove(&self.plots.remove(key).cell);
            }
        }
    }

    fn watch_around(&mut self, at: DVec2, reach: f64, point: u32) -> Vec<usize> {
        let cells = self.plotting.under(Region::around(at.into(), reach)).iter();
        let near = cells.filter(|cell| self.plotting.region(*cell).distance_to(at.into()) <= reach);
        let watch = |cell: Cell| {
            let key = *self.keys.entry(cell).or_insert_with(|| {
                let (points, is_told) = Default::default();
                let state = State::Stale(None);
                self.plots.insert(Watched { cell, points, leeway: 0.0, state, plot: Arc::default(), is_told })
            });
            self.plots[key].points.push(point);
            self.plots[key].leeway = 0.0;
            key
        };
        near.map(watch).collect()
    }

    fn release(&mut self, key: usize) {
        let Watched { plot, is_told, .. } = &self.plots[key];
        for ((home, instance), _) in plot.plants().zip(is_told).filter(|(_, is_told)| **is_told) {
            self.told.release(key, home.id(instance));
        }
    }

    /// Counts how far each point has moved against the plots, and gives those that must be fetched.
    pub(super) fn advance(&mut self, points: &[DVec3], moves: &[f64], mut want: impl FnMut(Wanted)) {
        self.due.clear();
        for (key, watched) in &mut self.plots {
            if let State::Stale(waits_for) = watched.state {
                let region = self.plotting.region(watched.cell);
                let distances = watched
                    .points
                    .iter()
                    .map(|&point| region.distance_to(points[point as usize].xz().into()));
                want(Wanted {
                    distance: distances.fold(f64::MAX, f64::min),
                    key,
                    cell: watched.cell,
                    waits_for,
                });
                continue;
            }
            watched.leeway -= watched.points.iter().map(|&point| moves[point as usize]).fold(0.0, f64::max);
            if watched.leeway <= 0.0 {
                self.due.push(key);
            }
        }
    }

    pub(super) fn wait(&mut self, key: usize, tile: [i32; 2]) {
        self.plots[key].state = State::Stale(Some(tile));
    }

    /// Gives a stale plot its plants.
    pub(super) fn fill(&mut self, key: usize, plot: Arc<Plot>) {
        self.release(key);
        let watched = &mut self.plots[key];
        watched.is_told = vec![false; plot.len()];
        watched.plot = plot;
        watched.state = State::Fresh;
        self.due.push(key);
    }

    /// Tells of the plants that have changed or left, and gives those that may enter.
    pub(super) fn check(
        &mut self,
        points: &[DVec3],
        ranges: Ranges,
        events: &mut Vec<TrackerEvent>,
        mut arrive: impl FnMut(Arrival),
    ) {
        // All distances here are squared.
        let (enter, stay) = (ranges.enter * ranges.enter, ranges.stay * ranges.stay);
        for key in self.due.drain(..) {
            let watched = &mut self.plots[key];
            let near: SmallVec<[DVec3; 8]> =
                watched.points.iter().map(|&point| points[point as usize]).collect();
            let is_fresh = std::mem::replace(&mut watched.state, State::Checked) == State::Fresh;
            let mut farthest_inside = None::<f64>;
            let mut nearest_outside = f64::INFINITY;
            watched.plot.plants().enumerate().for_each(|(index, (home, instance))| {
                let position = home.position(instance);
                let distance =
                    near.iter().map(|point| point.distance_squared(position)).fold(f64::MAX, f64::min);
                let is_told = &mut watched.is_told[index];
                if is_fresh && distance <= stay && self.told.has(home.id(instance)) {
                    self.told.tell(key, home, instance, events);
                    *is_told = true;
                } else if *is_told && distance > stay {
                    self.told.release(key, home.id(instance));
                    *is_told = false;
                }
                let is_arriving = !*is_told && distance <= enter;
                if is_arriving {
                    arrive(Arrival { squared_distance: distance, plot: key, index });
                }
                if *is_told || is_arriving {
                    farthest_inside = Some(distance.max(farthest_inside.unwrap_or(0.0)));
                } else {
                    nearest_outside = nearest_outside.min(distance);
                }
            });
            let until_one_leaves =
                farthest_inside.map_or(f64::INFINITY, |distance| ranges.stay - distance.sqrt());
            watched.leeway = until_one_leaves.min(nearest_outside.sqrt() - ranges.enter) - ROUNDING;
        }
        self.told.dismiss_orphans(events);
    }

    pub(super) fn admit(&mut self, arrival: &Arrival, events: &mut Vec<TrackerEvent>) {
        let watched = &mut self.plots[arrival.plot];
        let (home, instance) = watched.plot.plant(arrival.index).expect("it was counted in this plot");
        self.told.tell(arrival.plot, home, instance, events);
        watched.is_told[arrival.index] = true;
    }

    /// Has a plant arrive again in the next update.
    pub(super) fn put_off(&mut self, arrival: &Arrival) {
        self.plots[arrival.plot].leeway = 0.0;
    }
}
