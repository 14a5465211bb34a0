//! Trackers

use crate::boundary::handles::{self, Object};
use crate::boundary::{Failure, In, Out, Result, duration, guard, sized};
use crate::state::{self, Source, State, Varieties};
use crate::{SwardCollider, SwardPlant, SwardStatus, SwardVariety, SwardVec3, SwardWorld};
use bytemuck::{cast, cast_slice};
use std::sync::Mutex;
use sward_runtime::{Error, Tracker, TrackerEvent, TrackerSettings, World};

/// Follows the plants near some points, such as the players, so that a physics engine can give them bodies.
/// It needs no runtime, and ignores the quality setting.
pub type SwardTracker = u64;

struct SharedTracker {
    world: SwardWorld,
    /// It is locked only while its world is.
    tracking: Mutex<Tracking>,
}

struct Tracking {
    tracker: Tracker,
    told: Vec<SwardTrackerEvent>,
}

impl Object for SharedTracker {
    const KIND: &str = "tracker";
}

/// The settings of a tracker.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SwardTrackerSettings {
    /// The size of this struct.
    pub size: u32,
    /// A plant enters when it is within this distance of a point. Default 64.
    pub radius: f64,
    /// It leaves only when it is so much farther from every point. Default 4.
    pub hysteresis: f64,
    /// An update grows new ground for about so long, nearest first. Default 0.002.
    pub update_seconds: f64,
    /// An update lets at most so many plants enter. At least 1; default 4,096.
    pub entries_per_update: usize,
    /// The varieties to track.
    pub varieties: In<SwardVariety>,
    /// The length of `varieties`. The default, 0, stands for all that have a collider.
    pub variety_count: usize,
}
sized!(SwardTrackerSettings);

/// What has happened to a tracked plant.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub enum SwardTrackerEventKind {
    /// It has come within the radius, or has appeared there.
    Entered = 0,
    /// It has another transform, collider or cover.
    Changed = 1,
    /// It is too far away, or is gone.
    Left = 2,
}

/// A change to the plants that a tracker holds. Apply them in order.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SwardTrackerEvent {
    /// What has happened.
    pub kind: SwardTrackerEventKind,
    /// Its variety's `cover`.
    pub cover: f32,
    /// The plant. One that leaves is given as it was last told.
    pub plant: SwardPlant,
    /// Already scaled. Turn it by the plant's rotation, and move it to its position.
    pub collider: SwardCollider,
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn sward_tracker_settings_init(
    settings: Out<SwardTrackerSettings>,
    size: usize,
) -> SwardStatus {
    let defaults = TrackerSettings::default();
    let defaults = SwardTrackerSettings {
        size: SwardTrackerSettings::SIZE,
        radius: defaults.radius,
        hysteresis: defaults.hysteresis,
        update_seconds: defaults.update_time.as_secs_f64(),
        entries_per_update: defaults.entries_per_update,
        varieties: In::NULL,
        variety_count: 0,
    };
    guard(|| settings.fill(size, "settings", || Ok(defaults)))
}

/// Makes a tracker for a world, which may have any number. It holds no plant before its first update.
#[unsafe(no_mangle)]
pub extern "C" fn sward_tracker_create(
    world: SwardWorld,
    settings: In<SwardTrackerSettings>,
    tracker: Out<SwardTracker>,
) -> SwardStatus {
    guard(|| {
        let tracker = tracker.preset(0, "tracker")?;
        let settings = state::read(world, |state| settings.sized("settings")?.convert(&state.varieties))?;
        let tracking = Mutex::new(Tracking { tracker: Tracker::new(settings)?, told: Vec::new() });
        *tracker = handles::insert(SharedTracker { world, tracking });
        Ok(())
    })
}

/// It may be destroyed before its world or after.
#[unsafe(no_mangle)]
pub extern "C" fn sward_tracker_destroy(tracker: SwardTracker) -> SwardStatus {
    guard(|| handles::destroy::<SharedTracker>(tracker))
}

/// Changes the settings, from the next update on.
#[unsafe(no_mangle)]
pub extern "C" fn sward_tracker_set_settings(
    tracker: SwardTracker,
    settings: In<SwardTrackerSettings>,
) -> SwardStatus {
    guard(|| {
        let settings = settings.sized("settings")?;
        with(tracker, |tracking, state| {
            Ok(tracking.tracker.set_settings(settings.convert(&state.varieties)?)?)
        })
    })
}

