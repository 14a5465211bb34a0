//! The servers, and where their players stand.

use crate::highlands::{Highlands, TREES, height_at};
use anyhow::Result;
use glam::{DVec2, DVec3};
use rand_pcg::{Pcg32, rand_core::Rng};
use std::time::Instant;
use sward_runtime::{QueryBudgets, World};

/// A server that keeps every tile, so that each is made only once.
pub fn server(plant_memory: usize) -> Result<World<Highlands>> {
    let mut budgets = QueryBudgets::default();
    budgets.plant_memory = plant_memory;
    budgets.tile_memory = usize::MAX;
    let mut world = Highlands::at_once()?;
    world.set_query_budgets(budgets);
    Ok(world)
}

/// With the default budget for plants.
pub fn cached_server() -> Result<World<Highlands>> {
    server(QueryBudgets::default().plant_memory)
}

/// Places on the ground, each within 5 m of a tree.
pub fn players(count: usize, seed: u64) -> Result<Vec<DVec3>> {
    let (world, mut dice) = (Highlands::at_once()?, Dice::new(seed));
    let mut players = Vec::new();
    while players.len() < count {
        let spot = standing(dice.offset(3000.0));
        players.extend(world.nearest(spot.into(), 5.0, &TREES)?.map(|_| spot));
    }
    Ok(players)
}

pub fn standing(at: DVec2) -> DVec3 {
    DVec3::new(at.x, height_at(at.into()), at.y)
}

/// Gives some work's result, and its seconds.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let result = work();
    (result, start.elapsed().as_secs_f64())
}

pub struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::new(seed, 1))
    }

    fn within(&mut self, most: f64) -> f64 {
        f64::from(self.0.next_u32() as i32) / f64::from(i32::MAX) * most
    }

    /// Up to so many metres along x and z.
    pub fn offset(&mut self, most: f64) -> DVec2 {
        DVec2::new(self.within(most), self.within(most))
    }

    /// A unit direction on the map.
    pub fn heading(&mut self) -> DVec2 {
        DVec2::from_angle(self.within(std::f64::consts::PI))
    }
}
