//! `cargo xtask bench-stream`: flights over a meadow and over an open world, in real time, as a game would run them.

mod meadow;
mod open_world;

use crate::figures::{self, Figure, percentile};
use anyhow::Result;
use std::collections::BTreeMap;
use std::time::Duration;
use sward_runtime::{Batch, BatchId, Event};

const FRAME: Duration = Duration::from_nanos(16_666_667);

#[derive(clap::Args)]
pub struct Options {
    /// Laps of the circle that is flown over the meadow.
    #[arg(long, default_value_t = 4, value_parser = clap::value_parser!(u32).range(3..=1000))]
    laps: u32,
    /// Metres in a lap.
    #[arg(long, default_value_t = 600, value_parser = clap::value_parser!(u32).range(50..=12_000))]
    lap_metres: u32,
    /// Seconds of flight over the open world.
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=3600))]
    seconds: u32,
    /// Fly over only one of the two.
    #[arg(long)]
    only: Option<Place>,
    /// Print one JSON object in place of the tables.
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Place {
    OpenWorld,
    Meadow,
}

pub fn run(options: &Options) -> Result<()> {
    let mut tables = Vec::new();
    if options.only != Some(Place::Meadow) {
        tables.push((open_world::ABOUT, open_world::measure(options.seconds)?));
    }
    if options.only != Some(Place::OpenWorld) {
        tables.push((meadow::ABOUT, meadow::measure(options)?));
    }
    figures::print(&tables, options.json);
    Ok(())
}

fn follow(live: &mut BTreeMap<BatchId, Batch>, event: Event) -> Result<()> {
    match event {
        Event::Added(batch) | Event::Replaced(batch) => live.insert(batch.id(), batch),
        Event::Removed(id) => live.remove(&id),
        other => anyhow::bail!("{other:?}"),
    };
    Ok(())
}
