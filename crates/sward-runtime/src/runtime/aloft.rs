//! Leaves ground unbuilt while every viewer is too far above or below it to see its plants.

use super::grid::Key;
use super::schedule::Schedule;
use super::slot::{Slot, Stage};
use super::tracked::Tracked;
use super::viewers::{Odometer, Viewers};
use crate::{Layout, Rect, Variety};
use std::collections::{BTreeMap, BTreeSet};

/// When each slot that was left aloft could first be in range.
#[derive(Default)]
pub(super) struct Aloft {
    alarms: BTreeSet<(Odometer, Key)>,
    by_key: BTreeMap<Key, Odometer>,
}

impl Aloft {
    /// Whether some slot may have come into range.
    pub(super) fn is_due(&self, viewers: &Viewers) -> bool {
        self.alarms.first().is_some_and(|(reading, _)| viewers.odometer > *reading)
    }

    pub(super) fn remove(&mut self, key: Key) {
        if let Some(reading) = self.by_key.remove(&key) {
            self.alarms.remove(&(reading, key));
        }
    }

    fn set(&mut self, key: Key, reading: Odometer) {
        self.remove(key);
        self.by_key.insert(key, reading);
        self.alarms.insert((reading, key));
    }
}

impl Schedule {
    /// Leaves a queued slot aloft if it is out of range in space, and says whether it did. Its tiles must be at hand.
    pub(super) fn leave_aloft(&mut self, key: Key, tiles: Rect) -> bool {
        let Some(tracked) = self.varieties.numbered(key.variety).filter(|_| self.count_height) else {
            return false;
        };
        // A batch that is live is kept up to date.
        if !tracked.recipe.growth().source.is_predictable()
            || self.state(key).is_none_or(|state| state.is_settled)
        {
            return false;
        }
        // Only ground that is well out of range is left. What lies just beyond would soon have its tiles loaded again.
        let is_far =
            |heights: [f32; 2]| distance(tracked, key, heights, &self.viewers) > tracked.ranges.kept();
        let heights = |ground: [u16; 2]| plant_heights(&tracked.recipe.variety, &self.layout, ground);
        // Any one height mostly shows that it is in range, which spares a look at them all.
        if !self.tiles.some_height(tiles).is_some_and(|height| is_far(heights([height; 2]))) {
            return false;
        }
        let Some(heights) = self.tiles.heights(tiles).map(heights).filter(|heights| is_far(*heights)) else {
            return false;
        };
        let Some(reading) = out_of_range_until(tracked, key, heights, &self.viewers) else { return false };
        self.change(key, |slot| slot.leave_aloft(heights));
        self.aloft.set(key, reading);
        true
    }

    /// Looks at one slot that may have come into range, and says whether there was one.
    pub(super) fn check_aloft(&mut self) -> bool {
        let Some(&(_, key)) = self.aloft.alarms.first().filter(|_| self.aloft.is_due(&self.viewers)) else {
            return false;
        };
        self.aloft.remove(key);
        if let Some(tracked) = self.varieties.numbered(key.variety)
            && let Some(Stage::Aloft(heights)) = self.state(key).map(|state| state.stage)
        {
            match out_of_range_until(tracked, key, heights, &self.viewers) {
                Some(reading) => self.aloft.set(key, reading),
                None => self.change(key, Slot::requeue),
            }
        }
        true
    }
}

fn distance(tracked: &Tracked, key: Key, heights: [f32; 2], viewers: &Viewers) -> f64 {
    viewers.points.distance_to_box(tracked.region(key.cell), heights.map(f64::from))
}

/// If a slot is too far to be built, when to look at it again.
fn out_of_range_until(tracked: &Tracked, key: Key, heights: [f32; 2], viewers: &Viewers) -> Option<Odometer> {
    let spare = distance(tracked, key, heights, viewers) - tracked.ranges.built();
    (spare > 0.0).then(|| viewers.odometer.after(spare.max(tracked.ranges.step())))
}

/// The heights between which a variety's plants stand, on ground between two stored heights.
fn plant_heights(variety: &Variety, layout: &Layout, ground: [u16; 2]) -> [f32; 2] {
    let [low, high] = ground.map(|height| layout.height_to_metres(height) as f32);
    // The ground is steepest if it crosses the whole range in one quad.
    let [x, z] = layout.settings().spacing.map(|spacing| (high - low) / spacing as f32);
    let [least, most] = variety.placement.offsets_from_ground(x.hypot(z));
    [low + least, high + most]
}