/// Catches up with the points and with the world's edits, within the budgets. It never waits for a tile.
///
/// It points `*events` at what has changed. That array is valid until the tracker's next update or flush.
#[unsafe(no_mangle)]
pub extern "C" fn sward_tracker_update(
    tracker: SwardTracker,
    points: In<SwardVec3>,
    point_count: usize,
    events: Out<*const SwardTrackerEvent>,
    event_count: Out<usize>,
) -> SwardStatus {
    guard(|| advance(tracker, points.slice(point_count, "points")?, events, event_count, Tracker::update))
}

/// As `sward_tracker_update`, but ignores the budgets. Call it after a teleport.
#[unsafe(no_mangle)]
pub extern "C" fn sward_tracker_flush(
    tracker: SwardTracker,
    points: In<SwardVec3>,
    point_count: usize,
    events: Out<*const SwardTrackerEvent>,
    event_count: Out<usize>,
) -> SwardStatus {
    guard(|| advance(tracker, points.slice(point_count, "points")?, events, event_count, Tracker::flush))
}

/// Whether the last update told of everything. It has not if it ran out of budget, or if a tile was pending.
#[unsafe(no_mangle)]
pub extern "C" fn sward_tracker_is_complete(tracker: SwardTracker, is_complete: Out<bool>) -> SwardStatus {
    guard(|| {
        is_complete
            .slot("is_complete")?
            .write(with(tracker, |tracking, _| Ok(tracking.tracker.is_complete()))?);
        Ok(())
    })
}

fn with<T>(tracker: SwardTracker, work: impl FnOnce(&mut Tracking, &State) -> Result<T>) -> Result<T> {
    let shared = handles::get::<SharedTracker>(tracker)?;
    let broken = || {
        Failure::new(
            SwardStatus::SwardPanic,
            "an earlier call panicked, so this tracker can only be destroyed",
        )
    };
    state::read(shared.world, |state| work(&mut *shared.tracking.lock().map_err(|_| broken())?, state))
}

fn advance(
    tracker: SwardTracker,
    points: &[SwardVec3],
    first: Out<*const SwardTrackerEvent>,
    count: Out<usize>,
    step: impl for<'a> FnOnce(&'a mut Tracker, &World<Source>, &[[f64; 3]]) -> Result<&'a [TrackerEvent], Error>,
) -> Result {
    let count = count.preset(0, "event_count")?;
    let first = first.preset(std::ptr::null(), "events")?;
    with(tracker, |Tracking { tracker, told }, state| {
        let events = step(tracker, state.stage.world(), cast_slice(points))?;
        told.clear();
        told.extend(events.iter().map(|event| SwardTrackerEvent::new(event, &state.varieties)));
        *first = told.as_ptr();
        *count = told.len();
        Ok(())
    })
}

impl SwardTrackerSettings {
    fn convert(&self, varieties: &Varieties) -> Result<TrackerSettings> {
        let mut settings = TrackerSettings::with_radius(self.radius);
        settings.hysteresis = self.hysteresis;
        settings.update_time = duration(self.update_seconds, "update_seconds")?;
        settings.entries_per_update = self.entries_per_update;
        settings.varieties =
            varieties.names(self.varieties, self.variety_count)?.into_iter().map(String::from).collect();
        Ok(settings)
    }
}

impl SwardTrackerEvent {
    fn new(event: &TrackerEvent, varieties: &Varieties) -> Self {
        let (kind, tracked) = match event {
            TrackerEvent::Entered(plant) => (SwardTrackerEventKind::Entered, plant),
            TrackerEvent::Changed(plant) => (SwardTrackerEventKind::Changed, plant),
            TrackerEvent::Left(plant) => (SwardTrackerEventKind::Left, plant),
        };
        let plant = SwardPlant {
            variety: varieties.number(&tracked.variety),
            id: tracked.id,
            position: cast(tracked.position),
            rotation: tracked.rotation,
            scale: tracked.scale,
            distance: 0.0,
        };
        Self { kind, cover: tracked.cover, plant, collider: tracked.collider.into() }
    }
}
