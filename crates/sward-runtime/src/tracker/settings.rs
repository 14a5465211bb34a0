//! What a tracker looks for, and how much one update may do.

use crate::Error;
use crate::error::require;
use std::time::Duration;

/// The settings of a [`Tracker`](crate::Tracker).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TrackerSettings {
    /// A plant enters when its position is within so many metres of a point. From 0 to 100,000; default 64.
    ///
    /// An update fails if the square around a point has more than 65,536 plots of a variety. A plot is at most 64 quads
    /// and 48 cells of the lattice wide.
    pub radius: f64,
    /// It leaves only when it is so many metres farther than that from every point. From 0 to 100,000; default 4.
    pub hysteresis: f64,
    /// The varieties to track. The default is an empty list, which stands for all that have a collider.
    pub varieties: Vec<String>,
    /// An update grows new ground for about so long, nearest first. It always grows one piece. Default 2 ms.
    pub update_time: Duration,
    /// An update lets at most so many plants enter, nearest first. At least 1; default 4,096.
    pub entries_per_update: usize,
}

impl Default for TrackerSettings {
    fn default() -> Self {
        Self::with_radius(64.0)
    }
}

impl TrackerSettings {
    /// The defaults, with another radius.
    pub fn with_radius(radius: f64) -> Self {
        let update_time = Duration::from_millis(2);
        Self { radius, hysteresis: 4.0, varieties: Vec::new(), update_time, entries_per_update: 4096 }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        for (field, metres) in [("radius", self.radius), ("hysteresis", self.hysteresis)] {
            require((0.0..=1e5).contains(&metres), field, metres, "must be from 0 to 100,000")?;
        }
        let entries = self.entries_per_update;
        require(entries > 0, "entries_per_update", entries, "must be at least 1")
    }

    pub(super) fn ranges(&self) -> Ranges {
        Ranges {
            enter: self.radius,
            stay: self.radius + self.hysteresis,
            stray: (self.radius / 8.0).max(1.0),
        }
    }
}

/// In metres from a point.
#[derive(Clone, Copy)]
pub(super) struct Ranges {
    pub(super) enter: f64,
    pub(super) stay: f64,
    /// How far a point may move before its plots are chosen anew. They reach this far beyond `stay`.
    pub(super) stray: f64,
}

impl Ranges {
    pub(super) fn watched(self) -> f64 {
        self.stay + self.stray
    }
}
