//! A tracker that follows walking players, beside the sphere queries that would do its job.

use super::woods::{self, Dice, cached_server, server, standing, timed};
use super::{Figure, figure};
use crate::figures::percentile;
use crate::highlands::{Highlands, TREES};
use anyhow::{Result, ensure};
use glam::{DVec2, DVec3, Vec3Swizzles};
use std::collections::HashSet;
use std::sync::Arc;
use sward_runtime::{Error, Found, Region, Tracker, TrackerEvent, TrackerSettings, World};

pub const ABOUT: &str = "The trees within 64 m of players who walk at 2 m/s, at 60 Hz";

const RADIUS: f64 = 64.0;
const METRES_PER_FRAME: f64 = 2.0 / 60.0;

pub fn measure(players: &[DVec3], seconds: u32) -> Result<Vec<Figure>> {
    let mut dice = Dice::new(3);
    let headings: Vec<DVec2> = players.iter().map(|_| dice.heading()).collect();
    let points_at = |frame: u32| -> Vec<[f64; 3]> {
        let metres = f64::from(frame) * METRES_PER_FRAME;
        players
            .iter()
            .zip(&headings)
            .map(|(start, heading)| standing(start.xz() + *heading * metres).into())
            .collect()
    };
    let (cached, uncached) = (cached_server()?, server(0)?);
    let mut physics = Physics::new()?;
    physics.arrive(&points_at(0))?;
    // Every server has its tiles before the timing starts.
    for points in (0..=seconds).map(|second| points_at(second * 60)) {
        for world in [&physics.world, &uncached, &cached] {
            points.iter().try_for_each(|&[x, _, z]| {
                let reach = RADIUS + 20.0;
                world.snapshot(Region::new([x - reach, z - reach], [x + reach, z + reach])).map(drop)
            })?;
        }
    }
    let mut updates = Vec::new();
    let mut queries = [Vec::new(), Vec::new()];
    let mut missed = 0;
    for frame in 1..=seconds * 60 {
        let points = points_at(frame);
        updates.push(physics.update(&points)?);
        if frame % 60 == 0 {
            for (world, times) in [&uncached, &cached].into_iter().zip(&mut queries) {
                let (trees, seconds) = timed(|| trees_near(world, &points));
                missed += physics.lacking(&trees?);
                times.push(seconds);
            }
        }
    }
    let tracked = physics.trees.len();
    let elsewhere: Vec<[f64; 3]> = woods::players(players.len(), 4)?.into_iter().map(Into::into).collect();
    let teleport_updates = physics.arrive(&elsewhere)?;
    missed += physics.lacking(&trees_near(&uncached, &elsewhere)?);

    let mean = updates.iter().sum::<f64>() / updates.len() as f64;
    let [growing, keeping] = queries.map(|mut times| percentile(&mut times, 0.5));
    Ok(vec![
        figure("tracker_mean_us", mean * 1e6, ""),
        figure("tracker_p99_us", percentile(&mut updates, 0.99) * 1e6, ""),
        figure("tracker_speedup", growing / mean, "at least 50, against spheres with no cache"),
        figure("tracker_speedup_over_cache", keeping / mean, "over 1"),
        figure("tracked_trees", tracked as f64, ""),
        figure("teleport_updates", teleport_updates.into(), ""),
        figure("trees_missed", missed as f64, "0"),
    ])
}

fn trees_near(world: &World<Highlands>, points: &[[f64; 3]]) -> Result<Vec<Vec<Found>>, Error> {
    points.iter().map(|point| world.in_sphere(*point, RADIUS, &TREES)).collect()
}

/// A host that knows only what the events tell it.
struct Physics {
    world: World<Highlands>,
    tracker: Tracker,
    trees: HashSet<(Arc<str>, u64)>,
}

impl Physics {
    fn new() -> Result<Self> {
        let mut settings = TrackerSettings::with_radius(RADIUS);
        settings.varieties = TREES.map(String::from).into();
        Ok(Self { world: cached_server()?, tracker: Tracker::new(settings)?, trees: HashSet::new() })
    }

    /// Gives the tracker's seconds.
    fn update(&mut self, points: &[[f64; 3]]) -> Result<f64> {
        let (events, seconds) = timed(|| self.tracker.update(&self.world, points));
        for event in events? {
            let fits = match event {
                TrackerEvent::Entered(tree) => self.trees.insert((tree.variety.clone(), tree.id)),
                TrackerEvent::Left(tree) => self.trees.remove(&(tree.variety.clone(), tree.id)),
                TrackerEvent::Changed(_) => false,
            };
            ensure!(fits, "unexpected: {event:?}");
        }
        Ok(seconds)
    }

    /// Gives the number of updates until the tracker has told of everything.
    fn arrive(&mut self, points: &[[f64; 3]]) -> Result<u32> {
        for updates in 1..=100_000 {
            self.update(points)?;
            if self.tracker.is_complete() {
                return Ok(updates);
            }
        }
        anyhow::bail!("the tracker never catches up")
    }

    fn lacking(&self, trees: &[Vec<Found>]) -> usize {
        trees.iter().flatten().filter(|tree| !self.trees.contains(&(tree.variety.clone(), tree.id))).count()
    }
}
